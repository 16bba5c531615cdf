"""The identifiers that a record has, and the keys and fingerprint that a store files it under.

Keys are stored, so a change to how they are made needs a new `RULES_VERSION`. They are hashes, and
show nothing of the text that they were made from.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

from graph_kb.model.actions import Amend, Dismissal
from graph_kb.model.content import Claim, Document, Evidence, Notice, Source, stable_id
from graph_kb.model.datasets import Dataset
from graph_kb.model.new_ids import is_generated
from graph_kb.model.permissions import is_proposal
from graph_kb.model.records import Record
from graph_kb.text import lookups
from graph_kb.text.addresses import normal_url, url_key
from graph_kb.text.fingerprints import fingerprint_of
from graph_kb.text.identifiers import names_a_work, normal_identifier
from graph_kb.text.runs import words_of

IDENTIFIED_TYPES = ("source", "document", "amend", "notice")
_LOOKED_UP_TYPES = (*IDENTIFIED_TYPES, "claim")

# What an import may look a record up by, with a value in the form that `text.lookups` gives.
LookupKind: TypeAlias = Literal[
    "id", "work", "doi", "printed", "url", "title", "main", "stem", "file", "bare",
    "name", "word", "claim", "handle",
]  # fmt: skip
Lookup: TypeAlias = tuple[LookupKind, str]
# The documents of which nothing may be known but a title such as "Okafor 2021".
BARE: Lookup = ("bare", "title")

# The attribute in which evidence keeps the key of the row that it was read from.
ROW_KEY = "row_key"
# The curators' queue finds its few records by these, among what may be very many notices.
PROPOSED_KEY, CONCERN_KEY = stable_id("", "proposed"), stable_id("", "concern")
# The proposed notices that name a title are filed apart, since most meet no stored work.
TITLED_KEY = stable_id("", "proposed by title")

# Shorter equal texts, such as "Page not found", do not make two documents one work.
WORK_TEXT_WORDS = 100
_ENOUGH_TO_COUNT_WORDS = 5_000


def normal_identifiers(written: Iterable[str | None]) -> set[str]:
    return {normal for each in written if each and (normal := normal_identifier(each))}


def identifiers_of(record: Record) -> set[str]:
    """In normal form: those that it lists, its `uri`, and an id that is a DOI or an ORCID."""
    if isinstance(record, Notice):
        return normal_identifiers(record.identifiers)
    if isinstance(record, Amend):
        return normal_identifiers([*record.identifiers, record.uri])
    if isinstance(record, Source):
        is_orcid = "orcid" in record.id.lower()
        return normal_identifiers([*record.identifiers, record.id if is_orcid else None])
    if isinstance(record, Document):
        in_id = filter(
            names_a_work, normal_identifiers([] if is_generated(record.id) else [record.id])
        )
        return normal_identifiers([*record.identifiers, record.uri]).union(in_id)
    return set()


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def joining_identifiers(record: Record) -> set[str]:
    """What makes it one source or one work with any other record that has the same."""
    found = identifiers_of(record)
    if isinstance(record, Document):
        found = set(filter(names_a_work, found))
    if isinstance(record, Document | Amend) and record.text and _is_long(record.text):
        found.add(f"text:{text_hash(record.text)}")
    return found


def identifier_key(identifier: str) -> str:
    """The key of the records that have this identifier."""
    return stable_id("", "identifier", identifier)


def citing_key(identifier: str) -> str:
    """The key of the records that have this identifier in their `cites`."""
    return stable_id("", "cites", identifier)


def titles_of(record: Record) -> list[str]:
    """The forms of a document's or a notice's title, in which the two are compared."""
    title = record.title if isinstance(record, Document | Amend | Notice) else None
    return list(filter(None, lookups.title_forms(title)))


def notice_key(title: str) -> str:
    """The key of the notices that name their work by this form of a title."""
    return stable_id("", "notice", title)


def document_title_key(title: str) -> str:
    """The key of the documents and amendments that have this form of a title."""
    return _match_key("title", title)


def row_lookup_key(row_key: object) -> str:
    """The key of the evidence whose row has this key, in any data set."""
    return stable_id("", "row", str(row_key).casefold())


def saying_key(quote: str, text: str, document: str | None, sources: Iterable[str]) -> str:
    """The key of the imported evidence that may say the same. In a document, any text may."""
    words = words_of(quote) or ([] if document else words_of(text))
    return stable_id("", "saying", " ".join(words), document or "", *sorted(sources))


def dataset_name_key(name: str) -> str:
    """The key of the data sets with this name."""
    return stable_id("", "dataset", name.casefold())


def dismissal_key(claim: str) -> str:
    """The key of the dismissals of passages for this claim."""
    return stable_id("", "dismissed", claim)


def keys_to_find(lookup: Lookup) -> list[str]:
    """A record that fits is filed under one of these keys, or else has an id in `ids_to_find`."""
    kind, value = lookup
    if kind == "url" and value.lower().startswith("doi.org/"):
        kind, value = "doi", value.lower().removeprefix("doi.org/")
    if kind in ("id", "work"):
        return [identifier_key(value)] if kind == "work" else []
    own = _match_key("title" if kind in ("main", "stem") else kind, value)
    if kind == "doi":
        return [identifier_key(f"doi:{value}"), own]
    return [_match_key("name", value), own] if kind == "word" else [own]


def ids_to_find(lookup: Lookup) -> list[str]:
    """The ids that show by themselves that a record fits, so that it needs no key."""
    kind, value = lookup
    return [value] if kind in ("id", "handle") else []


def _match_key(kind: str, value: str) -> str:
    return stable_id("", "match", kind, value)


def _lookups_of(record: Record) -> Iterator[Lookup]:
    """All that a record may be found by, whichever of its amendments are in force."""
    if isinstance(record, Source | Document) and record.handle:
        yield "handle", record.handle
    if isinstance(record, Claim):
        yield "claim", lookups.claim_key(record.text)
    if isinstance(record, Source | Amend):
        name = record.name or (record.id if isinstance(record, Source) else None)
        if name:
            yield "name", lookups.name_key(name)
            yield from (("word", word) for word in lookups.name_words([name]))
    if isinstance(record, Document | Amend):
        yield from _document_lookups(record)


def _document_lookups(record: Document | Amend) -> Iterator[Lookup]:
    attributes = record.attributes
    doi = record.uri and lookups.normal_doi(record.uri)
    yield from (("title", form) for form in lookups.title_forms(record.title))
    if "main_title" in attributes:
        yield "main", lookups.title_key(str(attributes["main_title"]))
    if isinstance(file := attributes.get("file"), str):
        yield "file", lookups.base_name(file)
        yield "stem", lookups.title_key(lookups.stem_of(file) or "")
    if doi:
        yield "doi", doi
    if isinstance(record, Document) and ("/" in record.id or "%" in record.id):
        yield "doi", lookups.normal_doi(record.id) or ""
    for address in (record.uri, attributes.get("url")):
        if isinstance(address, str):
            yield "url", url_key(normal_url(address) or "")
    if opening := lookups.opening_of(record.text):
        yield from (("printed", each) for each in lookups.dois_in(opening))
    if not (doi or record.sources or record.published_at):
        may_drop_doi = isinstance(record, Amend) and (record.uri or record.remove)
        if may_drop_doi or (record.title and lookups.authors_and_year(record.title)):
            yield BARE


def lookup_keys(record: Record) -> list[str]:
    """Every key that a record is filed under. An amendment is filed under what it adds."""
    keys = []
    if isinstance(record, Evidence):
        if is_generated(record.id):
            said = record.quote or "", record.text or "", record.document, record.sources
            keys.append(saying_key(*said))
    elif isinstance(record, Dismissal):
        keys.append(dismissal_key(record.claim))
    elif isinstance(record, Dataset) and record.name:
        keys.append(dataset_name_key(record.name))
    if ROW_KEY in record.attributes and isinstance(record, Evidence | Amend):
        keys.append(row_lookup_key(record.attributes[ROW_KEY]))
    if is_proposal(record):
        keys.append(TITLED_KEY if isinstance(record, Notice) and record.title else PROPOSED_KEY)
    if record.type not in _LOOKED_UP_TYPES:
        return keys
    keys += map(identifier_key, identifiers_of(record) | joining_identifiers(record))
    if isinstance(record, Notice):
        keys += map(notice_key, set(titles_of(record)))
    if isinstance(record, Notice) and record.kind == "concern":
        keys.append(CONCERN_KEY)
    if isinstance(record, Document | Amend):
        keys += map(citing_key, normal_identifiers(record.cites))
    filed = set(keys)
    for lookup in _lookups_of(record):
        # A claim's text may be a full stop alone, and so have an empty form.
        is_needed = (lookup[1] or lookup[0] == "claim") and record.id not in ids_to_find(lookup)
        if is_needed and filed.isdisjoint(found_under := keys_to_find(lookup)):
            filed.add(found_under[-1])
            keys.append(found_under[-1])
    return keys


def fingerprints_of(records: Iterable[Record]) -> dict[str, bytes]:
    """By id, for the documents and amendments that have a text of at least one run of words."""
    texts = ((r.id, r.text) for r in records if isinstance(r, Document | Amend) and r.text)
    return {id: fingerprint for id, text in texts if (fingerprint := fingerprint_of(text))}


def _is_long(text: str) -> bool:
    if len(text.split(maxsplit=WORK_TEXT_WORDS)) > WORK_TEXT_WORDS:
        return True
    return len(words_of(text[:_ENOUGH_TO_COUNT_WORDS])) >= WORK_TEXT_WORDS
