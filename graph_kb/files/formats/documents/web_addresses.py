"""Where a web page says that it is: its own address, or failing that one of its site's."""

import re
from collections.abc import Iterable
from typing import Any

from graph_kb.files.values.names import Author
from graph_kb.files.values.origins import source_at
from graph_kb.text.addresses import normal_url, site_name

# The comments that browsers, SingleFile and HTTrack put at the top of a page that they save.
_SAVED_FROM = re.compile(
    r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: |Mirrored from )"
    r"(\S+?)(?:\s|-->)"
)
_OPENING = 4096
_ON_ITS_SITE = (
    "//base/@href",
    "//*[self::link or self::a][@rel='home']/@href",
    "//link[@rel='alternate'][@hreflang]/@href",
    "//link[@rel='amphtml' or @rel='shortlink' or @rel='pingback' or @rel='EditURI']/@href",
    "//link[@rel='alternate'][contains(@type, 'rss') or contains(@type, 'atom')]/@href",
)
# What a site's software writes before anyone has set its address.
_UNSET = re.compile(r"localhost|[\d.]+|(?:your|my)-?(?:domain|site|website)\.com")


def saved_from(markup: str) -> str:
    found = _SAVED_FROM.search(markup[:_OPENING])
    return "" if not found else found[1] if ":" in found[1] else f"//{found[1]}"


def first_address(written: Iterable[str]) -> str | None:
    """The first that is an address on the web. One that starts with `//` is."""
    links = (re.sub("^//", "https://", each.strip()) for each in written)
    urls = filter(None, map(normal_url, links))
    return next((url for url in urls if not _UNSET.fullmatch(site_name(url))), None)


def site_of(page: Any, others: Iterable[str]) -> Author | None:
    """The site of a page that has no address of its own. `others` are more of the site's."""
    links = [*others, *(link for path in _ON_ITS_SITE for link in page.xpath(path))]
    urls = filter(None, (first_address([link]) for link in links))
    return next(filter(None, map(source_at, urls)), None)
