"""Web addresses in one spelling. Stored ids and verdicts depend on it. Nothing is fetched."""

import base64
import re
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from graph_kb.text import hosts

_MOST_WRAPPERS = 50
_TRACKING = re.compile(
    r"utm_\w+|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_hs\w+|_x_tr_\w+|amp_(?:js_v|gsa)"
    r"|usqp|guccounter|guce_\w+|ocid|smid|ref_src",
    re.I,
)
_SCHEME = re.compile(r"https?:/{1,2}", re.I)
_BRACKETED = re.compile(r"<([^<>]*)>")
_USUAL_PORT = re.compile(r":(80|443)$")
_HOST_FIRST = re.compile(r"[\w-]+\.\w")
_DOTTED = re.compile(r"\.[^\W\d]|www\.", re.I)
# An address with nothing to tidy.
_PLAIN = re.compile(r"https?://([a-z0-9.-]+)(?:/[\w./()%~-]*)?")
_EDITION = re.compile(r"^(?:www|m|mobile|amp)\.(?=.*\.)|\.m(?=\.wikipedia\.org$)")
_AMP_PATH = re.compile(r"(?<=[^/])/amp(?:\.html)?$|\.amp(?=(?:\.html)?$)|^/amp(?=/.)")
_AMP_PARAMETER = re.compile(r"amp(?:=(?:1|true)?)?|output(?:type)?=amp", re.I)
_POSTS = [(re.compile(pattern, re.I), key) for pattern, key in hosts.POSTS.items()]


def _from_base64(text: str) -> str:
    try:
        return base64.urlsafe_b64decode(text + "==").decode()
    except ValueError:
        return ""


def _from_translator(host: str, rest: str) -> str:
    """Its host has a hyphen for each dot, and two for each hyphen."""
    return "-".join(part.replace("-", ".") for part in host.split("--")) + rest


def _from_proofpoint(address: str, hidden: str) -> str:
    """Each `*` stands for the next of the characters that follow the address, in base64."""
    characters = iter(_from_base64(hidden))
    runs = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

    def restored(mark: re.Match[str]) -> str:
        length = runs.index(mark[1]) + 2 if mark[1] else 1
        return "".join(next(characters, "") for _ in range(length))

    return re.sub(r"\*(?:\*([A-Za-z0-9_-]))?", restored, address)


# Each wrapper's pattern, and what makes the wrapped address of its groups.
_DECODERS: dict[str, Callable[..., str]] = {
    **{rf"{prefix}(.+)": str for prefix in hosts.PREFIXES},
    **{
        rf"{page}\?(?:[^&]*&)*?{name}=([^&#]+)": unquote
        for page, names in hosts.REDIRECTS.items()
        for name in names.split()
    },
    r"([\w-]+)\.translate\.goog([/?].*|$)": _from_translator,
    r"webcache\.googleusercontent\.com/search\?(?:[^&]*&)*?q=cache(?::|%3A)"
    r"(?:[\w-]{12}(?::|%3A))?([^&+]+)": unquote,
    r"r\.search\.yahoo\.com/(?:[^/]*/)*?RU=([^/]+)": unquote,
    r"(?:www\.)?bing\.com/ck/a\?(?:[^&]*&)*?u=a1([\w-]+)": _from_base64,
    r"urldefense(?:\.proofpoint)?\.com/v2/url\?(?:[^&]*&)*?u=([^&]+)": lambda text: unquote(
        text.replace("-", "%").replace("_", "/")
    ),
    r"urldefense(?:\.proofpoint)?\.(?:com|us)/v3/__(.+?)__;([\w-]*)": _from_proofpoint,
}
_WRAPPERS = [(re.compile(pattern, re.I), decode) for pattern, decode in _DECODERS.items()]
# Few addresses have a wrapper, and one pattern tells that sooner than each in turn.
_ANY_WRAPPER = re.compile("|".join(_DECODERS), re.I)


def normal_url(text: str) -> str | None:
    """A web address without its wrappers, tracking parameters, credentials and anchor."""
    # Every name and title is asked about, and an address has a scheme or a dot in its host.
    if not ((":" in text and "/" in text) or _DOTTED.search(text)):
        return None
    if (plain := _PLAIN.fullmatch(text)) and not _ANY_WRAPPER.match(text, plain.start(1)):
        return text
    # Mail programs put an address in angle brackets.
    if bracketed := _BRACKETED.fullmatch(text := text.strip()):
        text = bracketed[1]
    for _ in range(_MOST_WRAPPERS):
        url = _tidied(text)
        # Tidying sorts a wrapped address's parameters, but a port or a login can hide a wrapper.
        if not (wrapped := _inside(text) or (url and url != text and _inside(url))):
            return url
        text = wrapped
    return None


def _inside(text: str) -> str | None:
    """The address that this one wraps, by the first wrapper that fits."""
    start = scheme.end() if (scheme := _SCHEME.match(text)) else 0
    for pattern, decode in _WRAPPERS if _ANY_WRAPPER.match(text, start) else ():
        if match := pattern.match(text, start):
            inner = decode(*match.groups()).strip()
            if scheme_inside := _SCHEME.match(inner):
                inner = f"{scheme_inside[0].rstrip('/')}//{inner[scheme_inside.end() :]}"
            elif _HOST_FIRST.match(inner):
                inner = "https://" + inner
            if _tidied(inner):
                return inner
    return None


def _tidied(text: str) -> str | None:
    text = "https://" + text if text[:4].lower() == "www." else text
    if ":" not in text:
        return None
    try:
        parts = urlsplit(text)
        host = _USUAL_PORT.sub("", parts.netloc.rpartition("@")[2].lower())
        # A login can make a broken or missing host look whole.
        has_host = bool(urlsplit("//" + host).hostname)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not has_host or " " in parts.netloc:
        return None
    kept = [p for p in parts.query.split("&") if p and not _TRACKING.fullmatch(p.split("=")[0])]
    query = "?" + "&".join(sorted(kept)) if kept else ""
    route = "#" + parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return f"{parts.scheme}://{host}{parts.path}{query}{route}"


def site_name(url: str) -> str:
    """The host of an address in normal form, without the mark of an edition, such as `www`."""
    return _EDITION.sub("", re.split(r"[/?#]", url.partition("://")[2], maxsplit=1)[0])


def post_key(url: str) -> str | None:
    """What all the addresses of one post or video have in common, if this is one."""
    address = url.partition("://")[2]
    found = ((pattern.match(address), key) for pattern, key in (_POSTS if address else ()))
    return next((key.format(*match.groups()) for match, key in found if match), None)


def url_key(url: str) -> str:
    """What two addresses of one page have in common, in its mobile and AMP editions too."""
    if not url:
        return ""
    if key := post_key(url):
        return key
    address, _, query = url.partition("://")[2].partition("?")
    host, slash, path = address.partition("/")
    page = _EDITION.sub("", host) + _AMP_PATH.sub("", (slash + path).rstrip("/"))
    query = "&".join(each for each in query.split("&") if not _AMP_PARAMETER.fullmatch(each))
    return unquote(f"{page}?{query}" if query else page)
