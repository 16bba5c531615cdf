"""The picture of two camps: a row for each claim, between the reports that each camp has on it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from graph_kb.results import AssessedClaim, CampReport, Cluster


class Marks(NamedTuple):
    """One camp's reports that take one stance on a claim."""

    stance: str
    reports: Sequence[CampReport]
    are_misfits: bool


class Row(NamedTuple):
    claim: AssessedClaim
    # For each camp, by name: the reports that fit, and then any that do not.
    marks: dict[str, list[Marks]]
    # The claims that contradict it, each with whether that is a misfit.
    rivals: Sequence[tuple[AssessedClaim, bool]]


def camp_rows(cluster: Cluster) -> dict[str, list[Row]]:
    """The rows of the claims that each camp holds, by its name."""
    claims = {claim.id: claim for claim in cluster.claims}
    misfits = {(each.claim, each.relation, each.other) for each in cluster.misfits}
    cited: dict[str, dict[tuple[bool, str, str], list[CampReport]]] = {
        id: defaultdict(list) for id in claims
    }
    for camp in cluster.camps:
        for report in camp.reports:
            for stance, ids in (("supports", report.supports), ("refutes", report.refutes)):
                for id in ids:
                    cited[id][(id, stance, report.id) in misfits, camp.name, stance].append(report)
    rivals: dict[str, list[tuple[AssessedClaim, bool]]] = defaultdict(list)
    for one, other in dict.fromkeys(tuple(each.claims) for each in cluster.contradictions):
        is_misfit = (one, "contradicts", other) in misfits
        rivals[one].append((claims[other], is_misfit))
        rivals[other].append((claims[one], is_misfit))

    def row(id: str) -> Row:
        marks: dict[str, list[Marks]] = {camp.name: [] for camp in cluster.camps}
        for (is_misfit, name, stance), reports in sorted(cited[id].items()):
            marks[name].append(Marks(stance, reports, is_misfit))
        return Row(claims[id], marks, rivals[id])

    return {camp.name: list(map(row, camp.claims)) for camp in cluster.camps}
