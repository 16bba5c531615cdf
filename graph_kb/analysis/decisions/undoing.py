"""Whether a decision still stands, and the actions that undo it."""

from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import Any, NamedTuple, cast

from graph_kb.counting.facts import Facts
from graph_kb.counting.workflow import Workflows, is_promotion, reads_as_disputed
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Reinstate, Retract, Review, Transition
from graph_kb.model.graph import is_retractable
from graph_kb.model.log import Entry
from graph_kb.model.permissions import is_proposal
from graph_kb.model.retractions import standing_retractions

_SWITCHES = ("retract", "reinstate")


class DecisionState(StrEnum):
    """What has become of a decision. Only a proposal is `waiting` or `declined`."""

    STANDING = auto()
    WAITING = auto()
    DECLINED = auto()
    UNDONE = auto()
    # A later status or review of the claim has taken its place.
    REPLACED = auto()


class PlannedAction(NamedTuple):
    """An action to write, without its reason."""

    type: str
    fields: Mapping[str, Any]


class Fate(NamedTuple):
    """A decision's state, with the action that ended it or else the one that would undo it."""

    state: DecisionState
    ended_by: Entry | None = None
    undo: PlannedAction | None = None
    # What the undoing does, where that is more or less than to restore what was.
    caveat: str = ""


def fate_of(context: ReadContext, facts: Facts, entry: Entry) -> Fate:
    record = entry.record
    if isinstance(record, Retract | Reinstate):
        return _of_switch(facts, entry, record.target)
    if facts.is_pending(record.id):
        return Fate(DecisionState.WAITING, undo=PlannedAction("retract", {"target": record.id}))
    if facts.is_retracted(record.id):
        ending = next(iter(standing_retractions(facts.actions_on(record.id))), None)
        is_declined = is_proposal(record) and not facts.actions_on(record.id, "reinstate")
        return Fate(DecisionState.DECLINED if is_declined else DecisionState.UNDONE, ending)
    if isinstance(record, Transition | Review):
        return _of_setting(context, facts, record)
    undo = PlannedAction("retract", {"target": record.id}) if is_retractable(record) else None
    return Fate(DecisionState.STANDING, undo=undo)


def _of_switch(facts: Facts, entry: Entry, target: str) -> Fate:
    """A retraction is undone by a reinstatement of any of the record's forms, and the reverse."""
    subject = facts.entries[target].record
    switches = facts.actions_on(target, *_SWITCHES)
    if subject.type == "evidence":
        switches = facts.decisions_on(
            [target, *facts.predecessors(target), *facts.successors(target)]
        )
    later = (e for e in switches if e.order > entry.order and e.record.type != entry.record.type)
    is_retraction = entry.record.type == "retract"
    standing = standing_retractions(switches)
    if not (is_retraction and entry in standing) and (ending := next(later, None)):
        return Fate(DecisionState.UNDONE, ending)
    if facts.is_redacted(target) or facts.entries[target].erased:
        return Fate(DecisionState.STANDING)
    caveat = ""
    if is_proposal(subject) and entry in switches[:1]:
        result = "accepted" if is_retraction else "declined"
        caveat = f"A proposal cannot wait again, so it is {result}."
    elif is_retraction and len(standing) > 1:
        caveat = "It was retracted more than once, and every retraction is undone."
    step = PlannedAction("reinstate" if is_retraction else "retract", {"target": target})
    return Fate(DecisionState.STANDING, undo=step, caveat=caveat)


def _of_setting(context: ReadContext, facts: Facts, record: Transition | Review) -> Fate:
    """A status or a review holds until the next, and is undone by setting the one before."""
    since = facts.in_force_since
    forms = [*facts.predecessors(record.claim), record.claim, *facts.successors(record.claim)]
    settings = (each for id in forms for each in facts.standing_actions_on(id, record.type))
    ordered = sorted(settings, key=lambda each: since(each.record.id))
    earlier = [e for e in ordered if since(e.record.id) < since(record.id)]
    later = [e for e in ordered if since(e.record.id) > since(record.id) and not is_promotion(e)]
    claim = facts.present_form(record.claim)
    if isinstance(record, Review):
        field, restoring = "coherence", coherence_after(facts, claim, earlier)
    else:
        field, restoring = "status", status_after(context, claim, earlier)
    if later:
        before = getattr(earlier[-1].record, field) if earlier else restoring.fields[field]
        is_undone = getattr(later[0].record, field) in (before, restoring.fields[field])
        return Fate(DecisionState.UNDONE if is_undone else DecisionState.REPLACED, later[0])
    if facts.is_redacted(claim):
        return Fate(DecisionState.STANDING)
    if is_proposal(record):
        return Fate(DecisionState.STANDING, undo=PlannedAction("retract", {"target": record.id}))
    caveat = f"The claim's {field} is set to {restoring.fields[field]}."
    if reads_as_disputed(restoring.fields[field], Workflows(facts).of(claim).challenges):
        caveat = "The claim's status is then disputed, since a challenge to it stands."
    return Fate(DecisionState.STANDING, undo=restoring, caveat=caveat)


def status_after(context: ReadContext, claim: str, transitions: Sequence[Entry]) -> PlannedAction:
    """The transition that gives a claim the status that these earlier ones left it with."""
    if transitions and not is_promotion(transitions[-1]):
        last = cast(Transition, transitions[-1].record)
        fields = {"status": last.status, "superseded_by": last.superseded_by}
        return PlannedAction("transition", {"claim": claim, **fields})
    # The engine promotes no claim that a person has moved, so its rule is applied here.
    verdict = context.view.verdicts([claim])[claim]
    is_active = transitions and verdict.support.independent >= context.policy.promote_at
    return PlannedAction(
        "transition", {"claim": claim, "status": "active" if is_active else "candidate"}
    )


def coherence_after(facts: Facts, claim: str, reviews: Sequence[Entry]) -> PlannedAction:
    """The review that gives a claim the coherence that these earlier ones left it with."""
    coherence = cast(Review, reviews[-1].record).coherence if reviews else "speculative"
    reviewed = reviews[-1].order if reviews else (0, 0)
    # A review answers the disputes before it, which the restored one had not.
    disputes = Workflows(facts).of(claim).disputes
    if coherence != "falsified" and any(
        facts.in_force_since(each.record.id) > reviewed for each in disputes
    ):
        coherence = "contested"
    return PlannedAction("review", {"claim": claim, "coherence": coherence})
