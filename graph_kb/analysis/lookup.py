"""Finds the records that a person means by an id, an identifier, a key, a title or a prefix."""

from collections.abc import Collection, Iterator

from graph_kb.analysis.details import RecordDetails, read_details
from graph_kb.counting.keys import ROW_KEY, identifiers_of, row_lookup_key
from graph_kb.errors import InputError, NotFoundError, check_choice
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import amended_ids, filed_under, identified_by
from graph_kb.model.findings import excerpt
from graph_kb.model.records import RECORD_CLASSES
from graph_kb.model.scalars import normal_id
from graph_kb.text.identifiers import normal_identifier
from graph_kb.text.lookups import claim_key
from graph_kb.text.terms import key_words

# A shorter prefix is more likely a mistyped id than a choice.
SHORTEST_PREFIX = 4
_MOST_BY_PREFIX = 50
_LISTED = 10
_TITLED_TYPES = ("source", "document", "claim")
_WORDS_SEARCHED, _RARE_BELOW, _MOST_TITLES = 6, 2_000, 300


def look_up(context: ReadContext, reference: str, types: Collection[str]) -> list[RecordDetails]:
    """The records that match in the first way in which any does, by id. No `types` means all."""
    for type in types:
        check_choice(type, RECORD_CLASSES, "a type of record")
    types = types or RECORD_CLASSES.keys()
    text = " ".join(normal_id(reference).split())
    exact = read_details(context, [normal_id(reference)]).values()
    if exact or not text or not text.isprintable():
        return [each for each in exact if each.type in types]
    for find in (by_identifier, _by_row_key, _by_title, _by_prefix):
        found = find(context, text, types)
        current = _current_forms(context, [each for each in found if each.type in types])
        if current:
            return current
    return []


def resolve(context: ReadContext, reference: str, types: Collection[str]) -> RecordDetails:
    """The one record that is meant, or an error that lists the candidates."""
    found = look_up(context, reference, types)
    if len(found) == 1:
        return found[0]
    if not found:
        wanted = " or ".join(types) or "record"
        context.require(reference, wanted if types else None)
        raise NotFoundError(reference, wanted)
    lines = [f"{excerpt(reference)} could mean several records; give the id of one:"]
    lines += [f"{each.id} ({each.type}): {excerpt(each.label)}" for each in found[:_LISTED]]
    raise InputError("\n".join([*lines, "… and more."] if found[_LISTED:] else lines))


def _current_forms(context: ReadContext, found: list[RecordDetails]) -> list[RecordDetails]:
    """Each record's successor or newest version in its place, so that edits cause no ambiguity."""
    current: dict[str, RecordDetails] = {}
    seen: set[str] = set()
    while found:
        seen.update(each.id for each in found)
        later = {e.id: e.successor or (e.versions[-1] if e.versions else e.id) for e in found}
        current |= {each.id: each for each in found if later[each.id] == each.id}
        found = list(read_details(context, set(later.values()) - seen).values())
    return [current[id] for id in sorted(current)]


def _as_amended(context: ReadContext, ids: Collection[str]) -> Iterator[RecordDetails]:
    """The details of these records. An amendment's id gives those of its target."""
    meant = amended_ids(context.view, ids)
    return (each for each in read_details(context, meant).values() if not each.redacted)


def by_identifier(context: ReadContext, text: str, _: Collection[str]) -> list[RecordDetails]:
    """The records that have an identifier, however it is spelt."""
    # A bare number is no identifier in a record, but here it can only mean a PubMed id.
    identifier = normal_identifier(f"pmid:{text}" if text.isdigit() and len(text) > 5 else text)
    filed = _as_amended(context, identified_by(context.view, [identifier])) if identifier else ()
    return [e for e in filed if e.type != "notice" and identifier in identifiers_of(e.record)]


def _by_row_key(context: ReadContext, text: str, _: Collection[str]) -> list[RecordDetails]:
    key = row_lookup_key(text)
    filed = _as_amended(context, filed_under(context.view, [key]))
    keyed = (each for each in filed if not each.successor)
    return [each for each in keyed if row_lookup_key(each.record.attributes.get(ROW_KEY)) == key]


def _by_title(context: ReadContext, text: str, types: Collection[str]) -> list[RecordDetails]:
    """Finds records by their exact title, name or text, ignoring case, spacing and a full stop."""
    if not (titled := [type for type in _TITLED_TYPES if type in types]):
        return []

    def holding(words: list[str], limit: int) -> set[str]:
        index, revision = context.store.index, context.view.revision
        return set(index.search(words, [*titled, "amend"], revision, limit))

    words = sorted(key_words(text), key=len, reverse=True)[:_WORDS_SEARCHED]
    # A long document ranks low for its own title, so the rare words' records are intersected.
    each_word = (holding([word], _RARE_BELOW) for word in words)
    rare = [ids for ids in each_word if 0 < len(ids) < _RARE_BELOW]
    ids = holding(words, _MOST_TITLES).union(set.intersection(*rare) if rare else ())
    wanted = claim_key(text)
    records = (entry.record for entry in context.view.entries(ids).values())
    fields = ((r.id, getattr(r, name, None)) for r in records for name in ("title", "name", "text"))
    once = {
        id
        for id, value in fields
        if value and len(value) < 2 * len(text) + 9 and claim_key(value) == wanted
    }
    return [each for each in _as_amended(context, once) if claim_key(each.label) == wanted]


def _by_prefix(context: ReadContext, text: str, types: Collection[str]) -> list[RecordDetails]:
    """Finds records by the start of their id, with or without the `type:` before it."""
    ids: set[str] = set()
    for type in types:
        for prefix in (text, f"{type}:{text}"):
            if len(prefix.removeprefix(f"{type}:")) >= SHORTEST_PREFIX:
                following = context.view.ids([type], prefix, _MOST_BY_PREFIX)
                ids.update(id for id in (prefix, *following) if id.startswith(prefix))
    return list(read_details(context, ids).values())
