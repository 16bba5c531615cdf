"""What the formats share in which each line begins with a tag."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from graph_kb.files.formats.contents import FileContents
from graph_kb.files.formats.file import File

# A format is known by how a file starts, so that a text which quotes an entry stays a text.
OPENING = 1_000
# A terminal's colour codes; and, where a line starts, control codes and marks that have no width.
_UNSEEN = re.compile(
    "\x1b\\[[0-9;]*[mK]|^[\x01-\x08\x0b-\x1a\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+",
    re.M,
)


class Tags:
    """One entry's values, by tag. Each method takes tags with spaces between, the best first."""

    def __init__(self, values: Mapping[str, str | Sequence[str]]) -> None:
        lists = {tag: [v] if isinstance(v, str) else v for tag, v in values.items()}
        self._values = {tag: [v for v in each if v.strip()] for tag, each in lists.items()}

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Tags":
        values: dict[str, list[str]] = {}
        for tag, value in pairs:
            values.setdefault(tag, []).append(value)
        return cls(values)

    @staticmethod
    def pairs_in(tag: re.Pattern[str], lines: Iterable[str]) -> list[tuple[str, str]]:
        """Each tag that the pattern's group finds, with what follows it on one line."""
        _, *pieces = tag.split("\n".join(lines))
        values = (" ".join(piece.split()) for piece in pieces[1::2])
        return list(zip(pieces[::2], values, strict=True))

    def all(self, tags: str) -> list[str]:
        """The values of all these tags."""
        return [value for tag in tags.split() for value in self._values.get(tag, ())]

    def best(self, tags: str) -> list[str]:
        """The values of the first of these tags that has any."""
        return next(filter(None, map(self.all, tags.split())), [])

    def first(self, tags: str) -> str:
        for tag in tags.split():
            if values := self._values.get(tag):
                return values[0]
        return ""

    def text(self, tags: str) -> str:
        """A value that may run over several lines."""
        return " ".join(self.best(tags))


def tagged_text(file: File, length: int | None = None) -> str:
    """The text without unseen characters and fixed spaces, which would hide a tag and its line."""
    return _UNSEEN.sub("", file.text()[:length]).replace("\xa0", " ")


def entries_in(file: File, lines: list[str], *start: str) -> Iterator[tuple[str, list[str]]]:
    """Each entry's place and filled lines. An entry's first line begins with one of `start`."""
    starts = [at for at, line in enumerate(lines) if line.startswith(start)]
    for at, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield f"{file.name}:{at + 1}", [line for line in lines[at:end] if line.strip()]


def ends_mid_line(file: File) -> bool:
    return not file.text().endswith("\n")


def refuse_cut_off(contents: FileContents, place: str, lacking: str) -> None:
    """A cut entry may lack authors, and so would count as more independent than it is."""
    message = (
        f"The file seems cut off here: {lacking} is missing. Export or download it again; "
        "or, if nothing is lost, add that."
    )
    contents.refuse("INVALID_RECORD", message, place)


def check_start(contents: FileContents, file: File, text: str, start: str, end: str) -> None:
    """Refuse a file in which an entry is closed before any has begun."""
    if re.search(rf"(?m)^{end.strip()}\s*$", f"\n{text}".partition(f"\n{start}")[0]):
        refuse_cut_off(contents, f"{file.name}:1", f"the first entry's first line, `{start}`,")


def check_closed(contents: FileContents, place: str, closings: int, start: str, end: str) -> None:
    """Refuse an entry that has no closing line, or also has that of the next entry."""
    if not closings:
        refuse_cut_off(contents, place, f"this entry's last line, `{end}`,")
    elif closings > 1:
        message = f"The entry after this one has no `{start}` line; add it."
        contents.refuse("INVALID_RECORD", message, place)
