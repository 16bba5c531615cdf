"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import tomllib
from dataclasses import astuple
from pathlib import Path

import pytest

from graph_kb.model.policy import Policy
from graph_kb.snapshot import context_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert found
    return found


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GRAPH_KB_DB", raising=False)


def test_the_readmes_commands(cli):
    (session,) = blocks("README.md", "console")
    runs = [cli(*shlex.split(line, comments=True)[2:]) for line in session.splitlines()]
    assert {run.status for run in runs} == {0}
    support = runs[-1].json["data"]["claims"]["nodes"][0]["support"]
    assert 0 < support["independentCount"] < support["reportCount"]


def test_the_python_page(capsys):
    exec("\n".join(blocks("docs/python.md", "python")), {})
    assert "news shared_origin It derives from “It sank" in capsys.readouterr().out


def test_the_finding_page(capsys):
    exec("\n".join(blocks("docs/finding.md", "python")), {})
    assert "Adds a line, for or against. The bridge reopened" in capsys.readouterr().out


def test_the_tracing_page(capsys):
    exec(blocks("docs/tracing.md", "python")[0], {})
    assert "2 of 2 name The Elm Courier\n2 reports, 1 independent" in capsys.readouterr().out


def test_the_questions_page():
    names = {}
    exec(blocks("docs/questions.md", "python")[0], names)
    assert names["years"]["year"].tolist() == [2019, 2020, 2021]


def test_the_publishing_page(tmp_path):
    exec(blocks("docs/publishing.md", "python")[0], {})
    assert "2 reports, 1 independent line for" in (tmp_path / "report.html").read_text("utf-8")
    assert 'href="#' in (tmp_path / "map.svg").read_text("utf-8")


def test_the_sample_of_records(local_kb):
    local_kb.import_json_lines(blocks("docs/records.md", "jsonl")[0].encode().splitlines())
    assert astuple(local_kb.claim("sinking").support)[:4] == (2, 2, 1, True)


def test_the_sample_analysis(local_kb):
    local_kb.import_json_lines(blocks("docs/records.md", "jsonl")[0].encode().splitlines())
    local_kb.add({"type": "source", "id": "idle"})
    names = {}
    exec(blocks("docs/extending.md", "python")[0], names)
    assert names["unused_sources"](context_of(local_kb)) == ["idle"]


def test_the_architecture_page_lists_the_layers_in_order():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = settings["tool"]["importlinter"]["contracts"][0]["layers"]
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\| (`.*?) \|", page.partition("## The interfaces")[0], re.MULTILINE)
    assert [" | ".join(re.findall(r"`(\w+)", cell)) for cell in cells] == layers


def test_the_documented_policy_is_the_default():
    assert tomllib.loads(blocks("docs/counting.md", "toml")[0]) == Policy().model_dump(mode="json")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, link
