"""Prints what reports may rest on, and what they were traced to."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from graph_kb.presentation.labels import given_date
from graph_kb.results import (
    AssessedClaim,
    Clue,
    Outcome,
    Tracing,
    TracingDecision,
    TracingProposal,
    UntracedReport,
)
from graph_kb_api.cli.output import plain, print_rest
from graph_kb_api.shared.wording import STANCE_WORDS, plural

_LONGEST_PASSAGE = 300
_OFFERED = 5


def print_tracing(out: Console, claim: AssessedClaim, tracing: Tracing, limit: int) -> None:
    out.print(plain(claim.text, "bold"))
    out.print(plain(claim.summary, "bold cyan"))
    for stance in ("supports", "refutes"):
        if untraced := [each for each in tracing.untraced if each.stance == stance]:
            proposals = [each for each in tracing.proposals if each.stance == stance]
            heading = f"{STANCE_WORDS[stance].capitalize()}: {plural(len(untraced), 'report')}"
            out.print(f"\n{heading} to trace", style="bold")
            _print_side(out, untraced, proposals, limit)
    if tracing.decisions:
        out.print("\nTraced so far", style="bold")
    for decision in tracing.decisions:
        out.print(plain(_described(decision)), soft_wrap=True)
    if tracing.untraced:
        hint = (
            "Run it again with --accept KEY for a proposal's ticked reports; with --report ID and "
            "--name, --own or --document; or with -o FILE.xlsx for a sheet to fill in."
        )
        out.print(f"\n{hint}", style="dim")
    else:
        out.print("\nNo report is untraced.")


def _print_side(
    out: Console,
    untraced: Sequence[UntracedReport],
    proposals: Sequence[TracingProposal],
    limit: int,
) -> None:
    for proposal in proposals[:limit]:
        out.print(Text("\n") + plain(f"{proposal.headline} (--accept {proposal.key})", "bold"))
        for remark in proposal.remarks:
            _print_under(out, 2, plain(remark, "yellow"))
        for each in proposal.reports:
            _print_report(out, "[x] " if each.ticked else "[ ] ", each.report)
            _print_under(out, 6, _quoted(each.clue))
    print_rest(out, proposals, limit)
    shown = {each.report.id for proposal in proposals[:limit] for each in proposal.reports}
    if rest := [each for each in untraced if each.id not in shown]:
        out.print("\nIn none of these" if shown else "", style="bold")
    for report in rest:
        _print_report(out, "", report)
        _print_under(out, 6, plain(f"“{report.passage}”", limit=_LONGEST_PASSAGE))


def _print_report(out: Console, mark: str, report: UntracedReport) -> None:
    about = [
        report.title,
        ", ".join(report.sources),
        given_date(report.date) if report.date else None,
    ]
    line = plain(mark + " · ".join(filter(None, about)), limit=160)
    _print_under(out, 2, line + Text(" ") + plain(report.id, "dim"))


def _print_under(out: Console, indent: int, text: Text) -> None:
    out.print(Text(" " * indent) + text, soft_wrap=True)


def _quoted(clue: Clue) -> Text:
    return plain(f"“{clue.sentence}”") + Text(" ") + plain(f"({clue.note})", "dim")


def _described(decision: TracingDecision) -> str:
    reports = f"{plural(len(decision.reports), 'report')} {STANCE_WORDS[decision.stance]}"
    by = decision.actor.name + (", an AI" if decision.actor.kind == "ai" else "")
    waiting = ", awaiting a curator" if decision.proposed else ""
    undo = f" (--undo {decision.revision})" if decision.undo else ""
    return f"{'; '.join(decision.labels)}: {reports}, by {by}{waiting}{undo}"


def print_recorded(out: Console, outcome: Outcome) -> None:
    reports = plural(len(outcome.actions), "report")
    if outcome.report.dry_run:
        out.print(f"It would trace {reports}.")
    else:
        undo = f"graph-kb rests-on --undo {outcome.report.revision}"
        out.print(f"Traced {reports}. To take it back, run “{undo}”.", soft_wrap=True)


def print_attributions(out: Console, clues: Sequence[Clue]) -> None:
    """What a passage that was cited as untraced may rest on."""
    out.print("The passage is second-hand, and does not say what it rests on.")
    for clue in clues[:_OFFERED]:
        _print_under(out, 2, plain(f"{clue.name or 'Own reporting'}:") + Text(" ") + _quoted(clue))
    out.print("To say so, run the same command with --rests-on NAME, or with --own.")
