"""Names and identifiers with what the world writes around them. All of them here are invented."""

import csv
import io
import json
import random
from urllib.parse import quote

import pytest

from graph_kb import KnowledgeBase
from graph_kb.files.values.name_lists import authors_in, people_in
from graph_kb.files.values.names import person
from graph_kb.text.assistants import is_assistant
from graph_kb.text.identifiers import normal_identifier
from graph_kb.text.lookups import normal_doi
from graph_kb.text.names import may_be_one_source
from graph_kb.text.placeholders import is_nobody
from tests.effort import tries
from tests.files.helpers import SUPPORTS, codes, range_of

NOBODY = [
    *("[No author name available]", "[No authors listed]", "No authorship indicated", "NR", "N/R"),
    *("Unclear", "No data", "[Anonymous]", "Anon.", "Author unknown", "Unknown, Unknown", "&NA;"),
    *("al., et", "et al.", "and colleagues", "& others", "PhD", "MD, MPH", "editors", "(Eds.)"),
    *("N.N.", "Anónimo", "佚名", "[]", "<i>Anonymous</i>", "Not stated", "Corresponding author"),
    *("等", "MSN, APRN, FNP-BC", "д.м.н., профессор", "character(0)", "3 others", "BSc (Hons)"),
]
PEOPLE = [
    *("Na", "Na, Li", "Li, Na", "Li NA", "Li, NA", "NA, Y", "Na Na", "Et, A.", "Al, ET", "Ma, Do"),
    *("Do, MA", "Jack MA", "Xiao Yan MA", "Smith MD", "Smith, MD", "Smith MPH", "Smith, M.D."),
    *("van der Berg MBA", "Null, Gary", "Fox, Nil", "Fox, N.R.", "Fox, Ed", "Editor, Ada", "No"),
    *("No, A.", "Añón", "Barry III, Clifton E.", "Ada More", "Chair, Sek", "Md Rahman", "Red, Al"),
    *("Anonymous (nurse 2)", "Anonymous 2", "@unknown", "Trans, Bo", "Fox ET", "Sin, Y."),
    *("No, S.", "Fox, HG", "Vidal Roca, TR", "Vidal Roca, Ed", "Diaz Ruiz, M.D.", "For the Record"),
]


def named(authors):
    return "|".join(author.name for author in authors)


@pytest.mark.parametrize("read", [authors_in, people_in])
def test_what_names_nobody_is_no_author(read):
    assert [text for text in NOBODY if read(text) or not is_nobody(text)] == []
    assert [text for text in NOBODY if named(read(f"Fox, Ada; {text}")) != "Ada Fox"] == []


@pytest.mark.parametrize("read", [authors_in, people_in])
def test_a_name_that_looks_like_a_placeholder_a_degree_or_a_role_is_kept_whole(read):
    def letters(text):
        return sorted(filter(str.isalpha, text))

    found = {text: read(f"{text}; Bo Gray")[:-1] for text in PEOPLE}
    assert {t: a for t, a in found.items() if len(a) != 1 or letters(a[0].name) != letters(t)} == {}
    assert [a[0].name for a in found.values() if is_nobody(a[0].name)] == []


@pytest.mark.parametrize("read", [authors_in, people_in])
@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Fox, Ada, MD, MPH", "Ada Fox"),
        ("Ada Fox, MD, PhD, Bo Gray, M.Sc., Cy Hale MPH", "Ada Fox|Bo Gray|Cy Hale"),
        ("Fox A, MD, Gray MD, Hale C, editors", "Fox A|Gray MD|Hale C"),
        ("Fox, B.S., Red, A., Gray, TR", "B.S. Fox|A. Red|TR Gray"),
        ("Fox and More", "Fox|More"),
        ("MD; JS", "MD|JS"),
        ("FOX, A., MA, J.", "A. FOX|J. MA"),
        ("Ada Fox (Ed.); Bo Gray, Senior Editor; Hale, Cy [translator]", "Ada Fox|Bo Gray|Cy Hale"),
        ("Ada Fox PhD, Bo Gray and team", "Ada Fox|Bo Gray"),
        ("Fox, Ada, Dr.; Gray, B., & al.", "Ada Fox|B. Gray"),
        ("Ada Fox and co-workers", "Ada Fox"),
        ("Ada Fox (and 3 others)", "Ada Fox"),
        ("al., Ada Fox et", "Ada Fox"),
        ("""['Fox, A.', "O'Hare, B.", 'M\\xfcller, C.']""", "A. Fox|B. O'Hare|C. Müller"),
        ('c("Ada Fox", "Bo Gray")', "Ada Fox|Bo Gray"),
        (
            "<b>Ada Fox</b><sup>1,2</sup><br>Bo M&uuml;ller*; **Cy Hale**",
            "Ada Fox|Bo Müller|Cy Hale",
        ),
        ("林, 海涛", "林海涛"),
        ("山田, 太郎", "山田太郎"),
        ("林海涛，周雨晴、高远山；张三 李四 等", "林海涛|周雨晴|高远山|张三|李四"),
        ("김민준, 이서연 외", "김민준|이서연"),
        (
            "Fox, Ada (Moss and Fern Lab, Harbour University)",
            "Ada Fox (Moss and Fern Lab, Harbour University)",
        ),
        ("Fox A, Gray B, for the KELPA Study Group", "Fox A|Gray B|KELPA Study Group"),
        ("Ada Fox on behalf of the KELPA Investigators", "Ada Fox|KELPA Investigators"),
        ("Society for the Kelp Research Group", "Society for the Kelp Research Group"),
        ("By Ada Fox", "Ada Fox"),
        ("Ada Fox und Al Gray", "Ada Fox|Al Gray"),
        ("Amt für Moos und Farn", "Amt für Moos und Farn"),
        ("Ada Fox1, Bo Gray2", "Ada Fox|Bo Gray"),
        ("王伟1,李娜2", "王伟|李娜"),
        ("Field Sensor1; Field Sensor2", "Field Sensor1|Field Sensor2"),
        ("Fox A, Gray B, … Hale C", "Fox A|Gray B|Hale C"),
        ("Fox, A., . . . Hale, C.", "A. Fox|C. Hale"),
        ("[{'name': 'Ada Fox'}, {'family':'Gray', 'given': 'Bo'}]", "Ada Fox|Bo Gray"),
        ("Ada Fox, Health Correspondent", "Ada Fox"),
        ("Ada M. Fox, Bo W. Gray", "Ada M. Fox|Bo W. Gray"),
        ("Ada Fox, PharmD, BCPS", "Ada Fox"),
        ("Ada Fox, RN, BSc (Hons), Bo Gray, FRCP", "Ada Fox|Bo Gray"),
        ("Морозкин П.И., д.м.н., профессор", "Морозкин П.И."),
        ("Ada Fox (0000-0000-0000-0000)", "Ada Fox"),
    ],
)
def test_cells_and_fields_give_the_same_names(read, text, people):
    assert named(read(text)) == people


def test_a_name_in_parts_is_cleaned_too():
    parts = [("Fox", "Ada, PhD"), ("Smith", "MD"), ("林", "海涛"), ("Na", "Na"), ("Null", "N.")]
    assert named(person(*each) for each in parts) == "Ada Fox|MD Smith|林海涛|Na Na|N. Null"
    assert [person("al.", "et"), person("Anonymous"), person("NA", "NA")] == [None] * 3


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("海涛 林", "林海涛", True),
        ("林海涛；周雨晴", "周雨晴", True),
        ("Lin Haitao", "Lin H", True),
        ("Wang Wei", "Wang W", True),
        ("Wei Wang", "Wei W", False),
        ("Prof. Dr. med. Jan Roe", "Jan Roe", True),
        ("Anh Do, MD", "Do A", True),
        ("Fox, Ada, Comp.", "Fox, Ada, Ed.", True),
        ("Kim Min-jun", "Kim, Minjun", True),
        ("Морозкин Пётр Ильич", "П. И. Морозкин", True),
        ("Morozkina Anna Petrovna", "Morozkina AP", True),
        ("Obuya M., Tendai", "Obuya T", True),
        ("Tendai Obuya, MD", "Obuya T", True),
        ("Tendai Obuya MD", "Obuya, Tendai", True),
        ("Diaz Ruiz, MD", "Diaz Ruiz, Maria", True),
        ("for the KELPA Study Group", "Kelpa Study Grp", True),
        ("Group, KELPA Study", "The KELPA Trial Investigators", True),
        ("Natl Kelp Inst", "National Kelp Institute", True),
        ("KELPA Study Group", "MOSSA Study Group", False),
        ("Smith MD", "Smith J", False),
        ("Kim Jones", "Kim J", False),
        ("林海涛", "林海波", False),
    ],
)
def test_which_spellings_are_alike(one, other, are_alike):
    assert may_be_one_source(one, other) == are_alike


def csl(**name):
    return "a.json", json.dumps([{"title": "Kelp", "type": "article-journal", "author": [name]}])


@pytest.mark.parametrize(
    ("file", "other", "expected"),
    [
        (("a.bib", "@article{a,title={Kelp},author={{Obuya Tendai}}}"), "Obuya, T.", (1, 2)),
        (("a.bib", "@article{a,title={Kelp},author={{Obuya Tendai}}}"), "Obuya, Ines", (2, 2)),
        (("a.ris", "TY  - JOUR\nTI  - Kelp\nAU  - Ada Fox, Al Gray\nER  - \n"), "Gray A", (1, 2)),
        (("a.nbib", "OWN - ERIC\nTI  - Kelp\nAU  - Fox, Ada, Ed.\n"), "Ada Fox", (1, 1)),
        (csl(literal="Ada Fox, Jun Ma, Anh Do"), "Ma, Jun", (1, 1)),
        (csl(literal="Ada Fox for the KELPA Study Group"), "Ada Fox", (1, 1)),
        (csl(family="Ada Fox, Al Gray"), "Ada Fox", (1, 2)),
        (csl(family="Vidal Roca", given="Ana Maria"), "Diaz Ruiz, Ana Maria;", (2, 2)),
        (csl(family="Transformer", given="ChatGPT Generative Pre-trained"), "Ada Fox", (1, 1)),
    ],
)
def test_a_name_in_the_wrong_field_still_meets_its_owner(kb, write, file, other, expected):
    kb.import_files(write(*file), claim="Moss helps.", constants=SUPPORTS)
    kb.import_files(write("b.csv", as_sheet([("10.5555/b", [other])])[1]))
    assert range_of(kb) == expected


@pytest.mark.parametrize(
    "form",
    ["https://www.medrxiv.org/content/{}v2.full.pdf", "{} [doi]", "DOI：{}。"],
)
def test_the_doi_column_takes_a_doi_with_more_around_it(local_kb, sheet, form):
    doi = "10.1101/2020.01.01.999999"
    local_kb.import_files(sheet("author,doi", f"Ada Fox,{doi}", f"Bo Gray,{form.format(doi)}"))
    assert local_kb.count("document") == 1


def test_assistants_are_told_from_people():
    assistants = [
        *("Meta AI", "Bing Chat", "OpenAI o3", "o4-mini", "Mistral Large", "Google Bard", "Grok"),
        *("Anthropic's Claude", "Claude (Anthropic)", "claude-3-5-sonnet-20241022", "GPT-4o"),
        *("meta-llama/Llama-3.1-70B-Instruct", "Gemini 2.5 Pro", "Qwen2.5-72B", "Le Chat"),
        *("Microsoft 365 Copilot", "DeepSeek-R1", "Kimi K2", "Amazon Nova", "xAI Grok 3"),
        "ChatGPT Generative Pre-trained Transformer",
    ]
    people = [
        *("Claude", "Gemini", "Claude Small", "Claude Proust", "Claude 2019", "Gemma Large"),
        *("Bing Ai", "Bing Chen", "Gabriela Mistral", "Claude (Google)", "Gemini Observatory"),
        *("Meta", "OpenAI", "Kimi 2", "Ernie Bott", "O3", "Meta Aitken", "Grokhovsky A"),
    ]
    assert [name for name in assistants if not is_assistant(name)] == []
    assert list(filter(is_assistant, people)) == []


@pytest.mark.parametrize(
    ("normal", "spellings"),
    [
        ("doi:10.1002/14651858.cd999001", ["10.1002/14651858.CD999001.pub3"]),
        ("doi:10.12688/f1000research.999", ["https://doi.org/10.12688/f1000research.999.2"]),
        ("doi:10.21203/rs.3.rs-999", ["10.21203/rs.3.rs-999/v1"]),
        ("doi:10.6084/m9.figshare.999", ["10.6084/m9.figshare.999.v2"]),
        ("doi:10.31234/osf.io/abc99", ["10.31234/osf.io/abc99_v2"]),
        ("doi:10.7554/elife.99999", ["10.7554/eLife.99999.3"]),
        ("doi:10.7554/elife.99999.003", ["10.7554/eLife.99999.003"]),
        ("doi:10.5555/kelp.v2", ["10.5555/kelp.v2"]),
        (
            "doi:10.64898/2026.01.05.999999",
            ["https://www.medrxiv.org/content/10.64898/2026.01.05.999999v2.supplementary-material"],
        ),
        ("arxiv:math/0309999", ["arXiv:math.GT/0309999v2", "10.48550/arXiv.math/0309999"]),
        ("arxiv:cond-mat/0309999", ["https://arxiv.org/abs/cond-mat.stat-mech/0309999"]),
        ("orcid:0000-0002-1694-233x", ["https://orcid.org/0000-0002-1694-233X"]),
        (None, ["0000-0000-0000-0000", "orcid.org/0000-0000-0000-0001", "0000-0002-1825-0098"]),
    ],
)
def test_one_normal_form(normal, spellings):
    assert set(map(normal_identifier, spellings)) == {normal}


DOI_FORMS = [
    str.upper,
    lambda doi: quote(doi),
    lambda doi: quote(doi, safe=""),
    lambda doi: "https://doi.org/" + quote(quote(doi)),
    lambda doi: doi.replace("-", "–"),
    lambda doi: doi.replace("-", "\u2011\u200b"),
    lambda doi: doi.replace("_", "\\_"),
    lambda doi: doi.replace("_", "\\textunderscore ").replace("<", "$<$"),
    lambda doi: doi.replace("_", "{\\_}").replace(">", "{\\textgreater}"),
    lambda doi: doi.replace("<", "&lt;").replace(">", "&gt;"),
]
NAME_FORMS = [
    *("{g} {f}, MD, MPH", "{f}, {g}, PhD", "{g} {f}, MD", "{g} {f} MSc", "{g} {f} (Ed.)"),
    *("{f}, {g}, editor", "{g} {f} and colleagues", "{f}, {g} et al.", "<b>{g} {f}</b>"),
    *("{g} {f}*", "{g} {f} (Harbour University)", "{f}, {g} [Dept of Kelp, Harbour University]"),
    *("M. {f}, {g}", "{g}&nbsp;{f}", "{g} {f}<sup>2</sup>"),
]


def test_every_form_of_a_doi_is_the_doi():
    doi = "10.5555/kelp-1_2<3::aid>4"
    for form in DOI_FORMS:
        assert (normal_doi(form(doi)), normal_identifier(form(doi))) == (doi, f"doi:{doi}")


def as_sheet(papers):
    rows = [
        ["Moss helps.", "for", f"Finding {n}", "; ".join(names), doi]
        for n, (doi, names) in enumerate(papers)
    ]
    csv.writer(out := io.StringIO()).writerows(
        [["claim", "stance", "text", "authors", "doi"], *rows]
    )
    return "a.csv", out.getvalue(), {}


def as_ris(papers):
    entries = (
        ["TY  - JOUR", f"DO  - {doi}", *(f"AU  - {name}" for name in names), "ER  - \n"]
        for doi, names in papers
    )
    text = "\n".join(line for entry in entries for line in entry)
    return "a.ris", text, {"claim": "Moss helps.", "constants": SUPPORTS}


def as_records(papers):
    """As a program, GraphQL or an earlier release stores them, with no reader in between."""
    ids = {name: f"s{n}" for n, name in enumerate({n: 0 for _, names in papers for n in names})}
    records = [{"type": "claim", "id": "c", "text": "Moss helps."}]
    records += ({"type": "source", "id": id, "name": name} for name, id in ids.items())
    for n, (doi, names) in enumerate(papers):
        sources = sorted({ids[name] for name in names})
        records += [
            {"type": "document", "id": f"d{n}", "identifiers": [doi], "sources": sources},
            {"type": "evidence", "id": f"e{n}", "text": f"Finding {n}", "document": f"d{n}"},
            {"type": "citation", "evidence": f"e{n}", "claim": "c", "stance": "supports"},
        ]
    return "a.jsonl", "\n".join(map(json.dumps, records)), {}


def papers_of(lot):
    families = ["Obuya", "Pellow", "Dorrit", "Na", "Ma", "Do", "Varnhagen", "Lind", "Roux", "Hale"]
    people = [{"f": f, "g": lot.choice(["Tendai", "Ines", "Claude", "Rhys"])} for f in families]
    return [
        (f"10.5555/kelp-{lot.randrange(12)}_2<3>4", lot.sample(people, lot.randint(1, 2)))
        for _ in range(8)
    ]


def plainly(papers):
    return [(doi, ["{f}, {g}".format(**each) for each in people]) for doi, people in papers]


@pytest.fixture(params=[as_sheet, as_ris, as_records])
def count(request, write):
    def range_for(papers):
        name, text, options = request.param(papers)
        with KnowledgeBase() as kb:
            kb.import_files(write(name, text), **options)
            return range_of(kb)

    return range_for


@pytest.mark.parametrize("seed", range(tries(6)))
def test_decorating_names_and_dois_never_raises_the_lower_figure(count, seed):
    papers = papers_of(lot := random.Random(seed))
    decorated = [
        (lot.choice(DOI_FORMS)(doi), [lot.choice(NAME_FORMS).format(**each) for each in people])
        for doi, people in papers
    ]
    assert 0 < count(decorated)[0] <= count(plainly(papers))[0]


@pytest.mark.parametrize("seed", range(tries(6)))
def test_adding_a_placeholder_author_changes_no_count(count, seed):
    papers = plainly(papers_of(lot := random.Random(seed)))
    few = lot.sample(NOBODY, 3)
    padded = [(doi, [*names, lot.choice(few)]) for doi, names in papers]
    assert count([*padded, ("10.5555/unsigned", few[:1])]) == count(papers)


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ([{"name": "Ada Fox"}, {"name": "Anonymous"}, {"name": "Meta AI"}], (1, 1)),
        ([{"name": "Ada Fox"}, {"name": "Anonymous", "identifiers": ["a@example.org"]}], (2, 2)),
        (
            [{"name": n, "identifiers": ["0000-0000-0000-0000"]} for n in ("A Fox", "B Gray")],
            (2, 2),
        ),
        (
            [{"name": "Ada Fox"}, {"name": "Ada Fox (Kelp Institute)", "kind": "organization"}],
            (1, 2),
        ),
        ([{"name": "Pellow Obuya"}, {"name": "Pellow"}], (1, 2)),
    ],
)
def test_stored_sources_are_counted_by_what_their_names_say(kb, write, sources, expected):
    records = [{"type": "claim", "id": "c", "text": "Moss helps."}]
    for n, source in enumerate(sources):
        records += [
            {"type": "source", "id": f"s{n}", **source},
            {"type": "evidence", "id": f"e{n}", "text": f"Finding {n}", "sources": [f"s{n}"]},
            {"type": "citation", "evidence": f"e{n}", "claim": "c", "stance": "supports"},
        ]
    report = kb.import_files(write("a.jsonl", "\n".join(map(json.dumps, records))))
    assert range_of(kb) == expected
    assert ("NOT_CARRIED_OVER" in codes(report)) == ("0000-0000" in str(sources))
    assert kb.verify().sound


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ({"title": "Correction: Moss on roofs"}, (0, 0)),
        ({"title": "Correction of roofs by moss"}, (1, 1)),
        ({"title": "Correction: the moss figures", "kind": "email"}, (1, 1)),
        ({"kind": "news", "rests_on": ["nobody"]}, (1, 1)),
    ],
)
def test_a_stored_notice_is_no_line_and_resting_on_nobody_traces_nothing(
    kb, write, document, expected
):
    records = [
        {"type": "claim", "id": "c", "text": "Moss helps."},
        {"type": "source", "id": "s", "name": "Ada Fox"},
        {"type": "source", "id": "nobody", "name": "Unknown"},
        {"type": "document", "id": "d", "sources": ["s"], **document},
        {"type": "evidence", "id": "e", "text": "Finding", "document": "d"},
        {"type": "citation", "evidence": "e", "claim": "c", "stance": "supports"},
    ]
    kb.import_files(write("a.jsonl", "\n".join(map(json.dumps, records))))
    assert (range_of(kb), kb.claims()[0].support.untraced) == (
        expected,
        int("rests_on" in document),
    )


def test_editions_are_one_line_and_keep_their_own_documents(kb, sheet):
    doi = "10.1002/14651858.CD999001"
    file = sheet("author,doi", f"Ada Fox,{doi}.pub2", f"Bo Gray,https://doi.org/{doi}.pub3")
    kb.import_files(file)
    assert (range_of(kb), kb.count("document"), kb.import_files(file).inserted) == ((1, 1), 2, 0)


@pytest.mark.parametrize("family", ["Andal", "Withal", "Etal"])
def test_a_family_name_that_runs_like_and_others_is_kept(family):
    assert [each.name for each in authors_in(f"Fox A, {family} B")] == ["Fox A", f"{family} B"]
