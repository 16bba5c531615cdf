"""The context of a read: the revision that it sees, and the time that it is made at."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from threading import get_ident
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from graph_kb.counting.facts import Facts
from graph_kb.errors import InputError, NotFoundError
from graph_kb.loading.facts import facts_of_claims, gather, load_policy
from graph_kb.model.actors import Actor
from graph_kb.model.as_of import AsOfText, last_instant
from graph_kb.model.log import Entry, Revision
from graph_kb.model.policy import Policy
from graph_kb.model.scalars import normal_id
from graph_kb.store.overlay import Overlay
from graph_kb.store.protocol import Store, View

if TYPE_CHECKING:
    # A read of stored verdicts counts nothing, so the counter is loaded when it is first asked for.
    from graph_kb.counting.evidence import EvidenceResolver
    from graph_kb.counting.states import ClaimAssessor

# A revision's number, or a time.
When: TypeAlias = int | datetime | str

# A claim's facts have all that bears on each record of these types that is among them.
_WHOLE_UNDER_A_CLAIM = ("source", "document", "evidence", "citation")


class _Loaded(NamedTuple):
    claim: str
    assessor: "ClaimAssessor"
    # An assessor is not safe to share, and a redaction may erase its text.
    thread: int
    erasure_mark: object


@dataclass(frozen=True)
class ReadContext:
    """A store as of one revision, with the time at which claims are judged stale or fresh."""

    store: Store
    view: View
    now: datetime
    # Whether the reader chose the moment.
    is_as_of: bool = False
    _policies: list[tuple[Policy, int]] = field(default_factory=list, repr=False)
    # The claim that was last read alone, since a page or a command asks several things about one.
    _loaded: list[_Loaded] = field(default_factory=list, init=False, repr=False, compare=False)

    @property
    def _versioned_policy(self) -> tuple[Policy, int]:
        # Before Python 3.12, `cached_property` would queue every thread behind this query.
        if not self._policies:
            self._policies.append(load_policy(self.view))
        return self._policies[0]

    @property
    def policy(self) -> Policy:
        return self._versioned_policy[0]

    @property
    def policy_version(self) -> int:
        return self._versioned_policy[1]

    def facts(self, ids: Iterable[str], *, ancestors: bool = False) -> Facts:
        """These records with all that bears on them; with `ancestors`, their lineages too."""
        return Facts(gather(self.view, ids, ancestors=ancestors), self.policy)

    def assessor(self, claims: Collection[str], *, neutral: bool = False) -> "ClaimAssessor":
        """One for these claims, with their neutral citations if asked or if there is just one."""
        from graph_kb.counting.states import ClaimAssessor

        if len(claims) != 1:
            return ClaimAssessor(facts_of_claims(self.view, claims, self.policy, neutral=neutral))
        (claim,) = claims
        if not (loaded := self._still_loaded()) or loaded.claim != claim:
            mark = self.store.log.erasure_mark()
            facts = facts_of_claims(self.view, claims, self.policy, neutral=True)
            self._loaded[:] = [loaded := _Loaded(claim, ClaimAssessor(facts), get_ident(), mark)]
        return loaded.assessor

    def resolver(self, ids: Collection[str], *, ancestors: bool = False) -> "EvidenceResolver":
        """One for these records' `facts`, or that of the loaded claim if they are all under it."""
        from graph_kb.counting.evidence import EvidenceResolver

        if loaded := self._still_loaded():
            found = map(loaded.assessor.facts.entries.get, ids)
            if all(entry and entry.record.type in _WHOLE_UNDER_A_CLAIM for entry in found):
                return loaded.assessor.resolver
        return EvidenceResolver(self.facts(ids, ancestors=ancestors))

    def _still_loaded(self) -> _Loaded | None:
        own = (each for each in self._loaded if each.thread == get_ident())
        return next(
            (each for each in own if each.erasure_mark == self.store.log.erasure_mark()), None
        )

    def overlay(self, actor: Actor) -> Overlay:
        """An empty next revision, in which to try records out."""
        return Overlay(self.view, Revision(self.view.revision + 1, self.now, actor))

    def require(self, id: str, type: str | None = None) -> Entry:
        """The entry with this id, or an error that says what is wrong."""
        entry = self.view.entries([normal_id(id)]).get(normal_id(id))
        if entry is None:
            raise NotFoundError(id, type or "record", self._added_later(normal_id(id)))
        if type not in (None, entry.record.type):
            raise NotFoundError(id, type or "record", f"its type is {entry.record.type}")
        return entry

    def _added_later(self, id: str) -> str | None:
        head = self.store.log.head()
        if head and (later := self.store.view(head.number).entries([id]).get(id)):
            added = later.revision
            return f"it came in revision {added.number}, on {added.time.date()}, so read after that"
        return None


def present_context(store: Store, now: datetime) -> ReadContext:
    """The newest revision. A clock that is behind the log is moved up to it."""
    head = store.log.head()
    if head is None:
        return ReadContext(store, store.view(0), now)
    return ReadContext(store, store.view(head.number), max(now, head.time))


def context_at(present: ReadContext, when: When | None) -> ReadContext:
    """The store as of a revision's number or a time, with the clock of that moment."""
    store, log = present.store, present.store.log
    if when is None:
        return present
    if isinstance(when, AsOfText):
        when = when.meaning(present.view.revision)
    if isinstance(when, int):
        if not 0 <= when <= present.view.revision:
            year = f", or {when}-12 for that year" if 1000 <= when <= 9999 else ""
            raise InputError(
                f"There is no revision {when}; give 0 to {present.view.revision}{year}."
            )
        number, time = when, log.revisions([when])[when].time if when else present.now
    else:
        try:
            time = last_instant(when, present.now)
        except (ValueError, OverflowError):
            raise InputError(
                f"{when!r:.60} is not a clear date or time; write it like 9 Mar 2024, "
                "or in ISO 8601, like 2024-03-09 or 2024-03-09T14:30."
            ) from None
        number = log.revision_at(time)
    return ReadContext(store, store.view(number), time, is_as_of=True)
