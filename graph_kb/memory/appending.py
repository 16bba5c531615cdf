"""Appends a turn to a conversation, without reading the turns before it."""

from datetime import datetime
from typing import NamedTuple, get_args

from graph_kb.control.idempotency import next_id_parts
from graph_kb.errors import InputError, check_choice, check_text, read_time
from graph_kb.files.matching.context import ImportContext
from graph_kb.files.matching.sources import SourceMatcher
from graph_kb.files.values.names import Author, kind_of
from graph_kb.model.content import Document, SourceKind, stable_id
from graph_kb.model.scalars import normal_id
from graph_kb.text.lookups import one_line, storable
from graph_kb.text.runs import words_of

_PLACE = "turn"
_KIND = "conversation"


class NewTurn(NamedTuple):
    """A turn as its host gives it."""

    conversation: str
    speaker: str
    kind: SourceKind
    text: str
    time: datetime | str | None
    id: str | None


def add_turn(context: ImportContext, turn: NewTurn) -> str:
    """Add the turn, and its conversation and speaker if they are new. Returns its id."""
    check_choice(turn.kind, get_args(SourceKind), "a kind of speaker")
    check_text(
        conversation=turn.conversation, speaker=turn.speaker, text=turn.text, id=turn.id or ""
    )
    if not words_of(name := one_line(turn.speaker)):
        raise InputError("The speaker is blank; give a name, the same in every conversation.")
    if not (text := storable(turn.text)).strip():
        raise InputError("The turn has no text, so there is nothing to quote; leave it out.")
    conversation = normal_id(turn.conversation)
    if context.view.entries([conversation]):
        context.read_context.require(conversation, "document")
    else:
        context.add(_PLACE, "document", id=conversation, kind=_KIND)
    sources = SourceMatcher(context)
    speaker = Author(name, "ai" if turn.kind == "ai" else kind_of(name, turn.kind))
    source = sources.id_of(speaker, _PLACE)
    sources.write_sources()
    id = _id_of(context, turn)
    time = _time_of(context, id) if turn.time is None else read_time(turn.time)
    said = {"text": text, "sources": [source], "published_at": time}
    context.add(_PLACE, "document", id=id, kind=_KIND, turn_of=conversation, **said)
    return id


def _id_of(context: ImportContext, turn: NewTurn) -> str:
    if turn.id is not None:
        return normal_id(turn.id)
    parts = next_id_parts("turn")
    return stable_id("turn:", *parts) if parts else context.ids.of("document")


def _time_of(context: ImportContext, id: str) -> datetime | None:
    """Now or, for a turn that is sent again, the time that it was given then."""
    stored = context.view.entries([id]).get(id)
    if stored and isinstance(stored.record, Document):
        return stored.record.published_at
    return context.read_context.now
