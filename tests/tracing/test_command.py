"""`rests-on`, and what `cite` and `amend` say of what a report rests on."""

import re
import shlex

import pytest

from graph_kb import Claim, Document, Source
from tests.tracing.stories import CLAIM, article, lines, story


@pytest.fixture
def run(cli, kb, location):
    story(kb)
    return lambda *arguments: cli(*arguments, "--db", location)


def untraced(kb):
    return "".join(each.id for each in kb.tracing("c").untraced)


def decided(kb):
    return {"".join(each.reports): list(each.labels) for each in kb.tracing("c").decisions}


def words(error):
    return " ".join(error.replace("│", " ").split())


def test_a_listed_proposal_is_accepted_and_undone_as_the_output_says(run, kb):
    listed = run("rests-on", CLAIM).out
    assert "For: 5 reports to trace" in listed
    assert "“Elm Courier first reported the plan.”" in listed
    key = re.search(r"3 of 5 name The Elm Courier.*--accept (\w+)", listed)[1]
    assert "It would trace 4 reports" in run("rests-on", "c", "--accept", key, "--dry-run").out
    assert lines(kb) == (1, 5)

    said = run("rests-on", "c", "--accept", key, "-r", "Read them.").out
    assert (lines(kb), untraced(kb)) == ((1, 2), "g")
    assert "The Elm Courier: 4 reports for, by local (--undo 6)" in run("rests-on", "c").out
    assert "list them again" in run("rests-on", "c", "--accept", key).err
    assert "3 of 5 name" in run("rests-on", "c", "--as-of", 5).out

    undo = shlex.split(re.search("“graph-kb (.*)”", said)[1])
    assert (run(*undo).status, lines(kb), decided(kb)) == (0, (1, 5), {})
    assert ("undone already" in run(*undo).out, kb.revision) == (True, 7)


def test_a_key_is_refused_once_its_proposal_has_other_reports(run, kb):
    key = run("rests-on", "c", "--json").json["proposals"][0]["key"]
    article(kb, "h", "The lido ends, according to The Elm Courier. So it goes.")
    assert (run("rests-on", "c", "--accept", key).status, decided(kb)) == (2, {})


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--accept 'elm courier'", {"abef": ["The Elm Courier"]}),
        ("--accept 'Elm Courier' --except f --report 'Story g'", {"abeg": ["The Elm Courier"]}),
        ("--accept 'Elm Courier' --name 'Ida Brandt'", {"abef": ["Ida Brandt"]}),
        ("--report a --report d:b --own", {"ab": ["own reporting"]}),
        ("--all supports --except a --name Reuters", {"befg": ["Reuters"]}),
        ("--report b --document 'Story a'", {"b": ["Story a"]}),
    ],
)
def test_choosing_reports_and_what_they_rest_on(run, kb, options, expected):
    article(kb, "x", "The baths stay open. Hurrah.", stance="refutes")
    outcome = run("rests-on", "c", *shlex.split(options), "--json").json
    assert decided(kb) == expected
    assert (outcome["report"]["revision"], len(outcome["actions"])) == (7, len(*expected))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "give a claim"),
        ("--own", "give a claim"),
        ("c --undo 1", "--undo alone"),
        ("--undo 1", "Revision 1 traced no report"),
        ("--undo 99", "Revision 99 traced no report"),
        ("nothing", "nothing"),
        ("c --own", "choose the reports"),
        ("c --report a", "say what they rest on"),
        ("c --report nothing --own", "nothing"),
        ("c --report a --except b --own", "b is not among"),
        ("c --all refutes --own", "No report is given"),
        ("c --accept Nobody", "No proposal has"),
        ("c --accept one --accept two --report g", "accept only one"),
        ("c --report a --name unknown", "names no source"),
        ("c --report a --name Facebook", "names no source"),
        ("c --report a --name 'own reporting'", "names no source"),
        ("c --report a --document nothing", "nothing"),
        ("c --report a --own --as-of 3", "are for listing"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(run, kb, options, cause):
    failed = run("rests-on", *shlex.split(options))
    assert (failed.status, kb.revision) == (2, 5)
    assert cause in words(failed.err)


def test_a_name_on_both_sides_needs_its_key(run, kb):
    article(kb, "x", "They stay open, according to The Elm Courier. Hurrah.", stance="refutes")
    assert "fits several" in run("rests-on", "c", "--accept", "The Elm Courier").err


def test_a_reports_text_cannot_steer_the_terminal(run, kb):
    article(kb, "h", "[red]It \x1b[2J ends, according to Oak Radio. Yes.", outlet="\x1b[1mLoud")
    listed = run("rests-on", "c", "--limit", 50).out
    assert ("[red]It" in listed, "\x1b" in listed) == (True, False)


def test_citing_offers_the_attribution_and_takes_it(cli, kb, location):
    text = "The baths will shut, according to The Elm Courier. Swimmers are sad."
    kb.add([Claim(id="c", text=CLAIM), Source(id="radio")])
    kb.add(Document(id="d", kind="news", sources=["radio"], text=text))
    cite = ("cite", "c", "d", 0, 50, "supports", "--db", location)
    (offered,) = cli(*cite, "--dry-run", "--json").json["attributions"]
    assert (offered["name"], offered["start"], offered["end"]) == ("The Elm Courier", 0, 50)
    assert "The Elm Courier: “The baths will shut" in cli(*cite).out
    assert "--rests-on" not in cli(*cite, "--rests-on", offered["name"]).out
    assert (list(decided(kb).values()), untraced(kb)) == ([["The Elm Courier"]], "")
    assert cli(*cite, "--json").json["attributions"] is None
    assert "--rests-on" not in cli("cite", "c", "d", 51, 68, "neutral", "--db", location).out
    cli("cite", "c", "d", 51, 68, "refutes", "--own", "--db", location)
    assert ["own reporting"] in decided(kb).values()


def test_amend_sets_what_a_record_rests_on_and_its_kind(run, kb):
    assert run("amend", "d:a", "--rests-on", "Ida Brandt", "-r", "Read it.").status == 0
    (mayor,) = kb.record("d:a").record.rests_on
    run("amend", "b", "--rests-on", mayor, "-r", "Read it.")
    run("amend", "d:e", "--kind", "dataset", "-r", "It is the council's own table.")
    assert (decided(kb), untraced(kb)) == ({"a": ["Ida Brandt"], "b": ["Ida Brandt"]}, "fg")
    run("amend", "b", "--remove", mayor, "-r", "Misread.")
    assert untraced(kb) == "bfg"
