"""The facade's grounding methods that only read."""

from graph_kb.moment import Reader


class GroundingReads(Reader):
    pass
