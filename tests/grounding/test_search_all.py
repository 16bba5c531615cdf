"""The search that wants every word, and the words that both stores find. The texts are invented."""

import sys

import pytest

from graph_kb import ClaimFilter, ClaimOrder, InputError
from graph_kb.text.terms import indexed_terms
from graph_kb_api.mcp_server import build_server
from tests.grounding.test_mcp import converse
from tests.samples import action, add, cite, claim, document, evidence, sources


@pytest.fixture
def arctic(kb):
    add(
        kb,
        sources("ann", name="Polar Bear Watch", kind="organization"),
        sources("bob"),
        document("a", "ann", title="Polar bears", text="They hunt.", published_at="2021"),
        document("b", "bob", text="A bear of polar seas.", published_at="2023", kind="Review"),
        document("ice", "bob", title="Bears and polar", text="Bears eat. Polar ice melts."),
        document("brown", "bob", text="Brown bears fish."),
        evidence("e", "bob", text="We saw polar bears."),
        claim("c", "Polar bears are fewer."),
        claim("d", "Polar bears swim."),
        cite("e", "d"),
    )
    return kb


def found(kb, text, **options):
    return [hit.id for hit in kb.search_all(text, **options).hits]


def test_every_word_is_needed_in_any_form(arctic):
    matches = arctic.search_all("polar bears", limit=2)
    assert (len(matches.hits), matches.total) == (2, 7)
    assert matches.totals == {"claim": 2, "evidence": 1, "document": 3, "source": 1}
    assert found(arctic, "polar zebra") == found(arctic, "?!") == []
    assert found(arctic, "bear's fishing") == ["brown"]


@pytest.mark.parametrize("text", ['"polar bears"', "“Polar, bears”", '"polar bears'])
def test_a_phrase_is_its_very_words_in_order_within_one_field(arctic, text):
    assert found(arctic, text, order="id") == ["a", "c", "d", "e"]
    assert found(arctic, '"melts bears"') == []


def test_filters_and_orders(arctic):
    def documents(**options):
        return found(arctic, "polar bear", types="document", **options)

    assert documents()[-1] == "b"
    assert documents(order="newest") == ["b", "a", "ice"]
    assert documents(order="oldest") == ["a", "b", "ice"]
    assert documents(order="title") == ["b", "ice", "a"]
    assert documents(order="title", offset=1, limit=1) == ["ice"]
    assert documents(kinds="review") == documents(since="2022") == ["b"]
    assert documents(before="2023") == documents(sources="ann") == ["a"]
    assert found(arctic, "polar", order=ClaimOrder.MOST_SUPPORTED)[:2] == ["d", "c"]
    assert found(arctic, "polar", where=ClaimFilter(max_independent=0)) == ["c"]


def test_no_words_list_the_records_that_stand(arctic):
    arctic.retract("ann", "Wrong.")
    add(arctic, document("z", text="Bears.", replaces="brown"))
    assert found(arctic, "", types="document", order="last_added") == ["z", "b", "ice"]
    assert arctic.search_all(types="document", include_withdrawn=True).total == 5
    assert found(arctic.at(1), "bears fish") == ["brown"]
    assert found(arctic.without("bob"), "polar", order="id") == ["c", "d"]


def test_filters_come_before_any_cut(kb):
    crowd = [evidence(f"e{n}", "ann", text="Salt.") for n in range(600)]
    add(kb, sources("ann bob"), crowd, evidence("rare", "bob", text="Salt, among other things."))
    assert kb.search_all("salt").total == 601
    assert found(kb, "salt", sources="bob") == found(kb, "salt", offset=600) == ["rare"]


def test_words_may_be_spread_over_amendments(arctic):
    add(arctic, action("amend", target="a", title="Walruses"))
    assert found(arctic, "walrus hunt") == ["a"]
    add(arctic, action("amend", target="ann", name="Ice Watch"))
    assert found(arctic, "polar hunt") == []


SPELLINGS = {
    "The tree fell.Moss grew.": ["moss", "fell.Moss", "falling"],
    "It cost 1,200 crowns.": ["1,200", "1200"],
    "An eﬃcient ﬁlter": ["efficient filter", "ﬁlters"],
    "After treat-\nment": ["treatment", '"after treatment"'],
    "A long-\r\nterm plan": ["long-term", '"long term plan"'],
    "Soft hy\u00adphens": ["hyphen"],
    "Café in Tromsø, Straße": ["cafe tromso", "cafe\u0301", '"STRASSE"'],
    "To be or not": ["not", '"to be"'],
    "北极熊在减少": ["北极熊"],
    "x" * 300: ["x" * 300],
}


def test_both_searches_find_the_same_spellings_on_every_store(kb):
    add(kb, [document(f"d{n}", text=text) for n, text in enumerate(SPELLINGS)])
    for n, queries in enumerate(SPELLINGS.values()):
        for query in queries:
            assert found(kb, query) == [f"d{n}"] == [hit.id for hit in kb.search(query)], query
    assert found(kb, "200") == found(kb, "熊北") == []


def test_no_character_makes_a_term_that_an_index_would_split():
    every = " ".join(f"{chr(code)}1" for code in range(min(sys.maxunicode, 0x1_FFFF)))
    plain = {char for char in indexed_terms(every) if char.isascii() or char.isspace()}
    assert plain == set(" 0123456789abcdefghijklmnopqrstuvwxyz")


@pytest.mark.parametrize(
    "text",
    ["Short.\n\n Salt  is bad. ", "Filler. " * 50 + "We ate\nsalt.", "and so " * 99 + "salt " * 70],
)
def test_a_snippet_is_a_span_that_can_be_cited(kb, text):
    add(kb, document("d", title="On salt", text=text), claim())
    for (hit,) in (kb.search("salt"), kb.search_all("salt").hits):
        assert hit.snippet == text[hit.start : hit.end]
        assert len(hit.snippet) <= 300
        assert {hit.snippet[start:end].lower() for start, end in hit.marks} == {"salt"}
    assert kb.cite("c", "d", hit.start, hit.end, "supports").report.inserted == 2


def test_a_snippet_has_the_phrase(kb):
    add(kb, document("d", text="Bears are polar. " * 30 + "We saw polar bears."))
    assert kb.search_all('"polar bears"').hits[0].snippet == "We saw polar bears."


def test_bad_arguments_say_what_to_do(arctic):
    for options, message in [
        ({"order": "best"}, "use one of relevance"),
        ({"offset": -1}, "negative"),
        ({"since": "soon"}, "'soon'"),
        ({"text": " ".join(f"w{n}" for n in range(101))}, "up to 100"),
    ]:
        with pytest.raises(InputError, match=message):
            arctic.search_all(**options)


def test_the_interfaces(arctic, cli):
    db = ("--db", arctic.location)
    run = cli("search", "polar bears", "--order", "id", "--limit", 2, "--json", *db)
    assert ([hit["id"] for hit in run.json], "4 in all" in run.err) == (["a", "c"], True)
    assert len(cli("search", "polar", "bears", "--all", "--json", *db).json) == 6

    def page(more):
        fields = "totalCount pageInfo { endCursor } nodes { id }"
        query = f'{{ searchAll(text: "polar", order: NEWEST, first: 1 {more}) {{ {fields} }} }}'
        return cli("query", query, *db).json["data"]["searchAll"]

    first = page("")
    second = page(f'after: "{first["pageInfo"]["endCursor"]}"')
    assert (first["nodes"] + second["nodes"], second["totalCount"]) == (
        [{"id": "b"}, {"id": "a"}],
        7,
    )
    _, results = converse(build_server(arctic), search={"text": "polar swim", "all_words": True})
    assert results["search"].structured_content["total"] == 1
