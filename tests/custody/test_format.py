"""The stored format is as docs/integrity.md says. Stores in use depend on these exact bytes."""

import json
import re
from hashlib import sha256
from pathlib import Path

from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.model.digests import FREE_TEXT_FIELDS, hash_of_revision, seal
from graph_kb.model.log import Entry, Revision
from graph_kb.model.records import parse_record
from tests.store.support import NOW

PAGE = (Path(__file__).parents[2] / "docs" / "integrity.md").read_text(encoding="utf-8")
VECTORS = dict(re.findall(r"^([a-z ]+): +(.+)$", PAGE.split("### Test vectors")[1], re.MULTILINE))


def test_the_vectors_follow_from_the_formulas():
    text = sha256(bytes.fromhex(VECTORS["salt"]) + VECTORS["free text"].encode())
    record = sha256(VECTORS["structure"].encode() + text.digest())
    revision = sha256(VECTORS["header"].encode() + record.digest())
    assert [each.hexdigest() for each in (text, record, revision)] == [
        VECTORS[name] for name in ("text digest", "record digest", "revision hash")
    ]


def test_the_engine_gives_the_vectors():
    revision = Revision(1, NOW, LOCAL_ADMIN)
    entry = Entry(parse_record(json.loads(VECTORS["record"])), revision, 0)
    row = seal(entry, bytes.fromhex(VECTORS["salt"]))
    assert row.erased().text_digest.hex() == VECTORS["text digest"]
    assert row.digest.hex() == VECTORS["record digest"]
    assert hash_of_revision(revision, [row.digest]) == VECTORS["revision hash"]


def test_the_page_lists_the_free_text():
    listed = re.findall(r"`(\w+)`", PAGE.split("free text is its")[1].split("and its units")[0])
    assert set(listed) == FREE_TEXT_FIELDS["document"]
