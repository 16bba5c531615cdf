"""What an "as of" means: a revision's number, or the end of a written date or time."""

import re
from datetime import date, datetime

from graph_kb.model.dates import read_period
from graph_kb.model.scalars import parse_time

_NUMBER = re.compile("(revision +)?([0-9]{1,18})", re.IGNORECASE)
_YEARS = range(1900, 3000)


class AsOfText(str):
    """Typed text such as "12" or "2024-03-09". In Python's own API, a `str` is always a time."""

    __slots__ = ()

    def meaning(self, newest_revision: int) -> int | str:
        """The revision or time that it names. Digits are a year only if no revision has them."""
        text = self.strip()
        if not (typed := _NUMBER.fullmatch(text)):
            return text
        number = int(typed[2])
        is_year = not typed[1] and number > newest_revision and number in _YEARS
        return str(number) if is_year else number


def last_instant(when: date | str, now: datetime) -> datetime:
    """The end of a written year, month, day, minute or second; `now` if it is under way.

    A `datetime` is one instant. What is no time raises a ValueError or an OverflowError.
    """
    if isinstance(when, datetime):
        return parse_time(when)
    start, end = read_period(str(when).strip().removesuffix("UTC"))
    return now if start <= now <= end else end
