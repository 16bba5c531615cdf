"""Printing: results to standard output, and progress and failures to standard error."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from graph_kb_api.shared.json_values import jsonable

if TYPE_CHECKING:
    from graph_kb.results import Finding, Report

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPED_WIDTH = 200
_MOST_REPEATS = 3
_STYLES = {
    **dict.fromkeys(("counted", "corroborated", "authoritative", "human_confirmed"), "green"),
    **dict.fromkeys(("active", "coherent"), "green"),
    **dict.fromkeys(("disputed", "contested", "falsified", "retracted", "tainted"), "red"),
    **dict.fromkeys(("stale", "outdated", "shared_origin"), "yellow"),
}


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup or emoji codes out of what it prints."""
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    width = None if is_terminal else _PIPED_WIDTH
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def plain(value: object, style: str = "", limit: int | None = None) -> Text:
    """Users' text on one line, without the codes that would steer a terminal."""
    text = _CONTROLS.sub("�", " ".join(str(value).split()))
    return Text(text[: limit - 1] + "…" if limit and len(text) > limit else text, style)


def table(*columns: str | Text) -> Table:
    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in columns:
        made.add_column(column, overflow="fold")
    return made


def state(value: str) -> Text:
    from graph_kb.presentation.labels import words

    return Text(words(value), _STYLES.get(value, ""))


def print_rest(out: Console, items: Sequence[object], limit: int) -> None:
    if len(items) > limit:
        out.print(f"… and {len(items) - limit:,} more; raise --limit to see them.", style="dim")


def print_json(value: Any) -> None:
    print(json.dumps(jsonable(value), indent=2))


def _file_and_line(finding: "Finding") -> tuple[str, int]:
    """The line is 0 where a finding has none."""
    file, _, line = (finding.location or "").rpartition(":")
    return (file, int(line)) if line.isdecimal() else (finding.location or "", 0)


def _in_reading_order(findings: Sequence["Finding"]) -> list["Finding"]:
    """Errors before warnings, and those of each file together, from its first line down."""
    files = {
        file: n for n, file in enumerate(dict.fromkeys(_file_and_line(f)[0] for f in findings))
    }

    def position(finding: "Finding") -> tuple[bool, int, int]:
        file, line = _file_and_line(finding)
        return finding.severity != "error", files[file], line

    return sorted(findings, key=position)


def _without_repeats(findings: Iterable["Finding"]) -> Iterator[tuple["Finding", list[str]]]:
    """A message that many lines of a file have comes once, with the numbers of the other lines."""
    groups: dict[object, list[tuple[Finding, str]]] = defaultdict(list)
    for number, each in enumerate(findings):
        file, line = _file_and_line(each)
        groups[replace(each, location=file) if line else number].append((each, str(line)))
    for group in groups.values():
        if len(group) > _MOST_REPEATS:
            yield group[0][0], [line for _, line in group[1:]]
        else:
            yield from ((each, []) for each, _ in group)


def print_findings(
    report: "Report", out: Console, *, in_full: bool = False, of_files: bool = False
) -> None:
    """Unless they are `of_files`, a place that is one word, such as "amend", is left out."""
    from graph_kb.presentation.messages import finding_line

    findings = _in_reading_order(report.findings)
    for finding, more in ((f, []) for f in findings) if in_full else _without_repeats(findings):
        is_action = not of_files and (finding.location or "").isidentifier()
        placed = replace(finding, location=None) if is_action else finding
        also = f" The same at lines {', '.join(more)}." if more else ""
        style = "red" if finding.severity == "error" else "yellow"
        out.print(
            Text(f"{finding.severity}: ", style) + plain(finding_line(placed) + also),
            soft_wrap=True,
        )
    if rest := report.total_findings - len(report.findings):
        out.print(f"… and {rest:,} more.")


def print_report(report: "Report", as_json: bool) -> None:
    if as_json:
        print_json(report)
    else:
        print_findings(report, console())
        print_ending(report)


def print_ending(report: "Report", given: str = "") -> None:
    """Whether it was written. `given` is what the user gave, such as "82 rows"."""
    from graph_kb.presentation.messages import added_in_words

    out, counts = console(), added_in_words(report.added)
    counts = f"{given}, adding {counts}" if given else counts
    if not report.accepted:
        out.print("Refused. Nothing was written.", style="bold red")
    elif report.dry_run:
        out.print(f"Dry run: {counts}. Nothing was written.")
    else:
        out.print(f"Accepted: {counts}. The store is at revision {report.revision}.")


@contextmanager
def refusals(as_json: bool) -> Iterator[None]:
    """Print a refused batch's report as the command's result, and exit 1."""
    from graph_kb import RefusedError

    try:
        yield
    except RefusedError as refusal:
        print_report(refusal.report, as_json)
        raise typer.Exit(1) from None


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """A listener that draws on standard error, where that is a terminal."""
    from rich.progress import Progress

    errors = console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        tasks = {"Reading": bar.add_task("Reading", total=None)}

        def listen(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                bar.remove_task(tasks.popitem()[1])
                tasks[stage] = bar.add_task(stage, total=total)
            bar.update(tasks[stage], completed=done)

        yield listen


@contextmanager
def lazy_progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """A `progress_bar` that appears with the first report, and ignores those after the block."""
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(progress_bar()))
        # A store that is not upgraded keeps the listener, and may report long after it is opened.
        is_open = True

        def listen(stage: str, done: int, total: int | None) -> None:
            if is_open:
                bar()(stage, done, total)

        yield listen
        is_open = False


def report_failure(error: Exception) -> int:
    """Print one of our errors, and return its exit status. Anything else is a bug, and raised."""
    from graph_kb import GraphKBError, RefusedError
    from graph_kb.presentation.messages import readable
    from graph_kb_api.shared.statuses import status_of

    if not isinstance(error, GraphKBError):
        raise error
    errors = console(stderr=True)
    if isinstance(error, RefusedError):
        print_findings(error.report, errors)
        errors.print("Refused. Nothing was written.", style="bold red")
    else:
        for line in str(error).splitlines():
            errors.print(plain(readable(line, ids=True), "red"), soft_wrap=True)
    return status_of(error).exit
