"""Commands that show and change the policy."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graph_kb_api.cli.acting import Act, read_text, split_setting
from graph_kb_api.cli.declaring import Commands
from graph_kb_api.cli.opening import (
    reading,
)
from graph_kb_api.cli.options import (
    DEFAULT_DB,
    AsOf,
    Db,
    Force,
    Json,
    Output,
    Reason,
)
from graph_kb_api.cli.table_output import (
    TableOutput,
    write_text,
)

if TYPE_CHECKING:
    from graph_kb import KnowledgeBase
    from graph_kb.results import Outcome

app = Commands()
policy = app.group("policy", "Show or change the thresholds behind verdicts.")


@policy.command()
def show(
    as_of: AsOf = None,
    output: Output = None,
    force: Force = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Print the policy in force, as TOML that `policy set --file` takes."""
    asked = TableOutput(output=output, force=force, as_json=as_json)
    with reading(db, as_of) as snapshot:
        values, version = snapshot.policy.model_dump(mode="json"), snapshot.policy_version
    if asked.is_json:
        asked.write_json({"version": version, "values": values}, None)
        return
    half_lives = values.pop("half_life_days")
    lines = [
        f"# Policy version {version}",
        *(f"{key} = {_toml(value)}" for key, value in values.items()),
        "\n[half_life_days]",
        *(f"{_toml(kind)} = {_toml(days)}" for kind, days in half_lives.items()),
    ]
    write_text("\n".join(lines) + "\n", output, force)


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


@policy.command("set")
def set_policy(
    act: Act,
    settings: Annotated[
        list[str] | None,
        typer.Argument(metavar="KEY=VALUE...", help="Such as promote_at=3 half_life_days.fact=90."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="A TOML file of settings.")
    ] = None,
    reason: Reason = "Set from the command line.",
) -> None:
    """Change the policy from now on, and list the claims that change with it."""
    import tomllib

    from graph_kb import InputError, RefusedError

    try:
        values: dict[str, Any] = tomllib.loads(read_text(file)) if file else {}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{file} is not TOML: {error}.") from None
    for key, text in map(split_setting, settings or ()):
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            value = text
        table, _, kind = key.partition(".")
        earlier = values.get(table)
        values[table] = (
            {**(earlier if isinstance(earlier, dict) else {}), kind: value} if kind else value
        )
    if not values:
        raise typer.BadParameter("give at least one KEY=VALUE, or --file.")

    def write(kb: "KnowledgeBase") -> "Outcome":
        try:
            return kb.set_policy(values, reason, dry_run=act.dry_run)
        except RefusedError as refusal:
            if settings:
                raise
            findings = tuple(replace(each, location=str(file)) for each in refusal.report.findings)
            raise RefusedError(replace(refusal.report, findings=findings)) from None

    act(write)
