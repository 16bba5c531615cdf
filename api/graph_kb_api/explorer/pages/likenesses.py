"""The open likenesses, each with two of its members side by side, and a form that answers them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from starlette.responses import Response

from graph_kb import ClaimFilter, Document, InputError, Snapshot
from graph_kb.counting.likeness.rule import rule_of
from graph_kb.model.policy import LikenessKind
from graph_kb.results import DocumentCopy, Likeness, RecordDetails, Settlement
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.passages import Excerpt, in_context

PAGE_SIZE = 20
_ANSWER = "answer:"
_ON_A_GROUP = f"{_ANSWER}group:"
_MEANINGS = {"same": True, "distinct": False}
_OPENING = 320


def listing(request: PageRequest) -> Response:
    snapshot = request.snapshot
    found = _listed(request, snapshot)
    paging = request.paging(len(found), PAGE_SIZE)
    shown = paging.of(found)
    chosen = request.text("claim")
    answered = set(filter(is_answer, request.http.query_params))
    named = {id for each in shown for id in each.claims}
    return request.render(
        "likenesses.html",
        claim=snapshot.claim(chosen) if chosen else None,
        member=snapshot.record(request.text("member")) if request.text("member") else None,
        claims={each.id: each for each in snapshot.claims(ClaimFilter(ids=named))},
        pairs=list(zip(shown, map(_field_name, shown), sides_of(snapshot, shown), strict=True)),
        paging=paging,
        total=len(found),
        # Answers that the address carries, for pairs that are on other pages.
        elsewhere=sorted({*map(_field_name, found)} - {*map(_field_name, shown)} & answered),
        back=request.here(**dict.fromkeys(answered)),
        rules={kind: rule_of(kind) for kind in LikenessKind},
    )


def is_answer(name: str) -> bool:
    """Whether a parameter holds the answer to one likeness, or to the rest."""
    return name == "rest" or name.startswith(_ANSWER)


def answers(request: PageRequest) -> list[Settlement]:
    """The settlements that the form gives. `rest` covers the others listed at revision `seen`."""
    query = request.http.query_params.items()
    values = {name: value for name, value in query if name.startswith(_ANSWER) and value}
    # An address has no room for a group's members, so they are read from the list that was seen.
    on_groups = {name for name in values if name.startswith(_ON_A_GROUP)}
    given = {name: _answer(name, value) for name, value in values.items() if name not in on_groups}
    if (rest := request.text("rest")) or on_groups:
        for each in _listed(request, request.kb.at(request.number("seen", 0))):
            if value := values.get(name := _field_name(each), rest):
                given.setdefault(name, each.settled(same=_is_same(value)))
    if on_groups - given.keys():
        raise InputError("An answered group is not in this list; start again from their page.")
    if not given:
        raise InputError("No likeness is answered. Answer one or more.")
    return list(given.values())


def _listed(request: PageRequest, snapshot: Snapshot) -> Sequence[Likeness]:
    """Pairs that bear on studies alone have a page to themselves, for the answers in bulk."""
    kinds = request.choices("kind", LikenessKind)
    found = snapshot.likenesses(
        request.text("claim") or None,
        kinds=kinds or tuple(LikenessKind),
        all_open=bool(request.text("all")),
        members=request.texts("member"),
    )
    return [each for each in found if kinds or request.text("member") or each.study_score is None]


def _field_name(likeness: Likeness) -> str:
    if likeness.group:
        return _ON_A_GROUP + likeness.position()[-1]
    return _ANSWER + json.dumps([likeness.kind, *likeness.members], separators=(",", ":"))


def _answer(name: str, value: str) -> Settlement:
    try:
        kind, one, other = map(str, json.loads(name.removeprefix(_ANSWER)))
        return Settlement(LikenessKind(kind), one, other, _is_same(value))
    except (ValueError, TypeError, RecursionError):
        raise InputError("An answer names no likeness; start again from their page.") from None


def _is_same(answer: str) -> bool:
    if answer not in _MEANINGS:
        raise InputError(f"An answer is one of {', '.join(_MEANINGS)}.")
    return _MEANINGS[answer]


@dataclass(frozen=True)
class Work:
    """A document, or evidence that has no document, with its authors."""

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
    """One record of a likeness, with its works: those a source wrote, or else itself."""

    details: RecordDetails
    works: Sequence[Work]
    # In a copy: the longest passage that the two share, as it stands in this one.
    passage: Excerpt | None = None

    @property
    def authors(self) -> set[str]:
        return {author.id for work in self.works for author in work.authors} - {self.details.id}


def sides_of(snapshot: Snapshot, likenesses: Sequence[Likeness]) -> list[tuple[Member, Member]]:
    """The first two members of each likeness, read together."""
    pairs = [each.members[:2] for each in likenesses]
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
        return Work(records[id], sorted((records[a] for a in authors[id]), key=lambda a: a.label))

    def member(id: str, passage: Excerpt | None) -> Member:
        own = map(work, sorted(written[id]))
        return Member(records[id], sorted(own, key=lambda each: -(each.year or 0)), passage)

    def sides(likeness: Likeness) -> tuple[Member, Member]:
        one, other = likeness.members[:2]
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
