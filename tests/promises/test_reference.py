"""The generated references are up to date, and what they list has a docstring."""

from tests.promises import reference
from tests.promises.cli_reference import CLI_REFERENCE, cli_reference
from tests.promises.reference import PAGE, PUBLIC_MODULES, exports, undocumented


class Bare:
    def public(self) -> None: ...

    def _private(self) -> None: ...


def test_the_python_reference_is_up_to_date():
    update = "run `uv run python -m tests.promises.reference`"
    assert PAGE.read_text(encoding="utf-8") == reference.reference(), update


def test_the_command_reference_is_up_to_date():
    update = "run `uv run python -m tests.promises.cli_reference`"
    assert CLI_REFERENCE.read_text(encoding="utf-8") == cli_reference(), update


def test_every_public_class_function_and_method_has_a_docstring():
    values = [value for module in PUBLIC_MODULES for value in exports(module).values()]
    assert set(undocumented(values)) == set()


def test_a_missing_docstring_would_be_seen(monkeypatch):
    monkeypatch.setattr(reference, "own_classes", lambda cls: [cls])
    assert list(undocumented([Bare])) == ["Bare", "Bare.public"]
