"""Reads a page of the log of decisions, and works out what undoes some of them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import cast

from graph_kb.analysis.decisions.selection import (
    as_decisions,
    by_revision,
    concerning,
    in_store,
    is_decision,
)
from graph_kb.analysis.decisions.undoing import DecisionState, PlannedAction, fate_of
from graph_kb.analysis.decisions.wording import Wording, describe
from graph_kb.counting.facts import Facts
from graph_kb.errors import InputError
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Action, Amend
from graph_kb.model.actors import Actor
from graph_kb.model.graph import links_of
from graph_kb.model.log import Entry, Revision
from graph_kb.model.permissions import retraction_barrier
from graph_kb.model.records import Located
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.writing.rules.roles import HUMAN_ONLY
from graph_kb.writing.submission import new_action


@dataclass(frozen=True, slots=True)
class Decision:
    """One thing that someone decided, and what has become of it. `undo` takes its `id`."""

    id: str
    wording: Sequence[Wording]
    reason: str
    state: DecisionState
    # The action that undid, declined or replaced it.
    ended_by: Entry | None
    # What undoing it does, where that is more or less than to restore what was.
    caveat: str
    _undo: PlannedAction | None
    # The record that the undoing would retract, with the actions on it.
    _retracted: tuple[Entry, Sequence[Entry]] | None

    __repr__ = brief_repr

    @property
    def text(self) -> str:
        """What was decided, such as: Merged “Lee A” and “Ann Lee”."""
        return "".join(each.text for each in self.wording)

    def may_be_undone_by(self, actor: Actor) -> bool:
        """Whether it can be undone, and by someone with this name and role."""
        if self._retracted:
            entry, actions = self._retracted
            return not retraction_barrier(actor, entry.record, entry.actor, actions)
        if self._undo is None or not actor.is_at_least("curator"):
            return False
        return actor.kind == "human" or self._undo.type not in HUMAN_ONLY


@dataclass(frozen=True, slots=True)
class DecisionGroup:
    """The decisions that were written together. `decisions` may be only the first of `total`."""

    revision: Revision
    decisions: Sequence[Decision]
    total: int

    __repr__ = brief_repr


def read_decisions(
    context: ReadContext, about: str | None, before: int | None, limit: int, each: int | None
) -> list[DecisionGroup]:
    last = context.view.revision if before is None else min(before - 1, context.view.revision)
    found: Iterable[list[Entry]]
    if about is None:
        found = in_store(context, last)
    else:
        entries = concerning(context, context.require(about).record)
        found = by_revision(entry for entry in entries if entry.revision.number <= last)
    groups = [as_decisions(context, entries) for entries in islice(found, limit)]
    facts = _facts_on(context, [e for group in groups for one in group[:each] for e in one])
    return [
        DecisionGroup(
            group[0][0].revision, [_decision(context, facts, d) for d in group[:each]], len(group)
        )
        for group in groups
    ]


def _facts_on(context: ReadContext, entries: Collection[Entry]) -> Facts:
    """With every record that they name, directly or through the action that they are about."""
    view, ids = context.view, {entry.record.id for entry in entries}
    latest = [entry.record for entry in entries]
    while latest:
        named = {id for record in latest for _, id in links_of(record)}
        named.update(id for record in latest if isinstance(record, Amend) for id in record.remove)
        found = view.entries(named - ids)
        ids.update(found)
        latest = [entry.record for entry in found.values() if isinstance(entry.record, Action)]
    return context.facts(ids)


def _decision(context: ReadContext, facts: Facts, entries: Sequence[Entry]) -> Decision:
    fates = [fate_of(context, facts, entry) for entry in entries]
    fate, retracted = next((each for each in fates if each.undo), fates[0]), None
    if fate.undo and fate.undo.type == "retract":
        target = fate.undo.fields["target"]
        retracted = facts.entries[target], facts.actions_on(target)
    record = cast(Action, entries[0].record)
    return Decision(
        id=record.id,
        wording=describe(facts, [entry.record for entry in entries]),
        reason="" if entries[0].erased else record.reason,
        state=fate.state,
        ended_by=fate.ended_by,
        caveat=fate.caveat,
        _undo=fate.undo,
        _retracted=retracted,
    )


def undoing(context: ReadContext, ids: Collection[str], reason: str) -> list[Located]:
    """The actions that undo those of these decisions that still stand or wait."""
    stored = context.view.entries(ids)
    given = [stored.get(id) or context.require(id) for id in ids]
    for entry in given:
        if not is_decision(entry.record):
            raise InputError(f"{entry.record.id!r} is no decision; give an id from `decisions`.")
    entries = [entry for decision in as_decisions(context, given) for entry in decision]
    facts = _facts_on(context, entries)
    # The last is undone first, so that an appeal is open again after its claim is closed again.
    fates = [fate_of(context, facts, entry) for entry in reversed(entries)]
    if steps := {repr(fate.undo): fate.undo for fate in fates if fate.undo}:
        return [new_action(type, reason, fields) for type, fields in steps.values()]
    if any(fate.state is DecisionState.STANDING for fate in fates):
        raise InputError("Erasing is for good, and a policy is undone by setting it again.")
    raise InputError("This is already undone or replaced, so nothing was written.")
