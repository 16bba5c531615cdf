"""Quotes from PDFs, misquotes, and printed DOIs. All people and papers here are invented."""

import csv
import io
import json
import re

import pytest

from graph_kb import KnowledgeBase, QuoteState
from graph_kb.counting.evidence import find_in
from graph_kb.files.formats.documents.printed_doi import printed_doi
from tests.files.helpers import codes, errors, lines, stored
from tests.files.test_documents import pdf, quoting


def test_a_quote_over_a_page_break_lies_on_both_pages(kb, write):
    paper = pdf("On all roofs the moss re-\n1", "Journal of Roofs 4 (2020)\nduced the runoff.")
    kb.import_files(write("a.pdf", paper), sources="Ada Fox")
    kb.import_files(quoting(write, "a.pdf", "“the moss reduced the runoff”"))
    (evidence,) = stored(kb, "evidence")
    assert evidence.quote.state is QuoteState.VERIFIED
    assert [unit.label for unit in evidence.quote.units] == ["1", "2"]
    assert kb.verify().sound


def test_a_refusal_shows_the_nearest_passage(kb, write):
    kb.import_files(write("a.txt", "We saw that the dose was 15 mg a day. Then it rained."))
    (error,) = errors(kb, quoting(write, "a.txt", "the dose was 16 mg a day"))
    assert error.message.endswith("The nearest passage is 'the dose was 15 mg a day.'.")


@pytest.mark.parametrize("quote", ["5 mg", "3 points", "significant"])
def test_a_row_whose_quote_splits_a_word_or_a_figure_is_refused(kb, write, quote):
    text = "At 15 mg it was -3 points, and insignificant."
    kb.import_files(write("a.txt", text), sources="Ada Fox")
    sheet = quoting(write, "a.txt", quote)
    (error,) = errors(kb, sheet)
    assert (error.code, "splits a word or a figure" in error.message) == ("QUOTE_NOT_FOUND", True)
    assert "SKIPPED_ROW" in codes(kb.import_files(sheet, skip_misquotes=True))
    assert kb.count("evidence") == 0


def test_misquotes_and_what_derives_from_them_can_be_left_out(kb, write):
    write("a.txt", "It rained all day. The road flooded.")
    sheet = write(
        "q.csv",
        "id,claim,stance,quote,document,source,derived_from\n"
        "1,It rained.,for,It rained all day,a.txt,Ada Fox,\n"
        "2,It rained.,for,The road is flooded,a.txt,Ada Fox,\n"
        "3,It rained.,for,So I hear,,Bo Gray,2\n",
    )
    assert [error.location for error in errors(kb, sheet)] == ["q.csv:3"]
    report = kb.import_files(sheet, skip_misquotes=True)
    misquote, derived = (each for each in report.findings if each.code == "SKIPPED_ROW")
    assert (misquote.location, derived.location) == ("q.csv:3", "q.csv:4")
    assert "The road flooded." in misquote.message
    assert (kb.count("evidence"), lines(kb)) == (1, (1, 0))
    sheet.write_text(sheet.read_text().replace("is flooded", "flooded"))
    assert kb.import_files(sheet).datasets[0].added == 2


@pytest.mark.parametrize(
    "pages",
    [
        ["Moss\nAda Fox\nDOI: 10.5555/own.1\nIt rained."],
        ["J Roofs (2020) 4:1-9\nhttps://doi.org/10.5555/OWN.1\nMoss\nIt rained."],
        ["Moss\nIt rained.\nCitation: Fox A, Gray B (2020) Moss.\nJ Roofs 4. doi:10.5555/own.1"],
        [f"Moss\nDOI 10.5555/fig.{n}\nIt rained.\nROOFS | 10.5555/own.1 {n}/2" for n in (1, 2)],
        ["Moss\ndoi:10.5555/own.1\nIt rained.\nReferences\ndoi:10.5555/other.2"],
    ],
)
def test_a_papers_own_doi_is_read(pages):
    assert printed_doi(pages) == "10.5555/own.1"


@pytest.mark.parametrize(
    "page",
    [
        "Moss\nIt rained.\nReferences\nA note on rain.\nhttps://doi.org/10.5555/other.2",
        "Moss\nIt rained.\n1. Gray B. Rain. J Roofs 2019;3:1.\nhttps://doi.org/10.5555/other.2",
        "Moss\nAda Fox\nAs shown before (doi:10.5555/other.2), it rained.",
        "Moss\nAda Fox\nThe data are in\nhttps://doi.org/10.5555/other.2",
        "Correction to: Rain\nhttps://doi.org/10.5555/other.2",
        "Moss\nhttps://doi.org/10.5555/journal.\nroofs.0012345",
        "Moss\nhttps://doi.org/10.1145/nnnnnnn.nnnnnnn",
        "Moss\ndoi:10.5555/one.1\nRain\ndoi:10.5555/other.2",
    ],
)
def test_no_other_doi_is(page):
    assert printed_doi([page]) is None


def test_a_row_may_name_a_pdf_by_its_printed_doi(kb, write):
    kb.import_files(write("a.pdf", pdf("Moss\nDOI: 10.5555/own.1\nIt rained.")), sources="Ada Fox")
    kb.import_files(quoting(write, "10.5555/own.1", "It rained."))
    assert stored(kb, "evidence")[0].quote.state is QuoteState.VERIFIED


@pytest.fixture
def sentences(shared_data):
    return json.loads((shared_data / "pdf" / "sentences.json").read_text())


def altered(sentence):
    """The sentence with each word in turn replaced or left out, and each digit raised by one."""
    for word in re.finditer(r"[^\W\d]+", sentence):
        before, after = sentence[: word.start()], sentence[word.end() :]
        yield before + ("never" if word[0] != "never" else "often") + after
        if re.search(r"\w", before) and re.search(r"\w", after):
            yield before + after
    for digit in re.finditer(r"[0-9]", sentence):
        yield f"{sentence[: digit.start()]}{(int(digit[0]) + 1) % 10}{sentence[digit.end() :]}"


def test_real_sentences_verify(kb, write, shared_data, sentences):
    sheet = io.StringIO()
    rows = [("c", "for", quote, name) for name in sentences for quote in sentences[name]]
    csv.writer(sheet).writerows([("claim", "stance", "quote", "document"), *rows])
    files = [*(shared_data / "pdf").glob("*.pdf"), write("q.csv", sheet.getvalue())]
    kb.import_files(files, sources="Ada Fox", skip_misquotes=True)
    verified = [each for each in stored(kb, "evidence") if each.quote.state is QuoteState.VERIFIED]
    assert len(verified) >= 0.99 * len(rows)
    # The font gives no character for the sign before this figure.
    assert any("tiveness \ufffd 67%" in paper.record.text for paper in stored(kb, "document"))
    assert sorted(paper.record.uri for paper in stored(kb, "document")) == [
        "https://doi.org/10.1002/spe.3169",
        "https://doi.org/10.7717/peerj-cs.213",
    ]


@pytest.mark.slow
def test_no_real_sentence_verifies_with_a_word_or_digit_changed(tmp_path, shared_data, sentences):
    with KnowledgeBase(tmp_path / "kb.db") as kb:
        kb.import_files(list((shared_data / "pdf").glob("*.pdf")))
        papers = {each.record.attributes["file"]: each.record for each in stored(kb, "document")}
    wrong = [(each, name) for name in papers for true in sentences[name] for each in altered(true)]
    passed = [w for w, name in wrong if find_in(w, papers[name].text, papers[name].units)]
    assert (len(wrong) > 10_000, passed) == (True, [])
