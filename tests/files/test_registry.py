import re
import sys
import tomllib
from pathlib import Path
from types import ModuleType

import pytest
from typer.testing import CliRunner

from graph_kb import InputError, KnowledgeBase
from graph_kb.files.formats import registry
from graph_kb.files.formats.registry import Reader
from graph_kb_api.cli import build_app
from graph_kb_api.server.doctor import examine
from tests.files.helpers import stored

ROOT = Path(__file__).parents[2]


def is_documented(name, endings, extra, section):
    rows = [set(re.findall("`(.+?)`", row)) for row in section.splitlines() if row[:1] == "|"]
    return all(any({name, ending, *extra.split()} <= row for row in rows) for ending in endings)


def test_every_format_is_in_the_docs():
    page = (ROOT / "docs/formats.md").read_text(encoding="utf-8")
    reading, writing = page.partition("\n### ")[0], page.partition("\n## Export")[2]
    assert not is_documented("ris", [".pdf"], "", reading)
    for reader in registry.READERS:
        assert is_documented(reader.name, reader.all_endings, reader.extra, reading), reader
    for writer in registry.WRITERS:
        assert is_documented(writer.name, writer.endings.split(), "", writing), writer


def test_every_format_loads_and_names_a_real_extra():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert set(registry.extras_by_module().values()) <= project["optional-dependencies"].keys()
    assert all(callable(writer.load("write")) for writer in registry.WRITERS)
    for reader in registry.READERS:
        assert callable(reader.load("read"))
        assert not reader.by_content or callable(reader.module().recognizes)


@pytest.fixture
def titles(monkeypatch):
    """The reader in the docs' example, registered as they say."""
    page = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    code, line = re.findall(r"(?s)```python\n(.*?)```", page)[:2]
    module = ModuleType("graph_kb.files.formats.bibliography.titles")
    exec(code, vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setattr(registry, "READERS", (*registry.READERS, eval(line, {"Reader": Reader})))


@pytest.mark.parametrize(
    ("name", "format"), [("a.titles", None), ("a.txt", None), ("a.odd", None), ("a.md", "titles")]
)
def test_a_new_reader_is_one_module_and_one_line(titles, local_kb, write, name, format):
    local_kb.import_files(write(name, "TITLES\nRain\nSnow\n"), format=format)
    assert sorted(each.record.title for each in stored(local_kb, "document")) == ["Rain", "Snow"]


def test_a_shared_ending_keeps_its_usual_reader(titles, local_kb, write):
    local_kb.import_files(write("a.txt", "It rained."))
    local_kb.import_files(write("b.txt", "TITLES\nRain"), format="document")
    texts = {each.record.text for each in stored(local_kb, "document")}
    assert texts == {"It rained.", "TITLES\nRain"}


def test_the_help_lists_a_new_reader(titles):
    assert "titles" in CliRunner().invoke(build_app(), ["import", "--help"]).output


def test_doctor_and_the_import_name_a_missing_extra(monkeypatch, write, tmp_path):
    monkeypatch.setitem(sys.modules, "pptx", None)
    (check,) = [c for c in examine(str(tmp_path / "none.db")) if c.name == "extras"]
    assert "graph-kb[documents]" in check.detail
    with KnowledgeBase() as kb, pytest.raises(InputError, match=r"pptx.*graph-kb\[documents\]"):
        kb.import_files(write("a.pptx", "x"))
