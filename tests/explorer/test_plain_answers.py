"""Pages say what is so, after edits, rulings and slips. All people and outlets are invented."""

import pytest

from graph_kb_api.explorer.pages.upload import _FORMATS

CLAIM = "Nettle tea lowers blood pressure."
SHEET = f"""id,claim,stance,quote,source,document,derived from,kind
1,{CLAIM},supports,Pressure fell in our trial.,Maria Okonkwo; Lars Berg,10.1234/tea,,study
2,{CLAIM},supports,We saw a fall in fifty adults.,M. Okonkwo; Tia Ruiz,,,study
3,{CLAIM},supports,Tea works says a study.,The Daily Leaf,,1,news
4,{CLAIM},supports,A modest drop was measured.,Wei Chen,,,study
"""
FIXED, MISTYPED = ({"sheet.csv": each.encode()} for each in (SHEET, SHEET.replace("ial.", "ail.")))


def id_of(kb, type, words):
    found = kb.records(kb.at().ids(type)).values()
    return next(each.id for each in found if words in each.label)


@pytest.fixture
def claim(kb, reader):
    reader.upload("commit", FIXED)
    return kb.claims()[0].id


def test_an_earlier_form_is_only_in_the_history(kb, reader):
    reader.upload("commit", MISTYPED)
    assert "Preview: 1 row edited." in reader.upload("preview", FIXED, sync="on").text()
    reader.upload("commit", FIXED, sync="on")
    page, story = reader.page("/claim", id=kb.claims()[0].id), id_of(kb, "evidence", "Tea works")
    assert page.texts("#history .timeline li:first-child > p.aside") == ["1 row was edited."]
    assert "trail" not in page.text() + reader.page("/likenesses").text()
    source, document = id_of(kb, "source", "Lars"), kb.at().ids("document")[0]
    for id in (story, source, document):
        text = reader.page("/record", id=id).text()
        assert "our trial" in text
        assert not [word for word in ("trail", "row_key", "stated-deriv") if word in text]
    assert reader.page("/retract", id=source).texts(".totals dd")[1] == "1"


def test_a_preview_keeps_the_range_and_names_the_formats(kb, reader):
    page = reader.upload("preview", FIXED)
    assert page.texts("#new-counts td")[1:] == ["0 → 4", "0 → 2 to 3", "0"]
    assert "Web of Science" in page.texts("[name=format] option")
    assert _FORMATS.keys() == kb.file_formats().readable.keys()


def test_the_answer_says_how_many_reports_are_withdrawn(kb, reader, claim):
    kb.retract(id_of(kb, "source", "Wei"), "Invented.")
    assert "4 reports support it (1 withdrawn) and" in reader.page("/claim", id=claim).text()


def test_a_story_with_no_source_is_not_called_traced(kb, reader):
    sheet = f"claim,stance,quote,source,kind\n{CLAIM},supports,Tea works they say.,,news\n"
    reader.upload("commit", {"sheet.csv": sheet.encode()})
    page = reader.page("/trace", id=kb.claims()[0].id)
    assert page.text("#untraced h2") == "The untraced report"
    assert page.text("#doubts") == "1 report names no source, and cannot count until it is traced."


def test_an_upheld_challenge_is_not_open_until_that_is_undone(kb, reader, claim):
    upheld = kb.uphold(kb.challenge(claim, "Too small.").actions[0], "Agreed.").report.revision
    assert "open dispute" not in reader.page("/claim", id=claim).text().lower()
    page = reader.page("/decide", action="undo", revision=upheld)
    assert "status is then disputed" in page.text(".lede")
    reader.fill(page, "main form", reason="A slip.")
    assert f"Set the status of “{CLAIM}” to disputed" in reader.page("/decisions").text()


def test_a_search_offers_retracted_matches(kb, reader):
    reader.upload("commit", {"wolves.txt": b"Wolves changed the rivers."})
    kb.retract(kb.at().ids("document")[0], "Invented.")
    offer = reader.page("/documents", q="wolves").href(".empty a")
    assert len(reader.page(offer).select(".hits > li")) == 1


def test_naming_and_citing_a_whole_document_say_what_they_did(kb, reader):
    reader.upload("commit", {"wolves.txt": b"Wolves changed the rivers."})
    page = reader.fill(reader.page("/name-sources"), "#naming", sources="Ann Lee")
    assert "sources and kinds that you named" in page.text(".notice")
    reader.page(page.href(".notice a"))
    fields = {"whole": kb.at().ids("document")[0], "back": "/documents"}
    page = reader.submit("/cite", text=CLAIM, decision="supports", **fields)
    assert page.texts(".hits .about b") == ["1 report with no quote"]
    page = reader.fill(page, "#decided form", decision="undo")
    assert "is archived" in page.text("#decided")
    assert reader.page("/").text(".lede").startswith("0 claims (and 1 archived)")


def test_a_what_if_first_offers_what_is_cited(kb, reader):
    reader.upload("commit", {"wolves.txt": b"Wolves changed the rivers."})
    reader.fill(reader.page("/name-sources"), "#naming", sources="Ann Lee")
    reader.upload("commit", FIXED)
    text = reader.page("/what-if").text()
    assert text.index("Wei Chen") < text.index("Ann Lee")
