"""Chooses the claims that bear on a question, and what of each a model may be shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.analysis.claims import AssessedClaim, read_claims
from graph_kb.analysis.conflicts import other_figures
from graph_kb.analysis.details import notice_lines, source_names
from graph_kb.counting.evidence import LineageSummary
from graph_kb.counting.standings import Tally
from graph_kb.counting.states import ClaimAssessor
from graph_kb.grounding.packs import (
    ContextClaim,
    ContextPack,
    ContextQuote,
    OtherFigure,
    check_budget,
    pack,
)
from graph_kb.grounding.search import Filters, Query, ranked, text_of
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims, standing_edges
from graph_kb.model.actions import Challenge, Contradiction
from graph_kb.model.content import Claim
from graph_kb.model.graph import COUNTED_EDGES
from graph_kb.model.log import Entry
from graph_kb.model.verdict import Coherence, EpistemicState, Standing
from graph_kb.text.instructions import instruction_in
from graph_kb.text.terms import all_terms, subject_words

_CANDIDATES = 300
_MOST_CLAIMS = 200
# No claim takes fewer characters than this, so a budget bounds how many are worth assessing.
_MIN_CLAIM_LENGTH = 150
# A text is on point when it holds half of the question's weighted words. It is related, and still
# listed, when it holds a third of them and at least two words.
_ON_POINT, _RELATED = 0.5, 1 / 3
# Well supported claims on a question's subject are no answer, if another matches much better.
_NEAR_BEST = 0.8
# A claim that is found only through its evidence ranks lower.
_INDIRECT_WEIGHT = 0.6
_STANDING_ORDER = list(Standing)
_WITHHELD_NOTICE = "A notice, whose text is withheld."


@dataclass(frozen=True, slots=True)
class Options:
    """The size budget of a context pack, and what it may include."""

    budget: int
    coherent_only: bool
    conversations: bool
    instructions: bool


def context_pack(context: ReadContext, question: str, options: Options) -> ContextPack:
    """Build the context pack for a question."""
    check_budget(options.budget)
    found, shares = _relevant(context, question)
    relevant = [
        claim
        for claim in found
        if not claim.closed and not (claim.stale_at and claim.stale_at <= context.now)
    ]
    admitted = [
        claim
        for claim in relevant
        if not options.coherent_only or claim.coherence is Coherence.COHERENT
    ]
    best = max((shares[claim.id] for claim in admitted), default=0)
    on_point = {id for id, share in shares.items() if share >= max(_ON_POINT, _NEAR_BEST * best)}
    chosen = admitted[: min(_MOST_CLAIMS, options.budget // _MIN_CLAIM_LENGTH + 10)]
    facts = facts_of_claims(context.view, [claim.id for claim in chosen], context.policy)
    presenter = _ClaimPresenter(context, ClaimAssessor(facts), options)
    others = other_figures(context, chosen)
    shown = [each for claim in chosen if (each := presenter.present(claim, others[claim.id]))]
    left_out = len(relevant) - len(admitted) + len(chosen) - len(shown)
    has_more = len(chosen) < len(admitted)
    return pack(shown, on_point, options.budget, left_out, has_more, context.view.revision)


def _relevant(context: ReadContext, question: str) -> tuple[list[AssessedClaim], dict[str, float]]:
    """The claims that match a question, and the share of its words that each, or a quote, has.

    The most relevant come first, and among equals the best supported.
    """
    if not (words := subject_words(question)):
        return [], {}
    query, view = Query.weigh(context, words), context.view

    def matching(type: str) -> dict[str, float]:
        found = {}
        for share, details in ranked(context, query, Filters([type]), _CANDIDATES):
            held = all_terms(text_of(details.record)).intersection(query.weights)
            if share >= (_RELATED if len(held) > 1 else _ON_POINT):
                found[details.id] = share
        return found

    scores, quotes = matching("claim"), matching("evidence")
    shares = dict(scores)
    for edge in standing_edges(view, view.edges(quotes, COUNTED_EDGES, "out")):
        scores[edge.target] = max(
            scores.get(edge.target, 0), quotes[edge.source] * _INDIRECT_WEIGHT
        )
        shares[edge.target] = max(shares.get(edge.target, 0), quotes[edge.source])
    claims = read_claims(context, scores).values()
    return sorted(claims, key=lambda c: (-scores[c.id], -c.support.independent, c.id)), shares


class _ClaimPresenter:
    """Turns claims into entries of a pack, leaving out the text that the options exclude."""

    def __init__(self, context: ReadContext, assessor: ClaimAssessor, options: Options) -> None:
        self._now = context.now
        self._assessor = assessor
        self._facts = assessor.facts
        self._options = options
        self._from_conversation: dict[str, bool] = {}

    def present(self, claim: AssessedClaim, others: Sequence[AssessedClaim]) -> ContextClaim | None:
        """The claim's entry, or None if its text or all of its live support is excluded."""
        assessment = self._assessor.assess(claim.id)
        supporting = list(self._quotes(assessment.support))
        refuting = list(self._quotes(assessment.refutation))
        if not self._may_show(claim.id, claim.text) or (claim.support.live and not supporting):
            return None
        disputes = [self._dispute(claim.id, entry) for entry in assessment.workflow.disputes]
        marks = "".join(f"[{mark}] " for mark in _marks(claim, supporting))
        return ContextClaim(
            id=claim.id,
            text=marks + claim.text,
            status=claim.status,
            epistemic_state=claim.epistemic_state,
            coherence=claim.coherence,
            support=claim.support,
            refutation=claim.refutation,
            last_supported_at=claim.last_supported_at,
            age_days=max(0, (self._now - claim.last_supported_at).days),
            supporting=supporting,
            refuting=refuting,
            disputes=disputes,
            not_shown=claim.support.live + claim.refutation.live - len(supporting) - len(refuting),
            support_date=claim.support_date,
            other_figures=[
                OtherFigure(each.id, each.text, each.last_supported_at)
                for each in others
                if self._may_show(each.id, each.text)
            ],
        )

    def _may_show(self, *texts: str | None) -> bool:
        return self._options.instructions or not any(instruction_in(t) for t in texts if t)

    def _quotes(self, tally: Tally) -> Iterator[ContextQuote]:
        ranks = ((_STANDING_ORDER.index(s), c.evidence, c.id) for c, s, _ in tally.cited)
        for rank, id, citation in sorted(ranks):
            standing, lineage = _STANDING_ORDER[rank], self._assessor.resolver.lineage(id)
            reading = lineage.reading
            text, document = reading.record.quote or reading.record.text, reading.record.document
            if (
                standing.live
                and not lineage.misquote
                and self._may_show(id, text, document, *reading.sources)
                and (self._options.conversations or not self._comes_from_conversation(id))
            ):
                notices = notice_lines(self._assessor.resolver, id)
                yield ContextQuote(
                    *(id, text or "", standing, reading.quote_state, reading.sources, document),
                    written_by_ai=self._facts.written_by_ai(citation),
                    notice_lines=[n if self._may_show(n) else _WITHHELD_NOTICE for n in notices],
                    source_names=[
                        name
                        for name in source_names(self._facts, reading.sources)
                        if self._may_show(name)
                    ],
                    date=self._assessor.resolver.stated_date(reading),
                )

    def _comes_from_conversation(self, evidence: str) -> bool:
        """Whether a conversation is anywhere in its lineage."""
        known, parents = self._from_conversation, self._facts.parents
        if evidence not in known:
            for id in ancestors_first([evidence], parents, known):
                lineage = self._assessor.resolver.lineage(id)
                known[id] = _in_conversation(lineage) or any(known[p] for p in parents(id))
        return known[evidence]

    def _dispute(self, claim: str, entry: Entry) -> str:
        record, line = entry.record, ""
        if isinstance(record, Contradiction):
            rival = self._facts.get(record.other_than(claim), Claim)
            line = f"The claim {rival.id} contradicts it: {rival.text}"
        elif isinstance(record, Challenge):
            line = f"Challenged: {record.reason}"
        return line if self._may_show(line) else f"An open {record.type}, whose text is withheld."


def _in_conversation(lineage: LineageSummary) -> bool:
    work = lineage.reading.work
    copies = work.copies if work else ()
    return any(each.turn_of or (each.kind or "").casefold() == "conversation" for each in copies)


def _marks(claim: AssessedClaim, supporting: Sequence[ContextQuote]) -> Iterator[str]:
    if claim.epistemic_state is EpistemicState.DISPUTED or claim.coherence is Coherence.CONTESTED:
        yield "DISPUTED"
    if claim.coherence is Coherence.SPECULATIVE:
        yield "SPECULATIVE"
    if not any(quote.standing.eligible for quote in supporting):
        yield "NO INDEPENDENT SUPPORT"
