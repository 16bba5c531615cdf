"""How databases mark a work that its publisher has retracted, corrected or questioned."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from graph_kb.model.content import NoticeKind
from graph_kb.model.dates import lenient_date
from graph_kb.text.lookups import dois_in, has_retraction_mark, normal_doi
from graph_kb.text.notice_titles import REPLACED, is_a_notice

_WORDS: dict[NoticeKind, str] = {
    "retraction": "retraction withdrawal removal",
    # The rest of the work stands, and a person must judge which part a claim rests on.
    "concern": "expressionofconcern partialretraction",
    "correction": "correction erratum corrigendum",
    "reinstatement": "reinstatement",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_IN_TYPE = re.compile(
    r"(?:^|[;|,]) ?(?:retracted|withdrawn)(?: publication| article)? ?(?:$|[;|,])"
)
_REPLACED_TITLE = re.compile(rf"^\W{{0,3}}{REPLACED}(?: article)? ?[:\])]|[(\[]{REPLACED}\b", re.I)


class Mark(NamedTuple):
    """A notice that an entry tells of. It is on the entry's own work unless `about` names one."""

    kind: NoticeKind
    issued_at: datetime | None = None
    uri: str | None = None
    reason: str | None = None
    about: Sequence[str] = ()
    is_replaced: bool = False


def notice_kind(word: str) -> NoticeKind | None:
    """The kind that a word such as "Expression of concern" or "partial_retraction" stands for."""
    return _KINDS.get(re.sub("[^a-z]", "", word.lower()))


def is_marked_retracted(title: str, types: Iterable[str]) -> bool:
    return has_retraction_mark(title) or any(_IN_TYPE.search(each.lower()) for each in types)


def is_marked_replaced(title: str) -> bool:
    """Whether a title is marked "Retracted and replaced", and is not that of the notice."""
    return bool(_REPLACED_TITLE.search(title)) and not is_a_notice(title, "")


def says_replaced(reasons: str) -> bool:
    return bool(re.search(REPLACED, reasons, re.I))


def pubmed_link(
    relation: str, citation: str, pmid: str, own_date: datetime | None, own_doi: str = ""
) -> list[Mark]:
    """The notice, if any, in one of PubMed's links, such as `RetractionIn` or `RetractionOf`."""
    link = re.fullmatch(r"(.+)(In|Of|For|From)", relation)
    is_republished = relation.startswith("RetractedandRepublished")
    if not link or not (kind := "retraction" if is_republished else notice_kind(link[1])):
        return []
    # The new version has a PMID of its own. If it kept the DOI, the two cannot be told apart.
    is_replaced = is_republished and (not pmid or normal_doi(own_doi) in dois_in(citation))
    if link[2] != "In":
        return (
            [Mark(kind, own_date, about=[f"pmid:{pmid}"], is_replaced=is_replaced)] if pmid else []
        )
    date = lenient_date(re.split("[;:]", citation.partition(". ")[2])[0])
    uri = f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" if pmid else None
    reason = "Retracted and republished." if is_republished else None
    return [Mark(kind, date, uri, reason, is_replaced=is_replaced)]
