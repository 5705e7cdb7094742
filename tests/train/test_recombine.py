import re
from random import Random

from llmdeid.text import instances
from llmdeid.train.augment import Variation
from llmdeid.train.recipe import Augment
from llmdeid.train.recombine import Parts
from tests.invented import marked, quoted

PLAIN = "The wound is clean and dry with no sign of infection or bleeding at all"


def sentences(*texts):
    return instances.prepare((marked(text, locale="en_AU") for text in texts), max_duplicates=None)[0]


def outcomes(change, sentence):
    return {change(sentence, Random(seed)) for seed in range(40)}


def test_sentences_cross_at_like_spans_unless_a_value_rests_on_its_note():
    examples = sentences(
        "Seen by [Pell|DOCTOR] in [Perth|CITY]",
        "Dr [Quill|DOCTOR] rang on [4/9/2021|DATE=2021-09-04]",
        "Ask [Tran|DOCTOR] on [Friday|DATE=2021-09-10]",
    )
    (crossed,) = outcomes(Parts(examples).cross, examples[0]) - {examples[0]}
    assert crossed.text == "Seen by Pell rang on 4/9/2021"
    assert quoted(crossed) == [("Pell", "DOCTOR"), ("4/9/2021", "DATE")]
    assert crossed.spans[1].value == "2021-09-04"


def test_a_graft_keeps_the_words_beside_a_span():
    examples = sentences("One two three four she was with [Ann|PATIENT] as before today five six seven", PLAIN)
    grafted = outcomes(Parts(examples).graft, examples[0])
    assert len(grafted) > 10
    for each in grafted:
        before, after = each.text.split(" she was with Ann as before today ")
        assert before in PLAIN and after in PLAIN and quoted(each) == [("Ann", "PATIENT")]


def test_respelling_changes_rare_names_and_numbers_but_no_cue_or_value():
    towns = [f"{first}{last}" for first in ("Ash", "Elm", "Oak", "Fir", "Yew", "Bay") for last in "abcdefghijk"]
    examples = sentences(*(f"At [{town} Hospital 20|HOSPITAL] on [4/9/2021|DATE=2021-09-04]" for town in towns))
    respelt = outcomes(Parts(examples).respell, examples[0])
    assert len(respelt) > 30
    for each in respelt:
        assert re.fullmatch(r"[A-Z][a-z]+ Hospital 2\d", each.items[0].text)
        assert each.items[1] == examples[0].items[1]


def test_a_corpus_with_too_few_parts_stays_as_it_is():
    (alone,) = sentences("One two three four she was with [Anna|PATIENT]")
    assert outcomes(Variation([alone], Augment(recombine=1), {}), alone) == {alone}
