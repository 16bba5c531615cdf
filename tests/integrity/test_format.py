"""The stored format is as docs/formats.md says. Stores in use depend on these exact bytes."""

import dataclasses
import json
import re
from hashlib import sha256
from pathlib import Path

import pytest

from graph_kb.model.actions import AMENDABLE, Amendment
from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.content import Derivation, Extractor, Method, Unit
from graph_kb.model.digests import hash_of_revision, to_stored
from graph_kb.model.erasure import FREE_TEXT_FIELDS
from graph_kb.model.log import Entry, Revision
from graph_kb.model.records import RECORD_CLASSES, parse_record
from tests.store.support import NOW

PAGE = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
VECTORS = dict(re.findall(r"^([a-z ]+): +(.+)$", PAGE.split("### Test vectors")[1], re.MULTILINE))


def test_the_vectors_follow_from_the_formulas():
    text = sha256(bytes.fromhex(VECTORS["salt"]) + VECTORS["free text"].encode())
    record = sha256(VECTORS["structure"].encode() + text.digest())
    revision = sha256(VECTORS["header"].encode() + record.digest())
    assert [each.hexdigest() for each in (text, record, revision)] == [
        VECTORS[name] for name in ("text digest", "record digest", "revision hash")
    ]


def test_the_engine_gives_the_vectors():
    revision = Revision(1, NOW, LOCAL_ADMIN, rules=1)
    entry = Entry(parse_record(json.loads(VECTORS["record"])), revision, 0)
    row = to_stored(entry, bytes.fromhex(VECTORS["salt"]))
    assert row.erased().text_digest.hex() == VECTORS["text digest"]
    assert row.digest.hex() == VECTORS["record digest"]
    assert hash_of_revision(revision, [row.digest]) == VECTORS["revision hash"]


@pytest.mark.parametrize("type", RECORD_CLASSES)
def test_the_page_lists_the_free_text(type):
    listed = re.findall(r"`(\w+)`", PAGE.split("free text is its")[1].split("and its units")[0])
    names = {field.name for field in dataclasses.fields(RECORD_CLASSES[type])}
    kept = {"kind"} if type in ("source", "claim", "notice") else set()
    kept |= {"authors"} if type == "row" else set()
    assert FREE_TEXT_FIELDS[type] == (set() if type == "algorithm" else names & {*listed} - kept)


def test_no_new_field_hides_inside_one_that_is_kept():
    nested = [Unit, Extractor, Derivation, Method]
    assert [[field.name for field in dataclasses.fields(cls)] for cls in nested] == [
        ["kind", "label", "start", "end", "sources", "time"],
        ["name", "version"],
        ["algorithm", "parents", "premises"],
        ["name", "version"],
    ], "class the new field in split_free_text"


def test_an_amendment_takes_every_field_that_is_declared_amendable():
    fields = (field for cls in RECORD_CLASSES.values() for field in dataclasses.fields(cls))
    declared = {field.name for field in fields if field.metadata.get("amendable")}
    assert declared <= AMENDABLE.keys() <= Amendment.__annotations__.keys()
