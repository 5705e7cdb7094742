import socket

import httpx
import pytest

from llmdeid import Document, Span, write

pytest.importorskip("fastapi"), pytest.importorskip("uvicorn")


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write([Document("Jane", spans=[Span(0, 4, "PATIENT")])], "found.jsonl")


@pytest.mark.parametrize(
    ("output", "message"),
    [("found.jsonl", "is the input"), ("checked.csv", "ends in .jsonl"), ("absent/checked.jsonl", "Create the folder")],
)
def test_a_bad_output_is_refused_before_any_work(cli, output, message):
    run = cli("review", "found.jsonl", "-o", output)
    assert run.code == 2 and message in run.err


def test_a_busy_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("review", "found.jsonl", "-o", "checked.jsonl", "--port", taken.getsockname()[1])
    assert run.code == 2 and "--port" in run.err


def test_notes_without_spans_go_through_the_pipeline(reviewing):
    write([Document("Seen 4/9/21.")], "plain.jsonl")
    with reviewing("plain.jsonl", "-o", "checked.jsonl", "--pipeline", "rules", "--locale", "en_AU") as review:
        address, _, token = review.address.partition("#")
        note = httpx.get(f"{address}api/notes/0", headers={"Authorization": f"Bearer {token}"}, trust_env=False).json()
    assert [(span["label"], span["value"]) for span in note["spans"]] == [("DATE", "2021-09-04")]
