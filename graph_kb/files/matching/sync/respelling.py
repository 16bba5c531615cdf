"""Whether an edited cell names the same source, document or claim as before."""

import re
from enum import IntEnum

from rapidfuzz.distance import OSA, Indel

from graph_kb.counting.facts import Facts
from graph_kb.counting.keys import identifiers_of
from graph_kb.files.matching.documents.known import text_overlap
from graph_kb.files.matching.sync.forms import folded, label_of
from graph_kb.model.content import Document, Source
from graph_kb.text.identifiers import names_a_work, scheme_of
from graph_kb.text.lexicon import ARTICLES, word_set
from graph_kb.text.names import may_be_one_source
from graph_kb.text.statements import conflict_in_wording, statement_in

_RELATED = 0.6
_MOSTLY_ONE_TEXT = 0.5
_LETTERS_FOR_TWO_SLIPS = 7
_NEGATIONS = word_set("no not never cannot t without neither nor")
# Words with different ones of these starts are close in spelling, and far apart in meaning.
_CONTRASTING_START = re.compile(r"hyper|hypo|inter|intra|micro|macro|un|in|im|de|dis|non|ex|")


class Sameness(IntEnum):
    """How likely it is that two cells mean one thing."""

    DIFFERENT = 0
    DOUBTFUL = 1
    SAME = 2


def compare_sources(facts: Facts, old: str, new: str) -> Sameness:
    one, other = facts.get(old, Source), facts.get(new, Source)
    first, second = label_of(facts, old), label_of(facts, new)
    schemes = [set(map(scheme_of, identifiers_of(source))) for source in (one, other)]
    # Under one name, two ids are two people, or a person and an AI.
    are_told_apart = bool(schemes[0] & schemes[1]) or folded(first) == folded(second)
    if differ_by_slips(first, second) or may_be_one_source(first, second):
        return Sameness.DOUBTFUL if are_told_apart else Sameness.SAME
    return Sameness.DOUBTFUL if _similarity(first, second) >= _RELATED else Sameness.DIFFERENT


def compare_documents(facts: Facts, old: str, new: str) -> Sameness:
    one, other = (facts.get(facts.versions(id)[-1], Document) for id in (old, new))
    if one.text and other.text:
        is_one = text_overlap(one.text, other.text) >= _MOSTLY_ONE_TEXT
        return Sameness.SAME if is_one else Sameness.DIFFERENT
    first, second = label_of(facts, old), label_of(facts, new)
    works = [set(filter(names_a_work, identifiers_of(each))) for each in (one, other)]
    if works[0] & works[1]:
        return Sameness.SAME
    if set(map(scheme_of, works[0])) & set(map(scheme_of, works[1])):
        # One letter makes another DOI, but so does one slip.
        is_slip = any(OSA.distance(a, b) <= 1 for a in works[0] for b in works[1])
        is_near = is_slip or (one.title and differ_by_slips(first, second))
        return Sameness.DOUBTFUL if is_near else Sameness.DIFFERENT
    if differ_by_slips(first, second):
        return Sameness.SAME
    are_unrelated = one.title and other.title and _similarity(first, second) < _RELATED
    return Sameness.DIFFERENT if are_unrelated else Sameness.DOUBTFUL


def compare_claims(facts: Facts, old: str, new: str, *, is_replaced: bool) -> Sameness:
    """`is_replaced` says that all of the old claim's rows have moved to this one, which is new."""
    first, second = label_of(facts, old), label_of(facts, new)
    is_related = _similarity(first, second) >= _RELATED
    if not _are_opposed(first, second) and (
        differ_by_slips(first, second) or (is_replaced and is_related)
    ):
        return Sameness.SAME
    return Sameness.DOUBTFUL if is_replaced or is_related else Sameness.DIFFERENT


def _are_opposed(one: str, other: str) -> bool:
    changed = set(folded(one).split()) ^ set(folded(other).split())
    return bool(
        changed & _NEGATIONS
        or _figures(one) != _figures(other)
        or conflict_in_wording(statement_in(one), statement_in(other))
    )


def _similarity(one: str, other: str) -> float:
    return Indel.normalized_similarity(folded(one), folded(other))


def _figures(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def differ_by_slips(one: str, other: str) -> bool:
    """Whether only spaces, articles and a letter or two of each word differ, and no figure."""
    if _figures(one) != _figures(other):
        return False
    first, second = folded(one).split(), folded(other).split()
    if len(first) != len(second):
        first, second = ([w for w in words if w not in ARTICLES] for words in (first, second))
    if len(first) != len(second):
        return OSA.distance("".join(first), "".join(second)) <= 1
    return all(map(_is_slip, first, second))


def _is_slip(one: str, other: str) -> bool:
    edits, longer = OSA.distance(one, other), max(len(one), len(other))
    if edits <= 1:
        # A single letter is a label or an initial, as in "vitamin C".
        return edits == 0 or longer > 1
    starts = {match[0] for word in (one, other) if (match := _CONTRASTING_START.match(word))}
    return edits == 2 and longer >= _LETTERS_FOR_TWO_SLIPS and len(starts) == 1
