"""Sources whose names may be one name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from graph_kb.counting.facts import Facts
from graph_kb.counting.likeness.rule import Candidates, LikenessRule, Match
from graph_kb.model.content import Source
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.text.identifiers import scheme_of
from graph_kb.text.names import abbreviations_of, given_names_agree, name_keys, readings_of

# Follows a name in the label of a line.
ALIKE = " (alike)"


class AlikeNames(LikenessRule):
    """Compares only the names that share a family name, or are the same once folded."""

    kind = LikenessKind.NAME
    title = "Alike names"
    answers = "The same", "Different"

    def matches(self, among: Candidates) -> Iterator[Match]:
        facts, identities = self.facts, self.identities
        by_key: dict[str, list[str]] = defaultdict(list)
        by_family: dict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
        by_name: dict[str, list[str]] = defaultdict(list)
        for id in sorted(member for group in among.groups for member in identities.members(group)):
            if not isinstance(source := facts.record(id), Source):
                continue
            by_name[source.name or ""].append(id)
            for key in name_keys(source.name or "", is_person=source.kind == "person"):
                by_key[key].append(id)
            if source.kind == "person":
                for family, given in readings_of(source.name, source.family, source.given):
                    by_family[family].append((id, given))
        pairs = {pair for ids in by_key.values() for pair in combinations(ids, 2)}
        for name, ids in by_name.items():
            shortened = (id for each in abbreviations_of(name) for id in by_name.get(each, ()))
            pairs.update((min(pair), max(pair)) for pair in product(shortened, ids))
        pairs.update(
            (one, other)
            for namesakes in by_family.values()
            for (one, first), (other, second) in combinations(namesakes, 2)
            if given_names_agree(first, second)
        )
        schemes = {
            id: set(map(scheme_of, identities.identifiers(id))) for id in set().union(*pairs)
        }
        # Sources that share an identifier are one already, so a common scheme means two people.
        return (Match(self.kind, a, b) for a, b in pairs if schemes[a].isdisjoint(schemes[b]))

    @staticmethod
    def reason(facts: Facts, match: Match, one: str, other: str) -> str:
        kinds = {facts.get(id, Source).kind for id in (match.one, match.other)}
        return f"{one} and {other} may be one {'person' if kinds == {'person'} else 'source'}."

    @staticmethod
    def method(policy: Policy) -> str:
        return "sources whose names were compatible"

    @classmethod
    def line_label(cls, labels: Sequence[str]) -> str:
        return f"{max(labels, key=len)}{ALIKE}"
