import json

NOTE = {"id": "r1", "text": "Seen 4/9/21 by Dr Pell in Bay Quoll.", "ward": "7B"}


def annotate(cli, tmp_path, *options):
    (tmp_path / "in.jsonl").write_text(json.dumps(NOTE) + '\n{"text": "Margins clear."}\n')
    result = cli("annotate", tmp_path / "in.jsonl", "-o", "-", "--pipeline", "rules", *options)
    return result, [json.loads(line) for line in result.out.splitlines()]


def test_returns_each_document_with_its_spans(cli, tmp_path):
    result, (first, second) = annotate(cli, tmp_path, "--locale", "en_AU")
    assert (result.code, "--locale" in result.err) == (0, False)
    assert first.items() >= NOTE.items()
    assert first["spans"][0].items() >= {"start": 5, "end": 11, "label": "DATE", "value": "2021-09-04"}.items()
    assert second == {"id": "2", "text": "Margins clear.", "spans": []}


def test_an_ambiguous_date_names_the_remedy(cli, tmp_path):
    result, (first, _) = annotate(cli, tmp_path)
    assert "value" not in first["spans"][0]
    assert "--locale" in result.err


def test_site_rules_reach_the_pipeline(cli, tmp_path):
    rules = tmp_path / "site: #1.yaml"
    rules.write_text("deny: {DEPARTMENT: [Bay Quoll]}")
    _, (first, _) = annotate(cli, tmp_path, "--rules", rules)
    assert first["spans"][-1].items() >= {"start": 26, "end": 35, "label": "DEPARTMENT"}.items()


def test_a_bad_setting_is_exit_2(cli, tmp_path):
    result, documents = annotate(cli, tmp_path, "--set", "sredhh=true")
    assert (result.code, documents, "sredhh" in result.err) == (2, [], True)


def test_plain_text_is_annotated_in_a_format_that_holds_spans(cli, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/a.txt").write_text("Seen by Dr Pell.")

    def annotate(output):
        return cli("annotate", tmp_path / "notes", "-o", output, "--pipeline", "rules")

    assert annotate(f"{tmp_path}/found/").code == 0
    assert "DOCTOR" in (tmp_path / "found/a.ann").read_text()
    assert '"DOCTOR"' in annotate("-").out
    assert annotate(tmp_path / "found.txt").code == 2
