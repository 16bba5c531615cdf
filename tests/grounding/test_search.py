import pytest

from graph_kb import ClaimFilter, InputError, NotFoundError
from tests.samples import action, add, cite, claim, document, evidence, sources


@pytest.fixture
def stocked(kb):
    add(
        kb,
        sources("ann bob"),
        document("report", "ann", title="Annual report", text="Costs held. Revenue rose in 2025."),
        evidence("quote", document="report", quote="Revenue rose in 2025."),
        evidence("note", "bob", text="The café's revenues doubled."),
        claim("c", "Revenue rose."),
        claim("other", "Glaciers are retreating."),
        cite("quote"),
    )
    return kb


def found(kb, text, **options):
    return [hit.id for hit in kb.search(text, **options)]


def test_more_of_the_query_ranks_first_and_then_the_shorter_text(stocked):
    assert found(stocked, "revenue in 2025") == ["quote", "report", "c", "note"]
    assert found(stocked, "revenue in 2025", limit=1) == ["quote"]


def test_a_claim_comes_with_its_states(stocked):
    (hit,) = stocked.search("glacier")
    assert (hit.type, hit.score, hit.claim.epistemic_state) == ("claim", 1, "asserted")


@pytest.mark.parametrize(
    "text", ['"glaciers', "glaciers*", "NOT glaciers", "text:glaciers~2 (", "glaciers\0\ud800 \\"]
)
def test_words_are_never_query_syntax(stocked, text):
    assert found(stocked, text) == ["other"]


@pytest.mark.parametrize("text", ["", " ", "*", "zebra"])
def test_nothing_matches(stocked, text):
    assert found(stocked, text) == []


def test_filters(stocked):
    assert found(stocked, "revenue", types="document") == ["report"]
    assert found(stocked, "revenue", sources="bob") == ["note"]
    assert found(stocked, "revenue", documents=["report"]) == ["quote", "report"]
    assert found(stocked, "revenue glaciers", where=ClaimFilter(min_independent=1)) == ["c"]


def test_a_filter_reaches_past_the_first_candidates(kb):
    crowd = [evidence(f"e{n}", "ann", text="Salt.") for n in range(320)]
    add(kb, sources("ann bob"), crowd, evidence("rare", "bob", text="Salt, among other things."))
    assert found(kb, "salt", sources="bob") == ["rare"]


def test_withdrawn_records_come_only_when_asked_for(stocked):
    stocked.retract("ann", "Wrong.")
    assert found(stocked, "2025") == []
    assert [hit.withdrawn for hit in stocked.search("2025", include_withdrawn=True)] == [True] * 2
    assert found(stocked.at(1), "2025") == ["quote", "report"]


def test_a_record_is_found_as_amended(stocked):
    add(stocked, action("amend", target="report", title="Yearbook"))
    assert found(stocked, "yearbook") == ["report"]
    assert found(stocked, "annual") == []


def test_a_long_text_shows_its_best_sentence(kb):
    add(kb, document("d", text="Filler goes here. " * 40 + "Salt raises pressure. More filler."))
    assert kb.search("salt")[0].snippet == "Salt raises pressure."


def test_bad_arguments_say_what_to_do(stocked):
    with pytest.raises(InputError, match="did you mean `claim`"):
        stocked.search("x", types=["claims"])
    with pytest.raises(InputError, match="negative"):
        stocked.search("x", limit=-1)
    with pytest.raises(NotFoundError):
        stocked.search("x", documents="c")
