"""What would settle most, and the close disputes. All the records are invented."""

from random import Random

import pytest

from graph_kb import Actor, ClaimFilter, KnowledgeBase
from graph_kb.counting.lead import lead_of
from graph_kb.results import task_position
from tests.analysis.test_camps import reports
from tests.effort import tries
from tests.samples import action, add, cite, claim, document, evidence, sources


def disputes(kb):
    """`denier` is all the opposition to x and y, and half of that to the tie z."""
    add(kb, reports("p1 p2 p3 p4 p5 p6 other"), sources("denier"), map(claim, "xyz"))
    for id, support in {"x": "p1 p2", "y": "p3 p4", "z": "p5 p6"}.items():
        add(kb, evidence(f"no-{id}", "denier"), cite(support, id), cite(f"no-{id}", id, "refutes"))
    add(kb, cite("other", "z", "refutes"))


def effects(found, kind):
    return {(p.supposing, t.change) for p in found.pivots if p.kind == kind for t in p.turns}


def test_the_source_that_turns_most_disputes_comes_first(kb):
    disputes(kb)
    found = kb.pivots()
    first = found.pivots[0]
    assert first.name == "The source “denier”"
    assert first.effect == "If it is retracted, 2 disputes end and the lead changes in 1."
    assert first.turns[2].change == "2 : 2 → 2 : 1, so the side for has more lines"
    assert [each.claim for each in found.ties] == ["z"]
    assert [(c.claim, c.denier) for c in found.one_denier] == [("x", "denier"), ("y", "denier")]
    assert kb.pivots(limit=1).pivots == [first]
    assert kb.pivots(limit=0).pivots == []
    assert kb.pivots(ClaimFilter(ids="z")).headline == "1 dispute: 1 tied, and 0 with one denier."
    assert kb.without("denier").pivots().headline == "1 dispute: 0 tied, and 1 with one denier."
    assert kb.at(2).pivots().dispute_count == 1


def test_they_are_in_the_queue(kb):
    disputes(kb)
    tasks = kb.queue(["pivot", "tie", "one_denier"])
    assert [(task.kind, task.claim.id) for task in tasks] == [
        ("pivot", "z"),
        ("tie", "z"),
        ("one_denier", "x"),
        ("one_denier", "y"),
    ]
    assert kb.queue(after=task_position(tasks[0])) == tasks[1:]
    # Retracting its denier would no longer end the dispute.
    add(kb, action("challenge", claim="x"))
    assert [task.claim.id for task in kb.queue(["one_denier"])] == ["y"]


def test_a_paper_stands_for_its_authors(kb):
    add(kb, reports("p1 p2"), sources("one two"), document("d", "one two", title="A denial"))
    add(kb, evidence("no", document="d"), claim(), cite("p1 p2"), cite("no", stance="refutes"))
    found = kb.pivots()
    assert [p.records for p in found.pivots if "one" in p.records] == [["d", "one", "two"]]
    assert found.one_denier[0].detail == "Its opposition (1 report) rests on “A denial”."


@pytest.mark.parametrize("doubt", ["likeness", "untraced", "notice", "unchecked"])
def test_an_open_doubt_is_tried_as_a_curator_would_end_it(kb, doubt):
    add(kb, reports("no"), sources("a", name="Ada Fox"), evidence("e1", "a"), claim())
    if doubt == "likeness":
        add(kb, sources("b", name="A. Fox"), evidence("e2", "b"))
    elif doubt == "untraced":
        add(kb, sources("b", name="The Post"), evidence("e2", "b", kind="news"))
    elif doubt == "unchecked":
        add(kb, sources("b"), evidence("e2", "b"))
    else:
        add(kb, sources("b"), document("d", "b", identifiers=["doi:10.1000/a"]))
        notice = {"type": "notice", "id": "n", "kind": "retraction", "proposed": True}
        add(kb, evidence("e2", document="d"), {**notice, "identifiers": ["doi:10.1000/a"]})
    add(kb, cite("e1"), cite("no", stance="refutes"))
    add(kb.acting_as(Actor("bot", "ai")) if doubt == "unchecked" else kb, cite("e2"))
    revision = kb.revision
    supposing = {
        "likeness": "they are separate",
        "untraced": "it is the own reporting of The Post",
        "notice": "the notice is declined",
        "unchecked": "the stance is accepted",
    }
    change = "1–2 : 1 → 2 : 1, so the side for has more lines"
    assert effects(kb.pivots(), doubt) == {(supposing[doubt], change)}
    assert (kb.revision, kb.pivots().ties) == (revision, [])


@pytest.mark.parametrize("seed", range(tries(12)))
def test_every_retraction_that_turns_a_dispute_is_found(seed):
    random, names = Random(seed), [f"s{n}" for n in range(7)]
    with KnowledgeBase() as kb:
        add(kb, sources(" ".join(names)), document("d0", "s0"), document("d1", "s1 s2"))
        for n in range(12):
            own = {"kind": random.choice(["news", "paper", "paper"])}
            own |= random.choice(
                [{}, {}, {"document": f"d{n % 2}"}, {"parents": "e0" if n else ""}]
            )
            add(kb, evidence(f"e{n}", " ".join(random.sample(names, random.randint(1, 2))), **own))
        for id in "wxyz":
            cited = random.sample(range(12), random.randint(2, 7))
            add(
                kb,
                claim(id),
                [cite(f"e{n}", id, random.choice(["supports", "refutes"])) for n in cited],
            )
        found = kb.pivots(limit=100).pivots
        retractions = [each for each in found if each.kind in ("source", "document")]
        for id in (*names, "d0", "d1"):
            expected = [
                (old.id, new.support, new.refutation, not new.contested)
                for old in kb.claims(ClaimFilter(contested=True))
                for new in [kb.without(id).claim(old.id)]
                if not new.contested
                or lead_of(new.support, new.refutation) != lead_of(old.support, old.refutation)
            ]
            turns = (t for each in retractions if id in each.records for t in each.turns)
            assert [
                (t.claim, t.support_after, t.refutation_after, t.ends) for t in turns
            ] == expected
        assert kb.pivots(limit=3).pivots == found[:3]


def untraced(kb, against):
    """Three untraced reports for a claim, and some against it."""
    add(kb, claim(attributes={"event": "Flood"}))
    for n in range(3 + against):
        add(kb, sources(f"s{n}"), evidence(f"e{n}", f"s{n}", kind="news"))
        add(kb, cite(f"e{n}", stance="supports" if n < 3 else "refutes"))


def test_a_sides_untraced_reports_are_one_doubt(kb):
    untraced(kb, against=1)
    (first,) = kb.pivots(limit=1).pivots
    assert first.name == "The 3 untraced reports for “Finding c stands.”"
    assert first.records == ["e0", "e1", "e2"]
    assert [t.change for t in first.turns] == ["1–3 : 1 → 3 : 1, so the side for has more lines"]


def test_equal_ranges_are_no_tie(kb):
    untraced(kb, against=3)
    found = kb.pivots()
    assert (found.ties, kb.queue(["tie"])) == ([], [])
    assert found.notes[1].startswith("Too open to tell who leads: 1 dispute.")
