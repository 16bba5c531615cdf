"""An action that is sent again under its idempotency key answers as it did the first time."""

from graph_kb.control.idempotency import idempotent
from tests.api.support import bearer, token_for
from tests.samples import add, cite, claim, evidence, sources

ANSWER = """{
  ... on Refused { findings { message } }
  ... on ActionAccepted {
    revision actionIds
    changes { nodes {
      changedFields verdictBefore { summary status } verdictAfter { summary status }
      before { support { citations { nodes { standing } } } }
      after { support { citations { nodes { standing } } } }
    } }
    impact { withdrawnCount taintedCount changes { nodes { verdictAfter { summary } } } }
  }
}"""
ACTIONS = [
    # A redaction changes how the past reads, so it comes first.
    'redact(ids: ["secret"]',
    'challenge(claim: "c"',
    'retract(ids: ["ann", "e3"]',
    'reinstate(ids: ["ann", "e3"]',
    'sameOrigin(members: ["ann", "bo"]',
    'amend(target: "e3", changes: {sources: ["bo"]}',
    'contradict(claim: "c", other: "d"',
    'transition(claim: "d", status: REJECTED',
    "setPolicy(values: {promote_at: 1}",
]


def test_a_retry_gets_the_first_answer_whatever_was_written_since(kb, api):
    lines = [evidence(f"e{n}", by) for n, by in enumerate(["ann", "bo", "cy"], 1)]
    echo = evidence("echo", parents="e1")
    add(kb, sources("ann bo cy"), lines, echo, claim(), claim("d"), cite("e1 e2 e3 echo"))
    add(kb, evidence("secret", "cy"), claim("z"), cite("secret", "z"))
    token = token_for(kb)

    def send(key, action):
        query = f'mutation {{ done: {action}, reason: "A test.") {ANSWER} }}'
        headers = {"Idempotency-Key": str(key), **bearer(token)}
        return api.http.post("/graphql", json={"query": query}, headers=headers).json()

    first = [send(*each) for each in enumerate(ACTIONS)]
    done = [answer["data"]["done"] for answer in first]
    assert [each.get("revision") for each in done] == list(range(3, len(ACTIONS) + 3))
    assert (done[2]["impact"]["withdrawnCount"], done[2]["impact"]["taintedCount"]) == (2, 1)
    for (key, action), answer in zip(enumerate(ACTIONS), first, strict=True):
        assert send(key, action) == answer, action
    assert kb.revision == len(ACTIONS) + 2


def test_an_id_under_a_key_says_nothing_of_the_reason(local_kb):
    add(local_kb, claim())

    def ids(*reasons):
        with idempotent("ann", "key"):
            return [local_kb.challenge("c", each, dry_run=True).actions[0] for each in reasons]

    first, second = ids("A secret.", "Another.")
    assert (ids("A guess."), first != second) == ([first], True)
