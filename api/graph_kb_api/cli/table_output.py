"""Writes a command's result as JSON, as CSV, to a file, or for a terminal."""

import codecs
import io
import json
import sys
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

import typer

from graph_kb_api.cli.options import DEFAULT_LIMIT, Csv, Force, Json, Limit, Output, most
from graph_kb_api.cli.output import console, plain, print_rest, table
from graph_kb_api.shared.json_values import jsonable
from graph_kb_api.shared.parameters import MadeBy

if TYPE_CHECKING:
    from graph_kb.results import Assumptions, Table, Tabular


def say_written(path: Path | str) -> None:
    console().print(plain(f"Wrote {path}."), soft_wrap=True)


def write_text(text: str, output: Path | None, force: bool) -> None:
    """Write to the file, or else to standard output: in UTF-8, whatever the terminal's encoding."""
    from graph_kb.presentation.output import writing_to

    with writing_to(output or sys.stdout.buffer, force=force) as out:
        out.write(text.encode(errors="backslashreplace"))
    if output:
        say_written(output)


def _note(words: str) -> None:
    console(stderr=True).print(plain(words, "dim"), soft_wrap=True)


@dataclass(frozen=True)
class TableOutput:
    """What `--limit`, `--output`, `--force`, `--csv` and `--json` ask for."""

    limit: Limit = None
    output: Output = None
    force: Force = False
    as_csv: Csv = False
    as_json: Json = False

    def __post_init__(self) -> None:
        ending = self.output.suffix.lower() if self.output else ""
        if (self.as_json or ending == ".json") and (self.as_csv or ending in (".csv", ".xlsx")):
            raise typer.BadParameter("ask for JSON or for a sheet, not both.")
        if self.output:
            from graph_kb.presentation.output import check_output

            # Before the work, which may be long.
            check_output(self.output, force=self.force)

    @property
    def is_asked(self) -> bool:
        """Whether the result goes to a program or a file, and not to a reader."""
        return self.as_json or self.as_csv or self.output is not None

    @property
    def is_json(self) -> bool:
        return self.as_json or (self.output is not None and self.output.suffix.lower() == ".json")

    @property
    def picture(self) -> Path | None:
        """The output file, if it is an SVG. Only some commands can draw."""
        is_svg = self.output is not None and self.output.suffix.lower() == ".svg"
        return self.output if is_svg and not (self.as_csv or self.as_json) else None

    @property
    def uncut(self) -> Self:
        """The same, for a result to which the command has applied the limit itself."""
        return replace(self, limit=None)

    def most(self, default: int = DEFAULT_LIMIT) -> int:
        return most(self.limit, default)

    def show(self, result: "Tabular", assumed: "Assumptions") -> None:
        """Write the result as asked, or else print its summary."""
        if not self.write(result, assumed):
            print_summary(result.summary(), self.most())

    def write(
        self, result: "Tabular", assumed: "Assumptions | None", *, json_value: object = ...
    ) -> bool:
        """False if the result is for a reader, so that the command prints its own text.

        `json_value` is for a result whose JSON says more than its table.
        """
        from graph_kb.presentation.table import Table

        if not self.is_json:
            if self.is_asked:
                self._write_sheet(result, assumed)
        elif json_value is not ...:
            self.write_json(json_value, assumed)
        elif isinstance(result, Table):
            self.write_json({"rows": result.dicts(), "notes": result.notes}, assumed)
        else:
            self.write_json(result, assumed)
        return self.is_asked

    def write_json(self, result: object, assumed: "Assumptions | None") -> None:
        """An object also says what it assumes, and whether the limit cut one of its lists."""
        whole = jsonable(result)
        value = whole if self.limit is None else _cut(whole, self.limit)
        if isinstance(value, dict):
            value = value | ({"truncated": True} if value != whole else {})
            value |= {"assumes": str(assumed)} if assumed and str(assumed) else {}
        elif value != whole:
            _note(_left_out(len(whole) - len(value)))
        write_text(json.dumps(value, indent=2) + "\n", self.output, self.force)

    def _write_sheet(self, result: "Tabular", assumed: "Assumptions | None") -> None:
        from graph_kb import KnowledgeBase

        table, rest = _first(result, self.limit)
        table, written = assumed.mark(table) if assumed else table, io.BytesIO()
        KnowledgeBase.write_table(
            table, self.output or written, format="csv" if self.as_csv else None, force=self.force
        )
        # The mark is for Excel. A program that reads a pipe would take it for part of a header.
        sys.stdout.buffer.write(written.getvalue().removeprefix(codecs.BOM_UTF8))
        if self.output:
            say_written(self.output)
        # A what-if was announced when it was made.
        announced = str(assumed) if assumed and assumed.without else None
        for note in table.notes:
            if note != announced:
                _note(note)
        if rest:
            _note(_left_out(rest))


def _left_out(count: int) -> str:
    return f"--limit left out {count:,} more."


def _first(result: "Tabular", limit: int | None) -> tuple["Table", int]:
    """The table of the first items, and how many it leaves out. An item may take several rows."""
    if isinstance(result, list) and limit is not None:
        first = copy(result)
        del first[limit:]
        return first.table(), len(result) - len(first)
    whole = result.table()
    rows = whole.rows[:limit]
    return replace(whole, rows=rows), len(whole.rows) - len(rows)


def _cut(value: Any, limit: int) -> Any:
    """JSON with only the first objects of each list. Those that stay are whole."""
    if isinstance(value, dict):
        return {name: _cut(each, limit) for name, each in value.items()}
    is_listing = isinstance(value, list) and all(isinstance(each, dict) for each in value)
    return value[:limit] if is_listing else value


def print_summary(summary: "Table", limit: int) -> None:
    out, rows = console(), summary.rows
    if summary.headline:
        out.print(plain(summary.headline, "bold"))
    shown = table(*map(plain, summary.columns))
    for row in rows[:limit]:
        shown.add_row(*(plain("" if cell is None else cell) for cell in row))
    if rows or not summary.headline:
        out.print(shown if rows else "Nothing to list.")
    print_rest(out, rows, limit)
    for note in summary.notes:
        out.print(plain(note, "dim"))


# As a command's parameter, it stands for those five options.
TableOptions = Annotated[TableOutput, MadeBy(TableOutput)]
