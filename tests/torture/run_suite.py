"""Runs GCC's gcc.c-torture/execute on a machine's judge, or on our simulator if it has none."""

import argparse
import os
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from itertools import product

from harness import BUILD, described_machines
from torture.suite import Test, all_tests
from torture.verdicts import LEFT_ASIDE, PASSED, REFUSED, WRONG, Verdict, verdict_on

LEVELS = ["-O0", "-O2", "-Oz"]


def print_summary(machine: str, verdicts: list[Verdict]) -> None:
    print(f"\n{machine}, {len(verdicts)} runs:")
    for kind in PASSED, LEFT_ASIDE, REFUSED, WRONG:
        reasons = Counter(verdict.reason for verdict in verdicts if verdict.kind == kind)
        print(f"{reasons.total():6} {kind}")
        for reason, count in reasons.most_common():
            if reason:
                print(f"{count:12} {reason}")


def main() -> int:
    machines = {machine.name: machine for machine in described_machines()}
    parser = argparse.ArgumentParser(prog="./dev torture", description=__doc__)
    parser.add_argument("machine", choices=machines)
    parser.add_argument("patterns", nargs="*", metavar="PATTERN", help="names of tests, such as 'va-arg-*' or 'ieee/*'")
    parser.add_argument("-O", dest="levels", action="append", choices=list("0123sz"), help="this level, not the usual")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_intermixed_args()
    machine, folder = machines[options.machine], BUILD / "torture" / options.machine
    for pattern in options.patterns:
        if not any(fnmatch(test.name, pattern) for test in all_tests()):
            parser.error(f"no test is named {pattern}")
    tests = [test for test in all_tests() if any(fnmatch(test.name, each) for each in options.patterns or ["*"])]
    runs = list(product(tests, [f"-O{level}" for level in options.levels] if options.levels else LEVELS))

    def judge(run: tuple[Test, str]) -> Verdict:
        test, level = run
        files = folder / f"{test.name}{level}"
        verdict = verdict_on(test, machine, level, files)
        if verdict.kind == WRONG:
            print(f"{WRONG} {test.name} {level}: {verdict.reason}\n{test.source}\n{verdict.details[-1500:]}\n",
                  flush=True)
        else:
            shutil.rmtree(files, ignore_errors=True)
        return verdict

    if not machine.judged:
        print(f"{machine.name} has no judge in this run, so only our simulator runs its code")
    folder.mkdir(parents=True, exist_ok=True)
    verdicts = []
    with open(folder / "verdicts.txt", "w", buffering=1, encoding="utf-8") as log:
        with ThreadPoolExecutor(options.jobs) as pool:
            for (test, level), verdict in zip(runs, pool.map(judge, runs)):
                print(test.name, level, verdict.kind, verdict.reason, sep="\t", file=log)
                verdicts.append(verdict)
    print_summary(machine.name, verdicts)
    print(f"Each verdict is in {log.name}.")
    return int(any(verdict.kind == WRONG for verdict in verdicts))


if __name__ == "__main__":
    sys.exit(main())
