"""An "as of" that a person typed, which may be a revision's number or a time."""

import re

_NUMBER = re.compile("[0-9]{1,18}")
_YEARS = range(1900, 3000)


class AsOfText(str):
    """Typed text such as "12" or "2024-03-09". In Python's own API, a `str` is always a time."""

    __slots__ = ()

    def meaning(self, newest_revision: int) -> int | str:
        """The revision or time that it names. Digits are a year only if no revision has them."""
        text = self.strip()
        if not _NUMBER.fullmatch(text):
            return text
        number = int(text)
        return str(number) if number > newest_revision and number in _YEARS else number
