"""Turns decisions on what reports rest on into the amendments of one batch."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.analysis.impact import Outcome, outcome_of
from graph_kb.analysis.lookup import look_up
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.facts import Facts
from graph_kb.errors import InputError
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.sources import add_named_sources
from graph_kb.files.values.origins import is_title_length
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import facts_of_claims, gather, neighbours
from graph_kb.model.actions import Amend
from graph_kb.model.content import Document, Evidence, stable_id
from graph_kb.model.graph import COUNTED_EDGES
from graph_kb.model.inherited import tracings_among
from graph_kb.model.scalars import id_list, normal_id
from graph_kb.presentation.labels import label_of, quoted
from graph_kb.store.protocol import Store
from graph_kb.text.lookups import one_line, title_key
from graph_kb.text.phrases import counted
from graph_kb.tracing.clues import ClueReader, ReportText
from graph_kb.tracing.reports import SideReports, sides_of
from graph_kb.tracing.results import Basis
from graph_kb.tracing.spellings import keys_of, spelling_groups
from graph_kb.writing.plan import Plan
from graph_kb.writing.submission import new_action

_PLACE = "tracing"
_NO_REASON = "Says what the report rests on."
_SAID_BY_AI = "What an AI says a report rests on ends no doubt; a person must say it too."


@dataclass
class _Change:
    """What one report is to rest on, and the sentences of the amendment's reason."""

    rests_on: set[str] = field(default_factory=set)
    parents: set[str] = field(default_factory=set)
    reasons: list[str] = field(default_factory=list)


def add_bases(
    batch: ImportContext,
    bases: Sequence[Basis],
    reason: str | None,
    context: ReadContext | None = None,
) -> None:
    """Add the amendments that are not in force yet. `context` has any reports that are new."""
    for basis in bases:
        if not basis.reports:
            raise InputError("No report is given; choose those that rest on it.")
        if not (basis.names or basis.own or basis.document):
            raise InputError("Say what the reports rest on: a name, own reporting or a document.")
    recorder = _Recorder(batch, context or batch.read_context, bases)
    for basis in bases:
        recorder.plan(basis, basis.reason or reason or _NO_REASON)
    recorder.follow_outlets()
    recorder.add_amendments()
    if batch.actor.kind == "ai":
        batch.warn("SAID_BY_AI", _SAID_BY_AI, None, None)


def tracing_outcome(store: Store, plan: Plan) -> Outcome:
    """The outcome, whose `actions` are only the amendments that trace."""
    added = (entry.record for entry in plan.overlay.new_entries.values())
    return replace(outcome_of(store, plan), actions=tracings_among(added))


class _Recorder:
    def __init__(self, batch: ImportContext, context: ReadContext, bases: Sequence[Basis]) -> None:
        self._batch, self._view = batch, context.view
        reports = {id for each in bases for id in id_list(each.reports)}
        documents = {context.require(d, "document").record.id for b in bases if (d := b.document)}
        stored = self._view.entries(reports)
        for id in sorted(reports):
            if id not in stored or stored[id].record.type != "evidence":
                context.require(id, "evidence")
        derived = (edge.source for edge in self._view.walk(reports, "DERIVED_FROM", "in"))
        claims = neighbours(self._view, reports.union(derived), COUNTED_EDGES, "out")
        quotes = neighbours(self._view, documents, ["QUOTES"], "in")
        entries = gather(self._view, reports | documents | quotes, ancestors=True)
        entries |= facts_of_claims(self._view, claims, context.policy).entries
        self._facts, self._quotes = Facts(entries, context.policy), sorted(quotes)
        self._resolver, self._reader = EvidenceResolver(self._facts), ClueReader()
        self._sides_of: dict[str, list[SideReports]] = defaultdict(list)
        for side in (each for claim in sorted(claims) for each in sides_of(self._resolver, claim)):
            for id in reports.intersection(side.ever_cited):
                self._sides_of[id].append(side)
        self._sides = list(dict.fromkeys(s for id in sorted(reports) for s in self._sides_of[id]))
        self._changes: dict[str, _Change] = defaultdict(_Change)
        self._stand_ins: set[str] = set()
        # What the reports that are traced again rest on already.
        self._added_to: set[str] = set()
        self._sources = self._sources_named({name for each in bases for name in _names(each)})

    def _sources_named(self, names: Collection[str]) -> dict[str, str]:
        """Each name's source: the one with that id, one under the same claim, or an import's."""
        known: dict[str, str] = {}
        readings = [side.reading(id) for side in self._sides for id in side.reports]
        for id in (
            *(s for r in readings for s in r.rests_on),
            *(s for r in readings for s in r.sources),
        ):
            for key in keys_of(label_of(self._facts.record(id))):
                known.setdefault(key, id)
        by_id = self._view.entries([normal_id(name) for name in names])
        found = {id: id for id, entry in by_id.items() if entry.record.type == "source"}
        first: dict[str, str] = {}
        spelt_like: dict[str, str] = {}
        for name in sorted(set(names) - found.keys()):
            keys = sorted(keys_of(name))
            if source := next((known[key] for key in keys if key in known), None):
                found[name] = source
            else:
                spelt_like[name] = min((first.setdefault(key, name) for key in keys), default=name)
        new = sorted(set(spelt_like.values()))
        for name in filter(is_title_length, new):
            titles = (each.label for each in look_up(self._batch.read_context, name, ["document"]))
            if title_key(name) in map(title_key, titles):
                raise InputError(
                    f"{quoted(name)} is a stored document's title; give it as the document "
                    "that the reports rest on, and not as a name."
                )
        added = dict(zip(new, add_named_sources(self._batch, new), strict=True))
        return found | {name: added[other] for name, other in spelt_like.items()}

    def plan(self, basis: Basis, reason: str) -> None:
        names = _names(basis)
        for id in id_list(basis.reports):
            sources = {self._sources[name] for name in names}
            if basis.own:
                sources.update(self._own_sources(id))
            parents = set(
                self._in_document(id, normal_id(basis.document)) if basis.document else ()
            )
            sources, parents = self._unsaid(id, sources), self._unsaid(id, parents)
            if sources or parents:
                self._added_to.update(self._resolver.lineage(id).reading.rests_on)
                change = self._changes[id]
                change.rests_on |= sources
                change.parents |= parents
                change.reasons += [reason, *self._attributions(id, names)]

    def _own_sources(self, id: str) -> Sequence[str]:
        if sources := self._resolver.lineage(id).reading.sources:
            return sources
        raise InputError(
            f"{self._label(id)} has no source, so its own reporting would be nobody's; "
            "give the name of whoever reported it instead."
        )

    def _label(self, id: str) -> str:
        return quoted(label_of(self._facts.record(id)), 60)

    def _unsaid(self, id: str, targets: set[str]) -> set[str]:
        """The targets not yet in force or proposed. A person may repeat what only an AI said."""
        facts, reading = self._facts, self._resolver.lineage(id).reading
        standing = {*reading.rests_on, *facts.parents(id)}
        is_ai, said = self._batch.actor.kind == "ai", set[str]()
        for holder in (id, *(each.id for each in (reading.work.copies if reading.work else ()))):
            for entry in (facts.entries[holder], *facts.actions_on(holder, "amend")):
                record = entry.record
                given = {*getattr(record, "rests_on", ()), *getattr(record, "parents", ())}
                if isinstance(record, Amend) and facts.is_retracted(record.id):
                    is_waiting = facts.is_pending(record.id) and self._must_propose(id)
                    said |= given if is_waiting else set()
                elif is_ai or not facts.written_by_ai(record.id):
                    said |= given & standing
        return targets - said

    def _must_propose(self, id: str) -> bool:
        """Whether the report is someone else's, or a curator has ruled on it or on its tracing."""
        facts, actor = self._facts, self._batch.actor
        if actor.is_at_least("curator"):
            return False
        amendments = (each.record for each in facts.actions_on(id, "amend"))
        tracings = [a.id for a in amendments if isinstance(a, Amend) and (a.rests_on or a.parents)]
        rulings = facts.decisions_on([id, *tracings])
        return not all(each.actor.is_same_as(actor) for each in (facts.entries[id], *rulings))

    def _attributions(self, id: str, names: Sequence[str]) -> Iterator[str]:
        """The report's sentences that give these names, to be stored with the decision."""
        clues = self._reader.clues(ReportText.of(self._facts, self._resolver.lineage(id).reading))
        known = (self._sources[name] for name in names)
        wanted = {
            *names,
            *(label_of(self._facts.record(s)) for s in known if s in self._facts.entries),
        }
        for group in spelling_groups([*wanted, *(clue.name for clue in clues)]):
            if wanted.intersection(group) and (
                c := next((c for c in clues if c.name in group), None)
            ):
                yield f"It says: “{one_line(c.sentence)}”"

    def _in_document(self, id: str, document: str) -> list[str]:
        """The parent that stands for a document: its report on the same side, or else all of it."""
        group_of = self._resolver.identities.group_of
        own, work = self._facts.get(id, Evidence).document, group_of(document)
        if own and group_of(own) == work:
            message = f"{self._label(id)} is from that very document, and is left as it is."
            self._batch.warn("OWN_DOCUMENT", message, None, id)
            return []
        parents = ((p, self._facts.get(p, Evidence).document) for p in self._facts.parents(id))
        reports = (r for side in self._sides_of[id] for r in side.reports_in(work))
        stored = next((p for p, of in parents if of and group_of(of) == work), None)
        return [stored or next(reports, None) or self._stand_in(document)]

    def _stand_in(self, document: str) -> str:
        """Evidence for a whole document, since only evidence can be a parent."""
        facts, id = self._facts, stable_id("whole:", document)
        if id not in facts.entries and id not in self._stand_ins:
            self._stand_ins.add(id)
            # A sheet names a document's authors on its evidence.
            quotes = (facts.get(each, Evidence) for each in self._quotes)
            named = {s for each in quotes if each.document == document for s in each.sources}
            has_own = bool(self._resolver.work(document).pooled_sources)
            text, sources = (
                label_of(facts.get(document, Document)),
                [] if has_own else sorted(named),
            )
            self._batch.add(
                _PLACE, "evidence", id=id, document=document, text=text, sources=sources
            )
            if not (has_own or named):
                message = f"{quoted(text)} has no source; add one, or what rests on it is no line."
                self._batch.warn("UNATTRIBUTED", message, None, document)
        return id

    def follow_outlets(self) -> None:
        """Derive the reports that rest on a source from that source's own report, if it has one.

        Otherwise they would be a line apart from whatever that report rests on.
        """
        decided = set(self._changes)
        for side in self._sides:
            followed: dict[tuple[str, str], int] = defaultdict(int)
            for id in side.reports:
                planned = self._changes[id].rests_on if id in decided else set()
                for source in sorted(planned.union(side.reading(id).rests_on)):
                    parent = self._report_of(side, source, id)
                    is_due = parent and (source in planned or parent in decided)
                    if parent and is_due and self._unsaid(id, {parent}):
                        change = self._changes[id]
                        change.parents.add(parent)
                        change.reasons.append("Its source has a report of its own on the claim.")
                        followed[source, parent] += 1
            for (source, parent), number in followed.items():
                message = (
                    f"{side.name(source)} has its own report on this claim, "
                    f"{quoted(side.label(parent), 60)}, so that is now the parent of "
                    f"{counted(number, 'report')}."
                )
                self._batch.warn("OWN_REPORT", message, None, parent)

    def _report_of(self, side: SideReports, source: str, child: str) -> str | None:
        """The source's earliest report on this side that the child may be derived from."""
        if source not in self._facts.entries:
            return None
        keys, subject = set(side.keys([source])), side.reading(child).record.subject
        if not keys.isdisjoint(side.keys(side.reading(child).sources)):
            return None
        candidates = [id for id, _ in side.written_by(keys) if side.work(id) != side.work(child)]
        if not set(candidates).isdisjoint(self._ancestors(child)):
            return None
        fitting = (id for id in candidates if side.reading(id).record.subject in (None, subject))
        return next((id for id in fitting if child not in self._ancestors(id, ever=True)), None)

    def _ancestors(self, id: str, *, ever: bool = False) -> Iterator[str]:
        """With the planned ones. Retracted amendments count toward a cycle, so `ever` has them."""
        facts = self._facts

        def parents(each: str) -> Iterator[str]:
            yield from self._changes[each].parents if each in self._changes else ()
            yield from facts.parents(each) if each in facts.entries else ()
            for entry in facts.actions_on(each, "amend") if ever else ():
                yield from getattr(entry.record, "parents", ())

        return ancestors_first([id], parents)

    def add_amendments(self) -> None:
        proposed = [id for id in self._changes if self._must_propose(id)]
        for id, change in self._changes.items():
            fields = {"rests_on": sorted(change.rests_on), "parents": sorted(change.parents)}
            reason = " ".join(dict.fromkeys(change.reasons))
            marks = {"target": id, "proposed": self._must_propose(id)}
            self._batch.items.append(new_action("amend", reason, {**fields, **marks}))
        if self._added_to:
            names = ", ".join(sorted(map(self._label, self._added_to))[:5])
            message = (
                f"Some of these reports rest on {names} already, and still do. If that was wrong, "
                "undo the decision that said so."
            )
            self._batch.warn("ALREADY_TRACED", message, None, None)
        if proposed:
            message = (
                f"For {counted(len(proposed), 'report')} that someone else wrote or ruled on, this "
                "is a proposal. It bears on no count until a curator accepts it."
            )
            self._batch.warn("PROPOSED", message, None, proposed[0])


def _names(basis: Basis) -> list[str]:
    parts = (part.strip() for name in id_list(basis.names) for part in name.split("; "))
    return list(map(normal_id, parts))
