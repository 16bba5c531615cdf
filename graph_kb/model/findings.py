"""What the rules say about a batch."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from graph_kb.text.phrases import clipped

MAX_FINDINGS = 100


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that is wrong or worth knowing. The message names the cause and the fix."""

    code: str
    message: str
    record: str | None = None
    location: str | None = None
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        place = f"{self.location}: " if self.location else ""
        subject = f" {self.record}" if self.record else ""
        return f"{place}{self.code}{subject}: {self.message}"


class Findings:
    """Collects findings. It counts all of them, and keeps the first few, errors foremost."""

    def __init__(self, *, keep_all: bool = False) -> None:
        self._limit = sys.maxsize if keep_all else MAX_FINDINGS
        self._kept: dict[str, list[Finding]] = {"error": [], "warning": []}
        self.total = 0

    def add(self, finding: Finding) -> None:
        self.total += 1
        kept = self._kept[finding.severity]
        if len(kept) < self._limit:
            kept.append(finding)

    def extend(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.add(finding)

    @property
    def has_errors(self) -> bool:
        return bool(self._kept["error"])

    def first(self) -> tuple[Finding, ...]:
        return (*self._kept["error"], *self._kept["warning"])[: self._limit]


@dataclass(frozen=True, slots=True)
class Report:
    """The outcome of a batch. `revision` is the store's, afterwards."""

    accepted: bool
    revision: int
    inserted: int = 0
    unchanged: int = 0
    findings: tuple[Finding, ...] = ()
    total_findings: int = 0
    dry_run: bool = False
    # The number of new records of each type. They add up to `inserted`.
    added: Mapping[str, int] = field(default_factory=dict, hash=False)

    @property
    def forbidden(self) -> bool:
        """Whether the actor's role was a reason for refusing it."""
        return any(finding.code == "FORBIDDEN" for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        """The report as JSON values."""
        return {**asdict(self), "findings": [asdict(finding) for finding in self.findings]}


def excerpt(text: str) -> str:
    """Users' text, short enough to quote in a finding."""
    return repr(clipped(text, 70))
