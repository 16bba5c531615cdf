"""Turns English into comparable words, with contractions, numbers and dates in one form."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from graph_kb.text import lexicon

NEGATIONS = frozenset({"not", "never", "no"})

_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "shan't": "shall not",
}
_ENDINGS = {"n't": " not", "'re": " are", "'ve": " have", "'ll": " will", "'m": " am"}
_CONTRACTED = re.compile(
    r"\b(?:can't|cannot|won't|shan't)\b|(?<=\w)(?:n't|'re|'ve|'ll|'m)\b|\b(it|there|that)'s\b",
    re.IGNORECASE,
)
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(lexicon.MONTHS, 1)}
_MONTH = rf"(?P<month>{'|'.join(f'{m[:3]}(?:{m[3:]})?' for m in lexicon.MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = [
    re.compile(rf"\b{pattern},? (?P<year>\d{{4}})\b", re.IGNORECASE)
    for pattern in (rf"{_DAY} (?:of )?{_MONTH}", rf"{_MONTH} {_DAY}", rf"{_MONTH}(?P<day>)")
]
_YEAR = re.compile(r"\d{4}")
# A web address, with or without its scheme, up to any punctuation that follows it.
_LINK = r"(?i:https?://|www\.|(?<![\w.-])(?:[\w-]++\.)++[a-z]{2,}/)[^\s<>\"]*[\w/]"
_TOKEN = re.compile(
    rf"(?P<link>{_LINK})"
    r"|\d{4}-\d\d(?:-\d\d)?(?!\w)"
    r"|(?P<number>(?:(?<![\w%])-)?(?:\d{1,3}(?:,\d{3})+|\d+|(?<!\w)(?=\.\d))(?:\.\d+)?)(?!\w)"
    r"|\w+(?:'\w+)?|[^\w\s\"'().:!\[\]-]"
)
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "−": "-", "–": "-", "—": ","})
_INFLECTION = re.compile(r"(?:.?ed|.?ing|e?s|ie[sd]|[dey]|'s|ent)?")
_LINK_MARK = "link:"
_stemming = threading.Lock()


class Word(NamedTuple):
    """A word or figure. `text` is its lower-case spelling, and all its forms share a `stem`."""

    text: str
    stem: str

    @property
    def is_figure(self) -> bool:
        """Whether it is a number or a date."""
        return self.stem.lstrip("-")[:1].isdigit()

    @property
    def is_link(self) -> bool:
        return self.stem.startswith(_LINK_MARK)

    @property
    def is_past(self) -> bool:
        return self.text in lexicon.PAST_FORMS or (
            self.text.endswith("ed") and self.text not in lexicon.NOT_PAST
        )

    def is_form_of(self, other: "Word") -> bool:
        """Whether two words are inflections of one word.

        An equal stem is not enough: "responsive" and "responsible" share one.
        """
        if self.stem != other.stem or self.is_figure or self.stem in ("have", "percent"):
            return self.stem == other.stem
        forms = [lexicon.PAST_FORMS.get(each.text, each.text) for each in (self, other)]
        shared = sum(takewhile(bool, map(str.__eq__, *forms)))
        return all(_INFLECTION.fullmatch(form[shared:]) for form in forms)


@cache
def _stemmer() -> Any:
    # The package's own entry point would import every language.
    from snowballstemmer.english_stemmer import EnglishStemmer

    return EnglishStemmer()


@lru_cache(maxsize=100_000)
def word(text: str) -> Word:
    if text in lexicon.NUMBER_WORDS:
        return Word(text, lexicon.NUMBER_WORDS[text])
    if text == "%":
        return word("percent")
    if not text.replace("'", "").isalpha():
        return Word(text, text)
    with _stemming:
        return Word(text, _stemmer().stemWord(lexicon.PAST_FORMS.get(text, text)))


def _expanded(match: re.Match[str]) -> str:
    text = match[0].lower()
    return f"{match[1]} is" if match[1] else _CONTRACTIONS.get(text) or _ENDINGS[text]


def _iso_date(match: re.Match[str]) -> str:
    month = f"{match['year']}-{_MONTH_NUMBERS[match['month'][:3].casefold()]:02}"
    return f"{month}-{int(match['day']):02}" if match["day"] else month


def _number(text: str, is_share: bool) -> str:
    """A number in one spelling.

    Trailing zeros are dropped from a percentage (2.50% is 2.5%), but not from 3.10, which may be a
    version.
    """
    whole, _, fraction = text.replace(",", "").partition(".")
    whole = whole if whole.strip("-") else f"{whole}0"
    fraction = fraction.rstrip("0") if is_share or not fraction.strip("0") else fraction
    return f"{whole}.{fraction}".rstrip(".")


def split_words(text: str) -> list[Word]:
    """The words, figures, links and symbols of a text, with its commas and question marks."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    text = _CONTRACTED.sub(_expanded, text).replace("per cent", "percent")
    if _YEAR.search(text):
        for pattern in _DATES:
            text = pattern.sub(_iso_date, text)
    words = []
    for match in _TOKEN.finditer(text):
        if match["link"]:
            words.append(Word(match[0].casefold(), _LINK_MARK + match[0]))
        elif match["number"]:
            is_share = text[match.end() : match.end() + 9].lstrip().startswith(("%", "percent"))
            words.append(Word(match[0], _number(match[0], is_share)))
        elif match[0] in ("A", "May") and words:
            # "Drug A" and "in May" name things: neither is an article or a modal verb.
            words.append(Word(match[0], match[0]))
        else:
            words.append(word(match[0].casefold()))
    return words


def _opposites(pairs: list[list[str]], stemmed: bool) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for pair in pairs:
        for one, other in (pair, pair[::-1]):
            found.setdefault(word(one).stem if stemmed else one, set()).add(word(other).stem)
    return found


@cache
def opposite_verbs() -> dict[str, set[str]]:
    """From a verb's stem to the stems of its opposites."""
    return _opposites([*lexicon.OPPOSITE_VERBS, ["depend", "independent"]], stemmed=True)


@cache
def opposite_qualities() -> dict[str, set[str]]:
    """From an adjective, as written, to the stems of its opposites."""
    return _opposites(lexicon.OPPOSITE_QUALITIES, stemmed=False)
