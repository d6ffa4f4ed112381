"""tdc's own C, as input for the compilers that it generates."""

from pathlib import Path

from harness.commands import BUILD, ROOT, built, run


def tdc_sources() -> tuple[list[Path], list[str]]:
    """The C files of tdc, with those that the build generates, and the flags that they need."""
    runtime = ROOT / "backends/runtime"
    sources = [*ROOT.glob("grammar/*.c"), *ROOT.glob("tdc/**/*.c"), *ROOT.glob("backends/tables/*.c"),
               *ROOT.glob("backends/survey/*.c"), *(set(runtime.rglob("*.c")) - {runtime / "main.c"}),
               *BUILD.glob("grammar/*.c"), *BUILD.glob("embedded/*.c"), *BUILD.glob("operators/*.c")]
    sources.remove(ROOT / "tdc/operators/write_table.c")  # a program of its own
    version = run(built("tdc"), "--version").split()[-1]
    return sorted(sources), [f"-I{ROOT}", f"-I{BUILD}", f"-I{BUILD}/operators", f"-I{runtime}",
                             "-D_DEFAULT_SOURCE", f'-DTDC_VERSION="{version}"']
