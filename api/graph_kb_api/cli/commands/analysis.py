"""Commands that ask about the whole store."""

from collections.abc import Sequence
from enum import StrEnum, auto
from functools import partial
from typing import Annotated, Any, Literal

import typer

from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    id_of,
    ids_of,
    open_kb,
    parse_when,
    reading,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    DEFAULT_LIMIT,
    AsOf,
    Db,
    GroupBy,
    ModelName,
    UseModel,
    Where,
    Without,
)
from graph_kb_api.cli.output import console, plain, print_rest, state, table
from graph_kb_api.cli.table_output import (
    TableOptions,
    print_summary,
    write_text,
)
from graph_kb_api.shared.conditions import attribute_conditions

app = Commands()
# Counting a long queue to its end would assess every claim in it.
_MOST_COUNTED = 100
_PIVOTS_LISTED = 20
_PROPOSAL_COLUMNS = ("id", "type", "detail", "claims")
_STANCE_COLUMNS = ("id", "claim", "claim_text", "stance", "quote", "source_names", "cited_by")


class Link(StrEnum):
    """The engine's `ClusterLink`, which `--help` must not import."""

    CONTRADICTION = auto()
    EVIDENCE = auto()
    DOCUMENT = auto()
    SOURCE = auto()


@app.command()
def clusters(
    table_output: TableOptions,
    claim: Annotated[str | None, typer.Argument(help="Only the cluster of this claim.")] = None,
    link_by: Annotated[
        list[Link] | None,
        typer.Option(
            metavar="LINK", help="What joins claims: by default, contradiction and evidence."
        ),
    ] = None,
    min_size: Annotated[int, typer.Option(min=1, help="The fewest claims in a cluster.")] = 1,
    min_independent: Annotated[
        int, typer.Option(min=0, help="The fewest independent lines in each camp.")
    ] = 0,
    sort: Annotated[
        Literal["size", "evidence", "conflict"],
        typer.Option(help="By claims, by both camps' lines, or by those of the weaker camp."),
    ] = "size",
    where: Where = None,
    by: GroupBy = None,
    misfits: Annotated[
        bool, typer.Option("--misfits", help="List what goes against the camps.")
    ] = False,
    pivots: Annotated[
        bool, typer.Option("--pivots", help="List what would settle most, and the close disputes.")
    ] = False,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """List the contested claims, grouped by what ties them together and split into two camps."""
    from graph_kb import ClaimFilter
    from graph_kb.results import ClusterLink, ClusterOrder, misfit_table
    from graph_kb_api.cli.cluster_text import print_clusters, print_misfits

    if (by is not None) + misfits + pivots > 1:
        raise typer.BadParameter("give only one of --by, --misfits and --pivots.")
    links = [ClusterLink(link) for link in link_by or (Link.CONTRADICTION, Link.EVIDENCE)]
    limit = table_output.most(_PIVOTS_LISTED if pivots else DEFAULT_LIMIT)
    attributes = attribute_conditions(where)
    with reading(db, as_of, without) as snapshot:
        snapshot.check_attributes(name for name, _ in attributes)
        ids = None if claim is None else snapshot.claim(id_of(snapshot, claim, "claim")).id
        chosen: dict[str, Any] = {"min_size": min_size, "min_independent": min_independent}
        chosen["where"], assumed = ClaimFilter(ids=ids, attributes=attributes), snapshot.assumptions
        find = partial(snapshot.clusters, links, order=ClusterOrder(sort), **chosen)
        if pivots or by is not None:
            is_narrowed = claim is not None or min_size > 1 or min_independent > 0
            members = [c.id for each in find() for c in each.claims] if is_narrowed else None
            among = ClaimFilter(ids=members, contested=True, attributes=attributes)
            if by is None:
                found = snapshot.pivots(among, limit=limit)
                if not table_output.uncut.write(found, assumed):
                    print_summary(found.summary(), limit + sum(len(p.turns) for p in found.pivots))
            else:
                table_output.show(snapshot.group_claims(by, among, link_by=links), assumed)
        elif table_output.picture:
            from graph_kb_api.explorer.drawing import cluster_svg

            if claim is None or misfits or not (drawn := find()):
                raise typer.BadParameter("a picture is of one cluster; give a contested claim.")
            write_text(
                cluster_svg(snapshot, drawn[0], links), table_output.picture, table_output.force
            )
        elif table_output.is_asked:
            table_output.write(misfit_table(find()) if misfits else find(), assumed)
        elif misfits:
            print_misfits(console(), find(), limit)
        else:
            print_clusters(console(), find(limit=limit), snapshot.count_clusters(links, **chosen))


@app.command()
def impact(
    table_output: TableOptions,
    ids: Annotated[list[str], typer.Argument(help="Sources, documents, evidence or algorithms.")],
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Show what would change if these records were retracted. Nothing is written."""
    from graph_kb_api.cli.claim_text import impact_names, print_impact
    from graph_kb_api.cli.tables import changes_table

    with reading(db, as_of, without) as snapshot:
        found = snapshot.impact(ids_of(snapshot, ids))
        names, assumed = impact_names(snapshot, found), snapshot.assumptions
    if not table_output.write(changes_table(found.changes), assumed, json_value=found):
        print_impact(console(), found, names, table_output.most())


@app.command()
def diff(
    table_output: TableOptions,
    start: Annotated[str, typer.Argument(help="A revision (12) or a time (2024-03-09).")],
    end: Annotated[str | None, typer.Argument(help="A later one; by default, now.")] = None,
    published: Annotated[
        bool,
        typer.Option(
            "--published", help="List the reports whose own dates lie between two dates, inclusive."
        ),
    ] = False,
    where: Where = None,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """List the claims whose verdict changed, and the records that changed it.

    That goes by when records were imported. With --published, it lists what was published.
    """
    from graph_kb import ClaimFilter
    from graph_kb_api.cli.claim_text import print_changes
    from graph_kb_api.cli.tables import changes_table

    if published:
        attributes = attribute_conditions(where)
        wanted = ClaimFilter(attributes=attributes)
        with reading(db, as_of, without) as snapshot:
            snapshot.check_attributes(name for name, _ in attributes)
            table_output.show(snapshot.published(start, end, wanted), snapshot.assumptions)
        return
    if where or without or as_of:
        raise typer.BadParameter("--where, --without and --as-of need --published.")
    with open_kb(db) as kb:
        changes = kb.diff(parse_when(start) or 0, parse_when(end))
        if not table_output.write(changes_table(changes), None, json_value=changes):
            print_changes(console(), changes, table_output.most(), causes_in=kb.at())


@app.command()
def queue(
    table_output: TableOptions,
    kind: Annotated[
        list[str] | None, typer.Option(help="Only this kind, such as tie or pivot.")
    ] = None,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """List what a curator should look at, most pressing first."""
    from graph_kb.results import TaskKind

    if unknown := set(kind or ()).difference(TaskKind):
        raise typer.BadParameter(f"{min(unknown)!r} is not one of {', '.join(TaskKind)}.")
    kinds, limit = list(map(TaskKind, kind or TaskKind)), table_output.most()
    with reading(db, as_of, without) as snapshot:
        tasks = snapshot.queue(
            kinds, limit=None if table_output.is_asked else limit + _MOST_COUNTED
        )
        if table_output.write(tasks, snapshot.assumptions):
            return
        proposed = snapshot.proposals() if TaskKind.PROPOSAL in kinds else []
    rows = table("Why", "Claim", "Detail")
    for task in tasks[:limit]:
        ids = ", ".join(task.likeness.members[:2]) if task.likeness else task.record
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
    table_output: TableOptions,
    stances: Annotated[
        bool, typer.Option("--stances", help="List instead the stances that only an AI has judged.")
    ] = False,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """List what waits to be accepted or retracted: amendments, notices and changes of status."""
    from graph_kb.results import Proposal, UncheckedStance
    from graph_kb_api.cli.tables import fields_table

    with reading(db, as_of, without) as snapshot:
        found: Sequence[Proposal | UncheckedStance] = (
            snapshot.unchecked() if stances else snapshot.proposals()
        )
        assumed = snapshot.assumptions
    listed = fields_table("proposals", found, *(_STANCE_COLUMNS if stances else _PROPOSAL_COLUMNS))
    if table_output.write(listed, assumed, json_value=found):
        return
    rows, limit = table("Id", "Proposal", *(() if stances else ("Claims",))), table_output.most()
    for each in found[:limit]:
        claims = [f"{len(each.claims):,}"] if isinstance(each, Proposal) else []
        rows.add_row(plain(each.id), plain(each.detail), *claims)
    console().print(
        rows if found else "No stance is unchecked." if stances else "Nothing is proposed."
    )
    print_rest(console(), found, limit)


@app.command()
def suggest(
    table_output: TableOptions,
    claim: Annotated[str | None, typer.Argument(help="Only pairs with this claim.")] = None,
    kind: Annotated[
        Literal["possible_contradiction", "differing_figure", "near_duplicate"] | None,
        typer.Option(help="Only pairs of this kind."),
    ] = None,
    entailment: UseModel = False,
    model_name: ModelName = None,
    embeddings: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The model that finds near claims. Implies --entailment."
        ),
    ] = None,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """List claims that look alike or at odds, but too loosely to be disputed."""
    from graph_kb import ClaimComparer
    from graph_kb_api.cli.tables import suggestions_table

    limit = table_output.most()
    with reading(db, as_of, without) as snapshot:
        about = claim and id_of(snapshot, claim, "claim")
        is_wanted = entailment or model_name or embeddings
        comparer = ClaimComparer(model_name, embeddings) if is_wanted else None
        found = snapshot.suggestions(about, limit=limit + 1, kind=kind, comparer=comparer)
        assumed = snapshot.assumptions
    value = {"truncated": len(found) > limit, "suggestions": found[:limit]}
    if table_output.uncut.write(suggestions_table(found[:limit]), assumed, json_value=value):
        if len(found) > limit:
            console(stderr=True).print("There are more; raise --limit to see them.")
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
