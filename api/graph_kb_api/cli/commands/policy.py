"""Commands that show and change the policy."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from graph_kb_api.cli.acting import Act, read_text, split_setting
from graph_kb_api.cli.options import DEFAULT_DB, AsOf, Commands, Db, Json, Reason, reading
from graph_kb_api.cli.output import print_json

app = typer.Typer()
policy = Commands(help="Show or change the thresholds behind verdicts.", no_args_is_help=True)
app.add_typer(policy, name="policy", rich_help_panel="Curate")


@policy.command()
def show(as_of: AsOf = None, as_json: Json = False, db: Db = DEFAULT_DB) -> None:
    """Print the policy in force, as TOML that `policy set --file` takes."""
    with reading(db, as_of) as snapshot:
        values, version = snapshot.policy.model_dump(mode="json"), snapshot.policy_version
    if as_json:
        print_json({"version": version, "values": values})
        return
    half_lives = values.pop("half_life_days")
    print(f"# Policy version {version}")
    print(*(f"{key} = {_toml(value)}" for key, value in values.items()), sep="\n")
    print("\n[half_life_days]")
    print(*(f"{_toml(kind)} = {_toml(days)}" for kind, days in half_lives.items()), sep="\n")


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

    try:
        values: dict[str, Any] = tomllib.loads(read_text(file)) if file else {}
    except tomllib.TOMLDecodeError as error:
        raise typer.BadParameter(f"{file} is not TOML: {error}.") from None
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
    act(lambda kb: kb.set_policy(values, reason, dry_run=act.dry_run))
