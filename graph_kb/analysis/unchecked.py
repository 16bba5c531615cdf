"""The stances that only an AI has judged, with what another actor needs to judge them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from graph_kb.analysis.details import source_names
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.stances import text_around
from graph_kb.counting.states import ClaimAssessor
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims
from graph_kb.model.content import Citation, Claim, Stance
from graph_kb.model.selection import ClaimFilter, ClaimOrder
from graph_kb.model.verdict import Standing
from graph_kb.presentation.labels import quoted
from graph_kb.store.rows import chunks

_PAGE = 64
# How many characters are shown on each side of a quote.
_AROUND = 200


@dataclass(frozen=True, slots=True)
class UncheckedStance:
    """An AI's citation. If its quote does take that `stance`, accept its `id`; else retract it."""

    id: str
    claim: str
    claim_text: str
    stance: Stance
    quote: str
    # The quote with the text around it.
    passage: str
    source_names: Sequence[str]
    date: datetime | None
    # The name of the actor that wrote the citation.
    cited_by: str

    @property
    def detail(self) -> str:
        """Who cites what for which claim, in a sentence."""
        side = "for" if self.stance == "supports" else "against"
        whose = f" ({', '.join(self.source_names[:3])})" if self.source_names else ""
        quote, claim = quoted(self.quote, 300), quoted(self.claim_text, 300)
        return f"{self.cited_by} cites {quote}{whose} {side} {claim}"


def unchecked_stances(context: ReadContext, claim: str | None) -> Iterator[UncheckedStance]:
    """Those on the most cited claims first."""
    where = ClaimFilter(ids=claim, has_unchecked=True)
    verdicts = context.view.find_claims(where, context.now, ClaimOrder.MOST_CITED)
    for page in chunks([id for id, each in verdicts.items() if claim or not each.closed], _PAGE):
        assessor = ClaimAssessor(facts_of_claims(context.view, page, context.policy))
        for assessment in map(assessor.assess, page):
            for cited in (*assessment.support.cited, *assessment.refutation.cited):
                if cited.standing is Standing.UNCHECKED:
                    yield _described(assessor.resolver, cited.citation)


def _described(resolver: EvidenceResolver, citation: Citation) -> UncheckedStance:
    facts, reading = resolver.facts, resolver.lineage(citation.evidence).reading
    text, (start, end) = text_around(facts, reading)
    return UncheckedStance(
        id=citation.id,
        claim=citation.claim,
        claim_text=facts.get(citation.claim, Claim).text,
        stance=citation.stance,
        quote=text[start:end],
        passage=text[max(start - _AROUND, 0) : end + _AROUND],
        source_names=source_names(facts, reading.sources),
        date=resolver.stated_date(reading),
        cited_by=facts.entries[citation.id].actor.name,
    )
