"""Whether a quote starts or ends within a word or a figure, as "5 mg" does in "15 mg".

Verdicts depend on this module, so a change to what it finds is a change of rules.
"""

import re
import unicodedata
from functools import lru_cache

from graph_kb.text.spacing import are_run_together, is_spaced_letter

_REACH = 24
# A text is read as one symbol for each kind of character. Letters are `a` or `A`, and digits `9`.
_SYMBOLS = {
    char: symbol
    for symbol, chars in {
        "-": "-‐‑﹣－",
        "–": "–‒",
        "−": "−",
        "+": "+±＋",
        "'": "'’",
        ".": ".．٫",
        ",": ",٬/⁄:·",
        "<": "<>≤≥⩽⩾＜＞",
        "^": "^",
        "²": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻¼½¾⅓⅔",
        "_": "\u00a0\u2009\u202f",
        " ": " \t\r",
        "\n": "\n\f",
        "~": "\u00ad",
        "": "\u200b\u200c\u200d\u2060\ufeff",
    }.items()
    for char in chars
}
_JOINS = (
    r"[aA](?:[-~] *\n *|[-~'])?[aA]",  # non-significant, can't
    r"9(?:[-–−^.,']|\^[-−])?9",  # 15, 1.5, 5-10, 10^6
    r"9_999",  # 1 500, with a narrow space
    r"[aA]-9|9-[aA]",  # COVID-19, 5-year
    r"9[-−+²]",  # CD4+, 10⁶
    r"(?:(?<![aA9])[-–+]|−[ _]?)\$?\.?9",  # -3, -.5, -$5
    # A spaced > with no word before it marks a quotation in mail or Markdown.
    r"(?:<=?|(?<=[aA9][ _])<=?[ _])[-–−]?\.?9",  # <0.05, age >= 65
    r"(?<![aA9.)])\.9",  # .5
    # Beside a longer word, a number is a footnote's, as in "mortality12".
    r"A9|(?<![aA])[aA]{1,3}9|9A(?!a)|9a{1,3}(?![aA])",  # B12, p53, 5mg
    r"NN",  # 十五
)
# The lookahead lets matches overlap.
_JOINED = re.compile(f"(?=({'|'.join(_JOINS)}))")
_NEGATING = ("non", "un", "in", "im", "ir", "dis", "anti")


@lru_cache(maxsize=4096)
def _symbol(char: str) -> str:
    if char in _SYMBOLS:
        return _SYMBOLS[char]
    if char.isdecimal():
        return "9"
    if is_spaced_letter(char):
        return "A" if char.isupper() else "a"
    if char.isnumeric():
        return "N"
    return "$" if unicodedata.category(char) == "Sc" else "?"


def is_within_word(text: str, at: int) -> bool:
    """Whether the characters on both sides of an offset belong to one word or figure."""
    before = "".join(map(_symbol, text[max(at - _REACH, 0) : at]))
    around = before + "".join(map(_symbol, text[at : at + _REACH]))
    return any(join.start(1) < len(before) < join.end(1) for join in _JOINED.finditer(around))


def splits_a_word(text: str, span: tuple[int, int], quote: str) -> bool:
    """Whether the passage that a quote was matched to starts or ends within a word or a figure."""
    start, end = span
    words = quote.split()
    first, last = words[:3], words[-3:]
    # Where the text has lost the quote's spaces, a word may start or end at any letter.
    may_start = (
        are_run_together(first)
        and text.startswith("".join(first), start)
        and text[start - 1 : start].isalpha()
        and text[start : start + 1].isalpha()
        and (first[0] == "the" or not text.endswith(_NEGATING, 0, start))
    )
    may_end = (
        are_run_together(last)
        and text.endswith("".join(last), 0, end)
        and text[end - 1 : end + 1].isalpha()
    )
    return (not may_start and is_within_word(text, start)) or (
        not may_end and is_within_word(text, end)
    )
