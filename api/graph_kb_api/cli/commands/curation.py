"""One command for each action."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from graph_kb_api.cli.acting import Act, read_text, split_setting
from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    id_of,
    ids_of,
)
from graph_kb_api.cli.options import (
    ClaimId,
    Reason,
    RestsOn,
)

if TYPE_CHECKING:
    from graph_kb import KnowledgeBase
    from graph_kb.results import Outcome

app = Commands()
_ORIGINS = ("source", "document")

Targets = Annotated[
    list[str], typer.Argument(metavar="ID...", help="The records' ids, DOIs, row keys or titles.")
]


@app.command()
def challenge(act: Act, claim: ClaimId, reason: Reason) -> None:
    """Dispute a claim, until the challenge is retracted."""
    act(lambda kb: kb.challenge(id_of(kb, claim, "claim"), reason, dry_run=act.dry_run))


@app.command()
def contradict(
    act: Act,
    claim: ClaimId,
    other: Annotated[str, typer.Argument(help="The other claim's id.")],
    reason: Reason,
) -> None:
    """Declare that two claims cannot both hold."""
    act(
        lambda kb: kb.contradict(
            id_of(kb, claim, "claim"), id_of(kb, other, "claim"), reason, dry_run=act.dry_run
        )
    )


@app.command()
def confirm(act: Act, claim: ClaimId, reason: Reason) -> None:
    """Vouch for a claim, as a person."""
    act(lambda kb: kb.confirm(id_of(kb, claim, "claim"), reason, dry_run=act.dry_run))


@app.command()
def review(
    act: Act,
    claim: ClaimId,
    coherence: Annotated[
        Literal["speculative", "coherent", "contested", "falsified"],
        typer.Argument(help="How it now stands."),
    ],
    reason: Reason,
) -> None:
    """Say whether others may build on a claim."""
    act(lambda kb: kb.review(id_of(kb, claim, "claim"), coherence, reason, dry_run=act.dry_run))


@app.command()
def transition(
    act: Act,
    claim: ClaimId,
    status: Annotated[
        Literal["candidate", "active", "superseded", "rejected", "archived"],
        typer.Argument(help="Its new status."),
    ],
    reason: Reason,
    superseded_by: Annotated[
        str | None, typer.Option(metavar="CLAIM", help="The claim that replaces it.")
    ] = None,
) -> None:
    """Move a claim through the workflow."""
    act(
        lambda kb: kb.transition(
            id_of(kb, claim, "claim"),
            status,
            reason,
            superseded_by=superseded_by and id_of(kb, superseded_by, "claim"),
            dry_run=act.dry_run,
        )
    )


@app.command()
def amend(
    act: Act,
    target: Annotated[str, typer.Argument(metavar="ID", help="The record's id.")],
    reason: Reason,
    source: Annotated[list[str] | None, typer.Option(help="A source to add.")] = None,
    parent: Annotated[list[str] | None, typer.Option(help="A parent to add.")] = None,
    rests_on: RestsOn = None,
    context: Annotated[str | None, typer.Option(help="The conversation or study.")] = None,
    title: Annotated[str | None, typer.Option(help="A document's title.")] = None,
    name: Annotated[str | None, typer.Option(help="A source's name.")] = None,
    uri: Annotated[str | None, typer.Option(help="A document's address.")] = None,
    published_at: Annotated[
        str | None, typer.Option(metavar="DATE", help="A document's date.")
    ] = None,
    text_file: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="UTF-8 text for a document that has none."),
    ] = None,
    kind: Annotated[
        str | None, typer.Option(help="A report's kind, such as news or review.")
    ] = None,
    family: Annotated[str | None, typer.Option(help="A person's family name.")] = None,
    given: Annotated[str | None, typer.Option(help="A person's given names.")] = None,
    identifier: Annotated[
        list[str] | None, typer.Option(help="A DOI, PMID, ORCID or the like to add.")
    ] = None,
    study: Annotated[
        list[str] | None, typer.Option(help="A trial number or a cohort to add.")
    ] = None,
    cites: Annotated[
        list[str] | None,
        typer.Option(metavar="IDENTIFIER", help="An identifier in a document's references."),
    ] = None,
    remove: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VALUE",
            help="An identifier, study, reference or rested-on source's id to take out.",
        ),
    ] = None,
    propose: Annotated[
        bool, typer.Option("--propose", help="Leave it in the queue, for a curator to accept.")
    ] = False,
    attribute: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="An attribute to set.")
    ] = None,
) -> None:
    """Add later knowledge to a record, such as its authors, its text or what it copied."""
    text = read_text(text_file) if text_file else None
    act(
        lambda kb: kb.amend(
            id_of(kb, target),
            reason,
            dry_run=act.dry_run,
            sources=ids_of(kb, source, "source"),
            parents=ids_of(kb, parent, "evidence"),
            rests_on_names=rests_on or (),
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
        )
    )


@app.command()
def same_origin(act: Act, members: Targets, reason: Reason) -> None:
    """Record that sources or documents are one origin: an alias, a reprint."""
    act(lambda kb: kb.same_origin(ids_of(kb, members, *_ORIGINS), reason, dry_run=act.dry_run))


@app.command()
def distinct(
    act: Act,
    one: Annotated[str, typer.Argument(help="A source, a document or a claim.")],
    other: Annotated[str, typer.Argument(help="The one that it is alike to.")],
    reason: Reason,
) -> None:
    """Record that two sources or documents are not one origin, or dismiss a pair of claims."""
    types = (*_ORIGINS, "claim")
    act(
        lambda kb: kb.distinct(
            id_of(kb, one, *types), id_of(kb, other, *types), reason, dry_run=act.dry_run
        )
    )


@app.command()
def accept(act: Act, ids: Targets, reason: Reason) -> None:
    """Put proposals in force, or agree with an AI's citations, or all those on a claim.

    To decline one, retract it.
    """
    types = ("amend", "notice", "transition", "citation", "claim")
    act(lambda kb: kb.accept(ids_of(kb, ids, *types), reason, dry_run=act.dry_run))


@app.command()
def retract(
    act: Act,
    ids: Targets,
    reason: Reason,
    issued_at: Annotated[
        str | None, typer.Option(metavar="DATE", help="When its publisher retracted it.")
    ] = None,
) -> None:
    """Withdraw records, and show the evidence and claims that this affects."""
    act(lambda kb: kb.retract(ids_of(kb, ids), reason, issued_at=issued_at, dry_run=act.dry_run))


@app.command()
def reinstate(act: Act, ids: Targets, reason: Reason) -> None:
    """Undo retractions."""
    act(lambda kb: kb.reinstate(ids_of(kb, ids), reason, dry_run=act.dry_run))


@app.command()
def undo(
    act: Act,
    revision: Annotated[int, typer.Argument(min=1, help="The revision that recorded them.")],
    reason: Reason,
) -> None:
    """Take back all the decisions that one command or form recorded."""
    from graph_kb import InputError

    def write(kb: "KnowledgeBase") -> "Outcome":
        latest = kb.decisions(before=revision + 1, limit=1)
        if not latest or latest[0].revision.number != revision:
            raise InputError(
                f"Revision {revision} holds no decision; `graph-kb history CLAIM` lists those that "
                "changed a claim. To take back an import, delete its rows and sync."
            )
        return kb.undo([each.id for each in latest[0].decisions], reason, dry_run=act.dry_run)

    act(write, list_actions=False)


@app.command()
def maintain(act: Act) -> None:
    """Archive the claims that have been candidates for over the policy's candidate_days."""
    act(lambda kb: kb.maintain(dry_run=act.dry_run))
