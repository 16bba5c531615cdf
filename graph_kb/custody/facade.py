"""The facade's methods for the safety of the log."""

from graph_kb.session import Session


class CustodyMethods(Session):
    pass
