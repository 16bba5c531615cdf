"""One call to remember, and facts that change."""

import pytest

from graph_kb import Actor, InputError, RefusedError
from tests.samples import action, add, cite, claim, document, evidence, refused, sources

THIRD, TENTH = "The launch is on 3 March.", "The launch is on 10 March."


def codes(report):
    return [each.code for each in report.findings]


@pytest.fixture
def told(bot, say):
    """Ana says a sentence, and the assistant remembers it."""

    def remember(sentence, time=None, **options):
        return bot.remember(
            sentence, sentence, say("chat", f"Ana|{sentence}", time=time), **options
        )

    return remember


def test_a_retry_and_a_dry_run_write_nothing(kb, bot, say):
    say("chat", "Ana Ruiz|Hi! Actually, the launch is on 3 March.", time="2025-02-01")
    tried = bot.remember(THIRD, "“The launch is on 3 March.”", "chat", dry_run=True)
    assert (tried.standing, kb.revision) == ("counted", 1)
    first, again = (bot.remember(THIRD, THIRD, "chat") for _ in range(2))
    assert (first.citation, kb.revision) == (again.citation, 2)
    assert (again.source_names, again.date.day, again.standing) == (["Ana Ruiz"], 1, "counted")
    assert kb.record(first.evidence).record.quote == "the launch is on 3 March"


@pytest.mark.parametrize("worded", ["the launch is on 3 march", "Launch is on 3 March."])
def test_a_claim_is_reused(kb, bot, told, worded):
    assert told(THIRD).claim.id == bot.remember(worded, THIRD, "chat").claim.id
    assert kb.count("claim") == 1


def test_any_document_can_be_quoted(kb, bot):
    add(
        kb,
        sources("lab"),
        document("d", "lab", title="Pier survey", text="Results. The pier sank."),
    )
    assert bot.remember("The pier sank.", "pier sank", "Pier survey").standing == "counted"
    assert bot.remember("It rained.", "Results", "d", stance="neutral").standing is None


@pytest.mark.parametrize(
    ("given", "speaker", "message"),
    [
        ((THIRD, "The launch is on 4 March"), None, "nearest passage is 'The launch is on 3"),
        ((THIRD, THIRD), None, "said by several: Ana, bot; name one as `speaker`"),
        ((THIRD, THIRD), "Zoe", "does not speak in 'chat'; name one of Ana, bot"),
        ((THIRD, '""'), None, "quote is blank"),
        (("My launch is on 3 March.", THIRD), "Ana", "name the person"),
    ],
)
def test_a_refusal_says_what_to_do(kb, bot, say, given, speaker, message):
    say("chat", f"Ana|{THIRD}", f"bot|{THIRD}")
    with pytest.raises((InputError, RefusedError), match=message):
        bot.remember(*given, "chat", speaker=speaker)
    assert kb.count("claim") == 0


def test_another_figure_is_pointed_out_and_shown_with_its_date(kb, told):
    old, new = told(THIRD, "2025-02-03"), told(TENTH, "2025-02-08T09:30")
    assert codes(new.report) == ["OTHER_FIGURE"]
    assert [(each.kind, each.claim.id) for each in new.conflicts] == [
        ("other_figure", old.claim.id)
    ]
    assert not new.claim.contested
    pack = kb.context("Is the launch on 10 March?", budget=1_100).markdown
    assert f'(of 2025-02-03; this one is of 2025-02-08 09:30 UTC): "{THIRD}"' in pack
    assert f"another open claim says “{TENTH}”" in kb.trace(THIRD).sentences[0].reason
    assert 'by "Ana", 2025-02-08 09:30 UTC' in pack


@pytest.mark.parametrize(
    ("one", "other", "differs"),
    [
        ("Launch on 3 March", "Launch on 10 March", True),
        ("Launch on 3 March", "The launch is on April 2nd.", True),
        ("The review is on Monday.", "The review is on Friday.", True),
        ("The budget is 5,000 euros.", "The budget is 6,000 euros.", True),
        ("Launch on 3 March", "Launch on March 3rd", False),
        ("Launch on 3 March", "Review on 10 March", False),
        ("The cafe is shut http://t.co/4aB", "The cafe is shut http://t.co/7xY", False),
        ("The cafe is shut: t.co/4aB", "The cafe is shut: t.co/7xY", False),
        ("The toll is 4 (https://a.example/1).", "The toll is 7 (https://a.example/1).", True),
        ("Room 3 is free.", "Room 4 is free.", False),
        ("Revenue was 4 million in 2023.", "Revenue was 5 million in 2024.", False),
        ("The launch is not on 3 March.", "The launch is not on 10 March.", False),
    ],
)
def test_any_write_points_out_one_changed_figure(kb, one, other, differs):
    add(kb, claim("a", one))
    assert ("OTHER_FIGURE" in codes(add(kb, claim("b", other)))) == differs
    assert bool(kb.conflicts("a")["a"]) == differs


def test_a_contradiction_is_a_conflict(told):
    told("The hall is booked.")
    assert [each.kind for each in told("The hall is not booked.").conflicts] == ["contradiction"]


def test_a_correction_supersedes_and_a_fact_can_change_back(kb, bot, say, told):
    old = told(THIRD)
    turn = say("chat", f"Ana|{TENTH}")
    new = bot.remember(TENTH, TENTH, turn, supersedes=THIRD)
    assert (new.superseded.status, new.conflicts, codes(new.report)) == ("superseded", [], [])
    assert [each.id for each in kb.context("When is the launch?").claims] == [new.claim.id]
    assert codes(told(THIRD).report) == ["CLOSED_CLAIM"]
    back = told(THIRD, supersedes=new.claim.id)
    assert (back.claim.id, back.claim.closed, back.superseded.closed) == (old.claim.id, False, True)
    revision = kb.revision
    bot.remember(TENTH, TENTH, turn, supersedes=THIRD)
    assert kb.revision == revision
    assert kb.verify(history=True).sound


def test_only_support_for_another_claim_supersedes(told):
    told(THIRD)
    for sentence, stance in ((THIRD, "supports"), (TENTH, "refutes")):
        with pytest.raises(RefusedError, match="Only a quote that supports another"):
            told(sentence, supersedes=THIRD, stance=stance)


def test_a_writer_retracts_its_own_claim_though_it_is_challenged_or_accepted(kb, bot, told):
    found = told(THIRD)
    kb.challenge(found.claim.id, "Is it?")
    kb.accept(found.citation, "It is.")
    assert codes(bot.retract(found.claim.id, "Misread.").report) == []
    assert kb.claim(found.claim.id).status == "rejected"


BUILDING = {
    "a citation": lambda id: [sources("lab"), evidence("e", "lab"), cite("e", id, "neutral")],
    "a confirmation": lambda id: action("confirm", claim=id),
    "a transition": lambda id: action("transition", claim=id, status="active"),
}


@pytest.mark.parametrize("building", BUILDING.values(), ids=BUILDING)
def test_once_someone_has_built_on_it_a_change_is_a_proposal(kb, bot, say, told, building):
    old = told(THIRD).claim.id
    add(kb, building(old))
    turn = say("chat", f"Ana|{TENTH}")
    new, _ = (bot.remember(TENTH, TENTH, turn, supersedes=old) for _ in range(2))
    assert (codes(new.report), new.superseded.closed) == (["PROPOSED"], False)
    assert not kb.edges(old, ["SUPERSEDES"], "in")
    (proposal,) = kb.proposals()
    assert f"bot proposes that “{THIRD}” be superseded by “{TENTH}”" in proposal.detail
    assert [task.record for task in kb.queue(["proposal"])] == [proposal.id]
    kb.transition(old, "candidate", "Meanwhile.")
    kb.accept(proposal.id, "So it is.")
    assert (kb.claim(old).status, kb.proposals()) == ("superseded", [])
    assert len(kb.edges(old, ["SUPERSEDES"], "in")) == 1
    kb.retract(proposal.id, "It was not.")
    assert kb.claim(old).status == "candidate"
    assert kb.verify(history=True).sound


def test_nobody_closes_anothers_claim_or_reopens_what_a_curator_closed(kb, bot, told):
    old, new = told(THIRD).claim.id, told(TENTH).claim.id
    proposed = kb.acting_as(Actor("other", "ai")).retract(old, "Wrong.")
    assert "written by bot" in proposed.report.findings[0].message
    kb.retract([*proposed.actions, new], "The first is right.")
    assert (kb.claim(old).closed, kb.proposals()) == (False, [])
    again = told(TENTH, supersedes=old)
    assert (again.claim.status, again.superseded.closed) == ("rejected", False)
    assert refused(bot, action("transition", claim=old, status="active"))[0].code == "FORBIDDEN"


def test_a_transition_in_force_is_undone_by_another(kb, told):
    (moved,) = kb.transition(told(THIRD).claim.id, "archived", "Old.").actions
    assert "undo it with another" in refused(kb, action("retract", target=moved))[0].message


def test_an_accepted_proposal_closes_a_rivals_contradiction(kb, bot):
    add(kb, claim("a", "The hall is booked."), claim("b", "The hall is not booked."))
    (proposal,) = bot.retract("b", "Wrong.").actions
    assert kb.claim("a").contested
    kb.accept(proposal, "Yes.")
    assert not kb.claim("a").contested


def test_a_claim_that_its_writer_took_back_reopens_when_someone_says_it_anew(kb, bot, say, told):
    found = told(THIRD)
    first, again = (bot.retract(found.claim.id, "Misread.") for _ in range(2))
    assert (again.actions, again.report.inserted) == (first.actions, 0)
    assert bot.remember(THIRD, THIRD, "chat").claim.status == "rejected"
    assert not bot.remember(THIRD, THIRD, say("other", f"Ben|{THIRD}")).claim.closed
    kb.retract(found.claim.id, "It is off.")
    assert codes(told(THIRD).report) == ["CLOSED_CLAIM"]


def test_superseding_points_out_the_same_fact_in_more_words(told):
    for each in (THIRD, "The harbour launch is on 3 March.", "The review is on 3 March."):
        told(each)
    (finding,) = told(TENTH, supersedes=THIRD).report.findings
    assert finding.message.startswith("“The harbour launch is on 3 March.” is still open")


def test_an_ai_only_proposes_to_close_a_confirmed_claim_and_only_once(kb, bot, told):
    kb.confirm(id := told(THIRD).claim.id, "I was there.")
    replacing = [claim("k"), action("succession", target=id, successor="k")]
    assert "propose a transition" in refused(bot, replacing)[0].message
    for _ in range(2):
        bot.retract(id, "Misread.")
    assert (len(kb.proposals()), kb.claim(id).closed) == (1, False)
