"""A set of entries, read as the actions among them leave it: retracted, amended, merged."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TypeAlias, TypeVar, cast

from graph_kb.algorithms.graphs import Partition, distances
from graph_kb.counting.amendments import amended
from graph_kb.model.actions import Action, Amend, SameOrigin, Succession, Transfer
from graph_kb.model.content import Citation, Document, Evidence, Reference, Source
from graph_kb.model.graph import is_retractable, targets_of
from graph_kb.model.imported import is_dropping
from graph_kb.model.log import Entry
from graph_kb.model.permissions import is_proposal
from graph_kb.model.policy import Policy
from graph_kb.model.records import Record
from graph_kb.model.retractions import standing_retractions

_R = TypeVar("_R")
_SWITCHES = ("retract", "reinstate")

# Gives the stored fingerprints of the texts in these documents and amendments.
Fingerprints: TypeAlias = Callable[[Collection[str]], Mapping[str, bytes]]


class Facts:
    """Entries with the actions on them applied.

    It knows only the entries that it is given; `graph_kb.loading` gathers enough of them.
    """

    def __init__(
        self, entries: Mapping[str, Entry], policy: Policy, fingerprints: Fingerprints | None = None
    ) -> None:
        self.entries = entries
        self.policy = policy
        self.fingerprints = fingerprints
        self._actions: dict[str, list[Entry]] = defaultdict(list)
        self._citations: dict[str, list[Citation]] = defaultdict(list)
        self._references: dict[str, list[Reference]] = defaultdict(list)
        self._next_version: dict[str, str] = {}
        self._turns: dict[str, list[Entry]] = defaultdict(list)
        self._amended: dict[str, Record] = {}
        self._versions: dict[str, tuple[str, ...]] = {}
        actions = []
        for entry in entries.values():
            record = entry.record
            if isinstance(record, Citation):
                self._citations[record.claim].append(record)
            elif isinstance(record, Action):
                actions.append(entry)
            elif isinstance(record, Reference):
                self._references[record.citing].append(record)
            elif isinstance(record, Document) and record.replaces:
                self._next_version[record.replaces] = record.id
            elif isinstance(record, Document) and record.turn_of:
                self._turns[record.turn_of].append(entry)
        for entry in sorted(actions, key=lambda action: action.order):
            for target in targets_of(entry.record):
                self._actions[target].append(entry)
        # The sources, and first versions of documents, that were recorded as one origin.
        self.aliases: Partition[str] = Partition()
        for entry in actions:
            if members := self._joined_by(entry.record):
                self.aliases.join_all(self.versions(id)[0] for id in members)

    def _joined_by(self, action: Record) -> Sequence[str]:
        if not isinstance(action, SameOrigin | Succession) or self.is_retracted(action.id):
            return ()
        members = targets_of(action)
        entries = map(self.entries.get, members)
        return (
            members if all(e and isinstance(e.record, Source | Document) for e in entries) else ()
        )

    def actions_on(self, id: str, *types: str) -> Sequence[Entry]:
        """The actions of these types, or of any, that target a record. Oldest first."""
        actions = self._actions.get(id, ())
        return [a for a in actions if a.record.type in types] if actions and types else actions

    def standing_actions_on(self, id: str, type: str) -> list[Entry]:
        return [a for a in self.actions_on(id, type) if not self.is_retracted(a.record.id)]

    def citations_of(self, claim: str) -> Sequence[Citation]:
        return self._citations.get(claim, ())

    def cited_by(self, document: str) -> list[str]:
        """The documents that this one's standing references name."""
        references = self._references.get(document, ())
        return [each.cited for each in references if not self.is_retracted(each.id)]

    # Retraction

    def is_redacted(self, id: str) -> bool:
        return bool(self.actions_on(id, "redact"))

    def is_pending(self, id: str) -> bool:
        """Whether it is a proposal that nobody has accepted or declined yet."""
        record = self.entries[id].record
        return is_proposal(record) and not self.actions_on(id, *_SWITCHES, "redact")

    def stands_or_waits(self, id: str) -> bool:
        """Whether a record is in force, or is a proposal that may yet be."""
        return self.is_pending(id) or not self.is_retracted(id)

    def is_retracted(self, id: str) -> bool:
        """Whether a record is out of force. A proposal is, until it is accepted."""
        entry = self.entries[id]
        type = entry.record.type
        # Erased text cannot be weighed, so it counts for nothing in readings of the past either.
        if entry.erased and type in ("source", "document", "evidence", "notice"):
            return True
        if type in ("amend", "notice", "transition") and self.is_pending(id):
            return True
        if id not in self._actions or not is_retractable(entry.record):
            return False
        if self.is_redacted(id) or standing_retractions(self.actions_on(id)):
            return True
        if not self.actions_on(id, "succession"):
            return False
        if type == "citation" and self.successor(id):
            return True
        # What was derived from a row's earlier form falls with the row as it now is.
        later = self.successors(id) if type == "evidence" and self.successor(id) else ()
        return bool(standing_retractions(self.decisions_on([id, *self.predecessors(id), *later])))

    def decisions_on(self, ids: Iterable[str]) -> list[Entry]:
        """The retractions and reinstatements of these records that hold for their other forms."""
        switches = (a for id in ids for a in self.actions_on(id, *_SWITCHES, "redact"))
        decisions = (a for a in switches if not is_dropping(a.record))
        # A redaction that follows another is no ruling on its target's later forms.
        decisions = (a for a in decisions if not getattr(a.record, "follows", None))
        return sorted(decisions, key=lambda decision: decision.order)

    def is_taken_back(self, citation: str) -> bool:
        """Whether its writer edited it, deleted its row or undid it, and nobody ruled on it."""
        if self.successor(citation):
            return True
        standing = standing_retractions(self.actions_on(citation))
        return bool(standing) and all(is_dropping(each.record) for each in standing)

    def in_force_since(self, id: str) -> tuple[int, int]:
        """The place in the log where a record was written, or last came into force."""
        since, switches = self.entries[id].order, self.actions_on(id, *_SWITCHES)
        if switches and is_proposal(self.entries[id].record):
            since = switches[0].order
        standing: list[Entry] = []
        for switch in switches:
            before, standing = standing, standing_retractions([*standing, switch])
            if before and not standing:
                since = max(since, switch.order)
        return since

    # Succession

    def _successions(self, id: str) -> list[Succession]:
        return [cast(Succession, e.record) for e in self.standing_actions_on(id, "succession")]

    def predecessors(self, id: str) -> list[str]:
        """A record's earlier forms, the nearest first."""
        if id not in self._actions:
            return []
        return list(distances([id], lambda each: [s.target for s in self._successions(each)]))[1:]

    def successors(self, id: str) -> list[str]:
        """A record's later forms, the nearest first."""
        if id not in self._actions:
            return []
        return list(distances([id], lambda each: [s.successor for s in self._successions(each)]))[
            1:
        ]

    def retirement(self, id: str) -> Entry | None:
        """The succession that retired a record, unless an edit has since brought it back."""
        for entry in reversed(self.standing_actions_on(id, "succession")):
            succession = cast(Succession, entry.record)
            if succession.successor == id:
                return None
            if not succession.keep:
                return entry
        return None

    def successor(self, id: str) -> str | None:
        """The record that has taken this one's place."""
        retirement = self.retirement(id)
        return cast(Succession, retirement.record).successor if retirement else None

    def present_form(self, id: str) -> str:
        """The record itself or, if it was edited, the form that stands in its place now."""
        return next((each for each in (id, *self.successors(id)) if not self.successor(each)), id)

    # Content

    def written_by_ai(self, id: str) -> bool:
        """In this store, or in the one that it was exported from."""
        if self.entries[id].actor.kind == "ai":
            return True
        return id in self._actions and any(each.written_by_ai for each in self.transfers(id))

    def transfers(self, id: str) -> list[Transfer]:
        return [cast(Transfer, e.record) for e in self.standing_actions_on(id, "transfer")]

    def amendments(self, id: str) -> list[Amend]:
        return [cast(Amend, entry.record) for entry in self.standing_actions_on(id, "amend")]

    def record(self, id: str) -> Record:
        """A record as amended. For the parents that amendments add, see `parents`."""
        if id not in self._actions:
            return self.entries[id].record
        if id not in self._amended:
            record = self.entries[id].record
            for amendment in self.amendments(id):
                record = amended(record, amendment)
            self._amended[id] = record
        return self._amended[id]

    def get(self, id: str, expected: type[_R]) -> _R:
        """A record as amended, whose type the write rules have guaranteed."""
        record = self.record(id)
        assert isinstance(record, expected)
        return record

    def parents(self, id: str) -> Sequence[str]:
        written = cast(Evidence, self.entries[id].record).parents
        if id not in self._actions:
            return written
        parents = {*written, *(p for amend in self.amendments(id) for p in amend.parents)}
        # A parent's edited form takes its place, so a typo does not rewrite all that derives.
        return sorted(parent for parent in parents if self.successor(parent) not in parents)

    def versions(self, id: str) -> tuple[str, ...]:
        """Every version of a document, oldest first. Anything else is its own only version."""
        if id not in self._versions:
            first = id
            while isinstance(record := self.entries[first].record, Document) and record.replaces:
                first = record.replaces
            chain = [first]
            while chain[-1] in self._next_version:
                chain.append(self._next_version[chain[-1]])
            self._versions.update(dict.fromkeys(chain, tuple(chain)))
        return self._versions[id]

    def conversation_of(self, document: str) -> str | None:
        """The first version of the conversation that a document is a turn of, if it is one."""
        named = cast(Document, self.entries[self.versions(document)[0]].record).turn_of
        return self.versions(named)[0] if named else None

    def turns_of(self, conversation: str) -> list[Entry]:
        """The turns that were added to a conversation, in the order of the log."""
        turns = (each for id in self.versions(conversation) for each in self._turns.get(id, ()))
        return sorted(turns, key=lambda turn: turn.order)

    def text_entry(self, document: str) -> Entry | None:
        """The entry that supplied a document's text: its own, or an amendment's."""
        for entry in (self.entries[document], *self.standing_actions_on(document, "amend")):
            if cast(Document | Amend, entry.record).text is not None:
                return entry
        return None
