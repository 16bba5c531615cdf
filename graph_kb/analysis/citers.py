"""The documents whose bibliographies name others."""

from collections.abc import Collection

from graph_kb.counting.identities import Identities
from graph_kb.counting.keys import citing_key
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import amended_ids, filed_under, standing_edges
from graph_kb.model.content import Document


def citers_of(context: ReadContext, ids: Collection[str]) -> set[str]:
    """The documents that cite these works, by a reference or by an identifier in their `cites`."""
    view = context.view
    facts = context.facts(ids)
    own = Identities(facts)
    documents = [id for id in ids if isinstance(facts.record(id), Document)]
    members = {member for id in documents for member in own.members(id)}
    identifiers = {each for id in documents for each in own.identifiers(id)}
    referring = {edge.source for edge in standing_edges(view, view.edges(members, ["CITES"], "in"))}
    filed = filed_under(view, map(citing_key, identifiers))
    # A key stays when an amendment removes its identifier, so each is checked against its record.
    theirs = Identities(context.facts(filed))
    listing = (id for id in amended_ids(view, filed) if theirs.cited_identifiers(id) & identifiers)
    return referring.union(listing) - members
