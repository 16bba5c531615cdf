"""Where pygraphviz has no wheel it is not installed, and only its drawings are missing."""

import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from graph_kb_api.explorer.drawing.layout import lay_out
from tests.api.support import ROOT
from tests.explorer.reader import Reader


def test_a_message_stands_in_for_each_drawing(sample, cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    lay_out.cache_clear()
    contested, evidence = sample.clusters()[0].claims[0].id, sample.ids("evidence")[0]
    with Reader(sample) as reader:
        shown = [(path, contested) for path in ("/claim", "/graph", "/cluster")]
        for path, id in [*shown, ("/record", evidence)]:
            assert "pip install pygraphviz" in reader.page(path, id=id, view="provenance").text(
                "#graph"
            )
        for path in ("/graph.svg", "/cluster.svg"):
            assert "pip install pygraphviz" in reader.page(path, 400, id=contested).text()
        for path in ("/figure.svg", "/report"):
            assert "<svg" in reader.get(path, params={"id": contested}).text
    run = cli("lineage", evidence, "--svg", tmp_path / "a.svg", "--db", sample.location)
    assert (run.status, "pygraphviz" in run.err, list(tmp_path.iterdir())) == (2, True, [])
    run = cli("doctor", "--db", sample.location)
    assert (run.status, "pygraphviz" in run.out) == (0, True)


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("darwin", "arm64", True),
        ("win32", "AMD64", True),
        ("win32", "ARM64", False),
        ("linux", "armv7l", False),
        ("freebsd14", "amd64", False),
    ],
)
def test_it_is_required_only_where_it_has_a_wheel(system, machine, has_wheel):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    (needed,) = (Requirement(each) for each in project["dependencies"] if "pygraphviz" in each)
    platform = {"sys_platform": system, "platform_machine": machine}
    assert needed.marker.evaluate(platform) == has_wheel
