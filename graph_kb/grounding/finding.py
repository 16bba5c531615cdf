"""Proposes passages of the stored documents as evidence on a claim."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from graph_kb.analysis.details import read_details
from graph_kb.errors import InputError
from graph_kb.grounding.effects import LineEffect, TriedQuotes
from graph_kb.grounding.entailment import Entailment, EntailmentModel
from graph_kb.grounding.judged import Judgements
from graph_kb.grounding.relevance import Relevance
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import neighbours
from graph_kb.model.content import Claim, Document, Evidence, Stance, stable_id
from graph_kb.model.found_sheet import FOUND_COLUMNS
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.presentation.labels import label_of
from graph_kb.presentation.table import Listing, Table, table_of
from graph_kb.text.instructions import instruction_in
from graph_kb.text.quotes import Span

MOST_PASSAGES = 200
# A document can add only one line to a side, so each further passage of it ranks this much lower.
_FURTHER_PASSAGE = 0.25
_STANCES: dict[Entailment, Stance] = {
    Entailment.ENTAILMENT: "supports",
    Entailment.CONTRADICTION: "refutes",
    Entailment.NEUTRAL: "neutral",
}


@dataclass(frozen=True, slots=True)
class SuggestedStance:
    """A model's reading of a passage, with its probability. It is never stored or counted."""

    stance: Stance
    score: float
    model: str

    def __str__(self) -> str:
        return f"{self.stance} ({self.score:.0%}, by the model {self.model})"


@dataclass(frozen=True, slots=True)
class FoundPassage:
    """A passage that may bear on a claim. `quote` is its document's text from `start` to `end`."""

    document: str
    title: str
    start: int
    end: int
    quote: str
    # From 0 to 1. It orders the passages of one claim, and is no measure of support.
    score: float
    # What accepting it as for, and as against, would do.
    support: LineEffect
    refutation: LineEffect
    # Such as "p. 4", where the document has pages, slides or messages.
    place: str | None = None
    suggestion: SuggestedStance | None = None
    instruction_like: bool = False

    __repr__ = brief_repr

    @property
    def effect(self) -> str:
        """In words, whether accepting it would add a line to each side and, if not, why not."""
        support, refutation = self.support, self.refutation
        if support.adds_line and refutation.adds_line:
            return "Adds a line, for or against."
        if support.adds_line:
            return f"Adds a line only if cited for. {refutation.reason}"
        if refutation.adds_line:
            return f"Adds a line only if cited against. {support.reason}"
        if support.reason == refutation.reason:
            return f"Adds no line. {support.reason}"
        return f"Adds no line. For: {support.reason} Against: {refutation.reason}"


def find_evidence(
    context: ReadContext,
    claim: Claim,
    among: Collection[str] | None,
    limit: int,
    model: EntailmentModel | None,
) -> Listing[FoundPassage]:
    """The best passages that nobody has cited on the claim or dismissed for it."""
    if not 0 <= limit <= MOST_PASSAGES:
        raise InputError(f"Cannot propose {limit} passages; give 0 to {MOST_PASSAGES}.")
    is_new = not context.view.entries([claim.id])
    best = _best_passages(context, claim, among, limit) if limit else []
    quotes = _as_stored(context, [_as_quote(document, span) for _, document, span in best])
    found = []
    if quotes:
        trial = TriedQuotes(context, claim.id, quotes, [claim] if is_new else [])
        suggestions = _suggestions(model, claim, quotes)
        for (score, document, (start, end)), quote in zip(best, quotes, strict=True):
            units = (u.reference for u in document.units if u.start < end and start < u.end)
            passage = FoundPassage(
                document=document.id,
                title=label_of(document),
                start=start,
                end=end,
                quote=quote.quote or "",
                score=round(score, 4),
                support=trial.effect(quote.id, "supports"),
                refutation=trial.effect(quote.id, "refutes"),
                place=", ".join(units) or None,
                suggestion=next(suggestions, None),
                instruction_like=bool(instruction_in(quote.quote or "")),
            )
            found.append(passage)
    return Listing(found, partial(_sheet, claim, is_new))


def _best_passages(
    context: ReadContext, claim: Claim, among: Collection[str] | None, limit: int
) -> list[tuple[float, Document, Span]]:
    relevance = Relevance(context, claim.text)
    ranked = relevance.documents(among, limit)
    ids = [each.document.id for each in ranked]
    judgements, withdrawn = Judgements(context, claim.id, ids), _retracted_spans(context, ids)
    best: list[tuple[float, Document, Span]] = []
    for score, document in ranked:
        if len(best) == limit and best[-1][0] >= score:
            break
        judged = {each.span for each in judgements.of(document) if not each.retracted}
        taken = judged.union(withdrawn.get(document.id, ()))
        passages = relevance.passages(document.text or "")
        untaken = [span for _, span in passages if not _overlaps(span, taken)][:limit]
        best += [
            (score * _FURTHER_PASSAGE**earlier, document, span)
            for earlier, span in enumerate(untaken, len(judged))
        ]
        best = sorted(best, key=lambda each: -each[0])[:limit]
    return best


def _retracted_spans(context: ReadContext, documents: Collection[str]) -> dict[str, list[Span]]:
    """Where each document has quotes that were themselves retracted, and so cannot be cited."""
    spans: dict[str, list[Span]] = {}
    for details in read_details(context, _acted_on_quotes(context, documents)).values():
        record, check = cast(Evidence, details.record), details.quote
        if details.retracted and check and check.start is not None and check.end is not None:
            spans.setdefault(record.document or "", []).append((check.start, check.end))
    return spans


def _acted_on_quotes(context: ReadContext, documents: Collection[str]) -> set[str]:
    quotes = neighbours(context.view, documents, ["QUOTES"], "in")
    return {edge.target for edge in context.view.edges(quotes, ["TARGETS"], "in")}


def _as_stored(context: ReadContext, quotes: Sequence[Evidence]) -> list[Evidence]:
    """Each quote, or the stored one that `cite` would reuse, which may have been traced since."""
    ids = _acted_on_quotes(context, {quote.document or "" for quote in quotes})
    stored = [
        cast(Evidence, entry.record) for _, entry in sorted(context.view.entries(ids).items())
    ]
    return [
        next((s for s in stored if s.start == new.start and replace(s, id=new.id) == new), new)
        for new in quotes
    ]


def _overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _as_quote(document: Document, span: Span) -> Evidence:
    start, end = span
    id = stable_id("auto:found:", document.id, str(start), str(end))
    quote = (document.text or "")[start:end]
    return Evidence(id=id, document=document.id, quote=quote, start=start, end=end)


def _suggestions(
    model: EntailmentModel | None, claim: Claim, quotes: Sequence[Evidence]
) -> Iterator[SuggestedStance | None]:
    if model is None:
        return
    for each in model.judge([(quote.quote or "", claim.text) for quote in quotes]):
        # A score of 0 means that the pair was too long for the model to read.
        yield SuggestedStance(_STANCES[each.label], each.score, model.name) if each.score else None


def _sheet(claim: Claim, is_new: bool, passages: Sequence[FoundPassage]) -> Table:
    """A table of citations that lack only their stances. See `found_sheet`."""
    spans = (f"{each.document} {each.start} {each.end}" for each in passages)
    sheet = stable_id("find-", claim.id, *spans)[:17]
    rows = (
        (
            *(None, each.effect, each.quote, each.title, each.place, each.suggestion),
            *(claim.text, None if is_new else claim.id, each.document, each.start, each.end, sheet),
        )
        for each in passages
    )
    return table_of("evidence", FOUND_COLUMNS, rows)
