import csv
import json
from pathlib import Path

import pytest

NOTES = [
    {"id": "r1", "patient_id": "p7", "text": "Seen 19/10/2021 by Dr Pell.", "ward": "7B", "date": "2021-10-19"},
    {"id": "4410273_a", "patient_id": "p7", "text": "MRN 4410273. Review on 25/10/2021."},
    {"id": "=r3", "text": "Seen 4/9/21."},
]


@pytest.fixture
def deidentify(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LLMDEID_KEY", "llmdeid test vector key")
    Path("in.jsonl").write_text("".join(json.dumps(note) + "\n" for note in NOTES))

    def run(*options, source="in.jsonl", output="-"):
        result = cli("deidentify", source, "-o", output, "--pipeline", "rules", "--locale", "en_AU", *options)
        result.notes = [json.loads(line) for line in result.out.splitlines()]
        return result

    return run


def rows(path):
    return list(csv.reader(Path(path).read_text().splitlines()))


def test_returns_id_text_and_a_pseudonym_and_says_what_it_did(deidentify):
    result = deidentify("--mode", "tag")
    assert result.code == 0
    assert result.notes[0] == {
        "id": "r1",
        "text": "Seen [DATE] by Dr [DOCTOR].",
        "patient_id": "patient-1cfb328261bcc8e4af435a38",
    }
    assert result.notes[1]["id"].startswith("note-")
    assert "identifiers: date, ward." in result.err
    assert "were kept (2)" in result.err
    assert "random key" not in result.err


def test_shifts_are_applied_and_exported(deidentify):
    result = deidentify("--shift-map", "shifts.csv")
    assert "21/03/2021" in result.notes[0]["text"]
    assert "27/03/2021" in result.notes[1]["text"]
    assert rows("shifts.csv")[1:] == [
        ["p7", "", "patient-1cfb328261bcc8e4af435a38", "-212"],
        ["", "'=r3", "'=r3", "-214"],
    ]
    assert "Notes without a patient_id: 1." in result.err


def test_ids_are_pseudonymized_and_mapped(deidentify):
    result = deidentify("--pseudonymize-ids", "--id-map", "ids.csv")
    assert result.notes[0]["id"] == "note-42ba1eb9beff53f56a25d017"
    assert [row[:2] for row in rows("ids.csv")[1:3]] == [
        [old["id"], new["id"]] for old, new in zip(NOTES[:2], result.notes, strict=False)
    ]
    assert Path("ids.csv").stat().st_mode & 0o077 == 0
    assert "were kept" not in result.err


def test_fields_are_kept_on_request(deidentify):
    result = deidentify("--keep-field", "Ward", "--keep-field", "date", "--keep-field", "wrad")
    assert (result.notes[0]["ward"], result.notes[0]["date"]) == ("7B", "2021-10-19")
    assert "no field named wrad" in result.err


def test_columns_are_kept_by_their_own_names(deidentify):
    Path("in.csv").write_text("MRN,note_date,note,site\n4410273,2021-10-19,Margins clear.,North\n")
    deidentify("--keep-field", "note_date", "--keep-field", "subject_id", source="in.csv", output="out.csv")
    header, row = rows("out.csv")
    assert dict(zip(header, row, strict=True)) == {
        "id": "1",
        "text": "Margins clear.",
        "patient_id": "patient-2a9a6ead56d75a7d04971b8e",
        "note_date": "2021-10-19",
    }


def test_safe_harbor_numbers_the_notes_and_ignores_the_key(deidentify, monkeypatch):
    notes = deidentify("--policy", "safe-harbor", "--pseudonymize-ids").notes
    assert notes[1] == {"id": "note-2", "text": "MRN [MEDICALRECORD]. Review on 2021."}
    monkeypatch.delenv("LLMDEID_KEY")
    assert deidentify("--policy", "safe-harbor").notes == notes


def test_a_file_name_that_holds_an_identifier_is_replaced(deidentify):
    Path("notes").mkdir()
    for name in ("letter", "pell_letter"):
        Path(f"notes/{name}.txt").write_text("Seen by Dr Pell.")
    assert deidentify(source="notes", output="out").code == 0
    assert sorted(path.name[:5] for path in Path("out").iterdir()) == ["lette", "note-"]


def test_an_id_from_hl7_is_always_replaced(deidentify):
    segments = ["MSH|^~\\&|LAB|X|Y|Z|202110190800||ORU^R01|CTRL77|P|2.5", "PID|1||4410273||Roe^Jane", "OBR|1||ACC77"]
    Path("in.hl7").write_text("\r".join([*segments, "OBX|1|TX|||Jane has clear margins."]))
    (note,) = deidentify("--mode", "tag", source="in.hl7").notes
    assert note["id"].startswith("note-")
    assert "[PATIENT] has clear margins." in note["text"]


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("in.jsonl", [], "is the input"),
        ("out.jsonl", ["--id-map", "in.jsonl"], "is the input"),
        ("out.jsonl", ["--manifest", "out.jsonl"], "is the output"),
        ("out/", ["--to", "text", "--id-map", "out/ids.csv"], "is the output"),
        ("out.jsonl", ["--mode", "tag", "--shift-map", "shifts.csv"], "shift no dates"),
        ("out.jsonl", ["--mode", "blank"], "surrogate, tag, mask"),
        ("out.jsonl", ["--key-file", "absent.key"], "absent.key"),
        ("out.jsonl", ["--policy", "safe"], "safe-harbor"),
    ],
)
def test_a_bad_option_is_exit_2_and_writes_nothing(deidentify, output, options, message):
    before = Path("in.jsonl").read_bytes()
    result = deidentify(*options, output=output)
    assert (result.code, message in result.err) == (2, True)
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("in.jsonl", before)]


def test_input_with_no_readable_record_is_exit_2(deidentify):
    Path("in.jsonl").write_text('{"text": 1}\n')
    assert (deidentify(output="out.jsonl").code, Path("out.jsonl").exists()) == (2, False)
