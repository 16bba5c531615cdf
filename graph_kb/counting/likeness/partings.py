"""The records that a curator has marked as distinct, and so as not alike."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import cast

from graph_kb.counting.facts import Facts
from graph_kb.counting.origins import Origin
from graph_kb.model.actions import Distinct, Succession
from graph_kb.model.log import Entry


class Partings:
    """A ruling on a pair ends every likeness of the two. One on a group ends only that group's."""

    def __init__(self, facts: Facts, named: Callable[[str], Origin]) -> None:
        self._rulings: dict[Origin, list[tuple[str | None, frozenset[Origin]]]] = defaultdict(list)
        for id, entry in facts.entries.items():
            if isinstance(record := entry.record, Distinct) and not facts.is_retracted(id):
                if _is_on_claims(facts, record):
                    continue
                judged = (each for each in record.members if not _was_edited(facts, each, entry))
                parted = frozenset(map(named, judged))
                for origin in parted:
                    self._rulings[origin].append((record.group, parted))

    def __contains__(self, origin: Origin) -> bool:
        return origin in self._rulings

    def of(self, origin: Origin, group: str) -> Iterator[frozenset[Origin]]:
        """The sets that hold an origin, and within which no two have this group's likeness."""
        return (each for scope, each in self._rulings.get(origin, ()) if scope in (None, group))


def _is_on_claims(facts: Facts, distinct: Distinct) -> bool:
    members = (facts.entries.get(id) for id in distinct.members)
    return any(entry and entry.record.type == "claim" for entry in members)


def _was_edited(facts: Facts, id: str, since: Entry) -> bool:
    """The curator judged the record as it was, so the judgement does not pass on."""
    return any(
        cast(Succession, succession.record).target == id and succession.order > since.order
        for succession in facts.standing_actions_on(id, "succession")
    )
