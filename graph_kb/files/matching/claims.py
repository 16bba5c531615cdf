"""Matches a row's claim to a stored one, by id or by text, or else adds it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from graph_kb.counting.keys import Lookup
from graph_kb.files.formats.contents import Row
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.finder import Finder
from graph_kb.model.content import Claim
from graph_kb.model.log import Entry
from graph_kb.text.lookups import claim_key
from graph_kb.writing.undo_citing import reopening, undone_claims


class ClaimMatcher:
    """Gives each row the id of its claim."""

    def __init__(self, context: ImportContext) -> None:
        self._context, self._finder = context, Finder(context, "claim")
        self._seen: set[tuple[str, str]] = set()
        self._loaded: set[tuple[str | None, str | None]] = set()
        self._stored: dict[str, Entry] = {}
        self._undone: set[str] = set()
        self._by_text: dict[str, str] = {}
        self._new: dict[str, str] = defaultdict(lambda: context.ids.of("claim"))

    def load(self, rows: Iterable[Row]) -> None:
        """Read the claims that these rows may mean, all at once."""
        if not (cells := {(row.claim, row.claim_id) for row in rows} - self._loaded):
            return
        self._loaded |= cells
        lookups = (lookup for each in cells for lookup in _lookups(*each))
        found = self._context.view.entries(self._finder.find(lookups, len(cells)))
        unread = found.keys() - self._stored.keys()
        self._undone |= undone_claims(self._context.read_context, unread)
        self._stored |= found
        for id, entry in found.items():
            if isinstance(entry.record, Claim) and not entry.erased:
                # If two share a text, the oldest wins, so a re-import is stable.
                key = claim_key(entry.record.text)
                if entry.order <= self._stored[self._by_text.get(key, id)].order:
                    self._by_text[key] = id

    def id_of(self, row: Row) -> str:
        self.load([row])
        key = claim_key(row.claim or "")
        named = row.claim if row.claim in self._stored else self._by_text.get(key)
        id = row.claim_id or named or self._new[key]
        if id in self._undone:
            self._undone.remove(id)
            self._context.items.append(reopening(id))
        if (id, key) not in self._seen:
            self._seen.add((id, key))
            if id in self._stored and (id == named or not row.claim):
                self._context.keep(self._stored[id], row.place)
            elif row.claim:
                self._context.add(row.place, "claim", id=id, text=row.claim)
        return id


def _lookups(cell: str | None, id: str | None) -> Iterator[Lookup]:
    yield "claim", claim_key(cell or "")
    yield from (("id", each) for each in (cell, id) if each)
