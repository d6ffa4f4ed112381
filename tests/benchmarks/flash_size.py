"""Compares the bytes of code, pools and jump tables that cg and `llc-22 -O2` make for small chips from the same IR.

One assembler takes both compilers' output. On RISC-V, where the linker shortens calls and addresses, GNU's linker then
links each, with whatever the program does not define placed just after it. The program's own constants and variables
do not count. The IR and both assemblies stay in flash_size/ of the build folder.
"""

import argparse
import json
import re
import shutil
import statistics
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from harness import AVR, BUILD, CORTEX_M0, MSP430, RISCV32, RISCV64, ROOT, Machine, cached, run
from harness.cache import compile_cached, version_of
from harness.elf import Section, sections_of
from harness.libraries import SOURCES as NEWLIB_ARCHIVE
from harness.styles import DUKTAPE

FOLDER = BUILD / "flash_size"
HERE = Path(__file__).parent
TOTAL = "(all)"
# The labels of the jump tables and constants that cg and llc keep outside the code.
MADE_BY_COMPILER = re.compile(r"\.L(JTI|CPI|\d+_(table|constant)\.)")


@dataclass(frozen=True)
class Chip:
    machine: Machine
    assembler: tuple[str, ...]
    linker: tuple[str, ...] = ()
    llc_flags: tuple[str, ...] = ("-relocation-model=static",)


CHIPS = {chip.machine.name: chip for chip in [
    Chip(RISCV32, ("riscv64-linux-gnu-as", "-L", "-march=rv32imc", "-mabi=ilp32"),
         ("riscv64-unknown-elf-ld", "-melf32lriscv")),
    Chip(replace(RISCV64, clang_flags=("--target=riscv64-linux-gnu", "-march=rv64imafdc")),
         ("riscv64-linux-gnu-as", "-L", "-march=rv64imafdc", "-fpic"), ("riscv64-linux-gnu-ld", "-pie"),
         ("-relocation-model=pic",)),
    Chip(CORTEX_M0, ("arm-none-eabi-as", "-L", "-mcpu=cortex-m0")),
    Chip(MSP430, ("llvm-mc-22", "--save-temp-labels", "-triple=msp430", "-filetype=obj")),
    Chip(AVR, ("avr-as", "-L", "-mmcu=atmega328p"), llc_flags=("-mcpu=atmega328p",))]}


@dataclass(frozen=True)
class Program:
    sources: tuple[Path, ...]  # a relative path is within newlib
    flags: tuple[str, ...] = ()
    is_large: bool = False  # needs a 32-bit int, or more memory than 16 bits address


def files(folder: Path, names: str = "*", is_large: bool = False) -> dict[str, Program]:
    return {f"{folder.name}/{source.stem}": Program((source,), is_large=is_large)
            for name in names.split() for source in sorted(folder.glob(f"{name}.c"))}


def stb(name: str, is_large: bool = False) -> dict[str, Program]:
    flags = ("-xc", f"-DSTB_{name.upper()}_IMPLEMENTATION", "-DNDEBUG")
    return {f"stb/{name}": Program((Path(f"/usr/include/stb/stb_{name}.h"),), flags, is_large)}


def newlib(folder: str, names: str) -> dict[str, Program]:
    return {f"newlib/{Path(folder).name}": Program(tuple(Path(folder, f"{name}.c") for name in names.split()))}


TUNED = {
    **files(HERE / "firmware"), **files(HERE / "flash"),
    **files(ROOT / "tests/programs/small", "bit_fields loops recursion strings structs switches"),
    **files(ROOT / "tests/programs/freestanding", "control_flow wide_arithmetic", is_large=True),
    **files(ROOT / "backends/builtins", "float32"), **stb("sprintf", is_large=True), **stb("rect_pack"),
    **stb("c_lexer"), **newlib("libc/stdlib", "strtol nano-mallocr"), **newlib("libc/time", "mktime gmtime_r")}
HELD_OUT = {
    **files(HERE / "firmware/held_out"), **files(HERE / "flash/held_out"),
    **files(ROOT / "tests/programs/small", "function_pointers sorting"), **stb("ds"), **stb("truetype", is_large=True),
    **newlib("libc/search", "qsort bsearch tdelete"), **newlib("libm/math", "ef_exp ef_sqrt kf_sin")}
ON_REQUEST = {"duktape": Program((DUKTAPE,), is_large=True)}


def newlib_sources() -> Path:
    def unpack(folder: Path) -> None:
        folder.mkdir()
        run("tar", "-xf", NEWLIB_ARCHIVE, "-C", folder, "--strip-components=2", "--wildcards", "*/newlib/lib[cm]/*")

    return cached("newlib-sources", [version_of(NEWLIB_ARCHIVE)], unpack)


def module_of(chip: Chip, program: Program, source: Path, level: str) -> Path:
    flags = [level, *program.flags]
    if not source.is_absolute():
        source = newlib_sources() / source
        flags += ["-DINTERNAL_NEWLIB", "-DDEFINE_MALLOC", "-DDEFINE_FREE", "-DDEFINE_REALLOC",
                  f"-I{newlib_sources()}/libm/common"]
    if source.is_relative_to(ROOT):
        return chip.machine.ir(source, *flags)
    clang = ["clang-22", *chip.machine.clang_flags, "-w", "-ffp-contract=off", "-nostdlibinc", "-isystem",
             "/usr/include/newlib", *flags]
    return compile_cached(f"{source.stem}.ll", clang, [source], ["-S", "-emit-llvm"])


def table_bytes(section: Section) -> int:
    """Each table reaches to the next label."""
    starts = sorted({symbol.address for symbol in section.symbols} | {section.size})
    tables = {symbol.address for symbol in section.symbols if MADE_BY_COMPILER.match(symbol.name)}
    return sum(end - start for start, end in zip(starts, starts[1:]) if start in tables)


def link(chip: Chip, code: Path, undefined: list[str]) -> Path:
    rest, program = code.with_name("rest.o"), code.with_name("program")
    run(*chip.assembler, "-o", rest, stdin="".join(f".globl {name}\n{name}:\n" for name in undefined))
    run(*chip.linker, "-e0", code, rest, "-o", program)
    return program


def measure(chip: Chip, assembly: str, is_linked: bool) -> dict[str, int]:
    """The bytes of each function, and the TOTAL."""
    with tempfile.TemporaryDirectory() as folder:
        code = Path(folder, "code.o")
        # GNU's assembler does not know the newest names of RISC-V's extensions.
        run(*chip.assembler, "-o", code, stdin=re.sub(r"\n\t\.(attribute|option\sarch).*", "", assembly))
        sections = sections_of(code)
        tables = sum(table_bytes(section) for section in sections if not section.is_code)
        if is_linked:
            sections = sections_of(link(chip, code, [symbol.name for symbol in sections[0].symbols]))
    functions = {symbol.name: symbol.size for section in sections for symbol in section.symbols if symbol.is_function}
    return functions | {TOTAL: tables + sum(section.size for section in sections if section.is_code)}


def sizes_of(chip: Chip, assembly: Path, is_linked: bool) -> dict[str, int]:
    text, tools = assembly.read_text(encoding="utf-8"), [chip.assembler, *[chip.linker] * is_linked]
    key = [text, *(f"{version_of(tool[0])} {tool}" for tool in tools)]
    result = cached("flash-sizes", key, lambda path: path.write_text(json.dumps(measure(chip, text, is_linked))))
    return dict(json.loads(result.read_text(encoding="utf-8")))


def assembly_by_llc(chip: Chip, module: Path) -> Path:
    command = ["llc-22", "-O2", *chip.llc_flags, str(module)]
    return cached(f"{module.stem}.s", [version_of(command[0]), *command], lambda output: run(*command, "-o", output))


def print_row(name: str, ours: int, theirs: int) -> None:
    print(f"{name:36}{ours:8}{theirs:8}" + (f"{ours / theirs:10.3f}" if theirs else ""), flush=True)


def compare(chip: Chip, level: str, name: str, program: Program, options: argparse.Namespace) -> float:
    folder = FOLDER / f"{chip.machine.name}{level}" / name
    folder.mkdir(parents=True, exist_ok=True)
    is_linked = bool(chip.linker) and not options.unlinked
    ours: Counter[str] = Counter()
    theirs: Counter[str] = Counter()
    for source in program.sources:
        module = module_of(chip, program, source, level)
        by_cg, by_llc = folder / f"{source.stem}.s", folder / f"{source.stem}-llc.s"
        shutil.copy(module, folder)
        shutil.copy(assembly_by_llc(chip, module), by_llc)
        run(chip.machine.cg, module, "-o", by_cg)
        ours.update(sizes_of(chip, by_cg, is_linked))
        theirs.update(sizes_of(chip, by_llc, is_linked))
    if not options.brief:
        print_row(name, ours[TOTAL], theirs[TOTAL])
    if options.functions:
        for function in sorted({*ours, *theirs} - {TOTAL}, key=lambda each: (theirs[each] - ours[each], each)):
            print_row(f"  {function}", ours[function], theirs[function])
    return ours[TOTAL] / theirs[TOTAL]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", nargs="*", help="only those with this in their name, such as crc, stb/ or duktape")
    parser.add_argument("--machine", choices=CHIPS, action="append")
    parser.add_argument("-O", dest="levels", choices=["s", "z", "2"], action="append", help="-Os and -Oz by default")
    parser.add_argument("--held-out", action="store_true", help="the programs that no tuning has looked at instead")
    parser.add_argument("--functions", action="store_true", help="also each function, with the greatest excess first")
    parser.add_argument("--unlinked", action="store_true", help="measure RISC-V's objects before the linker relaxes")
    parser.add_argument("--brief", action="store_true", help="only the mean and the worst")
    options = parser.parse_args()
    known = HELD_OUT if options.held_out else TUNED | (ON_REQUEST if options.programs else {})
    if unknown := [word for word in options.programs if not any(word in name for name in known)]:
        parser.error(f"no program is named {', '.join(unknown)}")
    options.programs = {name: program for name, program in known.items()
                        if any(word in name for word in options.programs or [""])}
    return options


def main() -> None:
    options = read_options()
    for chip in [CHIPS[name] for name in options.machine or CHIPS]:
        for level in [f"-O{letter}" for letter in options.levels or "sz"]:
            title = f"{chip.machine.name} {level}"
            if not options.brief:
                print(f"\n{title:36}{'cg':>8}{'llc':>8}{'cg / llc':>10}")
            ratios = {name: compare(chip, level, name, program, options) for name, program in options.programs.items()
                      if not (program.is_large and chip.machine.small)}
            if ratios:
                worst = max(ratios, key=ratios.__getitem__)
                print(f"{title}: geometric mean {statistics.geometric_mean(ratios.values()):.3f}, "
                      f"worst {ratios[worst]:.3f} ({worst})", flush=True)


if __name__ == "__main__":
    main()
