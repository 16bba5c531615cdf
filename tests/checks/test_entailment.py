from importlib.util import find_spec

import pytest

from graph_kb.checks import entailment_rule, run_checks
from graph_kb.grounding.entailment import Entailment, Judgement
from tests.samples import action, add, cite, claim, document, evidence

QUOTES = {
    "yes": "Sales went up last year.",
    "no": "Sales fell sharply last year.",
    "aside": "The office has a blue door.",
}


class Scripted:
    name = "scripted"

    def __init__(self):
        self.asked = []

    def judge(self, pairs):
        self.asked += pairs
        labels = {QUOTES["yes"]: Entailment.ENTAILMENT, QUOTES["no"]: Entailment.CONTRADICTION}
        return [Judgement(labels.get(quote, Entailment.NEUTRAL), 0.9) for quote, _ in pairs]


@pytest.fixture
def cited(kb):
    add(
        kb,
        document("report", text=" ".join(QUOTES.values())),
        [evidence(id, document="report", quote=quote) for id, quote in QUOTES.items()],
        [evidence("unchecked", quote="Sales doubled."), evidence("note")],
        claim(text="Sales rose last year."),
        cite("yes no aside unchecked note") + cite("no", stance="refutes"),
    )
    return kb


def test_it_advises_on_verified_quotes_alone(cited):
    model = Scripted()
    report = run_checks(cited, entailment_rule(model))
    (result,) = report.results
    assert [(f.code, f.record) for f in result.findings] == [
        ("OPPOSITE_STANCE", "no/supports/c"),
        ("STANCE_NOT_SHOWN", "aside/supports/c"),
    ]
    assert {quote for quote, _ in model.asked} == set(QUOTES.values())
    assert all("scripted" in finding.message for finding in result.findings)
    assert (result.outcome, result.config, report.passed) == (
        "violated",
        {"model": "scripted"},
        True,
    )
    add(cited, action("retract", target="no/supports/c"), action("retract", target="aside"))
    assert run_checks(cited, entailment_rule(model)).results[0].outcome == "satisfied"


@pytest.mark.skipif(bool(find_spec("transformers")), reason="the extra `nli` is installed")
def test_the_command_names_the_missing_extra(cited, cli):
    run = cli("check", "--entailment", "--db", cited.location)
    assert (run.status, "graph-kb[nli]" in run.err) == (2, True)
