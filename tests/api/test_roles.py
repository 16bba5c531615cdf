"""Every write, against every role, through every route."""

import json

import pytest
from starlette.websockets import WebSocketDisconnect

from tests.api.support import Api, bearer, codes, over_socket, token_for
from tests.effort import slow
from tests.samples import action, add, cite, claim, document, evidence, flat, sources

CALLERS = {
    "reader": ("reader", "human"),
    "contributor": ("contributor", "human"),
    "curator": ("curator", "human"),
    "admin": ("admin", "human"),
    "service": ("admin", "service"),
    "ai": ("admin", "ai"),
    "revoked": ("admin", "human"),
}
ADMINS = {"admin", "service", "ai"}
CURATORS = ADMINS | {"curator"}
CONTRIBUTORS = CURATORS | {"contributor"}
HUMAN_CURATORS = {"curator", "admin"}


def batch(fields):
    return f"submit(batch: {{{fields}}})"


def act(name, arguments):
    return f'{name}({arguments}, reason: "A test.")'


# Who may write it, its record, and its mutation. `~` stands for the caller, who has own targets.
WRITES = {
    "source": (CONTRIBUTORS, sources("~new")[0], batch('sources: [{id: "~new"}]')),
    "system of record": (
        CURATORS,
        sources("~ledger", tier="system_of_record")[0],
        batch('sources: [{id: "~ledger", tier: SYSTEM_OF_RECORD}]'),
    ),
    "document": (CONTRIBUTORS, document("~doc"), batch('documents: [{id: "~doc"}]')),
    "evidence": (CONTRIBUTORS, evidence("~note"), batch('evidence: [{id: "~note", text: "x"}]')),
    "claim": (CONTRIBUTORS, claim("~said"), batch('claims: [{id: "~said", text: "So ~."}]')),
    "citation": (
        CONTRIBUTORS,
        cite("~e", "~c")[0],
        batch('citations: [{evidence: "~e", claim: "~c", stance: SUPPORTS}]'),
    ),
    "reference": (
        CONTRIBUTORS,
        {"type": "reference", "citing": "~p", "cited": "~q"},
        batch('references: [{citing: "~p", cited: "~q"}]'),
    ),
    "challenge": (
        CONTRIBUTORS | {"reader"},
        action("challenge", "~1", claim="~c"),
        act("challenge", 'claim: "~c"'),
    ),
    "contradiction": (
        CONTRIBUTORS,
        action("contradiction", "~2", claims=["~c", "~d"]),
        act("contradict", 'claim: "~c", other: "~d"'),
    ),
    "confirm": (HUMAN_CURATORS, action("confirm", "~3", claim="~c"), act("confirm", 'claim: "~c"')),
    "review": (
        HUMAN_CURATORS,
        action("review", "~4", claim="~c", coherence="coherent"),
        act("review", 'claim: "~c", coherence: COHERENT'),
    ),
    "transition": (
        CURATORS,
        action("transition", "~5", claim="~c", status="active"),
        act("transition", 'claim: "~c", status: ACTIVE'),
    ),
    "same_origin": (
        CURATORS,
        action("same_origin", "~6", members=["~p", "~q"]),
        act("sameOrigin", 'members: ["~p", "~q"]'),
    ),
    "amend": (
        CURATORS,
        action("amend", "~7", target="~p", title="T"),
        act("amend", 'target: "~p", changes: {title: "T"}'),
    ),
    "retract": (CURATORS, action("retract", "~8", target="~e"), act("retract", 'ids: ["~e"]')),
    "reinstate": (
        CURATORS,
        action("reinstate", "~9", target="~e"),
        act("reinstate", 'ids: ["~e"]'),
    ),
    "redact": (ADMINS, action("redact", "~10", target="~e"), act("redact", 'ids: ["~e"]')),
    "policy": (
        ADMINS,
        action("policy", "~11", values={"max_parents": 9}),
        act("setPolicy", "values: {max_parents: 9}"),
    ),
}
FORM_KEY = "0" * 32
FORM_ACTIONS = ("challenge", "confirm", "review", "retract")


def mutation_of(field):
    return f"mutation {{ it: {field} {{ __typename ... on Refused {{ forbidden }} }} }}"


def is_denied(response):
    if codes(response):
        return codes(response) == ["UNAUTHENTICATED"]
    return response["data"]["it"].get("forbidden", False)


def by_mutation(api, token, record, field):
    return is_denied(api.ask(mutation_of(field), token))


def by_json_batch(api, token, record, field):
    query = mutation_of("submit(batch: {records: [$r]})").replace("{", "($r: JSON!) {", 1)
    return is_denied(api.ask(query, token, r=record))


def by_import(api, token, record, field):
    return api.send([record], token).status_code in (401, 403)


def by_socket(api, token, record, field):
    try:
        with api.socket(token) as socket:
            return is_denied(over_socket(socket, mutation_of(field)))
    except WebSocketDisconnect as closed:
        return closed.code == 4403


def post_form(api, token, path, fields, **options):
    headers = {"Cookie": f"graph_kb_form_key={FORM_KEY}", **bearer(token)}
    return api.http.post(path, data={"form_key": FORM_KEY, **fields}, headers=headers, **options)


def by_upload(api, token, record, field):
    files = {"files": ("new.jsonl", json.dumps(record))}
    response = post_form(api, token, "/upload", {"step": "commit"}, files=files)
    return response.status_code in (401, 403)


def by_form(api, token, record, field):
    target = record.get("claim") or record["target"]
    fields = {"action": record["type"], "target": target, "reason": "x", "coherence": "coherent"}
    return post_form(api, token, "/act", fields).status_code in (401, 403)


def by_console(api, token, record, field):
    response = post_form(api, token, "/console", {"query": mutation_of(field)})
    # The answer follows the editor, and the schema's reference is left out of it.
    answer = response.text.replace("&#34;", '"').replace("&quot;", '"')
    return response.status_code == 401 or any(
        sign in answer for sign in ('"forbidden": true', '"UNAUTHENTICATED"')
    )


@pytest.mark.parametrize(
    "route",
    [by_mutation, by_import, by_form, *slow(by_json_batch, by_socket, by_upload, by_console)],
)
def test_each_write_takes_its_role(kb, route):
    tokens = {name: token_for(kb, *who, name=name) for name, who in CALLERS.items()}
    kb.revoke_token(kb.authenticate(tokens["revoked"]).id)
    tokens["anonymous"] = None
    targets = flat(claim("~c"), claim("~d"), evidence("~e"), document("~p"), document("~q"))
    add(kb, [json.loads(json.dumps(targets).replace("~", name)) for name in tokens])
    api, revision = Api(kb, public_read=True), kb.revision
    with api.http:
        for write in FORM_ACTIONS if route is by_form else WRITES:
            allowed, *forms = WRITES[write]
            for name, token in tokens.items():
                denied = route(api, token, *json.loads(json.dumps(forms).replace("~", name)))
                assert denied == (name not in allowed), (write, name)
                revision += not denied
                assert kb.revision == revision, (write, name)
                assert denied or kb.revisions([revision])[revision].actor.name == name


def test_maintenance_takes_a_curator(kb):
    api = Api(kb)
    for role, denied in (("contributor", True), ("curator", False)):
        assert is_denied(api.ask(mutation_of("maintain"), token_for(kb, role))) == denied


@pytest.mark.parametrize(("kind", "lines"), [("human", 2), ("ai", 0)])
def test_an_ai_that_invents_two_people_gets_no_corroboration(kb, api, kind, lines):
    records = flat(sources("a b"), claim(), evidence("x", "a"), evidence("y", "b"), cite("x y"))
    assert api.send(records, token_for(kb, "admin", kind)).status_code == 200
    assert kb.claim("c").support.independent == lines


def test_a_record_cannot_name_its_actor(kb, api):
    assert api.send([claim(actor="admin")], token_for(kb, "contributor")).status_code == 422
