"""The command that lists what a claim's reports may rest on, and records what they do."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from graph_kb_api.cli.acting import Act
from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    id_of,
    reading,
)
from graph_kb_api.cli.options import (
    AsOf,
    Csv,
    Force,
    Limit,
    OptionalReason,
    Output,
    Without,
)
from graph_kb_api.cli.output import console
from graph_kb_api.cli.table_output import (
    TableOutput,
)
from graph_kb_api.shared.parameters import MadeBy

if TYPE_CHECKING:
    from graph_kb import KnowledgeBase
    from graph_kb.results import Basis, Outcome, Tracing

app = Commands()


@dataclass(frozen=True)
class _Decision:
    """The options that choose reports, and those that say what they rest on."""

    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY", help="A proposal, by its key or its name."),
    ] = None
    reports: Annotated[
        list[str] | None,
        typer.Option("--report", metavar="ID", help="A report, or its document."),
    ] = None
    side: Annotated[
        Literal["supports", "refutes"] | None,
        typer.Option("--all", metavar="SIDE", help="Every untraced report on this side."),
    ] = None
    exceptions: Annotated[
        list[str] | None,
        typer.Option("--except", metavar="ID", help="A report to leave out."),
    ] = None
    names: Annotated[
        list[str] | None,
        typer.Option("--name", help="They rest on this person, body or outlet."),
    ] = None
    own: Annotated[bool, typer.Option("--own", help="Each rests on its own reporting.")] = False
    document: Annotated[
        str | None, typer.Option(metavar="ID", help="They derive from this stored document.")
    ] = None

    @property
    def is_given(self) -> bool:
        return self != _Decision()

    def bases(self, kb: "KnowledgeBase", claim: str) -> "list[Basis]":
        from graph_kb.results import Basis

        if not (self.accept or self.reports or self.side):
            raise typer.BadParameter("choose the reports with --accept, --report or --all.")
        if len(self.accept or ()) > 1 and (self.reports or self.side):
            raise typer.BadParameter("--report and --all add to one proposal; accept only one.")
        tracing = kb.tracing(id_of(kb, claim, "claim"))
        added = _reports(kb, tracing, self.reports)
        added += [each.id for each in tracing.untraced if each.stance == self.side]
        left_out = set(_reports(kb, tracing, self.exceptions))
        chosen = [tracing.proposal(key).accepted() for key in self.accept or ()] or [Basis(())]
        if stray := left_out.difference(added, *(each.reports for each in chosen)):
            raise typer.BadParameter(f"{min(stray)} is not among the chosen reports.")
        if self.names or self.own or self.document:
            document = self.document and id_of(kb, self.document, "document")
            chosen = [Basis(each.reports, self.names or (), self.own, document) for each in chosen]
        if not all(each.names or each.own or each.document for each in chosen):
            raise typer.BadParameter("say what they rest on, with --name, --own or --document.")
        return [
            replace(each, reports=sorted({*each.reports, *added} - left_out)) for each in chosen
        ]


def _reports(kb: "KnowledgeBase", tracing: "Tracing", references: list[str] | None) -> list[str]:
    """A document stands for its untraced reports on the claim."""
    ids = []
    for reference in references or ():
        found = kb.resolve(reference, "evidence", "document")
        quotes = [each.id for each in tracing.untraced if each.document == found.id]
        if found.type == "document" and not quotes:
            raise typer.BadParameter(f"the document {found.id} has no untraced report here.")
        ids += quotes or [found.id]
    return ids


@app.command()
def rests_on(
    decision: Annotated[_Decision, MadeBy(_Decision)],
    act: Act,
    claim: Annotated[
        str | None, typer.Argument(help="Its id or text. --file and --undo take none.")
    ] = None,
    output: Output = None,
    file: Annotated[
        Path | None, typer.Option(dir_okay=False, help="A sheet from --output, filled in.")
    ] = None,
    undo: Annotated[
        int | None, typer.Option(metavar="REVISION", help="Take back what a revision traced.")
    ] = None,
    reason: OptionalReason = None,
    limit: Limit = None,
    force: Force = False,
    as_csv: Csv = False,
    without: Without = None,
    as_of: AsOf = None,
) -> None:
    """List what a claim's untraced reports may rest on, or record what they do.

    It prints 5 proposals a side, unless --limit is given. With --output, it writes a sheet to fill
    in, which --file records.
    """
    from graph_kb_api.cli.tracing_text import print_recorded, print_tracing

    if [claim, file, undo].count(None) != 2 or (decision.is_given and claim is None):
        raise typer.BadParameter("give a claim with its options, or --file alone, or --undo alone.")
    if claim is not None and not decision.is_given:
        table_output = TableOutput(limit, output, force, as_csv, act.as_json)
        with reading(act.db, as_of, without) as snapshot:
            tracing = snapshot.tracing(id_of(snapshot, claim, "claim"))
            if not table_output.write(tracing, snapshot.assumptions):
                print_tracing(
                    console(), snapshot.claim(tracing.claim), tracing, table_output.most(5)
                )
        return
    if output or as_csv or as_of or without or limit is not None:
        raise typer.BadParameter(
            "--output, --csv, --limit, --without and --as-of are for listing; leave them out."
        )
    if undo is not None:
        act(
            lambda kb: kb.undo_tracing(undo, reason, dry_run=act.dry_run),
            "That is undone already, so nothing was written.",
        )
        return

    def write(kb: "KnowledgeBase") -> "Outcome":
        return kb.trace_reports(
            file or decision.bases(kb, claim or ""), reason, dry_run=act.dry_run
        )

    outcome = act(write, "That is recorded already, so nothing was written.", list_actions=False)
    if outcome.actions and not act.as_json:
        print_recorded(console(), outcome)
