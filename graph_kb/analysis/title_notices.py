"""The pending notices that match a stored work only by its title and an author."""

from collections import defaultdict
from collections.abc import Sequence

from graph_kb.analysis.details import describe_notice
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.keys import TITLED_KEY, document_title_key, notice_key, titles_of
from graph_kb.counting.notices import pending_notices
from graph_kb.loading.context import ReadContext
from graph_kb.loading.facts import filed_under, neighbours
from graph_kb.model.content import Document, Evidence, Notice
from graph_kb.presentation.labels import label_of, quoted
from graph_kb.presentation.messages import first_few
from graph_kb.store.protocol import View
from graph_kb.store.rows import chunks
from graph_kb.text.identifiers import names_a_work

_TITLED_TYPES = ("document", "amend")
_PAGE = 500
_MOST_NAMES = 3


def title_matches(context: ReadContext) -> tuple[EvidenceResolver, dict[str, list[str]]]:
    """For each notice whose acceptance would change something, the documents and evidence."""
    view = context.view
    entries = context.facts(_with_a_noticed_title(view)).entries
    documents = [id for id, entry in entries.items() if isinstance(entry.record, Document)]
    quoting = sorted(neighbours(view, documents, ["QUOTES"], "in"))
    facts = context.facts([*documents, *quoting])
    resolver, met = EvidenceResolver(facts), defaultdict(list)
    for id in (*sorted(documents), *(id for id in quoting if not facts.is_retracted(id))):
        record = facts.record(id)
        work = resolver.reading(id).work if isinstance(record, Evidence) else resolver.work(id)
        assert work
        retracting = [] if work.retracted else pending_notices(facts, work.notices)
        for notice in (n for n in work.notices if n.title and facts.is_pending(n.id)):
            if notice.kind != "retraction" or notice.id in retracting:
                met[notice.id].append(id)
    return resolver, met


def _with_a_noticed_title(view: View) -> set[str]:
    """The documents and amendments that have a notice's title. It reads whichever are fewer."""
    if not (notices := filed_under(view, [TITLED_KEY])):
        return set()
    fewer = view.ids(_TITLED_TYPES) if view.count(_TITLED_TYPES) < len(notices) else notices
    pages = (view.entries(page).values() for page in chunks(fewer, _PAGE))
    titles = {title for page in pages for entry in page for title in titles_of(entry.record)}
    noticed = view.records_by_key([notice_key(title) for title in titles])
    return filed_under(view, (document_title_key(t) for t in titles if noticed.get(notice_key(t))))


def describe_match(resolver: EvidenceResolver, id: str, met: Sequence[str]) -> str:
    """What the notice and the store each say of the work, for a curator to compare."""
    facts, identities = resolver.facts, resolver.identities
    notice = facts.get(id, Notice)
    records = [facts.record(each) for each in met]
    ids = (each.document if isinstance(each, Evidence) else each.id for each in records)
    documents = [facts.get(each, Document) for each in dict.fromkeys(ids) if each]
    sources = (s for each in (*documents, *records) for s in getattr(each, "sources", ()))
    first = documents[0]
    ours = _work_in_words(
        [label_of(facts.record(source)) for source in dict.fromkeys(sources)],
        first.attributes.get("journal"),
        first.published_at and first.published_at.year,
        *sorted({i for d in documents for i in identities.identifiers(d.id) if names_a_work(i)}),
    )
    said = notice.attributes
    theirs = _work_in_words(
        notice.authors, said.get("journal"), said.get("year"), *notice.listed_as
    )
    return (
        f"Is {quoted(label_of(first), 80)} the work of this notice? Stored: {ours}. "
        f"In the notice: {theirs}. {describe_notice(notice, pending=False)}"
    )


def _work_in_words(names: Sequence[str], *details: object) -> str:
    return "; ".join(map(str, filter(None, [first_few(names, _MOST_NAMES), *details])))
