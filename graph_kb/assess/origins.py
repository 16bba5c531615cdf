"""The origins that one record carries. Two lines that share an origin are not independent."""

import hashlib
import re
import unicodedata
from typing import Literal, TypeAlias

from graph_kb.assess.evidence import Examiner, Work

OriginKind: TypeAlias = Literal["source", "document", "evidence", "context", "text", "wording"]
Origin: TypeAlias = tuple[OriginKind, str]

_CJK = "\u2e80-\u2fdf\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_WORD = re.compile(f"[{_CJK}]|[^ {_CJK}]+")


class _WordCharacters(dict[int, str]):
    """For `translate`: apostrophes and invisible marks vanish; other punctuation parts words."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)
        if char in "'’‘ʼ" or category == "Cf":
            self[code] = ""
        else:
            self[code] = char if category[0] in "LNM" else " "
        return self[code]


_WORD_CHARACTERS = _WordCharacters()
_INNER_MARKS = re.compile(r"(?<=\w)(?:[-‐]\s*\n\s*|[-‐.,](?=\w))")


def words_of(text: str) -> list[str]:
    """NFKC, case folded, without punctuation. Each CJK character is a word."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold().translate(_WORD_CHARACTERS))


def _word_runs(quote: str, length: int) -> set[str]:
    # An editor may turn "long-term" into "long term", or "U.S." into "US": read it both ways.
    joined = _INNER_MARKS.sub("", quote)
    readings = map(words_of, {quote, joined})
    return {
        " ".join(words[start : start + length])
        for words in readings
        for start in range(len(words) - length + 1)
    }


class Origins:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner = examiner
        self._facts = facts = examiner.facts
        self._of_record: dict[str, frozenset[Origin]] = {}
        self._of_work: dict[str, list[Origin]] = {}
        # The least id speaks for a merged origin, whatever the order of the merges.
        self._merged = {id: min(group) for group in facts.aliases.groups() for id in group}

    def of(self, evidence: str) -> frozenset[Origin]:
        """A record's own origins. Those of a cited record are the union over its lineage."""
        if evidence not in self._of_record:
            reading = self._examiner.heritage(evidence).reading
            record = reading.record
            origins: list[Origin] = [("evidence", evidence), *map(self.named, reading.sources)]
            if reading.work:
                origins += self._work(reading.work)
            if record.context:
                origins.append(("context", record.context))
            if record.quote:
                runs = _word_runs(record.quote, self._facts.policy.verbatim_words)
                origins += [("wording", run) for run in runs]
            self._of_record[evidence] = frozenset(origins)
        return self._of_record[evidence]

    def named(self, id: str) -> Origin:
        """The origin that a source, or a document's first version, stands for."""
        id = self._merged.get(id, id)
        return ("source" if self._facts.entries[id].record.type == "source" else "document"), id

    def _work(self, work: Work) -> list[Origin]:
        first = work.versions[0].id
        if first not in self._of_work:
            origins = self._of_work[first] = [self.named(first)]
            for version in work.versions:
                if version.text:
                    origins.append(("text", hashlib.sha256(version.text.encode()).hexdigest()))
                if version.context:
                    origins.append(("context", version.context))
        return self._of_work[first]
