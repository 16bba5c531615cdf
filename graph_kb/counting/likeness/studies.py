"""Reports whose studies have names that may be one study's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from graph_kb.algorithms.linking import Key, Link
from graph_kb.counting.evidence import Reading
from graph_kb.counting.facts import Facts
from graph_kb.counting.likeness.rule import Candidates, LikenessRule, Match, Matches
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.presentation.labels import label_of, quoted
from graph_kb.text.cohorts import cohorts_in
from graph_kb.text.phrases import counted
from graph_kb.text.registries import trial_numbers
from graph_kb.text.studies import study_keys
from graph_kb.text.study_names import StudyName, cohort_name, study_names


class AlikeStudies(LikenessRule):
    """By names, for every count. `shared_authors` adds the pairs that bear on studies alone."""

    kind = LikenessKind.STUDY
    title = "Perhaps one study"
    answers = "One study", "Different studies"
    is_always_listed = False

    def matches(self, among: Candidates) -> Iterator[Matches]:
        stated: dict[str, set[str]] = defaultdict(set)
        # For each base: its readings, each with the text that has it, and the reports with that.
        filed: dict[str, dict[tuple[StudyName, str], set[str]]] = defaultdict(dict)
        samples: dict[str, set[frozenset[str]]] = defaultdict(set)
        for reading in among.readings:
            samples[reading.report].add(frozenset(reading.studies))
        for reading in among.readings:
            # Where a paper's records name different studies, each is compared on its own.
            id = reading.record.id if len(samples[reading.report]) > 1 else reading.report
            for name, text in _names(reading):
                filed[name.base].setdefault((name, text), set()).add(id)
            stated[id].update(reading.studies)
        _add_stated_acronyms(filed)
        for spellings in filed.values():
            for (_, text), reports in sorted(spellings.items()):
                if text in cohorts_in(text):
                    yield from self._between(reports, reports, stated, text, text)
            for (one, first), (other, second) in combinations(sorted(spellings.items()), 2):
                if one[0].fits(other[0]) and one[1] != other[1]:
                    yield from self._between(first, second, stated, one[1], other[1])

    def _between(
        self, first: set[str], second: set[str], stated: dict[str, set[str]], *names: str
    ) -> Iterator[Matches]:
        """The reports that state the same studies are compared as one."""
        sides: list[dict[frozenset[str], list[str]]] = [defaultdict(list), defaultdict(list)]
        for side, reports in zip(sides, (first, second), strict=True):
            for id in reports:
                side[frozenset(stated[id])].append(id)
            tied = (ids for studies, ids in side.items() if studies and ids[1:])
            yield from (Matches(self.kind, ids, ids, names=names, are_tied=True) for ids in tied)
        for (one, ones), (other, others) in product(sides[0].items(), sides[1].items()):
            if not _is_settled_by_records(one, other):
                yield Matches(self.kind, ones, others, names=names)

    def links(self, among: Candidates) -> Iterator[Link]:
        for name, text in (each for reading in among.readings for each in _names(reading)):
            yield from (Key((self.kind, each.base)) for each in (name, *study_names(text)))

    @staticmethod
    def reason(facts: Facts, match: Match, one: str, other: str) -> str:
        return f"{one} and {other} {AlikeStudies.shared_by_group(facts, match)}."

    @staticmethod
    def shared_by_group(facts: Facts, match: Match) -> str:
        if match.authors:
            only = label_of(facts.record(match.authors[0]))
            shared = counted(len(match.authors), "author")
            shared = shared if match.authors[1:] else f"the author {quoted(only)}"
            return f"share {shared}, and may be reports of one study"
        names = " and ".join(map(quoted, dict.fromkeys(match.names)))
        return f"may be reports of one study, since they name {names}"

    @staticmethod
    def method(policy: Policy) -> str:
        return "compatible names of studies, or a well-known cohort in their titles"

    @classmethod
    def line_label(cls, labels: Sequence[str]) -> str:
        return "a study (alike)"


def _names(reading: Reading) -> Iterator[tuple[StudyName, str]]:
    for text in reading.studies:
        yield from ((name, text) for name in study_names(text))
    for copy in reading.work.copies if reading.work else ():
        yield from ((cohort_name(each), each) for each in cohorts_in(copy.title or ""))


def _add_stated_acronyms(filed: dict[str, dict[tuple[StudyName, str], set[str]]]) -> None:
    """Where one report gives a name with its acronym, each of the two stands for the other."""
    for base, spellings in list(filed.items()):
        texts = {text for name, text in spellings if not name.is_guessed and "(" in text}
        others = {n.base for text in texts for n in study_names(text) if not n.is_guessed} - {base}
        for other, ((name, text), reports) in product(others, list(spellings.items())):
            filed[other].setdefault((name._replace(base=other), text), reports)


def _is_settled_by_records(one: frozenset[str], other: frozenset[str]) -> bool:
    """Whether two reports name one study, or two registered trials."""
    first, second = ({key for text in texts for key in study_keys(text)} for texts in (one, other))
    are_registered = all(any(map(trial_numbers, texts)) for texts in (one, other))
    return are_registered or not first.isdisjoint(second)
