"""The order in which a document or a piece of evidence names its sources.

`sources` is a set, and is hashed into ids, so the order is kept in an attribute. It holds ids and
not names, so that a name that is corrected or redacted does not live on there.
"""

import json
from collections.abc import Iterable, Mapping

from graph_kb.model.content import Document, Evidence
from graph_kb.model.records import Record
from graph_kb.model.scalars import Scalar

SOURCE_ORDER = "source_order"
# Keeps the attribute within its size limit. Any further sources follow by name.
_MOST_ORDERED = 300


def order_attribute(sources: Iterable[str]) -> dict[str, str]:
    """The attribute that keeps this order, or none if there is only one order."""
    ids = list(dict.fromkeys(sources))[:_MOST_ORDERED]
    return {SOURCE_ORDER: json.dumps(ids, ensure_ascii=False)} if len(ids) > 1 else {}


def stored_order(record: Record) -> list[str]:
    """The source ids in a record's order attribute; none if that is not a JSON array of ids."""
    text = record.attributes.get(SOURCE_ORDER) if isinstance(record, Document | Evidence) else None
    try:
        ids = json.loads(text) if isinstance(text, str) else None
    except (ValueError, RecursionError):
        return []
    return ids if isinstance(ids, list) and all(isinstance(id, str) for id in ids) else []


def source_places(sources: Iterable[str], records: Iterable[Record]) -> dict[str, int]:
    """The place of each of these sources that a record orders. An earlier record decides."""
    own = set(sources)
    listed = (id for record in records for id in stored_order(record) if id in own)
    return {id: place for place, id in enumerate(dict.fromkeys(listed))}


def in_source_order(names: Mapping[str, str], records: Iterable[Record]) -> list[str]:
    """The ids in `names` in their published order, and then by name any whose place is unknown."""
    places = source_places(names, records)
    return sorted(names, key=lambda id: (places.get(id, len(places)), names[id].casefold()))


def shown_attributes(record: Record) -> Mapping[str, Scalar]:
    """A record's attributes, without the order, which is no use to a reader."""
    if not stored_order(record):
        return record.attributes
    return {name: value for name, value in record.attributes.items() if name != SOURCE_ORDER}
