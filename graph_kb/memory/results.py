"""What appending a turn and remembering a claim return."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from graph_kb.analysis.claims import AssessedClaim
from graph_kb.analysis.conflicts import Conflict
from graph_kb.model.findings import Report
from graph_kb.model.verdict import Standing
from graph_kb.presentation.brief_repr import brief_repr


@dataclass(frozen=True, slots=True)
class AddedTurn:
    """A turn that was appended. Its `id` is that of a document."""

    id: str
    report: Report


@dataclass(frozen=True, slots=True)
class Remembered:
    """A claim with its counts, and how the quote that was cited on it stands."""

    claim: AssessedClaim
    citation: str
    evidence: str
    # None for a neutral citation, which is on neither side.
    standing: Standing | None
    reason: str
    # If it is unchecked: a wording of the claim that the quote's sentence does assert.
    would_count: str | None
    # Who said the quote, and when.
    source_names: Sequence[str]
    date: datetime | None
    conflicts: Sequence[Conflict]
    # The claim named in `supersedes`. It is still open if that could only be proposed.
    superseded: AssessedClaim | None
    report: Report

    __repr__ = brief_repr
