"""Settling likenesses, amending, merging, changing a status, and deciding on proposals."""

import pytest

from graph_kb import Actor
from graph_kb_api.explorer.pages import likenesses, retraction
from tests.counting.reports import story
from tests.explorer.reader import sign_in_as
from tests.samples import add, cite, claim, document, evidence, sources

NAMES = {"g1": "Okoro G", "g2": "Okoro, Gina", "l1": "Lind P", "l2": "Lind, Per", "co": "Bo Sand"}


@pytest.fixture(autouse=True)
def alike(kb):
    """Four invented papers, with two pairs of alike names: 2 to 4 lines."""
    add(kb, claim(), [sources(id, name=name, kind="person") for id, name in NAMES.items()])
    for id in ("g1", "g2", "l1", "l2"):
        paper = document(f"d-{id}", id, title=f"Paper {id}", published_at="2019-01-01")
        add(kb, paper, evidence(f"e-{id}", document=f"d-{id}"), cite(f"e-{id}"))


def lines(kb):
    support = kb.claim("c").support
    return support.independent, support.independent_at_most


def answer_for(page, name):
    (card,) = (each for each in page.select(".likeness") if name in each.text)
    return card.select("[type=radio]")[0]["name"]


def test_a_likeness_shows_both_sides_and_marks_their_common_co_authors(kb, reader):
    add(kb, document("x1", "g1 co", title="On kelp"), document("x2", "g2 co", title="On eels"))
    page = reader.page(reader.page("/claim", id="c").href("#next"))
    card = next(each for each in page.select(".likeness") if "Okoro" in each.text)
    one, other = (" ".join(each.text.split()) for each in card.select(".member"))
    assert one == "Okoro G Paper g1 2019 On kelp with Bo Sand"
    assert other == "Okoro, Gina Paper g2 2019 On eels with Bo Sand"
    assert page.texts(".member mark") == ["Bo Sand", "Bo Sand"]
    assert "Different Adds 1 independent line." in page.texts(".answers label")


def test_a_copy_shows_the_shared_passage_as_each_side_has_it(kb, reader):
    copied = " ".join(f"word{n}" for n in range(60))
    for id, text in (("x", f"First. {copied}."), ("y", f"Second: {copied.upper()}!")):
        add(kb, sources(f"by-{id}"), document(id, f"by-{id}", text=text))
        add(kb, evidence(f"e-{id}", document=id), cite(f"e-{id}"))
    page = reader.page("/likenesses", kind="copy")
    assert sorted(page.texts(".passage")) == [f"First. {copied}.", f"Second: {copied.upper()}!"]
    assert sorted(each.rstrip(".!") for each in page.texts(".passage mark")) == [
        copied.upper(),
        copied,
    ]


def test_answers_are_previewed_and_then_written_in_one_revision(kb, reader):
    page, revision = reader.page("/likenesses", claim="c"), kb.revision
    answers = {answer_for(page, "Okoro"): "same", answer_for(page, "Lind"): "distinct"}
    preview = reader.fill(page, "#settle", **answers)
    assert (preview.text("h1"), kb.revision) == ("Settle 2 likenesses?", revision)
    assert preview.text("#effects .shift").startswith("2\N{EN DASH}4 → 3 for")
    done = reader.fill(preview, "main form", reason="Looked them up.")
    assert (lines(kb), kb.revision) == ((3, 3), revision + 1)
    assert done.text(".empty") == "No open likeness changes a count."


def test_the_rest_means_every_page_but_nothing_that_came_later(kb, reader, monkeypatch):
    monkeypatch.setattr(likenesses, "PAGE_SIZE", 1)
    page = reader.page("/likenesses")
    assert page.text(".pages .aside") == "1 of 2"
    preview = reader.fill(page, "#settle", rest="distinct")
    add(kb, sources("co2", name="Sand B", kind="person"), evidence("x", "co"), evidence("y", "co2"))
    add(kb, cite("x y"))
    reader.fill(preview, "main form", reason="All different.")
    assert [set(each.members) for each in kb.likenesses()] == [{"co", "co2"}]


def test_a_group_is_one_card_and_a_member_can_be_judged_apart(kb, reader):
    for id in (f"story{n:02}" for n in range(12)):
        add(kb, story(id, title=f"The {id}"))
    assert "3 alike pairs and groups" in reader.page("/claim", id="c").text("#likenesses")
    page = reader.page("/likenesses", claim="c")
    own = reader.page(page.href(".group a"))
    assert (len(page.select(".likeness")), len(own.select(".likeness"))) == (3, 11)
    preview = reader.fill(page, "#settle", **{answer_for(page, "10 more"): "distinct"})
    assert "with the other 10 of their group" in preview.text()
    reader.fill(preview, "main form", reason="Everybody links to it.")
    assert lines(kb) == (14, 16)


def test_only_a_curator_is_offered_answers(kb, reader):
    sign_in_as(kb, reader, Actor("Mo", role="contributor"))
    page = reader.page("/likenesses")
    assert (len(page.select(".likeness")), page.select("[type=radio]")) == (2, [])
    reader.page("/decide", 403, action="settle", rest="same", seen=kb.revision)
    assert not reader.page("/amend", id="g1").select("#merge")


def test_an_amendment_holds_only_what_was_edited(kb, reader):
    kb.amend("d-l1", "Registered.", studies=["NCT00000001"])
    form = reader.page(reader.page("/record", id="d-g1").href("a[href^='/amend']"))
    kb.amend("d-g1", "A colleague's edit.", title="A better title")
    preview = reader.fill(form, "#amend", studies="NCT00000001\r\n", sources="Bo Sand")
    assert preview.texts("#items li") == ["Add sources: Bo Sand", "Add studies: NCT00000001"]
    reader.fill(preview, "main form", reason="From the registry.")
    amended = kb.record("d-g1")
    assert (amended.label, amended.sources) == ("A better title", ["co", "g1"])
    assert lines(kb) == (2, 3)
    form = reader.page("/amend", id="d-g1")
    preview = reader.fill(form, "#amend", remove=form.select("[name=remove]")[0]["value"])
    reader.fill(preview, "main form", reason="Misread.")
    assert lines(kb) == (2, 4)


@pytest.mark.parametrize(("action", "after"), [("accept", (2, 3)), ("decline", (2, 4))])
def test_a_contributors_amendment_of_anothers_record_waits_in_the_queue(kb, reader, action, after):
    sign_in_as(kb, reader, Actor("Mo", role="contributor"))
    preview = reader.fill(reader.page("/amend", id="d-g1"), "#amend", sources="l2")
    assert preview.text("h1") == "Propose the amendment?"
    reader.fill(preview, "main form", reason="A missing author.")
    assert lines(kb) == (2, 4)
    sign_in_as(kb, reader, Actor("Cy", role="curator"))
    queue = reader.page("/queue")
    assert "Mo proposes" in queue.text("#proposal")
    preview = reader.fill(queue, "#proposal", action=action)
    assert bool(preview.select("#effects .shift")) == (action == "accept")
    assert not reader.fill(preview, "main form", reason="Checked.").select("#proposal")
    assert lines(kb) == after
    stale = reader.fill(preview, "main form", reason="Checked again.")
    assert "already decided" in stale.text()


@pytest.mark.parametrize(
    ("decide", "verb", "state"),
    [("accept", "Accepted", "accepted"), ("retract", "Declined", "not in force")],
)
def test_a_decided_proposal_says_so_in_words(kb, reader, decide, verb, state):
    kb.amend("d-g1", "A missing author.", sources=["l1"], proposed=True)
    (proposal,) = kb.proposals()
    getattr(kb, decide)(proposal.id, "Checked.")
    page = reader.page("/record", id=proposal.id)
    assert page.texts(".facts dd")[0] == state
    assert page.text("#actions .what").startswith(f"{verb} the proposal to edit")
    assert "Reinstate" not in page.text() + reader.page("/claim", id="c").text("#history")


def test_a_document_with_no_source_is_given_a_new_one_while_finding_evidence(kb, reader):
    add(kb, claim("b", "The bridge reopened."), document("memo", "", text="The bridge reopened."))
    form = reader.page(reader.page("/find", id="b").href("[data-name-source]"))
    preview = reader.fill(form, "#amend", sources="Harbour Herald\nBo Sand")
    assert preview.texts("#items li") == ["Add sources: Bo Sand; Harbour Herald (new)"]
    assert not kb.at().lookup("Harbour Herald", "source")
    back = reader.fill(preview, "main form", reason="Its masthead.")
    assert back.texts(".effect") == ["Adds a line, for or against."]
    kb.amend("d-g1", "The same outlet.", source_names="harbour herald")
    assert len(set(kb.record("d-g1").sources) & set(kb.record("memo").sources)) == 1


@pytest.mark.parametrize(
    ("form", "field", "typed", "says"),
    [
        ("#amend", "published_at", "last May", "“Published” is not"),
        ("#amend", "sources", "source:typo", "No stored source"),
        ("#amend", "sources", "n/a", "names no source"),
        ("#merge", "with", "Paper zz", "No stored document"),
    ],
)
def test_a_slip_brings_the_form_back_with_what_was_typed(reader, form, field, typed, says):
    page = reader.fill(reader.page("/amend", id="d-g1"), form, **{field: typed})
    assert says in page.text("[data-problem]")
    (control,) = page.select(f"{form} [name={field}]")
    assert control.get("value", control.text) == typed


def test_a_contributor_amends_their_own_record_at_once(kb, reader):
    mo = Actor("Mo", role="contributor")
    add(kb.acting_as(mo), document("own", title="Tpyo"))
    sign_in_as(kb, reader, mo)
    preview = reader.fill(reader.page("/amend", id="own"), "#amend", title="Typo")
    assert reader.fill(preview, "main form", reason="A slip.").text("h1") == "Typo"


def test_a_proposed_notice_is_accepted_from_the_queue(kb, reader):
    kb.amend("d-g1", "Its DOI.", identifiers=["10.1000/g1"])
    notice = {"type": "notice", "id": "n", "kind": "retraction", "identifiers": ["10.1000/g1"]}
    add(kb.acting_as(Actor("Mo", role="contributor")), notice | {"proposed": True})
    preview = reader.fill(reader.page("/queue"), "#proposal", action="accept")
    reader.fill(preview, "main form", reason="The journal says so.")
    assert kb.record("d-g1").withdrawn_by == "n"


def test_a_source_is_merged_with_its_namesake(kb, reader):
    add(kb, sources("twin", name="Okoro G"))
    preview = reader.fill(reader.page("/amend", id="g1"), "#merge", **{"with": "Okoro G\nl1"})
    assert preview.text("h1") == "Merge 3 sources?"
    reader.fill(preview, "main form", reason="One person.")
    assert kb.record("g1").aliases == ["l1", "twin"]


def test_a_claim_is_superseded_by_one_named_by_its_text(kb, reader):
    add(kb, claim("new", "A sharper finding."))
    page, fields = reader.page("/claim", id="c"), {"superseded_by": "A sharper finding."}
    form = ".actions form[action='/decide']"
    assert "Only a superseded" in reader.fill(page, form, status="rejected", **fields).text()
    preview = reader.fill(page, form, status="superseded", **fields)
    assert "→ superseded" in preview.text("#effects")
    reader.fill(preview, "main form", reason="Reworded.")
    assert kb.record("c").actions[-1].record.superseded_by == "new"


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ({"action": "redact"}, "The action is one of"),
        ({"action": "settle"}, "No likeness is answered"),
        ({"action": "settle", "answer:[1]": "same"}, "names no likeness"),
        ({"action": "settle", 'answer:["name","g1","g2"]': "maybe"}, "same, distinct"),
        ({"action": "accept"}, "No proposal is ticked"),
        ({"action": "amend", "id": "g1"}, "changes nothing"),
        ({"action": "amend", "id": "g1", "was_name": "Okoro G"}, "not emptied"),
        ({"action": "amend", "id": "g1", "attribute": "x"}, "both a name and a value"),
        ({"action": "merge", "id": "g1", "with": "Okoro G"}, "this very source"),
    ],
)
def test_a_decision_that_cannot_be_read_says_why(reader, query, says):
    assert says in reader.page("/decide", 400, **query).text()


def share_a_quote(kb, *, in_document=True):
    """Two long texts with one sentence in common, which is cited from the first."""
    quote = " ".join(f"word{n}" for n in range(15))
    for id in "xy":
        own = " ".join(f"{id}{n}" for n in range(200))
        add(kb, sources(f"by-{id}"), document(id, f"by-{id}", text=f"{own}. {quote} end{id}"))
    origin = {"document": "x"} if in_document else {"by": "by-x"}
    add(kb, evidence("e-x", quote=quote, **origin), evidence("e-y", document="y"), cite("e-x e-y"))
    return quote


@pytest.mark.parametrize("in_document", [True, False])
def test_a_copy_of_one_quote_shows_that_quote_on_both_sides(kb, reader, in_document):
    quote = share_a_quote(kb, in_document=in_document)
    assert reader.page("/likenesses", kind="copy").texts(".passage mark") == [quote, quote]


def test_merging_documents_pools_their_authors_and_confirming_a_copy_does_not(kb, reader):
    share_a_quote(kb)
    warning = "retracting any of those authors withdraws the quotes from every one"
    assert warning in reader.fill(reader.page("/amend", id="x"), "#merge", **{"with": "y"}).text()
    copies = reader.page("/likenesses", kind="copy")
    assert "one work" not in copies.text(".answers")
    preview = reader.fill(copies, "#settle", rest="same")
    assert warning not in preview.text()
    reader.fill(preview, "main form", reason="A reprint.")
    kb.retract("by-x", "Unreliable.")
    assert kb.claim("c").support.live == 5


def test_a_retractions_preview_names_the_evidence_that_it_reaches(kb, reader, monkeypatch):
    add(kb, evidence("derived", parents="e-g1"))
    kb.same_origin(["d-g1", "d-l1"], "A reprint.")
    reached = ["Note e-g1 withdrawn · in Paper g1", "Note e-l1 withdrawn · in Paper l1"]
    for page in (reader.page("/retract", id="g1"), reader.page("/what-if", without="g1")):
        assert page.texts("#affected li") == [*reached, "Note derived tainted"]
    monkeypatch.setattr(retraction, "_LISTED", 2)
    page = reader.page("/retract", id="g1")
    assert page.texts("#affected li") == reached
    assert len(reader.page(page.href("#affected .more a")).select("#affected li")) == 3


def test_a_citation_that_only_widens_the_range_leads_to_the_likenesses(kb, reader):
    add(kb, sources("co2", name="Sand B", kind="person"))
    add(kb, [document(f"by-{id}", id, text=f"So says {id}.") for id in ("co", "co2")])

    def cited(id, end=7):
        fields = {"claim": "c", "decision": "supports", "back": "/find?id=c"}
        return reader.submit("/cite", document=id, start=0, end=end, **fields).text("#decided p")

    assert cited("by-co") == "Cited for. It adds a line. So says"
    assert cited("by-co", end=10) == "Cited for. It adds no line. So says co"
    assert "It adds no line, unless a likeness is a coincidence." in cited("by-co2")
