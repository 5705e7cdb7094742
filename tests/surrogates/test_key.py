import pytest

from llmdeid import Document, LlmdeidError
from llmdeid.surrogates import Key, Rewriter
from llmdeid.surrogates.key import SHIFTS

KEY = Key(b"llmdeid test vector key")


# These vectors are published in docs/deidentify.md. Sites depend on them: never change one.
@pytest.mark.parametrize(
    ("patient", "shift", "pseudonym"),
    [
        ("p7", -212, "patient-1cfb328261bcc8e4af435a38"),
        ("4410273", -545, "patient-2a9a6ead56d75a7d04971b8e"),
        ("Müller-01", -598, "patient-86a584597eb3e0d61cc1840c"),
    ],
)
def test_frozen_derivation_for_a_patient(patient, shift, pseudonym):
    rewriter, note = Rewriter(key=KEY), Document("", patient_id=patient)
    assert (rewriter.shift(note), rewriter.rewrite(note).patient_id) == (shift, pseudonym)


def test_frozen_derivation_for_a_note():
    rewriter, note = Rewriter(key=KEY), Document("Seen 4/9/21.", id="r1")
    assert rewriter.shift(note) == -214
    assert rewriter.note_pseudonym(note) == "note-42ba1eb9beff53f56a25d017"
    assert KEY.fingerprint == "e6a99a8caf24e398"


def test_shifts_avoid_whole_years():
    assert list(SHIFTS) == [days for days in range(1, 731) if all(abs(days - year) > 31 for year in (0, 365, 730))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_is_the_same_however_it_was_saved(encoding, tmp_path, monkeypatch):
    (tmp_path / "key").write_bytes("llmdeid test vector key\r\n".encode(encoding))
    monkeypatch.setenv("LLMDEID_KEY", "llmdeid test vector key")
    assert Key.load(tmp_path / "key") == Key((tmp_path / "key").read_bytes()) == Key.load() == KEY


def test_an_empty_key_is_refused_and_no_key_is_none(tmp_path, monkeypatch):
    (tmp_path / "key").write_text("\n")
    with pytest.raises(LlmdeidError, match="is empty"):
        Key.load(tmp_path / "key")
    monkeypatch.delenv("LLMDEID_KEY", raising=False)
    assert Key.load() is None


def test_repr_hides_the_secret():
    assert "vector" not in repr(KEY)
