"""Finding passages for a claim, and citing or dismissing them. The reports are invented."""

import csv

import openpyxl
import pytest

from graph_kb import Actor, InputError, NotFoundError, RefusedError
from graph_kb.results import Entailment, Judgement
from graph_kb_api.mcp_server import build_server
from tests.api.support import Api
from tests.grounding.test_mcp import converse
from tests.samples import action, add, claim, document, evidence, sources

CLAIM = "The bridge reopened in March."
TEXTS = {
    "post": "Good news.\n\nThe bridge reopened in March, after a year. Buses cross the bridge.",
    "again": "Our column said that the bridge reopened early.",
    "herald": "Engineers 🙂 doubt that the bridge has reopened at all.",
    "leaflet": "A bridge stands here.",
    "recipe": "Boil two eggs.",
}
AUTHORS = {"post": "ann", "again": "ann", "herald": "bob", "recipe": "bob"}
SPAN = ("post", 12, 55)


@pytest.fixture
def library(kb):
    documents = [document(id, AUTHORS.get(id, ""), text=text) for id, text in TEXTS.items()]
    add(kb, sources("ann bob"), documents, claim("c", CLAIM))
    return kb


def best(kb, id, claim="c"):
    return kb.find_evidence(claim, documents=id)[0]


def accept(kb, passage, stance="supports"):
    return kb.cite("c", passage.document, passage.start, passage.end, stance)


def spans(kb):
    return [(each.document, each.start, each.end) for each in kb.find_evidence("c")]


def test_the_best_passage_comes_first_and_each_is_an_exact_span(library):
    found = library.find_evidence("c")
    assert found[0].quote == "The bridge reopened in March, after a year."
    assert {each.document for each in found} == TEXTS.keys() - {"recipe"}
    assert all(TEXTS[each.document][each.start : each.end] == each.quote for each in found)
    assert library.find_evidence("c", limit=2) == found[:2]


@pytest.mark.parametrize("stance", ["supports", "refutes"])
def test_each_passage_says_what_accepting_it_does(library, stance):
    side = {"supports": "support", "refutes": "refutation"}[stance]
    while found := library.find_evidence("c"):
        before, promised = getattr(library.claim("c"), side), getattr(found[0], side)
        accept(library, found[0], stance)
        after = getattr(library.claim("c"), side)
        assert (after, after.independent > before.independent) == (
            promised.counts,
            promised.adds_line,
        )
    assert (after.reports, after.independent) == (5, 2)


def test_a_passage_that_adds_no_line_says_why(library):
    library.cite("c", *SPAN, "supports")
    shared = best(library, "again")
    assert shared.effect.startswith("Adds a line only if cited against. Shares the source ann with")
    assert [origin.value for origin in shared.support.shared_origins] == ["ann"]
    assert best(library, "herald").effect == "Adds a line, for or against."
    assert best(library, "leaflet").effect == "Adds no line. It names no source."


def test_a_likeness_keeps_a_passage_from_adding_a_line(library):
    names = [*sources("long", name="Maria Example"), *sources("short", name="M. Example")]
    told = [
        document("d1", "long", text="The bridge reopened."),
        document("d2", "short", text="A bridge fell."),
    ]
    add(library, names, told)
    accept(library, best(library, "d1"))
    effect = best(library, "d2").support
    assert (effect.adds_line, effect.counts.independent_at_most) == (False, 2)
    assert effect.reason.startswith("Probably one line with")


def test_what_is_withdrawn_is_not_proposed(library):
    add(library, evidence("q", document="leaflet", quote="A bridge stands here."))
    library.retract(["ann", "q"], "Wrong.")
    add(library, document("v2", text="The bridge is shut.", replaces="herald"))
    assert spans(library) == [("v2", 0, 19)]


def test_a_passage_stays_judged_in_a_later_version(library):
    library.cite("c", *SPAN, "neutral")
    library.dismiss("c", "post", 56, 79)
    add(library, document("v2", text=f"A bridge too far. {TEXTS['post']}", replaces="post"))
    assert [each.quote for each in library.find_evidence("c", documents="post")] == [
        "A bridge too far."
    ]


def test_a_text_without_full_stops_is_proposed_in_parts(kb):
    text = "so and " * 400 + "the bridge " + "and so " * 400
    add(kb, document("talk", text=text), claim("c", CLAIM))
    (found,) = kb.find_evidence("c")
    assert "bridge" in found.quote == text[found.start : found.end]
    assert len(found.quote) <= 1_000


def test_citing_is_safe_to_repeat_and_verifies(library):
    library.cite("c", *SPAN, "supports")
    again = library.cite("c", *SPAN, "supports")
    assert (again.report.inserted, again.report.revision) == (0, 2)
    (cited,) = library.explain("c").support.citations
    assert library.record(cited.citation.evidence).quote.state == "verified"
    assert [f.code for f in library.cite("c", *SPAN, "refutes").report.findings] == [
        "ALREADY_CITED"
    ]


def test_a_retracted_citation_can_be_made_again_but_not_over_a_curators_head(library):
    member = library.acting_as(Actor("cy"))
    for retracting in (member, library):
        member.cite("c", *SPAN, "supports")
        (counted,) = library.explain("c").support.witness
        retracting.retract(counted.citation.id, "A slip.")
        assert SPAN in spans(library)
    with pytest.raises(RefusedError, match="A curator has retracted"):
        member.cite("c", *SPAN, "supports")
    library.cite("c", *SPAN, "supports")
    assert library.claim("c").support.independent == 1


def test_a_new_claim_is_the_one_that_a_later_import_cites(library, tmp_path):
    text = "Buses cross  the bridge."
    assert library.find_evidence(text)[0].support.adds_line
    assert library.revision == 1
    (change,) = library.cite(text, "post", 56, 79, "supports").changes
    (tmp_path / "t.csv").write_text(f"claim,stance,source\n{text},for,Ann Example\n")
    library.import_files(tmp_path / "t.csv")
    assert library.claim(change.after.id).support.reports == 2
    assert library.add_claim(text.upper()).id == change.after.id
    assert library.add_claim(CLAIM).id == "c"
    assert library.revision == 3


def test_a_dismissal_is_for_the_team_and_one_claim_and_changes_nothing_else(library):
    member, before = library.acting_as(Actor("cy")), library.explain("c")
    history, graph = library.history("c"), library.provenance("c")
    (id,) = member.dismiss("c", *SPAN).actions
    assert member.dismiss("c", *SPAN).report.inserted == 0
    assert SPAN not in spans(library)
    assert best(library, "post", "The bridge reopened late.").start == SPAN[1]
    after = library.explain("c")
    assert (after.support, after.refutation, after.mentions) == (
        before.support,
        before.refutation,
        [],
    )
    assert len(library.history("c")) == len(history)
    assert library.provenance("c").edges == graph.edges
    member.retract(id, "A slip.")
    assert SPAN in spans(library)
    member.dismiss("c", *SPAN)
    assert SPAN not in spans(library)
    assert not library.verify().findings


@pytest.mark.parametrize("ending", ["jsonl", "bak"])
def test_a_dismissal_travels_with_the_store(library, local_kb, tmp_path, ending):
    library.dismiss("c", *SPAN)
    out, back = {
        "jsonl": (library.export, local_kb.import_files),
        "bak": (library.backup, local_kb.restore),
    }[ending]
    out(tmp_path / f"all.{ending}")
    back(tmp_path / f"all.{ending}")
    assert spans(local_kb) == spans(library)


def test_bad_arguments_say_what_to_do(library):
    add(library, document("bare"), action("redact", target="recipe"))
    for arguments, error, message in [
        (("cc", *SPAN, "supports"), NotFoundError, "cc"),
        ((" ", *SPAN, "supports"), InputError, "empty"),
        (("c", "ann", 0, 1, "supports"), NotFoundError, "its type is source"),
        (("c", "bare", 0, 1, "supports"), InputError, "no stored text"),
        (("c", "recipe", 0, 1, "supports"), InputError, "no stored text"),
        (("c", "post", 5, 500, "supports"), InputError, "from 0 to 79"),
        (("c", "post", 10, 12, "supports"), InputError, "only white space"),
        (("c", *SPAN, "support"), InputError, "did you mean `supports`"),
    ]:
        with pytest.raises(error, match=message):
            library.cite(*arguments)
    with pytest.raises(RefusedError, match="contributor"):
        library.acting_as(Actor("di", role="reader")).dismiss("c", *SPAN)
    with pytest.raises(InputError, match="give 0 to 200"):
        library.find_evidence("c", limit=-1)
    assert library.revision == 2


class Doubter:
    name = "fake"

    def judge(self, pairs):
        assert {hypothesis for _, hypothesis in pairs} == {CLAIM}
        denied, unread = Judgement(Entailment.CONTRADICTION, 0.9), Judgement(Entailment.NEUTRAL, 0)
        return [denied if "doubt" in premise else unread for premise, _ in pairs]


def test_a_models_stance_is_marked_and_is_not_filled_in(library):
    rows = library.find_evidence("c", model=Doubter()).table().dicts()
    suggested = {row["document"]: row["model_suggests"] for row in rows if row["model_suggests"]}
    assert suggested == {"herald": "refutes (90%, by the model fake)"}
    assert {row["stance"] for row in rows} == {None}


def fill(path, stances):
    """Write stances beside the first rows, as a person would."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        for line, stance in enumerate(stances, 2):
            book.active.cell(line, 1, stance)
        book.save(path)
        return
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    for row, stance in zip(rows[1:], stances, strict=False):
        row[0] = stance
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_the_sheet_imports_once_it_has_stances(library, cli, tmp_path, ending):
    sheet, db = tmp_path / f"found.{ending}", ("--db", library.location)
    listed = cli("find", CLAIM, "-o", sheet, *db)
    assert listed.out.startswith("1. Adds a line, for or against.\n   “The bridge reopened in")
    assert [f.code for f in library.import_files(sheet).findings] == ["SKIPPED"]
    assert library.revision == 1
    fill(sheet, ["for", "", "against"])
    assert cli("find", "c", "-o", sheet, *db).status == 2
    assert not library.import_files(sheet).findings
    assert library.import_files(sheet).inserted == 0
    assert library.cite("c", *SPAN, "supports").report.inserted == 0
    (cited,) = library.explain("c").support.citations
    assert cited.citation.attributes.keys() <= {"dataset", "row"}
    # The next sheet, under the same name, adds to the first.
    sheet.unlink()
    cli("find", "c", "-o", sheet, *db)
    fill(sheet, ["for"])
    library.import_files(sheet, sync=True)
    after = library.claim("c")
    assert (after.support.reports, after.refutation.reports, library.count("document")) == (2, 1, 5)


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_sheet_keeps_quotes_that_look_like_formulas(kb, tmp_path, ending):
    texts = ['=Bridge tolls "rose"', "The bridge sank (CI;-3 to 1).", "@bridge\r\nand\tﬁve  more"]
    add(kb, document("=old", text="Gone."), document("=new", text=texts[0], replaces="=old"))
    add(kb, [document(f"10.5555/{n}", text=text) for n, text in enumerate(texts[1:])])
    sheet = tmp_path / f"found.{ending}"
    kb.write_table(kb.find_evidence("-3 bridge tolls"), sheet)
    fill(sheet, ["for"] * 3)
    kb.import_files(sheet)
    assert {each.record.quote for each in kb.records(kb.ids("evidence")).values()} == set(texts)
    assert [each.text for each in kb.claims()] == ["-3 bridge tolls"]


def test_the_commands_cite_and_dismiss(library, cli):
    db = ("--db", library.location)
    assert cli("cite", CLAIM, *SPAN, "supports", *db).status == 0
    assert cli("dismiss", "c", "leaflet", 0, 21, *db).status == 0
    found = cli("find", "c", "--json", *db).json
    assert {each["document"] for each in found} == {"post", "again", "herald"}
    assert library.claim("c").support.independent == 1
    assert "will write a new one" in cli("find", "The bridge reopend.", *db).err
    assert "will write a new one" not in cli("find", CLAIM, *db).err


def test_the_words_of_the_best_documents_lift_others_on_the_same_story(kb):
    story = [document(f"s{n}", text=f"Bridge reopened, ferries halt {n}.") for n in range(10)]
    rest = [document(f"a{n}", text=f"Bridge club meets daily {n}.") for n in range(10, 40)]
    add(kb, story, rest, document("z", text="Bridge makes ferries halt soon."), claim("c", CLAIM))
    assert kb.find_evidence("c")[10].document == "z"


def test_graphql_finds_cites_and_dismisses(library, cli):
    def ask(text):
        return cli("query", text, "--db", library.location).json["data"]

    ask("""mutation {
        cite(claim: "c", document: "post", start: 12, end: 55, stance: SUPPORTS) { __typename }
        dismiss(claim: "c", document: "post", start: 56, end: 79) { __typename } }""")
    found = ask("""{ findEvidence(claim: "c", documents: ["post", "again"]) { nodes {
        document { id } suggestion { stance } refutation { addsLine }
        support { addsLine overlaps { quote } sharedOrigins { nodes { label } } } } } }""")
    (passage,) = found["findEvidence"]["nodes"]
    assert passage == {
        "document": {"id": "again"},
        "suggestion": None,
        "refutation": {"addsLine": True},
        "support": {
            "addsLine": False,
            "overlaps": {"quote": TEXTS["post"][12:55]},
            "sharedOrigins": {"nodes": [{"label": "the source ann"}]},
        },
    }


def test_a_server_with_a_model_suggests_stances(library, monkeypatch):
    monkeypatch.setattr("graph_kb_api.shared.settings._loaded", lambda name: Doubter())
    query = (
        '{ findEvidence(claim: "c", documents: ["herald"]) { nodes { suggestion { stance } } } }'
    )
    found = Api(library, model_name="fake").data(query)
    assert found["findEvidence"]["nodes"] == [{"suggestion": {"stance": "REFUTES"}}]


def test_mcp_finds_and_cites_as_an_ai(library):
    span = dict(zip(("document", "start", "end"), SPAN, strict=True))
    _, results = converse(
        build_server(library, writer="bot", model=Doubter()),
        cite={"claim": "c", "stance": "supports", **span},
        dismiss={"claim": "c", "document": "post", "start": 56, "end": 79, "reason": "Buses."},
        find_evidence={"claim": "c", "documents": ["post", "herald"]},
    )
    (passage,) = results["find_evidence"].structured_content["passages"]
    assert passage["suggestion"] == {"stance": "refutes", "score": 0.9, "model": "fake"}
    assert library.explain("c").support.citations[0].written_by_ai


def test_a_pages_leftover_script_ranks_below_its_prose(library):
    script = "share({'title': 'The bridge reopened in March'});"
    add(library, document("saved", "ann", text=f"{script}\n\nThe bridge has reopened."))
    assert best(library, "saved").quote == "The bridge has reopened."


def test_a_passage_that_was_traced_on_another_claim_is_judged_as_it_would_be_cited(kb):
    text = "The bridge has reopened to traffic."
    add(kb, sources("post tip"), document("story", "post", kind="news", text=text), claim())
    kb.cite("c", "story", 0, len(text), "supports", rests_on="tip")
    kb.retract("tip", "Invented.")
    (found,) = kb.find_evidence(text)
    kb.cite(text, "story", found.start, found.end, "supports")
    assert not found.support.adds_line
    assert found.support.counts == kb.claim(kb.resolve(text, "claim").id).support
