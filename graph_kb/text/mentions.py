"""Finds the names of people, bodies and outlets in English prose, by their capital letters."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from graph_kb.text.agencies import agency_name
from graph_kb.text.lexicon import SHORT_TITLES, word_set
from graph_kb.text.quotes import Span

_Run = list[re.Match[str]]


# A handle, initials, or a word with its inner marks, as in "O'Neil", "al-Sisi" and "Vox.com".
_TOKEN = re.compile(
    r"(?<!\w)[@#]\w++|(?:[A-Z]\.){1,4}(?![a-z]{2,3}\b)|&"
    r"|\w++(?:(?:[-&]|['’](?![sS]\b|(?:ll|d|ve|re|m|t)\b)|\.(?=[a-z]{2,3}\b))\w++){0,4}+"
)
_LINKS = word_set("of for and")
_PARTICLES = word_set("al bin da de del der di du el ibn la le van von")
_JOINERS = _PARTICLES | _LINKS | {"&"}
_TITLES = SHORT_TITLES | word_set(
    """admiral adviser advisor ambassador analyst archbishop attorney bishop candidate captain ceo
    chair chairman chairwoman chancellor chief coach colonel commander commissioner congressman
    congresswoman constable coroner correspondent councillor councilman dad dame deputy detective
    director doctor editor father founder general governor inspector journalist judge lawyer leader
    lieutenant manager mayor minister miss mp nominee officer pastor premier president professor
    prosecutor rabbi reporter representative secretary senator sergeant sheikh sheriff sir speaker
    spokesman spokesperson spokeswoman superintendent"""
)
# After "the", each of these is a newspaper.
_PAPERS = word_set("express herald journal mail mirror post times")
# A name with one of these words is no person's.
_BODIES = _PAPERS | word_set(
    """academy administration agency airlines annals army association authority bank board bureau
    center centers centre church city club college commission committee company corporation council
    county court daily department federation force foundation fund government group hospital house
    inc institute institutes magazine media ministry motors museum network news office organisation
    organization party police press proceedings radio report reporter review school security service
    services society state states today tv union university"""
)
_NO_ENDING = word_set("the i said says monday tuesday wednesday thursday friday saturday sunday")
# Words that have a capital at the start of a sentence or in a headline, and start no name.
_COMMON = _NO_ENDING | word_set(
    """a about according additional after again all also although an and another any anyone as asked
    at because before both breaking but by citing current despite during each earlier even everybody
    everyone exclusive few finally for former from he her here his how however if in indeed instead
    it its just last later like local many maybe meanwhile more most much multiple my neither never
    no nobody none nor not nothing now of on once one only or other others our per perhaps plus read
    recently rt several she since so some somebody someone sometimes soon speaking still such that
    their then there these they this those though three thus to two unless until update via watch we
    well what when where whether which while who why with writing yes yesterday yet you your"""
)
_NATIONALITIES = word_set(
    """afghan african american arab arabic argentine argentinian asian australian brazilian british
    canadian chinese dutch egyptian english european french german greek indian iranian iraqi irish
    israeli italian japanese korean kurdish mexican nigerian pakistani palestinian polish russian
    saudi scottish spanish swedish swiss syrian turkish ukrainian western"""
)
_NOBODY = word_set(
    """january february march april may june july august september october november december jan feb
    aug sept oct nov dec tonight data evidence history intelligence law legend people research rumor
    rumour source staff study survey poll word witness official democrat democrats democratic
    republican republicans gop americans internet twitter facebook instagram youtube reddit skype us
    u.s. uk u.k."""
)
_NO_NAME_ALONE = _BODIES | _TITLES | _NOBODY
_IMPERSONAL = _BODIES | _LINKS | _NATIONALITIES | word_set("the new north south east")
_MOST_WORDS = 12
_MOST_LETTERS = 120


class Mention(NamedTuple):
    name: str
    start: int
    end: int
    phrase: Span
    """The name with its title and affiliation, as in "Dr. Ann Lee of Yale"."""
    is_person: bool = False
    """Whether the text shows that it is, by a title or by using the surname alone."""


def mentions_in(text: str, sentences: list[Span]) -> list[list[Mention]]:
    """The names in each sentence. A short form is given as the full name that the text has."""
    words = [list(_TOKEN.finditer(text, *sentence)) for sentence in sentences]
    inner = {word[0] for each in words for word in each if _is_inner(word)}
    found = [[name for run in _runs(each) if (name := _named(run, inner))] for each in words]
    every = [mention for each in found for mention in each]
    full = _full_names([mention.name for mention in every])
    people = {
        full.get(mention.name, mention.name)
        for mention in every
        if mention.is_person or (mention.name in full and _is_personal(full[mention.name]))
    }

    def in_full(mention: Mention) -> Mention:
        name = full.get(mention.name, mention.name)
        return mention._replace(name=name, is_person=name in people)

    return [list(map(in_full, each)) for each in found]


def _key(word: re.Match[str]) -> str:
    return word[0].lower()


def _is_inner(word: re.Match[str]) -> bool:
    """Whether a word follows another, so that its case says what it is."""
    before = word.string[max(word.start() - 2, 0) : word.start()]
    return before[-1:] == " " and (before[0].isalnum() or before[0] == ",")


def _has_capital(word: str) -> bool:
    """As "Lee", "al-Sisi", "iMore" and "9to5Mac" have, and "anti-Lee" and "#Lee" have not."""
    first, _, rest = word.partition("-")
    head = rest if first in _PARTICLES and rest else first
    return word[0] == "@" or (word[0] != "#" and head != head.lower())


def _runs(words: _Run) -> Iterator[_Run]:
    """The runs of capitalised words, with the small words that a name may have between them."""
    run: _Run = []
    for at, word in enumerate(words):
        capital = _has_capital(word[0])
        if run and not (_adjoin(run[-1], word) and (capital or _joins(run, words[at : at + 3]))):
            yield run
            run = []
        if capital or run:
            run.append(word)
    yield run


def _adjoin(first: re.Match[str], second: re.Match[str]) -> bool:
    gap = first.string[first.end() : second.start()]
    if "@" in (first[0][0], second[0][0]):
        return False
    return gap in (" ", "\u00a0") or (
        gap == ". " and (_key(first) in SHORT_TITLES or first[0] == "St")
    )


def _joins(run: _Run, ahead: _Run) -> bool:
    """Whether a small word goes on with a name."""
    word = ahead[0][0]
    if word == "the":
        return run[-1][0] in ("of", "for")
    if word.isdecimal():  # "FOX 13", "Channel 4"
        return len(word) < 3 and (run[-1][0].isupper() or run[-1][0] in ("Channel", "Radio"))
    if word != "and":
        return word in _JOINERS and _key(run[-1]) not in _PAPERS - {"journal", "times"}
    # "Centers for Disease Control and Prevention", or "Food and Drug Administration".
    last = [_key(each) for each in run[-5:]]
    if {"of", "for"} & set(last) and _BODIES & set(last):
        return True
    ending = ahead[2][0] if len(ahead) > 2 and _has_capital(ahead[1][0]) else ""
    return ending.istitle() and ending.endswith(("Administration", "ology"))


def _named(run: _Run, inner: set[str]) -> Mention | None:
    """The name in a run of capitalised words. `inner` has the words seen within sentences."""
    if len(run) > 2 * _MOST_WORDS:
        return None
    while run and (run[-1][0] in _JOINERS or _key(run[-1]) in _NO_ENDING):
        run = run[:-1]
    while run and _starts_no_name(run, inner):
        run = run[1:]
    if not run:
        return None
    text, phrase = run[0].string, (run[0].start(), run[-1].end())
    untitled = _without_title(run)
    own = _without_affiliation(untitled)
    words = [_key(word) for word in own if _key(word) != "the"]
    if not 0 < len(words) <= _MOST_WORDS or words[-1] in (_TITLES - _BODIES) | _NATIONALITIES:
        return None
    start, end = own[0].start(), own[-1].end()
    if len(words) == 1 and (words[0] in _NO_NAME_ALONE or len(words[0].strip(".")) < 2):
        has_article = len(own) > 1 or text[max(start - 4, 0) : start] == "the "
        if not (has_article and words[0] in _PAPERS):
            return None
    if end - start > _MOST_LETTERS:
        return None
    name = " ".join(text[start:end].split())
    return Mention(agency_name(name) or name, start, end, phrase, len(own) < len(run))


def _is_common(word: re.Match[str]) -> bool:
    return _key(word) in _COMMON and word[0] != "WHO"


def _starts_no_name(run: _Run, inner: set[str]) -> bool:
    first, word = run[0], run[0][0]
    if len(run) > 1 and word == "The":
        return _is_common(run[1]) and run[1][0] != "Sunday"
    if len(run) > 1 and word == "Sunday":
        return _key(run[1]) not in _PAPERS
    if not _has_capital(word) or _is_common(first):
        return True
    if _is_inner(first) or word in inner or not word.isalpha() or not word.istitle():
        return False
    # The word opens a sentence, as in "Officials said" and "Neighbour Ann Lee said".
    if len(run) > 1:
        return len(run) == 3 and _key(first) in inner and _is_personal(_joined(run))
    is_inflected = word.endswith(("s", "ly", "ing", "ed")) and not agency_name(word)
    return is_inflected or _key(first) in inner


def _joined(run: _Run) -> str:
    return " ".join(word[0] for word in run)


def _without_title(run: _Run) -> _Run:
    """What follows the last title, as in "Secretary of State Ann Lee" and "Ohio Gov. Lee"."""
    titles = [at for at, word in enumerate(run[:-1]) if _key(word) in _TITLES]
    if not titles:
        return run
    rest = run[titles[-1] + 1 :]
    if rest[0][0] in _LINKS:
        return rest[-2:] if len(rest) > 3 and _key(rest[-1]) not in _BODIES else []
    return run if _key(_without_affiliation(rest)[-1]) in _BODIES else rest


def _without_affiliation(run: _Run) -> _Run:
    """The person in "Ann Lee of Yale", but all of "Bank of England"."""
    at = next((at for at, word in enumerate(run) if word[0] in ("of", "for")), 0)
    return run[:at] if at > 1 and _is_personal(_joined(run[:at])) else run


def _is_personal(name: str) -> bool:
    """Whether a name has the form of a person's full name."""
    words = name.lower().split()
    return 1 < len(words) <= 4 and _IMPERSONAL.isdisjoint(words)


def _full_names(names: list[str]) -> dict[str, str]:
    """The full name for each short form, where the text uses one more than any other."""
    meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    distinct = set(names)
    for name in names:
        for short in _short_forms(name, distinct):
            meanings[short][name.removeprefix("The ")] += 1
    full = {}
    for short, counts in meanings.items():
        (name, uses), *others = counts.most_common(2)
        if not others or uses > others[0][1]:
            full[short] = name
    return full


def _short_forms(name: str, names: set[str]) -> Iterator[str]:
    words = name.removeprefix("The ").split()
    if _is_personal(name):
        yield words[-1]
        # Only a person goes by a first name: "Acme" is not short for "Acme Watch".
        if words[-1] in names:
            yield words[0]
        if len(words) > 2:
            yield " ".join(words[1:])
        return
    if len(words) > 1 and words[-1].lower() in _PAPERS:
        yield from (words[-1], f"The {words[-1]}")
    if len(initials := "".join(word[0] for word in words if word[0].isupper())) > 2:
        yield initials
