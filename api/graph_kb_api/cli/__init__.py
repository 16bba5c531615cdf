"""The command line. It imports a command, and the engine, only when that command runs."""

import gc
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from graph_kb_api.cli.declaring import Root
from graph_kb_api.cli.options import DbBefore

# These make very many small objects and then exit, so collecting garbage would only rescan them.
# A command that keeps running, such as `serve`, must never be listed.
_BULK_COMMANDS = (
    *("import", "export", "verify", "backup", "restore", "check", "clusters", "show"),
    *("maintain", "policy", "retract", "reinstate", "redact", "upgrade"),
)
_SERVERS = ("serve", "mcp", "demo")
# The others collect garbage after this many new objects, which is more than starting up makes.
_COLLECT_AFTER = 500_000


@contextmanager
def _collecting_garbage_for(command: str | None) -> Iterator[None]:
    """Set the collector as the command needs it, and afterwards as it was."""
    was_enabled, thresholds = gc.isenabled(), gc.get_threshold()
    if command not in _SERVERS:
        gc.set_threshold(_COLLECT_AFTER)
    (gc.disable if command in _BULK_COMMANDS else gc.enable)()
    try:
        yield
    finally:
        (gc.enable if was_enabled else gc.disable)()
        gc.set_threshold(*thresholds)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"graph-kb {version('graph-kb')}")
        raise typer.Exit


def _options(
    context: typer.Context,
    db: DbBefore = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Count the independent lines of evidence behind a claim, and see why."""
    context.with_resource(_collecting_garbage_for(context.invoked_subcommand))


def build_app() -> typer.Typer:
    return typer.Typer(
        cls=Root,
        callback=_options,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        # A terminal that cannot show a character gets its escape, not a crash.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        build_app()(arguments, prog_name="graph-kb")
    except Exception as error:
        from graph_kb_api.cli.output import report_failure

        sys.exit(report_failure(error))
