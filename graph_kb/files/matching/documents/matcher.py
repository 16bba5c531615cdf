"""Matches what files say about documents to the documents that are known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from graph_kb.counting.evidence import pages_of
from graph_kb.files.formats.contents import DocumentDraft
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.details import doi_of
from graph_kb.files.matching.documents.index import DocumentIndex
from graph_kb.files.matching.documents.known import (
    MIN_VERSION_OVERLAP,
    KnownDocument,
    handle_for,
    is_identifier,
    text_overlap,
)
from graph_kb.files.matching.sources import SourceMatcher
from graph_kb.files.values.identifiers import doi_link
from graph_kb.model.content import Document, Unit
from graph_kb.model.findings import excerpt
from graph_kb.text.lookups import name_words, opening_of, stem_of
from graph_kb.text.passages import find_whole_words
from graph_kb.text.quotes import find_quote


class DocumentMatcher:
    """Finds or creates each draft's document, and merges the draft's details into it.

    `write_documents` then submits each of `touched` once, however many files mention it.
    """

    def __init__(self, context: ImportContext, source_matcher: SourceMatcher) -> None:
        self._context, self._sources = context, source_matcher
        self.index = DocumentIndex(context)
        self.touched: dict[KnownDocument, None] = {}
        self._texts: dict[str, str | None] = {}
        self._read: set[KnownDocument] = set()
        # Each draft's document, by the draft's `id()`, for the rows that cite the draft itself.
        self._matched: dict[int, KnownDocument] = {}
        self.files: dict[str, KnownDocument] = {}
        # Pairs that turn out to be one document, but already have separate records.
        self.duplicates: dict[tuple[KnownDocument, KnownDocument], None] = {}

    def text_of(self, version: str) -> str | None:
        if version not in self._texts:
            self._texts[version] = self._context.facts([version]).get(version, Document).text
        return self._texts[version]

    def units_of(self, document: KnownDocument, version: str) -> Sequence[Unit]:
        """The units of a version that has a text, which may come with this import."""
        if version == document.versions[-1] and "units" in document.changes:
            return [Unit(**unit) for unit in document.changes["units"]]
        return self._context.facts([version]).get(version, Document).units

    def has_quote(self, document: KnownDocument, version: str, quote: str) -> bool:
        if not (text := self.text_of(version)):
            return False
        # Most quotes are found without the units, which may have to be loaded.
        return bool(
            find_quote(quote, text)
            or find_whole_words(quote, text, pages_of(self.units_of(document, version)))
        )

    def add_drafts(self, drafts: list[DocumentDraft]) -> None:
        """Match the documents and bibliography entries that were read.

        Entries go before texts, so that a paper's id comes from its DOI and not its file. A file
        that a table has named goes first of all, since it has an id already. A feed's entries go
        last, since their texts give way to any other.
        """

        def priority(draft: DocumentDraft) -> int:
            if draft.is_feed_entry:
                return 3
            if not draft.text:
                return 1
            is_named = any(each.is_only_a_file_name for each in self.index.by_file(draft.file))
            return 0 if is_named else 2

        names = {draft.file for draft in drafts if draft.text}
        for given in sorted(drafts, key=priority):
            draft = _without_doi(given) if self.index.belies_its_doi(given) else given
            is_file = draft.text and not draft.is_feed_entry
            document = self._match_file(draft, names) if is_file else self._match_description(draft)
            # What no known document fits has no duplicate either.
            is_unknown = not (document or is_file)
            document = document or self.index.redacted_like(draft, self._authors_of(draft))
            self._merge(document := document or self._new(draft), draft)
            self._matched[id(given)] = document
            for other in () if is_unknown else self._described_by(draft):
                if other is not document and document.may_duplicate(other):
                    self.duplicates[document, other] = None
        if any(draft.authors for draft in drafts):
            for paper, cited in self.index.named_only_by_citation():
                self.duplicates[paper, cited] = None
                # As one work with its paper, it falls with it.
                self.touched[cited], cited.place = None, cited.place or paper.place
                cited.details.merge(DocumentDraft(identifiers=sorted(paper.details.identifiers)))
        self._share_authors()

    def _authors_of(self, draft: DocumentDraft) -> set[str]:
        return set(map(self._sources.id_for, draft.authors))

    def _described_by(self, draft: DocumentDraft) -> Iterator[KnownDocument]:
        described = self.index.described_by(draft, self._authors_of(draft))
        # An export that is stored as a text opens with its first entry, but is not that paper.
        listed_in = None if draft.text else draft.place.rpartition(":")[0]
        return (each for each in described if not listed_in or each.file != listed_in)

    def _share_authors(self) -> None:
        """Give duplicates each other's authors, so the order of imports changes no count."""
        for pair in self.duplicates:
            for document, other in (pair, pair[::-1]):
                if not document.erased and other.sources - document.sources:
                    self.touched[document] = None
                    document.place = document.place or other.place
                    document.add_authors(other.sources, other.name_words)

    def _match_description(self, draft: DocumentDraft) -> KnownDocument | None:
        # Many entries have a "Full Text.pdf", so a file name counts only if it is unique.
        read = [c for c in self.index.by_file(draft.file) if c.opening and not c.name_words]
        attached = read[0] if len(read) == 1 and not read[0].doi else None
        return next(self._described_by(draft), attached)

    def _match_file(self, draft: DocumentDraft, names: set[str | None]) -> KnownDocument | None:
        """The document that a file is, or is a new version of. `names` are the batch's files."""
        index = self.index
        same_name = [
            c for c in index.by_file(draft.file) if c.file == draft.file or c.file not in names
        ]
        candidates = list(dict.fromkeys([*index.lookup("handle", handle_for(draft)), *same_name]))
        candidates = [document for document in candidates if document not in self._read]
        for document in candidates:
            if document.erased or document.fingerprint == draft.fingerprint:
                return document
        texts = {document: self.text_of(document.versions[-1]) for document in candidates}
        overlaps = {
            document: text_overlap(text, draft.text or "")
            for document, text in texts.items()
            if text
        }
        if overlaps:
            closest = max(overlaps, key=overlaps.__getitem__)
            if overlaps[closest] >= MIN_VERSION_OVERLAP:
                return closest
            message = (
                "A stored document has this name and a quite different text, so this is another."
            )
            self._context.warn("SAME_NAME", message, draft.place)
        # A second file of one paper is a document of its own, and not a new version.
        without_text = [document for document in candidates if not texts[document]]
        if len(without_text) == 1 and without_text[0].is_only_a_file_name:
            return without_text[0]
        unread = (d for d in self._described_by(draft) if d.opening is None or d.is_feed_entry)
        return next(unread, without_text[0] if len(without_text) == 1 else None)

    def candidates_for(self, draft: DocumentDraft) -> list[KnownDocument]:
        matched = self._matched.get(id(draft))
        return [matched] if matched else self.index.named_by(draft)

    def correct(self, document: KnownDocument, changes: dict[str, Any]) -> None:
        """Set a stored document's `title` or `published_at`, or `remove` some of its authors."""
        document.wrong_title = document.title if "title" in changes else None
        document.title = changes.get("title", document.title)
        document.published_at = changes.get("published_at", document.published_at)
        document.sources.difference_update(changes.get("remove", ()))
        document.changes |= changes
        self.index.add(document)

    def named(self, draft: DocumentDraft) -> KnownDocument | None:
        """The document that a table names. One that is not known yet is made, without text."""
        if id(draft) in self._matched:
            return self._matched[id(draft)]
        candidates = self.index.named_by(draft)
        # Duplicates that share this DOI are one work, so the oldest will do.
        with_its_doi = [each for each in candidates if draft.doi and each.doi == draft.doi]
        candidates = with_its_doi[:1] or candidates
        # If documents share a name, the table means the one that is imported with it.
        candidates = [document for document in candidates if document in self._read] or candidates
        if len(candidates) > 1:
            choices = ", ".join(
                sorted(f"{document.id} ({document.label[:60]})" for document in candidates[:5])
            )
            message = f"{excerpt(draft.cell or '')} fits several documents; write one of {choices}."
            self._context.refuse("MISSING_REFERENCE", message, draft.place)
            return None
        document = candidates[0] if candidates else self._new(draft)
        is_lookup = candidates and draft.title == draft.cell and not (draft.doi or draft.url)
        if is_lookup:
            draft = replace(draft, title=None, published_at=None)
        self._merge(document, draft)
        return document

    def _new(self, draft: DocumentDraft) -> KnownDocument:
        id, handle = self._context.ids.of("document"), handle_for(draft)
        self._texts[id] = None
        return KnownDocument(id=id, versions=[id], handle=handle, changes={"handle": handle})

    def _merge(self, document: KnownDocument, draft: DocumentDraft) -> None:
        """Add the draft's details that the document lacks. Nothing is overwritten."""
        self.touched[document] = None
        document.place = document.place or draft.place
        if document.erased:
            if not draft.cell:
                message = "It fits what is left of a redacted document, and is not stored."
                self._context.warn("REDACTED", message, draft.place, document.id)
            return
        changes, attributes = document.changes, document.changes.setdefault("attributes", {})
        if draft.is_feed_entry and document.opening is not None:
            self._keep_text(document, draft)
        elif draft.text:
            self.files[draft.place] = document
            self._read.add(document)
            self._merge_text(document, draft)
        is_better = not (document.has_title or (document.title and is_identifier(draft.title)))
        if draft.title and is_better and draft.title != document.title:
            document.title = changes["title"] = draft.title
        if draft.file and (not document.file or ("text" in changes and draft.text)):
            document.file = attributes["file"] = draft.file
        if not document.title and document.file:
            document.title = changes["title"] = stem_of(document.file)
        doi = doi_of(draft)
        if doi and not document.doi and f"doi:{doi}" not in document.details.removed:
            document.doi, changes["uri"] = doi, doi_link(doi)
            attributes |= {"url": document.url} if document.url else {}
        has_url = document.url or "url" in document.details.attributes
        if draft.url and not has_url and "doi.org/" not in draft.url:
            document.url = draft.url
            (attributes if document.doi else changes)["url" if document.doi else "uri"] = draft.url
        if draft.published_at and not document.published_at:
            document.published_at = changes["published_at"] = draft.published_at
        if draft.kind:
            changes.setdefault("kind", draft.kind)
        document.details.merge(draft)
        if kind := draft.given_kind:
            if document.details.takes_kind(kind):
                document.details.set_kind(kind)
            elif kept := kind_kept(document, kind):
                self._context.warn("DOCUMENT_KEPT", kept, draft.place)
            changes["kind"] = document.details.kind
        # Any unknown name may be the one that was redacted.
        authors = [
            author
            for author in draft.authors
            if not document.has_erased_source or self._sources.is_stored(author)
        ]
        sources = [self._sources.id_of(author, draft.place) for author in authors]
        self._remove_passed_over(document, draft, sources)
        document.author_order = max(document.author_order, sources, key=len)
        document.add_authors(set(sources), name_words(author.name for author in authors))
        self.index.add(document)

    def _remove_passed_over(
        self, document: KnownDocument, draft: DocumentDraft, authors: list[str]
    ) -> None:
        """Take out the stored sources that the file names, and that are now known to be none."""
        if not (draft.passed_over and document.writer and self._context.may_amend(document.writer)):
            return
        others = document.sources.difference(authors)
        if wrong := sorted(id for id in others if self._sources.name_of(id) in draft.passed_over):
            self.correct(document, {"remove": wrong})
            names = ", ".join(excerpt(self._sources.name_of(id) or id) for id in wrong)
            message = f"These are no longer read as its sources: {names}."
            self._context.warn("READ_AGAIN", message, draft.place)

    def _keep_text(self, document: KnownDocument, draft: DocumentDraft) -> None:
        """An entry replaces no text: two feeds, or two copies of one, would undo each other."""
        if document.is_feed_entry and draft.text != self.text_of(document.versions[-1]):
            message = (
                f"{excerpt(document.label)} keeps the text of an earlier entry, which differs. "
                "To store what it says now, import its saved page."
            )
            self._context.warn("DOCUMENT_KEPT", message, draft.place)

    def _merge_text(self, document: KnownDocument, draft: DocumentDraft) -> None:
        newest = document.versions[-1]
        if document.opening is not None and self._is_unchanged(document, draft):
            return
        units = [
            {"kind": kind, "label": label, "start": start, "end": end, "time": time}
            | {"sources": [self._sources.id_of(speaker, draft.place) for speaker in speakers]}
            for kind, label, start, end, speakers, time in draft.parts
        ]
        if document.opening is not None:
            if draft.fingerprint == document.fingerprint:
                message = "This release reads the unchanged file better, and corrects its text."
                self._context.warn("READ_AGAIN", message, draft.place)
            document.versions.append(self._context.ids.of("document"))
            document.changes |= {"replaces": newest, "title": draft.title or document.title}
            document.changes["attributes"] |= (
                {"url": document.url} if document.doi and document.url else {}
            )
        self._texts[document.versions[-1]], document.is_feed_entry = draft.text, draft.is_feed_entry
        document.opening, document.fingerprint = opening_of(draft.text), draft.fingerprint
        document.has_speakers, document.place = any(unit["sources"] for unit in units), draft.place
        document.changes |= {"text": draft.text, "length": len(draft.text or ""), "units": units}
        document.changes |= {"fingerprint": draft.fingerprint, "extractor": draft.extractor}

    def _is_unchanged(self, document: KnownDocument, draft: DocumentDraft) -> bool:
        """Whether the newest version has this text, these speakers and these times."""
        newest = document.versions[-1]
        times = [part.time for part in draft.parts]
        is_same = self.text_of(newest) == draft.text and (
            not any(times) or times == [unit.time for unit in self.units_of(document, newest)]
        )
        if draft.fingerprint == document.fingerprint:
            may_correct = document.writer and self._context.may_amend(document.writer)
            return not may_correct or is_same
        if not is_same:
            return False
        stored = [set(unit.sources) for unit in self.units_of(document, newest) if unit.sources]
        speakers = [set(map(self._sources.id_for, p.speakers)) for p in draft.parts if p.speakers]
        return speakers == stored or document.has_erased_source


def kind_kept(document: KnownDocument, kind: str, dataset: str | None = None) -> str | None:
    """A message, if a document keeps a kind that counts otherwise than the one it was given."""
    if not (held := document.details.overrules(kind, dataset)):
        return None
    return (
        f"{excerpt(document.label)} keeps the kind {excerpt(held)}, and not {excerpt(kind)}. "
        f"If that is wrong, amend {document.versions[-1]}."
    )


def _without_doi(draft: DocumentDraft) -> DocumentDraft:
    """The draft, with a DOI that is not its own kept only as a note."""
    doi = doi_of(draft) or ""
    return replace(
        draft,
        doi=None,
        url=None if doi in (draft.url or "").lower() else draft.url,
        identifiers=[each for each in draft.identifiers if doi not in each.lower()],
        attributes={**draft.attributes, "shared_doi": doi},
    )
