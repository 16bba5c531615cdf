"""The command line. It imports the engine only once a command runs, so that `--help` is quick."""

import importlib
import io
import pkgutil
import sys

import typer

from graph_kb_api.cli import commands
from graph_kb_api.cli.output import report_failure


def build_app() -> typer.Typer:
    """Each module in `commands` adds the commands of its `app`."""
    app = typer.Typer(
        help="Count the independent lines of evidence behind a claim, and see why.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").app)
    return app


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        # A terminal that cannot show a character gets its escape, not a crash.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        build_app()(arguments, prog_name="graph-kb")
    except Exception as error:
        sys.exit(report_failure(error))
