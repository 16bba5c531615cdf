"""Looks up documents by id, identifier, URL, title, file name, or author and year."""

from bisect import insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Literal, TypeAlias

from rapidfuzz.fuzz import token_set_ratio

from graph_kb.counting.keys import BARE, Lookup, LookupKind
from graph_kb.files.formats.contents import FACT_CHECK, DocumentDraft
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.details import doi_of, identifiers_in, may_be_one
from graph_kb.files.matching.documents.known import KnownDocument, handle_for, stored_document
from graph_kb.files.matching.finder import Finder
from graph_kb.model.content import Source
from graph_kb.text.addresses import post_key, url_key
from graph_kb.text.dois import are_versions
from graph_kb.text.identifiers import names_a_work
from graph_kb.text.lookups import (
    authors_and_year,
    base_name,
    dois_in,
    name_words,
    opening_of,
    stem_of,
    title_forms,
    title_key,
    without_mark,
)

# A shorter title, such as "Editorial", is not enough to identify a document.
_DISTINCTIVE_TITLE_WORDS = 4
# Out of 100. Below it, two titles are not one title with slips, or without its subtitle.
_RELATED_TITLES = 70


# "author" is a word of an author's name, and the year.
_Key: TypeAlias = Lookup | tuple[Literal["author"], str]


def _keys_of(document: KnownDocument) -> list[_Key]:
    """`counting.keys` must file a record, or an amendment of it, under each of these."""
    keys: list[_Key] = [("id", id) for id in document.versions]
    keys += [("handle", document.handle or "")]
    keys += [("title", form) for form in title_forms(document.title)]
    keys += [("work", id) for id in filter(names_a_work, document.details.identifiers)]
    keys += [("main", title_key(str(document.details.attributes.get("main_title", ""))))]
    keys += [("printed", doi) for doi in dois_in(document.opening or "")]
    keys += [("doi", document.doi or ""), ("url", url_key(document.url or ""))]
    keys += [("file", base_name(document.file)), ("stem", title_key(stem_of(document.file) or ""))]
    if date := document.published_at:
        keys += [("author", f"{word} {date.year}") for word in document.name_words]
    if _is_title_only(document):
        keys.append(BARE)
    return [key for key in keys if key[1]]


def _likely_lookups(draft: DocumentDraft) -> list[Lookup]:
    """What matching a draft usually asks. Anything else only costs a read of its own."""
    cell = draft.cell or ""
    titles = (draft.title, draft.attributes.get("main_title"), draft.text and stem_of(draft.file))
    lookups: list[Lookup] = [("id", cell), ("handle", handle_for(draft))]
    lookups += [("title", form) for title in titles for form in title_forms(title)]
    lookups += [("work", id) for id in identifiers_in(draft)]
    lookups += [("doi", doi) for doi in (draft.doi or "", *dois_in(opening_of(draft.text) or ""))]
    lookups += [("printed", draft.doi or ""), ("url", url_key(draft.url or ""))]
    lookups += [("file", base_name(draft.file or cell)), ("stem", title_key(cell))]
    lookups += [("main", title_key(draft.title or ""))] if cell else []
    return [lookup for lookup in lookups if lookup[1]]


class DocumentIndex:
    """The stored and new documents, under each key by which a file may refer to them.

    A stored one is read when a look-up may first find it, and so before the import changes it.
    """

    def __init__(self, context: ImportContext) -> None:
        self._context, self._finder = context, Finder(context, "document")
        self._read_ids: set[str] = set()
        self._erased: list[KnownDocument] = []
        self._stored: dict[_Key, list[KnownDocument]] = defaultdict(list)
        self._added: dict[_Key, dict[KnownDocument, None]] = defaultdict(dict)

    def load(self, drafts: Collection[DocumentDraft]) -> None:
        """Read the documents that these drafts may mean, all at once."""
        lookups = (lookup for draft in drafts for lookup in _likely_lookups(draft))
        self._read(self._finder.find(lookups, len(drafts)))

    def load_ids(self, ids: Collection[str]) -> None:
        self._read(self._finder.find([("id", id) for id in ids]))

    def load_cited(self, texts: Iterable[str]) -> None:
        """Read the papers that `cited_as` may give for these texts, all at once."""
        surnames = (cited[0] for cited in map(authors_and_year, set(texts)) if cited)
        self._read(self._finder.attributed_to(surnames))

    def _read(self, versions: list[str]) -> None:
        for version, facts in self._context.read(versions):
            if (id := facts.versions(version)[0]) in self._read_ids:
                continue
            self._read_ids.add(id)
            document = stored_document(id, facts)
            sources = (facts.record(each) for each in document.sources if each in facts.entries)
            document.name_words = name_words(
                source.name or source.id for source in sources if isinstance(source, Source)
            )
            self._erased += [document] if document.erased else []
            for key in set(_keys_of(document)):
                insort(self._stored[key], document, key=lambda each: each.order)

    def add(self, document: KnownDocument) -> None:
        """Index a document. Call it again whenever the document gains a detail."""
        for key in _keys_of(document):
            self._added[key][document] = None

    def named_only_by_citation(self) -> Iterator[tuple[KnownDocument, KnownDocument]]:
        """Each paper that alone fits a title such as "Okafor 2021", with that bare document."""
        bare = list(filter(_is_title_only, self.lookup(*BARE)))
        self.load_cited(document.title or "" for document in bare)
        for document in bare:
            if len(cited := self.cited_as(document.title or "")) == 1:
                yield cited[0], document

    def cited_as(self, text: str) -> list[KnownDocument]:
        """The papers that fit an author and a year, such as "Okafor et al. (2021)"."""
        if (cited := authors_and_year(text)) is None:
            return []
        surnames, year = cited
        self._read(self._finder.attributed_to([surnames]))
        documents = self._known(("author", f"{min(surnames)} {year}"))
        return [document for document in documents if surnames <= document.name_words]

    def lookup(self, kind: LookupKind, value: str | None) -> list[KnownDocument]:
        if not value:
            return []
        self._read(self._finder.find([(kind, value)]))
        return self._known((kind, value))

    def _known(self, key: _Key) -> list[KnownDocument]:
        """The stored ones, oldest first whenever they were read, and then the others."""
        return list(dict.fromkeys([*self._stored.get(key, ()), *self._added.get(key, ())]))

    def by_file(self, file: str | None) -> list[KnownDocument]:
        """The documents with this path, or else a longer or shorter one: `x/a.pdf`, `a.pdf`."""
        documents = self.lookup("file", base_name(file))
        wanted = f"/{file}".casefold()
        paths = {document: f"/{document.file}".casefold() for document in documents}
        nested = [c for c, path in paths.items() if path.endswith(wanted) or wanted.endswith(path)]
        return [document for document in documents if document.file == file] or nested

    def named_by(self, draft: DocumentDraft) -> list[KnownDocument]:
        """The documents that a table's cell may mean."""
        by_title = [
            document
            for document in self.lookup("title", title_key(draft.title or ""))
            if not _contradicts(document, draft)
        ]
        return (
            self.lookup("id", draft.cell)
            or self.by_file(draft.file)
            or self.lookup("doi", draft.doi)
            or self._by_handle(draft)
            or _first_of_each_title(self._by_url(draft))
            or (self._by_identifier(draft)[:1] if len(by_title) > 1 else [])
            or by_title
            or self.lookup("main", title_key(draft.title or ""))
            or self.lookup("stem", title_key(draft.cell or ""))
            or self.lookup("file", base_name(draft.file or draft.cell))
            or [document for document in self._by_printed_doi(draft) if draft.title]
            or self.cited_as(draft.title or "")
            or self._by_identifier(draft)[:1]
        )

    def _by_handle(self, draft: DocumentDraft) -> list[KnownDocument]:
        """The documents first described just so, except other works of the same title."""
        found = self.lookup("handle", handle_for(draft))
        if draft.doi or (draft.file and (draft.text or draft.cell)):
            return found
        return [document for document in found if not _is_another_work(document, draft)]

    def _by_identifier(self, draft: DocumentDraft) -> list[KnownDocument]:
        """These are one work, so any will do. The oldest is first, so a re-import is stable."""
        found = (each for id in sorted(identifiers_in(draft)) for each in self.lookup("work", id))
        # A preprint and its article each keep their own title, date and text.
        found = (each for each in found if not each.details.is_other_version(doi_of(draft)))
        # So do the editions of a review, and the versions of a preprint.
        found = (each for each in found if not are_versions(each.doi, draft.doi))
        return sorted(dict.fromkeys(found), key=lambda document: document.order)

    def redacted_like(self, draft: DocumentDraft, authors: set[str]) -> KnownDocument | None:
        """A redacted document with all that is left to compare: its length, or authors and date."""
        for document in self._erased:
            if draft.text:
                fits = document.length == len(draft.text)
            else:
                fits = bool(authors) and authors == document.sources
                fits = fits and draft.published_at == document.published_at
            if fits:
                return document
        return None

    def belies_its_doi(self, draft: DocumentDraft) -> bool:
        """Whether its DOI is stored with another title and other authors, as a supplement's is."""
        words, title = name_words(each.name for each in draft.authors), title_key(draft.title or "")
        holders = self.lookup("doi", doi_of(draft)) if words and title else []
        return bool(holders) and all(
            each.has_title
            and each.name_words
            and each.name_words.isdisjoint(words)
            and token_set_ratio(title, title_key(each.title or "")) < _RELATED_TITLES
            for each in holders
        )

    def described_by(self, draft: DocumentDraft, authors: set[str]) -> Iterator[KnownDocument]:
        """The documents that match a description with these sources, the most certain first."""
        found = self._described_by(draft, authors)
        return (d for d in found if not (_is_elsewhere(d, draft) or _is_another_page(d, draft)))

    def _described_by(self, draft: DocumentDraft, authors: set[str]) -> Iterator[KnownDocument]:
        yield from self._by_handle(draft)
        yield from self.lookup("doi", draft.doi)
        yield from self._by_url(draft)
        yield from self._by_identifier(draft)
        yield from self._by_printed_doi(draft)
        if opening := opening_of(draft.text):
            for doi in sorted(dois_in(opening)):
                yield from (
                    document
                    for document in self.lookup("doi", doi)
                    if _opens_with(opening, document.title)
                )
        words = name_words(author.name for author in draft.authors)
        stem = stem_of(draft.file) if draft.text else None
        for title in filter(
            None, dict.fromkeys([draft.title, without_mark(draft.title or ""), stem])
        ):
            is_distinctive = len(title_key(title).split()) >= _DISTINCTIVE_TITLE_WORDS
            for document in self.lookup("title", title_key(title)):
                if _contradicts(document, draft):
                    continue
                if words and document.name_words:
                    # A file's metadata spells names loosely. Two entries that do are only alike.
                    is_file = bool(draft.text or document.opening)
                    if authors <= document.sources or (is_file and words & document.name_words):
                        yield document
                elif (document.url or document.doi) and (draft.url or draft.doi):
                    # At another address, it may be a post about the paper, under its title.
                    continue
                elif is_distinctive or _is_title_only(document):
                    yield document

    def _by_url(self, draft: DocumentDraft) -> Iterator[KnownDocument]:
        # One address may hold a whole volume of proceedings, but only one post or video.
        may_hold_several = not post_key(draft.url or "")
        for document in self.lookup("url", url_key(draft.url or "")):
            is_page = _is_known_by_address(document, draft)
            both_titled = may_hold_several and not is_page and document.has_title and draft.title
            if both_titled and title_key(document.title or "") != title_key(draft.title or ""):
                continue
            if not _is_another_work(document, draft):
                yield document

    def _by_printed_doi(self, draft: DocumentDraft) -> Iterator[KnownDocument]:
        """The texts that open with both this DOI and this title. Either alone may be a citation."""
        for document in self.lookup("printed", draft.doi):
            if not document.doi and _opens_with(document.opening or "", draft.title):
                yield document


def _first_of_each_title(documents: Iterable[KnownDocument]) -> list[KnownDocument]:
    """One page may be stored under two of its addresses, and then either will do."""
    first: dict[str, KnownDocument] = {}
    for each in documents:
        first.setdefault(title_key(each.title or ""), each)
    return list(first.values())


def _opens_with(opening: str, title: str | None) -> bool:
    wanted = title_key(title or "").replace(" ", "")
    return len(wanted) > 15 and wanted in title_key(opening[:1_000]).replace(" ", "")


def _is_another_work(document: KnownDocument, draft: DocumentDraft) -> bool:
    if document.doi and draft.doi:
        return document.doi != draft.doi and not may_be_one(document.doi, doi_of(draft) or "")
    return document.details.contradict(identifiers_in(draft))


def _contradicts(document: KnownDocument, draft: DocumentDraft) -> bool:
    """Whether the two have different identifiers or, without two DOIs, different years."""
    if (is_another := _is_another_work(document, draft)) or (document.doi and draft.doi):
        return is_another
    one, other = document.published_at, draft.published_at
    return bool(one and other and one.year != other.year)


def _is_known_by_address(document: KnownDocument, draft: DocumentDraft) -> bool:
    """Whether either is a feed's entry or a fact check.

    Their titles tell little: a page words its own otherwise, and other outlets use the same one.
    """
    kinds = (document.details.kind, draft.kind)
    return document.is_feed_entry or draft.is_feed_entry or FACT_CHECK in kinds


def _is_another_page(document: KnownDocument, draft: DocumentDraft) -> bool:
    if not _is_known_by_address(document, draft):
        return False
    if document.url and draft.url:
        return url_key(document.url) != url_key(draft.url)
    are_entries = document.is_feed_entry and draft.is_feed_entry
    return are_entries and document.published_at != draft.published_at


def _is_elsewhere(document: KnownDocument, draft: DocumentDraft) -> bool:
    """Whether a title such as "Editorial" is in another journal, volume, issue or page."""
    is_distinctive = len(title_key(draft.title or "").split()) >= _DISTINCTIVE_TITLE_WORDS
    if is_distinctive or document.details.identifiers & identifiers_in(draft):
        return False
    # Databases abbreviate a journal's name and a range of pages, so only the start is compared.
    for name, length in (("journal", 1), ("volume", None), ("issue", None), ("pages", None)):
        ours, theirs = (
            title_key(str(each.get(name, ""))).removeprefix("the ").partition(" ")[0][:length]
            for each in (document.details.attributes, draft.attributes)
        )
        if ours and theirs and ours != theirs:
            return True
    return False


def _is_title_only(document: KnownDocument) -> bool:
    """Whether only its title is known, as when a table names a document that is not there."""
    return not (
        document.doi or document.url or document.file or document.sources or document.published_at
    )
