"""Proposes claims that say one thing, or the opposite, in other words. It writes nothing.

Each claim is paired with its nearest few by embedding, and an entailment model reads each pair both
ways. So the models' work grows with the number of claims, and not with its square.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from graph_kb.analysis.claims import AssessedClaim
from graph_kb.analysis.suggestions import (
    OpenClaims,
    Suggestion,
    SuggestionKind,
    are_alike_in_wording,
    sharing_words,
    suggestion_position,
)
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.errors import InputError
from graph_kb.grounding.comparer import ClaimComparer
from graph_kb.grounding.entailment import Entailment, Judgement
from graph_kb.loading.context import ReadContext
from graph_kb.text.clauses import is_negative, read_tokens
from graph_kb.text.statements import MAX_STATEMENT_LENGTH, statement_in

MAX_CLAIMS = 10_000
# The least cosine of a pair that is judged. Chosen by benchmarks/meaning.py.
NEAR = 0.4
# A contradiction must be nearer, and the model sure of it both ways. Most others are about two
# different things.
_NEAR_IF_OPPOSED = 0.6
_CONTRADICTED_AT = 0.9
_NEIGHBOURS = 5
_NEIGHBOURS_OF_ONE = 20
_STEP = 32


class _Pair(NamedTuple):
    one: AssessedClaim
    other: AssessedClaim
    cosine: float

    @property
    def texts(self) -> tuple[str, str]:
        return self.one.text, self.other.text


def with_meaning(
    context: ReadContext,
    about: str | None,
    by_wording: Sequence[Suggestion],
    comparer: ClaimComparer,
    kinds: Iterable[SuggestionKind],
    limit: int,
) -> list[Suggestion]:
    """The first `limit` of these suggestions and a model's. No pair past those is judged."""
    proposer, found = _Proposer(context, about, comparer), list(by_wording)
    for kind in kinds:
        if propose := _PROPOSALS.get(kind):
            earlier = list(SuggestionKind)[: list(SuggestionKind).index(kind) + 1]
            room = limit - sum(each.kind in earlier for each in found)
            found += islice(propose(proposer), max(room, 0))
    return sorted(found, key=suggestion_position)[:limit]


class _Proposer:
    def __init__(self, context: ReadContext, about: str | None, comparer: ClaimComparer) -> None:
        self._context, self._about, self._comparer = context, about, comparer

    def contradictions(self) -> Iterator[Suggestion]:
        # Models take any two facts about like things for a contradiction, unless one is a denial.
        near = (pair for pair in self._pairs if pair.cosine >= _NEAR_IF_OPPOSED)
        is_negated = cache(_is_negated)
        opposed = (p for p in near if is_negated(p.one.text) != is_negated(p.other.text))
        for pair, both in self._judged(opposed, {Entailment.CONTRADICTION}):
            if (score := min(each.score for each in both)) >= _CONTRADICTED_AT:
                yield self._suggestion(SuggestionKind.POSSIBLE_CONTRADICTION, pair, score)

    def duplicates(self) -> Iterator[Suggestion]:
        for pair, both in self._judged(self._pairs, {Entailment.ENTAILMENT, Entailment.NEUTRAL}):
            if scores := [each.score for each in both if each.label is Entailment.ENTAILMENT]:
                yield self._suggestion(SuggestionKind.NEAR_DUPLICATE, pair, max(scores))

    def _suggestion(self, kind: SuggestionKind, pair: _Pair, score: float) -> Suggestion:
        similarity = round(pair.cosine, 2)
        return Suggestion(kind, pair.one, pair.other, similarity, self._comparer.name, score)

    def _judged(
        self, pairs: Iterable[_Pair], labels: set[Entailment]
    ) -> Iterator[tuple[_Pair, tuple[Judgement, Judgement]]]:
        """The pairs that get one of these labels both ways, unless their wording pairs them."""
        waiting = (pair for pair in pairs if not are_alike_in_wording(*pair.texts))
        judge = self._comparer.judge
        while step := list(islice(waiting, _STEP)):
            forwards = zip(step, judge([pair.texts for pair in step]), strict=True)
            kept = [(pair, forward) for pair, forward in forwards if forward.label in labels]
            backwards = judge([pair.texts[::-1] for pair, _ in kept])
            for (pair, forward), backward in zip(kept, backwards, strict=True):
                if backward.label in labels:
                    yield pair, (forward, backward)

    @cached_property
    def _pairs(self) -> list[_Pair]:
        """The near pairs that nobody has decided, in the order shown."""
        claims = OpenClaims(self._context, self._ids())
        groups = _duplicates_together(claims.by_id.values(), self._about)
        if self._about and not (groups and groups[0][0].id == self._about):
            return []
        rows, count = (1, _NEIGHBOURS_OF_ONE) if self._about else (len(groups), _NEIGHBOURS)
        texts = tuple(group[0].text for group in groups)
        pairs = []
        for cosine, a, b in self._comparer.nearest(texts, rows, count, NEAR):
            one, other = sorted((groups[a][0], groups[b][0]), key=lambda claim: claim.id)
            if claims.may_pair(groups[a], groups[b]):
                pairs.append(_Pair(one, other, cosine))
        return sorted(pairs, key=lambda p: (-round(p.cosine, 2), p.one.id, p.other.id))

    def _ids(self) -> Sequence[str]:
        ids = self._context.view.ids(["claim"])
        if len(ids) <= MAX_CLAIMS:
            return ids
        if self._about is None:
            raise InputError(
                f"A model compares at most {MAX_CLAIMS:,} claims with one another, and this store "
                f"has {len(ids):,}. Name one claim, or ask for the matches of wording alone."
            )
        return sharing_words(self._context, self._about)


_PROPOSALS = {
    SuggestionKind.POSSIBLE_CONTRADICTION: _Proposer.contradictions,
    SuggestionKind.NEAR_DUPLICATE: _Proposer.duplicates,
}


def _duplicates_together(
    claims: Iterable[AssessedClaim], first: str | None
) -> list[list[AssessedClaim]]:
    """The claims, grouped so that those in one group make one statement for one period."""
    groups: dict[Hashable, list[AssessedClaim]] = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: (claim.id != first, claim.id)):
        stop_if_asked()
        if len(claim.text) <= MAX_STATEMENT_LENGTH:
            said, record = statement_in(claim.text), claim.record
            groups[*said.stems, said.denial, record.valid_from, record.valid_to].append(claim)
    return list(groups.values())


def _is_negated(text: str) -> bool:
    stop_if_asked()
    return is_negative(read_tokens(text))
