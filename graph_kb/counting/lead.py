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


def is_tie(support: Counts, refutation: Counts) -> bool:
    """Whether both sides have lines, and the same lower and upper figures."""
    ours, theirs = ((side.independent, side.independent_at_most) for side in (support, refutation))
    return support.independent > 0 and ours == theirs
