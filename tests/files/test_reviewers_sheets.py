"""Sheets as reviewers keep them, and headers that their values belie. Most are invented."""

import shlex

import pytest

from graph_kb import ColumnsError, InputError
from graph_kb.files.formats.tables.references import reference_in
from graph_kb.files.values.labels import label_in
from graph_kb.files.values.name_lists import authors_in
from graph_kb.files.values.names import kind_of
from tests.files.helpers import codes, records

CITE = {"claim": "It works.", "constants": {"stance": "supports"}}
NAMES = ("Orvane", "Pellick", "Quarrie", "Ruddle", "Sarn", "Tolk", "Umber", "Vasque")


def beside_authors(header, *values):
    rows = (f"{name},{2001 + n},{values[n % len(values)]}" for n, name in enumerate(NAMES))
    return "\n".join([f"Author,Year,{header}", *rows])


def counts(kb):
    """Lines, and the range of studies."""
    (claim,) = kb.claims()
    studies = kb.studies(claim.id).support
    return claim.support.independent, studies.count, studies.at_most


def reading(report, header):
    return next(each for each in report.columns if each.column == header)


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Cohort", ("RCT", "prospective cohort", "Case-control")),
        ("Context", ("lab", "field")),
        ("Source", ("journal", "dissertation")),
        ("Source type", ("Journal", "Conference proceedings")),
        ("Article", ("yes", "no")),
        ("Reference", ("[1]", "[2]")),
        ("Published", ("Yes", "No")),
        ("Published", ("1", "0")),
        ("Withdrawn", ("1", "0", "12")),
        ("Withdrawn", ("1 (2%)", "0")),
        ("Weight", ("12.5%", "3%")),
        ("Weight", ("12.5", "0.4")),
        ("Weight", ("0.125",)),
        ("Parent", ("yes", "no")),
        ("Date", ("-4.5", "2.25")),
        ("Start", ("March 2001",)),
    ],
)
def test_a_column_whose_values_belie_its_header_is_an_attribute(kb, write, header, values):
    report = kb.import_files(write("s.csv", beside_authors(header, *values)), **CITE)
    assert counts(kb) == (8, 8, 8)
    assert (reading(report, header).field, bool(reading(report, header).reason)) == (None, True)
    assert {each.attributes[header] for each in records(kb, "citation")} == set(values)
    assert reading(report, "Year").field == "date"


@pytest.mark.parametrize(
    ("header", "values", "if_so"),
    [
        ("Context", ("Romantic", "Platonic"), 2),
        ("Source", ("Kelp Letters", "Tides"), 2),
        ("Cohort", ("USA", "UK"), 2),
        ("Cohort", ("18-65", "65+"), 2),
        ("Withdrawn", ("1", "0"), 4),
        ("Study", ("1", "1", "1", "2"), 2),
    ],
)
@pytest.mark.parametrize("is_so", [True, False])
def test_a_doubt_is_asked_and_each_answer_believed(kb, write, header, values, if_so, is_so):
    path = write("s.csv", beside_authors(header, *values))
    with pytest.raises(ColumnsError, match=f"column '{header}' whose meaning is in doubt") as asked:
        kb.import_files(path, **CITE)
    answer = asked.value.answers[not is_so]
    assert f"--map {shlex.quote('='.join(answer))}." in str(asked.value)
    kb.import_files(path, **CITE, columns=dict([answer]))
    assert counts(kb)[0] == (if_so if is_so else 8)
    assert kb.import_files(path).inserted == 0


def test_a_column_added_to_an_export_is_doubted_too(local_kb, write):
    rows = (f"{name} A.,Kelp and {name},Tides,Romantic" for name in NAMES)
    path = write("s.csv", "\n".join(["Authors,Title,Source title,Context", *rows]))
    with pytest.raises(ColumnsError, match="'Context' whose meaning"):
        local_kb.import_files(path, **CITE)


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ('Study,N|Orvane 2010,4|"Orvane et al., 2010",5|Orvane 2012,6|Sarn2014,7', (2, 3, 3)),
        ("Study|Orvane 2010a|Orvane 2010b|van der Sarn (in press)", (2, 3, 3)),
        ("Study|Orvane & Sarn 2010|Orvane et al. 2010|Sarn 2011", (2, 3, 3)),
        ("Study|Orvane 2010 - Exp 1|Orvane 2010 - Exp 2 - men|Orvane 2010 (Study 2)", (1, 2, 2)),
        ("Study|Orvane 2010 (men)|Orvane 2010 (women)", (1, 1, 2)),
        ("id,study,year|1,Orvane,1989|2,Orvane,1991|3,KELP-2,1992|4,Sarn,1995", (2, 4, 4)),
        ("Study,Year|Orvane et al. [3],2010|Orvane [4],2012|Sarn et al. [5],", (2, 3, 3)),
        ("studlab,TE|Orvane 2010,0.1|Sarn 2012,0.2", (2, 2, 2)),
        ("Author (year),d|Orvane (2010),0.1|Orvane (2012),0.2", (1, 2, 2)),
        ("Reference,d|Orvane 2010,0.1|Sarn 2012,0.2", (2, 2, 2)),
        ("Author,Year,Study|Orvane,2010,1|Orvane,2010,2|Sarn,2012,1|Tolk,2014,1", (3, 4, 4)),
        ("Study,Experiment|Orvane 2010,1|Orvane 2010,2|Orvane 2010,2|Sarn 2012,2", (2, 3, 3)),
        ("study,esid,author,year|1,1,Orvane,2010|1,2,Orvane,2010|2,1,Orvane,2010", (1, 2, 2)),
        ("study,yi|1,0.1|1,0.2|2,0.3|3,0.1", (1, 3, 3)),
        ("Author,Year|Orvane,2010a|Orvane,2010b|Sarn,in press|Tolk,2012/2013", (3, 3, 4)),
        ('Author,Cohort|Orvane,"BAYCO, KELP"|Sarn,KELP and TIDE|Tolk,BAYCO', (2, 2, 2)),
        ("Author,Cohort|Orvane,Tide and Kelp Study|Sarn,Tide and Moss Study", (2, 2, 2)),
        ("Author,Study name|Orvane,BAYCO|Sarn,BAYCO|Tolk,NR|Umber,N/R|NR,", (3, 3, 3)),
        ("Study,N|Orvane 2010,4|Subtotal (95% CI),4|Sarn 2012,5|Total,9", (2, 2, 2)),
        (
            "Covidence #,Study ID,Title,Reviewer Name|"
            "#1,Wang 2020,Lozenges for cough,Ann|#2,Wang 2020,Honey at night,Ann",
            (1, 1, 2),
        ),
    ],
)
def test_studies_are_what_the_reviewer_says(kb, write, sheet, expected):
    path = write("s.csv", sheet.replace("|", "\n"))
    kb.import_files(path, **CITE)
    assert counts(kb) == expected
    assert kb.import_files(path).inserted == 0


def test_numbers_tie_no_two_sheets_and_labels_do(kb, write):
    first = write("a.csv", "trial,author,year\n1,Orvane,2010\n2,Pellick,2012")
    second = write("b.csv", "trial,author,year\n1,Quarrie,2014\n2,Ruddle,2015")
    third = write("c.txt", "Study\tN\nOrvane et al. (2010)\t40\nSarn 2016\t30")
    kb.import_files([first, second, third], **CITE)
    assert counts(kb) == (5, 5, 5)
    assert kb.import_files(third).inserted == 0


def test_an_edited_sheet_changes_only_its_edited_rows(kb, write):
    header = "trial,author,year,n\n"
    kb.import_files(write("s.csv", header + "1,Orvane,2010,4\n2,Sarn,2012,5"), **CITE)
    edited = write("s.csv", header + "1,Ash,2001,3\n2,Orvane,2010,4\n3,Sarn,2013,5")
    (changes,) = kb.import_files(edited, sync=True).datasets
    assert (changes.added, changes.changed, changes.gone, changes.unchanged) == (1, 1, 0, 1)
    assert counts(kb) == (3, 3, 3)


@pytest.mark.parametrize("order", [1, -1])
def test_a_label_meets_its_paper(kb, write, order):
    entry = "TY  - JOUR\nAU  - Orvane, Ann\nAU  - Sarn, Eli\nTI  - Kelp\nPY  - 2010\nER  - \n"
    sheet = write("s.csv", "Study,N\nOrvane 2010,4\nSarn 2015,5")
    for path, options in [(sheet, CITE), (write("r.ris", entry), {})][::order]:
        kb.import_files(path, **options)
    assert counts(kb)[:2] == (1, 2)


def test_a_matrix_s_labels_have_first_authors(kb, write):
    matrix = "Study,Dorrit 2015,Pellow 2020\nObuya 2010,1,0\nObuya 2012,0,1"
    kb.import_files(write("m.csv", matrix), **CITE)
    assert counts(kb)[0] == 1


@pytest.mark.parametrize(
    "cell", ["NHANES 2005", "Census 2020", "KELP-2 1992", "Harbour 1999-2004", "Ash 2020 hearing"]
)
def test_these_are_no_labels(cell):
    assert label_in(cell) is None


@pytest.mark.parametrize(
    "cell",
    [
        "Orvane, A., & van Sarn, B. C. (2010). Red, rank, and romance. Hues, 8(3), 1-9.",
        "Orvane, A., ... van Sarn, B. (2010, May 4). Red, rank, and romance. From osf.io/x",
        "Orvane, A. and van Sarn, B. (2010) 'Red, rank, and romance', Hues, 8(3), pp. 1-9.",
        "Orvane, A., van Sarn, B., 2010. Red, rank, and romance. Hues 8, 1-9.",
        "12. Orvane A, van Sarn BC, et al. Red, rank, and romance. J Hues. 2010;8(3):1999-2004.",
        "Orvane, A. & van Sarn, B. Red, rank, and romance. Hues 8, 1901 (2010).",
        'Orvane, Ann, and Bo van Sarn. "Red, rank, and romance." Hues 8.3 (2010): 1-9.',
        'A. Orvane and B. van Sarn, "Red, rank, and romance," Hues, vol. 8, 2010.',
    ],
)
def test_a_reference_in_each_style(cell):
    authors, year, title, doi = reference_in(cell + " doi:10.5555/Red.1")
    assert (year, title, doi) == ("2010", "Red, rank, and romance", "10.5555/red.1")
    assert len(authors) == 2
    assert "Orvane" in authors[0].name
    assert "van Sarn" in authors[1].name


@pytest.mark.parametrize(
    "cell",
    [
        "Vitamin D. A review of trials since 2010",
        "Harbour Report (2010): what we found",
        "Salt, Sugar and Fat (2010): a history of taste",
        "Orvane et al. (2010), p. 4",
        "Orvane et al. (2010) Study 2 - long shirt",
    ],
)
def test_a_title_or_a_label_is_no_reference(cell):
    assert reference_in(cell) is None


@pytest.mark.parametrize("header", ["Reference", "Source", "Study", "Full_Citation"])
def test_a_column_of_references_gives_papers(kb, write, header):
    rows = (
        '"Orvane, A., & Sarn, B. (2010). Red, rank, and romance. Hues, 8, 1-9."',
        '"Tolk, C. (2010). Red, rank, and romance. Tints, 2, 3-4."',
        '"Sarn, B. (2013). Unpublished data."',
        '"Umber, D. (2013). Unpublished data."',
    )
    path = write("s.csv", "\n".join([header, *rows]))
    kb.import_files(path, **CITE)
    assert len(records(kb, "document")) == len(records(kb, "source")) == 4
    assert kb.import_files(path).inserted == 0
    path.write_text(path.read_text().replace("Tolk, C.", "Tolke, C."))
    (changes,) = kb.import_files(path, sync=True).datasets
    assert (changes.changed, changes.unchanged) == (1, 3)


def test_a_reference_that_cannot_be_divided_is_warned_of(local_kb, write):
    rows = 'Reference\n"<b>Fox, A.</b> (2010). Red and rank."\nRed shirts by Gray'
    report = local_kb.import_files(write("s.csv", rows), **CITE)
    assert [each.name for each in records(local_kb, "source")] == ["A. Fox"]
    assert [each.location for each in report.findings if "as a title" in each.message] == [
        "s.csv:3"
    ]


def test_not_reported_is_empty_but_may_be_initials(local_kb, write):
    local_kb.import_files(write("s.csv", "Author,Year,Dose,Strength\nFox,NR,NR,NR"), **CITE)
    assert "Dose" not in records(local_kb, "citation")[0].attributes
    assert [each.name for each in authors_in("Fox, N.R., Gray, B.")] == ["N.R. Fox", "B. Gray"]


def test_a_company_called_total_is_no_sum(local_kb, write):
    report = local_kb.import_files(write("s.csv", "source,text,n\nTotal,Prices rose.,4"), **CITE)
    assert (codes(report), counts(local_kb)[0]) == ([], 1)


def test_every_import_says_how_it_read_the_columns(cli, write, tmp_path):
    path = write("s.csv", beside_authors("Cohort,Published", "BAYCO,yes", "NR,no"))
    options = ("--claim", "It works.", "--set", "stance=for", "--db", str(tmp_path / "kb.db"))
    out = " ".join(cli("import", str(path), *options).out.split())
    assert "'Author' as source, 'Year' as date, 'Cohort' as context (ties 4 rows)." in out
    assert "'Published' is read as an attribute, since it holds no dates." in out


@pytest.mark.parametrize(
    "options", [{"claim": "It works."}, {"columns": {"quote": "A"}}, {"stance_words": {"a": "b"}}]
)
def test_an_option_that_no_file_can_use_is_an_error(local_kb, write, options):
    with pytest.raises(
        InputError, match=r"No row of notes.txt is cited, so --\w+ would do nothing"
    ):
        local_kb.import_files(write("notes.txt", "Author, year and all.\nIt works."), **options)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("The Sluice Ledger", "publication"),
        ("Harbour Gazette", "publication"),
        ("The Harbour Trust", "organization"),
        ("Ada Ledger", "person"),
        ("The SH", "person"),
    ],
)
def test_a_name_shows_its_kind(name, kind):
    assert kind_of(name) == kind


@pytest.mark.parametrize(("name", "studies"), [("bcg", 13), ("egger2001", 16)])
def test_published_tables_need_only_a_claim_and_a_stance(kb, shared_data, name, studies):
    if not (path := shared_data / "meta" / f"{name}.csv").exists():
        pytest.skip("The tables of metadat are absent.")
    kb.import_files(path, **CITE)
    assert counts(kb)[2] == studies


def test_a_published_table_s_moderator_ties_nothing(kb, shared_data):
    if not (path := shared_data / "meta" / "lehmann2018.csv").exists():
        pytest.skip("The tables of metadat are absent.")
    with pytest.raises(ColumnsError, match=r"'Context'.* --map context=\.$"):
        kb.import_files(path, **CITE)
    report = kb.import_files(path, **CITE, columns={"context": ""})
    assert (reading(report, "Context").field, reading(report, "Context").tied) == (None, 0)
    assert reading(report, "Full_Citation").field == "document"
    assert counts(kb)[0] > 20


@pytest.mark.parametrize(
    ("header", "kind", "names"),
    [
        ("source", "news", ("Radio 2000", "Sport 1920")),
        ("study", "review", ("Orvane 2010", "Pellick 2012")),
    ],
)
def test_a_name_with_a_year_traces_no_second_hand_report(kb, write, header, kind, names):
    sheet = "".join(f"{name},{kind},It is so for {name}.\n" for name in names)
    kb.import_files(write("s.csv", f"{header},kind,text\n{sheet}"), **CITE)
    (claim,) = kb.claims()
    support = claim.support
    assert (support.independent, support.independent_at_most, support.untraced) == (1, 2, 2)


@pytest.mark.parametrize(
    ("address", "kind", "others", "lines"),
    [
        ("https://{}.example/story", "", "", 1),
        ("https://{}.example/story", "trial", "", 2),
        ("https://{}.example/story", "", " et al.", 2),
        ("https://doi.org/10.5555/{}", "", "", 2),
    ],
)
def test_a_page_s_source_is_a_study_only_if_the_row_shows_a_paper(
    kb, write, address, kind, others, lines
):
    sheet = "".join(
        f"{name}{others} {year},{address.format(name.lower())},{kind},It is so for {name}.\n"
        for name, year in (("Radio", 2000), ("Sport", 1920))
    )
    kb.import_files(write("s.csv", f"source,url,kind,text\n{sheet}"), **CITE)
    (claim,) = kb.claims()
    assert (claim.support.independent, claim.support.independent_at_most) == (lines, 2)


def test_an_outlet_with_a_year_in_its_name_is_no_document(kb, write):
    sheet = "source,kind,text\nRadio 2000,news,It leaks.\nRadio 2000,news,It is wet.\n"
    kb.import_files(write("s.csv", sheet), **CITE)
    assert (kb.count("evidence"), kb.count("document")) == (2, 0)
