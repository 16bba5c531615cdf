"""Reviews, news stories and the like, and the works that they cite."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from graph_kb.algorithms.graphs import distances
from graph_kb.algorithms.linking import Key, Link
from graph_kb.counting.facts import Facts
from graph_kb.counting.likeness.names import AlikeNames
from graph_kb.counting.likeness.rule import Candidates, LikenessRule, Match, Matches
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.presentation.labels import identifier_in_words, label_of, quoted
from graph_kb.text.studies import study_keys

# Marks an identifier or a study apart from ids, none of which holds a NUL.
_ABSENT = "\0"


class Retellings(LikenessRule):
    """A secondary work is like each that it cites, and like another that cites the same.

    Citing is followed through other secondary works. A cited work that is not stored is known by
    its identifier alone.
    """

    kind = LikenessKind.RETELLING
    title = "A retelling"
    answers = "It retells", "It is independent"
    # Each study of each review is a retelling, so they would fill pages.
    is_always_listed = False

    def matches(self, among: Candidates) -> Iterator[Matches]:
        yield from self._by_references(among)
        if any(set(each.rests_on).difference(each.sources) for each in among.readings):
            yield from self._through_outlets(among)

    def _through_outlets(self, among: Candidates) -> Iterator[Matches]:
        """A report that rests on an outlet is like whatever that outlet's own report rests on."""
        group_of = self.identities.group_of
        alike = AlikeNames(self.facts, self.identities).by_group(among)
        bases: dict[str, set[str]] = {}
        behind: dict[str, set[str]] = defaultdict(set)
        for reading in among.readings:
            own, id = set(map(group_of, reading.sources)), reading.record.id
            bases[id] = set(map(group_of, reading.rests_on)) - own
            for source in own.union(*(alike[each] for each in own)):
                behind[source].update(bases[id], self.facts.parents(id))
        for id, outlets in bases.items():
            for outlet in sorted(outlets):
                reached = distances([outlet], lambda each: behind.get(each, ()))
                if others := reached.keys() - outlets - {id}:
                    yield Matches(self.kind, [id], others, through=outlet)
        yield from self._meeting_behind_outlets(among, bases, alike)

    def _meeting_behind_outlets(
        self, among: Candidates, bases: Mapping[str, set[str]], alike: Mapping[str, set[str]]
    ) -> Iterator[Matches]:
        """Likeness is not transitive, so two that are like one origin must be like each other."""
        group_of = self.identities.group_of
        # From an outlet to its reports, and from a report to where it has its story from.
        onward: dict[str, set[str]] = defaultdict(set)
        # The origins of a report that lead no further: its sources and its studies.
        ends: dict[str, set[str]] = {}
        # By origin, the reports that have it under another name, or as a study.
        holders: dict[str, set[str]] = defaultdict(set)
        followers: dict[str, set[str]] = defaultdict(set)
        for reading in among.readings:
            id, own = reading.record.id, set(map(group_of, reading.sources))
            studies = {_ABSENT + key for each in reading.studies for key in study_keys(each)}
            namesakes = {name for each in bases[id] for name in alike[each]}
            onward[id].update(self.facts.parents(id), bases[id])
            ends[id] = own | studies | namesakes
            for source in own.union(*(alike[each] for each in own)):
                onward[source].add(id)
            for origin in studies | namesakes:
                holders[origin].add(id)
            for outlet in bases[id]:
                followers[outlet].add(id)
        outlets_of: dict[str, set[str]] = defaultdict(set)
        for outlet in followers.keys() & onward.keys():
            reached = set(distances([outlet], lambda each: onward.get(each, ())))
            for origin in reached.union(*(ends.get(each, ()) for each in reached)) - {outlet}:
                outlets_of[origin].add(outlet)
        met = {
            (frozenset(outlets), frozenset(holders.get(origin, ())))
            for origin, outlets in outlets_of.items()
            if len(outlets) > 1 or origin in holders
        }
        for outlets, holding in met:
            ones = {id for outlet in outlets for id in followers[outlet]}
            yield Matches(self.kind, ones, ones | holding)

    def _by_references(self, among: Candidates) -> Iterator[Matches]:
        works, cited_by = among.works, cache(self._cited_by)
        citing: dict[str, list[str]] = defaultdict(list)
        for work in sorted(works):
            for cited in list(distances([work], cited_by))[1:]:
                citing[cited].append(work)
        for cited, ones in citing.items():
            others = [*ones, cited] if cited in works else ones
            if others[1:]:
                yield Matches(self.kind, ones, others, through=cited.removeprefix(_ABSENT))

    def _cited_by(self, work: str) -> list[str]:
        facts, identities = self.facts, self.identities
        if work.startswith(_ABSENT) or not identities.is_secondary(work):
            return []
        stored = [id for each in identities.members(work) for id in facts.cited_by(each)]
        unknown = []
        for identifier in identities.cited_identifiers(work):
            stored += (holders := identities.documents_with(identifier))
            unknown += [] if holders else [_ABSENT + identifier]
        return [*map(identities.group_of, stored), *unknown]

    def links(self, among: Candidates) -> Iterator[Link]:
        """Those through an outlet are linked by that outlet, or by its name."""
        return (Key((self.kind, work)) for work in distances(among.works, self._cited_by))

    @staticmethod
    def reason(facts: Facts, match: Match, one: str, other: str) -> str:
        if match.through is None:
            return f"{one} rests on an outlet whose story has an origin that {other} leads to too."
        if match.through == match.other:
            return f"{one} is a secondary document, and its references lead to {other}."
        if match.through in facts.entries:
            work = quoted(label_of(through := facts.record(match.through)))
            if through.type == "source":
                return f"{one} rests on {work}, whose own report leads to {other}."
        else:
            work = identifier_in_words(match.through)
        return (
            f"{one} and {other} are secondary documents, and the references of both lead to {work}."
        )

    @staticmethod
    def shared_by_group(facts: Facts, match: Match) -> str:
        if match.through is None:
            return "lead to one origin, through the outlets that they rest on"
        if match.through not in facts.entries:
            return f"have references that lead to {identifier_in_words(match.through)}"
        work = quoted(label_of(through := facts.record(match.through)))
        if through.type == "source":
            return f"rest on {work}, or are behind its own report"
        verb = "are, or have references that lead to," if match.through in match.members else ""
        return f"{verb or 'have references that lead to'} {work}"

    @staticmethod
    def method(policy: Policy) -> str:
        return (
            "a retelling (a review, news story or the like that cited the other, two that "
            "cited one work, or a report that rested on an outlet whose story came from the other)"
        )
