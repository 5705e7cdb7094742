import random
from collections import defaultdict

import pytest

from llmdeid import Pipeline
from llmdeid.text import instances
from llmdeid.train.augment import Variation, shares
from llmdeid.train.recipe import Augment, Data
from tests.invented import marked, notes, quoted

SENTENCES = [
    "We saw her again on [4/9/2021|DATE=2021-09-04] and she was with [Ann Lee|PATIENT] as before",
    "Booked for [25/12/1999|DATE=1999-12-25] with [Bo Tran|PATIENT]",
    "Back on [Friday|DATE=2021-09-10]",
    "The wound is clean and dry with no sign of infection",
]
EXAMPLES = instances.prepare(marked(sentence, locale="en_AU") for sentence in SENTENCES)[0]


def variants(example, **settings):
    vary = Variation(EXAMPLES, Augment(**settings), {})
    return [vary(example, random.Random(seed)) for seed in range(20)]


@pytest.mark.parametrize("option", ["swap", "surrogates"])
def test_new_spans_have_the_right_values(option):
    varied = variants(EXAMPLES[0], **{option: 1})
    assert len({quoted(each)[0] for each in varied}) > 1
    assert len({quoted(each)[1] for each in varied}) > 1
    reread = Pipeline.load("rules").annotate(each.as_document() for each in varied)
    assert [each.spans[0].value for each in varied] == [each.spans[0].value for each in reread]
    assert set(variants(EXAMPLES[2], **{option: 1})) == {EXAMPLES[2]}


def test_noise_changes_words_but_no_span():
    varied = variants(EXAMPLES[0], noise=1)
    assert all(each.text != EXAMPLES[0].text and each.items == EXAMPLES[0].items for each in varied)


def test_rare_labels_are_shown_more_and_form_fields_less():
    examples = instances.prepare([*notes(30), marked("A [baker|PROFESSION]", id="rare")], max_duplicates=None)[0]
    weights = defaultdict(lambda: 1, rare=2)
    shown = {e.text[:4]: share for e, share in shares(examples, Data(empty_share=0.5, max_alike=3), weights, 5)}
    assert (shown["A ba"], shown["Pati"], shown["Seen"], shown["No f"]) == (10, 0.1, 0.1, 0.5)


def test_a_blend_has_one_names_start_and_anothers_end_and_leaves_dates_alone():
    texts = [
        "[Ann Lee|PATIENT] [a.lee@one.org|EMAIL] [4/9/2021|DATE]",
        "[Bo Tran|PATIENT] [bt@two.net|EMAIL] [5/8/1999|DATE]",
    ]
    examples = instances.prepare(map(marked, texts))[0]
    vary = Variation(examples, Augment(blend=1), {})
    varied = [vary(examples[0], random.Random(seed)).items for seed in range(40)]
    names, addresses, dates = ({item.text for item in column} for column in zip(*varied, strict=True))
    assert (names, dates) == ({"Ann Lee", "Ann Tran"}, {"4/9/2021"})
    assert {"a.lee@two.net", "a.lee@one.net"} < addresses
    assert all(address.count("@") == 1 for address in addresses)
