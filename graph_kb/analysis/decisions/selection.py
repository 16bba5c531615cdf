"""Which records are decisions, and which of those concern a claim or another record."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from graph_kb.algorithms.graphs import distances
from graph_kb.counting.identities import Identities
from graph_kb.counting.keys import dismissal_key
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import filed_under, neighbours, versions_of
from graph_kb.model.actions import Action, Amend, Reinstate, Retract
from graph_kb.model.content import AUTO_PREFIX
from graph_kb.model.graph import CITATION_EDGES, SOURCE_EDGES, links_of
from graph_kb.model.imported import dataset_of, is_dropping, is_imported
from graph_kb.model.inherited import is_copy, unexported
from graph_kb.model.log import Entry
from graph_kb.model.records import ACTION_TYPES, Record
from graph_kb.writing.confirmations import confirmation_in

_TYPES = tuple(type for type in ACTION_TYPES if type != "transfer")
_REVISIONS_AT_ONCE = 200


def is_decision(record: Record) -> bool:
    """Whether it is an action that someone chose, unlike the engine's and an import's own."""
    if record.type not in _TYPES or _is_automatic(record.id) or is_copy(record):
        return False
    if isinstance(record, Amend):
        return record.proposed or not is_imported(record)
    if isinstance(record, Retract):
        return not is_dropping(record)
    return dataset_of(record) is None


def _is_automatic(id: str) -> bool:
    return unexported(id).startswith(AUTO_PREFIX)


def in_store(context: ReadContext, last: int) -> Iterator[list[Entry]]:
    """The decisions of each revision that has any, from `last` backwards.

    It reads lists of ids, and no record but the actions of the revisions that are reached.
    """
    actions = {id for id in context.view.ids(_TYPES) if not _is_automatic(id)}
    while actions and last > 0:
        numbers = range(last, max(0, last - _REVISIONS_AT_ONCE), -1)
        manifests = context.store.log.manifests(numbers)
        for number in numbers:
            if ids := actions.intersection(manifests.get(number, ())):
                actions -= ids
                yield from by_revision(context.view.entries(ids).values())
        last -= _REVISIONS_AT_ONCE


def by_revision(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The decisions among some entries, in one list for each revision, the newest first."""
    grouped = defaultdict(list)
    for entry in sorted(entries, key=lambda each: each.order):
        if is_decision(entry.record):
            grouped[entry.revision.number].append(entry)
    return list(grouped.values())[::-1]


def concerning(context: ReadContext, subject: Record) -> list[Entry]:
    """The actions on a record, and on those actions. A claim has those on all that is behind it."""
    find = _behind_claim if subject.type == "claim" else _around_record
    return find(context, subject.id)


def _behind_claim(context: ReadContext, claim: str) -> list[Entry]:
    view = context.view
    forms = [claim, *context.facts([claim]).predecessors(claim)]
    resolver = context.assessor(forms, neutral=True).resolver
    facts, identities = resolver.facts, resolver.identities

    def bearing(id: str) -> Iterator[str]:
        record = facts.entries[id].record
        yield from (action.record.id for action in facts.actions_on(id))
        if id in forms:
            yield from (citation.id for citation in facts.citations_of(id))
        if record.type in ("source", "document"):
            yield from identities.members(id)
        if record.type == "document":
            yield from (notice.id for notice in identities.notices(id))
            yield from (notice.id for notice in identities.notices_with_title_of(id))
        # The other record of a pair, such as a rival claim, has decisions of its own.
        if isinstance(record, Amend) or not isinstance(record, Action):
            yield from (named for _, named in links_of(record) if named in facts.entries)
            yield from facts.predecessors(id)

    dismissals = filed_under(view, [dismissal_key(id) for id in forms])
    reached = [facts.entries[id] for id in distances(forms, bearing)]
    return [*reached, *_with_actions(context, dismissals)]


def _around_record(context: ReadContext, id: str) -> list[Entry]:
    """The actions on a record, and on its turns, its quotes and their citations."""
    view, facts = context.view, context.facts([id])
    ids = versions_of(view, [id, *facts.predecessors(id)])
    found = {
        edge.via
        for edge in view.edges(ids, (*SOURCE_EDGES, "DERIVED_FROM"), "in")
        if edge.via != edge.source
    }
    if facts.entries[id].record.type == "document":
        ids |= neighbours(view, ids, ["TURN_OF"], "in")
        found.update(notice.id for notice in Identities(facts).notices(id))
        dismissals = view.entries(view.ids(["dismissal"])).values()
        found.update(e.record.id for e in dismissals if getattr(e.record, "document", None) in ids)
        ids |= neighbours(view, ids, ["QUOTES"], "in")
    found.update(edge.via for edge in view.edges(ids, CITATION_EDGES, "out"))
    return _with_actions(context, ids | found)


def _with_actions(context: ReadContext, ids: Collection[str]) -> list[Entry]:
    found = latest = set(ids)
    while latest := neighbours(context.view, latest, ["TARGETS"], "in") - found:
        found = found | latest
    return list(context.view.entries(found).values())


def as_decisions(context: ReadContext, entries: Collection[Entry]) -> list[list[Entry]]:
    """The entries of each decision, in order.

    There is one, but for a confirmed likeness, which amends both records, and for its undoing. So
    the other half is added where it is missing.
    """
    ties = _ties(context, entries)
    halved = {tie[0] for tie in ties.values()}
    known = {entry.record.id: entry for entry in entries}
    if halved:
        written = (id for ids in context.store.log.manifests(halved).values() for id in ids)
        beside = context.view.entries([id for id in written if id not in known])
        wanted = set(ties.values())
        for id, tie in _ties(context, beside.values()).items():
            if tie in wanted and is_decision(beside[id].record):
                ties[id], known[id] = tie, beside[id]
    grouped: dict[object, list[Entry]] = defaultdict(list)
    for entry in sorted(known.values(), key=lambda each: each.order):
        grouped[ties.get(entry.record.id, entry.record.id)].append(entry)
    return list(grouped.values())


def _ties(context: ReadContext, entries: Collection[Entry]) -> dict[str, tuple[int, str, str]]:
    """For each action that confirms a likeness or undoes that: a key that its partner shares."""
    switches = (e.record for e in entries if isinstance(e.record, Retract | Reinstate))
    target_of = {each.id: each.target for each in switches}
    targets = context.view.entries(set(target_of.values()))
    found: dict[str, tuple[int, str, str]] = {}
    for entry in entries:
        record = entry.record
        subject = targets[target_of[record.id]].record if record.id in target_of else record
        if tie := confirmation_in(subject):
            found[record.id] = entry.revision.number, record.type, tie
    return found
