"""Compares the bytes of code and constants that cg and `llc-22 -O2` make for the Cortex-M0 from the same IR."""

from collections.abc import Iterable
from pathlib import Path

from harness import BUILD, CORTEX_M0, ROOT, cached, installed, run
from harness.cache import version_of
from harness.newlib import ir_with_newlib
from harness.styles import DUKTAPE

FOLDER = BUILD / "thumb_size"


def flash_bytes(objects: Iterable[Path]) -> int:
    """Constants count, since llc keeps a switch's table among the code and cg does not."""
    sections = (line.split() for line in run("llvm-size-22", "-A", *objects).splitlines())
    return sum(int(words[1]) for words in sections if words and words[0].startswith((".text", ".rodata")))


def our_object(module: Path) -> Path:
    assembly = FOLDER / f"{module.stem}.s"
    run(CORTEX_M0.cg, module, "-o", assembly)
    run(*CORTEX_M0.gcc, "-c", assembly, "-o", assembly.with_suffix(".o"))
    return assembly.with_suffix(".o")


def object_by_llc(module: Path) -> Path:
    command = ["llc-22", "-O2", "-relocation-model=static", "-filetype=obj", str(module)]
    return cached(f"{module.stem}.o", [version_of(command[0]), *command], lambda output: run(*command, "-o", output))


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    programs = {"firmware": sorted(Path(__file__).parent.glob("firmware/*.c")),
                "soft floats": [ROOT / "backends" / "builtins" / name for name in ("float32.c", "float64.c")],
                "Duktape": [installed(DUKTAPE)]}
    print(f"Bytes of flash on cortex_m0\n{'':18}{'cg':>10}{'llc':>10}{'cg / llc':>10}")
    for name, sources in programs.items():
        for level in "-Os", "-O2":
            modules = [ir_with_newlib(source, level) for source in sources]
            ours, theirs = flash_bytes(map(our_object, modules)), flash_bytes(map(object_by_llc, modules))
            print(f"{name:14}{level:4}{ours:10}{theirs:10}{ours / theirs:10.2f}", flush=True)


if __name__ == "__main__":
    main()
