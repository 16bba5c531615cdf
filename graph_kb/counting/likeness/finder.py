"""The open likenesses among the records under one claim."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, cast

from graph_kb.algorithms.graphs import Partition
from graph_kb.algorithms.linking import Link
from graph_kb.counting.evidence import EvidenceResolver, Reading
from graph_kb.counting.likeness.namesakes import Namesakes
from graph_kb.counting.likeness.rule import Candidates, Match, rule_of
from graph_kb.counting.likeness.shared_authors import SharedAuthors
from graph_kb.counting.origins import Origin, Origins
from graph_kb.model.actions import Distinct, Succession
from graph_kb.model.log import Entry
from graph_kb.model.policy import LikenessKind

_RANK = {kind: rank for rank, kind in enumerate(LikenessKind)}


class AlikeOrigins(NamedTuple):
    """Two origins that count as one until a curator says otherwise, and why."""

    one: Origin
    other: Origin
    match: Match


class LikenessFinder:
    """Runs the policy's kinds of likeness, and leaves out the pairs marked as distinct."""

    def __init__(self, resolver: EvidenceResolver, origins: Origins) -> None:
        self._resolver, self.origins, self._facts = resolver, origins, resolver.facts
        self.namesakes = Namesakes(resolver, origins)
        kinds = self._facts.policy.likeness_kinds
        self._rules = [rule_of(kind)(self._facts, resolver.identities) for kind in kinds]
        self._names = rule_of(LikenessKind.NAME)(self._facts, resolver.identities)

    def among(self, evidence: Iterable[str]) -> list[AlikeOrigins]:
        """One for each pair of origins that these records carry, in an order fixed by their ids."""
        found: dict[frozenset[Origin], AlikeOrigins] = {}
        for match in sorted(self._matches(evidence), key=_preference):
            one, other = self.origins.named(match.one), self.origins.named(match.other)
            if one != other and (pair := frozenset((one, other))) not in self.distinct:
                found.setdefault(pair, AlikeOrigins(one, other, match))
        return list(found.values())

    def _matches(self, evidence: Iterable[str]) -> Iterator[Match]:
        if not self._rules:
            return
        among = self._candidates(evidence)
        for rule in self._rules:
            yield from rule.matches(among)
        if shared := self._shared_authors(among.readings):
            yield from shared.matches()

    def links(self, evidence: str) -> Iterator[Link]:
        """What links a record to each that it could be like, in a count of lines."""
        among, lineage = self._candidates([evidence]), self._resolver.lineage(evidence)
        # Whatever the policy, an outlet's doubts and its story pass to those that name it.
        yield from self._names.links(among)
        if not (lineage.untraced_root or lineage.unattributed_root):
            others = (rule for rule in self._rules if rule.kind is not LikenessKind.NAME)
            yield from (link for rule in others for link in rule.links(among))

    def _candidates(self, evidence: Iterable[str]) -> Candidates:
        readings = [self._resolver.lineage(id).reading for id in evidence]
        carried = {origin for each in readings for origin in self.origins.of(each.record.id)}
        # `same_origin` may join a source with a document, so a group may hold both.
        groups = {id for kind, id in carried if kind in ("source", "document")}
        works = {group for group in groups if self._resolver.identities.documents(group)}
        return Candidates(groups, works, readings)

    def crowds(self, evidence: Iterable[str]) -> dict[str, list[Origin]]:
        """For the study count: by author, the reports that are alike and too many to pair."""
        shared = self._shared_authors(self._resolver.lineage(id).reading for id in evidence)
        crowds = shared.crowds() if shared else {}
        return {author: sorted(map(self.origins.named, each)) for author, each in crowds.items()}

    def _shared_authors(self, among: Iterable[Reading]) -> SharedAuthors | None:
        policy, identities = self._facts.policy, self._resolver.identities
        if self.origins.unit == "lines" or LikenessKind.STUDY not in policy.likeness_kinds:
            return None
        readings = list(among)
        authors = {identities.group_of(id) for each in readings for id in each.authors}
        people: Partition[str] = Partition()
        for match in self._names.matches(Candidates(authors, ())):
            if frozenset(map(self.origins.named, match[1:3])) not in self.distinct:
                people.join(identities.group_of(match.one), identities.group_of(match.other))
        person = {id: min(group) for group in people.groups(authors) for id in group}
        return SharedAuthors(
            readings,
            lambda id: self.origins.named(id)[1],
            lambda id: person[identities.group_of(id)],
        )

    @cached_property
    def distinct(self) -> set[frozenset[Origin]]:
        """The pairs that a curator has marked as two."""
        return {
            frozenset(map(self.origins.named, entry.record.members))
            for id, entry in self._facts.entries.items()
            if isinstance(entry.record, Distinct)
            and not self._is_on_claims(entry.record)
            and not self._facts.is_retracted(id)
            and not self._was_edited_since(entry)
        }

    def _is_on_claims(self, distinct: Distinct) -> bool:
        members = (self._facts.entries.get(id) for id in distinct.members)
        return any(entry and entry.record.type == "claim" for entry in members)

    def _was_edited_since(self, distinct: Entry) -> bool:
        """The curator judged the records as they were, so the judgement does not pass on."""
        return any(
            cast(Succession, succession.record).target == id and succession.order > distinct.order
            for id in cast(Distinct, distinct.record).members
            for succession in self._facts.standing_actions_on(id, "succession")
        )


def _preference(match: Match) -> tuple[object, ...]:
    """Of several matches between two origins, the most telling one gives the reason."""
    rank = _RANK[match.kind], bool(match.authors), -(match.share or 0)
    return *rank, match.through or "", match.one, match.other, match.names
