"""A data set corrects what it said of a document. What others said of it stays."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple, Self

from graph_kb.files.formats.bibliography.publisher_flags import is_marked_retracted
from graph_kb.files.formats.contents import STUDY
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.known import KnownDocument, is_identifier
from graph_kb.files.matching.documents.matcher import DocumentMatcher
from graph_kb.files.matching.resolved_rows import ResolvedRow
from graph_kb.files.matching.sources import SourceMatcher
from graph_kb.files.matching.sync.respelling import differ_by_slips
from graph_kb.files.matching.sync.stored_rows import StoredRow
from graph_kb.model.datasets import DatasetRow
from graph_kb.model.findings import excerpt
from graph_kb.presentation.messages import with_id
from graph_kb.text.lookups import title_key
from graph_kb.text.notice_titles import is_a_notice


class Description(NamedTuple):
    """What a row says of its document, as `DatasetRow` keeps it."""

    title: str | None = None
    published_at: datetime | None = None
    authors: tuple[str, ...] = ()

    @classmethod
    def of(cls, reading: DatasetRow) -> Self:
        return cls(reading.title, reading.published_at, tuple(reading.authors))


def description_in(resolved: ResolvedRow, sources: SourceMatcher) -> Description:
    if resolved.stored and (reading := resolved.stored.reading):
        return Description.of(reading)
    draft = resolved.row.document
    if draft is None or resolved.document is None or resolved.document.erased:
        return Description()
    only_names_it = draft.title == draft.cell and not (draft.doi or draft.url)
    title = None if only_names_it or is_identifier(draft.title) else draft.title
    authors = resolved.document.sources.intersection(map(sources.id_for, draft.authors))
    return Description(title, draft.published_at, tuple(sorted(authors)))


def correct_documents(
    context: ImportContext,
    sources: SourceMatcher,
    documents: DocumentMatcher,
    rows: Iterable[ResolvedRow],
    stored: Iterable[StoredRow],
) -> None:
    """Correct each stored value that the data set's rows said before, and that none says now."""
    now: dict[KnownDocument, list[ResolvedRow]] = defaultdict(list)
    for each in rows:
        if each.document and each.document.writer and not each.document.erased:
            now[each.document].append(each)
    before: dict[str | None, list[Description]] = defaultdict(list)
    listed_under: dict[str | None, set[object]] = defaultdict(set)
    for row in stored:
        listed_under[row.evidence.document].add(row.citation.attributes.get(STUDY))
        if row.reading:
            before[row.evidence.document].append(Description.of(row.reading))
    for document, its_rows in now.items():
        if not (edited := [each for each in its_rows if not each.stored]):
            continue
        old = [each for version in document.versions for each in before.get(version, ())]
        new = [description_in(each, sources) for each in its_rows]
        if _has_a_skipped_rows_title(document):
            old.append(Description(document.title))
        if any(map(_is_marked, old)) and not any(map(_is_marked, new)):
            message = (
                "Its title is no longer marked as retracted, but the work stays withdrawn. If the "
                "mark was wrong, retract its notice, or reinstate a document that has none."
            )
            context.warn("DOCUMENT_KEPT", message, edited[0].row.place)
        changes = _corrections(document, old, new)
        studies = {each for version in document.versions for each in listed_under[version]}
        for name, values in _regrouping(document, studies, its_rows).items():
            changes[name] = [*changes.get(name, ()), *values]
        if changes and document.writer and context.may_amend(document.writer):
            documents.correct(document, changes)
            for each in edited:
                each.corrects = True
        elif kept := _left_as_stored(document, new):
            id = document.versions[-1]
            message = (
                f"Its document keeps the {kept}, from elsewhere. "
                f"If it is wrong, amend {with_id('it', id)}."
            )
            edited[0].not_corrected = message


def _has_a_skipped_rows_title(document: KnownDocument) -> bool:
    """A notice's row is not stored, so a title that no journal or text bears out may be a row's."""
    is_borne_out = document.opening or "journal" in document.details.attributes
    return not is_borne_out and is_a_notice(document.title or "", document.details.kind or "")


def _is_marked(description: Description) -> bool:
    return is_marked_retracted(description.title or "", ())


def _corrections(
    document: KnownDocument, old: list[Description], new: list[Description]
) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for name in ("title", "published_at"):
        before, now = ([getattr(each, name) for each in side] for side in (old, new))
        value = getattr(document, name)
        if value and value in before and value not in now and any(now):
            changes[name] = next(filter(None, now))
    named, still_named = ({id for each in side for id in each.authors} for side in (old, new))
    if still_named and (dropped := (named - still_named) & document.sources):
        changes["remove"] = sorted(dropped)
    return changes


def _regrouping(
    document: KnownDocument, before: set[object], rows: list[ResolvedRow]
) -> dict[str, list[str]]:
    """The changes for a report that its review has moved to another study, or back."""
    drafts = filter(None, (each.row.document for each in rows))
    now = {draft.in_review[STUDY] for draft in drafts if draft.in_review.get(STUDY)}
    if not now:
        return {}
    held = set(document.details.studies.values())
    changes = {
        "remove": sorted(held.intersection(before) - now),
        "studies": sorted(now.difference(before) & document.details.removed),
    }
    return {name: values for name, values in changes.items() if values}


def _left_as_stored(document: KnownDocument, new: list[Description]) -> str | None:
    """The stored title that a row nearly has, or the year where it has another."""
    stored, stored_date = title_key(document.title or ""), document.published_at
    for title, date, _ in new:
        if (given := title_key(title or "")) and given != stored and differ_by_slips(given, stored):
            return f"title {excerpt(document.title or '')}"
        if date and stored_date and date.year != stored_date.year:
            return f"year {stored_date.year}"
    return None
