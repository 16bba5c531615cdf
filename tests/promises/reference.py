"""Makes docs/reference.md from the public modules' signatures and docstrings:

uv run python -m tests.promises.reference

Signatures are read from the source, so they keep their type aliases and are the same on every
version of Python.
"""

import ast
import enum
import importlib
import inspect
import re
from functools import cache
from pathlib import Path

from graph_kb import KnowledgeBase, Snapshot

RESULTS = "graph_kb.results"
PUBLIC_MODULES = ("graph_kb", RESULTS, "graph_kb.checks")
# The types in `graph_kb.results` that users also make, to pass them to a call.
ARGUMENTS = ("Judgement", "Settlement")
PAGE = Path(__file__).parents[2] / "docs" / "reference.md"
INTRODUCTION = """\
# Python reference

Every public name, generated from the code. [Programming](programming.md) has examples, and the
[glossary](glossary.md) defines the terms."""


@cache
def definitions(module):
    tree = ast.parse(inspect.getsource(importlib.import_module(module)))
    return {node.name: node for node in tree.body if hasattr(node, "name")}


def definition(value):
    return definitions(value.__module__)[value.__name__]


def own_classes(cls):
    """The class and those of its bases that graph-kb defines, bases first."""
    return [base for base in reversed(cls.__mro__) if base.__module__.startswith("graph_kb")]


def members(cls, kind):
    """Its public fields or methods by name, with those that it inherits."""
    found = {}
    for base in own_classes(cls):
        for node in definition(base).body:
            if isinstance(node, kind):
                found[node.name if kind is ast.FunctionDef else node.target.id] = node
    return {name: node for name, node in found.items() if name[0] != "_" or name == "__init__"}


def decorators(node):
    return {ast.unparse(each).partition("(")[0] for each in node.decorator_list}


def methods(cls):
    """Without validators, which only pydantic calls."""
    found = members(cls, ast.FunctionDef).values()
    return [node for node in found if not any("validator" in name for name in decorators(node))]


def code(annotation):
    """An annotation's source, with forward references unquoted."""
    is_text = isinstance(annotation, ast.Constant) and isinstance(annotation.value, str)
    return annotation.value if is_text else ast.unparse(annotation)


def parameters(node):
    listed = re.sub(r"^(self|cls)\b(, /)?(, )?", "", ast.unparse(node.args))
    # A private constant's name would tell the reader nothing.
    listed = re.sub(r"=_\w+", "=…", listed).replace("=", " = ")
    return re.sub(r": '([^']+)'", r": \1", listed)


def signature(node, owner=None):
    returns = code(node.returns)
    if decorators(node) & {"property", "cached_property"}:
        return f"{node.name}: {returns}"
    if "classmethod" in decorators(node):
        name = f"{owner}.{node.name}"
    else:
        name = owner if node.name == "__init__" else node.name
    call = f"{name}({parameters(node)})"
    return call if returns == "None" else f"{call} -> {returns}"


def field(name, node, is_built):
    if not is_built:
        return f"`{name}: {code(node.annotation)}`"
    # A call is the library's way to declare a default, such as `field(default_factory=dict)`.
    if isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == "about":
        given = (each.value for each in node.value.keywords if each.arg == "default")
        default = "".join(f" = {ast.unparse(value)}" for value in given)
    elif isinstance(node.value, ast.Call):
        has_default = any(each.arg.startswith("default") for each in node.value.keywords)
        default = " = …" if has_default or node.value.args else ""
    else:
        default = f" = {ast.unparse(node.value)}" if node.value else ""
    return f"`{name}: {code(node.annotation)}{default}`"


def prose(node):
    return " ".join((ast.get_docstring(node) or "").split())


def class_entry(cls, is_built):
    """Users only read a result, so its constructors and defaults are left out."""
    yield prose(definition(cls))
    if issubclass(cls, enum.Enum):
        yield "Values: " + ", ".join(f"`{member.value}`" for member in cls) + "."
    if issubclass(cls, Exception):
        yield "Derives from " + " and ".join(f"`{base.__name__}`" for base in cls.__bases__) + "."
    if fields := members(cls, ast.AnnAssign):
        yield "Fields: " + ", ".join(field(*each, is_built) for each in fields.items()) + "."
    listed = sorted(methods(cls), key=lambda node: node.name != "__init__")
    if not is_built:
        listed = [n for n in listed if n.name != "__init__" and "classmethod" not in decorators(n)]
    if cls is KnowledgeBase:
        yield "It also has the reads of [Snapshot](#snapshot), which use the newest revision."
        listed = [node for node in listed if node not in methods(Snapshot)]
    items = []
    for node in listed:
        items.append(f"- `{signature(node, cls.__name__)}`<br>{prose(node)}".removesuffix("<br>"))
    yield "\n".join(items)


def entry(value, is_built):
    if inspect.isclass(value):
        yield from class_entry(value, is_built)
    elif inspect.isfunction(value):
        yield f"`{signature(definition(value))}`"
        yield prose(definition(value))
    else:
        yield "A dictionary with the keys " + ", ".join(f"`{key}`" for key in value) + "."


def exports(module):
    module = importlib.import_module(module)
    return {name: getattr(module, name) for name in sorted(module.__all__, key=str.lower)}


def reference():
    parts, first_seen = [INTRODUCTION], {}
    for module in PUBLIC_MODULES:
        parts.append(f"## {module}")
        for name, value in exports(module).items():
            parts.append(f"### {name}")
            home = first_seen.setdefault(id(value), module)
            is_built = module != RESULTS or name in ARGUMENTS
            parts += entry(value, is_built) if home == module else [f"See `{home}.{name}`."]
    return "\n\n".join(filter(None, parts)) + "\n"


def undocumented(values):
    """The classes, functions, methods and properties among these that have no docstring."""
    for value in values:
        if inspect.isclass(value) or inspect.isfunction(value):
            if not prose(definition(value)):
                yield value.__name__
            for node in methods(value) if inspect.isclass(value) else ():
                if node.name != "__init__" and not prose(node):
                    yield f"{value.__name__}.{node.name}"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
