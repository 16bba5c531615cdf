"""Cites a passage together with what it rests on, or else offers the names that it may rest on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from graph_kb.analysis.details import read_details
from graph_kb.analysis.impact import outcome_of
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.selections import Selection, add_citation, claim_meant
from graph_kb.model.content import Stance
from graph_kb.store.protocol import Store
from graph_kb.tracing.overview import clues_at
from graph_kb.tracing.recording import add_bases
from graph_kb.tracing.results import Basis, CitingOutcome
from graph_kb.writing.plan import Plan


class Citing(NamedTuple):
    """The arguments of `cite`."""

    claim: str
    selection: Selection
    stance: Stance
    rests_on: Sequence[str]
    own_reporting: bool

    @property
    def has_basis(self) -> bool:
        return bool(self.rests_on) or self.own_reporting


def add_citing(batch: ImportContext, citing: Citing) -> str:
    """Add the citation, and what its quote rests on. Returns the quote's id."""
    claim = claim_meant(batch, citing.claim)
    evidence = add_citation(batch, claim, citing.selection, citing.stance)
    if citing.has_basis and (view := batch.view_with_new_records()):
        basis = Basis(evidence, citing.rests_on, citing.own_reporting)
        add_bases(batch, [basis], None, replace(batch.read_context, view=view))
    return evidence


def citing_outcome(store: Store, plan: Plan, citing: Citing, evidence: str) -> CitingOutcome:
    """The outcome, with attributions if the quote takes a side and is left untraced."""
    outcome, (_, after) = outcome_of(store, plan), plan.before_and_after(store)
    quote = read_details(after, [evidence])[evidence]
    is_traced = citing.has_basis or quote.rests_on or quote.parents
    offer = None if is_traced or citing.stance == "neutral" else clues_at(after, *citing.selection)
    return CitingOutcome(outcome.report, outcome.actions, outcome.changes, attributions=offer)
