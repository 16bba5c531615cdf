"""Several processes on one store."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from graph_kb import KnowledgeBase
from tests.store.support import cite, claim, evidence, source

# Writes each line that it is sent as a batch, and answers with the codes of its findings.
WRITER = """
import json, sys
from graph_kb import KnowledgeBase
from graph_kb import RefusedError
with KnowledgeBase(sys.argv[1]) as kb:
    for line in sys.stdin:
        try:
            report = kb.add(json.loads(line))
        except RefusedError as refusal:
            report = refusal.report
        print(json.dumps([finding.code for finding in report.findings]), flush=True)
"""


def start_writer(location):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    return subprocess.Popen([sys.executable, "-c", WRITER, location], **pipes)


def test_of_two_processes_racing_for_one_id_exactly_one_wins(location):
    winners = {}
    with ExitStack() as stack:
        # Neither finds a store there, so they race to set it up as well.
        rivals = {name: stack.enter_context(start_writer(location)) for name in ("Ann", "Bob")}
        for round in range(20):
            for name, process in rivals.items():
                print(json.dumps([source(f"s{round}", name=name)]), file=process.stdin)
            codes = {name: json.loads(each.stdout.readline()) for name, each in rivals.items()}
            assert sorted(codes.values()) == [[], ["IDENTITY_CONFLICT"]]
            winners[f"s{round}"] = min(codes, key=codes.get)
    with KnowledgeBase(location) as kb:
        assert {id: each.record.name for id, each in kb.records(winners).items()} == winners
        assert (kb.revision, kb.verify(history=True).findings) == (20, ())


def test_a_reader_never_sees_half_a_revision(store, location):
    size, rounds = 100, 8

    def keep_writing():
        with start_writer(location) as writer:
            for round in range(rounds):
                ids = [f"e{round}.{n}" for n in range(size)]
                batch = [claim("c"), *map(evidence, ids), *(cite(id, "c") for id in ids)]
                print(json.dumps(batch), file=writer.stdin)
                assert json.loads(writer.stdout.readline()) == []

    with ThreadPoolExecutor(1) as pool:
        writing, finished = pool.submit(keep_writing), False
        while not finished:
            finished = writing.done()
            if head := store.log.head():
                view = store.view(head.number)
                assert view.count(["citation"]) == size * head.number
                assert view.verdicts(["c"])["c"].support.citations == size * head.number
                assert len(view.edges(["c"], ["SUPPORTS"], "in")) == size * head.number
        writing.result()
    assert head.number == rounds


def test_threads_share_a_store(kb):
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(lambda n: kb.add([source(f"s{n}")]), range(16)))
    assert sorted(report.revision for report in reports) == list(range(1, 17))
    assert kb.verify(history=True).sound
