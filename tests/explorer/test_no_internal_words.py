"""No page and no command shows a reader a digest, a generated id, a code or a backtick.

The sheets are invented.
"""

import re
from collections import Counter, deque
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from graph_kb import Actor, KnowledgeBase
from graph_kb.model.records import RECORD_CLASSES
from graph_kb.model.scalars import parse_time
from graph_kb.presentation.labels import given_date
from graph_kb.presentation.messages import readable
from graph_kb.results import Settlement
from tests.explorer.reader import Page, Reader

INTERNAL = re.compile(
    r"\b(?=[a-f]*\d)[0-9a-f]{12,}\b"  # a digest
    r"|\b(?:source|document|evidence|claim|citation|row|dataset|result|study):\w+"  # an id
    r"|\b[A-Z]{2,}(?:_[A-Z]+)+\b|\bFORBIDDEN\b|\bPROPOSED\b"  # a finding's code
    r"|`|confirmed likeness|\b(?:this|the|an) amend\b|same.origin\?|(?:199|200)\d-01-01"
)
KELP = "Kelp cools bays."
SHEET = f"""key,claim,stance,quote,authors,title,year,kind,context,text
1,{KELP},for,Bays cooled,"Orvane, Ila",Kelp and heat in bays,1999,paper,study:S4,Bays cooled.
2,{KELP},for,It was cooler,"Tull, Bo",A second look at the survey,2001,paper,study:S4,It was cooler.
3,{KELP},for,Shade helps,"Ash, Cy; Wang Y",Shade under seaweed,2003,paper,,Shade helps.
4,{KELP},against,No change,"Dunn, Di",Warm water stays warm,2004,paper,,No change.
5,{KELP},for,Cool water,"Fenn, Ed; Wang Y",Canopies of the south,2005,paper,,Cool water.
6,{KELP},for,Kelp chills,Sluice Ledger,Seaweed chills the sea,2006,news,,Kelp chills.
7,{KELP},for,Divers agree,"Gale, Flo",,2007,,,
8,{KELP},for,,"Hart, Gus",,2008,,,
9,Otters eat urchins.,for,They feed daily,"Orvane, I.",Otters at table,2009,paper,,They feed daily.
"""
REFUSED = {
    "misquote.csv": f"claim,stance,quote,document\n{KELP},for,Not there,Diary",
    "stance.csv": f"claim,stance,quote,source\n{KELP},perhaps so,Words,Ila Orvane",
    "empty.csv": "",
    "cut.ris": "TY  - JOUR\nTI  - Cut off",
}
# The console is for programmers.
NOT_FOR_READERS = ("/console",)
MOST_OF_A_KIND = 2


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheets")
    (sheet := folder / "kelp.csv").write_text(SHEET)
    with KnowledgeBase(folder / "kb.db") as kb:
        (diary := folder / "Diary.txt").write_text("The bay was cool.")
        kb.import_files([sheet, diary])

        def named(words, type):
            return next(id for id, each in kb.records(kb.ids(type)).items() if words in each.label)

        kb.same_origin([named("Tull", "source"), named("Gale", "source")], "One person.")
        (alike,) = [e for e in kb.likenesses(named("Kelp", "claim")) if "Wang" in e.reason]
        kb.settle([Settlement(alike.kind, *alike.members, same=True)], "The same Wang.")
        kb.amend(named("Shade", "document"), "From the cover.", identifiers=["10.5555/shade"])
        kb.retract(named("Dunn", "source"), "Made up.")
        kb.challenge(named("Kelp", "claim"), "One coast only.")
        kb.contradict(named("Kelp", "claim"), named("Otters", "claim"), "Not both.")
        guest = kb.acting_as(Actor("guest", "human", "contributor"))
        guest.amend(named("Canopies", "document"), "A guess.", published_at="2006", proposed=True)
        sheet.write_text(SHEET.replace("Divers agree", "Divers do agree").replace(" eat", " hunt"))
        kb.import_files(sheet, sync=True)
        yield kb, str(folder / "kb.db")


def leaks(page):
    """The internal words in what a page shows or says, each with the words around it."""
    for hidden in page.select("script, style"):
        hidden.decompose()
    spoken = [
        each.get(name, "")
        for name in ("title", "aria-label", "placeholder")
        for each in page.select(f"[{name}]")
    ]
    typed = [each.get("value", "") for each in page.select("input:not([type], [name=context])")]
    text = " ".join(" ".join([page.soup.get_text(" "), *spoken, *typed]).split())
    # A report ends with the commands that reproduce it, which need the claim's id and a hash.
    text = text.rpartition("Reproducing this report")[0] or text
    return {text[max(0, m.start() - 40) : m.end() + 20] for m in INTERNAL.finditer(text)}


def crawl(reader, starts):
    """Each page that links lead to: that of every record, and a few of each other kind."""
    waiting, seen, kinds = deque(starts), set(starts), Counter()
    while waiting:
        address = waiting.popleft()
        response = reader.get(address)
        # A table that is saved as a file keeps its columns of ids.
        if not re.search("html|svg", response.headers["Content-Type"]):
            continue
        yield address, (page := Page(response))
        for link in page.select("a[href^='/']"):
            parts = urlsplit(link["href"])
            query = dict(parse_qsl(parts.query))
            lenses = ["past or what-if"] if query.keys() & {"at", "without"} else []
            kind = lenses or [
                query.get("id", "").partition(":")[0],
                *map(query.get, ("view", "action")),
            ]
            address = f"{parts.path}?{parts.query}"
            if address not in seen and parts.path not in NOT_FOR_READERS:
                seen.add(address)
                kinds[parts.path, *kind] += 1
                if kinds[parts.path, *kind] <= MOST_OF_A_KIND:
                    waiting.append(address)


@pytest.mark.slow
def test_no_page_shows_an_internal_word(store):
    kb, _ = store
    ids = [id for type in RECORD_CLASSES for id in kb.ids(type)]
    starts = ["/", "/search?q=kelp", *(f"/record?{urlencode({'id': id})}" for id in ids)]
    found, paths = {}, set()
    with Reader(kb) as reader:
        for address, page in crawl(reader, starts):
            assert page.status < 500, address
            found |= dict.fromkeys(leaks(page), address)
            paths.add(urlsplit(address).path)
    assert not found, "\n".join(f"{address[:40]}: {words}" for words, address in found.items())
    assert paths >= {"/claim", "/queue", "/retract", "/amend", "/report", "/figure.svg", "/graph"}


def test_no_answer_to_an_upload_does(store):
    with Reader(store[0]) as reader:
        for name, content in REFUSED.items():
            page = reader.upload("preview", {name: content.encode()})
            assert page.select(".notice.bad"), name
            assert not leaks(page)
        page = reader.upload("preview", {f"{n}.txt": f"Story {n}.".encode() for n in range(3)})
        assert "Preview: 3 documents." in page.text()
        assert not leaks(page)


def test_commands_give_an_id_only_as_a_handle(store, cli, tmp_path):
    kb, db = store
    ids = {id for type in ("claim", "evidence") for id in kb.ids(type)}
    for command in ("show", "history", "reports", "influence", "sources", "fragility"):
        run = cli(command, KELP, "--db", db)
        assert run.status == 0
        # A claim and a report are listed with the id that the next command takes.
        handles = ids if command == "show" else ()
        shown = " ".join(word for word in run.out.split() if word not in handles)
        assert not INTERNAL.findall(shown), shown
    (sheet := tmp_path / "misquote.csv").write_text(REFUSED["misquote.csv"])
    refused = cli("import", str(sheet), "--db", db)
    assert "misquote.csv:2: The quote is not in the text" in refused.out
    assert not INTERNAL.findall(refused.out)


def test_the_pattern_finds_each_kind():
    kinds = ("result:He1999", "07cc41d2a9b0", "QUOTE_NOT_FOUND", "`x`", "this amend?", "1999-01-01")
    assert all(map(INTERNAL.search, kinds))


def test_a_message_keeps_an_id_for_commands_and_a_users_own_words():
    said = "Ann's row 'a `b` (id 7)' lost its `key`; amend it (id claim:salt)."
    assert readable(said) == "Ann's row 'a `b` (id 7)' lost its “key”; amend it."
    assert readable(said, ids=True).endswith("its “key”; amend it (id claim:salt).")
    assert readable(f"No claim has the id 'claim:{'0' * 28}'.") == "No claim has that id."


def test_a_date_is_never_more_precise_than_it_was_given():
    given = ("1999", "1999-03", "1999-03-02", "1999-01-02", "1999-10")
    assert tuple(given_date(parse_time(each)) for each in given) == given
    assert given_date(parse_time("1999-01-01T09:00")) == "1999-01-01"
