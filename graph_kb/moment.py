"""One revision and one clock: all that a read depends on."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import datetime

from graph_kb.errors import NotFoundError
from graph_kb.loading import load_policy
from graph_kb.model.log import Entry
from graph_kb.model.policy import Policy
from graph_kb.model.scalars import normal_id
from graph_kb.store.protocol import Store, View


@dataclass(frozen=True)
class Moment:
    store: Store
    view: View
    now: datetime
    _policies: list[tuple[Policy, int]] = field(default_factory=list, repr=False)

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


class Reader(ABC):
    """The base of the facade's groups of reads."""

    @abstractmethod
    def _moment(self) -> Moment:
        """The moment to read. Call it once for each answer, so that an answer has one revision."""
