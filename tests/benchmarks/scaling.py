"""Compiles descriptions and functions that are large in one respect, at one size and at ten times that.

In step is a growth of 10.
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import RISCV64, ROOT, Machine, built, described_machines
from harness.shapes import SHAPES, shape_module
from harness.timing import Usage, measure, median_usage

# Both modules hold as many copies of the function as give the smaller so many lines, which the clock can time.
LINES = 50_000
PATTERNS = 2_000
REGISTERS = 300


def usage_of(machine: Machine, text: str, folder: Path, rounds: int) -> Usage:
    module = folder / "shape.ll"
    module.write_text(text, encoding="ascii")
    return median_usage([measure(machine.cg, module, "-o", folder / "shape.s") for _ in range(rounds)])


def machine_with_patterns(count: int, folder: Path) -> Path:
    description = folder / "patterns.td"
    description.write_text(f'''include "{RISCV64.description}"
        foreach n = 1...{count} in def : Pat<(xor (add GPR:$a, GPR:$b), !shl(n, 12)), (XOR (ADD $a, $b), (LUI n))>;
        ''', encoding="utf-8")
    return description


def machine_with_registers(count: int, folder: Path, with_parts: bool) -> Path:
    description = folder / "crowd.td"
    description.write_text(f"""defvar COUNT = {count};
        {"#define WITH_PARTS" if with_parts else ""}
        include "{ROOT / "tests/benchmarks/registers.td"}"
        """, encoding="utf-8")
    return description


def print_heading(title: str) -> None:
    print(f"\n{title:16}{'size':>8}{'s':>8}{'at 10x':>8}{'growth':>8}{'MiB':>8}{'at 10x':>8}{'growth':>8}")


def print_growth(name: str, size: int, small: Usage, large: Usage) -> None:
    print(f"{name:16}{size:8}{small.seconds:8.3f}{large.seconds:8.3f}{large.seconds / small.seconds:8.1f}"
          f"{small.megabytes:8.0f}{large.megabytes:8.0f}{large.megabytes / small.megabytes:8.1f}", flush=True)


def print_growth_of_tdc(name: str, size: int, describe: Callable[[int], Path], action: list[str], rounds: int) -> None:
    print_growth(name, size, *(median_usage([measure(built("tdc"), description, *action) for _ in range(rounds)])
                               for description in map(describe, (size, size * 10))))


def measure_tdc(folder: Path, rounds: int) -> None:
    for action in (["-o", f"{folder}/gen/"], ["--lint"]):
        print_heading(f"tdc {action[0]}")
        if action[0] == "-o":
            print_growth_of_tdc("patterns", PATTERNS, partial(machine_with_patterns, folder=folder), action, rounds)
        for name, with_parts in (("registers", False), ("with parts", True)):
            print_growth_of_tdc(name, REGISTERS, partial(machine_with_registers, folder=folder, with_parts=with_parts),
                                action, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        measure_tdc(Path(folder), rounds)
        for machine in (machine for machine in described_machines() if machine.hosted):
            print_heading(machine.name)
            for shape, size in SHAPES.items():
                copies = LINES // shape_module(shape, size).count("\n") + 1
                print_growth(shape.__name__, size, *(
                    usage_of(machine, shape_module(shape, n, copies), Path(folder), rounds) for n in (size, size * 10)))


if __name__ == "__main__":
    main()
