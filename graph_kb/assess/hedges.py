"""Wording that makes a claim a hypothesis."""

import re

_HEDGE = re.compile(
    r"\b(?:may|might|maybe|perhaps|possibly|probably|presumably|conceivably|potentially"
    r"|could\s+(?:be|have)|(?:seems?|appears?)\s+to|it\s+is\s+(?:possible|plausible)\s+that)\b",
    re.IGNORECASE,
)
_DATE_AFTER = re.compile(r"[\s,.]*\d")
_DATE_BEFORE = re.compile(
    r"\b(?:in|of|since|until|by|from|during|last|next|early|late|mid)[\s-]+$", re.IGNORECASE
)
_NOUN_BEFORE = re.compile(r"\b(?:the|its|their|his|her|military)\s+$", re.IGNORECASE)


def hedge_in(text: str) -> str | None:
    """The first hedging word, if there is one."""
    for match in _HEDGE.finditer(text):
        word, before = match[0], text[max(0, match.start() - 20) : match.start()]
        if word.lower() == "may":
            is_name = word == "May" and not text.istitle()
            if is_name or _DATE_AFTER.match(text, match.end()) or _DATE_BEFORE.search(before):
                continue
        elif word.lower() == "might" and _NOUN_BEFORE.search(before):
            continue
        return word
    return None
