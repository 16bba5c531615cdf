"""Lays out `--help` as plain text, with values named for what they are and with examples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from textwrap import wrap
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from graph_kb_api.cli.catalogue import FIRST_STEPS, MAIN_COMMANDS, MODULE_OF, examples_of
from graph_kb_api.cli.options import SHARED

_LONGEST_TERM = 24


def shown_parameters(command: TyperCommand | TyperGroup) -> list[TyperArgument | TyperOption]:
    """Its arguments, its own options, and then the shared ones, in one order everywhere."""
    shown = [
        p for p in command.params if isinstance(p, TyperArgument | TyperOption) and not p.hidden
    ]
    shared = sorted((p for p in shown if p.rich_help_panel == SHARED), key=lambda p: p.opts[0])
    own = [p for p in shown if p not in shared]
    return sorted(own, key=lambda p: isinstance(p, TyperOption)) + shared


def value_name(parameter: TyperArgument | TyperOption) -> str:
    """What stands for a parameter's value, such as FILE. It is empty for a switch."""
    if isinstance(parameter, TyperArgument):
        name = parameter.metavar or parameter.name.upper()
        return name.removesuffix("...") + ("..." if parameter.nargs == -1 else "")
    if parameter.is_flag or parameter.metavar:
        return parameter.metavar or ""
    type = parameter.type_descriptor
    if type.annotation in (int, float):
        return "N"
    return "FILE" if type.is_path else parameter.opts[0].rpartition("-")[2].upper()


def spelling(parameter: TyperArgument | TyperOption) -> str:
    """Such as "-o, --output FILE"."""
    if isinstance(parameter, TyperArgument):
        return value_name(parameter)
    names = sorted(parameter.opts + parameter.secondary_opts, key=lambda name: name[1] == "-")
    return f"{', '.join(names)} {value_name(parameter)}".rstrip()


def description(parameter: TyperArgument | TyperOption) -> str:
    """Its help, and what its declaration says: the choices, the default and the like."""
    said, default = [parameter.help], parameter.default
    if choices := parameter.type_descriptor.choices:
        said.append(f"One of: {', '.join(map(str, choices))}.")
    if isinstance(parameter, TyperOption):
        said += ["Repeatable." * parameter.multiple, "Required." * parameter.required]
        if parameter.is_flag:
            default = parameter.secondary_opts and parameter.default and parameter.opts[0]
    if default:
        said.append(f"Default: {default}.")
    if parameter.envvar:
        said.append(f"Or set {parameter.envvar}.")
    return " ".join(filter(None, said))


def usage_pieces(parameters: Iterable[Any]) -> list[str]:
    arguments = (each for each in parameters if isinstance(each, TyperArgument))
    return [
        *(value_name(a) if a.required else f"[{value_name(a)}]" for a in arguments),
        "[OPTIONS]",
    ]


def _wrapped(text: str, width: int) -> list[str]:
    """Lines for a terminal. A flag or a name is never broken, not even at a hyphen."""
    text = re.sub("`([^`]+)`", r"“\1”", " ".join(text.split()))
    return wrap(text, width, break_on_hyphens=False, break_long_words=False)


def _rows(heading: str, rows: Mapping[str, str], width: int) -> list[str]:
    """A section of two columns. A long term has a line to itself."""
    lines, indent = ["", f"{heading}:"], min(max(map(len, rows)), _LONGEST_TERM) + 4
    for term, text in rows.items():
        said = [" " * indent + line for line in _wrapped(text, width - indent)]
        if said and len(term) <= _LONGEST_TERM:
            term = term.ljust(indent - 2) + said.pop(0).lstrip()
        lines += [f"  {term}", *said]
    return lines


def _introduction(command: TyperCommand | TyperGroup, context: Any, width: int) -> list[str]:
    paragraphs = (command.help or "").split("\n\n")
    lines = [line for each in paragraphs for line in ("", *_wrapped(each, width))]
    return [command.get_usage(context), *lines]


def _examples(heading: str, examples: Iterable[str]) -> list[str]:
    # Never wrapped, so that each can be pasted.
    return ["", f"{heading}:", *(f"  {example}" for example in examples)]


def _parameters(command: TyperCommand | TyperGroup, width: int) -> list[str]:
    sections: dict[str, dict[str, str]] = defaultdict(dict)
    for each in shown_parameters(command):
        heading = "Arguments" if isinstance(each, TyperArgument) else each.rich_help_panel
        sections[heading or "Options"][spelling(each)] = description(each)
    return [line for heading, rows in sections.items() for line in _rows(heading, rows, width)]


def command_help(command: TyperCommand | TyperGroup, context: Any, width: int) -> str:
    """The help of one command, or of a group such as `policy`."""
    examples = examples_of(context.command_path.removeprefix(f"{context.find_root().info_name} "))
    lines = _introduction(command, context, width)
    lines += _examples("Examples" if examples[1:] else "Example", examples)
    if isinstance(command, TyperGroup):
        summaries = {name: each.get_short_help_str(200) for name, each in command.commands.items()}
        lines += _rows("Commands", summaries, width)
    return "\n".join(lines + _parameters(command, width))


def first_help(root: TyperGroup, context: Any, width: int) -> str:
    """The help of `graph-kb` itself: the main commands, and only the names of the others."""
    others = defaultdict(list)
    for name, module in MODULE_OF.items():
        if name not in MAIN_COMMANDS:
            others[module.heading].append(name)
    lines = [
        *_introduction(root, context, width),
        *_rows("Main commands", MAIN_COMMANDS, width),
        *_examples("Try it", (f"graph-kb {step}" for step in FIRST_STEPS)),
        *_rows("Other commands", {key: ", ".join(names) for key, names in others.items()}, width),
        *_parameters(root, width),
        "",
        "“graph-kb COMMAND --help” explains a command, with examples.",
    ]
    return "\n".join(lines)
