"""What a store provides. Calls are set-shaped, so that none is made once per record.

Rows are never changed, except by redaction or an upgrade, and each carries its revision. So a
view is only a revision number: it holds no lock or connection, and any thread may use it.
"""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from graph_kb.model.actors import Actor
from graph_kb.model.digests import StoredRecord
from graph_kb.model.findings import Finding
from graph_kb.model.graph import Edge, EdgeType, Heading
from graph_kb.model.log import Entry, Revision
from graph_kb.model.selection import ClaimFilter, ClaimOrder
from graph_kb.model.verdict import Standing, Verdict, VerdictVersion


class View(Protocol):
    """The graph and its verdicts at one revision. Results are unordered unless stated."""

    @property
    def revision(self) -> int: ...

    def preload(self, ids: Collection[str], *, lineages: bool = False) -> None:
        """Say that these records, and what bears on them, are about to be read.

        With `lineages`, so are their ancestors, and what is cited on the claims among them. A store
        may use this to save round trips. It changes no answer.
        """

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        """The entries that exist among these ids."""

    def edges(
        self, ids: Collection[str], types: Collection[EdgeType], heading: Heading
    ) -> list[Edge]:
        """The edges that leave or enter these nodes, those stated by retracted records too."""

    def walk(self, ids: Collection[str], type: EdgeType, heading: Heading) -> list[Edge]:
        """Every edge of one type that can be reached from these nodes, each once."""

    def ids(self, types: Collection[str], after: str = "", limit: int | None = None) -> list[str]:
        """The ids of the records of these types, in order of id."""

    def count(self, types: Collection[str]) -> int: ...

    def verdicts(self, claims: Collection[str]) -> dict[str, Verdict]: ...

    def find_claims(
        self,
        where: ClaimFilter,
        now: datetime,
        order: ClaimOrder = ClaimOrder.ID,
        after: tuple[int, str] | None = None,
        limit: int | None = None,
    ) -> dict[str, Verdict]:
        """The matching claims, in order, from the first whose `order.key` is past `after`."""

    def count_claims(self, where: ClaimFilter, now: datetime) -> int: ...

    def records_by_key(self, keys: Collection[str]) -> dict[str, list[str]]:
        """The records filed under each of these keys: see `counting.keys`."""

    def fingerprints(self, ids: Collection[str]) -> dict[str, bytes]:
        """The fingerprints of the texts in these documents and amendments, where there are any."""


class Log(Protocol):
    """The revisions, and what each wrote."""

    def head(self) -> Revision | None:
        """The newest revision, from whichever process wrote it."""

    def erasure_mark(self) -> object:
        """A value that a redaction changes, so that text which is kept in memory can be dropped."""

    def revisions(self, numbers: Collection[int]) -> dict[int, Revision]: ...

    def revision_at(self, time: datetime) -> int:
        """The number of the newest revision made at or before a time, or 0."""

    def manifests(self, numbers: Collection[int]) -> dict[int, list[str]]:
        """The ids that each revision added, in order. Kept apart, so a lost record has a name."""

    def verdict_history(self, claims: Collection[str], until: int) -> list[VerdictVersion]:
        """Every version up to a revision, in order of revision."""

    def verdict_changes(self, after: int, until: int) -> list[VerdictVersion]:
        """The versions that a range of revisions wrote, in order of revision, then claim."""

    def shown_verdicts(self) -> dict[str, dict[str, Any]]:
        """The filled columns of each claim's newest verdict, whichever release stored it."""

    def scan_records(self) -> Generator[StoredRecord, None, None]:
        """Every stored row as it is, unvalidated, streamed in order of revision, then position."""

    def scan_edges(self) -> Iterator[Edge]:
        """Every stored edge, streamed."""

    def revision_numbers(self) -> list[int]:
        """In order, whether or not their headers can be read."""

    def is_staging(self) -> bool:
        """Whether rows above the head may belong to a batch that is not published yet."""

    def faults(self) -> Iterator[Finding]:
        """Damage that only this kind of store can have, and that the scans do not show."""


class CacheWriter(Protocol):
    """Stores what is derived from the log. Only `writing.commit` may use it."""

    def put_verdicts(self, revision: int, verdicts: Mapping[str, Verdict]) -> None:
        """Begin a new version for each claim, and end the one before."""

    def put_marks(
        self,
        standings: Iterable[tuple[str, Mapping[str, Standing]]],
        retractions: Iterable[tuple[Edge, bool]],
    ) -> None:
        """Note each claim's citations' standings, and which edges are retracted, for analysts.

        Nothing reads these back. Both are lazy, so a store that keeps none pays nothing.
        """

    def put_keys(self, revision: int, keys: Iterable[tuple[str, str]]) -> None:
        """File (key, id) pairs, for `records_by_key`."""

    def put_fingerprints(self, fingerprints: Mapping[str, bytes]) -> None: ...


class Writer(CacheWriter, Protocol):
    """One transaction under the store's write lock."""

    def head(self) -> Revision | None: ...

    def view(self, revision: int) -> View:
        """A view of a committed revision, or of one that this transaction has closed."""

    def put_records(self, rows: Iterable[StoredRecord]) -> None: ...

    def put_edges(self, edges: Iterable[Edge]) -> None: ...

    def put_revision(self, revision: Revision, manifest: Sequence[str]) -> None:
        """Close a revision, after its records, edges, verdicts and keys."""

    def erase(self, ids: Collection[str]) -> None:
        """Replace rows by their `erased()` form, and drop their words, keys and fingerprints."""


SEARCHED_FIELDS = ("text", "quote", "title", "name")
SEARCHED_TYPES = ("source", "document", "evidence", "claim", "amend")


class Search(Protocol):
    """A full-text index of the searched fields of the searched types. See `store.words`."""

    def search(
        self, words: Sequence[str], types: Collection[str], revision: int, limit: int
    ) -> list[str]:
        """The records that hold any of the words, best first. Words are never query syntax."""

    def holding_all(self, words: Sequence[str], types: Collection[str], revision: int) -> list[str]:
        """Every record that holds all of the words, of which there may be a few hundred."""

    def frequencies(
        self, words: Sequence[str], types: Collection[str], revision: int, most: int
    ) -> list[int]:
        """How many records hold each of these key words, counted up to `most`."""


@dataclass(frozen=True, slots=True)
class Token:
    """A bearer token as stored: its secret is kept only as a hash."""

    id: str
    secret_hash: str
    actor: Actor
    created_at: datetime
    revoked_at: datetime | None = None


class Tokens(Protocol):
    """Tokens live outside the log, and so outside backups."""

    def save(self, token: Token) -> None:
        """Add a token, or replace the one with its id."""

    def get(self, id: str) -> Token | None: ...

    def all(self) -> list[Token]:
        """Oldest first, revoked ones too."""


class Store(Protocol):
    """A store is safe to share between threads. Its failures are raised as `StoreError`."""

    @property
    def log(self) -> Log: ...

    @property
    def index(self) -> Search: ...

    @property
    def tokens(self) -> Tokens: ...

    def is_current(self) -> bool:
        """Whether today's rules built its cache. If not, only its log and tokens can be used."""

    def is_read_only(self) -> bool: ...

    def view(self, revision: int) -> View: ...

    def write(self) -> AbstractContextManager[Writer]:
        """Take the write lock. Leaving the block commits; an exception rolls everything back."""

    def replace_cache(self, revision: int, fill: Callable[[CacheWriter], None]) -> bool:
        """Under the write lock: empty the cache, index the records' words, and `fill` the rest.

        Does nothing, and returns False, if the store is current or its head is not at `revision`.
        If this is cut short, the store is still not current.
        """

    def describe(self) -> dict[str, str]:
        """Facts for an operator, such as the kind of store and its version. No secrets."""

    def close(self) -> None: ...

    def discard(self) -> None:
        """Close. A file that this object made is deleted, if empty and not in others' use."""
