"""What people and databases write where they have no value, or no author.

Verdicts depend on these functions, so changing them changes the rules.
"""

import re
from functools import lru_cache

from graph_kb.text import name_words as words
from graph_kb.text.lookups import title_key
from graph_kb.text.plain_names import (
    LONGEST,
    are_degrees,
    is_ordinary,
    is_role,
    plain_name,
    without_remarks,
)
from graph_kb.text.runs import plain_letters, words_of

_UNREPORTED = re.compile(
    r"[(\[]?(?:n[./]? ?r\.?|unreported"
    r"|(?:not|none)[ _-](?:reported|stated|given|specified|mentioned|provided|described))[.)\]*]?",
    re.I,
)
_DASHES_AND_DOTS = " \t\n-–—_.…?/,;"


def is_unreported(text: str) -> bool:
    """Whether it is a reviewer's "NR" or "not reported". Unlike "none", that is never a value."""
    return bool(_UNREPORTED.fullmatch(text))


def is_placeholder(text: str) -> bool:
    """Whether a cell only says that it has no value, as "n/a" does."""
    if not text.strip(_DASHES_AND_DOTS) or is_unreported(text.strip()):
        return True
    is_a_name = text in ("Na", "Nan", "ET Al")
    return len(text) < 20 and title_key(text) in words.NO_VALUE and not is_a_name


@lru_cache(maxsize=100_000)
def is_nobody(name: str) -> bool:
    """Whether what stands in an author's place is only a placeholder, a role or degrees."""
    if is_ordinary(name):
        return False
    if len(name) > LONGEST or re.search(r"@|\w\w\.[a-z]{2}", name):
        # An account or a site is a name, whatever its words.
        return False
    if name.casefold() in words.NO_AUTHOR or not (plain := plain_name(name)).strip("[]()'\" "):
        return True
    # An earlier release took the initials in a printed list, `['Fox, A.']`, for an author.
    if re.fullmatch(r"(?:[A-Z]\.[ -]?)+['\"]\]?", name):
        return True
    # Two capitals alone, such as "MD", may be how notes name a speaker.
    untitled = ",".join(each for each in plain.split(",") if not is_role(each, words.JOBS))
    if is_role(plain) or (are_degrees(untitled) and len(untitled.replace(".", "")) > 2):
        return True
    # "Anonymous (2019)" is nobody, but "Anonymous (nurse 2)" is one of several informants.
    return says_absent(plain) or (
        bool(re.search(r"\(\d{4}\w?\)$", plain)) and says_absent(without_remarks(plain))
    )


def says_absent(text: str) -> bool:
    """Whether it is a placeholder, or words such as "[No author name available]"."""
    if is_placeholder(text) or text.strip("[]()").casefold() in words.NO_AUTHOR:
        return True
    # A placeholder for each of a name's two parts.
    if re.fullmatch(r"(N/?A|NR|NULL|null|nan|NaN),? \1", text):
        return True
    own = set(words_of(plain_letters(text).lower().replace("(s)", "").replace("co-", "co")))
    said = own - words.AUTHORSHIP
    if said <= words.NEGATIONS:
        return bool(said) and said != own
    # Añón is a family name.
    return said <= words.ABSENT | words.NEGATIONS and "ñ" not in text.lower()
