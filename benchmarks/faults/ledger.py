"""Seeded batches, a record of what became of each, and the check of a store against it."""

import json
import random
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from graph_kb import KnowledgeBase

SHARED_CLAIM = "shared"
CITATIONS_PER_BATCH = 2


class BrokenPromiseError(Exception):
    """graph-kb did not do what it promises under a fault."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise BrokenPromiseError(problem)


class Fate(StrEnum):
    """What the writer of a batch was told."""

    ACKNOWLEDGED = auto()
    FAILED = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Batch:
    """Invented records of most types, generated from the batch's name alone."""

    name: str
    size: int = 40

    def own_records(self) -> list[dict[str, Any]]:
        chance, name = random.Random(self.name), self.name
        lines = [f"Reading {n} was {chance.getrandbits(256):x}." for n in range(self.size)]
        records: list[dict[str, Any]] = [
            {"type": "source", "id": f"{name}/s"},
            {"type": "document", "id": f"{name}/d", "text": " ".join(lines[:20])},
            {"type": "claim", "id": f"{name}/c", "text": lines[0]},
        ]
        for n, line in enumerate(lines):
            evidence = {"type": "evidence", "id": f"{name}/e{n}", "sources": [f"{name}/s"]}
            derivation = {"algorithm": {"name": "digest", "version": "1"}}
            derivation["parents"] = [f"{name}/e{chance.randrange(max(n, 1))}"]
            quoted = {"document": f"{name}/d", "quote": line}
            records += [evidence | (quoted if n < 20 else {"text": line, "derivation": derivation})]
        for n, claim in enumerate([SHARED_CLAIM] * CITATIONS_PER_BATCH + [f"{name}/c"] * 8):
            cited = {"evidence": f"{name}/e{n}", "claim": claim, "stance": "supports"}
            records += [{"type": "citation", "id": f"{name}/k{n}", **cited}]
        # A redaction rewrites the whole SQLite file after its commit, which is a risk of its own.
        action = chance.choice(["retract", "retract", "retract", "redact"])
        return [
            *records,
            {"type": action, "id": f"{name}/a", "target": f"{name}/e9", "reason": "-"},
        ]

    def lines(self) -> bytes:
        """Every batch cites one shared claim, so that each also rewrites a stored verdict."""
        shared = {"type": "claim", "id": SHARED_CLAIM, "text": "The readings agree."}
        return "".join(json.dumps(r) + "\n" for r in [shared, *self.own_records()]).encode()


@dataclass
class Ledger:
    location: str
    fates: dict[Batch, Fate] = field(default_factory=dict)

    def check(self) -> Counter[str]:
        """Reopen the store and compare it with each batch's fate. Count how unknown ones ended."""
        settled: Counter[str] = Counter()
        with KnowledgeBase(self.location) as kb:
            for batch, fate in self.fates.items():
                is_stored = _is_stored(kb, batch)
                require(is_stored or fate is not Fate.ACKNOWLEDGED, f"{batch.name} was lost")
                require(not is_stored or fate is not Fate.FAILED, f"{batch.name} failed, yet is in")
                if fate is Fate.UNKNOWN:
                    settled["cut off, whole" if is_stored else "cut off, absent"] += 1
                    # From now on it must stay as it was found.
                    self.fates[batch] = Fate.ACKNOWLEDGED if is_stored else Fate.FAILED
            stored = sum(fate is Fate.ACKNOWLEDGED for fate in self.fates.values())
            require(kb.revision == stored, f"{stored} batches made {kb.revision} revisions")
            verification = kb.verify(history=True)
            require(verification.sound, f"verify found {[*map(str, verification.findings[:3])]}")
        return settled + Counter(verified=1)


def _is_stored(kb: KnowledgeBase, batch: Batch) -> bool:
    ids = [record["id"] for record in batch.own_records()]
    found = kb.records(ids)
    revisions = {each.revision.number for each in found.values()}
    is_whole = len(found) == len(ids) and len(revisions) == 1
    require(is_whole or not found, f"{batch.name} is partial: {len(found)} of {len(ids)} records")
    return is_whole
