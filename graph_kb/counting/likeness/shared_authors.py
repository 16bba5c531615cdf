"""Papers that may be reports of one study, because they share authors. They are one line anyway."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

from graph_kb.control.cancellation import stop_if_asked
from graph_kb.counting.evidence import Reading
from graph_kb.counting.likeness.rule import Matches
from graph_kb.model.policy import LikenessKind

# The papers of an author who has more are not compared: they may all be one study.
MOST_PAIRED = 150


class SharedAuthors:
    """Two papers are alike if they share two authors, or one's only author.

    They are not if both name studies. `person_of` gives one id for the spellings of a name.
    """

    def __init__(
        self,
        readings: Iterable[Reading],
        work_of: Callable[[str], str],
        person_of: Callable[[str], str],
    ) -> None:
        self._authors: dict[str, set[str]] = defaultdict(set)
        self._name_a_study: set[str] = set()
        for reading in readings:
            report = work_of(reading.report)
            self._authors[report].update(map(person_of, reading.authors))
            self._name_a_study.update([report] if reading.studies else ())
        self._reports: dict[str, list[str]] = defaultdict(list)
        for report, authors in sorted(self._authors.items()):
            for author in authors:
                self._reports[author].append(report)

    def matches(self) -> Iterator[Matches]:
        # The authors of a large team all have the same reports, so those are paired once.
        teams = {tuple(each) for each in self._reports.values() if len(each) <= MOST_PAIRED}
        pairs: set[tuple[str, str]] = set()
        for reports in teams:
            stop_if_asked()
            pairs.update(combinations(reports, 2))
        for pair in pairs:
            one, other = (self._authors[report] for report in pair)
            is_alike = len(shared := one & other) >= min(2, len(one), len(other))
            if is_alike and not self._name_a_study.issuperset(pair):
                yield Matches(LikenessKind.STUDY, pair[:1], pair[1:], authors=tuple(sorted(shared)))
        crowds = {
            tuple(each): by for by, each in sorted(self._reports.items()) if each[MOST_PAIRED:]
        }
        for reports, author in crowds.items():
            unnamed = [each for each in reports if each not in self._name_a_study]
            yield Matches(LikenessKind.STUDY, unnamed, reports, authors=(author,))
