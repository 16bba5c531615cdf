"""Matches the notices that files bring to those that are stored, so that each is added once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from graph_kb.counting.facts import Facts
from graph_kb.counting.keys import identifiers_of, normal_identifiers
from graph_kb.files.formats.contents import DocumentDraft, NoticeDraft
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.matcher import DocumentMatcher
from graph_kb.loading.facts import actions_on, identified_by
from graph_kb.model.content import Notice
from graph_kb.model.imported import dataset_of
from graph_kb.model.records import Located
from graph_kb.text.identifiers import names_a_work


def add_notices(context: ImportContext, drafts: Sequence[NoticeDraft]) -> None:
    """Add the notices that are new. Those of a contributor are proposed.

    A notice is known by its work, kind and date, and so whichever file brings it, in whatever
    words. One that a curator has retracted or declined is not added again.
    """
    if not drafts:
        return
    drafts = [replace(d, identifiers=_works(d.identifiers)) for d in drafts]
    known = _KnownNotices(context, {each for draft in drafts for each in draft.identifiers})
    is_proposed = not context.actor.is_at_least("curator")
    proposed = []
    # An undated mark adds nothing to a dated notice, so those go first.
    for draft in sorted(drafts, key=lambda draft: draft.issued_at is None):
        same = known.same_as(draft)
        for notice in same:
            if not is_proposed and known.accept(notice, draft):
                reason = "A curator's file has the same notice."
                id = context.ids.of("reinstate")
                context.add(draft.place, "reinstate", id=id, target=notice.id, reason=reason)
        same = [notice for notice in same if is_proposed or not known.is_pending(notice)]
        named = {each for notice in same for each in identifiers_of(notice)}
        if named.issuperset(draft.identifiers) or any(map(known.is_rejected, same)):
            known.keep(same[:1], draft.place)
            continue
        id = context.ids.of("notice")
        notice = Notice(
            id=id,
            identifiers=draft.identifiers,
            kind=draft.kind,
            issued_at=draft.issued_at,
            reason=draft.reason,
            uri=draft.uri,
            proposed=is_proposed,
        )
        known.add(notice, draft.place)
        proposed += [draft.place] if is_proposed else []
    if proposed:
        message = (
            f"Notices that wait for a curator, and change no count until then: {len(proposed):,}, "
            "from this one on. `graph-kb queue` lists them."
        )
        context.warn("PROPOSED", message, proposed[0])


def retract_marked(
    context: ImportContext, matcher: DocumentMatcher, drafts: Sequence[DocumentDraft]
) -> None:
    """Retract the marked entries that no notice can name. Any earlier decision on one stands."""
    matched = ((matcher.named(draft), draft.place) for draft in drafts if draft.is_retracted)
    places = {document.id: place for document, place in matched if document}
    facts = context.facts(stored := context.view.entries(places).keys())
    for id, place in places.items():
        if id in stored and not all(dataset_of(each.record) for each in facts.decisions_on([id])):
            continue
        if id not in stored or context.may_amend_record(id):
            reason = "Marked as retracted in a bibliography."
            retraction = context.ids.of("retract")
            context.add(place, "retract", id=retraction, target=id, reason=reason)
        else:
            message = (
                "It is marked as retracted, but still counts, since it has no DOI or PMID and "
                "someone else stored it; ask a curator to import this file."
            )
            context.warn("NOT_CARRIED_OVER", message, place, id)


def _works(identifiers: Iterable[str]) -> list[str]:
    return sorted(filter(names_a_work, normal_identifiers(identifiers)))


class _KnownNotices:
    """The stored and new notices on some works."""

    def __init__(self, context: ImportContext, identifiers: set[str]) -> None:
        self._context, view = context, context.view
        entries = view.entries(identified_by(view, identifiers))
        stored = [entry.record for entry in entries.values() if isinstance(entry.record, Notice)]
        actions = actions_on(view, [notice.id for notice in stored])
        # Nearly all are as they were written, and need none of their history loaded.
        targets = {getattr(each.record, "target", "") for each in actions.values()}
        self._entries = entries
        self._decided: Facts = context.facts(targets & entries.keys())
        self._by_work: dict[str, list[Notice]] = {}
        self._settled: set[str] = set()
        for notice in stored:
            self._index(notice)

    def _index(self, notice: Notice) -> None:
        for identifier in identifiers_of(notice):
            self._by_work.setdefault(identifier, []).append(notice)

    def add(self, notice: Notice, place: str) -> None:
        self._index(notice)
        self._settled.add(notice.id)
        self._context.items.append(Located(notice, place))

    def keep(self, notices: list[Notice], place: str) -> None:
        """Count stored notices as unchanged, where this actor may submit them."""
        for notice in notices:
            may_submit = notice.proposed or self._context.actor.is_at_least("curator")
            if may_submit and notice.id in self._entries:
                self._context.keep(self._entries[notice.id], place)

    def same_as(self, draft: NoticeDraft) -> list[Notice]:
        """Those on the draft's work that are of its kind and, if it has a date, of its day."""
        found = {n.id: n for each in draft.identifiers for n in self._by_work.get(each, ())}
        day = draft.issued_at and draft.issued_at.date()
        return [
            notice
            for notice in found.values()
            if notice.kind == draft.kind
            and day in (None, notice.issued_at and notice.issued_at.date())
        ]

    def is_pending(self, notice: Notice) -> bool:
        if notice.id in self._settled:
            return False
        is_decided = notice.id in self._decided.entries
        return self._decided.is_pending(notice.id) if is_decided else notice.proposed

    def is_rejected(self, notice: Notice) -> bool:
        is_decided = notice.id in self._decided.entries and notice.id not in self._settled
        return is_decided and not self.is_pending(notice) and self._decided.is_retracted(notice.id)

    def accept(self, notice: Notice, draft: NoticeDraft) -> bool:
        """Settle a proposal, if it says no more than the draft does. Returns whether it did."""
        says_the_same = notice.issued_at == draft.issued_at
        if (
            self.is_pending(notice)
            and says_the_same
            and identifiers_of(notice) <= {*draft.identifiers}
        ):
            self._settled.add(notice.id)
            return True
        return False
