"""Mapping a sheet, its preview, and importing only what was previewed."""

import ast
import re
from pathlib import Path

import pytest

import graph_kb
from graph_kb_api.explorer.pages.upload import naming_controls
from tests.files import feeds, reviews

# Invented sheets.
ODD = {"odd.csv": b"Thesis,Take,Witness\nTea wakes you.,yea-ish,Ann\nTea wakes you.,nah-ish,Bo\n"}
MAPPED = {"column:claim": "=Thesis", "column:stance": "=Take", "column:source": "=Witness"}
WORDS = {"word:yea-ish": "supports", "word:nah-ish": "refutes"}
HEADER = b"claim,stance,source,document,quote\n"
QUOTING = {
    "tea.csv": HEADER
    + b"Tea wakes you.,for,Ann,notes.txt,kept us awake\nTea wakes you.,for,Bo,A diary,No sleep\n",
    "notes.txt": b"The tea kept us awake.",
}


def test_a_sheet_with_unknown_headers_and_words_is_mapped_on_the_page(kb, reader):
    page = reader.upload("preview", ODD)
    assert "name it with “Claim” under Columns" in page.text("#findings")
    assert "Thesis: Tea wakes you." in page.texts("[name='column:claim'] option")
    page = reader.upload("preview", ODD, **MAPPED)
    assert "say what it means with “yea-ish” under Stance words" in page.text("#findings")
    assert {each["name"] for each in page.select("select.unknown")} == WORDS.keys()
    page = reader.upload("preview", ODD, **MAPPED, **WORDS)
    files = [("files", each) for each in ODD.items()]
    digest = page.select("[name=previewed]")[0]["value"]
    done = reader.fill(page, "#upload", files, step="commit", previewed=digest)
    assert done.texts("#findings .figure") == ["1 of 1 for", "1 of 1 against"]
    again = reader.upload("preview", ODD).text("#findings")
    assert "options, “Claim: Thesis”, “" in again
    assert "--" not in again


def test_a_column_in_doubt_is_answered_on_the_page(kb, reader):
    names = ("Ash", "Birch", "Cole", "Dale", "Eby", "Fox")
    sheet = "Study,Cohort,Context\n" + "".join(f"{name} 2010,Young,Romantic\n" for name in names)
    files, given = {"s.csv": sheet.encode()}, {"claim": "Red attracts.", "stance": "supports"}
    page = reader.upload("preview", files, **given)
    assert "If not, use “No meaning: Cohort” under Columns" in page.text("#findings")
    page = reader.upload("preview", files, **given, **{"column:attribute": "=Cohort"})
    assert "{Cohort};{Context}" in page.texts("[name='column:attribute'] option")
    page = reader.upload("commit", files, **given, **{"column:attribute": "={Cohort};{Context}"})
    assert "How the columns were read" in page.text("#findings")
    assert [each.support.independent for each in kb.claims()] == [6]


def test_the_preview_has_the_documents_the_quotes_and_the_counts(kb, reader):
    page = reader.upload("preview", QUOTING)
    assert page.text("#new-quotes summary") == "2 new quotes, 1 verified in their documents"
    assert page.texts("#new-quotes .tag") == ["unverified", "verified"]
    assert sorted(page.texts("#new-documents .aside")) == [
        "No source; its quotes are from Ann · 5 words",
        "No source; its quotes are from Bo · no text",
    ]
    promised = page.text("#new-counts tbody .aside")
    assert kb.revision == 0
    reader.upload("commit", QUOTING)
    assert [each.summary for each in kb.claims()] == [promised]


def test_a_cochrane_data_package_is_uploaded_as_it_is(kb, reader):
    files = {"package.zip": reviews.zipped(reviews.PACKAGE)}
    reader.upload("commit", files, claim="Lozenges work", stance="supports")
    assert [each.support.reports for each in kb.claims()] == [4]


def test_files_with_bad_rows_or_names_can_be_left_out(kb, reader):
    files = QUOTING | {"bad.csv": HEADER + b"Tea wakes you.,maybe,Ann,,Yes\n", "...": b"Dots."}
    left_out = []
    for faulty in ("...", "bad.csv"):
        page = reader.upload("preview", files, leave_out=left_out)
        assert [each["value"] for each in page.select("[data-faulty]")] == [faulty]
        left_out.append(faulty)
    done = reader.upload("commit", files, leave_out=left_out, sources="Cy Dale")
    assert kb.claims()[0].support.reports == 2
    assert not done.select("#mapping *, [name=sources]:not([value=''])")


def test_a_bad_name_keeps_the_form_that_names_sources(kb, reader):
    reader.upload("commit", {f"{n}.txt": f"Note {n}.".encode() for n in range(200)})
    page = reader.fill(reader.page("/name-sources"), "#naming", sources="n/a", kind="record")
    assert (page.status, kb.revision) == (400, 1)
    assert "names no source" in page.text("[data-problem]")
    reader.fill(page, "#naming", sources="Tide Watch")
    assert (kb.search_all(kinds="record").total, kb.documents_without_source()) == (200, [])


def test_misquotes_can_be_left_out(kb, reader):
    files = QUOTING | {"notes.txt": b"The tea sent us to sleep."}
    assert "tick “Leave out misquotes”" in reader.upload("preview", files).text("#findings")
    reader.upload("commit", files, skip_misquotes="on")
    assert kb.claims()[0].support.reports == 1


@pytest.mark.parametrize(
    ("files", "options"),
    [
        (QUOTING | {"tea.csv": QUOTING["tea.csv"].replace(b"for,Bo", b"against,Bo")}, {}),
        ({"other.csv": QUOTING["tea.csv"], "notes.txt": QUOTING["notes.txt"]}, {}),
        (QUOTING | {"more.txt": b"More."}, {}),
        (QUOTING, {"word:for": "refutes"}),
    ],
)
def test_what_was_not_previewed_is_previewed_and_not_imported(kb, reader, files, options):
    def digest_in(page):
        return page.select("[name=previewed]")[0]["value"]

    first = digest_in(reader.upload("preview", QUOTING))
    page = reader.upload("commit", files, previewed=first, **options)
    assert (page.status, kb.revision) == (409, 0)
    assert page.text("#findings [role=alert]").startswith("Nothing was imported")
    reader.upload("commit", files, previewed=digest_in(page), **options)
    assert kb.revision == 1


def test_every_flag_in_an_imports_messages_has_a_control_on_the_page(reader):
    root, page = Path(graph_kb.__file__).parent, reader.upload("preview", QUOTING).text("#upload")
    paths = [*root.glob("files/**/*.py"), *root.glob("writing/**/*.py")]
    flagged = [
        node.value
        for path in paths
        # An upload neither enriches nor settles.
        if "enrichment" not in path.parts and path.stem != "likeness_sheet"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and re.search(r"(?<![^ ])--[a-z]", str(node.value))
    ]
    assert len(flagged) > 20
    for named in map(naming_controls, flagged):
        assert not re.search(r"(?<![^ ])--[a-z]", named), named
        for label in re.findall(r"“([^:”]+)[^”]*” under (?:Options|Columns)", named):
            assert label in page


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ("Its quote 'use --sync' is odd.", "Its quote 'use --sync' is odd."),
        (
            "To edit Mo's, use --dataset 'Mo/tea' --sync.",
            "To edit Mo's, use “Data set: Mo/tea”, “Sync” under Options.",
        ),
        ("unread with --map strength=", "unread with “Strength: no column” under Columns"),
        ("if not so, use --encoding.", "if not so, use “Encoding” under Options."),
    ],
)
def test_flags_become_controls_and_quoted_text_stays(message, named):
    assert naming_controls(message) == named


def test_a_fact_check_with_an_unknown_rating_is_asked_about_beside_a_feed(kb, reader):
    files = {
        "check.html": feeds.page(feeds.review("Misleading")).encode(),
        "a.rss": feeds.rss(feeds.BATHS).encode(),
    }
    page = reader.upload("preview", files)
    assert "“Misleading” under Stance words" in page.text("#findings")
    assert "--" not in page.text("#findings")
    assert [each["name"] for each in page.select("select.unknown")] == ["word:Misleading"]
    reader.upload("commit", files, **{"word:Misleading": "refutes"})
    assert (kb.claims()[0].refutation.reports, len(kb.ids("document"))) == (1, 2)
