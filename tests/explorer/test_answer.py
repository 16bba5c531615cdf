"""What a claim's page says first."""

import re
from importlib.resources import files

import pytest

from graph_kb.publishing.figures.canvas import FOR
from tests.samples import action, add, cite, claim, evidence, sources

NEWS = [evidence(id, id[-1], kind="news") for id in ("na", "nb")]


@pytest.mark.parametrize(
    ("records", "answer", "step", "status"),
    [
        (
            [],
            "Not supported yet. Nothing is cited for or against it.",
            "Upload evidence",
            "it has 2",
        ),
        (
            [evidence("e"), cite("e")],
            "Not supported yet. 1 report supports it, but it does not count. None is against it.",
            "Upload evidence",
            "it has 2 independent lines of support.",
        ),
        (
            [NEWS, cite("na nb")],
            "Not corroborated. 2 reports support it and make 1 to 2 independent lines. None is",
            "Trace the reports",
            "it has 2 independent lines of support.",
        ),
        (
            [cite("ea eb")],
            "Corroborated. 2 reports support it and make 2 independent lines. None is against it.",
            "See what it depends on",
            "active",
        ),
        (
            [cite("ea eb"), cite("ec", stance="refutes")],
            "Disputed. 2 reports support it and make 2 independent lines; 1 report is against it",
            "See what would settle it",
            "It becomes active once it is no longer disputed.",
        ),
        (
            [cite("ec", stance="refutes"), action("challenge", claim="c")],
            "Disputed. No report supports it; 1 report is against it and makes 1 independent line.",
            "Read the dispute",
            "Challenged",
        ),
        ([action("transition", claim="c", status="rejected")], "Rejected.", None, "rejected"),
    ],
)
def test_the_answer_and_the_next_step(kb, reader, records, answer, step, status):
    add(
        kb,
        claim(),
        sources("a b c2"),
        evidence("ec", "c2"),
        records,
        [evidence(f"e{id}", id) for id in "ab"],
    )
    page = reader.page("/claim", id="c")
    assert page.text("#answer").startswith(answer)
    assert page.texts("#next") == ([step] if step else [])
    assert status in page.texts(".states dd")[1]
    for link in page.select("#next"):
        reader.page(link["href"])


def test_for_has_one_colour():
    theme = files("graph_kb_api.explorer").joinpath("static/theme.css").read_text(encoding="utf-8")
    assert re.search(r"--for: light-dark\((#\w+)", theme)[1] == FOR.colour
