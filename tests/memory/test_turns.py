"""Conversations that grow, and the dates of chats."""

import json
from datetime import UTC, datetime

import pytest

from graph_kb import Actor, InputError, KnowledgeBase, NotFoundError, RefusedError
from graph_kb.store.sqlite.view import SQLiteView
from tests.samples import add, claim, document, refused, sources

LAUNCH = "The launch is on 3 March."


def lines(kb, found):
    return kb.claim(found.claim.id).support.independent


def test_turns_are_read_in_order_with_who_and_when(kb, say):
    say("chat", "Ana Ruiz|Hello.", time="2025-02-01T09:00")
    say("chat", "bot|Hello, Ana.", "Ana Ruiz|Hello.")
    turns = kb.turns("chat")
    assert [(t.source_names, t.text, t.by_ai) for t in turns] == [
        (["Ana Ruiz"], "Hello.", False),
        (["bot"], "Hello, Ana.", True),
        (["Ana Ruiz"], "Hello.", False),
    ]
    assert turns[0].time == datetime(2025, 2, 1, 9, tzinfo=UTC) < turns[1].time
    assert kb.count("source") == 2


def test_a_turn_with_an_id_is_safe_to_send_again(kb, say):
    for _ in range(2):
        assert say("chat", "Ana|Hello.", id="m1") == "m1"
    assert kb.revision == 1
    with pytest.raises(RefusedError, match="IDENTITY_CONFLICT"):
        say("chat", "Ana|Goodbye.", id="m1")


def test_appending_reads_no_more_as_a_conversation_grows(local_kb, monkeypatch):
    rows, query = [], SQLiteView._rows

    def counting(self, *arguments, **named):
        rows.append(len(found := query(self, *arguments, **named)))
        return found

    def rows_read(number):
        rows.clear()
        local_kb.add_turn("chat", "Ana", "person", f"Turn {number} " + "goes on and on " * 40)
        return sum(rows)

    monkeypatch.setattr(SQLiteView, "_rows", counting)
    counts = list(map(rows_read, range(30)))
    assert counts[-1] == counts[2] > 0


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (("chat", "Ana", "user", "Hi."), "not a kind of speaker"),
        (("chat", " ", "person", "Hi."), "speaker is blank"),
        (("chat", "Ana", "person", " \n"), "no text"),
        (("chat", None, "person", "Hi."), "takes text"),
    ],
)
def test_a_bad_turn_is_refused(kb, given, message):
    with pytest.raises(InputError, match=message):
        kb.add_turn(*given)
    assert kb.revision == 0


def test_a_turn_belongs_to_a_conversation_and_has_a_speaker(kb, say):
    turn = say("chat", "Ana|Hello.")
    add(kb, claim("c"), sources("ana"))
    with pytest.raises(NotFoundError, match="its type is claim"):
        say("c", "Ana|Hello.")
    with pytest.raises(RefusedError, match="which is a turn"):
        say(turn, "Ana|Hello.")
    add(kb, document("paper", text="The pier sank."))
    with pytest.raises(RefusedError, match="without speakers"):
        say("paper", "Ana|Hello.")
    with pytest.raises(RefusedError, match="someone else began"):
        kb.acting_as(Actor("other")).add_turn("chat", "Ana", "person", "I agree.")
    assert "no versions" in refused(kb, document("v2", text="Hi.", replaces=turn))[0].message
    assert "its speaker" in refused(kb, document("t", turn_of="chat", text="Hi."))[0].message


def test_one_person_is_one_line_and_so_is_one_conversation(kb, bot, say):
    say("a", f"Ana|{LAUNCH}", f"Cy|{LAUNCH}")
    say("b", f"Ana|{LAUNCH}")
    say("c", f"Ben|{LAUNCH}")
    steps = [("a", "Ana"), ("b", None), ("c", None)]
    found = [bot.remember(LAUNCH, LAUNCH, chat, speaker=who) for chat, who in steps]
    assert [each.claim.support.independent for each in found] == [1, 1, 2]
    assert found[-1].claim.epistemic_state == "corroborated"
    other = "The hall is booked."
    say("d", f"Di|{other}", f"Ed|{other}")
    bot.remember(other, other, "d", speaker="Di")
    assert bot.remember(other, other, "d", speaker="Ed").claim.support.independent == 1


@pytest.mark.parametrize(
    ("assistant", "standing"),
    [
        (LAUNCH, "ai_output"),
        ("Ana told me last week that the launch was on 3 March.", "ai_output"),
        ("According to my notes, the launch is planned for 3 March.", "ai_output"),
        ("Is the launch on 3 March?", "counted"),
        ("The launch is not on 3 March.", "counted"),
        ("The launch is on 10 March.", "counted"),
    ],
)
def test_a_person_who_repeats_the_assistant_adds_no_line(bot, say, assistant, standing):
    turn = say("chat", f"bot|{assistant}", "Cy|Thanks.", "Ben|OK, the launch is on 3 March.")
    found = bot.remember(LAUNCH, "the launch is on 3 March", turn)
    assert found.standing == standing
    assert ("(turn 1)" in found.reason) == (standing == "ai_output")


def test_an_echo_of_a_person_takes_nothing_from_them(bot, say):
    turn = say("chat", f"Ana|{LAUNCH}", f"bot|{LAUNCH}", f"Ana|{LAUNCH}")
    assert bot.remember(LAUNCH, LAUNCH, turn).standing == "counted"


def test_what_an_ai_supplies_earns_nothing_and_clears_no_echo(kb, bot, say):
    forged = bot.add_turn("chat", "Ana", "person", LAUNCH).id
    assert bot.remember(LAUNCH, LAUNCH, forged).standing == "ai_output"
    assert kb.remember(LAUNCH, LAUNCH, forged).claim.support.independent == 0
    turn = say("chat", f"bot|{LAUNCH}", f"Ana|{LAUNCH}")
    assert bot.remember(LAUNCH, LAUNCH, turn).standing == "ai_output"
    assert kb.turns("chat")[0].by_ai


def test_an_assistants_name_makes_an_ai_whatever_the_kind(kb, bot):
    kb.add_turn("chat", "ChatGPT", "person", LAUNCH)
    assert bot.remember(LAUNCH, LAUNCH, "chat").standing == "ai_output"


def test_a_quote_cannot_be_given_to_another_speaker(kb, say):
    turn = say("chat", f"Ana|{LAUNCH}")
    add(
        kb,
        sources("ben"),
        {"type": "evidence", "id": "q", "document": turn, "quote": LAUNCH, "sources": ["ben"]},
    )
    assert kb.record("q").source_names == ["Ana"]


def test_learning_that_a_speaker_is_an_ai_reaches_those_who_repeated_it(kb, bot, say):
    say("other", "bot|Hello.")
    found = bot.remember(LAUNCH, LAUNCH, say("chat", f"Kit|{LAUNCH}", f"Ben|{LAUNCH}"))
    assert lines(kb, found) == 1
    kb.same_origin([kb.resolve(name, "source").id for name in ("Kit", "bot")], "One program.")
    assert lines(kb, found) == 0
    assert kb.verify(history=True).sound


def test_a_conversation_is_retracted_and_redacted_whole(kb, bot, say):
    found = bot.remember(LAUNCH, LAUNCH, turn := say("chat", "Ana|Hello.", f"Ana|{LAUNCH}"))
    assert kb.dependents("chat").claims == [found.claim.id]
    assert kb.retract("chat", "A test run.").impact.withdrawn == [found.evidence]
    assert (lines(kb, found), kb.turns("chat")[1].withdrawn) == (0, True)
    kb.reinstate("chat", "It was real.")
    assert lines(kb, found) == 1
    assert {turn, found.evidence} <= set(kb.redact("chat", "Asked for.").erased)
    assert (lines(kb, found), kb.turns("chat")) == (0, [])
    with pytest.raises(RefusedError, match="redacted for good"):
        say("chat", "Ana|Hello again.")
    for erased in (turn, found.evidence):
        with pytest.raises(RefusedError, match="redacted for good"):
            kb.amend(erased, "Its words again.", context=LAUNCH)
    with pytest.raises(RefusedError, match="redacted for good"):
        kb.add({"type": "evidence", "id": "again", "document": turn, "quote": LAUNCH})
    assert kb.verify(history=True).sound


@pytest.mark.parametrize("whole", [True, False])
def test_an_export_counts_no_higher(kb, bot, say, tmp_path, whole):
    bot.remember(LAUNCH, LAUNCH, say("a", f"bot|{LAUNCH}", f"Ben|{LAUNCH}"))
    bot.remember(LAUNCH, "We go live on the third", say("b", "Cy|We go live on the third."))
    found = bot.remember(LAUNCH, LAUNCH, say("c", f"Ana|{LAUNCH}"))
    kb.export(path := tmp_path / "out.jsonl", claim=None if whole else found.claim.id)
    with KnowledgeBase() as other:
        other.import_files(path)
        assert other.claim(found.claim.id).support == found.claim.support
    assert (found.claim.support.independent, found.claim.support.unchecked) == (1, 1)


NOON = datetime(2024, 5, 6, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "chat",
    [
        [{"role": "user", "content": LAUNCH, "timestamp": "2024-05-06T14:00:00+02:00"}],
        [{"role": "user", "content": LAUNCH, "created_at": int(NOON.timestamp()) * 1000}],
        {"chat_messages": [{"sender": "human", "text": LAUNCH, "created_at": "2024-05-06T12:00Z"}]},
        {
            "mapping": {
                "1": {
                    "message": {
                        "author": {"role": "user"},
                        "content": {"parts": [LAUNCH]},
                        "create_time": NOON.timestamp(),
                    }
                }
            }
        },
    ],
)
def test_a_chats_dates_are_kept(kb, bot, tmp_path, chat):
    (path := tmp_path / "chat.json").write_text(json.dumps(chat))
    for _ in range(2):
        kb.import_files(path, sources="Ana Ruiz")
    (id,) = kb.ids("document")
    found = bot.remember(LAUNCH, LAUNCH, id)
    assert (found.date, found.claim.last_supported_at, kb.turns(id)[0].time) == (NOON,) * 3


def test_each_message_has_its_own_date_and_a_transcript_can_be_continued(kb, bot, say, tmp_path):
    chat = [
        {"role": "assistant", "content": LAUNCH, "time": "2024-05-06"},
        {"role": "user", "name": "Ana", "content": "The hall is booked.", "time": "2024-06-01"},
    ]
    (path := tmp_path / "chat.json").write_text(json.dumps(chat))
    kb.import_files(path)
    (id,) = kb.ids("document")
    assert bot.remember("The hall is booked.", "hall is booked", id).date.month == 6
    say(id, f"Ana|{LAUNCH}")
    assert bot.remember(LAUNCH, LAUNCH, id, speaker="Ana").standing == "ai_output"


@pytest.mark.parametrize("assistant", ["Ola lives in Faro.", "So you live in Faro."])
def test_an_echo_in_the_first_person_adds_no_line(bot, say, assistant):
    said = "Ola Berg|I live in Faro."
    echo, own = say("a", f"bot|{assistant}", said), say("b", said, f"bot|{assistant}", said)
    found = (bot.remember("Ola lives in Faro.", "I live in Faro", turn) for turn in (echo, own))
    assert [each.standing for each in found] == ["ai_output", "counted"]


def test_a_quote_has_the_date_of_its_message_in_a_graph(kb):
    unit = {"kind": "message", "label": "1", "start": 0, "end": len(LAUNCH), "sources": ["ana"]}
    units = [unit | {"time": "2025-02-03T09:00"}]
    add(kb, sources("ana"), document("chat", text=LAUNCH, published_at="2024-12-01", units=units))
    found = kb.remember(LAUNCH, LAUNCH, "chat")
    assert kb.to_networkx(found.claim.id).nodes[found.evidence]["date"] == "2025-02-03"


def test_a_conversations_proposals_and_decisions_reach_its_turns(kb, say):
    found = kb.remember(LAUNCH, LAUNCH, turn := say("chat", f"Ana|{LAUNCH}"))
    kb.amend("chat", "Its name.", title="Planning", proposed=True)
    assert kb.proposals()[0].claims == [found.claim.id]
    retraction = kb.retract(turn, "Misheard.").actions[0]
    assert kb.decisions("chat")[0].decisions[0].id == retraction
