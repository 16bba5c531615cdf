"""What the commands that write an action share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from graph_kb_api.cli.opening import (
    open_kb,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    DEFAULT_LIMIT,
    Db,
    DryRun,
    Json,
)
from graph_kb_api.cli.output import console, print_json, print_report, refusals
from graph_kb_api.shared.parameters import MadeBy

if TYPE_CHECKING:
    from graph_kb import KnowledgeBase
    from graph_kb.results import Outcome

_Outcome = TypeVar("_Outcome", bound="Outcome")


@dataclass(frozen=True)
class _Act:
    dry_run: DryRun = False
    as_json: Json = False
    db: Db = DEFAULT_DB

    def __call__(
        self,
        action: Callable[["KnowledgeBase"], _Outcome],
        nothing: str = "There was nothing to do.",
        *,
        list_actions: bool = True,
    ) -> _Outcome:
        """Run an action, and print what it changed; or `nothing`, if it had nothing to write."""
        from graph_kb_api.cli.claim_text import impact_names, print_changes, print_impact

        with open_kb(self.db, dry_run=self.dry_run) as kb, refusals(self.as_json):
            outcome = action(kb)
            names = impact_names(kb.at(), outcome.impact) if outcome.impact else {}
        if self.as_json:
            print_json(outcome)
            return outcome
        report = outcome.report
        if not (report.inserted or report.unchanged or report.findings or outcome.changes):
            console().print(nothing)
            return outcome
        if outcome.impact:
            print_impact(console(), outcome.impact, names, DEFAULT_LIMIT)
        else:
            print_changes(console(), outcome.changes, DEFAULT_LIMIT)
        print_report(report, as_json=False)
        if list_actions and not report.dry_run:
            recorded = outcome.actions[: report.inserted]
            for id in recorded[:DEFAULT_LIMIT]:
                console().print(f"Recorded as {id}")
            if rest := len(recorded[DEFAULT_LIMIT:]):
                console().print(f"… and {rest:,} more; --json gives them all.")
        return outcome


# As a command's parameter, it stands for `--dry-run`, `--json` and `--db`.
Act = Annotated[_Act, MadeBy(_Act)]


def split_setting(setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals or not key.strip():
        raise typer.BadParameter(f"write {setting!r} as KEY=VALUE.")
    return key.strip(), value.strip()


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        from graph_kb import InputError

        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8.") from None
