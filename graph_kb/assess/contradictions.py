"""Whether two claims contradict each other, and the index keys that bring such pairs together.

A detected contradiction disputes both claims, so every doubt is settled against it.
"""

from functools import lru_cache
from typing import NamedTuple

from graph_kb.assess.statements import Statement, read_statement
from graph_kb.model.content import Claim, stable_id
from graph_kb.model.policy import Policy

# Longer texts are not one statement, and are not compared.
MAX_STATEMENT_LENGTH = 1_000

_UNREAD = Statement((), None, comparable=False)
_read_recent = lru_cache(maxsize=4096)(read_statement)


class Signature(NamedTuple):
    """A claim's rivals are filed under one of the keys that it is `opposed_by`."""

    filed_under: tuple[str, ...]
    opposed_by: tuple[str, ...]


def statement_of(claim: Claim) -> Statement:
    return _read_recent(claim.text) if len(claim.text) <= MAX_STATEMENT_LENGTH else _UNREAD


def _key(*parts: str) -> str:
    return stable_id("", *parts)


def signature_of(claim: Claim, policy: Policy) -> Signature:
    filed, opposed = [], []
    if claim.subject and claim.predicate:
        triple = (claim.subject, claim.predicate, claim.object or "")
        filed.append(_key("typed", *triple, str(claim.negated)))
        opposed.append(_key("typed", *triple, str(not claim.negated)))
        if claim.object and not claim.negated:
            # Filed whatever the policy says now, since it may call the predicate single later.
            filed.append(_key("valued", claim.subject, claim.predicate))
            opposed += filed[-1:] if claim.predicate in policy.single_valued else []
    statement = statement_of(claim)
    if statement.comparable:
        own, other = ("affirmed", "denied") if statement.denial is None else ("denied", "affirmed")
        filed.append(_key(own, *statement.stems))
        opposed.append(_key(other, *statement.stems))
        opposed += [_key("affirmed", *stems) for stems in statement.opposite_wordings()]
    return Signature(tuple(filed), tuple(opposed))


def conflict_between(one: Claim, other: Claim, policy: Policy) -> str | None:
    """Why two claims cannot both hold. It quotes neither, so that redacting one leaves no trace."""
    if not times_overlap(one, other):
        return None
    if one.subject and other.subject and one.subject != other.subject:
        return None
    return _typed_conflict(one, other, policy) or _text_conflict(
        statement_of(one), statement_of(other)
    )


def times_overlap(one: Claim, other: Claim) -> bool:
    """A claim is valid up to, but not at, its `valid_to`."""

    def ends_before(first: Claim, second: Claim) -> bool:
        return bool(first.valid_to and second.valid_from and first.valid_to <= second.valid_from)

    return one.valid_from == other.valid_from or not (
        ends_before(one, other) or ends_before(other, one)
    )


def _typed_conflict(one: Claim, other: Claim, policy: Policy) -> str | None:
    if not (one.subject and other.subject and one.predicate) or one.predicate != other.predicate:
        return None
    if one.negated != other.negated and (one.object or "") == (other.object or ""):
        return "One negates the other's subject, predicate and object."
    values = {
        " ".join(c.object.casefold().split()) for c in (one, other) if c.object and not c.negated
    }
    if len(values) == 2 and one.predicate in policy.single_valued:
        return "They give different objects to a predicate that takes only one."
    return None


def _text_conflict(one: Statement, other: Statement) -> str | None:
    if not (one.comparable and other.comparable) or len(one.terms) != len(other.terms):
        return None
    pairs = enumerate(zip(one.stems, other.stems, strict=True))
    differing = [index for index, (a, b) in pairs if a != b]
    denials = [each.denial for each in (one, other) if each.denial is not None]
    if not differing and len(denials) == 1:
        pivot, reason = denials[0], "One denies what the other affirms, in the same words."
    elif one.stems in other.opposite_wordings() and other.stems in one.opposite_wordings():
        pivot, reason = differing[0], "They say the same, but for one word and its opposite."
    else:
        return None
    for index, (a, b) in enumerate(zip(one.terms, other.terms, strict=True)):
        if a.is_passive != b.is_passive or not (index in differing or a.word.is_form_of(b.word)):
            return None
    return reason if one.tenses_at(pivot) & other.tenses_at(pivot) else None
