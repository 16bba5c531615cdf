"""Whether two passages with the same characters, but other spaces and hyphens, say the same.

Verdicts depend on this module, so a change to what it accepts is a change of rules.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_HYPHENS = "-‐‑\u00ad"
_DASHES = "‒–—―−⁻₋﹣－"
_RAISED = frozenset("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
_THIN_SPACES = ("\u2009", "\u202f")
_LINE_END_HYPHEN = re.compile(rf"[{_HYPHENS}][^\S\r\n]*[\r\n]\s*")

# Joined to the next word, these often make another word: "no table", "in significant".
_JOINING_WORDS = frozenset(
    """a ab am an anti any are as at be by can counter de dis do end every for go he her here i il
    im in ir is it may me mis no non nor not now of off on or out over re set she so some the there
    to un under up us we where with""".split()  # noqa: SIM905
)
_JOINING_ENDINGS = frozenset({"able", "less"})
# No word of another meaning ends in one of these, so "ofthe" can only be two words.
_SEPARATE_WORDS = frozenset({"the", "that", "this", "which", "was", "were", "from"})
# "Re-sign" is not "resign", and "un-ionized" is not "unionized".
_HYPHENATED_PREFIXES = frozenset({"re", "un"})
# How the names of their characters begin.
_UNSPACED_SCRIPTS = (
    *("CJK", "IDEOGRAPHIC", "BOPOMOFO", "HIRAGANA", "KATAKANA", "HALFWIDTH", "COMBINING KATAKANA"),
    *("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN", "TAI ", "NEW TAI", "YI ", "JAVANESE"),
    *("BALINESE", "VARIATION"),
)
_SHORTEST_COMPOUND = 7
_SHORTEST_RUN_OF_WORDS = 12


class Gap(NamedTuple):
    """What stands between two characters that are neither spaces nor dashes."""

    written: str
    is_raised: bool

    @classmethod
    def between(cls, before: str, written: str, after: str) -> "Gap":
        starts_raised = before not in _RAISED and not _RAISED.isdisjoint(written + after)
        return cls(written, starts_raised or "^" in written)

    @property
    def shape(self) -> str:
        """The gap as `-` for dashes and a space for white space, such as `- ` or ` - `."""
        marks = "".join(
            " " if char.isspace() else "-" if char in _HYPHENS + _DASHES else ""
            for char in self.written.replace("\u00ad", "")
        )
        return "" if self.written.startswith("\u00ad") else re.sub(r"(.)\1+", r"\1", marks)

    @property
    def is_hyphen(self) -> bool:
        """Whether it may lie within a word. A line's end leaves a space after a hyphen."""
        return self.shape in ("-", "- ") and self.written[0] in _HYPHENS

    @property
    def ends_line(self) -> bool:
        return bool(_LINE_END_HYPHEN.fullmatch(self.written))

    @property
    def parts_words(self) -> bool:
        return bool(self.shape) and not self.is_hyphen


def say_the_same(chars: str, one: Sequence[Gap], other: Sequence[Gap]) -> bool:
    """Whether two spacings of `chars` agree. Gap `n` stands before character `n`."""
    runs = list(_words_spaced_otherwise(chars, one, other))
    # Where spaces were plainly lost, the passage cannot show that two words are one.
    lost_spaces = {side for side, words in runs if are_run_together(words[side is None :])}
    return all(side in lost_spaces or _is_harmless(side, words) for side, words in runs) and all(
        _gaps_agree(chars, at, one[at], other[at], bool(lost_spaces))
        for at in range(1, len(chars))
        if one[at] != other[at]
    )


def are_run_together(words: Sequence[str]) -> bool:
    """Whether these are too many words to make another word when joined."""
    letters = sum(map(len, words))
    return len(words) > 2 and (letters >= _SHORTEST_RUN_OF_WORDS or letters == len(words))


def _words_spaced_otherwise(
    chars: str, one: Sequence[Gap], other: Sequence[Gap]
) -> Iterator[tuple[int | None, list[str]]]:
    """Each run of letters that one side divides into words and the other joins.

    With the words comes the side that joins them, 0 or 1, or None if each joins some.
    """
    start, cuts, sides = 0, list[int](), set[int]()
    for at in range(1, len(chars) + 1):
        if at < len(chars) and is_spaced_letter(chars[at - 1]) and is_spaced_letter(chars[at]):
            first, second = one[at], other[at]
            if (first.parts_words and not second.shape) or (second.parts_words and not first.shape):
                cuts.append(at)
                sides.add(int(first.parts_words))
                continue
            if not (first.shape and second.shape) or first.ends_line or second.ends_line:
                continue
        if cuts:
            words = [chars[a:b] for a, b in pairwise([start, *cuts, at])]
            yield sides.pop() if len(sides) == 1 else None, words
        start, cuts, sides = at, [], set()


def is_spaced_letter(char: str) -> bool:
    """Whether it is a letter, or a mark on one, of a script that puts spaces between words."""
    is_letter = unicodedata.category(char)[0] in "LM"
    return is_letter and not unicodedata.name(char, "").startswith(_UNSPACED_SCRIPTS)


def _is_harmless(side: int | None, words: list[str]) -> bool:
    """Whether the words mean the same when joined, as "data set" and "signi ficant" do."""
    if side is None:
        return False
    for first, second in pairwise(words):
        if second in _SEPARATE_WORDS or (first[-1].islower() and second[0].isupper()):
            continue
        if first.lower() in _JOINING_WORDS or second in _JOINING_ENDINGS:
            return False
        if len(first + second) < _SHORTEST_COMPOUND and min(len(first), len(second)) > 2:
            return False
    return True


def _gaps_agree(chars: str, at: int, one: Gap, other: Gap, lost_spaces: bool) -> bool:
    before, after = chars[at - 1], chars[at]
    shapes = {one.shape, other.shape}
    dashed = {"-" in shape for shape in shapes}
    if after.isdigit() or (after in ".," and chars[at + 1 : at + 2].isdigit()):
        if before.isdigit() and one.is_raised != other.is_raised:
            return False
        if len(shapes) == 1:
            return True
        if len(dashed) > 1:
            return False
        if dashed == {True}:
            # " -3" is a sign, which "2-3" and "so - 3" are not.
            is_minus = "−" in one.written + other.written and not before.isdigit()
            return (
                " -" not in shapes
                or not before.isalnum()
                or is_minus
                or (lost_spaces and before.isalpha())
            )
        return _may_space_before_figure(chars, at, one, other)
    if len(dashed) == 1 or one.ends_line or other.ends_line:
        return True
    hyphen, plain = (one, other) if "-" in one.shape else (other, one)
    if not (before.isalnum() and after.isalpha()):
        return False
    if plain.shape:
        # In "CD4- cells", it is a sign.
        return hyphen.shape != "- " and "−" not in hyphen.written
    prefix = chars[max(at - 2, 0) : at].lower()
    return hyphen.shape == "- " or prefix not in _HYPHENATED_PREFIXES


def _may_space_before_figure(chars: str, at: int, one: Gap, other: Gap) -> bool:
    """Whether a space here leaves the figures as they are: "1 5" is not "15", nor "1. 5" "1.5"."""
    before = chars[at - 1]
    if before.isdigit():
        groups_thousands = one.written + other.written in _THIN_SPACES
        return groups_thousands and bool(re.match(r"\d{3}", chars[at : at + 3]))
    if before in ".,":
        return (
            at > 1
            and not chars[at - 2].isdigit()
            and (before == "," or chars[at - 2].isalpha() or chars[at - 2] in ")]\"'")
        )
    return chars[at] != "." or not before.isalpha()
