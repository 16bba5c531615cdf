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
    r"(?:(?: to| for| of| on| regarding| zu| à| a)? ?[:\[\]—]|(?: to)? [\"“‘'–-]|\.?$|\. "
    r"| for [^,]{1,40} et al\b| of [\"“‘](?-i:[A-Z]).*[\"”’](?:\.?$|,? (?:[(\[]|by )))"
    r"|^\W{0,3}(?:department of error|(?:撤稿|更正|勘误)(?:声明|启事|通知)?)(?:\.?$|[:：])"
    rf"|[:.] {_NOTICE} (?:to|of) [^:]{{1,60}} \(\d{{4}}\)\.?$"
    r"|^\W{0,3}(?:erratum|corrigendum|(?:retraction|withdrawal) not(?:ic)?e) (?:to|for)\b"
    r"|[:.] (?:erratum|corrigendum|retraction(?: notice)?)\.?$"
    r"|\((?:retraction of )?vol\.? \d+, pg\.? \w+, \d{4}\)$",
    re.I,
)
_NOTICE_TYPE = re.compile(
    rf"(?:^|[;|,]) ?(?:published )?{_NOTICE}(?: of publication| notice)? ?(?:$|[;|,])", re.I
)
# The kind that says that a document is a paper, whatever its title.
RESEARCH_ARTICLE = "research article"
_MAY_BE_A_SUBJECT = re.compile(r"(?:retraction|correction) ?[:—–-]|[^:]+: retraction\.?$", re.I)
# How the abstract of a notice speaks of the paper that it is about.
_OF_ANOTHER_PAPER = re.compile(
    r"\b(?:this (?:corrects|retracts)|(?:has|have) been (?:retracted|corrected|withdrawn)"
    r"|original(?:ly published)? (?:article|version|publication|paper)|published (?:version|online)"
    r"|(?:wish|like) to (?:retract|correct|make)|regrets?|apologi[sz]e|in the published|errat"
    r"|(?:above|following) (?:article|paper)|(?:incorrect|inadvertent)ly|doi\b)",
    re.I,
)
_SHORTEST_ABSTRACT = 300


def only_looks_like_a_notice(title: str, abstract: str, *, is_typed_as_paper: bool) -> bool:
    """Whether "Retraction: …" is a paper's subject, as its type or an abstract of its own shows."""
    has_own = len(abstract) >= _SHORTEST_ABSTRACT
    return bool(
        _MAY_BE_A_SUBJECT.match(title)
        and is_a_notice(title, "")
        and (is_typed_as_paper or has_own)
        and not _OF_ANOTHER_PAPER.search(abstract)
    )


@lru_cache(maxsize=100_000)
def is_a_notice(title: str, kind: str) -> bool:
    """Whether a document is itself a notice of a retraction, a correction or a concern."""
    is_titled = _NOTICE_TITLE.search(title) and not re.match(r"(?i)\W*retracted\b", title)
    return bool((is_titled and RESEARCH_ARTICLE not in kind.lower()) or _NOTICE_TYPE.search(kind))
