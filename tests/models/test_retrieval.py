import json

from llmdeid import Document, Pipeline, Span, write
from llmdeid.models.generative.retrieval import Pool
from llmdeid.models.settings import ExampleSettings
from llmdeid.text.instances import Instance
from tests import invented

QUERIES = [Instance("Patient: Zed Quill"), Instance("Seen in 1971 by Dr Quill.")]


def texts(pool):
    return [[example.text for example in examples] for examples in pool.choose(QUERIES)]


def test_nearest_examples_come_from_a_saved_index(labelled, tmp_path):
    settings = ExampleSettings(pool=labelled, index=tmp_path, k=3)
    patients, visits = first = texts(Pool(settings))
    assert [text[:7] for text in patients + visits] == ["Patient"] * 3 + ["Seen in"] * 3
    assert len(set(patients)) == 3

    (index,) = tmp_path.iterdir()
    written = index.stat().st_mtime_ns
    assert texts(Pool(settings)) == first
    assert index.stat().st_mtime_ns == written
    index.write_bytes(b"damaged")
    assert texts(Pool(settings)) == first


def test_random_examples_vary_and_fixed_ones_do_not(labelled):
    at_random, fixed = (texts(Pool(ExampleSettings(pool=labelled, selection=how))) for how in ("random", "fixed"))
    assert at_random[0] != at_random[1]
    assert fixed[0] == fixed[1]


def test_the_icl_pipeline_finds_spans_with_the_bundled_pool(tmp_path):
    pipeline = Pipeline.load("icl", overrides=["model=EleutherAI/pythia-70m", f"examples.index={tmp_path}"])
    notes = invented.notes(2)
    found = list(pipeline.annotate(notes))
    assert any(a.overlaps(b) for note, gold in zip(found, notes, strict=True) for a in note.spans for b in gold.spans)


def test_a_dated_prompt_tells_each_example_its_own_day(tmp_path):
    shown = Document("Seen today.", locale="en_GB", date="2020-03-01", spans=[Span(5, 10, "DATE", "2020-03-01")])
    write([shown], tmp_path / "pool.jsonl")
    settings = ["model=EleutherAI/pythia-14m", "examples.selection=fixed", "examples.prompt=few-shot-dated"]
    places = [f"examples.pool={tmp_path / 'pool.jsonl'}", f"trace={tmp_path / 'trace'}"]
    asked = Document("Well today.", locale="en_AU", date="2021-10-12")
    Pipeline.load("icl", overrides=[*settings, *places, "max_tokens=4"]).examine([asked])
    prompt = json.loads((tmp_path / "trace").read_text())["prompt"]
    assert "GB 2020-03-01\nText: Seen today.\nDATE: today => 2020-03-01\n" in prompt
    assert prompt.endswith("AU 2021-10-12\nText: Well today.\n")
