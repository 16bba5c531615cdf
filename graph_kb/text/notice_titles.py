"""Whether a document is itself a publisher's notice, by its title or its kind.

Verdicts depend on it, so a change to what it finds is a change of rules.
"""

import re
from functools import lru_cache

REPLACED = r"retract(?:ed|ion)? ?(?:and|&) ?(?:replace(?:d|ment)?|republi(?:shed|cation))"
_NOTICE = (
    rf"(?:{REPLACED}|(?:partial )?retraction|correction|erratum|errata|corrigendum|corrigenda"
    r"|withdrawal(?= notice)|expression of concern)"
)
# "Correction of low sodium" and "Retraction of the gums" are subjects, so a notice needs its
# punctuation. "for … et al" is PNAS's form, and the last line is that of Web of Science.
_NOTICE_TITLE = re.compile(
    rf"^\W{{0,3}}(?:(?:notice|statement) of |(?:author|publisher|editorial)(?:'s|’s)? )?{_NOTICE}"
    r"(?: notice| note| statement)?"
    r"(?:(?: to| for| of| on| regarding)? ?[:\[\]—]|(?: to)? [\"“‘'–-]|\.?$|\. "
    r"| for [^,]{1,40} et al\b)"
    r"|^\W{0,3}(?:erratum|corrigendum|(?:retraction|withdrawal) not(?:ic)?e) (?:to|for)\b"
    r"|[:.] (?:erratum|corrigendum|retraction notice)\.?$"
    r"|\((?:retraction of )?vol\.? \d+, pg\.? \w+, \d{4}\)$",
    re.I,
)
_NOTICE_TYPE = re.compile(
    rf"(?:^|[;|,]) ?(?:published )?{_NOTICE}(?: of publication| notice)? ?(?:$|[;|,])", re.I
)


@lru_cache(maxsize=100_000)
def is_a_notice(title: str, kind: str) -> bool:
    """Whether a document is itself a notice of a retraction, a correction or a concern."""
    is_titled = _NOTICE_TITLE.search(title) and not re.match(r"(?i)\W*retracted\b", title)
    return bool(is_titled or _NOTICE_TYPE.search(kind))
