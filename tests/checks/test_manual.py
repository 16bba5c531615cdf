"""The examples in docs/programming.md run."""

from pathlib import Path

from graph_kb.checks import BUILT_IN_RULES, Contract, run_audit
from graph_kb.checks.audit.mutations import INVARIANCES, MUTATIONS
from tests.test_docs import ROOT, blocks

PAGE = "docs/programming.md"


def test_the_contract_loads_with_the_sample_rule(tmp_path):
    (tmp_path / "my_rules.py").write_text(blocks(PAGE, "python")[-1])
    (tmp_path / "checks.toml").write_text(blocks(PAGE, "toml")[0])
    ids = {rule.id for rule in Contract.load(tmp_path / "checks.toml").rules}
    assert ids == {"has-claims", "decisions-need-three", "short-claims"}


def test_the_sample_case_is_tried(tmp_path):
    (tmp_path / "case.json").write_text(blocks(PAGE, "json")[0])
    (trial,) = run_audit([tmp_path / "case.json"], only=["shouting"]).trials
    assert trial.detail == "expected ALL_CAPITALS, and found nothing new"


def test_every_rule_and_trial_is_listed():
    text = Path(ROOT, PAGE).read_text(encoding="utf-8")
    assert [n for n in (*BUILT_IN_RULES, *MUTATIONS, *INVARIANCES) if f"`{n}`" not in text] == []
