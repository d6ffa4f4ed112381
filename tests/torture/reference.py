"""Whether a torture test passes when clang's own back end compiles the same IR.

A freestanding machine borrows the IR of one of clang's targets, so its reference is a bare program for that target.
clang's back end for AVR miscompiles too much to be one, so there avr-gcc compiles the test's C.
"""

import re
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from harness import AVR, CORTEX_M0, MSP430, X86_64, CommandFailed, Machine, Outcome, attempt, cached, run
from harness.cache import contents_of, in_any_checkout, version_of
from harness.commands import OutOfTime
from torture.suite import Test

HERE = Path(__file__).parent
SECONDS, CLANG_SECONDS = 5, 20  # for a test to run, and to be compiled
PASSES, FAILS, DOES_NOT_LINK, TOO_SLOW = "passes", "fails", "does not link", "is too slow"

EMULATORS = {"--target=riscv32": "qemu-riscv32", "--target=riscv32-unknown-elf": "qemu-riscv32",
             "--target=mips": "qemu-mips", "--target=mipsel-unknown-elf": "qemu-mipsel"}
START_FILES = {"--target=riscv32": "riscv32_start.s", "--target=riscv32-unknown-elf": "riscv32_start.s",
               "--target=mips": "mips_start.s",
               "--target=mipsel-unknown-elf": "mips_start.s", "--target=msp430": "msp430_routines.s",
               "--target=thumbv6m-none-eabi": "cortex_m0_routines.s"}


@cache
def library_of(machine: Machine) -> list[Path]:
    """The IR that a test is linked with where there is no C library."""
    return [machine.ir(HERE / "library.c", "-O2"), *machine.support_library()]


@cache
def assembled_library(machine: Machine) -> Path:
    sources = [HERE / START_FILES[machine.clang_flags[0]], *library_of(machine)]

    def make(archive: Path) -> None:
        objects = [archive.with_name(f"{source.stem}.o") for source in sources]
        for source, target in zip(sources, objects):
            run("clang-22", *machine.clang_flags, "-w", "-O1", "-ffunction-sections", "-c", source, "-o", target)
        run("llvm-ar-22", "rcs", archive, *objects)

    return cached("library.a", [version_of("clang-22"), *machine.clang_flags, *contents_of(sources)], make)


def link_for_msp430(code: Path, library: Path, program: Path) -> None:
    """Unused routines are dropped to leave room for the test, but nothing refers to the reset vector either."""
    shipped, start, script = MSP430.description.parent, program.with_name("start.o"), program.with_name("script.ld")
    script.write_text((shipped / "msp430.ld").read_text("utf-8").replace(" *(.reset)", " KEEP(*(.reset))"), "utf-8")
    run("clang-22", *MSP430.clang_flags, "-c", shipped / "start.s", "-o", start)
    run("ld.lld-22", "--gc-sections", "-T", script, start, code, library, "-o", program)


def link(machine: Machine, code: Path, program: Path) -> None:
    if machine.hosted:
        machine.link(code, output=program)
    elif machine == CORTEX_M0:
        machine.link(code, assembled_library(machine), output=program)
    elif machine.clang_flags == MSP430.clang_flags:
        link_for_msp430(code, assembled_library(machine), program)
    else:
        run("ld.lld-22", "-e", "_start", code, assembled_library(machine), "-o", program)


def execute(machine: Machine, program: Path) -> Outcome:
    if machine.hosted or machine in (AVR, CORTEX_M0):
        return machine.execute(program, timeout=SECONDS)
    if machine.clang_flags == MSP430.clang_flags:
        return MSP430.execute(program, timeout=SECONDS)
    return attempt(EMULATORS[machine.clang_flags[0]], program, timeout=SECONDS)


def try_with_clang(machine: Machine, module: Path, level: str, folder: Path) -> str:
    code, program = folder / "code.o", folder / "program"
    # The IR is optimised already, and must stay as our compiler saw it.
    flags = [*machine.clang_flags, "-w", level, "-Xclang", "-disable-llvm-passes"]
    try:
        run("clang-22", *flags, "-c", module, "-o", code, timeout=CLANG_SECONDS)
        link(machine, code, program)
    except CommandFailed as failure:
        return DOES_NOT_LINK if undefined_names(str(failure)) else FAILS
    return verdict_of_run(machine, program)


def verdict_of_run(machine: Machine, program: Path) -> str:
    try:
        return PASSES if execute(machine, program).status == 0 else FAILS
    except OutOfTime:
        return TOO_SLOW
    except CommandFailed:
        return FAILS


def undefined_names(messages: str) -> Sequence[str]:
    """Those that GNU ld, lld, ld65 or cg reports."""
    by_others = r"undefined reference to `|undefined symbol: |Unresolved external [`']"
    return re.findall(rf"(?:{by_others}|error: '(?=[\w.]+' is not defined))([\w.]+)", messages)


def verdict_of_clang(machine: Machine, module: Path, level: str) -> str:
    if not machine.hosted and machine.clang_flags[0] not in START_FILES:
        raise CommandFailed(f"{__file__} does not say how to run what clang builds for {machine.name}")

    def make(path: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path.write_text(try_with_clang(machine, module, level, Path(folder)), encoding="ascii")

    inputs = [module, Path(__file__), *([] if machine.hosted else [assembled_library(machine)])]
    key = [version_of("clang-22"), *machine.clang_flags, level, *contents_of(inputs)]
    return cached("verdict", key, make).read_text(encoding="ascii")


def verdict_of_avr_gcc(test: Test, level: str) -> str:
    # This gcc is older than C17, which only mends the wording of C11.
    command = [*AVR.gcc, level, *(flag.replace("gnu17", "gnu11") for flag in test.flags(AVR)), "-c", str(test.source)]

    def make(path: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            try:
                run(*command, "-o", Path(folder, "code.o"), timeout=CLANG_SECONDS)
                verdict = verdict_of_run(AVR, AVR.link(Path(folder, "code.o"), output=Path(folder, "program")))
            except CommandFailed:
                verdict = DOES_NOT_LINK
        path.write_text(verdict, encoding="ascii")

    key = [version_of(command[0]), *map(in_any_checkout, command), *contents_of([test.source, Path(__file__)])]
    return cached("verdict", key, make).read_text(encoding="ascii")


def sanitizer_objects(test: Test, sanitizer: str) -> bool:
    """Whether one of clang's sanitizers reports the test, when it is built for the host."""
    command = ["clang-22", *test.flags(X86_64), f"-fsanitize={sanitizer}", str(test.source), "-lm"]

    def make(path: Path) -> None:
        program = path.with_name("program")
        is_built = attempt(*command, "-o", program).status == 0
        path.write_text(attempt(program).errors if is_built else "", encoding="utf-8")
        program.unlink(missing_ok=True)

    report = cached("report", [version_of(command[0]), *command, *contents_of([test.source])], make).read_text("utf-8")
    return bool(re.search(r"(Memory|Address)Sanitizer: |runtime error: ", report))
