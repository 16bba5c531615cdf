"""The HTTP routes of the API."""

import io
import json
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, TypeAlias

import jiter
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from graph_kb import GraphKBError, InputError, RefusedError
from graph_kb.control.idempotency import idempotent
from graph_kb_api.graphql.runtime.context import Context
from graph_kb_api.graphql.runtime.execution import respond
from graph_kb_api.shared.access import AccessDeniedError, Caller
from graph_kb_api.shared.failures import Failure, failure_response
from graph_kb_api.shared.statuses import status_of
from graph_kb_api.shared.workers import READERS, WRITERS, in_pool

_Endpoint: TypeAlias = Callable[[Request], Awaitable[Response]]
JSON = "application/json"
GRAPHQL_RESPONSE = "application/graphql-response+json"


def _with_error_responses(endpoint: _Endpoint) -> _Endpoint:
    """Turn expected errors into responses inside the CORS layer, so that a page can read them."""

    @wraps(endpoint)
    async def answer(request: Request) -> Response:
        try:
            return await endpoint(request)
        except (AccessDeniedError, GraphKBError) as error:
            return failure_response(error)
        except HTTPException as error:
            return Failure(error.status_code, "BAD_REQUEST", error.detail).response()

    return answer


async def _admit(request: Request) -> Caller:
    caller: Caller = await run_in_threadpool(request.app.state.gate.admit, request)
    return caller


async def _body(request: Request, media_type: str) -> bytes:
    # A page cannot send either type to another site without asking first.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != media_type:
        raise HTTPException(415, f"This route reads {media_type}; set Content-Type to that.")
    return await request.body()


def _read_request(body: bytes) -> dict[str, Any]:
    try:
        fields = jiter.from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"The body is not valid JSON ({error}); fix it.") from None
    if not isinstance(fields, dict):
        raise InputError('The body must be one object; send {"query": "{ revision }"}.')
    return fields


@_with_error_responses
async def graphql(request: Request) -> Response:
    state, caller = request.app.state, await _admit(request)
    media_type = graphql_media_type(_accept(request))
    if media_type is None:
        raise HTTPException(406, f"The answer is {JSON} or {GRAPHQL_RESPONSE}; accept one of them.")
    fields = await in_pool(READERS, _read_request, await _body(request, JSON))
    arguments = (fields.get(name) for name in ("query", "variables", "operationName"))
    with idempotent(
        caller.actor.name if caller.actor else "", request.headers.get("idempotency-key")
    ):
        result = await respond(Context(state.kb, state.gate, state.settings, caller), *arguments)
    for error in result.get("errors", ()):
        state.metrics.errors.labels(error["extensions"]["code"]).inc()
    content = await run_in_threadpool(json.dumps, result, separators=(",", ":"))
    if seconds := _retry_after(result):
        return Response(content, 503, {"Retry-After": str(seconds)}, media_type)
    # As GraphQL over HTTP has it: only the newer media type tells a bad request by its status.
    is_bad = media_type == GRAPHQL_RESPONSE and "data" not in result
    return Response(content, 400 if is_bad else 200, media_type=media_type)


def _accept(request: Request) -> str:
    return ",".join(request.headers.getlist("accept"))


def _retry_after(result: dict[str, Any]) -> int | None:
    """The seconds to wait, if the store was too busy for every field, so all may be sent again."""
    errors = [error["extensions"] for error in result.get("errors", ())]
    is_busy = (each["code"] == "STORE_UNAVAILABLE" and "retryAfter" in each for each in errors)
    if errors and all(is_busy) and not any((result.get("data") or {}).values()):
        return int(errors[0]["retryAfter"])
    return None


async def graphql_by_get(request: Request) -> Response:
    if weights(_accept(request)).get("text/html"):
        return RedirectResponse(f"{request.scope.get('root_path', '')}/console", 303)
    message = 'Operations come by POST; send JSON like {"query": "{ revision }"}.'
    return Failure(405, "BAD_REQUEST", message).response({"Allow": "POST"})


@_with_error_responses
async def import_records(request: Request) -> Response:
    state = request.app.state
    actor = state.gate.admit_write(await _admit(request))
    dry_run = _is_dry_run(request)
    lines = io.BytesIO(await _body(request, "application/x-ndjson"))
    writer = state.kb.acting_as(actor)
    status = 200
    try:
        report = await in_pool(
            READERS if dry_run else WRITERS,
            lambda: writer.import_json_lines(lines, dry_run=dry_run),
        )
    except RefusedError as refusal:
        report, status = refusal.report, status_of(refusal).http
    return Response(json.dumps(report.to_json()), status, media_type="application/json")


def _is_dry_run(request: Request) -> bool:
    """Read `?dry_run=`, strictly, since a misspelt dry run must not become a write."""
    given = [(name, value.lower()) for name, value in request.query_params.multi_items()]
    if given in ([("dry_run", "true")], [("dry_run", "1")]):
        return True
    if given in ([], [("dry_run", "false")], [("dry_run", "0")]):
        return False
    raise InputError("The only option is `dry_run`; give ?dry_run=true or ?dry_run=false.")


async def health(request: Request) -> Response:
    """Answers while the process is alive, without touching the store."""
    return JSONResponse({"status": "ok"})


@_with_error_responses
async def ready(request: Request) -> Response:
    """Answers with 200 if the store can be read."""
    await run_in_threadpool(lambda: request.app.state.kb.revision)
    return JSONResponse({"status": "ready"})


@_with_error_responses
async def metrics(request: Request) -> Response:
    await _admit(request)
    state = request.app.state
    state.metrics.revision.set(await run_in_threadpool(lambda: state.kb.revision))
    return Response(await run_in_threadpool(state.metrics.render), media_type=CONTENT_TYPE_LATEST)


def weights(accept: str) -> dict[str, float]:
    """The media types of an Accept header, each with its `q`, where 0 means that it is refused."""
    found = {}
    for item in accept.lower().split(","):
        media_type, *parameters = ("".join(part.split()) for part in item.split(";"))
        given = next((each[2:] for each in parameters if each.startswith("q=")), "1")
        try:
            found[media_type] = float(given)
        except ValueError:
            found[media_type] = 1
    return found


def graphql_media_type(accept: str) -> str | None:
    """The type to answer in, or None if both are refused. The newer one must be asked for."""
    listed = weights(accept)
    wildcard = listed.get("application/*", listed.get("*/*"))
    older, newer = listed.get(JSON, wildcard), listed.get(GRAPHQL_RESPONSE)
    if newer and newer >= (older or 0):
        return GRAPHQL_RESPONSE
    if older != 0:
        return JSON
    return GRAPHQL_RESPONSE if newer is None and wildcard else None
