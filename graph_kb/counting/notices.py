"""Which notices are on a work, and whether they withdraw it or leave it in doubt."""

from collections.abc import Collection, Sequence

from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.counting.keys import normal_identifiers
from graph_kb.model.content import Notice, Source
from graph_kb.text.identifiers import scheme_of
from graph_kb.text.names import may_be_one_source


def notices_by_title(
    facts: Facts, identities: Identities, document: str, sources: Collection[str]
) -> list[Notice]:
    """The notices that have a work's title and one of these sources, where no identifier decides.

    Two identifiers of one scheme do: the same one joins the work to another notice, and a
    different one shows that it is another work.
    """
    if not (titled := identities.notices_with_title_of(document)):
        return []
    schemes = set(map(scheme_of, identities.identifiers(document)))
    names = {
        facts.get(each, Source).name or each
        for id in sources
        for each in identities.members(id)
        if facts.record(each).type == "source"
    }
    return [
        notice
        for notice in titled
        if schemes.isdisjoint(listed_schemes(notice.listed_as))
        and any(may_be_one_source(author, name) for author in notice.authors for name in names)
    ]


def listed_schemes(identifiers: Sequence[str]) -> set[str]:
    return set(map(scheme_of, normal_identifiers(identifiers)))


def retracting_notice(facts: Facts, notices: Sequence[Notice]) -> str | None:
    """The earliest retraction that is in force, and that no reinstatement undoes."""
    standing = (id for id in _not_undone(facts, notices) if not facts.is_retracted(id))
    return next(standing, None)


def pending_notices(facts: Facts, notices: Sequence[Notice]) -> list[str]:
    """The retractions that await a curator, and that would withdraw the work if accepted."""
    return list(filter(facts.is_pending, _not_undone(facts, notices)))


def _not_undone(facts: Facts, notices: Sequence[Notice]) -> list[str]:
    """The retractions with no later reinstatement, oldest first. On one date, one stands."""
    dated = sorted((n.issued_at or facts.entries[n.id].revision.time, n.id, n) for n in notices)
    reinstated = [
        (date, notice)
        for date, id, notice in dated
        if notice.kind == "reinstatement" and not facts.is_retracted(id)
    ]
    return [
        id
        for date, id, notice in dated
        if notice.kind == "retraction"
        # A title is too weak to undo what an identifier has shown.
        and not any(when > date and (notice.title or not by.title) for when, by in reinstated)
    ]
