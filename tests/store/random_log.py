"""Seeded batches of invented records of every type. Some break a rule, on purpose."""

from collections import defaultdict
from contextlib import suppress
from random import Random

from graph_kb import RefusedError
from graph_kb.model.graph import RETRACTABLE
from tests.store.support import action, cite, claim, evidence, source

SENTENCES = [f"Gauge {name} read {n} units on the day." for n, name in enumerate("ABCDEF")]
NAMES = ["Pellow R", "Rhys Pellow", "Pellow, Ruth", "Ines Dorrit"]
DOIS = ["10.5555/a", "https://doi.org/10.5555/A", "10.5555/b"]


def random_batches(seed, count):
    random, known = Random(seed), defaultdict(list)

    def some(type, most=1):
        return random.sample(known[type], min(len(known[type]), random.randint(1, most)))

    def one(*types):
        return random.choice([id for type in types for id in known[type]] or ["missing"])

    def document(id, **fields):
        text = " ".join(random.sample(SENTENCES, 5))
        return {"type": "document", "id": id, "text": text, "sources": some("source"), **fields}

    def typed_claim(id):
        triple = {"subject": random.choice("xy"), "predicate": "is", "object": "dry"}
        return claim(id, f"It may hold, {id}", **triple, negated=random.random() < 0.5)

    def inferred(id):
        derivation = {"algorithm": {"name": "infer", "version": "1"}, "premises": some("claim")}
        return evidence(id, derivation=derivation)

    def citation(id):
        stance = random.choice(["supports"] * 5 + ["refutes", "neutral"])
        return cite(one("evidence"), one("claim"), stance) | {"id": id}

    def act(type, **fields):
        return lambda id: action(type, id, **{name: make() for name, make in fields.items()})

    def any_target():
        return one(*RETRACTABLE)

    def reference(id):
        return {"type": "reference", "id": id, "citing": one("document"), "cited": one("document")}

    def paper(id):
        kind, cites = random.choice(["paper", "news"]), random.sample(DOIS, 1)
        return document(id, kind=kind, identifiers=random.sample(DOIS, 1), cites=cites)

    def notice(id):
        kind = random.choice(["retraction", "reinstatement", "concern"])
        about = {"identifiers": random.sample(DOIS, 1), "proposed": random.random() < 0.3}
        return {"type": "notice", "id": id, "kind": kind, **about}

    def succession(id):
        type = random.choice(["source", "document", "evidence", "claim", "citation"])
        forms = {"target": one(type), "successor": one(type), "keep": random.random() < 0.3}
        return action("succession", id, **forms)

    def dismissal(id):
        return action("dismissal", id, claim=one("claim"), document=one("document"), start=0, end=9)

    weighted = [
        (2, dismissal),
        (2, lambda id: source(id, name=random.choice(NAMES))),
        (2, paper),
        (2, notice),
        (3, succession),
        (2, act("acceptance", target=lambda: one("citation"))),
        (2, act("distinct", members=lambda: [one("source"), one("source")])),
        (
            2,
            act("transfer", target=lambda: one("evidence", "citation"), written_by_ai=lambda: True),
        ),
        (1, act("amend", target=lambda: one("document"), identifiers=lambda: DOIS[2:])),
        (
            1,
            act(
                "amend",
                target=lambda: one("evidence"),
                sources=lambda: some("source"),
                proposed=lambda: True,
            ),
        ),
        (3, lambda id: source(id, kind=random.choice(["person", "person", "system", "ai"]))),
        (2, document),
        (1, lambda id: document(id, replaces=one("document"))),
        (5, lambda id: evidence(id, sources=some("source", 2), observed_at="2024")),
        (3, lambda id: evidence(id, quote=random.choice(SENTENCES), document=one("document"))),
        (5, lambda id: evidence(id, *some("evidence", 3))),
        (1, inferred),
        (2, lambda id: claim(id, kind=random.choice(["fact", "finding", "status"]))),
        (1, typed_claim),
        (14, citation),
        (2, reference),
        (2, act("contradiction", claims=lambda: [one("claim"), one("claim")])),
        (2, act("retract", target=any_target)),
        (2, act("retract", target=lambda: one("citation"))),
        (1, act("reinstate", target=any_target)),
        (1, act("redact", target=lambda: random.choice([any_target(), one("claim")]))),
        (2, act("amend", target=lambda: one("evidence"), parents=lambda: some("evidence"))),
        (1, act("amend", target=lambda: one("document"), context=lambda: "desk")),
        (1, act("same_origin", members=lambda: some("source", 4))),
        (1, act("same_origin", members=lambda: [one("document"), one("source", "document")])),
        (1, act("challenge", claim=lambda: one("claim"))),
        (1, act("confirm", claim=lambda: one("claim"))),
        (2, act("review", claim=lambda: one("claim"), coherence=lambda: "coherent")),
        (1, act("transition", claim=lambda: one("claim"), status=lambda: "archived")),
        (1, act("policy", values=lambda: {"corroborate_at": random.randint(1, 3)})),
    ]
    weights, makers = zip(*weighted, strict=True)
    batch = [source("s"), source("t"), document("d"), evidence("e", sources=["s"]), claim("c")]
    for number in range(count):
        if (yield batch):
            for record in batch:
                known[record["type"]].append(record["id"])
        chosen = random.choices(makers, weights, k=random.randint(1, 4))
        batch = [make(f"r{number}.{n}") for n, make in enumerate(chosen)]


def fill(kb, clock, seed, count):
    """Write the batches, a day apart, and return each one's report."""
    batches, reports = random_batches(seed, count), []
    with suppress(StopIteration):
        while True:
            batch = batches.send(reports[-1].accepted if reports else None)
            clock.advance(1)
            try:
                reports.append(kb.add(batch))
            except RefusedError as refusal:
                reports.append(refusal.report)
    return reports


def answers(kb):
    """What a reader can learn: every verdict with its witness, and every lineage."""
    lineages = {
        id: (list(each.depths.items()), each.roots, each.path_count, each.next_from(id))
        for id, each in kb.lineages(kb.ids("evidence")).items()
    }
    return kb.explanations(kb.ids("claim")), lineages
