"""Gives each row its evidence: stored evidence that says the same, or else new evidence."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import Any

from graph_kb.counting.keys import ROW_KEY
from graph_kb.files.formats.contents import FACT_CHECK, Row
from graph_kb.files.formats.tables.identifiers import studies_in
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.known import KnownDocument
from graph_kb.files.matching.documents.matcher import DocumentMatcher
from graph_kb.files.matching.resolved_rows import ResolvedRow
from graph_kb.files.matching.sayings import (
    QUOTATION_MARKS,
    Saying,
    StoredSayings,
    about,
    compared_quote,
)
from graph_kb.files.matching.sources import SourceMatcher
from graph_kb.files.matching.sync.records import DatasetRecords
from graph_kb.loading.facts import standing_edges
from graph_kb.model.content import Evidence, stable_id
from graph_kb.model.graph import CITATION_EDGES
from graph_kb.model.imported import NOTHING_QUOTED, STATED_DERIVATION
from graph_kb.model.source_order import order_attribute
from graph_kb.presentation.cells import as_text
from graph_kb.text.lookups import one_line
from graph_kb.text.quotes import find_quote, is_at


class RowEvidence:
    """The evidence of all the rows of one import.

    A row keeps its evidence when only its parents are new, since they may be edited forms of the
    old ones. `follow_edits` names the rows for which that was wrong. The import is then matched
    again, with those as `rederived`.
    """

    def __init__(
        self,
        context: ImportContext,
        sources: SourceMatcher,
        documents: DocumentMatcher,
        rederived: Container[Row],
    ) -> None:
        self._context, self._sources, self._documents = context, sources, documents
        self._rederived = rederived
        self._new: dict[tuple[Saying, tuple[str, ...]], ResolvedRow] = {}
        self._whole: dict[str, tuple[str, KnownDocument]] = {}
        self._kept: dict[str, list[ResolvedRow]] = defaultdict(list)
        self._own: set[str] = set()
        # The rows that keep derived evidence, with their parents and with the evidence's.
        self._derived: list[tuple[ResolvedRow, set[str], set[str]]] = []

    def of_whole(self, document: KnownDocument, place: str) -> str:
        """Evidence for a document as a whole, to derive from."""
        id = stable_id("evidence:", "whole", document.id)
        self._whole.setdefault(id, (place, document))
        return id

    def assign(self, name: str, records: DatasetRecords | None, rows: list[ResolvedRow]) -> None:
        """Set each row's `evidence`. Parents come before their children in `rows`."""
        sayings = {each: _saying_of(each, name) for each in rows if not each.stored}
        wanted = [(s, r.document.versions if r.document else []) for r, s in sayings.items()]
        stored = StoredSayings(self._context, wanted)
        candidates = {
            each: [each.stored.evidence]
            if each.stored
            else [
                e
                for e in stored.find(sayings[each])
                if not (_has_wrong_title(e, each) or _is_of_earlier_page(e, each))
            ]
            for each in rows
        }
        lineage = _Lineage(self._context, records, candidates)
        self._own |= lineage.own
        for each in rows:
            parents = self._parents_of(each)
            if evidence := self._choose(each, candidates[each], parents, lineage):
                each.evidence = evidence.id
                self._kept[evidence.id].append(each)
                continue
            first = self._new.setdefault((sayings[each], tuple(sorted(parents))), each)
            each.evidence = first.evidence or self._context.ids.of("evidence")

    def _parents_of(self, resolved: ResolvedRow) -> set[str]:
        for parent in resolved.parent_rows():
            if not parent.evidence:
                message = f"Its parent at {parent.row.place} leads back to it; remove one link."
                self._context.refuse("DERIVATION_CYCLE", message, resolved.row.place)
                break
        return {p if isinstance(p, str) else p.evidence for p in resolved.parents} - {""}

    def _choose(
        self, row: ResolvedRow, candidates: list[Evidence], parents: set[str], lineage: "_Lineage"
    ) -> Evidence | None:
        if row.is_redacted:
            return candidates[0]
        candidates = sorted(candidates, key=lambda each: each.id not in lineage.own)
        may_follow = row.row not in self._rederived
        for each in candidates:
            if parents == set(each.parents) or (may_follow and parents == lineage.parents(each)):
                self._derived += [(row, parents, parents)] if parents and may_follow else []
                return each
        for each in candidates:
            # Another data set has this report too, and one of the two knows more of its parents.
            known = lineage.parents(each)
            if lineage.is_shared(each, row.claim) and (parents <= known or parents >= known):
                row.added_parents = sorted(parents - known)
                return each
        for each in candidates if may_follow else ():
            if row.stored or (each.id in lineage.own and len(parents) == len(each.parents)):
                self._derived.append((row, parents, lineage.parents(each)))
                return each
        return None

    def write_records(self) -> None:
        """Add the evidence to the batch. Call it once its documents are there."""
        context = self._context
        stored = context.view.entries([*self._kept, *self._whole])
        for id, rows in self._kept.items():
            context.keep(stored[id], rows[0].row.place)
        self._update_keys()
        for id, (place, document) in self._whole.items():
            if id not in stored:
                whole = {"document": document.versions[-1], "text": document.label}
                context.add(place, "evidence", id=id, **whole)
        for (saying, parents), each in self._new.items():
            fields = self._fields(each, saying, parents)
            context.add(each.row.place, "evidence", id=each.evidence, **fields)

    def _update_keys(self) -> None:
        """People name a row's evidence by its key, so that follows the row's."""
        context = self._context
        edited = [
            id for id, rows in self._kept.items() if any(r.row.key and not r.stored for r in rows)
        ]
        facts = context.facts(self._own.intersection(edited))
        for id in filter(self._own.__contains__, edited):
            rows = [each.row for each in self._kept[id] if each.row.key]
            key = facts.get(id, Evidence).attributes.get(ROW_KEY)
            if all(row.key != key for row in rows) and context.may_amend_record(id):
                context.add_amendment(rows[0].place, id, {"attributes": {ROW_KEY: rows[0].key}})

    def _fields(
        self, resolved: ResolvedRow, said: Saying, parents: Sequence[str]
    ) -> dict[str, Any]:
        row, document = resolved.row, resolved.document
        named = map(self._sources.id_for, (*row.document_authors, *row.sources))
        attributes = ({ROW_KEY: row.key} if row.key else {}) | order_attribute(named)
        stand_in = document.label if document else NOTHING_QUOTED
        fields: dict[str, Any] = {
            "quote": row.quote,
            "start": row.start,
            "end": row.end,
            "document": document.versions[-1] if document else None,
            "text": row.text or (None if row.quote else stand_in),
            "sources": resolved.sources,
            "observed_at": row.date,
            "attributes": attributes or None,
            "context": row.context,
            "studies": said.studies,
            "rests_on": said.rests_on,
            "kind": said.kind,
        }
        if parents:
            fields["derivation"] = {"algorithm": STATED_DERIVATION, "parents": parents}
        return fields | (self.verified(resolved) or {})

    def verified(self, resolved: ResolvedRow) -> dict[str, Any] | None:
        """The quote as its document has it, in the newest version that does."""
        row, document = resolved.row, resolved.document
        versions = document.versions if document else []
        for version in reversed(versions) if row.quote else ():
            text = self._documents.text_of(version) or ""
            for quote in filter(None, (row.quote, (row.quote or "").strip(QUOTATION_MARKS))):
                if row.start is None or row.end is None:
                    if document and self._documents.has_quote(document, version, quote):
                        return {"document": version, "quote": quote}
                    continue
                # A cell loses the white space at its ends, which the offsets may include.
                span = text[row.start : row.end]
                if is_at(span, text, row.start, row.end) and _is_cell_of(quote, span.strip()):
                    return {"document": version, "quote": span}
        return None

    def follow_edits(self, edited: Mapping[str, str]) -> set[Row]:
        """Link kept evidence to its parents' new forms, and return the rows where that fails.

        `edited` has the successor of each record that this import retires.
        """
        context, failed = self._context, set()
        facts = context.facts({row.evidence for row, _, _ in self._derived})
        linked: set[str] = set()
        for row, parents, known in self._derived:
            lacking = sorted(parents.difference(facts.parents(row.evidence)))
            lacking = [id for id in lacking if id not in facts.get(row.evidence, Evidence).parents]
            is_edit = known == parents or {edited.get(id, id) for id in known} == parents
            if not is_edit or (lacking and not context.may_amend_record(row.evidence)):
                failed.add(row.row)
            elif lacking and row.evidence not in linked:
                linked.add(row.evidence)
                context.add_amendment(row.row.place, row.evidence, {"parents": lacking})
        return failed


class _Lineage:
    """The parents of some stored evidence, as they are now, and who cites that evidence."""

    def __init__(
        self,
        context: ImportContext,
        records: DatasetRecords | None,
        candidates: Mapping[ResolvedRow, list[Evidence]],
    ) -> None:
        linked = [e for row, each in candidates.items() for e in each if row.parents or e.parents]
        self._facts = context.facts({id for each in linked for id in each.parents})
        self.own = {row.evidence for row in records.rows} if records else set()
        ours: Container[str] = records.entries if records else ()
        edges = context.view.edges({each.id for each in linked}, CITATION_EDGES, "out")
        standing = standing_edges(context.view, [e for e in edges if e.via not in ours])
        self._cited_by_others = {(edge.source, edge.target) for edge in standing}

    def parents(self, evidence: Evidence) -> set[str]:
        """Those that it was written with, each in its present form."""
        return set(map(self._present_form, evidence.parents))

    def _present_form(self, id: str) -> str:
        seen = set()
        while id not in seen and (later := self._facts.successor(id)):
            seen.add(id)
            id = later
        return id

    def is_shared(self, evidence: Evidence, claim: str) -> bool:
        return (evidence.id, claim) in self._cited_by_others


def _saying_of(resolved: ResolvedRow, dataset: str) -> Saying:
    row, document = resolved.row, resolved.document
    # A cell may hold several studies, and as a whole it is still the context.
    studies = {*row.studies, *studies_in(row.context or "")} - {row.context or ""}
    is_silent = not (row.quote or row.text or document)
    return Saying(
        compared_quote(row.quote, row.start),
        one_line(row.text or ""),
        document.id if document else None,
        (row.start, row.end),
        row.date,
        row.context,
        tuple(resolved.sources),
        tuple(sorted(studies)),
        about(resolved.claim, resolved.sources, dataset, row.key) if is_silent else (),
        tuple(resolved.rests_on),
        None if document else row.kind,
    )


def _has_wrong_title(evidence: Evidence, resolved: ResolvedRow) -> bool:
    """Whether its text is a title that this import corrects."""
    wrong = resolved.document.wrong_title if resolved.document else None
    return wrong is not None and not resolved.row.text and evidence.text == wrong


def _is_of_earlier_page(evidence: Evidence, resolved: ResolvedRow) -> bool:
    """Whether a fact check's saved page has a newer version, which outdates this evidence."""
    draft, document = resolved.row.document, resolved.document
    is_page = draft and draft.text and draft.kind == FACT_CHECK
    return bool(is_page and document and evidence.document != document.versions[-1])


def _is_cell_of(cell: str, span: str) -> bool:
    """Whether a cell has these words, as they are or as they were made safe for a spreadsheet."""
    return any(find_quote(cell, form) == (0, len(form)) for form in {span, as_text(span)})
