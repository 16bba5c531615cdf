"""A DOI in one spelling, however an export, a typesetter or a link has changed it.

Verdicts and look-up keys depend on these functions, so changing them changes the rules.
"""

import html
import re
from urllib.parse import unquote

# Patterns for a DOI's registrant, which a slash follows, and for a whole DOI.
DOI_PREFIX = r"10\.\d{4,9}"
DOI = rf"{DOI_PREFIX}/\S+"

_PREFIX = re.compile(DOI_PREFIX)
_STARTS_AN_ESCAPE = re.compile(r"[\\{}$&%]")
_LATEX = {
    "textunderscore": "_", "textendash": "-", "textemdash": "-", "textless": "<",
    "textgreater": ">", "textasciitilde": "~", "textbackslash": "\\", "slash": "/",
    "url": "", "doi": "",
}  # fmt: skip
_MACRO = re.compile(rf"\\({'|'.join(_LATEX)}) ?")
_ESCAPING = re.compile(r"\\+(?=[_%&#~/()\[\]<>])|\\-|[{}]|\$(?=[<>])|(?<=[<>])\$")
_ENTITY = re.compile(r"&(?:amp;)?(?:lt|gt|amp|[nm]dash|#\d{2,5}|#x[0-9a-f]{2,4});", re.I)
# Each kind of dash, and the characters that have no width.
_TYPESET = str.maketrans("‐‑‒–—―−﹣－", "-" * 9, "\xad\u200b\u200c\u200d\u2060\ufeff")
# bioRxiv and medRxiv add a version and a view in their links, but register one DOI.
_LINKED_VERSION = re.compile(r"^(10\.(?:1101|64898)/[\d.]+)v\d+(?:[.+][a-z.+-]*)?$")
# The registrants that give each version a DOI: what all versions share, and what follows it.
_VERSIONS = {
    r"1002/14651858\.[a-z]{2}\d+": r"\.pub\d+",  # Cochrane
    r"12688/[a-z0-9]+\.\d+": r"\.\d+",  # F1000Research and its kin
    r"7554/elife\.\d+": r"\.[1-9]\d?",  # eLife's reviewed preprints
    r"(?:17632|32388)/[a-z0-9]+": r"\.\d+",  # Mendeley Data, Qeios
    r"(?:21203|22541|17504)/.+": r"/v\d+",  # Research Square, Authorea, protocols.io
    # Figshare, Preprints.org, TechRxiv, ChemRxiv, Cambridge Open Engage, ScienceOpen, ICPSR, Sage
    r"(?:6084|20944|36227|26434|33774|14293|3886|31124)/.+": r"[./-]v\d+",
    r"\d+/osf\.io/[a-z0-9]+": r"_v\d+",  # OSF's preprint servers
    r"7287/peerj\.preprints\.\d+": r"v\d+",
}
_VERSIONED = re.compile("|".join(rf"(10\.{work}){end}" for work, end in _VERSIONS.items()))


def with_plain_dois(text: str) -> str:
    """A text that holds a DOI, without LaTeX, HTML's entities and typeset dashes."""
    if (text.isascii() and not _STARTS_AN_ESCAPE.search(text)) or not _PREFIX.search(text):
        return text
    text = _ENTITY.sub(lambda entity: html.unescape(html.unescape(entity[0])), text)
    text = _ESCAPING.sub("", _MACRO.sub(lambda macro: _LATEX[macro[1]], text))
    return re.sub(rf"^([^/]*?{DOI_PREFIX})%2[fF]", r"\1/", text).translate(_TYPESET)


def plain_doi(doi: str) -> str:
    """A DOI as it is registered: in lower case, unescaped, and without a sentence's punctuation."""
    if "%" in doi:
        # A link that stood inside another was escaped twice.
        doi = "".join(with_plain_dois(unquote(unquote(doi))).split())
    doi = doi.lower().rstrip(".,;。，；、")
    doi = doi[:-1] if doi.endswith(")") and doi.count(")") > doi.count("(") else doi
    return _LINKED_VERSION.sub(r"\1", doi)


def without_version(doi: str) -> str:
    """What the DOIs of a work's versions have in common. It may not be registered itself."""
    return next(filter(None, found.groups())) if (found := _VERSIONED.fullmatch(doi)) else doi


def are_versions(one: str | None, other: str | None) -> bool:
    """Whether these are the DOIs of two versions of one work."""
    return bool(one and other and one != other and without_version(one) == without_version(other))
