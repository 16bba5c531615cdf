"""Takes back a citing or a dismissing, with all that was written only for it."""

from collections.abc import Collection

from graph_kb.counting.facts import Facts
from graph_kb.counting.workflow import Workflows
from graph_kb.errors import InputError
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import standing_edges
from graph_kb.model.actions import Dismissal, Reinstate, Transition
from graph_kb.model.content import Citation
from graph_kb.model.graph import CITATION_EDGES
from graph_kb.model.imported import dataset_of
from graph_kb.model.inherited import tracings_among
from graph_kb.model.records import Located
from graph_kb.model.verdict import Status
from graph_kb.writing.submission import new_action

_UNDONE = "Undone by its writer."
_WRITTEN_AGAIN = "Written again, after it was undone."


def undoing_actions(context: ReadContext, revision: int) -> list[Located]:
    """Retractions of what a revision cited, dismissed and traced, as far as it still stands.

    A claim that the revision wrote is archived, unless it has been cited or acted on since.
    """
    is_stored = 0 < revision <= context.view.revision
    ids = context.store.log.manifests([revision])[revision] if is_stored else []
    facts = context.facts(ids)
    added = [facts.entries[id].record for id in ids]
    judged = [each.id for each in added if isinstance(each, Citation | Dismissal)]
    # To cite again what a curator had retracted reinstates it.
    reinstated = [each.target for each in added if isinstance(each, Reinstate)]
    again = [id for id in reinstated if isinstance(facts.record(id), Citation)]
    if not (judged or again) or any(map(dataset_of, added)):
        raise InputError(
            f"Revision {revision} is not one that cited or dismissed by hand; to take back an "
            "import's rows, delete them and sync."
        )
    made = (*judged, *again, *tracings_among(added))
    standing = [id for id in made if facts.stands_or_waits(id)]
    # A citation that is undone is only history, and anyone may make it again.
    dropped = {each.id for each in added if isinstance(each, Citation)}
    actions = [
        new_action("retract", _UNDONE, {"target": id, "dropped": id in dropped}) for id in standing
    ]
    written = [each.id for each in added if each.type == "claim"]
    written += [e.claim for e in added if isinstance(e, Transition) and e.reason == _WRITTEN_AGAIN]
    return actions + [
        new_action("transition", _UNDONE, {"claim": id, "status": "archived"})
        for id in written
        if standing and _is_unused(context, facts, id, revision, standing)
    ]


def _is_unused(
    context: ReadContext, facts: Facts, claim: str, revision: int, leaving: Collection[str]
) -> bool:
    view = context.view
    resting = standing_edges(view, view.edges([claim], (*CITATION_EDGES, "RELIES_ON"), "in"))
    is_acted_on = any(each.revision.number > revision for each in facts.actions_on(claim))
    return not is_acted_on and {edge.via for edge in resting}.issubset(leaving)


def undone_claims(context: ReadContext, claims: Collection[str]) -> set[str]:
    """Those of these claims that an undoing has archived."""
    verdicts = context.view.verdicts(claims) if claims else {}
    if not (archived := [id for id, each in verdicts.items() if each.status is Status.ARCHIVED]):
        return set()
    workflows = Workflows(context.facts(archived))
    last = ((id, workflows.of(id).transition) for id in archived)
    return {id for id, entry in last if entry and getattr(entry.record, "reason", "") == _UNDONE}


def reopening(claim: str) -> Located:
    """The action that brings back an undone claim."""
    return new_action("transition", _WRITTEN_AGAIN, {"claim": claim, "status": "candidate"})
