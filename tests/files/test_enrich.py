"""`enrich`, against a server on loopback. Its answers are invented, unless a test says so."""

import json
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import pytest

from graph_kb import Actor, InputError, KnowledgeBase, RefusedError
from graph_kb.files.enrichment import crossref, enriching
from tests.files.helpers import lines, stored

ODD = "10.5555/c#(1)<2>?"
RETRACTION = {"updated-by": [{"type": "retraction", "updated": {"date-parts": [[2021, 2, 6]]}}]}


def work(doi, *families, **more):
    authors = [{"family": family, "given": "Ada"} for family in families]
    return {"message": {"DOI": doi, "title": [f"On {doi}"], "author": authors, **more}}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        doi, server = unquote(self.path.removeprefix("/works/")), self.server
        server.asked.append(doi)
        server.agent = self.headers["User-Agent"]
        status, headers, body = 404, {}, b"Resource not found."
        if server.faults.get(doi):
            status, headers, body = server.faults[doi].pop(0)
        elif doi in server.works:
            status, body = 200, json.dumps(server.works[doi]).encode()
        self.send_response(status)
        limits = {"x-rate-limit-limit": "1", "x-rate-limit-interval": "100s"}
        for name, value in ({"Content-Length": len(body)} | limits | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.asked, server.faults, server.waits = [], {}, []
        server.works = {
            "10.5555/a": work("10.5555/a", "Fox", "Gray", reference=[{"DOI": "10.5555/old"}]),
            "10.5555/b": work("10.5555/b", "Gray"),
            ODD: work(ODD, "Hale"),
        }
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(crossref, "DEFAULT_URL", server.url)
        monkeypatch.setattr(crossref, "sleep", server.waits.append)
        monkeypatch.setattr(crossref, "monotonic", lambda: 0)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def cite(write):
    def cite(kb, *dois):
        sheet = write("dois.csv", "\n".join(["DOI", *(dois or ("10.5555/a", "10.5555/b", ODD))]))
        kb.import_files(sheet, claim="Kelp works", constants={"stance": "supports"})
        return kb

    return cite


def test_a_sheet_of_bare_dois_becomes_a_count(kb, cite, server):
    cite(kb, *server.works, "10.5555/unknown")
    revision, told = kb.revision, []
    preview = kb.enrich(url=server.url, dry_run=True)
    assert (kb.revision, lines(kb)) == (revision, (0, 0))
    assert preview.changes[0].after.support.independent == 2
    done = kb.enrich(url=server.url, progress=lambda *step: told.append(step[1:]))
    assert (lines(kb), len(done.found), done.missing) == ((2, 0), 3, ["10.5555/unknown"])
    assert told == [(0, 4), (1, 4), (2, 4), (3, 4)]
    documents = {each.record.title: each.record for each in stored(kb, "document")}
    assert (len(documents), documents["On 10.5555/a"].cites) == (4, ("doi:10.5555/old",))
    assert kb.enrich(url=server.url).report.inserted == 0
    assert len(server.asked) == 8


def test_it_names_itself_and_keeps_to_the_announced_rate(local_kb, cite, server):
    cite(local_kb).enrich(url=server.url, mailto="ada@example.org")
    assert server.agent.startswith("graph-kb/")
    assert server.agent.endswith("(mailto:ada@example.org)")
    assert server.waits == [0, 100, 100]


def test_it_backs_off_and_tries_again(local_kb, cite, server):
    cut_short = (200, {"Content-Length": 99}, b"{")
    server.faults["10.5555/a"] = [(429, {"Retry-After": 7}, b""), (503, {}, b""), cut_short]
    assert cite(local_kb, "10.5555/a").enrich(url=server.url).found == ["10.5555/a"]
    assert server.waits[1::2] == [7, 2, 4]


@pytest.mark.parametrize(
    ("fault", "tries", "message"),
    [
        ((429, {}, b""), 5, "try again later"),
        ((429, {"Retry-After": 3600}, b""), 1, "try again later"),
        ((403, {}, b""), 1, "blocked"),
        ((404, {}, b"No such route"), 1, "check --url"),
        ((200, {}, b"<html>Sign in</html>"), 1, "check --url"),
    ],
)
def test_a_failure_keeps_the_answers_so_far(local_kb, cite, server, fault, tries, message):
    cite(local_kb).enrich(url=server.url, dry_run=True)
    *_, last = server.asked
    server.asked.clear()
    server.faults[last] = [fault] * tries
    with pytest.raises(InputError, match=f"{message}.*2 DOIs are stored"):
        local_kb.enrich(url=server.url)
    assert local_kb.enrich(url=server.url).found == [last]
    assert (len(server.asked), lines(local_kb)) == (3 + tries, (2, 0))


@pytest.mark.parametrize("status", [400, 500, 503])
def test_a_doi_that_always_fails_is_named_and_holds_up_no_other(local_kb, cite, server, status):
    cite(local_kb).enrich(url=server.url, dry_run=True)
    first, *others = server.asked
    server.faults[first] = [(status, {}, b"")] * 5
    done = local_kb.enrich(url=server.url)
    assert (done.failed, done.found, done.missing) == ([first], sorted(others), [])
    assert [f.location for f in done.report.findings if str(status) in f.message] == [first]
    server.faults.clear()
    assert local_kb.enrich(url=server.url).found == [first]


def test_a_failing_server_stops_the_run_and_the_next_asks_the_rest_first(local_kb, cite, server):
    dois = [f"10.5555/{n}" for n in range(5)]
    server.faults = {doi: [(500, {}, b"")] * 10 for doi in dois}
    with pytest.raises(InputError, match="3 DOIs in a row"):
        cite(local_kb, *dois).enrich(url=server.url)
    failing = set(server.asked)
    server.works = {doi: work(doi, "Fox") for doi in dois}
    server.faults = {doi: server.faults[doi] for doi in failing}
    done = local_kb.enrich(url=server.url)
    assert (set(done.failed), set(done.found)) == (failing, set(dois) - failing)


def test_a_versions_doi_is_asked_about_as_it_is_written(local_kb, cite, server):
    cite(local_kb, "10.21203/rs.3.rs-999/v2").enrich(url=server.url)
    assert server.asked == ["10.21203/rs.3.rs-999/v2"]


def test_an_interrupted_run_resumes(local_kb, cite, server):
    def interrupt(stage, done, total):
        if done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cite(local_kb).enrich(url=server.url, progress=interrupt)
    assert local_kb.enrich(url=server.url, limit=1).remaining == 1
    local_kb.enrich(url=server.url)
    assert sorted(server.asked) == sorted(server.works)


def test_batches_add_up(local_kb, cite, server, monkeypatch):
    monkeypatch.setattr(enriching, "BATCH", 1)
    revision = cite(local_kb).revision
    (change,) = local_kb.enrich(url=server.url).changes
    assert (change.before.support.independent, change.after.support.independent) == (0, 2)
    assert local_kb.revision == revision + 3


def test_refresh_learns_of_a_later_retraction(cite, server):
    now = [datetime(2024, 1, 1, tzinfo=UTC)]
    with KnowledgeBase(clock=lambda: now[0]) as kb:
        cite(kb).enrich(url=server.url)
        server.works[ODD] = work(ODD, "Hale", **RETRACTION)
        now[0] = datetime(2024, 2, 1, tzinfo=UTC)
        assert kb.enrich(url=server.url).found == []
        kb.enrich(url=server.url, refresh=True)
        assert lines(kb) == (1, 0)
        assert kb.enrich(url=server.url, refresh=True).found == []


def test_an_alias_is_followed_but_only_on_the_same_server(local_kb, cite, server):
    elsewhere = f"{server.url.replace('127.0.0.1', 'localhost')}/works/10.5555/a"
    server.faults["10.5555/alias"] = [
        (301, {"Location": location}, b"") for location in (elsewhere, "/works/10.5555/a")
    ]
    with pytest.raises(InputError, match="answered 301"):
        cite(local_kb, "10.5555/alias").enrich(url=server.url)
    local_kb.enrich(url=server.url)
    (document,) = stored(local_kb, "document")
    assert (lines(local_kb), document.record.identifiers) == ((1, 0), ("doi:10.5555/a",))


def test_bad_options_and_roles_send_nothing(local_kb, cite, server):
    cite(local_kb)
    with pytest.raises(InputError, match="not a server's address"):
        local_kb.enrich(url=server.url.removeprefix("http://"))
    with pytest.raises(InputError, match="not an email address"):
        local_kb.enrich(url=server.url, mailto="ada@example.org\nand more")
    with pytest.raises(RefusedError, match="curator"):
        local_kb.acting_as(Actor("bo")).enrich(url=server.url)
    assert server.asked == []


def test_the_command(cli, cite, server, tmp_path):
    with KnowledgeBase(db := tmp_path / "kb.db") as kb:
        cite(kb)
    options = ("enrich", "--db", db, "--url", server.url)
    preview = cli(*options, "--dry-run", "--limit", 2).out
    assert all(each in preview for each in ("2 of the 2", "Nothing was written", "ask about: 1"))
    assert len(cli(*options, "--json").json["found"]) == 3
    assert "No DOI is left" in cli(*options).out


def test_recorded_answers(local_kb, cite, server, shared_data):
    folder = shared_data / "exports" / "crossref"
    found, retracted = (
        json.loads((folder / name).read_bytes())
        for name in ("crossref.json", "retracted-work.json")
    )
    answers = [{"message": found}, retracted]
    server.works = {answer["message"]["DOI"]: answer for answer in answers}
    cite(local_kb, *server.works).enrich(url=server.url)
    assert (lines(local_kb), len(local_kb.ids("source"))) == ((1, 0), 5 + 13)
