"""Writes a result that is a table as JSON, as CSV, to a file, or for a terminal."""

import codecs
import io
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_kb_api.cli.options import Force, Json
from graph_kb_api.cli.output import console, plain, print_json, print_rest, table
from graph_kb_api.shared.json_values import jsonable
from graph_kb_api.shared.parameters import MadeBy

if TYPE_CHECKING:
    from graph_kb.results import Assumptions, Table, Tabular

Csv = Annotated[bool, typer.Option("--csv", help="Print the result as CSV.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write a .csv or .xlsx file for Excel."),
]
Sheet = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write a .csv or .xlsx sheet to fill in."),
]


@dataclass(frozen=True)
class TableOutput:
    """What `--output`, `--csv`, `--json` and `--force` ask for."""

    output: Output = None
    force: Force = False
    as_csv: Csv = False
    as_json: Json = False

    def __post_init__(self) -> None:
        if self.as_json and (self.as_csv or self.output):
            raise typer.BadParameter("give --json, or else --csv or --output, not both.")
        if self.output:
            from graph_kb.presentation.output import check_output

            # Before the work, which may be long.
            check_output(self.output, force=self.force)

    @property
    def is_asked(self) -> bool:
        """Whether any of them was given, so that the result goes to a program or a file."""
        return self.as_json or self.as_csv or self.output is not None

    def show(self, result: "Tabular", assumed: "Assumptions", limit: int) -> None:
        """Write the result as asked, or else print its summary."""
        if not self.write(result, assumed):
            _print(result.summary(), limit)

    def write(self, result: "Tabular", assumed: "Assumptions") -> bool:
        """False if none of them was given, so that the command prints its own text."""
        from graph_kb import KnowledgeBase
        from graph_kb.results import Table

        if self.as_json:
            is_bare = isinstance(result, Table)
            table = result.table() if is_bare else None
            value = jsonable({"rows": table.dicts(), "notes": table.notes} if table else result)
            is_marked = str(assumed) and isinstance(value, dict)
            print_json({**value, "assumes": str(assumed)} if is_marked else value)
            return True
        if not self.output and not self.as_csv:
            return False
        table, written = assumed.mark(result), io.BytesIO()
        KnowledgeBase.write_table(
            table, self.output or written, format="csv" if self.as_csv else None, force=self.force
        )
        # The mark is for Excel. A program that reads a pipe would take it for part of a header.
        sys.stdout.buffer.write(written.getvalue().removeprefix(codecs.BOM_UTF8))
        if self.output:
            console().print(plain(f"Wrote {self.output}."), soft_wrap=True)
        for note in table.notes:
            console(stderr=True).print(plain(note, "dim"), soft_wrap=True)
        return True


def _print(summary: "Table", limit: int) -> None:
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


# As a command's parameter, it stands for those four options.
TableOptions = Annotated[TableOutput, MadeBy(TableOutput)]
