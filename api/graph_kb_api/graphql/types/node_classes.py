"""Which of the schema's types stands for each type of record."""

from collections.abc import Mapping

from graph_kb import ClaimFilter
from graph_kb.results import RecordDetails
from graph_kb_api.graphql.runtime.scope import Scope
from graph_kb_api.graphql.types import actions
from graph_kb_api.graphql.types.citations import Citation, Dataset, DatasetRow, Mention
from graph_kb_api.graphql.types.claims import Claim
from graph_kb_api.graphql.types.documents import Document, Notice, Reference, Source
from graph_kb_api.graphql.types.evidence import Algorithm, Evidence
from graph_kb_api.graphql.types.nodes import Node

_PLAIN: dict[str, type[Node]] = {
    "source": Source,
    "document": Document,
    "reference": Reference,
    "notice": Notice,
    "algorithm": Algorithm,
    "citation": Citation,
    "challenge": actions.Challenge,
    "contradiction": actions.Contradiction,
    "confirm": actions.Confirm,
    "review": actions.Review,
    "transition": actions.Transition,
    "dataset": Dataset,
    "row": DatasetRow,
    "same_origin": actions.SameOrigin,
    "distinct": actions.Distinct,
    "dismissal": actions.Dismissal,
    "acceptance": actions.Acceptance,
    "succession": actions.Succession,
    "transfer": actions.Transfer,
    "amend": actions.Amend,
    "retract": actions.Retract,
    "reinstate": actions.Reinstate,
    "redact": actions.Redact,
    "policy": actions.PolicyChange,
}
NODE_CLASSES = (*_PLAIN.values(), Claim, Evidence, Mention)


def build_nodes(scope: Scope, found: Mapping[str, RecordDetails]) -> dict[str, Node]:
    nodes = {id: _build(scope, each) for id, each in found.items() if each.type != "claim"}
    if ids := found.keys() - nodes.keys():
        claims = scope.snapshot.claims(ClaimFilter(ids=ids))
        nodes |= {claim.id: Claim.of(scope, claim) for claim in claims}
    return nodes


def _build(scope: Scope, details: RecordDetails) -> Node:
    record = details.record
    if record.type == "evidence":
        return Evidence(scope=scope, record=record, check=details.quote)
    is_neutral = record.type == "citation" and record.stance == "neutral"
    return (Mention if is_neutral else _PLAIN[record.type])(scope=scope, record=record)
