"""How far a claim's reviews include the same studies: the corrected covered area."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

from graph_kb.analysis.questions.naming import short_name
from graph_kb.analysis.questions.subsets import ClaimReports, note
from graph_kb.counting.keys import ROW_KEY
from graph_kb.model.content import Citation
from graph_kb.presentation.labels import label_of
from graph_kb.presentation.table import Table, Tabular, table_of
from graph_kb.text.phrases import counted

_IMPOSSIBLE = "impossible"
_MOST_PAIRS = 50_000


@dataclass(frozen=True, slots=True)
class IncludingReview:
    """Cited evidence that has parents: the studies that it includes, and those it could not."""

    evidence: str
    label: str
    year: int | None
    studies: Sequence[str]
    impossible: Sequence[str]


@dataclass(frozen=True, slots=True)
class ReviewPair:
    """Two reviews, by their evidence's ids, and the studies in both and in either."""

    one: str
    other: str
    shared_count: int
    study_count: int
    corrected_covered_area: float | None


@dataclass(frozen=True, slots=True, repr=False)
class Overlap(Tabular):
    """How far a claim's reviews include the same studies.

    `corrected_covered_area` is from 0 to 1, or None where no study could be in two reviews.
    """

    claim: str
    review_count: int
    study_count: int
    inclusion_count: int
    impossible_count: int
    corrected_covered_area: float | None
    # In order of year.
    reviews: Sequence[IncludingReview]
    pairs: Sequence[ReviewPair]
    notes: Sequence[str]

    def table(self) -> Table:
        """One row for all the reviews together, and then one a pair."""
        columns = ("review", "other_review", "reviews", "studies", "inclusions")
        ids = ("review_id", "other_review_id")
        sizes = self.review_count, self.study_count, self.inclusion_count
        rows: list[Sequence[object]] = [
            ("All reviews", None, *sizes, self.corrected_covered_area, None, None)
        ]
        names = {review.evidence: review.label for review in self.reviews}
        for p in self.pairs:
            sizes = 2, p.study_count, p.study_count + p.shared_count
            area = p.corrected_covered_area
            rows.append((names[p.one], names[p.other], *sizes, area, p.one, p.other))
        return table_of("overlap", (*columns, "corrected_covered_area", *ids), rows, self.notes)

    def summary(self) -> Table:
        """The pairs that share a study, the most alike first."""
        names = {review.evidence: review.label for review in self.reviews}
        rows = [
            (
                *(names[p.one], names[p.other], p.shared_count, p.study_count),
                _percent(p.corrected_covered_area),
            )
            for p in sorted(self.pairs, key=lambda pair: -(pair.corrected_covered_area or 0))
            if p.shared_count
        ]
        headline = (
            f"{counted(self.inclusion_count, 'inclusion')} of "
            f"{counted(self.study_count, 'study', 'studies')} in "
            f"{counted(self.review_count, 'review')}: the corrected covered area is "
            f"{_percent(self.corrected_covered_area)}."
        )
        if apart := len(self.pairs) - len(rows):
            headline += f" Pairs that share no study, and are not shown: {apart:,}."
        columns = ("Review", "Other review", "In both", "In either", "Area")
        return table_of("overlap", columns, rows, self.notes, headline)


def overlap(reports: ClaimReports) -> Overlap:
    facts = reports.facts
    derived = [each for each in reports.every if facts.parents(each.evidence)]
    included = {
        each.evidence: {_newest_form(reports, id) for id in facts.parents(each.evidence)}
        for each in derived
    }
    studies: set[str] = set().union(*included.values())
    impossible, unknown = _impossible_cells(reports, derived, studies)
    dates = {each.evidence: reports.date(each) for each in derived}
    reviews = [
        IncludingReview(
            id,
            short_name(reports.resolver, id),
            date.year if (date := dates[id]) else None,
            sorted(own),
            sorted(impossible[id] - own),
        )
        for id, own in included.items()
    ]
    reviews.sort(key=lambda each: (each.year is None, each.year, each.label, each.evidence))
    pairs = [pair_of(*two) for two in islice(combinations(reviews, 2), _MOST_PAIRS)]
    inclusions, marked = sum(map(len, included.values())), sum(len(r.impossible) for r in reviews)
    withdrawn = {each.evidence for each in derived if reports.is_withdrawn(each)}
    unpaired = len(reviews) * (len(reviews) - 1) // 2 - len(pairs)
    notes = [
        *([] if derived else ["No cited evidence derives from other evidence: it has no reviews."]),
        *note(len(withdrawn), "retracted review", "Kept, since they are still cited: {}."),
        *reports.retracted_note(),
        *note(unpaired, "pair", "In the whole, but not listed: {}."),
        *note(unknown, "cell", "Marked impossible, but of no included study, and so ignored: {}."),
        *_notes_on_studies(reports, studies),
    ]
    area = _area(inclusions, len(studies), len(reviews), marked)
    sizes = len(reviews), len(studies), inclusions, marked
    return Overlap(reports.claim, *sizes, area, reviews, pairs, notes)


def _area(inclusions: int, studies: int, reviews: int, impossible: int) -> float | None:
    possible = studies * reviews - studies - impossible
    return (inclusions - studies) / possible if possible > 0 else None


def _percent(area: float | None) -> str:
    return "undefined" if area is None else f"{area:.1%}"


def pair_of(one: IncludingReview, other: IncludingReview) -> ReviewPair:
    either = {*one.studies, *other.studies}
    inclusions = len(one.studies) + len(other.studies)
    impossible = len(either.intersection([*one.impossible, *other.impossible]))
    area = _area(inclusions, len(either), 2, impossible)
    return ReviewPair(one.evidence, other.evidence, inclusions - len(either), len(either), area)


def _newest_form(reports: ClaimReports, id: str) -> str:
    """The latest form of a piece of evidence, so that an edited row counts as one study."""
    facts = reports.facts
    later = facts.successors(id) if facts.successor(id) else ()
    return next((each for each in later if not facts.successor(each)), id)


def _impossible_cells(
    reports: ClaimReports, reviews: Sequence[Citation], studies: Collection[str]
) -> tuple[dict[str, set[str]], int]:
    """The studies that each review could not have included, and how many names fit no study."""
    named: dict[str, set[str]] = {}
    for study in studies:
        for name in _names(reports, study):
            named.setdefault(name.casefold(), set()).add(study)
    # A row's key is the most exact name, so it goes before any other that is spelt the same.
    keyed: dict[str, set[str]] = {}
    for citation in reports.every:
        if citation.evidence in studies and (key := reports.attributes(citation).get(ROW_KEY)):
            keyed.setdefault(str(key).casefold(), set()).add(citation.evidence)
    named |= keyed
    cells: dict[str, set[str]] = {each.evidence: set() for each in reviews}
    unknown = 0
    for review in reviews:
        for name in _listed(reports.attributes(review).get(_IMPOSSIBLE)):
            if len(found := named.get(name.casefold(), ())) == 1:
                cells[review.evidence].update(found)
            else:
                unknown += 1
    return cells, unknown


def _names(reports: ClaimReports, study: str) -> Iterator[str]:
    """What a matrix may call a study: the id or name of its evidence, document or one source."""
    reading = reports.resolver.lineage(study).reading
    only_source = reading.sources if len(reading.sources) == 1 else ()
    for id in filter(None, (study, reading.record.document, *only_source)):
        yield from (id, label_of(reports.facts.record(id)))


def _listed(value: object) -> list[str]:
    if value is None:
        return []
    try:
        names = json.loads(str(value))
    except (ValueError, RecursionError):
        names = None
    return list(map(str, names)) if isinstance(names, list) else [str(value)]


def _notes_on_studies(reports: ClaimReports, studies: Collection[str]) -> list[str]:
    resolver = reports.resolver
    readings = [resolver.lineage(id).reading for id in studies]
    documents = filter(None, (each.record.document for each in readings))
    works = Counter(map(resolver.identities.group_of, documents))
    repeated = sum(count for count in works.values() if count > 1)
    withdrawn = sum(bool(each.withdrawn_by) for each in readings)
    return [
        *note(
            withdrawn,
            "retracted study",
            "Kept, since reviews include them: {}.",
            "retracted studies",
        ),
        *note(repeated, "study", "Counted apart, though they share a document: {}.", "studies"),
    ]
