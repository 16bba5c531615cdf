"""JSON Lines, the native format: one record a line."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

import jiter

from graph_kb.errors import InputError
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import MAX_FILE_BYTES, File
from graph_kb.files.formats.options import Options
from graph_kb.model.digests import canonical_json
from graph_kb.model.findings import Finding
from graph_kb.model.records import RECORD_CLASSES, Located, Record, to_fields
from graph_kb.model.versions import BACKUP_START

_ENOUGH_TO_TELL = 20
_OPENS_A_BLOCK = re.compile(rb"\s*(\[|\{\s*$)")
_BLOCK_END = re.compile(rb"(?<=\n\})\s*\n(?=\{)")
_RECORD_FIRST = re.compile(r'\s*\{[^{]*"type"\s*:')


def recognizes(file: File) -> bool:
    return file.text().lstrip().startswith(("{", "["))


def read(file: File) -> FileContents:
    """Read records from a file that is in memory already. Large ones use `read_json_lines`."""
    if not _RECORD_FIRST.match(text := file.text()):
        # Broken JSON may be meant as any format, so it gets one error, and not one a line.
        file.json()
    lines = text.encode().splitlines(keepends=True)
    return FileContents(streams=[read_json_lines(lines, file.name)])


def lines_of(stream: BinaryIO, name: str) -> Iterator[bytes]:
    """A stream's lines. One that is over the size limit raises an `InputError`."""
    while line := stream.readline(MAX_FILE_BYTES + 1):
        if len(line) > MAX_FILE_BYTES:
            raise InputError(f"{name} has a line of over {MAX_FILE_BYTES // 2**20} MB; split it.")
        yield line


def read_json_lines(
    lines: Iterable[bytes], name: str, encoding: str | None = None
) -> Iterator[Located | Finding]:
    """The values in JSON Lines, streamed. Arrays, indented JSON and UTF-16 are read whole."""
    lines, head = iter(lines), []
    for line in lines:
        head.append(line)
        if line.removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF16_LE).strip():
            break
    first = b"".join(head).removeprefix(codecs.BOM_UTF8)
    if first.startswith(BACKUP_START):
        raise InputError(f"{name} is a backup; read it with `graph-kb restore`.")
    if encoding or b"\0" in first or _OPENS_A_BLOCK.match(first) or b"}\r{" in first:
        values = _read_whole(_joined(chain(head, lines), name), name, encoding)
    else:
        values = _read_lines(chain(head, lines), name)
    opening = []
    for value in islice(values, _ENOUGH_TO_TELL):
        opening.append(value)
        if _may_be_a_record(value):
            break
    if len(opening) > 2 and not _may_be_a_record(opening[-1]):
        raise InputError(
            f"{name} is in no known format: it does not begin with graph-kb's records, which "
            "have a `type` such as `claim`. Export it as RIS, CSV or CSL-JSON, or use --as."
        )
    yield from chain(opening, values)


def _may_be_a_record(value: Located | Finding) -> bool:
    fields = value.value if isinstance(value, Located) else None
    return isinstance(fields, dict) and str(fields.get("type")).lower() in RECORD_CLASSES


def _read_lines(lines: Iterable[bytes], name: str) -> Iterator[Located | Finding]:
    recoded = False
    for number, line in enumerate(lines, 1):
        try:
            yield Located(_parse(line), name, number)
            continue
        except ValueError:
            if not line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\x1a"):
                continue
        file = File("it", line)
        try:
            value = _parse(file.text().strip().encode())
        except (ValueError, InputError) as error:
            cause = str(error).replace("at line 1 column", "at column")
            message = f"This line is not valid JSON ({cause}); write one UTF-8 object a line."
            yield Finding("INVALID_RECORD", message, location=f"{name}:{number}")
            continue
        if file.encoding_warnings() and not recoded:
            recoded, warning = True, file.encoding_warnings()[0]
            yield Finding(warning.code, warning.message, None, f"{name}:{number}", "warning")
        yield Located(value, name, number)


def _parse(data: bytes) -> object:
    return jiter.from_json(data, allow_inf_nan=False, catch_duplicate_keys=True)


def _joined(lines: Iterable[bytes], name: str) -> bytes:
    whole = bytearray()
    for line in lines:
        whole += line
        if len(whole) > MAX_FILE_BYTES:
            raise InputError(
                f"{name} is over {MAX_FILE_BYTES // 2**20} MB; write one UTF-8 object a line."
            )
    return bytes(whole)


def _read_whole(data: bytes, name: str, encoding: str | None) -> Iterator[Located | Finding]:
    file = File(name, data, Options(encoding=encoding))
    data = file.text().encode()
    yield from file.encoding_warnings()
    if not _OPENS_A_BLOCK.match(data.lstrip().partition(b"\n")[0]):
        yield from _read_lines(data.split(b"\n"), name)
        return
    try:
        blocks = [_parse(block) for block in _BLOCK_END.split(data)]
    except ValueError as error:
        message = f"This is not valid JSON ({error}); write one object a line, or one array."
        yield Finding("INVALID_RECORD", message, location=name)
        return
    values = blocks[0] if isinstance(blocks[0], list) and len(blocks) == 1 else blocks
    for number, value in enumerate(values, 1):
        yield Located(value, f"{name}, item {number}")


def write(records: Iterable[Record], out: BinaryIO) -> None:
    for record in records:
        out.write(canonical_json(to_fields(record)) + b"\n")
