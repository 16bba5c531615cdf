"""Seeded, invented graphs, as JSON values. Standard library only: the peers import it too."""

import json
import random
import textwrap
from itertools import accumulate

STEP = {"name": "step", "version": "1"}


def source(id):
    return {"type": "source", "id": id}


def claim(id, text=None):
    return {"type": "claim", "id": id, "text": text or f"Finding {id} stands."}


def evidence(id, parents=(), **fields):
    derived = {"derivation": {"algorithm": STEP, "parents": list(parents)}} if parents else {}
    return {"type": "evidence", "id": id, "text": f"Observation {id}", **derived, **fields}


def citation(evidence, claim, stance="supports"):
    return {"type": "citation", "evidence": evidence, "claim": claim, "stance": stance}


def chains(records, length=1000):
    for n in range(records):
        yield evidence(f"e{n}", [f"e{n - 1}"] if n % length else ())


def cited_chain(depth, claim_each):
    yield from (source("lab"), evidence("e0", sources=["lab"]), claim("c0"), citation("e0", "c0"))
    for n in range(1, depth):
        yield evidence(f"e{n}", [f"e{n - 1}"])
        if claim_each:
            yield claim(f"c{n}")
        yield citation(f"e{n}", f"c{n}" if claim_each else "c0")


def diamonds(layers):
    yield from (source("lab"), evidence("e0", sources=["lab"]), claim("c0"))
    for n in range(layers):
        yield from (evidence(f"l{n}", [f"e{n}"]), evidence(f"r{n}", [f"e{n}"]))
        yield evidence(f"e{n + 1}", [f"l{n}", f"r{n}"])
    yield citation(f"e{layers}", "c0")


def crowded_claim(citations, authors_each=2, seed=1):
    """One claim, cited by reports whose authors overlap at random."""
    rng, people = random.Random(seed), [f"s{n}" for n in range(citations // 2)]
    yield from (claim("c0"), *map(source, people))
    for n in range(citations):
        yield evidence(f"e{n}", sources=rng.sample(people, authors_each))
        yield citation(f"e{n}", "c0")


def one_source(records):
    yield from (source("lab"), claim("c0"))
    for n in range(records):
        yield from (evidence(f"e{n}", sources=["lab"]), citation(f"e{n}", "c0"))


def literature(records, seed=1):
    """Topics of 25 records: a claim, 3 authors, 3 papers, and 9 cited findings or echoes.

    Authors also join the papers of earlier topics. One claim in twenty is contested.
    """
    rng = random.Random(seed)
    for topic in range(records // 25):
        yield claim(f"c{topic}", f"Treatment {topic} changes outcome {rng.randrange(10**6)}.")
        for n in range(9):
            id = f"{topic}.{n}"
            if n < 3:
                authors = [f"s{id}", f"s{rng.randint(0, topic)}.{rng.randint(0, n)}"]
                yield source(f"s{id}")
                yield {
                    "type": "document",
                    "id": f"d{id}",
                    "title": f"Paper {id}",
                    "sources": authors,
                }
                yield evidence(f"e{id}", document=f"d{id}")
            else:
                yield evidence(f"e{id}", [f"e{topic}.{p}" for p in rng.sample(range(n), 2)])
            against = n == 2 and topic % 20 == 0
            yield citation(f"e{id}", f"c{topic}", "refutes" if against else "supports")


def _words(rng, count):
    syllables = [first + second for first in "bcdfglmnprstv" for second in "aeiou"]
    return ["".join(rng.choices(syllables, k=rng.randint(1, 4))) for _ in range(count)]


def invented_names(rng, count):
    return [f"{word}n".title() for word in _words(rng, count)]


def full_texts(papers, seed=1, words=6_000):
    """One claim, quoted from papers of so many words, whose lines break as a PDF's do."""
    rng = random.Random(seed)
    vocabulary = _words(rng, 20_000)
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    yield claim("c0")
    for n in range(papers):
        chosen = rng.choices(vocabulary, cum_weights=weights, k=words)
        text, start = textwrap.fill(" ".join(chosen), 80), rng.randrange(words - 30)
        yield source(f"s{n}")
        yield {"type": "document", "id": f"d{n}", "text": text, "sources": [f"s{n}"]}
        quote = " ".join(chosen[start : start + 30])
        yield {"type": "evidence", "id": f"e{n}", "document": f"d{n}", "quote": quote}
        yield citation(f"e{n}", "c0")


def common_names(papers, seed=1):
    """One claim, cited by papers of four authors, who share 100 invented family names."""
    rng = random.Random(seed)
    families = invented_names(rng, 100)
    given = [f"{word}l".title() for word in _words(rng, 400)]
    yield claim("c0")
    for n in range(papers):
        authors = [f"s{n}.{place}" for place in range(4)]
        for id in authors:
            first = rng.choice(given)
            name = f"{rng.choice(families)}, {first[0] + '.' if rng.random() < 0.3 else first}"
            yield source(id) | {"name": name, "kind": "person"}
        yield from (evidence(f"e{n}", sources=authors), citation(f"e{n}", "c0"))


def prolific_authors(papers, seed=1):
    """One claim, cited by papers of 3 to 8 authors, drawn with the weights `rank ** -0.5`."""
    rng, people = random.Random(seed), [f"s{n}" for n in range(3 * papers)]
    weights = list(accumulate(rank**-0.5 for rank in range(1, len(people) + 1)))
    yield from (claim("c0"), *map(source, people))
    for n in range(papers):
        authors = rng.choices(people, cum_weights=weights, k=rng.randint(3, 8))
        yield from (evidence(f"e{n}", sources=sorted(set(authors))), citation(f"e{n}", "c0"))


def worded_claims(first, count):
    """Every tenth claim contradicts the one made a thousand before it."""
    for n in range(first, first + count):
        denies = n % 10 == 0 and n >= 1000
        plant, verb = (n - 999, "did not rise") if denies else (n, "rose")
        yield claim(f"c{n}", f"Output at plant {plant} {verb} in {1900 + plant % 120}.")


def write(records, path):
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path
