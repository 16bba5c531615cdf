"""Runs a page's handler: admits the caller, checks the form, and adds error pages and headers."""

import hashlib
import threading
import zlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from graph_kb import InputError, NotFoundError, RefusedError
from graph_kb.control.cancellation import WorkStoppedError
from graph_kb.control.idempotency import idempotent
from graph_kb_api.explorer import security
from graph_kb_api.explorer.page_request import PageRequest
from graph_kb_api.explorer.pages import sign_in
from graph_kb_api.shared.access import AccessDeniedError
from graph_kb_api.shared.failures import describe_failure
from graph_kb_api.shared.statuses import status_of
from graph_kb_api.shared.workers import (
    ANALYSES,
    READERS,
    OutOfTimeError,
    ShuttingDownError,
    in_time,
)

Handler: TypeAlias = Callable[[PageRequest], Response]
Endpoint: TypeAlias = Callable[[Request], Awaitable[Response]]

_FOREIGN_FORM = (
    "This form did not come from this explorer, or its cookie is gone. Nothing was written. "
    "Reload the page, and send it again."
)
_MOST_FORMS_REMEMBERED = 2_000


class Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Checked on each use, so that an upgrade never mixes old styles with new pages.
        response.headers.update({**security.HEADERS, "Cache-Control": "no-cache"})
        return response


def page(
    handler: Handler, *, public: bool = False, heavy: bool | Callable[[Request], bool] = False
) -> Endpoint:
    """Run a handler in a thread. Unless it is `public`, the gate must admit the caller.

    A `heavy` page works through much of the store, and waits its turn among the analyses.
    """
    repeats = Repeats()

    def admitted(request: PageRequest) -> Response:
        if request.http.method != "POST" and request.text("token"):
            return sign_in.by_address(request)
        request.admit()
        try:
            return repeats.answer(request, handler)
        except NotFoundError:
            if earlier := request.backward():
                return earlier
            raise

    run = handler if public else admitted

    async def endpoint(request: Request) -> Response:
        if request.method != "POST":
            seconds = request.app.state.settings.request_seconds
            pool = ANALYSES if (heavy(request) if callable(heavy) else heavy) else READERS
            try:
                return await in_time(seconds, pool, _answer, run, PageRequest(request))
            except (OutOfTimeError, ShuttingDownError) as error:
                return await run_in_threadpool(_answer, partial(_fail, error), PageRequest(request))
        try:
            async with request.form() as form:
                return await run_in_threadpool(_answer, run, PageRequest(request, form))
        except HTTPException as error:
            unread, message = PageRequest(request), f"The form could not be read: {error.detail}"
            return _finish(unread, _problem(unread, error.status_code, message))

    return endpoint


def _fail(error: Exception, request: PageRequest) -> Response:
    raise error


def _answer(handler: Handler, request: PageRequest) -> Response:
    try:
        if request.http.method == "POST" and not security.is_own_post(
            request.http, request.field("form_key")
        ):
            return _finish(request, _problem(request, 403, _FOREIGN_FORM))
        response = handler(request)
    except WorkStoppedError:
        raise
    except AccessDeniedError as error:
        response = _denied(request, error)
    except RefusedError as error:
        findings = error.report.findings
        response = _problem(
            request, status_of(error).http, "Nothing was written.", findings=findings
        )
    except Exception as error:
        failure = describe_failure(error)
        if request.is_admitted and isinstance(error, InputError | NotFoundError):
            _drop_bad_view_options(request)
        response = _problem(request, failure.status, failure.message)
        response.headers.update(failure.headers())
    return _finish(request, response)


def _drop_bad_view_options(request: PageRequest) -> None:
    """Clears an invalid "as of" or what-if, so that the error page's links leave it out."""
    try:
        _ = request.snapshot
    except Exception:
        request.at, request.without = "", []


def _denied(request: PageRequest, error: AccessDeniedError) -> Response:
    if error.status != 401:
        return _problem(request, error.status, str(error))
    response = sign_in.interrupt(request, str(error) if request.token else None)
    # A revoked token would otherwise shut its holder out of what anyone may read.
    security.forget_token(request.http, response)
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _problem(request: PageRequest, status: int, message: str, findings: object = ()) -> Response:
    # Another site's form is never offered with this browser's key.
    is_own = security.is_own_post(request.http, request.field("form_key"))
    return request.render(
        "problem.html",
        status,
        status=status,
        message=message,
        findings=findings,
        sent=request.sent("form_key", "form_id", "token") if is_own else [],
        came_from=security.referring_page(request.http),
    )


def _finish(request: PageRequest, response: Response) -> Response:
    # A script cannot read a redirect, and would load the next page twice.
    if response.status_code == 303 and "X-Background" in request.http.headers:
        response.status_code = 200
    for name, value in security.HEADERS.items():
        response.headers.setdefault(name, value)
    if request.http.cookies.get(security.FORM_KEY_COOKIE) != request.form_key:
        security.set_cookie(request.http, response, security.FORM_KEY_COOKIE, request.form_key)
    return response


@dataclass(frozen=True)
class _Answer:
    content: bytes
    status: int
    headers: dict[str, str]
    packed_body: bytes


@dataclass
class _Form:
    lock: threading.Lock = field(default_factory=threading.Lock)
    last_write: _Answer | None = None


class Repeats:
    """Makes each form write once: a double click, a reload or a retry gets the first answer again.

    The same form with other content is a new write. Only this process keeps the answer, so the
    form is also an idempotency key, under which any other finds the first try's actions stored.
    """

    def __init__(self) -> None:
        self._forms: dict[tuple[object, ...], _Form] = {}
        self._lock = threading.Lock()

    def answer(self, request: PageRequest, handler: Callable[[PageRequest], Response]) -> Response:
        if not request.field("form_id"):
            return handler(request)
        form, content = self._form(request), _digest(request.form)
        # A repeat waits here while the first is still being written.
        with form.lock:
            if (last := form.last_write) and last.content == content:
                headers = {**last.headers, "X-Repeated": "true"}
                return Response(zlib.decompress(last.packed_body), last.status, headers)
            revision = request.kb.revision
            with idempotent(request.actor.name if request.actor else "", content.hex()) as attempt:
                response = handler(request)
            if attempt.is_repeat:
                response.headers["X-Repeated"] = "true"
            # Queries, previews and refusals are answered afresh.
            if response.status_code < 400 and request.has_written_since(revision):
                body = zlib.compress(response.body)
                form.last_write = _Answer(content, response.status_code, {**response.headers}, body)
            return response

    def _form(self, request: PageRequest) -> _Form:
        key = (request.form_key, request.caller.token_id, request.field("form_id")[:64])
        with self._lock:
            # Inserted anew, so that the form unused for longest is the first.
            form = self._forms[key] = self._forms.pop(key, _Form())
            if len(self._forms) > _MOST_FORMS_REMEMBERED:
                del self._forms[next(iter(self._forms))]
        return form


def _digest(form: FormData) -> bytes:
    parts: list[object] = []
    for name, value in form.multi_items():
        if isinstance(value, UploadFile):
            content = hashlib.sha256()
            while chunk := value.file.read(1 << 20):
                content.update(chunk)
            value.file.seek(0)
            parts.append((name, value.filename, content.digest()))
        # A form that is sent on after signing in has the token too.
        elif name != "token":
            parts.append((name, value))
    return hashlib.sha256(ascii(parts).encode()).digest()
