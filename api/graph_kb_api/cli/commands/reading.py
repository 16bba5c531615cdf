"""Commands that read one claim or record."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    id_of,
    reading,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    AsOf,
    ClaimId,
    Db,
    GroupBy,
    Json,
    Limit,
    Where,
    Without,
)
from graph_kb_api.cli.output import console, plain, print_rest, table
from graph_kb_api.cli.table_output import (
    TableOptions,
    TableOutput,
    write_text,
)
from graph_kb_api.shared.conditions import attribute_conditions
from graph_kb_api.shared.json_values import brief, jsonable

if TYPE_CHECKING:
    from graph_kb.results import Lineage

app = Commands()


@app.command()
def show(
    claim: Annotated[
        str,
        typer.Argument(
            metavar="ID",
            help="A claim's id or text; or the id of a document, a source or any other record.",
        ),
    ],
    without: Without = None,
    as_of: AsOf = None,
    limit: Limit = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Show a claim's reports and independent lines, and why each citation counts or not.

    For a document or a source, show its details and the claims that rest on it.
    """
    from graph_kb_api.cli.claim_text import print_explanation
    from graph_kb_api.cli.record_text import print_record

    output = TableOutput(limit=limit, as_json=as_json)
    with reading(db, as_of, without) as snapshot:
        id, assumed = id_of(snapshot, claim), snapshot.assumptions
        details = next(iter(snapshot.records([id]).values()), None)
        if details and details.type != "claim":
            if as_json:
                output.write_json(details, assumed)
            else:
                print_record(console(), snapshot, details, output.most())
            return
        explanation = snapshot.explain(id)
        if as_json:
            output.write_json(jsonable(explanation) | {"studies": snapshot.studies(id)}, assumed)
        else:
            print_explanation(console(), snapshot, explanation, output.most())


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
        assumed, limit = snapshot.assumptions, table_output.most()
        if by is not None:
            table_output.show(snapshot.group_claims(by, wanted), assumed)
            return
        if table_output.is_asked and not table_output.is_json:
            table_output.write(snapshot.claims(wanted, order=ClaimOrder(sort)), assumed)
            return
        # A file has them all, unless --limit is given.
        first = table_output.limit if table_output.output else limit
        found = snapshot.claims(wanted, order=ClaimOrder(sort), limit=first)
        total = snapshot.count_claims(wanted)
    if table_output.is_json:
        table_output.write_json({"total": total, "claims": found}, assumed)
        return
    hint = " “graph-kb claims --by NAME” lists an attribute's values." if where else ""
    console().print(claims_table(found) if total else f"No claims.{hint}")
    print_rest(console(), range(total), limit)
    if any(has_range(each.support, each.refutation) for each in found):
        console().print(f"{RANGE_NOTE} “graph-kb show” says what holds each open.", style="dim")


@app.command()
def lineage(
    table_output: TableOptions,
    id: Annotated[str, typer.Argument(help="A claim or a piece of evidence, by id or text.")],
    downstream: Annotated[
        bool, typer.Option("--downstream", help="What derives from it, not what it derives from.")
    ] = False,
    max_depth: Annotated[int | None, typer.Option(min=0, help="The most steps to take.")] = None,
    svg: Annotated[
        Path | None, typer.Option(help="Draw it, or any other record, to an SVG file.")
    ] = None,
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Show where a claim's reports, or a piece of evidence, come from, as a tree.

    A claim's tree starts at its origins, and leads down to the reports that derive from them.
    """
    from graph_kb.results import Direction
    from graph_kb_api.cli.record_text import print_lineage
    from graph_kb_api.cli.tables import lineage_table

    direction = Direction.DOWNSTREAM if downstream else Direction.UPSTREAM
    if svg and table_output.is_asked:
        raise typer.BadParameter("--svg draws it; leave out --json, --csv and --output.")
    svg = svg or table_output.picture
    with reading(db, as_of, without) as snapshot:
        if svg:
            from graph_kb_api.explorer.drawing import lineage_svg

            drawn = lineage_svg(snapshot, id_of(snapshot, id), direction, max_depth)
            write_text(drawn, svg, table_output.force)
            return
        id = id_of(snapshot, id, "evidence", "claim")
        if snapshot.resolve(id, "evidence", "claim").type == "claim":
            found = snapshot.claim_lineage(id, max_depth)
        else:
            found = snapshot.lineage(id, direction, max_depth)
        if table_output.is_json:
            table_output.write_json(_lineage_json(found), snapshot.assumptions)
        elif table_output.is_asked:
            table_output.write(lineage_table(snapshot, found), snapshot.assumptions)
        else:
            print_lineage(console(), snapshot, found, table_output.most())


def _lineage_json(found: "Lineage") -> dict[str, object]:
    from graph_kb_api.cli.record_text import path_count

    nodes = [{"id": i, "depth": d, "next": found.next_from(i)} for i, d in found.depths.items()]
    start = {"id": found.start, "direction": found.direction, "next": found.next_from(found.start)}
    summary = {"total": len(found), "roots": found.roots, "path_count": path_count(found)}
    return {**start, **summary, "truncated": found.truncated, "nodes": nodes}


@app.command()
def path(
    table_output: TableOptions,
    start: Annotated[str, typer.Argument(help="A record's id.")],
    end: Annotated[str, typer.Argument(help="Another record's id.")],
    without: Without = None,
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Show the fewest edges that join two records."""
    from graph_kb.presentation.labels import quoted, words
    from graph_kb_api.cli.tables import path_table

    with reading(db, as_of, without) as snapshot:
        edges = snapshot.path(id_of(snapshot, start), id_of(snapshot, end))
        steps, assumed = path_table(snapshot, edges or ()), snapshot.assumptions
    if table_output.write(steps, assumed, json_value=edges):
        return
    out, limit = console(), table_output.most()
    if not edges:
        out.print("Nothing joins them." if edges is None else "They are the same record.")
    for _, one, edge, _, other in steps.rows[:limit]:
        out.print(plain(f"{quoted(str(one), 60)} {words(str(edge))} {quoted(str(other), 60)}"))
    print_rest(out, steps.rows, limit)


@app.command()
def history(
    table_output: TableOptions, claim: ClaimId, as_of: AsOf = None, db: Db = DEFAULT_DB
) -> None:
    """Show how a claim's verdict has changed, and the records that changed it."""
    from graph_kb_api.cli.claim_text import describe_causes, describe_change
    from graph_kb_api.cli.tables import history_table

    rows, limit = table("Revision", "When (UTC)", "By", "Change", "Because of"), table_output.most()
    with reading(db, as_of) as snapshot:
        events = snapshot.history(id_of(snapshot, claim, "claim"))
        if table_output.is_json:
            table_output.write_json(events, snapshot.assumptions)
            return
        if table_output.is_asked:
            table_output.write(history_table(snapshot, events), snapshot.assumptions)
            return
        for event in events[:limit]:
            made, change = event.revision, event.change
            when, who = f"{made.time:%Y-%m-%d %H:%M}", plain(made.actor.name)
            because = describe_causes(snapshot, change.causes)
            rows.add_row(str(made.number), when, who, describe_change(change), because)
    console().print(rows)
    print_rest(console(), events, limit)


@app.command()
def lookup(
    table_output: TableOptions,
    reference: Annotated[
        str, typer.Argument(help="A DOI or other identifier, a row's key, a title, an id's start.")
    ],
    as_of: AsOf = None,
    db: Db = DEFAULT_DB,
) -> None:
    """List the records that a reference may mean. Exits 1 if there are none."""
    from graph_kb_api.cli.tables import fields_table

    with reading(db, as_of) as snapshot:
        found, assumed = snapshot.lookup(reference), snapshot.assumptions
    listed = fields_table("matches", found, "id", "type", "label", "identifiers")
    if not table_output.write(listed, assumed, json_value=[brief(each) for each in found]):
        rows, limit = table("Id", "Type", "Name", "Identifiers"), table_output.most()
        for each in found[:limit]:
            known_as = plain(", ".join(each.identifiers))
            rows.add_row(plain(each.id), each.type, plain(each.label, limit=90), known_as)
        console().print(rows if found else "Nothing matches.")
        print_rest(console(), found, limit)
    raise typer.Exit(0 if found else 1)
