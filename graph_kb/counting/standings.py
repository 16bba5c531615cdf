"""The standing of each citation, and the counts of one side of a claim."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.facts import Facts
from graph_kb.counting.independence import Independence
from graph_kb.model.actions import Retract
from graph_kb.model.content import Citation
from graph_kb.model.counts import NO_COUNTS, Counts
from graph_kb.model.imported import dataset_of
from graph_kb.model.retractions import standing_retractions
from graph_kb.model.verdict import Standing


class Cited(NamedTuple):
    """A citation with its standing. `cause` is the record that keeps it from being eligible."""

    citation: Citation
    standing: Standing
    cause: str | None = None


class Tally(NamedTuple):
    """The citations of one stance, in order of id."""

    cited: Sequence[Cited] = ()
    counts: Counts = NO_COUNTS
    # Other data sets' citations of evidence in `cited`. They have a standing, and add nothing.
    repeats: Sequence[Cited] = ()

    @property
    def with_repeats(self) -> list[Cited]:
        return [*self.cited, *self.repeats]

    def eligible(self) -> list[Citation]:
        return [cited.citation for cited in self.cited if cited.standing.eligible]


def screen(resolver: EvidenceResolver, citation: Citation) -> Cited:
    """The first standing that applies. An eligible citation is SHARED_ORIGIN until it is chosen."""
    lineage, policy = resolver.lineage(citation.evidence), resolver.facts.policy
    if resolver.facts.is_retracted(citation.id):
        return Cited(citation, Standing.RETRACTED, citation.id)
    if cause := lineage.reading.withdrawn_by:
        return Cited(citation, Standing.RETRACTED, cause)
    if lineage.reading.outdated:
        return Cited(citation, Standing.OUTDATED, citation.evidence)
    if cause := (
        lineage.withdrawn_ancestor or lineage.outdated_ancestor or lineage.inadmissible_premise
    ):
        return Cited(citation, Standing.TAINTED, cause)
    if citation.strength < policy.min_strength:
        return Cited(citation, Standing.WEAK, citation.id)
    if cause := lineage.ai_record:
        return Cited(citation, Standing.AI_OUTPUT, cause)
    if not policy.count_ai_citations and resolver.facts.written_by_ai(citation.id):
        return Cited(citation, Standing.AI_OUTPUT, citation.id)
    if cause := lineage.premise:
        return Cited(citation, Standing.INFERRED, cause)
    if cause := lineage.unattributed_root:
        return Cited(citation, Standing.UNATTRIBUTED, cause)
    unverified = lineage.unverified_root if policy.require_verified_quotes else None
    if cause := lineage.misquote or unverified:
        return Cited(citation, Standing.UNVERIFIED, cause)
    return Cited(citation, Standing.SHARED_ORIGIN)


def _overruled(facts: Facts, citations: Sequence[Citation]) -> dict[str, str]:
    """Citations that say again what a curator has retracted, each with the one that was."""
    repeated: dict[tuple[str, str], list[str]] = defaultdict(list)
    for citation in citations:
        repeated[citation.evidence, citation.claim].append(citation.id)
    overruled: dict[str, str] = {}
    for ids in (ids for ids in repeated.values() if len(ids) > 1):
        forms = {form: id for id in ids for form in (*facts.predecessors(id), id)}
        decisions = [d for d in facts.decisions_on(forms) if d.actor.is_at_least("curator")]
        standing = standing_retractions(decisions)
        if standing and isinstance(latest := standing[-1].record, Retract):
            overruled |= {id: forms[latest.target] for id in ids if not facts.is_retracted(id)}
    return overruled


_EMPTY = Tally()


def tally(
    resolver: EvidenceResolver, independence: Independence, citations: list[Citation]
) -> Tally:
    """Count any set of citations of one stance, each with its whole lineage."""
    if not citations:
        return _EMPTY
    facts, citations = resolver.facts, sorted(citations, key=lambda citation: citation.id)
    overruled = _overruled(facts, citations)
    screened = [
        Cited(c, Standing.RETRACTED, overruled[c.id]) if c.id in overruled else screen(resolver, c)
        for c in citations
    ]
    cited, repeats = split_off_repeats(facts, screened)
    # Of several citations of one record, only the first can be the counted one.
    eligible: dict[str, int] = {}
    for index, (citation, standing, _) in enumerate(cited):
        if standing.eligible:
            eligible.setdefault(citation.evidence, index)
    witness, exact, at_most = independence.witness(eligible)
    for evidence in witness:
        index = eligible[evidence]
        cited[index] = Cited(cited[index].citation, Standing.COUNTED)
    live = sum(each.standing.live for each in cited)
    reports = sum(is_report(facts, each) for each in cited)
    return Tally(
        cited, Counts(len(citations), live, len(witness), exact, reports, at_most), repeats
    )


def split_off_repeats(facts: Facts, cited: list[Cited]) -> tuple[list[Cited], list[Cited]]:
    """Evidence that several data sets cite is reported once: the others' citations are repeats."""
    if len({each.citation.evidence for each in cited}) == len(cited):
        return cited, []
    reports = [each for each in cited if is_report(facts, each)]
    reports.sort(key=lambda each: (not each.standing.eligible, not each.standing.live))
    first: dict[str, str | None] = {}
    repeats = {
        citation.id
        for citation, _, _ in reports
        if first.setdefault(citation.evidence, dataset_of(citation)) != dataset_of(citation)
    }
    kept = [each for each in cited if each.citation.id not in repeats]
    return kept, [each for each in cited if each.citation.id in repeats]


def is_report(facts: Facts, cited: Cited) -> bool:
    """Whether a citation stands itself, whatever has happened to its evidence."""
    if cited.standing is not Standing.RETRACTED or cited.cause is None:
        return True
    return facts.entries[cited.cause].record.type != "citation"
