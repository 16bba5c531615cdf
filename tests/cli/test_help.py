"""The help, its examples and the completion of commands."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
import typer

from graph_kb import Actor, KnowledgeBase
from graph_kb_api.cli import build_app, commands
from graph_kb_api.cli.catalogue import FIRST_STEPS, MAIN_COMMANDS, MODULE_OF, MODULES, examples_of
from graph_kb_api.demo import load_sample

NAMES = [name for module in MODULES for name in module.examples]
EXAMPLES = [example for name in NAMES for example in examples_of(name)]
# These keep running, or use the network.
ONLY_PARSED = re.compile(r"graph-kb (demo$|serve|mcp|enrich)")
FILES = {
    "sheet.csv": "claim,stance,text,source,year\nIt rains.,for,Wet,Ada Fox,2020\n",
    "papers.ris": "TY  - JOUR\nTI  - An invented trial of salt\nAU  - Fox, Ada\nER  - \n",
    "answer.txt": "Peak level 5.42 m at 03:10, the highest in the record.",
    "checks.toml": "[rules.has-claims]\n",
}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """The demo's store beside the files that the examples name, and ids for their placeholders."""
    folder = tmp_path_factory.mktemp("sample")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with KnowledgeBase(folder / "graph-kb.db") as kb:
        load_sample(kb)
        kb.import_files(folder / "sheet.csv")
        (proposal,) = kb.amend("doc:eel-blog", "Renamed.", title="Eels", proposed=True).actions
        token, _ = kb.create_token(Actor("ann", "human", "reader"))
        kb.backup(folder / "backup.jsonl")
    return folder, {"PROPOSAL": proposal, "TOKEN": token.id}


def test_the_catalogue_has_every_command_of_every_module():
    files = {path.stem for path in Path(commands.__file__).parent.glob("[a-z]*.py")}
    assert files == {module.name for module in MODULES}
    for module in MODULES:
        group = typer.main.get_group(import_module(f"{commands.__name__}.{module.name}").app)
        names = {
            f"{name} {inner}".strip()
            for name, command in group.commands.items()
            for inner in getattr(command, "commands", [""])
        }
        assert names == module.examples.keys()


def test_the_first_help_leads_with_ten_commands_and_names_the_rest(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    out = cli("--help").out
    main = out.partition("Main commands:\n")[2].partition("\n\n")[0]
    assert [line.split()[0] for line in main.splitlines()] == list(MAIN_COMMANDS)
    assert len(MAIN_COMMANDS) == 10
    assert MODULE_OF.keys() <= set(re.findall(r"[a-z-]+", out))
    assert len(out.splitlines()) <= 45


def test_the_first_steps_work(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs = [cli(*shlex.split(step)) for step in FIRST_STEPS]
    assert [run.status for run in runs] == [0, 0]
    assert "10 reports, 1 independent line" in runs[-1].out


@pytest.mark.parametrize("name", sorted({*NAMES, *MODULE_OF}))
def test_each_help_has_an_example_and_no_python_or_markup(cli, name):
    status, out, _ = cli(*name.split(), "--help")
    assert (status, f"\n  graph-kb {name}" in out) == (0, True)
    assert re.findall(r"[`<>]|\{\w+\}|list\[|\bNone\b", out) == []


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_example_runs_on_the_sample(cli, sample, example, tmp_path, monkeypatch):
    folder, ids = sample
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "copy"))
    arguments = [ids.get(word, word) for word in shlex.split(example)[1:]]
    if ONLY_PARSED.match(example):
        root = typer.main.get_command(build_app())
        # It raises for an unknown option, a missing argument or a wrong value.
        assert root.commands[arguments[0]].make_context(arguments[0], arguments[1:]).args == []
        return
    status, out, err = cli(*arguments)
    # The sample has claims that fail the built-in checks.
    assert status == (example == "graph-kb check"), out + err
    assert out or "-o" in arguments
    assert "`" not in out + err or arguments[0] in ("context", "query")


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_bash_completes_commands_options_and_choices():
    script = """
        eval "$(graph-kb --show-completion)"
        function=$(complete -p graph-kb | grep -o '_[a-z_]*completion')
        for line in "cit" "--db x.db claims --wi" "claims --sort most_s" "token r"; do
            COMP_WORDS=(graph-kb $line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            $function graph-kb; echo "${COMPREPLY[@]}"
        done
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        ["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    expected = ["cite cite-documents citation-flow", "--without", "most_supported", "revoke"]
    assert run.stdout.splitlines() == expected, run.stderr
