"""The headers and cookies that keep other sites out of the explorer."""

import re
import secrets
from collections.abc import Mapping, Sequence
from urllib.parse import parse_qs, urlencode, urlsplit

from starlette.requests import Request
from starlette.responses import Response

FORM_KEY_COOKIE = "graph_kb_form_key"

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # Under "no-referrer", browsers would post our own forms with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# A downloaded drawing carries its own styles.
DRAWING_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"

_FORM_KEY = re.compile(r"[0-9a-f]{32}")
_LOCAL_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


def token_cookie(request: Request) -> str:
    """Named for the port and the sub-path, so that servers on one host keep sign-ins apart."""
    place = _root(request).replace("/", "_")
    return f"graph_kb_token_{request.url.port or request.url.scheme}{place}"


def _root(request: Request) -> str:
    return str(request.scope.get("root_path", ""))


def form_key(request: Request) -> str:
    """The secret that this browser's forms must repeat. Another site cannot read it."""
    held = request.cookies.get(FORM_KEY_COOKIE, "")
    return held if _FORM_KEY.fullmatch(held) else secrets.token_hex(16)


def is_own_post(request: Request, given_key: str) -> bool:
    # Cookies are shared between the ports of a host, so the request's origin is checked too.
    is_same_origin = request.headers.get("sec-fetch-site", "same-origin") == "same-origin"
    return is_same_origin and secrets.compare_digest(given_key.encode(), form_key(request).encode())


def set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    # Lax, so that a link which a colleague shares opens signed in.
    secure = request.url.scheme == "https"
    path = _root(request) or "/"
    response.set_cookie(name, value, path=path, httponly=True, samesite="lax", secure=secure)


def forget_token(request: Request, response: Response) -> None:
    response.delete_cookie(token_cookie(request), path=_root(request) or "/")


def local_address(address: str, otherwise: str) -> str:
    """An address that a form asks to return to, unless it leads off this server."""
    return address if _LOCAL_ADDRESS.fullmatch(address) else otherwise


def with_parameters(address: str, parameters: Mapping[str, Sequence[str]]) -> str:
    """A local address, with these parameters set."""
    parts = urlsplit(address)
    query = urlencode({**parse_qs(parts.query), **parameters}, doseq=True, safe=":")
    return f"{parts.path}?{query}" if query else parts.path


def referring_page(request: Request) -> str | None:
    """The address of the page that a request came from, if it is one of this server's."""
    referrer, own = request.headers.get("referer", ""), f"://{request.url.netloc}"
    return local_address(referrer.partition(own)[2], "") or None


def is_web_address(uri: str) -> bool:
    """Whether text is a web address that is safe to show as a link."""
    try:
        return uri.lower().startswith(("http://", "https://")) and bool(urlsplit(uri).hostname)
    except ValueError:
        return False
