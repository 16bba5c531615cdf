"""Sheets whose columns, links and names are now read more fully are still the same sheets.

The first release wrote `first-release/backup.jsonl` from the invented sheets beside it. Never
regenerate it.
"""

from pathlib import Path

import pytest

from graph_kb import KnowledgeBase
from tests.files.helpers import codes

FOLDER = Path(__file__).with_name("first-release")


@pytest.fixture
def old(kb):
    kb.restore(FOLDER / "backup.jsonl")
    return kb


def moss(kb):
    (claim,) = (each for each in kb.claims() if each.text == "Moss")
    return claim.support.reports, claim.support.independent


@pytest.mark.parametrize("sync", [False, True])
def test_importing_them_again_adds_no_report_and_counts_as_a_fresh_store(old, sync):
    report = old.import_files(FOLDER / "moss.csv", sync=sync)
    old.import_files(FOLDER / "fern.csv", sources="ChatGPT")
    with KnowledgeBase() as fresh:
        fresh.import_files(FOLDER / "moss.csv")
        # Row 8 has only an ORCID with a wrong check digit, which names nobody.
        assert moss(old) == moss(fresh) == (11, 3)
    assert "READ_AGAIN" in codes(report)
    assert old.import_files(FOLDER / "moss.csv").inserted == 0
    assert old.verify().sound
