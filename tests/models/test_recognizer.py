from dataclasses import replace

import pytest
import torch
import transformers

import llmdeid
from llmdeid import BadRecord, Document, Pipeline
from llmdeid.models import hub, weights
from llmdeid.models.generative.backends import Request
from llmdeid.models.generative.backends.local import LocalBackend
from llmdeid.models.generative.prompt import Dialect, Template, spell_labels
from tests import invented

UNSEEN = invented.notes(10, seed=1)


@pytest.mark.parametrize("kind", ["onnx", "transformers"])
@pytest.mark.parametrize("decoding", ["grounded", "free"])
def test_a_tuned_model_finds_spans_and_values(tuned, decoding, kind):
    found = list(Pipeline.load(tuned, overrides=[f"decoding={decoding}", f"backend.kind={kind}"]).annotate(UNSEEN))
    figures = llmdeid.score(UNSEEN, found)
    assert figures["recognition"]["micro"]["f1"] > 0.8
    assert figures["normalization"]["micro"]["f1"] > 0.8


def test_inference_takes_a_dtype_an_attention_and_four_bits(tuned, monkeypatch):
    real, models = weights.load_causal, []
    monkeypatch.setattr(weights, "load_causal", lambda *given: models.append(real(*given)) or models[-1])
    pipeline = Pipeline.load(tuned, overrides=["backend.four_bit=true", "backend.attention=eager"])
    assert ("2011", "DATE") in invented.quoted(next(pipeline.annotate([Document("Seen in 2011 by Dr Khan.")])))
    Pipeline.load(tuned, overrides=["backend.dtype=bfloat16"])
    assert (models[0].is_loaded_in_4bit, models[0].config._attn_implementation) == (True, "eager")
    assert models[1].dtype == torch.bfloat16
    with pytest.raises(llmdeid.LlmdeidError, match="for the transformers kind"):
        Pipeline.load(tuned, overrides=["backend.four_bit=true", "backend.kind=onnx"])


def test_each_label_is_one_token_that_no_text_is_cut_into():
    tokenizer, template = weights.load_tokenizer(hub.fetch("EleutherAI/pythia-14m")), Template.load("compact")
    text = "NOMBRE_SUJETO: Ana, DATE: 2011"
    before = tokenizer.encode(text)
    labels = spell_labels(["NOMBRE_SUJETO", "DATE", "first name"], template, tokenizer)
    written = [Dialect(template, labels, tokenizer=tokenizer).encode(f"{label}:") for label in labels.values()]
    assert [tokenizer.decode(tokens) for tokens in written] == ["NOMBRE_SUJETO:", "DATE:", "first_name:"]
    assert ([len(tokens) for tokens in written], tokenizer.encode(text)) == ([2, 2, 2], before)


def test_an_answer_cut_off_is_split_and_retried(tuned):
    note = Document("Seen in 2011 by Dr Khan, seen in 2012 by Dr Chen, seen in 2013 by Dr Kim")
    # The threshold makes even an unsure model write more than one line, which these tokens can't hold.
    (outcome,) = Pipeline.load(tuned, overrides=["max_tokens=7", "threshold=0.001"]).examine([note])
    assert outcome.counts["sentences_split_and_retried"] > 0


def test_a_note_that_gets_no_whole_answer_is_not_released(tuned):
    pipeline = Pipeline.load(tuned, overrides=["max_tokens=2"])
    with pytest.raises(BadRecord, match="not fully read"):
        pipeline.deidentify(UNSEEN[0].text)
    bad = []
    assert [note.text for note in pipeline.deidentify([UNSEEN[0], Document("")], on_bad=bad.append)] == [""]
    assert len(bad) == 1


def test_odd_text_is_read_and_gold_spans_are_ignored(tuned):
    note = Document("<|endoftext|> \udc9d {text}\r\n\u200b\r\nPatient:\u00a0Anna  Khan\r\n")
    pipeline = Pipeline.load(tuned)
    found = next(pipeline.annotate([replace(note, spans=[llmdeid.Span(0, 3, "GOLD")])]))
    assert ("Anna  Khan", "PATIENT") in invented.quoted(found)
    assert found == next(pipeline.annotate([note]))


@pytest.fixture
def pretrained():
    folder = hub.fetch("EleutherAI/pythia-14m")
    template = Template(prompt="{text}", end=".", closed_lines=False)
    return weights.load(transformers.AutoModelForCausalLM, folder), Dialect(
        template, {}, tokenizer=weights.load_tokenizer(folder)
    )


def test_free_generation_agrees_with_transformers(pretrained):
    model, dialect = pretrained
    prompts = ["He was born in", "She opened the door and", "The results are shown in", "Thank you very"]
    replies = LocalBackend(model, dialect).complete([Request(prompt, 40) for prompt in prompts])
    assert sum(reply.finished for reply in replies) >= 2
    for prompt, reply in zip(prompts, replies, strict=True):
        ids = torch.tensor([dialect.encode(prompt)])
        expected = dialect.tokenizer.decode(model.generate(ids, max_new_tokens=40, do_sample=False)[0, ids.shape[1] :])
        assert (reply.finished, reply.text) == ((True, expected.partition(".")[0]) if "." in expected else (False, ""))


def test_an_overflow_is_a_failure_and_not_an_empty_answer(pretrained):
    model, dialect = pretrained
    model.get_input_embeddings().weight.data.fill_(float("nan"))
    (reply,) = LocalBackend(model, dialect).complete([Request("Anna Khan", 5)])
    assert reply.failed
    assert not reply.finished
