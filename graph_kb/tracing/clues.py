"""The attributions around a report's passage, weighed by how likely each names its origin."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from graph_kb.counting.evidence import Reading
from graph_kb.counting.facts import Facts
from graph_kb.model.content import Document
from graph_kb.text.attributions import Attribution, attributions_in
from graph_kb.text.quotes import Span
from graph_kb.text.runs import runs_in, words_of
from graph_kb.text.sentences import sentence_spans
from graph_kb.tracing.results import Clue, ClueKind

# In characters. Further away, a long document is about something else.
_NEAR, _REACH = 400, 10_000
_AROUND = 200
# Someone who only "said" something may be commenting on a story that came from elsewhere.
_CUE_WEIGHTS = {"first reported": 2.0, "said": 0.4, "told": 0.5, "link": 0.5}
_QUOTATION = re.compile(r'“([^“”\n]{20,2000})”|"([^\s"][^"\n]{19,2000})"')
_QUOTED_WORDS = 7
_MENTION_WEIGHT = 0.2


class ReportText(NamedTuple):
    """A report's text, and its cited passage there. Without a document, they are one."""

    text: str
    passage: Span | None
    is_document: bool = True

    @classmethod
    def of(cls, facts: Facts, reading: Reading) -> "ReportText":
        record = reading.record
        if record.document and (text := facts.get(record.document, Document).text):
            return cls(text, reading.span)
        own = record.quote or record.text or ""
        return cls(own, (0, len(own)), False)

    @property
    def reach(self) -> Span:
        start, end = self.passage or (0, 0)
        return max(0, start - _REACH), end + _REACH

    def clue(
        self, kind: ClueKind, name: str, sentence: Span, marked: Span, note: str, weight: float = 0
    ) -> Clue:
        start, end = max(sentence[0], marked[0] - _AROUND), min(sentence[1], marked[1] + _AROUND)
        within = marked[0] - start, marked[1] - start
        clue = Clue(kind, name, self.text[start:end], marked=within, note=note, weight=weight)
        return replace(clue, start=start, end=end) if self.is_document else clue

    def mention(self, name: str, spellings: re.Pattern[str]) -> Clue | None:
        """The first place that has a name, for a report in which no rule reads it as a source."""
        if not (found := spellings.search(self.text, *self.reach)):
            return None
        at = max(0, found.start() - _AROUND)
        around = [
            (at + a, at + b) for a, b in sentence_spans(self.text[at : found.end() + _AROUND])
        ]
        start = max((a for a, _ in around if a <= found.start()), default=found.start())
        end = min((b for _, b in around if b >= found.end()), default=found.end())
        note = "mentions the name"
        return self.clue("mentions", name, (start, end), found.span(), note, _MENTION_WEIGHT)

    def quotations(self) -> Iterator[tuple[str, Span]]:
        """Each run of words between quotation marks, with the span of its quotation."""
        for found in _QUOTATION.finditer(self.text, *self.reach):
            yield from ((run, found.span()) for run in runs_in(words_of(found[0]), _QUOTED_WORDS))


def pattern_of(spellings: Iterable[str]) -> re.Pattern[str]:
    """Matches any of these names as whole words, the longest first."""
    names = sorted({each.removeprefix("The ") for each in spellings}, key=lambda n: (-len(n), n))
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")


class ClueReader:
    """Reads each text once, however many reports quote it."""

    def __init__(self) -> None:
        self._attributions = cache(attributions_in)

    def clues(self, wording: ReportText) -> list[Clue]:
        """The best attribution to each name, the likeliest first."""
        found = self._attributions(wording.text)
        first, last = (bisect_left(found, at, key=lambda each: each.start) for at in wording.reach)
        best: dict[str, Clue] = {}
        for clue in sorted(
            (_weighed(wording, each) for each in found[first:last]), key=lambda c: -c.weight
        ):
            best.setdefault(clue.name, clue)
        return list(best.values())


def _weighed(wording: ReportText, found: Attribution) -> Clue:
    start, end = wording.passage or (0, 0)
    gap = max(found.sentence[0] - end, start - found.sentence[1])
    if wording.passage and gap < 0:
        note, weight = "in the cited passage", 3.0
    elif gap < _NEAR:
        note, weight = "near the cited passage" if wording.passage else "near the start", 1.5
    else:
        note, weight = "elsewhere in the text", 1.0
    weight *= _CUE_WEIGHTS.get(found.cue, 1.0)
    kind: ClueKind = "names" if found.name else "own"
    return wording.clue(kind, found.name, found.sentence, (found.start, found.end), note, weight)
