"""Hours, days, weeks, months and years, in UTC, and which of them suits some dates."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto


class Scale(StrEnum):
    """The length of a timeline's periods, in UTC. A week starts on Monday."""

    HOUR = auto()
    DAY = auto()
    WEEK = auto()
    MONTH = auto()
    YEAR = auto()

    def number(self, time: datetime) -> int:
        """The number of the period that holds a time. The next period has the next number."""
        if self is Scale.YEAR:
            return time.year
        if self is Scale.MONTH:
            return time.year * 12 + time.month - 1
        return (time - _FIRST_MONDAY) // _LENGTHS[self]

    def start(self, number: int) -> datetime:
        """When the period with this number begins."""
        if self is Scale.YEAR:
            return datetime(number, 1, 1, tzinfo=UTC)
        if self is Scale.MONTH:
            return datetime(number // 12, number % 12 + 1, 1, tzinfo=UTC)
        return _FIRST_MONDAY + number * _LENGTHS[self]

    def label(self, time: datetime) -> str:
        """The name of the period that holds a time, such as "2014-10" or "2014-10-22 14:00"."""
        start = self.start(self.number(time))
        day = start.date().isoformat()
        return {
            Scale.HOUR: f"{day} {start:%H}:00",
            Scale.DAY: day,
            Scale.WEEK: f"the week of {day}",
            Scale.MONTH: day[:7],
            Scale.YEAR: str(start.year),
        }[self]

    def is_too_fine_for(self, time: datetime) -> bool:
        """Whether a date seems to give only a longer period. Such a date is stored as its start."""
        longer = _NEXT_WRITTEN.get(self)
        return longer is not None and time == longer.start(longer.number(time))


_FIRST_MONDAY = datetime.min.replace(tzinfo=UTC)
_LENGTHS = {
    Scale.HOUR: timedelta(hours=1),
    Scale.DAY: timedelta(days=1),
    Scale.WEEK: timedelta(weeks=1),
}
# Nobody writes a date as a week.
_NEXT_WRITTEN = {
    Scale.HOUR: Scale.DAY,
    Scale.DAY: Scale.MONTH,
    Scale.WEEK: Scale.MONTH,
    Scale.MONTH: Scale.YEAR,
}
# The most periods that the bulk of the dates may span. Stragglers may stretch that a few times.
_MOST_PERIODS = {Scale.HOUR: 72, Scale.DAY: 60, Scale.WEEK: 30, Scale.MONTH: 23}
_STRETCH = 4


def scale_for(dates: Sequence[datetime]) -> Scale:
    """The finest scale that most of these sorted dates are given to, and that they fit in."""
    trimmed = len(dates) // 10
    for scale, most in _MOST_PERIODS.items():
        if 2 * sum(map(scale.is_too_fine_for, dates)) < len(dates):
            first, early, late, last = (
                scale.number(dates[n]) for n in (0, trimmed, -1 - trimmed, -1)
            )
            if late - early < most and last - first < _STRETCH * most:
                return scale
    return Scale.YEAR
