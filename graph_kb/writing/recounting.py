"""Counts the claims that each revision reaches, reusing what it leaves untouched in large ones."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from graph_kb.counting.sections import Sections
from graph_kb.counting.standings import Cited
from graph_kb.counting.states import STANCES, Assessment, ClaimAssessor
from graph_kb.counting.workflow import Workflow
from graph_kb.loading.facts import facts_of_citations, facts_of_claims
from graph_kb.loading.reach import reach_of
from graph_kb.model.actions import PolicyChange, Redact
from graph_kb.model.content import Citation
from graph_kb.model.policy import Policy
from graph_kb.model.records import Record
from graph_kb.model.verdict import Verdict
from graph_kb.store.protocol import View

# A claim with fewer citations is quickly counted afresh.
_LEAST_CITATIONS = 20
_MOST_CITATIONS = 50_000
_MOST_CLAIMS = 500
_MOST_BYTES = 100_000_000


class Counted(NamedTuple):
    """What a write needs of a claim's assessment."""

    verdict: Verdict
    workflow: Workflow
    # Its citations for and against. They can be gone through once, and before the next count.
    cited: Iterable[Cited]


def assess_claims(
    view: View, claims: Collection[str], policy: Policy
) -> Iterator[tuple[str, Assessment]]:
    """Fresh assessments, in order of id."""
    assessor = ClaimAssessor(facts_of_claims(view, claims, policy))
    return ((claim, assessor.assess(claim)) for claim in sorted(claims))


@dataclass
class _KeptClaim:
    """A large claim. Its sections wait for its second count, so a single write pays nothing."""

    # Itself, and its earlier forms.
    forms: Sequence[str]
    sides: Sequence[Sections]
    citations: set[str]
    # The citations that are new or may have changed since its sections were counted.
    touched: set[str]
    # Roughly the bytes of its sections, or 0 until they are made.
    size: int = 0


class Recounter:
    """Follows one log. It must be told of every revision in turn, by one thread at a time."""

    def __init__(self) -> None:
        # The one counted longest ago is first. None marks a claim that is always counted whole.
        self._kept: dict[str, _KeptClaim | None] = {}

    def has_sections(self, claim: str) -> bool:
        kept = self._kept.get(claim)
        return bool(kept and kept.size)

    def reached(self, view: View, records: Collection[Record]) -> set[str]:
        """The claims that a revision's records may have changed, in a view that holds them."""
        reach = reach_of(view, records)
        # What an erased identifier once reached cannot be traced, and no erased text may stay.
        if self._kept and any(isinstance(record, PolicyChange | Redact) for record in records):
            self._kept.clear()
        for claim in reach.claims.intersection(self._kept):
            if kept := self._kept[claim]:
                touched = {id for form in kept.forms for id in reach.citations.get(form, ())}
                kept.touched |= touched
                kept.citations |= touched
                # Where most of it has changed, sections would only add to the work.
                if 2 * len(touched) > len(kept.citations):
                    del self._kept[claim]
        return reach.claims

    def count(
        self, view: View, claims: Collection[str], policy: Policy
    ) -> Iterator[tuple[str, Counted]]:
        """Each claim as a fresh assessment would find it, in order of id."""
        kept = {claim: each for claim in claims if (each := self._kept.get(claim))}
        by_sections = dict(self._by_sections(view, kept, policy)) if kept else {}
        if others := [claim for claim in claims if claim not in by_sections]:
            assessor = ClaimAssessor(facts_of_claims(view, others, policy))
        for claim in sorted(claims):
            yield claim, by_sections.get(claim) or self._afresh(assessor, claim)
        size = sum(each.size for each in self._kept.values() if each) if kept else 0
        while size > _MOST_BYTES or len(self._kept) > _MOST_CLAIMS:
            oldest = self._kept.pop(next(iter(self._kept)))
            size -= oldest.size if oldest else 0

    def _afresh(self, assessor: ClaimAssessor, claim: str) -> Counted:
        assessment = assessor.assess(claim)
        verdict = assessment.verdict
        size = verdict.support.citations + verdict.refutation.citations
        if _LEAST_CITATIONS <= size <= _MOST_CITATIONS and claim not in self._kept:
            ids = {each.id for stance in STANCES for each in assessor.citations(claim, stance)}
            sides = [Sections(claim, stance) for stance in STANCES]
            self._kept[claim] = _KeptClaim(_forms(assessor, claim), sides, set(ids), ids)
        return Counted(verdict, assessment.workflow, assessment.cited)

    def _by_sections(
        self, view: View, claims: dict[str, _KeptClaim], policy: Policy
    ) -> Iterator[tuple[str, Counted]]:
        """Those of these claims that can be counted so."""
        touched = {id for kept in claims.values() for id in kept.touched}
        assessor = ClaimAssessor(facts_of_citations(view, claims, touched, policy))
        needed = set(touched)
        for claim, kept in claims.items():
            citations = [assessor.facts.get(id, Citation) for id in kept.touched]
            # Only what is cited against an earlier form passes on.
            own = [c for c in citations if c.claim == claim or c.stance == "refutes"]
            needed.update(*(side.file(assessor, own) for side in kept.sides))
            kept.touched, kept.size = set(), sum(side.size for side in kept.sides)
        if needed != touched:
            assessor = ClaimAssessor(facts_of_citations(view, claims, needed, policy))
        for claim, kept in claims.items():
            del self._kept[claim]
            if _forms(assessor, claim) != kept.forms:
                continue
            for side in kept.sides:
                side.count(assessor)
            support, refutation = (side.summary(policy.packing_steps) for side in kept.sides)
            self._kept[claim] = kept if support and refutation and kept.size < _MOST_BYTES else None
            if support and refutation:
                verdict = assessor.verdict(claim, support, refutation)
                cited = chain.from_iterable(side.standings() for side in kept.sides)
                yield claim, Counted(verdict, assessor.resolver.workflows.of(claim), cited)


def _forms(assessor: ClaimAssessor, claim: str) -> list[str]:
    return [claim, *assessor.facts.predecessors(claim)]
