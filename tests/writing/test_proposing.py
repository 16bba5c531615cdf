"""A contributor's copy of a stored work changes that work only once a curator accepts it."""

import pytest

from graph_kb import Actor
from tests.files.helpers import codes, lines
from tests.samples import add, cite, claim, document, evidence, sources

ONE, TWO = "10.5555/one", "10.5555/two"


@pytest.fixture
def eve(kb):
    papers = [document("one", identifiers=[ONE]), document("two", identifiers=[TWO])]
    reports = [evidence("e1", document="one"), evidence("e2", document="two")]
    add(kb, sources("ann bo"), papers, reports, claim(), cite("e1 e2"))
    return kb.acting_as(Actor("eve", "human", "contributor"))


def test_other_authors_wait_for_a_curator(kb, eve):
    copies = [
        document("x", identifiers=[ONE], sources=["ann"]),
        document("y", uri=f"https://doi.org/{TWO}", sources=["bo"]),
    ]
    assert codes(eve.add(copies)) == ["PROPOSED", "PROPOSED"]
    assert lines(kb) == (0, 0)
    assert eve.add(copies).inserted == 0
    kb.accept([each.id for each in kb.proposals()], "Checked.")
    assert lines(kb) == (2, 0)
    assert eve.add(copies).inserted == 0
    assert kb.verify().sound


@pytest.mark.parametrize(
    "fields", [{"studies": ["NCT00000001"]}, {"context": "One lab"}, {"identifiers": [ONE, TWO]}]
)
def test_nor_does_a_copy_join_two_works(kb, eve, fields):
    kb.amend("one", "Its author.", sources=["ann"])
    kb.amend("two", "Its author.", sources=["bo"])
    eve.add([document(f"x{doi}", **{"identifiers": [doi]} | fields) for doi in (ONE, TWO)])
    assert lines(kb) == (2, 0)
    kb.accept([each.id for each in kb.proposals()], "Checked.")
    assert lines(kb) == (1, 0)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("is_version", [False, True])
def test_it_makes_no_difference_to_do_it_in_two_steps(kb, eve, order, is_version):
    first, second = [{"identifiers": [ONE]}, {"sources": ["ann"]}][::order]
    eve.add(document("x", text="First.", **first))
    if is_version:
        report = eve.add(document("x2", replaces="x", text="Second.", **second))
    else:
        report = eve.amend("x", "Learnt later.", **second).report
    assert (codes(report), lines(kb)) == (["PROPOSED"], (0, 0))
    kb.accept([each.id for each in kb.proposals()], "Checked.")
    assert lines(kb) == (1, 0)


def test_what_adds_nothing_or_is_ones_own_takes_effect(kb, eve):
    kb.amend("one", "Its author.", sources=["ann"])
    eve.add(document("x", identifiers=[ONE], sources=["ann"], title="A copy", kind="paper"))
    eve.add(document("mine", identifiers=["10.5555/mine"]))
    kb.add(document("later", identifiers=["10.5555/mine"]))
    eve.amend("mine", "Its author.", sources=["bo"])
    kb.add(document("y", identifiers=[TWO], sources=["bo"]))
    assert (list(kb.proposals()), lines(kb)) == ([], (2, 0))
