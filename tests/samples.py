"""Shorthand for invented records. Lists of ids are written as words."""

import itertools
from datetime import UTC, datetime, timedelta

import pytest

from graph_kb import RefusedError

_serial = itertools.count()


def sources(names, **fields):
    return [{"type": "source", "id": id, **fields} for id in names.split()]


def document(id, by="", **fields):
    return {"type": "document", "id": id, "sources": by.split(), **fields}


def evidence(id, by="", parents="", premises="", **fields):
    record = {"type": "evidence", "id": id, "sources": by.split(), **fields}
    if "quote" not in fields:
        record.setdefault("text", f"Note {id}")
    if parents or premises:
        algorithm = {"name": "digest", "version": "1"}
        links = {"parents": parents.split(), "premises": premises.split()}
        record["derivation"] = {"algorithm": algorithm, **links}
    return record


def claim(id="c", text=None, **fields):
    return {"type": "claim", "id": id, "text": text or f"Finding {id} stands.", **fields}


def cite(names, claim="c", stance="supports", **fields):
    shared = {"type": "citation", "claim": claim, "stance": stance, **fields}
    return [{"id": f"{id}/{stance}/{claim}", "evidence": id, **shared} for id in names.split()]


def action(type, id=None, **fields):
    return {"type": type, "id": id or f"{type}-{next(_serial)}", "reason": "A test.", **fields}


def flat(*items):
    return [r for item in items for r in ([item] if isinstance(item, dict) else flat(*item))]


def add(kb, *items, **options):
    return kb.add(flat(*items), **options)


def refused(kb, *items):
    """The errors of a batch that must be refused, and must leave the store as it was."""
    before = kb.revision
    with pytest.raises(RefusedError) as refusal:
        add(kb, *items)
    assert kb.revision == before
    return [finding for finding in refusal.value.report.findings if finding.severity == "error"]


def standings(kb, id="c"):
    return {each.citation.evidence: each.standing.name for each in kb.explain(id).support.citations}


class Clock:
    def __init__(self):
        self.now = datetime(2025, 1, 1, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, days):
        self.now += timedelta(days=days)
