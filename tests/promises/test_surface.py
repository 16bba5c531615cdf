"""A program written against a release keeps working in every later one."""

from tests.promises.surface import CLI_REFERENCE, PINNED, cli_reference, surface

UPDATE = "run `uv run python -m tests.promises.surface`"


def test_nothing_that_was_promised_has_gone():
    assert set(PINNED.read_text().splitlines()) - set(surface()) == set()


def test_whatever_is_public_is_pinned():
    assert set(surface()) - set(PINNED.read_text().splitlines()) == set(), UPDATE


def test_the_command_reference_is_up_to_date():
    assert CLI_REFERENCE.read_text(encoding="utf-8") == cli_reference(), UPDATE
