"""What citing a passage would do to a claim's counts. Nothing is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

from graph_kb.analysis.explanation import Origin, explain_side
from graph_kb.analysis.reasons import reason_for_standing
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.sections import TriedCitations
from graph_kb.counting.standings import Cited, Tally, screen
from graph_kb.counting.states import ClaimAssessor
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.content import Citation, Claim, Evidence, Stance
from graph_kb.model.counts import Counts
from graph_kb.model.verdict import Standing


@dataclass(frozen=True, slots=True)
class LineEffect:
    """What one side of a claim would gain if a person cited a passage on it."""

    adds_line: bool
    # That side's counts afterwards.
    counts: Counts
    reason: str
    # The counted evidence that it would be one line with, and the origins that the two share.
    overlaps: str | None = None
    shared_origins: Sequence[Origin] = ()


class TriedQuotes:
    """A claim's facts, with some quotes that are each tried on it alone."""

    def __init__(
        self,
        context: ReadContext,
        claim: str,
        quotes: Sequence[Evidence],
        unwritten: Sequence[Claim],
    ) -> None:
        # A neutral citation loads a quote's facts with the claim's, and is on neither side.
        self._citations = {
            quote.id: Citation(id=uuid4().hex, evidence=quote.id, claim=claim, stance="neutral")
            for quote in quotes
        }
        overlay = context.overlay(LOCAL_ADMIN)
        stored = context.view.entries([quote.id for quote in quotes])
        new = (quote for quote in quotes if quote.id not in stored)
        overlay.add([*unwritten, *new, *self._citations.values()])
        facts = facts_of_claims(overlay, [claim], context.policy, neutral=True)
        self._assessor = ClaimAssessor(facts)
        assessment = self._assessor.assess(claim)
        self._before = {"supports": assessment.support, "refutes": assessment.refutation}
        self._tried = {
            stance: TriedCitations(self._assessor, side, self._citations.values())
            for stance, side in self._before.items()
        }

    def effect(self, quote: str, stance: Stance) -> LineEffect:
        """Count one side again, with this quote added to its citations."""
        stop_if_asked()
        assessor, before = self._assessor, self._before[stance]
        citation = self._citations[quote]
        counts = self._tried[stance].counts_with(citation)
        cited = screen(assessor.resolver, citation)
        if counts.independent > before.counts.independent:
            counted = cited._replace(standing=Standing.COUNTED)
            return LineEffect(True, counts, reason_for_standing(assessor.resolver, counted))
        if not cited.standing.eligible:
            return LineEffect(False, counts, reason_for_standing(assessor.resolver, cited))
        return self._overlap(self._tried[stance].near(citation), cited, counts)

    def _overlap(self, near: Sequence[Cited], cited: Cited, counts: Counts) -> LineEffect:
        """Explain it against the lines counted now, though it might take the place of one."""
        counted = [each for each in near if each.standing is Standing.COUNTED]
        counted = [each for each in counted if not each.is_untraced]
        together = {each.citation.evidence for each in (*counted, cited)}
        if len(self._assessor.independence.witness(together).lines) > len(counted):
            return LineEffect(False, counts, "With it, the count finds no more lines than now.")
        explained = explain_side(self._assessor, Tally([*counted, cited])).citations[-1]
        overlaps = explained.overlaps.evidence if explained.overlaps else None
        return LineEffect(False, counts, explained.reason, overlaps, explained.leading_origins)
