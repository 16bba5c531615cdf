"""Documents that share much of their wording, or one of which holds a quote from the other."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from graph_kb.algorithms.linking import Link, Numbers
from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.counting.likeness.rule import Candidates, LikenessRule, Match, Matches
from graph_kb.model.actions import Amend
from graph_kb.model.content import Document, Evidence
from graph_kb.model.policy import LikenessKind, Policy
from graph_kb.presentation.labels import quoted
from graph_kb.text.fingerprints import (
    STORED_RUN_WORDS,
    fingerprint_of,
    longest_shared_passage,
    quote_fingerprint,
    runs_of,
)

# A shorter passage, such as a licence or one quoted sentence, does not make a text a copy,
# unless the text is so short that the passage is a third of it.
LEAST_SHARED_WORDS = 40
LEAST_SHARE_OF_A_SHORT_TEXT = 1 / 3


class Copies(LikenessRule):
    """Compares texts through an index of the runs of words that occur more than once."""

    kind = LikenessKind.COPY
    title = "Copied wording"
    answers = "A copy", "A coincidence"
    shares_wording = True

    def __init__(self, facts: Facts, identities: Identities) -> None:
        super().__init__(facts, identities)
        self._run_words = facts.policy.verbatim_words
        self._runs: dict[str, Sequence[int]] = {}

    def matches(self, among: Candidates) -> Iterator[Matches]:
        """The copies among these works, and the quotes of this evidence that they hold."""
        works, evidence = among.works, [each.record for each in among.readings]
        documents = [
            d.id for work in sorted(works) for d in self.identities.documents(work) if d.text
        ]
        if not documents:
            return
        # A quote is only looked for in other works than its own.
        with_text = set(map(self.identities.group_of, documents))
        quotes = {
            each.id: runs_of(quote_fingerprint(each.quote, self._run_words))
            for each in evidence
            if each.quote
            and with_text != {each.document and self.identities.group_of(each.document)}
        }
        if len(with_text) < 2 and not any(quotes.values()):
            return
        runs = {id: self._runs_of(id) for id in documents}
        holders = _holders(runs, {run for own in quotes.values() for run in own})
        yield from self._copies(runs, holders)
        for each in evidence:
            if holding := set().union(*(holders.get(run, ()) for run in quotes.get(each.id, ()))):
                yield Matches(self.kind, [each.document or each.id], holding, through=each.id)

    def links(self, among: Candidates) -> Iterator[Link]:
        for document in (d for work in among.works for d in self.identities.documents(work)):
            if document.text:
                runs = self._runs_of(document.id)
                yield Numbers(runs, self._runs_needed(len(runs)))
        for quote in filter(None, (each.record.quote for each in among.readings)):
            yield Numbers(runs_of(quote_fingerprint(quote, self._run_words)), 1)

    def _runs_needed(self, runs: int) -> float:
        """How many of a text's runs a longer text must have, for it to be a copy."""
        least_runs = max(1, LEAST_SHARED_WORDS - self._run_words + 1)
        floor = min(least_runs, LEAST_SHARE_OF_A_SHORT_TEXT * runs)
        return max(floor, self.facts.policy.copy_share * runs)

    @staticmethod
    def reason(facts: Facts, match: Match, one: str, other: str) -> str:
        quote = facts.get(match.through, Evidence).quote if match.through else None
        own = quote or facts.get(match.one, Document).text or ""
        theirs = facts.get(match.other, Document).text or ""
        passage = quoted(longest_shared_passage(own, theirs, facts.policy.verbatim_words) or own)
        if match.share is not None:
            return f"{match.share:.0%} of the wording of {one} is in {other}, such as {passage}."
        subject = "A quote" if match.through == match.one else f"A quote from {one}"
        return f"{subject} is also in the text of {other}: {passage}."

    @staticmethod
    def shared_by_group(facts: Facts, match: Match) -> str:
        return "share much of their wording, or a quoted passage"

    @staticmethod
    def method(policy: Policy) -> str:
        share = f"{100 * policy.copy_share:g}%"
        return f"copied wording (at least {share} of the shorter text, or a quoted passage)"

    def _copies(
        self, runs: Mapping[str, Sequence[int]], holders: Mapping[int, Sequence[str]]
    ) -> Iterator[Matches]:
        # A passage's runs have the same holders, so each set of holders is gone through once.
        passages: dict[str, list[tuple[Sequence[str], int]]] = defaultdict(list)
        for ids, length in Counter(tuple(ids) for ids in holders.values() if len(ids) > 1).items():
            for id in ids:
                passages[id].append((ids, length))
        for id, own in passages.items():
            needed = self._runs_needed(len(runs[id]))
            if sum(length for _, length in own) < needed:
                continue
            shared: dict[str, int] = defaultdict(int)
            for sharing, length in own:
                for other in sharing:
                    shared[other] += length
            longer: dict[int, list[str]] = defaultdict(list)
            for other, count in shared.items():
                if count >= needed and (len(runs[id]), id) < (len(runs[other]), other):
                    longer[count].append(other)
            for count, others in longer.items():
                yield Matches(self.kind, [id], others, share=count / len(runs[id]))

    def _runs_of(self, document: str) -> Sequence[int]:
        if document not in self._runs:
            entry = self.facts.text_entry(document)
            assert entry
            stored = self._stored.get(entry.record.id)
            text = getattr(entry.record, "text", "")
            self._runs[document] = runs_of(stored or fingerprint_of(text, self._run_words))
        return self._runs[document]

    @cached_property
    def _stored(self) -> Mapping[str, bytes]:
        """The stored fingerprints of the loaded texts, if runs have the default length."""
        facts = self.facts
        if not facts.fingerprints or self._run_words != STORED_RUN_WORDS:
            return {}
        records = (entry.record for entry in facts.entries.values())
        return facts.fingerprints(
            [r.id for r in records if isinstance(r, Document | Amend) and r.text]
        )


def _holders(runs: Mapping[str, Sequence[int]], in_quotes: set[int]) -> dict[int, list[str]]:
    """The documents that hold each run, for the runs that are quoted or are in two texts."""
    # Imported here, since it takes longer to import than a small write takes.
    import numpy

    arrays = {id: numpy.asarray(own, numpy.uint64) for id, own in runs.items()}
    every = numpy.concatenate([*arrays.values(), numpy.fromiter(in_quotes, numpy.uint64)])
    every.sort()
    wanted = every[1:][every[1:] == every[:-1]]
    # A table of the wanted hashes' low bits rules out nearly every other run in one step.
    low_bits = numpy.uint64(2 ** min(len(wanted).bit_length() + 5, 26) - 1)
    is_possible = numpy.zeros(int(low_bits) + 1, bool)
    is_possible[wanted & low_bits] = True
    is_wanted = set(wanted.tolist()).__contains__
    holders: dict[int, list[str]] = defaultdict(list)
    for id, own in arrays.items():
        for run in filter(is_wanted, own[is_possible[own & low_bits]].tolist()):
            holders[run].append(id)
    return holders
