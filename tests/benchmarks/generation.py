"""Times `tdc NAME.td -o gen/`, into an empty folder, beside `llvm-tblgen-22 -gen-dag-isel` on LLVM's MSP430.

That is read from the source tree given by --llvm-tree or LLVM_TREE. Without a tree, the peer gets a toy of a few
instructions, which is less work than any real target. Last comes the tutorial's way from an edit to a running program.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from harness import ROOT, built, described_machines, run
from harness.commands import Word
from harness.timing import timed
from language.oracle import INSTALLED, PEER, target_arguments


def peer_target(tree: Path | None) -> tuple[str, list[Word]]:
    if not tree:
        return "a toy", ["-I", INSTALLED, ROOT / "tests/lint/llvm_toy.td"]
    return "MSP430", target_arguments(tree, "MSP430")


def seconds_of(command: list[Word]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return timed(lambda: run(*command, "-o", f"{folder}/output"))[0]


def seconds_to_a_result() -> float:
    command = ["env", "CG_CLANG=clang-22", str(built("tdc")), "wren.td", "--cg", "main.c", "crc_step.c", "--run"]
    return timed(lambda: run(*command, cwd=ROOT / "docs" / "tutorial"))[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--llvm-tree", type=Path, default=os.environ.get("LLVM_TREE"))
    options = parser.parse_args()
    target, words = peer_target(options.llvm_tree)
    commands: dict[str, list[Word]] = {f"peer on {target}": [PEER, "-gen-dag-isel", *words]}
    commands |= {machine.name: [built("tdc"), machine.description] for machine in described_machines()}
    rounds = [[seconds_of(command) for command in commands.values()] for _ in range(options.rounds)]
    medians = [statistics.median(times) for times in zip(*rounds)]
    print(f"\nGenerating a back end, median of {options.rounds}\n{'':20}{'processor ms':>14}{'ratio':>7}")
    for name, seconds in zip(commands, medians):
        print(f"{name:20}{seconds * 1000:14.0f}{medians[0] / seconds:7.1f}")
    seconds = statistics.median(seconds_to_a_result() for _ in range(options.rounds))
    print(f"{'wren --cg --run':20}{seconds * 1000:14.0f}{medians[0] / seconds:7.1f}")


if __name__ == "__main__":
    main()
