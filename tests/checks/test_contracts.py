"""Users' rules, the policy on what blocks, and the report."""

import json
import sys

import pytest

from graph_kb import InputError, KnowledgeBase, StoreError
from graph_kb.checks import BUILT_IN_RULES, Contract, Finding, Rule, rule, run_checks
from tests.samples import Clock, action, add, cite, claim, evidence, flat, sources

RECORDS = flat(
    sources("ann bob"),
    [evidence("a", "ann", observed_at="2024-12-20"), evidence("b", "bob", observed_at="2024-12")],
    evidence("hearsay", quote="Ünchecked."),
    claim(kind="status"),
    cite("a b"),
)
OWN_RULE = """
from graph_kb.checks import Finding
from graph_kb.checks import rule

@rule("short-claims", version="2", kind="heuristic")
def short_claims(snapshot, *, longest: int = 80):
    for claim in snapshot.claims():
        if len(claim.text) > longest:
            yield Finding("TOO_LONG", "Shorten\\x1b[31m [bold]it.", claim.id)
"""


@pytest.fixture(scope="module")
def sample():
    with KnowledgeBase(clock=Clock()) as kb:
        kb.add(RECORDS)
        yield kb


def giving(*findings, kind="invariant"):
    return Rule("mine", "1", kind, lambda snapshot: findings)


ERROR, WARNING = Finding("X", "Wrong."), Finding("X", "Unsure.", severity="warning")


@pytest.mark.parametrize(
    ("mine", "blocking", "outcome", "blocks"),
    [
        (giving(), {}, "satisfied", False),
        (giving(ERROR, WARNING), {}, "violated", True),
        (giving(WARNING), {}, "undetermined", True),
        (giving(WARNING), {"invariant": ["violated"]}, "undetermined", False),
        (giving(ERROR, kind="heuristic"), {}, "violated", False),
        (giving(ERROR, kind="heuristic"), {"heuristic": ["violated"]}, "violated", True),
        (giving(ERROR), {"invariant": ["violated"], "mine": []}, "violated", False),
    ],
)
def test_policy_decides_what_blocks(sample, mine, blocking, outcome, blocks):
    report = run_checks(sample, Contract([mine], blocking))
    assert (report.results[0].outcome, report.passed) == (outcome, not blocks)


def fails_midway(snapshot):
    yield WARNING
    raise KeyError(object())


@pytest.mark.parametrize(
    "function",
    [
        fails_midway,
        lambda snapshot: sys.exit(0),
        lambda snapshot: None,
        lambda snapshot: False,
        lambda snapshot: "",
        lambda snapshot: ["wrong"],
        lambda snapshot: [Finding("X", 7)],
        lambda snapshot: [Finding("X", "\ud800")],
        lambda snapshot: snapshot.add(claim("smuggled")),
    ],
)
def test_a_broken_rule_blocks_whatever_the_policy(sample, function):
    report = run_checks(sample, Contract([Rule("mine", "1", "heuristic", function)], {"mine": []}))
    assert (report.results[0].outcome, report.passed) == ("error", False)
    assert b"0x" not in report.to_bytes()
    assert sample.revision == 1


def test_a_lost_store_is_not_blamed_on_a_rule(sample):
    def unreachable(snapshot):
        raise StoreError("Gone.")

    with pytest.raises(StoreError):
        run_checks(sample, rule("mine")(unreachable))


def test_findings_are_sorted_then_bounded(sample):
    many = [Finding("X", "Wrong.", f"r{n:03}") for n in range(150)]
    forwards, backwards = (run_checks(sample, giving(*each)) for each in (many, many[::-1]))
    assert forwards.to_bytes() == backwards.to_bytes()
    assert (len(forwards.results[0].findings), forwards.results[0].total_findings) == (100, 150)
    assert str(forwards).endswith("… and 50 more.")


def test_equal_content_gives_equal_bytes_on_any_store(sample, kb):
    kb.add(sources("bob"))
    kb.add(RECORDS[::-1], dataset="written later, in another order")
    report = run_checks(kb, at="2025-06-01").to_bytes()
    assert report == run_checks(sample, at="2025-06-01").to_bytes()
    assert b"STALE_CLAIM" in report
    assert b"2025" not in report
    body = json.loads(report)
    assert body["schema"] == "graph-kb.check/1"
    canonical = json.dumps(body, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert report.decode() == canonical + "\n"


def test_each_digest_follows_its_own_part(sample):
    def changed(subject=sample, contract=None, at=None):
        usual, other = run_checks(sample).digests, run_checks(subject, contract, at=at).digests
        return [name for name in usual if usual[name] != other[name]]

    stricter = {**BUILT_IN_RULES, "has-claims": BUILT_IN_RULES["has-claims"].configured(minimum=2)}
    assert changed(contract=list(stricter.values())) == ["rules"]
    assert changed(contract=Contract(blocking={"not-stale": []})) == ["policy"]
    assert changed(subject=sample.without("hearsay")) == ["input"]
    assert changed(at="2030") == ["input"]


def test_the_order_of_actions_is_part_of_the_input():
    pair = [action("retract", target="hearsay"), action("reinstate", target="hearsay")]
    with KnowledgeBase() as one, KnowledgeBase() as other:
        add(one, RECORDS, pair)
        add(other, RECORDS, pair[::-1])
        assert run_checks(one).digests["input"] != run_checks(other).digests["input"]


def test_a_file_configures_built_in_and_own_rules(sample, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_RULE)
    path = tmp_path / "checks.toml"
    path.write_text(
        'python = ["mine.py"]\n[rules.independent-lines]\n'
        '[rules.three]\nuse = "independent-lines"\nminimum = 3\n[blocking]\nthree = []'
    )
    report = run_checks(sample, path)
    assert [(r.id, r.version, r.outcome) for r in report.results] == [
        ("independent-lines", "1", "satisfied"),
        ("short-claims", "2", "satisfied"),
        ("three", "1", "violated"),
    ]
    assert report.results[2].config == {"minimum": 3, "status": ["active"], "kind": None}
    assert report.passed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rule checks nothing"),
        ("[rules", "not valid TOML"),
        ("[rule.not-stale]", "did you mean `rules`"),
        ("rules = 3", "must be a table"),
        ("[rules]\nnot-stale = true", "must be a table"),
        ("[rules.not-stael]", "did you mean `not-stale`"),
        ("[rules.has-claims]\nminimun = 1", "did you mean `minimum`"),
        ("[rules.has-claims]\nself = 1", "no setting 'self'"),
        ('[rules.has-claims]\nminimum = "2"', "valid integer"),
        ("[rules.has-claims]\nminimum = 2024-01-01", "not JSON"),
        ("[rules.not-stale]\nstatus = []", "at least 1"),
        ('[rules.not-stale]\nstatus = ["actve"]', "'active'"),
        ('[rules.not-stale]\n[blocking]\ninvariant = ["error"]', "must list"),
        ("[rules.not-stale]\n[blocking]\nhas-claims = []", "no kind or rule"),
        ('python = ["absent.py"]', "Cannot run"),
    ],
)
def test_a_wrong_file_says_how_to_mend_it(tmp_path, text, message):
    (tmp_path / "checks.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        Contract.load(tmp_path / "checks.toml")


def test_the_command(kb, cli, tmp_path):
    kb.add(RECORDS)
    store = ("--db", kb.location, "--at", "2025-01-01")
    failed = cli("check", "--json", *store)
    assert (failed.status, failed.out.encode()) == (1, run_checks(kb, at="2025").to_bytes())
    add(kb, action("retract", target="hearsay"))
    assert cli("check", *store).status == 0
    assert "(id hearsay) [QUOTE_UNVERIFIED]" in cli("check", "--as-of", 1, *store).out
    assert cli("check", "--db", kb.location, "--at", "soon").status == 2

    (tmp_path / "mine.py").write_text(OWN_RULE)
    (tmp_path / "checks.toml").write_text('python = ["mine.py"]\nrules.short-claims.longest = 5')
    advised = cli("check", "--rules", tmp_path / "checks.toml", *store)
    assert advised.status == 0
    assert (
        "short-claims: violated (not blocking)\n  “Finding c stands.”: Shorten�[31m [bold]it."
        in (advised.out)
    )


def test_a_setting_that_json_cannot_give_is_named():
    def measure(snapshot, *, clock: Clock | None = None):
        return ()

    with pytest.raises(InputError, match="`clock` of the rule mine has a type that JSON cannot"):
        Contract([rule("mine")(measure)])


def test_an_annotation_that_is_no_type_checks_nothing(sample):
    def measure(snapshot, *, words=()):
        return ()

    measure.__annotations__["words"] = "a list of words"
    assert run_checks(sample, rule("mine")(measure)).passed
