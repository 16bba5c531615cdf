"""The report of an import: a batch's report, with how the files were read."""

from dataclasses import dataclass

from graph_kb.files.formats.contents import ColumnReading, StanceReading
from graph_kb.model.findings import Report
from graph_kb.model.verdict import QuoteState
from graph_kb.presentation.messages import added_in_words, listed
from graph_kb.text.phrases import counted

# The types of record that carry out a change of a row.
_OF_A_ROW = (
    "evidence",
    "citation",
    "succession",
    "retract",
    "amend",
    "row",
    "dataset",
    "algorithm",
)


@dataclass(frozen=True, slots=True)
class DatasetChanges:
    """How a data set's rows differ from its last import. `claims` are the ids that they cite."""

    name: str
    added: int
    changed: int
    gone: int
    unchanged: int
    claims: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ImportedDocument:
    """A file, and the id of the version that holds its text."""

    file: str
    id: str


@dataclass(frozen=True, slots=True)
class ClaimCounts:
    """A claim's counts, each before and after an import. `support` and `refutation` are lines.

    If the import edited the claim, the counts before are those of its `predecessor`.
    """

    id: str
    text: str
    reports: tuple[int, int]
    support: tuple[int, int]
    refutation: tuple[int, int]
    predecessor: str | None = None
    # The counts afterwards, in words, with their range.
    summary: str = ""
    # The lines before and after as a reader is told them, such as "0" and "2 to 4".
    support_figures: tuple[str, str] = ("", "")
    refutation_figures: tuple[str, str] = ("", "")


@dataclass(frozen=True, slots=True)
class NewDocument:
    """A document that an import would add. With no `word_count`, it has no text."""

    title: str
    authors: tuple[str, ...]
    word_count: int
    # If it has no authors: the sources that its rows name. They hold for those rows alone.
    quoted_sources: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class NewQuote:
    """The start of a quote that an import would add, and its document's title."""

    quote: str
    document: str | None
    state: QuoteState


@dataclass(frozen=True, slots=True)
class ImportPreview:
    """How many documents and quotes are new, and the first 20 of each; unverified quotes first."""

    document_count: int
    quote_count: int
    verified_count: int
    documents: tuple[NewDocument, ...]
    quotes: tuple[NewQuote, ...]


@dataclass(frozen=True, slots=True)
class ImportReport(Report):
    """A batch's report, with how the files were read."""

    columns: tuple[ColumnReading, ...] = ()
    datasets: tuple[DatasetChanges, ...] = ()
    documents: tuple[ImportedDocument, ...] = ()
    # In a sync or a dry run: the tables' claims, and any others that change. Where files bring
    # documents or notices, and no citations: the claims that change.
    claims: tuple[ClaimCounts, ...] = ()
    # The first 50 words in the tables' columns of stances, the unknown ones first.
    stances: tuple[StanceReading, ...] = ()
    # In a dry run.
    preview: ImportPreview | None = None

    def to_json(self) -> dict[str, object]:
        """The report as JSON values."""
        # slots=True makes a new class, which a bare super() does not know.
        values = Report.to_json(self)
        return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}

    @property
    def summary(self) -> str:
        """What it adds, in words. Edits and removals are told in rows, as in "1 row edited"."""
        if not any(each.changed or each.gone for each in self.datasets):
            return added_in_words(self.added)
        is_reread = any(each.code == "READ_AGAIN" for each in self.findings)
        rows = {
            "added": sum(each.added for each in self.datasets),
            "changed" if is_reread else "edited": sum(each.changed for each in self.datasets),
            "removed": sum(each.gone for each in self.datasets),
        }
        words = listed(
            [f"{counted(number, 'row')} {verb}" for verb, number in rows.items() if number]
        )
        others = {type: number for type, number in self.added.items() if type not in _OF_A_ROW}
        return f"{words}, which adds {added_in_words(others)}" if others else words
