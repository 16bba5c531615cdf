"""Runs a contract on a snapshot. Equal input always gives the same report."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeAlias

from graph_kb.checks.builtin import PAGE
from graph_kb.checks.contract import Contract, Outcome
from graph_kb.checks.files import digest, report_bytes
from graph_kb.checks.rules import Kind, Rule
from graph_kb.errors import StoreError, read_time
from graph_kb.knowledge_base import KnowledgeBase
from graph_kb.loading.context import ReadContext
from graph_kb.model.content import AUTO_PREFIX
from graph_kb.model.digests import canonical_json
from graph_kb.model.findings import Finding, Findings
from graph_kb.model.records import ACTION_TYPES, RECORD_CLASSES, to_fields
from graph_kb.model.selection import ClaimFilter
from graph_kb.presentation.messages import stored_finding_line
from graph_kb.snapshot import Snapshot, context_of
from graph_kb.store.rows import chunks

# A contract, its TOML file, its rules, or nothing for the built-in rules.
ContractLike: TypeAlias = Contract | str | Path | Rule | Iterable[Rule] | None

RULE_ERROR = "RULE_ERROR"
_SCHEMA = "graph-kb.check/1"
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


@dataclass(frozen=True, slots=True)
class RuleResult:
    """One rule's outcome and findings, and whether they fail the run."""

    id: str
    version: str
    kind: Kind
    config: Mapping[str, Any]
    outcome: Outcome
    blocking: bool
    findings: tuple[Finding, ...]
    total_findings: int


@dataclass(frozen=True, slots=True)
class CheckReport:
    """The result of `run_checks`, with one entry in `results` for each rule.

    `digests` has a hash of the `input`, of the `rules`, and of the `policy` on which outcomes
    block.
    """

    results: tuple[RuleResult, ...]
    digests: Mapping[str, str]
    records: int
    claims: int

    @property
    def passed(self) -> bool:
        """Whether no rule had a blocking outcome."""
        return not any(result.blocking for result in self.results)

    def to_bytes(self) -> bytes:
        """The report as canonical JSON, the same on any store for equal input and clock."""
        return report_bytes(_SCHEMA, {"passed": self.passed, **asdict(self)})

    def __str__(self) -> str:
        return self.text({})

    def text(self, names: Mapping[str, str]) -> str:
        """The report for a reader. `names` says what to call the findings' records, by id."""
        lines = []
        for result in self.results:
            effect = "" if result.blocking or result.outcome == "satisfied" else " (not blocking)"
            lines += [f"{result.id}: {result.outcome}{effect}"]
            for finding in result.findings:
                line = stored_finding_line(finding, names.get(finding.record or ""))
                lines += [f"  {_printable(line)}"]
            if rest := result.total_findings - len(result.findings):
                lines += [f"  … and {rest:,} more."]
        return "\n".join(lines)


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else "�" for char in " ".join(text.split()))


def as_contract(contract: ContractLike) -> Contract:
    if contract is None:
        return Contract()
    if isinstance(contract, (str, Path)):
        return Contract.load(contract)
    if isinstance(contract, Contract):
        return contract
    return Contract(tuple(contract) if isinstance(contract, Iterable) else (contract,))


def run_checks(
    subject: KnowledgeBase | Snapshot,
    contract: ContractLike = None,
    *,
    at: datetime | str | None = None,
) -> CheckReport:
    """Run a contract's rules on one revision. The default is every built-in rule.

    `at` sets the clock by which claims go stale. It does not choose an earlier revision.
    """
    contract, context = as_contract(contract), context_of(subject)
    if at is not None:
        context = replace(context, now=read_time(at))
    snapshot = Snapshot(context)
    rules = sorted(contract.rules, key=lambda rule: rule.id)
    results = tuple(_run(rule, snapshot, contract) for rule in rules)
    digests = {
        "input": _digest_of_input(context),
        "rules": digest_of_rules(rules),
        "policy": digest({rule.id: contract.blocking_outcomes(rule) for rule in rules}),
    }
    return CheckReport(results, digests, snapshot.count(*RECORD_CLASSES), snapshot.count("claim"))


def digest_of_rules(rules: Sequence[Rule]) -> str:
    return digest({rule.id: [rule.version, rule.kind, rule.settings()] for rule in rules})


def findings_of(rule: Rule, snapshot: Snapshot) -> list[Finding]:
    """All of a rule's findings, in a fixed order; or one that says how the rule failed."""
    try:
        return sorted(rule(snapshot), key=lambda f: (f.record or "", f.code, str(f)))
    except StoreError:
        raise  # This says nothing about the rule or the content, so there is no report.
    except (Exception, SystemExit) as error:
        cause = _ADDRESS.sub("", f"{type(error).__name__}: {error}")
        return [Finding(RULE_ERROR, f"The rule failed with {_printable(cause):.500}")]


def _run(rule: Rule, snapshot: Snapshot, contract: Contract) -> RuleResult:
    found, findings = findings_of(rule, snapshot), Findings()
    findings.extend(found)
    outcome: Outcome = "undetermined" if found else "satisfied"
    if findings.has_errors:
        outcome = "error" if any(f.code == RULE_ERROR for f in found) else "violated"
    blocks = outcome in contract.blocking_outcomes(rule)
    identity = (rule.id, rule.version, rule.kind, rule.settings())
    return RuleResult(*identity, outcome, blocks, findings.first(), findings.total)


def _digest_of_input(context: ReadContext) -> str:
    """A hash of the store's content, and of each claim's states and counts.

    Salts, hashes, and revisions' times and numbers are left out, because they differ between stores
    with equal content. Time affects the digest only through the claims' states.
    """
    view, hash, actions = context.view, sha256(), []
    for page in chunks(view.ids(RECORD_CLASSES.keys()), PAGE):
        for id, entry in sorted(view.entries(page).items()):
            writer = entry.actor
            hash.update(canonical_json([to_fields(entry.record), writer.kind, writer.role]))
            if entry.record.type in ACTION_TYPES and not id.startswith(AUTO_PREFIX):
                actions.append((entry.order, id))
    hash.update(canonical_json([id for _, id in sorted(actions)]))
    for id, verdict in view.find_claims(ClaimFilter(), context.now).items():
        states = [verdict.status, verdict.state_at(context.now), verdict.coherence]
        sides = [astuple(verdict.support), astuple(verdict.refutation)]
        hash.update(canonical_json([id, *states, *sides]))
    return hash.hexdigest()


def assert_checks(
    subject: KnowledgeBase | Snapshot,
    contract: ContractLike = None,
    *,
    at: datetime | str | None = None,
) -> CheckReport:
    """Call `run_checks`, and raise an `AssertionError` that lists the findings if it fails."""
    __tracebackhide__ = True  # pytest shows the caller's line instead.
    report = run_checks(subject, contract, at=at)
    if not report.passed:
        raise AssertionError(f"The knowledge base breaks its contract.\n{report}")
    return report
