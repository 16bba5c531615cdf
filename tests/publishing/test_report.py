"""The report, as HTML and as Markdown."""

import shlex

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from graph_kb import InputError, NotFoundError
from graph_kb.model.counts import Counts
from graph_kb.model.policy import Policy
from graph_kb.presentation.markup import printable_line
from graph_kb.publishing.report.methods import methods
from graph_kb.results import Basis
from tests.counting.reports import report
from tests.publishing.cases import ODD_TEXT, harbour, with_reviews
from tests.samples import add, cite, claim, document, evidence, sources


def page(made):
    return BeautifulSoup(made.html(), "html.parser")


def rendered(markdown):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return BeautifulSoup(parser.render(markdown), "html.parser")


def rows(soup, table):
    return [[cell.text for cell in row("td")] for row in soup.select(f"{table} tbody tr")]


def test_a_report_has_the_verdict_every_report_and_what_is_open(kb):
    harbour(kb)
    soup = page(kb.evidence_report("c"))
    assert soup.select_one(".lead").text.startswith("6 reports, 2 to 3 independent lines for")
    assert [(row[0], row[4].split(".")[0]) for row in rows(soup, ".reports")] == [
        *[("1", "Counted"), ("1", "Same line"), ("1", "Taken as the same line")],
        ("2", "Counted"),
        *[("", "Not counted"), ("", "Not counted"), ("1", "Counted"), ("", "Not counted")],
    ]
    ((kind, matched, matters),) = rows(soup, ".likenesses")
    assert (kind, "Okoro G" in matched, matters) == ("name", True, "yes")
    ((notice, _, work, _),) = rows(soup, ".notices")
    assert (notice, "doi:10.1000/gone" in work) == ("retraction", True)
    assert len(soup("svg")) == 3
    assert dict(rows(soup, ".basis"))["Head hash"] == kb.verify().head
    assert soup.select(".warning, script, link, img, [src], [href]") == []


def test_the_printed_commands_reproduce_a_what_if_of_the_past(
    kb, location, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPH_KB_DB", location)
    harbour(kb)
    add(kb, report("Late2020", published_at="2020"))
    first = page(kb.at(1).without("g").evidence_report("c", by="kind"))
    past, what_if = (each.text for each in first.select(".warning"))
    assert "as of revision 1," in past
    assert "had been retracted: Okoro G." in what_if
    assert first.select_one(".lead").text.startswith("6 reports, 2 independent lines for")
    assert dict(rows(first, ".basis"))["Head hash"] == kb.revisions([1])[1].hash
    assert [cli(*shlex.split(each.text)[1:]).status for each in first("code")] == [0, 0]
    assert BeautifulSoup((tmp_path / "report.html").read_text("utf-8"), "html.parser") == first


@pytest.mark.parametrize(
    ("changes", "said", "unsaid"),
    [
        ({"verbatim_words": 20}, "20 quoted words", "12 quoted words"),
        ({"copy_share": 0.35}, "35%", "20%"),
        ({"likenesses": []}, "did not look for probable ties", "also treated as dependent"),
        (
            {"likenesses": ["name"]},
            "no full given name or compatible names of studies",
            "retelling",
        ),
        ({"count_untraced": True}, "whether or not they said", "was in doubt until"),
        ({"min_strength": 0.7}, "under 0.7", "under 0.5"),
        ({"require_verified_quotes": True}, "verified quotes", "Where a range"),
    ],
)
def test_the_methods_follow_the_policy_in_force(local_kb, changes, said, unsaid):
    harbour(local_kb)
    local_kb.set_policy(changes, "A test.")
    before, after = (
        page(local_kb.at(n).evidence_report("c")).select_one(".quotable").text for n in (1, 2)
    )
    assert (said in before, unsaid in before) == (False, True)
    assert (said in after, unsaid in after) == (True, False)


def test_the_methods_say_what_was_traced_and_by_whom(local_kb):
    stories = [report(id, kind="news", title=f"Story {id}") for id in "abd"]
    add(local_kb, claim(), stories)
    local_kb.trace_reports(Basis(["e-a", "e-b"], "Harbour Authority"))
    found = page(local_kb.evidence_report("c"))
    said = "was recorded by local for 2 reports. We left 1 report untraced."
    assert said in found.select_one(".quotable").text
    table = found.find("h3", string="Tracing").find_next("table")
    assert [cell.text for cell in table.select("tbody td")][1:] == [
        "Harbour Authority",
        "local",
        "2",
    ]


def test_the_methods_own_up_to_a_bound():
    bounded = methods(Policy(packing_steps=5), [Counts(9, 9, 3, False, 9, 9)], "1")
    assert "limited to 5 steps" in bounded
    assert "limited to" not in methods(Policy(), [Counts(9, 9, 3, True, 9, 3)], "1")


@pytest.mark.parametrize("text", [ODD_TEXT, "1. First\n# ![a](b) ~~c~~ &amp;", "- </style> #"])
def test_users_text_stays_text_in_both_formats(local_kb, text):
    with_reviews(local_kb, text)
    add(local_kb, claim("other"))
    made = local_kb.evidence_report(["c", "other", "c"], by="arm")
    html, markdown = page(made), rendered(made.markdown())
    assert len(html("svg")) == 4
    for soup in (html, markdown):
        headings = [printable_line(each.text) for each in soup("h2")]
        assert headings[:3] == [printable_line(text), "Finding other stands.", "Methods"]
        assert soup.select("a, img, em, s, li, td > *, h2 > *") == []
    cells = [
        [[*map(printable_line, row)] for row in rows(soup, "table")] for soup in (html, markdown)
    ]
    assert cells[0] == cells[1]


def test_markdown_is_saved_with_its_figures(local_kb, tmp_path):
    harbour(local_kb)
    text, *figures = local_kb.evidence_report("c").save(tmp_path / "a (b).md")
    assert [each["src"] for each in rendered(text.read_text("utf-8"))("img")] == [
        f"a%20%28b%29-figure-{number}.svg" for number in (1, 2, 3)
    ]
    assert sorted(tmp_path.iterdir()) == sorted([text, *figures])


def test_wrong_requests_write_nothing(local_kb, tmp_path):
    harbour(local_kb)
    with pytest.raises(InputError, match="at least one"):
        local_kb.evidence_report([])
    with pytest.raises(NotFoundError):
        local_kb.evidence_report(["c", "absent"])
    with pytest.raises(InputError, match="try kind"):
        local_kb.evidence_report("c", by="knid")
    with pytest.raises(InputError, match="print the HTML"):
        local_kb.evidence_report("c").save(tmp_path / "report.pdf")
    with pytest.raises(InputError, match="Check its folder"):
        local_kb.evidence_report("c").save(tmp_path / "absent" / "report.md")
    assert list(tmp_path.iterdir()) == []


def test_the_methods_say_when_an_ais_citations_count_like_others(local_kb):
    harbour(local_kb)
    local_kb.set_policy({"count_ai_citations": True}, "A test.")
    texts = (page(local_kb.at(n).evidence_report("c")).text for n in (1, 2))
    assert ["treated like others" in text for text in texts] == [False, True]


def test_results_display_in_a_notebook(local_kb):
    with_reviews(local_kb, "<b>Tall</b> & short")
    kb = local_kb
    for result in (kb.claim("c"), kb.explain("c"), kb.claims(), kb.reports("c"), kb.figure("c")):
        soup = BeautifulSoup(result._repr_html_(), "html.parser")
        assert ("<b>Tall</b> & short" in soup.text, soup.b) == (True, None)
    assert "It derives from &lt;b&gt;Tall" in kb.explain("c")._repr_html_()
    assert kb.figure("c")._repr_svg_().startswith("<svg ")
    made = kb.evidence_report("c")
    assert BeautifulSoup(made._repr_html_(), "html.parser").iframe["srcdoc"] == made.html()
    add(kb, [claim(f"more-{number}") for number in range(60)])
    table = BeautifulSoup(kb.claims()._repr_html_(), "html.parser")
    assert (len(rows(table, "table")), table.p.text) == (50, "The first 50 of 61 rows.")


def test_retellings_that_change_nothing_are_counted_and_not_listed(kb, tmp_path):
    matrix = tmp_path / "reviews.csv"
    matrix.write_text("Study,Dale 2015,Eby 2020\nAsh 2010,1,1\nBirch 2012,1,1\n", encoding="utf-8")
    kb.import_files(matrix, claim="Rain falls.", constants={"stance": "supports"})
    soup = page(kb.evidence_report(kb.claims()[0].id))
    assert soup.select(".likenesses") == []
    assert "Not listed, as they do not affect the range" in soup.text


def test_a_notice_that_awaits_a_curator_is_told_as_such(kb):
    paper = document("d", "ann", identifiers=["doi:10.1234/a"])
    add(kb, sources("ann"), paper, evidence("e", document="d"), claim(), cite("e"))
    notice = {"type": "notice", "id": "n", "kind": "retraction", "proposed": True}
    add(kb, notice | {"identifiers": ["doi:10.1234/a"]})
    waiting = "retraction (not yet accepted by a curator)"
    soup = page(kb.evidence_report("c"))
    assert rows(soup, ".notices")[0][0] == waiting
    assert rows(soup, ".reports")[0][-1].endswith(f"Notice: {waiting}.")
    kb.accept("n", "It is so.")
    assert rows(page(kb.evidence_report("c")), ".notices")[0][0] == "retraction"


def test_two_documents_with_one_text_share_that_text(kb):
    text = " ".join(f"word{n}" for n in range(120))
    add(kb, sources("ann"), document("a", "ann", title="Roofs", text=text), claim())
    add(kb, evidence("e1", document="a"), evidence("e2", document="a"), cite("e1 e2"))
    assert "the source ann and the document Roofs with" in kb.reports("c").reports[1].reason
    add(kb, document("b", title="Walls", text=text), evidence("e3", document="b"), cite("e3"))
    assert "the exact text of the document Roofs with" in kb.reports("c").reports[2].reason


def test_a_short_context_is_called_a_study(kb):
    reports = [evidence(id, id + "-author", context="S3") for id in ("e1", "e2")]
    add(kb, sources("e1-author e2-author"), reports, claim(), cite("e1 e2"))
    assert kb.reports("c").lines[0].label == "Study S3"


def test_a_report_gives_the_words_that_were_cited(local_kb):
    story = document("d", "desk", title="Pier news", text="Divers say that the pier sank.")
    quoted = evidence("e", document="d", quote="the pier sank")
    add(local_kb, sources("desk"), story, quoted, claim(), cite("e"))
    (row,) = rows(page(local_kb.evidence_report("c")), ".reports")
    assert row[2].endswith("Pier news · “the pier sank”")
