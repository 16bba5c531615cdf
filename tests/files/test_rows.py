"""An import stores what it read, and writes only what differs. All the rows are invented."""

import pytest

from graph_kb import Actor, KnowledgeBase
from graph_kb.errors import RefusedError
from graph_kb.files.matching.sync import citations, comparison, stored_rows
from tests.files.helpers import SUPPORTS, codes, lines, names, stored, without_random_parts

ANN, BO, CURATOR = Actor("ann"), Actor("bo"), Actor("cy", role="curator")
CLAIM = "Kelp slows the tide"


def entry(number):
    return (
        f"TY  - JOUR\nAU  - {'ABCDEFGH'[number]}rnquist, Ada\nTI  - Kelp survey {number}\n"
        f"PY  - 2020\nDO  - 10.5555/k{number}\nER  -\n"
    )


def reports(kb):
    return sorted(claim.support.reports for claim in kb.claims())


def test_a_typo_at_the_root_of_a_chain_changes_only_that_row(kb, write):
    rows = [
        f"{n},{CLAIM},supports,Report {n} says so,Paper {n},{n - 1 or ''}" for n in range(1, 101)
    ]
    text = "\n".join(["id,claim,stance,quote,source,derived_from", *rows])
    kb.import_files(write("chain.csv", text))
    report = kb.import_files(write("chain.csv", text.replace("1 says", "1 sais", 1)), sync=True)
    assert (report.datasets[0].changed, reports(kb), lines(kb)) == (1, [100], (1, 0))
    assert report.inserted < 25
    root = next(each.id for each in stored(kb, "evidence") if "sais" in each.record.quote)
    kb.retract(root, "Invented.")
    assert lines(kb) == (0, 0)


def test_a_notes_column_changes_only_attributes(kb, write):
    text = f"claim,stance,quote,source,remark\n{CLAIM},supports,It does,Reef Lab,unread\n"
    kb.import_files(write("kelp.csv", text))
    before = kb.ids("evidence"), kb.ids("citation")
    kb.import_files(write("kelp.csv", text.replace("unread", "read")), sync=True)
    assert (kb.ids("evidence"), kb.ids("citation")) == before
    assert stored(kb, "citation")[0].record.attributes["remark"] == "read"


def test_a_data_set_corrects_what_it_wrote_and_leaves_what_others_added(kb, write):
    text = f"claim,stance,doi,title,year,authors\n{CLAIM},supports,10.5555/a,Klep,2012,Ada Fxo\n"
    kb.import_files(write("kelp.csv", text))
    (document,) = kb.ids("document")
    kb.add({"type": "source", "id": "cy", "name": "Cy Hay"})
    kb.amend(document, "Left out.", sources=["cy"])
    fixed = text.replace("Klep,2012,Ada Fxo", "Kelp,2021,Ada Fox")
    kb.import_files(write("kelp.csv", fixed), sync=True)
    (paper,) = (each.record for each in stored(kb, "document"))
    (counted,) = kb.explain(kb.ids("claim")[0]).support.witness
    authors = [*paper.sources, *kb.record(counted.citation.evidence).record.sources]
    assert (paper.title, paper.published_at.year) == ("Kelp", 2021)
    assert names(kb, authors) == ["Ada Fox", "Cy Hay"]


def import_with_an_older_reader(kb, path):
    with pytest.MonkeyPatch.context() as older:
        for module in (citations, comparison, stored_rows):
            older.setattr(module, "READER_VERSION", 0)
        kb.import_files(path)


def test_a_newer_reader_corrects_an_unchanged_file_and_says_so(kb, write):
    head = "claim,stance,quote,source,notes\n"
    rows = f"{CLAIM},supports,It does,Ada Fox{{0}}\n{CLAIM},supports,So it does,Bo Hay{{0}}\n"
    # What a reader that takes the notes for an author makes of the file.
    import_with_an_older_reader(kb, write("kelp.csv", head + rows.format("; Shelf,")))
    assert lines(kb) == (1, 0)
    path = write("kelp.csv", head + rows.format(",Shelf"))
    assert "READ_AGAIN" in codes(kb.import_files(path))
    assert (reports(kb), lines(kb), kb.import_files(path).inserted) == ([2], (2, 0), 0)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("two,a,", "two,,"),
        ("two,a,", "two,c,"),
        ("Cy Dunn,Paper", "Di Fox,Paper"),
        ("Cy Dunn,,", "Di Fox,,"),
        ("Trial 1", "Trial 2"),
        ("Paper three", ""),
    ],
)
def test_an_edit_of_an_origin_needs_sync_under_a_newer_reader_too(kb, write, before, after):
    sheet = f"""claim,stance,quote,source,document,derived_from,id,context
{CLAIM},supports,One says so,Ann Lee,Paper one,,a,
{CLAIM},supports,Two says so,Bo Chan,Paper two,a,b,
{CLAIM},supports,Three says so,Cy Dunn,Paper three,,c,Trial 1
{CLAIM},supports,Four says so,Cy Dunn,,,d,
"""
    import_with_an_older_reader(kb, write("kelp.csv", sheet))
    with pytest.raises(RefusedError, match="SYNC_NEEDED"):
        kb.import_files(write("kelp.csv", sheet.replace(before, after)))


def test_two_stores_have_other_ids_and_the_same_witness(write):
    rows = [f"{CLAIM},supports,Dive {n},Lab {n}; Lab {(n + 1) % 6}" for n in range(6)]
    path = write("kelp.csv", "\n".join(["claim,stance,quote,source", *rows]))
    with KnowledgeBase() as one, KnowledgeBase() as other:
        ids, records, witnesses = [], [], []
        for kb in (one, other):
            kb.import_files(path)
            ids.append({id for type in ("claim", "source", "evidence") for id in kb.ids(type)})
            records.append(without_random_parts(each.record for each in stored(kb, "evidence")))
            witness = kb.explain(kb.ids("claim")[0]).support.witness
            witnesses.append([kb.record(each.citation.evidence).record.quote for each in witness])
    assert ids[0].isdisjoint(ids[1])
    assert (records[0], witnesses[0], len(witnesses[0])) == (records[1], witnesses[1], 3)


def test_a_colleague_who_fixes_a_common_claim_is_told_whose_rows_stay(kb, write):
    def sheet(actor, claim):
        text = (
            f"claim,stance,quote,source\n{claim},supports,Seen by {actor.name},{actor.name} lab\n"
        )
        return kb.acting_as(actor).import_files(write(f"{actor.name}.csv", text), sync=True)

    for actor in (ANN, BO):
        sheet(actor, "Kelp slwos the tide")
    (finding,) = (each for each in sheet(ANN, CLAIM).findings if each.code == "CLAIM_SPLIT")
    assert "bo" in finding.message
    sheet(BO, CLAIM)
    (claim,) = (each for each in kb.claims() if each.support.reports)
    assert (claim.text, claim.support.independent) == (CLAIM, 2)


def test_derived_from_on_a_colleagues_row_is_a_proposal(kb, write):
    head = "id,claim,stance,quote,source,derived_from\n"
    rows = f"1,{CLAIM},supports,We saw it,Reef Lab,\n2,{CLAIM},supports,It is so,Bay News,"
    kb.acting_as(ANN).import_files(write("ann.csv", head + rows))
    report = kb.acting_as(BO).import_files(write("bo.csv", head + rows + "1"))
    assert ("PROPOSED" in codes(report), reports(kb), lines(kb)) == (True, [2], (2, 0))
    (proposal,) = (each.id for each in stored(kb, "amend") if each.record.proposed)
    kb.acting_as(CURATOR).reinstate(proposal, "It is a copy.")
    assert (reports(kb), lines(kb)) == ([2], (1, 0))


def test_a_second_database_may_overlap_the_first(kb, write):
    cite = {"claim": CLAIM, "constants": SUPPORTS}
    kb.import_files(write("embase.ris", "".join(map(entry, range(6)))), **cite)
    kb.import_files(write("medline.ris", "".join(map(entry, range(1, 8)))), **cite)
    assert reports(kb) == [8]
    kb.import_files(write("embase.ris", entry(5)), sync=True, **cite)
    assert reports(kb) == [7]


def test_one_export_may_be_cited_for_two_claims(kb, write):
    path = write("search.ris", "".join(map(entry, range(4))))
    for claim in (CLAIM, "Kelp feeds otters") * 2:
        kb.import_files(path, claim=claim, constants=SUPPORTS)
    assert (reports(kb), kb.count("citation"), kb.count("document")) == ([4, 4], 8, 4)


@pytest.mark.parametrize("step", [1, -1])
def test_a_row_meets_its_paper_in_either_order(kb, write, step):
    sheet = f"claim,stance,source\n{CLAIM},supports,Okafor 2021\n{CLAIM},supports,Lind 2019\n"
    papers = (
        "@article{a, author={Okafor, Ada and Hay, Cy}, title={Kelp and the tide}, year=2021}\n"
        "@article{b, author={Lind, Bo and Hay, Cy}, title={Currents in a forest}, year=2019}\n"
    )
    for path in [write("kelp.csv", sheet), write("papers.bib", papers)][::step]:
        kb.import_files(path)
    assert (reports(kb), lines(kb)) == ([2], (1, 0))


@pytest.mark.parametrize("question", ["reports", "sources", "timeline", "influence", "fragility"])
def test_a_second_data_set_with_the_same_evidence_changes_no_answer(kb, write, question):
    rows = [f"{CLAIM},supports,Report {n} says so,Lab {n // 2},202{n}" for n in range(4)]
    text = "\n".join(["claim,stance,quote,source,date", *rows, f"{CLAIM},refutes,No,Reef Lab,2020"])
    kb.import_files(write("kelp.csv", text))
    (claim,) = kb.ids("claim")
    before = list(getattr(kb, question)(claim).table().rows)
    kb.import_files(write("copy.csv", text))
    assert list(getattr(kb, question)(claim).table().rows) == before
    support = kb.explain(claim).support
    assert (support.counts.citations, support.counts.live, support.counts.reports) == (8, 4, 4)
    assert (len(support.citations), len(support.repeats)) == (4, 4)
    assert kb.verify().sound


def test_covidences_label_of_a_paper_is_not_a_shared_study(kb, write):
    rows = ["Kelp at sea,Al Yang,10.5555/a,#1,Yang 2024", "Tides,Di Yang,10.5555/b,#2,Yang 2024"]
    export = write("included.csv", "\n".join(["Title,Authors,DOI,Covidence #,Study", *rows]))
    for path in (write("papers.csv", "Title,DOI\nKelp at sea,10.5555/a"), export):
        kb.import_files(path, claim=CLAIM, constants=SUPPORTS)
    assert (reports(kb), lines(kb)) == ([2], (2, 0))


def test_a_sync_names_the_data_set_that_keeps_a_gone_row_counting(kb, write):
    rows = ["claim,stance,quote,source", *(f"{CLAIM},supports,Dive {n},Lab {n}" for n in range(3))]
    for name in ("kelp.csv", "copy.csv"):
        kb.import_files(write(name, "\n".join(rows)))
    said = [
        each.message
        for name in ("copy.csv", "kelp.csv")
        for each in kb.import_files(write(name, "\n".join(rows[:-1])), sync=True).findings
        if each.code == "ROW_GONE"
    ]
    assert ["the data set 'kelp' has it too" in each for each in said] == [True, False]
    assert reports(kb) == [2]


def test_a_fence_or_a_ruler_is_no_row(kb, write):
    rows = ["```csv", "claim,stance,quote", "---,---,---", f"{CLAIM},supports,It does", "```"]
    kb.import_files(write("kelp.csv", "\n".join(rows)))
    assert [(each.text, each.support.reports) for each in kb.claims()] == [(CLAIM, 1)]
