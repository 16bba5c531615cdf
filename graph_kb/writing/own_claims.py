"""Lets a contributor close or reopen their own claim. Any other transition becomes a proposal."""

from dataclasses import replace

from graph_kb.counting.facts import Facts
from graph_kb.loading.facts import gather
from graph_kb.model.actions import Transition
from graph_kb.model.actors import POLICY_ACTOR, Actor
from graph_kb.model.findings import Finding
from graph_kb.model.graph import CITATION_EDGES
from graph_kb.model.permissions import is_proposal
from graph_kb.model.policy import Policy
from graph_kb.store.protocol import View
from graph_kb.writing.intake import Intake

# To dispute a claim is not to build on it.
_DISPUTES = ("challenge", "contradiction")


def hold_back_transitions(view: View, intake: Intake, actor: Actor) -> None:
    """Mark as proposed the batch's transitions that are not the actor's to make."""
    given = [r for r in intake.records.values() if isinstance(r, Transition) and not r.proposed]
    if not (given and view.revision):
        return
    stored = view.entries([id for each in given for id in (each.id, each.claim)])
    for transition in given:
        if transition.id in stored:
            # A batch that is sent again is rewritten as it was the first time.
            was_proposed = is_proposal(stored[transition.id].record)
            intake.records[transition.id] = replace(transition, proposed=was_proposed)
        elif transition.claim in stored and (
            other := barrier_to_moving(view, transition.claim, actor)
        ):
            intake.records[transition.id] = replace(transition, proposed=True)
            message = f"{other}, so it becomes {transition.status} only if a curator accepts that."
            intake.report([Finding("PROPOSED", message, transition.id, severity="warning")])


def barrier_to_moving(view: View, claim: str, actor: Actor) -> str | None:
    """Why an actor may only propose a transition, as the start of a sentence; else None."""
    if actor.is_at_least("curator"):
        return None
    resting = {edge.via for edge in view.edges([claim], (*CITATION_EDGES, "RELIES_ON"), "in")}
    facts = Facts(gather(view, [claim, *resting], ancestors=False), Policy())
    if not (writer := facts.entries[claim].actor).is_same_as(actor):
        return f"The claim was written by {writer.name}"
    actions = [each.record for each in facts.actions_on(claim) if each.record.type not in _DISPUTES]
    standing = [
        id for id in (*sorted(resting), *(a.id for a in actions)) if not facts.is_retracted(id)
    ]
    # A curator who accepts a proposal has decided too.
    deciding = [a for each in actions for a in facts.actions_on(each.id, "reinstate")]
    for entry in (*map(facts.entries.__getitem__, standing), *deciding):
        if not (entry.actor.is_same_as(actor) or entry.actor == POLICY_ACTOR):
            return f"The claim has been built on by {entry.actor.name}"
    return None
