"""Rules about the code itself, beyond those that import-linter holds."""

import ast
import re
from pathlib import Path

import pytest

from graph_kb.store.protocol import Writer

ROOT = Path(__file__).parents[1]
WRITING_METHODS = {name for name in dir(Writer) if name.startswith("put_")}
WRITING_METHODS |= {"erase", "replace_cache"}


def store_writes(source):
    """The lines that take a store's write lock, or use what it yields."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and node.attr in WRITING_METHODS:
            yield node.lineno
        # A file's `write` is always given something to write; a store's never is.
        if (
            isinstance(node, ast.Call)
            and getattr(node.func, "attr", "") == "write"
            and not (node.args or node.keywords)
        ):
            yield node.lineno


def test_only_the_commit_module_writes_to_a_store():
    modules = [*ROOT.glob("graph_kb/**/*.py"), *ROOT.glob("api/**/*.py")]
    outside = (path for path in modules if not path.is_relative_to(ROOT / "graph_kb" / "store"))
    writing = [path for path in outside if any(store_writes(path.read_text(encoding="utf-8")))]
    assert writing == [ROOT / "graph_kb" / "writing" / "commit.py"]


@pytest.mark.parametrize("source", ["with s.write() as w: pass", "put = w.put_edges", "w.erase(i)"])
def test_a_write_from_elsewhere_would_be_seen(source):
    assert list(store_writes(source)) == [1]


def private_uses(source):
    """The private attributes that a module uses on another object, and does not itself define."""
    nodes = list(ast.walk(ast.parse(source)))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    own |= {"_asdict", "_fields", "_make", "_replace"}
    return {
        node.attr
        for node in attributes
        if re.match("_[^_]", node.attr)
        and node.attr not in own
        and getattr(node.value, "id", None) not in ("self", "cls")
    }


def test_no_module_uses_what_is_private_to_another():
    assert private_uses("other._hidden()") == {"_hidden"}
    used = {
        path: private_uses(path.read_text(encoding="utf-8"))
        for path in (*ROOT.glob("graph_kb/**/*.py"), *ROOT.glob("api/**/*.py"))
    }
    assert {path: names for path, names in used.items() if names} == {}


def test_the_engine_has_few_loose_modules():
    assert len(list(ROOT.glob("graph_kb/*.py"))) <= 5
