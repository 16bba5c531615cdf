"""GraphML, for Gephi, Cytoscape and yEd."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

from graph_kb.files.formats.xml_tree import NOT_IN_XML

if TYPE_CHECKING:
    from graph_kb.analysis.provenance import Provenance

# The schema takes only XML name tokens as ids and as names of attributes.
_NOT_IN_A_TOKEN = re.compile(r"[^A-Za-z0-9À-ÖØ-öø-ÿ._:-]|_(?=x[0-9A-F]{4,6}_)")


def write(provenance: "Provenance", out: BinaryIO) -> None:
    import networkx

    graph = provenance.to_networkx()
    written: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    if provenance.assumes:
        written.graph["assumes"] = provenance.assumes
    nodes = [{**values, "record_id": id} for id, values in graph.nodes(data=True)]
    for id, values in zip(graph, _typed(nodes), strict=True):
        written.add_nodes_from([(_token(id), values)])
    edges = list(graph.edges(data=True))
    # An edge's key becomes its id, which GraphML wants to be unique in the whole file.
    for number, values in enumerate(_typed([values for _, _, values in edges])):
        start, end = map(_token, edges[number][:2])
        written.add_edge(start, end, f"edge-{number}")
        written[start][end][f"edge-{number}"].update(values)
    networkx.write_graphml_xml(written, out)


def _token(name: str) -> str:
    """With each other character escaped as SQL/XML does it: "@" becomes "_x0040_"."""
    return _NOT_IN_A_TOKEN.sub(lambda c: f"_x{ord(c[0]):04X}_", name) or "_"


def _typed(rows: Sequence[Mapping[str, Any]]) -> Iterator[dict[str, object]]:
    """A GraphML attribute has one type, so one whose values differ in type becomes text."""
    types: dict[str, set[type]] = defaultdict(set)
    for row in rows:
        for name, value in row.items():
            types[name].add(type(value))

    def typed(name: str, value: Any) -> object:
        if types[name] == {int, float}:
            return float(value)
        if len(types[name]) == 1 and not isinstance(value, str):
            return value
        return NOT_IN_XML.sub(lambda c: ascii(c[0])[1:-1], str(value))

    return ({_token(name): typed(name, value) for name, value in row.items()} for row in rows)
