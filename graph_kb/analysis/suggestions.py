"""Pairs of claims that are alike enough for a person to look at. They change nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import islice
from math import ceil

from graph_kb.analysis.claims import AssessedClaim, read_claims
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.contradictions import times_overlap
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import actions_on, out_of_force
from graph_kb.model.actions import Distinct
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
    """Two claims that look alike or at odds.

    `similarity` is their share of common words, figures aside. If a `model` proposed the pair, it
    is the cosine of their embeddings, and `score` is that model's probability.
    """

    kind: SuggestionKind
    one: AssessedClaim
    other: AssessedClaim
    similarity: float
    model: str | None = None
    score: float | None = None


class OpenClaims:
    """The open ones among some claims, and the pairs of them that have been decided."""

    def __init__(self, context: ReadContext, ids: Collection[str]) -> None:
        view = context.view
        self.by_id = {id: c for id, c in sorted(read_claims(context, ids).items()) if not c.closed}
        actions = actions_on(view, self.by_id)
        parted = {id: e.record for id, e in actions.items() if isinstance(e.record, Distinct)}
        pairs = [
            # A contradiction that was retracted has been decided too.
            *(
                (edge.source, edge.target)
                for edge in view.edges(self.by_id, ["CONTRADICTS"], "out")
            ),
            *(parted[id].members for id in parted.keys() - out_of_force(view, parted)),
        ]
        self._decided: dict[str, set[str]] = defaultdict(set)
        for one, other in pairs:
            self._decided[one].add(other)
            self._decided[other].add(one)

    def may_pair(self, ones: Sequence[AssessedClaim], others: Sequence[AssessedClaim]) -> bool:
        """Whether two claims, each with its duplicates, overlap in time and are undecided."""
        decided = {id for claim in ones for id in self._decided.get(claim.id, ())}
        is_decided = any(claim.id in decided for claim in others)
        return not is_decided and times_overlap(ones[0].record, others[0].record)


def suggest_pairs(
    context: ReadContext, about: str | None, kinds: Collection[SuggestionKind], limit: int
) -> list[Suggestion]:
    """Open claims that are alike in wording, and undecided; it stops at `limit` pairs."""
    ids = context.view.ids(["claim"]) if about is None else sharing_words(context, about)
    open_claims = OpenClaims(context, ids)
    claims = open_claims.by_id
    statements = {id: statement_in(claim.text) for id, claim in claims.items()}
    found = (
        Suggestion(kind, claims[a], claims[b], round(similarity, 2))
        for a, b, similarity in _similar({id: _bag(each) for id, each in statements.items()})
        if about in (None, a, b)
        and (kind := _kind(statements[a], statements[b])) in kinds
        and open_claims.may_pair([claims[a]], [claims[b]])
    )
    return sorted(islice(found, limit), key=suggestion_position)


def are_alike_in_wording(one: str, other: str) -> bool:
    return any(_similar({"one": _bag(statement_in(one)), "other": _bag(statement_in(other))}))


def sharing_words(context: ReadContext, id: str) -> list[str]:
    """A claim, and those that share the most words with it."""
    terms = statement_in(read_claims(context, [id])[id].text).terms
    words = [term.word.text for term in terms if term.word.text.isalpha()]
    return [
        id,
        *context.store.index.search(words, ["claim"], context.view.revision, _CANDIDATES_FOR_ONE),
    ]


def _bag(statement: Statement) -> frozenset[str]:
    words = (term.word for term in statement.terms if not term.word.is_link)
    return frozenset(_ANY_FIGURE if word.is_figure else word.stem for word in words)


def _similar(bags: Mapping[str, frozenset[str]]) -> Iterator[tuple[str, str, float]]:
    """The pairs of word sets that reach `MIN_SIMILARITY`, with their similarity.

    Two such sets must share one of their rarest words, so only those are indexed.
    """
    frequency = Counter(stem for bag in bags.values() for stem in bag)
    index: dict[str, list[str]] = defaultdict(list)
    for id, bag in bags.items():
        stop_if_asked()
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
    """By kind, and within a kind a model's last; then the most similar pair first."""
    rank = 2 * list(SuggestionKind).index(pair.kind) + bool(pair.model)
    return rank, -round(pair.similarity * 100), pair.one.id, pair.other.id
