"""The command line. It imports a command, and the engine, only when that command runs."""

import gc
import io
import sys
from functools import partial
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
    if context.invoked_subcommand in _BULK_COMMANDS and gc.isenabled():
        gc.disable()
        context.call_on_close(gc.enable)
    elif context.invoked_subcommand not in _SERVERS:
        context.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(_COLLECT_AFTER)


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
