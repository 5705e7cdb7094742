"""The page in a real Chromium, served by the real command."""

import shutil

import pytest

from llmdeid import Document, Span, read, write

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
TEXT = f"😀𝒳 Zoe\u0308 Quorn\r\n{SCRIPT}\r\n😀 Dr Pell saw Gleason 3+4 in Gunnedah on 4/9/21. Back to Gunnedah."


def at(words, label, **fields):
    return Span(TEXT.index(words), TEXT.index(words) + len(words), label, **fields)


NOTES = [
    Document("Nothing here.", "plain"),
    Document(
        TEXT,
        "<b>doubtful</b>",
        locale="en_AU",
        spans=[
            at("Zoe\u0308", "PATIENT", source="llm", confidence=0.95),
            at("Pell", "CITY", source="rule:place"),
            at("3+4", "DATE", source="llm", confidence=0.4),
        ],
    ),
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(NOTES, "found.jsonl")
    playwright.expect.set_options(timeout=30_000)
    page, errors = browser.new_page(viewport={"width": 1440, "height": 900}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield page
    page.close()
    assert not errors


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def label(page, letters):
    page.keyboard.type(letters)
    press(page, "Enter")


def drag_over(page, words):
    left, right, middle = page.evaluate(
        """(words) => {
            const runs = [...document.querySelectorAll("#original span")];
            const node = runs.find((run) => run.textContent.includes(words));
            const range = new Range(), start = node.textContent.indexOf(words);
            range.setStart(node.firstChild, start);
            range.setEnd(node.firstChild, start + words.length);
            const box = range.getBoundingClientRect();
            return [box.left, box.right, box.top + box.height / 2];
        }""",
        words,
    )
    page.mouse.move(left + 1, middle)
    page.mouse.down()
    page.mouse.move(right - 1, middle, steps=2)
    page.mouse.up()


def saved():
    return [(TEXT[span.start : span.end], span.label, span.value) for span in [*read("checked.jsonl")][-1].spans]


def test_correcting_with_the_mouse_and_resuming(page, reviewing):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    with reviewing("found.jsonl", "-o", "checked.jsonl") as review:
        page.goto(review.address)
        expect(page.locator("#result")).to_contain_text(SCRIPT)
        expect(page.locator("#note-id")).to_have_text("<b>doubtful</b>")
        assert page.locator("#original").text_content() == TEXT
        assert page.evaluate("window.ran") is None
        assert page.locator("#panes script, #panes img").count() == 0

        page.locator("#spans button").first.click()
        expect(page.locator("#chosen-why")).to_contain_text("Found by the language model, 40% confident.")
        page.get_by_role("button", name="Remove").click()
        page.locator("#original mark", has_text="Pell").click()
        page.get_by_role("button", name="CITY ▾").click()
        page.get_by_role("option", name="DOCTOR").click()
        drag_over(page, "Dr")
        page.get_by_role("option", name="PROFESSION").click()
        page.get_by_role("button", name="Tag", exact=True).click()
        expect(page.locator("#result")).to_contain_text("😀 [PROFESSION] [DOCTOR] saw Gleason 3+4")
        page.get_by_role("button", name="Save and next").click()
        expect(page.locator("#note-id")).to_have_text("plain")
    assert saved() == [("Zoe\u0308", "PATIENT", None), ("Dr", "PROFESSION", None), ("Pell", "DOCTOR", None)]
    assert all(url.startswith(review.address.partition("#")[0]) for url in requests)

    press(page, "s")
    expect(page.get_by_role("alert")).to_contain_text("Not saved.")
    with reviewing("found.jsonl", "-o", "checked.jsonl") as review:
        page.goto(review.address)
        expect(page.locator("#progress")).to_have_text("1 of 2 checked")
        press(page, "p")
        expect(page.locator("#original mark")).to_have_count(3)


def test_correcting_with_the_keyboard_gives_an_estimate(page, reviewing):
    with reviewing("found.jsonl", "-o", "checked.jsonl") as review:
        page.goto(review.address)
        expect(page.locator("#original mark")).to_have_count(3)
        press(page, "j", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft", "Enter", "Enter")
        press(page, "j", "x", "z", ",", "]", ".", "[", "j", "x", "/")
        label(page, "gunnedah")
        press(page, "Enter")
        label(page, "pat")
        expect(page.locator(".suspect")).to_have_text("Gunnedah")
        press(page, "Enter")
        label(page, "cit")
        press(page, "a", "ArrowRight", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "Enter")
        label(page, "da")
        press(page, "n")
        expect(page.locator("#note-id")).to_have_text("plain")
        press(page, "s")
        expect(page.locator("#note-state")).to_have_text("Unsaved changes")
        press(page, "s")
        expect(page.locator("#estimate")).to_contain_text("80.0% of identifiers")
    assert saved() == [
        ("Zoe\u0308 Quorn", "PATIENT", None),
        ("Pell", "CITY", None),
        ("Gunnedah", "CITY", None),
        ("4/9/21", "DATE", "2021-09-04"),
        ("Gunnedah", "CITY", None),
    ]
    assert review.code == 0
    assert "Identifiers left: 4 of 5 (95% CI" in review.err
    assert "Gunnedah" not in review.err
