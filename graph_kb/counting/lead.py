"""Which side of a claim has more lines."""

from enum import StrEnum, auto

from graph_kb.model.counts import Counts


class Lead(StrEnum):
    """The side with more lines. A side leads only if its lower figure tops the other's upper."""

    FOR = auto()
    AGAINST = auto()
    NEITHER = auto()


def lead_of(support: Counts, refutation: Counts) -> Lead:
    if support.independent > refutation.independent_at_most:
        return Lead.FOR
    return Lead.AGAINST if refutation.independent > support.independent_at_most else Lead.NEITHER


def is_level(support: Counts, refutation: Counts) -> bool:
    """Whether the sides are known to have as many lines. Equal ranges do not show that."""
    sides = support, refutation
    return len({n for side in sides for n in (side.independent, side.independent_at_most)}) == 1


def is_tie(support: Counts, refutation: Counts) -> bool:
    """Whether the sides have lines, and are level."""
    return support.independent > 0 and is_level(support, refutation)


def is_too_open(support: Counts, refutation: Counts) -> bool:
    """Whether the ranges overlap, so that neither a lead nor a tie is known."""
    return lead_of(support, refutation) is Lead.NEITHER and not is_level(support, refutation)
