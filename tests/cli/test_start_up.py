"""A command loads only the modules that it uses, since loading them is most of its time."""

import subprocess
import sys

import pytest

from graph_kb import KnowledgeBase
from graph_kb_api.demo import load_sample

SCRIPT = """
import sys
from graph_kb_api.cli import main
try:
    main(sys.argv[1:])
finally:
    print(*sys.modules, file=sys.stderr)
"""
NEVER = "neo4j networkx numpy highspy jinja2 uvicorn mcp openpyxl graph_kb_api.explorer"
NO_READ = f"""{NEVER} strawberry starlette graph_kb.results graph_kb.files graph_kb.publishing
    graph_kb.tracing graph_kb.integrity.upgrading graph_kb.analysis.clusters snowballstemmer"""
# For each command: its own module of `commands/`, and what it must leave alone.
UNUSED = {
    "--help": (None, f"{NO_READ} graph_kb pydantic rich"),
    "claims": ("reading", f"{NO_READ} graph_kb.writing graph_kb.counting.states"),
    "show claim:seaweed": ("reading", NO_READ),
    "query {revision}": ("server", NEVER),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    with KnowledgeBase(folder / "graph-kb.db") as kb:
        load_sample(kb)
    return folder


@pytest.mark.parametrize("line", UNUSED)
def test_a_command_loads_only_what_it_uses(folder, line):
    command = [sys.executable, "-c", SCRIPT, *line.split()]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    loaded, (own, unused) = set(run.stderr.split()), UNUSED[line]
    assert loaded & set(unused.split()) == set()
    prefix = "graph_kb_api.cli.commands."
    assert {name for name in loaded if name.startswith(prefix)} == (
        {prefix + own} if own else set()
    )
