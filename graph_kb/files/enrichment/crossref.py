"""A client for Crossref's `/works/DOI` route, which keeps to the limits that Crossref announces."""

import re
from email.message import Message
from http.client import HTTPException
from importlib.metadata import version
from time import monotonic, sleep
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from graph_kb.errors import InputError
from graph_kb.files.formats.bibliography.json_values import at
from graph_kb.files.formats.file import MAX_FILE_BYTES, File

DEFAULT_URL = "https://api.crossref.org"

_TIMEOUT = 30
# Seconds between requests until an answer says otherwise: the public pool allows five a second.
_FIRST_INTERVAL = 0.2
_BACKOFF = (1, 2, 4, 8)
_LONGEST_WAIT = 120
_ABOUT_THE_REQUEST = (400, 410, 414, 422)
_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)


class CrossrefError(InputError):
    """Crossref cannot be reached, or refuses to answer."""


class DoiError(CrossrefError):
    """Crossref has failed on one DOI, and may still answer for others."""


class _RedirectsWithinHost(HTTPRedirectHandler):
    """Crossref redirects a DOI's alias to the DOI. Nothing is sent to any other server."""

    def redirect_request(self, *arguments: Any, **named: Any) -> Request | None:
        request, *_, target = arguments
        is_within = urlsplit(target)[:2] == urlsplit(request.full_url)[:2]
        return super().redirect_request(*arguments, **named) if is_within else None


class Crossref:
    """Asks for one work at a time, since the public pool allows no more."""

    def __init__(self, url: str | None, mailto: str | None) -> None:
        self._url = (DEFAULT_URL if url is None else url).rstrip("/")
        if not re.fullmatch(r"https?://[\w.:\[\]-]+(?:/[\w./~%-]*)?", self._url, re.ASCII):
            raise InputError(f"{url!r} is not a server's address; write it like {DEFAULT_URL}.")
        if mailto and not _ADDRESS.fullmatch(mailto):
            raise InputError(f"{mailto!r} is not an email address; correct it, or leave it out.")
        agent = f"graph-kb/{version('graph-kb')}" + (f" (mailto:{mailto})" if mailto else "")
        self._headers = {"User-Agent": agent, "Accept": "application/json"}
        self._opener = build_opener(_RedirectsWithinHost)
        self._interval, self._last = _FIRST_INTERVAL, float("-inf")

    def work(self, doi: str) -> dict[str, Any] | None:
        """Crossref's record of a DOI, or None if it has none."""
        for backoff in (*_BACKOFF, None):
            try:
                return self._work_in(self._get(doi))
            except HTTPError as error:
                with error:
                    self._note_limits(error.headers)
                    if error.code == 404 and b"resource not found" in error.read(1000).lower():
                        return None
                problem, asked = f"answered {error.code}", _number(error.headers, "retry-after")
                if error.code in _ABOUT_THE_REQUEST:
                    raise DoiError(f"{self._url} {problem}") from None
                is_own = error.code >= 500 and asked <= _LONGEST_WAIT
                if error.code != 429 and error.code < 500:
                    raise CrossrefError(f"{self._url} {problem}; {_advice(error.code)}.") from None
            except (OSError, HTTPException, ValueError) as error:
                problem, asked = f"cannot be reached ({getattr(error, 'reason', error)})", 0
                # The library wraps only a failure to connect or to send.
                is_own = not isinstance(error, URLError)
            if backoff is None or asked > _LONGEST_WAIT:
                break
            sleep(max(backoff, asked))
        if is_own:
            raise DoiError(f"{self._url} {problem}")
        raise CrossrefError(f"{self._url} {problem}; try again later.")

    def _get(self, doi: str) -> bytes:
        sleep(max(0, self._last + self._interval - monotonic()))
        self._last = monotonic()
        request = Request(f"{self._url}/works/{quote(doi, safe='')}", headers=self._headers)
        with self._opener.open(request, timeout=_TIMEOUT) as answer:
            self._note_limits(answer.headers)
            body: bytes = answer.read(MAX_FILE_BYTES)
            if answer.length:
                raise ConnectionError("the answer was cut short")
            return body

    def _work_in(self, body: bytes) -> dict[str, Any]:
        try:
            work = at(File("answer", body).json(), "message")
        except InputError:
            work = None
        if not isinstance(work, dict) or "DOI" not in work:
            raise CrossrefError(f"{self._url} does not answer as Crossref does; check --url.")
        return work

    def _note_limits(self, headers: Message) -> None:
        limit, seconds = (_number(headers, f"x-rate-limit-{n}") for n in ("limit", "interval"))
        if limit and seconds:
            self._interval = min(seconds / limit, _LONGEST_WAIT)


def _number(headers: Message, name: str) -> int:
    found = re.fullmatch(r"([0-9]{1,9})s?", headers.get(name, "").strip())
    return int(found[1]) if found else 0


def _advice(status: int) -> str:
    if status == 403:
        return "Crossref may have blocked this address, so write to its support, and use --mailto"
    return "check --url"
