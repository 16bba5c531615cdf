"""The examples in each earlier release's manual still run.

A `programs-VERSION` folder has that release's pages, whole or only their code, with its GraphQL
schema and examples. Never edit these copies.
"""

import re
import shlex
from pathlib import Path

import graphql
import pytest

from graph_kb import KnowledgeBase
from graph_kb_api.demo import load_sample
from graph_kb_api.graphql.schema import executable
from tests.api.support import Api
from tests.promises.cli_reference import commands

HERE = Path(__file__).parent
RELEASES = sorted(HERE.glob("programs-*"))
PAGES = sorted(HERE.glob("programs-*/*.md.txt"))


def read(path):
    return path.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"(?ms)^```(?:{language})\n(.*?)^```", read(page))


def command_lines(page):
    text = "".join(blocks(page, "sh|console")).replace("\\\n", " ")
    lines = re.findall(r"(?m)(?:^|^\$ |&& )(graph-kb .*?)(?= &&|$)", text)
    return [shlex.split(line, comments=True) for line in lines]


def each(name, paths):
    return pytest.mark.parametrize(name, paths, ids=lambda path: path.relative_to(HERE).as_posix())


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GRAPH_KB_DB", raising=False)


@each("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples(page, capsys, tmp_path):
    exec("\n".join(blocks(page, "python")), {})
    # The other pages assert their results themselves.
    if page.name == "python.md.txt":
        assert "news shared_origin" in capsys.readouterr().out
    elif page.name == "publishing.md.txt":
        assert "2 reports, 1 independent line for" in read(tmp_path / "report.html")


@each("page", [page for page in PAGES if blocks(page, "jsonl")])
def test_samples_of_records(page, local_kb):
    local_kb.import_json_lines("".join(blocks(page, "jsonl")).encode().splitlines())
    assert local_kb.claim("sinking").summary.startswith("2 reports, 1 independent line for")


@each("release", RELEASES)
def test_the_readmes_commands(release, cli):
    (session,) = blocks(release / "README.md.txt", "console")
    runs = [cli(*shlex.split(line, comments=True)[2:]) for line in session.splitlines()]
    assert [run.status for run in runs] == [0, 0, 0, 0]
    (claim,) = runs[-1].json["data"]["claims"]["nodes"]
    assert list(claim["support"].values()) == [2, 1]


def documented_options(release):
    """Each command, with options that an example or the command reference gives it."""
    for page in release.glob("*.md.txt"):
        for words in command_lines(page):
            yield " ".join(words), [word for word in words if word.startswith("-")]
        for name, text in re.findall(r"(?ms)^## (graph-kb [^\n]+)(.*?)(?=^## |\Z)", read(page)):
            listed = " ".join(re.findall(r"(?m)^- (`-.*?`):", text))
            yield name, re.findall(r"`(-[\w-]+)`", listed)


@each("release", RELEASES)
def test_no_command_or_option_is_dropped(release):
    known = {
        f"{name} ": {
            option for each in command.params for option in each.opts + each.secondary_opts
        }
        for name, command in commands()
    }
    documented = list(documented_options(release))
    assert documented
    for line, options in documented:
        takes = [known[name] for name in known if f"{line} ".startswith(name)]
        assert takes, line
        assert set(options) <= takes[0], line


@each("release", RELEASES)
def test_nothing_in_the_schema_is_dropped_or_retyped(release):
    released = graphql.build_schema(read(release / "schema.graphql"))
    assert graphql.find_breaking_changes(released, executable) == []


def answer(api, query):
    if not re.search(r"(?m)^subscription\b", query):
        return api.data(query)
    with api.socket() as socket:
        socket.send_json({"type": "subscribe", "id": "1", "payload": {"query": query}})
        return socket.receive_json()["payload"]["data"]


@each("release", RELEASES)
def test_graphql_examples(release):
    queries = [read(path) for path in sorted((release / "examples").iterdir())]
    assert len(queries) >= 11
    queries += [query for page in release.glob("*.md.txt") for query in blocks(page, "graphql")]
    with KnowledgeBase() as kb:
        load_sample(kb)
        api = Api(kb)
        for query in queries:
            for value in answer(api, query).values():
                assert value, query
                assert value.get("nodes", True), query
                assert "findings" not in value, query
                assert value.get("changed", value.get("changedFields", True)), query
