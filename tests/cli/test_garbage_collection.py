"""Only short-lived bulk commands pause the garbage collector."""

import gc

from graph_kb import KnowledgeBase
from graph_kb_api.server import running


def test_a_bulk_command_pauses_the_collector_and_a_server_does_not(cli, local_kb, monkeypatch):
    seen, verify = [], KnowledgeBase.verify

    def noting_verify(*arguments, **options):
        seen.append(gc.isenabled())
        return verify(*arguments, **options)

    monkeypatch.setattr(KnowledgeBase, "verify", noting_verify)
    monkeypatch.setattr(running, "serve", lambda *_, **__: seen.append(gc.isenabled()))
    cli("verify", "--db", local_kb.location)
    cli("serve", "--db", local_kb.location)
    assert seen == [False, True]
    assert gc.isenabled()


def test_only_a_server_collects_as_often_as_usual(cli, local_kb, monkeypatch):
    usual, seen = gc.get_threshold(), []

    def note(*_, **__):
        seen.append((gc.isenabled(), gc.get_threshold() == usual))

    monkeypatch.setattr(KnowledgeBase, "tokens", note)
    monkeypatch.setattr(running, "serve", note)
    # As the process's entry point leaves it.
    gc.disable()
    try:
        cli("token", "list", "--json", "--db", local_kb.location)
        cli("serve", "--db", local_kb.location)
        note()
    finally:
        gc.enable()
    assert seen == [(True, False), (True, True), (False, True)]
