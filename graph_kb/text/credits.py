"""Whether two names that reports credit may be one origin, as "AP" and "Associated Press" may.

People type these freely, so the rules are looser than for authors. Verdicts depend on them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from graph_kb.text.agencies import agency_name
from graph_kb.text.lexicon import word_set
from graph_kb.text.names import site_keys
from graph_kb.text.runs import plain_letters, words_of

_LONGEST, _MOST_WORDS = 200, 8
_LINKING = word_set("the of and for a an de la le der")
_SITE_ENDING = re.compile(r"(?<=\w\w)(?:news|online|tv|media)$")


def alike_credits(names: Mapping[str, str], credited: Collection[str]) -> Iterator[tuple[str, str]]:
    """Pairs of ids, one of them `credited`, where one name is part of the other or shortens it.

    So "Jane Holt" is like "Mayor Jane Holt", and "nytimes.com" like "The New York Times".
    """
    words = {id: own for id, name in sorted(names.items()) if (own := _words(name))}
    frequency = Counter(word for own in words.values() for word in own)
    with_word: dict[str, list[str]] = defaultdict(list)
    with_initial: dict[str, list[str]] = defaultdict(list)
    for id, own in words.items():
        for word in set(own):
            with_word[word].append(id)
        with_initial[own[0][0]] += [id] if own[1:] and all(map(str.isalpha, own)) else []
    for id, own in words.items():
        longer = with_word[min(own, key=frequency.__getitem__)]
        found = [other for other in longer if {*own} <= {*words[other]}]
        for short in {own[0], _SITE_ENDING.sub("", own[0])} if not own[1:] else ():
            found += with_word.get(short, ())
            found += (other for other in with_initial[short[0]] if _shortens(short, words[other]))
        yield from ((id, o) for o in found if o != id and (id in credited or o in credited))


def credit_keys(name: str) -> tuple[set[str], set[str]]:
    """The keys that a name offers, and those that it seeks.

    Of two names that `alike_credits` pairs, one seeks a key that the other offers.
    """
    if not (words := _words(name)):
        return set(), set()
    if words[1:]:
        # The first two letters of anything that shortens it.
        starts = {f"{words[0][:2]}.", f"{words[0][0]}{words[1][0]}."}
        # Any word would do. A figure or a long word is in the fewest other names.
        return {*words, *starts}, {max(words, key=lambda word: (not word.isalpha(), len(word)))}
    forms = {words[0], _SITE_ENDING.sub("", words[0])}
    return {words[0]}, forms | {f"{each[:2]}." for each in forms}


@lru_cache(maxsize=100_000)
def _words(name: str) -> tuple[str, ...]:
    if site := site_keys(name):
        return (min(site).replace(" ", "").removeprefix("the") or "the",)
    full = (agency_name(part) or part for part in name[:_LONGEST].split("/"))
    return tuple(word for word in words_of(plain_letters(" ".join(full))) if word not in _LINKING)


def _shortens(short: str, words: tuple[str, ...]) -> bool:
    """Whether it is made of the start of each word in turn, as "WaPo" is of "Washington Post"."""
    if not words or len(words) > _MOST_WORDS:
        return not short and not words
    ends = range(1, min(len(short), len(words[0])) + 1)
    return any(words[0].startswith(short[:n]) and _shortens(short[n:], words[1:]) for n in ends)
