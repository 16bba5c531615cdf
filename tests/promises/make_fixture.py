"""Writes the fixture of the present format, once, for its release. Its records are invented.

    eval "$(.ci/neo4j start)"; uv run python -m tests.promises.make_fixture

It carries on the first format's log, so the fixture also has revisions under older rules.
"""

import dataclasses
import gzip
import json
import os
import tempfile
from pathlib import Path

from graph_kb import Actor, KnowledgeBase
from graph_kb.model.records import RECORD_CLASSES
from graph_kb.model.versions import FORMAT_VERSION
from tests.neo4j_reset import connect, run
from tests.promises.test_stored_formats import (
    EDITED_SHEET,
    FORMATS,
    SECRET,
    answers,
    later_answers,
    opened,
)
from tests.samples import Clock, action, add, cite, claim, document, evidence, sources

STORY = " ".join(f"Beam {n} of the jetty was measured at low water." for n in range(12))
PAGE = {"kind": "page", "label": "1", "start": 0, "end": 40, "sources": ["tern"]}


def new_content():
    person = {"family": "Tern", "given": "Ada", "identifiers": ["orcid:0000-0002-1825-0097"]}
    listed = {"identifiers": ["doi:10.5555/jetty"], "studies": ["NCT00000001"]}
    return [
        sources("tern", name="Tern, Ada", **person),
        sources("tern-a", name="Tern, A."),
        sources("gull", name="Gull, Bo") + sources("gull-b", name="Gull, B."),
        sources("desk weekly", kind="publication"),
        document("jetty", "tern", title="The jetty's beams", text=STORY, **listed),
        document("reprint", "weekly", text=f"As we hear: {STORY}"),
        document("digest", "desk", kind="review", cites=["doi:10.5555/jetty"]),
        document("bare", "gull", identifiers=["pmid:1234567", "doi:10.5555/wrong"]),
        claim("beams", "The jetty's beams are rotten."),
        claim("beams-2", "The jetty's beams are partly rotten."),
        evidence("beam", document="jetty", quote="Beam 3 of the jetty", studies=["Jetty survey"]),
        evidence("reprinted", document="reprint"),
        evidence("digested", document="digest"),
        evidence("bared", document="bare", context="spring tide"),
        claim("painted", "The jetty is not painted.", negated=True),
        [evidence(f"by-{id}", id) for id in ("tern-a", "gull-b")],
        cite("beam reprinted digested bared by-tern-a by-gull-b", "beams"),
    ]


def new_actions():
    notice = {"type": "notice", "identifiers": ["doi:10.5555/jetty"], "reason": "A test."}
    dated = {"issued_at": "2024-12-01", "uri": "https://example.org/notice"}
    described = {"title": "Piles", "uri": "https://example.org/piles", "published_at": "2023"}
    lists = {"identifiers": ["doi:10.5555/piles"], "studies": ["Piles"], "cites": ["pmid:7654321"]}
    return [
        notice | dated | {"id": "concern", "kind": "concern", "attributes": {"row": 1}},
        notice | {"id": "proposed-notice", "kind": "retraction", "proposed": True},
        action("distinct", members=["gull", "gull-b"], attributes={"row": 2}),
        action("dismissal", claim="beams", document="jetty", start=0, end=40),
        action("succession", target="beams", successor="beams-2", keep=True),
        action("transfer", target="digested", written_by_ai=True, premises_admitted=True),
        action("amend", target="bare", kind="article", context="piles", **described, **lists),
        action("amend", target="bare", text=STORY[::-1], units=[PAGE], sources=["desk"]),
        action("amend", target="bare", remove=["doi:10.5555/wrong"], attributes={"read": True}),
        action("amend", target="gull", name="Gull, Bob", family="Gull", given="Bob", proposed=True),
        action("retract", target="by-tern-a", issued_at="2024-12-02"),
        action("policy", values={"copy_share": 0.3, "count_ai_citations": False}),
        action("policy", values={"likenesses": ["name", "title", "copy", "retelling"]}),
    ]


def write_log(kb, clock, scratch):
    kb.restore(FORMATS[0] / "backup.jsonl")
    clock.advance(10)
    add(kb, new_content())
    add(kb, new_actions())
    for text in (EDITED_SHEET.replace("Twelve", "Ten").replace("Gauge 2", "Guage 2"), EDITED_SHEET):
        (sheet := scratch / "swell.csv").write_text(text)
        kb.import_files(sheet, sync=True, columns={"text": "note"})
    add(kb, document("private", "desk", text=STORY.upper(), identifiers=["doi:10.5555/private"]))
    kb.redact("private", "A test.")


def fields_never_used(kb):
    used = {
        (each.type, field.name)
        for each in kb.records(kb.ids(*RECORD_CLASSES)).values()
        for field in dataclasses.fields(each.written)
        if getattr(each.written, field.name) != field.default
    }
    every = {
        (type, f.name) for type, cls in RECORD_CLASSES.items() for f in dataclasses.fields(cls)
    }
    return sorted(pair for pair in every - used if pair[1] != "type")


def dump_neo4j(url):
    with connect(url) as driver:
        nodes = run(driver, "MATCH (n) RETURN elementId(n), labels(n), properties(n)")
        edges = run(
            driver, "MATCH (a)-[e]->(b) RETURN elementId(a), elementId(b), type(e), properties(e)"
        )
    places = {id: place for place, (id, _, _) in enumerate(nodes)}
    graph = {
        "nodes": [{"labels": labels, "properties": values} for _, labels, values in nodes],
        "edges": [
            {"start": places[start], "end": places[end], "type": type, "properties": values}
            for start, end, type, values in edges
        ],
    }
    return json.dumps(graph, default=lambda value: {"hex": value.hex()}).encode()


def main(scratch):
    folder, url = FORMATS[0].with_name(f"format-{FORMAT_VERSION}"), os.environ["NEO4J_TEST_URI"]
    importer = Actor("importer", "service", "contributor")
    with KnowledgeBase(scratch / "kb.db", clock=(clock := Clock())) as kb:
        write_log(kb, clock, scratch)
        if unused := fields_never_used(kb):
            raise SystemExit(f"Add records that use these fields: {unused}")
        kb.create_token(importer, secret=SECRET)
        folder.mkdir()
        kb.backup(folder / "backup.jsonl")
    (folder / "store.db.gz").write_bytes(gzip.compress((scratch / "kb.db").read_bytes()))
    with opened(scratch / "kb.db") as kb:
        for name, given in (("answers", answers(kb)), ("later-answers", later_answers(kb))):
            (folder / f"{name}.json").write_text(json.dumps(given, indent=1) + "\n")
    with opened(url) as kb:
        kb.restore(folder / "backup.jsonl")
        kb.create_token(importer, secret=SECRET)
    (folder / "neo4j.json.gz").write_bytes(gzip.compress(dump_neo4j(url)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
