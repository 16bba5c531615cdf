"""What a caller is told when something goes wrong."""

import logging
from typing import NamedTuple

from starlette.responses import JSONResponse

from graph_kb import BusyError, StoreError
from graph_kb.control.cancellation import WorkStoppedError
from graph_kb_api.shared.access import AccessDeniedError
from graph_kb_api.shared.logs import request_id
from graph_kb_api.shared.statuses import status_of
from graph_kb_api.shared.workers import OutOfTimeError, ShuttingDownError

logger = logging.getLogger(__name__)

_BUSY_RETRY_SECONDS = 5
_DENIALS = {401: "UNAUTHENTICATED", 403: "FORBIDDEN", 429: "RATE_LIMITED"}


class Failure(NamedTuple):
    status: int
    code: str
    message: str
    # The seconds after which it is safe to try again.
    retry_after: int | None = None

    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.retry_after)} if self.retry_after else {}

    def response(self, headers: dict[str, str] | None = None) -> JSONResponse:
        """In GraphQL's shape on every route, so that a client has one kind of error to read."""
        error = {"message": self.message, "extensions": {"code": self.code}}
        return JSONResponse({"errors": [error]}, self.status, self.headers() | (headers or {}))


def describe_failure(error: Exception) -> Failure:
    """What to tell a caller. A server fault is only logged, since its text may hold a path."""
    if isinstance(error, AccessDeniedError):
        return Failure(error.status, _DENIALS[error.status], str(error), error.retry_after)
    if isinstance(error, WorkStoppedError):
        return Failure(499, "BAD_REQUEST", "The request was abandoned.")
    if isinstance(error, OutOfTimeError):
        return Failure(503, "LIMIT_EXCEEDED", str(error))
    if isinstance(error, ShuttingDownError):
        message = "The server is shutting down; try again."
        return Failure(503, "STORE_UNAVAILABLE", message, _BUSY_RETRY_SECONDS)
    status, code, _ = status_of(error)
    if isinstance(error, BusyError):
        return Failure(status, code, str(error), _BUSY_RETRY_SECONDS)
    if status < 500:
        return Failure(status, code, str(error))
    where = f"The server's log has the cause, under the request id {request_id.get()}."
    if isinstance(error, StoreError):
        logger.error("The store is unavailable: %s", error)
        return Failure(status, code, f"The store is unavailable; try again. {where}")
    logger.error("Internal error", exc_info=error)
    return Failure(status, code, f"Internal error. {where}")


def failure_response(error: Exception) -> JSONResponse:
    failure = describe_failure(error)
    return failure.response({"WWW-Authenticate": "Bearer"} if failure.status == 401 else None)
