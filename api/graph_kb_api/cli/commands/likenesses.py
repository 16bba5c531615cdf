"""Commands that list the open likenesses, and settle them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from graph_kb_api.cli.acting import Act
from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    id_of,
    ids_of,
    reading,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    DEFAULT_LIMIT,
    AsOf,
    Db,
    Reason,
    Without,
)
from graph_kb_api.cli.output import console, plain
from graph_kb_api.cli.table_output import (
    TableOptions,
)

if TYPE_CHECKING:
    from graph_kb import KnowledgeBase, Snapshot
    from graph_kb.presentation.table import Listing
    from graph_kb.results import Likeness, Outcome, Studies

app = Commands()


Kinds = Annotated[
    list[str] | None,
    typer.Option("--kind", help="Only of this kind, such as name or copy."),
]
Members = Annotated[
    list[str] | None,
    typer.Option(
        "--member",
        metavar="ID",
        help="Only with this record. Twice names one pair, in a group too.",
    ),
]
AllOpen = Annotated[bool, typer.Option("--all", help="Also those that change no count.")]


def _chosen(
    reads: "KnowledgeBase | Snapshot",
    claim: str | None,
    kinds: list[str] | None,
    members: list[str] | None,
    all_open: bool,
) -> "Listing[Likeness]":
    from graph_kb.results import LikenessKind

    if unknown := [kind for kind in kinds or () if kind.lower() not in list(LikenessKind)]:
        choices = ", ".join(LikenessKind)
        raise typer.BadParameter(f"{unknown[0]!r} is not one of {choices}.", param_hint="--kind")
    named = {reads.record(id).id for id in ids_of(reads, members, "source", "document", "evidence")}
    return reads.likenesses(
        None if claim is None else id_of(reads, claim, "claim"),
        kinds=[LikenessKind(kind.lower()) for kind in kinds or LikenessKind],
        all_open=all_open,
        members=named,
    )


@app.command()
def likenesses(
    table_output: TableOptions,
    claim: Annotated[str | None, typer.Argument(help="Only those under this claim.")] = None,
    kinds: Kinds = None,
    members: Members = None,
    all_open: AllOpen = False,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """List the likenesses that change a count, such as alike names, weightiest first."""
    from graph_kb_api.cli.claim_text import print_likenesses

    with reading(db, as_of, without) as snapshot:
        found = _chosen(snapshot, claim, kinds, members, all_open)
        assumed = snapshot.assumptions
    if table_output.write(found, assumed):
        return
    if found:
        print_likenesses(console(), found, table_output.most())
        console().print("Each counts as one origin until “graph-kb settle” says otherwise.")
    else:
        console().print("No open likeness." if all_open else "No open likeness changes a count.")


@app.command()
def settle(
    act: Act,
    reason: Reason,
    decision: Annotated[
        Literal["same", "distinct"] | None,
        typer.Argument(
            help="For all that `likenesses` lists with the same options. Pairs that bear on "
            "studies alone need --kind study or --member."
        ),
    ] = None,
    claim: Annotated[str | None, typer.Option(help="Only those under this claim.")] = None,
    kinds: Kinds = None,
    members: Members = None,
    all_open: AllOpen = False,
    file: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="A CSV or XLSX file from `likenesses`, filled in."),
    ] = None,
) -> None:
    """Settle one likeness, a filtered set or a sheet of them, in one revision."""
    from graph_kb import InputError

    is_filtered = bool(claim or kinds or members)
    if file and (decision or is_filtered or all_open):
        raise typer.BadParameter("a sheet has its own decisions; give --file alone.")
    if not file and not (decision and is_filtered):
        raise typer.BadParameter(
            "give same or distinct with --claim, --kind or --member; or --file."
        )

    studies: list[Studies] = []

    def write(kb: "KnowledgeBase") -> "Outcome":
        if file:
            return kb.settle(file, reason, dry_run=act.dry_run)
        found = list(_chosen(kb, claim, kinds, members, all_open))
        if not (kinds or members):
            # Most papers that share authors are different studies, so those must be asked for.
            found = [each for each in found if each.study_score is None]
        if not found:
            raise InputError("No open likeness matches; `graph-kb likenesses --all` lists them.")
        studied = {id for each in found if each.kind == "study" for id in each.claims}
        decided = (each.settled(same=decision == "same") for each in found)
        outcome = kb.settle(decided, reason, dry_run=act.dry_run)
        studies.extend(() if act.dry_run else kb.studies_of(sorted(studied)).values())
        return outcome

    report = act(write, "Every decision is in force already, so nothing was written.").report
    if report.inserted and not (act.dry_run or act.as_json):
        console().print(f"To take it back, run “graph-kb undo {report.revision} -r REASON”.")
    for each in () if act.as_json else studies[:DEFAULT_LIMIT]:
        console().print(plain(f"{each.claim}: {each.summary}"))
