"""Ordinary files that are easy to misread. All people and papers here are invented."""

import json

import pytest

from graph_kb import InputError
from graph_kb.text.passages import find_whole_words
from tests.files.helpers import SUPPORTS, codes, names, range_of, records, stored

CITED = {"claim": "Kelp helps.", "constants": SUPPORTS}
AUTHORS = ["Ines Dorrit", "KELPA Study Group", "Tendai M. Obuya"]
EXPORTS = {
    "refworks.txt": "RT Journal Article\nSR Electronic(1)\nA1 Obuya,Tendai M.\nA1 Dorrit,Ines\n"
    "A1 KELPA Study Group\nT1 Kelp and\narteries\nYR 2019\nDO 10.5555/a\n",
    "ovid.txt": "Database: Ovid MEDLINE(R)\nSearch Strategy:\n1  kelp/ (9)\n\n"
    "<1>\nUnique Identifier\n"
    "  99900001\nTitle\n  Kelp and\n  arteries\nSource\n  Kelp J. 7(2):1999-2003, 2019 Mar.\n"
    "Authors\n  Obuya TM.  Dorrit I.\nAuthors Full Name\n  Obuya, Tendai M.  Dorrit, Ines.\n"
    "Corporate Author\n  KELPA Study Group\n"
    "Digital Object Identifier\n  https://dx.doi.org/10.5555/a\n",
    "embase.ovd": "<1. >\nVN  - Ovid Technologies\nDB  - Embase\nUI  - 699900001\n"
    "TI  - Kelp and arteries\nAU  - Obuya, Tendai M.\nAU  - Dorrit, Ines MD, PhD +\n"
    "CA  - KELPA Study Group\nDO  - 10.5555/a\nYR  - 2019\n",
    "eric.txt": "OWN - ERIC\nTI  - Kelp and arteries\nAU  - Obuya, Tendai M.\nAU  - Dorrit, Ines\n"
    "CN  - KELPA Study Group\nDP  - 2019\nAID - http://dx.doi.org/10.5555/a\n",
    "savedrecs.txt": "PT J\nAU Obuya, Tendai M.\nDorrit, Ines\nCA KELPA Study Group\nTI Kelp and\n"
    "arteries\nPY 2019\nDI 10.5555/a\nER\n",
    "article.xml": "<article><front><article-meta>"
    '<article-id pub-id-type="doi">10.5555/a</article-id>'
    "<title-group><article-title>Kelp and arteries</article-title></title-group><contrib-group>"
    "<contrib><name><surname>Obuya</surname><given-names>Tendai M.</given-names></name></contrib>"
    "<contrib><collab-wrap><collab-name>KELPA Study Group</collab-name><contrib-group><contrib>"
    "<name><surname>Dorrit</surname><given-names>Ines</given-names></name></contrib>"
    "</contrib-group>"
    "</collab-wrap></contrib></contrib-group><pub-date><year>2019</year></pub-date>"
    "</article-meta></front></article>",
    "page.html": '<meta name="citation_title" content="Kelp and arteries">'
    '<meta name="citation_doi" content="10.5555/a"><meta name="citation_date" content="2019">'
    '<meta name="citation_authors" '
    'content="Obuya, Tendai M.;Dorrit, Ines;KELPA Study Group;"><p>Pressure fell.</p>',
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_export_gives_the_same_paper(kb, write, name):
    # As if pasted from a word processor.
    text = EXPORTS[name].replace("A1 ", "A1\xa0").replace("AU  - D", "AU\xa0 – D")
    assert codes(kb.import_files(write(name, text))) == []
    (paper,) = records(kb, "document")
    assert (paper.title, paper.published_at.year) == ("Kelp and arteries", 2019)
    assert (paper.uri, names(kb, paper.sources)) == ("https://doi.org/10.5555/a", AUTHORS)
    assert ("pmid:99900001" in paper.identifiers) == (name == "ovid.txt")


def test_an_untitled_entry_is_kept_for_its_authors_and_an_empty_one_is_left_out(kb, write):
    entries = ["TI  - Kelp\nAU  - Fox, A.\n", "AU  - Gray, B.\nPY  - 2019\n", "PY  - 2019\n"]
    file = write("a.ris", "".join(f"TY  - JOUR\n{entry}ER  - \n" for entry in entries))
    assert codes(kb.import_files(file, **CITED)) == ["SKIPPED"]
    assert sorted(each.title for each in records(kb, "document")) == [
        "Kelp",
        "Untitled: B. Gray, 2019",
    ]
    assert (range_of(kb), kb.import_files(file, **CITED).inserted) == ((2, 2), 0)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps([{"paperId": n, "type": "JournalArticle"} for n in range(150)])),
        ("a.jsonl", '{"paperId": 1}\n' * 150),
        ("a.jsonl", "Kelp and arteries\n" * 150),
        ("a.bib", "".join(f"@article{{k{n},\n titel = {{Kelp}}}}\n" for n in range(150))),
    ],
)
def test_an_unknown_format_is_named_once(local_kb, write, name, text):
    with pytest.raises(InputError, match=f"^{name} is in no known format"):
        local_kb.import_files(write(name, text))


@pytest.mark.parametrize(
    ("count", "last", "flag", "is_cut"),
    [
        (100, "middle", {}, True),
        (100, "last", {}, False),
        (2, "last", {"is_authors_truncated": True}, True),
    ],
)
def test_a_list_that_openalex_has_cut_gets_a_warning(local_kb, write, count, last, flag, is_cut):
    listed = [
        {"author": {"display_name": f"Author {n}"}, "author_position": last} for n in range(count)
    ]
    file = write("a.json", json.dumps({"title": "Kelp", "authorships": listed, **flag}))
    assert codes(local_kb.import_files(file)) == ["NOT_CARRIED_OVER"] * is_cut


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '[{"title": "Kelp", "author": ["Fox, A."], "status": "Retracted"}]'),
        ("a.json", '[{"title": "Kelp", "author": ["Fox, A."], "note": "Status: withdrawn"}]'),
        ("a.bib", "@article{a, title={Kelp}, author={Fox, A.}, pubstate={retracted}}"),
        (
            "a.txt",
            "<1>\nUI  - 9\nTI  - Kelp\nAU  - Fox A\nCM  - Retraction in: Kelp J. 2022; PMID: 8\n",
        ),
    ],
)
def test_a_status_withdraws_a_work(kb, write, name, text):
    kb.import_files(write(name, text), **CITED)
    assert range_of(kb) == (0, 0)


@pytest.mark.parametrize(("type", "count"), [("Journal Article", 1), ("Published Erratum", 0)])
def test_medlines_type_outranks_a_title(local_kb, write, type, count):
    text = f"PMID- 9\nTI  - Retraction: a history.\nAU  - Fox A\nPT  - {type}\n"
    local_kb.import_files(write("a.nbib", text), **CITED)
    assert local_kb.count("citation") == count


def test_a_papers_page_may_be_marked_as_retracted(kb, write):
    page = write("a.html", EXPORTS["page.html"].replace("Kelp and", "RETRACTED: Kelp and"))
    kb.import_files([page, write("a.csv", "claim,stance,document\nKelp helps.,for,a.html")])
    assert range_of(kb) == (0, 0)


def test_a_row_brings_in_the_jats_file_beside_it(kb, write):
    body = "<body><p>Pressure fell.</p></body></article>"
    write("j.nxml", EXPORTS["article.xml"].replace("</article>", body))
    kb.import_files(write("a.csv", "claim,stance,quote,document\nK,for,Pressure fell.,j.nxml"))
    (paper,) = records(kb, "document")
    assert (names(kb, paper.sources), kb.count("citation")) == (AUTHORS, 1)


def test_an_unclosed_title_is_named(local_kb, write):
    with pytest.raises(InputError, match="<title> that is never closed"):
        local_kb.import_files(write("a.html", "<title>Kelp<body><p>Kelp helps.</p>"))


@pytest.mark.parametrize(
    "header",
    [
        "Fra: {0}\nSendt: 3. marts 2020 10:00\nTil: Per\nEmne: Moss\n",
        "发件人：{0}\n发送时间：2020年3月3日 10:00\n",
        "Saatis: {0}\nAeg: 03.03.2020 10:00\nKellele: Per\nTeema: Moss\n",
        "W dniu 3.03.2020 o 10:00, {0} napisał(a):",
        "вт, 3 мар. 2020 г. в 10:00, {0}:",
    ],
)
def test_mail_that_is_quoted_in_any_language_belongs_to_its_writer(local_kb, write, header):
    older = header.format("Ada Fox <ada@example.org>")
    top = "From: Per Lind <per@example.org>\nContent-Type: text/plain; charset=utf-8\n\n"
    local_kb.import_files(write("a.eml", f"{top}I doubt it.\n\n{older}\nMoss helps.\n"))
    (mail,) = records(local_kb, "document")
    assert [names(local_kb, unit.sources) for unit in mail.units] == [["Per Lind"], ["Ada Fox"]]


@pytest.mark.parametrize("repeats", [1, 40])
@pytest.mark.parametrize("wrapper", ["header", "nav", "aside", "div role=banner"])
def test_a_stray_byte_and_an_unclosed_tag_lose_nothing_else(local_kb, write, wrapper, repeats):
    story = "<p>Łeba’s pilots ate kelp all winter, and slept.</p>" * repeats
    page = f'<meta charset="utf-8"><body><{wrapper}><a>Home</a>{story}'.encode() + b"<p>\xc5..</p>"
    assert "ENCODING" in codes(local_kb.import_files(write("a.html", page)))
    assert "Łeba’s pilots ate kelp" in records(local_kb, "document")[0].text


@pytest.mark.parametrize(
    ("head", "site"),
    [
        ("<!-- saved from url=(0027)https://quaypost.com/news/1 -->", "quaypost.com"),
        ('<link rel="canonical" href="//quaypost.com/1">', "quaypost.com"),
        ('<link rel="canonical" href="/1"><base href="https://quaypost.com/">', "quaypost.com"),
        (
            '<link rel="canonical" href="http://localhost/1"><base href="//quaypost.com">',
            "quaypost.com",
        ),
        ('<meta property="og:site_name" content="Quay Post">', "Quay Post"),
    ],
)
def test_a_page_has_its_site(local_kb, write, head, site):
    page = f'{head}<meta name="author" content="Super User"><p>Kelp helps.</p>'
    local_kb.import_files(write("a.html", page))
    assert [each.label for each in stored(local_kb, "source")] == [site]


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("1 The moss held\n2 the rain.\f", True),
        ("7 Roofs\n8 were wet.\n9 The moss held\nPage 1\f10 the rain.\nPage 2\f", True),
        ("a\nb\nc\nd\n5 e\nf\ng\nh\nThe moss held\n10 the rain.\f", True),
        ("41 The moss held\n42 the rain.\nPage 1\f", True),
        ("The moss held\n2 the rain.\f", False),
        ("a\nb\nc\nd\n1 The moss held\n2 the rain.\ne\f", False),
    ],
)
def test_a_quote_runs_over_the_line_numbers_of_a_short_page(text, is_found):
    assert bool(find_whole_words("moss held the rain", text)) == is_found
