"""Small pieces of English for messages."""

# As much as a figure has room for.
LABEL_LENGTH = 40


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun, such as "1 claim" or "1,200 claims"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def clipped(text: str, length: int = LABEL_LENGTH) -> str:
    """The text on one line of at most `length` characters, ending in "…" if it was cut."""
    line = " ".join(text.split(maxsplit=length))
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"
