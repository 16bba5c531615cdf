"""Every record that has all of a query's words and meets some conditions: counted, and in order."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from graph_kb.algorithms.bm25 import bm25
from graph_kb.analysis.details import RecordDetails, read_details
from graph_kb.analysis.lookup import by_identifier
from graph_kb.analysis.usage import past_evidence, usage_of
from graph_kb.control.cancellation import stop_if_asked
from graph_kb.errors import InputError, check_not_negative, read_time
from graph_kb.grounding.catalogue import CATALOGUED, catalogue
from graph_kb.grounding.search import (
    Filters,
    Hit,
    Query,
    admitted,
    hits_of,
    searched_texts,
    text_of,
)
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import neighbours, versions_of
from graph_kb.model.content import Document
from graph_kb.model.selection import ClaimOrder, SearchOrder
from graph_kb.model.verdict import Verdict
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.store.rows import chunks
from graph_kb.store.words import catalogue_details
from graph_kb.text.queries import TypedQuery
from graph_kb.text.runs import plain_letters
from graph_kb.text.terms import all_terms, term_counts, term_of

_MOST_WORDS = 100
# Documents are large, so they are read this many at a time.
_PAGE = 500
_DESCRIBING_FIELDS = ("identifiers", "uri", "attributes", "title", "published_at")
# Claims and books are ranked together, so a mean length would say little.
_USUAL_WORDS = 300


_BY_COUNT = frozenset(map(SearchOrder, ClaimOrder)) - {SearchOrder.ID}


@dataclass(frozen=True, slots=True)
class Matches:
    """One page of a search, and how many records match in all."""

    hits: Sequence[Hit]
    total: int
    # The same total, for each type that was searched.
    totals: Mapping[str, int]
    # How many of each kind would match if no kinds were asked for.
    kinds: Mapping[str, int]

    __repr__ = brief_repr


@dataclass(frozen=True, slots=True)
class Conditions:
    """What a record's own fields must say. One that lacks a field does not meet its condition."""

    kinds: Collection[str] | None = None
    since: datetime | None = None
    before: datetime | None = None

    @classmethod
    def read(
        cls,
        kinds: str | Iterable[str] | None,
        since: datetime | str | None,
        before: datetime | str | None,
    ) -> "Conditions":
        kinds = [kinds] if isinstance(kinds, str) else kinds
        folded = None if kinds is None else frozenset(kind.casefold() for kind in kinds)
        return cls(folded, *(None if each is None else read_time(each) for each in (since, before)))

    def admits_kind(self, kind: str) -> bool:
        return self.kinds is None or kind in self.kinds

    def admits_date(self, date: datetime | None) -> bool:
        return (self.since is None or (date is not None and date >= self.since)) and (
            self.before is None or (date is not None and date < self.before)
        )


def search_all(
    context: ReadContext,
    text: str,
    filters: Filters,
    conditions: Conditions,
    order: SearchOrder | str,
    offset: int,
    limit: int,
) -> Matches:
    """Count all the matches, and describe those on one page."""
    check_not_negative(offset, "An offset")
    check_not_negative(limit, "A limit")
    if order not in list(SearchOrder):
        raise InputError(f"{order!r} is not an order; use one of {', '.join(SearchOrder)}.")
    typed = TypedQuery.parse(text)
    if len(typed.words) > _MOST_WORDS:
        raise InputError(f"A search takes up to {_MOST_WORDS} different words; leave some out.")
    query = Query.weigh(context, typed.key_words)
    # A query that is only punctuation matches nothing, and an empty one everything.
    found = _matching(context, text, typed, filters) if typed.words or not text.strip() else ()
    rows, kinds, order = [], Counter[str](), SearchOrder(order)
    for details, verdict in found:
        if conditions.admits_date(_date_of(details)):
            kind = (getattr(verdict or details.record, "kind", None) or "").casefold()
            kinds[kind] += 1
            if conditions.admits_kind(kind):
                rows.append((_sort_key(order, query, details, verdict), details.id, details.type))
    rows.sort()
    del kinds[""]
    page = read_details(context, [id for _, id, _ in rows[offset : offset + limit]])
    hits = hits_of(context, query, [(1.0, details) for details in page.values()], typed.phrases)
    totals = Counter(type for _, _, type in rows)
    return Matches(hits, len(rows), {type: totals[type] for type in filters.types}, dict(kinds))


def _matching(
    context: ReadContext, text: str, typed: TypedQuery, filters: Filters
) -> Iterator[tuple[RecordDetails, Verdict | None]]:
    if not typed.words and CATALOGUED.issuperset(filters.types):
        listed = (each for type in set(filters.types) for each in catalogue(context, type))
        yield from ((e, None) for e in listed if filters.admits(e) and _is_listed(e, filters))
        return
    identified = {each.id for each in by_identifier(context, text.strip(), filters.types)}
    for ids in chunks(sorted(_candidates(context, typed.words, filters) | identified), _PAGE):
        stop_if_asked()
        page = list(admitted(context, ids, filters))
        if not filters.withdrawn:
            past = past_evidence(context, [each.id for each in page if each.type == "evidence"])
            page = [each for each in page if each.id not in past]
        if typed.words:
            found = identified | _with_all_words(context, typed, page)
            page = [each for each in page if each.id in found]
        else:
            page = [each for each in page if _is_listed(each, filters)]
        verdicts = context.view.verdicts([each.id for each in page if each.type == "claim"])
        yield from ((each, verdicts.get(each.id)) for each in page)


def _with_all_words(
    context: ReadContext, typed: TypedQuery, page: Sequence[RecordDetails]
) -> set[str]:
    """The index has a record's words as they were written, which amendments may replace."""
    found = {each.id for each in page if _has(typed, _texts(each))}
    bare = {e.id: e for e in page if e.type == "document" and not (e.sources or e.id in found)}
    # A document with no source goes by those of its quotes.
    for id, usage in usage_of(context, bare).items() if bare else ():
        if _has(typed, [*_texts(bare[id]), *usage.quoted_sources.values()]):
            found.add(id)
    return found


def _is_listed(details: RecordDetails, filters: Filters) -> bool:
    """In a list, a conversation stands for its turns, unless a filter asks for them."""
    is_turn = isinstance(details.record, Document) and details.record.turn_of
    return not is_turn or filters.sources is not None or filters.documents is not None


def _texts(details: RecordDetails) -> list[str]:
    """All that a record is found by. For a document, that includes its sources' names."""
    record = details.record
    fields = {name: getattr(record, name) for name in _DESCRIBING_FIELDS if hasattr(record, name)}
    names = details.source_names if isinstance(record, Document) else ()
    return [*searched_texts(record), *catalogue_details(record.type, fields), *names]


def _has(typed: TypedQuery, texts: Sequence[str]) -> bool:
    has_words = all_terms("\n\n".join(texts)).issuperset(map(term_of, typed.words))
    return has_words and all(any(map(phrase.is_in, texts)) for phrase in typed.phrases)


def _candidates(context: ReadContext, words: Sequence[str], filters: Filters) -> set[str]:
    """The records that may have every word: themselves, or in an amendment or a source's name."""
    index, view = context.store.index, context.view
    if not words:
        return set(view.ids(filters.types))
    indirect = {word: _found_through_others(context, word, filters) for word in words}
    holders = [
        ids.union(index.holding_all([word], filters.types, view.revision))
        for word, ids in indirect.items()
        if ids
    ]
    if own := [word for word in words if not indirect[word]]:
        holders.append(set(index.holding_all(own, filters.types, view.revision)))
    return set.intersection(*holders)


def _found_through_others(context: ReadContext, word: str, filters: Filters) -> set[str]:
    index, view = context.store.index, context.view
    found = neighbours(
        view, index.holding_all([word], ["amend"], view.revision), ["TARGETS"], "out"
    )
    if "document" not in filters.types:
        return found
    sources = found.union(index.holding_all([word], ["source"], view.revision))
    attributed = neighbours(view, sources, ["ATTRIBUTED_TO"], "in")
    quoted = neighbours(view, attributed, ["QUOTES"], "out")
    return found | versions_of(view, attributed | quoted)


def _sort_key(
    order: SearchOrder, query: Query, details: RecordDetails, verdict: Verdict | None
) -> tuple[Any, ...]:
    if order in _BY_COUNT:
        return (0, ClaimOrder(order).key(details.id, verdict)[0]) if verdict else (1, 0)
    match order:
        case SearchOrder.RELEVANCE if query.words:
            return (-_relevance(query, details),)
        case SearchOrder.NEWEST | SearchOrder.OLDEST:
            date, sign = _date_of(details), -1 if order is SearchOrder.NEWEST else 1
            return (0, sign * date.timestamp()) if date else (1, 0)
        case SearchOrder.LAST_ADDED:
            return (-details.revision.number,)
        case SearchOrder.ID:
            return ()
    return (plain_letters(details.label[:200]).casefold(),)


def _relevance(query: Query, details: RecordDetails) -> float:
    """BM25, and as much again for the words that are in a title, a name or a byline."""
    record = details.record
    title = getattr(record, "title", None) or getattr(record, "name", None) or ""
    named = all_terms(
        " ".join([title, *(details.source_names if details.type == "document" else ())])
    )
    return bm25(query.weights, term_counts(text_of(record)), _USUAL_WORDS) + query.share(named)


def _date_of(details: RecordDetails) -> datetime | None:
    return getattr(details.record, "published_at", getattr(details.record, "observed_at", None))
