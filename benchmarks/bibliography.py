"""The processor time and memory that it takes to import a RIS file, and cite it all on one claim.

uv run python -m benchmarks.bibliography [ENTRIES]
"""

import random
import sys
import tempfile
from pathlib import Path

from benchmarks.growth import run_in_own_process
from benchmarks.small_imports import person, word, written


def ris_lines(entries, seed=1):
    """Invented papers with abstracts. Each has 2 to 6 authors, who write two papers on average."""
    rng = random.Random(seed)
    vocabulary = [word(rng, rng.randint(1, 4)) for _ in range(20_000)]
    for number in range(entries):
        yield "TY  - JOUR"
        for each in rng.sample(range(2 * entries + 6), rng.randint(2, 6)):
            given, family = person(each).split()
            yield f"AU  - {family}, {given}"
        yield f"TI  - {' '.join(rng.choices(vocabulary, k=10)).capitalize()}"
        sentences = (" ".join(rng.choices(vocabulary, k=20)).capitalize() for _ in range(8))
        yield "AB  - " + " ".join(f"{each} (n = {rng.randint(9, 999)})." for each in sentences)
        yield f"JO  - Invented Letters {vocabulary[number % 200].title()}"
        yield f"PY  - {rng.randint(1995, 2024)}"
        yield f"VL  - {rng.randint(1, 80)}"
        yield f"SP  - {rng.randint(1, 900)}"
        yield f"DO  - 10.5555/invented.{number}"
        yield "ER  - "


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 20_000
    with tempfile.TemporaryDirectory() as folder:
        file = written(Path(folder, "library.ris"), ris_lines(count))
        cited = ["--claim", "The treatment works", "--set", "stance=supports"]
        seconds, memory = run_in_own_process("import", file, *cited, "--db", f"{folder}/kb.db")
    print(f"{count:,} RIS entries, cited: {seconds:.1f} s, {memory:.2f} GB")
