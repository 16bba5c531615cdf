"""A refusal leads with the file, the line and the cause. Ids and codes come last, or not at all."""

import json
import re

import pytest

from graph_kb_api.demo import load_sample

CLAIM = {"type": "claim", "id": "c1", "text": "It rains."}
LOOSE = {"type": "evidence", "id": "e1", "text": "Wet.", "sources": ["nobody"]}
CYCLE = {
    "prefix": {"ex": "http://example.org/"},
    "entity": {"ex:a": {}, "ex:b": {}},
    "wasDerivedFrom": {
        "_:1": {"prov:generatedEntity": "ex:a", "prov:usedEntity": "ex:b"},
        "_:2": {"prov:generatedEntity": "ex:b", "prov:usedEntity": "ex:a"},
    },
}


def lines(*records):
    return "".join(f"{json.dumps(each)}\n" for each in records)


@pytest.fixture
def run(cli, kb, location, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load_sample(kb)
    return lambda *arguments: cli("--db", location, *arguments)


@pytest.mark.parametrize(
    ("command", "name", "text", "start"),
    [
        ("import", "a.jsonl", lines(CLAIM, LOOSE), "error: a.jsonl:2: “sources” names 'nobody'"),
        ("import", "a.csv", "claim,stance,text\nIt rains.,maybe,Wet\n", "error: a.csv:2: In 'st"),
        ("import", "a.ris", "TY  - JOUR\nTI  - Salt\n", "error: a.ris:1: The file seems cut off"),
        ("import", "a.json", json.dumps(CYCLE), "error: a.json: Parents form a cycle"),
        ("audit", "a.jsonl", lines(CLAIM) + "\n{oops\n", "a.jsonl:3: This is not valid JSON"),
        ("audit", "a.jsonl", lines(CLAIM, {"type": "claim"}), "a.jsonl:2: This is an invalid rec"),
        ("audit", "a.jsonl", lines(CLAIM, LOOSE), "a.jsonl, record 2: “sources” names 'nobody'"),
        ("policy set --file", "a.toml", "promote_at =\n", "a.toml is not TOML"),
        ("policy set --file", "a.toml", "promote = 3\n", "error: a.toml: “values.promote” is not"),
    ],
    ids=range(9),
)
def test_a_refused_file_is_named_first(
    cli, local_kb, tmp_path, monkeypatch, command, name, text, start
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(text)
    status, out, error = cli("--db", local_kb.location, *command.split(), name)
    assert (status != 0, (out + error)[: len(start)]) == (True, start)


def test_findings_follow_the_file_and_end_with_a_chosen_id(run, tmp_path):
    (tmp_path / "a.jsonl").write_text(lines(LOOSE, {"type": "claim", "id": "c2"}))
    first, second, last = run("import", "a.jsonl").out.splitlines()
    assert re.fullmatch(r"error: a.jsonl:1: “sources” .* \(id e1\)", first)
    assert second == "error: a.jsonl:2: “text” is missing; add it. (id c2)"
    assert last == "Refused. Nothing was written."


def test_a_refused_action_leads_with_its_cause(run):
    out = run("amend", "seaweed-trial", "--parent", "seaweed-blog", "-r", "Copied.").out
    assert out.startswith("error: Parents form a cycle")


def test_accepting_a_retracted_document_does_not_bring_it_back(run, kb):
    status, _, error = run("accept", "doc:sleep-study", "-r", "Agreed.")
    assert (status, "is no proposal" in error) == (2, True)
    assert kb.record("doc:sleep-study").withdrawn_by


def test_a_check_names_the_claim_and_ends_with_its_id_and_the_code(run):
    found = [line for line in run("check").out.splitlines() if line.startswith("  ")]
    assert found[0].startswith("  “Sea air lengthens sleep.”: It has 1 independent line")
    assert found[0].endswith("(id claim:sleep) [TOO_FEW_LINES]")
    assert all(line.startswith("  “") for line in found)


def test_verify_and_a_redaction_lead_with_the_cause(run, tamper):
    out = run("redact", "doc:eel-blog", "-r", "Asked.", "--dry-run").out
    assert "\nA user chose its id. (id doc:eel-blog) [ID_STAYS]\n" in out
    tamper(
        "DELETE FROM records WHERE id = 'seaweed-blog'",
        "MATCH (n:Evidence {id: 'seaweed-blog'}) DETACH DELETE n",
    )
    out = run("verify").out
    assert (
        "Revision 2 added it, and it is gone. (id seaweed-blog) [RECORD_DELETED]"
        in out.splitlines()
    )
    assert "`" not in out


def test_an_import_counts_the_rows_given_and_names_their_keys_in_words(run, kb, tmp_path):
    (tmp_path / "a.csv").write_text(
        "id,claim,stance,text,source\nr1,It rains.,for,Wet,Ada Fox\nr2,It rains.,for,Damp,Bo Hart\n"
    )
    assert "Dry run: 2 rows, adding 1 claim" in run("import", "a.csv", "--dry-run").out
    assert run("import", "a.csv").out.startswith("Accepted: 2 rows, adding 1 claim")
    assert run("import", "a.csv").out.startswith("Accepted: 2 rows, adding nothing new.")
    assert re.search("Row in its sheet +r1", run("show", "r1").out)
