"""An input past each stated limit: just past it, and where that could cost more, far past it."""

import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from graph_kb.files.formats.documents.pdf import MAX_PAGES
from graph_kb.files.formats.file import MAX_FILE_BYTES, MAX_PACKED_FILES, MAX_UNPACKED_BYTES
from graph_kb.files.formats.prov.statements import MAX_LINKS
from graph_kb.files.formats.tables.grids import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from graph_kb.grounding.trace import MAX_ANSWER_LENGTH, MAX_SENTENCES
from graph_kb.model import scalars
from graph_kb.model.policy import Policy

Build: TypeAlias = Callable[[Path], object]

_MB = 2**20


class Oversized(NamedTuple):
    """An input past a limit. Its refusal must mention `said`, to show which limit stopped it."""

    file: str
    build: Build
    said: str
    command: str = "import"
    is_large: bool = False


def _text(*parts: str | tuple[str, int] | Callable[[], Iterable[str]]) -> Build:
    """Text, runs of (piece, times), and generators, written without holding them in memory."""

    def pieces() -> Iterator[str]:
        for part in parts:
            if isinstance(part, tuple):
                blocks, rest = divmod(part[1], 4096)
                yield from chain(repeat(part[0] * 4096, blocks), [part[0] * rest])
            else:
                yield from [part] if isinstance(part, str) else part()

    def build(path: Path) -> None:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(pieces())

    return build


def _field(type: str, name: str, length: int) -> Build:
    return _text(f'{{"type": "{type}", "id": "x", "{name}": "', ("a", length), '"}\n')


def _keys(opening: str, count: int, closing: str) -> Build:
    return _text(opening, lambda: (f'"k{n}":1,' for n in range(count - 1)), f'"k":1{closing}\n')


def _derived(parents: int, algorithm: str = "digest") -> Build:
    def records() -> Iterator[dict[str, Any]]:
        ids = [f"p{n}" for n in range(parents)]
        yield from ({"type": "evidence", "id": id, "text": "A."} for id in ids)
        derivation = {"algorithm": {"name": algorithm, "version": "1"}, "parents": ids}
        yield {"type": "evidence", "id": "child", "text": "B.", "derivation": derivation}

    return _text(lambda: (json.dumps(record) + "\n" for record in records()))


def _zeros(size: int) -> Build:
    def build(path: Path) -> None:
        with path.open("wb") as file:
            file.truncate(size)

    return build


def _package(parts: int, megabytes: int) -> Build:
    def build(path: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for number in range(parts):
                with archive.open(f"word/part{number}.xml", "w") as part:
                    part.writelines(repeat(b" " * _MB, megabytes))

    return build


def _long_pdf(path: Path) -> None:
    import pypdf

    writer = pypdf.PdfWriter()
    for _ in range(MAX_PAGES + 1):
        writer.add_blank_page(10, 10)
    writer.write(path)


def _all_from_all(path: Path) -> None:
    """One activity, each of whose outputs has each of its inputs as a parent."""
    side = range(int(MAX_LINKS**0.5) + 1)

    def links(prefix: str) -> dict[str, Any]:
        pairs = ({"prov:activity": "x:a", "prov:entity": f"x:{prefix}{n}"} for n in side)
        return {f"_:{prefix}{n}": pair for n, pair in enumerate(pairs)}

    entities = {f"x:{prefix}{n}": {} for prefix in "io" for n in side}
    nodes = {"prefix": {"x": "https://example.org/"}, "entity": entities, "activity": {"x:a": {}}}
    path.write_text(json.dumps(nodes | {"used": links("i"), "wasGeneratedBy": links("o")}))


_SOURCE = '{"type": "source", "id": "x", '
_DOCUMENT = '{"type": "document", "id": "x", '
_ATTRIBUTES = _SOURCE + '"attributes": {'
_HEADER = "claim,text\n"
_FULL_HEADER = "claim,stance,quote,title,doi,authors,year\r\n"
_FULL_ROW = 'The drug works,supports,"It rose, by half",An invented trial,10.5555/x,Zoë Ba,2020\r\n'
_FILE_LIMIT = f"{MAX_FILE_BYTES // _MB} MB"

INPUTS = [
    Oversized("id.jsonl", _text('{"type": "source", "id": "', ("é", 257), '"}'), "512 bytes"),
    Oversized("algorithm.jsonl", _derived(1, "a" * (scalars.MAX_ALGORITHM_BYTES + 1)), "64 bytes"),
    Oversized("label.jsonl", _field("source", "name", scalars.MAX_LABEL_LENGTH + 1), "at most"),
    Oversized("passage.jsonl", _field("claim", "text", scalars.MAX_PASSAGE_LENGTH + 1), "at most"),
    Oversized("text.jsonl", _field("document", "text", scalars.MAX_DOCUMENT_LENGTH + 1), "at most"),
    Oversized("attributes.jsonl", _keys(_ATTRIBUTES, scalars.MAX_ATTRIBUTES + 1, "}}"), "at most"),
    Oversized("value.jsonl", _text(_ATTRIBUTES, '"k": "', ("a", 10**6 + 1), '"}}'), "bytes in"),
    Oversized("number.jsonl", _text(_ATTRIBUTES, f'"k": {2**63}}}}}'), "64-bit"),
    Oversized("digits.jsonl", _text(_ATTRIBUTES, '"k": ', ("9", 10**7), "}}"), "out of range"),
    Oversized("nesting.jsonl", _text(_SOURCE, '"name": ', ("[", 10**6)), "recursion limit"),
    Oversized("parents.jsonl", _derived(Policy().max_parents + 1), "max_parents"),
    Oversized("columns.csv", _text(_HEADER, ("a,", MAX_COLUMNS + 1)), "columns"),
    Oversized("parts.docx", _package(MAX_PACKED_FILES + 1, 0), "parts"),
    Oversized("file.txt", _zeros(MAX_FILE_BYTES + 1), _FILE_LIMIT),
    Oversized("answer.txt", _text(("a", MAX_ANSWER_LENGTH + 1)), "200,000", "trace"),
    Oversized("sentences.txt", _text(("It rose. ", MAX_SENTENCES + 1)), "1,000", "trace"),
    *(
        Oversized(*each)._replace(is_large=True)
        for each in [
            ("far-attributes.jsonl", _keys(_ATTRIBUTES, 2 * 10**6, "}}"), "at most"),
            ("unknown-fields.jsonl", _keys(_SOURCE, 10**6, "}"), "1,000 fields"),
            ("wrong-items.jsonl", _text(_DOCUMENT, '"sources": [', ("1,", 10**7), "1]}"), "string"),
            ("bad-lines.jsonl", _text(('{"type": "claim"}\n', 200_000)), "more"),
            ("line.jsonl", _text(_SOURCE, '"name": "', ("a", MAX_FILE_BYTES)), _FILE_LIMIT),
            ("far-text.jsonl", _field("document", "text", 200 * _MB), "at most"),
            ("text.txt", _text(("Word. ", scalars.MAX_DOCUMENT_LENGTH // 6 + 1)), "50"),
            ("far-file.jsonl", _zeros(8 * 2**30), _FILE_LIMIT),
            ("far-answer.txt", _zeros(8 * 2**30), "200,000", "trace"),
            ("far-backup.jsonl", _zeros(8 * 2**30), "not a graph-kb backup", "restore"),
            ("rows.csv", _text(_HEADER, ("a,b\n", MAX_ROWS + 1)), "rows"),
            ("full-rows.csv", _text(_FULL_HEADER, (_FULL_ROW, 1_100_000)), "rows"),
            ("cells.csv", _text(_HEADER, ("a," * 99 + "a\n", MAX_CELLS // 100 + 1)), "cells"),
            ("far-columns.csv", _text(_HEADER, ("ab,", 50 * 10**6)), "columns"),
            ("unpacked.docx", _package(1, MAX_UNPACKED_BYTES // _MB + 1), "unpacks"),
            ("pages.pdf", _long_pdf, "pages"),
            ("links.json", _all_from_all, "parent links"),
        ]
    ),
]
