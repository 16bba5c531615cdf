"""Stopwatches."""

import statistics
import time


def timed(function, *arguments):
    """The seconds that a call takes, and its result."""
    start = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - start, result


def median_seconds(function, arguments):
    """One call for each argument."""
    return statistics.median(timed(function, argument)[0] for argument in arguments)


def medians(rounds):
    """Of each entrant, given every round's seconds in the same order."""
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]
