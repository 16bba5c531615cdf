"""Identifiers, studies, works and notices. Everything here is invented."""

import pytest

from graph_kb import Actor
from tests.counting.reports import lines, prose, reasons, report
from tests.samples import action, add, cite, claim, document, evidence, refused, sources, standings

DOI = "10.5555/kelp.1"
CONTRIBUTOR = Actor("contributor")
ASSISTANT = Actor("assistant", "ai")


def notice(id, kind="retraction", **fields):
    return {"type": "notice", "id": id, "kind": kind, "identifiers": [DOI], **fields}


def test_one_doi_sent_twice_is_one_line_until_it_is_corrected(kb):
    add(kb, claim(), report("a", uri=f"https://doi.org/{DOI}"))
    add(kb, report("b", identifiers=[DOI.upper()]))
    assert lines(kb) == (1, 1)
    assert kb.record("a").copies == ["b"]
    assert f"the DOI {DOI}" in {o.label for o in kb.explain("c").support.linchpins}
    kb.amend("a", "A slip.", remove=[DOI], identifiers=["10.5555/kelp.2"])
    assert (lines(kb), kb.verify(history=True).sound) == ((2, 2), True)


@pytest.mark.parametrize("shared", [{"identifiers": ["PMID: 99900001"]}, {"text": prose(1, 100)}])
def test_a_reprint_carries_the_authors_of_an_original_that_arrives_later(kb, shared):
    add(kb, claim(), sources("fox"), report("other", "fox"), report("reprint", **shared))
    assert lines(kb) == (2, 2)
    add(kb, document("original", "fox", **shared))
    assert lines(kb) == (1, 1)
    kb.retract("original", "A duplicate.")
    assert lines(kb) == (1, 1)
    kb.retract("fox", "Fraud.")
    assert (set(standings(kb).values()), kb.verify(history=True).sound) == ({"RETRACTED"}, True)


@pytest.mark.parametrize("shared", [{"uri": "https://example.org/"}, {"text": "Page not found"}])
def test_an_address_or_a_short_text_is_shared_and_pools_nothing(local_kb, shared):
    add(local_kb, claim(), report("a", **shared), report("b", **shared))
    assert lines(local_kb) == (1, 1)
    local_kb.retract("by-a", "Fraud.")
    assert standings(local_kb) == {"e-a": "RETRACTED", "e-b": "COUNTED"}


def test_sources_are_joined_through_one_that_is_not_cited(kb):
    orcid, email = "0000-0000-0000-0116", "desk@example.org"
    add(kb, claim(), sources("a", identifiers=[orcid]), sources("b", identifiers=[email]))
    add(kb, report("d1", "a"), report("d2", "b"))
    add(kb, sources("both", identifiers=[f"https://orcid.org/{orcid}", email.upper()]))
    assert (lines(kb), kb.verify(history=True).sound) == ((1, 1), True)


def test_a_study_and_a_context_are_compared_in_one_form(local_kb):
    add(local_kb, claim(), report("a", studies=["NCT09990001", "Harbour II"]))
    add(local_kb, report("b", context="nct 09990001"))
    assert reasons(local_kb) == ["Shares the study NCT09990001 with “Note e-a”."]
    add(local_kb, report("d", studies=["harbour  ii"]))
    assert lines(local_kb) == (2, 2)


def test_what_is_no_identifier_is_refused(local_kb):
    (finding,) = refused(local_kb, document("d", identifiers=["12345"]))
    assert "pmid:123456" in finding.message


def test_redacting_a_copy_erases_its_keys_and_the_past_still_verifies(kb, tmp_path):
    add(kb, claim(), sources("fox"), report("other", "fox"), report("reprint", uri=DOI))
    add(kb, document("original", "fox", identifiers=[DOI], text=prose(1, 50)))
    removal = kb.amend("original", "A slip.", remove=[DOI])
    assert [change.after.support.independent for change in removal.changes] == [2]
    assert kb._context().view.fingerprints(["original"])
    kb.redact("original", "Private.")
    assert kb._context().view.fingerprints(["original"]) == {}
    assert (kb.record("original").record.identifiers, kb.verify(history=True).sound) == ((), True)
    kb.backup(tmp_path / "backup.jsonl")
    with type(kb)() as copy:
        copy.restore(tmp_path / "backup.jsonl")
        assert (lines(copy), copy.verify(history=True).sound) == ((2, 2), True)


def test_a_paper_meets_a_notice_that_came_before_it(kb):
    add(kb, notice("gone", issued_at="2010-02-06"), notice("worry", "concern"))
    add(kb, claim(), report("a", uri=f"doi:{DOI}"))
    assert reasons(kb) == ["Its publisher retracted the work on 2010-02-06."]
    add(kb, notice("too-early", "reinstatement", issued_at="2009"))
    assert lines(kb) == (0, 0)
    add(kb, notice("back", "reinstatement", issued_at="2011"))
    assert lines(kb) == (1, 1)
    kb.retract("back", "A slip.")
    assert (lines(kb), kb.verify(history=True).sound) == ((0, 0), True)


def test_a_proposal_withdraws_and_joins_nothing_until_it_is_accepted(kb):
    add(kb, claim(), report("a", uri=DOI), report("b"))
    theirs = kb.acting_as(CONTRIBUTOR)
    assert [f.code for f in refused(theirs, notice("gone"))] == ["FORBIDDEN"]
    add(theirs, notice("gone", proposed=True))
    (parent,) = theirs.amend("e-b", "It copies.", parents=["e-a"], proposed=True).actions
    assert (lines(kb), len(kb.lineage("e-b"))) == ((1, 2), 0)
    assert (kb.record(parent).pending, kb.record(parent).retracted) == (True, False)
    assert [each.id for each in kb.record("e-a").notices] == ["gone"]
    kb.accept(parent, "So it does.")
    assert (lines(kb), len(kb.lineage("e-b"))) == ((0, 1), 1)
    kb.accept("gone", "Checked.")
    assert (lines(kb), kb.verify(history=True).sound) == ((0, 0), True)


def test_a_source_that_only_an_ai_named_attributes_nothing(local_kb):
    add(
        local_kb,
        claim("c", "The wall leans."),
        sources("ann"),
        document("d", text="The wall leans."),
    )
    quoted = evidence("e", "ann", quote="wall leans", document="d")
    add(local_kb.acting_as(ASSISTANT), quoted, cite("e"))
    assert reasons(local_kb) == ["It has only sources that an AI named."]
    local_kb.amend("d", "It is hers.", sources=["ann"])
    assert lines(local_kb) == (1, 1)
    assert local_kb.explain("c").support.witness[0].written_by_ai


def test_a_transfer_says_that_an_ai_wrote_a_record(local_kb):
    add(local_kb, claim(), report("a"), action("transfer", target="e-a", written_by_ai=True))
    assert standings(local_kb) == {"e-a": "AI_OUTPUT"}


def test_an_undated_report_does_not_make_old_ones_look_fresh(local_kb):
    add(local_kb, claim())
    assert local_kb.claim("c").support_date == "none"
    add(local_kb, report("undated"))
    assert local_kb.claim("c").support_date == "recorded"
    add(local_kb, report("old", published_at="1994"))
    found = local_kb.claim("c")
    assert (found.support_date, found.last_supported_at.year) == ("stated", 1994)


def test_an_undated_observation_refreshes_a_claim_and_a_row_does_not(local_kb, tmp_path):
    add(local_kb, claim(kind="status"), report("old", published_at="1994"), report("undated"))
    (sheet := tmp_path / "rows.csv").write_text("claim,stance,source,text\nc,supports,Bo,Open\n")
    local_kb.import_files(sheet)
    assert (local_kb.claim("c").support.reports, local_kb.claim("c").epistemic_state) == (
        3,
        "stale",
    )
    add(local_kb, sources("ann"), evidence("seen", "ann"), cite("seen"))
    found = local_kb.claim("c")
    assert (found.epistemic_state, found.support_date) == ("corroborated", "recorded")
