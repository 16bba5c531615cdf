"""The cells that hold identifiers: of documents, of studies and of authors."""

import re

from graph_kb.files.formats.tables.cells import read_key, without_thousands
from graph_kb.files.values.names import Author
from graph_kb.text.dois import DOI_PREFIX
from graph_kb.text.identifiers import is_false_orcid, normal_identifier, scheme_of
from graph_kb.text.lookups import one_line
from graph_kb.text.placeholders import is_placeholder

# The fields that identify a row's document, each named after its scheme, and an example.
WORK_FIELDS = {"pmid": "12345678", "pmcid": "PMC1234567", "arxiv": "1901.00001"}
_AUTHOR_SCHEMES = ("orcid", "scopus", "email")
_BETWEEN_DOIS = re.compile(rf"[,;|]\s*(?=(?:doi:|https?://(?:dx\.)?doi\.org/)?{DOI_PREFIX}/)", re.I)
_SCOPUS_HEADER = re.compile(r"scopus|^author\(s\) id$", re.I)


def read_work_identifier(scheme: str, cell: str) -> str | None:
    """The identifier in a cell of a column of PMIDs or the like, with or without its prefix."""
    # Spreadsheets write 0 for an empty number.
    if not cell.strip("0."):
        return None
    for written in (cell, f"{scheme}:{without_thousands(cell)}"):
        if (found := normal_identifier(written)) and scheme_of(found) in (*WORK_FIELDS, "doi"):
            return found
    raise ValueError(f"{cell[:60]!r} was not read; write it like {WORK_FIELDS[scheme]}")


def split_dois(cell: str) -> list[str]:
    """The cell, cut before each further DOI. Uncut, `10.1000/a;10.1000/b` is one valid DOI."""
    return _BETWEEN_DOIS.split(cell)


def studies_in(cell: str) -> list[str]:
    """Split at semicolons, since a comma may be part of a name: "Okafor, 2019"."""
    pieces = map(one_line, re.split(r"[;|\n\0]", cell))
    return list(dict.fromkeys(piece for piece in pieces if not is_placeholder(piece)))


def read_author_id(cell: str, header: str, dataset: str) -> str:
    """An ORCID, a Scopus id or an email address, or else an id that holds in one data set."""
    key = read_key(cell)
    if re.fullmatch(r"\d[.,]\d+e\+?\d+", key, re.I):
        raise ValueError(f"{key!r} was rounded by a spreadsheet; format the column as text")
    # Web of Science writes "Name/ORCID".
    forms = [key, key.rpartition("/")[2], f"scopus:{key}" if _SCOPUS_HEADER.search(header) else ""]
    for found in filter(None, map(normal_identifier, forms)):
        if scheme_of(found) in _AUTHOR_SCHEMES:
            return found
    if any(map(is_false_orcid, forms)):
        raise ValueError(f"{key[:60]!r} is no valid ORCID; check its digits")
    if "orcid" in header.casefold():
        raise ValueError(f"{key[:60]!r} was not read; write it like 0000-0002-1825-0097")
    return f"dataset:{dataset}:{key.replace(':', '%3A')}"


def author_ids_in(cell: str) -> list[str]:
    """The ids in a cell, in order. An author who has none has an empty place."""
    pieces = re.split(r"[;|\n]" if re.search(r"[;|\n/]", cell) else r",(?!\d+[eE]\+)", cell)
    return ["" if is_placeholder(piece.strip()) else piece.strip() for piece in pieces]


def with_ids(authors: list[Author], columns: list[list[str | None]]) -> list[Author]:
    """Give authors the ids at their places in each column.

    Where the lists differ in length, each id stands for an author of its own, beside the names.
    """
    unnamed = []
    for ids in columns:
        while len(ids) > len(authors) and not ids[-1]:
            ids = ids[:-1]
        if len(ids) != len(authors):
            unnamed += [Author(id, identifiers=(id,)) for id in ids if id]
            continue
        authors = [
            author._replace(identifiers=(*author.identifiers, id)) if id else author
            for author, id in zip(authors, ids, strict=True)
        ]
    return [*authors, *unnamed]
