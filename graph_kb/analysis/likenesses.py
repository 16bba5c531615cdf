"""The open likenesses under claims, with what a curator needs to settle each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.analysis.details import name_of
from graph_kb.analysis.study_order import Paper, study_score
from graph_kb.counting.consequences import Consequence, consequences
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.facts import Facts
from graph_kb.counting.independence import Independence
from graph_kb.counting.likeness.finder import LikenessFinder
from graph_kb.counting.likeness.rule import Match, rule_of
from graph_kb.counting.papers import is_paper
from graph_kb.counting.states import ClaimAssessor
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims
from graph_kb.model.content import Citation, Document, Evidence, Source
from graph_kb.model.policy import LikenessKind
from graph_kb.model.selection import ClaimFilter
from graph_kb.presentation.labels import label_of, quoted
from graph_kb.presentation.table import Table, table_of
from graph_kb.writing.settling import Settlement, is_confirmed

_NAMED = 3


@dataclass(frozen=True, slots=True)
class Likeness:
    """Two records that count as one origin until a curator settles whether they are."""

    kind: LikenessKind
    members: tuple[str, str]
    labels: tuple[str, str]
    # What matched: the two spellings, the shared passage and its share, or the reference.
    reason: str
    # The claims whose range it helps to hold open. Only `likenesses` fills in these last three.
    claims: Sequence[str] = ()
    # The lines that those claims gain if it alone is a coincidence.
    gain: int = 0
    # For each member, what helps to judge: its date, authors, documents and identifiers.
    profiles: Sequence[str] = ()
    # Only for papers that share authors, which bears on the number of studies and on no line: a
    # score from 0 to 100, higher if they are likelier to be one study. It is no probability.
    study_score: int | None = None

    def settled(self, *, same: bool) -> Settlement:
        """The decision that its members are one origin, or are not. Pass it to `settle`."""
        return Settlement(self.kind, *self.members, same)

    def position(self) -> tuple[int, int, str, str]:
        """Its place in a listing: by the lines at stake, then by the claims; studies last."""
        if self.study_score is not None:
            return 1, -self.study_score, *self.members
        return -self.gain, -len(self.claims), *self.members


def open_likenesses(
    context: ReadContext, claim: str | None, kinds: Collection[LikenessKind], *, all_open: bool
) -> list[Likeness]:
    """The likenesses that change a count, or all with `all_open`, the weightiest first.

    Pairs that bear on studies alone take a count of every claim, so they are sought only under
    one claim that has papers, or where no other kind is wanted.
    """
    has_studies = LikenessKind.STUDY in kinds and (claim is not None or len(kinds) == 1)
    where = ClaimFilter(ids=claim, has_range=None if all_open or has_studies else True)
    claims = [
        id
        for id, verdict in context.view.find_claims(where, context.now).items()
        if all_open or any(s.independent < s.live for s in (verdict.support, verdict.refutation))
    ]
    # A table for R gives ids across stances, so its reader needs the pairs across them too.
    across = all_open and set(kinds) == {LikenessKind.STUDY}
    assessor = ClaimAssessor(facts_of_claims(context.view, claims, context.policy, neutral=across))
    return open_likenesses_of(
        assessor, claims, kinds, all_open=all_open, has_studies=has_studies, across=across
    )


def open_likenesses_of(
    assessor: ClaimAssessor,
    claims: Iterable[str],
    kinds: Collection[LikenessKind] = tuple(LikenessKind),
    *,
    all_open: bool = False,
    has_studies: bool = False,
    across: bool = False,
) -> list[Likeness]:
    """The same, for claims that are loaded already."""
    profiles = _Profiles(assessor.resolver)
    profile = cache(profiles.of)
    found: dict[frozenset[str], Likeness] = {}
    for id in claims:
        studies = has_studies and (len(kinds) == 1 or _has_papers(assessor, id))
        others = _across_stances(assessor, id) if across else ()
        for match, changes_count, gain in (*_consequences(assessor, id, studies=studies), *others):
            pair = match.one, match.other
            is_wanted = match.kind in kinds and (changes_count or all_open)
            if is_wanted and not is_confirmed(assessor.facts, match.kind, *pair):
                key = frozenset(pair)
                known = found.get(key) or replace(
                    describe_match(assessor.facts, match),
                    profiles=list(map(profile, pair)),
                    study_score=profiles.study_score(match) if match.authors else None,
                )
                affected = sorted({*known.claims, id}) if changes_count else known.claims
                found[key] = replace(known, claims=affected, gain=known.gain + gain)
    return sorted(found.values(), key=Likeness.position)


def likeness_table(likenesses: Sequence[Likeness]) -> Table:
    """The likenesses as a sheet with two empty columns for a curator, which `settle` reads back."""
    columns = (
        *("kind", "one", "other", "decision", "note", "reason", "about_one", "about_other"),
        *("gain", "claims", "one_id", "other_id"),
    )
    rows = (
        (x.kind, *x.labels, None, None, x.reason, *x.profiles, x.gain, x.claims, *x.members)
        for x in likenesses
    )
    return table_of("likenesses", columns, rows)


class _Profiles:
    """Describes the members of likenesses, from the records under their claims."""

    def __init__(self, resolver: EvidenceResolver) -> None:
        self._facts, self._identities = resolver.facts, resolver.identities
        # By document, or by evidence that has none. A sheet names the authors on the evidence.
        self._authors: dict[str, set[str]] = defaultdict(set)
        for record in map(self._facts.record, self._facts.entries):
            if isinstance(record, Document | Evidence):
                is_earlier_form = self._facts.successor(record.id)
                work = None if is_earlier_form else getattr(record, "document", None)
                self._authors[work or record.id].update(record.sources)
        self._written: dict[str, list[str]] = defaultdict(list)
        for id, sources in sorted(self._authors.items()):
            for source in () if self._facts.successor(id) else sources:
                self._written[source].append(id)

    def of(self, id: str) -> str:
        if isinstance(record := self._facts.record(id), Source):
            written = self._written[id]
            parts = [
                f"{quoted(name_of(self._facts, each), 80)} "
                f"{self._date_and_authors(each, 'with', id)}".strip()
                for each in written[:_NAMED]
            ]
            parts += [f"and {len(written) - _NAMED:,} more"] if written[_NAMED:] else []
        else:
            parts = [getattr(record, "kind", None) or "", self._date_and_authors(id, "by")]
        return "; ".join(filter(None, [*parts, *sorted(self._identities.identifiers(id))[:_NAMED]]))

    def study_score(self, match: Match) -> int:
        papers = (
            Paper(label_of(self._facts.record(id)), len(self._authors[id]), self._date(id))
            for id in (match.one, match.other)
        )
        return study_score(*papers, shared_authors=len(match.authors))

    def _date(self, id: str) -> datetime | None:
        record = self._facts.record(id)
        return getattr(record, "published_at", None) or getattr(record, "observed_at", None)

    def _date_and_authors(self, id: str, word: str, without: str = "") -> str:
        date = self._date(id)
        others = self._names(word, sorted(self._authors[id] - {without}))
        return f"({date:%Y}) {others}".strip() if date else others

    def _names(self, word: str, sources: Sequence[str]) -> str:
        names = " / ".join(label_of(self._facts.record(id)) for id in sources[:_NAMED])
        rest = f" and {len(sources) - _NAMED:,} more" if sources[_NAMED:] else ""
        return f"{word} {names}{rest}" if sources else ""


def _has_papers(assessor: ClaimAssessor, claim: str) -> bool:
    return any(is_paper(assessor.resolver, c.evidence) for c in assessor.facts.citations_of(claim))


def _consequences(assessor: ClaimAssessor, claim: str, *, studies: bool) -> Iterator[Consequence]:
    def among(counter: Independence, citations: Iterable[Citation]) -> Iterator[Consequence]:
        groups = counter.conflicts({each.evidence for each in citations})
        return consequences(groups, assessor.facts.policy.packing_steps)

    facts, assessment = assessor.facts, assessor.assess(claim)
    for side in (assessment.support, assessment.refutation):
        eligible, possible = side.eligible(), side.possible()
        found = list(among(assessor.independence, eligible))
        if len(possible) > len(eligible):
            # These can gain no line, but confirming one may lower the upper figure.
            found += (each._replace(gain=0) for each in among(assessor.independence, possible))
        yield from found
        if studies:
            # `distinct` ends every likeness of a pair, so one that bears on lines is asked first.
            matches = (m for m, _, _ in found if not is_confirmed(facts, m.kind, m.one, m.other))
            for_lines = {frozenset((m.one, m.other)): m for m in matches}
            for match, changes_count, _ in among(assessor.studies, possible):
                asked = for_lines.get(frozenset((match.one, match.other)), match)
                yield Consequence(asked, changes_count, 0)


def _across_stances(assessor: ClaimAssessor, claim: str) -> Iterator[Consequence]:
    facts = assessor.facts
    cited = {c.evidence for c in facts.citations_of(claim) if not facts.is_retracted(c.id)}
    finder = LikenessFinder(assessor.resolver, assessor.studies.origins)
    for _, _, match in finder.among(ancestors_first(sorted(cited), facts.parents)):
        yield Consequence(match, False, 0)


def describe_match(facts: Facts, match: Match) -> Likeness:
    """A match with its records' labels, and its reason in a sentence."""
    one, other = (name_of(facts, id) for id in (match.one, match.other))
    reason = rule_of(match.kind).reason(facts, match, quoted(one), quoted(other))
    return Likeness(match.kind, (match.one, match.other), (one, other), reason)
