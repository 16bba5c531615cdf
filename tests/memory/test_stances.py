"""A stance that an AI chose counts once its wording, or another actor, bears it out."""

import pytest

from graph_kb import Actor, ClaimFilter, KnowledgeBase, RefusedError
from graph_kb.text.stances import shows_stance
from tests.samples import add, cite, claim, document, evidence, sources, standings

KELP = "Kelp lowers blood pressure."


@pytest.fixture
def miscited(kb, bot):
    said = {"a": "Kelp had no effect.", "b": "Blood pressure rose."}
    add(kb, sources("a b"), [document(f"d{id}", id, text=text) for id, text in said.items()])
    quotes = [evidence(f"q{id}", document=f"d{id}", quote=text) for id, text in said.items()]
    add(bot, claim("c", KELP), quotes, cite("qa qb"))
    return ["qa/supports/c", "qb/supports/c"]


def test_an_ai_alone_cannot_corroborate(kb, miscited):
    found = kb.claim("c")
    assert (found.support.independent, found.support.independent_at_most) == (0, 2)
    assert (found.status, found.epistemic_state) == ("candidate", "asserted")
    assert found.doubts == "2 reports have stances that only an AI has judged."
    assert set(standings(kb).values()) == {"UNCHECKED"}
    assert not kb.context("Does kelp lower blood pressure?").sufficient
    assert [task.claim.id for task in kb.queue(["unchecked"])] == ["c"]
    assert [kb.count_claims(ClaimFilter(has_unchecked=each)) for each in (True, False)] == [1, 0]
    assert [each.id for each in kb.unchecked()] == miscited
    assert kb.unchecked("c")[0].detail == f"bot cites “Kelp had no effect.” (a) for “{KELP}”"


def test_it_cannot_accept_its_own_whatever_its_role(kb, miscited):
    with pytest.raises(RefusedError, match="You chose this stance"):
        kb.acting_as(Actor("bot", "ai", "admin")).accept(miscited, "I am sure.")
    with pytest.raises(RefusedError, match="takes the role contributor"):
        kb.acting_as(Actor("guest", "human", "reader")).accept(miscited, "Fine.")


def test_another_model_accepts_in_bulk_and_can_take_it_back(kb, miscited):
    checker = kb.acting_as(Actor("checker", "ai"))
    accepted = checker.accept("c", "Read them.")
    assert (kb.claim("c").support.independent, kb.unchecked()) == (2, [])
    revision = kb.revision
    assert checker.accept(miscited, "Again.").actions == accepted.actions
    assert kb.revision == revision
    checker.retract(accepted.actions[0], "Not this one.")
    assert [each.id for each in kb.unchecked()] == miscited[:1]
    assert kb.claim("c").status == "candidate"
    assert kb.verify(history=True).sound


def test_the_policy_turns_the_doubt_off(kb, miscited):
    kb.set_policy({"count_ai_citations": True}, "Trusted.")
    assert kb.claim("c").support.independent == 2


def test_an_unchecked_story_is_not_the_one_line_of_the_untraced(kb, bot):
    add(kb, sources("news"), document("d", "news", kind="news", text=f"It rained. {KELP}"))
    assert bot.remember(KELP, "It rained.", "d").claim.support.independent == 0
    assert bot.remember(KELP, KELP, "d").claim.support.independent == 1


def test_the_next_speaker_is_no_part_of_a_quote(kb, bot, tmp_path):
    chat = '[{"role": "user", "content": "%s"}, {"role": "assistant", "content": "That is false."}]'
    (path := tmp_path / "chat.json").write_text(chat % KELP)
    kb.import_files(path, sources="Ana")
    assert bot.remember(KELP, KELP, kb.ids("document")[0]).standing == "counted"


@pytest.mark.parametrize(
    ("marked", "stated", "supports", "is_shown"),
    [
        ("By the way, [kelp lowers] blood pressure.", KELP, True, True),
        ("Oh, sorry, [kelp lowers blood pressure].", KELP, True, True),
        ("It is false that [kelp lowers blood pressure].", KELP, True, False),
        ("[Kelp lowers blood pressure.] That is not true.", KELP, True, False),
        ("[Kelp lowers blood pressure] in mice.", KELP, True, False),
        ("I think [kelp lowers blood pressure].", KELP, True, False),
        ("Kelp lowers blood pressure. [It rained.]", KELP, True, False),
        ("[Kelp lowers blood pressure.]", f"{KELP} It cures gout.", True, False),
        ("[Kelp lowers blood pressure.]", KELP, False, False),
        ("[Kelp does not lower blood pressure.]", KELP, False, True),
        ("[I live in Porto.]", "Ana Ruiz lives in Porto.", True, True),
        ("[I’m allergic to nuts.]", "Ana is allergic to nuts.", True, True),
        ("[My flight is on 3 March.]", "Ana's flight is on 3 March.", True, True),
        ("[I usually study at night.]", "Ana usually studies at night.", True, True),
        ("[I don't eat meat.]", "Ana Ruiz does not eat meat.", True, True),
        ("[I don't eat meat.]", "Ana Ruiz eats meat.", False, True),
        ("[I live in Porto], by the way, so call early.", "Ana lives in Porto.", True, True),
        ("Oh and [I live in Braga now].", "Ana lives in Braga.", True, True),
        ("[I can drive], so long as it is light.", "Ana can drive.", True, False),
        ("[Kelp lowers blood pressure.] Just kidding!", KELP, True, False),
        ("[Kelp lowers blood pressure.] Wait, scratch that.", KELP, True, False),
        ("[I eat fish], in case you book a table.", "Ana eats fish.", True, True),
        ("[I eat fish], in case of famine.", "Ana eats fish.", True, False),
        ("[We live in Porto.]", "We live in Porto.", True, False),
        ("[The party is tomorrow.]", "The party is tomorrow.", True, False),
        ("[i live in Porto.]", "i live in Porto.", True, False),
        ("[i live in Porto.]", "Ana lives in Porto.", True, True),
        ("[I moved last week.]", "Ana moved last week.", True, True),
        ("[I lived in Porto.]", "Ana Ruiz lives in Porto.", True, False),
        ("[I live in Porto.]", "Ben lives in Porto.", True, False),
        ("[I live in Porto.]", "I live in Porto.", True, False),
        ("“[I live in Porto.]”", "Ana lives in Porto.", True, False),
        ("[Type I diabetes is rare.]", "Type I diabetes is rare.", True, True),
    ],
)
def test_what_wording_shows(marked, stated, supports, is_shown):
    text, span = (
        marked.replace("[", "").replace("]", ""),
        (marked.index("["), marked.index("]") - 1),
    )
    assert shows_stance(text, span, stated, supports=supports, speaker="Ana Ruiz") == is_shown


def test_trace_grounds_a_checked_memory_and_no_echo(kb, bot, say):
    bot.remember("Ana lives in Porto.", "I live in Porto", say("a", "Ana|I live in Porto."))
    bot.remember("Ana owns a boat.", "I live in Porto", "a")
    say("b", f"bot|{KELP}", f"Ben|{KELP}")
    traced = kb.trace(f"Ana lives in Porto. Ana owns a boat. {KELP}").sentences
    assert [each.label for each in traced] == ["grounded", "unresolved", "unresolved"]


def test_an_unchecked_memory_comes_with_a_wording_that_counts(kb, bot, say):
    say("a", "Ana Ruiz|Hello. I live in Porto.", "Ana Ruiz|I can't eat sesame in any form.")
    bot.remember("Ana Ruiz lives in Porto.", "I live in Porto", "a")
    loose = bot.remember("Ana Ruiz is allergic to sesame.", "can't eat sesame", "a")
    assert loose.would_count == "Ana Ruiz can't eat sesame in any form."
    assert not kb.context("What is Ana Ruiz allergic to?").sufficient
    exact = bot.remember(loose.would_count, "can't eat sesame", "a", supersedes=loose.claim.id)
    assert (exact.standing, exact.would_count, kb.unchecked()) == ("counted", None, [])


def test_moving_a_quote_does_not_undo_a_curators_reading(kb, bot, say):
    turn = say("a", f"Ana|{KELP}")
    kb.retract((first := bot.remember(KELP, KELP, turn)).citation, "She was joking.")
    assert bot.remember(KELP, "lowers blood pressure", turn).standing == "unchecked"
    kb.reinstate(first.citation, "She was not.")
    assert kb.claim(first.claim.id).support.unchecked == 0


def test_no_ai_accepts_a_stance_that_came_in_an_export(kb, miscited, tmp_path):
    kb.export(path := tmp_path / "out.jsonl")
    with KnowledgeBase() as other:
        other.import_files(path)
        with pytest.raises(RefusedError, match="which AI chose"):
            other.acting_as(Actor("bot", "ai")).accept("c", "Mine are right.")
