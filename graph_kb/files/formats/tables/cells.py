"""The values of single cells. Each reader raises a ValueError that names the fix."""

import re
import unicodedata
from collections.abc import Mapping
from typing import cast, get_args

from graph_kb.errors import check_choice
from graph_kb.model.content import SourceKind, Stance
from graph_kb.text.lookups import title_key
from graph_kb.text.placeholders import is_placeholder

_STANCE_WORDS: dict[Stance, str] = {
    "supports": "supports, support, supported, supporting, supportive, for, pro, agree, agrees, "
    "confirms, confirm, confirmed, corroborates, entails, entailment, in favor, in favour, "
    "yes, y, true, positive",
    "refutes": "refutes, refute, refuted, refuting, against, con, contra, disagree, disagrees, "
    "contradicts, contradict, contradiction, opposes, oppose, opposing, disputes, denies, "
    "critical, no, n, false, negative",
    "neutral": "neutral, mentions, mention, inconclusive, unclear, mixed, discusses, discuss, "
    "unrelated, neither, not enough info, not enough information, nei",
}
_SIGNS: dict[str, Stance] = {"+": "supports", "+1": "supports", "-1": "refutes"}
# With any dash, perhaps after a spreadsheet's apostrophe; or in brackets, as accountants write it.
_NEGATIVE = re.compile(r"'?[-−‐‑–—]\s*(\d[\d.]*)|\((\d[\d.]*)\)")
_YES = ("y", "yes", "true", "t", "1", "x", "✓", "✔", "✅", "retracted", "withdrawn")
_NO = ("n", "no", "false", "f", "0", "not retracted")
_NUMBER = re.compile(r"\+?(\d*[.,]?\d+(?:[eE][+-]?\d+)?)\s*(%?)")
_THOUSANDS = re.compile(r"\d{1,3}(?:[,.' \u00a0\u202f]\d{3})+")


def _word_key(word: str) -> str:
    # Signs matter here: 1 and -1 are not one word.
    word = word.strip()
    if negative := _NEGATIVE.fullmatch(word):
        return f"-{negative[1] or negative[2]}"
    return word if re.fullmatch(r"[+-]?[\d.]*", word) else title_key(word) or word


def stance_words(more: Mapping[str, str]) -> dict[str, Stance]:
    """The stance that each word means: the usual words, and the user's own."""
    words = {word: stance for stance, all in _STANCE_WORDS.items() for word in all.split(", ")}
    for stance in more.values():
        check_choice(stance, get_args(Stance), "a stance")
    return _SIGNS | words | {_word_key(word): cast(Stance, s) for word, s in more.items()}


def stance_of(cell: str, words: Mapping[str, Stance]) -> Stance | None:
    return words.get(_word_key(cell))


def read_stance(cell: str, words: Mapping[str, Stance]) -> Stance:
    if not cell:
        raise ValueError("the cell is empty; write supports, refutes or neutral")
    if not (stance := stance_of(cell, words)):
        raise ValueError(
            f"{cell[:60]!r} is not a known stance; write supports, refutes or neutral, "
            f"or say what it means with --word {cell[:60] + '=STANCE'!r}"
        )
    return stance


def number_of(cell: str) -> float | None:
    """A number that is not negative, with a percentage as a fraction."""
    number = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell[:60]))
    return float(number[1].replace(",", ".")) / (100 if number[2] else 1) if number else None


def read_strength(cell: str) -> float:
    if (value := number_of(cell)) is None or value > 1:
        raise ValueError(
            f"{cell[:60]!r} is not a strength; write a number from 0 to 1, "
            "or leave the column unread with --map strength="
        )
    return round(value, 12)


def read_offset(cell: str) -> int:
    digits = re.sub(r"\D", "", cell) if _THOUSANDS.fullmatch(cell) else re.sub(r"[.,]0+$", "", cell)
    if not digits.isdecimal() or len(digits) > 18:
        raise ValueError(
            f"{cell[:60]!r} is not an offset; write a whole number, "
            "or leave both columns unread with --map start= --map end="
        )
    return int(digits)


def is_yes(cell: str) -> bool:
    return (title_key(cell) or cell) in _YES


def read_flag(cell: str) -> bool:
    if (title_key(cell) or cell) not in (*_YES, *_NO):
        raise ValueError(f"{cell[:60]!r} is neither yes nor no; write one of them")
    return is_yes(cell)


def _kind_key(cell: str) -> str:
    return title_key(cell).replace("organisation", "organization")


def is_source_kind(cell: str) -> bool:
    return _kind_key(cell) in get_args(SourceKind)


def read_source_kind(cell: str) -> SourceKind:
    if not is_source_kind(cell):
        kinds = ", ".join(get_args(SourceKind))
        raise ValueError(
            f"{cell[:60]!r} is not a kind of source; write one of {kinds}, "
            "or leave the column unread with --map source_kind="
        )
    return cast(SourceKind, _kind_key(cell))


def without_thousands(cell: str) -> str:
    """A whole number that a spreadsheet has grouped, as its digits. Any other cell as it is."""
    return re.sub(r"\D", "", cell) if _THOUSANDS.fullmatch(cell) else cell


def read_key(cell: str) -> str:
    """A row's id. Spreadsheets turn 7 into 7.0."""
    return re.sub(r"^(\d+)\.0$", r"\1", " ".join(cell.split()))


def listed_in(cell: str) -> list[str]:
    """The keys or names in a cell, split at semicolons if it has any, and else at commas."""
    pieces = re.split(r"[;|\n]" if re.search(r"[;|\n]", cell) else ",", cell)
    return [read_key(piece) for piece in pieces if not is_placeholder(piece.strip())]
