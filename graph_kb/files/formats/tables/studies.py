"""Names the studies of a table's rows, from their labels, numbers and cohorts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from graph_kb.files.formats.contents import Row
from graph_kb.files.formats.tables.columns import Table
from graph_kb.files.formats.tables.grids import header_key
from graph_kb.files.formats.tables.guesses import counts_from_the_start
from graph_kb.files.formats.tables.identifiers import studies_in
from graph_kb.files.formats.tables.ties import Ties
from graph_kb.files.values.labels import (
    Label,
    label_in,
    number_in,
    several_studies,
    surname_of,
    surnames_in,
    year_in,
)
from graph_kb.files.values.names import Author
from graph_kb.model.content import stable_id
from graph_kb.model.dates import lenient_date
from graph_kb.text.identifiers import names_a_work
from graph_kb.text.kinds import is_first_hand, is_secondary
from graph_kb.text.lookups import name_words, one_line
from graph_kb.text.registries import trial_numbers

# A context may be a meeting, and "Davos 2020" is nobody's paper.
_ANY_ORIGIN = "context"
# Under these, a bare "Harbourton" is a place, and no first author.
_NO_AUTHORS = (_ANY_ORIGIN, "cohort", "cohorts", "cohortname")


@dataclass(eq=False)
class _Naming:
    """What one row's cells say of its study."""

    row: Row
    # Each study's cell, with its header.
    cells: list[tuple[str, str]]
    experiment: str | None
    # The row's own label, and where it stands.
    label: Label | None = None
    labelled: tuple[str, str] | None = None
    # Its first author and year, from a label or from columns of their own.
    paper: Label | None = None

    @property
    def samples(self) -> frozenset[str]:
        """The studies that it names besides its label."""
        return frozenset(cell for header, cell in self.cells if (header, cell) != self.labelled)


def name_studies(
    table: Table, rows: Mapping[Row, Mapping[str, str]], dataset: str, ties: Ties
) -> None:
    """Set each row's `context` and `studies`, and its authors and year where a label gives them."""
    namings = [_naming(table, row, cells) for row, cells in rows.items()]
    names = _Names(namings, " ".join(filter(None, (dataset, table.sheet))), table)
    first = table.header_of("context")
    for each in namings:
        row, is_signed = each.row, bool(each.row.sources)
        if label := each.label:
            row.sources = row.sources or ([] if _authors_of(row) else label.authors)
            row.date = row.date or lenient_date(label.year)
            row.label = label.full_name if names.is_whole_paper(each) and not is_signed else None
        named = list(names.of(each))
        for header, name in named:
            ties.add(header, row.line, [name.casefold()])
        # With no author, only a study lets a row count. A document's may be in another table.
        is_chosen = table.is_mapped("context") and row.document
        if row.context and (is_signed or is_chosen or header_key(first) == _ANY_ORIGIN):
            own = [name for header, name in named if header == first]
            if row.context not in own and len(studies_in(row.context)) == 1:
                row.context = next(iter(own), None)
            elif not set(studies_in(row.context)).issubset(own):
                row.context = None
        else:
            row.context = None
        row.studies = list(dict.fromkeys(name for _, name in named if name != row.context))
        if not (row.quote or row.text or row.document or row.label or named):
            # Rows that say nothing else would otherwise be one report.
            is_lettered = each.paper and each.paper.year[4:5].isalpha()
            lettered = each.paper.name if each.paper and is_lettered else None
            row.text = each.labelled[1] if each.labelled else lettered
    _tell_repeats_apart(list(rows))
    _unify_context_case(list(rows))


def _naming(table: Table, row: Row, cells: Mapping[str, str]) -> _Naming:
    columns = [(table.header_of("context"), row.context or "")]
    columns += zip(table.headers_of("studies"), cells.get("studies", "").split("\0"), strict=False)
    pieces = [(header, piece) for header, cell in columns for piece in studies_in(cell)]
    naming = _Naming(row, pieces, number_in(cells.get("experiment", "")))
    year = year_in(cells.get("date", "")) or year_in(cells.get("year", ""))
    source = one_line(cells.get("source", "").replace("\0", " "))
    if not _may_be_an_outlet(source, row) and (label := label_in(source)):
        naming.label, naming.labelled = label, (table.header_of("source"), source)
        row.sources = []
    authors = _authors_of(row)
    words = name_words(author.name for author in authors)
    cited = (
        [] if authors or row.quote else [(table.header_of("document"), cells.get("document", ""))]
    )
    for header, cell in () if naming.label else (*pieces, *cited):
        key, label = header_key(header), label_in(cell)
        if year and not label and (header, cell) in pieces and key not in _NO_AUTHORS:
            is_chosen = table.is_mapped_column(header)
            label = Label(names, year) if not is_chosen and (names := surnames_in(cell)) else None
        if label and key != _ANY_ORIGIN and (not authors or name_words(label.names[:1]) & words):
            naming.label, naming.labelled = label, (header, cell)
            break
        if not authors and key != _ANY_ORIGIN and " et al" in cell:
            row.sources = [Author(name) for name in surnames_in(cell)]
    if naming.label and (number := row.attributes.get("Covidence #")):
        # Covidence gives one label to unrelated papers, and tells them apart by its number.
        naming.label = naming.label._replace(rest=naming.label.rest or number)
    year = year or (str(row.date.year) if row.date else None)
    signed = (
        Label((surname_of(authors[0]),), year)
        if authors and year and (pieces or naming.experiment or year[4:])
        else None
    )
    naming.paper = naming.label or signed
    naming.experiment = naming.experiment or (naming.label.experiment if naming.label else None)
    return naming


def _may_be_an_outlet(source: str, row: Row) -> bool:
    """On a story, or on a page that is not known as a paper, "Radio 2000" names no study."""
    if is_secondary(row.kind or ""):
        return True
    page = row.document
    if not (page and page.url) or page.doi or " et al" in source:
        return False
    is_paper = any(is_first_hand(kind or "") for kind in (row.kind, page.kind))
    return not (is_paper or any(map(names_a_work, page.identifiers)))


def _authors_of(row: Row) -> list[Author]:
    return [*(row.document.authors if row.document else ()), *row.sources]


class _Names:
    """Spells each study. What one label or number means depends on the sheet's others."""

    def __init__(self, namings: list[_Naming], sheet: str, table: Table) -> None:
        self._sheet, self._table = sheet, table
        self._forms: dict[str, set[Label]] = defaultdict(set)
        self._parts: dict[str, set[object]] = defaultdict(set)
        self._numbers: dict[tuple[str, str | None], set[str]] = defaultdict(set)
        self._papers: dict[tuple[str, str], set[str | None]] = defaultdict(set)
        # For each label, the studies that its rows name in other columns.
        self._samples: dict[str, set[frozenset[str]]] = defaultdict(set)
        values = defaultdict(set)
        for each in namings:
            paper = each.paper.name if each.paper else None
            if label := each.label:
                self._forms[label.name].add(label)
                self._samples[label.name].update(filter(None, [each.samples]))
                self._parts[_without_letter(label)].add((label, each.experiment))
            for header, cell in each.cells:
                values[header].add(cell)
                if number := number_in(cell):
                    self._numbers[header, paper].add(number)
                    self._papers[header, number].add(paper)
        self._numbering = {header for header, own in values.items() if counts_from_the_start(own)}
        self._alone = {cell.casefold() for own in values.values() for cell in own}

    def is_whole_paper(self, naming: _Naming) -> bool:
        """Whether its label may stand for a paper. All rows of one document are one study."""
        label = naming.label
        if not (label and label.year[0].isdecimal()):
            return False
        return len(self._parts[_without_letter(label)]) == 1 and all(
            len(self._numbers.get((header, label.name), ())) < 2 for header in self._numbering
        )

    def of(self, naming: _Naming) -> Iterator[tuple[str, str]]:
        """Each of a row's studies, with the header of the column that names it."""
        numbered = [
            (header, self._numbered(header, number, naming))
            for header, cell in naming.cells
            if header in self._numbering and (number := number_in(cell))
        ]
        yield from numbered
        for header, cell in naming.cells:
            if (header, cell) == naming.labelled or (header in self._numbering and number_in(cell)):
                continue
            label = label_in(cell) if header_key(header) != _ANY_ORIGIN else None
            yield header, label.name if label and not label.rest else cell
            if not label:
                yield from ((header, each) for each in several_studies(cell, self._alone))
        if naming.labelled:
            yield from ((naming.labelled[0], each) for each in trial_numbers(naming.labelled[1]))
        # A second-hand report's own label says nothing of what it rests on.
        is_study = not numbered and not is_secondary(naming.row.kind or "")
        if is_study and (name := self._labelled(naming)):
            header = naming.labelled[0] if naming.labelled else self._table.header_of("experiment")
            yield header, name

    def _numbered(self, header: str, number: str, naming: _Naming) -> str:
        """A number means nothing outside its sheet. A paper's label does, and survives sorting."""
        paper = naming.paper.name if naming.paper else None
        is_one_to_one = len(self._papers[header, number]) == len(self._numbers[header, paper]) == 1
        name = paper if paper and is_one_to_one else f"{self._sheet} {header} no. {number}"
        return _with_experiment(name, naming.experiment)

    def _labelled(self, naming: _Naming) -> str | None:
        if not (label := naming.label):
            paper = naming.paper if naming.experiment else None
            return _with_experiment(paper.name, naming.experiment) if paper else None
        if naming.samples and len(self._samples[label.name]) > 1:
            return None
        forms = self._forms[label.name]
        if not naming.experiment and any(each.rest != label.rest for each in forms):
            # "(men)" and "(women)" may be arms or samples. Unnamed, they are counted as a range.
            header, cell = naming.labelled or ("", "")
            return cell if self._table.is_mapped_column(header) else None
        # "Fox & Gray 2010" and "Fox et al. 2010" in one sheet are two papers.
        has_namesake = any(each.names != label.names for each in forms)
        return _with_experiment(label.full_name if has_namesake else label.name, naming.experiment)


def _with_experiment(name: str, experiment: str | None) -> str:
    # A sheet that takes one study from a paper seldom numbers it, so the first has the bare name.
    return name if experiment in (None, "1") else f"{name}, experiment {experiment}"


def _without_letter(label: Label) -> str:
    return f"{label.names[0]} {label.year[:4]}"


def _tell_repeats_apart(rows: list[Row]) -> None:
    """Rows with only an author and a year in common may be two trials, so each is its own report.

    The engine then takes them as perhaps one study, and gives a range.
    """
    repeats: dict[object, list[tuple[Row, str]]] = defaultdict(list)
    for row in rows:
        names = (row.quote, row.text, row.document, row.label, row.context, row.studies)
        if row.sources and row.date and not any(names):
            # By what it says and not by its place, so that deleting one row renames no other.
            mark = row.key or stable_id("", *map(str, sorted(row.attributes.items())))[:6]
            name = f"{surname_of(row.sources[0])} {row.date.year} ({mark})"
            repeats[row.claim, row.claim_id, tuple(row.sources), row.date].append((row, name))
    for same in repeats.values():
        for row, name in same if len({name for _, name in same}) > 1 else ():
            row.text = name


def _unify_context_case(rows: list[Row]) -> None:
    """Give contexts that differ only in letter case one spelling, so they are one origin."""
    contexts = sorted({row.context for row in rows if row.context}, reverse=True)
    spellings = {context.casefold(): context for context in contexts}
    for row in rows:
        row.context = row.context and spellings[row.context.casefold()]
