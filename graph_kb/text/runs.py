"""A text as plain words, and as runs of them, for finding wording that two texts share."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

CJK = "\u2e80-\u2fdf\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_WORD = re.compile(f"[{CJK}]|[^ {CJK}]+")


class _WordCharacters(dict[int, str]):
    """For `translate`: apostrophes and invisible marks vanish; other punctuation parts words."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)
        if char in "'’‘ʼ" or category == "Cf":
            self[code] = ""
        else:
            self[code] = char if category[0] in "LNM" else " "
        return self[code]


_WORD_CHARACTERS = _WordCharacters()
_ASCII_WORDS = bytes(ord(_WORD_CHARACTERS[code].lower() or " ") for code in range(128)).ljust(256)
# The mark comes first, so that the search skips the text between marks at once.
_INNER_MARKS = re.compile(r"[-‐.,](?<=\w.)(?:(?<=[-‐])\s*\n\s*|(?=\w))")
_UNACCENTED = str.maketrans("øØłŁđĐðÐı", "oOlLdDdDi") | str.maketrans(
    {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe"}
)


def words_of(text: str) -> list[str]:
    """A text's words, in NFKC and case folded, without punctuation. A CJK character is a word."""
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS, delete=b"'").decode().split()
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold().translate(_WORD_CHARACTERS))


def is_cjk(text: str) -> bool:
    """Whether it is all in Chinese, Japanese or Korean script, apart from spaces."""
    return not text.isascii() and bool(re.fullmatch(f"[{CJK}][{CJK}々 ]*", text))


def without_accents(text: str) -> str:
    """The text without combining marks. Stored handles depend on it, so "ø" stays."""
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def plain_letters(text: str) -> str:
    """The text without Latin accents, and with "ø" as "o". Other scripts keep their marks."""
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFKD", text).translate(_UNACCENTED)
    bare = "".join(char for char in decomposed if not "\u0300" <= char <= "\u036f")
    return unicodedata.normalize("NFC", bare)


def joined_words(text: str) -> list[str]:
    """The words of a text, with "long-term" and "U.S." each as one."""
    return words_of(_INNER_MARKS.sub("", text))


def runs_in(words: Sequence[str], length: int) -> Iterator[str]:
    """Every run of `length` consecutive words, in order."""
    if len(words) < length:
        return iter(())
    return map(" ".join, zip(*(islice(words, at, None) for at in range(length)), strict=False))


def word_runs(quote: str, length: int) -> set[str]:
    """A quote's runs, read both ways, since an editor may turn "long-term" into "long term"."""
    readings = map(words_of, {quote, _INNER_MARKS.sub("", quote)})
    return {run for words in readings for run in runs_in(words, length)}
