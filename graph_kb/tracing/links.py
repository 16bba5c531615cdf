"""Where reports' links and references lead: to a stored document, or to another site."""

from collections.abc import Iterator
from typing import NamedTuple

from graph_kb.counting.identities import Identities
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import amended_ids, identified_by
from graph_kb.presentation.labels import label_of
from graph_kb.text.addresses import site_name
from graph_kb.text.identifiers import names_a_work
from graph_kb.tracing.reports import SideReports
from graph_kb.tracing.spellings import keys_of


class Link(NamedTuple):
    """`name` is the stored document's title or, if there is none, the site or the identifier."""

    address: str
    name: str
    document: str | None = None


def links_of_reports(context: ReadContext, side: SideReports) -> dict[str, list[Link]]:
    """The links of each report on a side, except those to its own site."""
    identities, view = side.resolver.identities, context.view
    documents = {id: side.reading(id).record.document for id in side.reports}
    cited = {d: identities.cited_identifiers(d) for d in documents.values() if d}
    referred = {
        d: [c for m in identities.members(d) for c in side.facts.cited_by(m)] for d in cited
    }
    holders = amended_ids(view, identified_by(view, set().union(*cited.values())))
    facts = context.facts(holders.union(*referred.values()))
    stored = Identities(facts)

    def links(report: str, document: str) -> Iterator[Link]:
        own = set(side.keys(side.reading(report).sources))
        ids = list(referred[document])
        for identifier in sorted(cited[document]):
            ids += (found := stored.documents_with(identifier))
            address = identifier.removeprefix("url:")
            if not found and (address != identifier or names_a_work(identifier)):
                name = identifier if address == identifier else site_name(f"https://{address}")
                if name and own.isdisjoint(keys_of(name)):
                    yield Link(address, name)
        for work in sorted(set(map(stored.group_of, ids)) - {side.work(report)}):
            yield Link(title := label_of(facts.record(work)), title, work)

    return {id: list(links(id, document)) if document else [] for id, document in documents.items()}
