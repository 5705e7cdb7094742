from hypothesis import given
from hypothesis import strategies as st

from llmdeid import Document, Span, score

spans = st.lists(
    st.builds(lambda s, n, label: Span(s, s + n, label), st.integers(0, 20), st.integers(1, 9), st.sampled_from("AB")),
    min_size=1,
    max_size=6,
)


@given(spans, spans)
def test_overlap_agrees_with_comparing_every_pair(gold, predicted):
    def share(these, those, typed):
        return sum(any(a.overlaps(b) and (a.label == b.label or not typed) for b in those) for a in these) / len(these)

    for view, figures in score([Document("", spans=gold)], [Document("", spans=predicted)])["overlap"].items():
        assert figures["precision"] == share(predicted, gold, view == "typed")
        assert figures["recall"] == share(gold, predicted, view == "typed")
