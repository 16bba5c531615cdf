"""Resolves what a data set's rows name: claims, documents, sources and parents."""

from collections import defaultdict
from collections.abc import Container, Iterator

from graph_kb.algorithms.graphs import ancestors_first
from graph_kb.files.formats.contents import DocumentDraft, Row
from graph_kb.files.formats.tables.cells import listed_in
from graph_kb.files.formats.tables.row_documents import document_named
from graph_kb.files.matching.claims import ClaimMatcher
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.known import KnownDocument
from graph_kb.files.matching.documents.matcher import DocumentMatcher
from graph_kb.files.matching.resolved_rows import ResolvedRow, RowNames
from graph_kb.files.matching.row_evidence import RowEvidence
from graph_kb.files.matching.sources import SourceMatcher
from graph_kb.files.matching.sync.corrections import correct_documents
from graph_kb.files.matching.sync.records import DatasetRecords, nameless_datasets
from graph_kb.files.matching.sync.redacted_rows import RedactedRows
from graph_kb.files.matching.sync.stored_rows import StoredRow, stored_rows, unchanged_rows
from graph_kb.files.values.origins import is_title_length, reads_like_a_title, rests_on_in
from graph_kb.model.findings import excerpt
from graph_kb.text.identifiers import names_a_work, normal_identifier
from graph_kb.text.kinds import is_review, is_secondary
from graph_kb.text.lookups import authors_and_year, title_key
from graph_kb.writing.rules.documents import nearest_sentence


class RowConverter:
    """Converts rows to claims and evidence. Their citations are added by `sync`."""

    def __init__(
        self,
        context: ImportContext,
        source_matcher: SourceMatcher,
        document_matcher: DocumentMatcher,
        rederived: Container[Row],
        *,
        skip_misquotes: bool,
    ) -> None:
        self._skip_misquotes, self._rederived = skip_misquotes, rederived
        self._context, self._sources, self._documents = context, source_matcher, document_matcher
        self._claims = ClaimMatcher(context)
        self.evidence = RowEvidence(context, source_matcher, document_matcher, rederived)

    def redacted_dataset(self, rows: list[Row]) -> DatasetRecords | None:
        """The writer's data set that lost its name with all its rows, if these may be its rows."""
        context = self._context
        for records in nameless_datasets(context.view):
            self._load(rows)
            redacted = RedactedRows(context, self._sources, self._documents, records)
            if row := redacted.first_fitting(rows):
                if records.belongs_to(context.actor):
                    return records
                message = (
                    "It fits what is left of someone else's redacted row, and is stored. If it is "
                    "that row, have it redacted again."
                )
                context.warn("REDACTED", message, row.place)
        return None

    def convert(
        self, dataset: str, rows: list[Row], records: DatasetRecords | None
    ) -> list[ResolvedRow]:
        """Resolve the rows, and give each its evidence. `records` are those of its last import."""
        stored = stored_rows(self._context, records) if records else []
        known = self._look_up(rows, records, stored) if records else {}
        others = [row for row in rows if row not in known]
        self._load(others)
        resolved = list(filter(None, (known.get(row) or self._resolve(row) for row in rows)))
        for each in (each for each in resolved if each.row.rests_on):
            self._add_basis(each)
        correct_documents(self._context, self._sources, self._documents, resolved, stored)
        row_names = RowNames(resolved)
        for each in resolved:
            for cell in each.row.derived_from:
                each.parents += self._parents(each, cell, row_names)
        skipped: set[ResolvedRow] = set()
        in_order = []
        for each in ancestors_first(resolved, ResolvedRow.parent_rows):
            if self._skip_misquotes and (reason := self._reason_to_skip(each, skipped)):
                self._context.warn("SKIPPED_ROW", reason, each.row.place)
                skipped.add(each)
            else:
                in_order.append(each)
        self.evidence.assign(dataset, records, in_order)
        kept = _without(resolved, skipped) if skipped else resolved
        return [each for each in kept if each.row.is_cited]

    def _look_up(
        self, rows: list[Row], records: DatasetRecords, stored: list[StoredRow]
    ) -> dict[Row, ResolvedRow]:
        """The rows that are as they were, and those that were redacted."""
        context, index = self._context, self._documents.index
        unchanged = unchanged_rows(rows, stored, records.id)
        recognised = set(unchanged.values())
        redacted = RedactedRows(context, self._sources, self._documents, records).among(
            [row for row in rows if row not in unchanged],
            [each for each in stored if each not in recognised],
        )
        found = {row: each for row, each in unchanged.items() if row not in self._rederived}
        found |= redacted
        index.load_ids({each.evidence.document or "" for each in found.values()} - {""})
        return {
            row: ResolvedRow(
                row,
                each.citation.claim,
                next(iter(index.lookup("id", each.evidence.document)), None),
                list(each.evidence.sources),
                each.authors,
                list(each.evidence.rests_on),
                stored=each,
                is_redacted=row in redacted,
            )
            for row, each in found.items()
        }

    def _load(self, rows: list[Row]) -> None:
        """Read together what these rows name. It saves a read for each, and changes no result."""
        drafts = {id(row.document): row.document for row in rows if row.document}.values()
        self._claims.load(rows)
        self._documents.index.load(drafts)
        self._documents.index.load_cited(_cited_as(row) for row in rows if not row.document)
        named = ((*r.sources, *r.document_authors, *r.rests_on, r.site) for r in rows)
        self._sources.load({author for authors in named for author in authors if author})

    def _reason_to_skip(self, resolved: ResolvedRow, skipped: set[ResolvedRow]) -> str | None:
        # Without its parent, a derived row would count as a line of its own.
        for parent in resolved.parent_rows():
            if parent in skipped:
                return f"It derives from the row at {parent.row.place}, which was left out."
        quote, document = resolved.row.quote, resolved.document
        text = self._documents.text_of(document.versions[-1]) if document else None
        if not (quote and document and text) or self.evidence.verified(resolved):
            return None
        where = "in" if resolved.row.start is None else "at those offsets in"
        problem = f"Its quote {excerpt(quote)} is not {where} {excerpt(document.label)}."
        return problem + nearest_sentence(quote, text)

    def _resolve(self, row: Row) -> ResolvedRow | None:
        claim = self._claims.id_of(row)
        if row.stance is None:
            return None
        draft = row.document or self._paper_cited_by(row)
        document = self._documents.named(draft) if draft else None
        # A journal's or a repository's site is no origin of the papers on it.
        site = (
            [row.site] if row.site and document and not document.details.is_paper(row.kind) else []
        )
        sources, authors = (
            sorted({self._sources.id_of(author, row.place) for author in named})
            for named in ([*row.sources, *site], row.document_authors)
        )
        rests_on = []
        if document is None:
            sources, authors = sorted({*sources, *authors}), []
        if row.is_own_reporting:
            if not (own := {*sources, *authors, *(document.sources if document else ())}):
                message = (
                    "It is its own reporting, and has no source to rest on; name who reported it "
                    "in a column `source`. A platform, an archive or a short link is no source."
                )
                self._context.refuse("INVALID_RECORD", message, row.place)
            rests_on = sorted(own)
        return ResolvedRow(row, claim, document, sources, authors, rests_on)

    def _add_basis(self, resolved: ResolvedRow) -> None:
        """Derive a row from the papers that `rests on` names, and rest it on the other names."""
        row, index = resolved.row, self._documents.index
        if resolved.stored and not resolved.stored.evidence.parents:
            return
        for part in row.rests_on_parts:
            titled = index.lookup("title", title_key(part)) if is_title_length(part) else []
            papers = titled or index.cited_as(part)
            misread = rests_on_in(part)[0].sources
            if len(papers) == 1 and papers[0] is not resolved.document:
                row.derived_from = [*row.derived_from, papers[0].title or papers[0].id]
            elif misread and reads_like_a_title(part):
                message = (
                    f"{excerpt(part)} reads like a title, and no one document has it, so the row "
                    "does not rest on it; write the paper's DOI, or a person's or a body's name."
                )
                self._context.warn("NOT_CARRIED_OVER", message, row.place)
            else:
                continue
            row.rests_on = [each for each in row.rests_on if each not in misread]
        if not resolved.stored:
            named = (self._sources.id_of(author, row.place) for author in row.rests_on)
            resolved.rests_on = sorted({*resolved.rests_on, *named})

    def _paper_cited_by(self, row: Row) -> DocumentDraft | None:
        """The paper that a source such as "Okafor 2021" names, so all its authors count.

        If none is stored, a document of that title waits for it.
        """
        names = _cited_as(row)
        papers = self._documents.index.cited_as(names)
        if len(papers) == 1:
            return document_named(papers[0].id, row.place)
        # A story's source may be an outlet such as "Radio 2000".
        is_story = is_secondary(row.kind or "") and not is_review(row.kind or "")
        is_awaited = not (papers or is_story) and (
            row.label or (len(row.sources) == 1 and authors_and_year(names))
        )
        return DocumentDraft(place=row.place, cell=names, title=names) if is_awaited else None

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
        entry = self._context.view.entries([name]).get(name)
        if entry and entry.record.type == "evidence":
            return [name]
        draft = document_named(name, child.row.place)
        is_work = draft.doi or names_a_work(normal_identifier(name) or "")
        is_link = (is_work or draft.url) and not (exactly and listed_in(name) != [name])
        if not (self._documents.index.named_by(draft) or is_link):
            return []
        if (document := self._documents.named(draft)) is None:
            return []
        child.parent_documents.append(document)
        return [self.evidence.of_whole(document, child.row.place)]


def _cited_as(row: Row) -> str:
    return row.label or " ".join(source.name for source in row.sources)


def _without(resolved: list[ResolvedRow], skipped: set[ResolvedRow]) -> list[ResolvedRow]:
    """The other rows. They keep the authors that the skipped ones gave to their documents."""
    authors: dict[KnownDocument | None, set[str]] = defaultdict(set)
    for each in skipped:
        authors[each.document].update(each.authors)
    kept = [each for each in resolved if each not in skipped]
    for each in kept:
        each.authors = sorted(authors[each.document].union(each.authors))
    return kept
