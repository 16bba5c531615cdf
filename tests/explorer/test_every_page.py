"""Whatever the engine accepts, the explorer can show."""

import pytest
from pandas import DataFrame

from graph_kb import ClaimOrder, KnowledgeBase
from graph_kb.model.graph import is_retractable
from graph_kb.model.records import RECORD_CLASSES
from graph_kb_api.explorer.drawing.provenance import DRAWN_TYPES
from graph_kb_api.explorer.pages.analyses import TABS
from tests.explorer.reader import Reader
from tests.samples import Clock, add, cite, claim, document, evidence, sources
from tests.store.random_log import fill


def pages_of(kb, record):
    by_id = {"id": record.id}
    yield "/record", by_id
    yield "/decisions", by_id
    if record.type in DRAWN_TYPES:
        yield from ((path, by_id) for path in ("/graph", "/graph.svg"))
    if record.type == "claim":
        yield "/claim", by_id
        if kb.claim(record.id).contested:
            yield from ((path, by_id) for path in ("/cluster", "/cluster.svg"))
    if record.type in ("source", "document", "evidence"):
        yield "/amend", by_id
        yield "/options", {**by_id, "q": record.label[:20]}
    if record.type == "document":
        yield from ((path, by_id) for path in ("/cite-documents", "/name-sources"))
    if record.pending:
        yield "/decide", {**by_id, "action": "decline"}
    if is_retractable(record.record) and not (record.retracted or record.redacted):
        yield "/retract", by_id
        yield "/what-if", {"without": record.id}


def analyses_of(claim):
    by_id = {"id": claim.id}
    yield from (("/claim", {**by_id, "view": view}) for view in list(TABS)[1:])
    yield from ((path, by_id) for path in ("/figure.svg", "/table", "/report"))
    yield "/find", by_id
    yield "/suggestions", {"claim": claim.id}
    yield "/likenesses", {"claim": claim.id, "all": "1"}


def show_every_page(location, seed, batches):
    """Returns the records that were shown."""
    with KnowledgeBase(location, clock=(clock := Clock())) as kb, Reader(kb) as reader:
        fill(kb, clock, seed, batches)
        # Only an import writes the records of a data set and its rows.
        kb.import_files(
            DataFrame([{"claim": "Kelp", "stance": "for", "quote": "Yes"}]), dataset="kelp"
        )
        records = kb.records([id for type in RECORD_CLASSES for id in kb.ids(type)]).values()
        pages = [
            (path, {})
            for path in (
                "/",
                "/clusters",
                "/what-if",
                "/queue",
                "/likenesses",
                "/upload",
                "/decisions",
            )
        ]
        pages += [(path, {"withdrawn": "1"}) for path in ("/documents", "/sources", "/new-claim")]
        words = {record.label.split()[0] for record in records if record.label.split()}
        pages += [("/search", {"q": word, "withdrawn": "1"}) for word in ["", *sorted(words)[::40]]]
        pages += [page for record in records for page in pages_of(kb, record)]
        ranked = kb.claims(order=ClaimOrder.MOST_CITED)
        pages += [page for claim in (ranked[0], ranked[-1]) for page in analyses_of(claim)]
        statuses = ((path, q, reader.get(path, params=q).status_code) for path, q in pages)
        assert [each for each in statuses if each[-1] != 200] == []
    assert any(each.type == "citation" and each.retracted for each in records)
    return records


@pytest.mark.slow
def test_every_page_of_every_record_opens():
    shown = show_every_page(None, seed=2, batches=90)
    assert {record.type for record in shown} == set(RECORD_CLASSES)


def test_every_page_opens_on_neo4j(neo4j_location):
    show_every_page(neo4j_location, seed=4, batches=7)


def test_a_retracted_citation_is_shown_with_its_source_and_document(kb, reader):
    add(kb, claim(), sources("ann"), document("memo", "ann", title="A memo", text="It holds."))
    add(kb, evidence("e", document="memo", quote="It holds"), cite("e"))
    kb.retract("e/supports/c", "Misread.")
    aside = reader.page("/claim", id="c").text("#for_aside")
    assert all(words in aside for words in ("retracted", "It holds", "ann", "A memo"))


def test_an_unexpected_error_gets_a_page_and_only_the_log_has_its_cause(
    local_kb, monkeypatch, caplog
):
    def fail(*_):
        raise KeyError("an inner detail")

    monkeypatch.setattr(KnowledgeBase, "at", fail)
    with Reader(local_kb) as reader:
        page = reader.page("/queue", status=500)
    assert page.response.headers["X-Request-ID"] in page.text("[data-problem]")
    assert "Content-Security-Policy" in page.response.headers
    assert "inner detail" not in page.response.text
    assert "inner detail" in caplog.text
