"""What both stores give their full-text indexes, and ask of them, so that they find the same."""

from collections.abc import Iterable, Mapping
from typing import Any

from graph_kb.store.protocol import SEARCHED_FIELDS, SEARCHED_TYPES
from graph_kb.text.terms import indexed_terms


def terms_of(type: str, fields: Mapping[str, Any]) -> str:
    """A record's terms, parted by spaces. It is empty for one that is not searched."""
    if type not in SEARCHED_TYPES:
        return ""
    texts = [fields[name] for name in SEARCHED_FIELDS if name in fields]
    return indexed_terms("\n\n".join([*texts, *catalogue_details(type, fields)]))


def catalogue_details(type: str, fields: Mapping[str, Any]) -> list[str]:
    """What else a record is found by: its identifiers, address, journal, file and year."""
    if type not in ("source", "document", "amend"):
        return []
    attributes = fields.get("attributes", {})
    details = [*fields.get("identifiers", ()), fields.get("uri")]
    details += map(attributes.get, ("journal", "file", "url"))
    # A redaction keeps the date, and must leave nothing to find the record by.
    if fields.get("title") or fields.get("reason"):
        details.append(str(fields.get("published_at") or "")[:4])
    return [each for each in details if each and isinstance(each, str)]


def any_of(words: Iterable[str]) -> str:
    """A query in the syntax that FTS5 and Lucene share. It is empty if the words have no terms."""
    return " OR ".join(_quoted(words))


def each_of(words: Iterable[str]) -> str:
    """Like `any_of`, for the records that have them all."""
    return " AND ".join(_quoted(words))


def one_for_each(words: Iterable[str]) -> list[str]:
    """A query for each word. No record has the term "_", which stands in where there is none."""
    return [each_of([word]) or '"_"' for word in words]


def _quoted(words: Iterable[str]) -> list[str]:
    # A term has no punctuation, so it needs no escapes.
    return [f'"{term}"' for term in dict.fromkeys(indexed_terms(" ".join(words)).split())]
