"""How a request reads the store: in batches, at one revision, and never on the event loop."""

import threading

import pytest

from tests.api.support import Api
from tests.samples import action, add, cite, claim, document, evidence, sources

DEEP = """query($first: Int) { claims(first: $first) { nodes {
  label addedIn { actor { name } records(first: 1) { totalCount } } reasons { status }
  cluster { size } history(first: 3) { nodes { changed } } actions(first: 3) { nodes { reason } }
  support { citations(first: 5) { nodes { standing evidence {
    sources { documents(first: 2) { nodes { title } } } algorithm { name }
    lineage(first: 3) { nodes { evidence { document { title } } } }
    children(first: 2) { nodes { citations(first: 2) { nodes { standing claim { text } } } } }
  } } } } } } }"""


@pytest.fixture
def watch(kb, monkeypatch):
    """Calls a listener before each statement that reads the store."""
    database = type(kb._store._database)
    query = database.query

    def install(listener):
        def watched(*arguments, **options):
            listener()
            return query(*arguments, **options)

        monkeypatch.setattr(database, "query", watched)

    return install


def story(n):
    return [
        sources(f"s{n}"),
        document(f"d{n}", f"s{n}"),
        evidence(f"root{n}", document=f"d{n}"),
        evidence(f"echo{n}", parents=f"root{n}"),
        claim(f"c{n}"),
        cite(f"root{n} echo{n}", f"c{n}"),
        action("challenge", claim=f"c{n}"),
    ]


def test_store_calls_do_not_grow_with_the_rows(kb, api, watch):
    for start in range(0, 40, 10):
        add(kb, [story(n) for n in range(start, start + 10)])
    calls = []
    watch(lambda: calls.append(1))

    def calls_for(first):
        calls.clear()
        assert len(api.data(DEEP, first=first)["claims"]["nodes"]) == first
        return len(calls)

    # Once to fill the store's own caches.
    calls_for(40)
    assert 0 < calls_for(2) == calls_for(40)


def test_a_request_reads_one_revision_whatever_is_written_meanwhile(kb, api, watch):
    add(kb, story(0))
    expected, turn, written = api.data(DEEP, first=9), threading.Lock(), []

    def write_meanwhile():
        is_resolving = threading.current_thread().name.startswith("graph-kb-read")
        if is_resolving and turn.acquire(blocking=False):
            # The first read is the one that fixes the revision.
            if written and len(written) < 6:
                n = len(written)
                add(kb, story(n), cite(f"root{n}", "c0"), evidence(f"late{n}", parents="root0"))
            written.append(1)
            turn.release()

    watch(write_meanwhile)
    assert api.data(DEEP, first=9) == expected
    assert kb.revision == 6


def test_the_store_is_never_called_on_the_servers_event_loop(kb, watch):
    add(kb, story(0))
    api, threads = Api(kb), set()
    with api.http:
        loop_thread = api.http.portal.call(threading.get_ident)
        watch(lambda: threads.add(threading.get_ident()))
        api.data(DEEP, first=1)
        api.data('mutation { challenge(claim: "c0", reason: "No.") { __typename } }')
        assert api.send([claim("new")]).status_code == 200
        assert {api.http.get(path).status_code for path in ("/ready", "/metrics")} == {200}
        with api.socket() as socket:
            query = "subscription { verdictChanged(afterRevision: 0) { after { label } } }"
            socket.send_json({"type": "subscribe", "id": "1", "payload": {"query": query}})
            assert socket.receive_json()["type"] == "next"
    assert threads
    assert loop_thread not in threads
