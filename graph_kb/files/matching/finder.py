"""Finds by their look-up keys the stored records that a file may mean."""

from collections.abc import Collection, Iterable

from graph_kb.counting.keys import Lookup, ids_to_find, keys_to_find
from graph_kb.files.matching.context import ImportContext
from graph_kb.loading.facts import amended_ids, filed_under, neighbours
from graph_kb.model.actions import Amend
from graph_kb.store.rows import chunks
from graph_kb.text.lookups import name_words

# A file that names no more than this is matched by keys, without asking the size of the store.
_FEW = 200
# Documents are large, so they are read a few at a time.
_PAGE = 500


class Finder:
    """Finds stored records of one type by their look-up keys, and gives each id only once.

    Keys outlast the amendments that change a record, so the caller compares what it is given.
    """

    def __init__(self, context: ImportContext, type: str) -> None:
        self._context, self._view, self._type = context, context.view, type
        self._asked: set[Lookup] = set()
        self._words_asked: set[str] = set()
        self._seen: set[str] = set()
        self._has_given_all = False

    def find(self, lookups: Iterable[Lookup], named: int = 0) -> list[str]:
        """If a file has `named` a large share of the store, it is cheaper to give everything."""
        if self._has_given_all:
            return []
        if named > _FEW and 2 * named > self._view.count([self._type]):
            self._has_given_all = True
            return [id for id in self._view.ids([self._type]) if id not in self._seen]
        if not (unasked := set(lookups) - self._asked):
            return []
        # A redaction drops a record's keys, but its id may still read as a name or a DOI.
        redacted = () if self._asked or self._type == "claim" else self._context.redacted
        self._asked |= unasked
        filed = filed_under(self._view, (key for each in unasked for key in keys_to_find(each)))
        ids = {id for each in unasked for id in ids_to_find(each)}
        return self._unseen(ids.union(redacted, filed))

    def attributed_to(self, names: Iterable[Collection[str]]) -> list[str]:
        """The records whose sources' names may have all the words of one of these."""
        if self._has_given_all:
            return []
        wanted = [words for words in names if self._words_asked.isdisjoint(words)]
        sources = self._sources_by_word({word for words in wanted for word in words})
        rarest = {min(words, key=lambda word: (len(sources[word]), word)) for words in wanted}
        self._words_asked |= rarest
        ids = amended_ids(self._view, {id for word in rarest for id in sources[word]})
        return self._unseen(neighbours(self._view, ids, ["ATTRIBUTED_TO"], "in"))

    def _sources_by_word(self, words: set[str]) -> dict[str, list[str]]:
        """With the amendments that name them."""
        if not words:
            return {}
        keys = {word: keys_to_find(("word", word)) for word in words}
        filed = self._view.records_by_key({key for each in keys.values() for key in each})
        sources = {word: [id for key in keys[word] for id in filed.get(key, ())] for word in words}
        for id in self._context.redacted:
            for word in words & name_words([id]):
                sources[word].append(id)
        return sources

    def _unseen(self, ids: set[str]) -> list[str]:
        """Those of the type, and those that the amendments among them are of."""
        found: list[str] = []
        while ids := ids - self._seen:
            self._seen |= ids
            pages, ids = chunks(ids, _PAGE), set()
            for page in pages:
                for id, entry in self._view.entries(page).items():
                    if isinstance(entry.record, Amend):
                        ids.add(entry.record.target)
                    elif entry.record.type == self._type:
                        found.append(id)
        return found
