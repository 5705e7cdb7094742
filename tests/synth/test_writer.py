import json
import re
from types import SimpleNamespace

import pytest

import llmdeid
from tests.loopback import QuietHandler, serving

GOOD = "The chart lists {} beside entry %s, and the wound is healing."


@pytest.fixture
def mock():
    """A chat server on this machine. `answer` turns the identifier and the request's number into its reply."""
    state = SimpleNamespace(prompts=[], status=200, finish="stop")
    state.answer = lambda value, number: GOOD.format(value).replace("%s", "x" * number)

    class Handler(QuietHandler):
        def do_POST(self):
            prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
            state.prompts.append(prompt)
            content = state.answer(re.search("as written: (.*)", prompt)[1], len(state.prompts))
            self.send_response(state.status)
            self.end_headers()
            choice = {"message": {"content": content}, "finish_reason": state.finish}
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    with serving(Handler) as server:
        state.options = ("--writer-url", f"{server.url}/v1", "--writer-model", "mock")
        yield state


def test_checked_sentences_follow_the_notes_and_no_carrier_text_is_sent(cli, mock, tmp_path):
    (tmp_path / "carrier.jsonl").write_text('{"text": "The abdomen is quaggy."}\n')
    options = ("--count", 2, "--writer-count", 18, "--carrier", tmp_path / "carrier.jsonl", *mock.options)
    assert cli("synth", "-o", tmp_path / "out.jsonl", *options).code == 0
    written = list(llmdeid.read(tmp_path / "out.jsonl"))[2:]
    assert len(written) == 18
    assert len({note.spans[0].label for note in written}) >= 15
    for note in written:
        (span,) = note.spans
        assert note.text[: span.start] == "The chart lists "
        assert note.text[span.end :].startswith(" beside entry")
    assert not any("quaggy" in prompt for prompt in mock.prompts)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("The wound is healing well.", "exactly once"),
        ("We noted {0} and then {0} again.", "exactly once"),
        ("Sure, here it is: we noted {} in the chart.", "plain sentence"),
        ("We told Margaret about {} at the visit.", "another identifier"),
        ("We noted {} in the chart on 14 March 2021.", "another identifier"),
    ],
)
def test_a_reply_that_fails_a_check_is_never_used(cli, mock, tmp_path, reply, reason):
    mock.answer = lambda value, number: reply.format(value)
    result = cli("synth", "-o", tmp_path / "out.jsonl", "--writer-count", 1, *mock.options)
    assert result.code == 2
    assert reason in result.err
    assert not list(tmp_path.iterdir())


def test_repeats_are_dropped_and_the_shortfall_is_reported(cli, mock, tmp_path):
    mock.answer = lambda value, number: GOOD.format(value).replace("%s", "x")
    result = cli("synth", "-o", tmp_path / "out.jsonl", "--count", 1, "--writer-count", 3, *mock.options)
    assert "kept 1 of the 3" in result.err
    assert "repeated" in result.err
    assert len(mock.prompts) == 12


@pytest.mark.parametrize(("fault", "message"), [({"status": 404}, "--writer-url"), ({"finish": "length"}, "cut off")])
def test_a_server_fault_is_explained(cli, mock, tmp_path, fault, message):
    vars(mock).update(fault)
    result = cli("synth", "-o", tmp_path / "out.jsonl", "--writer-count", 1, *mock.options)
    assert result.code == 2
    assert message in result.err
