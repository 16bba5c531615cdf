"""One rule for every output: no file is replaced unless forced, and no store ever."""

import os
import stat
import subprocess
import sys

import pytest

from graph_kb import InputError, KnowledgeBase
from graph_kb.presentation.output import writing_to
from tests.promises.cli_reference import commands

SHEET = "claim,stance,text,source,year\nIt rains.,for,Wet,Ada Fox,2020\n"
QUESTIONS = "reports sources timeline fragility overlap citation-flow breakdown influence"
# Each command that writes a file, with the arguments before the file's name, and its ending.
OUTPUTS = {
    **dict.fromkeys(
        [*QUESTIONS.split(), "find", "likenesses", "rests-on"], (["It rains.", "-o"], ".csv")
    ),
    **dict.fromkeys(["claims", "clusters", "queue", "proposals", "suggest"], (["-o"], ".csv")),
    **dict.fromkeys(["history", "lookup", "search"], (["It rains.", "-o"], ".csv")),
    "impact": (["Ada Fox", "-o"], ".json"),
    "path": (["Ada Fox", "It rains.", "-o"], ".csv"),
    "context": (["Does it rain?", "-o"], ".md"),
    "schema": (["-o"], ".graphql"),
    "policy show": (["-o"], ".toml"),
    "diff": (["--published", "2020", "-o"], ".csv"),
    "study-table": (["sheet.csv", "-o"], ".csv"),
    "after-retraction": (["d", "-o"], ".xlsx"),
    "figure": (["It rains.", "-o"], ".svg"),
    "report": (["It rains.", "-o"], ".html"),
    "lineage": (["It rains.", "--svg"], ".svg"),
    "export": ([], ".jsonl"),
    "template": ([], ".csv"),
    "backup": ([], ".jsonl"),
}


@pytest.fixture
def db(tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(SHEET)
    with KnowledgeBase(tmp_path / "kb.db") as kb:
        kb.import_files(sheet)
        kb.add({"type": "document", "id": "d", "text": "It rains."})
        kb.retract("d", "Wrong.")
    return tmp_path / "kb.db"


def test_every_command_with_an_output_is_tested():
    flags = {
        name.removeprefix("graph-kb "): {o for p in each.params for o in p.opts}
        for name, each in commands()
    }
    assert {n for n in flags if flags[n] & {"--output", "--svg", "--force"}} == OUTPUTS.keys()


@pytest.mark.parametrize("command", OUTPUTS)
def test_a_file_is_replaced_only_by_force_and_the_store_never(cli, db, command, monkeypatch):
    monkeypatch.chdir(db.parent)
    arguments, ending = OUTPUTS[command]
    (mine := db.with_name(f"mine{ending}")).write_text("Mine.")
    status, _, error = cli("--db", db, *command.split(), *arguments, mine)
    assert (status, "--force" in error, mine.read_text()) == (2, True, "Mine.")
    assert cli("--db", db, *command.split(), *arguments, mine, "--force").status == 0
    assert mine.read_bytes() != b"Mine."

    store = db.rename(db.with_name(f"store{ending}"))
    before = store.read_bytes()
    status, _, error = cli("--db", store, *command.split(), *arguments, store, "--force")
    assert (status, "belongs to a store" in error, store.read_bytes()) == (2, True, before)


@pytest.mark.parametrize("name", ["new.db", "new.db-wal", "new.db-shm", "new.db-journal", "link"])
def test_no_part_of_an_open_store_is_replaced(tmp_path, name):
    (tmp_path / "link").symlink_to("new.db")
    with KnowledgeBase(tmp_path / "new.db") as kb:
        kb.add({"type": "claim", "id": "c", "text": "It rains."})
        with pytest.raises(InputError, match="belongs to a store"):
            kb.backup(tmp_path / name, force=True)
        # Had the check dropped this process's lock, the other would delete the WAL as it closes.
        program = "import sys, graph_kb; graph_kb.KnowledgeBase(sys.argv[1]).close()"
        subprocess.run([sys.executable, "-c", program, kb.location], check=True)
        assert (tmp_path / "new.db-wal").exists()
        assert kb.verify().sound


def test_a_report_writes_nothing_if_one_of_its_figures_exists(cli, db):
    (mine := db.with_name("r-figure-1.svg")).write_text("Mine.")
    before, command = set(db.parent.iterdir()), ("report", "It rains.", "-o", db.with_name("r.md"))
    assert cli(*command, "--db", db).status == 2
    assert (set(db.parent.iterdir()), mine.read_text()) == (before, "Mine.")
    assert cli(*command, "--force", "--db", db).status == 0
    assert "<svg" in mine.read_text()


def test_a_file_that_appears_during_the_write_is_kept(tmp_path):
    path = tmp_path / "a.csv"
    with pytest.raises(InputError, match="exists"), writing_to(path, force=False):
        path.write_text("Mine.")
    assert (os.listdir(tmp_path), path.read_text()) == (["a.csv"], "Mine.")


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "a.csv").touch(0o600)
    KnowledgeBase.write_template(path, force=True)
    assert (stat.S_IMODE(path.stat().st_mode), path.stat().st_size > 0) == (0o600, True)
