"""What the root fields of one operation are given."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Annotated, TypeAlias

import strawberry

from graph_kb import InputError, KnowledgeBase
from graph_kb.model.scalars import parse_time
from graph_kb_api.graphql.runtime.scope import Scope, Scopes
from graph_kb_api.graphql.types.fields import about
from graph_kb_api.shared.access import Caller, Gate
from graph_kb_api.shared.parameters import MadeBy
from graph_kb_api.shared.settings import Settings


class WrittenTime(datetime):
    """A `DateTime` argument with its text, which says whether a whole day was meant."""

    text: str

    @classmethod
    def read(cls, text: str) -> "WrittenTime":
        time = cls.fromisoformat(parse_time(text).isoformat())
        time.text = text
        return time


@strawberry.input(description="A past moment. Give one of the two.")
class AsOf:
    revision: int | None = about("A revision's number; 0 is the empty store.", default=None)
    time: datetime | None = about(
        "The newest revision then, by that clock. A year, month or date means its end.",
        default=None,
    )


When = Annotated[
    AsOf | None, strawberry.argument(description="Answer as at this moment, all the way down.")
]


@dataclass
class Context:
    kb: KnowledgeBase
    gate: Gate
    settings: Settings
    caller: Caller
    # Raises once the caller may no longer read. It blocks.
    readmit: Callable[[], object] = lambda: None
    # A refusal is data to GraphQL, but the command line must exit 1 on it.
    has_refusal: bool = False

    @cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.kb)

    @cached_property
    def _present(self) -> Scope:
        return Scope(self.scopes, self.kb.at)

    def scope(self, as_of: AsOf | None = None) -> Scope:
        """The operation's one revision, or an earlier moment. Never a later revision."""
        return self._present if as_of is None else moment_of(self._present, as_of)


def moment_of(latest: Scope, as_of: AsOf) -> Scope:
    """The moment asked for, which is never a later revision than that of `latest`."""
    newest = latest.snapshot.revision
    if as_of.revision is not None and as_of.time is None:
        require_revision(as_of.revision, newest)
        return latest.scopes.at(as_of.revision)
    if as_of.time is None or as_of.revision is not None:
        raise InputError("A moment is a `revision` or a `time`; give exactly one of them.")
    then = latest.scopes.at(getattr(as_of.time, "text", as_of.time))
    return latest if then.snapshot.revision > newest else then


def require_revision(number: int, newest: int) -> None:
    if not 0 <= number <= newest:
        raise InputError(f"There is no revision {number}; give 0 to {newest}.")


Info: TypeAlias = strawberry.Info[Context, None]


def _scope(info: Info, as_of: When = None) -> Scope:
    return info.context.scope(as_of)


# As a root field's parameter, it stands for the argument `asOf`.
ScopeAsOf = Annotated[Scope, MadeBy(_scope)]
