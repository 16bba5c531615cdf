"""Provenance as nodes and typed edges: for one claim, or for the whole store."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from graph_kb.algorithms.graphs import distances
from graph_kb.analysis.claims import AssessedClaim, read_claims
from graph_kb.analysis.details import RecordDetails, describe, read_details
from graph_kb.counting.states import ClaimAssessor
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import standing_edges
from graph_kb.model.content import Citation
from graph_kb.model.graph import CITATION_EDGES, EDGE_TYPES, Edge, edges_of
from graph_kb.model.source_order import shown_attributes
from graph_kb.model.verdict import Standing
from graph_kb.presentation.brief_repr import brief_repr
from graph_kb.presentation.table import attribute_columns

if TYPE_CHECKING:
    import networkx

NODE_TYPES = ("claim", "evidence", "algorithm", "document", "source")

Values: TypeAlias = dict[str, Any]
# By id: each citation as amended, and its standing unless it is neutral.
Citations: TypeAlias = Mapping[str, tuple[Citation, Standing | None]]

# Graph libraries and file formats give these names meanings of their own.
_RESERVED = ("id", "record_id", "key", "source", "target")


@dataclass(frozen=True)
class Provenance:
    """A graph of records and typed edges.

    Retracted records are nodes, and marked. The edges that they state are left out.
    """

    nodes: Mapping[str, RecordDetails]
    edges: Sequence[Edge]
    claims: Mapping[str, AssessedClaim]
    _citations: Citations = field(default_factory=dict)
    # For a file: the "as of" that it was read at, in words.
    assumes: str = ""

    __repr__ = brief_repr

    def to_networkx(self) -> "networkx.MultiDiGraph[str]":
        """Nodes are ids, with dates and attributes. Citations are edges, with their standings."""
        import networkx

        graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        graph.add_nodes_from(zip(self.nodes, node_attributes(self.nodes, self.claims), strict=True))
        values = edge_attributes(self.edges, self._citations)
        graph.add_edges_from(
            (edge.source, edge.target, own) for edge, own in zip(self.edges, values, strict=True)
        )
        return graph


def _citations(assessor: ClaimAssessor, claims: Iterable[str]) -> Citations:
    facts, found = assessor.facts, {}
    for claim in claims:
        assessment = assessor.assess(claim)
        cited = (*assessment.support.with_repeats, *assessment.refutation.with_repeats)
        standings = {each.citation.id: each.standing for each in cited}
        for id in (citation.id for citation in facts.citations_of(claim)):
            found[id] = facts.get(id, Citation), standings.get(id)
    return found


def provenance_of(context: ReadContext, claim: str) -> Provenance:
    assessor = context.assessor([claim])
    facts = assessor.facts
    leading_on: dict[str, list[Edge]] = defaultdict(list)
    for id, entry in facts.entries.items():
        for edge in edges_of(entry.record, entry.revision.number):
            is_standing = edge.via == edge.source or not facts.is_retracted(id)
            if is_standing and edge.type not in ("TARGETS", "CONTRADICTS", "SUPERSEDES"):
                leading_on[edge.target if edge.type in CITATION_EDGES else edge.source].append(edge)

    def behind(id: str) -> list[str]:
        ends = (end for edge in leading_on[id] for end in (edge.source, edge.target))
        return [*ends, *facts.versions(id)]

    depths = distances([claim], behind)
    ids = sorted(depths, key=lambda id: (depths[id], id))
    edges = sorted(edge for id in ids for edge in leading_on[id])
    nodes = describe(assessor.resolver, ids)
    claims = read_claims(context, [id for id in ids if nodes[id].type == "claim"])
    return Provenance(nodes, edges, claims, _citations(assessor, [claim]))


def whole_graph(context: ReadContext) -> Provenance:
    view = context.view
    ids = view.ids(NODE_TYPES)
    edges = standing_edges(view, view.edges(ids, EDGE_TYPES, "out"))
    claims = read_claims(context, view.ids(["claim"]))
    assessor = context.assessor(claims, neutral=True)
    return Provenance(
        read_details(context, ids), sorted(edges), claims, _citations(assessor, claims)
    )


def node_attributes(
    nodes: Mapping[str, RecordDetails], claims: Mapping[str, AssessedClaim]
) -> Iterator[Values]:
    fixed = []
    for id, node in nodes.items():
        fixed.append(
            {
                "type": node.type,
                "label": node.label,
                "withdrawn": node.withdrawn_by is not None,
                "date": node.date and node.date.date().isoformat(),
                "year": node.date and node.date.year,
                "kind": getattr(node.record, "kind", None),
                "identifiers": "; ".join(node.identifiers) or None,
                "studies": "; ".join(getattr(node.record, "studies", ())) or None,
                "context": getattr(node.record, "context", None),
                **(_verdict(claims[id]) if id in claims else {}),
            }
        )
    return _joined(fixed, [shown_attributes(node.record) for node in nodes.values()])


def edge_attributes(edges: Sequence[Edge], citations: Citations) -> Iterator[Values]:
    fixed, own = [], []
    for edge in edges:
        citation, standing = citations.get(edge.via, (None, None))
        fixed.append(
            {
                "type": edge.type,
                "via": edge.via,
                "revision": edge.revision,
                "standing": standing and standing.value,
                "strength": citation and citation.strength,
            }
        )
        own.append(citation.attributes if citation else {})
    return _joined(fixed, own)


def _joined(fixed: Sequence[Values], own: Sequence[Mapping[str, Any]]) -> Iterator[Values]:
    """Each item's fixed values with its own attributes, without nulls, which GraphML lacks."""
    names = attribute_columns(own, set(_RESERVED).union(*fixed))
    for values, attributes in zip(fixed, own, strict=True):
        values |= {names[name]: value for name, value in attributes.items()}
        yield {name: value for name, value in values.items() if value is not None}


def _verdict(claim: AssessedClaim) -> Values:
    sides = {"support": claim.support, "refutation": claim.refutation}
    counts = ("citations", "independent", "reports", "independent_at_most", "exact")
    return {
        "kind": claim.kind,
        "status": claim.status.value,
        "epistemic_state": claim.epistemic_state.value,
        "coherence": claim.coherence.value,
        "contested": claim.contested,
        **{f"{side}_{name}": getattr(sides[side], name) for side in sides for name in counts},
    }
