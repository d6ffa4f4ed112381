"""C for the Cortex-M0 that uses newlib's headers."""

from pathlib import Path

from harness.cache import compile_cached
from harness.machines import CORTEX_M0


def ir_with_newlib(source: Path, level: str) -> Path:
    clang = ["clang-22", *CORTEX_M0.clang_flags, "-w", level, "-ffp-contract=off", "-I/usr/share/duktape",
             "-isystem", "/usr/include/newlib"]
    return compile_cached(f"{source.stem}.ll", clang, [source], ["-S", "-emit-llvm"])
