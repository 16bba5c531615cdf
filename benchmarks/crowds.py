"""What a claim costs when very many reports share a page, authors or wording.

    python -m benchmarks.crowds [stories] [authors] [page] [find] [--scale 0.3] [--news NEWS]

Figures are the least processor time of three runs, without Python's start. The input is invented,
unless NEWS names the folder of real articles that `benchmarks.finding` reads.
"""

import argparse
import csv
import io
import random
import tempfile
import time
from contextlib import contextmanager, redirect_stdout, suppress
from functools import partial
from pathlib import Path

from starlette.testclient import TestClient

from benchmarks import workloads
from graph_kb import Actor, KnowledgeBase
from graph_kb_api import cli
from graph_kb_api.server.app import create_app

CLAIM = "Islamic State militants have beheaded an American journalist."


def story(number, **fields):
    """An outlet's own reporting. Release 0.2 takes any story as that."""
    id, outlet = f"d{number}", f"s{number}"
    quote = {"quote": " ".join(fields["text"].split()[:25])} if "text" in fields else {}
    own = {"rests_on": [outlet]} if hasattr(KnowledgeBase, "trace_reports") else {}
    yield workloads.source(outlet) | {"name": f"Outlet {number}", "kind": "organization"}
    yield {
        "type": "document",
        "id": id,
        "title": f"Story {number}",
        "kind": "news",
        "sources": [outlet],
        "published_at": f"{2000 + number % 20}-01-01",
        **own,
        **fields,
    }
    yield workloads.evidence(f"e{number}", document=id, **quote)
    yield workloads.citation(f"e{number}", "c0")


def citing_one_page(stories):
    for number in range(stories):
        yield from story(number, cites=["https://example.org/statement"])


def large_teams(authors):
    """Ten papers, each by some of twice as many people. Common family names are very common."""
    rng = random.Random(1)
    families, given = workloads.invented_names(rng, 2_000), workloads.invented_names(rng, 400)
    weights = [1 / rank for rank in range(10, len(families) + 10)]
    people = [f"s{n}" for n in range(2 * authors)]
    for id, family in zip(people, rng.choices(families, weights, k=len(people)), strict=True):
        first = rng.choice(given)
        name = f"{family}, {first[0] + '.' if rng.random() < 0.5 else first}"
        yield workloads.source(id) | {"name": name, "kind": "person"}
    for n in range(10):
        team = rng.sample(people, authors)
        yield {"type": "document", "id": f"d{n}", "kind": "paper", "sources": team}
        yield workloads.evidence(f"e{n}", document=f"d{n}")
        yield workloads.citation(f"e{n}", "c0")


def one_family(authors):
    """The same papers, where all authors have one family name, and no two have alike names."""
    given = iter(dict.fromkeys(workloads.invented_names(random.Random(1), 10 * authors)))
    for each in large_teams(authors):
        yield each | {"name": f"Wang, {next(given)}x"} if each["type"] == "source" else each


def articles(count, news):
    """The invented ones have 300 words, and a third of them reprint one of ten wire stories."""
    rng = random.Random(1)
    words = [*workloads.invented_names(rng, 5_000), *CLAIM.split() * 10]
    wires = [rng.choices(words, k=200) for _ in range(10)]
    texts = [
        " ".join(
            rng.choices(words, k=100) + (rng.choices(words, k=200) if n % 3 else wires[n % 10])
        )
        for n in range(count + 4)
    ]
    if news:
        with (news / "bodies.csv").open(encoding="utf-8", newline="") as file:
            texts = [row["text"] for row in csv.DictReader(file)]
    for number, text in enumerate(texts):
        records = list(story(number, text=text))
        yield from records if number < count else records[:2]


@contextmanager
def store(records):
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb.db")) as kb:
        kb.add([workloads.claim("c0", CLAIM), *records])
        yield kb, str(Path(folder, "kb.db"))


def least_seconds(work):
    def seconds():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(seconds() for _ in range(3))


def command(name, db):
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with redirect_stdout(printed), suppress(SystemExit):
        cli.main([name, "c0", "--db", db])
    assert printed.tell(), f"`{name}` failed."


def growth(workload, sizes, commands):
    with store(workload(sizes[0])) as (_, small), store(workload(sizes[1])) as (_, large):
        for name in commands:
            few, many = (least_seconds(partial(command, name, db)) for db in (small, large))
            print(f"{name}, {workload.__name__} {sizes}: {few:.2f} s, {many:.2f} s", end=" ")
            print(f"({many / few:.1f}×)", flush=True)


def stories(scale, _):
    sizes = int(30 * scale), int(300 * scale)
    growth(citing_one_page, sizes, ("show", "likenesses", "timeline", "report"))


def authors(scale, _):
    for workload in (large_teams, one_family):
        growth(workload, (int(300 * scale), int(3_000 * scale)), ["show"])


def page(scale, news):
    with store(articles(count := int(524 * scale), news)) as (kb, _):
        _, token = kb.create_token(Actor("benchmark", "human", "curator"))
        headers = {"Authorization": f"Bearer {token}"}
        with TestClient(create_app(kb), "http://127.0.0.1", headers=headers) as client:
            seconds = least_seconds(lambda: client.get("/claim?id=c0").raise_for_status())
    print(f"the page of a claim with {count} reports: {seconds:.2f} s", flush=True)


def find(scale, news):
    with store(articles(count := int(900 * scale), news)) as (_, db):
        print(f"find, on {count} articles: {least_seconds(lambda: command('find', db)):.2f} s")


if __name__ == "__main__":
    measures = {each.__name__: each for each in (stories, authors, page, find)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=list(measures))
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--news", type=Path)
    arguments = parser.parse_args()
    for name in arguments.names:
        measures[name](arguments.scale, arguments.news)
