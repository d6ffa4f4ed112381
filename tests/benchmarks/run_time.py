"""Times real programs, compiled from the same IR by the x86-64 compiler and by `llc-22 -O2`."""

import argparse
import statistics
from functools import partial

from harness import X86_64, run
from harness.timing import timed
from harness.workloads import Workload, add_options, build, chosen_workloads, title_of


def compare(workload: Workload, rounds: int) -> float:
    """Runs the two builds in turns, and gives the ratio of their median processor times."""
    runs = [[timed(partial(run, program, *workload.arguments)) for program in build(X86_64, workload.program)]
            for _ in range(rounds)]
    if len({output for pair in runs for _, output in pair}) != 1:
        raise SystemExit(f"the two builds of {workload.name} print different results")
    ours, theirs = (statistics.median(seconds for seconds, _ in column) for column in zip(*runs))
    print(f"{title_of(workload):28}{ours * 1000:10.0f}{theirs * 1000:10.0f}{ours / theirs:10.2f}", flush=True)
    return float(ours / theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    add_options(parser)
    options = parser.parse_args()
    print(f"\nRun time on x86-64, median of {options.rounds}\n{'':28}{'cg ms':>10}{'llc ms':>10}{'cg / llc':>10}")
    ratios = [compare(workload, options.rounds) for workload in chosen_workloads(X86_64, options, scale=10)]
    print(f"{'geometric mean':48}{statistics.geometric_mean(ratios):10.2f}")


if __name__ == "__main__":
    main()
