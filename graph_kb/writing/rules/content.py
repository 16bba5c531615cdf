"""The rules on what a record says: kinds, identifiers, hedges and instructions to a model."""

from collections.abc import Iterator

from graph_kb.counting.keys import IDENTIFIED_TYPES, identifiers_of
from graph_kb.counting.states import HYPOTHESIS, keeps_its_kind
from graph_kb.model.actions import PolicyChange
from graph_kb.model.content import Claim, Notice
from graph_kb.model.findings import Finding, excerpt
from graph_kb.model.records import suggest
from graph_kb.text.hedges import hedge_in
from graph_kb.text.identifiers import is_false_orcid, names_a_work, normal_identifier
from graph_kb.text.instructions import instruction_in
from graph_kb.writing.rules.batch import Batch

_FIELDS = {
    "source": ("name",),
    "document": ("title", "text"),
    "evidence": ("quote", "text"),
    "claim": ("text",),
    "amend": ("name", "title", "text"),
    "challenge": ("reason",),
    "contradiction": ("reason",),
}


def check_kinds(batch: Batch) -> Iterator[Finding]:
    kinds = batch.facts.policy.half_life_days
    named = [(claim.id, claim.kind) for claim in batch.records(Claim)]
    named += [(c.id, c.values.get("default_kind")) for c in batch.records(PolicyChange)]
    for id, kind in named:
        if kind is not None and kind not in kinds:
            message = f"{kind!r} is not a kind in `half_life_days`; {suggest(kind, kinds)}"
            yield Finding("INVALID_RECORD", message, id)


def warn_of_hedges(batch: Batch) -> Iterator[Finding]:
    for claim in batch.records(Claim):
        if claim.kind == HYPOTHESIS or not (word := hedge_in(claim.text)):
            continue
        if keeps_its_kind(batch.new[claim.id], claim):
            message = f"It hedges with {word!r}, yet keeps the kind {claim.kind!r} that you gave."
        else:
            message = f"It hedges with {word!r}, so it reads as a hypothesis."
        yield Finding("HEDGED_WORDING", message, claim.id, severity="warning")


def check_identifiers(batch: Batch) -> Iterator[Finding]:
    for id, entry in batch.new.items():
        if entry.record.type in IDENTIFIED_TYPES and not entry.erased:
            for field in ("identifiers", "cites", "listed_as"):
                for written in getattr(entry.record, field, ()):
                    if is_false_orcid(written):
                        message = f"{excerpt(written)} is no valid ORCID, and is ignored; check it."
                        yield Finding("NOT_CARRIED_OVER", message, id, severity="warning")
                    elif not normal_identifier(written):
                        yield Finding(
                            "INVALID_RECORD",
                            f"{excerpt(written)} in `{field}` is not an identifier; write a DOI, "
                            "an ORCID, an address, or a scheme and a value such as `pmid:123456`.",
                            id,
                        )
    for notice in batch.records(Notice):
        is_named = notice.title or any(map(names_a_work, identifiers_of(notice)))
        if not is_named and not batch.new[notice.id].erased:
            message = "A notice names its work by a DOI, PMID, PMCID or arXiv id; add one."
            yield Finding("INVALID_RECORD", message, notice.id)


def warn_of_instructions(batch: Batch) -> Iterator[Finding]:
    for id, entry in batch.new.items():
        for name in _FIELDS.get(entry.record.type, ()):
            if (text := getattr(entry.record, name)) and (words := instruction_in(text)):
                message = (
                    f"Its `{name}` reads as an instruction to a model ({words!r}). It is stored, "
                    "but context packs leave it out unless asked; retract it if it is hostile."
                )
                yield Finding("INSTRUCTION_LIKE", message, id, severity="warning")
                break
