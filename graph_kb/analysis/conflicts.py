"""The open claims that are at odds with a claim."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from graph_kb.analysis.claims import AssessedClaim, read_claims
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import standing_edges
from graph_kb.model.graph import HEADINGS
from graph_kb.writing.detection import with_other_figures

ConflictKind: TypeAlias = Literal["contradiction", "other_figure"]


@dataclass(frozen=True, slots=True)
class Conflict:
    """Another claim. A `contradiction` disputes both; an `other_figure` is only pointed out."""

    kind: ConflictKind
    claim: AssessedClaim


def conflicts_of(
    context: ReadContext, claims: Sequence[AssessedClaim]
) -> dict[str, list[Conflict]]:
    """By id. A closed claim has none."""
    view, standing = context.view, [claim for claim in claims if not claim.closed]
    pairs = {
        (edge.near(heading), edge.far(heading))
        for heading in HEADINGS
        for edge in standing_edges(
            view, view.edges([claim.id for claim in standing], ["CONTRADICTS"], heading)
        )
    }
    rivals = read_claims(context, {rival for _, rival in pairs})
    found: dict[str, list[Conflict]] = {claim.id: [] for claim in claims}
    for id, rival in sorted(pairs):
        if not rivals[rival].closed:
            found[id].append(Conflict("contradiction", rivals[rival]))
    for id, others in other_figures(context, standing).items():
        found[id] += (Conflict("other_figure", o) for o in others if (id, o.id) not in pairs)
    return found


def other_figures(
    context: ReadContext, claims: Sequence[AssessedClaim]
) -> dict[str, list[AssessedClaim]]:
    """By id: the open claims that say the same but for a figure or a date, the newest first."""
    found = with_other_figures(context.view, [claim.record for claim in claims])
    others = read_claims(context, {other.id for each in found.values() for other in each})
    return {id: [others[other.id] for other in each] for id, each in found.items()}
