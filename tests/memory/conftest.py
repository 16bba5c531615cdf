"""The people and conversations in these tests are invented."""

import pytest

from graph_kb import Actor


@pytest.fixture
def bot(kb):
    return kb.acting_as(Actor("bot", "ai"))


@pytest.fixture
def say(kb):
    """Appends turns, each written as "speaker|words", and gives the last one's id."""

    def append(conversation, *turns, **options):
        for who, words in (turn.split("|") for turn in turns):
            kind = "ai" if who == "bot" else "person"
            added = kb.add_turn(conversation, who, kind, words, **options)
        return added.id

    return append
