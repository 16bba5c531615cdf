"""A sync that looks its unchanged rows up stores what one that matches every row would."""

import random

import pytest

from graph_kb import Actor, KnowledgeBase, RefusedError
from graph_kb.files.matching import rows as matching
from graph_kb.files.matching.context import ImportContext
from graph_kb.model.records import RECORD_CLASSES, Located
from tests.effort import tries
from tests.files.helpers import records, without_random_parts

PEOPLE = ["Ada Fox", "Bo Gray", "Cy Hale", "Di Imrie", "Eli Joyce", "Flo Kemp", "Gus Lowe"]
CLAIMS = ["The pier is cracked", "The tide is rising"]
CELLS = {
    "claim": lambda rng, n: rng.choice(CLAIMS),
    "stance": lambda rng, n: rng.choice(["supports", "supports", "refutes"]),
    "quote": lambda rng, n: f"Gauge {n} read {rng.randrange(3)} metres",
    "title": lambda rng, n: f"Survey {n} of the harbour wal{'l' * rng.randrange(1, 3)}",
    "authors": lambda rng, n: "; ".join(rng.sample(PEOPLE, rng.randint(1, 2))),
    "year": lambda rng, n: str(rng.randint(2019, 2021)),
    "derived from": lambda rng, n: f"r{rng.randrange(n)}" if n and rng.random() < 0.3 else "",
    "retracted": lambda rng, n: "yes" if rng.random() < 0.15 else "",
    "note": lambda rng, n: rng.choice(["", "checked", "ask"]),
}
DECISIONS = [
    ("evidence", lambda kb, one, _: kb.retract(one, "Made up.")),
    ("citation", lambda kb, one, _: kb.retract(one, "Misread.")),
    ("document", lambda kb, one, _: kb.retract(one, "Withdrawn.")),
    ("source", lambda kb, one, _: kb.retract(one, "Unreliable.")),
    ("source", lambda kb, *two: kb.same_origin(two, "One person.")),
    ("document", lambda kb, *two: kb.same_origin(two, "One paper.")),
    ("document", lambda kb, one, _: kb.amend(one, "Its real title.", title="A survey of walls")),
    ("evidence", lambda kb, one, _: kb.amend(one, "Heard there.", context="The harbour board")),
]


def new_row(rng, number):
    cells = {name: cell(rng, number) for name, cell in CELLS.items()}
    return {"id": f"r{number}", "doi": f"10.5555/invented.{number}", **cells}


def history(kb, write, seed):
    """What each sync reports, and in the end all that is stored and counted."""
    rng, told = random.Random(seed), []
    rows = {number: new_row(rng, number) for number in range(8)}
    colleague = kb.acting_as(Actor("colleague", "human", "curator"))
    for turn in range(6):
        lines = [rows[0].keys(), *(row.values() for row in rows.values())]
        sheet = write("sheet.csv", "\n".join(map(",".join, lines)))
        try:
            report = kb.import_files(sheet, sync=True)
        except RefusedError as refusal:
            report = refusal.report
        changes = [(d.added, d.changed, d.gone, d.unchanged) for d in report.datasets]
        told.append((report.accepted, changes, sorted(f.code for f in report.findings)))
        type, decide = rng.choice(DECISIONS)
        decide(colleague, *rng.sample(kb.ids(type), 2))
        number, column = rng.choice(list(rows)), rng.choice(list(CELLS))
        rows[number][column] = CELLS[column](rng, number)
        if rng.random() < 0.2:
            rows[8 + turn] = new_row(rng, 8) | {"id": f"n{turn}", "doi": f"10.5555/new.{turn}"}
        elif rng.random() < 0.2 and number >= 7:
            del rows[number]
    assert kb.verify().sound
    imported = [
        record
        for type in RECORD_CLASSES
        for record in records(kb, type)
        if type in ("claim", "source", "document", "evidence") or record.id.startswith("row:")
    ]
    # A row's checksum is salted with its data set's id, which ends at random.
    stored = without_random_parts(each for each in imported if each.type != "row")
    return told, stored, [(claim.text, claim.summary) for claim in kb.claims()]


def submit_again(context, entry, place):
    if entry.revision.hash:
        context.items.append(Located(entry.record, place))


@pytest.mark.parametrize("seed", range(tries(5)))
def test_looking_rows_up_changes_no_result(kb, write, monkeypatch, seed):
    quick = history(kb, write, seed)
    monkeypatch.setattr(matching, "unchanged_rows", lambda *_: {})
    monkeypatch.setattr(ImportContext, "keep", submit_again)
    with KnowledgeBase() as other:
        assert quick == history(other, write, seed)
