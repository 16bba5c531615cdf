"""Copies amendments and contradictions from a record to its successor.

These two state edges, so they are written again, as records of the engine's own. Everything else
that passes to a successor is worked out when it is read. `copies.py` keeps the copies in step.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from graph_kb.loading.facts import actions_on, out_of_force
from graph_kb.model.actions import Amend, Contradiction, Reinstate, Succession
from graph_kb.model.content import AUTO_PREFIX, stable_id
from graph_kb.model.graph import targets_of
from graph_kb.model.imported import dataset_of
from graph_kb.model.inherited import is_own_reporting_of_another, original_of
from graph_kb.model.log import Entry
from graph_kb.store.overlay import Overlay
from graph_kb.writing.detection import contradiction_id

# A source or a document is one origin with its successor, and needs no copies.
_INHERITING_TYPES = ("evidence", "claim", "citation")


def inherited_actions(overlay: Overlay) -> list[Amend | Contradiction]:
    """The copies that the batch calls for, by a succession or by a new action on an old form."""
    new = overlay.new_actions
    accepted = overlay.entries([each.target for each in new if isinstance(each, Reinstate)])
    fresh = {
        record.id: record
        for record in (*new, *(entry.record for entry in accepted.values()))
        if isinstance(record, Succession | Amend | Contradiction)
    }
    actions = actions_on_all_forms(overlay, {id for r in fresh.values() for id in targets_of(r)})
    successions = [e.record for e in actions if isinstance(e.record, Succession)]
    if not successions:
        return []
    dropped = out_of_force(overlay, [entry.record.id for entry in actions])
    forms = overlay.entries({id for each in successions for id in targets_of(each)})
    held: dict[str, list[Amend | Contradiction]] = defaultdict(list)
    for record in (e.record for e in actions if isinstance(e.record, Amend | Contradiction)):
        for id in targets_of(record):
            held[id].append(record)
    copies: dict[str, Amend | Contradiction] = {}
    for succession in (s for s in successions if s.id not in dropped and _inherits(s, forms)):
        for action in list(held[succession.target]):
            is_due = succession.id in fresh or action.id in fresh or action.id in copies
            if not is_due or action.id in dropped or dataset_of(action):
                continue
            old, edited = (forms[id].record for id in (succession.target, succession.successor))
            if isinstance(action, Amend) and is_own_reporting_of_another(action, old, edited):
                continue
            for copy in _copied(action, succession):
                if not any(_says_the_same(copy, other) for other in held[succession.successor]):
                    copies[copy.id] = copy
                    for id in targets_of(copy):
                        held[id].append(copy)
    return list(copies.values())


def actions_on_all_forms(overlay: Overlay, ids: Collection[str]) -> list[Entry]:
    """The actions on these records and on their earlier and later forms, oldest first."""
    actions: dict[str, Entry] = {}
    seen: set[str] = set()
    while ids:
        seen.update(ids)
        actions |= (found := actions_on(overlay, ids))
        successions = (e.record for e in found.values() if isinstance(e.record, Succession))
        ids = {id for each in successions for id in targets_of(each)} - seen
    return sorted((entry for entry in actions.values() if not entry.erased), key=lambda e: e.order)


def _inherits(succession: Succession, forms: Mapping[str, Entry]) -> bool:
    """Whether a succession passes actions on. One that validation will refuse does not."""
    old, new = forms.get(succession.target), forms.get(succession.successor)
    return bool(old and new and old.record.type == new.record.type in _INHERITING_TYPES)


def _copied(
    action: Amend | Contradiction, succession: Succession
) -> Iterator[Amend | Contradiction]:
    successor, original = succession.successor, original_of(action)
    # The original's reason is left out, so that redacting it leaves none of it.
    reason = "It was decided before an edit, and still holds."
    if isinstance(action, Contradiction):
        if (rival := action.other_than(succession.target)) != successor:
            claims = [rival, successor]
            id = contradiction_id(*claims)
            yield Contradiction(id=id, claims=claims, reason=reason, copy_of=original)
        return
    yield replace(
        action,
        id=stable_id(f"{AUTO_PREFIX}amend:", original, successor),
        target=successor,
        reason=reason,
        parents=[parent for parent in action.parents if parent != successor],
        proposed=False,
        copy_of=original,
    )


def _says_the_same(one: Amend | Contradiction, other: Amend | Contradiction) -> bool:
    if isinstance(one, Amend) and isinstance(other, Amend):
        # Equal amendments each get a copy: their writers, order and retractions may differ.
        is_related = original_of(one) == original_of(other)
        is_original = other.id == original_of(one)
        return (
            one.id == other.id or is_original or (is_related and one.changes() == other.changes())
        )
    return isinstance(one, Contradiction) and getattr(other, "claims", None) == one.claims
