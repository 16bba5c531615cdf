"""A shared flag means one thing, and works in every command that this table gives it."""

import csv
import io
import json
from collections import defaultdict

import pytest

from graph_kb_api.cli.options import SHARED
from graph_kb_api.demo import load_sample
from tests.promises.cli_reference import commands

TABLE = "--db --json --csv --output --force --limit"
PAST = "--as-of --without"
ACTION = "--db --json --dry-run"
FLAGS = {
    # Reads whose result is a table.
    f"{TABLE} {PAST}": """claims lineage path find clusters impact diff queue proposals suggest
        likenesses search reports sources timeline breakdown influence fragility overlap
        citation-flow after-retraction study-table""",
    # A retraction that is only supposed is in no log, and changes no name.
    f"{TABLE} --as-of": "history lookup",
    f"{TABLE} {PAST} --dry-run --reason": "rests-on",
    # Other reads.
    f"--db --json --limit {PAST}": "show",
    f"--db --json {PAST}": "check",
    f"--db --json {PAST} --dry-run": "trace",
    f"--db --json --output --force {PAST}": "context",
    f"--db --output --force {PAST}": "figure report",
    "--db --output --force --as-of": "export",
    "--db --json --output --force --as-of": "policy_show",
    "--db --json --output --force": "backup",
    "--json --output --force": "schema",
    "--output --force": "template",
    # Writes.
    f"{ACTION} --reason": """challenge contradict confirm review transition amend same-origin
        distinct accept retract reinstate undo settle dismiss redact policy_set""",
    ACTION: "import cite cite-documents maintain",
    f"{ACTION} --limit": "enrich upgrade",
    # The rest.
    "--db --json": "query doctor verify restore token_create token_list token_revoke",
    "--db": "serve mcp",
    "--json": "demo audit",
}
# For each command with `--csv`, arguments that give several rows on the sample.
SEVERAL_ROWS = {
    **dict.fromkeys(["claims", "queue", "likenesses", "proposals"], ""),
    **dict.fromkeys(["lineage", "reports", "sources", "influence", "find"], "claim:seaweed"),
    **dict.fromkeys(["fragility", "citation-flow"], "claim:turbines"),
    "breakdown": "claim:hedges",
    "timeline": "claim:seaweed --scale month",
    "path": "doc:seaweed-blog source:dairy-lab",
    "history": "claim:sleep",
    "lookup": "doc:seaweed",
    "impact": "doc:seaweed-trial",
    "diff": "3 4",
    "search": "seaweed",
    "rests-on": "claim:lifeboat",
}


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def run(cli, kb, location):
    load_sample(kb)
    for id in ("doc:eel-blog", "doc:eel-digest"):
        kb.amend(id, "Renamed.", title="Eels", proposed=True)
    return lambda *arguments: cli("--db", location, *arguments)


def test_each_command_has_the_shared_flags_of_the_table():
    expected = {
        f"graph-kb {name.replace('_', ' ')}": set(flags.split())
        for flags, names in FLAGS.items()
        for name in names.split()
    }
    found = {
        name: {each.opts[0] for each in command.params if each.rich_help_panel == SHARED}
        for name, command in commands()
    }
    assert found == expected


def test_a_flag_has_one_form_and_a_shared_one_has_one_declaration():
    switches, declarations, shared = defaultdict(set), defaultdict(set), set()
    for _, command in commands():
        for each in command.params:
            if each.param_type_name == "option" and not each.hidden:
                switches[each.opts[0]].add(each.is_flag)
                declarations[each.opts[0]].add((*each.opts, each.help, each.metavar, each.multiple))
                shared |= {each.opts[0]} if each.rich_help_panel == SHARED else set()
    assert [flag for flag in shared if len(declarations[flag]) > 1] == []
    # `rests-on --all SIDE` is a documented name, so it stays.
    assert [flag for flag, forms in switches.items() if len(forms) > 1] == ["--all"]


def test_db_may_stand_before_the_command(cli, local_kb, tmp_path, monkeypatch):
    local_kb.set_policy({"promote_at": 7}, "Stricter.")
    db = ("--db", local_kb.location)
    monkeypatch.setenv("GRAPH_KB_DB", str(tmp_path / "none.db"))
    for line in ([*db, "policy", "show"], ["policy", *db, "show"], [*db, "policy", "show", *db]):
        assert "promote_at = 7" in cli(*line).out
    assert cli("policy", "show").status == cli("claims", "--db", tmp_path / "none.db").status != 0
    status, _, error = cli(*db, "claims", "--db", "other.db")
    assert (status, "two stores" in error) == (2, True)


def test_a_limit_cuts_every_table_and_a_file_has_what_is_printed(run, tmp_path):
    for name, arguments in SEVERAL_ROWS.items():
        line = (name, *arguments.split())
        whole, first = rows_of(run(*line, "--csv").out), run(*line, "--csv", "--limit", 1)
        assert (len(whole) > 1, len(rows_of(first.out))) == (True, 1), name
        sheet, values = tmp_path / f"{name}.csv", tmp_path / f"{name}.json"
        assert run(*line, "--limit", 1, "-o", sheet).status == run(*line, "-o", values).status == 0
        assert rows_of(sheet.read_text("utf-8-sig")) == rows_of(first.out), name
        assert json.loads(values.read_text()) == run(*line, "--json").json, name


def test_a_limit_keeps_clusters_whole_and_says_what_it_left_out(run):
    (largest,) = run("clusters", "--json", "--limit", 1).json
    _, out, error = run("clusters", "--csv", "--limit", 1)
    assert len(rows_of(out)) == len(largest["claims"]) > 1
    assert "--limit left out" in error
    cut = run("reports", "claim:seaweed", "--json", "--limit", 2).json
    assert (len(cut["reports"]), cut["truncated"]) == (2, True)
    assert "truncated" not in run("reports", "claim:seaweed", "--json", "--limit", 10).json


def test_a_what_if_answers_as_the_retraction_then_does(run, kb):
    lines = [
        ("show", "claim:seaweed"),
        ("lineage", "claim:seaweed"),
        ("search", "twelve cows"),
        ("find", "Seaweed lowers methane"),
        ("impact", "doc:seaweed-gazette"),
        ("context", "Does seaweed halve methane?"),
    ]

    def without_times(text):
        skipped = ("What-if", "revision", "Revision")
        return [line for line in text.splitlines() if line and not any(s in line for s in skipped)]

    before = [run(*line).out for line in lines]
    supposed = [run(*line, "--without", "doc:seaweed-trial") for line in lines]
    kb.retract("doc:seaweed-trial", "What if")
    for line, old, (_, out, error) in zip(lines, before, supposed, strict=True):
        assert without_times(out) == without_times(run(*line).out) != without_times(old), line
        assert error.count("What-if: as if Seaweed meal") == 1, line


def test_checks_can_be_tried_without_a_source(run):
    assert "oysters" not in run("check").out
    assert (
        "oysters"
        in run("check", "--without", "doc:reef-tanks", "--without", "doc:reef-sampling").out
    )


def test_the_past_of_proposals_and_of_a_sheet(run, kb, tmp_path):
    assert (
        len(run("proposals", "--json").json),
        run("proposals", "--json", "--as-of", 4).json,
    ) == (2, [])
    (sheet := tmp_path / "sheet.csv").write_text(
        "claim,stance,text,source\nIt rains.,for,Wet,Ada Fox\nIt rains.,for,Damp,Bo Hart\n"
    )
    revision = kb.import_files(sheet).revision

    def texts(*flags):
        return [row["text"] for row in rows_of(run("study-table", sheet, *flags).out)]

    assert texts("--without", "Ada Fox") == ["Damp"]
    kb.retract(kb.resolve("Bo Hart").id, "Wrong.")
    assert (texts(), texts("--as-of", revision), texts("--limit", 0)) == (
        ["Wet"],
        ["Wet", "Damp"],
        [],
    )


def test_a_claims_lineage_leads_from_its_origins_to_every_report(run):
    tree = run("lineage", "claim:seaweed").out.splitlines()
    assert tree[1].startswith("└─ for, counted  Methane fell by 48%")
    assert sum("for, same line" in line for line in tree) == 9
    found = run("lineage", "The wind farm increases local fish stocks.", "--json").json
    assert found["next"] == ["turbine-dive", "turbine-logbooks", "turbine-sonar", "turbine-trawl"]
    assert [node["id"] for node in found["nodes"] if node["depth"] == 2] == [
        "turbine-gazette",
        "turbine-radio",
    ]
    assert run("lineage", "claim:turbines", "--max-depth", 1, "--json").json["truncated"]
    assert run("lineage", "claim:nothing").status == 2


def test_a_file_is_named_once_and_a_dash_is_standard_output(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in (
        ("export", "a.jsonl", "-o", "b.jsonl"),
        ("backup",),
        ("claims", "--json", "-o", "a.csv"),
    ):
        assert run(*line).status == 2
    assert run("policy", "show", "-o", "-") == run("policy", "show")
    assert not list(tmp_path.glob("[-ab]*"))
