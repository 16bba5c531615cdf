"""Commands that check a store against a contract, and test the checks with known faults."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    reading,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    AsOf,
    Db,
    Json,
    ModelName,
    UseModel,
    Without,
)
from graph_kb_api.cli.output import console, plain

if TYPE_CHECKING:
    from graph_kb.checks import AuditReport, CheckReport

app = Commands()

Rules = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A TOML contract. It may name Python files to run. Default: every built-in rule.",
    ),
]


@app.command()
def check(
    rules: Rules = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="The clock by which claims go stale. Default: now."),
    ] = None,
    entailment: UseModel = False,
    model: ModelName = None,
    without: Without = None,
    as_of: AsOf = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Check the store against a contract of rules. Exits 1 if an outcome blocks.

    With --entailment, a model judges whether each quote bears out its citation.
    """
    from graph_kb.checks import BUILT_IN_RULES, Contract, entailment_rule, run_checks

    with reading(db, as_of, without) as snapshot:
        more = [entailment_rule(model)] if entailment or model else []
        contract = Contract.load(rules, *more) if rules else [*BUILT_IN_RULES.values(), *more]
        report = run_checks(snapshot, contract, at=at)
        found = {
            each.record for result in report.results for each in result.findings if each.record
        }
        names = {id: each.label for id, each in snapshot.records(found).items()}
    if not as_json:
        out = console()
        out.print(report.text(names), soft_wrap=True)
        out.print(f"\nRecords checked: {report.records:,}. Claims among them: {report.claims:,}.")
    _finish(report, as_json)


@app.command()
def audit(
    cases: Annotated[
        list[Path] | None,
        typer.Argument(help="Files of records, or .json cases. Default: the built-in cases."),
    ] = None,
    rules: Rules = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run this trial alone.")
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="An earlier --json report. Only new failures fail."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Test the checkers with known faults and harmless changes, in temporary stores."""
    from graph_kb.checks import run_audit

    report = run_audit(cases or (), rules, only=only or (), baseline=baseline)
    if not as_json:
        _print_audit(report)
    _finish(report, as_json)


def _print_audit(report: "AuditReport") -> None:
    out = console()
    for name in dict.fromkeys(trial.name for trial in report.trials):
        trials = [trial for trial in report.trials if trial.name == name]
        passed = sum(trial.passed for trial in trials)
        line = plain(name, "" if passed == len(trials) else "red")
        line.pad_right(max(24 - len(line), 1))
        outcome = plain(f"caught [{code}]" if (code := trials[0].code) else "changed nothing")
        out.print(line + f"{passed} of {len(trials)} " + outcome)
    notes = {
        "not applied": report.not_applied,
        "better than the baseline": report.improvements,
        "failed": report.failures,
    }
    for heading, items in notes.items():
        for item in items:
            out.print(plain(f"{heading}: {item}"), soft_wrap=True)
    out.print()
    for title, rate in (("Detection", report.detection), ("Preservation", report.preservation)):
        share = "" if rate.rate is None else f" ({rate.rate:.1%})"
        out.print(f"{title}: {rate.passed} of {rate.total}{share}")
    out.print(f"Corpus: {report.digests['corpus']}", soft_wrap=True)


def _finish(report: "CheckReport | AuditReport", as_json: bool) -> None:
    if as_json:
        # As bytes, so that no locale or line ending changes them.
        sys.stdout.buffer.write(report.to_bytes())
        sys.stdout.flush()
    elif report.passed:
        console().print("Passed.", style="green")
    else:
        console().print("Failed.", style="bold red")
    raise typer.Exit(0 if report.passed else 1)
