"""Groups one side's untraced reports by the names, links and wording that they share."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from graph_kb.algorithms.graphs import Partition
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.likeness.finder import LikenessFinder
from graph_kb.counting.origins import Origins
from graph_kb.model.policy import LikenessKind
from graph_kb.presentation.labels import quoted
from graph_kb.text.phrases import clipped
from graph_kb.text.runs import words_of
from graph_kb.tracing.clues import ClueReader, ReportText, pattern_of
from graph_kb.tracing.links import Link
from graph_kb.tracing.reports import SideReports
from graph_kb.tracing.results import (
    Clue,
    ClueKind,
    ProposedReport,
    TracedOrigin,
    TracingProposal,
    UntracedReport,
)
from graph_kb.tracing.spellings import keys_of, spelling_groups

_MOST_PROPOSALS = 20
_MOST_CLUES = 5
_SHOWN = 600
# Whom a claim is about is often quoted on it without being where it came from.
_SUBJECT_WEIGHT = 0.25
_LINK_WEIGHT, _STORED_LINK_WEIGHT, _SHARED_WORDING_WEIGHT = 0.5, 2.0, 0.5


@dataclass
class _Candidate:
    """Something that reports may rest on, with the clue of each report that points to it."""

    label: str
    name: str | None = None
    document: str | None = None
    spellings: Sequence[str] = ()
    clues: dict[str, Clue] = field(default_factory=dict)
    # The reports that are known to come from it.
    traced: set[str] = field(default_factory=set)
    weight: float = 1.0


class Proposer:
    """Makes the proposals for one side."""

    def __init__(
        self,
        side: SideReports,
        reader: ClueReader,
        origins: Sequence[TracedOrigin],
        links: Mapping[str, Sequence[Link]],
    ) -> None:
        self._side, self._origins, self._links = side, origins, links
        self._wording = {id: ReportText.of(side.facts, side.reading(id)) for id in side.reports}
        self._clues = {id: reader.clues(wording) for id, wording in self._wording.items()}
        self.untraced = {id: self._described(id) for id in side.untraced}
        # For each report, the wording that it may share; and the reports that have each.
        self._shared: dict[str, dict[Hashable, Clue]] = defaultdict(dict)
        self._holders: dict[Hashable, list[str]] = defaultdict(list)
        for id, key, clue in (*self._quotations(), *self._copies()):
            if key not in self._shared[id]:
                self._shared[id][key] = clue
                self._holders[key].append(id)
        # For each report, its attributions, under the chosen spelling of each name.
        self._credits: dict[str, dict[str, Clue]] = defaultdict(dict)

    def _described(self, id: str) -> UntracedReport:
        side, reading = self._side, self._side.reading(id)
        return UntracedReport(
            id,
            side.stance,
            side.name(id),
            reading.record.document,
            side.title(id),
            [side.name(source) for source in reading.sources],
            side.date(id),
            side.followers[id],
            self._clues[id][:_MOST_CLUES],
        )

    def _passage(self, id: str, kind: ClueKind, note: str, name: str = "") -> Clue:
        return Clue(kind, name, clipped(self._side.name(id), _SHOWN), note=note)

    def _quotations(self) -> Iterator[tuple[str, Hashable, Clue]]:
        for id, wording in self._wording.items():
            stop_if_asked()
            made: dict[Hashable, Clue] = {}
            for run, span in wording.quotations():
                if span not in made:
                    made[span] = wording.clue("quotes", "", span, span, "shares this quotation")
                yield id, run, made[span]

    def _copies(self) -> Iterator[tuple[str, Hashable, Clue]]:
        side = self._side
        group_of = side.resolver.identities.group_of
        for _, match, _ in LikenessFinder(side.resolver, Origins(side.resolver)).among(
            side.reports
        ):
            if match.kind is LikenessKind.COPY:
                works = map(group_of, match.members)
                for id in (id for work in works for id in side.reports_in(work)):
                    yield id, match, self._passage(id, "copies", "shares wording")
        for id in side.reports:
            yield id, ("work", side.work(id)), self._passage(id, "copies", "is the same article")

    def proposals(self) -> list[TracingProposal]:
        """Those that add no line first, so that taking the first is safe; then the likeliest."""
        candidates = [*self._named(), *self._stored()]
        # Following shared wording is the costly part, so weak candidates are left out before it.
        candidates.sort(key=lambda each: (not each.traced, -self._score(each)))
        kept = candidates[: _MOST_PROPOSALS + sum(bool(each.traced) for each in candidates)]
        ranked = list(filter(self._is_worth_asking, map(self._extended, kept)))
        ranked.sort(key=lambda each: (not each.traced, -self._score(each), each.label))
        ranked = ranked[:_MOST_PROPOSALS]
        covered = {id for each in ranked for id in each.clues}
        return [*map(self._proposal, ranked), *self._own(), *self._unnamed(covered)]

    def _open(self, candidate: _Candidate) -> list[str]:
        return [id for id in candidate.clues if id in self.untraced]

    def _is_worth_asking(self, candidate: _Candidate) -> bool:
        """Whether to propose it. Mere mentions are enough only for an origin that is traced."""
        kinds = {candidate.clues[id].kind for id in self._open(candidate)}
        return bool(kinds if candidate.traced else kinds - {"mentions"})

    def _score(self, candidate: _Candidate) -> float:
        return candidate.weight * sum(candidate.clues[id].weight for id in self._open(candidate))

    def _named(self) -> Iterator[_Candidate]:
        named: dict[str, list[tuple[str, Clue]]] = defaultdict(list)
        for id, clues in self._clues.items():
            links = (self._linking(id, each) for each in self._links[id] if not each.document)
            for clue in (clue for clue in (*clues, *links) if clue.name):
                named[clue.name].append((id, clue))
        known: dict[str, list[str]] = defaultdict(list)
        for origin in self._origins:
            known[origin.name] += origin.reports
        claimed = set(words_of(self._side.name(self._side.claim)))
        for spellings in spelling_groups([*named, *known]):
            # The name in use; else one in words, in full, and then the commonest.
            name = max(spellings, key=lambda n: (n in known, " " in n, len(named[n]), len(n)))
            found = sorted((p for n in spellings for p in named[n]), key=lambda p: p[1].weight)
            is_subject = claimed.issuperset(words_of(name)[-1:])
            for id, clue in () if is_subject else found:
                self._credits[id][name] = clue
            yield _Candidate(
                name,
                name,
                spellings=[each for each in spellings if each != name],
                clues=dict(found),
                traced={id for each in spellings for id in known.get(each, ())},
                weight=_SUBJECT_WEIGHT if is_subject else 1.0,
            )

    def _linking(self, id: str, link: Link) -> Clue:
        clue = self._passage(id, "links", f"links to {link.address}", link.name)
        return replace(clue, weight=_STORED_LINK_WEIGHT if link.document else _LINK_WEIGHT)

    def _stored(self) -> Iterable[_Candidate]:
        """The stored documents that reports link to, and those of first-hand reports."""
        side, found = self._side, dict[str, _Candidate]()
        for id in self.untraced:
            for link in self._links[id]:
                if link.document:
                    new = _Candidate(quoted(link.name), document=link.document)
                    found.setdefault(link.document, new).clues[id] = self._linking(id, link)
        for id in side.reports:
            reading, work = side.reading(id), side.work(id)
            is_first_hand = not (id in self.untraced or reading.rests_on or side.facts.parents(id))
            if reading.record.document and is_first_hand:
                new = _Candidate(quoted(side.label(id)), document=reading.record.document)
                found.setdefault(work, new).traced.add(id)
            elif work in found and id not in self.untraced:
                found[work].traced.add(id)
        return found.values()

    def _sharing_with(self, reports: Iterable[str]) -> Iterator[tuple[str, Clue]]:
        """The other reports that share wording with one of these, each with its clue."""
        members = list(reports)
        seen = set(members)
        for key, member in {key: id for id in members for key in self._shared[id]}.items():
            for id in (id for id in self._holders[key] if id not in seen):
                seen.add(id)
                clue, other = self._shared[id][key], quoted(self._side.label(member), 60)
                joint = "as" if clue.note.startswith("is") else "with"
                note = f"{clue.note} {joint} {other}"
                yield id, replace(clue, note=note, weight=_SHARED_WORDING_WEIGHT)

    def _crediting_like(self, reports: Iterable[str]) -> Iterator[tuple[str, Clue]]:
        """The untraced reports that name a source which one of these names too."""
        first = {name: id for id in reports for name in self._credits[id]}
        for id in self.untraced if first else ():
            if shared := [name for name in self._credits[id] if name in first]:
                name = max(shared, key=lambda each: self._credits[id][each].weight)
                note = f"names {name}, as {quoted(self._side.label(first[name]), 60)} does"
                clue = self._credits[id][name]
                yield id, replace(clue, kind="mentions", note=note, weight=_SHARED_WORDING_WEIGHT)

    def _mentioning(self, candidate: _Candidate) -> Iterator[tuple[str, Clue]]:
        if candidate.name and candidate.weight > _SUBJECT_WEIGHT:
            pattern = pattern_of([candidate.name, *candidate.spellings])
            for id in (id for id in self._wording if id not in candidate.clues):
                if clue := self._wording[id].mention(candidate.name, pattern):
                    yield id, clue

    def _extended(self, candidate: _Candidate) -> _Candidate:
        """With the outlet's own reports, and those that mention it or are like the others."""
        stop_if_asked()
        clues = dict(candidate.clues)
        if candidate.name and (self._open(candidate) or candidate.traced):
            keys = {key for name in (candidate.name, *candidate.spellings) for key in keys_of(name)}
            for id, _ in self._side.written_by(keys):
                clues[id] = self._passage(id, "outlet", f"is from {candidate.name} itself")
        members = [*(id for id in clues if id in self.untraced), *sorted(candidate.traced)]
        alike = (*self._crediting_like(sorted(candidate.traced)), *self._sharing_with(members))
        clues = dict((*alike, *self._mentioning(candidate))) | clues
        side, target = self._side, candidate.document
        work = target in side.facts.entries and side.resolver.identities.group_of(target or "")
        return replace(candidate, clues={i: c for i, c in clues.items() if side.work(i) != work})

    def _proposal(self, candidate: _Candidate) -> TracingProposal:
        ids = sorted(self._open(candidate), key=lambda id: -candidate.clues[id].weight)
        reports = [
            ProposedReport(self.untraced[id], clue := candidate.clues[id], self._ticks(id, clue))
            for id in ids
        ]
        named = {name for id in ids for name in self._credits[id]}
        tied = {*candidate.clues, *(id for id, own in self._credits.items() if named & own.keys())}
        related = [
            origin
            for origin in self._origins
            if not candidate.traced and not tied.isdisjoint(origin.reports)
        ]
        return TracingProposal(
            self._side.stance,
            self._headline([each.clue for each in reports], candidate),
            reports,
            candidate.name,
            candidate.document,
            spellings=candidate.spellings,
            is_known=bool(candidate.traced),
            related=related,
            adds_line=self._side.has_line and not candidate.traced,
        )

    def _ticks(self, id: str, clue: Clue) -> bool:
        """Whether a report is ticked. An outlet's own is not, if it credits someone else."""
        own = set(self._side.keys(self._side.reading(id).sources))
        credited = (each.name for each in self._clues[id] if each.name)
        return clue.kind != "outlet" or not any(own.isdisjoint(keys_of(n)) for n in credited)

    def _headline(self, clues: Collection[Clue], candidate: _Candidate) -> str:
        kinds, label = Counter(clue.kind for clue in clues), candidate.label
        direct, sharing = kinds["names"] + kinds["links"], kinds["quotes"] + kinds["copies"]
        sharing += kinds["mentions"]
        what = "wording" if not kinds["mentions"] else "a name or wording"
        what = "a name" if sharing == kinds["mentions"] else what
        if direct:
            verb = "name{}" if not kinds["links"] else "link{} to"
            verb = "name{0} or link{0} to" if kinds["names"] and kinds["links"] else verb
            rest = f", and {sharing:,} more {_agreeing('share{}', sharing)} {what} with "
            rest += "them" if direct > 1 else "it"
            return f"{self._share(direct, verb)} {label}{rest if sharing else ''}"
        if sharing:
            whose = "" if candidate.document else "reports from "
            return f"{self._share(sharing, 'share{}')} {what} with {whose}{label}"
        return f"{self._share(len(clues), 'come{}')} from {label} itself"

    def _share(self, number: int, verb: str) -> str:
        return f"{number:,} of {len(self.untraced):,} {_agreeing(verb, number)}"

    def _own(self) -> Iterator[TracingProposal]:
        """A proposal for each report that speaks of its own reporting, as each would be a line."""
        signs = ((r, c) for id, r in self.untraced.items() for c in self._clues[id] if not c.name)
        for report, clue in [pair for pair in signs if pair[0].sources][:_MOST_PROPOSALS]:
            headline = f"{quoted(report.label, 60)} speaks of its own reporting"
            reports, adds = [ProposedReport(report, clue)], self._side.has_line
            yield TracingProposal(report.stance, headline, reports, own=True, adds_line=adds)

    def _unnamed(self, covered: Collection[str]) -> Iterator[TracingProposal]:
        """The groups that share wording, among the reports that no other proposal has."""
        left, clues = self.untraced.keys() - covered, dict[str, Clue]()
        same: Partition[str] = Partition()
        for key, holders in self._holders.items():
            if len({self._side.work(id) for id in holders if id in left}) > 1:
                same.join_all(members := [id for id in holders if id in left])
                for id in members:
                    clues.setdefault(id, self._shared[id][key])
        groups = sorted(
            same.groups(id for id in self.untraced if id in clues), key=len, reverse=True
        )
        for group in groups[:_MOST_PROPOSALS]:
            reports = [ProposedReport(self.untraced[id], clues[id]) for id in group]
            headline = f"{self._share(len(group), 'share{}')} wording, and name no source"
            yield TracingProposal(
                self._side.stance, headline, reports, adds_line=self._side.has_line
            )


def _agreeing(verb: str, number: int) -> str:
    return verb.format("s" if number == 1 else "")
