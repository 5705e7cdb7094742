from collections import Counter
from types import SimpleNamespace

import pytest

import llmdeid


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes under the test's folder, untranslated."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def load():
    """Reads an input whole: its `documents`, their `texts`, the `bad` records as messages, and the `counts`."""

    def read(path, format=None, **options):
        bad, counts = [], Counter()
        options = llmdeid.ReadOptions(**options)
        documents = list(llmdeid.read(path, format=format, options=options, on_bad=bad.append, counts=counts))
        texts = [document.text for document in documents]
        return SimpleNamespace(documents=documents, texts=texts, bad=list(map(str, bad)), counts=counts)

    return read
