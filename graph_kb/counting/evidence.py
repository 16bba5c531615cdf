"""What holds of a piece of evidence: first on its own, then with its whole lineage."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.conversations import Conversations, Speakers, Turn
from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.counting.second_hand import (
    has_address,
    is_second_hand,
    names_a_study,
    says_what_it_rests_on,
)
from graph_kb.counting.workflow import Workflows
from graph_kb.counting.works import Work, work_of
from graph_kb.model.content import Document, Evidence, Source, Unit, sources_of_units
from graph_kb.model.verdict import QuoteState
from graph_kb.text.assistants import is_assistant
from graph_kb.text.kinds import is_record
from graph_kb.text.notice_titles import is_a_notice
from graph_kb.text.passages import find_whole_words
from graph_kb.text.quotes import Span, find_quote, is_at
from graph_kb.text.studies import is_confirmation


class Reading(NamedTuple):
    """A piece of evidence on its own, without its ancestors.

    `all_sources` adds to `sources` those of its document's other copies, and `rests_on`.
    `withdrawn_by` is the retracted record, or the notice, that withdraws it.
    """

    record: Evidence
    work: Work | None
    span: Span | None
    units: Sequence[Unit]
    sources: Sequence[str]
    all_sources: Sequence[str]
    withdrawn_by: str | None
    outdated: bool
    # Its document's text lacks its quote. Only an earlier release can have accepted it.
    misquoted: bool
    # From whom it, or any copy of its document, has the story.
    rests_on: Sequence[str] = ()
    # Several speakers say its quote, and it does not say which it means.
    is_ambiguous: bool = False

    @property
    def report(self) -> str:
        """The record that a likeness names it by: its document, or else itself."""
        return self.record.document or self.record.id

    @property
    def is_spoken(self) -> bool:
        """Whether it is from a message or a turn, whose sources are its speakers."""
        is_turn = bool(self.work and self.work.conversation)
        return is_turn or any(unit.sources for unit in self.units)

    @property
    def authors(self) -> set[str]:
        """Its sources and those of its document's other copies, and not what it rests on."""
        return {*self.sources, *(id for id in self.all_sources if id not in self.rests_on)}

    @property
    def studies(self) -> list[str]:
        """The studies and contexts that it names, or that any copy of its document does."""
        named = (
            s for each in _holders(self.record, self.work) for s in (*each.studies, each.context)
        )
        return [each for each in named if each and not is_confirmation(each)]

    @property
    def quote_state(self) -> QuoteState | None:
        if self.record.quote is None:
            return None
        if self.outdated:
            return QuoteState.OUTDATED
        return QuoteState.VERIFIED if self.span else QuoteState.UNVERIFIED


@dataclass(slots=True)
class LineageSummary:
    """What holds of a record together with its ancestors.

    Each optional id names a record that keeps a citation from counting.
    """

    reading: Reading
    depth: int
    # The date of the newest root, where an undated root has the time at which it was recorded.
    newest_root: datetime
    has_standing_root: bool
    # The same, among the roots that state a date.
    newest_stated: datetime | None = None
    withdrawn_ancestor: str | None = None
    outdated_ancestor: str | None = None
    premise: str | None = None
    inadmissible_premise: str | None = None
    ai_record: str | None = None
    unattributed_root: str | None = None
    unverified_root: str | None = None
    misquote: str | None = None
    untraced_root: str | None = None
    # It names its study and no author, so it is a study, and as a line is in doubt.
    authorless_root: str | None = None
    # It is second-hand and rests on names alone, so it is a line, and as a study is in doubt.
    retelling_root: str | None = None
    pending_notice: str | None = None

    @property
    def direct(self) -> bool:
        return self.depth == 0 and self.premise is None

    def inherit(self, parent: "LineageSummary") -> None:
        theirs = parent.reading
        self.depth = max(self.depth, parent.depth + 1)
        self.newest_root = max(self.newest_root, parent.newest_root)
        stated = filter(None, (self.newest_stated, parent.newest_stated))
        self.newest_stated = max(stated, default=None)
        self.has_standing_root |= parent.has_standing_root
        if not self.withdrawn_ancestor:
            self.withdrawn_ancestor = (
                theirs.record.id if theirs.withdrawn_by else parent.withdrawn_ancestor
            )
        if not self.outdated_ancestor:
            self.outdated_ancestor = (
                theirs.record.id if theirs.outdated else parent.outdated_ancestor
            )
        self.premise = self.premise or parent.premise
        self.inadmissible_premise = self.inadmissible_premise or parent.inadmissible_premise
        self.ai_record = self.ai_record or parent.ai_record
        self.unattributed_root = self.unattributed_root or parent.unattributed_root
        self.unverified_root = self.unverified_root or parent.unverified_root
        self.misquote = self.misquote or parent.misquote
        self.untraced_root = self.untraced_root or parent.untraced_root
        self.authorless_root = self.authorless_root or parent.authorless_root
        self.retelling_root = self.retelling_root or parent.retelling_root
        self.pending_notice = self.pending_notice or parent.pending_notice


class EvidenceResolver:
    """Works out what holds of evidence: each record once, however many claims rest on it."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.workflows = Workflows(facts)
        self.identities = Identities(facts)
        self._works: dict[str, Work] = {}
        self._speakers: dict[str, Speakers] = {}
        self._lineages: dict[str, LineageSummary] = {}

    @cached_property
    def _conversations(self) -> Conversations:
        # Made on first use: it refers back to this, and a cycle keeps the facts until a collection.
        return Conversations(self.facts, self.identities, self.is_ai_source)

    def work(self, document: str, authors: Sequence[str] = ()) -> Work:
        """`authors` are a report's own sources, by which a notice may know its work."""
        first = self.facts.versions(document)[0]
        if authors and self.identities.notices_with_title_of(first):
            return work_of(self.facts, self.identities, first, authors)
        if first not in self._works:
            self._works[first] = work_of(self.facts, self.identities, first)
        return self._works[first]

    def reading(self, id: str) -> Reading:
        if id in self._lineages:
            return self._lineages[id].reading
        facts = self.facts
        record = facts.get(id, Evidence)
        sources = all_sources = record.sources
        work, span, outdated, misquoted = None, None, False, False
        units: Sequence[Unit] = ()
        speakers: Sequence[str] = ()
        is_ambiguous = False
        if record.document:
            work, own = self.work(record.document, sources), facts.get(record.document, Document)
            if own.text is not None and not facts.entries[id].erased:
                span = locate(record, own.text, own.units)
                misquoted = record.quote is not None and span is None
            if span:
                span, units, is_ambiguous = self._speakers_in(own).place_of(record, span)
            speakers = sources_of_units(units)
            # Whoever quotes a turn cannot put its words in another's mouth.
            sources = () if work.conversation else sources
            sources = speakers or sorted(work.sources.union(sources))
            all_sources = speakers or sorted(work.pooled_sources.union(sources))
            # A page that says it in other words than its feed did has withdrawn nothing.
            newest, said = work.versions[-1], record.quote or (not own.is_feed_entry and own.text)
            if newest is not own and said:
                text = newest.text or ""
                outdated = not (
                    find_in(said, text, newest.units) if record.quote else find_quote(said, text)
                )
        if rests_on := sorted({id for each in _holders(record, work) for id in each.rests_on}):
            all_sources = sorted({*all_sources, *rests_on})
        carriers = (id, *all_sources, record.algorithm)
        retracted = next((c for c in carriers if c and facts.is_retracted(c)), None)
        withdrawn_by = retracted or (work.retracted if work else None)
        # A placeholder can be retracted, but is no origin. A speaker is somebody, however named.
        if nobody := {s for s in all_sources if s not in speakers and self.identities.is_nobody(s)}:
            sources, all_sources, rests_on = (
                [id for id in ids if id not in nobody] for ids in (sources, all_sources, rests_on)
            )
        return Reading(
            record,
            work,
            span,
            units,
            sources,
            all_sources,
            withdrawn_by,
            outdated,
            misquoted,
            rests_on,
            is_ambiguous,
        )

    def _speakers_in(self, document: Document) -> Speakers:
        if document.id not in self._speakers:
            self._speakers[document.id] = Speakers(self.facts, self.identities, document)
        return self._speakers[document.id]

    def repeated_turn(self, reading: Reading) -> Turn | None:
        """The earlier turn of an assistant that a quote from a conversation repeats."""
        document = reading.record.document
        if not (reading.span and document and reading.is_spoken):
            return None
        return self._conversations.repeated_turn(document, reading.span, reading.units)

    def echoed_turn(self, document: str, span: Span) -> Turn | None:
        """As `repeated_turn`, for a span that need not be quoted."""
        units = self._speakers_in(self.facts.get(document, Document)).units_at(span)
        if not (self.facts.conversation_of(document) or sources_of_units(units)):
            return None
        return self._conversations.repeated_turn(document, span, units)

    def lineage(self, id: str) -> LineageSummary:
        stop_if_asked()
        known = self._lineages
        if id not in known:
            for ancestor in ancestors_first([id], self.facts.parents, known):
                known[ancestor] = self._summarize(ancestor)
        return known[id]

    def _summarize(self, id: str) -> LineageSummary:
        stop_if_asked()
        reading, parents = self.reading(id), self.facts.parents(id)
        if parents:
            lineage = LineageSummary(reading, 0, self._lineages[parents[0]].newest_root, False)
        else:
            stated, recorded = self._dates(reading)
            lineage = LineageSummary(
                reading, 0, stated or recorded, not reading.withdrawn_by, stated
            )
            lineage.untraced_root = id if self.is_untraced(reading) else None
            # A page whose author cannot be told is still a report by somebody.
            is_a_page = lineage.untraced_root and has_address(self.identities, reading.record)
            if reading.rests_on and not reading.studies and self.is_second_hand(reading):
                lineage.retelling_root = id
            holders = _holders(reading.record, reading.work)
            if self.is_from_a_notice(reading):
                lineage.unattributed_root = id
            elif not reading.all_sources and names_a_study(self.facts, holders):
                lineage.authorless_root = None if self.facts.policy.count_untraced else id
            elif not (self._is_attributed(reading) or (is_a_page and not reading.sources)):
                lineage.unattributed_root = id
            lineage.unverified_root = None if reading.span else id
        lineage.pending_notice = reading.work.pending_notice if reading.work else None
        if reading.misquoted:
            lineage.misquote = id
        if self._is_ai_output(reading) or self.repeated_turn(reading):
            lineage.ai_record = id
        for premise in reading.record.premises:
            lineage.premise = premise
            if not self.workflows.of(premise).admissible:
                lineage.inadmissible_premise = premise
        for parent in parents:
            lineage.inherit(self._lineages[parent])
        return lineage

    def is_second_hand(self, reading: Reading) -> bool:
        return is_second_hand(self.facts, self.identities, reading.record, reading.sources)

    def is_from_a_notice(self, reading: Reading) -> bool:
        """Whether its document only announces a correction or a retraction, and reports nothing."""
        if not reading.record.document:
            return False
        document = self.facts.get(reading.record.document, Document)
        kind = document.kind or ""
        return not is_record(kind) and is_a_notice(document.title or "", kind)

    def is_untraced(self, reading: Reading) -> bool:
        """Whether a root is second-hand, and does not say what it rests on."""
        facts, record = self.facts, reading.record
        return (
            not facts.policy.count_untraced
            and self.is_second_hand(reading)
            and not says_what_it_rests_on(facts, self.identities, _holders(record, reading.work))
        )

    def _is_attributed(self, reading: Reading) -> bool:
        """Whether it has a source, and someone other than an AI said that it does."""
        facts, sources = self.facts, reading.all_sources
        if not sources:
            return False
        has_speakers = any(unit.sources for unit in reading.units)
        ids = [
            reading.record.id,
            *(each.id for each in (reading.work.copies if reading.work else ())),
        ]
        for id in ids:
            for record in (facts.entries[id].record, *facts.amendments(id)):
                # Where it has speakers they are its sources, and only units name those.
                named = getattr(record, "units" if has_speakers else "sources", ())
                named = named or getattr(record, "rests_on", ())
                if named and not facts.written_by_ai(record.id):
                    return True
        return False

    def _dates(self, reading: Reading) -> tuple[datetime | None, datetime]:
        """The date that a root states, if any, and when it was first recorded, in any form."""
        record = reading.record
        forms = (record.id, *self.facts.predecessors(record.id))
        recorded = min(self.facts.entries[id].revision.time for id in forms)
        stated = self.stated_date(reading)
        return stated and min(stated, recorded), recorded

    def stated_date(self, reading: Reading) -> datetime | None:
        """When a record was observed, or else when its message or its document appeared."""
        record = reading.record
        if record.observed_at or not record.document or not reading.work:
            return record.observed_at
        if sent := min((unit.time for unit in reading.units if unit.time), default=None):
            return sent
        dates = (v.published_at for v in reading.work.versions if v.published_at)
        return self.facts.get(record.document, Document).published_at or min(dates, default=None)

    @cached_property
    def _ai_groups(self) -> set[str]:
        return {
            self.identities.group_of(id)
            for id, entry in self.facts.entries.items()
            if isinstance(entry.record, Source) and _is_ai(self.facts.get(id, Source))
        }

    def is_ai_source(self, origin: str) -> bool:
        """Whether a source, or a document's first version, is an AI or merged with one."""
        return self.identities.group_of(origin) in self._ai_groups

    def _is_ai_output(self, reading: Reading) -> bool:
        document = [reading.work.versions[0].id] if reading.work else []
        if self._ai_groups and any(map(self.is_ai_source, [*reading.all_sources, *document])):
            return True
        record = reading.record
        if not self.facts.written_by_ai(record.id):
            return False
        supplier = self.facts.text_entry(record.document) if record.document else None
        return not (reading.span and supplier and not self.facts.written_by_ai(supplier.record.id))


def _is_ai(source: Source) -> bool:
    """A source is a person by default, so an assistant's name outranks that kind alone."""
    return source.kind == "ai" or (source.kind == "person" and is_assistant(source.name or ""))


def _holders(record: Evidence, work: Work | None) -> list[Document | Evidence]:
    """The records that may say what a piece of evidence rests on."""
    return [record, *(work.copies if work else ())]


def pages_of(units: Iterable[Unit]) -> list[Span]:
    return sorted((unit.start, unit.end) for unit in units if unit.kind == "page")


def find_in(quote: str, text: str, units: Iterable[Unit]) -> Span | None:
    """Where a document's text has a quote, as whole words and figures."""
    return find_quote(quote, text) or find_whole_words(quote, text, pages_of(units))


def locate(evidence: Evidence, text: str, units: Iterable[Unit]) -> Span | None:
    """Where a record's quote lies in its document's text. Offsets, when given, must be exact."""
    quote, start, end = evidence.quote, evidence.start, evidence.end
    if quote is None:
        return None
    if start is None or end is None:
        return find_in(quote, text, units)
    return (start, end) if is_at(quote, text, start, end) else None
