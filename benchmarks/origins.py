"""How well shared origins are found in real files, and how often one is seen where there is none.

    python -m benchmarks.origins DATA [MEASURE ...] [--verbose]

Every count is the engine's own, after an ordinary import. `--verbose` lists each mistake. DATA
holds these files, whose sources are in docs/measurements.md:

    names/exrx-articles.csv, exrx-authors.csv, Dimensions_246.ris, wos_278.ris
    news/bodies.csv (id, text), stances.csv (headline, id, stance): half of the related headlines
    news/stories.json: a list of claim, truth, lines as a range, and quotes by article id
    rumours/posts.csv (claim, stance, quote, source, date, truth)
    teams/china-full.csv, china-initials.csv, articles.csv (pmcid, title, authors,
        trial registration)
    duplicates/stroke.ris, cytology_screening.ris, each with a .json list of groups of IDs
"""

import argparse
import csv
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from graph_kb import KnowledgeBase

Figures = dict[str, Any]

RUN_WORDS = 12
COPY_SHARE, UNRELATED_SHARE = 0.30, 0.05
MIXTURES = 5
ONE_CLAIM = {"claim": "All of these papers agree.", "stance": "supports"}


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    return "".join(
        ",".join('"' + cell.replace('"', '""') + '"' for cell in row) + "\n" for row in rows
    )


def import_texts(kb: KnowledgeBase, files: dict[str, str], **options: Any) -> None:
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        kb.import_files([Path(folder, name) for name in files], **options)


def ris_entries(path: Path) -> list[str]:
    return re.findall(r"(?ms)^TY  -.*?^ER  -", path.read_text(encoding="utf-8-sig"))


def tag(entry: str, name: str) -> str:
    found = re.search(rf"(?m)^{name}  - (.*)", entry)
    return found[1].strip() if found else ""


def counting_untraced() -> KnowledgeBase:
    """A store in which reviews and news count untraced, so that only their ties are measured."""
    kb = KnowledgeBase()
    kb.set_policy({"count_untraced": True}, "Only ties are measured.")
    return kb


def range_of(kb: KnowledgeBase) -> tuple[int, int]:
    (claim,) = kb.claims()
    return claim.support.independent, claim.support.independent_at_most


def authors(data: Path) -> Figures:
    """Papers with names as a reference manager has them, against their authors' Scopus ids."""
    papers, people = data / "names/exrx-articles.csv", data / "names/exrx-authors.csv"
    with counting_untraced() as kb:
        kb.import_files(papers, constants=ONE_CLAIM)
        by_name = range_of(kb)
    ids = defaultdict(set)
    for row in read_csv(people):
        ids[row["ID"]].add(row["author_id"])
    mapping = f"""
        [[table]]
        file = "{papers.name}"
        key = "Our ID"
        columns.source = ""
        [[table]]
        file = "{people.name}"
        role = "authors"
        columns.source = "{{author_surname}}, {{author_given_name}}"
        columns.source_id = "scopus:{{author_id}}"
    """
    with counting_untraced() as kb, TemporaryDirectory() as folder:
        for table in (papers, people):
            Path(folder, table.name).write_bytes(table.read_bytes())
        Path(folder, "exrx.toml").write_text(mapping, encoding="utf-8")
        kb.import_files(Path(folder, "exrx.toml"), constants=ONE_CLAIM)
        by_id = range_of(kb)
    return {
        "papers": len(ids),
        "by name": by_name,
        "by Scopus id": by_id,
        **_names_against_ids(read_csv(people)),
    }


def _names_against_ids(people: list[dict[str, str]]) -> Figures:
    """Each spelling of each id is a source with one report, so that every alike pair is listed."""
    spellings = sorted(
        {(row["author_id"], row["author_surname"], row["author_given_name"]) for row in people}
    )
    records: list[dict[str, Any]] = [{"type": "claim", "id": "c", "text": ONE_CLAIM["claim"]}]
    for n, (_, family, given) in enumerate(spellings):
        name = {"name": f"{given} {family}", "family": family, "given": given}
        records += [
            {"type": "source", "id": str(n), **name},
            {"type": "evidence", "id": f"e{n}", "text": "A report.", "sources": [str(n)]},
            {"type": "citation", "evidence": f"e{n}", "claim": "c", "stance": "supports"},
        ]
    with counting_untraced() as kb:
        kb.add(records)
        alike = {tuple(sorted(map(int, each.members))) for each in kb.likenesses(all_open=True)}
    pairs = combinations(range(len(spellings)), 2)
    same = {(a, b) for a, b in pairs if spellings[a][0] == spellings[b][0]}

    def spelt(pairs: set[Any]) -> list[str]:
        return [" / ".join(", ".join(spellings[n][1:]) for n in pair) for pair in sorted(pairs)]

    return {
        "pairs of spellings of one id": len(same),
        "of those, missed": spelt(same - alike),
        "alike pairs with two ids": spelt(alike - same),
    }


def databases(data: Path) -> Figures:
    """The papers that two databases both hold: from each, and each paper from either by lot."""
    first, second = (
        {tag(entry, "DO").lower(): entry for entry in ris_entries(data / "names" / name)}
        for name in ("Dimensions_246.ris", "wos_278.ris")
    )
    dois = sorted((first.keys() & second.keys()) - {""})
    sheet = as_csv([["doi"], *([doi] for doi in dois)])

    def count(entries: Iterable[str]) -> int:
        with counting_untraced() as kb:
            files = {"papers.ris": "\n\n".join(entries), "sheet.csv": sheet}
            import_texts(kb, files, constants=ONE_CLAIM)
            return range_of(kb)[0]

    lots = map(random.Random, range(MIXTURES))
    return {
        "papers": len(dois),
        "Dimensions": count(first[doi] for doi in dois),
        "Web of Science": count(second[doi] for doi in dois),
        "mixed": tuple(count(lot.choice([first, second])[doi] for doi in dois) for lot in lots),
    }


def news(data: Path) -> Figures:
    """Each article has a source of its own, so only its wording can join it to another.

    The articles that take one stance on one headline support one claim.
    """
    texts = {row["id"]: row["text"] for row in read_csv(data / "news/bodies.csv")}
    by_stance = defaultdict(set)
    for row in read_csv(data / "news/stances.csv"):
        by_stance[row["headline"], row["stance"]].add(row["id"])
    # Measured apart from the engine, with a plainer idea of a word.
    words = {id: re.sub(r"[^\w\s]", "", text.lower()).split() for id, text in texts.items()}
    runs = {
        id: {tuple(own[at : at + RUN_WORDS]) for at in range(len(own) - RUN_WORDS + 1)}
        for id, own in words.items()
    }

    def share(one: str, other: str) -> float:
        if texts[one] == texts[other]:
            return 1
        return len(runs[one] & runs[other]) / max(1, min(len(runs[one]), len(runs[other])))

    records: list[dict[str, Any]] = []
    for id in sorted(set().union(*by_stance.values())):
        records += [
            {"type": "source", "id": f"s{id}"},
            _article(id, texts[id]),
            {"type": "evidence", "id": id, "text": "It agrees.", "document": f"d{id}"},
        ]
    claims = {f"c{n}": sorted(ids) for n, ids in enumerate(by_stance.values())}
    for claim, ids in claims.items():
        records.append({"type": "claim", "id": claim, "text": claim})
        cited = {"type": "citation", "claim": claim, "stance": "supports"}
        records += [cited | {"evidence": id} for id in ids]
    with counting_untraced() as kb:
        kb.add(records)
        counted = {pair for c in claims for pair in combinations(_witness(kb, c), 2)}
        pairs = sorted({pair for ids in claims.values() for pair in combinations(ids, 2)})
        unrelated = [pair for pair in pairs if share(*pair) < UNRELATED_SHARE]
        lines = _lines_of(kb, unrelated)
    return {
        "articles": len(texts),
        "claims": len(claims),
        "pairs that share 30% or more": sum(share(*pair) >= COPY_SHARE for pair in pairs),
        "of those, counted together": [
            f"{pair} {share(*pair):.0%} of {min(len(words[id]) for id in pair)} words"
            for pair in sorted(counted)
            if share(*pair) >= COPY_SHARE
        ],
        "pairs that share under 5%": len(unrelated),
        "of those, joined": [pair for pair, n in zip(unrelated, lines, strict=True) if n < 2],
    }


def _article(id: str, text: str) -> dict[str, Any]:
    return {"type": "document", "id": f"d{id}", "kind": "news", "text": text, "sources": [f"s{id}"]}


def stories(data: Path) -> Figures:
    """News stories with no curation, each article from an outlet of its own."""
    texts = {row["id"]: row["text"] for row in read_csv(data / "news/bodies.csv")}
    found = []
    for story in json.loads((data / "news/stories.json").read_text(encoding="utf-8")):
        records: list[dict[str, Any]] = [{"type": "claim", "id": "c", "text": story["claim"]}]
        for id, quote in story["quotes"].items():
            records += [
                {"type": "source", "id": f"s{id}"},
                _article(id, texts[id]),
                {"type": "evidence", "id": id, "quote": quote, "document": f"d{id}"},
                {"type": "citation", "evidence": id, "claim": "c", "stance": "supports"},
            ]
        with KnowledgeBase() as kb:
            kb.add(records)
            found.append((story, *range_of(kb), kb.claim("c").epistemic_state))
    widths = sorted(most - least for _, least, most, _ in found)
    return {
        "stories": len(found),
        "articles": sum(len(story["quotes"]) for story, *_ in found),
        "ranges that miss the truth": [
            story["claim"]
            for story, least, most, _ in found
            if most < story["lines"][0] or least > story["lines"][1]
        ],
        "false stories corroborated": [
            story["claim"]
            for story, _, _, state in found
            if story["truth"] == "false" and state == "corroborated"
        ],
        "widths: least, median, most": (widths[0], median(widths), widths[-1]),
    }


def rumours(data: Path) -> Figures:
    """Posts, by the accounts that made them. Denials are left out, since one disputes a claim."""
    posts = [row for row in read_csv(data / "rumours/posts.csv") if row["stance"] == "supports"]
    columns = ("claim", "stance", "quote", "source", "date", "truth")
    with KnowledgeBase() as kb:
        rows = ([post[name] for name in columns] for post in posts)
        import_texts(kb, {"posts.csv": as_csv([columns, *rows])})
        claims = list(kb.claims())
    return {
        "rumours": len(claims),
        "false": len({post["claim"] for post in posts if post["truth"] == "false"}),
        "with more than one line": [each.text for each in claims if each.support.independent > 1],
    }


def teams(data: Path) -> Figures:
    """The same trials from China, with their authors' full names and with initials."""
    figures = {}
    for name in ("full", "initials"):
        with KnowledgeBase() as kb:
            kb.import_files(data / f"teams/china-{name}.csv", constants=ONE_CLAIM)
            figures[name] = range_of(kb)
    return figures


def studies(data: Path) -> Figures:
    """Articles on registered trials, counted with their registrations and without them."""
    path, figures = data / "teams/articles.csv", dict[str, Any]()
    rows = list(read_csv(path))
    trial_of = {row["title"]: row["trial registration"] for row in rows}
    for name, columns in (("registered", list(rows[0])), ("not", ["pmcid", "title", "authors"])):
        table = [[*ONE_CLAIM, *columns]]
        table += [[*ONE_CLAIM.values(), *(row[each] for each in columns)] for row in rows]
        with KnowledgeBase() as kb:
            import_texts(kb, {"articles.csv": as_csv(table)})
            (claim,) = kb.claims()
            found, pairs = kb.studies(claim.id).support, kb.likenesses(claim.id, kinds=["study"])
        figures[name] = found.count, found.at_most
    trials = ({trial_of[label] for label in each.labels} for each in pairs)
    return figures | {
        "pairs listed": len(pairs),
        "pairs on one trial": sum(comb(n, 2) for n in Counter(trial_of.values()).values()),
        "their places": tuple(place for place, own in enumerate(trials, 1) if len(own) == 1),
    }


def _witness(kb: KnowledgeBase, claim: str) -> list[str]:
    citations = kb.explain(claim).support.citations
    return sorted(each.citation.evidence for each in citations if each.standing.name == "COUNTED")


def _lines_of(kb: KnowledgeBase, groups: Sequence[Sequence[str]]) -> list[int]:
    """How many lines each group of evidence makes, under a claim of its own."""
    ids = [f"group{n}" for n in range(len(groups))]
    records: list[dict[str, Any]] = []
    for id, group in zip(ids, groups, strict=True):
        records.append({"type": "claim", "id": id, "text": id})
        cited = {"type": "citation", "claim": id, "stance": "supports"}
        records += [cited | {"evidence": evidence} for evidence in group]
    kb.add(records)
    return [kb.claim(id).support.independent for id in ids]


def duplicates(data: Path) -> Figures:
    """Groups of entries that reviewers found to be one paper, each alone in a store."""
    groups, twice, false_alarms, papers = 0, [], [], 0
    for path in sorted((data / "duplicates").glob("*.ris")):
        entries = {tag(entry, "ID"): entry for entry in ris_entries(path)}
        labelled = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
        groups += len(labelled)
        for group in labelled:
            with counting_untraced() as kb:
                _cite_all(kb, [entries[id] for id in group])
                if range_of(kb)[0] > 1:
                    twice.append([_describe(entries[id]) for id in group])
        # With one entry of each paper, any two titles that are alike are a false alarm.
        repeats = {id for group in labelled for id in group[1:]}
        with KnowledgeBase() as kb:
            kb.set_policy({"likenesses": ["TITLE"]}, reason="Only titles are measured here.")
            _cite_all(kb, [entry for id, entry in entries.items() if id not in repeats])
            papers += len(entries) - len(repeats)
            false_alarms += [each.labels for each in kb.likenesses(all_open=True)]
    return {
        "groups": groups,
        "counted twice": twice,
        "different papers": papers,
        "pairs of those with alike titles": false_alarms,
    }


def _cite_all(kb: KnowledgeBase, entries: list[str]) -> None:
    import_texts(kb, {"search.ris": "\n\n".join(entries)})
    records: list[dict[str, Any]] = [{"type": "claim", "id": "c", "text": ONE_CLAIM["claim"]}]
    for n, document in enumerate(kb.ids("document")):
        records += [
            {"type": "evidence", "id": f"e{n}", "text": "It agrees.", "document": document},
            {"type": "citation", "evidence": f"e{n}", "claim": "c", "stance": "supports"},
        ]
    kb.add(records)


def _describe(entry: str) -> str:
    return " | ".join(tag(entry, name) for name in ("ID", "AU", "PY", "TI"))


MEASURES = {
    each.__name__: each
    for each in (authors, databases, teams, studies, news, stories, rumours, duplicates)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("measures", nargs="*", metavar="|".join(MEASURES))
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.measures) - MEASURES.keys():
        parser.error(f"{min(unknown)} is not one of {', '.join(MEASURES)}")
    for name in arguments.measures or MEASURES:
        print(name)
        for label, figure in MEASURES[name](arguments.data).items():
            print(f"  {label}: {len(figure) if isinstance(figure, list) else figure}", flush=True)
            for each in figure if arguments.verbose and isinstance(figure, list) else ():
                print(f"    {each}")


if __name__ == "__main__":
    main()
