"""Pairs of claims that are alike enough for a person to look at. They change nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import islice
from math import ceil

from graph_kb.analysis.claims import AssessedClaim, read_claims
from graph_kb.counting.contradictions import times_overlap
from graph_kb.loading.context import ReadContext
from graph_kb.text.statements import Statement, statement_in

MIN_SIMILARITY = 0.75
_CANDIDATES_FOR_ONE = 500
_ANY_FIGURE = "#"


class SuggestionKind(StrEnum):
    """What is alike, or unlike, about two claims."""

    POSSIBLE_CONTRADICTION = auto()
    DIFFERING_FIGURE = auto()
    NEAR_DUPLICATE = auto()


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Two claims that look alike. `similarity` is their share of common words, figures aside."""

    kind: SuggestionKind
    one: AssessedClaim
    other: AssessedClaim
    similarity: float


def suggest_pairs(context: ReadContext, about: str | None, limit: int) -> list[Suggestion]:
    """Open claims with no contradiction on record between them; it stops at `limit` pairs."""
    view = context.view
    ids = view.ids(["claim"]) if about is None else _candidates(context, about)
    claims = {id: claim for id, claim in read_claims(context, ids).items() if not claim.closed}
    statements = {id: statement_in(claims[id].text) for id in sorted(claims)}
    recorded = {(edge.source, edge.target) for edge in view.edges(claims, ["CONTRADICTS"], "out")}
    found = (
        Suggestion(_kind(statements[a], statements[b]), claims[a], claims[b], round(similarity, 2))
        for a, b, similarity in _similar({id: _bag(each) for id, each in statements.items()})
        if about in (None, a, b)
        and (a, b) not in recorded
        and times_overlap(claims[a].record, claims[b].record)
    )
    return list(islice(found, limit))


def _candidates(context: ReadContext, id: str) -> list[str]:
    terms = statement_in(read_claims(context, [id])[id].text).terms
    words = [term.word.text for term in terms if term.word.text.isalpha()]
    return [
        id,
        *context.store.index.search(words, ["claim"], context.view.revision, _CANDIDATES_FOR_ONE),
    ]


def _bag(statement: Statement) -> frozenset[str]:
    return frozenset(_ANY_FIGURE if t.word.is_figure else t.word.stem for t in statement.terms)


def _similar(bags: Mapping[str, frozenset[str]]) -> Iterator[tuple[str, str, float]]:
    """The pairs of word sets that reach `MIN_SIMILARITY`, with their similarity.

    Two such sets must share one of their rarest words, so only those are indexed.
    """
    frequency = Counter(stem for bag in bags.values() for stem in bag)
    index: dict[str, list[str]] = defaultdict(list)
    for id, bag in bags.items():
        by_rarity = sorted(bag, key=lambda stem: (frequency[stem], stem))
        rarest = by_rarity[: len(bag) - ceil(MIN_SIMILARITY * len(bag)) + 1]
        for earlier in sorted({earlier for stem in rarest for earlier in index[stem]}):
            similarity = len(bag & bags[earlier]) / len(bag | bags[earlier])
            if similarity >= MIN_SIMILARITY:
                yield earlier, id, similarity
        for stem in rarest:
            index[stem].append(id)


def _kind(one: Statement, other: Statement) -> SuggestionKind:
    figures = [[t.word.stem for t in each.terms if t.word.is_figure] for each in (one, other)]
    if figures[0] != figures[1]:
        return SuggestionKind.DIFFERING_FIGURE
    opposed = {stem for term in one.terms for stem in term.opposites} - set(one.stems)
    if (one.denial is None) != (other.denial is None) or opposed.intersection(other.stems):
        return SuggestionKind.POSSIBLE_CONTRADICTION
    return SuggestionKind.NEAR_DUPLICATE


def suggestion_position(pair: Suggestion) -> tuple[int, int, str, str]:
    """By kind, and within a kind the most similar pair first."""
    rank = list(SuggestionKind).index(pair.kind)
    return rank, -round(pair.similarity * 100), pair.one.id, pair.other.id
