"""Refuses a decision on a matter that was decided since its writer last looked."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

from graph_kb.errors import InputError
from graph_kb.loading.facts import neighbours, out_of_force
from graph_kb.model import actions
from graph_kb.model.actors import POLICY_ACTOR
from graph_kb.model.graph import targets_of
from graph_kb.model.log import Entry
from graph_kb.model.permissions import is_proposal
from graph_kb.store.protocol import View
from graph_kb.writing.confirmations import confirmation_in, confirmations_of


def refuse_if_decided(view: View, new: Iterable[Entry], seen: int) -> None:
    """Raise if a revision after `seen` has a standing action on the matter of a new one."""
    mine = [entry for entry in new if entry.actor != POLICY_ACTOR]
    matters = {matter for entry in mine for matter in _matters(entry)}
    targets = {id for entry in mine for id in targets_of(entry.record)}
    rivals = {
        id: entry
        for id, entry in view.entries(neighbours(view, targets, ["TARGETS"], "in")).items()
        if entry.revision.number > seen
        and entry.actor != POLICY_ACTOR
        and not matters.isdisjoint(_matters(entry))
    }
    decided = [id for id, entry in rivals.items() if not is_proposal(entry.record)]
    if standing := rivals.keys() - out_of_force(view, decided):
        names = ", ".join(sorted({rivals[id].actor.name for id in standing}))
        raise InputError(
            f"This was already decided, by {names}, after you opened it. Nothing was written; "
            "open it again to see how it stands."
        )


def _matters(entry: Entry) -> Iterator[Hashable]:
    """What an action settles. Of two actions that share a matter, one repeats or overrules."""
    match record := entry.record:
        case _ if is_proposal(record):
            # It settles nothing, so only the very same proposal is a repeat.
            yield repr(replace(record, id="proposal"))
        case actions.SameOrigin() | actions.Distinct() | actions.Contradiction():
            yield from confirmations_of(targets_of(record))
        case actions.Transition():
            yield "status", record.claim
            if record.superseded_by:
                yield from confirmations_of([record.claim, record.superseded_by])
        case actions.Review():
            yield "review", record.claim
        case actions.Retract() | actions.Reinstate() | actions.Acceptance():
            yield "force", record.target
        case actions.Amend() if tie := confirmation_in(record):
            yield tie
        case actions.Amend():
            # Lists and attributes are added to, so only the same addition is a repeat.
            for field, value in record.changes().items():
                yield record.target, field, repr(value) if isinstance(value, tuple | dict) else ""
        case actions.Challenge() | actions.Confirm():
            yield record.type, record.claim, entry.actor.name, record.reason
