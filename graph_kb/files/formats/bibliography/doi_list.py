"""A list of DOIs, one on each line, with no header. `graph-kb enrich` can add the rest."""

import re

from graph_kb.files.formats.bibliography.entries import read_entry
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.tables.identifiers import split_dois
from graph_kb.text.lookups import normal_doi

# A DOI may hold a semicolon, but only before a figure, as in "…3.0.CO;2-A".
_SECOND_COLUMN = re.compile(r",|;\D")


def _cells(line: str) -> list[str]:
    return list(filter(None, (cell.strip(' \t,;"') for cell in split_dois(line))))


def recognizes(file: File) -> bool:
    cells = [cell for line in file.text().split("\n") for cell in _cells(line)]
    has_columns = file.suffix == ".csv" and any(map(_SECOND_COLUMN.search, cells))
    return bool(cells) and not has_columns and all(map(normal_doi, cells))


def read(file: File) -> FileContents:
    contents = FileContents()
    for number, line in enumerate(file.text().split("\n"), 1):
        for cell in _cells(line):
            place = f"{file.name}:{number}"
            contents.extend(read_entry(place, title="", doi=cell, urls=[], authors=[], date=None))
    return contents
