"""Who said a quote, in a document with speakers: whose turn it is in, and who said it first."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice, takewhile
from typing import TYPE_CHECKING, NamedTuple

from graph_kb.counting.facts import Facts
from graph_kb.counting.identities import Identities
from graph_kb.model.content import Document, Evidence, Source, Unit, sources_of_units
from graph_kb.text.boundaries import splits_a_word
from graph_kb.text.lookups import name_key
from graph_kb.text.quotes import MOST_CANDIDATES, Span, occurrences
from graph_kb.text.sentences import sentence_spans

# In an export of several conversations, the label 2.1 starts the second.
_CONVERSATION = re.compile(r"\d+(?=\.\d+$)")
_ALL = "all"

if TYPE_CHECKING:
    from graph_kb.text.repeats import Sentence


class Place(NamedTuple):
    """Where a quote lies. If `is_ambiguous`, it has the units of all who may have said it."""

    span: Span
    units: Sequence[Unit]
    is_ambiguous: bool = False


class Speakers:
    """Tells in whose message a quote lies, in one document that has a text."""

    def __init__(self, facts: Facts, identities: Identities, document: Document) -> None:
        self._facts, self._identities = facts, identities
        self._text = document.text or ""
        self._units = sorted(document.units, key=lambda unit: unit.start)
        self._furthest_ends = list(accumulate((unit.end for unit in self._units), max))
        self._speakers = document.unit_sources

    def place_of(self, evidence: Evidence, first: Span) -> Place:
        """The place that a quote's offsets or its speaker choose. `first` is where it was found."""
        quote = evidence.quote
        if len(self._speakers) < 2 or evidence.start is not None or quote is None:
            return Place(first, self.units_at(first))
        spans = islice(occurrences(quote, self._text), MOST_CANDIDATES)
        places: dict[frozenset[str], Place] = {}
        for span in (first, *(s for s in spans if not splits_a_word(self._text, s, quote))):
            units = self.units_at(span)
            speakers = frozenset(map(self._identities.group_of, sources_of_units(units)))
            places.setdefault(speakers, Place(span, units))
        named = {key for id in evidence.sources for key in self._keys_of(id)}
        chosen = [
            place
            for place in places.values()
            if any(named & self._keys_of(id) for id in sources_of_units(place.units))
        ] or list(places.values())
        if len(chosen) == 1:
            return chosen[0]
        return Place(chosen[0].span, [unit for each in chosen for unit in each.units], True)

    def units_at(self, span: Span) -> list[Unit]:
        """The units that a span lies in, found by bisection, since a chat may have very many."""
        first = bisect_right(self._furthest_ends, span[0])
        last = bisect_left(self._units, span[1], key=lambda unit: unit.start)
        return [unit for unit in self._units[first:last] if span[0] < unit.end]

    def _keys_of(self, source: str) -> set[object]:
        """A sheet's "assistant" is another record than the transcript's, so names count too."""
        name = name_key(self._facts.get(source, Source).name or source)
        return {self._identities.group_of(source), ("name", name)}


@dataclass(eq=False)
class Turn:
    """A transcript's message, or a turn that was added to a conversation."""

    # The document that holds it, and its place there.
    document: str
    start: int
    text: str
    speakers: frozenset[str]
    is_assistants: bool
    # Such as "message 4".
    reference: str
    run_words: int

    @cached_property
    def sentences(self) -> list[tuple[Span, "Sentence"]]:
        """Each with its span in the document."""
        return [
            (
                (self.start + start, self.start + end),
                _sentence(self.text[start:end], self.run_words),
            )
            for start, end in sentence_spans(self.text)
        ]


class Conversations:
    """Tells who said something first, in transcripts and in conversations that grow by turns."""

    def __init__(self, facts: Facts, identities: Identities, is_ai: Callable[[str], bool]) -> None:
        self._facts, self._identities, self._is_ai = facts, identities, is_ai
        self._known: dict[str, dict[str, list[Turn]]] = {}

    def repeated_turn(self, document: str, span: Span, units: Sequence[Unit]) -> Turn | None:
        """The assistant's earlier turn that a passage repeats, unless its speaker said it first."""
        facts = self._facts
        if conversation := facts.conversation_of(document):
            first = facts.versions(document)[0]
            turns = self._turns(facts.versions(conversation)[-1]).get(_ALL, [])
            earlier = list(takewhile(lambda turn: turn.document != first, turns))
            own = [self._added(document, len(earlier) + 1)]
        else:
            turns = self._turns(document).get(_number_of(units[0]), [])
            earlier = list(takewhile(lambda turn: turn.start < units[0].start, turns))
            own = [self._message(facts.get(document, Document), unit) for unit in units]
        if not any(turn.is_assistants for turn in earlier):
            return None
        text = facts.get(document, Document).text or ""
        said = [text[slice(*span)]]
        # The quote may be a few words out of a sentence that was copied.
        said += [
            sentence.text
            for turn in own
            for (start, end), sentence in turn.sentences
            if start < span[1] and span[0] < end
        ]
        speakers = frozenset(speaker for turn in own for speaker in turn.speakers)
        named = sources_of_units(units) or facts.get(document, Document).sources
        name = (facts.get(named[0], Source).name or named[0]).strip() if named else None
        sentences = (_sentence(each, facts.policy.verbatim_words, name) for each in said)
        firsts = (_first_to_say(sentence, earlier, speakers) for sentence in sentences)
        return next((turn for turn in firsts if turn and turn.is_assistants), None)

    def _turns(self, id: str) -> dict[str, list[Turn]]:
        """A document's messages by conversation, and under `_ALL` with the turns added to it."""
        if id not in self._known:
            document = self._facts.get(id, Document)
            found = self._known[id] = defaultdict(list)
            for unit in sorted(document.units, key=lambda unit: unit.start):
                found[_number_of(unit)].append(message := self._message(document, unit))
                found[_ALL].append(message)
            for entry in self._facts.turns_of(id):
                found[_ALL].append(self._added(entry.record.id, len(found[_ALL]) + 1))
        return self._known[id]

    def _message(self, document: Document, unit: Unit) -> Turn:
        text = (document.text or "")[unit.start : unit.end]
        return self._turn(document.id, unit.start, text, unit.sources, unit.reference)

    def _added(self, id: str, number: int) -> Turn:
        document = self._facts.get(id, Document)
        turn = self._turn(id, 0, document.text or "", document.sources, f"turn {number}")
        # A turn that an AI supplies is its own words, whomever it names as the speaker.
        turn.is_assistants |= self._facts.written_by_ai(id)
        return turn

    def _turn(self, id: str, start: int, text: str, sources: Sequence[str], name: str) -> Turn:
        speakers, is_ai = map(self._identities.group_of, sources), any(map(self._is_ai, sources))
        run_words = self._facts.policy.verbatim_words
        return Turn(id, start, text, frozenset(speakers), is_ai, name, run_words)


def _sentence(text: str, run_words: int, speaker: str | None = None) -> "Sentence":
    # The stemmer and the patterns of English are slow to load, and only conversations need them.
    from graph_kb.text.repeats import Sentence

    return Sentence(text, run_words, speaker)


def _first_to_say(sentence: "Sentence", turns: list[Turn], speakers: frozenset[str]) -> Turn | None:
    """The first turn, of an assistant or of these speakers, that has a sentence."""
    for turn in turns:
        if turn.is_assistants:
            if any(sentence.repeats(e) or sentence.is_within(e) for _, e in turn.sentences):
                return turn
        # To ask about something is not to have said it.
        elif not speakers.isdisjoint(turn.speakers) and any(
            not each.asks and sentence.repeats(each) for _, each in turn.sentences
        ):
            return turn
    return None


def _number_of(unit: Unit) -> str:
    """Which conversation of an export a message is in."""
    return number[0] if (number := _CONVERSATION.match(unit.label)) else ""
