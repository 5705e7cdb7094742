import pytest

pytest.importorskip("fastapi")
from fastapi.testclient import TestClient

from llmdeid import Document, Span, read
from llmdeid.review.app import create_app
from llmdeid.review.session import Session

TEXT = "Zebedee Quorn seen 4/9/21 for 3 weeks \udc80"
NAME = {"start": 0, "end": 13, "label": "PATIENT"}
DATE = {"start": 19, "end": 25, "label": "DATE", "source": "review"}


@pytest.fixture
def output(tmp_path):
    return tmp_path / "checked.jsonl"


@pytest.fixture
def client(output):
    app = create_app(Session([Document(TEXT, spans=[Span(**NAME)])], output), "secret", locale="en_AU")
    return TestClient(app, base_url="http://127.0.0.1:8765", headers={"Authorization": "Bearer secret"})


def test_the_preview_follows_the_corrections(client):
    assert client.get("/api/notes/0").json()["text"] == TEXT
    spans = [NAME, DATE, {"start": 30, "end": 37, "label": "DURATION", "source": "review"}]
    assert client.post("/api/notes/0/preview", json={"spans": spans, "mode": "tag"}).json() == {
        "replacements": ["[PATIENT]", "[DATE]", "3 weeks"],
        "values": [None, "2021-09-04", "P3W"],
    }


def test_a_marked_date_is_saved_with_its_value_unless_the_person_gave_one(client, output):
    for given, saved in ((None, "2021-09-04"), ("2021-04-09", "2021-04-09")):
        client.put("/api/notes/0", json={"spans": [{**DATE, "value": given}]})
        assert [span.value for span in next(read(output)).spans] == [saved]


def test_a_value_that_is_not_iso_is_refused(client, output):
    assert "ISO 8601" in client.put("/api/notes/0", json={"spans": [{**DATE, "value": "4 Sept"}]}).json()["detail"]
    assert not output.exists()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer other"}, 401),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.test:8765", "Origin": "http://other.test:8765"}, 403),
    ],
)
def test_strangers_can_neither_read_nor_save(client, output, headers, status):
    assert client.get("/api/session", headers=headers).status_code == status
    assert client.get("/api/notes/0", headers=headers).status_code == status
    assert client.put("/api/notes/0", json={"spans": []}, headers=headers).status_code == status
    assert not output.exists()


def test_the_page_may_load_only_its_own_files_and_nothing_is_cached(client):
    assert client.get("/").headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
    assert client.get("/api/notes/0").headers["cache-control"] == "no-store"
    assert {client.get(path).status_code for path in ("/docs", "/app.py", "/api/notes/-1", "/api/notes/1")} == {404}


@pytest.mark.parametrize(
    "spans", [[NAME, NAME], [{**NAME, "end": 99}], [{**NAME, "label": " "}], [{**NAME, "start": "Zebedee"}], "Zebedee"]
)
def test_bad_spans_are_refused_without_an_echo(client, output, spans):
    response = client.put("/api/notes/0", json={"spans": spans})
    assert response.status_code in (409, 422)
    assert "Zebedee" not in response.text
    assert not output.exists()
