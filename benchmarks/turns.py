"""What a turn, and a claim remembered from it, cost as an invented conversation grows.

uv run python -m benchmarks.turns [--turns 100 1000 10000]
"""

import argparse
import statistics
import time

from graph_kb import Actor, KnowledgeBase

ROUNDS = 5


def processor_ms(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return (time.process_time() - start) * 1000, result


def filler(number):
    return {
        "type": "document",
        "id": f"turn-{number}",
        "turn_of": "chat",
        "sources": ["helper" if number % 2 else "ana"],
        "text": f"Crate {number} holds rope. It was seen near the old harbour on day {number}.",
    }


def measure(turns):
    with KnowledgeBase() as kb:
        assistant = kb.acting_as(Actor("helper", "ai"))
        people = [{"type": "source", "id": "ana"}, {"type": "source", "id": "helper", "kind": "ai"}]
        kb.add([*people, {"type": "document", "id": "chat"}, *map(filler, range(turns))])
        appending, remembering = [], []
        for colour in ("red", "green", "blue", "white", "black", "grey")[: ROUNDS + 1]:
            said = f"The {colour} gate is locked."
            spent, turn = processor_ms(kb.add_turn, "chat", "ana", "person", said)
            appending.append(spent)
            remembering.append(processor_ms(assistant.remember, said, said, turn.id)[0])
        # The first round loads modules.
        return statistics.median(appending[1:]), statistics.median(remembering[1:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, nargs="+", default=[100, 1_000, 10_000])
    print("| turns | `add_turn` | `remember` |\n|---|---|---|")
    for turns in parser.parse_args().turns:
        print("| {:,} | {:.0f} ms | {:,.0f} ms |".format(turns, *measure(turns)))


if __name__ == "__main__":
    main()
