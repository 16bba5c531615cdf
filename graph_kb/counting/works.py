"""A document with its versions, and what it takes from the other copies of the same work."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.counting.notices import notices_by_title, pending_notices, retracting_notice
from graph_kb.model.content import Document, Notice


class Work(NamedTuple):
    """One document in all its versions, oldest first."""

    versions: list[Document]
    sources: frozenset[str]
    # The version or the conversation that is retracted, or the notice that withdraws the work.
    retracted: str | None
    # Every document whose origins it carries, its own versions included, and all their sources.
    copies: Sequence[Document]
    pooled_sources: frozenset[str]
    # A retraction notice that awaits a curator.
    pending_notice: str | None
    # Every notice on it, proposed and retracted ones too.
    notices: Sequence[Notice]
    # For a turn: the versions of its conversation.
    conversation: Sequence[str]

    @property
    def rests_on(self) -> set[str]:
        """The sources from whom any of its copies has the story."""
        return {id for each in self.copies for id in each.rests_on}


def work_of(
    facts: Facts, identities: Identities, document: str, authors: Collection[str] = ()
) -> Work:
    """Retracting one copy leaves the others, since that is how people remove a duplicate.

    `authors` are those that a report from it names, as a sheet's row does.
    """
    ids = facts.versions(document)
    versions = [facts.get(id, Document) for id in ids]
    copies = identities.documents(document)
    conversation = facts.conversation_of(document)
    holding = facts.versions(conversation) if conversation else ()
    retracted = next(filter(facts.is_retracted, (*ids, *holding)), None)
    pooled = _sources(copies)
    by_title = notices_by_title(facts, identities, document, pooled.union(authors))
    notices = [*identities.notices(document), *by_title]
    withdrawal = retracted or retracting_notice(facts, notices)
    pending = next(iter(pending_notices(facts, notices)), None)
    return Work(versions, _sources(versions), withdrawal, copies, pooled, pending, notices, holding)


def _sources(documents: Sequence[Document]) -> frozenset[str]:
    return frozenset(source for document in documents for source in document.sources)
