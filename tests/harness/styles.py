"""The ways in which users have clang turn C into IR."""

from pathlib import Path

from harness.machines import Machine

DUKTAPE = Path("/usr/share/duktape/duktape.c")

# A style is clang's flags, or "clang-14" (Debian's default compiler, which writes typed pointers), or "vectorised".
SCALAR_O2 = "-O2 -fno-vectorize -fno-slp-vectorize"
STYLES = ["-O0", "-O1", "-O2", "-O3 -g", "-Oz", "-O0 -g", "clang-14"]
REAL_PROGRAM_STYLES = ["-O0", SCALAR_O2, "-O3 -g", "clang-14", "vectorised"]


def ir_in_style(machine: Machine, source: Path, style: str, *flags: str) -> Path:
    if style == "clang-14":
        return machine.ir(source, "-O2", *flags, version=14)
    if style == "vectorised":
        return machine.vectorised_ir(source, *flags)
    return machine.ir(source, *style.split(), *flags)
