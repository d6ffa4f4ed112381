"""Compiles Duktape with each generated compiler and with llc-22, in turns, and compares the medians."""

import argparse
import tempfile
from pathlib import Path

from harness import Machine, described_machines, installed
from harness.commands import Word
from harness.styles import DUKTAPE, ir_in_style
from harness.timing import measure, median_usage


def compare(machine: Machine, count: int, output: Path) -> None:
    module = ir_in_style(machine, installed(DUKTAPE), "-O2")
    llc = ["llc-22", "-relocation-model=pic"]
    commands: list[list[Word]] = [[machine.cg], [machine.cg, "--jobs=2"], [*llc, "-O2"], [*llc, "-O0"]]
    rounds = [[measure(*command, module, "-o", output) for command in commands] for _ in range(count)]
    own, two_jobs, peer, quick_peer = map(median_usage, zip(*rounds))
    print(f"{machine.name:10}{own.seconds:8.3f}{peer.seconds:8.2f}{peer.seconds / own.seconds:7.1f}"
          f"{quick_peer.seconds:8.2f}{quick_peer.seconds / own.seconds:7.1f}"
          f"{two_jobs.elapsed:10.3f}{peer.elapsed / two_jobs.elapsed:7.1f}"
          f"{own.megabytes:10.0f}{two_jobs.megabytes:10.0f}{peer.megabytes:10.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    print(f"\nDuktape, median of {rounds}; processor time and peak memory, but two jobs are timed by the clock")
    print(f"{'':10}{'cg s':>8}{'llc -O2':>8}{'ratio':>7}{'llc -O0':>8}{'ratio':>7}{'2 jobs s':>10}{'ratio':>7}"
          f"{'cg MiB':>10}{'2 jobs':>10}{'llc MiB':>10}")
    with tempfile.TemporaryDirectory() as folder:
        for machine in described_machines():
            if machine.hosted:
                compare(machine, rounds, Path(folder, "duktape.s"))


if __name__ == "__main__":
    main()
