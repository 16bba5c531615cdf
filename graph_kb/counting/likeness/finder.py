"""The open likenesses among the records under one claim."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from graph_kb.algorithms.graphs import Partition
from graph_kb.algorithms.linking import Link
from graph_kb.counting.evidence import EvidenceResolver, Reading
from graph_kb.counting.likeness.grouping import AlikeOrigins, grouped
from graph_kb.counting.likeness.namesakes import Namesakes
from graph_kb.counting.likeness.partings import Partings
from graph_kb.counting.likeness.rule import Candidates, Matches, rule_of
from graph_kb.counting.likeness.shared_authors import SharedAuthors
from graph_kb.counting.origins import Origins
from graph_kb.model.policy import LikenessKind


class LikenessFinder:
    """Runs the policy's kinds of likeness, and leaves out the records marked as distinct."""

    def __init__(self, resolver: EvidenceResolver, origins: Origins) -> None:
        self._resolver, self.origins, self._facts = resolver, origins, resolver.facts
        self.namesakes = Namesakes(resolver, origins)
        kinds = self._facts.policy.likeness_kinds
        self._rules = [rule_of(kind)(self._facts, resolver.identities) for kind in kinds]
        self._names = rule_of(LikenessKind.NAME)(self._facts, resolver.identities)
        # The latest sets of evidence, each with the sources and works in it that are like another.
        self._compared: deque[tuple[set[str], set[str]]] = deque(maxlen=4)

    def among(self, evidence: Iterable[str]) -> list[AlikeOrigins]:
        """Those between the origins that these records carry, in an order fixed by their ids."""
        return self.open(self._matches(evidence))

    def open(self, found: Iterable[Matches]) -> list[AlikeOrigins]:
        """These matches as groups and pairs, without those that a curator has ended."""
        return grouped(found, self.origins.named, self.partings)

    def _matches(self, evidence: Iterable[str]) -> Iterator[Matches]:
        if not self._rules:
            return
        among = self._candidates(evidence)
        yield from self._pairwise_matches(among)
        for rule in (each for each in self._rules if not each.is_pairwise):
            yield from rule.matches(among)
        if shared := self._shared_authors(among.readings):
            yield from shared.matches()

    def _pairwise_matches(self, among: Candidates) -> list[Matches]:
        """Within evidence that was compared before, only what matched then is compared again."""
        evidence = {each.record.id for each in among.readings}
        alike = next((groups for ids, groups in self._compared if evidence <= ids), None)
        if alike is not None:
            groups, works = alike.intersection(among.groups), alike.intersection(among.works)
            among = among._replace(groups=groups, works=works)
        found = [each for rule in self._rules if rule.is_pairwise for each in rule.matches(among)]
        if alike is None:
            matched = {id for each in found for id in (*each.ones, *each.others)}
            self._compared.append((evidence, set(map(self._resolver.identities.group_of, matched))))
        return found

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

    def _shared_authors(self, readings: Sequence[Reading]) -> SharedAuthors | None:
        policy, identities = self._facts.policy, self._resolver.identities
        if self.origins.unit == "lines" or LikenessKind.STUDY not in policy.likeness_kinds:
            return None
        authors = {identities.group_of(id) for each in readings for id in each.authors}
        people: Partition[str] = Partition()
        for each in self.open(self._names.matches(Candidates(authors, ()))):
            people.join_all(id for _, id in each.origins)
        person = {id: min(group) for group in people.groups(authors) for id in group}
        return SharedAuthors(
            readings,
            lambda id: self.origins.named(id)[1],
            lambda id: person[identities.group_of(id)],
        )

    @cached_property
    def partings(self) -> Partings:
        return Partings(self._facts, self.origins.named)
