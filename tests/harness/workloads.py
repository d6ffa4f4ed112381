"""What the benchmarks have the real programs do, and the two builds of each that they compare."""

import argparse
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness.cache import cached, version_of
from harness.commands import BUILD, Word, installed, run
from harness.machines import LinuxMachine, Machine
from harness.real_programs import HELD_OUT, PROGRAMS, modules_of, object_by_llc
from harness.styles import DUKTAPE

FOLDER = BUILD / "workloads"
FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
# Classes, lists and strings, for tdc to evaluate.
RECORDS = """
class Item<int n> { int Square = !mul(n, n); string Name = "item" # n;
                   list<int> Near = !foreach(i, [1, 2, 3], !add(n, i)); }
multiclass Pair<int n> { def _low : Item<n>; def _high : Item<!foldl(0, Item<n>.Near, sum, i, !add(sum, i))>; }
foreach n = 0...COUNT in defm P#n : Pair<n>;
"""
LOOPS = ["blend", "differences", "dot_product", "axpy", "clamp", "count", "to_bytes", "mix", "sum", "maximum",
         "squares", "brighten", "amplify", "upper_case", "average", "to_grey", "to_floats", "swap_bytes", "clip",
         "interleave"]


@dataclass(frozen=True)
class Workload:
    name: str
    program: str
    arguments: Sequence[Word] = ()


def records(count: int) -> Path:
    text = RECORDS.replace("COUNT", str(count))
    return cached("records.td", [text], lambda output: output.write_text(text, encoding="ascii"))


def sample(size: int) -> Path:
    """For the compressors: C source, and then an eighth as much of a font."""
    def write(output: Path) -> None:
        text = installed(DUKTAPE).read_bytes() * (size // DUKTAPE.stat().st_size + 1)
        output.write_bytes(text[:size] + installed(FONT).read_bytes()[:size // 8])

    return cached("sample", [version_of(DUKTAPE), version_of(FONT), str(size)], write)


def packed(tool: str, suffix: str, size: int) -> Path:
    def write(output: Path) -> None:
        run(tool, shutil.copy(sample(size), output.with_suffix("")))

    return cached(f"sample{suffix}", [version_of(tool), str(sample(size))], write)


def workloads(machine: Machine, scale: int) -> list[Workload]:
    """At a scale of 10 each takes a few tenths of a second. Some have only that size."""
    size = 300_000 * scale
    return [
        Workload("Duktape", "duktape", [PROGRAMS / "workload.js"]),
        Workload("Lua", "lua", [PROGRAMS / "workload.lua", str(scale)]),
        Workload("SQLite", "sqlite", [":memory:", f"CREATE TABLE size AS SELECT {6000 * scale} AS rows",
                                      f".read '{PROGRAMS / 'workload.sql'}'"]),
        Workload("zlib packing", "zlib", ["-c", "-9", sample(size // 2)]),
        Workload("zlib unpacking", "zlib", ["-c", "-d", packed("gzip", ".gz", 10 * size)]),
        Workload("bzip2 packing", "bzip2", ["-c", sample(size)]),
        Workload("bzip2 unpacking", "bzip2", ["-c", "-d", *[packed("bzip2", ".bz2", size)] * 2]),
        Workload("PNG encoding", "images", ["png", str(scale // 3 + 1), "0"]),
        Workload("PNG decoding", "images", ["png", "1", str(4 * scale)]),
        Workload("JPEG encoding", "images", ["jpeg", str(3 * scale), "0"]),
        Workload("JPEG decoding", "images", ["jpeg", "1", str(4 * scale)]),
        Workload("stb_image_resize", "resizing"),
        Workload("stb_truetype", "glyphs", [installed(FONT)]),
        Workload("stb_dxt", "textures"),
        Workload("stb_sprintf", "formatting"),
        Workload("stb_ds", "maps"),
        Workload("xxHash", "hashing"),
        Workload("tdc", "tdc", [records(4000 * scale), "--null-backend"]),
        Workload("cg", "cg", [machine.ir(installed(DUKTAPE), "-O2")]),
        *(Workload(f"Loop: {name}", "loops", [name, str(2000 * scale ** 2)]) for name in LOOPS),
        Workload("MuJS", "mujs", [PROGRAMS / "workload.js"]),
        Workload("zstd packing", "zstd", ["-c", "-9", *[sample(size)] * 3]),
        Workload("zstd unpacking", "zstd", ["-t", *[packed("zstd", ".zst", size)] * 40]),
    ]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tuning", action="store_true", help=f"leave out what is held out: {', '.join(HELD_OUT)}")
    parser.add_argument("programs", nargs="*", help="only these, such as duktape or images")


def chosen_workloads(machine: Machine, options: argparse.Namespace, scale: int) -> list[Workload]:
    return [workload for workload in workloads(machine, scale)
            if (workload.program in options.programs or not options.programs)
            and not (options.tuning and workload.program in HELD_OUT)]


def title_of(workload: Workload) -> str:
    return workload.name + (" (held out)" if workload.program in HELD_OUT else "")


@cache
def build(machine: LinuxMachine, program: str) -> tuple[Path, Path]:
    """Our build of the program, and llc's."""
    modules = modules_of(machine, program)
    folder = FOLDER / machine.name / program
    folder.mkdir(parents=True, exist_ok=True)
    assembly = [machine.compile(module, output=folder / f"{number}-{module.stem}.s")
                for number, module in enumerate(modules)]
    # Not by `link`: GNU ld 2.40 takes the thread-locals in llc's code for RISC-V to need relocations in the text.
    run(f"{machine.triple}-gcc", "-pie", *map(object_by_llc, modules), "-lm", "-o", folder / "llc")
    return machine.link(*assembly, output=folder / "ours"), folder / "llc"
