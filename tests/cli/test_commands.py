"""The commands that read, analyse and curate, on the demo's sample."""

import csv
import io
import json
import os
import re
import subprocess
import sys

import pytest

from graph_kb_api.demo import load_sample
from tests.samples import action, add, cite, claim, document, evidence


@pytest.fixture
def run(cli, kb, location):
    load_sample(kb)
    return lambda *arguments: cli(*arguments, "--db", location)


def test_the_demo_tells_its_story(cli):
    assert "invented" in cli("demo", "--no-serve").out
    found = {c["id"]: c for c in cli("demo", "--no-serve", "--json").json["claims"]}
    counts = {
        id: (c["support"]["citations"], c["support"]["independent"]) for id, c in found.items()
    }
    assert counts == {
        "claim:seaweed": (10, 1),
        "claim:seawall": (5, 1),
        "claim:lifeboat": (6, 1),
        "claim:eels": (4, 1),
        "claim:sleep": (4, 1),
        "claim:turbines": (3, 2),
        "claim:ferry": (1, 1),
        "claim:oysters": (3, 3),
        **{
            f"claim:{id}": (2, 1)
            for id in ("samphire", "dipping", "rafts", "lamps", "berths", "hedges")
        },
    }
    assert found["claim:ferry"]["epistemic_state"] == "stale"
    assert found["claim:turbines"]["contested"]


def test_an_ascii_terminal_gets_escapes():
    command = [sys.executable, "-c", "from graph_kb_api.cli import main; main()"]
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    run = subprocess.run([*command, "demo", "--no-serve"], env=ascii_only, capture_output=True)
    assert (run.returncode, b"\\u201cSeaweed" in run.stdout) == (0, True)


def test_show_gives_a_reason_beside_every_citation(run):
    out = run("show", "claim:sleep").out
    assert "4 reports, 1 independent line for" in out
    assert "It derives from Northcliff Sleep Unit 2023, which is withdrawn." in out
    assert "2 independent lines" in run("show", "claim:sleep", "--as-of", "3").out
    support = run("show", "claim:seawall", "--json").json["support"]
    assert [origin["kind"] for origin in support["linchpins"]] == ["wording"]
    assert "and 8 more" in run("show", "claim:seaweed", "--limit", "2").out


def test_lineage_is_a_tree_with_each_record_once(run):
    out = run("lineage", "seaweed-podcast").out
    assert out.count("seaweed-trial") == 1
    assert re.search("└─ Report after report .* seaweed-blog", out)
    down = run("lineage", "seaweed-trial", "--downstream", "--max-depth", "1", "--json").json
    assert (down["total"], down["truncated"], down["path_count"]) == (2, True, "18")


def test_the_other_reads(run):
    assert (
        run("claims", "--sort", "most_inflated", "--limit", "1", "--json").json["claims"][0]["id"]
        == "claim:seaweed"
    )
    assert "claim:oysters" not in run("claims", "--contested").out
    assert (
        "quotes “Sea air and sleep in 400 adults”"
        in run("path", "claim:sleep", "source:sleep-lab").out
    )
    assert "mislabelled" in run("history", "claim:sleep").out
    assert "status active → candidate" in run("diff", "3").out
    assert "challenge:bathing" in run("queue").out
    assert run("suggest", "--json").json == {"truncated": False, "suggestions": []}
    assert "Cluster 1, size 3" in run("clusters").out
    assert [len(c["claims"]) for c in run("clusters", "--link-by", "source", "--json").json] == [
        5,
        1,
    ]


def test_retract_reports_what_impact_foresaw(run):
    foreseen = run("impact", "source:dairy-lab")
    done = run("retract", "source:dairy-lab", "-r", "Fraud.")
    assert "live reports for 10 → 0" in foreseen.out
    assert done.out.startswith(foreseen.out)
    assert "live reports for 0 → 10" in run("reinstate", "source:dairy-lab", "-r", "Cleared.").out


@pytest.mark.parametrize(
    ("arguments", "change"),
    [
        ("challenge claim:terns", "status active → disputed"),
        ("contradict claim:terns claim:milk", "coherence speculative → contested"),
        ("confirm claim:milk", "asserted → human confirmed"),
        ("review claim:milk falsified", "speculative → falsified"),
        ("transition claim:milk superseded --superseded-by claim:terns", "→ superseded"),
        ("amend tern-drone --parent tern-count --attribute a=b", "lines for 2 → 1"),
        ("same-origin source:birders source:trust", "lines for 2 → 1"),
        ("policy set corroborate_at=3 half_life_days.rumour=7", "corroborated → asserted"),
    ],
)
def test_each_action_previews_and_then_writes(run, kb, arguments, change):
    assert change in run(*arguments.split(), "-r", "Why.", "--dry-run").out
    assert kb.revision == 4
    assert change in run(*arguments.split(), "-r", "Why.").out
    assert kb.revision == 5


def test_the_shown_policy_can_be_set_again(run, kb, tmp_path):
    run("policy", "set", 'single_valued=["born in"]', "half_life_days.fact=never")
    file = tmp_path / "policy.toml"
    file.write_text(run("policy", "show").out.replace("promote_at = 2", "promote_at = 4"))
    assert run("policy", "set", "--file", file).status == 0
    values = run("policy", "show", "--json").json["values"]
    assert (values["promote_at"], values["single_valued"]) == (4, ["born in"])
    assert values["half_life_days"]["fact"] == "never"
    assert run("maintain", "--json").json["changes"] == []


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("show claim:nope", 2, "No claim has the id"),
        ("show claim:sleep --as-of 99", 2, "no revision 99"),
        ("show claim:sleep --as-of 2024", 2, "it came in revision 1"),
        ("show claim:sleep --as-of 1500", 2, "There is no revision 1500"),
        ("show claim:sleep --as-of 2024-01", 2, "it came in revision 1"),
        ("show claim:sleep --as-of yesterday", 2, "ISO 8601"),
        ("diff 3 1", 2, "earlier one first"),
        ("impact nope", 2, "No record matches"),
        ("policy set promote_at", 2, "KEY=VALUE"),
        ("policy set promot_at=3", 1, "did you mean “promote_at”?"),
        ("reinstate claim:sleep -r x", 1, "whose type is claim"),
        ("amend seaweed-trial --parent seaweed-blog -r x", 1, "Parents form a cycle"),
    ],
)
def test_mistakes_are_explained_and_write_nothing(run, kb, arguments, status, words):
    result = run(*arguments.split())
    assert (result.status, kb.revision) == (status, 4)
    assert words in result.out + result.err


def test_reading_a_missing_store_creates_nothing(cli, tmp_path):
    assert cli("show", "c", "--db", tmp_path / "none.db").status == 3
    assert list(tmp_path.iterdir()) == []


def test_a_refused_import_names_the_file_and_line(cli, location, tmp_path):
    file = tmp_path / "bad.jsonl"
    file.write_text(f"{json.dumps(claim())}\n\n{{oops\n{json.dumps(evidence('e', 'who'))}\n")
    result = cli("import", file, "--json", "--db", location)
    places = [(f["code"], f["location"][-11:]) for f in result.json["findings"]]
    assert places == [("INVALID_RECORD", "bad.jsonl:3"), ("MISSING_REFERENCE", "bad.jsonl:4")]
    assert (result.status, result.json["revision"]) == (1, 0)


def test_users_text_stays_text(cli, kb, location):
    text = "=1+1 [bold]x[/] :smile: \x1b[2J"
    add(
        kb,
        claim("@c", text),
        evidence("[red]e"),
        cite("[red]e", "@c"),
        action("challenge", claim="@c"),
    )
    out = cli("show", "@c", "--db", location).out
    assert "=1+1 [bold]x[/] :smile: �[2J" in out
    assert "[red]e" in out
    (row,) = csv.DictReader(io.StringIO(cli("clusters", "--csv", "--db", location).out))
    assert (row["claim"], row["text"], row["support_citations"]) == ("'@c", f"'{text}", "1")


def test_retracting_an_action_names_it_once_and_lists_no_evidence(run, kb):
    add(kb, action("confirm", "confirm:by-ann", claim="claim:seaweed"))
    _, out, err = run("retract", "confirm:by-a", "-r", "A slip.")
    assert "Taking 'confirm:by-a' as confirm:by-ann\n" in err
    assert "withdrawn" not in out


def test_a_sheet_that_is_settled_already_says_so(cli, kb, location, tmp_path):
    add(kb, [{"type": "source", "id": id, "name": "Ada Fox"} for id in ("a", "b")])
    sheet = tmp_path / "decided.csv"
    sheet.write_text("decision,kind,one_id,other_id\nsame,name,a,b\n")
    settle = ("settle", "--file", sheet, "-r", "One person.", "--db", location)
    assert "Accepted: 1 merge" in cli(*settle).out
    assert cli(*settle).out == "Every decision is in force already, so nothing was written.\n"


def test_show_names_the_works_that_cite_by_identifier(cli, kb, location):
    cited = document("a", identifiers=["doi:10.1234/a"])
    add(kb, cited, document("b", title="Walls", cites=["doi:10.1234/a"]))
    assert "Cited by Walls" in " ".join(cli("show", "a", "--db", location).out.split())


def test_the_demo_saves_its_sample_as_a_new_store_only(cli, tmp_path):
    store = tmp_path / "sample.db"
    assert cli("demo", "--save", store).status == 0
    assert "Seaweed" in cli("claims", "--db", store).out
    again = cli("demo", "--save", store)
    assert (again.status, "exists" in again.err) == (2, True)


def test_undo_takes_back_all_that_one_command_decided(run, kb):
    before = kb.claim("claim:berths").support
    settled = run("settle", "same", "--claim", "claim:berths", "-r", "A copy.")
    revision = kb.revision
    assert f"graph-kb undo {revision}" in settled.out
    assert kb.claim("claim:berths").support != before
    assert run("undo", revision, "-r", "It is not.").status == 0
    assert kb.claim("claim:berths").support == before
    assert "already undone" in run("undo", revision, "-r", "Again.").err
    assert "holds no decision" in run("undo", 99, "-r", "None.").err


def test_one_cluster_is_drawn(run, tmp_path):
    picture = tmp_path / "cluster.svg"
    assert run("clusters", "claim:turbines", "-o", picture).status == 0
    assert "fishers" in picture.read_text("utf-8")
    for named in ([], ["claim:oysters"]):
        assert run("clusters", *named, "-o", tmp_path / "none.svg").status == 2
