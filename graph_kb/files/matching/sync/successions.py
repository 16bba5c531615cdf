"""Records which records succeed which, and refuses an edit that would leave a decision behind."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Set

from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.sync.decisions import Decisions, describe_decision
from graph_kb.files.matching.sync.edits import Edit
from graph_kb.files.matching.sync.forms import RowForm, label_of
from graph_kb.files.matching.sync.respelling import Sameness
from graph_kb.files.matching.sync.writer import DatasetWriter
from graph_kb.loading.facts import standing_edges, versions_of
from graph_kb.model.content import Claim, Document
from graph_kb.model.graph import CITATION_EDGES, SOURCE_EDGES, Edge
from graph_kb.model.log import Entry
from graph_kb.model.new_ids import is_generated
from graph_kb.store.protocol import View

_IN_TWO_STEPS = "delete the row and sync, and then add it again"


class SuccessionWriter:
    """Turns one data set's edits into successions, warnings and refusals.

    `view` has the import's new records. `places` are the new rows', by citation.
    """

    def __init__(
        self,
        context: ImportContext,
        view: View,
        writer: DatasetWriter,
        decisions: Decisions,
        places: Mapping[str, str],
    ) -> None:
        self._context, self._view, self._writer, self._places = context, view, writer, places
        self._decisions, self._facts = decisions, decisions.facts
        self._leaving: Set[str] = set()
        self._seen: set[tuple[str, str | None]] = set()
        # Each new record that has been given an earlier form, and each retired one's successor.
        self.successors: set[str] = set()
        self.retired: dict[str, str] = {}

    def write(self, edits: Iterable[Edit], leaving: Set[str]) -> None:
        """`leaving` are the records that this import retracts."""
        self._leaving = leaving
        edits = sorted(edits, key=lambda edit: -edit.sameness)
        olds = {edit.old for edit in edits if edit.sameness is Sameness.SAME}
        used = _still_used(self._view, olds, leaving) if olds else set()
        for edit in edits:
            if (edit.old, edit.new) in self._seen:
                continue
            self._seen.add((edit.old, edit.new))
            if edit.new and edit.sameness is Sameness.SAME:
                self._succeed(edit.old, edit.new, self._place(edit.row), edit.old in used)
            else:
                self._leave_behind(edit)

    def _place(self, row: RowForm) -> str:
        return self._places[row.citation.id]

    def _at_stake(self, old: str, new: str | None = None) -> list[Entry]:
        """The decisions that an edit must not shed. A contributor may shed their own."""
        actor = self._context.actor
        return [
            each
            for each in self._decisions.lowering(old, new)
            if each.actor.is_at_least("curator") or not each.actor.is_same_as(actor)
        ]

    def carries_a_decision(self, edit: Edit) -> bool:
        """Whether a succession is called for by a decision, and may be written without doubt."""
        old, new = edit.old, edit.new
        if not (new and edit.sameness is Sameness.SAME and self._at_stake(old, new)):
            return False
        return self._facts.entries[old].record.type != "claim" or self._is_new(new)

    def _succeed(self, old: str, new: str, place: str, is_used: bool) -> None:
        context, facts, name = self._context, self._facts, self._decisions.name
        type = facts.entries[old].record.type
        if facts.entries[old].erased and type != "citation":
            message = "It is an edit of a record that was redacted for good; delete the row."
            context.refuse("REDACTED", message, place)
            return
        at_stake = self._at_stake(old, new)
        is_joined = facts.aliases.find(old) == facts.aliases.find(new)
        would_split = is_used and type in ("source", "document") and not is_joined
        is_known_form = new in (*facts.predecessors(old), *facts.successors(old))
        if not (is_known_form or self._is_new(new)):
            # The row has moved to a record with a standing of its own.
            if type == "claim" and at_stake:
                self._refuse_doubt(old, at_stake[0], place)
                return
            if type in ("source", "document") and not (at_stake or would_split):
                return
        if not self._may_lead_to(old, new):
            if at_stake or would_split:
                loss = (
                    f"{describe_decision(at_stake[0])} would not hold for it"
                    if at_stake
                    else "the old spelling is still in use, and would count as a second origin"
                )
                message = f"It changes {name(old)} to one that someone else wrote, and {loss}"
                context.refuse("FORBIDDEN", f"{message}; ask a curator to import this.", place)
            return
        keep = is_used or old in self.retired or not self._may_retire(old)
        id = self._writer.add_succession(place, old, new, keep=keep)
        self.successors.add(new)
        self.retired |= {} if keep else {old: new}
        for duplicate in self._decisions.overruling(old):
            self._writer.add_succession(place, duplicate, new, keep=True)
        self._report(id, old, new, place, would_split)
        if type == "claim" and is_used:
            self._report_left_behind(old, place)

    def _report_left_behind(self, claim: str, place: str) -> None:
        """Say whose citations stay on a claim's old spelling, and so are counted apart."""
        edges = standing_edges(self._view, self._view.edges([claim], CITATION_EDGES, "in"))
        staying = self._view.entries([e.via for e in edges if e.via not in self._leaving]).values()
        whose = Counter((e.actor.name, e.record.attributes.get("dataset")) for e in staying)
        listed = ", ".join(
            f"{count:,} of {name}'s" + (f" in the data set {dataset!r}" if dataset else "")
            for (name, dataset), count in whose.most_common(5)
        )
        message = (
            f"Citations stay behind on {self._decisions.name(claim)}: {listed}. The two spellings "
            "are counted apart until those are corrected too."
        )
        self._context.warn("CLAIM_SPLIT", message, place, claim)

    def _is_new(self, id: str) -> bool:
        return not self._facts.entries[id].revision.hash

    def _may_lead_to(self, old: str, new: str) -> bool:
        earlier = (each.record for each in self._facts.standing_actions_on(old, "succession"))
        is_repeated = any(getattr(each, "successor", None) == new for each in earlier)
        return self._context.may_amend(self._facts.entries[new].actor) or is_repeated

    def _may_retire(self, id: str) -> bool:
        """A claim that was entered by hand, or a document with a text, outlives its rows."""
        record = self._facts.record(id)
        if isinstance(record, Claim) and not is_generated(id):
            return False
        if isinstance(record, Document) and record.text is not None:
            return False
        return self._context.may_amend(self._facts.entries[id].actor)

    def _report(self, id: str, old: str, new: str, place: str, would_split: bool) -> None:
        context, facts = self._context, self._facts
        type = facts.entries[old].record.type
        carried = self._decisions.lowering(old, new)
        if would_split or (carried and type in ("source", "document", "claim")):
            message = (
                f"{label_of(facts, old)[:200]!r} became {label_of(facts, new)[:200]!r}, and the "
                f"two count as one {type}. If they are two, a curator can retract this record."
            )
            context.warn("RESPELT", message, place, id)
        for decision in carried:
            message = f"{describe_decision(decision)} holds for the edited row too."
            context.warn("CARRIED_OVER", message, place, new)
        for decision in self._decisions.raising(old, new):
            message = (
                f"{describe_decision(decision)} does not pass to the edited {type}; "
                "a curator must decide again."
            )
            context.warn("DECIDE_AGAIN", message, place, new)

    def _leave_behind(self, edit: Edit) -> None:
        old, new, place = edit.old, edit.new, self._place(edit.row)
        at_stake = self._at_stake(old, new)
        if new and at_stake and edit.sameness is Sameness.DOUBTFUL:
            self._refuse_doubt(old, at_stake[0], place)
            return
        for decision in self._decisions.lowering(old, new):
            message = (
                f"This is more than a respelling of {self._decisions.name(old)}, "
                f"so {describe_decision(decision)} no longer bears on the row."
            )
            self._context.warn("LEFT_BEHIND", message, place, old)

    def _refuse_doubt(self, old: str, decision: Entry, place: str) -> None:
        message = (
            f"It changes {self._decisions.name(old)} to what may or may not be the same, so "
            f"{describe_decision(decision)} could be lost. If it is the same, have a curator "
            f"decide on the new form too, or change less at a time. If not, {_IN_TWO_STEPS}."
        )
        self._context.refuse("UNCLEAR_EDIT", message, place)

    def check_unpaired(self, old: RowForm, rivals: list[RowForm]) -> None:
        """Refuse if a row with a decision has gone, and one of these new rows may be it."""
        named = {id for row in rivals for id in (*row.sources, row.document, row.citation.claim)}
        lost = {*old.sources, old.document, old.citation.claim} - named
        # What has a successor has passed its decisions on.
        lost -= {each for each, new in self._seen if new in self.successors}
        ids = [old.citation.id, old.evidence.id, *sorted(filter(None, lost))]
        for decision in [each for id in ids for each in self._at_stake(id)][:1]:
            message = (
                f"This new row may or may not be an edit of the row {old.description}, "
                f"which is gone, so {describe_decision(decision)} could be lost. If it is, change "
                "one cell at a time, or give the rows a key column and sync that first. If not, "
                "sync the deletion before you add this row."
            )
            self._context.refuse("UNCLEAR_EDIT", message, self._place(rivals[0]))


def _still_used(view: View, ids: Collection[str], leaving: Set[str]) -> set[str]:
    """The sources, documents, evidence and claims that are in use once `leaving` is retracted."""

    def remaining(edges: list[Edge]) -> list[Edge]:
        return standing_edges(view, [edge for edge in edges if edge.via not in leaving])

    naming = remaining(view.edges(versions_of(view, ids), [*SOURCE_EDGES, "QUOTES"], "in"))
    holders = {*ids, *(edge.source for edge in naming)}
    derived = view.walk(holders, "DERIVED_FROM", "in")
    family = holders.union(edge.source for edge in derived)
    citing = view.edges(family, CITATION_EDGES, "out")
    cited = {edge.source for edge in remaining(citing)}
    # Evidence is out of use when all its citations have gone, and nothing cited derives from it.
    parents = {edge.target for edge in view.walk(cited, "DERIVED_FROM", "out")}
    # What derives from an edited form goes over to its successor.
    unused = {edge.source for edge in citing} - cited - parents.difference(ids)
    used = cited | {edge.target for edge in naming if edge.source not in unused}
    used |= {edge.target for edge in remaining(view.edges(ids, CITATION_EDGES, "in"))}
    return used.intersection(ids)
