"""Real exports, compared with a plain count of their tags or cells."""

import csv
import json
import re

import openpyxl
import pytest

from graph_kb.files.formats.dispatch import read_file
from graph_kb.files.formats.file import File
from tests.conftest import SHARED_DATA
from tests.files.helpers import SUPPORTS, codes, lines, stored

EXPORTS = sorted(SHARED_DATA.glob("exports/*/*"))
DOI = r"10\.\d{4,9}/"
# A pattern that only this format matches first, and those of its entries, DOIs and authors.
TAGS = [
    (r"^PMID- ", r"^(?:LID|AID) - .*\n?.*\[doi\]", r"^(?:AU|CN)  - "),
    (r"^TY  - ", rf"^(?:DO|L3)  - .*{DOI}", r"^A[U1]  - +(?!Anonymous)\S"),
    (r"^PT J|^PT [SB]", rf"^DI {DOI}", r"(?m:^AU (?:.*\n   )*.*)"),
    (r"^@[A-Z]+\{", rf"^doi=\{{{DOI}", r"^author=.*"),
    (r"<PubmedArticle>", r'<PubmedData>(?:(?!<Reference)[\s\S])*?IdType="doi"', r"<Author[ >]"),
    (r"<record>", DOI, r"<author>"),
    (r"^%T ", DOI, r"^%A "),
]
AUTHOR_COLUMNS = {
    "authors": r";| and |, (?=[^,]+ [A-Z]+(?:,|\.$))",
    "author": ";",
    "author(s)": ";",
    "author names": ",",
    "authorships.raw_author_name": r"\|",
}


def count_tags(text):
    start, doi, author = next(each for each in TAGS if re.search(each[0], text, re.M))
    entries = re.split(start, text, flags=re.M)[1:]
    authors = re.findall(author, text, re.M)
    # These two hold all of an entry's authors: one on each line, or a comma after each name.
    each = r"^AU |\n" if author.startswith("(?m") else r"[^\s,.]{2}, " if "=" in author else "^"
    return (
        len(entries),
        sum(bool(re.search(doi, entry, re.M)) for entry in entries),
        sum(len(re.findall(each, found)) for found in authors),
    )


def count_cells(rows):
    rows = [[str(cell or "").strip() for cell in row] for row in rows]
    at = next(at for at, row in enumerate(rows) if {"title", "Title", "Article Title"} & {*row})
    papers = [dict(zip(map(str.lower, rows[at]), row, strict=False)) for row in rows[at + 1 :]]
    papers = [each for each in papers if each.get("title") or each.get("article title")]
    names = [
        name
        for column, separator in AUTHOR_COLUMNS.items()
        for paper in papers
        for name in re.split(separator, paper.get(column, ""))
    ]
    dois = sum(bool(re.search(DOI, paper.get("doi", ""))) for paper in papers)
    return len(papers), dois, sum(bool(name.strip()) for name in names)


def plain_count(path):
    if path.suffix == ".xlsx":
        return count_cells(openpyxl.load_workbook(path).active.values)
    text = path.read_text(encoding="utf-16" if "utf16" in path.name else "utf-8-sig")
    if path.suffix == ".json":
        value = json.loads(text)
        works = value.get("items") or [value.get("message", value)]
        families = [a.get("family", "") for work in works for a in work.get("author", ())]
        # A publisher may put two whole names into one field.
        pairs = sum(bool(re.fullmatch(r"\w+ \w\. \w+, \w+ \w\. \w+", each)) for each in families)
        return len(works), len(works), len(families) + pairs
    if text.startswith("PT\t"):
        header = {"TI": "title", "DI": "doi", "AU": "author"}
        first, *rows = (line.split("\t") for line in text.splitlines())
        return count_cells([[header.get(tag, tag) for tag in first], *rows])
    if path.suffix == ".csv":
        delimiter = ";" if text.startswith("SEARCH QUERY;") else ","
        return count_cells(csv.reader(text.splitlines(keepends=True), delimiter=delimiter))
    return count_tags(text)


@pytest.mark.parametrize("path", EXPORTS, ids=lambda path: path.name)
def test_an_export_needs_no_option_and_loses_nobody(local_kb, path):
    entries = read_file(File(path.name, path.read_bytes()), None).documents
    dois, authors = sum(bool(e.doi) for e in entries), sum(len(e.authors) for e in entries)
    assert (len(entries), dois, authors) == plain_count(path)
    report = local_kb.import_files(path)
    assert set(codes(report)) <= {"NOT_CARRIED_OVER"}
    assert len(local_kb.ids("document")) == len({entry.doi or id(entry) for entry in entries})
    assert local_kb.import_files(path).inserted == 0


def test_papers_by_one_author_are_one_line(kb, shared_data):
    kb.import_files(shared_data / "exports/scopus/scopus.bib", claim="c", constants=SUPPORTS)
    # Of its 45 works, one is an erratum, which is no report.
    assert (kb.claims()[0].support.citations, lines(kb)) == (44, (1, 0))


def test_a_retracted_work_is_withdrawn_from_its_notice_s_date(kb, shared_data):
    kb.import_files(
        shared_data / "exports/crossref/retracted-work.json", claim="c", constants=SUPPORTS
    )
    dates = {each.record.kind: each.record.issued_at.year for each in stored(kb, "notice")}
    assert (lines(kb), dates) == ((0, 0), {"correction": 2004, "retraction": 2010})


def test_ten_articles_are_five_studies(kb, shared_data):
    kb.import_files(shared_data / "trials", claim="c", constants=SUPPORTS)
    studies = [each.record.studies for each in stored(kb, "document")]
    assert (len(studies), len(set(studies)), set(map(len, studies))) == (10, 5, {1})
    support = kb.claims()[0].support
    assert (support.citations, support.independent, support.independent_at_most) == (10, 5, 5)
