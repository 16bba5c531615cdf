"""What readers return: what a file says, before it is matched to stored records."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import NamedTuple

from graph_kb.files.values.names import Author
from graph_kb.model.content import FEED_EXTRACTOR, Extractor, NoticeKind, Stance
from graph_kb.model.findings import Finding
from graph_kb.model.records import Located

# Raise it when a reader, or matching, makes something else of an unchanged file. Each stored row is
# then read again when its file is next imported, and corrected.
READER_VERSION = 1

EMPTY_ENTRY = "This entry has no title, author, DOI or address, and was left out."
FACT_CHECK = "fact check"
# A citation's attribute: the name of the study under which a review lists its report.
STUDY = "study"
# A document's attributes: the DOI of a preprint's article, and those of an article's preprints.
PUBLISHED_AS, PREPRINTS = "published_as", "preprints"


class Part(NamedTuple):
    """A page, slide, sheet or message, and its span in the text."""

    kind: str
    label: str
    start: int
    end: int
    speakers: Sequence[Author] = ()
    time: datetime | None = None


@dataclass(kw_only=True)
class DocumentDraft:
    """A document as one file describes it.

    `place` is where, for messages. `cell` is the text of a table's cell that only names it.
    """

    place: str = ""
    cell: str | None = None
    title: str | None = None
    doi: str | None = None
    url: str | None = None
    file: str | None = None
    kind: str | None = None
    published_at: datetime | None = None
    authors: Sequence[Author] = ()
    text: str | None = None
    parts: Sequence[Part] = ()
    fingerprint: str | None = None
    extractor: Extractor | None = None
    # Its identifiers besides `doi` and `url`, such as `pmid:123`.
    identifiers: Sequence[str] = ()
    studies: Sequence[str] = ()
    # The identifiers in its references, or the links in its body.
    cites: Sequence[str] = ()
    # What else describes it, such as `journal`, `volume` and `pages`.
    attributes: Mapping[str, str] = field(default_factory=dict)
    # What a review says of it, such as its risk of bias. These become its citation's attributes.
    in_review: Mapping[str, str] = field(default_factory=dict)
    # It is marked as retracted, and has no identifier by which a notice could name it.
    is_retracted: bool = False
    # The kind that the user gave it, beside the `kind` that its file states.
    given_kind: str | None = None
    # The names that stand where its authors do, and are no source, such as "Staff".
    passed_over: Sequence[str] = ()

    @property
    def is_feed_entry(self) -> bool:
        return self.extractor is not None and self.extractor.name == FEED_EXTRACTOR


@dataclass(kw_only=True)
class NoticeDraft:
    """A publisher's notice as a file gives it. `place` is where, for messages.

    With a `title` and `authors`, it also meets the works that `identifiers` cannot tell.
    """

    place: str
    identifiers: Sequence[str]
    kind: NoticeKind
    issued_at: datetime | None = None
    reason: str | None = None
    uri: str | None = None
    # The work was retracted and replaced, and may stand under the same identifier.
    is_replaced: bool = False
    title: str | None = None
    authors: Sequence[str] = ()
    # What else helps to tell the work by its title, such as `journal`.
    attributes: Mapping[str, str] = field(default_factory=dict)


@dataclass(kw_only=True, eq=False)
class Row:
    """A table's row, which is one citation. Without a stance, it only states its claim."""

    file: str
    line: int
    claim: str | None = None
    claim_id: str | None = None
    stance: Stance | None = None
    strength: float = 1.0
    key: str | None = None
    quote: str | None = None
    text: str | None = None
    start: int | None = None
    end: int | None = None
    sources: Sequence[Author] = ()
    # The site or account at its document's address. It is a source, unless that is a paper.
    site: Author | None = None
    rests_on: Sequence[Author] = ()
    # The parts of that cell as written, since one may turn out to name a paper.
    rests_on_parts: Sequence[str] = ()
    is_own_reporting: bool = False
    kind: str | None = None
    document: DocumentDraft | None = None
    # Such as "Okafor 2021", where that is all that names its paper.
    label: str | None = None
    document_authors: list[Author] = field(default_factory=list)
    date: datetime | None = None
    context: str | None = None
    studies: Sequence[str] = ()
    retracted: bool = False
    # A row that is not cited is only a parent of others.
    is_cited: bool = True
    derived_from: list[str] = field(default_factory=list)
    cites: list["Row"] = field(default_factory=list)
    attributes: Mapping[str, str] = field(default_factory=dict)

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, slots=True)
class ColumnReading:
    """How one column of a table was read. With no `field`, it was not given a meaning.

    `reason` says why, where its values decided and not its header. `tied` counts the rows that
    share a source, a document or a study with another row by this column.
    """

    file: str
    column: str
    field: str | None
    example: str
    reason: str | None = None
    tied: int = 0


@dataclass(frozen=True, slots=True)
class StanceReading:
    """A word in a column of stances, and what it was read as. None means that it is unknown."""

    word: str
    stance: Stance | None


@dataclass(kw_only=True)
class EvidenceDraft:
    """Evidence with an id from its file, so that several files may describe it."""

    id: str
    file: str
    text: str | None
    quote: str | None = None
    algorithm: tuple[str, str]
    parents: set[str] = field(default_factory=set)
    sources: set[Author] = field(default_factory=set)
    rests_on: set[Author] = field(default_factory=set)
    kind: str | None = None


class Link(NamedTuple):
    """One paper cites another. An end may be a key, until the import's files are joined."""

    place: str
    citing: DocumentDraft | str
    cited: DocumentDraft | str
    attributes: Mapping[str, str] = {}


class Bibliography(NamedTuple):
    """A file's entries, which `--claim` may cite."""

    file: str
    entries: Sequence[DocumentDraft]


@dataclass
class FileContents:
    """What one or more files say. `streams` are finished records, which need no matching."""

    streams: list[Iterable[Located | Finding]] = field(default_factory=list)
    documents: list[DocumentDraft] = field(default_factory=list)
    datasets: dict[str, list[Row]] = field(default_factory=dict)
    evidence: list[EvidenceDraft] = field(default_factory=list)
    sources: list[Author] = field(default_factory=list)
    notices: list[NoticeDraft] = field(default_factory=list)
    bibliographies: list[Bibliography] = field(default_factory=list)
    # The exports in sheets that only the options cite.
    cited_sheets: list[str] = field(default_factory=list)
    # The data sets that come from feeds, which list only their latest entries.
    feeds: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    keyed_papers: list[tuple[str, DocumentDraft]] = field(default_factory=list)
    # The place, the paper's key, and the authors.
    keyed_authors: list[tuple[str, str, list[Author]]] = field(default_factory=list)
    columns: list[ColumnReading] = field(default_factory=list)
    stances: list[StanceReading] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def need_matching(self) -> bool:
        return bool(
            self.documents
            or self.datasets
            or self.evidence
            or self.sources
            or self.notices
            or self.links
        )

    def rows_of(self, dataset: str) -> list[Row]:
        """A data set's list of rows. Names ignore letter case, as some file systems do."""
        same = (name for name in self.datasets if name.casefold() == dataset.casefold())
        return self.datasets.setdefault(next(same, dataset), [])

    def extend(self, other: "FileContents") -> None:
        """Add what another file says."""
        for dataset, rows in other.datasets.items():
            self.rows_of(dataset).extend(rows)
        for name in (each.name for each in fields(self) if each.name != "datasets"):
            getattr(self, name).extend(getattr(other, name))

    def warn(self, code: str, message: str, place: str) -> None:
        self.findings.append(Finding(code, message, location=place, severity="warning"))

    def refuse(self, code: str, message: str, place: str) -> None:
        """Report an error that refuses the import, and go on reading to find any others."""
        self.findings.append(Finding(code, message, location=place))
