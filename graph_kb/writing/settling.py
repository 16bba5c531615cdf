"""Turns a curator's decisions on likenesses into the actions of one batch."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from graph_kb.algorithms.graphs import Partition
from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.counting.likeness.rule import rule_of
from graph_kb.errors import InputError
from graph_kb.loading.context import ReadContext
from graph_kb.model.graph import targets_of
from graph_kb.model.policy import LikenessKind
from graph_kb.model.records import Located
from graph_kb.model.scalars import normal_id
from graph_kb.presentation.labels import as_given
from graph_kb.writing.confirmations import confirmations_of
from graph_kb.writing.submission import new_action


@dataclass(frozen=True, slots=True)
class Settlement:
    """A decision on a likeness: its two members are one origin (`same`), or are not."""

    kind: LikenessKind
    one: str
    other: str
    same: bool
    # Why, where that differs from the reason of the whole batch.
    reason: str | None = None


def settling_actions(
    context: ReadContext, settlements: Collection[Settlement], reason: str
) -> Iterator[Located]:
    """The actions that record these decisions, except those that are already in force."""
    by_pair: dict[tuple[str, ...], Settlement] = {}
    for each in settlements:
        pair = tuple(sorted(map(normal_id, (each.one, each.other))))
        if by_pair.setdefault(pair, each).same != each.same:
            raise InputError(f"{each.one!r} and {each.other!r} are given as both; choose one.")
    members = {id for pair in by_pair for id in pair}
    facts = context.facts(members)
    for id in sorted(members - facts.entries.keys()):
        context.require(id)
    group_of = Identities(facts).group_of
    merged: Partition[str] = Partition()
    for (one, other), each in by_pair.items():
        if each.same and _can_merge(facts, each.kind, one, other):
            if merged.find(group_of(one)) != merged.find(group_of(other)):
                merged.join(group_of(one), group_of(other))
                yield new_action("same_origin", each.reason or reason, {"members": [one, other]})
        elif each.same and not is_confirmed(facts, each.kind, one, other):
            for id, field, value in _ties(facts, each.kind, one, other):
                yield new_action("amend", each.reason or reason, {"target": id, field: [value]})
    for (one, other), each in by_pair.items():
        if each.same:
            continue
        if merged.find(group_of(one)) == merged.find(group_of(other)) or is_confirmed(
            facts, each.kind, one, other
        ):
            both = " and ".join(as_given(facts.record(id)) for id in (one, other))
            raise InputError(
                f"{both} cannot be distinct, since other decisions or an identifier "
                "make them one origin; change those first."
            )
        if not _is_parted(facts, one, other):
            yield new_action("distinct", each.reason or reason, {"members": [one, other]})


def _can_merge(facts: Facts, kind: LikenessKind, *members: str) -> bool:
    return all(facts.record(id).type == rule_of(LikenessKind(kind)).merges for id in members)


def _ties(facts: Facts, kind: LikenessKind, *members: str) -> list[tuple[str, str, str]]:
    """What joins two records and nothing else: for each to amend, the field and its new value."""
    sources = [id for id in members if facts.record(id).type == "source"]
    if len(sources) == 1:
        return [(id, "rests_on", sources[0]) for id in members if id not in sources]
    of_origin, of_author = confirmations_of(members)
    return [
        (id, "studies", of_author if kind == LikenessKind.NAME else of_origin) for id in members
    ]


def is_confirmed(facts: Facts, kind: LikenessKind, one: str, other: str) -> bool:
    """Whether a curator has tied two records that cannot be merged, so that this likeness is moot.

    One author in common does not make them one study.
    """
    kinds = [kind] if kind == LikenessKind.STUDY else [LikenessKind.NAME, LikenessKind.STUDY]
    return any(
        all(value in getattr(facts.record(id), field, ()) for id, field, value in ties)
        for ties in (_ties(facts, each, one, other) for each in kinds)
    )


def _is_parted(facts: Facts, one: str, other: str) -> bool:
    """Whether a `distinct` stands that is newer than any edit of the two."""
    edits = (each.order for id in (one, other) for each in facts.actions_on(id, "succession"))
    edited = max(edits, default=(0, 0))
    parted = facts.standing_actions_on(one, "distinct")
    return any(other in targets_of(each.record) and each.order > edited for each in parted)
