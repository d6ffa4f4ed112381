"""Counts the instructions that real programs execute on qemu, as cg and `llc-22 -O2` compile them from the same IR.

The C library's instructions count too, so that a call to it is not free.
"""

import argparse
import statistics
from collections import Counter
from pathlib import Path

from harness import ROOT, attempt, described_machines
from harness.cache import compile_cached
from harness.commands import successful
from harness.machines import LinuxMachine
from harness.workloads import Workload, add_options, build, chosen_workloads, title_of

PLUGIN = ROOT / "tests" / "harness" / "count_instructions.c"


def count(machine: LinuxMachine, program: Path, workload: Workload) -> tuple[Counter[str], str]:
    """The instructions that each function executed, and the program's output."""
    plugin = compile_cached("count_instructions.so", ["gcc", "-O1", "-shared", "-fPIC"], [PLUGIN], [])
    outcome = successful(attempt(f"qemu-{machine.name}", "-L", f"/usr/{machine.triple}", "-plugin", plugin, program,
                                 *workload.arguments))
    functions: Counter[str] = Counter()
    for words in map(str.split, outcome.errors.splitlines()):
        if words[:1] == ["block"]:
            functions[words[4]] += int(words[2]) * int(words[3])
    return functions, outcome.output


def compare(machine: LinuxMachine, workload: Workload, function_count: int) -> float:
    (ours, our_output), (theirs, their_output) = (count(machine, program, workload)
                                                  for program in build(machine, workload.program))
    if our_output != their_output:
        raise SystemExit(f"the two builds of {workload.name} print different results")
    ratio = ours.total() / theirs.total()
    print(f"{title_of(workload):28}{ours.total() / 1e6:10.1f}{theirs.total() / 1e6:10.1f}{ratio:10.3f}", flush=True)
    for name, _ in (ours - theirs).most_common(function_count):
        print(f"  {name[:25]:26}{ours[name] / 1e6:10.1f}{theirs[name] / 1e6:10.1f}")
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--functions", type=int, default=0, metavar="N", help="show the N functions that lose most")
    add_options(parser)
    options = parser.parse_args()
    for machine in described_machines():
        if isinstance(machine, LinuxMachine):
            print(f"\nMillions of instructions on {machine.name}\n{'':28}{'cg':>10}{'llc':>10}{'cg / llc':>10}")
            ratios = [compare(machine, workload, options.functions)
                      for workload in chosen_workloads(machine, options, scale=1)]
            print(f"{'geometric mean':48}{statistics.geometric_mean(ratios):10.3f}")


if __name__ == "__main__":
    main()
