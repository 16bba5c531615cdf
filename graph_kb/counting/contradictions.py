"""Whether two claims contradict each other, and the index keys that bring such pairs together.

A detected contradiction disputes both claims, so every doubt is settled against it.
"""

from typing import NamedTuple

from graph_kb.model.content import Claim, stable_id
from graph_kb.model.policy import Policy
from graph_kb.text.figures import frames_of
from graph_kb.text.statements import conflict_in_wording, statement_in


class Signature(NamedTuple):
    """A claim's rivals are filed under one of the keys that it is `opposed_by`."""

    filed_under: tuple[str, ...]
    opposed_by: tuple[str, ...]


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
    statement = statement_in(claim.text)
    if statement.comparable:
        own, other = ("affirmed", "denied") if statement.denial is None else ("denied", "affirmed")
        filed.append(_key(own, *statement.stems))
        opposed.append(_key(other, *statement.stems))
        opposed += [_key("affirmed", *stems) for stems in statement.opposite_wordings()]
    return Signature((*filed, *figure_keys(claim)), tuple(opposed))


def figure_keys(claim: Claim) -> list[str]:
    """The keys that a claim shares with those that differ from it in just one figure or date."""
    return [_key("figure", *frame) for frame in frames_of(statement_in(claim.text))]


def gives_other_figure(one: Claim, other: Claim) -> bool:
    """Whether two claims say the same but for one figure or date. That disputes neither."""
    ours, theirs = (frames_of(statement_in(each.text)) for each in (one, other))
    differs = any(ours[frame] != theirs[frame] for frame in ours.keys() & theirs.keys())
    return differs and _may_conflict(one, other)


def _may_conflict(one: Claim, other: Claim) -> bool:
    is_on_two_subjects = one.subject and other.subject and one.subject != other.subject
    return times_overlap(one, other) and not is_on_two_subjects


def conflict_between(one: Claim, other: Claim, policy: Policy) -> str | None:
    """Why two claims cannot both hold. It quotes neither, so that redacting one leaves no trace."""
    if not _may_conflict(one, other):
        return None
    return _typed_conflict(one, other, policy) or conflict_in_wording(
        statement_in(one.text), statement_in(other.text)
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
