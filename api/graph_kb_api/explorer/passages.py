"""Quotes in their documents."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from graph_kb import Document, QuoteState
from graph_kb.results import RecordDetails

_CONTEXT = 90
_BREAK = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class Excerpt:
    before: str
    quote: str
    after: str


@dataclass(frozen=True)
class Stretch:
    """Some of a document's text, and the evidence that quotes all of it."""

    text: str
    start: int
    quoted_by: list[str]


def span_of(evidence: RecordDetails) -> tuple[int, int] | None:
    check = evidence.quote
    if not check or check.state is QuoteState.UNVERIFIED or evidence.redacted:
        return None
    return None if check.start is None or check.end is None else (check.start, check.end)


def excerpt(evidence: RecordDetails, records: Mapping[str, RecordDetails]) -> Excerpt | None:
    """A verified quote, with the words on either side of it."""
    details = records.get(getattr(evidence.record, "document", None) or "")
    span = span_of(evidence)
    if not (span and details and isinstance(details.record, Document) and details.record.text):
        return None
    text, (start, end) = details.record.text, span
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = "…" + before[before.find(" ") + 1 :]
    if end + _CONTEXT < len(text):
        after = (after.rpartition(" ")[0] or after) + "…"
    return Excerpt(_BREAK.sub(" ¶ ", before), text[start:end], _BREAK.sub(" ¶ ", after))


def stretches(
    text: str, evidence: Iterable[RecordDetails], first: int, last: int
) -> Iterator[Stretch]:
    """Part of a text, cut wherever a quote starts or ends: quotes may overlap."""
    spans = {each.id: span for each in evidence if (span := span_of(each))}
    spans = {id: span for id, span in spans.items() if span[0] < last and span[1] > first}
    cuts = {first, last, *(cut for span in spans.values() for cut in span if first < cut < last)}
    for start, end in pairwise(sorted(cuts)):
        quoting = [id for id, span in spans.items() if span[0] <= start and end <= span[1]]
        yield Stretch(text[start:end], start, quoting)
