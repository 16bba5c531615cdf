"""Contested clusters, for a terminal and for a spreadsheet."""

import csv
from collections.abc import Sequence
from typing import TextIO

from rich.console import Console

from graph_kb.model.counts import Counts
from graph_kb.presentation.cells import as_text
from graph_kb.presentation.count_wording import lines_figure
from graph_kb.results import Anchor, Cluster
from graph_kb_api.cli.claim_text import print_rest, states_of, table
from graph_kb_api.cli.output import plain

_COUNTS = ("citations", "live", "independent", "exact")
_CSV_COLUMNS = (
    *("cluster", "size", "claim", "text", "status", "epistemic_state", "coherence"),
    *(f"{side}_{name}" for side in ("support", "refutation") for name in _COUNTS),
    *("top_evidence", "top_document", "top_source"),
    *(
        f"top_{kind}_{part}"
        for kind in ("evidence", "document", "source")
        for part in ("name", "stance")
    ),
)


def _reports_to_lines(counts: Counts) -> str:
    return f"{counts.reports:,} → {lines_figure(counts, short=True)}"


def _anchors(cluster: Cluster) -> dict[str, Sequence[Anchor]]:
    return {
        "Evidence": cluster.evidence,
        "Documents": cluster.documents,
        "Sources": cluster.sources,
    }


def print_clusters(out: Console, clusters: Sequence[Cluster], total: int) -> None:
    if not total:
        out.print("No contested cluster.")
    for number, cluster in enumerate(clusters, 1):
        pro, con = map(_reports_to_lines, (cluster.support, cluster.refutation))
        heading = (
            f"Cluster {number}, size {cluster.size}: reports → lines, {pro} for, {con} against"
        )
        out.print(heading, style="bold")
        rows = table("Claim", "Text", "For", "Against", "States")
        for claim in cluster.claims:
            counts = map(_reports_to_lines, (claim.support, claim.refutation))
            rows.add_row(plain(claim.id), plain(claim.text, limit=80), *counts, states_of(claim))
        out.print(rows)
        for title, anchors in _anchors(cluster).items():
            if named := "; ".join(f"{plain(a.label, limit=60)} ({a.ties})" for a in anchors):
                out.print(plain(f"{title}: {named}", "dim"))
        out.print()
    print_rest(out, range(total), len(clusters))


def _top(anchors: Sequence[Anchor], claim: str) -> tuple[str, str]:
    """The first anchor's name, and the sides of this claim that rest on it."""
    if not anchors:
        return "", ""
    sides = {"supports": anchors[0].supports, "refutes": anchors[0].refutes}
    return anchors[0].label, "; ".join(side for side in sides if claim in sides[side])


def write_csv(clusters: Sequence[Cluster], file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(_CSV_COLUMNS)
    for number, cluster in enumerate(clusters, 1):
        tops = [anchors[0].id if anchors else "" for anchors in _anchors(cluster).values()]
        for claim in cluster.claims:
            states = (claim.status, claim.epistemic_state, claim.coherence)
            sides = (claim.support, claim.refutation)
            counts = [getattr(side, name) for side in sides for name in _COUNTS]
            row = (number, cluster.size, claim.id, claim.text, *states, *counts, *tops)
            row += tuple(
                cell for each in _anchors(cluster).values() for cell in _top(each, claim.id)
            )
            writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in row)
