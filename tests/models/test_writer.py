"""The bundled generative model."""

import shutil
from datetime import date
from itertools import cycle

import transformers

from llmdeid import Document, Pipeline
from llmdeid.models.manifest import FILE, model_folder
from tests.invented import quoted

SENTENCE = "Seen by Dr Pell on 4/9/21."


def test_it_writes_spans_and_their_values():
    note = Document(f"{SENTENCE}\nReview in 3 weeks.\nWell today.", locale="en_AU", date="2021-10-12")
    (found,) = Pipeline.load("writer", overrides=["raw=true"]).annotate([note])
    assert quoted(found) == [("Pell", "DOCTOR"), ("4/9/21", "DATE"), ("3 weeks", "DURATION"), ("today", "DATE")]
    assert [span.value for span in found.spans] == [None, "2021-09-04", "P3W", "2021-10-12"]


def test_the_locale_tells_the_day_from_the_month():
    days = [date(2010 + month, month, day) for month in range(1, 13) for day in (2, 7, 11) if day != month]
    forms = {"en_US": "{0.month}/{0.day}/{0.year}", "en_GB": "{0:%d/%m/%Y}", "en_AU": "{0.day}/{0.month}/{0:%y}"}
    notes = [Document(f"Admitted on {form.format(day)}.", locale=at) for at, form in forms.items() for day in days]
    found = Pipeline.load("writer", overrides=["raw=true"]).annotate(notes)
    right = [[span.value for span in note.spans] == [day.isoformat()] for note, day in zip(found, cycle(days))]
    assert sum(right) > 0.95 * len(right)


def test_its_export_answers_with_or_without_a_locale(cli, tmp_path):
    assert cli("export", "writer", "-o", tmp_path / "merged").code == 0
    assert "chat_template_kwargs" in (tmp_path / "merged" / "README.md").read_text()
    ask = transformers.pipeline("text-generation", tmp_path / "merged")
    bare = ask([{"role": "user", "content": "Seen by Dr Pell on 4 May 2021."}])[0]["generated_text"][-1]["content"]
    assert bare.strip() == "DOCTOR: Pell\nDATE: 4 May 2021 => 2021-05-04"
    prompt = ask.tokenizer.apply_chat_template([{"role": "user", "content": SENTENCE}], tokenize=False, locale="en_AU")
    assert ask(prompt, return_full_text=False)[0]["generated_text"].strip().endswith("4/9/21 => 2021-09-04")


def test_it_is_small_and_gives_way_to_a_users_model_of_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bundled = model_folder("writer")
    assert sum(file.stat().st_size for file in bundled.iterdir()) < 15e6
    (tmp_path / "writer").mkdir()
    assert model_folder("writer") == bundled
    shutil.copy(bundled / FILE, "writer")
    assert model_folder("writer").resolve() == tmp_path.resolve() / "writer"
