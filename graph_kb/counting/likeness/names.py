"""Sources whose names may be one name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product

from graph_kb.algorithms.linking import Key, Link, offering, seeking
from graph_kb.counting.facts import Facts
from graph_kb.counting.likeness.rule import Candidates, LikenessRule, Match, Matches
from graph_kb.model.content import Source
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.presentation.labels import label_of, quoted
from graph_kb.text.credits import alike_credits, credit_keys
from graph_kb.text.identifiers import scheme_of
from graph_kb.text.names import (
    NameDetail,
    abbreviations_of,
    detail_of,
    given_names_agree,
    has_affiliation,
    hidden_people,
    name_keys,
    readings_of,
    site_keys,
)

# Follows a name in the label of a line.
ALIKE = " (alike)"
# One person or outlet may have several identifiers of these schemes.
_SEVERAL_EACH = {"email", "site", "account", "url"}


class AlikeNames(LikenessRule):
    """Compares only the names that share a family name, or are the same once folded."""

    kind = LikenessKind.NAME
    title = "Alike names"
    answers = "The same", "Different"
    merges = "source"
    is_unordered = True
    is_pairwise = True

    def matches(self, among: Candidates) -> Iterator[Matches]:
        credited = {id for each in among.readings for id in each.rests_on}
        # Sources that differ in nothing but their ids are compared as one.
        twins: dict[object, list[str]] = defaultdict(list)
        for id in sorted(each for group in among.groups for each in self.identities.members(group)):
            if isinstance(source := self.facts.record(id), Source):
                is_plain = _keys_of(source) and not self.identities.identifiers(id)
                named = source.name, source.family, source.given, source.kind, id in credited
                twins[named if is_plain else id].append(id)
        same = {ids[0]: ids for ids in twins.values()}
        yield from (Matches(self.kind, ids, ids) for ids in same.values() if ids[1:])
        for one, other in self._pairs(same, credited):
            if one != other and not self._are_proven_two(one, other):
                yield Matches(self.kind, same[one], same[other])

    def _pairs(self, sources: Iterable[str], credited: set[str]) -> set[tuple[str, str]]:
        by_key: dict[str, list[str]] = defaultdict(list)
        by_family: dict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
        by_given: dict[tuple[str, ...], list[str]] = defaultdict(list)
        by_name: dict[str, list[str]] = defaultdict(list)
        hidden: list[tuple[str, str]] = []
        for id in sources:
            source = self.facts.get(id, Source)
            by_name[source.name or ""].append(id)
            for key in _keys_of(source).union(*map(site_keys, self.identities.identifiers(id))):
                by_key[key].append(id)
            people = hidden_people(source.name or "", source.family, source.given, source.kind)
            hidden += ((id, name) for name in people)
            if _is_person(source):
                for family, given in readings_of(source.name, source.family, source.given):
                    by_family[family].append((id, given))
                    by_given[given].append(id)
        pairs = {pair for ids in by_key.values() for pair in combinations(ids, 2)}
        # "Obuya, Pellow" is read as one person, and may be two, one of whom is "Pellow".
        for family, namesakes in by_family.items():
            alone = (id for id, given in namesakes if not given and len(family) > 1)
            pairs.update((min(p), max(p)) for p in product(alone, by_given.get((family,), ())))
        for name, ids in by_name.items():
            shortened = (id for each in abbreviations_of(name) for id in by_name.get(each, ()))
            pairs.update((min(pair), max(pair)) for pair in product(shortened, ids))
        pairs.update(pair for each in by_family.values() if each[1:] for pair in _agreeing(each))
        pairs.update(
            (min(id, other), max(id, other))
            for id, name in hidden
            for family, first in readings_of(name, None, None)
            for other, second in by_family.get(family, ())
            if first and second and other != id and given_names_agree(first, second)
        )
        if credited:
            names = {id: name for name, ids in by_name.items() for id in ids}
            pairs.update((min(pair), max(pair)) for pair in alike_credits(names, credited))
        return pairs

    def by_group(self, among: Candidates) -> dict[str, set[str]]:
        """For any group of sources, the groups that are like it."""
        alike: dict[str, set[str]] = defaultdict(set)
        for each in self.matches(among):
            ones, others = (set(map(self.identities.group_of, s)) for s in (each.ones, each.others))
            for own, theirs in ((ones, others), (others, ones)):
                for group in own:
                    alike[group] |= theirs
        return alike

    def links(self, among: Candidates) -> Iterator[Link]:
        """One kind of key for each way in which `_pairs` finds two names alike."""
        credited = {id for each in among.readings for id in each.rests_on}
        for id in (member for group in among.groups for member in self.identities.members(group)):
            if not isinstance(source := self.facts.record(id), Source):
                continue
            name = source.name or ""
            sites = map(site_keys, self.identities.identifiers(id))
            yield from map(Key, _keys_of(source).union(*sites))
            yield offering("name", name)
            yield from (seeking("name", each) for each in abbreviations_of(name))
            readings = (
                [*readings_of(name, source.family, source.given)] if _is_person(source) else []
            )
            for hidden in hidden_people(name, source.family, source.given, source.kind):
                readings += readings_of(hidden, None, None)
            yield from (link for each in readings for link in _links_of_a_person(*each))
            yield from _links_of_a_credit(name, is_credited=id in credited)

    def _are_proven_two(self, *ids: str) -> bool:
        """Sources that share an identifier are one already, so a common scheme means two values."""
        one, other = (set(map(scheme_of, self.identities.identifiers(id))) for id in ids)
        schemes = (one & other) - _SEVERAL_EACH
        if not schemes or any(each == "orcid" or each.startswith("dataset:") for each in schemes):
            return bool(schemes)
        # A database's algorithm often gives one person two ids, so a full name outweighs it.
        return not all(
            each.kind == "person"
            and detail_of(each.name, each.family, each.given) is NameDetail.FULL
            for each in (self.facts.get(id, Source) for id in ids)
        )

    @staticmethod
    def reason(facts: Facts, match: Match, one: str, other: str) -> str:
        if match.through:
            name = quoted(label_of(facts.record(match.through)))
            return f"{one} and {other} both have the author {name}, who may be two people."
        return f"{one} and {other} {AlikeNames.shared_by_group(facts, match)}."

    @staticmethod
    def shared_by_group(facts: Facts, match: Match) -> str:
        if match.through:
            name = quoted(label_of(facts.record(match.through)))
            return f"all have the author {name}, who may be several people"
        kinds = {facts.get(id, Source).kind for id in match.members}
        return f"may be one {'person' if kinds == {'person'} else 'source'}"

    @staticmethod
    def method(policy: Policy) -> str:
        return "compatible names of sources, or one author in common with no full given name"

    @classmethod
    def line_label(cls, labels: Sequence[str]) -> str:
        return f"{max(labels, key=len)}{ALIKE}"


def _links_of_a_person(family: str, given: Sequence[str]) -> Iterator[Link]:
    yield offering("family", family)
    if given and given[0]:
        yield from (Key((family, given[0][0])), offering("given", *given))
    else:
        yield from (seeking("family", family), seeking("given", family))


def _links_of_a_credit(name: str, *, is_credited: bool) -> Iterator[Link]:
    """Only one of the two names has to be credited."""
    offered, sought = credit_keys(name)
    for is_ours in (True, False) if is_credited else (False,):
        yield from (offering("credit", is_ours, key) for key in offered)
        yield from (seeking("credit", not is_ours, key) for key in sought)


def _is_person(source: Source) -> bool:
    return source.kind == "person" or has_affiliation(source.name or "")


def _keys_of(source: Source) -> frozenset[str]:
    return _keys(source.name or "", _is_person(source))


@lru_cache(maxsize=100_000)
def _keys(name: str, is_person: bool) -> frozenset[str]:
    return frozenset(name_keys(name, is_person=is_person) | site_keys(name))


def _agreeing(namesakes: Sequence[tuple[str, tuple[str, ...]]]) -> Iterator[tuple[str, str]]:
    """The pairs whose given names agree. One's first name then begins the other's, or is absent."""
    by_first: dict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
    for id, given in namesakes:
        by_first[given[0] if given else ""].append((id, given))
    for first, own in by_first.items():
        shorter = [each for end in range(len(first)) for each in by_first.get(first[:end], ())]
        for (one, names), (other, theirs) in (*combinations(own, 2), *product(own, shorter)):
            if given_names_agree(names, theirs):
                yield min(one, other), max(one, other)
