"""The facade: everything that a notebook, the command line or a server does with a store."""

from collections.abc import Iterable, Mapping
from typing import Any

from graph_kb.administration import AdministrationMethods
from graph_kb.analysis.history import ClaimChange, diff
from graph_kb.curation import CurationMethods
from graph_kb.custody.facade import CustodyMethods
from graph_kb.errors import InputError
from graph_kb.grounding.facade import GroundingMethods
from graph_kb.ingest.facade import FileMethods
from graph_kb.model.records import Record
from graph_kb.rules.report import Report
from graph_kb.session import When


class KnowledgeBase(
    CurationMethods, FileMethods, CustodyMethods, GroundingMethods, AdministrationMethods
):
    """A store of sources, documents, evidence and claims. Threads may share one."""

    def add(
        self,
        records: Record | Mapping[str, Any] | Iterable[Record | Mapping[str, Any]],
        *,
        dataset: str | None = None,
        dry_run: bool = False,
    ) -> Report:
        """Commit records, or their JSON forms, as one batch. Raises `RefusedError` otherwise."""
        is_one = isinstance(records, Mapping | str) or not isinstance(records, Iterable)
        batch: Any = [records] if is_one else records
        return self._write(batch, dataset=dataset, dry_run=dry_run).report

    def diff(self, start: When, end: When | None = None) -> list[ClaimChange]:
        """The claims whose verdict changed between two moments, and the records that did it."""
        before, after = self.at(start)._moment(), self.at(end)._moment()
        if before.view.revision > after.view.revision:
            raise InputError(f"{start} is later than {end}; give the earlier one first.")
        return diff(before, after)

    def __repr__(self) -> str:
        return f"<KnowledgeBase {self.location}>"
