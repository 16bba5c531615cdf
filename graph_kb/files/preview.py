"""What an import would do: its documents and quotes, and each claim's counts before and after."""

from collections.abc import Iterable

from graph_kb.analysis.claims import AssessedClaim, read_claims
from graph_kb.analysis.details import RecordDetails, read_details
from graph_kb.analysis.usage import usage_of
from graph_kb.files.report import ClaimCounts, ImportPreview, NewDocument, NewQuote
from graph_kb.model.actions import Succession
from graph_kb.model.content import Document, Evidence
from graph_kb.model.counts import NO_COUNTS
from graph_kb.model.source_order import in_source_order
from graph_kb.model.verdict import QuoteState
from graph_kb.presentation.count_wording import lines_figure
from graph_kb.presentation.labels import label_of
from graph_kb.store.protocol import Store
from graph_kb.writing.plan import Plan

_LISTED = 20
_LONGEST = 300


def claim_counts(store: Store, plan: Plan, cited: Iterable[str]) -> tuple[ClaimCounts, ...]:
    """Those of the cited claims and of any others that change. Rises in lines come first."""
    planned = plan.overlay
    ids = list(dict.fromkeys([*cited, *planned.new_verdicts]))
    before, after = (read_claims(context, ids) for context in plan.before_and_after(store))
    records = (entry.record for entry in planned.new_entries.values())
    edited = {r.successor: r.target for r in records if isinstance(r, Succession) and not r.keep}
    counts = []
    for claim in (after[id] for id in ids if id in after and not after[id].succeeded):
        own = before.get(claim.id)
        predecessor = None if own and not own.succeeded else edited.get(claim.id)
        was = before.get(predecessor or claim.id)
        reports, support, refutation = zip(_counts(was), _counts(claim), strict=True)
        counts.append(
            ClaimCounts(
                claim.id,
                claim.text,
                reports,
                support,
                refutation,
                predecessor,
                claim.summary,
                (lines_figure(was.support if was else NO_COUNTS), lines_figure(claim.support)),
                (
                    lines_figure(was.refutation if was else NO_COUNTS),
                    lines_figure(claim.refutation),
                ),
            )
        )
    return tuple(sorted(counts, key=_importance))


def preview_of(store: Store, plan: Plan) -> ImportPreview:
    """The documents and quotes that a plan adds."""
    _, context = plan.before_and_after(store)
    added = [entry.record for entry in plan.overlay.new_entries.values()]
    documents = [each for each in added if isinstance(each, Document)]
    quoting = [each for each in added if isinstance(each, Evidence) and each.quote]
    listed = documents[:_LISTED]
    details = read_details(context, [each.id for each in listed] + [each.id for each in quoting])
    states = {id: each.quote.state for id, each in details.items() if each.quote}
    # Those that need attention first.
    quoting.sort(key=lambda each: states.get(each.id) is QuoteState.VERIFIED)
    # A sheet keeps the order of a document's authors on its evidence.
    evidence: dict[str | None, list[Evidence]] = {each.id: [] for each in listed}
    for each in added:
        if isinstance(each, Evidence) and each.document in evidence:
            evidence[each.document].append(each)
    usage = usage_of(context, [each.id for each in listed])
    named = read_details(context, {each.document for each in quoting[:_LISTED] if each.document})

    def author_names(document: RecordDetails) -> tuple[str, ...]:
        names = dict(zip(document.sources, document.source_names, strict=True))
        ordering = [document.record, *evidence[document.id]]
        return tuple(names[id] for id in in_source_order(names, ordering))

    return ImportPreview(
        document_count=len(documents),
        quote_count=len(quoting),
        verified_count=sum(state is QuoteState.VERIFIED for state in states.values()),
        documents=tuple(
            NewDocument(
                label_of(each),
                author_names(details[each.id]),
                len((each.text or "").split()),
                tuple(usage[each.id].quoted_sources.values()),
            )
            for each in listed
        ),
        quotes=tuple(
            NewQuote(
                (each.quote or "")[:_LONGEST],
                named[each.document].label if each.document else None,
                states.get(each.id, QuoteState.UNVERIFIED),
            )
            for each in quoting[:_LISTED]
        ),
    )


def _counts(claim: AssessedClaim | None) -> tuple[int, int, int]:
    if claim is None:
        return 0, 0, 0
    reports = claim.support.reports + claim.refutation.reports
    return reports, claim.support.independent, claim.refutation.independent


def _importance(each: ClaimCounts) -> tuple[bool, bool]:
    is_unchanged = all(a == b for a, b in (each.reports, each.support, each.refutation))
    return each.support[1] <= each.support[0], is_unchanged
