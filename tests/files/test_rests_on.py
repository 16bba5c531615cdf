"""A sheet's `rests on` and `kind`. All the people, outlets and stories are invented."""

import csv
import io
import json
from random import Random

import pytest

from graph_kb import InputError, KnowledgeBase
from tests.api.support import Api
from tests.effort import tries
from tests.files.helpers import codes, errors, names, range_of, stored

HEADER = "source,kind,rests on"
QUAY, TIDE = "Quay Post,news,", "Tide Herald,news,"


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("", "", (1, 2)),
        ("Ines Dorrit", "", (1, 2)),
        ("Ines Dorrit", '"Dorrit, Ines"', (1, 1)),
        ("Ines Dorrit", "Rhys Pellow", (2, 2)),
        ('"Ruiz Gil, Ana; Ines Dorrit"', '"Diaz Paz, Ana; Rhys Pellow"', (2, 2)),
        ("Ines Dorrit", "Rhys Pellow; Ines Dorrit", (1, 1)),
        ("Ines Dorrit", "I. Dorrit", (1, 2)),
        ("Ines Dorrit", "according\N{NO-BREAK SPACE}to Ines Dorrit", (1, 1)),
        ("Reuters", '"Reuters, AFP"', (1, 1)),
        ("own reporting", "Own", (2, 2)),
        ("own reporting", "Quay Post", (1, 1)),
        ("Ines Dorrit", "own reporting; Ines Dorrit", (1, 1)),
        ("https://x.com/gull/status/1", "twitter.com/gull", (1, 1)),
        ("https://dock.org/a", "https://web.archive.org/web/2021/https://dock.org/b", (1, 1)),
        ("https://youtu.be/aB3", "https://www.youtube.com/watch?v=aB3", (1, 1)),
        # Nobody knows who is behind these.
        ("https://youtu.be/aB3", "https://bit.ly/a", (1, 2)),
    ],
)
def test_a_story_earns_its_line_by_what_it_rests_on(kb, sheet, one, other, expected):
    kb.import_files(table := sheet(HEADER, QUAY + one, TIDE + other))
    assert range_of(kb) == expected
    assert kb.import_files(table).inserted == 0


@pytest.mark.parametrize(
    "cell",
    [
        *("unknown", "n/a", "?", "not stated", "doesn't say", "unclear (paywall)", "no"),
        *("sources", "a source", "anonymous officials", "media reports", "other media"),
        *("local media", "people familiar with the matter", "social media", "the internet"),
        *("Twitter", "a Facebook post", "youtube.com", "unknown; sources say"),
    ],
)
def test_words_that_name_nobody_leave_a_story_untraced(local_kb, sheet, cell):
    report = local_kb.import_files(sheet(HEADER, QUAY + "Ines Dorrit", TIDE + cell))
    assert (range_of(local_kb), codes(report)[0]) == ((1, 2), "UNTRACED")
    assert "OPEN_LIKENESSES" not in codes(report)
    assert names(local_kb, local_kb.ids("source")) == ["Ines Dorrit", "Quay Post", "Tide Herald"]


@pytest.mark.parametrize("name", ["People", "The Local", "The Press", "PA Media", "@sources"])
def test_an_outlet_with_a_plain_name_is_a_source(local_kb, sheet, name):
    local_kb.import_files(sheet(HEADER, QUAY + "Ines Dorrit", TIDE + name))
    assert range_of(local_kb) == (2, 2)


@pytest.mark.parametrize(("key", "cell"), [("1", "1"), ("1", "row 1"), ("r1", "R1;Rhys Pellow")])
def test_a_row_may_rest_on_another_row(kb, sheet, key, cell):
    kb.import_files(sheet(f"id,{HEADER}", f"{key},{QUAY}Ines Dorrit", f"2,{TIDE}{cell}"))
    assert range_of(kb) == (1, 1)


@pytest.mark.parametrize("cell", ["10.5555/moss", "Ada Fox; doi:10.5555/moss", "PMID: 12345"])
def test_a_story_on_a_paper_counts_once_its_authors_are_known(kb, sheet, write, cell):
    report = kb.import_files(sheet(HEADER, QUAY + cell, TIDE + cell))
    assert (codes(report), range_of(kb)) == (["NO_SOURCE"], (0, 0))
    entry = "@article{a, title={Moss}, author={Gray, Bo}, doi={10.5555/moss}, pmid={12345}}"
    kb.import_files(write("moss.bib", entry))
    assert range_of(kb) == (1, 1)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (QUAY + "yes", "names nobody"),
        (QUAY + "7", "no row's id"),
        (QUAY + "ditto", "write the value out"),
        ("https://bit.ly/a,news,own reporting", "no source to rest on"),
    ],
)
def test_a_cell_that_cannot_be_meant_is_refused(local_kb, sheet, row, words):
    (error,) = errors(local_kb, sheet(HEADER, row))
    assert (words in error.message, error.location) == (True, "moss.csv:2")


def test_every_column_of_what_it_rests_on_is_read(kb, sheet):
    rows = QUAY + "Ines Dorrit,", TIDE + "Rhys Pellow,Ines Dorrit"
    kb.import_files(sheet(f"{HEADER},rests on (2)", *rows))
    assert range_of(kb) == (1, 1)


def test_retracting_an_informant_withdraws_what_rests_on_them(kb, sheet):
    kb.import_files(sheet(HEADER, QUAY + "Ines Dorrit", TIDE + "Rhys Pellow"))
    (informant,) = (s.record.id for s in stored(kb, "source") if s.label == "Ines Dorrit")
    kb.retract(informant, "She made it up.")
    assert range_of(kb) == (1, 1)


def with_documents(titled, *rows):
    """A row's kind is stored on its document if it has one, and else on its evidence."""
    titles = ("Bridge shut by floods", "Ferries take the strain") if titled else ("", "")
    return f"title,{HEADER}", *(f"{title},{row}" for title, row in zip(titles, rows, strict=True))


@pytest.mark.parametrize("titled", [False, True])
@pytest.mark.parametrize(
    ("before", "was", "after", "now"),
    [
        ("news,", (1, 2), "news,Rhys Pellow", (2, 2)),
        ("news,", (1, 2), "news,own reporting", (2, 2)),
        ("news,Rhys Pellow", (2, 2), "news,Ines Dorrit", (1, 1)),
        (",", (2, 2), "news,", (1, 2)),
        ("observation,", (2, 2), "blog,", (1, 2)),
    ],
)
def test_an_edit_needs_a_sync_and_can_be_undone(kb, sheet, titled, before, was, after, now):
    def table(cells):
        return sheet(*with_documents(titled, QUAY + "Ines Dorrit", f"Tide Herald,{cells}"))

    kb.import_files(table(before))
    assert range_of(kb) == was
    for cells, expected in ((after, now), (before, was), (after, now)):
        assert [error.code for error in errors(kb, table(cells))] == ["SYNC_NEEDED"]
        kb.import_files(table(cells), sync=True)
        assert (range_of(kb), kb.claims()[0].support.reports) == (expected, 2)
        assert kb.import_files(table(cells)).inserted == 0
    assert kb.verify().sound


def test_a_curator_s_retraction_outlasts_tracing_in_the_sheet(kb, sheet):
    kb.import_files(sheet(HEADER, QUAY))
    kb.retract(kb.ids("evidence"), "It was satire.")
    kb.import_files(sheet(HEADER, QUAY + "Ines Dorrit"), sync=True)
    assert range_of(kb) == (0, 0)


@pytest.mark.parametrize("titled", [False, True])
def test_the_option_gives_a_kind_to_the_rows_with_none(cli, location, sheet, titled):
    def imported(*options):
        table = sheet(*with_documents(titled, "Ada Fox,observation,", "Tide Herald,,"))
        assert cli("import", table, *options, "--db", location).status == 0
        with KnowledgeBase(location) as kb:
            return range_of(kb), [each.kind for each in kb.reports(kb.claims()[0].id).reports]

    assert imported("--kind", "news") == ((1, 2), ["observation", "news"])
    assert imported() == ((1, 2), ["observation", "news"])
    assert imported("--forget-options", "--sync")[0] == (2, 2)


@pytest.mark.parametrize("kind", ["", " ", "a\nb", "x" * 201])
def test_a_kind_is_a_few_words(local_kb, sheet, kind):
    with pytest.raises(InputError, match="A kind is a word"):
        local_kb.import_files(sheet(HEADER, QUAY), kind=kind)


def test_the_table_of_reports_has_both_columns(kb, sheet, tmp_path):
    kb.import_files(sheet(HEADER, QUAY + "Rhys Pellow; Ines Dorrit", "Ada Fox,observation,"))
    kb.write_table(kb.reports(kb.claims()[0].id), path := tmp_path / "reports.csv")
    table = csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))
    assert {row["authors"]: (row["kind"], row["rests_on"]) for row in table} == {
        "Quay Post": ("news", "Ines Dorrit; Rhys Pellow"),
        "Ada Fox": ("observation", ""),
    }


@pytest.mark.parametrize("titled", [False, True])
@pytest.mark.parametrize("ending", ["jsonl", "ttl", "provn", "json"])
def test_an_export_keeps_both(kb, local_kb, sheet, tmp_path, titled, ending):
    kb.import_files(sheet(*with_documents(titled, QUAY + "Ines Dorrit", TIDE)))
    kb.export(path := tmp_path / f"out.{ending}")
    local_kb.import_files(path)
    if ending != "jsonl":
        # PROV gives back no claims.
        cited = {"type": "citation", "claim": "c", "stance": "supports"}
        records = [{"type": "claim", "id": "c", "text": "So."}]
        records += (
            cited | {"evidence": each.record.id}
            for each in stored(local_kb, "evidence")
            if each.record.kind
        )
        local_kb.import_json_lines(json.dumps(record).encode() for record in records)
    assert range_of(local_kb) == range_of(kb) == (1, 2)
    relied_on = [id for each in stored(local_kb, "evidence") for id in each.record.rests_on]
    assert names(local_kb, relied_on) == ["Ines Dorrit"]


def test_the_template_shows_both_columns(kb, tmp_path):
    kb.write_template(path := tmp_path / "start.csv")
    assert codes(kb.import_files(path)) == []
    reports = kb.reports(kb.claims()[0].id).reports
    assert [(each.kind, len(each.rests_on)) for each in reports][-1] == ("news", 1)


OUTLETS = ("Quay Post", "Tide Herald", "Dock Gazette", "Ada Fox", "@gull", "@tern")
INFORMANTS = ("Ines Dorrit", "I. Dorrit", "Rhys Pellow", "Harbour Office", "Quay Post")
OWN = "own reporting"
SUBMIT = "mutation($batch: BatchInput!) { submit(batch: $batch) { __typename } }"
RANGE = '{ claim(id: "c") { support { independentCount independentAtMost } } }'


def drawn_reports(seed):
    """Each report's source, kind, informants and title."""
    random = Random(seed)
    return [
        (
            random.choice(OUTLETS),
            random.choice(["news", "post", "review", "observation", "paper", None]),
            random.choice([[], [], [OWN], random.sample(INFORMANTS, random.randint(1, 2))]),
            random.choice([None, f"Item {n}"]),
        )
        for n in range(random.randint(2, 8))
    ]


def as_batch(reports, rests_on, stance):
    def id_of(name):
        return f"s{(OUTLETS + INFORMANTS).index(name)}"

    named = {name for source, _, basis, _ in reports for name in (source, *basis)} - {OWN}
    batch = {
        "sources": [{"id": id_of(name), "name": name} for name in sorted(named)],
        "claims": [{"id": "c", "text": "Moss slows runoff."}],
        **{group: [] for group in ("documents", "evidence", "citations")},
    }
    for n, (source, kind, basis, title) in enumerate(reports):
        evidence = {"id": f"e{n}", "text": f"Finding {n}", "sources": [id_of(source)]}
        evidence[rests_on] = [id_of(source if name == OWN else name) for name in basis]
        if title:
            batch["documents"].append({"id": f"d{n}", "title": title, "kind": kind})
        batch["evidence"].append(evidence | ({"document": f"d{n}"} if title else {"kind": kind}))
        batch["citations"].append({"evidence": f"e{n}", "claim": "c", "stance": stance})
    return batch


@pytest.mark.parametrize("seed", range(tries(40)))
def test_a_sheet_records_and_graphql_give_one_range(kb, sheet, seed):
    reports = drawn_reports(seed)
    rows = (
        f"{s},{kind or ''},{'; '.join(basis)},{title or ''}" for s, kind, basis, title in reports
    )
    kb.import_files(sheet(f"{HEADER},title", *rows))
    with KnowledgeBase() as from_lines, KnowledgeBase() as served:
        from_lines.import_json_lines(
            json.dumps({"type": group.removesuffix("s"), **record}).encode()
            for group, records in as_batch(reports, "rests_on", "supports").items()
            for record in records
        )
        api = Api(served)
        api.data(SUBMIT, batch=as_batch(reports, "restsOn", "SUPPORTS"))
        answered = tuple(api.data(RANGE)["claim"]["support"].values())
        assert range_of(kb) == range_of(from_lines) == answered


@pytest.mark.parametrize("vague", ["TBC", "a viral post", "Press release", "wire copy"])
def test_a_description_names_no_source(local_kb, tmp_path, vague):
    rows = f"It shuts.,for,{QUAY}Ines Dorrit\nIt shuts.,for,{TIDE}{vague}\n"
    (path := tmp_path / "s.csv").write_text(f"claim,stance,{HEADER}\n{rows}")
    local_kb.import_files(path)
    assert [(c.support.independent, c.support.untraced) for c in local_kb.claims()] == [(1, 1)]


@pytest.mark.parametrize(
    ("named", "is_stored"),
    [
        ("Green tea and the common cold", False),
        ("Green tea and the common cold", True),
        ("Pellow et al. 2020", True),
    ],
)
def test_a_story_that_names_a_paper_falls_with_it(kb, tmp_path, named, is_stored):
    header = "claim,stance,title,doi,year,source,kind,rests on\n"
    story = f"It cures.,for,,,,Quay Post,news,{named}\n"
    paper = "It cures.,for,Green tea and the common cold,10.5555/tea,2020,Rhys Pellow,paper,\n"
    if is_stored:
        (tmp_path / "papers.csv").write_text(header + paper)
        entry = "TY  - JOUR\nAU  - Pellow, Rhys\nTI  - Green tea and the common cold\nPY  - 2020\n"
        (tmp_path / "papers.ris").write_text(f"{entry}DO  - 10.5555/tea\nER  - \n")
        kb.import_files(tmp_path / "papers.ris")
        kb.import_files(tmp_path / "papers.csv")
    (path := tmp_path / "s.csv").write_text(header + story + ("" if is_stored else paper))
    kb.import_files(path)
    assert kb.claims()[0].support.independent_at_most == 1
    assert kb.import_files(path, sync=True).inserted == 0
    kb.retract(kb.lookup("10.5555/tea")[0].id, "Withdrawn.")
    assert kb.claims()[0].support.live == 0


def test_a_title_that_no_document_has_earns_no_line(local_kb, sheet):
    title = "Green tea shortens the common cold"
    report = local_kb.import_files(sheet(HEADER, QUAY + "Ines Dorrit", TIDE + title))
    assert (range_of(local_kb), "NOT_CARRIED_OVER" in codes(report)) == ((1, 2), True)
