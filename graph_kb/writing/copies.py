"""Keeps an action and the copies that `inheritance.py` made of it in step, as one decision."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import TypeAlias

from graph_kb.algorithms.graphs import Partition
from graph_kb.loading.facts import actions_on, out_of_force
from graph_kb.model.actions import (
    Amend,
    Contradiction,
    Redact,
    Reinstate,
    Retract,
    Succession,
    Transfer,
)
from graph_kb.model.content import AUTO_PREFIX, stable_id
from graph_kb.model.graph import targets_of
from graph_kb.model.inherited import is_copy, original_of, unexported
from graph_kb.model.log import Entry
from graph_kb.model.records import Record
from graph_kb.store.overlay import Overlay
from graph_kb.writing.inheritance import actions_on_all_forms

_Switch: TypeAlias = Retract | Reinstate | Redact


def shared_switches(overlay: Overlay) -> list[_Switch]:
    """The batch's retractions, reinstatements and redactions, for the other forms of an action."""
    new = overlay.new_entries
    # An action that comes in this batch, as from an export, brings its own history.
    switches = [r for r in overlay.new_actions if isinstance(r, _Switch) and r.target not in new]
    actions = _actions_around(overlay, {switch.target for switch in switches})
    families = _families(entry.record for entry in actions if entry.record.id not in new)
    if not families:
        return []
    was_dropped = out_of_force(overlay, [entry.record.id for entry in actions])
    forms: Partition[str] = Partition()
    for entry in actions:
        if isinstance(entry.record, Succession) and entry.record.id not in was_dropped:
            forms.join_all(targets_of(entry.record))
    dropped = set(was_dropped)
    latest: dict[str, _Switch] = {}
    for switch in (each for each in switches if each.target in families):
        for id in _followers(switch, families[switch.target], forms, dropped):
            if not isinstance(latest.get(id), Redact):
                latest[id] = switch
                (dropped.discard if isinstance(switch, Reinstate) else dropped.add)(id)
    redacted = {switch.target for switch in switches if isinstance(switch, Redact)}
    return [
        type(switch)(
            id=stable_id(f"{AUTO_PREFIX}{switch.type}:", switch.id, id),
            target=id,
            reason="It follows the same decision on another form of the record.",
        )
        for id, switch in latest.items()
        if id not in redacted
        and (isinstance(switch, Redact) or (id in dropped) != (id in was_dropped))
    ]


def _followers(
    switch: _Switch, family: Collection[Record], forms: Partition[str], dropped: set[str]
) -> list[str]:
    """The forms of an action, original or copied, to which a switch on one of them applies."""
    target = next(each for each in family if each.id == switch.target)
    if is_copy(target):
        # Once a succession is retracted, a ruling on its copy says nothing of the original.
        about = set(map(forms.find, targets_of(target)))
        return [each.id for each in family if set(map(forms.find, targets_of(each))) == about]
    duplicates = {each.id for each in family if each is not target and not is_copy(each)}
    if duplicates - dropped and not isinstance(switch, Reinstate):
        return [target.id]
    return [each.id for each in family if each.id not in duplicates]


def shared_ai_marks(overlay: Overlay) -> list[Transfer]:
    """Transfers that mark as AI-written the engine's copies of actions that an AI wrote."""
    new = overlay.new_actions
    touched = {each.id for each in new if isinstance(each, Amend) and is_copy(each)}
    touched |= {each.target for each in new if isinstance(each, Transfer) and each.written_by_ai}
    actions = [e for e in _actions_around(overlay, touched) if isinstance(e.record, Amend)]
    families = _families(entry.record for entry in actions)
    if not families:
        return []
    on_them = actions_on(overlay, families.keys()).values()
    marks = [e.record for e in on_them if isinstance(e.record, Transfer) and e.record.written_by_ai]
    lifted = out_of_force(overlay, [mark.id for mark in marks])
    by_ai = {entry.record.id for entry in actions if entry.actor.kind == "ai"}
    by_ai |= {mark.target for mark in marks if mark.id not in lifted}
    marked = {mark.target for mark in marks}
    return [
        Transfer(
            id=stable_id(f"{AUTO_PREFIX}transfer:", record.id),
            target=record.id,
            written_by_ai=True,
            reason=f"An AI wrote {original_of(record)}.",
        )
        for record in (entry.record for entry in actions)
        if is_copy(record) and original_of(record) in by_ai and record.id not in marked
    ]


def _actions_around(overlay: Overlay, ids: Collection[str]) -> list[Entry]:
    """The actions on every form of what the amendments and contradictions among these name."""
    records = (entry.record for entry in overlay.entries(ids).values()) if ids else ()
    named = {id for r in records if isinstance(r, Amend | Contradiction) for id in targets_of(r)}
    return actions_on_all_forms(overlay, named)


def _families(records: Iterable[Record]) -> dict[str, list[Record]]:
    """For each action that is a copy or has one: the original and all its copies."""
    copyable = [each for each in records if isinstance(each, Amend | Contradiction)]
    # Contradictions of the same two claims share their copies.
    pairs = {unexported(r.id): tuple(r.claims) for r in copyable if isinstance(r, Contradiction)}
    groups: dict[Hashable, list[Record]] = defaultdict(list)
    for record in copyable:
        original = original_of(record)
        groups[pairs.get(original, original)].append(record)
    families = (group for group in groups.values() if any(map(is_copy, group)))
    return {record.id: family for family in families for record in family}
