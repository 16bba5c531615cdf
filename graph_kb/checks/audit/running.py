"""Running an audit, and comparing it with an earlier one."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal

from graph_kb.checks.audit.cases import BUILT_IN_CASES, Case, Mutant, Original, Variant, load_case
from graph_kb.checks.audit.mutations import INVARIANCES, MUTATIONS, apply_own
from graph_kb.checks.audit.observing import Signal, observe, stored
from graph_kb.checks.contract import Contract
from graph_kb.checks.files import digest, read_document, report_bytes
from graph_kb.checks.running import RULE_ERROR, ContractLike, as_contract, digest_of_rules
from graph_kb.errors import InputError, RefusedError
from graph_kb.model.records import suggest
from graph_kb.presentation.messages import finding_line

_SCHEMA = "graph-kb.audit/1"
_PLACES_PER_MUTATION = 3
_QUOTES_PER_ANSWER = 10


@dataclass(frozen=True, slots=True)
class Trial:
    """One change to one case. `detail` says what went wrong, if anything did."""

    case: str
    name: str
    target: str
    kind: Literal["mutation", "invariance"]
    code: str | None
    passed: bool
    detail: str = ""

    @property
    def label(self) -> str:
        return " ".join(filter(None, (self.case, self.name, self.target)))


@dataclass(frozen=True, slots=True)
class Rate:
    passed: int
    total: int
    rate: float | None


@dataclass(frozen=True, slots=True)
class AuditReport:
    """The result of `run_audit`: every trial, and the shares that passed.

    `failures` say why the audit failed. `not_applied` names the mutations that fitted no case.
    """

    trials: tuple[Trial, ...]
    detection: Rate
    preservation: Rate
    not_applied: tuple[str, ...]
    failures: tuple[str, ...]
    improvements: tuple[str, ...]
    digests: Mapping[str, str]

    @property
    def passed(self) -> bool:
        """Whether the audit has no failures."""
        return not self.failures

    def to_bytes(self) -> bytes:
        """The report as canonical JSON. Save it to a file to use it as a baseline."""
        return report_bytes(_SCHEMA, {"passed": self.passed, **asdict(self)})


def run_audit(
    cases: Iterable[str | Path] = (),
    contract: ContractLike = None,
    *,
    only: Collection[str] = (),
    baseline: str | Path | None = None,
) -> AuditReport:
    """Try the checkers on these case files, or the built-in ones, each in a temporary store.

    Every trial must pass, except those that failed in the `baseline` too.
    """
    contract, own = as_contract(contract), [Path(path) for path in cases]
    paths = own or list(BUILT_IN_CASES.glob("*.json"))
    corpus, files = _load(paths), {path.stem: path for path in paths}
    names = [*MUTATIONS, *INVARIANCES, *(m.name for c in corpus.values() for m in c.mutations)]
    if unknown := [name for name in only if name not in names]:
        raise InputError(f"There is no trial {unknown[0]!r}; {suggest(unknown[0], names)}")
    chosen = sorted(set(only or names))
    digests = {
        "corpus": digest({name: case.model_dump() for name, case in corpus.items()}),
        "rules": digest_of_rules(contract.rules),
    }
    before = _read_baseline(Path(baseline), digests["corpus"], chosen) if baseline else {}
    trials = [
        t for name, case in corpus.items() for t in _run_trials(files[name], case, contract, chosen)
    ]
    not_applied = sorted(set(chosen) - {trial.name for trial in trials})
    excused = {label for label, passed in before.items() if not passed}
    gone = before.keys() - excused - {trial.label for trial in trials}
    failures = [f"{t.label}: {t.detail}" for t in trials if not t.passed and t.label not in excused]
    failures += [f"{label}: it passed before, and no longer applies" for label in sorted(gone)]
    if not own or not trials:
        # Every mutation fits a built-in case. If one does not, the code that places it is broken.
        failures += [f"{name}: no case has a place for it" for name in not_applied]
    return AuditReport(
        trials=tuple(trials),
        detection=_rate([trial.passed for trial in trials if trial.kind == "mutation"]),
        preservation=_rate([trial.passed for trial in trials if trial.kind == "invariance"]),
        not_applied=tuple(not_applied),
        failures=tuple(failures),
        improvements=tuple(t.label for t in trials if t.passed and t.label in excused),
        digests=digests,
    )


def _load(paths: Iterable[Path]) -> dict[str, Case]:
    corpus: dict[str, Case] = {}
    for path in sorted(paths, key=lambda path: path.stem):
        if path.stem in corpus or not path.stem.isprintable():
            raise InputError(f"Cases are known by their files' names; give {path} another.")
        case = corpus[path.stem] = load_case(path)
        names = [*MUTATIONS, *INVARIANCES, *(own.name for own in case.mutations)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"{path}: two trials are named {twice[0]!r}; rename yours.")
    return corpus


def _read_baseline(path: Path, corpus: str, chosen: Collection[str]) -> dict[str, bool]:
    saved = read_document(path, "JSON", json.loads)
    try:
        if saved["schema"] != _SCHEMA:
            raise KeyError("schema")
        trials = [Trial(**fields) for fields in saved["trials"]]
        if saved["digests"]["corpus"] != corpus:
            raise InputError(f"{path} is a baseline of other cases; save a new one.")
        return {trial.label: trial.passed is True for trial in trials if trial.name in chosen}
    except (KeyError, TypeError):
        raise InputError(f"{path} is not a baseline; save one with `audit --json`.") from None


def _rate(outcomes: list[bool]) -> Rate:
    passed, total = sum(outcomes), len(outcomes)
    return Rate(passed, total, round(passed / total, 4) if total else None)


def _run_trials(
    path: Path, case: Case, contract: Contract, chosen: Collection[str]
) -> Iterator[Trial]:
    name, untouched = path.stem, Variant(case.records)
    mutations = MUTATIONS | {own.name: partial(apply_own, own=own) for own in case.mutations}
    try:
        with stored(untouched) as (snapshot, _):
            original = Original(case.records, snapshot)
            mutants = [
                (each, mutant)
                for each, mutate in mutations.items()
                if each in chosen
                for mutant in islice(mutate(original), _PLACES_PER_MUTATION)
            ]
            quotes = [each.label for each in original.quotes[:_QUOTES_PER_ANSWER]]
    except RefusedError as refusal:
        errors = (each for each in refusal.report.findings if each.severity == "error")
        lines = [f"{path}, {finding_line(each).replace('item:', 'record ', 1)}" for each in errors]
        raise InputError("\n".join([*lines, "A case must be a batch that is accepted."])) from None
    usual = observe(untouched, contract)
    for each, mutant in mutants:
        miss = _why_missed(mutant, usual, observe(mutant.variant, contract))
        yield Trial(name, each, mutant.target, "mutation", mutant.code, not miss, miss)
    if invariances := [each for each in INVARIANCES if each in chosen]:
        answered = replace(untouched, answer="\n\n".join(quotes))
        usual = observe(answered, contract)
        for each in invariances:
            seen = observe(INVARIANCES[each](answered), contract)
            # A rule that raises both times has not shown that nothing changed, so it counts.
            changed = (usual ^ seen) | {signal for signal in seen if signal.code == RULE_ERROR}
            detail = f"these changed or failed: {_describe(changed)}" if changed else ""
            yield Trial(name, each, "", "invariance", None, not changed, detail)


def _why_missed(mutant: Mutant, usual: set[Signal], seen: set[Signal]) -> str:
    """Why a fault was not caught; empty if it was."""
    new = seen - usual
    blamed = {signal.record for signal in new if signal.code == mutant.code}
    if blamed and (not mutant.blamed or blamed.intersection(mutant.blamed)):
        return ""
    return f"expected {mutant.code}, and found {_describe(new) or 'nothing new'}"


def _describe(signals: Collection[Signal]) -> str:
    first = (f"{code} on {id}" if id else code for code, id in sorted(signals)[:3])
    return "; ".join(first) + ("; …" if len(signals) > 3 else "")
