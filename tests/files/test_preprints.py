"""Crossref's relation between a preprint and its article. The works are invented."""

import json
from itertools import permutations

import pytest

from tests.effort import IS_THOROUGH
from tests.files.helpers import SUPPORTS, lines, records
from tests.files.test_enrich import server, work  # noqa: F401

CITE = {"claim": "Kelp works", "constants": SUPPORTS}
PREPRINT, ARTICLE = "10.5555/pre", "10.5555/art"
WITHDRAWN = {"updated-by": [{"type": "withdrawal"}]}


def works(stated_by):
    relations = {PREPRINT: ("is-preprint-of", ARTICLE), ARTICLE: ("has-preprint", PREPRINT)}
    return {
        doi: work(doi, family, relation={name: [{"id": other}]} if doi in stated_by else {})
        for (doi, (name, other)), family in zip(relations.items(), ("Fox", "Gray"), strict=True)
    }


def standing(kb):
    """The titles of the reports that are not withdrawn."""
    (claim,) = kb.claims()
    reports = kb.reports(claim.id).reports
    return sorted(each.title for each in reports if each.line)


@pytest.mark.parametrize("stated_by", [[PREPRINT], [ARTICLE], [PREPRINT, ARTICLE]])
@pytest.mark.parametrize(
    ("retracted", "left"),
    [("10.5555/x", [ARTICLE, PREPRINT]), (PREPRINT, [ARTICLE]), (ARTICLE, [])],
)
@pytest.mark.parametrize("order", list(permutations(range(3)))[:: 1 if IS_THOROUGH else 5])
def test_they_are_one_work_that_falls_with_the_article(
    local_kb, write, stated_by, retracted, left, order
):
    kb = local_kb
    notice = {"DOI": "10.5555/n", "update-to": [{"type": "retraction", "DOI": retracted}]}
    items = [*(each["message"] for each in works(stated_by).values()), notice]
    for at in order:
        kb.import_files(write(f"{at}.json", json.dumps([items[at]])), **(CITE if at < 2 else {}))
    assert standing(kb) == [f"On {doi}" for doi in left]
    assert lines(kb) == (len(left[:1]), 0)
    assert len(records(kb, "document")) == 3


@pytest.mark.parametrize(("retracted", "left"), [(PREPRINT, [ARTICLE]), (ARTICLE, [])])
def test_enrich_gives_the_same(kb, write, server, retracted, left):  # noqa: F811
    server.works = works([PREPRINT, ARTICLE])
    kb.import_files(write("dois.txt", f"{PREPRINT}\n{ARTICLE}\n"), **CITE)
    kb.enrich(url=server.url)
    assert lines(kb) == (1, 0)
    server.works[retracted]["message"] |= WITHDRAWN
    for each in records(kb, "document"):
        kb.amend(each.id, "Asked long ago.", attributes={"crossref_checked": "2001-01-01"})
    kb.enrich(url=server.url, refresh=True)
    assert standing(kb) == [f"On {doi}" for doi in left]
