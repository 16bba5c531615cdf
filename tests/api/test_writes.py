import pytest

from tests.api.support import Api, codes
from tests.samples import add, cite, claim, evidence, sources

SUBMIT = """mutation($batch: BatchInput!, $dry: Boolean! = false) {
  submit(batch: $batch, dryRun: $dry) { __typename
    ... on WriteReport { revision findings { code severity record location } }
    ... on BatchAccepted { inserted unchanged } } }"""


def test_a_typed_batch_stores_what_its_json_lines_would(kb, api):
    unit = {"kind": "page", "label": "1", "start": 0, "end": 5}
    derivation = {"algorithm": {"name": "sum", "version": "1"}, "parents": ["e"]}
    document = {"id": "d", "text": "Hello", "units": [unit]}
    batch = {
        "sources": [{"id": "s", "kind": "AI", "attributes": {"someKey": 1}}],
        "documents": [{**document, "publishedAt": "2020"}],
        "evidence": [{"id": "e", "text": "x"}, {"id": "f", "text": "y", "derivation": derivation}],
        "claims": [{"id": "c", "text": "So.", "confidence": 1}],
        "citations": [{"evidence": "e", "claim": "c", "stance": "REFUTES"}],
        "references": [{"citing": "d", "cited": "d2"}],
        "records": [{"type": "document", "id": "d2"}],
    }
    assert api.data(SUBMIT, batch=batch, dry=True)["submit"]["inserted"] == 8
    assert kb.revision == 0
    assert api.data(SUBMIT, batch=batch)["submit"]["revision"] == 1
    lines = [
        {"type": "source", "id": "s", "kind": "ai", "attributes": {"someKey": 1}},
        {"type": "document", **document, "published_at": "2020"},
        {"type": "evidence", "id": "f", "text": "y", "derivation": derivation},
        {"type": "claim", "id": "c", "text": "So.", "confidence": 1},
        {"type": "citation", "evidence": "e", "claim": "c", "stance": "refutes"},
    ]
    report = api.send(lines).json()
    assert (report["inserted"], report["unchanged"]) == (0, 5)


def test_a_refusal_is_a_typed_result(kb, api):
    batch = {"claims": [{"id": "a", "text": "Fine."}, {"id": "b", "text": " "}], "records": [7]}
    result = api.data(SUBMIT, batch=batch)["submit"]
    assert result["__typename"] == "Refused"
    assert [tuple(finding.values()) for finding in result["findings"]] == [
        ("INVALID_RECORD", "ERROR", "b", "claims:2"),
        ("INVALID_RECORD", "ERROR", None, "records:1"),
    ]
    assert kb.revision == 0


@pytest.mark.parametrize("dry", [True, False])
def test_a_retraction_reports_what_falls(kb, api, dry):
    add(kb, sources("a"), claim(), evidence("e", "a"), evidence("f", parents="e"), cite("f"))
    result = api.data(
        """mutation($dry: Boolean!) { retract(ids: ["a"], reason: "Made up.", dryRun: $dry) {
          ... on ActionAccepted { impact { taintedCount } changes { nodes {
            before { support { citations { nodes { standing } } } }
            after { support { citations { nodes { standing } } } } } } } } }""",
        dry=dry,
    )["retract"]
    (change,) = result["changes"]["nodes"]
    standings = [side["support"]["citations"]["nodes"][0]["standing"] for side in change.values()]
    assert (result["impact"], standings) == ({"taintedCount": 1}, ["COUNTED", "TAINTED"])
    assert kb.revision == (1 if dry else 2)


def test_a_dry_run_never_passes_the_present_off_as_the_outcome(kb, api):
    add(kb, claim())
    query = """mutation { challenge(claim: "c", reason: "No.", dryRun: true) {
        ... on ActionAccepted { changes { nodes { after { FIELDS } } } } } }"""
    changes = api.data(query.replace("FIELDS", "status"))["challenge"]["changes"]["nodes"]
    assert changes == [{"after": {"status": "DISPUTED"}}]
    assert codes(api.ask(query.replace("FIELDS", "reasons { status }"))) == ["BAD_REQUEST"]


def test_an_error_in_one_write_does_not_hide_another(scratch):
    add(scratch, claim())
    response = Api(scratch).ask("""mutation {
        challenge(claim: "c", reason: "No.") { ... on WriteReport { revision } }
        setPolicy(values: 3, reason: "Wrong.") { __typename } }""")
    assert response["data"] == {"challenge": {"revision": 2}, "setPolicy": None}


def test_import_answers_with_the_report(kb, api):
    assert api.send([claim()], options="?dry_run=true").json()["dry_run"] is True
    assert kb.revision == 0
    assert api.send([claim()]).json().items() >= {"accepted": True, "revision": 1}.items()
    refused = api.send([claim("d"), evidence("e", parents="gone")])
    assert refused.status_code == 422
    assert [(f["code"], f["location"]) for f in refused.json()["findings"]] == [
        ("MISSING_PARENT", "line:2")
    ]


@pytest.mark.parametrize("options", ["?dryrun=true", "?dry_run=yes", "?dry_run=1&dry_run=0"])
def test_a_misspelt_dry_run_writes_nothing(scratch, options):
    assert Api(scratch).send([claim()], options=options).status_code == 400
    assert scratch.revision == 0
