"""The actions that accept, retract or uphold a record, which depend on its type and its state."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from graph_kb.analysis.decisions.undoing import PlannedAction, status_after
from graph_kb.analysis.unchecked import unchecked_stances
from graph_kb.counting.workflow import Workflows, appeals_against
from graph_kb.errors import InputError
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Challenge
from graph_kb.model.actors import Actor
from graph_kb.model.log import Entry
from graph_kb.model.records import Located, to_fields
from graph_kb.model.verdict import Coherence, Status, is_closed
from graph_kb.presentation.labels import as_given
from graph_kb.writing.submission import new_action

# The attribute that says of an action whether it upholds a "challenge" or an "appeal".
UPHOLDS = "upholds"


def accepting(
    context: ReadContext, actor: Actor, ids: Sequence[str], reason: str
) -> Iterator[Located]:
    """A proposal is reinstated. A citation, or each unchecked one of a claim, is accepted."""
    facts = context.facts(ids)
    for id in ids:
        type = facts.record(id).type if id in facts.entries else None
        if type == "claim":
            for each in unchecked_stances(context, id):
                yield new_action("acceptance", reason, {"target": each.id})
        elif type == "citation":
            own = (e for e in facts.standing_actions_on(id, "acceptance") if e.actor == actor)
            yield _again(next(own, None)) or new_action("acceptance", reason, {"target": id})
        elif type in ("source", "document", "evidence", "algorithm"):
            # Accepting is reinstating, which would bring a retracted one back.
            name = as_given(facts.record(id))
            raise InputError(
                f"{name} is no proposal, citation or claim; to undo a retraction, reinstate it."
            )
        else:
            yield new_action("reinstate", reason, {"target": id})


def retracting(
    context: ReadContext,
    actor: Actor,
    ids: Sequence[str],
    reason: str,
    issued_at: datetime | str | None,
) -> Iterator[Located]:
    """A claim is rejected, unless that is done or proposed. Anything else is retracted."""
    entries = context.view.entries(ids)
    claims = {id for id, entry in entries.items() if entry.record.type == "claim"}
    workflows = Workflows(facts := context.facts(claims))
    for id in ids:
        if id not in claims:
            yield new_action("retract", reason, {"target": id, "issued_at": issued_at})
            continue
        own = (each for each in facts.actions_on(id, "transition") if each.actor == actor)
        moves = [workflows.of(id).transition, *(e for e in own if facts.is_pending(e.record.id))]
        done = next((e for e in moves if e and getattr(e.record, "status", "") == "rejected"), None)
        yield _again(done) or new_action("transition", reason, {"claim": id, "status": "rejected"})


def _again(stored: Entry | None) -> Located | None:
    """Submitting a stored action writes nothing, and names it in the outcome."""
    return Located(to_fields(stored.record), stored.record.type) if stored else None


def upholding(context: ReadContext, challenge: str, reason: str) -> list[Located]:
    """Reject a challenged claim; or reopen a closed one, and end the appeals against it."""
    entry = context.require(challenge, "challenge")
    assert isinstance(entry.record, Challenge)
    facts = context.facts([entry.record.id])
    claim = facts.present_form(entry.record.claim)
    workflow = Workflows(facts).of(claim)
    appeals = appeals_against(facts, claim, workflow)
    if entry not in (appeals if workflow.closed else workflow.challenges):
        raise InputError("This challenge is already decided, so nothing was written.")
    if not workflow.closed:
        rejection = {"claim": claim, "status": "rejected"}
        return [
            new_action("transition", reason, {**rejection, "attributes": {UPHOLDS: "challenge"}})
        ]
    steps = [PlannedAction("retract", {"target": each.record.id}) for each in appeals]
    if is_closed(workflow.status, Coherence.SPECULATIVE):
        transitions = facts.standing_actions_on(claim, "transition")
        opening = (Status.CANDIDATE, Status.ACTIVE)
        while_open = [e for e in transitions if getattr(e.record, "status", None) in opening]
        steps.append(status_after(context, claim, while_open))
    if workflow.coherence is Coherence.FALSIFIED:
        steps.append(PlannedAction("review", {"claim": claim, "coherence": "speculative"}))
    return [
        new_action(type, reason, {**fields, "attributes": {UPHOLDS: "appeal"}})
        for type, fields in steps
    ]
