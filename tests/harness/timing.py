"""For benchmarks."""

import resource
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from harness.commands import CommandFailed, Word, attempt

Result = TypeVar("Result")


def timed(action: Callable[[], Result]) -> tuple[float, Result]:
    """The processor time, user and system, of the programs that `action` runs; and its result."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = action()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, result


@dataclass(frozen=True)
class Usage:
    seconds: float  # of processor time
    megabytes: float  # at the peak
    elapsed: float  # seconds by the clock


def measure(*command: Word) -> Usage:
    """GNU time gives the memory, since a child of Python starts with Python's peak. Its clock is too coarse."""
    start = time.perf_counter()
    seconds, outcome = timed(lambda: attempt("/usr/bin/time", "-f", "%M", *command))
    if outcome.status != 0:
        raise CommandFailed(f"{outcome.command}\n{outcome.errors}")
    return Usage(seconds, int(outcome.errors.splitlines()[-1]) / 1024, time.perf_counter() - start)


def median_usage(usages: Sequence[Usage]) -> Usage:
    return Usage(statistics.median(usage.seconds for usage in usages),
                 statistics.median(usage.megabytes for usage in usages),
                 statistics.median(usage.elapsed for usage in usages))
