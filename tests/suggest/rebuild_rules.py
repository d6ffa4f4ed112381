#!/usr/bin/env python3
"""Removes every Pat that only combines integer instructions from a machine, and lets --suggest write them again.

Each machine must then be complete, within two minutes. The test programs must be right, and their code at most 1.05
times as large as with the shipped rules. The descriptions stay in rebuilt_rules/ of the build folder.
"""

import argparse
import resource
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.flash_size import CHIPS
from harness import BUILD, ROOT, Machine, Outcome, attempt, build_cg, built, run, run_native
from harness.elf import sections_of
from suggest.stripping import strip

MOST_SECONDS, MOST_GROWTH = 120, 1.05
LEVELS = ["-O2", "-Os"]


@dataclass(frozen=True)
class Rebuilt:
    description: Path
    removed: int
    suggested: int
    seconds: float
    findings: str


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def rebuild(machine: Machine, folder: Path, *options: str) -> Rebuilt:
    description, removed = strip(machine, folder / machine.name)
    start = processor_seconds()
    rules = run(built("tdc"), description, "--suggest", "--proof-cache", "", *options)
    seconds = processor_seconds() - start
    with description.open("a", encoding="utf-8") as file:
        file.write(rules)
    findings = attempt(built("tdc"), description, "--lint").errors
    return Rebuilt(description, removed, rules.count("def : Pat<"), seconds, findings)


def programs_of(machine: Machine) -> list[Path]:
    kinds = ["small"] if machine.small else ["small", "freestanding"]
    return [source for kind in kinds for source in sorted((ROOT / "tests/programs" / kind).glob("*.c"))]


def expected(source: Path) -> Outcome:
    return run_native(source, compiler="clang-22")


def code_bytes(machine: Machine, cg: Path, module: Path, folder: Path) -> int:
    assembly = folder / f"{module.stem}.s"
    run(cg, module, "-o", assembly)
    run(*CHIPS[machine.name].assembler, assembly, "-o", assembly.with_suffix(".o"))
    return sum(section.size for section in sections_of(assembly.with_suffix(".o")) if section.is_code)


def growth(machine: Machine, cg: Path, shipped: Path, sources: list[Path], level: str, folder: Path) -> float:
    modules = [machine.ir(source, level) for source in sources]
    new, old = (sum(code_bytes(machine, each, module, folder) for module in modules) for each in (cg, shipped))
    return new / old


def wrong_programs(machine: Machine, cg: Path, sources: list[Path], level: str) -> list[str]:
    return [f"{source.stem} {level}" for source in sources
            if machine.simulate(machine.ir(source, level), *machine.support_library(), cg=cg) != expected(source)]


def check(machine: Machine) -> bool:
    folder = BUILD / "rebuilt_rules" / machine.name
    shutil.rmtree(folder, ignore_errors=True)
    rebuilt = rebuild(machine, folder)
    print(f"{machine.name:10}{rebuilt.removed:8}{rebuilt.suggested:10}{rebuilt.seconds:9.1f}", end="", flush=True)
    cg, shipped = build_cg(rebuilt.description, folder / "new"), build_cg(machine.description, folder / "old")
    ratios = [growth(machine, cg, shipped, programs_of(machine), level, folder) for level in LEVELS]
    print("".join(f"{ratio:8.3f}" for ratio in ratios), flush=True)
    faults = [f"{name} is wrong" for level in LEVELS
              for name in wrong_programs(machine, cg, programs_of(machine), level)]
    faults += [rebuilt.findings] if rebuilt.findings else []
    faults += ["it took too long"] if rebuilt.seconds > MOST_SECONDS else []
    faults += ["the code has grown too much"] if max(ratios) > MOST_GROWTH else []
    print(*faults, sep="\n", end="\n" if faults else "")
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("machines", nargs="*", default=["riscv32", "riscv64", "msp430", "avr"], help=", ".join(CHIPS))
    names = parser.parse_args().machines
    if unknown := set(names) - set(CHIPS):
        parser.error(f"there is no assembler to measure {', '.join(sorted(unknown))} with")
    print(f"{'':10}{'Removed':>8}{'Suggested':>10}{'Seconds':>9}", *(f"{level:>7}" for level in LEVELS))
    results = [check(CHIPS[name].machine) for name in names]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
