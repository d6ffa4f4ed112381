"""What delay slots cost on MIPS beside llc's code, and the cycles that scheduling and hardware loops save.

The programs are those of firmware/, from clang at -O2.

Instructions are counted on qemu, nops and library routines included. cg and llc get the same IR, of the program and
of the support library. llc knows only MIPS II, which waits for its loads, so ours is then compiled without the load
delay; and llc's check for a division by zero is off. Cycles are those that our simulator counts.
"""

import re
import statistics
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from harness import BLACKFIN, MIPS, Machine, attempt, run
from harness.commands import successful

PROGRAMS = sorted(Path(__file__).with_name("firmware").rglob("*.c"))
LLC = ["llc-22", "-O2", "-mcpu=mips2", "-mattr=+soft-float,+noabicalls", "-mno-check-zero-division",
       "-relocation-model=static", "-filetype=obj"]


def executed_on_qemu(program: Path) -> int:
    """qemu logs each block of code when it translates it, and again each time that it runs it."""
    log = program.with_suffix(".log")
    run("qemu-mipsel", "-d", "in_asm,exec,nochain", "-D", log, program)
    lengths: dict[int, int] = {}
    start, total = None, 0
    with log.open(encoding="ascii") as lines:
        for line in lines:
            if line.startswith("Trace"):
                total += lengths[int(line.split("/")[1], 16)]
            elif line.startswith("IN:"):
                start = None
            elif line.startswith("0x"):
                if start is None:
                    start = int(line.partition(":")[0], 16)
                    lengths[start] = 0
                lengths[start] += 1
    return total


def modules_of(machine: Machine, source: Path) -> list[Path]:
    return [machine.ir(source, "-O2"), *machine.support_library()]


def by_cg(source: Path, folder: Path) -> int:
    assembly = MIPS.compile(*modules_of(MIPS, source), output=folder / "ours.s",
                            options=["--only-reached", "--features=-load-delay"])
    return executed_on_qemu(MIPS.link(assembly, output=folder / "ours"))


def by_llc(source: Path, folder: Path) -> int:
    objects = []
    for module in modules_of(MIPS, source):
        objects.append(folder / f"{module.parent.parent.name}.o")
        if not objects[-1].exists():
            run(*LLC, module, "-o", objects[-1])
    return executed_on_qemu(MIPS.link(*objects, output=folder / "theirs"))


def cycles(machine: Machine, source: Path, *options: str) -> int:
    outcome = attempt(machine.cg, *modules_of(machine, source), "--check", "--summary", *options)
    successful(outcome)
    return int(re.findall(r"(\d+) +\(total\)", outcome.errors)[0])


def compare(title: str, headings: Sequence[str], ours: Callable[[Path], int], theirs: Callable[[Path], int]) -> None:
    print(f"\n{title}\n{'':16}{headings[0]:>12}{headings[1]:>12}{'ratio':>8}")
    ratios = []
    for source in PROGRAMS:
        first, second = ours(source), theirs(source)
        ratios.append(first / second)
        print(f"{source.stem:16}{first:12}{second:12}{ratios[-1]:8.3f}", flush=True)
    print(f"{'geometric mean':40}{statistics.geometric_mean(ratios):8.3f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare("Instructions executed on MIPS", ["cg", "llc"], lambda source: by_cg(source, Path(folder)),
                lambda source: by_llc(source, Path(folder)))
    compare("Cycles on MIPS I", ["scheduled", "in order"], lambda source: cycles(MIPS, source),
            lambda source: cycles(MIPS, source, "--features=+in-order"))
    compare("Cycles on Blackfin", ["with LSETUP", "without"], lambda source: cycles(BLACKFIN, source),
            lambda source: cycles(BLACKFIN, source, "--features=-hardware-loops"))


if __name__ == "__main__":
    main()
