import io
from pathlib import Path

import pytest

from tests.store.support import action, cite, claim, source

SECRET = "zanzibarquokka"


@pytest.fixture
def leaked(kb):
    """The secret is in every kind of free text of a document, its versions and their quotes."""
    text = f"The password is {SECRET}. " * 400
    document = {"type": "document", "text": text, "title": SECRET, "sources": ["s"]}
    unit = {"kind": "page", "label": SECRET, "start": 0, "end": 9}
    quote = {"type": "evidence", "id": "q", "quote": f"is {SECRET}", "document": "v1"}
    kb.add([source("s"), {**document, "id": "v1", "units": [unit]}, claim("c")])
    kb.add([{**quote, "attributes": {SECRET: SECRET}}, cite("q", "c")])
    kb.add([{**document, "id": "v2", "replaces": "v1", "uri": f"file:///{SECRET}"}])
    kb.add([action("amend", "a", target="v2", context=SECRET, reason=SECRET)])
    return kb


@pytest.fixture
def stored_bytes(location, request):
    def read():
        if "://" not in location:
            return b"".join(file.read_bytes() for file in Path(location).parent.glob("kb.db*"))
        cypher = request.getfixturevalue("cypher")
        nodes = cypher("MATCH (n) RETURN properties(n)")
        return repr([nodes, cypher("MATCH ()-[e]->() RETURN properties(e)")]).encode()

    return read


def test_the_text_is_nowhere_afterwards(leaked, stored_bytes, tmp_path):
    head = leaked.verify(history=True).head
    assert SECRET.encode() in stored_bytes()
    leaked.redact("v1", "It held a password")
    # A search index drops the letters that a word shares with the one before it.
    assert SECRET[3:].encode() not in stored_bytes()
    assert leaked._store.index.search([SECRET], ["document", "evidence"], 9, 9) == []
    leaked.backup(tmp_path / "backup")
    assert SECRET not in (tmp_path / "backup").read_text()
    assert leaked.verify(head).findings == ()


def test_indexed_words_are_erased_though_the_stemmer_has_changed(leaked, stored_bytes, monkeypatch):
    monkeypatch.setattr("graph_kb.store.words.indexed_terms", lambda text: "other")
    leaked.redact("v1", "It held a password")
    assert SECRET[3:].encode() not in stored_bytes()
    assert leaked.verify(history=True).sound


def test_the_command_previews_and_needs_consent(leaked, cli, location, stored_bytes):
    command = ("redact", "v1", "--reason", "It held a password", "--db", location)
    assert cli(*command).status == 2
    assert cli(*command, "--dry-run", "--json").json["erased"] == ["a", "q", "v1", "v2"]
    assert SECRET.encode() in stored_bytes()
    assert cli(*command, "--yes").status == 0
    assert SECRET.encode() not in stored_bytes()
    assert cli("redact", "nothing", "-r", "A slip", "-y", "--db", location).status == 1


@pytest.mark.parametrize(("answer", "status", "revision"), [("n", 1, 4), ("y", 0, 5)])
def test_a_terminal_is_asked(leaked, cli, location, monkeypatch, answer, status, revision):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("sys.stdin", Terminal(f"{answer}\n"))
    run = cli("redact", "q", "-r", "Asked to", "--db", location)
    assert (run.status, leaked.revision) == (status, revision)
    assert run.out.startswith("Would erase")


def test_a_decision_that_may_name_a_redacted_source_is_listed_as_staying(kb):
    kb.add([source("post"), source("tip"), {"type": "evidence", "id": "e", "text": "It rose."}])
    kb.add([action("amend", "a", target="e", rests_on=["tip"], reason=f"It names {SECRET}.")])
    left = kb.redact("tip", "An informant.").not_erased
    assert ("TEXT_STAYS", "a") in {(each.code, each.record) for each in left}
