"""The two sides of a likeness, as a curator needs to see them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from graph_kb import Document, Snapshot
from graph_kb.counting.likeness.rule import rule_of
from graph_kb.results import DocumentCopy, Likeness, RecordDetails
from graph_kb_api.explorer.passages import Excerpt, in_context

_OPENING = 320


@dataclass(frozen=True)
class Work:
    """A document, or evidence that has none, with all whom it or its evidence names."""

    details: RecordDetails
    authors: Sequence[RecordDetails]

    @property
    def year(self) -> int | None:
        record = self.details.record
        date = getattr(record, "published_at", None) or getattr(record, "observed_at", None)
        return date.year if date else None

    @property
    def opening(self) -> str:
        is_document = self.details.type == "document"
        return (getattr(self.details.record, "text", "") or "")[:_OPENING] if is_document else ""


@dataclass(frozen=True)
class Member:
    """One side. A source has the works that it wrote; any other record is its own only work."""

    details: RecordDetails
    works: Sequence[Work]
    # In a copy: the longest passage that the two share, as it stands in this one.
    passage: Excerpt | None = None

    @property
    def authors(self) -> set[str]:
        return {author.id for work in self.works for author in work.authors} - {self.details.id}


def sides_of(snapshot: Snapshot, likenesses: Sequence[Likeness]) -> list[tuple[Member, Member]]:
    """The members of each likeness, read together."""
    pairs = [each.members for each in likenesses]
    records = snapshot.records({id for pair in pairs for id in pair})

    def read(ids: Iterable[str]) -> None:
        records.update(snapshot.records(set(ids) - records.keys()))

    written = {id: set() if each.type == "source" else {id} for id, each in records.items()}
    attributed = snapshot.edges(written, ["ATTRIBUTED_TO"], "in")
    read(edge.source for edge in attributed)
    for edge in attributed:
        document = getattr(records[edge.source].record, "document", None)
        written[edge.target].add(document or edge.source)
    works = set().union(*written.values())
    # A sheet names a document's authors on its evidence.
    quoting = snapshot.edges(works, ["QUOTES"], "in")
    read([*works, *(edge.source for edge in quoting)])
    authors = defaultdict(set, {id: set(records[id].sources) for id in works})
    for edge in quoting:
        authors[edge.target].update(records[edge.source].sources)
    read(set().union(*authors.values()))

    def work(id: str) -> Work:
        return Work(records[id], sorted(map(records.__getitem__, authors[id]), key=_by_label))

    def member(id: str, passage: Excerpt | None) -> Member:
        own = map(work, sorted(written[id]))
        return Member(records[id], sorted(own, key=lambda each: -(each.year or 0)), passage)

    def sides(likeness: Likeness) -> tuple[Member, Member]:
        one, other = likeness.members
        is_copy = rule_of(likeness.kind).shares_wording
        shared = _shared_passages(snapshot, records[one], records[other]) if is_copy else {}
        return member(one, shared.get(one)), member(other, shared.get(other))

    return list(map(sides, likenesses))


def _shared_passages(
    snapshot: Snapshot, one: RecordDetails, other: RecordDetails
) -> dict[str, Excerpt]:
    """The longest passage that two records share, as each has it."""
    if not isinstance(other.record, Document):
        one, other = other, one
    text = _wording(one)
    # Compared directly: a document's list of copies lacks those that share only a quote.
    if not (
        passages := DocumentCopy(other, False, text, snapshot.policy.verbatim_words).passages()
    ):
        return {}
    own, theirs = max(passages, key=lambda spans: spans[0][1] - spans[0][0])
    return {one.id: in_context(text, *own), other.id: in_context(_wording(other), *theirs)}


def _wording(details: RecordDetails) -> str:
    return getattr(details.record, "quote", None) or getattr(details.record, "text", None) or ""


def _by_label(details: RecordDetails) -> str:
    return details.label
