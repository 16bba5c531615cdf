"""Ids for the PROV nodes that have none that can be stored. A re-import must give the same."""

from collections.abc import Iterable

from graph_kb.model.content import stable_id


def shortened(iri: str) -> str:
    return stable_id("prov:", iri)


def turtle_base(file: str) -> str:
    """The address against which a Turtle file's relative names become ids."""
    return f"https://graph-kb.invalid/{stable_id('', file)}/"


def blank_node_base(file: str) -> str:
    """What the ids of a PROV file's blank nodes start with."""
    return turtle_base(file) + "blank/"


def blank_node_uri(base: str, earlier: str, statements: Iterable[str]) -> str:
    """A blank node's id after one more round of comparing what is said of it."""
    return stable_id(base, earlier, *sorted(statements))
