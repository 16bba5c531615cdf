"""The decisions on a record that its edited form would lack."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import cast

from graph_kb.counting.facts import Facts
from graph_kb.counting.workflow import Workflows
from graph_kb.files.matching.sync.forms import label_of
from graph_kb.loading.facts import gather, standing_edges
from graph_kb.model.actions import Action, Amend, Contradiction, Distinct, Review, Transition
from graph_kb.model.content import AUTO_PREFIX, Citation
from graph_kb.model.findings import excerpt
from graph_kb.model.graph import CITATION_EDGES, STANCE_EDGES
from graph_kb.model.imported import is_imported
from graph_kb.model.inherited import is_own_reporting_of_another, original_of
from graph_kb.model.log import Entry
from graph_kb.model.policy import Policy
from graph_kb.model.retractions import standing_retractions
from graph_kb.model.verdict import Coherence, Status
from graph_kb.presentation.labels import noun_for
from graph_kb.presentation.messages import with_id
from graph_kb.store.protocol import View

_BEARING_ON_COUNTS = {
    "sources",
    "parents",
    "context",
    "kind",
    "identifiers",
    "studies",
    "cites",
    "rests_on",
}


class Decisions:
    """What has been decided about some rows, and about all that they name."""

    def __init__(
        self, view: View, policy: Policy, citations: Collection[Citation], others: Collection[str]
    ) -> None:
        evidence = {citation.evidence for citation in citations}
        self._duplicates = defaultdict(list)
        for edge in view.edges(evidence, CITATION_EDGES, "out"):
            self._duplicates[edge[:3]].append(edge.via)
        # The amendments that name each piece of evidence as a parent.
        self._copiers = defaultdict(list)
        for edge in standing_edges(view, view.edges(evidence, ["DERIVED_FROM"], "in")):
            if edge.via != edge.source:
                self._copiers[edge.target].append(edge.via)
        ids = [id for ids in (*self._duplicates.values(), *self._copiers.values()) for id in ids]
        self.facts = Facts(gather(view, [*ids, *others], ancestors=False), policy)
        self._workflows = Workflows(self.facts)

    def overruling(self, id: str) -> list[str]:
        """The citations that say the same as this one, and that a curator has ruled on."""
        citation = self.facts.entries[id].record
        if not isinstance(citation, Citation):
            return []
        duplicates = self._duplicates[
            citation.evidence, STANCE_EDGES[citation.stance], citation.claim
        ]
        return [
            duplicate
            for duplicate in duplicates
            if duplicate != id
            and duplicate not in self.facts.predecessors(id)
            and any(each.actor.is_at_least("curator") for each in self._switches(duplicate))
        ]

    def _switches(self, id: str) -> list[Entry]:
        return self.facts.decisions_on([id, *self.facts.predecessors(id)])

    def _retraction(self, id: str) -> Entry | None:
        switches = (
            each for duplicate in (id, *self.overruling(id)) for each in self._switches(duplicate)
        )
        return next(reversed(standing_retractions(sorted(switches, key=lambda e: e.order))), None)

    def lowering(self, old: str, new: str | None = None) -> list[Entry]:
        """The decisions that lower trust in `old`, and that do not hold for `new` already."""
        entries = self.facts.entries
        # A copy that an earlier edit made stands for the decision that someone took.
        found = (entries.get(original_of(e.record), e) for e in self._lowering(old, new))
        return list({entry.record.id: entry for entry in found}.values())

    def _lowering(self, old: str, new: str | None) -> list[Entry]:
        if new and old in self.facts.predecessors(new):
            return []
        if self.facts.entries[old].record.type == "claim":
            return list(self._on_claim(old, new))
        retraction = self._retraction(old)
        if new and self._retraction(new):
            return []
        return [*filter(None, [retraction]), *self._on_origins(old, new)]

    def _on_origins(self, old: str, new: str | None) -> Iterator[Entry]:
        facts = self.facts
        if new and facts.aliases.find(old) == facts.aliases.find(new):
            return
        forms = [old, *facts.predecessors(old)]
        for form in forms:
            yield from facts.standing_actions_on(form, "same_origin")
        held = [each.changes() for each in facts.amendments(new)] if new else []
        for entry in facts.standing_actions_on(old, "amend"):
            amendment = cast(Amend, entry.record)
            changes = amendment.changes()
            by_hand = not is_imported(amendment) and not self._lapses(amendment, old, new)
            if by_hand and changes.keys() & _BEARING_ON_COUNTS and changes not in held:
                yield entry
        if not (new and {new, *facts.predecessors(new)}.intersection(forms)):
            for entry in (facts.entries[id] for form in forms for id in self._copiers[form]):
                if new not in facts.parents(cast(Amend, entry.record).target):
                    yield entry

    def _lapses(self, amendment: Amend, old: str, new: str | None) -> bool:
        entries = self.facts.entries
        return new in entries and is_own_reporting_of_another(
            amendment, entries[old].record, entries[new or ""].record
        )

    def _on_claim(self, old: str, new: str | None) -> Iterator[Entry]:
        before = self._workflows.of(old)
        after = self._workflows.of(new) if new else None
        if after and after.closed:
            return
        review, closing = before.review, before.transition
        is_lowered = review and cast(Review, review.record).coherence in ("falsified", "contested")
        if review and is_lowered and not (after and after.coherence is before.coherence):
            yield review
        if closing and isinstance(closing.record, Transition):
            is_in_favour = new is not None and closing.record.superseded_by == new
            if closing.record.status in ("superseded", "rejected", "archived") and not is_in_favour:
                yield closing
        yield from (each for each in before.challenges if not (after and each in after.challenges))
        contested = self._rivals(new) if new else {}
        for rival, entry in self._rivals(old).items():
            if rival != new and rival not in contested and not _is_the_engines(entry):
                yield entry

    def _rivals(self, claim: str) -> dict[str, Entry]:
        entries = self._workflows.of(claim).contradictions
        return {cast(Contradiction, entry.record).other_than(claim): entry for entry in entries}

    def raising(self, old: str, new: str) -> Iterator[Entry]:
        """The decisions that raise trust in `old`. They never pass to `new`."""
        facts = self.facts
        parted = {
            id
            for entry in facts.standing_actions_on(new, "distinct")
            for id in cast(Distinct, entry.record).members
        }
        for entry in facts.standing_actions_on(old, "distinct"):
            if parted.isdisjoint(cast(Distinct, entry.record).members):
                yield entry
        for entry in facts.standing_actions_on(old, "amend"):
            if self._lapses(cast(Amend, entry.record), old, new):
                yield entry
        if facts.entries[old].record.type != "claim":
            return
        if not facts.standing_actions_on(new, "confirm"):
            yield from facts.standing_actions_on(old, "confirm")
        before, after = self._workflows.of(old), self._workflows.of(new)
        if before.review and before.coherence is Coherence.COHERENT and not after.review:
            yield before.review
        is_active = before.status is Status.ACTIVE and not after.transition
        if before.transition and is_active and not _is_the_engines(before.transition):
            yield before.transition

    def name(self, id: str) -> str:
        """A source, document or claim by its label, and anything else by its type."""
        type = self.facts.entries[id].record.type
        has_label = type in ("source", "document", "claim")
        return f"the {type} {excerpt(label_of(self.facts, id))}" if has_label else f"its {type}"


def describe_decision(entry: Entry) -> str:
    """Who decided what, and why, with the id to look it up by."""
    action, type = cast(Action, entry.record), entry.record.type
    outcome = getattr(action, "coherence", None) or getattr(action, "status", None)
    noun = f"ruling of {outcome}" if outcome else noun_for(type)
    return with_id(f"{entry.actor.name}'s {noun} {excerpt(action.reason)}", action.id)


def _is_the_engines(entry: Entry) -> bool:
    return entry.record.id.startswith(AUTO_PREFIX)
