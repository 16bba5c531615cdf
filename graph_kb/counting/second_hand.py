"""Whether a report has its story from someone else, and whether it says from whom."""

from collections.abc import Iterator, Sequence

from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.model.actions import Amend
from graph_kb.model.content import Document, Evidence, Source
from graph_kb.text.identifiers import names_a_work, scheme_of
from graph_kb.text.kinds import is_first_hand, is_secondary, is_site_or_account
from graph_kb.text.studies import is_confirmation


def is_second_hand(
    facts: Facts, identities: Identities, record: Evidence, sources: Sequence[str]
) -> bool:
    """By its kind or title. Where those say nothing, by being on the web and not a paper."""
    documents = identities.documents(record.document) if record.document else []
    if (record.kind and is_secondary(record.kind)) or (
        record.document and identities.is_secondary(record.document)
    ):
        return True
    kinds = (each.kind for each in _not_by_ai(facts, [record, *documents], "kind"))
    if any(kind and is_first_hand(kind) for kind in kinds):
        return False
    if record.document and any(map(names_a_work, identities.identifiers(record.document))):
        return False
    speakers = [facts.get(id, Source) for id in sources]
    if any(each.kind == "system" or each.tier == "system_of_record" for each in speakers):
        return False
    return has_address(identities, record) or any(_is_online(identities, s) for s in speakers)


def has_address(identities: Identities, record: Evidence) -> bool:
    """Whether its document is known by a web address."""
    identifiers = identities.identifiers(record.document) if record.document else ()
    return any(scheme_of(each) in ("url", "site") for each in identifiers)


def says_what_it_rests_on(
    facts: Facts, identities: Identities, holders: Sequence[Document | Evidence]
) -> bool:
    """Whether one of these names a study, a context or whom it rests on, and not by an AI alone."""
    credited = (id for each in _not_by_ai(facts, holders, "rests_on") for id in each.rests_on)
    return (
        not all(map(identities.is_nobody, credited))
        or any(_not_by_ai(facts, holders, "context"))
        or names_a_study(facts, holders)
    )


def names_a_study(facts: Facts, holders: Sequence[Document | Evidence]) -> bool:
    """Whether one of these has `studies`, and not from an AI alone."""
    return any(
        # Confirming that two reports are one line does not say what that line is.
        not is_confirmation(study)
        for each in _not_by_ai(facts, holders, "studies")
        for study in each.studies
    )


def _is_online(identities: Identities, source: Source) -> bool:
    schemes = set(map(scheme_of, identities.identifiers(source.id)))
    return bool(schemes & {"site", "account"}) or is_site_or_account(source.name or source.id)


def _not_by_ai(
    facts: Facts, holders: Sequence[Document | Evidence], field: str
) -> Iterator[Document | Evidence | Amend]:
    """The records and amendments in which someone other than an AI gave a value that stands."""
    for holder in holders:
        if not (standing := getattr(holder, field)):
            continue
        for record in (facts.entries[holder.id].record, *facts.amendments(holder.id)):
            assert isinstance(record, Document | Evidence | Amend)
            given = getattr(record, field)
            stands = given == standing if isinstance(standing, str) else {*given} & {*standing}
            if stands and not facts.written_by_ai(record.id):
                yield record
