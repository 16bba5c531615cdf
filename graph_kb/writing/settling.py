"""Turns a curator's decisions on likenesses into the actions of one batch."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from graph_kb.algorithms.graphs import Partition
from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.counting.likeness.rule import rule_of
from graph_kb.errors import InputError
from graph_kb.loading.context import ReadContext
from graph_kb.model.actions import Distinct
from graph_kb.model.policy import LikenessKind
from graph_kb.model.records import Located
from graph_kb.model.scalars import normal_id
from graph_kb.presentation.labels import as_given
from graph_kb.text.studies import AUTHOR_CONFIRMATION, is_confirmation
from graph_kb.writing.confirmations import confirmations_of
from graph_kb.writing.submission import new_action


@dataclass(frozen=True, slots=True)
class Settlement:
    """A decision on a likeness: its members are one origin (`same`), or are not."""

    kind: LikenessKind
    one: str
    other: str
    same: bool
    # Why, where that differs from the reason of the whole batch.
    reason: str | None = None
    # For a group: its members after the first two, and its `group`.
    rest: Sequence[str] = ()
    group: str | None = None

    @property
    def members(self) -> tuple[str, ...]:
        """`one`, `other` and the `rest`."""
        return self.one, self.other, *self.rest


def settling_actions(
    context: ReadContext, settlements: Collection[Settlement], reason: str
) -> Iterator[Located]:
    """The actions that record these decisions, except those that are already in force."""
    decided = _each_once(settlements)
    members = {id for ids, _ in decided for id in ids}
    facts = context.facts(members)
    for id in sorted(members - facts.entries.keys()):
        context.require(id)
    group_of = Identities(facts).group_of
    merged: Partition[str] = Partition()
    tied: list[set[str]] = []
    for ids, each in decided:
        if each.same and _can_merge(facts, each.kind, *ids):
            if len({merged.find(group_of(id)) for id in ids}) > 1:
                merged.join_all(map(group_of, ids))
                yield new_action("same_origin", each.reason or reason, {"members": ids})
        elif each.same and not is_confirmed(facts, each.kind, *ids):
            tied += [set(ids)] if each.rest else []
            for id, field, value in _ties(facts, each.kind, *ids):
                yield new_action("amend", each.reason or reason, {"target": id, field: [value]})
    for ids, each in decided:
        if each.same:
            continue
        if (
            len({merged.find(group_of(id)) for id in ids}) == 1
            or is_confirmed(facts, each.kind, *ids)
            or any(group.issuperset(ids) for group in tied)
        ):
            named = [as_given(facts.record(id)) for id in ids[:2]] + ["the rest"] * bool(each.rest)
            raise InputError(
                f"{' and '.join(named)} cannot be distinct, since other decisions or an identifier "
                "make them one origin; change those first."
            )
        if not _is_parted(facts, ids, each.group):
            fields = {"members": ids, **({"group": each.group} if each.group else {})}
            yield new_action("distinct", each.reason or reason, fields)


def _each_once(settlements: Collection[Settlement]) -> list[tuple[list[str], Settlement]]:
    """The decisions without repeats, each with its members' ids in order."""
    found: dict[tuple[tuple[str, ...], str | None], Settlement] = {}
    for each in settlements:
        if each.rest and not each.group:
            raise InputError("A decision on more than two records needs its likeness's `group`.")
        key = tuple(sorted(map(normal_id, each.members))), each.group
        if found.setdefault(key, each).same != each.same:
            raise InputError(f"{each.one!r} and {each.other!r} are given as both; choose one.")
    return [(list(ids), each) for (ids, _), each in found.items()]


def _can_merge(facts: Facts, kind: LikenessKind, *members: str) -> bool:
    return all(facts.record(id).type == rule_of(LikenessKind(kind)).merges for id in members)


def _ties(facts: Facts, kind: LikenessKind, *members: str) -> list[tuple[str, str, str]]:
    """What joins these records and nothing else: for each to amend, the field and its new value."""
    sources = [id for id in members if facts.record(id).type == "source"]
    if len(sources) == 1:
        return [(id, "rests_on", sources[0]) for id in members if id not in sources]
    of_origin, of_author = confirmations_of(members)
    return [
        (id, "studies", of_author if kind == LikenessKind.NAME else of_origin) for id in members
    ]


def is_confirmed(facts: Facts, kind: LikenessKind, *members: str) -> bool:
    """Whether a curator has tied records that cannot be merged, so that this likeness is moot.

    One author in common does not make them one study.
    """
    records = [facts.record(id) for id in members]
    sources = [each.id for each in records if each.type == "source"]
    if len(sources) == 1:
        reports = (each for each in records if each.type != "source")
        return all(sources[0] in getattr(each, "rests_on", ()) for each in reports)
    shared: set[str] = set.intersection(*(set(getattr(each, "studies", ())) for each in records))
    return any(
        kind != LikenessKind.STUDY or not tie.startswith(AUTHOR_CONFIRMATION)
        for tie in filter(is_confirmation, shared)
    )


def _is_parted(facts: Facts, members: Sequence[str], group: str | None) -> bool:
    """Whether a `distinct` stands for them all that is newer than any edit of them."""
    edits = (each.order for id in members for each in facts.actions_on(id, "succession"))
    edited = max(edits, default=(0, 0))
    return any(
        isinstance(ruling := each.record, Distinct)
        and ruling.group in (None, group)
        and set(members).issubset(ruling.members)
        and each.order > edited
        for each in facts.standing_actions_on(members[0], "distinct")
    )
