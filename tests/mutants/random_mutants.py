"""Makes one-edit mutants of the shipped descriptions. If tdc is silent on one, its compiler must be right.

The test programs are the cheapest judge, so --lint and --test are asked only about a mutant that fails those.
"""

import argparse
import os
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import BUILD, ROOT, Machine, Outcome, attempt, built, described_machines, run_native
from harness.commands import OutOfTime
from harness.generators import build_with_runtime
from mutants.edits import Edit, edit_for
from torture.verdicts import listed_refusal

STOPPED, HARMLESS, LINTED, TESTED, ESCAPED = (
    "reported by -o", "right on the programs", "reported by --lint", "reported by --test", "ESCAPED")
STEP_LIMIT = "--step-limit=200000000"


@dataclass(frozen=True)
class Program:
    modules: list[Path]
    expected: Outcome


@dataclass(frozen=True)
class Fate:
    kind: str
    edit: Edit
    details: str = ""


@cache
def programs_for(machine: Machine) -> list[Program]:
    """Those that the machine itself runs rightly: a small one has no room for some."""
    folder = ROOT / "tests" / "programs"
    runs = [(source, level) for source in sorted(folder.glob("small/*.c")) for level in ("-O2", "-O0")]
    runs += [(source, "-O2") for source in sorted(folder.glob("freestanding/*.c")) if not machine.small]
    programs = []
    for source, level in runs:
        expected = run_native(source, compiler="clang-22")
        # Most programs need none of the support library, which takes longer to read than they do to run.
        for modules in [machine.ir(source, level)], [machine.ir(source, level), *machine.support_library()]:
            if attempt(machine.cg, *modules, "--run", STEP_LIMIT) == expected:
                programs.append(Program(modules, expected))
                break
    return programs


def failure_of(cg: Path, machine: Machine) -> str:
    for program in programs_for(machine):
        outcome = attempt(cg, *program.modules, "--check", "--run", STEP_LIMIT)
        if outcome != program.expected and "does not define this function" in outcome.errors:
            outcome = attempt(cg, program.modules[0], *machine.support_library(), "--check", "--run", STEP_LIMIT)
        if outcome != program.expected and not listed_refusal(outcome.errors):
            return f"{outcome.command}\n{outcome.errors or 'The result is wrong.'}"
    return ""


def is_silent(description: Path, *words: str | Path) -> bool:
    outcome = attempt("env", "CG_CLANG=clang-22", built("tdc"), description, *words, timeout=120)
    if outcome.status not in (0, 1) or "internal error" in outcome.errors:
        raise Crash(f"exit status {outcome.status}: {outcome.command}\n{outcome.errors[-1000:]}")
    return outcome.status == 0 and not outcome.errors


class Crash(Exception):
    pass


def judge(machine: Machine, edit: Edit, folder: Path) -> Fate:
    description, generated = folder / machine.description.name, folder / "gen"
    if not is_silent(description, "-o", generated):
        return Fate(STOPPED, edit)
    cg = build_with_runtime(generated / "machine.c", generated / "main.c", output=folder / "cg")
    failure = failure_of(cg, machine)
    if not failure:
        return Fate(HARMLESS, edit)
    if not is_silent(description, "--lint"):
        return Fate(LINTED, edit)
    return Fate(ESCAPED, edit, failure) if is_silent(description, "--test") else Fate(TESTED, edit)


def fate_of(seed: int) -> Fate:
    """The files of a mutant that escapes stay in the build folder."""
    machines = described_machines()
    machine, folder = machines[seed % len(machines)], BUILD / "mutants" / str(seed)
    edit = edit_for(seed, machine.description.parent)
    shutil.rmtree(folder, ignore_errors=True)
    machine.copy_description(folder)
    (folder / edit.file.name).write_text(edit.apply(), encoding="utf-8")
    try:
        fate = judge(machine, edit, folder)
    except (Crash, OutOfTime) as failure:
        fate = Fate(ESCAPED, edit, str(failure))
    if fate.kind != ESCAPED:
        shutil.rmtree(folder)
    return fate


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev mutants", description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for seed, fate in zip(seeds, pool.map(fate_of, seeds)):
            counts[fate.kind] += 1
            if fate.kind == ESCAPED:
                print(f"{ESCAPED} seed {seed}, {fate.edit}\n{fate.details.strip()}\n", flush=True)
    for kind in STOPPED, HARMLESS, LINTED, TESTED, ESCAPED:
        print(f"{counts[kind]:6} {kind}")
    return int(counts[ESCAPED] > 0)


if __name__ == "__main__":
    sys.exit(main())
