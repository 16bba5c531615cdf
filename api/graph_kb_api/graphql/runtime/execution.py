"""Runs operations, with every limit applied, off the server's event loop."""

import asyncio
import inspect
import json
from collections.abc import AsyncGenerator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from functools import partial
from itertools import islice
from typing import Any, TypeVar, cast

import graphql
from graphql import ExecutionResult, GraphQLError, OperationType
from strawberry.execution import optimized_is_awaitable

from graph_kb_api.graphql.operations.subscription import VerdictChange
from graph_kb_api.graphql.runtime.context import Context
from graph_kb_api.graphql.runtime.errors import LimitError, for_client
from graph_kb_api.graphql.runtime.limits import Budget, BudgetedExecutor, budget
from graph_kb_api.graphql.runtime.preparation import InvalidOperationError, Operation, prepare
from graph_kb_api.graphql.runtime.sharing import readmit, shared
from graph_kb_api.graphql.schema import executable
from graph_kb_api.shared.settings import Settings
from graph_kb_api.shared.workers import ANALYSES, READERS, WRITERS, OutOfTimeError, in_pool, in_time

_T = TypeVar("_T")
_MAX_ERRORS = 100


async def respond(
    context: Context, query: object, variables: object, operation_name: object
) -> dict[str, Any]:
    """The GraphQL response to a query or a mutation. It has no `data` if nothing ran."""
    try:
        operation = await _prepared(context.settings, query, variables, operation_name)
        if operation.type is OperationType.SUBSCRIPTION:
            raise GraphQLError("A subscription needs a WebSocket; open one to /graphql.")
        return dict((await _run(context, operation)).formatted)
    except Exception as error:
        return {"errors": [each.formatted for each in _errors_of(error)]}


async def stream(
    context: Context, query: object, variables: object, operation_name: object
) -> AsyncGenerator[ExecutionResult, None]:
    """The results of any operation. One that fails outright has no data, and is the last."""
    try:
        operation = await _prepared(context.settings, query, variables, operation_name)
        if operation.type is not OperationType.SUBSCRIPTION:
            yield await _run(context, operation)
            return
        asked = context.gate, json.dumps([query, variables, operation_name])
        async with aclosing(await _events(context, operation)) as events:
            async for event in events:
                await readmit(context, event.key)
                # Nothing under an event depends on who asks.
                yield await shared((asked, event.key), partial(_run, context, operation, event))
    except Exception as error:
        yield ExecutionResult(None, _errors_of(error))


async def _prepared(settings: Settings, *request: object) -> Operation:
    return await _in_time(settings, READERS, prepare, settings, *request)


async def _events(context: Context, operation: Operation) -> AsyncGenerator[VerdictChange, None]:
    executor = graphql.Executor.build(
        executable,
        operation.document,
        context_value=context,
        raw_variable_values=operation.variables,
        operation_name=operation.name,
    )
    if isinstance(executor, list):
        raise InvalidOperationError(executor)
    source = graphql.create_source_event_stream(executor)
    events = await source if inspect.isawaitable(source) else source
    if isinstance(events, ExecutionResult):
        raise InvalidOperationError(events.errors or [])
    return cast(AsyncGenerator[VerdictChange, None], events)


async def _run(context: Context, operation: Operation, root: object = None) -> ExecutionResult:
    if operation.type is OperationType.MUTATION:
        # A write has no time limit, so that a caller who waits always learns how it ended.
        return await in_pool(WRITERS, _resolve, context, operation, root)
    pool = ANALYSES if operation.is_heavy else READERS
    return await _in_time(context.settings, pool, _resolve, context, operation, root)


async def _in_time(
    settings: Settings, pool: ThreadPoolExecutor, work: Callable[..., _T], *arguments: object
) -> _T:
    try:
        return await in_time(settings.request_seconds, pool, work, *arguments)
    except OutOfTimeError as error:
        raise LimitError("request_seconds", str(error)) from None


def _resolve(context: Context, operation: Operation, root: object) -> ExecutionResult:
    budget.set(Budget(context.settings))

    async def resolve() -> ExecutionResult:
        result = graphql.execute(
            executable,
            operation.document,
            root_value=root,
            context_value=context,
            variable_values=operation.variables,
            operation_name=operation.name,
            executor_class=BudgetedExecutor,
            is_awaitable=cast(Any, optimized_is_awaitable),
        )
        return await result if inspect.isawaitable(result) else result

    try:
        result = asyncio.run(resolve())
        budget.get().spend()
    except LimitError as error:
        if operation.type is OperationType.MUTATION:
            error.message += " What the mutation wrote before that point stands."
        return ExecutionResult(None, [error])
    if result.errors and result.data is None and not any(e.path for e in result.errors):
        raise InvalidOperationError(result.errors)
    errors = _for_client(result.errors or ()) or None
    return ExecutionResult(result.data, errors)


def _errors_of(error: Exception) -> list[GraphQLError]:
    return _for_client(error.errors if isinstance(error, InvalidOperationError) else [error])


def _for_client(errors: Iterable[Exception]) -> list[GraphQLError]:
    return [for_client(error) for error in islice(errors, _MAX_ERRORS)]
