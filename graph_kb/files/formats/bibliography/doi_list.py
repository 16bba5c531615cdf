"""A list of DOIs, one on each line, with no header. `graph-kb enrich` can add the rest."""

import re

from graph_kb.files.formats.bibliography.entries import read_entry
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.tables.identifiers import split_dois
from graph_kb.text.lookups import normal_doi

# A DOI may hold a semicolon, but only before a figure, as in "…3.0.CO;2-A".
_SECOND_COLUMN = re.compile(r",|;\D")
_LINE = re.compile(".+")


def _cells(line: str) -> list[str]:
    return list(filter(None, (cell.strip(' \t,;"') for cell in split_dois(line))))


def recognizes(file: File) -> bool:
    is_list = False
    # Line by line, since nearly every other file shows in its first that it is no such list.
    for cell in (cell for line in _LINE.finditer(file.text()) for cell in _cells(line[0])):
        if (file.suffix == ".csv" and _SECOND_COLUMN.search(cell)) or not normal_doi(cell):
            return False
        is_list = True
    return is_list


def read(file: File) -> FileContents:
    contents = FileContents()
    for number, line in enumerate(file.text().split("\n"), 1):
        for cell in _cells(line):
            place = f"{file.name}:{number}"
            contents.extend(read_entry(place, title="", doi=cell, urls=[], authors=[], date=None))
    return contents
