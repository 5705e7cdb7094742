import json

import pytest

from eval import tables


@pytest.mark.parametrize("page", tables.pages(), ids=lambda page: page.name)
def test_the_docs_agree_with_the_result_files(page):
    text = page.read_text(encoding="utf-8")
    assert tables.fill(text) == text, "Run: python -m eval.tables"


@pytest.fixture
def results(tmp_path):
    (tmp_path / "runs.csv").write_text(
        "model,method,f1,f1_low,f1_high,tuned,seconds\n"
        "small,icl,0.25,0.2,0.3,false,\nsmall,lora,0.5,0.4,0.6,true,1200\nlarge,lora,1,1,1,true,30\n"
    )
    labels = {"DATE": {"f1": 0.75, "f1_interval": [0.5, 0.875]}, "A|B": {"f1": 0.5, "f1_interval": [0.25, 1.0]}}
    (tmp_path / "dev.json").write_text(json.dumps({"recognition": {"labels": labels}, "p": {"micro.f1": 0.04}}))
    (tmp_path / "speed.jsonl").write_text('{"rate": 7}\n{"rate": 9}\n')
    return tmp_path


def table(settings, results):
    filled = tables.fill(f"<!-- table {settings} -->stale<!-- /table -->", results)
    assert tables.fill(filled, results) == filled
    return [line for line in filled.splitlines()[1:-1] if line and "---" not in line]


def test_rows_are_chosen_ordered_and_formatted(results):
    settings = "{from: runs.csv, where: {method: [lora, icl], model: small}, names: {lora: LoRA}, columns: %s}"
    assert table(settings % "{M: '{method}', F1: '{f1!i:.2f}', Time: '{seconds:,} s'}", results) == [
        "| M | F1 | Time |",
        "| LoRA | 0.50 (0.40 to 0.60) | 1,200 s |",
        "| icl | 0.25 (0.20 to 0.30) | n/a |",
    ]


def test_a_tiny_p_value_is_not_shown_as_zero(results):
    (results / "tests.csv").write_text("p\n0.0254\n1.2e-06\n")
    assert table("{from: tests.csv, columns: {P: '{p!p}'}}", results)[1:] == ["| p = 0.025 |", "| p < 0.001 |"]


def test_a_field_spreads_across_columns(results):
    settings = "{from: runs.csv, columns: {Model: '{model}'}, across: '{method}', cell: '{f1!i:.1f}'}"
    assert table(settings, results)[::2] == ["| Model | icl | lora |", "| large | n/a | 1.0 |"]


def test_nested_json_and_json_lines(results):
    settings = "{from: dev.json, rows: recognition.labels, columns: {Label: '{key}', F1: '{f1!i:.0%}'}}"
    assert table(settings, results)[1:] == ["| DATE | 75% (50% to 88%) |", r"| A\|B | 50% (25% to 100%) |"]
    assert table("{from: [speed.jsonl], columns: {A: '{file} {rate}'}}", results)[1:] == ["| speed 7 |", "| speed 9 |"]
    assert table("{from: absent.csv, columns: {A: '{a}'}}", results) == ["Not measured."]


def test_a_stale_page_is_found_and_mended(results):
    page = results / "page.md"
    text = "It has p = <!-- value {from: dev.json, cell: '{p.micro.f1}'} -->%s<!-- /value -->.\n"
    page.write_text(text % "0.01")
    assert tables.update([page], results, write=False) == [page]
    assert page.read_text() == text % "0.01"
    tables.update([page], results)
    assert page.read_text() == text % "0.04"
    assert tables.update([page], results) == []


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("\n<!-- table {from: runs.csv, columns: {A: '{f2}'}} --><!-- /table -->", "line 2: no row has the field 'f2'"),
        ("<!-- table {from: runs.csv, colums: {}} --><!-- /table -->", "colums"),
        ("<!-- value {from: runs.csv, where: {tuned: true}, cell: '{f1}'} --><!-- /value -->", "leaves 2"),
        ("<!-- table {from: runs.csv, columns: {A: a}, across: '{method}', cell: b} --><!-- /table -->", "two rows"),
        ("<!-- table {from: a.csv} --> prose <!-- table {from: a.csv} --><!-- /table -->", "closing comment"),
    ],
)
def test_a_faulty_block_is_an_error(results, page, message):
    with pytest.raises(tables.TableError, match=message):
        tables.fill(page, results)
