"""One command for each action."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from graph_kb_api.cli.acting import act, read_text, split_setting
from graph_kb_api.cli.options import DEFAULT_DB, ClaimId, Db, DryRun, Json, Reason
from graph_kb_api.cli.references import id_of, ids_of

app = typer.Typer()
_PANEL = "Curate"
_ORIGINS = ("source", "document")

Targets = Annotated[
    list[str], typer.Argument(metavar="ID...", help="The records' ids, DOIs, row keys or titles.")
]


@app.command(rich_help_panel=_PANEL)
def challenge(
    claim: ClaimId,
    reason: Reason,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Dispute a claim, until the challenge is retracted."""
    act(
        db,
        as_json,
        dry_run,
        lambda kb: kb.challenge(id_of(kb, claim, "claim"), reason, dry_run=dry_run),
    )


@app.command(rich_help_panel=_PANEL)
def contradict(
    claim: ClaimId,
    other: Annotated[str, typer.Argument(help="The other claim's id.")],
    reason: Reason,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Declare that two claims cannot both hold."""
    act(
        db,
        as_json,
        dry_run,
        lambda kb: kb.contradict(
            id_of(kb, claim, "claim"), id_of(kb, other, "claim"), reason, dry_run=dry_run
        ),
    )


@app.command(rich_help_panel=_PANEL)
def confirm(
    claim: ClaimId,
    reason: Reason,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Vouch for a claim, as a person."""
    act(
        db,
        as_json,
        dry_run,
        lambda kb: kb.confirm(id_of(kb, claim, "claim"), reason, dry_run=dry_run),
    )


@app.command(rich_help_panel=_PANEL)
def review(
    claim: ClaimId,
    coherence: Literal["speculative", "coherent", "contested", "falsified"],
    reason: Reason,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Say whether others may build on a claim."""
    act(
        db,
        as_json,
        dry_run,
        lambda kb: kb.review(id_of(kb, claim, "claim"), coherence, reason, dry_run=dry_run),
    )


@app.command(rich_help_panel=_PANEL)
def transition(
    claim: ClaimId,
    status: Literal["candidate", "active", "superseded", "rejected", "archived"],
    reason: Reason,
    superseded_by: Annotated[str | None, typer.Option(help="The claim that replaces it.")] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Move a claim through the workflow."""
    act(
        db,
        as_json,
        dry_run,
        lambda kb: kb.transition(
            id_of(kb, claim, "claim"),
            status,
            reason,
            superseded_by=superseded_by and id_of(kb, superseded_by, "claim"),
            dry_run=dry_run,
        ),
    )


@app.command(rich_help_panel=_PANEL)
def amend(
    target: Annotated[str, typer.Argument(metavar="ID", help="The record's id.")],
    reason: Reason,
    source: Annotated[list[str] | None, typer.Option(help="A source to add; repeat it.")] = None,
    parent: Annotated[list[str] | None, typer.Option(help="A parent to add; repeat it.")] = None,
    context: Annotated[str | None, typer.Option(help="The conversation or study.")] = None,
    title: Annotated[str | None, typer.Option(help="A document's title.")] = None,
    name: Annotated[str | None, typer.Option(help="A source's name.")] = None,
    uri: Annotated[str | None, typer.Option(help="A document's address.")] = None,
    published_at: Annotated[str | None, typer.Option(help="A document's date.")] = None,
    text_file: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="UTF-8 text for a document that has none."),
    ] = None,
    kind: Annotated[str | None, typer.Option(help="A document's kind, such as review.")] = None,
    family: Annotated[str | None, typer.Option(help="A person's family name.")] = None,
    given: Annotated[str | None, typer.Option(help="A person's given names.")] = None,
    identifier: Annotated[
        list[str] | None, typer.Option(help="A DOI, PMID, ORCID or the like to add; repeat it.")
    ] = None,
    study: Annotated[
        list[str] | None, typer.Option(help="A trial number or a cohort to add; repeat it.")
    ] = None,
    cites: Annotated[
        list[str] | None, typer.Option(help="An identifier in a document's references; repeat it.")
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(help="An identifier, study or reference to take out.")
    ] = None,
    propose: Annotated[
        bool, typer.Option("--propose", help="Leave it in the queue, for a curator to accept.")
    ] = False,
    attribute: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="An attribute to set; repeat it.")
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Add later knowledge to a record, such as its authors, its text or what it copied."""
    text = read_text(text_file) if text_file else None
    act(
        db,
        as_json,
        dry_run,
        lambda kb: kb.amend(
            id_of(kb, target),
            reason,
            dry_run=dry_run,
            sources=ids_of(kb, source, "source"),
            parents=ids_of(kb, parent, "evidence"),
            context=context,
            title=title,
            name=name,
            uri=uri,
            published_at=published_at,
            text=text,
            kind=kind,
            family=family,
            given=given,
            identifiers=identifier or (),
            studies=study or (),
            cites=cites or (),
            remove=remove or (),
            proposed=propose,
            attributes=dict(map(split_setting, attribute or ())),
        ),
    )


@app.command(rich_help_panel=_PANEL)
def same_origin(
    members: Targets,
    reason: Reason,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Record that sources or documents are one origin: an alias, a reprint."""
    act(
        db,
        as_json,
        dry_run,
        lambda kb: kb.same_origin(ids_of(kb, members, *_ORIGINS), reason, dry_run=dry_run),
    )


@app.command(rich_help_panel=_PANEL)
def distinct(
    one: Annotated[str, typer.Argument(help="A source or a document.")],
    other: Annotated[str, typer.Argument(help="The one that it is alike to.")],
    reason: Reason,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Record that two alike sources or documents are not one origin."""
    act(
        db,
        as_json,
        dry_run,
        lambda kb: kb.distinct(
            id_of(kb, one, *_ORIGINS), id_of(kb, other, *_ORIGINS), reason, dry_run=dry_run
        ),
    )


@app.command(rich_help_panel=_PANEL)
def accept(
    ids: Targets,
    reason: Reason,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Put proposed amendments or notices in force. To decline one, retract it."""
    act(
        db,
        as_json,
        dry_run,
        lambda kb: kb.accept(ids_of(kb, ids, "amend", "notice"), reason, dry_run=dry_run),
    )


@app.command(rich_help_panel=_PANEL)
def retract(
    ids: Targets,
    reason: Reason,
    issued_at: Annotated[
        str | None, typer.Option(metavar="DATE", help="When its publisher retracted it.")
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Withdraw records, and show the evidence and claims that this affects."""
    act(
        db,
        as_json,
        dry_run,
        lambda kb: kb.retract(ids_of(kb, ids), reason, issued_at=issued_at, dry_run=dry_run),
    )


@app.command(rich_help_panel=_PANEL)
def reinstate(
    ids: Targets,
    reason: Reason,
    dry_run: DryRun = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Undo retractions."""
    act(db, as_json, dry_run, lambda kb: kb.reinstate(ids_of(kb, ids), reason, dry_run=dry_run))


@app.command(rich_help_panel=_PANEL)
def maintain(dry_run: DryRun = False, as_json: Json = False, db: Db = DEFAULT_DB) -> None:
    """Archive the claims that have been candidates for over the policy's candidate_days."""
    act(db, as_json, dry_run, lambda kb: kb.maintain(dry_run=dry_run))
