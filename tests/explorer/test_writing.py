"""Forms that write, and who may send them."""

import json
from xml.etree import ElementTree

import pytest

from graph_kb import Actor
from graph_kb_api.explorer.pages.analyses import TABS
from tests.explorer.reader import Reader
from tests.samples import action, add, cite, claim, document, evidence, sources

SHEET = b"""claim,stance,source,text
Tea wakes you.,supports,Ann,Awake
Tea wakes you.,refutes,Bo,Slept
"""


@pytest.fixture(autouse=True)
def small(kb):
    add(kb, sources("ann"), evidence("e", "ann"), claim(), cite("e"))


def sign_in(kb, reader, role, kind="human"):
    info, secret = kb.create_token(Actor(f"a {kind} {role}", kind, role))
    assert (
        reader.submit("/sign-in", token=secret, back="/claim?id=c").text("h1")
        == "Finding c stands."
    )
    return info


def act(reader, action, target="c", **fields):
    return reader.submit("/act", action=action, target=target, **{"reason": "Because.", **fields})


def test_a_curator_confirms_reviews_challenges_and_works_the_queue(kb, reader):
    sign_in(kb, reader, "curator")
    act(reader, "confirm")
    page = act(reader, "review", coherence="coherent")
    assert page.texts(".states .tag") == ["human confirmed", "candidate", "coherent"]
    page = act(reader, "challenge", reason="Too small a sample.")
    assert page.text(".notice") == "Recorded as revision 4."
    assert "Challenge by a human curator" in page.text("#disputes")
    preview = reader.page(reader.page("/queue").href("#challenge a[href^='/retract']"))
    assert "disputed → human confirmed" in preview.text(".shift")
    assert kb.revision == 4
    fields = {each["name"]: each["value"] for each in preview.select("main input")}
    queue = reader.submit("/act", reason="Answered.", **fields)
    assert queue.text("h1") == "Queue"
    assert not queue.select("#challenge")


def test_a_retraction_can_be_undone(kb, reader):
    assert act(reader, "retract", "ann").text(".kicker .tag") == "retracted"
    assert kb.claim("c").support.independent == 0
    reader.submit("/decide?action=reinstate&id=ann", reason="Real.")
    assert kb.claim("c").support.independent == 1


@pytest.mark.parametrize(
    ("role", "kind", "offered"),
    [
        ("reader", "human", ["Challenge"]),
        ("curator", "ai", ["Challenge", "Change status"]),
        ("curator", "human", ["Challenge", "Confirm", "Review", "Change status"]),
    ],
)
def test_the_page_offers_what_the_engine_accepts(kb, reader, role, kind, offered):
    sign_in(kb, reader, role, kind)
    page = reader.page("/claim", id="c")
    assert page.texts(".actions summary") == offered
    assert bool(page.select("a[href^='/retract']")) == (role == "curator")
    assert (act(reader, "confirm").status == 200) == ("Confirm" in offered)
    assert act(reader, "retract", "ann").status == (200 if role == "curator" else 403)


def test_a_refusal_keeps_the_reason_and_writes_nothing(kb, reader):
    page = act(reader, "review", coherence="splendid", reason="A long argument.")
    assert (page.status, page.text("textarea")) == (422, "A long argument.")
    assert act(reader, "challenge", reason=" ").status == 400
    assert act(reader, "redact").status == 400
    assert kb.revision == 1


def test_with_tokens_no_page_shows_anything_before_signing_in(kb, reader):
    kb.create_token(Actor("someone"))
    paths = {route.path for route in reader.app.routes if "GET" in getattr(route, "methods", ())}
    for path in paths - {"/sign-in", "/graphql", "/health", "/ready", "/metrics"}:
        assert reader.page(path, 401, id="c", without="ann", at="1").text("h1") == "Sign in"
    for path in ("/act", "/upload", "/console"):
        assert reader.submit(path).status == 401
    assert "ann" not in reader.page("/sign-in", without="ann").text()
    assert "unknown or revoked" in reader.submit("/sign-in", token="wrong").text("[role=alert]")


def test_signing_out_or_a_revocation_ends_the_session(kb, reader):
    sign_in(kb, reader, "reader")
    assert reader.submit("/sign-out").status == 401
    kb.revoke_token(sign_in(kb, reader, "curator").id)
    assert "revoked" in reader.page("/", 401).text("[role=alert]")


def test_anyone_may_read_a_public_server_but_not_write(kb):
    kb.create_token(Actor("someone"))
    with Reader(kb, public_read=True) as reader:
        page = reader.page("/claim", id="c")
        assert (page.text(".account"), page.select(".actions")) == ("Sign in", [])
        assert act(reader, "challenge").status == 401
    assert kb.revision == 1


@pytest.mark.parametrize(
    "path", ["/act", "/decide", "/upload", "/console", "/sign-in", "/sign-out"]
)
def test_a_form_from_elsewhere_is_refused(kb, reader, path):
    sign_in(kb, reader, "admin")
    fields = {"action": "challenge", "target": "c", "reason": "Because."}
    for key in ("", "0" * 32, "é"):
        assert reader.submit(path, form_key=key, **fields).status == 403
    assert reader.submit(path, headers={"sec-fetch-site": "same-site"}, **fields).status == 403
    assert kb.revision == 1


@pytest.mark.parametrize(
    "back", ["//example.org", "https://example.org", "/\\example.org", "/\t/x"]
)
def test_a_form_returns_only_to_this_server(reader, back):
    page = act(reader, "challenge", back=back)
    assert page.response.history[0].headers["location"] == "/record?id=c&done=2"
    assert page.text(".notice") == "Recorded as revision 2."


def test_an_upload_is_previewed_then_committed_once(kb, reader):
    files = {"tea.csv": SHEET, "notes.txt": b"Tea is a drink."}
    preview = reader.upload("preview", files)
    assert preview.text("#findings .notice").startswith("Preview:")
    assert preview.texts("td .field") == ["claim", "stance", "source", "description"]
    assert kb.revision == 1
    done = reader.upload("commit", files)
    assert done.texts("#findings .figure") == ["1 of 1 for", "1 of 1 against"]
    assert "Imported: nothing new" in reader.upload("commit", files).text("#findings")
    edited = {"tea.csv": SHEET.replace(b"Slept", b"Dozed")}
    assert "use “Sync” under Options" in reader.upload("preview", edited).text("#findings")
    shorter = {"tea.csv": SHEET.rsplit(b"Tea", 1)[0]}
    assert reader.upload("commit", shorter, sync="on").texts("#findings .figure") == ["1 of 1 for"]


def test_the_starter_sheet_imports(reader):
    sheet = reader.get(reader.page("/upload").href("a[download]")).content
    assert reader.upload("commit", {"evidence.csv": sheet}).select("#findings .statement")


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"folder/bad.jsonl": b'{"type": "claim", "id": "x"}'}, "bad.jsonl:1"),
        ({"broken.pdf": b"not a PDF"}, "broken.pdf"),
        ({"..": b"x"}, "rename the file"),
        ({"a/same.txt": b"x", "b\\same.txt": b"y"}, "Two files are named same.txt"),
        ({}, "No file was sent"),
    ],
)
def test_a_bad_upload_is_explained_in_the_senders_terms(kb, reader, files, says):
    page = reader.upload("commit", files)
    assert page.status in (400, 422)
    assert says in page.text("#findings")
    assert "graph-kb-upload" not in page.response.text
    assert not page.select("[value=commit]")
    assert kb.revision == 1


def test_the_console_runs_queries_as_the_caller(kb, reader):
    def run(query, variables=""):
        return json.loads(
            reader.submit("/console", query=query, variables=variables).text(".answer")
        )

    sign_in(kb, reader, "reader")
    page = reader.page("/console")
    assert (
        run(page.text("[name=query]"))["data"]["claims"]["nodes"][0]["text"] == "Finding c stands."
    )
    assert run("{ viewer { role } }")["data"]["viewer"]["role"].lower() == "reader"
    assert "not JSON" in run("{ revision }", "{")["errors"][0]["message"]
    example = reader.page(page.href(".examples a"))
    assert example.text("[name=query]") != page.text("[name=query]")
    targets = {link["href"][1:] for link in page.select(".reference a")}
    assert "type-Claim" in targets
    assert targets <= {each["id"] for each in page.select("[id]")}


def test_users_text_stays_text(kb, reader):
    odd = '</title></svg><b id="odd">\' & {{ 7*7 }} \\N ]]> ../?#%'
    ids = {name: f"{name} {odd}" for name in "sdeck"}
    uri = "javascript:void(0)"
    add(
        kb,
        {"type": "source", "id": ids["s"], "name": odd, "attributes": {odd: odd}},
        document(ids["d"], title=odd, uri=uri, text=f"\x0b{odd}\x1b") | {"sources": [ids["s"]]},
        document("web", uri="https://example.org/paper"),
        evidence(ids["e"], document=ids["d"], quote=odd),
        claim(ids["c"], f"\x1b{odd}"),
        {"type": "citation", "evidence": ids["e"], "claim": ids["c"], "stance": "supports"},
        action("challenge", ids["k"], claim=ids["c"], reason=odd),
    )
    pages = [reader.page("/record", id=id) for id in ids.values()]
    pages += [reader.page(path, id=ids["c"]) for path in ("/", "/queue", "/clusters", "/cluster")]
    pages += [reader.page("/amend", id=ids[name]) for name in "sde"]
    pages += [reader.page("/claim", id=ids["c"], view=view) for view in TABS]
    pages += [reader.page("/what-if", without=ids["s"], q=odd), reader.page("/console", query=odd)]
    for page in pages:
        assert odd in page.text()
        assert not page.select(f"#odd, [href='{uri}'], script:not([src]), [style]")
        assert "default-src 'none'" in page.response.headers["content-security-policy"]
    assert reader.page("/record", id="web").href(".facts a") == "https://example.org/paper"
    for path in ("/graph.svg", "/cluster.svg"):
        drawing = ElementTree.fromstring(reader.get(path, params={"id": ids["c"]}).text)
        assert odd in "".join(drawing.itertext())


def test_an_uploads_sources_are_read_as_a_cell_is(kb, reader):
    before = set(kb.ids("source"))
    reader.upload("commit", {"a.txt": b"Tea."}, sources="Ruiz Vega, Ana; Fox, Ada")
    added = kb.records(set(kb.ids("source")) - before).values()
    assert sorted(each.label for each in added) == ["Ada Fox", "Ana Ruiz Vega"]


@pytest.mark.parametrize("name", ["10.30\u202fAM.txt", "調査\u30002.txt", "a\u200cb.txt"])
def test_an_uploads_name_may_hold_any_space_or_joiner(kb, reader, name):
    assert reader.upload("commit", {name: b"Tea."}).texts("#findings a bdi")
    assert kb.revision == 2
