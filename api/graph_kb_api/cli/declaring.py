"""How commands are declared to Typer: with our help, and each module only when it is used."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any, cast

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

from graph_kb_api.cli.catalogue import MODULE_OF
from graph_kb_api.cli.help_text import command_help, first_help, usage_pieces, value_name
from graph_kb_api.cli.options import DbBefore
from graph_kb_api.shared.parameters import spelt_out


class Command(TyperCommand):
    """A command with our help."""

    def __init__(self, name: str | None, **options: Any) -> None:
        super().__init__(name, **options)
        for each in options["params"]:
            if isinstance(each, TyperArgument):
                # An error then names it as the help does.
                each.metavar = value_name(each)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return usage_pieces(self.params)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write(command_help(self, ctx, formatter.width))


class _Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write(command_help(self, ctx, formatter.width))


def _take_db(db: DbBefore = None) -> None:
    """Lets `--db` stand between a group and its command."""


class Commands(typer.Typer):
    """The commands of one module. Their parameters may be `MadeBy` groups."""

    def __init__(self) -> None:
        super().__init__(rich_markup_mode=None)

    def command(self, name: str | None = None, **options: Any) -> Callable[[Any], Any]:
        declare = super().command(name, **{"cls": Command, **options})
        return lambda function: declare(spelt_out(function))

    def group(self, name: str, help: str) -> "Commands":
        """A command that has commands of its own, such as `policy`."""
        group = Commands()
        self.add_typer(
            group, name=name, help=help, cls=_Group, callback=_take_db, no_args_is_help=True
        )
        return group


class _Catalogued(Mapping[str, Any]):
    """The commands by name. A module is imported when one of its commands is asked for."""

    def __init__(self) -> None:
        self._built: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._built:
            module = import_module(f"graph_kb_api.cli.commands.{MODULE_OF[name].name}")
            self._built |= typer.main.get_group(module.app).commands
        return self._built[name]

    def __iter__(self) -> Iterator[str]:
        return iter(MODULE_OF)

    def __len__(self) -> int:
        return len(MODULE_OF)


class Root(TyperGroup):
    """`graph-kb` itself."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = cast(Any, _Catalogued())

    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write(first_help(self, ctx, formatter.width))

    def list_commands(self, ctx: Any) -> list[str]:
        """The names alone, where Typer would build every command."""
        return list(self.commands)
