"""What each page says."""

import pytest

from graph_kb import KnowledgeBase
from graph_kb_api.explorer.pages import claims, records
from tests.explorer.reader import Reader
from tests.samples import Clock, action, add, cite, claim, document, evidence, sources


@pytest.fixture
def echoed(kb):
    """A study, a story and a blog about it, and a second study: two lines among four reports."""
    text = "Methods came first. Yields rose by a tenth. More work is needed."
    add(
        kb,
        sources("ann bob cy di"),
        document("paper", "ann", title="A field trial", text=text),
        evidence("study", document="paper", quote="Yields rose by a tenth."),
        claim(),
        cite("study"),
    )
    add(
        kb,
        evidence("story", "bob", "study"),
        evidence("blog", "cy", "story"),
        evidence("second", "di"),
        cite("story blog second"),
    )


def test_an_empty_store_says_what_to_do_next(reader):
    page = reader.page("/")
    assert page.text("h1") == "No claims yet"
    assert "graph-kb demo" in page.texts("pre")
    for path in ("/clusters", "/what-if", "/queue"):
        assert reader.page(path).select(".empty")


def test_claims_are_searched_filtered_and_sorted(demo):
    def listed(**query):
        return demo.page("/", **query).texts(".rows .statement")

    inflated = demo.page("/", sort="most_inflated")
    assert inflated.text(".rows .statement") == "Seaweed feed halves methane from dairy cows."
    assert inflated.text(".rows .figure") == "1 of 10 for"
    assert listed(q="lighthouses") == ["The lighthouse was built in 1871."]
    assert listed(q="claim:marina")[0] == "The marina is to be sold."
    assert set(demo.page("/", state="stale").texts(".rows .tag")) == {"stale"}
    assert listed(q="lighthouse", state="disputed") == []
    assert listed(q='"( OR * NEAR') == listed(q="or near")


@pytest.mark.parametrize("query", [{}, {"sort": "id"}, {"q": "finding"}])
def test_paging_reaches_every_claim_once(kb, reader, monkeypatch, query):
    monkeypatch.setattr(claims, "PAGE_SIZE", 3)
    add(kb, [claim(f"c:{n}") for n in range(7)])
    page, seen = reader.page("/", **query), []
    while page.select("[rel=next]"):
        seen += page.texts(".statement")
        page = reader.page(page.href("[rel=next]"))
    assert sorted(seen + page.texts(".statement")) == [f"Finding c:{n} stands." for n in range(7)]


def test_a_claim_folds_echoes_under_their_line(echoed, reader):
    page = reader.page("/claim", id="c")
    assert page.text(".sentence") == "4 reports, 2 independent lines for; none against"
    assert page.texts(".states .tag") == ["corroborated", "active", "speculative"]
    assert page.texts(".lines > li > .report mark") == ["Yields rose by a tenth."]
    assert page.text(".lines .passage").startswith("Methods came first. Yields")
    assert page.texts(".folded summary") == ["2 more reports in this line, sharing this evidence"]
    assert page.texts(".folded .passage") == ["Note blog", "Note story"]
    assert not page.select(".linchpin")


def test_a_what_if_recounts_and_writes_nothing(echoed, kb, reader):
    assert reader.page("/claim", id="c").text(".ticks label") == "ann source · behind 3 reports"
    page = reader.page("/claim", id="c", without="di")
    assert page.text(".outcome .shift").startswith("2 → 1 for")
    assert "the source ann" in page.text(".linchpin")
    assert [box["value"] for box in page.select(".ticks [checked]")] == ["di"]
    assert not page.select("form[method=post]")
    assert reader.page(page.href("nav a")).text(".rows .figure") == "1 of 4 for"
    across = reader.page("/what-if", without="paper", q="field")
    assert across.texts(".totals dd") == ["1", "1", "2", "2"]
    assert across.texts(".ticks label") == ["A field trial document"]
    assert kb.revision == 2


def test_as_of_reads_a_revision_or_a_date(location):
    clock = Clock()
    with KnowledgeBase(location, clock=clock) as kb, Reader(kb) as reader:
        add(kb, sources("a b"), evidence("one", "a"), claim(), cite("one"))
        clock.advance(400)
        add(kb, evidence("two", "b"), cite("two"))
        for at in ("1", "2025-06-01", "2025"):
            page = reader.page("/claim", id="c", at=at, view="provenance")
            assert page.text(".sentence").startswith("1 report, 1 independent line")
            assert page.nodes == {"c", "one", "a"}
        assert page.texts(".chart > text")[-2:] == ["2025-01-01", "2026-02-05"]
        first, second = (float(dot["cy"]) for dot in page.select(".chart circle"))
        assert second < first
        assert "after the moment" in reader.page("/claim", 404, id="c", at="2020").text()


@pytest.mark.parametrize(("id", "pieces"), [("ann", 3), ("paper", 3), ("algorithm:digest@1", 2)])
def test_a_record_shows_what_depends_on_it(echoed, reader, id, pieces):
    page = reader.page("/record", id=id)
    assert page.text(".lede") == f"What depends on it: {pieces} pieces of evidence and 1 claim."
    assert page.texts("#claims .statement") == ["Finding c stands."]
    assert {"blog", "c"} <= page.nodes & reader.page("/graph", id=id, depth="all").nodes
    assert len(page.select(".canvas .arrow.supports.uncounted")) == 2


def test_overlapping_quotes_are_marked_in_their_part_of_the_text(kb, reader, monkeypatch):
    monkeypatch.setattr(records, "_TEXT_SHOWN", 20)
    text = "😀 twenty characters.one two three four"
    quotes = {"early": "one two", "late": "two three"}
    add(
        kb,
        document("d", text=text),
        [evidence(k, document="d", quote=v) for k, v in quotes.items()],
    )
    page = reader.page("/record", id="d", quote="late")
    assert page.text(".document") == "one two three four"
    assert page.texts(".document mark") == ["one", "two", "three"]
    assert page.text("#quote") == "two"


def test_clusters_are_ranked_and_drawn_with_their_ties(kb, reader):
    add(
        kb,
        sources("a b c"),
        [evidence(id, by) for id, by in (("root", "a"), ("no1", "b"), ("no2", "c"))],
        evidence("copy", "b", "root"),
        [claim(id) for id in ("x", "y", "z", "lone")],
        [cite("root", "x"), cite("copy", "y"), cite("no1", "x", "refutes")],
        [cite("no2", "y", "refutes"), action("contradiction", claims=["y", "z"])],
        action("challenge", claim="lone"),
    )
    listing = reader.page("/clusters")
    assert listing.texts(".rows .tag") == ["3 claims", "1 claim"]
    page = reader.page("/cluster", id="z")
    assert page.text("[data-id=root] .kind") == "evidence · ties 2 claims"
    assert len(page.select(".canvas .arrow.contradicts")) == 1

    def left_edge(id):
        return float(page.select(f"[data-id={id}]")[0]["transform"][10:].split()[0])

    assert left_edge("root") < left_edge("x") == left_edge("z") < left_edge("no1")
    assert reader.page("/cluster", id="lone").nodes == {"lone"}


def test_every_record_of_the_demo_has_a_page(kb, demo):
    kb.same_origin(["source:gazette", "source:courier"], "One owner.")
    kb.amend("source:herald", "Renamed.", name="The Herald")
    kb.redact(kb.record("seaweed-trial").record.document, "Private.")
    ids = [*kb.ids("claim"), *(id for n in (4, 5, 6, 7) for id in kb.added_in([n])[n])]
    for type in ("source", "document", "evidence", "algorithm", "citation", "review"):
        ids += kb.ids(type, limit=2)
    for id in [*ids, "seaweed-trial"]:
        page = demo.page("/record", id=id)
        assert page.text(".kicker")
        assert "twelve cows fed" not in page.response.text


@pytest.mark.parametrize(
    ("address", "status", "says"),
    [
        ("/claim", 400, "add ?id="),
        ("/claim?id=nobody", 404, "check the spelling"),
        ("/claim?id=ann", 404, "its type is source"),
        ("/claim?id=%00", 404, "check the spelling"),
        ("/claim?id=c&at=99", 400, "give 0 to 2"),
        ("/claim?id=c&at=soon", 400, "'soon'"),
        ("/claim?id=c&without=c", 400, "only these retract"),
        ("/claim?id=c&view=provenance&depth=-1", 400, "whole number"),
        ("/graph?id=study/supports/c", 400, "only these draw"),
        ("/cluster.svg?id=c", 400, "not contested"),
        ("/?state=true", 400, "one of asserted"),
        ("/?page=x", 400, "whole number"),
        ("/console?example=none", 400, "pick one"),
        ("/upload?at=99", 400, "give 0 to 2"),
    ],
)
def test_a_bad_address_gets_the_cause_and_the_mend(echoed, reader, address, status, says):
    assert says in reader.page(address, status).text("[data-problem]")


@pytest.mark.parametrize("name", ["path", "self"])
def test_a_stray_parameter_is_harmless(echoed, reader, name):
    assert reader.get("/claim", params={"id": "c", name: "x"}).status_code == 200
