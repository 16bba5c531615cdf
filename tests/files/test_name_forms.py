"""A count does not depend on how a database spells names, or on the order of the files.

All people and papers here are invented.
"""

import random
from itertools import permutations

import pytest

from graph_kb import KnowledgeBase
from graph_kb.files.values.name_lists import authors_in
from graph_kb.text.names import may_be_one_source
from graph_kb.text.runs import plain_letters
from tests.effort import tries

FAMILIES = [
    *("Müller", "Núñez", "van den Berg", "Vidal Roca", "O'Hare", "Lind-Weber", "Sørby", "Wang"),
    *("Li", "Roux", "de la Tour", "McBride", "Łuczak", "Ng"),
]
GIVEN = ["Ada", "Jürgen", "Jean-Paul", "Ann Marie", "Émile", "Xiao Yan", "Bo", "Olu T. K.", "Jane"]


def initials(given, between=""):
    return "".join(part[0] + between for part in given.replace("-", " ").split())


def spelt_out(text):
    return text.replace("ü", "ue").replace("ø", "oe")


FORMS = [
    lambda family, given: f"{family}, {given}",
    lambda family, given: f"{given} {family}",
    lambda family, given: f"{given} {family.upper()}" if len(family) > 2 else f"{given} {family}",
    lambda family, given: f"{family} {initials(given)}",
    lambda family, given: f"{family} {initials(given, '.')}",
    lambda family, given: f"{family}, {initials(given, '. ').strip()}",
    lambda family, given: f"{initials(given, '.')} {family}",
    lambda family, given: f"{family}, {given.split()[0]}",
    lambda family, given: f"{family.replace('-', ' ')}, {given.replace('-', ' ')}",
    lambda family, given: f"{family}, {given}".upper(),
    lambda family, given: plain_letters(f"{family}, {initials(given)}"),
    lambda family, given: plain_letters(f"{family} {initials(given)}").upper(),
    lambda family, given: spelt_out(f"{family}, {given}"),
]


def papers_of(lot):
    people = lot.sample([(family, given) for family in FAMILIES for given in GIVEN], 14)
    return [lot.sample(people, lot.randint(1, 3)) for _ in range(10)]


def ris(papers, spell, first=0):
    entries = (
        ["TY  - JOUR", f"DO  - 10.5555/{n}", *(f"AU  - {spell(*each)}" for each in paper), "ER  - "]
        for n, paper in enumerate(papers, first)
    )
    return "\n".join(line for entry in entries for line in entry) + "\n"


def sheet(count):
    return "claim,stance,doi\n" + "".join(f"Moss helps.,for,10.5555/{n}\n" for n in range(count))


def count(*files):
    with KnowledgeBase() as kb:
        for file in files:
            kb.import_files(file)
        (claim,) = kb.claims()
        return claim.support.independent


@pytest.mark.parametrize("family", FAMILIES)
def test_every_form_of_a_name_is_like_every_other(family):
    for given in GIVEN:
        for one, other in permutations([form(family, given) for form in FORMS], 2):
            assert may_be_one_source(one, other), (one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Choi, HA", "Choi, HM"),
        ("Li JX", "Li JQ"),
        ("AMES, JANE", "AMES, JOHN"),
        ("Xu, Yan", "Xue, Yan"),
        ("Yan Li", "Wang Yanli"),
        ("Ames MA", "Ma, A."),
        ("Participant 2001", "Participant 2002"),
    ],
)
def test_names_that_are_not_alike(one, other):
    assert not may_be_one_source(one, other)


@pytest.mark.parametrize("seed", range(tries(10)))
def test_respelling_names_never_raises_the_count(write, seed):
    lot = random.Random(seed)
    papers = papers_of(lot)
    table = write("moss.csv", sheet(len(papers)))
    uniform = count(write("a.ris", ris(papers, FORMS[0])), table)
    respelt = ris(papers, lambda *person: lot.choice(FORMS)(*person))
    assert 0 < count(write("b.ris", respelt), table) <= uniform


@pytest.mark.parametrize("seed", range(tries(5)))
def test_the_order_of_files_changes_no_count(write, seed):
    lot = random.Random(seed)
    papers = papers_of(lot)

    def spell(*person):
        name = lot.choice(FORMS)(*person)
        # Namesakes, some of whom have one of two ORCIDs.
        orcid = f" (0000-0000-{FAMILIES.index(person[0]):04}-000{lot.randrange(2)})"
        return name + orcid if lot.random() < 0.3 else name

    files = [
        write("a.ris", ris(papers[:7], spell)),
        write("b.ris", ris(papers[4:], spell, first=4)),
        write("moss.csv", sheet(len(papers))),
    ]
    assert {count(*order) for order in permutations(files)} == {count(files)}


def test_affiliation_numbers_are_no_part_of_a_given_name():
    parts = [
        (each.family, each.given) for each in authors_in("Pellow, R. ( 2 );Dorrit, I. ( 3,4 )")
    ]
    assert parts == [("Pellow", "R."), ("Dorrit", "I.")]
