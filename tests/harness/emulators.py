"""simavr and sim65, which run a linked program and count its cycles."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from harness.cache import compile_cached
from harness.commands import CommandFailed, Outcome, OutOfTime, attempt

# About what either runs in a second. A limit in cycles stops a program at the same place on every run.
CYCLES_IN_A_SECOND = 50_000_000


@dataclass(frozen=True)
class TimedOutcome:
    outcome: Outcome
    cycles: int


def failure(outcome: Outcome) -> CommandFailed:
    kind = OutOfTime if "Maximum number of cycles" in outcome.errors else CommandFailed
    return kind(f"{outcome.command}\n{outcome.output[-1000:]}{outcome.errors}")


@cache
def simavr_runner() -> Path:
    return compile_cached("run_simavr", ["gcc", "-O2"], [Path(__file__).with_name("run_simavr.c")], ["-lsimavr"])


def time_on_simavr(program: Path, timeout: int = 120, any_stack: bool = False) -> TimedOutcome:
    """Runs an ELF file. run_simavr.c says how a program prints and ends. With `any_stack`, its stack pointer may point
    among its variables."""
    outcome = attempt(simavr_runner(), program, str(timeout * CYCLES_IN_A_SECOND), *["any-stack"] * any_stack,
                      timeout=4 * timeout)
    found = re.fullmatch(r"(\d+) cycles\n", outcome.errors)
    if not found:
        raise failure(outcome)
    return TimedOutcome(replace(outcome, errors=""), int(found[1]))


def run_on_sim65(program: Path, timeout: int = 120) -> Outcome:
    """Runs a file that starts with sim65's header, and that ends by jumping to $FFF9 with its status in A."""
    outcome = attempt("sim65", "-x", str(timeout * CYCLES_IN_A_SECOND), program, timeout=4 * timeout)
    if outcome.errors or outcome.status < 0:
        raise failure(outcome)
    return outcome


def time_on_sim65(program: Path, timeout: int = 120) -> TimedOutcome:
    """Takes two runs, since sim65 prints the count straight after the program's own output."""
    outcome = run_on_sim65(program, timeout)
    counted = attempt("sim65", "--cycles", program, timeout=4 * timeout).output
    return TimedOutcome(outcome, int(counted.removeprefix(outcome.output).split()[0]))
