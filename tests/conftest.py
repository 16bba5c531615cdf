import gc
import json
import os
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from graph_kb import KnowledgeBase
from graph_kb_api.cli import main
from tests.effort import IS_THOROUGH, tries

pytest_plugins = ["tests.neo4j_server"]

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=tries(100),
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with GRAPH_KB_SLOW_TESTS=1, as in CI")
    if sys.dont_write_bytecode:
        # Each process that a test starts would compile every library again. The sources' folders
        # still stay as they are.
        folder = str(config.rootpath / ".pytest_cache" / "bytecode")
        sys.dont_write_bytecode, sys.pycache_prefix = False, folder
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
    # With so much loaded, the garbage collector's usual pace takes a sixth of a run.
    gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not IS_THOROUGH:
        pytest.skip("They are slow. Run them with GRAPH_KB_SLOW_TESTS=1.")


def pytest_terminal_summary(terminalreporter):
    """Give each reason for skipping once, where pytest would list every test."""
    skipped = terminalreporter.stats.get("skipped", ())
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count:,} skipped: {reason}")


@pytest.fixture(scope="session")
def shared_data():
    """The public data sets, which are not part of the repository."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not beside the checkout")
    return SHARED_DATA


@pytest.fixture(params=["sqlite", "neo4j"])
def location(request, tmp_path):
    """An empty store of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "kb.db")
    return request.getfixturevalue("neo4j_location")


@pytest.fixture
def kb(location):
    with KnowledgeBase(location) as opened:
        yield opened


@pytest.fixture
def local_kb():
    """For what is settled before any store is reached."""
    with KnowledgeBase() as opened:
        yield opened


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run the command line in this process: cli("show", "c", "--db", location)."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return Run(exit.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def tamper(location, request):
    """Change the store behind the engine's back, in whichever language it speaks."""

    def run(sql, cypher):
        if "://" in location:
            request.getfixturevalue("cypher")(cypher)
            return
        with closing(sqlite3.connect(location)) as connection:
            connection.executescript(sql)

    return run
