"""Shorthand for invented reports: a document, its author, its evidence and its citation."""

from random import Random

from tests.samples import cite, document, evidence, flat, sources


def report(id, by=None, claim="c", quote=None, **fields):
    """The document is `id`, its evidence `e-id`, and its author, unless given, `by-id`."""
    author = sources(f"by-{id}") if by is None else []
    said = {"quote": quote} if quote else {}
    own = document(id, f"by-{id}" if by is None else by, **fields)
    return flat(author, own, evidence(f"e-{id}", document=id, **said), cite(f"e-{id}", claim))


def prose(seed, words):
    random = Random(seed)
    return " ".join(f"word{random.randrange(10_000)}" for _ in range(words))


def lines(kb, claim="c"):
    support = kb.claim(claim).support
    return support.independent, support.independent_at_most


def reasons(kb, claim="c"):
    return [c.reason for c in kb.explain(claim).support.citations if c.standing != "counted"]


def story(id, cites=("https://example.org/statement",), **fields):
    """An outlet's own reporting, which cites some pages."""
    return report(id, kind="news", rests_on=[f"by-{id}"], cites=list(cites), **fields)
