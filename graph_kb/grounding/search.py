"""Full-text search. A store proposes candidates, and the engine ranks them, so stores agree."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from graph_kb.analysis.attributes import for_stores
from graph_kb.analysis.claims import AssessedClaim, read_claims
from graph_kb.analysis.details import RecordDetails, read_details
from graph_kb.errors import check_choice, check_not_negative
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import amended_ids, versions_of
from graph_kb.model.content import Document, Evidence
from graph_kb.model.records import Record
from graph_kb.model.scalars import id_list
from graph_kb.model.selection import ClaimFilter
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.store.protocol import SEARCHED_FIELDS, SEARCHED_TYPES
from graph_kb.text.instructions import instruction_in
from graph_kb.text.queries import Phrase
from graph_kb.text.quotes import Span
from graph_kb.text.sentences import pieces_of, sentence_spans
from graph_kb.text.terms import all_terms, key_words, term_of

SEARCHABLE = tuple(type for type in SEARCHED_TYPES if type != "amend")
MAX_WORDS = 32
# Counting stops here: all words that are in this many records get the same, lowest weight.
_COMMON = 500
_CANDIDATE_LIMITS = (300, 3_000, 30_000)

_LENGTH = 300
_WRITTEN_WORD = re.compile(r"(?:[\w\u00ad\u0300-\u036f]|(?<=\d),(?=\d{3}))+(?:[-‐]\s*\n\s*\w+)?")


@dataclass(frozen=True, slots=True)
class Hit:
    """A record that a search found.

    `score` is the share of the query's words that it holds, with rare words weighing more.
    """

    id: str
    type: str
    score: float
    # The best-matching part of its text, word for word.
    snippet: str
    title: str | None
    withdrawn: bool
    outdated: bool
    instruction_like: bool
    claim: AssessedClaim | None = None
    # Where the snippet lies in a document's text.
    start: int | None = None
    end: int | None = None
    # The start and end, within the snippet, of each word that was searched for.
    marks: Sequence[tuple[int, int]] = ()

    __repr__ = brief_repr


@dataclass(frozen=True, slots=True)
class Filters:
    """The conditions that a search's hits must all meet."""

    types: Collection[str]
    sources: Collection[str] | None = None
    documents: Collection[str] | None = None
    where: ClaimFilter | None = None
    withdrawn: bool = False

    def __post_init__(self) -> None:
        for type in self.types:
            check_choice(type, SEARCHABLE, "a type that can be searched")

    @classmethod
    def read(
        cls,
        context: ReadContext,
        types: str | Iterable[str],
        sources: str | Iterable[str] | None,
        documents: str | Iterable[str] | None,
        where: ClaimFilter | None,
        withdrawn: bool,
    ) -> "Filters":
        """From a caller's arguments. An id that is not stored is an error."""
        by = None if sources is None else existing_ids(context, sources, "source")
        where = where and for_stores(context, where)
        return cls(id_list(types), by, named_documents(context, documents), where, withdrawn)

    def admits(self, details: RecordDetails) -> bool:
        record = details.record
        document = record.document if isinstance(record, Evidence) else record.id
        return (
            record.type in self.types
            and not details.redacted
            and (
                self.withdrawn
                or not (details.withdrawn_by or details.outdated or details.successor)
            )
            and (self.sources is None or any(id in self.sources for id in details.sources))
            and (self.documents is None or document in self.documents)
            and (self.where is None or record.type == "claim")
        )


@dataclass(frozen=True)
class Query:
    """The words to look up in the index, and the weight of each stem."""

    words: Sequence[str]
    weights: Mapping[str, float]

    @classmethod
    def weigh(cls, context: ReadContext, words: Sequence[str]) -> "Query":
        """Make a query from key words. The rarer a word, the more it weighs."""
        words, index = words[:MAX_WORDS], context.store.index
        holding = index.frequencies(words, SEARCHED_TYPES, context.view.revision, _COMMON)
        pairs = zip(words, holding, strict=True)
        return cls(words, {term_of(word): math.log(2 + _COMMON / (n + 1)) for word, n in pairs})

    def share(self, terms: Collection[str]) -> float:
        """The share of the query's weight that these stems cover, from 0 to 1."""
        held = sum(weight for term, weight in self.weights.items() if term in terms)
        return round(held / sum(self.weights.values()), 4)


def candidates(
    context: ReadContext, words: Sequence[str], types: Collection[str], limit: int
) -> tuple[set[str], bool]:
    """Records that hold any of the words, as written or amended, and whether there are more."""
    index, view = context.store.index, context.view
    direct = index.search(words, types, view.revision, limit)
    amendments = index.search(words, ["amend"], view.revision, limit)
    return {*direct, *amended_ids(view, amendments)}, limit in (len(direct), len(amendments))


def text_of(record: Record) -> str:
    return "\n\n".join(searched_texts(record))


def ranked(
    context: ReadContext, query: Query, filters: Filters, wanted: int
) -> list[tuple[float, RecordDetails]]:
    """The best matches with their scores. Among equal scores, the shorter text comes first.

    It asks the index for more candidates until it has `wanted` matches or there are no more.
    """
    found: list[tuple[float, int, str, RecordDetails]] = []
    seen: set[str] = set()
    for pool in _CANDIDATE_LIMITS:
        ids, has_more = candidates(context, query.words, filters.types, pool)
        for details in admitted(context, ids - seen, filters):
            text = text_of(details.record)
            if score := query.share(all_terms(text)):
                found.append((-score, len(text), details.id, details))
        seen |= ids
        if len(found) >= wanted or not has_more:
            break
    return [(-score, details) for score, _, _, details in sorted(found)[:wanted]]


def admitted(
    context: ReadContext, ids: Collection[str], filters: Filters
) -> Iterator[RecordDetails]:
    if where := filters.where:
        ids = ids if where.ids is None else [id for id in ids if id in where.ids]
        ids = context.view.find_claims(replace(where, ids=ids), context.now).keys()
    return filter(filters.admits, read_details(context, ids).values())


def search(context: ReadContext, text: str, filters: Filters, limit: int) -> list[Hit]:
    """Find the records that best match a text."""
    check_not_negative(limit, "A limit")
    if not (words := key_words(text)):
        return []
    query = Query.weigh(context, words)
    return hits_of(context, query, ranked(context, query, filters, limit))


def hits_of(
    context: ReadContext,
    query: Query,
    scored: Sequence[tuple[float, RecordDetails]],
    phrases: Sequence[Phrase] = (),
) -> list[Hit]:
    """These records as hits, each with a snippet that holds the phrases if any part does."""
    claims = read_claims(context, [details.id for _, details in scored if details.type == "claim"])

    def rate(part: str) -> float:
        share = query.share(all_terms(part))
        return share and share + sum(phrase.is_in(part) for phrase in phrases)

    hits = []
    for score, details in scored:
        snippet = snippet_of(details.record, query.weights, rate)
        start, end = snippet.span or (None, None)
        hit = Hit(
            id=details.id,
            type=details.type,
            score=score,
            snippet=snippet.text,
            title=getattr(details.record, "title", None),
            withdrawn=bool(details.withdrawn_by),
            outdated=details.outdated or bool(details.successor),
            instruction_like=bool(instruction_in(text_of(details.record))),
            claim=claims.get(details.id),
            start=start,
            end=end,
            marks=snippet.marks,
        )
        hits.append(hit)
    return hits


def existing_ids(context: ReadContext, ids: str | Iterable[str], type: str) -> set[str]:
    """These ids in their stored form. One that is not of this type is an error."""
    return {context.require(id, type).record.id for id in id_list(ids)}


def named_documents(context: ReadContext, ids: str | Iterable[str] | None) -> set[str] | None:
    """The ids of every version of these documents, or None if `ids` is None."""
    return (
        None if ids is None else versions_of(context.view, existing_ids(context, ids, "document"))
    )


class Snippet(NamedTuple):
    """`span` is where it lies in a document's text, and `marks` are within the snippet."""

    text: str
    span: Span | None
    marks: list[Span]


def searched_texts(record: Record) -> list[str]:
    """Those of a record's searched fields that are not blank, with its `text` first."""
    fields = (getattr(record, name, None) for name in SEARCHED_FIELDS)
    return [text for text in fields if text and not text.isspace()]


def snippet_of(record: Record, terms: Collection[str], rate: Callable[[str], float]) -> Snippet:
    """The part that rates highest. A document's comes from its text, if it has any."""
    has_text = isinstance(record, Document) and bool((record.text or "").strip())
    texts = searched_texts(record)[: 1 if has_text else None]
    parts = ((text[start:end], (start, end)) for text in texts for start, end in _parts(text))
    nothing = "", (0, 0)
    best, span = (
        max(parts, key=lambda p: rate(p[0]), default=nothing) if terms else next(parts, nothing)
    )
    words = _WRITTEN_WORD.finditer(best)
    marks = [word.span() for word in words if not all_terms(word[0]).isdisjoint(terms)]
    return Snippet(best, span if has_text and best else None, marks)


def _parts(text: str) -> Iterator[Span]:
    if len(text) <= _LENGTH:
        yield len(text) - len(text.lstrip()), len(text.rstrip())
        return
    for sentence in sentence_spans(text):
        yield from pieces_of(text, sentence, _LENGTH)
