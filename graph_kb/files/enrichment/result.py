"""What a run of `enrich` did."""

from collections.abc import Sequence
from dataclasses import dataclass

from graph_kb.analysis.history import ClaimChange
from graph_kb.model.findings import Report


@dataclass(frozen=True, slots=True)
class Enrichment:
    """What Crossref added or, in a dry run, would add.

    `found` and `missing` are the DOIs that it knows and does not; `remaining` were not asked about.
    It gave no answer for those in `failed`, and the next run asks about them again.
    """

    report: Report
    found: Sequence[str]
    missing: Sequence[str]
    failed: Sequence[str]
    remaining: int
    changes: Sequence[ClaimChange]
