"""The flat attributes that nodes and edges carry in networkx and GraphML."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeAlias

from graph_kb.analysis.claims import AssessedClaim
from graph_kb.analysis.details import RecordDetails
from graph_kb.model.content import Citation, Document, Evidence
from graph_kb.model.graph import Edge
from graph_kb.model.source_order import shown_attributes
from graph_kb.model.verdict import Standing
from graph_kb.presentation.table import attribute_columns

Values: TypeAlias = dict[str, Any]
# By id: each citation as amended, and its standing unless it is neutral.
Citations: TypeAlias = Mapping[str, tuple[Citation, Standing | None]]

# Graph libraries and file formats give these names meanings of their own.
_RESERVED = ("id", "record_id", "key", "source", "target")


def node_attributes(
    nodes: Mapping[str, RecordDetails], claims: Mapping[str, AssessedClaim]
) -> Iterator[Values]:
    fixed = []
    for id, node in nodes.items():
        date = _date(node, nodes)
        fixed.append(
            {
                "type": node.type,
                "label": node.label,
                "withdrawn": node.withdrawn_by is not None,
                "date": date and date.date().isoformat(),
                "year": date and date.year,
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
    """GraphML has no null, so what is unknown is left out."""
    names = attribute_columns(own, set(_RESERVED).union(*fixed))
    for values, attributes in zip(fixed, own, strict=True):
        values |= {names[name]: value for name, value in attributes.items()}
        yield {name: value for name, value in values.items() if value is not None}


def _date(node: RecordDetails, nodes: Mapping[str, RecordDetails]) -> datetime | None:
    record = node.record
    if isinstance(record, Evidence):
        document = nodes.get(record.document or "")
        return record.observed_at or (_date(document, nodes) if document else None)
    return record.published_at if isinstance(record, Document) else None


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
