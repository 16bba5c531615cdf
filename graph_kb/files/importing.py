"""Imports files and folders as one batch."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from graph_kb.control.garbage import collecting_rarely
from graph_kb.control.progress import Progress
from graph_kb.errors import InputError, RefusedError
from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.options import Options
from graph_kb.files.frames import DataFrame
from graph_kb.files.matching.batch import ImportBatch
from graph_kb.files.matching.sync.ownership import DatasetChoice, split_owner
from graph_kb.files.matching.sync.remembered import OptionMemory
from graph_kb.files.preview import claim_counts, preview_of
from graph_kb.files.reading import Recall, read_files, read_frame
from graph_kb.files.report import ImportReport
from graph_kb.loading.context import present_context
from graph_kb.model.counts import Counts
from graph_kb.model.findings import Finding, Report
from graph_kb.presentation.count_wording import has_range
from graph_kb.writing.plan import Plan
from graph_kb.writing.submission import Submitter


@collecting_rarely()
def import_files(
    submitter: Submitter,
    paths: str | Path | Iterable[str | Path] | DataFrame,
    options: Options,
    *,
    sync: bool,
    forget_options: bool,
    all_findings: bool,
    dry_run: bool,
    progress: Progress,
) -> ImportReport:
    """Read the files, match what they say to what is stored, and submit the result."""
    if sync and isinstance(paths, DataFrame) and options.dataset is None:
        raise InputError("A DataFrame has no name to sync by; give it a `dataset`.")
    view = present_context(submitter.store, submitter.clock()).view
    claim = options.constants.get("claim") or options.constants.get("claim_id")
    choice = DatasetChoice(sync, claim=claim)
    if options.dataset is not None:
        owner, name = split_owner(view, options.dataset)
        choice, options = DatasetChoice(sync, True, owner, claim), replace(options, dataset=name)
    memory = OptionMemory(view, submitter.actor, choice, forget=forget_options)
    contents = _read(paths, options, memory.options_for)
    if sync and not contents.datasets:
        raise InputError("--sync compares tables with their last import, and here is no table.")
    batch = ImportBatch(
        contents,
        submitter.actor,
        memory,
        skip_misquotes=options.skip_misquotes,
    )
    try:
        plan = submitter.submit(
            batch.items(),
            match=batch.match,
            # A revision's header cannot be erased, so a table's name is only in its own records.
            dataset=None if contents.datasets else options.dataset,
            dry_run=dry_run,
            progress=progress,
            all_findings=all_findings,
        )
    except RefusedError as refusal:
        raise RefusedError(batch.report(refusal.report)) from None
    report = batch.report(_with_ranges(plan))
    if dry_run:
        report = replace(report, preview=preview_of(submitter.store, plan))
    # A paper's authors, text or notices can change the count of a claim that no file names.
    if sync or dry_run or ((contents.notices or contents.documents) and not report.datasets):
        cited = [claim for each in report.datasets for claim in each.claims]
        return replace(report, claims=claim_counts(submitter.store, plan, cited))
    return report


def _with_ranges(plan: Plan) -> Report:
    """The plan's report, with a line for each reason that this import leaves counts as ranges."""
    report = plan.report
    ranged = [
        [side for side in (each.support, each.refutation) if has_range(side)]
        for each in plan.overlay.new_verdicts.values()
    ]
    summaries = []
    if untraced := sum(any(side.untraced for side in sides) for sides in ranged):
        message = (
            f"Claims whose count is a range, since reports do not say what they rest on: "
            f"{untraced:,}. Fill in a column `rests on`, or run `graph-kb rests-on CLAIM`."
        )
        summaries.append(Finding("UNTRACED", message, severity="warning"))
    if alike := sum(any(map(_is_wider_than_its_doubts, sides)) for sides in ranged):
        message = (
            f"Claims whose count is a range, since names, titles or texts are alike: {alike:,}. "
            "They count as shared until `graph-kb likenesses` settles them."
        )
        summaries.append(Finding("OPEN_LIKENESSES", message, severity="warning"))
    total = report.total_findings + len(summaries)
    return replace(report, findings=(*summaries, *report.findings), total_findings=total)


def _is_wider_than_its_doubts(side: Counts) -> bool:
    return side.independent_at_most - side.independent > side.doubtful


def _read(
    paths: str | Path | Iterable[str | Path] | DataFrame, options: Options, recall: Recall
) -> FileContents:
    if isinstance(paths, DataFrame):
        return read_frame(paths, options, recall)
    paths = [paths] if isinstance(paths, str | Path) else list(paths)
    if any(not path or "\0" in str(path) for path in paths):
        raise InputError("A path is empty, or holds a NUL; name a file or a folder.")
    return read_files([Path(path) for path in paths], options, recall)
