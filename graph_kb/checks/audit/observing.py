"""Runs every checker on a case, and collects what they report."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from graph_kb.checks.audit.cases import Variant
from graph_kb.checks.builtin import explanations
from graph_kb.checks.contract import Contract
from graph_kb.checks.running import RULE_ERROR, findings_of
from graph_kb.errors import RefusedError, StoreError
from graph_kb.knowledge_base import KnowledgeBase
from graph_kb.model.actions import Contradiction
from graph_kb.model.findings import Finding
from graph_kb.presentation.count_wording import lines_figure
from graph_kb.snapshot import Snapshot

CONTRADICTION, NOT_GROUNDED = "CONTRADICTION", "NOT_GROUNDED"

# A fixed clock makes a case give the same result on any day. Later dates are capped at it.
_CLOCK = datetime(2000, 1, 1, tzinfo=UTC)


class Signal(NamedTuple):
    """One thing that a checker reported: a code, and the record that it is about."""

    code: str
    record: str = ""


@contextmanager
def stored(variant: Variant) -> Iterator[tuple[Snapshot, list[Finding]]]:
    """Load a variant into a temporary store, and yield a snapshot and the writes' warnings."""
    now = _CLOCK
    with KnowledgeBase(clock=lambda: now) as kb:
        warnings = [f for batch in (variant.records, variant.later) for f in kb.add(batch).findings]
        now += timedelta(days=variant.days)
        yield kb.at(), warnings


def is_grounded(snapshot: Snapshot, text: str) -> bool:
    return {sentence.label for sentence in snapshot.trace(text).sentences} == {"grounded"}


def observe(variant: Variant, contract: Contract) -> set[Signal]:
    try:
        with stored(variant) as (snapshot, findings):
            signals = {*_verdicts(snapshot), *_trace(snapshot, variant.answer)}
            for rule in contract.rules:
                findings += findings_of(rule, snapshot)
    except RefusedError as refusal:
        signals, findings = {Signal("REFUSED")}, list(refusal.report.findings)
    except StoreError:
        raise
    except Exception as error:
        # A fault that slips past its rule can break the engine further on. That is a miss.
        return {Signal(RULE_ERROR, type(error).__name__)}
    return signals | {Signal(finding.code, finding.record or "") for finding in findings}


def _verdicts(snapshot: Snapshot) -> Iterator[Signal]:
    for explanation in explanations(snapshot, snapshot.claims()):
        claim = explanation.claim
        states = (claim.status, claim.epistemic_state, claim.coherence)
        lines = f"{lines_figure(claim.support)} for, {lines_figure(claim.refutation)} against"
        yield Signal(f"{'/'.join(states)}, {lines}", claim.id)
        for cited in (*explanation.support.citations, *explanation.refutation.citations):
            yield Signal(cited.standing.name, cited.citation.id)
    for each in snapshot.records(snapshot.ids("contradiction")).values():
        if isinstance(each.record, Contradiction):
            yield from (Signal(CONTRADICTION, claim) for claim in each.record.claims)


def _trace(snapshot: Snapshot, answer: str) -> Iterator[Signal]:
    for number, sentence in enumerate(snapshot.trace(answer).sentences if answer else (), 1):
        yield Signal(sentence.label.upper(), f"sentence {number}")
        if sentence.label != "grounded":
            yield Signal(NOT_GROUNDED, f"sentence {number}")
