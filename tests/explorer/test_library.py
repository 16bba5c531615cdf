"""The library, the search and a document's page, without a browser. All the texts are invented."""

import pytest

from graph_kb import Actor
from graph_kb.grounding import catalogue
from graph_kb.results import Entailment, Judgement
from graph_kb.snapshot import context_of
from graph_kb_api.explorer.pages import claims, library
from graph_kb_api.shared.settings import Settings
from tests.explorer.reader import Reader, sign_in_as
from tests.samples import action, add, cite, claim, document, evidence, sources

WIRE = (
    "The harbour board voted on Monday to dredge the northern channel before winter, "
    "after three trawlers ran aground there in a single week of low spring tides."
)


def titles(reader, path="/documents", **query):
    return reader.page(path, **query).texts(".hits .statement")


def test_an_empty_store_leads_to_upload_and_one_of_documents_to_them(kb, reader):
    assert reader.page("/").href(".steps a") == "/upload"
    assert reader.page("/documents").href(".empty a") == "/upload"
    add(kb, document("d", title="A memo"))
    assert titles(reader, reader.page("/").href(".steps a")) == ["A memo"]


def test_documents_are_filtered_sorted_and_counted(kb, reader, monkeypatch):
    monkeypatch.setattr(library, "PAGE_SIZE", 2)
    add(
        kb,
        sources("ann bob"),
        document("1", "ann", title="Cod", kind="news", published_at="2019-12-31"),
        document("2", "ann", title="bream", kind="paper", published_at="2020-01-01"),
        document("3", "bob", title="Ångler", kind="news", text="Of cod and ling."),
    )
    first = reader.page("/documents")
    assert first.texts(".hits .statement") == ["Ångler", "bream"]
    assert first.text("[data-announce]") == "3 documents"
    assert titles(reader, page=9) == titles(reader, to=2019) == ["Cod"]
    assert titles(reader, source="ann", sort="newest") == ["bream", "Cod"]
    assert titles(reader, q="cod", kind="news") == ["Cod", "Ångler"]
    kinds = reader.page("/documents", kind="paper").texts("#kind option")
    assert kinds == ["any", "news (2)", "paper (1)"]
    assert "not a year" in reader.page("/documents", 400, to=20190).text()

    kb.retract("ann", "Made up.")
    assert titles(reader) == ["Ångler"]
    assert titles(reader, at=1) == titles(reader, withdrawn=1) == ["Ångler", "bream"]
    assert titles(reader, without="bob") == []
    assert titles(reader, "/sources") == ["bob"]


def test_the_list_is_read_again_only_after_a_write_that_bears_on_it(kb, monkeypatch):
    def listed():
        return [hit.title for hit in kb.search_all(types="document").hits]

    reads, read = [], catalogue.read_details
    monkeypatch.setattr(catalogue, "read_details", lambda *a: reads.extend(a[1]) or read(*a))
    add(kb, sources("ann"), document("d", "ann", title="Old", text=WIRE))
    assert listed() == ["Old"]
    kb.cite("The channel is to be dredged.", "d", 0, 17, "supports")
    kb.retract(kb.ids("citation")[0], "Misread.")
    assert (listed(), reads) == (["Old"], ["d"])
    add(kb, document("e", title="Other"))
    assert (listed(), reads) == (["Old", "Other"], ["d", "e"])
    add(kb, document("d2", title="New", text="Corrected.", replaces="d"))
    assert listed() == ["New", "Other"]
    kb.redact("e", "Private.")
    assert listed() == ["New"]


def test_the_kept_list_is_always_what_a_fresh_read_gives(local_kb, monkeypatch):
    def listed():
        context = context_of(local_kb)
        return {d.id: d for t in catalogue.CATALOGUED for d in catalogue.catalogue(context, t)}

    steps = [
        [sources("ann", identifiers=["orcid:0000-0002-1825-0097"]), document("a", "ann")],
        [document("b", identifiers=["doi:10.1000/b"], text=WIRE)],
        [action("retract", target="ann")],
        [document("c", "ann", identifiers=["doi:10.1000/b"])],
        [sources("bob"), document("d", "bob", text=WIRE)],
        [sources("anne", identifiers=["orcid:0000-0002-1825-0097"]), document("e", "anne")],
        [{"type": "notice", "id": "n", "kind": "retraction", "identifiers": ["doi:10.1000/b"]}],
        [action("amend", target="a", title="Renamed")],
    ]
    for step in steps:
        add(local_kb, step)
        kept = listed()
        with monkeypatch.context() as patch:
            patch.setattr(catalogue, "_kept", {})
            assert kept == listed()


def test_a_search_of_claims_needs_every_word_and_filters_before_it_cuts(kb, reader, monkeypatch):
    monkeypatch.setattr(claims, "PAGE_SIZE", 2)
    add(
        kb,
        sources("ann"),
        [claim(f"b{n}", f"Polar bears number {n}.") for n in range(3)],
        claim("apart", "A bear was seen far from the polar ice by the crew of a passing ship."),
        claim("one-word", "The polar vortex is weak."),
        evidence("e", "ann", text="Polar bears were counted."),
        document("d", text="We saw no polar bears."),
        cite("e", "apart"),
    )

    def found(**query):
        page = reader.page("/", **query)
        return page.text("[data-announce]").split(" ·")[0], page.texts(".rows .statement")

    assert found(q="polar bears")[0] == "4 claims"
    assert found(q='"polar bears"')[0] == "3 claims"
    assert found(q="polar bears", sort="most_supported")[1][0].startswith("A bear")
    assert found(q="polar bears", balance=kb.claim("apart").balance)[0] == "1 claim"
    everything = reader.page("/search", q="polar bears", type="document")
    assert everything.texts(".shelves span") == ["6", "4", "1", "1", "0"]
    opened = reader.page(everything.href(".hits .statement"))
    assert opened.text("#quote") == "We saw no polar bears."


def test_a_document_lists_overlapping_quotes_and_those_of_earlier_versions(kb, reader):
    add(
        kb,
        claim(),
        document("v1", text="Gone now. One two three.", identifiers=["doi:10.1000/a"]),
        evidence("kept", document="v1", quote="One two"),
        evidence("gone", document="v1", quote="Gone now"),
        cite("kept", stance="refutes"),
        document("citer", title="A later paper"),
        {"type": "reference", "citing": "citer", "cited": "v1"},
    )
    add(
        kb,
        document("v2", text="A new start. One two three.", replaces="v1"),
        evidence("new", document="v2", quote="two three"),
        {"type": "notice", "id": "n", "kind": "concern", "identifiers": ["doi:10.1000/a"]},
    )
    page = reader.page("/record", id="v2", quote="kept")
    assert page.texts(".quotes .quoted") == ["One two", "two three", "Gone now"]
    assert page.texts(".quotes .tag") == [
        "carried over from an earlier version",
        "only in an earlier version",
    ]
    assert page.texts(".quotes .against") == ["Against Finding c stands."]
    assert page.texts(".document .chosen") == ["One", "two"]
    assert page.texts(".document .overlap") == ["two"]
    assert "Expression of concern" in page.text("[data-notice]")
    assert "A later paper" in page.text("#cites_in")
    assert reader.page("/record", id="v1").texts(".quotes .quoted") == ["Gone now", "One two"]


def test_a_copy_is_shown_beside_its_original_though_nothing_cites_either(kb, reader):
    reworded = WIRE.upper().replace(",", " —")
    add(
        kb,
        document("wire", text=f"😀 From the quay. {WIRE}"),
        document("copy", title="The copy", text=f"{reworded} More soon."),
        document("other", text="The harbour board met about the northern channel and trawlers."),
    )
    page = reader.page("/record", id="wire")
    assert page.texts("#copies summary b") == ["The copy"]
    assert page.texts("#copies mark") == [WIRE, reworded]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"start": ""}, "No passage is selected"),
        ({"end": "9999"}, "is no span"),
        ({"claim": ""}, "No claim is chosen"),
        ({"claim": "", "text": "Dredging"}, "as a sentence"),
        ({"decision": "maybe"}, "stance"),
    ],
)
def test_a_bad_citation_is_explained_and_writes_nothing(local_kb, fields, words):
    add(local_kb, claim(), document("d", text=WIRE))
    sound = {"claim": "c", "document": "d", "start": "0", "end": "9", "decision": "supports"}
    with Reader(local_kb) as reader:
        page = reader.submit("/cite", **sound | fields)
    assert (page.status, local_kb.revision) == (400, 1)
    assert words in page.text()


def test_passages_are_judged_without_scripts_and_only_by_contributors(kb, reader):
    add(kb, sources("ann"), document("d", "ann", text=WIRE), claim(text="Trawlers ran aground."))
    assert not reader.page("/find", id="c", at=1).select("[name=decision]")
    found = reader.page("/find", id="c")
    cited = reader.fill(found, ".proposal form", decision="refutes")
    assert cited.text("#decided p").startswith("Cited against. It adds a line. The harbour board")
    undone = reader.fill(cited, "#decided form", decision="undo")
    again = reader.fill(undone, ".proposal form", decision="refutes")
    assert again.text("#decided p") == cited.text("#decided p")
    rival = reader.fill(found, ".proposal form", decision="neutral")
    assert "also cited with another stance" in rival.text("#decided")

    sign_in_as(kb, reader, Actor("Reader", "human", "reader"))
    assert not reader.page("/record", id="d").select("#cite")
    assert reader.submit("/new-claim", text="The quay is long.").status == 403


def test_a_suggested_stance_is_marked_as_the_models(local_kb, monkeypatch):
    class Contrary:
        name = "contrary"

        def judge(self, pairs):
            return [Judgement(Entailment.CONTRADICTION, 0.9) for _ in pairs]

    monkeypatch.setattr(Settings, "model", Contrary())
    add(local_kb, document("d", text=WIRE), claim(text="Trawlers ran aground."))
    with Reader(local_kb) as reader:
        said = reader.page("/find", id="c").text(".suggestion")
    assert said.startswith("model’s suggestion Against, 90%, by contrary.")
    assert local_kb.count("citation") == 0


def test_a_what_if_finds_sources_by_words_or_id_and_then_documents(kb, reader):
    add(kb, sources("post", name="The Évening Post"), sources("nameless"))
    add(kb, document("d", "post", title="An evening tide"))

    def offered(q):
        return [box["value"] for box in reader.page("/what-if", q=q).select(".ticks input")]

    assert offered("evening") == ["post", "d"]
    assert offered("post tide") == ["d"]
    assert offered("nameless") == ["nameless"]
    assert "Type each in full" in reader.page("/what-if", q="eveni").text(".ticks")


def test_one_typed_word_does_not_become_a_claim(kb, reader):
    add(kb, document("d", text=WIRE))
    span = {"start": 0, "end": 17, "decision": "supports", "text": "Dredging"}
    assert "Write the claim as a sentence" in reader.submit("/cite", document="d", **span).text()
    assert "as a sentence" not in reader.submit("/cite", document="missing", **span).text()
    assert kb.count("claim") == 0


def test_an_import_says_when_it_lists_only_some_of_its_documents(reader):
    files = {f"note-{n}.txt": f"Note {n}.".encode() for n in range(21)}
    assert "The first 20 of 21." in reader.upload("commit", files).text()
