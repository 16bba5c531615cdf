"""Verdict changes, read from the log, so that every process's writes are seen."""

import asyncio
from collections.abc import AsyncGenerator, Hashable
from functools import partial
from typing import Annotated
from weakref import WeakKeyDictionary

import strawberry
from starlette.concurrency import run_in_threadpool

from graph_kb import KnowledgeBase
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.scalars import normal_id
from graph_kb.results import Event
from graph_kb_api.graphql.runtime.context import Context, Info, require_revision
from graph_kb_api.graphql.runtime.scope import Scopes
from graph_kb_api.graphql.runtime.sharing import readmit, shared
from graph_kb_api.graphql.types.changes import ChangeFields
from graph_kb_api.graphql.types.claims import Claim
from graph_kb_api.graphql.types.fields import about, field
from graph_kb_api.graphql.types.log import Revision
from graph_kb_api.shared.workers import READERS, in_pool

_REVISIONS_AT_A_TIME = 100

AfterRevision = Annotated[
    int | None,
    strawberry.argument(description="Begin with the revision after this one. By default, now."),
]


@strawberry.type(description="A verdict that a revision wrote.")
class VerdictChange(ChangeFields):
    revision: Revision = about("The revision.")
    before: Claim | None = about("The claim at the revision before; null if it is new.")
    after: Claim = about("The claim at this revision.")
    last_of_revision: bool = about("Once it is true, resuming after this revision misses nothing.")
    # Events with the same key give the same answer to the same query.
    key: strawberry.Private[tuple[int, str, bool]]


@strawberry.type(description="Served over a WebSocket, with the protocol graphql-transport-ws.")
class Subscription:
    @field(
        "Each verdict that is written, in order of revision, then claim. A claim that "
        "goes stale by the clock alone makes no revision, and so no event.",
        is_subscription=True,
    )
    async def verdict_changed(
        self,
        info: Info,
        after_revision: AfterRevision = None,
        claims: list[strawberry.ID] | None = None,
    ) -> AsyncGenerator[VerdictChange, None]:
        # Unlike the other resolvers, this one runs on the server's event loop.
        context = info.context
        wanted = None if claims is None else {normal_id(id) for id in claims}
        newest = await run_in_threadpool(lambda: context.kb.revision)
        seen = newest if after_revision is None else after_revision
        require_revision(seen, newest)
        poller, state = poller_of(context.kb, context.settings.poll_seconds), None
        while True:
            await readmit(context, state)
            reached, events = await shared(
                ("changes", context.kb, seen, state),
                partial(in_pool, READERS, _poll, context, seen),
            )
            events = [e for e in events if wanted is None or e.change.after.id in wanted]
            lasts = {event.revision.number: event for event in events}
            for event in events:
                yield _change(Scopes(context.kb), event, lasts[event.revision.number] is event)
            if reached == seen:
                state = await poller.changed_from(state)
            seen = reached


def _poll(context: Context, seen: int) -> tuple[int, list[Event]]:
    reached = min(context.kb.revision, seen + _REVISIONS_AT_A_TIME)
    return (reached, context.kb.at(reached).changes_after(seen)) if reached > seen else (seen, [])


def _change(scopes: Scopes, event: Event, is_last: bool) -> VerdictChange:
    number, change = event.revision.number, event.change
    return VerdictChange(
        revision=Revision(scope=scopes.at(number), header=event.revision),
        before=Claim.of(scopes.at(number - 1), change.before) if change.before else None,
        after=Claim.of(scopes.at(number), change.after),
        change=change,
        last_of_revision=is_last,
        key=(number, change.after.id, is_last),
    )


class Poller:
    """Polls a store for new revisions and for tokens, since a revocation ends a subscription."""

    def __init__(self, kb: KnowledgeBase, seconds: float) -> None:
        self._kb, self._seconds = kb.acting_as(LOCAL_ADMIN), seconds
        self._state: Hashable = None
        self._waiting = 0
        self._polling: asyncio.Task[None] | None = None

    async def changed_from(self, known: Hashable) -> Hashable:
        """Wait until the store's state is another than this one, and return it. Start with None."""
        self._waiting += 1
        try:
            while self._state == known:
                if not self._polling or self._polling.done():
                    self._polling = asyncio.create_task(self._until_changed())
                await asyncio.shield(self._polling)
        finally:
            self._waiting -= 1
            if not self._waiting and self._polling:
                self._polling.cancel()
                self._polling = None
        return self._state

    async def _until_changed(self) -> None:
        before = self._state
        while self._state == before:
            await asyncio.sleep(self._seconds)
            self._state = await run_in_threadpool(lambda: (self._kb.revision, *self._kb.tokens()))


_pollers: WeakKeyDictionary[asyncio.AbstractEventLoop, WeakKeyDictionary[KnowledgeBase, Poller]] = (
    WeakKeyDictionary()
)


def poller_of(kb: KnowledgeBase, seconds: float) -> Poller:
    """The store's poller on the running event loop, which all its subscriptions share."""
    own = _pollers.setdefault(asyncio.get_running_loop(), WeakKeyDictionary())
    if kb not in own:
        own[kb] = Poller(kb, seconds)
    return own[kb]
