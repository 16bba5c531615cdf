"""What every rule is given: the new entries, and the facts around them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from graph_kb.assess.facts import Facts
from graph_kb.model.actions import Amend, Reinstate
from graph_kb.model.log import Entry

_R = TypeVar("_R")


@dataclass(frozen=True)
class Batch:
    """`facts` reads as the store would after the batch."""

    new: Mapping[str, Entry]
    facts: Facts

    def records(self, cls: type[_R]) -> Iterator[_R]:
        return (entry.record for entry in self.new.values() if isinstance(entry.record, cls))

    def amendments_in_force(self) -> Iterator[tuple[str, Amend]]:
        """The amendments that this batch writes or reinstates, each with the record to blame."""
        for entry in self.new.values():
            record = entry.record
            if isinstance(record, Amend):
                yield record.id, record
            elif isinstance(record, Reinstate):
                target = self.facts.entries[record.target].record
                if isinstance(target, Amend) and target.id not in self.new:
                    yield record.id, target
