"""Chooses a file's reader from the registry, and runs readers and writers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from graph_kb.errors import InputError
from graph_kb.files.formats import registry
from graph_kb.files.formats.contents import EMPTY_ENTRY, Bibliography, FileContents
from graph_kb.files.formats.file import File
from graph_kb.files.formats.registry import Reader, Writer
from graph_kb.model.findings import Finding
from graph_kb.text.dois import DOI_PREFIX

_OPENING = 200_000
# The start of an entry in RIS, MEDLINE, Ovid, RefWorks, EndNote, Web of Science and BibTeX, and
# a line that PubMed, Scopus and Embase put in the plain text that they save.
_ENTRY = re.compile(
    r"^[ \t]{0,8}(?:(?:TY|PMID|UI) {0,2}- \w|RT (?:Journal|Book|Conference)|%0 \w|PT [JBSC] *$"
    r"|@[A-Za-z]+\{[^\s,]+,|PMID: \d|SOURCE: Scopus|(?:RECORD \d+|<\d+>) *$)|\bPMID: \d+[.;]",
    re.M,
)
_DOI = re.compile(rf"{DOI_PREFIX}/\S")
# A paper's text is far longer for each DOI in it than a list of references is.
_MOST_CHARACTERS_A_REFERENCE = 500


class MissingExtraError(InputError):
    """An optional library is not installed."""


def reader_for(file: File, format: str | None) -> Reader:
    """The reader of a file, by its content or else its ending. `format` is from `--as`."""
    if format == "document" and file.suffix == ".json":
        # As plain text, what an assistant said in a chat would count as a person's word.
        format = "chat" if _recognizes(reader_for(file, "chat"), file) else format
    readers = [reader for reader in registry.READERS if format in (None, reader.name)]
    is_known = registry.is_known_ending(file.suffix)
    for reader in readers if len(readers) > 1 else ():
        is_asked = file.suffix in reader.by_content.split() if is_known else reader.by_content
        if is_asked and _recognizes(reader, file):
            return reader
    for reader in readers:
        if file.suffix in reader.endings.split():
            return reader
    if format:
        return readers[-1]
    problem = "is in no known format" if is_known else "has an ending that names no known format"
    raise file.unreadable(f"{problem}; name one with --as.")


def is_read_as(name: str, file: File, format: str | None) -> bool:
    """Whether the format of this name takes a file, given `--as`."""
    if format:
        return format == name
    with _naming_missing_extra(f"Reading {file.name}"):
        return any(
            file.suffix in reader.endings.split()
            or (file.suffix in reader.by_content.split() and _recognizes(reader, file))
            for reader in registry.READERS
            if reader.name == name
        )


def _recognizes(reader: Reader, file: File) -> bool:
    try:
        return bool(reader.module().recognizes(file))
    except InputError:
        # It is not text, or not JSON. The reader that takes it in the end will say so.
        return False


def read_file(file: File, format: str | None) -> FileContents:
    """What a file says. Raises `InputError` if it cannot be read."""
    with _naming_missing_extra(f"Reading {file.name}"):
        reader = reader_for(file, format)
        contents: FileContents = reader.load("read")(file)
    is_empty = reader.citable and not (contents.need_matching or contents.streams)
    if (
        is_empty
        and contents.findings
        and all(each.message == EMPTY_ENTRY for each in contents.findings)
    ):
        raise file.unreadable(
            f"is in no known format: read as {reader.name}, no entry has a title, an author, a DOI "
            "or an address. Export it as RIS, or name its format with --as."
        )
    if reader.citable and contents.documents:
        contents.bibliographies.append(Bibliography(file.name, list(contents.documents)))
    if format is None and reader.code.startswith("documents.plain"):
        contents.findings += bibliography_warnings(file.name, file.text())
    contents.findings[:0] = [*file.encoding_warnings(), *dict.fromkeys(file.warnings)]
    return contents


def write_file(writer: Writer, data: object, out: BinaryIO) -> None:
    """Write `data`, which is of the kind that the writer `takes`."""
    with _naming_missing_extra(f"Writing {writer.name}"):
        writer.load("write")(data, out)


@contextmanager
def _naming_missing_extra(purpose: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        module = (error.name or "").partition(".")[0]
        extra = registry.extras_by_module().get(module, "all")
        raise MissingExtraError(
            f"{purpose} needs the package {module}; "
            f"install it with: pip install 'graph-kb[{extra}]'"
        ) from None


def bibliography_warnings(name: str, text: str) -> list[Finding]:
    """Notices when a text that is stored as prose looks like a bibliography."""
    text = text[:_OPENING]
    entries, dois = len(_ENTRY.findall(text)), len(_DOI.findall(text))
    is_list = dois > 2 and len(text) < dois * _MOST_CHARACTERS_A_REFERENCE
    if not (is_list or (entries and len(text) < entries * 20 * _MOST_CHARACTERS_A_REFERENCE)):
        return []
    message = (
        "It looks like a bibliography, but is stored as one text, so its papers and authors are "
        "not known. Export it as RIS, or name its format with --as; --as document keeps the text."
    )
    return [Finding("LOOKS_LIKE_BIBLIOGRAPHY", message, None, name, "warning")]
