"""The headers under which databases and screening tools export a bibliography as a table."""

import re
from collections.abc import Sequence

from graph_kb.files.formats.tables.grids import HEADER_WITHIN, header_key

# Each field's headers, the best first. They are compared without case, spaces or punctuation.
_HEADERS = {
    "title": "title, article title, document title, display name, paper title",
    "authors": "author full names, authorships author display name, authorships raw author name, "
    "authors, author(s), author names, author, first author",
    "groups": "group authors",
    "editors": "editors, editor, book editors",
    "scopus ids": "author(s) id",
    "openalex ids": "authorships author id",
    "orcids": "authorships author orcid",
    "named orcids": "orcids",
    "year": "publication year, year, published year, pub year",
    "date": "publication date, date of publication, date, published month, month",
    "doi": "doi, ids doi, doi link",
    "url": "url, link, plink, embase link, primary location landing page url, full text link",
    "pmid": "pmid, pubmed id, medline pmid, ids pmid",
    "pmcid": "pmcid, pmc id, ids pmcid",
    "identifiers": "ids openalex, extra, ut unique wos id",
    "type": "document type, publication type, item type, doctype, type",
    "cut authors": "is authors truncated",
    "retracted": "is retracted",
    "abstract": "abstract, abstract note",
    "trials": "clinical trial numbers, ctgov id, ictrp id, nct number, nct id",
    "references": "references, cited references, referenced works",
    "journal": "source title, journal, journal title, journal/book, publication title, "
    "publication, primary location source display name, source",
    "volume": "volume, biblio volume",
    "issue": "issue, biblio issue, number",
    "pages": "pages, pagination, page start, first page, start page, biblio first page, art no",
    "last page": "page end, last page, end page, biblio last page",
    "export's id": "(internal) id, (source) id",
    "attachments": "file attachments",
}
# Headers that nobody writes by hand.
_OF_A_DATABASE = (
    "eid, author(s) id, author full names, central id, medline pmid, pui, embase link, nihms id, "
    "journal/book, covidence #, ids openalex, authorships author display name, "
    "authorships raw author name, abstract note, plink, ut unique wos id, (internal) id, "
    "dimensions url"
)
_TOGETHER = ("authors, source title", "key, pubmed id, pmc id", "authors, publication, publisher")
_DATABASES = ("scopus", "embase", "medline", "pubmed", "webofscience")


def as_exported(cell: str) -> str:
    """A cell without the separators or the ".0" that a spreadsheet gives a year or a PMID."""
    # EBSCO writes ="..." so that a spreadsheet leaves a value alone.
    if guarded := re.fullmatch(r'="(.*)"', cell):
        return guarded[1]
    number = re.fullmatch(r"(\d{1,3}(?:[,.\s]\d{3})+|\d+)(?:\.0)?", cell)
    return "".join(str(int(d)) for d in number[1] if d.isdecimal()) if number else cell


def _keys(headers: str) -> list[str]:
    return list(map(header_key, headers.split(", ")))


_FIELDS = {field: _keys(headers) for field, headers in _HEADERS.items()}
_KNOWN = {key for keys in _FIELDS.values() for key in keys}
_SIGNATURES = [{key} for key in _keys(_OF_A_DATABASE)] + [set(_keys(h)) for h in _TOGETHER]


def score(cells: Sequence[str]) -> int:
    """How much a row looks like a bibliography's header."""
    return len(_KNOWN.intersection(map(header_key, cells)))


def are_all_known(header: Sequence[str]) -> bool:
    return score(header) == sum(map(bool, header))


def columns_of(header: Sequence[str]) -> dict[str, list[int]]:
    """The columns that hold each field, the best first."""
    keys = list(map(header_key, header))
    found = {
        field: [at for wanted in known for at, key in enumerate(keys) if key == wanted]
        for field, known in _FIELDS.items()
    }
    return {field: columns for field, columns in found.items() if columns}


def header_among(rows: Sequence[Sequence[str]]) -> int | None:
    """Which of a sheet's first rows heads a list of papers, if any does."""
    for at, cells in enumerate(rows[:HEADER_WITHIN]):
        fields = columns_of(cells).keys()
        if "title" in fields and fields & {"authors", "year", "doi", "pmid"}:
            return at
        if "doi" in fields and are_all_known(cells):
            return at
    return None


def is_from_a_database(header: Sequence[str], first: Sequence[str]) -> bool:
    """Whether a header, with the row below it, shows an export and not a sheet made by hand."""
    cells = dict(zip(map(header_key, header), [*first, *[""] * len(header)], strict=False))
    names_itself = names_a_database(cells.get("source", "")) and "authors" in cells
    return names_itself or heads_an_export(header)


def heads_an_export(header: Sequence[str]) -> bool:
    keys = set(map(header_key, header))
    return any(signature <= keys for signature in _SIGNATURES)


def names_a_database(cell: str) -> bool:
    return header_key(cell) in _DATABASES
