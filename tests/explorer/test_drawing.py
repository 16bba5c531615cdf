"""The provenance picture: what it opens with, how it unfolds, and its file."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_kb import InputError, KnowledgeBase
from graph_kb.presentation.text_width import width_of
from graph_kb.results import Direction
from graph_kb_api.explorer.drawing import layout, lineage_svg
from graph_kb_api.explorer.drawing import visible_graph as unfolding
from graph_kb_api.explorer.drawing.shapes import both_ends, wrap
from tests.explorer.reader import Reader
from tests.samples import add, cite, claim, evidence, sources


def nodes_of(svg):
    groups = ElementTree.fromstring(svg).iterfind(".//*[@data-id]")
    return {group.get("data-id"): group for group in groups}


@pytest.fixture
def crowd(kb):
    children = [f"child{n:03}" for n in range(300)]
    add(
        kb,
        sources("ann"),
        evidence("root", "ann"),
        [evidence(id, parents="root") for id in children],
        claim(),
        cite(" ".join(["root", *children])),
    )


@pytest.fixture
def chain(kb):
    links = [evidence(f"e{n}", parents=f"e{n - 1}") for n in range(1, 6)]
    add(kb, evidence("e0"), links, claim(), cite("e5"))


def test_300_children_open_small_and_unfold_in_steps(crowd, reader):
    page = reader.page("/graph", id="root", direction="downstream")
    assert len(page.nodes) <= 20
    hidden = 301 - (len(page.nodes) - 1)
    assert page.text("[data-id=root] .pill text") == f"+{hidden}"
    wider = reader.page(page.href("[data-id=root] .pill"))
    assert page.nodes < wider.nodes
    assert wider.text("[data-id=root] .pill text") == f"+{hidden - 10}"


def test_a_claim_stacks_the_reports_that_it_does_not_draw(crowd, reader):
    page = reader.page("/graph", id="c")
    assert page.text(".node.counted .note").startswith("291 more in its line")
    assert page.text(".is-stack .label") == "+ 291 more for"
    assert reader.page(page.href(".is-stack a")).text(".is-stack .label") == "+ 281 more for"
    assert len(reader.page("/graph", id="c", depth="all").nodes) == 302


def test_a_picture_says_when_it_is_at_its_limit(crowd, reader, monkeypatch):
    monkeypatch.setattr(unfolding, "MAX_NODES", 30)
    page = reader.page("/graph", id="c", depth="all")
    assert len(page.nodes) == 30
    assert "size limit" in page.text("figcaption")
    assert page.text(".is-stack .label") == "+ 272 more for"


def test_an_echo_is_joined_to_its_line_by_what_they_share(kb, reader):
    add(
        kb,
        sources("ann bob cy"),
        [evidence("first", "ann"), evidence("again", "ann")],
        [evidence("asked", "bob", context="call"), evidence("agreed", "cy", context="call")],
        claim(),
        cite("first again asked agreed"),
    )
    page = reader.page("/graph", id="c")
    ids = {node["data-node"]: node["data-id"] for node in page.select(".node")}
    ties = [{ids[a["data-start"]], ids[a["data-end"]]} for a in page.select(".canvas .shares")]
    assert ties == [{"asked", "agreed"}]
    assert "ann" in page.nodes


def test_the_file_follows_direction_and_depth(chain, kb):
    def drawn(id, *how):
        return set(nodes_of(lineage_svg(kb.at(), id, *how)))

    assert drawn("e3", Direction.UPSTREAM, None) == {"e0", "e1", "e2", "e3"}
    assert drawn("e3", Direction.UPSTREAM, 1) == {"e2", "e3"}
    assert drawn("e3", Direction.DOWNSTREAM, None) == {"e3", "e4", "e5", "c"}
    assert drawn("c", Direction.UPSTREAM, 2) == {"c", "e5", "e4"}
    assert drawn("e3", Direction.UPSTREAM, 0) == {"e3"}
    with pytest.raises(InputError, match="negative"):
        drawn("e3", Direction.UPSTREAM, -1)


def test_the_command_the_download_and_the_page_give_one_picture(chain, kb, reader, cli, tmp_path):
    assert cli("lineage", "e5", "--svg", tmp_path / "e5.svg", "--db", kb.location).status == 0
    written = (tmp_path / "e5.svg").read_text(encoding="utf-8")
    page = reader.page("/graph", id="e5", direction="upstream", depth="all")
    assert reader.get(page.href("a[download]")).text == written
    places = {node["data-id"]: node["transform"] for node in page.select(".node")}
    assert places == {id: node.get("transform") for id, node in nodes_of(written).items()}
    assert "var(" not in written
    assert "href" not in written


def test_layouts_made_at_once_agree_with_those_made_alone():
    def lay_out(count):
        links = tuple(layout.Link(n // 2, n) for n in range(1, count))
        return layout.lay_out.__wrapped__(((90, 30),) * count, links, (), 40, routed=True)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lay_out, range(2, 26))) == [lay_out(n) for n in range(2, 26)]


@given(st.text(), st.integers(60, 400))
def test_text_fits_its_box(text, room):
    lines = wrap(text, room, 12, 3)
    assert len(lines) <= 3
    assert all(width_of(line, 12) <= room + 1e-6 for line in [*lines, both_ends(text, room, 12)])


@pytest.mark.parametrize(
    ("name", "id", "sentence", "whole"),
    [
        ("salt", "claim:salt", "32 reports, 20 independent lines for; 37 reports, 16 against", 70),
        ("greenberg", "claim:amyloid", "209 reports, 7 independent lines for; none against", 210),
    ],
)
def test_public_data_opens_small_and_no_boxes_overlap(shared_data, name, id, sentence, whole):
    with KnowledgeBase() as kb, Reader(kb) as reader:
        kb.import_files(shared_data / name / "records.jsonl")
        page = reader.page("/claim", id=id, view="provenance")
        assert page.text(".sentence") == sentence
        assert len(page.nodes) <= 20
        crowded = reader.page("/graph", id=id, depth="all").select(".node")
        assert len(crowded) >= whole
        corners = [tuple(map(float, re.findall(r"[-\d.]+", n["transform"]))) for n in crowded]
        pairs = combinations(corners, 2)
        assert all(abs(a[0] - b[0]) >= 168 or abs(a[1] - b[1]) >= 24 for a, b in pairs)
