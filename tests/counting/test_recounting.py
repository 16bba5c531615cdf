"""A count that reuses what a write leaves untouched is the count that is made from nothing."""

from contextlib import suppress
from itertools import combinations
from random import Random

import pytest

from graph_kb import Actor, KnowledgeBase, RefusedError
from graph_kb.algorithms.linking import LinkedSets
from graph_kb.counting.evidence import EvidenceResolver
from graph_kb.counting.states import ClaimAssessor
from graph_kb.writing import commit, recounting
from tests.effort import slow
from tests.samples import Clock, action, add, cite, claim, document, evidence, flat, sources

# Invented, but for the outlets. Each row has names that one rule or another finds alike.
NAMES = [
    *("Gina Orvane", "Orvane G", "Orvane", "Gus Orvane", "Orvane, Gina M."),
    *("Obuya, Pellow", "Pellow", "Jane Holt", "Mayor Jane Holt", "Holt J, Tarn K", "Kim Tarn"),
    *("Harbour Water Board", "HWB", "The Harbour Water Board", "Harbour Team", "Harbour Group"),
    *("nytimes.com", "The New York Times", "WaPo", "Washington Post", "AP", "Associated Press"),
    *("Quill", "Quill News", "quillnews", "Wang Y", "Anonymous"),
]
STUDIES = ["HHS", "Harbour Health Survey (HHS)", "Harbour Health Survey", "HHS 1999-2004", "S2"]
TITLES = [
    "Salt and blood pressure among the dockers of the north",
    "Salt and blood presure among the dockers of the north",
    "Sleep and memory in the Framingham Heart Study",
    "Coffee drinking among men of the Framingham Heart Study",
]
PASSAGES = [" ".join(f"w{passage}x{n}" for n in range(45)) for passage in range(6)]


class Writes:
    """Seeded batches that add reports of every kind, and act on the stored records."""

    def __init__(self, kb, seed):
        self.kb, self.random, self.number = kb, Random(seed), 0
        # Most features are rare in one store, or they would join all its records.
        features = ["name", "study", "title", "text", "quote", "news", "cites", "rests", "parent"]
        self.common = self.random.sample(features, 3)

    def has(self, feature):
        return self.random.random() < (0.6 if feature in self.common else 0.05)

    def any(self, *types):
        return self.random.choice(self.kb.ids(*types) or ["none"])

    def source(self, id):
        named = {"name": self.random.choice(NAMES)} if self.has("name") else {}
        kind = self.random.choice(["person", "person", "organization"])
        tier = {"tier": "system_of_record"} if self.random.random() < 0.05 else {}
        return sources(id, kind=kind, **named, **tier)

    def report(self, id):
        pick, has, paper, own = self.random.choice, self.has, {}, {}
        if has("title"):
            paper["title"] = pick(TITLES)
        if has("text"):
            paper["text"] = " ".join(
                [pick(PASSAGES), *(f"{id}y{n}" for n in range(pick([9, 300])))]
            )
        if has("quote"):
            own["quote"] = (
                " ".join(pick([paper.get("text"), *PASSAGES]).split()[:13])
                if "text" in paper
                else pick(PASSAGES)[:90]
            )
        if has("cites"):
            paper["identifiers"] = [f"doi:10.5555/{pick(range(12))}"]
            paper["cites"] = [f"doi:10.5555/{pick(range(12))}"]
        if has("news") or ("cites" in paper and pick([0, 1])):
            paper["kind"] = "news"
        if has("study") or ("cites" in paper and pick([0, 1])):
            own["studies"] = [pick([*STUDIES, id, id])]
        if has("rests"):
            own["rests_on"] = [pick([f"{id}-basis", self.any("source")])]
        if pick([0, 1]):
            own["observed_at"] = f"{pick(range(2000, 2024))}-05-06"
        parents = self.any("evidence") if has("parent") else ""
        by = self.any("source") if self.random.random() < 0.1 else f"{id}-author"
        made = [self.source(f"{id}-author"), self.source(f"{id}-basis")]
        if paper:
            made.append(document(f"{id}-paper", by, **paper))
            own["document"] = f"{id}-paper"
        stance = pick(["supports"] * 6 + ["refutes", "neutral"])
        return made, evidence(id, by, parents, **own), cite(id, self.any("claim"), stance)

    def action(self, id):
        pick, any = self.random.choice, self.any
        retracted = [self.kb.record(each).record.target for each in self.kb.ids("retract")]
        kinds = ["source", "document", "evidence", "citation", "amend", "same_origin", "distinct"]
        one_type = pick(["source", "document"])
        return pick(
            [
                action("retract", id, target=any(pick(kinds))),
                action("retract", id, target=any("citation")),
                action("reinstate", id, target=pick(retracted or ["none"])),
                action(
                    pick(["same_origin", "distinct"]), id, members=[any(one_type), any(one_type)]
                ),
                action("amend", id, target=any("source"), name=pick(NAMES)),
                action("amend", id, target=any("evidence"), parents=[any("evidence")]),
                action("amend", id, target=any("evidence"), rests_on=[any("source")]),
                action("amend", id, target=any("document"), text=pick(PASSAGES)),
                action("amend", id, target=any("document"), kind=pick(["news", "article"])),
                action(pick(["confirm", "challenge"]), id, claim=any("claim")),
                action("acceptance", id, target=any("citation")),
                {"type": "reference", "citing": any("document"), "cited": any("document")},
                {"type": "notice", "id": id, "kind": "retraction", "proposed": pick([True, False])}
                | {"identifiers": [f"doi:10.5555/{pick(range(12))}"]},
                document(id, identifiers=[f"doi:10.5555/{pick(range(12))}"]),
                document(id, text=pick(PASSAGES), replaces=any("document")),
                cite(any("evidence"), any("claim"), pick(["supports", "refutes"]), strength=0.9),
                [claim(id), action("succession", f"{id}-edit", target=any("claim"), successor=id)],
            ]
        )

    def write(self):
        self.number += 1
        id, chance = f"n{self.number}", self.random.random()
        writer = self.kb.acting_as(Actor("model", "ai")) if chance < 0.05 else self.kb
        with suppress(RefusedError):
            add(writer, self.report(id) if chance < 0.7 else self.action(id))


@pytest.fixture
def compared(monkeypatch):
    """Compares every count with a fresh one, and lists the claims that were counted in sections."""
    count, in_sections = recounting.Recounter.count, []

    def checked(self, view, claims, policy):
        fresh = dict(recounting.assess_claims(view, claims, policy))
        for id, counted in count(self, view, claims, policy):
            cited = list(counted.cited)
            assert counted.verdict == fresh[id].verdict
            assert {c.citation.id: c.standing for c in cited} == {
                c.citation.id: c.standing for c in fresh[id].cited
            }
            in_sections.extend([id] if self.has_sections(id) else [])
            yield id, counted._replace(cited=cited)

    monkeypatch.setattr(recounting, "_LEAST_CITATIONS", 1)
    monkeypatch.setattr(recounting.Recounter, "count", checked)
    return in_sections


@pytest.mark.parametrize("seed", [0, 1, *slow(*range(2, 40))])
def test_a_kept_count_equals_a_fresh_one_after_any_writes(compared, seed):
    clock = Clock()
    with KnowledgeBase(clock=clock) as kb:
        add(kb, claim(kind=["finding", "fact"][seed % 2]), sources("first"))
        writes = Writes(kb, seed)
        for _ in range(50):
            clock.advance(1)
            writes.write()
        assert len(compared) > 15


def _named():
    for n, name in enumerate(NAMES * 2):
        kind = "person" if n < len(NAMES) else "organization"
        yield sources(f"s{n}", name=name, kind=kind), evidence(f"by{n}", f"s{n}")
        yield [] if kind == "person" else evidence(f"from{n}", "first", rests_on=[f"s{n}"])


def _papers(*fields):
    for n, own in enumerate(fields):
        yield (
            sources(f"s{n}"),
            document(f"d{n}", f"s{n}", **own),
            evidence(f"e{n}", document=f"d{n}"),
        )


ALIKE = {
    "names": list(_named()),
    "titles": list(_papers(*({"title": title} for title in TITLES))),
    "studies": list(_papers(*({"studies": [study]} for study in STUDIES))),
    "copies": [
        *_papers(*({"text": f"{PASSAGES[0]} {each}"} for each in PASSAGES[1:3])),
        evidence("quote", "first", quote=PASSAGES[1][:64]),
    ],
    "retellings": list(
        _papers(
            {"identifiers": ["doi:10.5555/1"]},
            {"kind": "review", "studies": ["A1"], "cites": ["doi:10.5555/1", "doi:10.5555/2"]},
            {"kind": "review", "studies": ["B2"], "cites": ["doi:10.5555/2"]},
        )
    ),
}


@pytest.mark.parametrize("kind", ALIKE)
def test_records_that_are_alike_are_always_linked(kind):
    with KnowledgeBase() as kb:
        add(kb, sources("first"), ALIKE[kind])
        finder = ClaimAssessor(kb._context().facts(ids := kb.ids("evidence"))).independence.finder
    alike = [pair for pair in combinations(ids, 2) if finder.among(pair)]
    assert len(alike) >= 2
    for pair in alike:
        linked = LinkedSets()
        linked.add((id, link) for id in pair for link in finder.links(id))
        assert set(linked.set_of(pair[0])) == set(pair)


@pytest.mark.parametrize("seed", range(2))
def test_part_of_the_evidence_has_the_same_likenesses_after_the_whole_was_compared(seed):
    with KnowledgeBase() as kb:
        add(kb, claim(), sources("first"))
        writes = Writes(kb, seed)
        writes.common = ["name", "title", "rests"]
        for _ in range(30):
            writes.write()
        facts = kb._context().facts(ids := kb.ids("evidence"), ancestors=True)
    used = ClaimAssessor(facts).independence.finder
    assert used.among(ids)
    for size in range(len(ids)):
        part = sorted(writes.random.sample(ids, size))
        fresh = ClaimAssessor(facts).independence.finder.among(part)
        assert [each.match for each in used.among(part)] == [each.match for each in fresh]


def article(number, **fields):
    id = f"a{number}"
    text = " ".join(f"{id}w{n}" for n in range(60))
    return flat(
        sources(f"by-{id}"),
        document(f"{id}-text", f"by-{id}", **{"text": text, **fields}),
        evidence(id, document=f"{id}-text"),
        cite(id),
    )


@pytest.fixture
def read(monkeypatch):
    """The evidence that is worked out, each time that it is."""
    ids, reading = [], EvidenceResolver.reading
    monkeypatch.setattr(EvidenceResolver, "reading", lambda s, id: ids.append(id) or reading(s, id))
    return ids


def test_one_more_citation_reads_only_the_reports_that_it_could_be_like(kb, read):
    add(kb, claim(), map(article, range(30)))
    add(kb, article(30))
    read.clear()
    add(kb, article(31))
    add(kb, article(32, text=" ".join(f"a7w{n}" for n in range(50))))
    kb.retract("by-a3", "Invented.")
    assert set(read) == {"a31", "a32", "a7", "a3"}
    assert (kb.claim("c").support.independent, kb.claim("c").support.live) == (31, 32)
    assert kb.verify(history=True).sound


def test_a_replay_reads_each_report_a_few_times_however_many_revisions_follow(kb, read):
    add(kb, claim(), map(article, range(20)))
    for number in range(20, 40):
        add(kb, article(number))
    read.clear()
    assert kb.verify(history=True).sound
    assert len(read) <= 4 * 40


def test_nothing_is_reused_after_a_write_that_failed_or_was_anothers(kb, monkeypatch):
    def lines_after(number):
        add(kb, article(number))
        return kb.claim("c").support.independent

    add(kb, claim(), map(article, range(30)))
    assert lines_after(30) == 31
    add(kb, article(31), dry_run=True)
    assert lines_after(32) == 32
    with monkeypatch.context() as patched:
        patched.setattr(commit, "_append", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            add(kb, article(33))
    assert (lines_after(34), lines_after(35)) == (33, 34)
    with KnowledgeBase(kb.location) as other:
        other.retract("by-a0", "Invented.")
    assert (lines_after(36), lines_after(37)) == (34, 35)
    kb.redact("a1-text", "Private.")
    assert (lines_after(38), lines_after(39)) == (35, 36)
    kb.set_policy({"require_verified_quotes": True}, "Stricter.")
    assert lines_after(40) == 0


def test_sections_that_would_share_the_search_are_counted_together(compared):
    with KnowledgeBase() as kb:
        add(kb, claim(), action("policy", values={"packing_steps": 150}))
        for tangle in range(4):
            random, people = Random(tangle), [f"s{tangle}.{n}" for n in range(14)]
            ids = [f"e{tangle}.{n}" for n in range(16)]
            add(kb, sources(" ".join(people)))
            for id in ids:
                add(kb, evidence(id, " ".join(random.sample(people, 3))), cite(id))
        assert compared
        assert not kb.claim("c").support.exact
