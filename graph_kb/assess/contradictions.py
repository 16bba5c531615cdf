"""Whether two claims contradict each other, and the index keys that bring such pairs together."""

from typing import NamedTuple

from graph_kb.model.content import Claim, stable_id
from graph_kb.model.policy import Policy


class Signature(NamedTuple):
    """A claim's rivals are filed under one of the keys that it is `opposed_by`."""

    filed_under: frozenset[str]
    opposed_by: frozenset[str]


def _key(*parts: str) -> str:
    return stable_id("", *parts)


def signature_of(claim: Claim, policy: Policy) -> Signature:
    filed, opposed = set(), set()
    if claim.subject and claim.predicate:
        triple = (claim.subject, claim.predicate, claim.object or "")
        filed.add(_key("typed", *triple, str(claim.negated)))
        opposed.add(_key("typed", *triple, str(not claim.negated)))
    return Signature(frozenset(filed), frozenset(opposed))


def conflict_between(one: Claim, other: Claim, policy: Policy) -> str | None:
    return "One negates the other's subject, predicate and object."
