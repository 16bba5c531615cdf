"""Writes the fixture of the present format, for its release. Its records are invented.

    uv run python -m tests.promises.make_fixture [--replace]

It carries on the log of the format before, so the fixture also has revisions under older rules.
It starts a Neo4j of its own.
"""

import argparse
import gzip
import json
import shutil
import tempfile
from pathlib import Path

from benchmarks.faults.stores import neo4j
from graph_kb import Actor, KnowledgeBase
from graph_kb.model.versions import FORMAT_VERSION
from tests.neo4j_reset import connect, run
from tests.promises.test_stored_formats import (
    EDITED_SHEET,
    MOORINGS,
    SECRET,
    answers,
    later_answers,
    opened,
    unused_parts_of_the_model,
)
from tests.samples import Clock, action, add, cite, claim, document, evidence, sources

HERE = Path(__file__).parent
WORK = {
    "id": "https://openalex.org/W1",
    "title": "Fog signals",
    "authorships": [{"author": {"id": "https://openalex.org/A1", "display_name": "Eli Skua"}}],
}
PAPERS = """id,title,authors,year,stance
1,Chains in brackish water,Ada Tern,2019,supports
2,A review of harbour chains,Cy Knot,2021,supports
"""


def add_traced_stories(kb):
    add(
        kb,
        sources("courier post", kind="publication") + sources("pilot", name="The harbour pilot"),
        claim("buoy", "The north buoy has drifted."),
        document("courier-story", "courier", kind="news", rests_on=["pilot"]),
        document("post-story", "post", kind="news"),
        evidence("in-courier", document="courier-story"),
        evidence("in-post", document="post-story"),
        evidence("heard", "desk", kind="post", rests_on=["pilot"]),
        evidence("untraced", "weekly", kind="news"),
        cite("in-courier in-post heard untraced", "buoy"),
    )
    kb.amend("post-story", "A test.", rests_on=["pilot"])
    listed = {"title": "Buoys at sea", "authors": ["Tern, Ada"], "listed_as": ["doi:10.5555/buoys"]}
    add(kb, {"type": "notice", "id": "by-title", "kind": "retraction", "proposed": True} | listed)


def add_conversation(kb):
    said = "The ferry leaves at nine."
    kb.add_turn("talk", "Ann", "person", said, time="2025-01-20T09:00:00Z", id="turn")
    assistant = kb.acting_as(Actor("assistant", "ai", "contributor"))
    for text in ("The ferry is a morning one.", "The ferry leaves early."):
        remembered = assistant.remember(text, said, "turn")
    kb.accept(remembered.claim.id, "A test.")
    assistant.transition("buoy", "archived", "A test.")


def add_settled_group(kb):
    ids = [f"bulletin-{letter}" for letter in "abcdefghij"]
    add(
        kb,
        claim("fog", "Fog is more common."),
        sources(" ".join(f"by-{id}" for id in ids), kind="publication"),
        [document(id, f"by-{id}", kind="news", cites=["https://example.org/fog"]) for id in ids],
        [evidence(f"in-{id}", document=id) for id in ids],
        cite(" ".join(f"in-{id}" for id in ids), "fog"),
    )
    (group,) = kb.likenesses("fog", all_open=True)
    kb.settle([group.settled(same=False)], "A test.")


def import_documents(kb, scratch):
    """A paper that gets its text later, a dated message, and a redacted text with a copy."""
    files = {
        "tides.ris": "TY  - JOUR\nTI  - Tide tables\nAU  - Knot, Cy\n"
        "DO  - 10.5555/tables\nER  - \n",
        "tides.nxml": '<article><front><article-meta><article-id pub-id-type="doi">10.5555/tables'
        "</article-id><title-group><article-title>Tide tables</article-title></title-group>"
        "</article-meta></front><body><p>The tables run late.</p></body></article>",
        "works.json": json.dumps({"results": [WORK]}),
        "memo.txt": "The gate code is written on the shed.",
    }
    for name, text in files.items():
        (scratch / name).write_text(text)
        kb.import_files(scratch / name)
    (memo,) = kb.search_all("shed", types=["document"]).hits
    add(kb, document("memo-copy", "desk", text=files["memo.txt"]))
    kb.redact(memo.id, "A test.")
    message = {"kind": "message", "label": "1", "start": 0, "end": 5, "time": "2025-01-19"}
    add(kb, document("mail", "pilot", text="Ahoy.", units=[message]))


def import_and_edit_sheets(kb, scratch):
    def sync(name, text, **options):
        (scratch / name).write_text(text)
        kb.import_files(scratch / name, sync=True, **options)

    # The format before stored this one, without records of its rows.
    sync("swell.csv", EDITED_SHEET)

    first = MOORINGS.replace("moorings", "morings").replace("Worn thin,,no", "Worn,,yes")
    first = first.replace("seen", "heard") + "e,The morings hold.,refutes,Bo Gull,,,,Loose,,no,\n"
    sync("moorings.csv", first, columns={"text": "remark"})
    kb.contradict(kb.add_claim("The morings hold.").id, "buoy", "A test.")
    (worn,) = kb.search_all("Worn", types=["evidence"], include_withdrawn=True).hits
    kb.amend(worn.id, "A test.", context="Winter survey")
    sync("moorings.csv", MOORINGS.replace("seen", "heard"), constants={"strength": "0.9"})
    sync("moorings.csv", MOORINGS)

    (scratch / "papers.csv").write_text(PAPERS)
    (scratch / "edges.csv").write_text("citing,cited\n2,1\n")
    (scratch / "chains.toml").write_text(
        '[[table]]\nfile = "papers.csv"\nkey = "id"\nconstants.claim = "The chains rust."\n'
        '[[table]]\nfile = "edges.csv"\nrole = "edges"\nmeaning = "cites"\n'
        'columns.from = "citing"\ncolumns.to = "cited"\n'
    )
    kb.import_files(scratch / "chains.toml")
    kb.import_files(scratch / "tides.ris", claim="The tables are late.")


def write_log(kb, clock, scratch):
    kb.restore(HERE / f"format-{FORMAT_VERSION - 1}" / "backup.jsonl")
    clock.advance(30)
    add_traced_stories(kb)
    add_conversation(kb)
    add_settled_group(kb)
    import_documents(kb, scratch)
    import_and_edit_sheets(kb, scratch)
    every_setting = kb.policy.model_dump(mode="json") | {"max_parents": 512}
    add(kb, action("policy", values=every_setting))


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


def write_fixture(folder, scratch):
    importer = Actor("importer", "service", "contributor")
    with KnowledgeBase(scratch / "kb.db", clock=(clock := Clock())) as kb:
        write_log(kb, clock, scratch)
        if unused := unused_parts_of_the_model(kb):
            raise SystemExit(f"Add records that use these: {', '.join(unused)}")
        kb.create_token(importer, secret=SECRET)
        kb.backup(folder / "backup.jsonl")
    (folder / "store.db.gz").write_bytes(gzip.compress((scratch / "kb.db").read_bytes()))
    with opened(scratch / "kb.db") as kb:
        for name, given in (("answers", answers(kb)), ("later-answers", later_answers(kb))):
            (folder / f"{name}.json").write_text(json.dumps(given, indent=1) + "\n")
    with neo4j() as (url, _):
        with opened(url) as kb:
            kb.restore(folder / "backup.jsonl")
            kb.create_token(importer, secret=SECRET)
        (folder / "neo4j.json.gz").write_bytes(gzip.compress(dump_neo4j(url)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replace", action="store_true", help="only before its format's release")
    folder = HERE / f"format-{FORMAT_VERSION}"
    if not parser.parse_args().replace and folder.exists():
        parser.error(f"{folder.name} exists. If no release has that format yet, add --replace.")
    with tempfile.TemporaryDirectory() as scratch:
        (written := Path(scratch) / folder.name).mkdir()
        write_fixture(written, Path(scratch))
        shutil.copytree(written, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
