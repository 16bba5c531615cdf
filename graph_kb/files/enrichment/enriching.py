"""Asks Crossref about the stored DOIs, and imports its answers a batch at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeAlias

from graph_kb.analysis.history import ClaimChange
from graph_kb.analysis.impact import outcome_of
from graph_kb.control.progress import Progress
from graph_kb.errors import InputError
from graph_kb.files.enrichment.crossref import Crossref, CrossrefError, DoiError
from graph_kb.files.enrichment.result import Enrichment
from graph_kb.files.formats.bibliography.csl import read_item
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.matching.batch import ImportBatch
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.known import stored_document
from graph_kb.loading.context import ReadContext
from graph_kb.model.findings import Finding, Findings, Report
from graph_kb.model.records import Located
from graph_kb.text.dois import without_version
from graph_kb.writing.submission import Submitter

# The attribute that holds the day on which Crossref was last asked. It is how a run resumes.
CHECKED = "crossref_checked"
# The day on which it last failed on the DOI. Those are asked last, so that they hold up no others.
FAILED = "crossref_failed"
BATCH = 200
# So many failures in a row show a fault of the server, and not of the DOIs.
_MOST_FAILURES = 3

_Answer: TypeAlias = dict[str, Any] | DoiError | None


def enrich(
    submitter: Submitter,
    present: ReadContext,
    crossref: Crossref,
    *,
    refresh: bool,
    limit: int | None,
    dry_run: bool,
    progress: Progress,
) -> Enrichment:
    if limit is not None and limit < 0:
        raise InputError("The limit is a number of DOIs, from 0 up.")
    today = present.now.date().isoformat()
    due, failed_before = _due(ImportContext(present, submitter.actor), today if refresh else None)
    asking = list(due)[:limit]
    run = _Run(submitter, due, today, present.view.revision, dry_run)
    failures = 0
    try:
        for done, doi in enumerate(asking):
            progress("Asking Crossref", done, len(asking))
            try:
                run.waiting[doi], failures = crossref.work(doi), 0
            except DoiError as error:
                run.waiting[doi] = error
                failures += doi not in failed_before
                if failures == _MOST_FAILURES:
                    message = f"{error} for {failures} DOIs in a row, up to {doi}; try again later."
                    raise CrossrefError(message) from None
            # A dry run commits nothing, so only as one batch does it show the final counts.
            if len(run.waiting) >= BATCH and not dry_run:
                run.submit()
    except (CrossrefError, KeyboardInterrupt) as error:
        if not dry_run:
            run.submit()
        if isinstance(error, KeyboardInterrupt) or dry_run or not run.answered:
            raise
        kept = f"The answers for {run.answered:,} DOIs are stored; the next run asks for the rest."
        raise CrossrefError(f"{error} {kept}") from None
    run.submit()
    return run.result(remaining=len(due) - len(asking))


def _due(
    context: ImportContext, checked_before: str | None
) -> tuple[dict[str, list[str]], set[str]]:
    """The DOIs to ask about, each with its documents' newest versions; and those that failed."""
    due: dict[str, list[str]] = {}
    failed: dict[str, str] = {}
    for id, facts in context.read(context.view.ids(["document"])):
        if facts.versions(id)[0] != id or (document := stored_document(id, facts)).erased:
            continue
        checked, failure = (str(document.details.attributes.get(a, "")) for a in (CHECKED, FAILED))
        if not checked or checked < (checked_before or ""):
            dois = {each[4:] for each in document.details.identifiers if each.startswith("doi:")}
            # The normal form lacks a DOI's version, without which Crossref may not know it.
            written = {without_version(document.doi): document.doi} if document.doi else {}
            for doi in sorted(written.get(each, each) for each in dois):
                due.setdefault(doi, []).append(document.versions[-1])
                failed |= {doi: failure} if failure > checked else {}
    # The DOIs of one document stay together, so that it is not marked with some still to ask.
    order = sorted(due, key=lambda doi: (failed.get(doi, ""), due[doi][0]))
    return {doi: due[doi] for doi in order}, set(failed)


class _Run:
    """The answers that wait to be stored, and the sum of the batches so far."""

    def __init__(
        self, submitter: Submitter, due: dict[str, list[str]], day: str, revision: int, dry: bool
    ) -> None:
        self._submitter, self._due, self._day = submitter, due, day
        self._report = Report(True, revision, dry_run=dry)
        self._findings = Findings()
        self._is_found: dict[str, bool] = {}
        self._changes: dict[str, ClaimChange] = {}
        self._failed: list[str] = []
        self.waiting: dict[str, _Answer] = {}

    @property
    def answered(self) -> int:
        return len(self._is_found)

    def submit(self) -> None:
        answers, self.waiting = self.waiting, {}
        if not answers:
            return
        failed = [doi for doi, answer in answers.items() if isinstance(answer, DoiError)]
        to_retry = {id for doi in failed for id in self._due[doi]}
        contents = FileContents()
        for doi, work in answers.items():
            contents.extend(_contents(doi, work))
        batch = ImportBatch(contents, self._submitter.actor)

        def match(context: ReadContext) -> Iterator[Located | Finding]:
            yield from batch.match(context)
            marks = ImportContext(context, self._submitter.actor)
            for document in sorted({id for doi in answers for id in self._due[doi]}):
                mark = FAILED if document in to_retry else CHECKED
                marks.amend("Crossref", document, {"attributes": {mark: self._day}})
            yield from marks.items

        plan = self._submitter.submit(batch.items(), match=match, dry_run=self._report.dry_run)
        self._is_found |= {
            doi: work is not None for doi, work in answers.items() if doi not in failed
        }
        self._failed += failed
        self._findings.extend(plan.report.findings)
        self._findings.total += plan.report.total_findings - len(plan.report.findings)
        self._report = replace(
            plan.report,
            inserted=self._report.inserted + plan.report.inserted,
            added=dict(Counter(self._report.added) + Counter(plan.report.added)),
            unchanged=self._report.unchanged + plan.report.unchanged,
        )
        for change in outcome_of(self._submitter.store, plan).changes:
            first = self._changes.get(change.after.id, change)
            self._changes[change.after.id] = replace(first, after=change.after)

    def result(self, remaining: int) -> Enrichment:
        findings = self._findings
        return Enrichment(
            replace(self._report, findings=findings.first(), total_findings=findings.total),
            found=sorted(doi for doi, is_found in self._is_found.items() if is_found),
            missing=sorted(doi for doi, is_found in self._is_found.items() if not is_found),
            failed=sorted(self._failed),
            remaining=remaining,
            changes=[change for _, change in sorted(self._changes.items()) if change.differences],
        )


def _contents(doi: str, work: _Answer) -> FileContents:
    if not isinstance(work, dict):
        contents = FileContents()
        message = (
            f"{work} for this DOI; the next run asks again, or import its authors from elsewhere."
            if work
            else "Crossref does not know this DOI; check it, or import its authors from elsewhere."
        )
        contents.warn("NOT_CARRIED_OVER", message, doi)
        return contents
    # The answer for an alias has another DOI, and belongs to the document that was asked about.
    contents = read_item(doi, {**work, "DOI": doi, "URL": None})
    for draft in contents.documents:
        draft.identifiers = [*draft.identifiers, f"doi:{work['DOI']}"]
    return contents
