"""Runs a log again in memory, from its records alone. Nothing is decided a second time."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime

from graph_kb.loading.reach import erased_by, reach_of
from graph_kb.model.actions import Amend, PolicyChange, Redact
from graph_kb.model.actors import POLICY_ACTOR
from graph_kb.model.findings import Finding
from graph_kb.model.graph import links_of
from graph_kb.model.log import Revision
from graph_kb.model.policy import Policy
from graph_kb.model.records import Record
from graph_kb.model.verdict import Verdict
from graph_kb.model.versions import RULES_VERSION
from graph_kb.store.overlay import Overlay
from graph_kb.store.protocol import View
from graph_kb.writing.recounting import Recounter, assess_claims
from graph_kb.writing.rules.roles import check_role
from graph_kb.writing.validation import check_batch

# After one of these, the records no longer form a graph that can be assessed.
_FATAL = frozenset(
    {"CIRCULAR_SUPPORT", "DERIVATION_CYCLE", "MISSING_PARENT", "MISSING_REFERENCE"}
    | {"SELF_DERIVATION", "VERSION_CONFLICT"}
)
_READING_TEXT = (
    "FORBIDDEN",
    "INVALID_RECORD",
    "QUOTE_AMBIGUOUS",
    "QUOTE_MISMATCH",
    "QUOTE_NOT_FOUND",
)


class _History(Overlay):
    """Every revision so far, over an empty view. Taking one in costs only its own size."""

    def __init__(self, empty: View) -> None:
        super().__init__(empty, Revision(0, datetime.min.replace(tzinfo=UTC), POLICY_ACTOR))
        self._typed: dict[str, list[str]] = defaultdict(list)

    def absorb(self, overlay: Overlay) -> None:
        self.pending = overlay.pending
        self.new_entries |= overlay.new_entries
        self.new_actions += overlay.new_actions
        for id, entry in overlay.new_entries.items():
            self._typed[entry.record.type].append(id)
        for type, edges in overlay.new_edges.items():
            self.new_edges[type] += edges
        for key, ids in overlay.new_keys.items():
            self.new_keys[key] += ids
        for (type, heading), adjacent in self._adjacency.items():
            for edge in overlay.new_edges.get(type, ()):
                adjacent[edge.near(heading)].append(edge)

    def _new_ids(self, types: Collection[str]) -> list[str]:
        return [id for type in set(types) for id in self._typed[type]]


def _is_fatal(error: Finding, overlay: Overlay) -> bool:
    if error.code != "INVALID_RECORD":
        return error.code in _FATAL
    # It names a kind of claim that has no half-life.
    entry = overlay.new_entries.get(error.record or "")
    return entry is not None and entry.record.type in ("claim", "policy")


class Replay:
    """Validates and assesses a log, one revision at a time. Stop once it is not `assessable`."""

    def __init__(self, empty: View) -> None:
        self.view = _History(empty)
        self.policy = Policy()
        # The latest revision alone, laid over those before it.
        self.latest: Overlay = self.view
        self.assessable = True
        self._records: Sequence[Record] = ()
        self._recounter = Recounter()
        self._erased: set[str] = set()
        self._redacted: set[str] = set()
        # Records that were erased, or that an erased amendment changed. Their old text is unknown.
        self._unreadable: set[str] = set()

    def advance(
        self, revision: Revision, records: Sequence[Record], erased: Collection[str]
    ) -> list[Finding]:
        """Take in the next revision, and return the rules that it breaks.

        One that an earlier release accepted only has to leave a graph that can be assessed.
        """
        overlay = self.latest = Overlay(self.view, revision)
        overlay.add(records)
        for id in erased:
            entry = overlay.new_entries[id]
            entry.erased = True
            self._unreadable |= (
                {id, entry.record.target} if isinstance(entry.record, Amend) else {id}
            )
        self._erased.update(erased)
        self._records = records
        changes = [record.values for record in records if isinstance(record, PolicyChange)]
        self.policy = self.policy.changed(changes)
        errors = [f for e in overlay.new_entries.values() if (f := check_role(e.record, e.actor))]
        errors += [
            finding
            for finding in check_batch(overlay, self.policy)
            if finding.severity == "error" and not self._rests_on_erased_text(finding, overlay)
        ]
        fatal = [error for error in errors if _is_fatal(error, overlay)]
        self.assessable = not fatal
        if self.assessable:
            self.view.absorb(overlay)
            self._redacted |= erased_by(self.view, records)
        return errors if revision.rules == RULES_VERSION else fatal

    def _rests_on_erased_text(self, finding: Finding, overlay: Overlay) -> bool:
        entry = overlay.new_entries.get(finding.record or "")
        if (
            not entry
            or finding.code not in _READING_TEXT
            or entry.record.type in ("claim", "policy")
        ):
            return False
        named = (id for _, id in links_of(entry.record))
        return not self._unreadable.isdisjoint([entry.record.id, *named])

    def recount(self) -> dict[str, Verdict]:
        """The claims that the latest revision may have changed. Ask after every one, or none."""
        claims = self._recounter.reached(self.view, self._records)
        found = self._recounter.count(self.view, claims, self.policy)
        return {claim: counted.verdict for claim, counted in found}

    def reached_by_redaction(self, written: set[str]) -> set[str]:
        """The claims that erased text may have borne on. `written` just got a verdict."""
        redactions = [record for record in self._records if isinstance(record, Redact)]
        if not redactions:
            return set()
        return reach_of(self.view, redactions).claims | written

    def assess(self, claims: Collection[str]) -> dict[str, Verdict]:
        """These claims, counted from nothing."""
        found = assess_claims(self.view, claims, self.policy) if claims else ()
        return {claim: assessment.verdict for claim, assessment in found}

    def wrong_erasures(self) -> Iterator[Finding]:
        """At the end of the log, exactly what was redacted must have lost its text."""
        for id in sorted(self._erased - self._redacted):
            yield Finding("RECORD_CHANGED", "Its text was erased, and no redaction covers it.", id)
        for id in sorted(self._redacted - self._erased):
            yield Finding("RECORD_CHANGED", "It was redacted, yet it holds its text.", id)
