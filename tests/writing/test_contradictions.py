import json

import pytest

from graph_kb import Claim, ClaimFilter
from graph_kb.counting.contradictions import conflict_between, signature_of
from graph_kb.model.policy import Policy
from tests.samples import action, add, claim

CONTRADICTORY = [
    ("The dam is stable.", "The dam isn’t stable."),
    ("The dam is stable.", "The dam is unstable."),
    ("Turnout rose in 2019.", "Turnout did not rise in 2019."),
    ("Turnout rose in 2019.", "In 2019, turnout never rose."),
    ("Turnout has risen.", "Turnout hasn't risen."),
    ("Turnout rose sharply in May.", "Turnout fell sharply in May."),
    ("Sea ice is shrinking.", "Sea ice is growing."),
    ("Coffee increases alertness.", "Coffee reduces alertness."),
    ("Coffee causes insomnia.", "Insomnia is not caused by coffee."),
    ("Acme bought Zenith in 2020.", "Zenith wasn't bought by Acme in 2020."),
    ("Ferrets can swim.", "Ferrets cannot swim."),
    ("The ferry will sail.", "The ferry won't sail."),
    ("Mars has a moon.", "Mars does not have a moon."),
    ("Mars has moons.", "Mars has no moons."),
    ("There is a link between diet and gout.", "There's no link between diet and gout."),
    ("Birds hibernate.", "No birds hibernate."),
    ("Growth depends on light.", "Growth is independent of light."),
    ("Growth is dependent on light.", "Growth does not depend on light."),
    ("The fund lost 1,000 members.", "The fund did not lose 1000 members."),
    ("Rents rose by 2.50%.", "Rents fell by 2.5 per cent."),
    ("The mill hired two clerks.", "The mill didn't hire 2 clerks."),
    ("The vote passed on 9 March 2024.", "The vote did not pass on March 9th, 2024."),
    ("The vote passed on 2024-03-09.", "The vote failed on 9 Mar 2024."),
    ("A causes B.", "A does not cause B."),
    ("Plants need light.", "Plants do not need light."),
    ("The team cut costs.", "The team did not cut costs."),
    ("The WHO approved the vaccine.", "The WHO did not approve the vaccine."),
    ("Insurance claims are taxable.", "Insurance claims are not taxable."),
    ("The firm had debt.", "The firm did not have debt."),
    ("We use Postgres.", "We do not use Postgres."),
    ("2024 was the wettest year.", "2024 was not the wettest year."),
    ("Rents rose 5 points.", "Rents fell 5 points."),
    ("The inn is open.", "The inn is closed."),
]
COMPATIBLE = [
    ("Turnout rose in 2019.", "Turnout did not rise in 2020."),
    ("Turnout rose by 5%.", "Turnout rose by 7%."),
    ("Turnout did not rise.", "Turnout did not fall."),
    ("Turnout did not rise.", "Turnout fell."),
    ("Coffee causes insomnia.", "Insomnia does not cause coffee."),
    ("Coffee causes insomnia.", "Coffee is not caused by insomnia."),
    ("Trains run from Oslo to Bergen.", "Trains do not run to Oslo from Bergen."),
    ("The dam was stable.", "The dam is not stable."),
    ("Rents rose.", "Rents will fall."),
    ("Some birds migrate.", "Some birds do not migrate."),
    ("The drug may work.", "The drug may not work."),
    ("Shares can rise.", "Shares can fall."),
    ("A patient recovered.", "A patient did not recover."),
    ("It rose.", "It fell."),
    ("High doses cause harm.", "Low doses cause harm."),
    ("Rising prices hurt savers.", "Falling prices hurt savers."),
    ("Price increases hurt farmers.", "Price decreases hurt farmers."),
    ("An increase in pressure was seen.", "A decrease in pressure was seen."),
    ("People who smoke get colds.", "People who do not smoke get colds."),
    ("Patients with symptoms recovered.", "Patients with no symptoms recovered."),
    ("Patients taking zinc recovered.", "Patients not taking zinc recovered."),
    ("Alarms ring if pressure rises.", "Alarms ring if pressure falls."),
    ("Drug A works.", "Drug B does not work."),
    ("The low was -5 degrees.", "The low was not 5 degrees."),
    ("The ratio is > 2.", "The ratio is not < 2."),
    ("The plan is cheap.", "The plan is not only cheap."),
    ("Rents rose and wages fell.", "Rents rose and wages fell."),
    ("Did rents rise?", "Did rents not rise?"),
    ("?", "!"),
    ("Python 3.10 is supported.", "Python 3.1 is not supported."),
    ("The firm was acquired.", "The firm did not acquire."),
    ("The bank approved 40 loans.", "The bank rejected 40 loans."),
    ("40% of patients responded.", "40% of patients did not respond."),
    ("One study found an effect.", "One study found no effect."),
    ("The firm won a contract.", "The firm lost a contract."),
    ("No-code tools are popular.", "Code tools are popular."),
    ("Never smokers have lower risk.", "Smokers have lower risk."),
    ("The server is responsive.", "The server is not responsible."),
]


def detected(one, other):
    one, other, policy = Claim(id="a", text=one), Claim(id="b", text=other), Policy()
    keys = set(signature_of(one, policy).filed_under) & set(signature_of(other, policy).opposed_by)
    return bool(keys and conflict_between(one, other, policy))


@pytest.mark.parametrize(("one", "other"), CONTRADICTORY)
def test_contradictions_are_found_in_either_order(one, other):
    assert detected(one, other)
    assert detected(other, one)


@pytest.mark.parametrize(("one", "other"), COMPATIBLE)
def test_claims_that_can_both_hold_are_left_alone(one, other):
    assert not detected(one, other)
    assert not detected(other, one)


def contested(kb):
    return [each.id for each in kb.claims(ClaimFilter(contested=True))]


def test_a_detection_is_a_record_of_the_policy_that_can_be_retracted(kb):
    add(kb, claim("up", "Rents rose."))
    assert add(kb, claim("down", "Rents fell.")).inserted == 1
    (id,) = kb.explain("up").disputes
    assert id.startswith("auto:")
    assert kb.record(id).actor.name == "policy"
    kb.retract(id, "Different towns.")
    add(kb, claim("down", "Rents fell."))
    assert contested(kb) == []


def test_closed_claims_other_times_and_other_subjects_are_not_rivals(kb):
    add(kb, claim("old", "Rents rose."), action("transition", claim="old", status="rejected"))
    add(kb, claim("new", "Rents fell."))
    add(kb, claim("then", "The inn is open.", valid_to="2020"))
    add(kb, claim("now", "The inn is closed.", valid_from="2020"))
    add(kb, claim("x", "Yields rose.", subject="x"), claim("y", "Yields fell.", subject="y"))
    assert kb.count("contradiction") == 0


def test_a_claim_reopened_in_the_same_batch_is_a_rival(kb):
    add(kb, claim("a", "Rents rose."), action("transition", claim="a", status="archived"))
    add(kb, action("transition", claim="a", status="active"), claim("b", "Rents fell."))
    assert contested(kb) == ["a", "b"]


def test_objects_conflict_only_for_a_single_valued_predicate(kb):
    def seat(id, city, **fields):
        return claim(id, subject="firm", predicate="seat", object=city, **fields)

    add(kb, seat("a", "Oslo"), seat("b", "Bergen"))
    assert contested(kb) == []
    kb.set_policy({"single_valued": ["seat"]}, "A firm has one seat.")
    add(kb, seat("c", "oslo"), seat("d", "Bodø", negated=True))
    assert contested(kb) == ["b", "c"]


def test_only_the_newest_hundred_matches_are_recorded(kb):
    add(kb, [claim(f"up{n:03}", "Rents rose.") for n in range(103)])
    add(kb, claim("down", "Rents fell."))
    assert contested(kb) == ["down", *(f"up{n:03}" for n in range(3, 103))]


def test_looser_matches_are_suggestions_that_change_nothing(kb):
    add(
        kb,
        claim("five", "Rents in Oslo rose by 5% last year."),
        claim("seven", "Rents in Oslo rose by 7% last year."),
        claim("some", "Some harbour seals migrate south."),
        claim("others", "Some harbour seals do not migrate south."),
        claim("far", "The library opens on Sundays."),
    )
    pairs = [(s.kind, s.one.id, s.other.id) for s in kb.suggestions()]
    assert pairs == [
        ("possible_contradiction", "others", "some"),
        ("differing_figure", "five", "seven"),
    ]
    assert [s.other.id for s in kb.suggestions("five")] == ["seven"]
    assert contested(kb) == []


@pytest.mark.parametrize(
    "link", ["http://t.co/7xY", "www.a.example/2014/10?p=3", "pic.a.com/9z", ""]
)
def test_a_link_is_no_figure(local_kb, link):
    said = "Police have shut 2 streets."
    add(local_kb, claim("a", f"{said} http://t.co/4aB"), claim("b", f"{said} {link}"))
    assert [each.kind for each in local_kb.suggestions()] == ["near_duplicate"]


@pytest.mark.slow
def test_climate_fever_contests_just_the_claims_labelled_disputed(kb, shared_data):
    with open(shared_data / "climate-fever" / "climate-fever.jsonl", "rb") as lines:
        rows = [json.loads(line) for line in lines]
    disputed = {f"claim:{row['claim_id']}" for row in rows if row["claim_label"] == "DISPUTED"}
    kb.import_files(shared_data / "climate-fever" / "records.jsonl")
    assert set(contested(kb)) == disputed
