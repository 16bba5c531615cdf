"""Helpers that time calls.

With `PROCESSOR_TIME=1` they count this process's processor time, which a busy machine changes
less. That leaves out the wait for a disk, and all that a server does.
"""

import os
import statistics
import time

CLOCK = time.process_time if os.environ.get("PROCESSOR_TIME") == "1" else time.perf_counter


def timed(function, *arguments, clock=CLOCK):
    """The seconds that a call takes, and its result."""
    start = clock()
    result = function(*arguments)
    return clock() - start, result


def median_seconds(function, arguments):
    """The median time of a call, made once for each argument."""
    return statistics.median(timed(function, argument)[0] for argument in arguments)


def medians(rounds):
    """The median time of each thing compared, given every round's times in the same order."""
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]
