"""The manual's examples run, and print what it shows."""

import re
import runpy
import shlex
import sys
import tomllib
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import graphql
import mcp  # noqa: F401  It keeps the standard error of its import, which must be a real file.
import pytest

from graph_kb import KnowledgeBase
from graph_kb.model.policy import Policy
from graph_kb.snapshot import context_of
from graph_kb_api.graphql.schema import schema
from tests.api.support import Api

ROOT = Path(__file__).parents[1]
SALT = "\n## Salt, for reviewers"
# The examples of contributing.md are code for the engine itself, and have tests of their own.
PAGES = [
    "README.md",
    *sorted(
        f"docs/{page.name}"
        for page in ROOT.glob("docs/*.md")
        if page.stem not in ("cli", "reference", "glossary", "contributing")
    ),
]


@dataclass
class Block:
    language: str
    file: str
    code: str


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks_in(text):
    fence = r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```'
    return [Block(*found) for found in re.findall(fence, text, re.MULTILINE | re.DOTALL)]


def blocks(page, language):
    found = [block.code for block in blocks_in(text_of(page)) if block.language == language]
    assert found
    return found


def commands_in(code):
    return [shlex.split(line, comments=True) for line in code.replace("\\\n", "").splitlines()]


def assert_shown(shown, printed):
    """Each line that the manual shows was printed, in that order."""
    rest = " ".join(printed.split())
    for line in shown.replace("…", "").splitlines():
        line = " ".join(line.split())
        assert line in rest, printed
        rest = rest[rest.index(line) + len(line) :]


def run_graphql(operation):
    if operation.startswith("subscription"):
        assert graphql.validate(graphql.build_schema(str(schema)), graphql.parse(operation)) == []
        return
    store = Path("graph-kb.db")
    with KnowledgeBase(store if store.exists() else None) as kb:
        answers = Api(kb).data(operation).values()
    assert all(answer and "findings" not in answer for answer in answers)


@pytest.fixture
def follow(cli, capsys, tmp_path, monkeypatch):
    """Do what a text says, in an empty folder, as its reader would."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GRAPH_KB_DB", raising=False)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    names = {}

    def run_command(program, *arguments):
        if program == "python":
            monkeypatch.setattr(sys, "argv", list(arguments[1:]))
            runpy.run_module(arguments[1], run_name="__main__")
            return capsys.readouterr().out
        run = cli(*arguments)
        assert run.status == 0, (arguments, run)
        return run.out

    def run_block(block):
        if block.file:
            Path(block.file).write_text(block.code, encoding="utf-8")
        elif block.language == "sh":
            return "".join(run_command(*command) for command in commands_in(block.code))
        elif block.language == "python":
            exec(block.code, names)
            return capsys.readouterr().out
        elif block.language == "graphql":
            run_graphql(block.code)
        return None

    def run(text):
        outputs = []
        for block, following in pairwise([*blocks_in(text), Block("", "", "")]):
            outputs.append(run_block(block))
            if following.language == "text" and outputs[-1] is not None:
                assert_shown(following.code, outputs[-1])
        assert any(outputs)

    return run


@pytest.mark.parametrize("page", PAGES)
def test_a_page_runs_and_prints_what_it_shows(follow, page):
    follow(text_of(page).partition(SALT)[0])


def test_the_tutorial_on_salt(follow, shared_data, tmp_path):
    for table in (shared_data / "salt").glob("*.csv"):
        (tmp_path / table.name).write_bytes(table.read_bytes())
    follow(text_of("docs/tutorial.md").partition(SALT)[2])
    assert (tmp_path / "salt.toml").read_text("utf-8") in text_of("docs/examples/salt.toml")


@pytest.mark.parametrize("page", PAGES)
def test_commands_that_are_not_run_have_real_names_and_options(cli, page):
    code = "".join(each.code for each in blocks_in(text_of(page)) if each.language == "shell")
    for program, *arguments in commands_in(code):
        if program == "graph-kb":
            assert cli(*arguments, "--help").status == 0, arguments


def test_the_readmes_result_is_the_samples(cli):
    assert_shown(blocks("README.md", "text")[0], cli("demo", "--no-serve").out)


def test_the_sample_analysis(local_kb):
    local_kb.import_json_lines(blocks("docs/formats.md", "json")[0].encode().splitlines())
    local_kb.add({"type": "source", "id": "idle"})
    names = {}
    exec(blocks("docs/contributing.md", "python")[2], names)
    assert names["unused_sources"](context_of(local_kb)) == ["idle"]


def test_the_layers_are_listed_in_order():
    layers = tomllib.loads(text_of("pyproject.toml"))["tool"]["importlinter"]["contracts"][0]
    table = text_of("docs/contributing.md").partition("| part | job |")[2].partition("\n\n")[0]
    cells = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    assert [" | ".join(re.findall(r"`(\w+)", cell)) for cell in cells] == layers["layers"]


def test_the_documented_policy_is_the_default():
    assert tomllib.loads(blocks("docs/counting.md", "toml")[0]) == Policy().model_dump(mode="json")
