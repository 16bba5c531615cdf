"""A batch that takes several transactions is still stored whole or not at all."""

import subprocess
import sys

import pytest

from graph_kb import KnowledgeBase, RefusedError, StoreError
from graph_kb.store.neo4j.changes import Changes
from graph_kb.store.neo4j.database import Database
from tests.neo4j_reset import empty
from tests.neo4j_server import MARKER
from tests.promises.old_stores import load_neo4j
from tests.promises.test_stored_formats import FORMATS
from tests.samples import Clock
from tests.store.random_log import fill
from tests.store.support import STORY, action, chain, cite, claim, source

# New nodes, new edges between stored ones, a key, a fingerprint, and changes to stored verdicts.
LARGE = [
    *chain(20),
    action("amend", "late", target="survey", parents=["e19"]),
    {"type": "document", "id": "long", "uri": "10.5555/long", "text": "a b c " * 9},
    cite("quote", "safe"),
    claim("new"),
    *(cite(f"e{n}", "new") for n in range(20)),
]
EVERYTHING = """MATCH (n:!KBHead) WITH collect(properties(n)) AS nodes
    RETURN nodes, COLLECT { MATCH ()-[e]->() RETURN properties(e) }"""


@pytest.fixture
def kb(neo4j_location, monkeypatch):
    monkeypatch.setattr("graph_kb.store.neo4j.writer.MOST_WEIGHT", 15)
    with KnowledgeBase(neo4j_location) as opened:
        opened.add(STORY)
        yield opened


@pytest.fixture
def everything(cypher):
    return lambda: [
        sorted(str(sorted(each.items())) for each in part) for part in cypher(EVERYTHING)[0]
    ]


def at_statement(monkeypatch, number, happen):
    """Do something just before a write's statement of this number."""
    calls, write = [], Changes.write

    def counted(changes, query):
        calls.append(changes)
        if len(calls) == number:
            happen()
        return write(changes, query)

    monkeypatch.setattr(Changes, "write", counted)
    return calls


def test_nobody_sees_it_until_it_is_published(kb, monkeypatch, tmp_path, cypher):
    def look():
        assert cypher("MATCH (n:KBRecord {id: 'e0'}) RETURN n.revision") == [[2]]
        assert (kb.revision, kb.count("evidence"), kb.search("e0")) == (1, 3, [])
        assert (kb.claim("safe").support.citations, kb.verify().findings) == (0, ())
        assert kb.backup(tmp_path / "during").revision == 1

    calls = at_statement(monkeypatch, 6, look)
    assert kb.add(LARGE).inserted == len(LARGE)
    assert len(calls) > 6
    assert (kb.claim("safe").support.citations, kb.verify().findings) == (1, ())
    assert cypher("MATCH (s:KBStaging) RETURN s") == []


KILLED = """
import os, sys
from graph_kb import KnowledgeBase
from graph_kb.store.neo4j import staging, writer
from tests.store.test_neo4j_staging import LARGE

writer.MOST_WEIGHT = 15
staging.Staging.publish = lambda self: os._exit(9)
KnowledgeBase(sys.argv[1]).add(LARGE)
"""


def test_the_next_writer_clears_what_a_killed_one_staged(kb, everything):
    before = everything()
    assert subprocess.run([sys.executable, "-c", KILLED, kb.location]).returncode == 9
    assert everything() != before
    assert (kb.revision, kb.verify().findings) == (1, ())
    assert kb.add(STORY).inserted == 0
    assert everything() == before
    assert (kb.add(LARGE).revision, kb.verify().findings) == (2, ())


def test_a_writer_that_lost_the_lock_stages_no_more(kb, cypher, monkeypatch):
    """It loses the lock just after it last made sure of it, and another writer commits."""
    session, opened = Database.session, []

    def take_over(database, *arguments, **options):
        opened.append(database)
        if len(opened) == 5:
            cypher(
                """SHOW TRANSACTIONS YIELD transactionId AS id, metaData
                WHERE metaData.kb_write IS NOT NULL TERMINATE TRANSACTIONS id YIELD message
                RETURN message"""
            )
            with KnowledgeBase(kb.location) as other:
                other.add(source("other"))
        return session(database, *arguments, **options)

    monkeypatch.setattr(Database, "session", take_over)
    with pytest.raises(StoreError, match="Another writer took over"):
        kb.add(LARGE)
    assert (kb.added_in([2]), kb.verify().findings) == ({2: ["other"]}, ())


def test_a_restore_is_staged_too(neo4j_server, neo4j_location, everything, monkeypatch, tmp_path):
    monkeypatch.setattr("graph_kb.store.neo4j.writer.MOST_WEIGHT", 60)
    with KnowledgeBase(clock=(clock := Clock())) as original:
        fill(original, clock, 3, 40)
        original.backup(whole := tmp_path / "whole")
        expected = [claim.summary for claim in original.claims()]
    (cut := tmp_path / "cut").write_text("".join(whole.read_text().splitlines(True)[:-2]))
    empty(neo4j_server[1], keep=MARKER)
    with KnowledgeBase(neo4j_location) as kb:
        before = everything()
        with pytest.raises(RefusedError):
            kb.restore(cut)
        assert everything() == before
        kb.restore(whole)
        assert ([claim.summary for claim in kb.claims()], kb.verify().findings) == (expected, ())


def test_the_keys_of_an_upgrade_that_was_cut_short_are_not_filed_twice(
    neo4j_location, cypher, monkeypatch
):
    def fail(self):
        raise StoreError("Cut short.")

    load_neo4j(FORMATS[0], neo4j_location, cypher)
    keys = "MATCH (k:KBClaimKey) RETURN k.key, k.claim"
    before = len(cypher(keys))
    monkeypatch.setattr("graph_kb.store.neo4j.writer.MOST_WEIGHT", 10)
    with monkeypatch.context() as patch:
        patch.setattr("graph_kb.store.neo4j.writer.Neo4jCacheWriter.finish", fail)
        with pytest.raises(StoreError, match="Cut short"):
            KnowledgeBase(neo4j_location)
    assert len(cypher(keys)) > before
    with KnowledgeBase(neo4j_location) as kb:
        assert kb.verify().sound
    filed = list(map(tuple, cypher(keys)))
    assert len(filed) == len(set(filed))
