"""JSON Lines, the native format: one record a line."""

import codecs
from collections.abc import Iterable, Iterator

import jiter

from graph_kb.model.records import Located
from graph_kb.rules.report import Finding


def read_json_lines(lines: Iterable[bytes], name: str) -> Iterator[Located | Finding]:
    for number, line in enumerate(lines, 1):
        line = line.removeprefix(codecs.BOM_UTF8)
        if not line.strip():
            continue
        try:
            value = jiter.from_json(line, allow_inf_nan=False, catch_duplicate_keys=True)
        except ValueError as error:
            cause = str(error).replace("at line 1 column", "at column")
            message = f"This line is not valid JSON ({cause}); write one UTF-8 object a line."
            yield Finding("INVALID_RECORD", message, location=f"{name}:{number}")
        else:
            yield Located(value, name, number)
