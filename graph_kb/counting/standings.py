"""The standing of each citation, and the counts of one side of a claim."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.facts import Facts
from graph_kb.counting.independence import NO_WITNESS, Independence, Witness
from graph_kb.counting.origins import CountUnit
from graph_kb.counting.outlets import resting_on_untraced
from graph_kb.counting.stances import is_unchecked
from graph_kb.model.actions import Retract
from graph_kb.model.content import Citation
from graph_kb.model.counts import NO_COUNTS, Counts
from graph_kb.model.imported import dataset_of
from graph_kb.model.retractions import standing_retractions
from graph_kb.model.verdict import Standing

_PENDING = (Standing.NOTICE_PENDING, Standing.UNCHECKED)
_WITHDRAWN = (Standing.RETRACTED, Standing.OUTDATED, Standing.TAINTED)


class Cited(NamedTuple):
    """A citation with its standing. `cause` is the record that keeps it from being eligible.

    A counted citation has a cause only where it stands for a side's untraced ones.
    """

    citation: Citation
    standing: Standing
    cause: str | None = None

    @property
    def is_untraced(self) -> bool:
        stands_for_untraced = self.standing is Standing.COUNTED and self.cause is not None
        return self.standing is Standing.UNTRACED or stands_for_untraced

    @property
    def is_pending(self) -> bool:
        """Whether it awaits a decision, and until then gives its side no line."""
        return self.standing in _PENDING


class Tally(NamedTuple):
    """The citations of one stance, in order of id."""

    cited: Sequence[Cited] = ()
    counts: Counts = NO_COUNTS
    # Other data sets' citations of evidence in `cited`. They have a standing, and add nothing.
    repeats: Sequence[Cited] = ()
    witness: Witness = NO_WITNESS

    @property
    def with_repeats(self) -> list[Cited]:
        return [*self.cited, *self.repeats]

    def eligible(self) -> list[Citation]:
        """The citations that the lower figure is found among, which are never the untraced."""
        return [c.citation for c in self.cited if c.standing.eligible and not c.is_untraced]

    def untraced(self) -> list[Citation]:
        """The citations that do not say what they rest on, with the one that may be counted."""
        return [cited.citation for cited in self.cited if cited.is_untraced]

    def lines(self) -> list[Citation]:
        """The eligible and the untraced citations: any one of them gives its side a line."""
        return [c.citation for c in self.cited if c.standing.eligible or c.is_untraced]

    def possible(self) -> list[Citation]:
        """The citations that the upper figure is found among."""
        pending = (c.citation for c in self.cited if c.is_pending)
        return [*self.lines(), *pending]


def screen(resolver: EvidenceResolver, citation: Citation, unit: CountUnit = "lines") -> Cited:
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
    if cause := lineage.premise:
        return Cited(citation, Standing.INFERRED, cause)
    if cause := lineage.unattributed_root:
        return Cited(citation, Standing.UNATTRIBUTED, cause)
    unverified = lineage.unverified_root if policy.require_verified_quotes else None
    if cause := lineage.misquote or unverified:
        return Cited(citation, Standing.UNVERIFIED, cause)
    if cause := lineage.pending_notice:
        return Cited(citation, Standing.NOTICE_PENDING, cause)
    if is_unchecked(resolver, citation):
        return Cited(citation, Standing.UNCHECKED, citation.id)
    doubt = lineage.authorless_root if unit == "lines" else lineage.retelling_root
    if cause := lineage.untraced_root or doubt:
        return Cited(citation, Standing.UNTRACED, cause)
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
    resolver: EvidenceResolver,
    independence: Independence,
    citations: list[Citation],
    near: Witness = NO_WITNESS,
) -> Tally:
    """Count any set of citations of one stance, each with its whole lineage.

    For `near`, see `Independence.witness`.
    """
    if not citations:
        return _EMPTY
    screened = _screened(resolver, citations, independence.origins.unit)
    return tally_screened(resolver, independence, screened, near)


def uncounted(resolver: EvidenceResolver, citations: list[Citation]) -> Tally:
    """A tally without the search for its lines: no citation is counted, and it has no `counts`."""
    screened = _with_doubts_of_outlets(resolver, _screened(resolver, citations, "lines"))
    cited, repeats = split_off_repeats(resolver.facts, screened)
    return Tally(cited, repeats=repeats)


def _screened(
    resolver: EvidenceResolver, citations: list[Citation], unit: CountUnit
) -> list[Cited]:
    citations = sorted(citations, key=lambda citation: citation.id)
    overruled = _overruled(resolver.facts, citations)
    return [
        Cited(c, Standing.RETRACTED, overruled[c.id])
        if c.id in overruled
        else screen(resolver, c, unit)
        for c in citations
    ]


def tally_screened(
    resolver: EvidenceResolver,
    independence: Independence,
    screened: list[Cited],
    near: Witness = NO_WITNESS,
) -> Tally:
    """Count citations whose standings are known, but for which of them are the counted ones."""
    facts = resolver.facts
    cited, repeats = split_off_repeats(facts, _with_doubts_of_outlets(resolver, screened))
    # Of several citations of one record, only the first can be the counted one.
    first: dict[Standing, dict[str, int]] = defaultdict(dict)
    for index, (citation, standing, _) in enumerate(cited):
        first[standing].setdefault(citation.evidence, index)
    numbers = Counter(each.standing for each in cited)
    authorless = sum(
        standing is Standing.UNTRACED
        and cause == resolver.lineage(citation.evidence).authorless_root
        for citation, standing, cause in cited
    )
    eligible, untraced = first[Standing.SHARED_ORIGIN], first[Standing.UNTRACED]
    pending = {each.citation.evidence for each in cited if each.is_pending}
    witness = independence.witness(eligible, untraced, pending, near)
    for evidence in witness.lines:
        index = (eligible or untraced)[evidence]
        cited[index] = cited[index]._replace(standing=Standing.COUNTED)
    counts = Counts(
        citations=len(screened),
        live=sum(each.standing.live for each in cited),
        independent=len(witness.lines),
        exact=witness.exact,
        reports=sum(is_report(facts, each) for each in cited),
        independent_at_most=witness.at_most,
        untraced=numbers[Standing.UNTRACED] - authorless,
        authorless=authorless,
        notice_pending=numbers[Standing.NOTICE_PENDING],
        unchecked=numbers[Standing.UNCHECKED],
    )
    return Tally(cited, counts, repeats, witness)


def _with_doubts_of_outlets(resolver: EvidenceResolver, cited: list[Cited]) -> list[Cited]:
    untraced = (c.citation.evidence for c in cited if c.standing.doubtful)
    roots = {id: root for id in untraced if (root := resolver.lineage(id).untraced_root)}
    roots |= {id: id for id in _withdrawn_stories(resolver, cited)}
    if not roots:
        return cited
    eligible = {each.citation.evidence for each in cited if each.standing.eligible}
    doubts = resting_on_untraced(resolver, eligible, roots)
    return [
        Cited(each.citation, Standing.UNTRACED, doubts[each.citation.evidence])
        if each.standing.eligible and each.citation.evidence in doubts
        else each
        for each in cited
    ]


def _withdrawn_stories(resolver: EvidenceResolver, cited: list[Cited]) -> Iterator[str]:
    for each in cited:
        if each.standing in _WITHDRAWN and is_report(resolver.facts, each):
            id = each.citation.evidence
            if resolver.is_second_hand(resolver.lineage(id).reading):
                yield id


def split_off_repeats(facts: Facts, cited: list[Cited]) -> tuple[list[Cited], list[Cited]]:
    """Evidence that several data sets cite is reported once: the others' citations are repeats."""
    if len({each.citation.evidence for each in cited}) == len(cited):
        return cited, []
    reports = [each for each in cited if is_report(facts, each)]
    reports.sort(
        key=lambda each: (
            not each.standing.eligible,
            not each.standing.doubtful,
            not each.standing.live,
        )
    )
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
