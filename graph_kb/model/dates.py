"""Reads dates as people type them. It never guesses which number is the month."""

import calendar
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta

from graph_kb.model.scalars import parse_time
from graph_kb.text.lexicon import MONTHS

_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_CLOCK = re.compile(
    r"(?:,? (?:at )?|t)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?)?$"
)
_NUMERIC = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
_FRACTION = re.compile(r":\d\d[.,]\d")
_TICK = timedelta(microseconds=1)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def month_named(word: str) -> int | None:
    word = word.lower().rstrip(".")
    months = enumerate(MONTHS, 1)
    return next((n for n, name in months if len(word) >= 3 and name.startswith(word)), None)


def order_shown_by(dates: Iterable[str]) -> str | None:
    """ "dmy" or "mdy", if a column's dates show one order and not the other."""
    shown = set()
    for match in filter(None, (_NUMERIC.match(date.strip()) for date in dates)):
        if max(int(match[1]), int(match[3])) > 12:
            shown.add("dmy" if int(match[1]) > 12 else "mdy")
    return shown.pop() if len(shown) == 1 else None


def read_date(cell: str, order: str | None = None) -> datetime:
    """The date in a cell. Raises a ValueError that says how to fix it."""
    cell = " ".join(cell.split())
    with suppress(ValueError):
        return parse_time(cell.removesuffix(".0"))
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", cell):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(cell) * 86_400))
    text, since_midnight = _without_clock(_WEEKDAY.sub("", cell.lower()))
    if numeric := _NUMERIC.fullmatch(text):
        first, second = int(numeric[1]), int(numeric[3])
        if order is None and first != second and max(first, second) <= 12 and numeric[2] != ".":
            raise ValueError(
                f"{cell!r} may have the day or the month first; "
                "say which with --date-order dmy or --date-order mdy"
            )
        month_first = order == "mdy" if order else second > 12
        day, month = (second, first) if month_first else (first, second)
        parts = _year(numeric[4]), month, day
    else:
        parts = _spelt_out(text)
    try:
        return datetime(*parts, tzinfo=UTC) + since_midnight
    except (ValueError, OverflowError):
        raise ValueError(f"{cell[:60]!r} is not a date; write it like 2024-03-09") from None


def read_period(text: str) -> tuple[datetime, datetime]:
    """The first and last instant of a written year, month, week, day, minute or second."""
    start = read_date(text)
    words = re.findall(r"\d+|[a-z]{3,}", text.lower())
    if clock := _CLOCK.search(" ".join(text.lower().split())):
        length = _TICK if _FRACTION.search(text) else timedelta(seconds=1 if clock[3] else 60)
    elif start.time() != time() or re.search(r"\d[Tt]\d", text):
        length = _TICK
    elif len(words) == 1 and len(words[0]) == 4:
        length = timedelta(365 + calendar.isleap(start.year))
    elif week := re.fullmatch(r"\d{4}-?W\d\d(-?\d)?", text):
        length = timedelta(1 if week[1] else 7)
    elif len(words) == 2 and start.day == 1:
        length = timedelta(calendar.monthrange(start.year, start.month)[1])
    else:
        length = timedelta(1)
    return start, start + (length - _TICK)


def lenient_date(*parts: object) -> datetime | None:
    """As much of a year, month and day as is valid: a bibliography's year may be "in press"."""
    words = re.findall(r"\d+|[a-z]+", " ".join(str(p) for p in parts if p is not None).lower())
    years = [at for at, word in enumerate(words) if re.fullmatch(r"[12]\d{3}", word)]
    if not years:
        return None
    year, before, rest = int(words[years[0]]), words[: years[0]], words[years[0] + 1 :]
    numbers = list(filter(str.isdecimal, before))
    if named := next(filter(month_named, before), None):
        rest = [named, *numbers]
    elif numbers:
        rest = []  # Either may be the month, and what follows the year is a time.
    month, day = (int(w[:4]) if w.isdecimal() else month_named(w) or 0 for w in [*rest, "", ""][:2])
    if not 1 <= month <= 12:
        month = day = 1
    return datetime(
        year, month, day if 1 <= day <= calendar.monthrange(year, month)[1] else 1, tzinfo=UTC
    )


def _without_clock(text: str) -> tuple[str, timedelta]:
    clock = _CLOCK.search(text)
    if not clock or int(clock[1]) > 23 or int(clock[2]) > 59:
        return text, timedelta()
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    local = timedelta(hours=hour, minutes=int(clock[2]), seconds=int(clock[3] or 0))
    zone = timedelta(hours=int(clock[6] or 0), minutes=int(clock[7] or 0))
    return text[: clock.start()], local + zone if clock[5] == "-" else local - zone


def _year(digits: str) -> int:
    """Two digits are read as spreadsheets read them: 30 is 1930, and 29 is 2029."""
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 30 else 1900)


def _spelt_out(text: str) -> tuple[int, int, int]:
    """Year, month and day, or zeros."""
    words = re.findall(r"\d{1,5}|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b| of\b", "", text))
    numbers = [word for word in words if word.isdecimal()]
    months = [month_named(word) or 0 for word in words if not word.isdecimal()]
    years = [word for word in numbers if len(word) == 4]
    if len(months) == 1 and len(numbers) == 2 and not years and len(numbers[1]) == 2:
        return _year(numbers[1]), months[0], int(numbers[0])
    rest = [*months, *(int(word) for word in numbers if len(word) != 4)]
    if len(years) != 1 or len(months) > 1 or len(rest) not in (1, 2):
        return 0, 0, 0
    if not months and len(rest) == 2 and numbers[0] != years[0]:
        return 0, 0, 0
    return int(years[0]), rest[0], rest[1] if len(rest) == 2 else 1
