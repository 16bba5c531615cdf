"""What goes with a redacted record, and what stays.

Copies are found by text that is about to be erased, so no replay could find them again. The engine
therefore writes a redaction for each record that follows, and `erased_by` reads only those.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias, TypeVar, cast

from graph_kb.loading.facts import actions_on, neighbours, out_of_force
from graph_kb.loading.reach import erased_by
from graph_kb.model.actions import Amend, Redact, Reinstate, Retract, Review, Succession, Transition
from graph_kb.model.content import AUTO_PREFIX, Citation, Claim, Document, Evidence, stable_id
from graph_kb.model.datasets import Dataset, DatasetRow
from graph_kb.model.findings import Finding
from graph_kb.model.graph import CITATION_EDGES, SOURCE_EDGES, links_of
from graph_kb.model.imported import NOTHING_QUOTED, dataset_of, is_imported, is_made_from_content
from graph_kb.model.log import Entry
from graph_kb.model.new_ids import is_chosen, members_prefix
from graph_kb.model.records import Record
from graph_kb.store.overlay import Overlay
from graph_kb.store.protocol import View
from graph_kb.store.rows import chunks
from graph_kb.text.runs import words_of

_R = TypeVar("_R")
# A record that goes, what it is to the record that it follows, and that record.
_Follower: TypeAlias = tuple[str, str, str]
# Fewer equal words, such as "no effect", may be equal by chance.
_COPY_WORDS = 5


def following_redactions(overlay: Overlay) -> list[Redact]:
    """A redaction for each further record that holds the words of what the batch redacts."""
    new = overlay.new_entries
    # A record that comes in this batch, as from an export, brings its own history.
    asked = [r for r in overlay.new_actions if isinstance(r, Redact) and r.target not in new]
    if not asked:
        return []
    spread, following = _Spread(overlay, {each.target for each in asked}), list[Redact]()
    gone = latest = erased_by(overlay, asked)
    while latest:
        found = {id: (why, of) for id, why, of in spread.from_(latest, gone) if id not in gone}
        redactions = [
            Redact(
                id=stable_id(f"{AUTO_PREFIX}redact:", asked[0].id, id),
                target=id,
                follows=of,
                reason=f"It is {why} {of}.",
            )
            for id, (why, of) in sorted(found.items())
        ]
        intact = {id for id, entry in overlay.entries(found).items() if not entry.erased}
        following += [each for each in redactions if each.target in intact]
        latest = erased_by(overlay, redactions) - gone
        gone = gone | latest
    return following


class _Spread:
    """One step from some records that go, to the others that hold their words."""

    def __init__(self, view: View, asked: Collection[str]) -> None:
        self._view, self._asked = view, asked
        self._by_words: dict[str, dict[str, list[str]]] = {}

    def from_(self, ids: set[str], gone: set[str]) -> Iterator[_Follower]:
        view = self._view
        entries = [entry for _, entry in sorted(view.entries(ids).items())]
        records = [entry.record for entry in entries]
        yield from self._copies([entry.record for entry in entries if not entry.erased], gone)
        yield from self._row_records(records)
        yield from self._unused(records, gone)
        for edit in _successions(view, ids):
            if edit.successor in ids:
                yield edit.target, "an earlier form of", edit.successor
        cited = _citations(view, ids)
        amended = set(map(_holder, _actions(view, cited, Amend)))
        for citation in _read(view, cited, Citation):
            if citation.attributes or citation.id in amended:
                yield citation.id, "a citation of", citation.evidence
        # These keep their effect once they are redacted. A data set's have fixed reasons.
        decisions: list[Record] = _actions(view, ids, Retract, Reinstate, Review, Transition)
        for action in decisions:
            if not (dataset_of(action) or action.id.startswith(AUTO_PREFIX)):
                yield action.id, "a decision on", links_of(action)[0][1]

    def _copies(self, records: list[Record], gone: set[str]) -> Iterator[_Follower]:
        for record in records:
            if _holder(record) in gone and (words := _words(record)):
                for id in self._with_words(record.type, words):
                    yield id, "a copy of", _holder(record)

    def _with_words(self, type: str, words: str) -> list[str]:
        type = "document" if type == "amend" else type
        if type not in self._by_words:
            index = self._by_words[type] = defaultdict(list)
            ids = self._view.ids([type, "amend"] if type == "document" else [type])
            for entry in (
                e for page in chunks(ids, 500) for e in self._view.entries(page).values()
            ):
                if not entry.erased and (key := _words(entry.record)):
                    index[key].append(_holder(entry.record))
        return self._by_words[type].get(words, [])

    def _row_records(self, records: list[Record]) -> Iterator[_Follower]:
        """A row's digest would confirm a guess at any of its cells, such as a source's name."""
        view, ids = self._view, [record.id for record in records]
        named = {id: id for id in ids} | {
            e.via: e.target for e in view.edges(ids, CITATION_EDGES, "in")
        }
        spoken = {e.source: e.target for e in view.edges(ids, SOURCE_EDGES, "in")}
        spoken |= {e.source: spoken[e.target] for e in view.edges(spoken, ["QUOTES"], "in")}
        named |= {e.via: spoken[e.source] for e in view.edges(spoken, CITATION_EDGES, "out")}
        citations = _read(view, named, Citation)
        for row in _members(view, map(dataset_of, citations), DatasetRow, "row"):
            if row.citation in named:
                yield row.id, "the record of a row that holds", named[row.citation]
        for record in records:
            if isinstance(record, DatasetRow) and record.id in self._asked:
                yield record.citation, "the citation of", record.id

    def _unused(self, records: list[Record], gone: set[str]) -> Iterator[_Follower]:
        """What an import stored for rows that all go: their evidence, and their data set's name."""
        view = self._view
        rows = [each for each in records if isinstance(each, Citation) and dataset_of(each)]
        for row in (row for row in rows if row.evidence not in gone):
            children = neighbours(view, [row.evidence], ["DERIVED_FROM"], "in")
            if _all_go(view, children | _citations(view, [row.evidence]), gone):
                yield row.evidence, "the evidence of", row.id
        for dataset, last in {dataset_of(row) or "": row.id for row in rows}.items():
            cited = _members(view, [dataset], Citation, "citation")
            if _all_go(view, {each.id for each in cited}, gone):
                described = _members(view, [dataset], Dataset, "dataset")
                for each in (*_read(view, [dataset], Dataset), *described):
                    yield each.id, "the data set of no other row than", last


def _holder(record: Record) -> str:
    return record.target if isinstance(record, Amend) else record.id


def _words(record: Record) -> str | None:
    """A digest that a record shares with its copies."""
    if isinstance(record, Evidence) and record.text != NOTHING_QUOTED:
        # Beside a document, the text may be just its title.
        text = record.quote or ("" if record.document else record.text)
    elif isinstance(record, Claim | Document | Amend) and not getattr(record, "proposed", False):
        text = record.text
    else:
        return None
    if len(words_of(text or "")) >= _COPY_WORDS:
        # Signs and brackets can change what is said, so more than the words must be equal.
        return stable_id("", *(text or "").casefold().split())
    if isinstance(record, Evidence):
        return stable_id("", repr(replace(record, id="copy", attributes={})))
    return None


def _read(view: View, ids: Collection[str], *types: type[_R]) -> list[_R]:
    entries = sorted(view.entries(ids).items())
    return [entry.record for _, entry in entries if isinstance(entry.record, types)]


def _actions(view: View, ids: Collection[str], *types: type[_R]) -> list[_R]:
    return _read(view, neighbours(view, ids, ["TARGETS"], "in"), *types)


def _successions(view: View, ids: Collection[str]) -> list[Succession]:
    """Without those that a curator has retracted, to say that the two records are unrelated."""
    found = _actions(view, ids, Succession)
    retracted = out_of_force(view, [each.id for each in found])
    return [each for each in found if each.id not in retracted]


def _citations(view: View, evidence: Collection[str]) -> set[str]:
    return {edge.via for edge in view.edges(evidence, CITATION_EDGES, "out")}


def _members(view: View, datasets: Iterable[str | None], cls: type[_R], type: str) -> list[_R]:
    starts = tuple(members_prefix(id) for id in set(datasets) if id)
    ids = view.ids([type]) if starts else []
    return _read(view, [id for id in ids if id.startswith(starts)], cls)


def _all_go(view: View, ids: set[str], gone: set[str]) -> bool:
    return all(entry.erased for entry in view.entries(ids - gone).values())


def erased_with(overlay: Overlay) -> list[Finding]:
    """Why each record goes that the batch's writer did not name, and who wrote it."""
    following = [each for each in overlay.new_actions if isinstance(each, Redact) and each.follows]
    entries = overlay.entries([each.target for each in following])
    return [
        _note("ALSO_ERASED", f"{each.reason} {_writer(entries[each.target])}", each.target)
        for each in following
    ]


def left_by(view: View, erased: set[str]) -> list[Finding]:
    """What a redaction of these records cannot erase, and the records beside them that stay."""
    if not erased:
        return []
    entries = [entry for _, entry in sorted(view.entries(erased).items())]
    left = [finding for entry in entries for finding in _in_id(entry.record)]
    for number, name in sorted({(e.revision.number, e.revision.dataset or "") for e in entries}):
        if name:
            message = f"The hash of revision {number} covers the name {name!r}, so that stays."
            left.append(_note("NAME_STAYS", message, None))
    beside: dict[str, str] = {}
    for record in (entry.record for entry in entries):
        named = [id for link, id in links_of(record) if link.field not in ("parents", "algorithm")]
        beside |= dict.fromkeys([*named, dataset_of(record) or ""], f"{record.id} names it.")
    for edge in view.edges(erased, ["DERIVED_FROM"], "in"):
        beside[edge.source] = f"It derives from {edge.target}."
    naming = {edge.via: edge.target for edge in view.edges(erased, SOURCE_EDGES, "in")}
    for amendment in _read(view, naming, Amend):
        if not is_imported(amendment):
            beside[amendment.id] = f"Its reason may name {naming[amendment.id]}."
    for edit in _successions(view, erased):
        beside[edit.successor] = f"It is a later form of {edit.target}."
    for old, new in _dropped_for(view, entries):
        beside.setdefault(old.evidence, f"It may be an earlier form: {new} came as its row went.")
    for id, entry in sorted(view.entries(beside.keys() - erased).items()):
        if not entry.erased:
            left.append(_note("TEXT_STAYS", f"{beside[id]} {_writer(entry)}", id))
    return left


def _dropped_for(view: View, entries: list[Entry]) -> Iterator[tuple[Citation, str]]:
    """The rows on the same claim that went when these came, and so on back.

    Format 1 did not record that a row is an edit of another.
    """
    rows = [e for e in entries if isinstance(e.record, Citation) and dataset_of(e.record)]
    claims = {cast(Citation, entry.record).claim for entry in rows}
    cited = view.entries({edge.via for edge in view.edges(claims, CITATION_EDGES, "in")})
    succeeded = {edit.target for edit in _successions(view, cited)}
    went: dict[object, list[Entry]] = defaultdict(list)
    for entry in actions_on(view, cited).values():
        if isinstance(drop := entry.record, Retract) and drop.target not in succeeded:
            claim = cast(Citation, cited[drop.target].record).claim
            went[entry.revision.number, dataset_of(drop), claim].append(cited[drop.target])
    while rows:
        entry = rows.pop()
        row = cast(Citation, entry.record)
        for old in went.pop((entry.revision.number, dataset_of(row), row.claim), ()):
            rows.append(old)
            yield cast(Citation, old.record), row.id


def _in_id(record: Record) -> Iterator[Finding]:
    # The random id of an amendment by hand looks like a digest.
    if is_made_from_content(record.id) and (not isinstance(record, Amend) or is_imported(record)):
        message = "Its id was made from its content, and can confirm a guess at that."
        yield _note("ID_STAYS", message, record.id)
    elif is_chosen(record.id):
        yield _note("ID_STAYS", "A user chose its id.", record.id)


def _writer(entry: Entry) -> str:
    return f"This {entry.record.type} was written by {entry.actor.name}."


def _note(code: str, message: str, id: str | None) -> Finding:
    return Finding(code, message, id, severity="warning")
