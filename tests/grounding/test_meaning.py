"""A model's proposals of equal and opposite claims. All the texts are invented."""

import numpy as np
import pytest

from graph_kb import Actor, ClaimComparer, InputError, RefusedError
from graph_kb.algorithms.nearest import nearest_pairs
from graph_kb.grounding import meaning
from graph_kb_api.shared.settings import Settings
from tests.explorer.reader import Reader, sign_in_as
from tests.grounding.models import HOLDS, ICE, MELTS, RAIN, Fake, Opinionated
from tests.samples import add, cite, claim, evidence, sources

OPPOSITE, SAME = ("possible_contradiction", "a", "c"), ("near_duplicate", "a", "b")


@pytest.fixture
def fake():
    return Fake()


@pytest.fixture
def comparer(fake):
    return ClaimComparer(fake, fake)


@pytest.fixture
def icy(kb):
    add(kb, claim("a", ICE), claim("b", MELTS), claim("c", HOLDS), claim("d", RAIN))
    return kb


def pairs(kb, *arguments, **options):
    return [(s.kind, s.one.id, s.other.id) for s in kb.suggestions(*arguments, **options)]


def test_proposals_are_marked_as_a_models_and_write_nothing(icy, comparer):
    assert pairs(icy) == []
    assert pairs(icy, comparer=comparer) == [OPPOSITE, SAME]
    assert {(s.model, s.score) for s in icy.suggestions(comparer=comparer)} == {("fake", 0.95)}
    assert (icy.revision, icy.claim("a").contested) == (1, False)
    assert pairs(icy, "b", comparer=comparer) == [SAME]
    assert pairs(icy, kind="near_duplicate", comparer=comparer) == [SAME]
    assert pairs(icy, limit=1, comparer=comparer) == [OPPOSITE]
    with pytest.raises(InputError, match="near_duplicate"):
        icy.suggestions(kind="same")


def test_a_contradiction_needs_exactly_one_negated_claim(icy, fake):
    add(icy, claim("e", "Nobody walks on that ice."))
    found = pairs(icy, comparer=ClaimComparer(Opinionated("contradiction"), fake))
    assert [one + other for _, one, other in found] == ["ac", "ae", "bc", "be"]


def test_each_decision_ends_a_proposal(icy, comparer):
    (dismissal,) = icy.distinct("c", "a", "Two glaciers.").actions
    assert pairs(icy, comparer=comparer) == [SAME]
    icy.retract(dismissal, "One after all.")
    assert pairs(icy, comparer=comparer) == [OPPOSITE, SAME]
    icy.contradict("a", "c", "They do.")
    icy.transition("b", "superseded", "The same.", superseded_by="a")
    assert pairs(icy, comparer=comparer) == pairs(icy, "b", comparer=comparer) == []
    assert pairs(icy.at(1), comparer=comparer) == [OPPOSITE, SAME]


def test_a_dismissal_is_a_curators_and_changes_no_count(icy):
    add(icy, sources("ann bob"), evidence("x", "ann"), evidence("y", "bob"), cite("x y", "a"))
    with pytest.raises(RefusedError, match="curator"):
        icy.acting_as(Actor("Cy", "human", "contributor")).distinct("a", "c", "No.")
    with pytest.raises(RefusedError, match="name two claims"):
        icy.distinct("a", "ann", "No.")
    assert not icy.distinct("a", "c", "Two glaciers.").changes
    add(icy, sources("cy", name="Ann"), evidence("z", "cy"), cite("z", "a"))
    assert icy.explain("a").claim.support.reports == 3
    assert icy.verify(history=True).sound


def test_duplicates_are_proposed_and_dismissed_as_one(icy, comparer):
    add(icy, claim("twin", ICE.upper()))
    twins = ("near_duplicate", "a", "twin")
    assert pairs(icy, comparer=comparer) == [OPPOSITE, twins, SAME]
    icy.distinct("twin", "c", "Two glaciers.")
    icy.distinct("twin", "a", "Two glaciers.")
    assert pairs(icy, comparer=comparer) == [SAME]


def test_claims_for_other_periods_are_not_paired(kb, comparer):
    add(kb, claim("a", ICE, valid_to="2020-01-01"), claim("c", HOLDS, valid_from="2021-01-01"))
    assert pairs(kb, comparer=comparer) == []


def test_the_models_work_is_linear_and_done_once(kb, fake, comparer):
    add(kb, [claim(f"c{n}", f"Ice x{n} y{n}.") for n in range(100)])
    kb.suggestions(comparer=comparer)
    assert len(fake.embedded) == 100
    assert 100 <= len(fake.judged) == len(set(fake.judged)) <= 1000
    fake.embedded, fake.judged = [], []
    kb.suggestions(comparer=comparer)
    assert fake.judged == []
    add(kb, claim("new", RAIN))
    kb.suggestions(comparer=comparer)
    assert fake.embedded == [RAIN]


def test_a_large_store_is_compared_one_claim_at_a_time(icy, fake, monkeypatch):
    monkeypatch.setattr(meaning, "MAX_CLAIMS", 3)
    comparer = ClaimComparer(Opinionated("entailment"), fake)
    with pytest.raises(InputError, match="Name one claim"):
        icy.suggestions(comparer=comparer)
    assert pairs(icy, "b", comparer=comparer) == [("near_duplicate", "b", "c")]


def test_nearest_pairs_agree_with_brute_force():
    vectors = np.random.default_rng(0).normal(size=(300, 8))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = units @ units.T
    expected = {
        (min(row, other), max(row, other))
        for row in range(300)
        for other in np.argsort(-cosines[row])[1:4]
        if cosines[row, other] >= 0.8
    }
    assert {(a, b) for _, a, b in nearest_pairs(vectors, 300, 3, 0.8)} == expected


def test_the_command_line(icy, cli, comparer, monkeypatch):
    monkeypatch.setattr("graph_kb.ClaimComparer", lambda *_: comparer)

    def run(*arguments):
        return cli(*arguments, "--db", icy.location)

    assert "The model is fake" in run("suggest", "--entailment").out
    assert run("distinct", ICE, HOLDS, "-r", "Two glaciers.").status == 0
    (found,) = run("suggest", "--entailment", "--json").json["suggestions"]
    assert (found["kind"], found["model"]) == ("near_duplicate", "fake")


def test_graphql(icy, cli, comparer, monkeypatch):
    monkeypatch.setattr(Settings, "comparer", comparer)
    query = """{ plain: suggestions { totalCount }
        suggestions(byMeaning: true, kind: NEAR_DUPLICATE) { nodes { model claims { id } } } }"""
    found = cli("query", query, "--db", icy.location).json["data"]
    assert found["plain"] == {"totalCount": 0}
    assert found["suggestions"]["nodes"] == [
        {"model": "fake", "claims": [{"id": "a"}, {"id": "b"}]}
    ]


@pytest.fixture
def reader(icy, comparer, monkeypatch):
    monkeypatch.setattr(Settings, "comparer", comparer)
    with Reader(icy, model_name="fake") as client:
        yield client


@pytest.mark.parametrize(
    ("decision", "contested", "closed"),
    [("contradict", "ac", ""), ("keep_one", "", "c"), ("keep_other", "", "a"), ("dismiss", "", "")],
)
def test_a_curator_decides_in_one_step(icy, reader, decision, contested, closed):
    page = reader.page("/suggestions", kind="possible_contradiction")
    assert "a model's proposal" in page.text("#pairs li")
    assert not reader.fill(page, "#pairs form", decision=decision).select("#pairs")
    assert "".join(each.id for each in icy.claims() if each.contested) == contested
    assert "".join(id for id in "ac" if icy.claim(id).closed) == closed
    reader.page("/claim", id="a")


def test_only_the_page_of_pairs_runs_the_models_and_only_once(icy, reader, fake):
    link = reader.page("/claim", id="b").href("a[href^='/suggestions']")
    assert not reader.page("/suggestions", by="wording").select("#pairs")
    assert fake.embedded == []
    assert reader.page(link).texts("#pairs .statement") == [ICE, MELTS]
    done = len(fake.embedded), len(fake.judged)
    sign_in_as(icy, reader, Actor("Reader", "human", "reader"))
    assert not reader.page(link).select("#pairs form")
    assert (len(fake.embedded), len(fake.judged)) == done


def test_the_page_says_when_the_models_need_more_time(icy, reader, monkeypatch):
    add(icy, claim("twin", RAIN))
    with monkeypatch.context() as patch:
        patch.setattr("graph_kb_api.explorer.pages.suggestions._MODELS_SHARE", 0)
        page = reader.page("/suggestions")
    assert page.texts("#pairs .statement") == [RAIN, RAIN]
    finished = reader.page(page.href("#unfinished a"))
    assert (len(finished.select("#pairs li")), finished.select("#unfinished")) == (3, [])
