"""A form writes once, and survives the loss of its sender's token."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from graph_kb import Actor
from tests.explorer.reader import Page, Reader
from tests.samples import add, claim, sources

CHALLENGE = 'mutation { challenge(claim: "c", reason: "No.") { __typename } }'


@pytest.fixture(autouse=True)
def small(kb):
    add(kb, claim())


def filled(page, selector="main form[method=post]", **typed):
    """A form's address, and the fields that a browser would send."""
    form = page.select(selector)[0]
    hidden = {each["name"]: each["value"] for each in form.select("[type=hidden]")}
    return form["action"], {**hidden, **typed}


def send(reader, form, **changes):
    return Page(reader.post(form[0], data={**form[1], **changes}))


def challenge_form(reader):
    page = reader.page("/claim", id="c")
    return filled(page, "form:has([value=challenge])", reason="Too few.\r\nFar too few.")


def test_a_form_sent_many_times_at_once_and_again_later_writes_once(kb, reader):
    form = challenge_form(reader)
    with ThreadPoolExecutor(4) as pool:
        pages = [*pool.map(send, [reader] * 4, [form] * 4), send(reader, form)]
    assert {page.text(".notice") for page in pages} == {"Recorded as revision 2."}
    assert kb.revision == 2


@pytest.mark.parametrize(
    "address",
    [
        "/retract?id=ann",
        "/decide?action=transition&id=c&status=rejected",
        "/decide?action=merge&id=ann&picked=bo",
    ],
)
def test_another_process_answers_a_form_as_the_first_did(kb, reader, address):
    add(kb, sources("ann bo"))
    form = filled(reader.page(address), reason="Checked.")
    first = send(reader, form).response
    add(kb, claim("later"))
    with Reader(kb) as other:
        other.cookies = reader.cookies
        again = send(other, form).response
    assert (again.url, again.history[0].headers["X-Repeated"]) == (first.url, "true")
    assert kb.revision == 4


def test_another_process_does_not_repeat_a_decision_that_was_undone(kb, reader):
    form = filled(reader.page("/console"), query=CHALLENGE)
    send(reader, form)
    kb.retract(kb.ids("challenge"), "Answered.")
    with Reader(kb) as other:
        other.cookies = reader.cookies
        assert send(other, form).response.headers["X-Repeated"] == "true"
    assert kb.revision == 3


def test_other_words_or_a_fresh_form_write_again(kb, reader):
    form = challenge_form(reader)
    send(reader, form)
    send(reader, form, reason="Another doubt.")
    send(reader, challenge_form(reader))
    assert kb.revision == 4


def test_the_console_repeats_a_query_but_not_a_mutation(kb, reader):
    form = filled(reader.page("/console"))
    for _ in range(2):
        send(reader, form, query=CHALLENGE)
    assert kb.revision == 2
    for revision in (2, 3):
        assert f'"revision": {revision}' in send(reader, form, query="{ revision }").text(".answer")
        kb.challenge("c", "Meanwhile.")


def test_a_form_outlasts_a_revoked_token_and_a_mistyped_one(kb, reader):
    old, secret = kb.create_token(Actor("Mo"))
    reader.submit("/sign-in", token=secret)
    form = challenge_form(reader)
    kb.revoke_token(old.id)
    asked = send(reader, form)
    assert (asked.status, asked.text("blockquote")) == (401, "Too few. Far too few.")
    asked = send(reader, filled(asked, token="mistyped"))
    assert (asked.status, kb.revision) == (401, 1)
    again = filled(asked, token=kb.create_token(Actor("Mo"))[1])
    for _ in range(2):
        assert send(reader, again).text("h1") == "Finding c stands."
    (written,) = kb.records(kb.ids("challenge")).values()
    assert written.record.reason.splitlines() == ["Too few.", "Far too few."]


def test_pages_say_where_they_are_and_lead_both_ways(kb, reader):
    add(kb, [claim(f"c{n}") for n in range(94)])
    pages = [reader.page("/", sort="id")]
    while pages[-1].select("[rel=next]"):
        pages.append(reader.page(pages[-1].href("[rel=next]")))
    assert [page.text(".pages").replace("\N{EN DASH}", "-") for page in pages] == [
        "1-40 of 95 Next",
        "Previous 41-80 of 95 Next",
        "Previous 81-95 of 95",
    ]
    assert len({text for page in pages for text in page.texts(".statement")}) == 95
    assert reader.page(pages[2].href("[rel=prev]")).text(".rows") == pages[1].text(".rows")
    assert reader.page("/", sort="id", page=9).text(".rows") == pages[2].text(".rows")
