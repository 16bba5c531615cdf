"""Commands that ask about the whole store."""

import sys
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Annotated, Literal

import typer

from graph_kb_api.cli.commands.grounding import ModelName, UseModel
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    DEFAULT_LIMIT,
    AsOf,
    Commands,
    Db,
    Json,
    Limit,
    id_of,
    ids_of,
    open_kb,
    parse_when,
    reading,
)
from graph_kb_api.cli.output import console, plain, print_json, print_rest, state, table

app = Commands("Analyse")
# Counting a long queue to its end would assess every claim in it.
_MOST_COUNTED = 100


class Link(StrEnum):
    """The engine's `ClusterLink`, which `--help` must not import."""

    CONTRADICTION = auto()
    EVIDENCE = auto()
    DOCUMENT = auto()
    SOURCE = auto()


@app.command()
def clusters(
    link_by: Annotated[
        list[Link] | None,
        typer.Option(help="What joins claims; repeat it. By default: contradiction and evidence."),
    ] = None,
    min_size: Annotated[int, typer.Option(min=1, help="The fewest claims in a cluster.")] = 1,
    min_independent: Annotated[
        int, typer.Option(min=0, help="The fewest independent lines on each side.")
    ] = 0,
    sort: Annotated[
        Literal["size", "evidence", "conflict"],
        typer.Option(help="By claims, by independent lines, or by those of the weaker side."),
    ] = "size",
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, one row a claim.")] = False,
    as_of: AsOf = None,
    limit: Limit = DEFAULT_LIMIT,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """List the contested claims, grouped by what ties them together."""
    from graph_kb.results import ClusterLink, ClusterOrder
    from graph_kb_api.cli.claim_text import print_clusters, write_csv

    if as_csv and as_json:
        raise typer.BadParameter("give --csv or --json, not both.")
    links = [ClusterLink(link) for link in link_by or (Link.CONTRADICTION, Link.EVIDENCE)]
    with reading(db, as_of) as snapshot:
        found = snapshot.clusters(
            links,
            min_size=min_size,
            min_independent=min_independent,
            order=ClusterOrder(sort),
            limit=None if as_json or as_csv else limit,
        )
        total = snapshot.count_clusters(links, min_size=min_size, min_independent=min_independent)
    if as_json:
        print_json(found)
    elif as_csv:
        write_csv(found, sys.stdout)
    else:
        print_clusters(console(), found, total)


@app.command()
def impact(
    ids: Annotated[list[str], typer.Argument(help="Sources, documents, evidence or algorithms.")],
    as_of: AsOf = None,
    limit: Limit = DEFAULT_LIMIT,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Show what would change if these records were retracted. Nothing is written."""
    from graph_kb_api.cli.claim_text import impact_names, print_impact

    with reading(db, as_of) as snapshot:
        found = snapshot.impact(ids_of(snapshot, ids))
        names = impact_names(snapshot, found)
    if as_json:
        print_json(found)
    else:
        print_impact(console(), found, names, limit)


@app.command()
def diff(
    start: Annotated[str, typer.Argument(help="A revision (12) or a time (2024-03-09).")],
    end: Annotated[str | None, typer.Argument(help="A later one; by default, now.")] = None,
    limit: Limit = DEFAULT_LIMIT,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """List the claims whose verdict changed, and the records that changed it."""
    from graph_kb_api.cli.claim_text import print_changes

    with open_kb(db) as kb:
        changes = kb.diff(parse_when(start) or 0, parse_when(end))
    if as_json:
        print_json(changes)
    else:
        print_changes(console(), changes, limit, causes=True)


@app.command()
def queue(limit: Limit = DEFAULT_LIMIT, as_json: Json = False, db: Db = DEFAULT_DB) -> None:
    """List what a curator should look at, most pressing first."""
    with reading(db) as snapshot:
        tasks, proposed = (
            snapshot.queue(limit=None if as_json else limit + _MOST_COUNTED),
            snapshot.proposals(),
        )
    if as_json:
        print_json(tasks)
        return
    rows = table("Why", "Claim", "Detail")
    for task in tasks[:limit]:
        ids = ", ".join(task.likeness.members) if task.likeness else task.record
        detail = f"{task.detail} ({ids})" if ids else task.detail
        rows.add_row(state(task.kind), plain(task.claim.id), plain(detail))
    queued = {task.record for task in tasks}
    unclaimed = [each for each in proposed if each.id not in queued]
    for each in unclaimed[: max(0, limit - len(tasks))]:
        rows.add_row(state("proposal"), "", plain(f"{each.detail} ({each.id})"))
    console().print(rows if tasks or unclaimed else "Nothing needs a curator.")
    if len(tasks) == limit + _MOST_COUNTED:
        console().print(f"… and {_MOST_COUNTED} or more; raise --limit to see them.", style="dim")
    else:
        print_rest(console(), [*tasks, *unclaimed], limit)


@app.command()
def proposals(
    stances: Annotated[
        bool, typer.Option("--stances", help="List instead the stances that only an AI has judged.")
    ] = False,
    limit: Limit = DEFAULT_LIMIT,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """List what waits to be accepted or retracted: amendments, notices and changes of status."""
    from graph_kb.results import Proposal, UncheckedStance

    with reading(db) as snapshot:
        found: Sequence[Proposal | UncheckedStance] = (
            snapshot.unchecked() if stances else snapshot.proposals()
        )
    if as_json:
        print_json(found)
        return
    rows = table("Id", "Proposal", *(() if stances else ("Claims",)))
    for each in found[:limit]:
        claims = [f"{len(each.claims):,}"] if isinstance(each, Proposal) else []
        rows.add_row(plain(each.id), plain(each.detail), *claims)
    console().print(
        rows if found else "No stance is unchecked." if stances else "Nothing is proposed."
    )
    print_rest(console(), found, limit)


@app.command()
def suggest(
    claim: Annotated[str | None, typer.Argument(help="Only pairs with this claim.")] = None,
    kind: Annotated[
        Literal["possible_contradiction", "differing_figure", "near_duplicate"] | None,
        typer.Option(help="Only pairs of this kind."),
    ] = None,
    entailment: UseModel = False,
    model_name: ModelName = None,
    embeddings: Annotated[
        str | None, typer.Option(help="The model that finds near claims. Implies --entailment.")
    ] = None,
    limit: Limit = DEFAULT_LIMIT,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """List claims that look alike or at odds, but too loosely to be disputed."""
    from graph_kb import ClaimComparer

    with reading(db) as snapshot:
        about = claim and id_of(snapshot, claim, "claim")
        is_wanted = entailment or model_name or embeddings
        comparer = ClaimComparer(model_name, embeddings) if is_wanted else None
        found = snapshot.suggestions(about, limit=limit + 1, kind=kind, comparer=comparer)
    if as_json:
        print_json({"truncated": len(found) > limit, "suggestions": found[:limit]})
        return
    rows = table("Kind", "One", "Other")
    for each in found[:limit]:
        shown = state(each.kind) + plain(f" (model, {each.score:.2f})" if each.model else "")
        rows.add_row(shown, *(plain(f"{c.id}: {c.text}") for c in (each.one, each.other)))
    console().print(rows if found else "No suggestions.")
    if model := next((each.model for each in found[:limit] if each.model), None):
        console().print(plain(f"The model is {model}, and it is often wrong."))
    if found:
        console().print("Decide a pair with contradict, transition --superseded-by or distinct.")
    if len(found) > limit:
        console().print("… and more; raise --limit to see them.", style="dim")
