"""Who may write what."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.facts import Facts
from graph_kb.model.actions import (
    Acceptance,
    Amend,
    Reinstate,
    Retract,
    Succession,
    Transfer,
    Transition,
)
from graph_kb.model.actors import Actor, Role
from graph_kb.model.content import Document, Evidence, Source
from graph_kb.model.findings import Finding
from graph_kb.model.graph import targets_of
from graph_kb.model.imported import dataset_of
from graph_kb.model.permissions import FILE_ATTRIBUTES, is_proposal, is_tracing, retraction_barrier
from graph_kb.model.records import Record
from graph_kb.writing.rules.batch import Batch

# Anything else needs a contributor. A retraction or amendment also depends on its target.
LEAST_ROLE: dict[str, Role] = {
    "challenge": "reader",
    "retract": "reader",
    "confirm": "curator",
    "review": "curator",
    "transition": "curator",
    "same_origin": "curator",
    "distinct": "curator",
    "notice": "curator",
    "reinstate": "curator",
    "policy": "admin",
    "redact": "admin",
}
HUMAN_ONLY = ("confirm", "review")
_RESTRICTED = frozenset({*LEAST_ROLE, *HUMAN_ONLY})


def check_role(record: Record, actor: Actor) -> Finding | None:
    """What can be told without the store. It applies to records that are already stored, too."""
    if record.type not in _RESTRICTED and actor.role != "reader":
        return None
    # Unless the claim is their own to move, a contributor's transition becomes a proposal.
    is_offered = isinstance(record, Transition) and record.status != "active"
    least = (
        "contributor"
        if is_offered or is_proposal(record)
        else LEAST_ROLE.get(record.type, "contributor")
    )
    if not actor.is_at_least(least):
        message = f"Writing a {record.type} takes the role {least}, and yours is {actor.role}."
        return _forbidden(record, f"{message} Ask for that role, or leave the record out.")
    if record.type in HUMAN_ONLY and actor.kind != "human":
        return _forbidden(record, f"Only a human may write a {record.type}; ask a human curator.")
    return None


def check_ownership(batch: Batch) -> Iterator[Finding]:
    """What takes a curator, unless the record is the writer's own."""
    first = next(iter(batch.new.values()), None)
    # A batch is one revision, and so has one writer besides the engine.
    if first is None or first.revision.actor.is_at_least("curator"):
        return
    resolver = EvidenceResolver(batch.facts)
    for entry in batch.new.values():
        actor = entry.actor
        if not actor.is_at_least("curator") and (
            barrier := _reserved_for_curators(resolver, entry.record, actor)
        ):
            yield _forbidden(entry.record, f"Only a curator may {barrier}; ask one to do it.")


def check_acceptances(batch: Batch) -> Iterator[Finding]:
    """An AI cannot check its own choice of stance, whatever its role."""
    entries = batch.facts.entries
    for acceptance in batch.records(Acceptance):
        actor = entries[acceptance.id].actor
        if actor.kind != "ai":
            continue
        if entries[acceptance.target].actor.is_same_as(actor):
            message = "You chose this stance; ask a person, or another model, to accept it."
            yield _forbidden(acceptance, message)
        elif any(each.written_by_ai for each in batch.facts.transfers(acceptance.target)):
            message = (
                "An export does not say which AI chose this stance; ask a person to accept it."
            )
            yield _forbidden(acceptance, message)


def _reserved_for_curators(resolver: EvidenceResolver, record: Record, actor: Actor) -> str | None:
    """What writing this record would do that takes a curator, if anything."""
    facts = resolver.facts

    def wrote(id: str) -> bool:
        return facts.entries[id].actor.is_same_as(actor)

    if isinstance(record, Retract):
        barrier = _barrier_to_retracting(facts, record.target, actor)
        return barrier or _escaping(resolver, facts.entries[record.target].record)
    if is_proposal(record):
        return None
    if isinstance(record, Succession):
        if not wrote(record.successor) and not _follows_an_earlier_edit(facts, record):
            return "make what someone else wrote the successor of a record"
        if not record.keep and not wrote(record.target):
            return "retire what someone else wrote"
    if isinstance(record, Transfer) and (record.premises_admitted or not wrote(record.target)):
        return "vouch for a record's history in another store"
    if isinstance(record, Amend):
        if not wrote(record.target) and not _only_supplies_text(facts, record):
            return "amend what someone else wrote"
        if barrier := _overruling(resolver, record, wrote):
            return barrier
    if isinstance(record, Document) and record.replaces and not wrote(record.replaces):
        return "replace a document that someone else wrote"
    if isinstance(record, Document) and record.turn_of and not wrote(record.turn_of):
        return "add a turn to a conversation that someone else began"
    if any(
        facts.get(id, Source).tier == "system_of_record" for id in _speaks_for(resolver, record)
    ):
        return "write a system of record, or a document or evidence from one"
    return None


def _barrier_to_retracting(facts: Facts, id: str, actor: Actor) -> str | None:
    target = facts.entries[id]
    actions = [each for form in (id, *facts.predecessors(id)) for each in facts.actions_on(form)]
    return retraction_barrier(actor, target.record, target.actor, actions)


def _escaping(resolver: EvidenceResolver, retracted: Record) -> str | None:
    """How taking back what a report rests on would free it from a retraction or an AI's mark."""
    if not (isinstance(retracted, Amend) and is_tracing(retracted)):
        return None
    if retracted.proposed or dataset_of(retracted):
        return None
    facts = resolver.facts
    parents = [resolver.lineage(id) for id in retracted.parents]
    if any(facts.is_retracted(id) or resolver.is_ai_source(id) for id in retracted.rests_on) or any(
        each.reading.withdrawn_by or each.withdrawn_ancestor or each.ai_record for each in parents
    ):
        return "take back that a report rests on an AI, or on something withdrawn"
    return None


def _follows_an_earlier_edit(facts: Facts, succession: Succession) -> bool:
    """Whether it repeats a succession, or brings back a claim that a table's edit retired."""
    pair, revision = (
        (succession.target, succession.successor),
        facts.entries[succession.id].order[0],
    )
    may_revive = succession.keep and facts.entries[succession.target].record.type == "claim"
    for entry in facts.standing_actions_on(succession.target, "succession"):
        earlier = cast(Succession, entry.record)
        is_revived = may_revive and not earlier.keep and dataset_of(earlier)
        allowed = [pair, pair[::-1]] if is_revived else [pair]
        if entry.revision.number < revision and (earlier.target, earlier.successor) in allowed:
            return True
    return False


def _only_supplies_text(facts: Facts, amendment: Amend) -> bool:
    """Anyone may give a document the text that it lacks. Other rules check the quotes."""
    target = facts.entries[amendment.target].record
    if not isinstance(target, Document) or len(facts.versions(target.id)) > 1:
        return False
    supplier = facts.text_entry(target.id)
    # A replay of the log reads a redacted amendment without its text.
    is_supplier = facts.entries[amendment.id].erased or (supplier and supplier.record is amendment)
    return (
        bool(is_supplier)
        and amendment.changes().keys() <= {"text", "units", "attributes"}
        and amendment.attributes.keys() <= set(FILE_ATTRIBUTES)
        and not amendment.unit_sources
    )


def _overruling(
    resolver: EvidenceResolver, amendment: Amend, wrote: Callable[[str], bool]
) -> str | None:
    """How a writer's amendment of their own record would undo what a curator did."""
    facts, target = resolver.facts, amendment.target
    adds_origins = amendment.sources or amendment.rests_on or amendment.parents
    if adds_origins and facts.actions_on(target, "reinstate"):
        return "add sources or parents to what a curator has reinstated"
    theirs = [each for each in facts.amendments(target) if each.proposed or not wrote(each.id)]
    for field in ("context", "kind"):
        if getattr(amendment, field) and any(getattr(each, field) for each in theirs):
            return f"change a {field} that a curator has set"
    lists = ("identifiers", "studies", "cites", "rests_on")
    if amendment.remove and any(getattr(each, name) for each in theirs for name in lists):
        return "remove identifiers, studies, references or `rests_on` once a curator has added some"
    # A quote's speaker takes the place of its document's sources.
    sources = resolver.work(target).sources if amendment.unit_sources else ()
    if any(facts.is_retracted(id) or resolver.is_ai_source(id) for id in sources):
        return "name the speakers in a document from an AI or from a retracted source"
    return None


def _speaks_for(resolver: EvidenceResolver, record: Record) -> Sequence[str]:
    """The sources in whose name a record is written."""
    if isinstance(record, Amend):
        target = resolver.facts.record(record.target)
        return [*record.sources, *record.unit_sources, *_speaks_for(resolver, target)]
    if isinstance(record, Document):
        work = resolver.work(record.id)
        return [*work.sources, *(id for version in work.versions for id in version.unit_sources)]
    if isinstance(record, Evidence):
        return [*record.sources, *resolver.reading(record.id).sources]
    return [record.id] if isinstance(record, Source) else []


def check_redactions(batch: Batch) -> Iterator[Finding]:
    """Redaction is for good: nothing may bring its text back."""
    for entry in batch.new.values():
        record = entry.record
        extended = _extended_by(record)
        if extended and _was_redacted(batch.facts, extended, entry.revision.number):
            if isinstance(record, Reinstate):
                message = f"{extended!r} was redacted, which is for good; it stays retracted."
                yield Finding("REDACTED", message, record.id, severity="warning")
            else:
                yield _forbidden(record, f"{extended!r} was redacted for good; leave this out.")


def _extended_by(record: Record) -> str | None:
    if isinstance(record, Evidence):
        return record.document
    if isinstance(record, Document):
        return record.replaces or record.turn_of
    return record.target if isinstance(record, Amend | Reinstate) else None


def _was_redacted(facts: Facts, id: str, revision: int) -> bool:
    if not facts.entries[id].erased:
        return False
    document = getattr(facts.entries[id].record, "document", None) or id
    is_document = isinstance(facts.entries[document].record, Document)
    conversation = facts.conversation_of(document) if is_document else None
    covering = [
        each for holder in {id, document, conversation or id} for each in facts.versions(holder)
    ]
    redactions = (action for each in covering for action in facts.actions_on(each, "redact"))
    return any(redaction.revision.number < revision for redaction in redactions)


def _forbidden(record: Record, message: str) -> Finding:
    # An action's own id is often a generated one, which does not tell several apart.
    if targets := targets_of(record):
        message += f" It acts on {' and '.join(map(repr, targets[:2]))}."
    return Finding("FORBIDDEN", message, record.id)
