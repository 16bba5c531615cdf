"""The facade's grounding methods that write."""

from graph_kb.session import Session


class GroundingMethods(Session):
    pass
