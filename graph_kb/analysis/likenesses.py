"""The open likenesses under claims, with what a curator needs to settle each."""

import json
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
from graph_kb.counting.likeness.grouping import preference, without_repeats
from graph_kb.counting.likeness.rule import Match, group_key, rule_of
from graph_kb.counting.origins import Origin
from graph_kb.counting.papers import is_paper
from graph_kb.counting.states import ClaimAssessor
from graph_kb.loading.context import ReadContext
from graph_kb.model.content import Citation, Document, Evidence, Source, stable_id
from graph_kb.model.policy import LikenessKind
from graph_kb.model.selection import ClaimFilter
from graph_kb.presentation.labels import label_of, quoted
from graph_kb.presentation.table import Table, table_of
from graph_kb.writing.settling import Settlement, is_confirmed

_NAMED = 3


@dataclass(frozen=True, slots=True)
class Likeness:
    """Records that count as one origin until a curator settles whether they are.

    They are a pair, or a group of ten or more that share one thing, such as a page that they cite.
    """

    kind: LikenessKind
    members: tuple[str, ...]
    labels: tuple[str, ...]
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
    # Only for a group: a key for the thing that its members share.
    group: str | None = None

    def settled(self, *, same: bool) -> Settlement:
        """The decision that its members are one origin, or are not. Pass it to `settle`."""
        one, other, *rest = self.members
        return Settlement(self.kind, one, other, same, rest=tuple(rest), group=self.group)

    def position(self) -> tuple[int, int, str, str]:
        """Its place in a listing: by the lines at stake, then by the claims; studies last."""
        one, other = self.members[:2]
        # Two groups may begin with the same members.
        other = stable_id(other, self.group, *self.members) if self.group else other
        if self.study_score is not None:
            return 1, -self.study_score, one, other
        return -self.gain, -len(self.claims), one, other


def open_likenesses(
    context: ReadContext,
    claim: str | None,
    kinds: Collection[LikenessKind],
    *,
    all_open: bool,
    members: Collection[str] = (),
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
    assessor = context.assessor(claims, neutral=across)
    return open_likenesses_of(
        assessor,
        claims,
        kinds,
        all_open=all_open,
        has_studies=has_studies,
        across=across,
        members=members,
    )


def open_likenesses_of(
    assessor: ClaimAssessor,
    claims: Iterable[str],
    kinds: Collection[LikenessKind] = tuple(LikenessKind),
    *,
    all_open: bool = False,
    has_studies: bool = False,
    across: bool = False,
    members: Collection[str] = (),
) -> list[Likeness]:
    """The same, for claims that are loaded already."""
    profiles = _Profiles(assessor.resolver)
    profile = cache(profiles.of)
    found: dict[object, Likeness] = {}
    for id in claims:
        studies = has_studies and (len(kinds) == 1 or _has_papers(assessor, id))
        others = _across_stances(assessor, id) if across else ()
        own = [*_consequences(assessor, id, studies=studies), *others]
        for (_, match, _), changes_count, gain in _with_members(own, members) if members else own:
            is_wanted = match.kind in kinds and (changes_count or all_open)
            if is_wanted and not is_confirmed(assessor.facts, match.kind, *match.members):
                key = frozenset(match.members), bool(match.rest) and group_key(match)
                known = found.get(key) or replace(
                    describe_match(assessor.facts, match),
                    profiles=list(map(profile, match.members)),
                    study_score=profiles.study_score(match) if match.authors else None,
                )
                affected = sorted({*known.claims, id}) if changes_count else known.claims
                found[key] = replace(known, claims=affected, gain=known.gain + gain)
    return sorted(found.values(), key=Likeness.position)


def _with_members(found: Sequence[Consequence], named: Collection[str]) -> Iterator[Consequence]:
    """Those that have all the named records, and of a group, only the part that concerns them."""
    parts: list[Consequence] = []
    for each in found:
        origins, match, between = each.alike
        chosen = {id: o for id, o in zip(match.members, origins, strict=True) if id in named}
        if chosen.keys() != set(named):
            continue
        if not between or len(chosen) == len(origins):
            parts.append(each)
            continue
        alike = (
            each.alike._replace(origins=tuple(chosen.values())) if len(chosen) > 1 else each.alike
        )
        if len(chosen) > 2:
            one, other, *rest = chosen
            narrowed = [
                alike._replace(match=match._replace(one=one, other=other, rest=tuple(rest)))
            ]
        else:
            narrowed = list(alike.pairs_with([*chosen.values()][:1]))
        parts += (Consequence(part, each.changes_count, 0) for part in narrowed)
    # A pair that is alike in several ways goes by the most telling, as it does outside a group.
    kept = set(without_repeats(sorted((p.alike for p in parts), key=lambda a: preference(a.match))))
    return (each for each in parts if each.alike in kept)


def likeness_table(likenesses: Sequence[Likeness]) -> Table:
    """The likenesses as a sheet with two empty columns for a curator, which `settle` reads back."""
    columns = (
        *("kind", "one", "other", "decision", "note", "reason", "about_one", "about_other"),
        *("gain", "claims", "one_id", "other_id", "more_ids", "group"),
    )
    rows = (
        (
            *(x.kind, *x.labels[:2], None, None, x.reason, *x.profiles[:2], x.gain, x.claims),
            *x.members[:2],
            json.dumps(x.members[2:], ensure_ascii=False) if x.group else None,
            x.group,
        )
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
        # A paper may have thousands of authors, and is described once for each that is alike.
        self._in_order = cache(lambda id: sorted(self._authors[id]))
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
        first = [each for each in self._in_order(id)[: _NAMED + 1] if each != without][:_NAMED]
        others = self._names(word, first, len(self._authors[id]) - (without in self._authors[id]))
        return f"({date:%Y}) {others}".strip() if date else others

    def _names(self, word: str, sources: Sequence[str], total: int) -> str:
        names = " / ".join(label_of(self._facts.record(id)) for id in sources)
        rest = f" and {total - _NAMED:,} more" if total > _NAMED else ""
        return f"{word} {names}{rest}" if sources else ""


def _has_papers(assessor: ClaimAssessor, claim: str) -> bool:
    return any(is_paper(assessor.resolver, c.evidence) for c in assessor.facts.citations_of(claim))


def _consequences(assessor: ClaimAssessor, claim: str, *, studies: bool) -> Iterator[Consequence]:
    def among(counter: Independence, citations: Iterable[Citation]) -> Iterator[Consequence]:
        groups = counter.conflicts({each.evidence for each in citations})
        return consequences(groups, counter.finder, assessor.facts.policy.packing_steps)

    facts, assessment = assessor.facts, assessor.assess(claim)
    for side in (assessment.support, assessment.refutation):
        eligible, possible = side.eligible(), side.possible()
        found = list(among(assessor.independence, eligible))
        if len(possible) > len(eligible):
            # These can gain no line, but confirming one may lower the upper figure.
            more = among(assessor.independence, possible)
            found = _within_groups(found, [each._replace(gain=0) for each in more])
        yield from found
        if studies:
            # `distinct` ends every likeness of a pair, so one that bears on lines is asked first.
            for_lines = {
                frozenset(alike.match.members): alike
                for alike, _, _ in found
                if not alike.match.rest
                and not is_confirmed(facts, alike.match.kind, *alike.match.members)
            }
            for alike, changes_count, _ in among(assessor.studies, possible):
                asked = for_lines.get(frozenset(alike.match.members), alike)
                yield Consequence(asked, changes_count, 0)


def _within_groups(few: Sequence[Consequence], more: list[Consequence]) -> list[Consequence]:
    """Both lists, where a likeness of the first that is part of a group in the second is in it."""
    groups: dict[tuple[str, Origin], set[int]] = defaultdict(set)
    for at, (alike, _, _) in enumerate(more):
        for origin in alike.origins if alike.match.rest else ():
            groups[group_key(alike.match), origin].add(at)
    apart = []
    for each in few:
        key = group_key(each.alike.match)
        if within := set.intersection(*(groups[key, origin] for origin in each.alike.origins)):
            alike, changes_count, gain = more[at := min(within)]
            more[at] = Consequence(alike, changes_count or each.changes_count, max(gain, each.gain))
        else:
            apart.append(each)
    return [*apart, *more]


def _across_stances(assessor: ClaimAssessor, claim: str) -> Iterator[Consequence]:
    facts = assessor.facts
    cited = {c.evidence for c in facts.citations_of(claim) if not facts.is_retracted(c.id)}
    for alike in assessor.studies.finder.among(ancestors_first(sorted(cited), facts.parents)):
        yield Consequence(alike, False, 0)


def describe_match(facts: Facts, match: Match) -> Likeness:
    """A match with its records' labels, and its reason in a sentence."""
    labels, rule = tuple(name_of(facts, id) for id in match.members), rule_of(match.kind)
    if not match.rest:
        reason = rule.reason(facts, match, *map(quoted, labels))
        return Likeness(match.kind, match.members, labels, reason)
    reason = f"{named_in_brief(labels)} {rule.shared_by_group(facts, match)}."
    return Likeness(match.kind, match.members, labels, reason, group=group_key(match))


def named_in_brief(labels: Sequence[str], length: int = 80) -> str:
    """A likeness's members, such as: “A”, “B” and 298 more."""
    one, other = (quoted(each, length) for each in labels[:2])
    return f"{one}, {other} and {len(labels) - 2:,} more" if labels[2:] else f"{one} and {other}"
