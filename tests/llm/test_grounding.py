import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmdeid import instances, target
from llmdeid.llm import hub, weights
from llmdeid.llm.grounding import Grammar, GroundedAnswer
from llmdeid.llm.prompt import Dialect, Template, spell_labels
from llmdeid.view import View
from tests.invented import marked


@pytest.fixture(scope="module", params=["compact", "few-shot"])
def dialect(request):
    tokenizer, template = weights.load_tokenizer(hub.fetch("EleutherAI/pythia-14m")), Template.load(request.param)
    labels = spell_labels(["PATIENT", "DATE", "SET", "SSN", "LOCATION-OTHER"], template, tokenizer, {})
    return Dialect(template, labels, frozenset({"DATE"}), tokenizer=tokenizer)


@pytest.fixture(scope="module")
def grammar(dialect):
    return Grammar(dialect)


@given(st.text(st.sampled_from("ab Z9:.é李😀Ġ"), min_size=1, max_size=30), st.integers(0, 1000))
def test_any_model_at_all_ends_and_only_quotes(dialect, grammar, text, seed):
    source, noise = View(text).text, np.random.default_rng(seed)
    answer = GroundedAnswer(grammar, source)
    while answer.reply is None:
        allowed = answer.allowed()
        answer.choose(allowed, noise.normal(size=len(allowed)))
    items = dialect.read(answer.reply.text)
    assert len(items) == len(answer.reply.confidences)
    assert not target.place(source, items, dialect.labels)[1]


@pytest.mark.parametrize(
    "sentence",
    [
        "Nothing here.",
        "[Zoë Ng-李|PATIENT] ([Zoë|PATIENT]) came on [4/9/21|DATE=2021-09-04]",
        "[123-45|SSN][STRANGE|PATIENT]Born[Feb|DATE]",
    ],
)
def test_the_answer_that_training_shows_is_allowed(dialect, grammar, sentence):
    (instance,) = instances.cut(marked(sentence))
    answer = GroundedAnswer(grammar, instance.text)
    for token in (token for part in dialect.answer(instance) for token in dialect.encode(part)):
        if answer.reply is None:
            allowed = answer.allowed()
            assert answer.choose(allowed, np.array([50.0 * (each == token) for each in allowed])) == token
    assert dialect.read(answer.reply.text) == instance.items


def test_a_lower_threshold_writes_a_doubtful_span(dialect):
    def stops(threshold):
        answer = GroundedAnswer(Grammar(dialect, threshold), "Ann")
        closing, label, *others = answer.allowed()
        return answer.choose([closing, label, *others], np.log([0.7, 0.3, *[1e-9] * len(others)])) == closing

    assert stops(0.5)
    assert not stops(0.2)
