"""Documents that have nearly one title, within a few years."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from graph_kb.algorithms.linking import Key, Link
from graph_kb.counting.facts import Facts
from graph_kb.counting.likeness.rule import Candidates, LikenessRule, Match
from graph_kb.model.content import Document
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.text.titles import Title, are_nearly_one, forms_of

MOST_YEARS_APART = 3


class AlikeTitles(LikenessRule):
    """Compares only the titles that begin or end alike."""

    kind = LikenessKind.TITLE
    title = "Alike titles"
    answers = "One work", "Different works"
    merges = "document"

    def matches(self, among: Candidates) -> Iterator[Match]:
        filed: dict[object, list[tuple[Document, Title]]] = defaultdict(list)
        for work in sorted(among.works):
            for document in self.identities.documents(work):
                for form in forms_of(document.title or ""):
                    for key in form.keys:
                        filed[key].append((document, form))
        for candidates in filed.values():
            for (one, first), (other, second) in combinations(candidates, 2):
                if one is not other and are_nearly_one(first, second) and _are_close(one, other):
                    yield Match(self.kind, one.id, other.id)

    def links(self, among: Candidates) -> Iterator[Link]:
        titles = (each.title for work in among.works for each in self.identities.documents(work))
        return (Key(key) for title in titles for form in forms_of(title or "") for key in form.keys)

    @staticmethod
    def reason(facts: Facts, match: Match, one: str, other: str) -> str:
        if one == other:
            return f"Two documents have the title {one}."
        return f"The titles {one} and {other} are nearly the same."

    @staticmethod
    def method(policy: Policy) -> str:
        return "nearly identical titles"


def _are_close(one: Document, other: Document) -> bool:
    first, second = one.published_at, other.published_at
    return not (first and second) or abs(first.year - second.year) <= MOST_YEARS_APART
