"""Turns a data set's rows into claims and evidence.

An evidence id is a digest of what its row says, and of its parents' ids. So rows may be sorted,
renumbered or copied to another sheet and stay the same evidence, and an edited row is new evidence.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.counting.keys import ROW_KEY
from graph_kb.files.formats.contents import FirstReading, Row
from graph_kb.files.formats.tables.cells import listed_in
from graph_kb.files.formats.tables.identifiers import studies_in
from graph_kb.files.formats.tables.rows import document_named
from graph_kb.files.matching.claims import ClaimMatcher
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.known import KnownDocument
from graph_kb.files.matching.documents.matcher import DocumentMatcher
from graph_kb.files.matching.resolved_rows import ResolvedRow, RowNames
from graph_kb.files.matching.sources import SourceMatcher, removed_from
from graph_kb.files.values.names import Author
from graph_kb.files.values.text import one_line
from graph_kb.model import id_recipes
from graph_kb.model.content import Evidence
from graph_kb.model.findings import excerpt
from graph_kb.model.source_order import order_attribute
from graph_kb.presentation.cells import as_text
from graph_kb.text.quotes import find_quote, is_at
from graph_kb.text.studies import study_keys
from graph_kb.writing.rules.documents import nearest_sentence

_STATED_DERIVATION = {"name": "stated-derivation", "version": "1"}
NOTHING_QUOTED = "(nothing quoted)"
_QUOTATION_MARKS = "\"'“”‘’„«» "


class RowConverter:
    """Converts rows to claims and evidence. Their citations are added by `sync`."""

    def __init__(
        self,
        context: ImportContext,
        source_matcher: SourceMatcher,
        document_matcher: DocumentMatcher,
        *,
        skip_misquotes: bool = False,
        sync: bool,
    ) -> None:
        self._skip_misquotes = skip_misquotes
        self._context, self._sources, self._documents = context, source_matcher, document_matcher
        self._sync = sync
        self._read_as_before: list[Row] = []
        self._claims = ClaimMatcher(context)
        self._evidence: dict[str, tuple[str, ResolvedRow | None, dict[str, Any]]] = {}

    def convert(self, dataset: str, rows: list[Row]) -> list[ResolvedRow]:
        """Resolve what a data set's rows name, and give each row its evidence's id."""
        self._claims.load(rows)
        self._documents.index.load_cited(_names_in(r.sources) for r in rows if not r.document)
        resolved = list(filter(None, map(self._resolve, rows)))
        row_names = RowNames(resolved)
        for each in resolved:
            for cell in each.row.derived_from:
                each.parents += self._parents(each, cell, row_names)
        numbered = {str(number): each for number, each in enumerate(resolved)}
        numbers = {each: number for number, each in numbered.items()}

        def parents_of(number: str) -> list[str]:
            return [numbers[p] for p in numbered[number].parents if isinstance(p, ResolvedRow)]

        skipped: set[ResolvedRow] = set()
        for each in map(numbered.__getitem__, ancestors_first(numbered, parents_of)):
            if self._skip_misquotes and (reason := self._reason_to_skip(each, skipped)):
                self._context.warn("SKIPPED_ROW", reason, each.row.place)
                skipped.add(each)
            else:
                self._add_evidence(dataset, each)
        kept = _without(resolved, skipped) if skipped else resolved
        return [each for each in kept if each.row.is_cited]

    def _reason_to_skip(self, resolved: ResolvedRow, skipped: set[ResolvedRow]) -> str | None:
        # Without its parent, a derived row would count as a line of its own.
        for parent in resolved.parents:
            if isinstance(parent, ResolvedRow) and parent in skipped:
                return f"It derives from the row at {parent.row.place}, which was left out."
        quote, document = resolved.row.quote, resolved.document
        text = self._documents.text_of(document.versions[-1]) if document else None
        if not (quote and document and text) or self._verified(resolved):
            return None
        where = "in" if resolved.row.start is None else "at those offsets in"
        problem = f"Its quote {excerpt(quote)} is not {where} {excerpt(document.label)}."
        return problem + nearest_sentence(quote, text)

    def _resolve(self, row: Row) -> ResolvedRow | None:
        claim = self._claims.id_of(row)
        if row.stance is None:
            return None
        document = self._documents.named(row.document) if row.document else None
        if not row.document and (paper := self._paper_cited_by(row.sources)):
            document = self._documents.named(document_named(paper.id, row.place))
        sources, authors = (
            sorted({self._sources.id_of(author, row.place) for author in named})
            for named in (row.sources, row.document_authors)
        )
        if document is None:
            sources, authors = sorted({*sources, *authors}), []
        return ResolvedRow(row, claim, document, sources, authors)

    def _paper_cited_by(self, sources: Sequence[Author]) -> KnownDocument | None:
        """The paper that a source such as "Okafor 2021" names, so all its authors count."""
        papers = self._documents.index.cited_as(_names_in(sources))
        return papers[0] if len(papers) == 1 else None

    def _parents(
        self, child: ResolvedRow, cell: str, row_names: RowNames
    ) -> Iterator[ResolvedRow | str]:
        whole = row_names.rows(cell, child) or self._outside_parents(cell, child, exactly=True)
        if whole:
            yield from whole
            return
        for name in listed_in(cell):
            found = row_names.rows(name, child) or self._outside_parents(name, child, exactly=False)
            if not found:
                self._context.refuse(
                    "MISSING_PARENT",
                    f"It is derived from {excerpt(name)}, which is no row's id, document or "
                    "source, and no stored evidence; correct it, or add a row for it.",
                    child.row.place,
                )
            yield from found

    def _outside_parents(
        self, name: str, child: ResolvedRow, *, exactly: bool
    ) -> list[ResolvedRow | str]:
        """A parent that is not a row: stored evidence, or evidence for a whole document."""
        if (
            entry := self._context.view.entries([name]).get(name)
        ) and entry.record.type == "evidence":
            return [name]
        draft = document_named(name, child.row.place)
        is_link = (draft.doi or draft.url) and not (exactly and listed_in(name) != [name])
        if not (self._documents.index.named_by(draft) or is_link):
            return []
        if (document := self._documents.named(draft)) is None:
            return []
        id = id_recipes.whole_document_evidence_id(document.id)
        fields = {"document": document.versions[-1], "text": document.label}
        self._evidence.setdefault(id, (child.row.place, None, fields))
        return [id]

    def _add_evidence(self, dataset: str, resolved: ResolvedRow) -> None:
        row, document = resolved.row, resolved.document
        parents = sorted({p if isinstance(p, str) else p.evidence for p in resolved.parents})
        if "" in parents:
            loop = next(
                p for p in resolved.parents if isinstance(p, ResolvedRow) and not p.evidence
            )
            message = f"Its parent at {loop.row.place} leads back to it; remove one link."
            self._context.refuse("DERIVATION_CYCLE", message, row.place)
            parents.remove("")
        ids_of = partial(
            id_recipes.row_evidence_ids,
            quote=one_line(row.quote or ""),
            text=one_line(row.text or ""),
            start=row.start,
            end=row.end,
            date=row.date,
            context=row.context,
            parents=parents,
            claim=resolved.claim,
            dataset=dataset,
            key=row.key,
        )
        document_id = document.id if document else None
        ids = ids_of(document=document_id, sources=resolved.sources, studies=row.studies)
        resolved.evidence = self._context.choose_id(ids)
        if row.first_reading and not self._sync:
            self._keep_first_reading(resolved, row.first_reading, ids_of)
        # A cell may hold several studies, and as a whole it is still the context.
        contexts = studies_in(row.context or "")
        named = map(self._sources.id_for, (*row.document_authors, *row.sources))
        attributes = ({ROW_KEY: row.key} if row.key else {}) | order_attribute(named)
        fields = {
            "text": row.text
            or (None if row.quote else document.label if document else NOTHING_QUOTED),
            "sources": resolved.sources,
            "observed_at": row.date,
            "attributes": attributes or None,
            "context": row.context,
            "studies": sorted({*row.studies, *contexts} - {row.context or ""}),
            "derivation": {"algorithm": _STATED_DERIVATION, "parents": parents}
            if parents
            else None,
        }
        self._evidence.setdefault(resolved.evidence, (row.place, resolved, fields))

    def _keep_first_reading(
        self, resolved: ResolvedRow, first: FirstReading, ids_of: Callable[..., list[str]]
    ) -> None:
        """Leave a row as the first release stored it, so an unchanged sheet has not changed."""
        document = resolved.document if first.has_document else self._paper_cited_by(first.sources)
        sources = {self._sources.id_for(author) for author in first.sources}
        authors = {self._sources.id_for(author) for author in resolved.row.document_authors}
        if document is None:
            sources, authors = sources | authors, set()
        ids = ids_of(document=document.id if document else None, sources=sorted(sources))
        stored = self._context.view.entries([resolved.evidence, *ids])
        old = [id for id in ids if id in stored and stored[id].revision.rules == 1]
        if resolved.evidence in stored or not old:
            return
        if (document, sorted(sources)) != (resolved.document, resolved.sources):
            self._read_as_before.append(resolved.row)
        resolved.evidence, resolved.document = self._context.choose_id(old), document
        resolved.sources, resolved.authors = sorted(sources), sorted(authors)

    def write_evidence(self) -> None:
        """Add the rows' evidence to the batch. Call it once their documents are there."""
        stored = self._context.view.entries(self._evidence)
        for id, (place, resolved, fields) in self._evidence.items():
            if id in stored:
                self._context.keep(stored[id], place)
            else:
                quoted = self._quoted(resolved) if resolved else {}
                self._context.add(place, "evidence", id=id, **fields, **quoted)
        self._add_studies([id for id in stored if self._evidence[id][2].get("studies")])
        if rows := self._read_as_before:
            self._context.warn(
                "NOT_CARRIED_OVER",
                "Rows that were stored before their PMIDs, arXiv ids or authors' ids were read, or "
                f"with a database for an author: {len(rows):,}, from this one on. "
                "Import with --sync to correct them.",
                rows[0].place,
            )

    def _add_studies(self, ids: list[str]) -> None:
        """Amend stored evidence with the studies that it lacks."""
        facts = self._context.facts(ids)
        for id in ids:
            place, _, fields = self._evidence[id]
            known = {*facts.get(id, Evidence).studies, *removed_from(facts, id)}
            keys, entry = set(map(study_keys, known)), facts.entries[id]
            lacking = [study for study in fields["studies"] if study_keys(study) not in keys]
            if lacking and not entry.erased and self._context.may_amend(entry.actor):
                self._context.amend(place, id, {"studies": lacking})

    def _quoted(self, resolved: ResolvedRow) -> dict[str, Any]:
        row, document = resolved.row, resolved.document
        fields = {"quote": row.quote, "start": row.start, "end": row.end}
        newest = {"document": document.versions[-1] if document else None}
        return fields | (self._verified(resolved) or newest)

    def _verified(self, resolved: ResolvedRow) -> dict[str, Any] | None:
        """The quote as its document has it, in the newest version that does."""
        row, document = resolved.row, resolved.document
        versions = document.versions if document else []
        for version in reversed(versions) if row.quote else ():
            text = self._documents.text_of(version) or ""
            for quote in filter(None, (row.quote, (row.quote or "").strip(_QUOTATION_MARKS))):
                if row.start is None or row.end is None:
                    if document and self._documents.has_quote(document, version, quote):
                        return {"document": version, "quote": quote}
                    continue
                # A cell loses the white space at its ends, which the offsets may include.
                span = text[row.start : row.end]
                if is_at(span, text, row.start, row.end) and _is_cell_of(quote, span.strip()):
                    return {"document": version, "quote": span}
        return None


def _names_in(sources: Sequence[Author]) -> str:
    return " ".join(source.name for source in sources)


def _is_cell_of(cell: str, span: str) -> bool:
    """Whether a cell has these words, as they are or as they were made safe for a spreadsheet."""
    return any(find_quote(cell, form) == (0, len(form)) for form in {span, as_text(span)})


def _without(resolved: list[ResolvedRow], skipped: set[ResolvedRow]) -> list[ResolvedRow]:
    """The other rows. They keep the authors that the skipped ones gave to their documents."""
    authors: dict[KnownDocument | None, set[str]] = defaultdict(set)
    for each in skipped:
        authors[each.document].update(each.authors)
    kept = [each for each in resolved if each not in skipped]
    for each in kept:
        each.authors = sorted(authors[each.document].union(each.authors))
    return kept
