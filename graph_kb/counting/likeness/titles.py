"""Documents that have nearly one title, within a few years."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations_with_replacement

from graph_kb.algorithms.linking import Key, Link
from graph_kb.counting.facts import Facts
from graph_kb.counting.likeness.rule import Candidates, LikenessRule, Match, Matches
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.text.titles import Title, are_nearly_one, forms_of

MOST_YEARS_APART = 3


class AlikeTitles(LikenessRule):
    """Compares only the titles that begin or end alike."""

    kind = LikenessKind.TITLE
    title = "Alike titles"
    answers = "One work", "Different works"
    merges = "document"
    is_unordered = True
    is_pairwise = True

    def matches(self, among: Candidates) -> Iterator[Matches]:
        # The documents with one title and year are compared as one.
        filed: dict[object, dict[tuple[Title, int | None], list[str]]] = defaultdict(dict)
        for work in sorted(among.works):
            for document in self.identities.documents(work):
                year = document.published_at.year if document.published_at else None
                for form in forms_of(document.title or ""):
                    for key in form.keys:
                        filed[key].setdefault((form, year), []).append(document.id)
        for candidates in filed.values():
            for (first, ones), (second, others) in combinations_with_replacement(
                candidates.items(), 2
            ):
                are_two = ones[1:] or ones != others
                if (
                    are_two
                    and are_nearly_one(first[0], second[0])
                    and _are_close(first[1], second[1])
                ):
                    yield Matches(self.kind, ones, others)

    def links(self, among: Candidates) -> Iterator[Link]:
        titles = (each.title for work in among.works for each in self.identities.documents(work))
        return (Key(key) for title in titles for form in forms_of(title or "") for key in form.keys)

    @staticmethod
    def reason(facts: Facts, match: Match, one: str, other: str) -> str:
        if one == other:
            return f"Two documents have the title {one}."
        return f"The titles {one} and {other} are nearly the same."

    @staticmethod
    def shared_by_group(facts: Facts, match: Match) -> str:
        return "have nearly the same title"

    @staticmethod
    def method(policy: Policy) -> str:
        return "nearly identical titles"


def _are_close(year: int | None, other: int | None) -> bool:
    return not (year and other) or abs(year - other) <= MOST_YEARS_APART
