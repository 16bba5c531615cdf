import sqlite3
from contextlib import closing

import pytest

from graph_kb import InputError, KnowledgeBase
from tests.effort import tries
from tests.samples import Clock
from tests.store.random_log import fill
from tests.store.support import action, cite, claim, evidence

CYCLE = (
    "INSERT INTO edges VALUES ('survey', 'DERIVED_FROM', 'digest', '', 1)",
    "MATCH (a {id: 'survey'}), (b {id: 'digest'})"
    " CREATE (a)-[:DERIVED_FROM {via: 'survey', revision: 1}]->(b)",
)
EDITED_QUOTE = (
    "UPDATE records SET fields = json_set(fields, '$.quote', 'all is well') WHERE id = 'quote'",
    "MATCH (n {id: 'quote'}) SET n.quote = 'all is well'",
)
DELETED_EDGE = (
    "DELETE FROM edges WHERE type = 'REFUTES'",
    "MATCH ()-[e:REFUTES]->() DELETE e",
)
LAST_REVISION_CUT = (
    "DELETE FROM revisions WHERE number = 3; DELETE FROM records WHERE id = 'last';"
    " DELETE FROM verdicts WHERE since = 3",
    "MATCH (n) WHERE 3 IN [n.number, n.revision, n.since] DETACH DELETE n",
)

DAMAGE = {
    "an attribute": (
        "UPDATE records SET fields = json_set(fields, '$.attributes.pages', 2) WHERE id = 'memo'",
        "MATCH (n {id: 'memo'}) SET n.attributes = replace(n.attributes, ':1', ':2')",
        {("RECORD_CHANGED", "memo")},
    ),
    "a record made unreadable": (
        "UPDATE records SET fields = '{' WHERE id = 'last'",
        "MATCH (n {id: 'last'}) SET n.text = date()",
        {("RECORD_CHANGED", "last"), ("VERDICT_MISMATCH", "last")},
    ),
    "a deleted action": (
        "DELETE FROM records WHERE id = 'doubt'",
        "MATCH (n {id: 'doubt'}) DETACH DELETE n",
        {("RECORD_DELETED", "doubt"), ("VERDICT_MISMATCH", "safe")},
    ),
    "a moved record": (
        "UPDATE records SET place = place + 500 WHERE id = 'ann'",
        "MATCH (n {id: 'ann'}) SET n.position = 500",
        {("RECORD_CHANGED", "ann")},
    ),
    "a record planted in a revision to come": (
        "INSERT INTO records VALUES (9 << 32, 'new', 'source', x'00', NULL, x'00', '{}')",
        "CREATE (:KBRecord:Source {id: 'new', type: 'source', revision: 9})",
        {("RECORD_ADDED", "new"), ("RECORD_CHANGED", "new")},
    ),
    "a bare edge": (
        "INSERT INTO edges VALUES ('quote', 'SUPPORTS', 'safe', 'x', 1)",
        "MATCH (a {id: 'quote'}), (b {id: 'safe'}) CREATE (a)-[:SUPPORTS]->(b)",
        {("EDGE_ADDED", "quote")},
    ),
    "a count": (
        "UPDATE verdicts SET support_independent = 9 WHERE claim = 'cracked'",
        "MATCH (v:KBVerdict {claim: 'cracked'}) SET v.support_independent = 9",
        {("VERDICT_MISMATCH", "cracked")},
    ),
    "the copy of a verdict that queries read": (
        "UPDATE verdicts SET balance = 'supported' WHERE claim = 'safe'",
        "MATCH (c:Claim {id: 'safe'}) SET c.balance = 'supported'",
        {("VERDICT_MISMATCH", "safe")},
    ),
    "a verdict ended early": (
        "UPDATE verdicts SET until = 2 WHERE claim = 'cracked'",
        "MATCH (v:KBVerdict {claim: 'cracked'}) SET v.until = 2",
        {("VERDICT_MISMATCH", "cracked")},
    ),
    "an unreadable verdict": (
        "UPDATE verdicts SET status = 'true' WHERE claim = 'safe' AND since = 1",
        "MATCH (v:KBVerdict {claim: 'safe', since: 1}) REMOVE v.status",
        {("VERDICT_MISMATCH", None)},
    ),
    "who wrote a revision": (
        "UPDATE revisions SET actor = 'mallory' WHERE number = 2",
        "MATCH (r:Revision {number: 2}) SET r.actor = 'mallory'",
        {("REVISION_CHANGED", None)},
    ),
    "an unreadable head": (
        "UPDATE revisions SET time = 'noon' WHERE number = 3",
        "MATCH (r:Revision {number: 3}) SET r.time = 'noon'",
        {("REVISION_LOST", None)},
    ),
}


def named(verification):
    return {(finding.code, finding.record) for finding in verification.findings}


def test_an_untouched_store_is_sound(story):
    result = story.verify()
    assert (result.sound, result.revision, result.replayed) == (True, 3, 3)
    assert result.head == story.revisions([3])[3].hash
    assert result.records == sum(map(len, story.added_in([1, 2, 3]).values()))


def test_a_cycle_an_edited_quote_and_a_deleted_edge_are_all_named(story, tamper, cli, location):
    for damage in (CYCLE, EDITED_QUOTE, DELETED_EDGE):
        tamper(*damage)
    assert named(story.verify()) == {
        ("EDGE_ADDED", "survey"),
        ("DERIVATION_CYCLE", "survey"),
        ("RECORD_CHANGED", "quote"),
        ("QUOTE_NOT_FOUND", "quote"),
        ("VERDICT_MISMATCH", "cracked"),
        ("EDGE_DELETED", "survey>safe"),
    }
    run = cli("verify", "--db", location)
    assert run.status == 1
    assert "survey → digest → survey" in run.out


@pytest.mark.parametrize("what", DAMAGE)
def test_damage_is_named(story, tamper, what):
    sql, cypher, expected = DAMAGE[what]
    tamper(sql, cypher)
    assert named(story.verify()) == expected


def test_a_past_verdict_is_counted_again_only_with_history(story, tamper, cli, location):
    tamper(
        "UPDATE verdicts SET status = 'active' WHERE claim = 'safe' AND since = 1",
        "MATCH (v:KBVerdict {claim: 'safe', since: 1}) SET v.status = 'active'",
    )
    assert story.verify().sound
    assert named(story.verify(history=True)) == {("VERDICT_MISMATCH", "safe")}
    assert cli("verify", "--history", "--db", location).status == 1


def test_it_says_how_far_the_rules_could_be_run(story, tamper, cli, location):
    tamper("DELETE FROM records WHERE id = 'survey'", "MATCH (n {id: 'survey'}) DETACH DELETE n")
    assert {("RECORD_DELETED", "survey"), ("MISSING_PARENT", "digest")} <= named(story.verify())
    assert "could not be checked from revision 1 on" in cli("verify", "--db", location).out


def test_only_a_noted_head_shows_that_the_log_was_cut(story, tamper):
    head = story.verify().head
    tamper(*LAST_REVISION_CUT)
    assert story.verify().sound
    assert named(story.verify(head)) == {("HEAD_NOT_FOUND", None)}


def test_a_noted_head_holds_as_the_log_grows(story, cli, location):
    head = cli("verify", "--db", location).out.split()[-1]
    story.add([claim("later")])
    run = cli("verify", "--db", location, "--head", head.upper(), "--json")
    assert (run.status, run.json["anchor"], run.json["revision"]) == (0, 3, 4)
    with pytest.raises(InputError, match="64 hexadecimal"):
        story.verify(head[:12])


@pytest.mark.parametrize("stage", ["Hashing", "Comparing edges", "Replaying"])
@pytest.mark.parametrize("write", [claim("meanwhile"), action("redact", "x", target="memo")])
def test_writes_meanwhile_are_not_damage(story, stage, write, monkeypatch):
    monkeypatch.setattr("graph_kb.store.sqlite.store.SCRUB_WAIT_MS", 1)

    def interfere(now, done, total):
        if now == stage and story.revision == 3:
            story.add([write, evidence("child", "quote"), cite("child", "safe")])

    assert story.verify(progress=interfere).findings == ()
    assert story.revision == 4


@pytest.mark.parametrize("seed", range(3, 3 + tries(6)))
def test_whatever_the_engine_writes_verifies(seed):
    with KnowledgeBase(clock=(clock := Clock())) as kb:
        fill(kb, clock, seed, 100)
        assert kb.verify(history=True).findings == ()


@pytest.mark.parametrize("table", ["keys", "fingerprints"])
def test_a_lost_key_or_fingerprint_is_found(tmp_path, table):
    with KnowledgeBase(tmp_path / "kb.db") as kb:
        kb.add({"type": "document", "id": "d", "uri": "10.5555/a", "text": "a b c " * 9})
        with closing(sqlite3.connect(tmp_path / "kb.db", isolation_level=None)) as connection:
            connection.execute(f"DELETE FROM {table}")
        assert [(f.code, f.record) for f in kb.verify().findings] == [("INDEX_MISMATCH", "d")]
