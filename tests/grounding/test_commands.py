import io
import os
import sys

import pytest

from tests.grounding.models import Opinionated
from tests.samples import add, claim


@pytest.fixture
def run(cli, reported):
    return lambda *arguments: cli(*arguments, "--db", reported.location)


@pytest.fixture
def answer(tmp_path):
    def write(text):
        path = tmp_path / "answer.md"
        path.write_text(text, encoding="utf-8")
        return path

    return write


def test_search(run, reported):
    add(reported, claim("[bold]x", "Revenue \x1b[31m[red]"))
    shown = run("search", "revenue", "--type", "claim").out
    assert "[bold]x" in shown
    assert "\x1b" not in shown
    assert "2 reports, 1 independent line for" in shown
    assert [
        hit["id"] for hit in run("search", "revenue", "--min-independent", 1, "--json").json
    ] == ["c"]
    assert "There are more" in run("search", "revenue", "--limit", 1).err
    assert run("search", "revenue", "--status", "fine").status == 2
    assert run("search", "zebra") == (0, "Nothing matches.\n", "")


def test_context(run, reported):
    assert run("context", "Revenue?").out == reported.context("Revenue?").markdown
    assert run("context", "Revenue?", "--json").json["claims"][0]["support"]["independent"] == 1
    assert "not enough grounding" in run("context", "Revenue?", "--coherent-only").out
    assert "not enough grounding" in run("context", "Revenue?", "--as-of", 0).out


def test_trace_exits_by_its_labels(run, answer):
    grounded = run("trace", answer("\ufeffRevenue rose in 2025.\r\n"))
    assert grounded.status == 0
    assert "report 9-30" in grounded.out
    assert run("trace", answer("Revenue rose in 2024.")).status == 1
    assert run("trace", answer("Revenue rose in 2024."), "--allow", "partial").status == 0
    denied = run("trace", answer("Revenue fell in 2025."), "--allow", "partial", "--json")
    assert (denied.status, denied.json["sentences"][0]["label"]) == (1, "contradicted")


def test_trace_shows_the_closest_text_and_a_models_opinion(run, answer, monkeypatch):
    monkeypatch.setattr("graph_kb.load_model", lambda: Opinionated("entailment"))
    shown = run("trace", answer("Revenue went up in 2025."), "--entailment")
    assert (shown.status, shown.out.count("report 9-30")) == (1, 1)
    assert "Not in these passages: went." in shown.out
    assert "model opinionated, the closest text supports it" in shown.out


def test_trace_records_only_an_accepted_answer(run, answer, reported):
    options = ("--record", "--author", "bot")
    assert run("trace", answer("Revenue rose in 2024."), *options).status == 1
    assert run("trace", answer("Revenue rose in 2025."), *options, "--dry-run").status == 0
    assert reported.revision == 1
    recorded = run("trace", answer("Revenue rose in 2025."), *options, "--json").json
    assert list(reported.record(recorded["evidence"]).parents) == ["q"]
    assert reported.record("bot").record.kind == "ai"


def test_trace_reads_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Revenue \xff")))
    assert run("trace", "-") == (2, "", "- is not UTF-8 text; save the answer as plain text.\n")


def test_a_huge_answer_is_refused_unread(run, answer):
    path = answer("")
    os.truncate(path, 2**33)
    assert "200,000 characters" in run("trace", path).err


def test_bad_usage_of_trace(run, answer, tmp_path, monkeypatch):
    good = answer("Revenue rose in 2025.")
    for arguments in (
        [tmp_path / "absent"],
        [good, "--record"],
        [good, "--author", "bot"],
        [good, "--allow", "fine"],
        [good, "--document", "absent"],
    ):
        assert run("trace", *arguments).status == 2
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "graph-kb[nli]" in run("trace", good, "--entailment").err
