"""Compares cg with llc and avr-gcc on AVR, and with cc65 on the 6502, over the programs in firmware/.

cg and llc get the same IR, from clang at -Os. avr-gcc has -Os, and cc65 has -Oirs. The measures are:

  own code      bytes in the program's functions; on AVR also in its jump tables
  with helpers  also in the library routines that it needs: libgcc's and avr-libc's for all three on AVR, and on the
                6502 cc65's run-time library or our support library
  with data     also in its constants and its variables' first values, so that no table is free
  cycles        of the whole run, on simavr or sim65

No size counts start-up code. Each build must run rightly, but llc's is only marked if it does not. The assembly and
the IR stay in small_chips/ of the build folder.
"""

import argparse
import re
import shutil
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import AVR, BUILD, MOS6502, CommandFailed, Machine, Outcome, described_machines, run, run_native
from harness.emulators import TimedOutcome, time_on_sim65, time_on_simavr

PROGRAMS = Path(__file__).with_name("firmware")
FOLDER = BUILD / "small_chips"
MEASURES = ["own code", "with helpers", "with data", "cycles"]
SECONDS = 2
CLANG_OPTIONS = ["-Os"]
SUCCESS = Outcome(0, "")


@dataclass(frozen=True)
class Sizes:
    functions: dict[str, int]
    own_code: int
    with_helpers: int
    with_data: int


@dataclass(frozen=True)
class Result:
    sizes: Sizes
    cycles: int | None  # none if it does not run rightly

    @property
    def measures(self) -> list[int | None]:
        return [self.sizes.own_code, self.sizes.with_helpers, self.sizes.with_data, self.cycles]


def checked_cycles(timer: Callable[[Path, int], TimedOutcome], program: Path) -> int | None:
    try:
        timed = timer(program, SECONDS)
    except CommandFailed as failure:
        print(failure, file=sys.stderr)
        return None
    return timed.cycles if timed.outcome == SUCCESS else None


def distances(starts: dict[str, int], end: int) -> dict[str, int]:
    """The size of each function, if it reaches to the next."""
    names = sorted(starts, key=starts.__getitem__)
    return {name: following - starts[name] for name, following in zip(names, [*sorted(starts.values())[1:], end])}


def ir_of(machine: Machine, source: Path, assembly: Path) -> Path:
    return Path(shutil.copy(machine.ir(source, *CLANG_OPTIONS), assembly.with_name(f"{source.stem}.ll")))


def elf_bytes(file: Path, *prefixes: str) -> int:
    sections = (line.split() for line in run("avr-size", "-A", file).splitlines()[2:])
    return sum(int(words[1]) for words in sections if words and words[0].startswith(prefixes))


def measure_avr(assembly: Path) -> Result:
    code, bare = assembly.with_suffix(".o"), assembly.with_suffix(".bare")
    run(*AVR.gcc, "-c", assembly, "-o", code)
    run(*AVR.gcc, "-nostartfiles", "-Wl,--defsym=__do_copy_data=0,--defsym=__do_clear_bss=0", code, "-o", bare)
    symbols = re.findall(r"^\w+ (\w+) [TtW] (\S+)$", run("avr-nm", "--print-size", code), re.MULTILINE)
    sizes = Sizes({name: int(size, 16) for size, name in symbols}, elf_bytes(code, ".text", ".progmem"),
                  elf_bytes(bare, ".text"), elf_bytes(bare, ".text", ".data"))
    return Result(sizes, checked_cycles(time_on_simavr, AVR.link_for_chip(code, output=assembly.with_suffix(".elf"))))


def avr_by_cg(source: Path, assembly: Path) -> Result:
    return measure_avr(AVR.compile(ir_of(AVR, source, assembly), output=assembly))


def whole_avr_by_cg(source: Path, assembly: Path) -> Result:
    return measure_avr(AVR.compile(ir_of(AVR, source, assembly), output=assembly, options=["--only-reached"]))


def avr_by_llc(source: Path, assembly: Path) -> Result:
    run("llc-22", "-O2", "-mcpu=atmega328p", ir_of(AVR, source, assembly), "-o", assembly)
    return measure_avr(assembly)


def avr_by_gcc(source: Path, assembly: Path, *options: str) -> Result:
    run(*AVR.gcc, "-Os", "-ffreestanding", *options, "-S", source, "-o", assembly)
    return measure_avr(assembly)


def ld65_sizes(program: Path, code: Path, functions: list[str], start_up: str = "") -> Sizes:
    """Reads the map and the labels of a program. `functions` are those in the object file `code`."""
    modules, _, rest = Path(f"{program}.map").read_text(encoding="utf-8").partition("Segment list:")
    parts = [(module, segment, int(offset, 16), int(size, 16))
             for module, lines in re.findall(r"^(\S+):\n((?: .*\n)*)", modules, re.MULTILINE) if module != start_up
             for segment, offset, size in re.findall(r"(\w+) +Offs=(\w+) +Size=(\w+)", lines)]
    (offset, size), = [part[2:] for part in parts if part[:2] == (code.name, "CODE")]
    end = int(re.findall(r"^CODE +(\w+)", rest, re.MULTILINE)[0], 16) + offset + size
    labels = {name: int(address, 16)
              for address, name in re.findall(r"al (\w+) \.(\S+)", Path(f"{program}.labels").read_text("utf-8"))}
    sizes = distances({name: labels[name] for name in functions if name in labels}, end)
    return Sizes(sizes, size, sum(part[3] for part in parts if part[1] == "CODE"),
                 sum(part[3] for part in parts if part[1] not in ("BSS", "ZEROPAGE")))


def functions_in(module: Path) -> list[str]:
    names = re.findall(r"^define .*?@(\w+)\(", module.read_text(encoding="utf-8"), re.MULTILINE)
    return [MOS6502.symbol_prefix + name for name in names]


def mos6502_by_cg(source: Path, assembly: Path) -> Result:
    modules = [ir_of(MOS6502, source, assembly), *MOS6502.support_library()]
    MOS6502.compile(*modules, output=assembly, options=["--only-reached"])
    program = MOS6502.link(assembly, output=assembly.with_suffix(""))
    whole = ld65_sizes(program, Path(f"{program}-{assembly.stem}.o"),
                       [name for module in modules for name in functions_in(module)], f"{program.name}-start.o")
    helpers = sum(size for name, size in whole.functions.items() if name not in functions_in(modules[0]))
    functions = {name.removeprefix(MOS6502.symbol_prefix): size for name, size in whole.functions.items()}
    return Result(Sizes(functions, whole.own_code - helpers, whole.with_helpers, whole.with_data),
                  checked_cycles(time_on_sim65, program))


def mos6502_by_cc65(source: Path, assembly: Path) -> Result:
    code, program, bare = assembly.with_suffix(".o"), assembly.with_suffix(""), assembly.with_suffix(".bare")
    run("cc65", "-t", "sim6502", "-Oirs", "--add-source", source, "-o", assembly)
    run("ca65", "-g", assembly, "-o", code)
    run("ld65", "-t", "sim6502", "-o", program, code, "sim6502.lib")
    run("ld65", "-t", "none", "-D", "__STARTUP__=0", "-m", f"{bare}.map", "-Ln", f"{bare}.labels", "-o", bare, code,
        "sim6502.lib")
    whole = ld65_sizes(bare, code, re.findall(r"^\.proc\s+(\w+)", assembly.read_text(encoding="utf-8"), re.MULTILINE))
    functions = {name.removeprefix("_"): size for name, size in whole.functions.items()}
    return Result(Sizes(functions, whole.own_code, whole.with_helpers, whole.with_data),
                  checked_cycles(time_on_sim65, program))


COMPILERS: dict[Machine, dict[str, Callable[[Path, Path], Result]]] = {
    AVR: {"cg": avr_by_cg, "llc": avr_by_llc, "avr-gcc": avr_by_gcc},
    MOS6502: {"cg": mos6502_by_cg, "cc65": mos6502_by_cc65},
}
WHOLE_ON_AVR: dict[str, Callable[[Path, Path], Result]] = {
    "cg": whole_avr_by_cg, "avr-gcc": lambda source, assembly: avr_by_gcc(source, assembly, "-fwhole-program")}
Row = dict[str, Result]  # by compiler, without those that could not build the program


def build(machine: Machine, compilers: list[str], source: Path) -> Row:
    folder = FOLDER / machine.name
    folder.mkdir(parents=True, exist_ok=True)
    row = {}
    for compiler in compilers:
        try:
            row[compiler] = COMPILERS[machine][compiler](source, folder / f"{source.stem}-{compiler}.s")
        except CommandFailed as failure:
            print(f"{compiler} does not build {source.name}: {failure}", file=sys.stderr)
    return row


def print_table(title: str, compilers: list[str], rows: dict[str, dict[str, int | None]], means: bool = True) -> None:
    """The ratios are the first compiler's figure over each other's."""
    first, *peers = compilers
    print(f"\n{title:24}" + "".join(f"{name:>10}" for name in compilers)
          + "".join(f"{f'{first} / {peer}':>15}" for peer in peers))
    columns: dict[str, list[float]] = {peer: [] for peer in peers}
    for name, row in rows.items():
        line = f"{name:24}" + "".join(f"{row.get(compiler, '-') or 'wrong':>10}" for compiler in compilers)
        for peer in peers:
            ours, theirs = row.get(first), row.get(peer)
            columns[peer] += [ours / theirs] if ours and theirs else []
            line += f"{ours / theirs:15.2f}" if ours and theirs else f"{'-':>15}"
        print(line)
    if means:
        print(f"{'geometric mean':{24 + 10 * len(compilers)}}" + "".join(
            f"{statistics.geometric_mean(ratios):15.2f}" if ratios else f"{'-':>15}" for ratios in columns.values()))


def print_functions(title: str, compilers: list[str], row: Row) -> None:
    functions: dict[str, dict[str, int | None]] = {}
    for compiler, result in row.items():
        for name, size in result.sizes.functions.items():
            functions.setdefault(name, {})[compiler] = size
    print_table(title, compilers, dict(sorted(functions.items())), means=False)


def compare(machine: Machine, sources: list[Path], by_function: bool) -> list[str]:
    """Prints the machine's tables, and returns what went wrong."""
    compilers = [name for name in COMPILERS[machine] if name != "cg" or machine in described_machines()]
    rows = {source.stem: build(machine, compilers, source) for source in sources}
    for program, row in rows.items() if by_function else ():
        print_functions(f"{machine.name}, {program}", compilers, row)
    for index, measure in enumerate(MEASURES):
        print_table(f"{machine.name}, {measure}", compilers,
                    {program: {name: result.measures[index] for name, result in row.items()}
                     for program, row in rows.items()})
    return [f"{compiler}'s build of {program} for {machine.name} fails" for program, row in rows.items()
            for compiler in compilers if compiler != "llc" and not (compiler in row and row[compiler].cycles)]


def main() -> int:
    machines = {machine.name: machine for machine in COMPILERS}
    known = {source.stem: source for source in [*sorted(PROGRAMS.glob("*.c")), *sorted(PROGRAMS.glob("held_out/*.c"))]}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", nargs="*", help="only these, such as crc or sorting")
    parser.add_argument("--machine", choices=machines)
    parser.add_argument("--held-out", action="store_true", help="also the three programs that no tuning has looked at")
    parser.add_argument("--functions", action="store_true", help="also the bytes of each function")
    parser.add_argument("--whole", action="store_true", help="on AVR, tell cg and avr-gcc that there is no other file")
    parser.add_argument("--clang", action="append", default=[], metavar="OPTION", help="as in --clang=-Oz")
    options = parser.parse_args()
    CLANG_OPTIONS.extend(options.clang)
    if options.whole:
        COMPILERS[AVR] = WHOLE_ON_AVR
    if unknown := set(options.programs) - set(known):
        parser.error(f"no program is named {', '.join(sorted(unknown))}")
    sources = [known[name] for name in options.programs] or [
        source for source in known.values() if options.held_out or source.parent == PROGRAMS]
    faults = [f"{source.name} fails on the host" for source in sources
              if run_native(source, flags=["-fsanitize=undefined", "-fno-sanitize-recover"]) != SUCCESS]
    for machine in [machines[options.machine]] if options.machine else machines.values():
        faults += compare(machine, sources, options.functions)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
