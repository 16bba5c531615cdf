"""Databases' exports. All people and papers here are invented."""

import csv
import io

import openpyxl
import pytest

from graph_kb import InputError
from graph_kb.files.formats.bibliography.entries import kind_of
from graph_kb.files.values.name_lists import people_in
from tests.files.bibliographies import ORCID, SAMPLES, TITLE
from tests.files.helpers import SUPPORTS, codes, errors, lines, names, stored

CITE = {"claim": "Kelp works", "constants": {"stance": "supports"}}
SCOPUS = (
    "Authors,Title,Year,Source title,DOI,Source\n"
    "Obuya T.; Dorrit I.,Kelp in harbours,2019,Kelp,10.5555/a,Scopus\n"
    "Pellow R.,Kelp at sea,2021,Kelp,10.5555/b,Scopus\n"
)


def documents(kb):
    return [each.record for each in stored(kb, "document")]


def authors(kb):
    return sorted(names(kb, each.sources) for each in documents(kb))


def ris(*fields, type="JOUR"):
    return "\n".join([f"TY  - {type}", *(f"{f[:2]}  - {f[3:]}" for f in fields), "ER  - \n"])


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_paper(local_kb, write, name):
    assert codes(local_kb.import_files(write(name, SAMPLES[name]))) == []
    (paper,) = documents(local_kb)
    assert (paper.title, paper.uri) == (TITLE, "https://doi.org/10.5555/kelp.1")
    assert (paper.published_at.year, paper.studies) == (2019, ("NCT09990001",))
    assert authors(local_kb) == [["Lise Varnhagen", "Tendai Obuya"]]
    assert paper.attributes.items() >= {"journal": "Kelp", "volume": "7", "pages": "1-9"}.items()
    assert ("pmid:99900001" in paper.identifiers) == ("99900001" in SAMPLES[name])
    assert (f"https://orcid.org/{ORCID}" in paper.sources) == (ORCID in SAMPLES[name])
    assert ("doi:10.5555/old" in paper.cites) == ("10.5555/old" in SAMPLES[name])
    assert paper.kind == ("review" if "review" in SAMPLES[name].lower() else "paper")


def test_all_formats_together_are_one_document_and_one_line(kb, write):
    files = [write(name, text) for name, text in SAMPLES.items()]
    kb.import_files(files, claim="Kelp works", constants=SUPPORTS)
    assert (len(documents(kb)), lines(kb)) == (1, (1, 0))
    assert kb.import_files(files, claim="Kelp works", constants=SUPPORTS).inserted == 0


@pytest.mark.parametrize("ending", [".txt", ".ris", ".enw", ".dat"])
@pytest.mark.parametrize("name", ["medline.nbib", "scopus.ris", "wos.ciw", "endnote.enw"])
def test_content_outranks_the_ending(local_kb, write, name, ending):
    local_kb.import_files(write("export" + ending, SAMPLES[name].encode("utf-16")))
    assert [(each.title, each.text) for each in documents(local_kb)] == [(TITLE, None)]


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("1: Obuya T. Kelp. Kelp J. 2019;7:1-9. doi: 10.5555/a. PMID: 99900001.\n", True),
        ("RECORD 1\nTITLE\n  Kelp\n", True),
        ("".join(f"Obuya T (2019). Kelp {n}. doi:10.5555/{n}\n" for n in range(4)), True),
        ("Kelp grows in harbours, as 10.5555/a says.\n", False),
    ],
)
def test_a_list_of_papers_is_not_stored_as_prose_in_silence(local_kb, write, text, warned):
    file = write("saved.txt", text)
    assert ("LOOKS_LIKE_BIBLIOGRAPHY" in codes(local_kb.import_files(file))) == warned
    assert "LOOKS_LIKE_BIBLIOGRAPHY" not in codes(local_kb.import_files(file, format="document"))


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("Obuya, Tendai; Pellow, Rhys", "Tendai Obuya|Rhys Pellow"),
        ("Obuya, T. and Pellow, R.", "T. Obuya|R. Pellow"),
        ("Obuya, T., Pellow, R.J., & Dorrit, I.", "T. Obuya|R.J. Pellow|I. Dorrit"),
        ("Obuya, Tendai, Pellow, Rhys", "Tendai Obuya|Rhys Pellow"),
        ("Obuya T, Pellow RJ.", "Obuya T|Pellow RJ."),
        ("Obuya T, Pellow R, Kelp Study Group", "Obuya T|Pellow R|Kelp Study Group"),
        ("T. Obuya, R. Pellow", "T. Obuya|R. Pellow"),
        ("Tendai Obuya, Rhys Pellow, Ines Dorrit", "Tendai Obuya|Rhys Pellow|Ines Dorrit"),
        ("Della Riva, V.a , de Lind, M.B.a  c ", "V. Della Riva|M.B. de Lind"),
        ("Obuya, T.a and Pellow, R.b", "T. Obuya|R. Pellow"),
        ("Obuya, T.\nPellow, R.\n and Dorrit, I.", "T. Obuya|R. Pellow|I. Dorrit"),
        ("Obuya T, et al.", "Obuya T"),
        ("Vidal Roca, Ana Maria", "Ana Maria Vidal Roca"),
        ("Pellow, Rhys, Jr.", "Rhys Pellow Jr."),
        ("Pellow, Rhys, 1950-", "Rhys Pellow"),
        ("Pellow, Rhys, Ed", "Rhys Pellow"),
        ("Pellow, Ed", "Ed Pellow"),
        ("Pellow, R. (Ed.)", "R. Pellow"),
        ("Department of Kelp, Tides and Harbours", "Department of Kelp, Tides and Harbours"),
    ],
)
def test_names_in_a_field(field, expected):
    assert "|".join(each.name for each in people_in(field)) == expected


@pytest.mark.parametrize(
    ("types", "kind"),
    [
        (["Journal Article", "Meta-Analysis", "Research Support, N.I.H."], "meta analysis"),
        (["JOUR", "Journal, Peer Reviewed Journal", "Cognitive Therapy [3311]"], "paper"),
        (["blogPost"], "blog post"),
        (["NEWS"], "news"),
        (["Article; Editorial Material"], "editorial material"),
    ],
)
def test_publication_types(types, kind):
    assert kind_of(types) == kind


@pytest.mark.parametrize(
    "field", ["L3 10.5555/a", "M3 doi:10.5555/a", "DO 10.5555/a     LK  - https://x.example/"]
)
def test_a_doi_in_another_place(local_kb, write, field):
    assert codes(local_kb.import_files(write("a.ris", ris("TI Kelp", field)))) == []
    assert documents(local_kb)[0].uri == "https://doi.org/10.5555/a"


def test_a_bare_number_is_no_pmid_unless_the_database_says_so(local_kb, write):
    local_kb.import_files(write("a.ris", ris("TI Kelp", "AN 12345", "C2 23456", "DB aph")))
    assert documents(local_kb)[0].identifiers == ()


def test_editors_stand_in_for_a_book_but_not_for_an_article(local_kb, write):
    book = ris("TI Kelp", "ED Pellow, Rhys", type="EDBOOK")
    local_kb.import_files(write("a.ris", book + ris("TI News", "A2 Dorrit, Ines", "JO Kelp")))
    assert authors(local_kb) == [[], ["Rhys Pellow"]]


def test_biblatex(local_kb, write):
    text = """
    @string{tove = "Berg, Tove"}
    @xdata{when, date = {2020}}
    @book{a, title = "Moss \\#1" # { on roofs}, subtitle = {a field guide}, xdata = {when},
      author = tove # " and {Salt, Kelp and Sons} and family=Lind, given=Per, prefix=van der"}
    """
    local_kb.import_files(write("a.bib", text))
    (book,) = documents(local_kb)
    assert (book.title, book.published_at.year) == ("Moss #1 on roofs: a field guide", 2020)
    sources = {each.record.name: each.record for each in stored(local_kb, "source")}
    assert sources.keys() == {"Tove Berg", "Salt, Kelp and Sons", "Per van der Lind"}
    assert sources["Salt, Kelp and Sons"].kind == "organization"
    assert sources["Per van der Lind"].family == "van der Lind"


def test_subtitles_tell_papers_apart_and_a_sheet_may_leave_them_out(local_kb, write):
    entry = "@book{%s, author={Lind, Per}, title={%s}, subtitle={%s}, year=2020}\n"
    parts = [("a", "Moss", "roofs"), ("b", "Moss", "walls"), ("c", "Ferns", "a guide")]
    sheet = write("s.csv", "claim,stance,text,document\nc,for,so,Ferns\n")
    local_kb.import_files([write("a.bib", "".join(entry % each for each in parts)), sheet])
    assert (len(documents(local_kb)), lines(local_kb)) == (3, (1, 0))


@pytest.mark.parametrize("author", ["AU Lind, Per", "AU"])
def test_editorials_in_different_places_are_different_documents(kb, write, author):
    places = [("JO Roofs", "VL 1"), ("JO Roofs", "VL 2"), ("JO Gutters", "VL 1")]
    text = "".join(ris("TI Editorial", "PY 2020", author, *each) for each in places)
    kb.import_files(write("a.ris", text))
    assert len(documents(kb)) == 3
    assert kb.import_files(write("b.ris", text.replace("Gutters", "Gutt."))).inserted == 0


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_an_export_needs_no_claim_and_its_database_is_no_author(kb, write, ending):
    data = SCOPUS
    if ending == ".xlsx":
        workbook, out = openpyxl.Workbook(), io.BytesIO()
        for row in [["SEARCH QUERY", "kelp"], *csv.reader(SCOPUS.splitlines())]:
            workbook.active.append(row)
        workbook.save(out)
        data = out.getvalue()
    kb.import_files(file := write("scopus" + ending, data))
    assert (authors(kb), kb.claims()) == ([["Dorrit I.", "Obuya T."], ["Pellow R."]], [])
    kb.import_files(file, **CITE)
    assert (lines(kb), len(documents(kb)), len(kb.ids("source"))) == ((2, 0), 2, 3)


def test_web_of_science_s_table_as_a_spreadsheet_saves_it(local_kb, write):
    text = 'My search\nti;pt;so;py;pm;au\nKelp;J;Kelp;2.019;99.900.001;"Fox, A; Gray, B"\n'
    local_kb.import_files(write("savedrecs.csv", text))
    (paper,) = documents(local_kb)
    assert (paper.published_at.year, paper.identifiers) == (2019, ("pmid:99900001",))
    assert authors(local_kb) == [["A Fox", "B Gray"]]


def test_columns_added_to_an_export_are_read_as_a_table_s(local_kb, write):
    added = zip(
        SCOPUS.splitlines(), ["stance,quote,file", "for,It fell.,a.txt", "no,,"], strict=True
    )
    write("a.txt", "It fell. Then it rose.")
    file = write("scopus.csv", "\n".join(map(",".join, added)))
    with pytest.raises(InputError, match="no column of claims"):
        local_kb.import_files(file)
    assert codes(local_kb.import_files(file, claim="Kelp works")) == []
    assert lines(local_kb) == (1, 1)
    assert [each.uri for each in documents(local_kb) if each.text] == ["https://doi.org/10.5555/a"]


def test_a_sheet_of_stances_that_lacks_its_claim_is_no_bibliography(local_kb, write):
    with pytest.raises(InputError, match="no column of claims"):
        local_kb.import_files(write("a.csv", "title,author,stance\nKelp,Ada Fox,for\n"))
    with pytest.raises(InputError, match="no column of stances"):
        local_kb.import_files(write("b.csv", "title,author,works\nKelp,Ada Fox,no\n"), claim="c")


@pytest.mark.parametrize("header", ["", "DOI\n"])
def test_a_list_of_dois(local_kb, write, header):
    local_kb.import_files(write("a.csv", f"{header}10.5555/a\n\nhttps://doi.org/10.5555/B\n"))
    assert sorted(each.uri[-9:] for each in documents(local_kb)) == ["10.5555/a", "10.5555/b"]


# Each format's opening, entry and end. An entry may be cut anywhere between the two bars.
TAGGED = {
    "a.ris": ("", "TY  - |JOUR\nTI  - Kelp {0}\nAU  - Fox, Ada\nAU  - Gray, Bo\nER|  - \n\n", ""),
    "a.ciw": ("FN Web of Science\nVR 1.0\n", "P|T J\nAU Fox, A\nTI Kelp {0}\nER|\n\n", "EF\n"),
    "a.txt": ("PT\tAU\tTI\tSO\tPY\tUT\n", "J|\tFox, A\tKelp {0}\tSea\t2020\t|WOS:{0}\n", ""),
    "a.nbib": ("", "PMID- |{0}\nOWN - NLM\nTI  - Kelp {0}\nAU  - Fox A\nSO|  - Sea.\n\n", ""),
    "a.enw": ("", "%0| Journal Article\n%T Kelp {0}\n%A Fox, Ada\n%|D 2020\n\n", ""),
}


@pytest.mark.parametrize("name", TAGGED)
def test_a_file_that_is_cut_off_in_an_entry_is_refused(local_kb, write, name):
    opening, entry, end = TAGGED[name]
    head, middle, tail = entry.format(2).split("|")
    start = opening + entry.format(1).replace("|", "") + head
    for cut in (start + middle[:length] for length in range(len(middle) + 1)):
        # EndNote's format has nothing that shows a cut at a line's end.
        if (name, cut[-1]) != ("a.enw", "\n"):
            assert any("cut off" in each.message for each in errors(local_kb, write(name, cut)))
    local_kb.import_files(write(name, (start + middle + tail + end).rstrip("\n")))
    assert len(documents(local_kb)) == 2


@pytest.mark.parametrize("name", ["a.ris", "a.ciw"])
def test_a_first_entry_that_lacks_its_first_line_is_refused(local_kb, write, name):
    opening, entry, end = (each.replace("|", "") for each in TAGGED[name])
    text = opening + entry.format(1).partition("\n")[2] + entry.format(2) + end
    assert [each.location for each in errors(local_kb, write(name, text))] == [f"{name}:1"]


@pytest.mark.parametrize("name", ["a.ris", "a.ciw", "a.nbib", "a.enw"])
@pytest.mark.parametrize("form", ["\x1b[32m{}\x1b[0m", "\ufeff{}", "\u200b\u200e{}", "\x0c{}"])
def test_unseen_characters_before_a_tag_lose_no_line(local_kb, write, name, form):
    opening, entry, end = TAGGED[name]
    lines = (opening + entry.format(1) + entry.format(2) + end).replace("|", "").splitlines()
    local_kb.import_files(write(name, "".join(form.format(line) + "\n" for line in lines)))
    read = sorted((each.title, len(each.sources)) for each in documents(local_kb))
    assert read == [(f"Kelp {number}", 2 if name == "a.ris" else 1) for number in (1, 2)]


def test_a_cut_file_is_refused_also_when_another_is_appended(local_kb, write):
    text = ris("TI Kelp", "AU Fox, Ada").partition("ER")[0] + ris("TI Moss")
    assert [each.location for each in errors(local_kb, write("a.ris", text))] == ["a.ris:1"]


def test_a_claim_cites_each_entry_and_sync_drops_one(kb, write):
    first, second = ris("TI Kelp", "AU Fox, Ada"), ris("TI Moss")
    given = {"claim": "c", "constants": SUPPORTS}
    report = kb.import_files(write("a.ris", first + second), sources="Bo Gray", **given)
    assert (codes(report), lines(kb)) == ([], (2, 0))
    assert "SYNC_NEEDED" in [each.code for each in errors(kb, write("a.ris", first), **given)]
    kb.import_files(write("a.ris", first), claim="c", constants={"stance": "against"}, sync=True)
    assert lines(kb) == (0, 1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ris", ris("TI Kelp", "AU Fox, Ada") + ris("TI Moss", "AU Gray, Bo")),
        ("a.csv", "Title,Authors,Year\nKelp,Ada Fox,2020\nMoss,Bo Gray,2021\n"),
        ("matrix.csv", "Study,Dale 2015,Eby 2020\nAsh 2010,1,0\nBirch 2018,0,1\n"),
    ],
)
def test_papers_are_neutral_until_they_are_given_a_stance(kb, write, name, text):
    file = write(name, text)
    (advice,) = kb.import_files(file, claim="c").findings
    assert "--set stance=supports" in advice.message
    assert [each.record.stance for each in stored(kb, "citation")] == ["neutral"] * 2
    assert lines(kb) == (0, 0)
    kb.import_files(file, claim="c", constants={"stance": "supports"}, sync=True)
    assert lines(kb) == (2, 0)


def test_a_list_stored_as_supporting_is_not_cited_again_as_neutral(kb, write):
    file = write("a.ris", ris("TI Kelp", "AU Fox, Ada"))
    kb.import_files(file, claim="c", constants=SUPPORTS)
    assert [each.code for each in errors(kb, file, claim="c")] == ["SYNC_NEEDED"]
    assert kb.import_files(file, claim="c", constants=SUPPORTS).inserted == 0
    kb.import_files(file, claim="c", sync=True)
    assert lines(kb) == (0, 0)


@pytest.mark.parametrize("name", ["scopus.ris", "scopus.csv"])
def test_beside_a_table_the_claim_is_the_table_s(local_kb, write, name):
    sheet = write("sheet.csv", "stance,text,source\nagainst,It rose,Ada Fox\n")
    local_kb.import_files([write(name, SAMPLES[name]), sheet], claim="Kelp works")
    assert lines(local_kb) == (0, 1)


def test_a_jats_article_can_be_quoted(kb, write):
    sheet = "claim,stance,quote,document\nc,for,It fell in 10³ workers.,article.nxml\n"
    report = kb.import_files(
        [write("article.nxml", SAMPLES["article.nxml"]), write("s.csv", sheet)]
    )
    (article,) = documents(kb)
    assert (codes(report), lines(kb)) == ([], (1, 0))
    assert [unit.label for unit in article.units] == ["Title", "Abstract", "Methods", "Results"]
    assert "we gave 5 µg." in article.text


def test_each_article_of_a_set_is_a_document(local_kb, write):
    article = SAMPLES["article.nxml"].partition("\n")[2].replace("&nbsp;&micro;", " m")
    other = article.replace("kelp.1", "kelp.2").replace("99900001", "99900002")
    file = write("set.xml", f"<pmc-articleset>{article}{other}</pmc-articleset>")
    local_kb.import_files(file)
    assert [bool(each.text) for each in documents(local_kb)] == [True, True]
    assert local_kb.import_files(file).inserted == 0


@pytest.mark.parametrize("entity", ['SYSTEM "%s"', '"kelp"'])
def test_entities_are_not_expanded(local_kb, write, entity):
    entity = entity.replace("%s", write("beside.txt", "Unread").as_uri())
    doctype = f"<!DOCTYPE PubmedArticleSet [<!ENTITY e {entity}>]><PubmedArticleSet>"
    text = SAMPLES["pubmed.xml"].replace("<PubmedArticleSet>", doctype).replace("<i>", "<i>&e;")
    with pytest.raises(InputError, match="entities are not expanded"):
        local_kb.import_files(write("a.xml", text))


def test_a_dtd_is_not_read(local_kb, write):
    dtd = write("beside.dtd", '<!ENTITY e "Unread">').as_uri()
    doctype = f'<!DOCTYPE PubmedArticleSet SYSTEM "{dtd}"><PubmedArticleSet>'
    text = SAMPLES["pubmed.xml"].replace("<PubmedArticleSet>", doctype).replace("<i>", "<i>&e;")
    with pytest.raises(InputError, match="undefined entity"):
        local_kb.import_files(write("a.xml", text))


def test_a_failed_answer_from_crossref_is_named(local_kb, write):
    with pytest.raises(InputError, match="validation-failure"):
        local_kb.import_files(write("a.json", '{"message-type": "validation-failure"}'))
