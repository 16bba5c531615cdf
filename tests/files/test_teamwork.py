"""Three people import, edit, sync and curate at random. Everything is invented.

Set TEAMWORK_EXAMPLES for a longer run.
"""

import io
import os
import re
from contextlib import nullcontext, suppress
from itertools import count

from hypothesis import Phase, event, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from graph_kb import Actor, KnowledgeBase, RefusedError
from tests.effort import tries
from tests.neo4j_reset import empty
from tests.neo4j_server import MARKER

CURATOR = Actor("cy", role="curator")
ACTORS = (Actor("ann"), Actor("bo"), CURATOR)
CLAIMS = ("Harbour seawalls crumble quickly", "Lighthouse keepers prefer solitude")
NAMES = ("Adelina Foxley", "Benedict Coleman", "Zorana Quistgaard", "Ignatius Mbeki")
TITLES = ("", "Coastal engineering digest", "Maritime workers bulletin")
WORDS = ("granite", "lantern", "tempest", "mooring", "compass", "breaker", "pennant", "estuary")
COLUMNS = ("claim", "stance", "quote", "source", "document", "date", "notes")
TARGETS = ("source", "document", "evidence", "citation")
DECISIONS = ("retract", "reinstate", "copied", "context", "merge", "falsify", "reject", "challenge")

actors = st.sampled_from(ACTORS)
picks = st.integers(0, 50)
rows = st.tuples(
    st.sampled_from(CLAIMS),
    st.sampled_from(("supports", "supports", "refutes")),
    st.sampled_from(NAMES),
    st.sampled_from(TITLES),
)


def spelt(text, slip):
    """The text with one letter doubled, in its first word or its last. Slip 0 leaves it."""
    at = (0, 2, len(text) - 2)[slip]
    return text[: at + 1] + text[at:] if text and slip else text


INTENDED = {spelt(text, slip): text for text in CLAIMS + NAMES + TITLES for slip in range(3)}


def meanings(kb):
    """What each record stands for, whatever its spelling: a row's number, or an intended text."""
    views = kb.records([id for type in (*TARGETS, "claim") for id in kb.ids(type)])

    def of(id):
        record = views[id].record
        if record.type == "citation":
            return of(record.evidence)
        if record.type == "evidence":
            return re.search(r"\d+", record.quote)[0]
        return INTENDED[record.text if record.type == "claim" else views[id].label]

    return {id: (view.record.type, of(id)) for id, view in views.items()}


def decide(kb, decision, ids):
    one = ids[0]
    act = {
        "retract": lambda: kb.retract(one, "Unsound."),
        "reinstate": lambda: kb.reinstate(one, "Sound."),
        "copied": lambda: kb.amend(one, "A copy.", parents=ids[1:]),
        "context": lambda: [kb.amend(id, "One dive.", context="Dive 4") for id in ids],
        "merge": lambda: kb.same_origin(ids, "One origin."),
        "falsify": lambda: kb.review(one, "falsified", "Wrong."),
        "reject": lambda: kb.transition(one, "rejected", "Out of scope."),
        "challenge": lambda: kb.challenge(one, "Doubted."),
    }
    act[decision]()


def counts(kb):
    return {
        claim.text: [(side.reports, side.independent) for side in (claim.support, claim.refutation)]
        for claim in kb.claims()
        if claim.support.reports or claim.refutation.reports
    }


def pick(items, number):
    return items[number % len(items)]


class Team(RuleBasedStateMachine):
    """A row maps each column to its intended text and the slip that it is typed with."""

    def __init__(self, open_store, folder):
        super().__init__()
        self.kb, self.folder, self.serial = open_store(), folder, count()
        self.sheets = {actor: [] for actor in ACTORS}
        self.decisions, self.order = [], ()

    def teardown(self):
        with self.kb:
            if self.order and self.agree_on_spellings():
                self.compare_with_a_fresh_store()

    def agree_on_spellings(self):
        """Only a store that saw the edit knows that two spellings in use are one thing."""
        for actor, sheet in self.sheets.items():
            shared = ("claim", "source", "document")
            agreed = [row | {column: (row[column][0], 1) for column in shared} for row in sheet]
            if not self.sync(actor, agreed):
                return False
        return True

    def compare_with_a_fresh_store(self):
        with KnowledgeBase() as fresh:
            for actor in self.order:
                fresh.acting_as(actor).import_files(self.saved(self.sheets[actor]))
            ids = {meaning: id for id, meaning in meanings(fresh).items()}
            for decision, meant in self.decisions:
                named = [ids[each] for each in meant if each in ids]
                if decision in ("copied", "merge") and len(set(named)) < 2:
                    # No final file has the row that this decision makes a link through.
                    return
                if named:
                    decide(fresh.acting_as(CURATOR), decision, named)
            event("compared with a fresh store")
            assert counts(self.kb) == counts(fresh)

    def saved(self, sheet):
        cells = (",".join(spelt(*row[column]) for column in COLUMNS) for row in sheet)
        (path := self.folder / "evidence.csv").write_text("\n".join([",".join(COLUMNS), *cells]))
        return path

    def sync(self, actor, sheet):
        """Whether the sheet was accepted. A refusal must be one that protects a decision."""
        path, kb, revision = self.saved(sheet), self.kb.acting_as(actor), self.kb.revision
        try:
            kb.import_files(path, sync=True)
        except RefusedError as refusal:
            errors = [each for each in refusal.report.findings if each.severity == "error"]
            for error in errors:
                assert error.code == "UNCLEAR_EDIT" or "a curator" in error.message, error
            event(f"refused: {errors[0].code}")
            assert self.kb.revision == revision
            return False
        self.sheets[actor] = sheet
        assert kb.import_files(path).inserted == 0
        return True

    def row(self, claim, stance, name, title):
        number = next(self.serial)
        quote = f"{pick(WORDS, number)} {pick(WORDS, number // 8)} observation {number} stands"
        values = claim, stance, quote, name, title, "2020", "checked"
        return {column: (value, 0) for column, value in zip(COLUMNS, values, strict=True)}

    def claims(self):
        return {claim.text: claim for claim in self.kb.claims()}

    @initialize(
        sheets=st.tuples(*[st.lists(rows, min_size=1, max_size=3)] * len(ACTORS)),
        order=st.permutations(ACTORS),
    )
    def start(self, sheets, order):
        self.order = order
        for actor, sheet in zip(ACTORS, sheets, strict=True):
            assert self.sync(actor, [self.row(*values) for values in sheet])

    @rule(actor=actors, values=rows)
    def add_a_row(self, actor, values):
        self.sync(actor, [*self.sheets[actor], self.row(*values)])

    @rule(actor=actors, number=picks)
    def delete_a_row(self, actor, number):
        if len(sheet := self.sheets[actor]) > 1:
            self.sync(actor, [row for row in sheet if row is not pick(sheet, number)])

    @rule(
        actor=actors,
        number=picks,
        columns=st.sets(
            st.sampled_from([c for c in COLUMNS if c != "stance"]), min_size=1, max_size=3
        ),
        step=st.integers(1, 2),
        everywhere=st.booleans(),
    )
    def edit_cosmetically(self, actor, number, columns, step, everywhere):
        old = self.sheets[actor]
        new, chosen = [dict(row) for row in old], pick(old, number)
        for column in sorted(columns):
            text, slip = chosen[column]
            edited = (str(int(text) ^ 1), 0) if column == "date" else (text, (slip + step) % 3)
            for was, row in zip(old, new, strict=True):
                if was is chosen or (everywhere and was[column] == chosen[column]):
                    row[column] = edited
        before = self.claims()
        if not self.sync(actor, new):
            return
        event("edit accepted")
        after = self.claims()
        moves = {(spelt(*a["claim"]), spelt(*b["claim"])) for a, b in zip(old, new, strict=True)}
        for source, target in moves:
            if source in before and before[source].closed:
                assert after[target].closed
        for text, claim in after.items():
            # A claim may take over the lines of the spellings whose rows move to it.
            forms = {text} | {source for source, target in moves if target == text}
            most = sum(before[form].support.independent for form in forms if form in before)
            assert claim.support.independent <= most
        assert sum(c.support.reports for c in after.values()) == sum(
            c.support.reports for c in before.values()
        )

    @rule(decision=st.sampled_from(DECISIONS), type=picks, first=picks, second=picks)
    def curate(self, decision, type, first, second):
        kb = self.kb.acting_as(CURATOR)

        def two(*types):
            ids = kb.ids(pick(types, type)) or kb.ids(types[0])
            return pick(ids, first), pick(ids, second)

        ids = {
            "retract": two(*TARGETS)[:1],
            "reinstate": two(*TARGETS)[:1],
            "copied": two("evidence"),
            "context": two("evidence"),
            "merge": two("source", "document"),
        }.get(decision, [pick(kb.claims(), first).id])
        # A random pair may be one record, or make a cycle.
        with suppress(RefusedError) if decision in ("copied", "merge") else nullcontext():
            decide(kb, decision, ids)
            meaning = meanings(kb)
            self.decisions.append((decision, [meaning[id] for id in ids]))

    @rule()
    def export_and_import(self):
        self.kb.export(out := io.BytesIO(), format="jsonl")
        with KnowledgeBase() as other:
            other.import_json_lines(out.getvalue().splitlines())
            for text, claim in self.claims().items():
                copy = other.claim(claim.id)
                assert copy.support.independent <= claim.support.independent, text
                assert copy.refutation.independent <= claim.refutation.independent, text
                assert copy.closed == claim.closed

    @invariant()
    def is_sound(self):
        assert self.kb.verify().sound

    @invariant()
    def every_row_cites_a_listed_claim(self):
        cited = {spelt(*row["claim"]) for sheet in self.sheets.values() for row in sheet}
        assert cited <= self.claims().keys()


def test_a_team_never_undoes_a_decision(location, tmp_path, request):
    is_neo4j, serial = "://" in location, count()

    def open_store():
        if is_neo4j:
            empty(request.getfixturevalue("neo4j_server")[1], keep=MARKER)
        return KnowledgeBase(location if is_neo4j else tmp_path / f"{next(serial)}.db")

    examples = int(os.environ.get("TEAMWORK_EXAMPLES", 2 if is_neo4j else tries(6)))
    run_state_machine_as_test(
        lambda: Team(open_store, tmp_path),
        # Shrinking a failure takes many minutes.
        settings=settings(
            phases=[Phase.generate],
            max_examples=examples,
            stateful_step_count=12 if is_neo4j else 20,
        ),
    )
