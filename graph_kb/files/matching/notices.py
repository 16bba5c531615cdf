"""Matches the notices that files bring to those that are stored, so that each is added once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

from graph_kb.counting.facts import Facts
from graph_kb.counting.keys import identifiers_of, normal_identifiers, notice_key
from graph_kb.counting.notices import listed_schemes
from graph_kb.files.formats.contents import DocumentDraft, NoticeDraft
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.documents.matcher import DocumentMatcher
from graph_kb.files.matching.resolved_rows import ResolvedRow
from graph_kb.files.values.names import Author
from graph_kb.loading.facts import actions_on, identified_by
from graph_kb.model.content import Notice
from graph_kb.model.findings import excerpt
from graph_kb.model.imported import dataset_of
from graph_kb.model.records import Located
from graph_kb.text.identifiers import names_a_work
from graph_kb.text.lookups import title_key
from graph_kb.text.notice_titles import RESEARCH_ARTICLE, is_a_notice

_MARKED = "Marked as retracted in a file."


def add_notices(context: ImportContext, drafts: Sequence[NoticeDraft]) -> None:
    """Add the notices that are new. A contributor's are proposed, as is a replaced work's.

    A notice is known by its work, kind and date, and so whichever file brings it, in whatever
    words. One that a curator has retracted or declined is not added again.
    """
    drafts = [replace(d, identifiers=_works(d.identifiers)) for d in drafts]
    _add_by_identifier(context, [draft for draft in drafts if draft.identifiers])
    _add_by_title(context, [draft for draft in drafts if draft.title])


def _add_by_identifier(context: ImportContext, drafts: Sequence[NoticeDraft]) -> None:
    if not drafts:
        return
    known = _KnownNotices(context, {each for draft in drafts for each in draft.identifiers})
    proposed = []
    # An undated mark adds nothing to a dated notice, so those go first.
    for draft in sorted(drafts, key=lambda draft: draft.issued_at is None):
        is_proposed = draft.is_replaced or not context.actor.is_at_least("curator")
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
    _warn_of_proposed(context, proposed)


def _warn_of_proposed(context: ImportContext, proposed: Sequence[str]) -> None:
    if proposed:
        message = (
            f"Notices that wait for a curator: {len(proposed):,}, from this one on. Until then, a "
            "work that one retracts counts only toward the upper figure. `graph-kb queue` lists "
            "those that bear on a claim."
        )
        context.warn("PROPOSED", message, proposed[0])


def _add_by_title(context: ImportContext, drafts: Sequence[NoticeDraft]) -> None:
    """Add a second notice for each, so that declining a title leaves what the identifier shows."""
    keys = [notice_key(title_key(draft.title or "")) for draft in drafts]
    filed = context.view.records_by_key(set(keys))
    stored = context.view.entries({id for ids in filed.values() for id in ids})
    known = {key: [cast(Notice, stored[id].record) for id in ids] for key, ids in filed.items()}
    is_curator = context.actor.is_at_least("curator")
    for key, draft in zip(keys, drafts, strict=True):
        notice = Notice(
            id=context.ids.of("notice"),
            title=draft.title,
            authors=draft.authors,
            listed_as=draft.identifiers,
            kind=draft.kind,
            issued_at=draft.issued_at,
            reason=draft.reason,
            uri=draft.uri,
            proposed=draft.kind == "retraction" or not is_curator,
            attributes=dict(draft.attributes),
        )
        earlier = next((each for each in known.get(key, ()) if _covers(each, notice)), None)
        if earlier is None:
            known.setdefault(key, []).append(notice)
            context.items.append(Located(notice, draft.place))
        elif earlier.id in stored and (earlier.proposed or is_curator):
            context.keep(stored[earlier.id], draft.place)


def _covers(earlier: Notice, notice: Notice) -> bool:
    """Whether a notice of the same title says the same, of every work that this one meets."""
    days = {each.issued_at and each.issued_at.date() for each in (earlier, notice)}
    return (
        earlier.kind == notice.kind
        and len(days) == 1
        and earlier.proposed <= notice.proposed
        and {*earlier.authors} >= {*notice.authors}
        and listed_schemes(earlier.listed_as) <= listed_schemes(notice.listed_as)
    )


def without_notices(context: ImportContext, rows: list[ResolvedRow]) -> list[ResolvedRow]:
    """The rows, but for those that take a side and whose document is a publisher's notice."""
    notices = {
        each: document
        for each in rows
        if (document := each.document)
        and each.row.stance != "neutral"
        and is_a_notice(
            document.title or "", f"{document.details.kind or ''};{each.row.kind or ''}"
        )
    }
    for each, document in notices.items():
        message = (
            f"{excerpt(document.title or document.label)} reads as a notice of a retraction, a "
            "correction or a concern, and was not cited. Cite the paper that it is about. If it is "
            f'itself a paper, give it the kind "{RESEARCH_ARTICLE}", in a `kind` column or with '
            "`graph-kb amend`, and import again."
        )
        context.warn("SKIPPED_ROW", message, each.row.place)
    return [each for each in rows if each not in notices]


def retract_marked(
    context: ImportContext,
    matcher: DocumentMatcher,
    drafts: Sequence[DocumentDraft],
    rows: Iterable[ResolvedRow],
) -> None:
    """Retract the marked works that no notice can name. Any earlier decision on one stands."""
    marked = [(matcher.named(d), d, d.authors) for d in drafts if d.is_retracted]
    marked += [
        (each.document, draft, each.row.sources or draft.authors)
        for each in rows
        if (draft := each.row.document) and draft.is_retracted
    ]
    if not context.actor.is_at_least("curator"):
        _propose_marked(context, [(draft, authors) for _, draft, authors in marked])
        return
    places = {document.id: draft.place for document, draft, _ in reversed(marked) if document}
    facts = context.facts(stored := context.view.entries(places).keys())
    for id, place in places.items():
        if id not in stored or all(dataset_of(each.record) for each in facts.decisions_on([id])):
            retraction = context.ids.of("retract")
            context.add(place, "retract", id=retraction, target=id, reason=_MARKED)


def _propose_marked(
    context: ImportContext, marked: Sequence[tuple[DocumentDraft, Sequence[Author]]]
) -> None:
    """Only a curator may retract a document, so a contributor's marks become notices by title."""
    notices = [
        NoticeDraft(
            place=draft.place,
            identifiers=(),
            kind="retraction",
            reason=_MARKED,
            title=draft.title,
            authors=[author.name for author in authors],
        )
        for draft, authors in marked
        if draft.title and authors
    ]
    _add_by_title(context, notices)
    _warn_of_proposed(context, [notice.place for notice in notices])
    for draft in (draft for draft, authors in marked if not (draft.title and authors)):
        message = (
            "It is marked as retracted, but is not withdrawn, since it has no DOI or PMID, nor a "
            "title and an author; ask a curator to import this file."
        )
        context.warn("NOT_CARRIED_OVER", message, draft.place)


def retracted_works(context: ImportContext, works: set[str]) -> set[str]:
    """Those of these identifiers on which a retraction is stored, and was not declined."""
    if not works:
        return set()
    known = _KnownNotices(context, works)
    asked = {id: NoticeDraft(place="", identifiers=[id], kind="retraction") for id in works}
    return {id for id in works if not all(map(known.is_rejected, known.same_as(asked[id])))}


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
