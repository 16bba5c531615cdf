"""Matches authors to sources: by identifier where the file gives one, and else by equal name.

Similar names stay separate sources. The count treats them as alike.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from graph_kb.counting.facts import Facts
from graph_kb.counting.keys import Lookup, identifiers_of, normal_identifiers
from graph_kb.errors import InputError
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.finder import Finder
from graph_kb.files.values import handles
from graph_kb.files.values.identifiers import orcid_link
from graph_kb.files.values.names import Author, author_named, name_parts
from graph_kb.files.values.origins import named_in, names_nobody
from graph_kb.files.values.sites import is_carrier, names_a_carrier, site_identifier
from graph_kb.model.content import Source
from graph_kb.model.imported import is_made_from_content
from graph_kb.model.log import Entry
from graph_kb.model.new_ids import is_generated
from graph_kb.text.identifiers import scheme_of
from graph_kb.text.lookups import name_key

# The ids that tell namesakes apart, in the order in which one is chosen to find a source by.
_AUTHOR_SCHEMES = ("orcid", "scopus")


def removed_from(facts: Facts, id: str) -> set[str]:
    """What amendments have taken out of a record, which an import must not put back."""
    removed = [value for amendment in facts.amendments(id) for value in amendment.remove]
    return {*removed, *normal_identifiers(removed)}


class SourceMatcher:
    """Gives each author a source's id. `write_sources` then submits what was learnt."""

    def __init__(self, context: ImportContext) -> None:
        self._context, self._finder = context, Finder(context, "source")
        self._ids: dict[Author, str] = {}
        self._stored: dict[str, Entry] = {}
        self._names: dict[str, str] = {}
        # By a name's key, and whether it is marked as an AI's.
        self._stored_by_name: dict[tuple[str, bool], str] = {}
        self._new_by_name: dict[tuple[str, bool], str] = {}
        self._stored_by_handle: dict[str, str] = {}
        # By a handle, or else by a name's key.
        self._new: dict[object, str] = defaultdict(lambda: context.ids.of("source"))
        # The identifiers that a stored source has, or that a curator has removed from it.
        self._settled: dict[str, set[str]] = {}
        self._has_parts: set[str] = set()
        # For a stored newsletter, the identifiers that make it one origin with its whole platform.
        self._platforms: dict[str, list[str]] = {}
        self._described: dict[str, tuple[str, list[Author]]] = {}

    def load(self, authors: Collection[Author]) -> None:
        """Read the sources that these authors may be, all at once."""
        lookups = (lookup for author in authors for lookup in _lookups(author))
        self._read(self._finder.find(lookups, len(authors)))

    def _read(self, ids: list[str]) -> None:
        for id, facts in self._context.read(ids):
            source, entry = facts.get(id, Source), facts.entries[id]
            self._stored[id], self._names[id] = entry, source.name or id
            self._settled[id] = identifiers_of(source) | removed_from(facts, id)
            if source.family or any(each.name for each in facts.amendments(id)):
                self._has_parts.add(id)
            self._stored_by_handle.setdefault(source.handle or id, id)
            if site_identifier(source.name or ""):
                sites = (each for each in identifiers_of(source) if scheme_of(each) == "site")
                self._platforms[id] = [s for s in sites if is_carrier(s.removeprefix("site:"))]
            if not _is_known_by_author_id(id, source.name or id, self._settled[id]):
                # A file may still have the name that it had before it was amended.
                names = {source.name or id, getattr(entry.record, "name", None) or id}
                # If sources share a name, it means the oldest, so a re-import is stable.
                for key in (key for name in names for key in _name_keys(name, source.kind)):
                    if entry.order <= self._stored[self._stored_by_name.get(key, id)].order:
                        self._stored_by_name[key] = id

    def name_of(self, id: str) -> str | None:
        """The name of a stored or new source."""
        if id not in self._names and not self._context.ids.has_made(id):
            self._read(self._finder.find([("id", id)]))
        return self._names.get(id)

    def id_of(self, author: Author, place: str) -> str:
        """The id of an author's source, which is added if it is new."""
        if author not in self._ids:
            id = self._ids[author] = self.id_for(author)
            if self.name_of(id) is None:
                self._names[id] = author.name
                if not _is_known_by_author_id(id, author.name, _identifiers(author)):
                    for key in _name_keys(author.name, author.kind):
                        self._new_by_name.setdefault(key, id)
            self._described.setdefault(id, (place, []))[1].append(author)
        return self._ids[author]

    def id_for(self, author: Author) -> str:
        """The id that `id_of` would give, without adding a source."""
        if id := self._ids.get(author) or _given_id(author):
            return id
        self.load([author])
        if handle := _handle_of(author):
            return self._stored_by_handle.get(handle) or self._new[handle]
        key = name_key(author.name), author.kind == "ai"
        if author.name in self._stored and author.kind != "ai":
            return author.name
        return self._stored_by_name.get(key) or self._new_by_name.get(key) or self._new[key]

    def is_stored(self, author: Author) -> bool:
        return self.name_of(id := self.id_for(author)) is not None and id in self._stored

    def write_sources(self) -> None:
        """Add the new sources, and amend stored ones with the details that they lack."""
        for id, (place, authors) in self._described.items():
            identifiers = set().union(*map(_identifiers, authors))
            divided = next((author for author in authors if author.family), None)
            parts = (divided.family, divided.given) if divided else None
            if id in self._stored:
                self._context.keep(self._stored[id], place)
                lacks_parts = id not in self._has_parts
                self._amend(id, place, identifiers, parts if lacks_parts else None)
                continue
            name, kind = authors[0].name, authors[0].kind
            parts = (parts or name_parts(name)) if kind == "person" else None
            details = _details(identifiers, parts) | {"handle": _handle_of(authors[0])}
            self._context.add(place, "source", id=id, name=name, kind=kind, **details)

    def _amend(
        self, id: str, place: str, identifiers: set[str], parts: tuple[Any, Any] | None
    ) -> None:
        entry = self._stored[id]
        if entry.erased or not self._context.may_amend(entry.actor):
            return
        # One amendment for each, so that retracting a wrong one holds whatever else is learnt.
        for identifier in sorted(identifiers - self._settled[id]):
            self._context.amend(place, id, {"identifiers": [identifier]})
        if platforms := self._platforms.get(id):
            self._context.amend(place, id, {"remove": platforms})
        if parts and getattr(entry.record, "kind", None) == "person":
            self._context.amend(place, id, _details(set(), parts))


def source_named(name: str) -> Author:
    """The one source that someone typed: a name, a site, an account or an address."""
    named = named_in(name)
    if len(named.links) == 1 and not named.authors:
        author = next(iter(named.sources), None)
    else:
        author = None if names_a_carrier(name.strip()) or names_nobody(name) else author_named(name)
    if author is None:
        raise InputError(
            f"{name[:200]!r} names no source; give the name of a person, a body, a site or an "
            "account. A description such as 'a press release', a platform, an archive, a short "
            "link or a paper's address is none."
        )
    return author


def add_named_sources(context: ImportContext, names: Iterable[str]) -> list[str]:
    """The id of the source that each name means. Those that are not stored are added."""
    matcher = SourceMatcher(context)
    ids = [matcher.id_of(source_named(name), "source") for name in names]
    matcher.write_sources()
    return ids


def _given_id(author: Author) -> str | None:
    """The id that the file gives an author, which may be their ORCID."""
    if author.id:
        return None if is_made_from_content(author.id) else author.id
    identifier = _personal_identifier(author)
    return identifier and orcid_link(identifier)


def _handle_of(author: Author) -> str | None:
    """What tells an author from namesakes, if that is not to be their id."""
    if _given_id(author):
        return None
    identifier = _personal_identifier(author)
    return author.id or (identifier and handles.identifier_handle(identifier))


def _personal_identifier(author: Author) -> str | None:
    if not author.identifiers:
        return None
    identifier = min(normal_identifiers(author.identifiers), key=_rank, default=None)
    return identifier if identifier and scheme_of(identifier) not in ("site", "url") else None


def _lookups(author: Author) -> Iterator[Lookup]:
    if id := _given_id(author):
        yield "id", id
    elif handle := _handle_of(author):
        yield "handle", handle
    else:
        yield "name", name_key(author.name)
        yield "id", author.name


def _name_keys(name: str, kind: str) -> set[tuple[str, bool]]:
    """An AI never matches a person of the same name, but an unmarked name may match an AI."""
    return {(key := name_key(name), kind == "ai"), (key, False)}


def _identifiers(author: Author) -> set[str]:
    site = site_identifier(author.name) if author.kind == "publication" else None
    return normal_identifiers([*author.identifiers, site])


def _details(identifiers: set[str], parts: tuple[Any, Any] | None) -> dict[str, Any]:
    family, given = parts or (None, None)
    details = {"family": family, "given": given, "identifiers": sorted(identifiers)}
    return {name: value for name, value in details.items() if value}


def _rank(identifier: str) -> tuple[int, str]:
    order = (*_AUTHOR_SCHEMES, None, "site", "url")
    scheme = scheme_of(identifier)
    return order.index(scheme if scheme in order else None), identifier


def _is_known_by_author_id(id: str, name: str, identifiers: set[str]) -> bool:
    """Whether an import made this source for an author's id, and so not for a name.

    A name alone may be any of several namesakes, so it is not matched to one of them.
    """
    if not is_generated(id):
        return orcid_link(id) == id
    own = identifiers and identifiers - {site_identifier(name)}
    return any(scheme_of(each) not in ("site", "url", "email") for each in own)
