"""Compares the bytes of machine code that cg and `llc-22 -O2` make from the same IR."""

import argparse
import statistics
from collections.abc import Iterable
from pathlib import Path

from harness import BUILD, Machine, described_machines, run
from harness.real_programs import PACKAGED, modules_of, object_by_llc

FOLDER = BUILD / "code_size"
NAMES = ["duktape", "images", "resizing", "glyphs", "textures", "formatting", "maps", "hashing", "tdc", *PACKAGED]


def code_bytes(objects: Iterable[Path]) -> int:
    sections = (line.split() for line in run("llvm-size-22", "-A", *objects).splitlines())
    return sum(int(words[1]) for words in sections if words and words[0].startswith(".text"))


def our_object(machine: Machine, module: Path, name: str) -> Path:
    """Assembled by LLVM with the same features, so that both compilers' code is encoded and padded alike."""
    assembly = machine.compile(module, output=FOLDER / f"{machine.name}-{name}.s")
    run(*machine.clang(), "-c", assembly, "-o", assembly.with_suffix(".o"))
    return assembly.with_suffix(".o")


def compare(machine: Machine, program: str) -> float:
    modules = modules_of(machine, program)
    ours = code_bytes(our_object(machine, module, f"{program}-{number}") for number, module in enumerate(modules))
    theirs = code_bytes(map(object_by_llc, modules))
    print(f"{program:18}{ours:10}{theirs:10}{ours / theirs:10.2f}", flush=True)
    return ours / theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=NAMES, help="only these, such as duktape or images")
    programs = parser.parse_args().programs
    FOLDER.mkdir(parents=True, exist_ok=True)
    for machine in described_machines():
        if machine.hosted:
            print(f"\nBytes of code on {machine.name}\n{'':18}{'cg':>10}{'llc':>10}{'cg / llc':>10}")
            ratios = [compare(machine, program) for program in programs]
            print(f"{'geometric mean':38}{statistics.geometric_mean(ratios):10.2f}")


if __name__ == "__main__":
    main()
