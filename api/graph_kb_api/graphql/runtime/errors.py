"""Errors as clients see them: a mistake is explained, and a fault is logged and masked."""

from graphql import GraphQLError

from graph_kb import GraphKBError
from graph_kb_api.shared.access import AccessDeniedError
from graph_kb_api.shared.failures import describe_failure


class LimitError(GraphQLError):
    """A request is over one of the server's limits. `limit` is the setting's name."""

    def __init__(self, limit: str, message: str) -> None:
        super().__init__(message, extensions={"code": "LIMIT_EXCEEDED", "limit": limit})


def for_client(failure: Exception) -> GraphQLError:
    """The error with a code in its extensions, and with no detail of a server fault."""
    located = failure if isinstance(failure, GraphQLError) else GraphQLError("")
    cause = failure
    while isinstance(cause, GraphQLError) and cause.original_error:
        cause = cause.original_error
    is_ours = isinstance(cause, GraphKBError | AccessDeniedError)
    # An error with no path arose while the request was read, before any resolver ran.
    if isinstance(cause, GraphQLError) or (located is failure and not (located.path or is_ours)):
        message, extensions = located.message, {"code": "BAD_REQUEST", **(located.extensions or {})}
    else:
        _, code, message, retry_after = describe_failure(cause)
        extensions = {"code": code, **({"retryAfter": retry_after} if retry_after else {})}
    return GraphQLError(
        message, located.nodes, located.source, located.positions, located.path, None, extensions
    )
