"""Invented records, and a way to write them straight to a store."""

from datetime import UTC, datetime

from graph_kb.model.actors import LOCAL_ADMIN
from graph_kb.writing.commit import commit
from graph_kb.writing.intake import Intake
from graph_kb.writing.plan import plan_batch

NOW = datetime(2026, 1, 1, tzinfo=UTC)


def attempt(store, records, dataset=None, now=NOW, actor=LOCAL_ADMIN):
    def planner(view, pending, recounter):
        return plan_batch(view, pending, Intake(records, actor), recounter=recounter)

    return commit(store, planner, actor, lambda: now, dataset).report


def write(store, records, **options):
    report = attempt(store, records, **options)
    assert report.accepted, report.findings
    return store.view(report.revision)


def source(id, **fields):
    return {"type": "source", "id": id, **fields}


def claim(id, text=None, **fields):
    return {"type": "claim", "id": id, "text": text or f"Statement {id}", **fields}


def evidence(id, *parents, **fields):
    if parents:
        fields["derivation"] = {"algorithm": {"name": "sum", "version": "1"}, "parents": parents}
    return {"type": "evidence", "id": id, "text": f"Reading {id}", **fields}


def cite(evidence, claim, stance="supports"):
    id = f"{evidence}>{claim}"
    return {"type": "citation", "id": id, "evidence": evidence, "claim": claim, "stance": stance}


def action(type, id, **fields):
    return {"type": type, "id": id, "reason": "A test", **fields}


def chain(length):
    return [evidence("e0"), *(evidence(f"e{n}", f"e{n - 1}") for n in range(1, length))]


STORY = [
    source("ann", name="Ann"),
    source("bob", kind="organization"),
    {
        "type": "document",
        "id": "memo",
        "title": "Bridge inspections",
        "text": "The north pier has cracked. Repairs begin in spring.",
        "sources": ["ann"],
        "published_at": "2025-03",
        "extractor": {"name": "pdf", "version": "1"},
        "units": [{"kind": "page", "label": "i", "start": 0, "end": 27}],
        "attributes": {"pages": 1, "draft": True, "share": 0.25, "note": "a\0b"},
    },
    {"type": "evidence", "id": "quote", "quote": "north pier has cracked", "document": "memo"},
    evidence("survey", sources=["bob"], subject="pier"),
    evidence("digest", "quote", "survey", subject="pier"),
    claim("cracked", "The pier is cracked", kind="fact", confidence=1.0),
    claim("safe", "Lorries can cross"),
    cite("quote", "cracked"),
    cite("survey", "cracked"),
    cite("digest", "cracked"),
    cite("survey", "safe", "refutes"),
]
