"""How well the sources that news articles name are found, against PolNeAR's annotations.

    python -m benchmarks.attributions DATA [--verbose]

DATA holds attributions/*.txt and *.ann: PolNeAR's development part, with the first annotation of
each article by file name. Sorted by name, every second article is in the test half. `--verbose`
lists the mistakes in the other half only.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from graph_kb.text.attributions import attributions_in
from graph_kb.text.quotes import Span

# PolNeAR marks who speaks, and none of what these cues find, such as the outlet that was told.
NOT_SPEAKERS = {"was told", "dateline", "link", "journal", "own reporting"}
_WORD = re.compile(r"[A-Za-z]{2,}")


@dataclass
class Score:
    speakers: int = 0
    others: int = 0
    others_marked: int = 0
    named: int = 0
    wrong: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)

    @property
    def precision(self) -> float:
        return 1 - len(self.wrong) / self.speakers

    @property
    def precision_of_all(self) -> float:
        right = self.speakers - len(self.wrong) + self.others_marked
        return right / (self.speakers + self.others)

    @property
    def recall(self) -> float:
        return 1 - len(self.missed) / self.named


def halves(data: Path) -> dict[str, list[Path]]:
    articles = sorted((data / "attributions").glob("*.txt"))
    return {"development": articles[::2], "test": articles[1::2]}


def sources_of(article: Path) -> set[Span]:
    """The spans marked as sources, by the first annotator if there were several."""
    marks = min(article.parent.glob(f"{article.stem}_*.ann")).read_text(encoding="utf-8")
    offsets = re.findall(r"(?m)^T\d+\tSource (\d+) (?:[\d; ]* )?(\d+)\t", marks)
    return {(int(start), int(end)) for start, end in offsets}


def score(articles: Sequence[Path]) -> Score:
    texts = {article: article.read_bytes().decode() for article in articles}
    uses = Counter(word for text in texts.values() for word in _WORD.findall(text))
    proper = {word for word in uses if uses[word] > uses[word.lower()]}
    result = Score()
    for article, text in texts.items():
        sources, reached = sources_of(article), set()
        for found in attributions_in(text):
            marked = {span for span in sources if span[0] < found.end and found.start < span[1]}
            if found.cue in NOT_SPEAKERS:
                result.others += 1
                result.others_marked += bool(marked)
                continue
            result.speakers += 1
            reached |= marked
            if not marked:
                result.wrong.append(f"{found.cue}: {_shown(text, found.start, found.end)}")
        named = {span for span in sources if proper & set(_WORD.findall(text[slice(*span)]))}
        result.named += len(named)
        result.missed += [_shown(text, *span) for span in sorted(named - reached)]
    return result


def _shown(text: str, start: int, end: int) -> str:
    before, after = text[max(start - 40, 0) : start], text[end : end + 40]
    return " ".join(f"{before}[{text[start:end]}]{after}".split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    for half, articles in halves(arguments.data).items():
        if not articles:
            parser.error(f"{arguments.data / 'attributions'} does not hold PolNeAR's articles")
        result = score(articles)
        print(f"{half}: {len(articles)} articles")
        print(f"  precision: {result.precision:.3f} of {result.speakers} speakers")
        print(f"  with the {result.others} other finds: {result.precision_of_all:.3f}")
        print(f"  recall: {result.recall:.3f} of {result.named} named sources")
        if arguments.verbose and half == "development":
            print(*(f"  wrong, {each}" for each in result.wrong), sep="\n")
            print(*(f"  missed: {each}" for each in result.missed), sep="\n")


if __name__ == "__main__":
    main()
