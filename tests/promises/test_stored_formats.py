"""What a release stored opens, whole, in every later one.

Each `format-N` folder holds one invented log three ways (a SQLite file, a backup, and the nodes and
edges of a Neo4j database), with the answers that its release gave. Once released, it never changes.
"""

import dataclasses
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from graph_kb import KnowledgeBase
from graph_kb.model.graph import EDGE_TYPES, edges_of
from graph_kb.model.policy import Policy
from graph_kb.model.records import RECORD_CLASSES, record_adapter, to_fields
from graph_kb.model.versions import FORMAT_VERSION
from tests.promises.old_stores import load_neo4j, unpack_sqlite
from tests.samples import add, cite, claim, evidence, sources, standings

FORMATS = sorted(Path(__file__).parent.glob("format-*"))
SHEET = "claim,stance,source,text\nThe tide is late.,supports,Gauge 1,Nine minutes late\n"
EDITED_SHEET = "claim,stance,source,note\nThe swell is high.,supports,Gauge 2,Twelve feet\n"
MOORINGS = """key,claim,stance,source,title,doi,year,remark,derived from,retracted,how
a,The moorings hold.,supports,Ada Tern,Moorings in winter,10.5555/winter,2022,Firm,,no,seen
b,The moorings hold.,supports,Fay Shoal,,,,Worn thin,,no,seen
c,The moorings hold.,supports,Di Reef,,,,As reported,a,no,seen
d,The moorings hold.,supports,Gus Sprat,Tide tables,10.5555/tables,,Sound,,no,seen
"""
SECRET = "an-invented-secret-that-guards-nothing"


def opened(location):
    return KnowledgeBase(location, clock=lambda: datetime(2025, 3, 1, tzinfo=UTC))


def answers(kb):
    def verdicts(snapshot):
        return {
            c.id: [
                *(c.status, c.epistemic_state, c.coherence),
                *(c.support.citations, c.support.independent, c.refutation.independent),
            ]
            for c in snapshot.claims()
        }

    details = kb.records(kb.ids(*RECORD_CLASSES))
    return {
        "head": kb.revisions([kb.revision])[kb.revision].hash,
        "records": {id: to_fields(each.record) for id, each in details.items()},
        "verdicts": [verdicts(kb.at(number)) for number in range(1, kb.revision + 1)],
        "found": sorted(hit.id for hit in kb.search("piers")),
    }


def later_answers(kb):
    """What the first format had no answer to. A fixture has those that its release could give."""
    return {
        "ranges": {c.id: [c.support.reports, c.support.independent_at_most] for c in kb.claims()},
        "likenesses": [[each.kind, *each.members] for each in kb.likenesses(all_open=True)],
        "proposals": [each.id for each in kb.proposals()],
        "identified": [each.id for each in kb.lookup("10.5555/piles")],
        "studies": {c.id: kb.studies(c.id).summary for c in kb.claims()},
        "standings": {c.id: standings(kb, c.id) for c in kb.claims()},
    }


def fields_given(value):
    """The fields of a record, and of the objects in it, that differ from their defaults."""
    if isinstance(value, tuple):
        return {name for each in value for name in fields_given(each)}
    given = set()
    for field in dataclasses.fields(value) if dataclasses.is_dataclass(value) else ():
        if (inner := getattr(value, field.name)) != field.default:
            given |= {f"{type(value).__name__}.{field.name}", *fields_given(inner)}
    return given


def unused_parts_of_the_model(kb):
    """The fields, and so the types of record, the edges and the settings that a store lacks."""
    classes = record_adapter().json_schema()["$defs"]
    unused = {f"{name}.{field}" for name in classes for field in classes[name]["properties"]}
    unused -= {f"{name}.type" for name in classes}
    unused |= {*EDGE_TYPES, *Policy.model_fields}
    for each in kb.records(kb.ids(*RECORD_CLASSES)).values():
        unused -= fields_given(each.written)
        unused -= {edge.type for edge in edges_of(each.written, revision=0)}
        unused -= set(getattr(each.written, "values", ()))
    return sorted(unused)


def import_again(kb, file, **options):
    """Only the data set and its rows are new, and only the first time."""
    others = RECORD_CLASSES.keys() - {"dataset", "row"}
    before = kb.ids(*others)
    kb.import_files(file, **options)
    assert kb.ids(*others) == before
    assert kb.import_files(file, **options).inserted == 0


def corrected(answers):
    """The release's answers, without the lines that it counted and today's rules hold in doubt."""
    status, lines = 0, 4
    for revision, verdicts in enumerate(answers["verdicts"], 1):
        # One is a web page that does not say what it rests on.
        sinking = verdicts["sinking"]
        sinking[status], sinking[lines] = ("active", 2) if revision == 1 else ("candidate", 1)
        if revision == 9:
            # One has a retraction that awaits a curator.
            verdicts["beams"][lines] -= 1
    return answers


def check(kb, folder, tmp_path):
    format = FORMATS.index(folder) + 1
    expected = json.loads((folder / "answers.json").read_bytes())
    assert answers(kb) == (corrected(expected) if format < 3 else expected)
    assert kb.verify(expected["head"], history=True).sound

    if format >= 2:
        later, given = json.loads((folder / "later-answers.json").read_bytes()), later_answers(kb)
        assert {name: given[name] for name in later} == later
        # Only the options that the data set remembers can read this sheet.
        (tmp_path / "swell.csv").write_text(EDITED_SHEET)
        import_again(kb, tmp_path / "swell.csv", sync=True)
    if format >= 3:
        (tmp_path / "moorings.csv").write_text(MOORINGS)
        import_again(kb, tmp_path / "moorings.csv", sync=True)

    # Later writes rely on what was stored: the data set's rows, and the index of contradictions.
    (tmp_path / "tides.csv").write_text(SHEET)
    import_again(kb, tmp_path / "tides.csv")
    add(kb, sources("later"), evidence("new", "later"), cite("new", "sinking"))
    add(kb, claim("denial", "The harbour wall is not leaking."))
    assert kb.claim("leaking").epistemic_state == "disputed"
    assert kb.verify(expected["head"], history=True).sound


@pytest.fixture(params=FORMATS, ids=lambda folder: folder.name)
def folder(request):
    return request.param


def test_each_format_has_its_fixture():
    assert [each.name for each in FORMATS] == [f"format-{n + 1}" for n in range(FORMAT_VERSION)]


def test_the_newest_fixture_uses_the_whole_model(local_kb):
    local_kb.restore(FORMATS[-1] / "backup.jsonl")
    assert unused_parts_of_the_model(local_kb) == [], "extend make_fixture.py, and run it"


def test_an_earlier_fixture_lacks_what_came_later(local_kb):
    local_kb.restore(FORMATS[1] / "backup.jsonl")
    later = {"Acceptance.id", "Document.rests_on", "Unit.time", "TURN_OF", "count_untraced"}
    assert later < set(unused_parts_of_the_model(local_kb))


def test_a_sqlite_file_opens(folder, tmp_path):
    unpack_sqlite(folder, tmp_path / "old.db")
    with opened(tmp_path / "old.db") as kb:
        assert kb.authenticate(SECRET).actor.name == "importer"
        check(kb, folder, tmp_path)


def test_a_backup_restores(folder, location, tmp_path):
    with opened(location) as kb:
        kb.restore(folder / "backup.jsonl")
        check(kb, folder, tmp_path)


def test_a_neo4j_database_opens(folder, neo4j_location, cypher, tmp_path):
    load_neo4j(folder, neo4j_location, cypher)
    with opened(neo4j_location) as kb:
        assert kb.authenticate(SECRET).actor.name == "importer"
        check(kb, folder, tmp_path)
