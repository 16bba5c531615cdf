"""Commands that read one claim or record."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

import typer

from graph_kb_api.cli.options import (
    DEFAULT_DB,
    DEFAULT_LIMIT,
    AsOf,
    ClaimId,
    Commands,
    Db,
    Force,
    GroupBy,
    Json,
    Limit,
    Where,
    Without,
    id_of,
    reading,
)
from graph_kb_api.cli.output import console, plain, print_json, print_rest, table
from graph_kb_api.cli.table_output import TableOptions
from graph_kb_api.shared.conditions import attribute_conditions
from graph_kb_api.shared.json_values import brief, jsonable

app = Commands("Read")


@app.command()
def show(
    claim: Annotated[
        str,
        typer.Argument(help="A claim's id; or that of a document, a source or any other record."),
    ],
    as_of: AsOf = None,
    limit: Limit = DEFAULT_LIMIT,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Show a claim's reports and independent lines, and why each citation counts or not.

    For a document or a source, show its details and the claims that rest on it.
    """
    from graph_kb_api.cli.claim_text import print_explanation
    from graph_kb_api.cli.record_text import print_record

    with reading(db, as_of) as snapshot:
        id = id_of(snapshot, claim)
        details = next(iter(snapshot.records([id]).values()), None)
        if details and details.type != "claim":
            if as_json:
                print_json(details)
            else:
                print_record(console(), snapshot, details, limit)
            return
        explanation = snapshot.explain(id)
        if as_json:
            print_json(jsonable(explanation) | {"studies": snapshot.studies(id)})
        else:
            print_explanation(console(), snapshot, explanation, limit)


@app.command()
def claims(
    table_output: TableOptions,
    contested: Annotated[bool, typer.Option("--contested", help="Only contested claims.")] = False,
    sort: Annotated[
        Literal["id", "most_supported", "most_refuted", "most_cited", "most_inflated"],
        typer.Option(help="The order of the list."),
    ] = "id",
    where: Where = None,
    by: GroupBy = None,
    without: Without = None,
    as_of: AsOf = None,
    limit: Limit = DEFAULT_LIMIT,
    db: Db = DEFAULT_DB,
) -> None:
    """List claims with their counts and states, or count them by an attribute."""
    from graph_kb import ClaimFilter, ClaimOrder
    from graph_kb.presentation.count_wording import RANGE_NOTE, has_range
    from graph_kb_api.cli.claim_text import claims_table

    attributes = attribute_conditions(where)
    wanted = ClaimFilter(contested=contested or None, attributes=attributes)
    with reading(db, as_of, without) as snapshot:
        snapshot.check_attributes(name for name, _ in attributes)
        if by is not None:
            table_output.show(snapshot.group_claims(by, wanted), snapshot.assumptions, limit)
            return
        if table_output.is_asked and not table_output.as_json:
            table_output.write(
                snapshot.claims(wanted, order=ClaimOrder(sort)), snapshot.assumptions
            )
            return
        found = snapshot.claims(wanted, order=ClaimOrder(sort), limit=limit)
        total, assumed = snapshot.count_claims(wanted), str(snapshot.assumptions)
    if table_output.as_json:
        print_json({"total": total, "claims": found} | ({"assumes": assumed} if assumed else {}))
        return
    hint = " `graph-kb claims --by NAME` lists an attribute's values." if where else ""
    console().print(claims_table(found) if total else f"No claims.{hint}")
    print_rest(console(), range(total), limit)
    if any(has_range(each.support, each.refutation) for each in found):
        console().print(f"{RANGE_NOTE} “graph-kb show” says what holds each open.", style="dim")


@app.command()
def lineage(
    id: Annotated[str, typer.Argument(help="The id of a piece of evidence.")],
    downstream: Annotated[
        bool, typer.Option("--downstream", help="What derives from it, not what it derives from.")
    ] = False,
    max_depth: Annotated[int | None, typer.Option(min=0, help="The most steps to take.")] = None,
    svg: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw it, or a claim, to an SVG file.")
    ] = None,
    force: Force = False,
    as_of: AsOf = None,
    limit: Limit = DEFAULT_LIMIT,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Show what a piece of evidence derives from, as a tree."""
    from graph_kb.presentation.output import writing_to
    from graph_kb.results import Direction
    from graph_kb_api.cli.record_text import tree_lines

    direction = Direction.DOWNSTREAM if downstream else Direction.UPSTREAM
    out = console()
    with reading(db, as_of) as snapshot:
        id = id_of(snapshot, id, *(() if svg else ("evidence",)))
        if svg:
            from graph_kb_api.explorer.drawing import lineage_svg

            with writing_to(svg, force=force) as file:
                file.write(lineage_svg(snapshot, id, direction, max_depth).encode())
            return
        found = snapshot.lineage(id, direction, max_depth)
        # Decimal has no limit on its digits, as str(int) has.
        paths = str(Decimal(found.path_count))
        if as_json:
            nodes = [
                {"id": i, "depth": d, "next": found.next_from(i)} for i, d in found.depths.items()
            ]
            summary = {"total": len(found), "roots": found.roots, "path_count": paths}
            start = {
                "id": found.start,
                "direction": direction,
                "next": found.next_from(found.start),
            }
            print_json({**start, **summary, "truncated": found.truncated, "nodes": nodes})
            return
        for line in tree_lines(snapshot, found, limit):
            out.print(line, no_wrap=True, overflow="ellipsis")
    print_rest(out, range(len(found)), limit)
    counts = f"Records {direction}: {len(found):,}. Roots: {len(found.roots):,}."
    beyond = " More lie beyond --max-depth." if found.truncated else ""
    out.print(f"\n{counts} Paths: {paths}.{beyond}")


@app.command()
def path(
    start: Annotated[str, typer.Argument(help="A record's id.")],
    end: Annotated[str, typer.Argument(help="Another record's id.")],
    as_of: AsOf = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Show the fewest edges that join two records."""
    from graph_kb.presentation.labels import quoted, words

    with reading(db, as_of) as snapshot:
        edges = snapshot.path(id_of(snapshot, start), id_of(snapshot, end))
        records = snapshot.records(id for e in edges or () for id in (e.source, e.target))
    if as_json:
        print_json(edges)
    elif not edges:
        console().print("Nothing joins them." if edges is None else "They are the same record.")
    else:
        names = {id: quoted(each.label, 60) for id, each in records.items()}
        for edge in edges:
            console().print(plain(f"{names[edge.source]} {words(edge.type)} {names[edge.target]}"))


@app.command()
def history(claim: ClaimId, as_of: AsOf = None, as_json: Json = False, db: Db = DEFAULT_DB) -> None:
    """Show how a claim's verdict has changed, and the records that changed it."""
    from graph_kb_api.cli.claim_text import describe_causes, describe_change

    with reading(db, as_of) as snapshot:
        events = snapshot.history(id_of(snapshot, claim, "claim"))
        if as_json:
            print_json(events)
            return
        causes = [describe_causes(snapshot, event.change.causes) for event in events]
    rows = table("Revision", "When (UTC)", "By", "Change", "Because of")
    for event, because in zip(events, causes, strict=True):
        made, change = event.revision, event.change
        when, who = f"{made.time:%Y-%m-%d %H:%M}", plain(made.actor.name)
        rows.add_row(str(made.number), when, who, describe_change(change), because)
    console().print(rows)


@app.command()
def lookup(
    reference: Annotated[
        str, typer.Argument(help="A DOI or other identifier, a row's key, a title, an id's start.")
    ],
    as_of: AsOf = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """List the records that a reference may mean. Exits 1 if there are none."""
    with reading(db, as_of) as snapshot:
        found = snapshot.lookup(reference)
    if as_json:
        print_json([brief(each) for each in found])
    else:
        rows = table("Id", "Type", "Name", "Identifiers")
        for each in found:
            known_as = plain(", ".join(each.identifiers))
            rows.add_row(plain(each.id), each.type, plain(each.label, limit=90), known_as)
        console().print(rows if found else "Nothing matches.")
    raise typer.Exit(0 if found else 1)
