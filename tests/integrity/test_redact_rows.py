"""A redaction of an imported row leaves its words nowhere."""

import io
from pathlib import Path
from zipfile import ZipFile

import pytest

from graph_kb import Actor, KnowledgeBase, RefusedError
from graph_kb.files.formats.registry import file_formats
from graph_kb.presentation.messages import stored_finding_line
from tests.files.helpers import codes, lines
from tests.integrity.test_redact import stored_bytes  # noqa: F401
from tests.samples import action, add, claim, document, evidence, sources

BO = Actor("bo", "human", "contributor")
HEAD = "id,claim,stance,quote,source,notes\n"
ROW = (
    "keyquagga,The pier is safe,supports,A frogman saw zanzibarquokka there,Ada Foxley,noteokapi\n"
)
EDITED = ROW.replace("there", "therewombat").replace("noteokapi", "notetapir")
OTHER = "2,The pier is safe,supports,No crackspangolin were found in it,Ben Cole,fine\n"
WORDS = ("keyquagga", "zanzibarquokka", "therewombat", "noteokapi", "notetapir", "reasonibex")
NAME = "filenarwhal"


@pytest.fixture
def load(kb, tmp_path):
    def load(text, name=NAME, writer=kb, **options):
        (path := tmp_path / f"{name}.csv").write_text(HEAD + text)
        return writer.import_files(path, **options)

    return load


@pytest.fixture
def found(kb, stored_bytes, tmp_path):  # noqa: F811
    """Those of some words that the store, its search, its backup or an export has."""

    def found(*words):
        kb.backup(backup := tmp_path / "backup", force=True)
        data = stored_bytes() + backup.read_bytes()
        for format in file_formats().writable:
            kb.export(out := io.BytesIO(), format=format)
            data += unzipped(out) if format == "xlsx" else out.getvalue()
        with KnowledgeBase() as restored, KnowledgeBase() as imported:
            restored.restore(backup)
            kb.export(export := tmp_path / "export.jsonl", force=True)
            imported.import_files(export)
            for each in (kb, restored, imported):
                assert each.verify().findings + each.verify(history=True).findings == ()
                assert [c.support for c in each.claims()] == [c.support for c in kb.claims()]
        # A search index drops the letters that a word shares with the one before it.
        return {word for word in words if word[3:].encode() in data or kb.search(word)}

    return found


def unzipped(stream):
    with ZipFile(stream) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def newest(kb, type):
    return kb.ids(type)[-1]


def listed(findings):
    return {(each.code, each.record) for each in findings}


@pytest.mark.parametrize("type", ["evidence", "citation", "row"])
def test_an_edited_row_goes_with_its_earlier_form_its_columns_and_its_files_name(
    kb, load, found, type
):
    load(ROW)
    kb.retract(kb.ids("evidence"), "reasonibex")
    load(EDITED, sync=True)
    assert found(*WORDS, NAME) == {*WORDS, NAME}
    preview = kb.redact(newest(kb, type), "Private.", dry_run=True)
    assert kb.redact(newest(kb, type), "Private.").erased == preview.erased
    assert found(*WORDS, NAME) == set()
    staying = (*kb.ids("claim"), *kb.ids("source"))
    assert listed(preview.not_erased) == {("TEXT_STAYS", id) for id in staying}
    for text in (ROW, EDITED):
        again = load(text)
        assert (again.inserted, codes(again)) == (0, ["REDACTED"])


def test_other_rows_stay_and_keep_the_files_name(kb, load, found):
    load(OTHER + ROW)
    load(OTHER + EDITED, sync=True)
    outcome = kb.redact(newest(kb, "evidence"), "Private.")
    assert ("TEXT_STAYS", newest(kb, "dataset")) in listed(outcome.not_erased)
    again = load(OTHER + EDITED)
    assert (again.inserted, codes(again), lines(kb)) == (0, ["REDACTED"], (1, 0))
    assert found(*WORDS, NAME, "crackspangolin") == {NAME, "crackspangolin"}
    kb.redact(kb.ids("evidence")[0], "Private.")
    assert found(NAME, "crackspangolin") == set()


def test_a_file_that_lost_its_name_can_get_new_rows(kb, load, found):
    load(ROW)
    kb.redact(kb.ids("evidence"), "Private.")
    assert codes(load(ROW + OTHER)) == ["REDACTED"]
    assert load(OTHER.replace("fine", "good"), sync=True).datasets[0].changed == 1
    assert (found(*WORDS), lines(kb)) == (set(), (1, 0))


@pytest.mark.parametrize("others", ["", OTHER])
@pytest.mark.parametrize(("name", "actor"), [(NAME, BO), ("renamed", None)])
def test_the_row_does_not_come_back_in_silence_by_another_way(kb, load, others, name, actor):
    load(others + ROW)
    kb.redact(newest(kb, "evidence"), "Private.")
    try:
        report = load(others + ROW, name, kb.acting_as(actor) if actor else kb)
    except RefusedError as refusal:
        report = refusal.report
    assert not report.accepted or "REDACTED" in codes(report)


@pytest.mark.parametrize(("format", "name"), [("format-1", "tides"), ("format-2", "swell")])
def test_a_released_formats_row_goes_and_its_ids_are_listed(kb, found, format, name):
    kb.restore(Path(__file__).parents[1] / "promises" / format / "backup.jsonl")
    rows = (each.record for each in kb.records(kb.ids("citation")).values())
    row = next(each for each in rows if each.attributes.get("dataset") == name)
    outcome = kb.redact(row.evidence, "Private.")
    ids = {("ID_STAYS", row.id), ("ID_STAYS", row.evidence), ("NAME_STAYS", None)}
    assert ids <= listed(outcome.not_erased)
    assert (kb.record(row.id).record.attributes, found(name)) == ({}, {name})


@pytest.mark.parametrize("source", ["Ada Foxley", "Cy Dunn"])
def test_a_colleagues_copy_is_listed_and_goes(kb, load, found, source):
    load(ROW)
    (mine,) = kb.ids("evidence")
    copy = ROW.replace("Ada Foxley", source) + OTHER
    load(copy, "theirs", kb.acting_as(BO))
    outcome = kb.redact(mine, "Private.")
    assert any("citation was written by bo" in each.message for each in outcome.also_erased)
    assert codes(load(copy, "theirs", kb.acting_as(BO))) == ["REDACTED"]
    assert (found(*WORDS, NAME), lines(kb)) == (set(), (1, 0))


def test_a_citation_goes_without_the_evidence_that_another_sheet_cites(kb, load, found):
    load(ROW)
    (citation,) = kb.ids("citation")
    load(ROW.replace("noteokapi", "fine"), "theirs")
    kb.redact(citation, "Private.")
    assert (found("noteokapi", NAME), lines(kb)) == (set(), (1, 0))


def test_a_later_form_is_listed_and_stays(kb, load, found):
    load(ROW)
    load(ROW.replace("zanzibarquokka", "seal"), sync=True)
    old, new = kb.ids("evidence")
    assert ("TEXT_STAYS", new) in listed(kb.redact(old, "Private.").not_erased)
    assert found("zanzibarquokka", "frogman") == {"frogman"}


@pytest.mark.parametrize(
    ("type", "word", "slip"), [("source", "Foxley", "Foxlej"), ("claim", "safe", "saffe")]
)
def test_a_name_or_a_claim_goes_with_its_spellings_and_its_rows_digests(kb, load, type, word, slip):
    load(ROW.replace(word, slip))
    load(ROW, sync=True)
    erased = kb.redact(newest(kb, type), "Private.").erased
    assert erased == sorted([*kb.ids(type), *kb.ids("row")])
    again = load(ROW)
    assert (again.inserted, codes(again), kb.verify(history=True).sound) == (0, ["REDACTED"], True)


def test_copies_have_equal_words_and_if_those_are_few_an_equal_origin(kb):
    long = "The password is on the desk."
    add(kb, sources("s t"), document("d", text=long), document("e"), document("f", text="Other."))
    add(kb, action("amend", "m", target="e", text=long))
    add(kb, *(evidence(id, source, text="No effect.") for id, source in ("as", "bs", "ct")))
    assert kb.redact("m", "Private.", dry_run=True).erased == ["m"]
    assert kb.redact(["a", "d"], "Private.").erased == ["a", "b", "d", "e", "m"]


def test_a_retracted_succession_leads_to_no_earlier_form(kb):
    add(kb, sources("s t"), evidence("a", "s"), evidence("b", "t"))
    add(kb, action("succession", "edit", target="a", successor="b"))
    assert kb.redact("b", "Private.", dry_run=True).erased == ["a", "b"]
    kb.retract("edit", "They are two.")
    assert kb.redact("b", "Private.").erased == ["b"]


def test_a_row_that_has_moved_from_a_redacted_document_still_counts(kb):
    noted = {"type": "citation", "claim": "c", "stance": "supports", "attributes": {"a": 1}}
    add(kb, sources("s"), claim(), document("d", "s"), evidence("a", document="d"))
    add(kb, evidence("b", "s"), *(noted | {"id": f"{id}!", "evidence": id} for id in "ab"))
    add(kb, *(action("succession", f"to{e}", target=f"a{e}", successor=f"b{e}") for e in ("", "!")))
    assert (kb.redact("d", "Private.").erased, lines(kb)) == (["a", "a!", "d"], (1, 0))


def test_the_preview_lists_what_cannot_be_erased(kb, cli, location):
    old = "evidence:" + "0123456789abcdef" * 2
    kb.add([*sources("s"), evidence(old, "s"), evidence("mine", "s")], dataset="leak")
    add(kb, action("succession", target=old, successor="mine"))
    left = kb.redact("mine", "Private.", dry_run=True).not_erased
    ids = {("ID_STAYS", old), ("ID_STAYS", "mine")}
    assert listed(left) == ids | {("NAME_STAYS", None), ("TEXT_STAYS", "s")}
    printed = cli("redact", "mine", "-r", "Private.", "--dry-run", "--db", location).out
    assert f"{old}: It is an earlier form of mine." in printed
    assert all(stored_finding_line(finding) in printed for finding in left)


def test_a_row_that_went_as_the_redacted_one_came_is_listed(kb, load):
    load(ROW)
    (old,) = kb.ids("evidence")
    load(OTHER, sync=True)
    assert kb.ids("succession") == []
    left = kb.redact(newest(kb, "evidence"), "Private.").not_erased
    assert ("TEXT_STAYS", old) in listed(left)
