"""The processor time of whole commands on the demo's sample, which is nearly all start-up.

python benchmarks/start_up.py [--rounds 9] [GRAPH_KB ...]

Give the `graph-kb` of several installations to compare them. Each gets a store of its own.
"""

import argparse
import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import medians

COMMANDS = {
    "--help": ["--help"],
    "claims": ["claims"],
    "show": ["show", "claim:seaweed"],
    "query": ["query", "{ claims(first: 10) { nodes { id text } } }"],
}
SAMPLE = Path(__file__).parents[1] / "api" / "graph_kb_api" / "demo"


def seconds(program, arguments, folder):
    # An installed program has its bytecode, so the first round writes it and is not counted.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [program, *arguments], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=[Path(sys.executable).with_name("graph-kb")])
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folders = {
            Path(p).absolute(): Path(scratch, str(n)) for n, p in enumerate(options.programs)
        }
        for program, folder in folders.items():
            folder.mkdir()
            seconds(program, ["import", *sorted(SAMPLE.glob("invented-[12]-*.jsonl"))], folder)
        print("command", *folders, sep="\t")
        for name, arguments in COMMANDS.items():
            rounds = [
                [seconds(program, arguments, folder) for program, folder in folders.items()]
                for _ in range(options.rounds + 1)
            ]
            print(name, *(f"{each:.2f} s" for each in medians(rounds[1:])), sep="\t")


if __name__ == "__main__":
    main()
