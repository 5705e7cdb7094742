from llmdeid.text import instances
from llmdeid.train.augment import Variation
from llmdeid.train.recipe import Augment
from llmdeid.train.scatter import Phrases
from tests.invented import marked, quoted
from tests.train.test_recombine import PLAIN, outcomes, sentences

NARRATIVE = "One two three she was with [Ann|PATIENT] on [4/9/2021|DATE=2021-09-04] as before today four five six"


def test_spans_of_narrative_are_set_in_with_their_cues_and_values():
    examples = sentences(
        PLAIN,
        NARRATIVE,
        "Name: [Bo Tran|PATIENT]",
        "She is to come back to the clinic on [Friday|DATE=2021-09-10] for the dressing",
    )
    scattered = outcomes(Phrases(examples).scatter, examples[0])
    assert len(scattered) > 30
    for each in scattered:
        count = each.text.count("she was with Ann on 4/9/2021 as before today")
        assert count and quoted(each) == [("Ann", "PATIENT"), ("4/9/2021", "DATE")] * count
        assert {span.value for span in each.spans} == {None, "2021-09-04"}
        assert set(each.text.replace("she was with Ann on 4/9/2021 as before today", "").split()) <= set(PLAIN.split())


def test_lookalikes_are_set_in_without_a_span():
    examples = sentences(PLAIN, NARRATIVE, "He takes Lasix daily")
    bare = [each for each in outcomes(Phrases(examples).scatter, examples[0]) if not each.spans]
    assert bare and all("He takes Lasix daily" in each.text for each in bare)


def test_a_date_is_not_set_in_a_sentence_of_another_locale():
    (american,) = instances.cut(marked(PLAIN, locale="en_US"))
    assert outcomes(Variation(sentences(NARRATIVE), Augment(scatter=1), {}), american) == {american}
