import io
import json
import sys
import zipfile

import docx
import fpdf
import pptx
import pypdf
import pytest

from graph_kb import InputError, QuoteState
from graph_kb.files.formats import file as input_file
from tests.files.helpers import codes, errors, lines, names, stored
from tests.files.test_tables import workbook


def saved(save):
    out = io.BytesIO()
    save(out)
    return out.getvalue()


def pdf(*pages):
    document = fpdf.FPDF()
    document.set_font("helvetica")
    for text in pages:
        document.add_page()
        document.multi_cell(0, text=text) if text else document.rect(9, 9, 99, 99)
    return bytes(document.output())


def locked(password):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf("It rained all day.")))
    writer.encrypt(password, "owner", algorithm="RC4-128")
    return saved(writer.write)


def word():
    document = docx.Document()
    document.add_paragraph("Weather")
    document.add_table(1, 1).cell(0, 0).text = "It rained all day."
    return saved(document.save)


def slides():
    deck = pptx.Presentation()
    for text in ("Weather", "It rained all day."):
        deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = text
    return saved(deck.save)


def quoting(write, name, *quotes):
    rows = "".join(f"It rained.,for,{quote},{name}\n" for quote in quotes)
    return write("sheets/quotes.csv", "claim,stance,quote,document\n" + rows)


EMAIL = """From: Ada Fox <ada@example.org>
Subject: Rain
Content-Transfer-Encoding: quoted-printable

It rained a=
ll day."""


@pytest.mark.parametrize(
    ("name", "make", "extractor", "units"),
    [
        ("a.pdf", lambda: pdf("Weather", "", "It rained\nall day."), "pypdfium2", [("page", "3")]),
        ("b.pdf", lambda: locked(""), "pypdfium2", [("page", "1")]),
        ("a.docx", word, "python-docx", []),
        ("a.pptx", slides, "python-pptx", [("slide", "2")]),
        (
            "a.xlsx",
            lambda: workbook([[1]], [["It rained all day."]]),
            "openpyxl",
            [("sheet", "Sheet1")],
        ),
        (
            "a.html",
            lambda: "<p>It <b>rain</b>ed<script>x</script> all<br>day.",
            "trafilatura",
            [],
        ),
        ("a.eml", lambda: EMAIL, "graph-kb", []),
        ("a.TXT", lambda: "It rained all day.".encode("utf-16"), "graph-kb", []),
    ],
)
def test_each_kind_of_document_can_be_quoted(kb, write, name, make, extractor, units):
    path = write(name, make())
    (imported,) = kb.import_files(path, format="document", sources="Ada Fox").documents
    kb.import_files(quoting(write, name, "It rained all day."))
    document, (evidence,) = kb.record(imported.id).record, stored(kb, "evidence")
    assert (document.extractor.name, document.fingerprint[:7]) == (extractor, "sha256:")
    assert evidence.quote.state is QuoteState.VERIFIED
    assert [(unit.kind, unit.label) for unit in evidence.quote.units] == units
    assert names(kb, evidence.sources) == ["Ada Fox"]
    assert kb.import_files(path, format="document", sources="Ada Fox").inserted == 0


@pytest.mark.parametrize(
    ("name", "make", "said"),
    [
        ("a.pdf", lambda: pdf(""), "scanned PDF"),
        ("a.pdf", lambda: locked("secret"), "encrypted PDF"),
        ("a.pdf", lambda: b"%PDF-1.7 and no more", "cannot be read as a PDF"),
        ("a.docx", lambda: word()[:500], "cannot be read"),
        ("a.doc", lambda: b"x", "save it as DOCX"),
        ("a.txt", lambda: b" \n", "no text"),
        ("a.txt", lambda: bytes(range(256)), "binary|neither"),
        ("a.json", lambda: b'[{"role": "user"},]', "trailing comma"),
        ("a.png", lambda: b"\x89PNG", "--as"),
    ],
)
def test_an_unreadable_file_is_named_and_in_a_folder_skipped(kb, write, name, make, said):
    path = write(name, make())
    with pytest.raises(InputError, match=said):
        kb.import_files(path)
    write("good.md", "Fine.")
    report = kb.import_files(path.parent, sources="Ada Fox")
    assert [(f.code, f.location) for f in report.findings] == [("SKIPPED", name)]
    assert kb.count("document") == 1


def test_limits_on_size(kb, write, monkeypatch):
    with (huge := write("huge.txt", "")).open("wb") as file:
        file.truncate(input_file.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over 256 MB"):
        kb.import_files(huge)
    monkeypatch.setattr(input_file, "MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(packed := write("a.docx", b""), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(2**20 + 1))
    with pytest.raises(InputError, match="unpacks to over"):
        kb.import_files(packed)


def test_a_missing_extra_says_what_to_install(kb, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    for path in (file := write("a.pdf", b"%PDF"), file.parent):
        with pytest.raises(InputError, match=r"graph-kb\[documents\]"):
            kb.import_files(path)


def test_a_changed_file_is_a_new_version_and_names_the_quotes_it_outdates(kb, write):
    before, after = "It rained.\nThe road flooded.", "It rained.\nThe road held."
    kb.import_files(write("a.txt", before), sources="Ada Fox")
    sheet = quoting(write, "a.txt", "It rained.", "road flooded")
    kb.import_files(sheet)
    assert kb.import_files(write("a.txt", before.replace("\n", "\r\n"))).inserted == 0
    report = kb.import_files(write("moved/a.txt", after))
    (outdated,) = [finding for finding in report.findings if finding.code == "OUTDATED_QUOTE"]
    assert kb.record(outdated.record).record.quote == "road flooded"
    assert kb.record(outdated.record).quote.state is QuoteState.OUTDATED
    assert kb.import_files(sheet).inserted == 0
    kb.import_files(write("a.txt", before))
    assert len(kb.record(report.documents[0].id).versions) == 3
    assert kb.record(outdated.record).quote.state is QuoteState.VERIFIED


def test_files_of_one_name_in_two_folders_are_two_documents(kb, write):
    one, other = write("x/notes.txt", "One."), write("y/notes.txt", "Two.")
    kb.import_files([one, other])
    assert kb.import_files(one.parent.parent).inserted == 0
    assert [len(each.versions) for each in stored(kb, "document")] == [1, 1]
    assert "(y/notes.txt)" in errors(kb, quoting(write, "notes.txt", "One"))[0].message


def test_a_long_and_unrelated_text_of_the_same_name_is_another_document(kb, write):
    one, other = (" ".join(f"{word}{n}" for n in range(300)) for word in ("rain", "snow"))

    def outcome(text):
        return codes(kb.import_files(write("main.txt", text), sources="Ada Fox"))

    assert [outcome(one), outcome(other), outcome(one)] == [[], ["SAME_NAME"], []]
    assert outcome(other + " And more.") == ["NEW_VERSION"]
    assert sorted(len(each.versions) for each in stored(kb, "document")) == [1, 2, 2]


def test_a_redacted_file_is_not_stored_again(kb, write):
    path = write("a.txt", "A secret.")
    kb.redact(kb.import_files(path).documents[0].id, "Private.")
    report = kb.import_files(path)
    assert (report.inserted, codes(report)) == (0, ["REDACTED"])


def test_a_quote_belongs_to_its_speaker_and_a_grown_chat_is_a_new_version(kb, write):
    chat = [
        {"role": "user", "name": "Ada Fox", "content": "I saw rain."},
        {"role": "assistant", "content": [{"type": "text", "text": "Surely it poured."}]},
    ]
    kb.import_files(write("chat.json", json.dumps(chat)), format="document")
    kb.import_files(quoting(write, "chat.json", "I saw rain", "it poured"))
    citations = kb.explain(kb.claims()[0].id).support.citations
    assert sorted(each.standing.name for each in citations) == ["AI_OUTPUT", "COUNTED"]
    chat.append({"role": "user", "content": "Thanks."})
    assert codes(kb.import_files(write("chat.json", json.dumps(chat)))) == ["NEW_VERSION"]
    assert lines(kb) == (1, 0)


BIBTEX = r"""@Article{k, Title = {Rain in the {H}ills: 5% more}, year = 2020,
  author = {M{\"u}ller, Zo\"{e} and Ben Cole and others}, doi = {10.1000/A\_b}}"""
RIS = """TY  - JOUR\nT1  - Rain in the hills: 5% more\nAU  - Müller, Zoë\nAU  - Cole, Ben
UR  - https://web.archive.org/web/2020/http://dx.doi.org/10.1000/a_b?utm_source=x\nER  - """
CSL = """[{"title": "Rain in the hills: 5% more.", "issued": {"date-parts": [[2020, 3]]},
  "author": [{"given": "Zoë", "family": "Müller"}, {"literal": "Ben Cole"}]}]"""


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 1, 2, 0), (2, 0, 3, 1)])
def test_one_paper_in_three_formats_and_its_pdf_is_one_document(kb, write, order):
    text = pdf("Rain in the Hills:\n5% more\ndoi:10.1000/a_b\nIt rained.")
    files = [
        write("a.bib", BIBTEX),
        write("a.ris", RIS),
        write("a.json", CSL),
        write("a.pdf", text),
    ]
    for index in order:
        kb.import_files(files[index])
    (document,) = stored(kb, "document")
    assert names(kb, document.record.sources) == ["Ben Cole", "Zoë Müller"]
    assert document.record.uri == "https://doi.org/10.1000/a_b"
    assert document.record.text.endswith("It rained.")
    assert kb.import_files(files).inserted == 0


def test_shared_authorship_counts_against_independence(kb, write):
    entry = "@misc{{k, title = {{Editorial}}, author = {{{}}}, doi = {{10.1000/{}}}}}\n".format
    library = entry("Ada Fox and Bo Gray", 1) + entry("Fox, Ada", 2) + entry("Cy Hale", 3)
    sheet = "claim,stance,doi\n" + "".join(f"c,for,10.1000/{n}\n" for n in (1, 2, 3))
    kb.import_files([write("t.csv", sheet), write("l.bib", library)])
    assert (kb.count("document"), lines(kb)) == (3, (2, 0))


def test_a_post_under_a_papers_title_is_not_the_paper(kb, write):
    shared = {"title": "Rain in the high hills", "issued": {"date-parts": [[2020.0, 3.0]]}}
    items = [shared | {"DOI": "10.1000/a"}, shared | {"URL": "https://blog.example/rain"}]
    kb.import_files(write("l.json", json.dumps(items)))
    assert [each.record.published_at.month for each in stored(kb, "document")] == [3, 3]


def test_a_broken_entry_is_reported_with_its_line(kb, write):
    path = write(
        "l.bib", "@misc{a, title = {One}}\n@misc{b, title = {Two\n@misc{c, title = {Three}}"
    )
    assert [error.location for error in errors(kb, path)] == ["l.bib:2"]


@pytest.mark.parametrize(
    ("name", "opening"),
    [("a.html", '<meta charset="{}">'), ("a.eml", "Content-Type: text/plain; charset={}\n\n")],
)
@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-13", "iso-8859-13", "Rīga"),
        ("ISO-8859-15", "iso-8859-15", "5 €"),
        ("iso-8859-1", "cp1252", "“café”"),
        ("latin1", "cp1252", "“café”"),
        ("us-ascii", "cp1252", "café"),
        ("us-ascii", "utf-8", "café"),
        ("unknown-8bit", "utf-8", "café"),
    ],
)
def test_a_declared_encoding_is_read_as_meant(kb, write, name, opening, label, encoding, text):
    kb.import_files(write(name, (opening.format(label) + text).encode(encoding)))
    assert stored(kb, "document")[0].record.text == text


def test_an_email_in_a_seven_bit_encoding_and_with_an_impossible_date(kb, write):
    head = "Date: 31 Dec 9999 23:59 -1200\nContent-Type: text/plain; charset=iso-2022-jp\n\n"
    kb.import_files(write("a.eml", (head + "雨").encode("iso-2022-jp")))
    (document,) = stored(kb, "document")
    assert (document.record.text, document.record.published_at) == ("雨", None)


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.html", "<svg><title>Menu</title></svg>It rained.", "a"),
        ("a.html", "<title>Rain</title><svg><title>Menu</title></svg>It rained.", "Rain"),
        ("a.md", "---\ntags: x\n---\ntitle: a line of the text", "a"),
        ("a.md", "---\ntags: x\n\ntitle: Rain\n---\nIt rained.", "Rain"),
    ],
)
def test_only_a_documents_own_title_names_it(kb, write, name, text, title):
    kb.import_files(write(name, text))
    assert stored(kb, "document")[0].label == title


def test_a_path_that_the_system_refuses_is_unreadable(kb, write):
    folder = write("good.md", "Fine.").parent
    (folder / "loop.txt").symlink_to("loop.txt")
    for name in ("loop.txt", "x" * 300 + ".txt", "x" * 300):
        with pytest.raises(InputError, match="cannot be read"):
            kb.import_files(folder / name)
    assert codes(kb.import_files(folder, sources="Ada Fox")) == ["SKIPPED"]
