"""Takes the empty rows out of a workbook, before the library builds a cell for each of theirs.

Formatting whole columns makes some programs save a million of them.
"""

import io
import re
import zipfile

from graph_kb.files.formats.file import File

_SHEET = re.compile(r"worksheets/[^/]+\.xml$")
# A row with no number of its own follows the one before it, which must therefore stay.
_EMPTY_ROW = re.compile(
    rb"""<(?:\w+:)?row\b[^<>]*+>
        (?: (?<=/>) | (?:\s*+<(?:\w+:)?c\b[^<>]*+>(?:(?<=/>)|</(?:\w+:)?c>))*+ \s*+</(?:\w+:)?row> )
        (?= \s*+<(?:\w+:)?row\b[^<>]*?\sr= )""",
    re.X,
)
# Fewer than this are quicker to read than the workbook is to pack again.
_MANY = 1_000


def workbook_package(file: File) -> io.BytesIO:
    """The workbook to give to the library. Its rows keep their numbers."""
    return io.BytesIO(file.once(_without_empty_rows))


def _without_empty_rows(file: File) -> bytes:
    with zipfile.ZipFile(file.package()) as archive:
        shorter = {}
        for name in filter(_SHEET.search, archive.namelist()):
            sheet, removed = _EMPTY_ROW.subn(b"", archive.read(name))
            if removed >= _MANY:
                shorter[name] = sheet
        if not shorter:
            return file.data
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as copy:
            for name in set(archive.namelist()):
                copy.writestr(name, shorter.get(name) or archive.read(name))
    return packed.getvalue()
