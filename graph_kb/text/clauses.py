"""Finds the parts of a sentence that it asserts on their own.

"Revenue rose, but costs did not" asserts "revenue rose", and "He denied that revenue rose" does
not. There is no parser, only word order and word lists. A part may begin or end only where the
lists show that the words left out do not deny it, doubt it or merely report it.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from graph_kb.text import lexicon
from graph_kb.text.wording import NEGATIONS, Word, split_words, word


def _stems(text: str) -> frozenset[str]:
    return frozenset(word(each).stem for each in text.split())


_NEGATIVE = NEGATIONS | lexicon.word_set(
    "neither nor none nobody nothing nowhere without hardly scarcely"
)
_REJECTING = _stems(
    "false falsely untrue wrong wrongly incorrect incorrectly mistake mistaken mistakenly error"
    " erroneous myth hoax lie lied fiction fabricated joke rumour rumor misleading misconception"
    " deny refute dispute debunk disprove retract withdraw doubt doubtful unproven unconfirmed ?"
)
_DISTANCING = _stems(
    "if unless whether only except or either suppose assume assumption imagine hypothesis"
    " hypothesize hypothesise hypothetical scenario theory dream forecast predict projection"
    " projected expect hope fear wish plan propose suggest speculate say claim allege allegedly"
    " argue assert insist tell write think believe according reportedly supposedly apparently"
    " may might could would should maybe perhaps possibly probably unlikely contrary provided"
)
# With one of these words, dropping a phrase makes a stronger statement: "no rise in May" does not
# imply "no rise".
_SCOPE_SENSITIVE = _NEGATIVE | lexicon.word_set(
    "all every each any few rarely seldom only most least first last best worst always fail fails"
    " failed lack lacks lacked same similar unchanged"
)
_CONTRASTS = lexicon.word_set("but whereas while although though ;")
_CONNECTIVES = lexicon.word_set(
    "however also moreover furthermore overall thus therefore additionally finally meanwhile"
    " indeed yes no result results conclusion conclusions findings summary addition contrast"
    " similarly likewise notably importantly interestingly"
    " actually anyway btw correction fyi hello hey hi oh ok okay reminder so sorry thanks update"
    " well yeah"
)
_FACTIVE = _stems("find show demonstrate confirm reveal conclude establish")
_INTENDING = lexicon.word_set("to will must can shall")
_ADJUNCTS = lexicon.word_set(
    "in at on during after across among since because thanks due following"
)
_DEGREES = lexicon.word_set(
    "sharply slightly significantly substantially markedly strongly steadily also"
)
_ASIDE = re.compile(r"(\([^()]*\)|\[[^\[\]]*\])")
_BY_THE_WAY = re.compile(r"(?:^|, )by the way(?=[,.!]|$)", re.IGNORECASE)
_PAUSE = re.compile(r":\s|\s[-–]\s|[()]")
_POINTING_BACK = re.compile(
    r"(?:(?:but|however,) )?(?:(?:this|that|it)(?: claim| statement| story| report)?"
    r"(?: is| was|['’]s| turned out| proved)[^.!?]{1,30}|false|wrong|not true)[.!]?$",
    re.IGNORECASE,
)
_TAKING_BACK = re.compile(
    r"(?:(?:no|oh|wait|actually|sorry|ha|haha),? )*"
    r"(?:(?:i['’]m |i am |i was )?(?:just |only )?(?:kidding|joking)|jk|not really"
    r"|(?:scratch|ignore|forget) that|i take (?:that|it) back)\s*(?:[,.!]|$)",
    re.IGNORECASE,
)
_LONGEST_OPENING = 8


class Token(NamedTuple):
    """A word of a sentence, with the punctuation that bears on it."""

    word: Word
    after_pause: bool = False
    # If this word opens brackets that can be skipped, the number of words in them; otherwise 0.
    aside: int = 0
    # Whether those brackets hold a digit or a capital letter.
    opens_note: bool = False

    @property
    def text(self) -> str:
        return self.word.text

    @property
    def key(self) -> str:
        """The form in which it is compared: a figure's value, or a word as it is written.

        Stems would not do, because they hide tense and degree.
        """
        return self.word.stem if self.word.is_figure else self.word.text.replace("%", "percent")


Tokens = Sequence[Token]


def read_tokens(text: str) -> list[Token]:
    """Split a sentence into tokens, leaving out articles and commas."""
    tokens: list[Token] = []
    paused = False
    for number, piece in enumerate(_ASIDE.split(_BY_THE_WAY.sub("", text))):
        first, in_brackets = len(tokens), number % 2 == 1
        words = split_words(_PAUSE.sub(" , ", piece[1:-1] if in_brackets else piece))
        for index, each in enumerate(words):
            is_a_few = each.text == "a" and _text_at(words, index + 1) in ("few", "little")
            if each.text == ",":
                paused = True
            elif each.text not in lexicon.ARTICLES or is_a_few:
                tokens.append(Token(each, paused))
                paused = False
        if in_brackets and tokens[first:] and not _qualifies(tokens[first:]):
            is_note = any(char.isdigit() or char.isupper() for char in piece)
            tokens[first] = tokens[first]._replace(aside=len(tokens) - first, opens_note=is_note)
    return _without_connective(tokens)


def _without_connective(tokens: list[Token]) -> list[Token]:
    """The tokens without an opening "However," or "Oh and", or a closing semicolon."""
    while True:
        word = int(_text_at(tokens, 0) == "in")
        rest = tokens[word + 1 :]
        is_connective = _text_at(tokens, word) in _CONNECTIVES and rest and rest[0].after_pause
        if not (is_connective or (rest and tokens[0].text in ("oh", "and"))):
            break
        tokens = rest
    return tokens[:-1] if len(tokens) > 1 and tokens[-1].text == ";" else tokens


def _contrasts(token: Token) -> bool:
    """Whether a token starts a contrasting clause. "While" does so only after a comma."""
    return token.text in _CONTRASTS and (token.text != "while" or token.after_pause)


def _text_at(words: Sequence[Word] | Tokens, index: int) -> str:
    return words[index].text if 0 <= index < len(words) else ""


def _qualifies(tokens: Tokens) -> bool:
    """Whether these words negate, reject, hedge or merely report the words beside them."""
    return _rejects(tokens) or any(
        token.text in _NEGATIVE or token.word.stem in _DISTANCING for token in tokens
    )


def _rejects(tokens: Tokens) -> bool:
    """Whether these words call something untrue, as "a myth" and "not the case" do."""
    texts = {token.text for token in tokens}
    is_denial = bool(texts & _NEGATIVE and texts & {"true", "so", "case", "really", "correct"})
    return is_denial or any(token.word.stem in _REJECTING for token in tokens)


def casts_doubt_ahead(sentence: str) -> bool:
    """Whether it leads into something that it does not assert, as "Common myths:" does."""
    return sentence.endswith(":") and _qualifies(read_tokens(sentence))


def casts_doubt_back(sentence: str) -> bool:
    """Whether it takes back the sentence before, as "That is not true." does."""
    if _TAKING_BACK.match(sentence):
        return True
    return bool(_POINTING_BACK.match(sentence)) and _rejects(read_tokens(sentence))


def is_negative(tokens: Tokens) -> bool:
    return any(token.text in _NEGATIVE for token in tokens)


def may_be_shortened(tokens: Tokens) -> bool:
    """Whether these words still hold when a phrase beside them is left out."""
    return not any(t.text in _SCOPE_SENSITIVE or t.text.endswith("est") for t in tokens)


def order_with_opening_moved(tokens: Tokens) -> Sequence[int]:
    """The tokens' positions, with an opening phrase moved to the end of its clause.

    "In 2025, revenue rose" becomes "revenue rose in 2025".
    """
    pauses = [index for index, token in enumerate(tokens) if index and token.after_pause]
    if _text_at(tokens, 0) not in lexicon.PREPOSITIONS or not pauses:
        return range(len(tokens))
    comma = pauses[0]
    if comma > _LONGEST_OPENING:
        return range(len(tokens))
    breaks = (n for n in range(comma + 1, len(tokens)) if tokens[n].text in _CONTRASTS | {"and"})
    end = min(next(breaks, len(tokens)), *pauses[1:2], len(tokens))
    return [*range(comma, end), *range(comma), *range(end, len(tokens))]


def opens_clause(tokens: Tokens, start: int) -> bool:
    """Whether the sentence asserts a clause that begins here."""
    before = tokens[:start]
    if not before:
        return True
    last = before[-1]
    if last.text == "that":
        is_clause = len(before) > 1 and before[-2].word.stem in _FACTIVE
        # Not "set out to show that…", nor "they found that…, but we did not".
        is_clause = is_clause and _text_at(before, len(before) - 3) not in _INTENDING
        is_clause = is_clause and may_be_shortened(before) and not any(map(_contrasts, tokens))
    elif _contrasts(last) or (last.text == "and" and last.after_pause):
        is_clause = any(t.word.is_past or t.text in lexicon.AUXILIARY_TENSES for t in before)
    else:
        return False
    return is_clause and not _qualifies(before)


def follows_opening(tokens: Tokens, start: int) -> bool:
    """Whether only a phrase such as "In the trial," comes before."""
    before = tokens[:start]
    return (
        tokens[start].after_pause
        and _text_at(tokens, 0) in _ADJUNCTS
        and not any(token.after_pause for token in before[1:])
        and not _qualifies(before)
    )


def closes_clause(tokens: Tokens, end: int) -> bool:
    """Whether what follows is another clause, which takes nothing back."""
    rest = _past_asides(tokens, end)
    if not rest:
        return True
    return _joins_clause(rest, 0) and not _is_undermined_by(rest)


def _joins_clause(tokens: Tokens, index: int) -> bool:
    token = tokens[index]
    # "So long as" and "so far" limit the clause before them.
    is_so = token.text == "so" and _text_at(tokens, index + 1) not in ("long", "far")
    # "In case of" begins a condition, and "in case you book it" only a reason for speaking.
    following = [_text_at(tokens, index + step) for step in range(3)]
    is_in_case = following[:2] == ["in", "case"] and following[2] in ("you", "we", "anyone")
    joins = is_so or is_in_case or token.text in ("and", "which")
    return _contrasts(token) or (token.after_pause and joins)


def end_of_clause(tokens: Tokens, index: int) -> int:
    """The first position from here on at which another clause begins, or the sentence ends."""
    while index < len(tokens) and (tokens[index].aside or not _joins_clause(tokens, index)):
        index += tokens[index].aside or 1
    return index


def is_year_or_date(token: Token) -> bool:
    return bool(re.fullmatch(r"\d{4}(-\d\d)*", token.word.stem))


def precedes_phrase(tokens: Tokens, end: int) -> bool:
    """Whether what follows only adds when, where, why or how much."""
    rest = _past_asides(tokens, end)
    if not rest or _is_undermined_by(rest):
        return False
    last = tokens[end - 1]
    ends_in_amount = last.word.is_figure and not is_year_or_date(last)
    gives_amount = rest[0].text in ("by", "to", "from") and any(t.word.is_figure for t in rest[1:3])
    adds_detail = rest[0].after_pause and rest[0].text in ("with", "driven", "up", "compared")
    return adds_detail or (not ends_in_amount and (gives_amount or rest[0].text in _ADJUNCTS))


def _past_asides(tokens: Tokens, index: int) -> Tokens:
    while index < len(tokens) and tokens[index].aside:
        index += tokens[index].aside
    return tokens[index:]


def _is_undermined_by(rest: Tokens) -> bool:
    """Whether the rest of a sentence denies or doubts what came before it.

    A negation in a contrasting clause does not, as in "…, but costs did not".
    """
    contrast = next((n for n, token in enumerate(rest) if _contrasts(token)), len(rest))
    beyond = rest[contrast:]
    return (
        _qualifies(rest[:contrast])
        or _rejects(beyond)
        or any(token.word.stem in _DISTANCING for token in beyond)
    )


def degree_at(tokens: Tokens, index: int) -> int:
    """How many words here only say how much, as "sharply" and "by 4%" do before "in 2025"."""
    if tokens[index].text in _DEGREES:
        return 1
    figure = index + (tokens[index].text == "by")
    is_amount = (
        _text_at(tokens, figure + 1) in ("%", "percent")
        and tokens[figure].word.is_figure
        and _text_at(tokens, figure + 2) in _ADJUNCTS
    )
    return figure + 2 - index if is_amount else 0
