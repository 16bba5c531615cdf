"""Any record as it reads: amended, and with what has happened to it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import filterfalse

from graph_kb.counting.evidence import EvidenceResolver, Reading
from graph_kb.counting.facts import Facts
from graph_kb.loading.context import ReadContext
from graph_kb.model.actors import Actor
from graph_kb.model.content import Document, Evidence, Notice, Source, Unit
from graph_kb.model.imported import NOTHING_QUOTED
from graph_kb.model.log import Entry, Revision
from graph_kb.model.records import Record
from graph_kb.model.verdict import QuoteState
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.presentation.labels import given_date, label_of, quoted, study_name
from graph_kb.text.studies import is_confirmation

_SHORT = 40
_NOTICE_NAMES = {"concern": "Expression of concern"}


@dataclass(frozen=True, slots=True)
class QuoteCheck:
    """Where a quote lies in its own version of its document, and when that was last checked."""

    state: QuoteState
    start: int | None
    end: int | None
    units: Sequence[Unit]
    checked_at: datetime | None


@dataclass(frozen=True, slots=True)
class RecordDetails:
    """A record, and what has happened to it. `record` is as amended; `written` as submitted."""

    record: Record
    written: Record
    revision: Revision
    actor: Actor
    amended: bool
    retracted: bool
    redacted: bool
    # The actions that target it, retracted ones too, and the retractions and reinstatements that
    # it has from its earlier forms. Oldest first.
    actions: Sequence[Entry]
    # The retracted record that withdraws it: itself, or a version, source or algorithm of its own.
    withdrawn_by: str | None = None
    sources: Sequence[str] = ()
    parents: Sequence[str] = ()
    versions: Sequence[str] = ()
    aliases: Sequence[str] = ()
    quote: QuoteCheck | None = None
    outdated: bool = False
    # It is a proposal that no curator has accepted or declined yet.
    pending: bool = False
    # The record that has taken its place, and its own earlier forms, the nearest first.
    successor: str | None = None
    predecessors: Sequence[str] = ()
    # For a source or a document: the others that are one with it, and all their identifiers.
    copies: Sequence[str] = ()
    identifiers: Sequence[str] = ()
    # The publisher's notices on its work, proposed ones too.
    notices: Sequence[Notice] = ()
    written_by_ai: bool = False
    # Each of `notices` in words, which say whether it is still pending.
    notice_lines: Sequence[str] = ()
    # The sources from whom it has the story, by its own word or its document's.
    rests_on: Sequence[str] = ()
    # The names of its `sources`, and when it was said, observed or published.
    source_names: Sequence[str] = ()
    date: datetime | None = None
    _label: str = ""

    __repr__ = brief_repr

    @property
    def id(self) -> str:
        """The record's id."""
        return self.record.id

    @property
    def type(self) -> str:
        """The record's type."""
        return self.record.type

    @property
    def label(self) -> str:
        """Its name, title or text. A row with no words goes by its sources and its year."""
        return self._label or label_of(self.record)


def describe_notice(notice: Notice, *, pending: bool) -> str:
    """Such as "Expression of concern, 2021-03-04: Duplicated images."."""
    when = f", {given_date(notice.issued_at)}" if notice.issued_at else ""
    waiting = " (not yet accepted by a curator)" if pending else ""
    why = f": {notice.reason}" if notice.reason else "."
    return f"{_NOTICE_NAMES.get(notice.kind, notice.kind.capitalize())}{when}{waiting}{why}"


def notices_on(resolver: EvidenceResolver, id: str) -> list[Notice]:
    """The notices on a document's work, or on that of a piece of evidence; pending ones too."""
    facts, record = resolver.facts, resolver.facts.record(id)
    document = id if isinstance(record, Document) else getattr(record, "document", None)
    notices = resolver.work(document, getattr(record, "sources", ())).notices if document else ()
    return [n for n in notices if facts.stands_or_waits(n.id)]


def notice_lines(resolver: EvidenceResolver, id: str) -> list[str]:
    """`notices_on`, in words."""
    is_pending = resolver.facts.is_pending
    return [describe_notice(n, pending=is_pending(n.id)) for n in notices_on(resolver, id)]


def is_wordless(record: Record) -> bool:
    """Whether it is the evidence of a sheet's row that has neither words nor a document."""
    return isinstance(record, Evidence) and label_of(record) == NOTHING_QUOTED


def name_of(facts: Facts, id: str) -> str:
    """A record's label. A row with no words goes by its sources or its study, and its year."""
    record = facts.record(id)
    if not (isinstance(record, Evidence) and is_wordless(record)):
        return label_of(record)
    sources = "; ".join(sorted(label_of(facts.record(each)) for each in record.sources))
    studies = [record.context] if record.context else filterfalse(is_confirmation, record.studies)
    name = sources or "; ".join(map(study_name, studies)) or "An unnamed report"
    year = str(record.observed_at.year) if record.observed_at else ""
    return name if year in name else f"{name} {year}"


def source_names(facts: Facts, ids: Sequence[str]) -> list[str]:
    return [label_of(facts.record(id)) for id in ids]


def mention(facts: Facts, id: str) -> str:
    """A record's name or first words, in quotation marks."""
    return quoted(name_of(facts, id), _SHORT)


def read_details(context: ReadContext, ids: Collection[str]) -> dict[str, RecordDetails]:
    resolver = context.resolver(ids)
    return describe(resolver, [id for id in ids if id in resolver.facts.entries])


def describe(resolver: EvidenceResolver, ids: Collection[str]) -> dict[str, RecordDetails]:
    groups = {id: sorted(group) for group in resolver.facts.aliases.groups() for id in group}
    return {id: _describe(resolver, id, groups) for id in ids}


def _describe(resolver: EvidenceResolver, id: str, groups: dict[str, list[str]]) -> RecordDetails:
    facts = resolver.facts
    entry, record, retracted = facts.entries[id], facts.record(id), facts.is_retracted(id)
    pending = facts.is_pending(id)
    retracted = retracted and not pending
    reading = resolver.reading(id) if isinstance(record, Evidence) else None
    withdrawn_by = id if retracted else None
    sources: Sequence[str] = ()
    versions: Sequence[str] = ()
    rests_on = reading.rests_on if reading else ()
    if reading:
        sources, withdrawn_by = reading.sources, reading.withdrawn_by
    elif isinstance(record, Document):
        work, versions = resolver.work(id), facts.versions(id)
        sources = sorted(work.sources)
        rests_on = sorted(work.rests_on)
        withdrawn_by = work.retracted or next(
            filter(facts.is_retracted, sorted(work.pooled_sources.union(rests_on))), None
        )
    origin = versions[0] if versions else id
    identities, is_identified = resolver.identities, isinstance(record, Source | Document)
    notices = notices_on(resolver, id)
    return RecordDetails(
        record=record,
        written=entry.record,
        revision=entry.revision,
        actor=entry.actor,
        amended=bool(facts.amendments(id)),
        retracted=retracted,
        redacted=entry.erased,
        actions=_actions_on(facts, id),
        withdrawn_by=withdrawn_by,
        sources=sources,
        parents=facts.parents(id) if reading else (),
        versions=versions,
        aliases=[alias for alias in groups.get(origin, ()) if alias != origin],
        quote=_quote_check(facts, reading) if reading else None,
        outdated=reading.outdated if reading else bool(versions and versions[-1] != id),
        pending=pending,
        successor=facts.successor(id),
        predecessors=facts.predecessors(id),
        copies=sorted({*identities.members(id)} - {id, *versions}) if is_identified else (),
        identifiers=sorted(identities.identifiers(id)) if is_identified else (),
        notices=notices,
        notice_lines=notice_lines(resolver, id) if notices else [],
        written_by_ai=facts.written_by_ai(id),
        rests_on=rests_on,
        source_names=source_names(facts, sources),
        date=resolver.stated_date(reading) if reading else getattr(record, "published_at", None),
        _label=name_of(facts, id),
    )


def _actions_on(facts: Facts, id: str) -> Sequence[Entry]:
    if not facts.actions_on(id):
        return []
    inherited = facts.decisions_on(facts.predecessors(id))
    return sorted([*facts.actions_on(id), *inherited], key=lambda action: action.order)


def _quote_check(facts: Facts, reading: Reading) -> QuoteCheck | None:
    record, state = reading.record, reading.quote_state
    if state is None:
        return None
    checked_at = None
    if record.document and state is not QuoteState.UNVERIFIED:
        newest = facts.versions(record.document)[-1]
        checks = (
            facts.entries[record.id],
            facts.text_entry(record.document),
            facts.entries[newest],
        )
        checked_at = max(entry.revision.time for entry in checks if entry)
    start, end = reading.span or (record.start, record.end)
    return QuoteCheck(state, start, end, reading.units, checked_at)
