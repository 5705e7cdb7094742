"""Word, PDF, C-CDA, HTML and RTF files. Those in letters/ were saved by LibreOffice."""

import base64
import io
import json
import zipfile
import zlib
from pathlib import Path

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.shared import Inches
from PIL import Image

from llmdeid import BadRecord, Known

SAVED = Path(__file__).with_name("letters")
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def picture(format="png"):
    Image.new("L", (60, 80)).save(file := io.BytesIO(), format)
    return io.BytesIO(file.getvalue())


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def pdf(content, page=b"", catalog=b"", font=b"/Subtype/Type1/BaseFont/Helvetica"):
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % catalog,
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F<<%s>>>>>>%s>>"
        % (font, page),
        b"<</Filter/FlateDecode>>stream\n%s\nendstream" % zlib.compress(content, 1),
        b"<</Type/Annot/Subtype/Widget/FT/Tx/T(Surname)/V(Quillon)/Rect[9 9 99 29]>>",
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>"


LINE = b"BT /F 12 Tf 50 700 Td (Dear Dr Pell) Tj ET "


@pytest.mark.parametrize("name", ["letter.docx", "letter.pdf", "letter.rtf"])
def test_a_letter_that_another_program_saved(load, name):
    (text,) = load(SAVED / name).texts
    words = " ".join(text.split())
    for part in ("Re: Marjorie Okonkwo-Wrenfield", "x10^9/L on the 4th of", "José Muñoz", "warfarin 5 mg Evanthia"):
        assert part in words
    assert "19561" not in text and "example.org" not in text


def test_every_part_of_a_word_file_that_a_reader_sees(save, load):
    letter = docx.Document()
    letter.core_properties.author = "MARKER"
    letter.sections[0].header.paragraphs[0].text = "North Clinic"
    letter.sections[0].footer.paragraphs[0].text = "MRN 4410273"
    line = letter.add_paragraph("The ")
    line.add_run("MARKER").font.strike = True
    line.add_run("MARKER").font.hidden = True
    line._p.append(parse_xml(f"<w:del {W}><w:r><w:delText>MARKER</w:delText></w:r></w:del>"))
    line._p.append(parse_xml(f'<w:ins {W}><w:r><w:t>5</w:t><w:sym w:font="Symbol" w:char="F06D"/></w:r></w:ins>'))
    line._p.append(parse_xml(f"<w:r {W}><w:txbxContent><w:p><w:r><w:t>Boxed</w:t></w:r></w:p></w:txbxContent></w:r>"))
    line.add_run("m").font.name = "Symbol"
    letter.add_comment(line.runs[0], "Ask Kim", author="MARKER")
    cells = letter.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Name", "Pell"
    letter.add_picture(picture(), width=Inches(1))
    result = load(save("a.docx", saved(letter)))
    assert result.texts == ["North Clinic\n\nThe 5µ\nBoxed\nµ\nName\tPell\n\nAsk Kim\n\nMRN 4410273"]
    assert result.counts == {"pictures_left_out": 1}


def test_the_form_fields_and_comments_of_a_pdf(save, load):
    page = b"/Annots[5 0 R<</Subtype/Text/Contents(Ask Kim)/Rect[0 0 9 9]>>]"
    path = save("a.pdf", pdf(LINE, page, b"/AcroForm<</Fields[5 0 R]>>"))
    assert load(path).texts == ["Dear Dr Pell\nSurname: Quillon\nAsk Kim"]


@pytest.mark.parametrize(
    ("drawn", "page", "text"),
    [
        (b"79 703 12.7 0.6 re f", b"", "Dear Pell"),
        (b"0.5 w 79 703.5 m 91.7 703.5 l S", b"", "Dear Pell"),
        (
            b"",
            b"/Annots[<</Subtype/StrikeOut/Rect[79 697 92 711]/QuadPoints[79 711 92 711 79 697 92 697]>>]",
            "Dear Pell",
        ),
        (b"79 698.5 12.7 0.6 re f", b"", "Dear Dr Pell"),
        (b"79 697 12.7 14 re f", b"", "Dear Dr Pell"),
        (b"45 703 400 0.6 re f", b"", "Dear Dr Pell"),
    ],
    ids=["filled", "stroked", "marked", "underlined", "highlighted", "a form's rule"],
)
def test_struck_out_words_of_a_pdf_are_left_behind(save, load, drawn, page, text):
    assert load(save("a.pdf", pdf(LINE + drawn, page))).texts == [text]


def with_scan():
    letter = docx.Document()
    letter.add_paragraph("See below.")
    letter.add_picture(picture(), width=Inches(6))
    return saved(letter)


def with_embedded_file():
    letter = docx.Document()
    letter.add_paragraph("See below.")._p.addnext(parse_xml(f"<w:altChunk {W}/>"))
    return saved(letter)


def with_scanned_page():
    both = pypdfium2.PdfDocument(pdf(LINE))
    both.import_pages(pypdfium2.PdfDocument(picture("pdf")))
    return saved(both)


def expanding():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
        archive.writestr("word/document.xml", bytes(101_000_000))
    return file.getvalue()


UNMAPPED = b"/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/X>>]"
FAXED = b"q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.docx", with_scan, "scan"),
        ("a.docx", with_embedded_file, "embedded"),
        ("a.docx", lambda: with_scan()[:5000], "not a whole"),
        ("a.docx", expanding, "limit of 100 MB and 200 times"),
        ("a.pdf", with_scanned_page, "page 2: this page is a scan"),
        ("a.pdf", lambda: pdf(FAXED + LINE), "scan"),
        ("a.pdf", lambda: pdf(b"BT /F 12 Tf 50 700 Td <002700480044> Tj ET", font=UNMAPPED), "font"),
        ("a.pdf", lambda: pdf(b" " * 101_000_000), "limit of 100 MB"),
        ("a.pdf", lambda: b"%PDF-1.4 cut off", "not a whole"),
        ("a.pdf", lambda: b"Not found", "despite its name"),
        ("a.html", lambda: b"<html><img src='scan.png'></html>", "no text"),
        ("a.rtf", lambda: b"{\\rtf1 Dear Dr", "a.rtf: its RTF is cut short"),
    ],
)
def test_a_part_that_can_not_be_read_sets_the_document_aside(save, load, name, make, cause):
    with pytest.raises(BadRecord, match=cause):
        load(save(name, make()))


def test_a_folder_of_mixed_letters_gives_text_files(save, cli, tmp_path):
    save("in/a.pdf", pdf(LINE)), save("in/a.txt", "Plain"), save("in/b.doc", "{\\rtf1 Rich}"), save("in/~$c.docx", "")
    save("in/c.docx", with_scan())
    save("in/d.htm", '<meta charset="iso-8859-2"><p>Łucja</p>'.encode("iso8859-2"))
    result = cli("convert", tmp_path / "in", "-o", tmp_path / "out")
    written = {path.name: path.read_text() for path in (tmp_path / "out").iterdir()}
    assert written == {"a.txt": "Dear Dr Pell", "a~2.txt": "Plain", "b.txt": "Rich", "d.txt": "Łucja"}
    assert result.code == 1 and "c.docx" in result.err
    assert "not written" in cli("convert", tmp_path / "in/a.pdf", "-o", tmp_path / "b.pdf").err


def test_ccda(save, load):
    xml = """<ClinicalDocument xmlns="urn:hl7-org:v3"><title>Summary</title><effectiveTime value="20240305"/>
    <recordTarget><patientRole><id root="2.16.840.1.113883.4.1" extension="123456789"/>
    <id root="1.2" extension="4410273"/>
    <addr><city>Dubbo</city></addr><telecom value="tel:555-0142"/>
    <patient><name><family>Hale</family><given>Peggy</given></name></patient></patientRole></recordTarget>
    <author><assignedPerson><name><prefix>Dr</prefix><given>Kim</given><family>Pell</family></name>
    </assignedPerson></author>
    <componentOf><encompassingEncounter><effectiveTime><low value="20110602"/></effectiveTime></encompassingEncounter>
    </componentOf><component><section><title>Results</title><text>
    <paragraph>The <content revised="delete">left</content>
    knee &lt;5 mm</paragraph><table><tr><td>WBC</td><td>10<sup>9</sup></td></tr></table></text>
    <entry><text>MARKER</text></entry></section></component></ClinicalDocument>"""
    (note,) = load(save("a.xml", xml)).documents
    assert (note.text, note.patient_id, note.date) == (
        "Summary\n\nResults\nThe knee <5 mm\nWBC\t10^9",
        "4410273",
        "2011-06-02",
    )
    people = {Known("PATIENT", "Peggy Hale"), Known("DOCTOR", "Kim Pell")}
    assert {*note.known} > people | {Known("SSN", "123456789"), Known("CITY", "Dubbo"), Known("PHONE", "555-0142")}


def test_a_pdf_is_read_as_an_attachment(save, load):
    data = base64.b64encode(pdf(LINE)).decode()
    body = f'<nonXMLBody><text representation="B64">{data}</text></nonXMLBody>'
    files = {
        "a.json": json.dumps({"resourceType": "DiagnosticReport", "presentedForm": [{"data": data}]}),
        "a.xml": f"<ClinicalDocument>{body}</ClinicalDocument>",
        "a.hl7": "MSH|^~\\&|\r" + "".join(f"OBX|1|ED|1||^AP^PDF^Base64^{part}\r" for part in (data[:99], data[99:])),
    }
    assert [load(save(*file)).texts for file in files.items()] == [["Dear Dr Pell"]] * 3
