"""Makes docs/cli.md from the commands' help:

uv run python -m tests.promises.cli_reference
"""

import enum
import inspect
import typing
from pathlib import Path

import typer

from graph_kb_api.cli import build_app

CLI_REFERENCE = Path(__file__).parents[2] / "docs" / "cli.md"


def commands():
    pending = [("graph-kb", typer.main.get_command(build_app()))]
    for name, command in pending:
        if hasattr(command, "commands"):
            pending += [(f"{name} {key}", each) for key, each in command.commands.items()]
        else:
            yield name, command


def spelling(parameter):
    is_argument = parameter.param_type_name == "argument"
    many = "..." if parameter.nargs == -1 else ""
    return (
        [(parameter.metavar or parameter.name).upper().rstrip(".") + many]
        if is_argument
        else parameter.opts + parameter.secondary_opts
    )


def choices_of(annotation):
    if inspect.isclass(annotation) and issubclass(annotation, enum.Enum):
        return [member.value for member in annotation]
    if isinstance(annotation, str):
        return [annotation]
    return [choice for part in typing.get_args(annotation) for choice in choices_of(part)]


def cli_reference():
    """The page's introduction is written by hand, and the rest comes from the commands' help."""
    lines = [CLI_REFERENCE.read_text(encoding="utf-8").partition("\n## ")[0]]
    for name, command in sorted(commands()):
        lines += [f"## {name}", "", inspect.cleandoc(command.help), ""]
        for each in command.params:
            if each.name not in ("db", "as_json"):
                choices = ", ".join(choices_of(each.type_descriptor.annotation))
                text = " ".join(filter(None, [each.help, choices and f"One of: {choices}."]))
                lines.append(f"- `{'`, `'.join(spelling(each))}`: {text}")
        lines += [""] if lines[-1] else []
    return "\n".join(lines)


if __name__ == "__main__":
    CLI_REFERENCE.write_text(cli_reference(), encoding="utf-8")
