"""Who is calling, and whether they may. Every route asks the same gate."""

import hmac
import math
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.requests import HTTPConnection

from graph_kb import Actor, KnowledgeBase
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb_api.shared.settings import Settings

_HEADER = "send `Authorization: Bearer TOKEN`"
# The logins that a browser sends by itself to a proxy that asked for one.
_PROXY_SCHEMES = ("basic", "digest", "negotiate", "ntlm")
_HOST = re.compile(r"(?:\[([0-9a-fA-F:.]+)\]|([^:\[\]]+))(?::[0-9]*)?")


class AccessDeniedError(Exception):
    """A caller is turned away. `status` is 401, 403 or 429; `retry_after` is in seconds."""

    def __init__(self, status: int, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after


@dataclass(frozen=True)
class Caller:
    """Who sent a request. Without an actor the caller is anonymous, and may only read."""

    actor: Actor | None
    token_id: str | None = None


class Gate:
    def __init__(
        self, kb: KnowledgeBase, settings: Settings, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._kb, self._settings, self._clock = kb, settings, clock
        self._has_tokens = False
        self._allowances: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def has_tokens(self) -> bool:
        """Whether a token was ever made, so that revoking the last does not open the server."""
        self._has_tokens = self._has_tokens or self._kb.has_tokens()
        return self._has_tokens

    def is_open(self) -> bool:
        """Whether a caller on this machine needs no token."""
        return self._settings.is_open and not self.has_tokens()

    def is_run_token(self, secret: str) -> bool:
        """Whether this is the token that the server made for this run, and still holds."""
        own = self._settings.run_token
        is_same = own and hmac.compare_digest(secret.encode(errors="replace"), own.encode())
        return bool(is_same) and not self.has_tokens()

    def admit(self, connection: HTTPConnection, token: str | None = None) -> Caller:
        """Identify a caller. It asks the store every time, so a revocation holds at once."""
        caller = self._identify(connection, token)
        # For the request's line in the log.
        connection.state.caller = caller
        return caller

    def _identify(self, connection: HTTPConnection, token: str | None) -> Caller:
        header = connection.headers.get("authorization")
        is_for_proxy = (header or "").strip().partition(" ")[0].lower() in _PROXY_SCHEMES
        if secret := token or (None if is_for_proxy else bearer_token(header)):
            if self.is_run_token(secret):
                return Caller(LOCAL_ADMIN)
            found = self._kb.authenticate(secret)
            if found is None:
                raise self._unauthenticated("This token is unknown or revoked")
            return Caller(found.actor, found.id)
        # Whoever logged in to a proxy may be on any machine, so is never the local admin.
        if self.is_open() and not is_for_proxy:
            self.check_host(connection)
            self._check_page(connection)
            return Caller(LOCAL_ADMIN)
        if self._settings.public_read:
            return Caller(None)
        raise self._unauthenticated(f"This server needs a token; {_HEADER}")

    def _unauthenticated(self, problem: str) -> AccessDeniedError:
        source = "`graph-kb token create` makes one"
        if self._settings.run_token and not self.has_tokens():
            source = "`graph-kb serve` prints a new one each time that it starts"
        return AccessDeniedError(401, f"{problem}. {source}.")

    def check_host(self, connection: HTTPConnection) -> None:
        """With no tokens, refuse any host name but loopback's. This stops DNS rebinding."""
        if not is_local(connection) and not self.has_tokens():
            raise AccessDeniedError(
                403,
                "With no tokens, this server answers only its own machine, as localhost or "
                "127.0.0.1. Use that address, or run `graph-kb token create`.",
            )

    def _check_page(self, connection: HTTPConnection) -> None:
        # `*` does not count here: it would make every page on the web an admin.
        listed = connection.headers.get("origin") in set(self._settings.cors_origins) - {"*"}
        if not (listed or is_same_origin(connection)):
            message = "With no tokens, other sites' pages may not call this server; make a token."
            raise AccessDeniedError(403, message)

    def admit_write(self, caller: Caller) -> Actor:
        """The actor to write as. Each call spends one write of a token's allowance."""
        if caller.actor is None:
            raise self._unauthenticated(f"Writing needs a token; {_HEADER}")
        if caller.token_id is not None:
            self._spend(caller.token_id)
        return caller.actor

    def _spend(self, token_id: str) -> None:
        most = self._settings.writes_per_minute
        with self._lock:
            now = self._clock()
            left, since = self._allowances.get(token_id, (most, now))
            left = min(most, left + (now - since) * most / 60)
            self._allowances[token_id] = (left - 1 if left >= 1 else left, now)
        if left < 1:
            wait = math.ceil((1 - left) * 60 / most)
            message = f"A token may write {most:,} times a minute; wait {wait} s, or batch more."
            raise AccessDeniedError(429, message, wait)


def bearer_token(header: str | None) -> str | None:
    if header is None:
        return None
    scheme, _, secret = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise AccessDeniedError(401, f"That is not a bearer token; {_HEADER}.")
    return secret.strip()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_local(connection: HTTPConnection) -> bool:
    """Whether a request is addressed to loopback, and does not come from another machine."""
    host = _HOST.fullmatch(connection.headers.get("host", ""))
    if not host or not is_loopback(host[1] or host[2]):
        return False
    try:
        return ip_address(connection.client.host if connection.client else "").is_loopback
    except ValueError:
        # It came through no network: a Unix socket, or a client in this process.
        return True


def is_same_origin(connection: HTTPConnection) -> bool:
    """Whether a request is not from another site's page, as far as a browser's headers tell."""
    headers = connection.headers
    origin = headers.get("origin")
    # Browsers set Sec-Fetch-Site themselves, and it holds where a proxy has rewritten Host.
    if origin is None or headers.get("sec-fetch-site") == "same-origin":
        return True
    return origin.lower().partition("://")[2] == headers.get("host", "").lower() != ""
