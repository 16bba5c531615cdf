"""The rules on parents and premises."""

from collections.abc import Iterator, Sequence

from graph_kb.counting.workflow import Workflows
from graph_kb.model.content import Evidence
from graph_kb.model.findings import Finding
from graph_kb.presentation.labels import as_given
from graph_kb.writing.rules.batch import Batch


def check_derivations(batch: Batch) -> Iterator[Finding]:
    for evidence in batch.records(Evidence):
        if (derivation := evidence.derivation) is None:
            continue
        if not derivation.parents and not derivation.premises:
            message = "Its derivation has no parent and no premise; name one, or drop `derivation`."
            yield Finding("EMPTY_DERIVATION", message, evidence.id)
        yield from _check_parents(batch, evidence, derivation.parents, evidence.id)
    for blamed, amendment in batch.amendments_in_force():
        if amendment.parents:
            child = batch.facts.get(amendment.target, Evidence)
            yield from _check_parents(batch, child, amendment.parents, blamed)


def _check_parents(
    batch: Batch, child: Evidence, added: Sequence[str], blamed: str
) -> Iterator[Finding]:
    facts = batch.facts
    count, limit = len(facts.parents(child.id)), facts.policy.max_parents
    if count > limit and not _was_admitted(batch, child):
        yield Finding(
            "TOO_MANY_PARENTS",
            f"{as_given(child)} has {count:,} parents, and the limit is {limit:,}; "
            "derive it in stages, or raise the policy's `max_parents`.",
            blamed,
        )
    for parent in added:
        subject = facts.get(parent, Evidence).subject
        if parent == child.id:
            message = f"{as_given(child)} is its own parent; remove it from `parents`."
            yield Finding("SELF_DERIVATION", message, blamed)
        elif subject and subject != child.subject and not facts.entries[child.id].erased:
            yield Finding(
                "SUBJECT_MISMATCH",
                f"The parent {as_given(facts.record(parent))} is about {subject!r}, and "
                f"{as_given(child)} is about "
                f"{repr(child.subject) if child.subject else 'no subject'}; "
                "give the child the same `subject`, or drop that parent.",
                blamed,
            )


def _was_admitted(batch: Batch, evidence: Evidence) -> bool:
    """Whether the store that it came from accepted its derivation."""
    return any(each.premises_admitted for each in batch.facts.transfers(evidence.id))


def check_premises(batch: Batch, before: Workflows) -> Iterator[Finding]:
    """Refuses a premise that was not admissible `before` the batch, here or in its first store."""
    for evidence in batch.records(Evidence):
        if not evidence.premises or _was_admitted(batch, evidence):
            continue
        for premise in evidence.premises:
            if premise in batch.new or not before.of(premise).admissible:
                yield Finding(
                    "PREMISE_NOT_ADMISSIBLE",
                    f"The premise {as_given(batch.facts.record(premise))} was not both coherent "
                    "and open before this batch; "
                    "have a curator review it as coherent first.",
                    evidence.id,
                )
