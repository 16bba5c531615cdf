"""Fixtures for users' tests. Every pytest run loads this, so it imports the engine only on use."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from graph_kb import KnowledgeBase
    from graph_kb.checks import CheckReport


@pytest.fixture
def knowledge_base(tmp_path: Path) -> Iterator["KnowledgeBase"]:
    """An empty graph-kb knowledge base, in this test's temporary folder."""
    from graph_kb import KnowledgeBase

    with KnowledgeBase(tmp_path / "graph-kb.db") as opened:
        yield opened


@pytest.fixture
def assert_checks() -> Callable[..., "CheckReport"]:
    """assert_checks(knowledge_base, "checks.toml") fails with the findings that block."""
    from graph_kb.checks import assert_checks

    return assert_checks
