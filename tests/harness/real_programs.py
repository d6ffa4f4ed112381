"""The programs on which benchmarks compare generated code with llc's, as the IR that plain `clang -O2` writes."""

from dataclasses import dataclass
from pathlib import Path

from harness.cache import cached, version_of
from harness.commands import BUILD, ROOT, built, installed, run
from harness.machines import Machine
from harness.own_sources import tdc_sources
from harness.source_packages import source_package
from harness.styles import DUKTAPE

PROGRAMS = ROOT / "tests" / "benchmarks" / "programs"


@dataclass(frozen=True)
class Packaged:
    """A program in one of Debian's source packages, with the command line that it comes with."""

    package: str
    sources: str  # patterns, with spaces between
    flags: tuple[str, ...] = ()
    preparation: tuple[tuple[str, ...], ...] = ()


PACKAGED = {
    # cg has no x87 arithmetic, which x86-64's long double would need.
    "sqlite": Packaged("sqlite3", "sqlite3.c shell.c", ("-DLONGDOUBLE_TYPE=double",),
                       (("sh", "configure"), ("make", "sqlite3.c"))),
    # Without a fixed seed for its hashes, no two runs would execute the same instructions.
    "lua": Packaged("lua5.4", "src/l[!u]*.c src/lua.c src/lundump.c src/lutf8lib.c",
                    ("-DLUA_USE_POSIX", "-Dluai_makeseed(state)=0")),
    "zlib": Packaged("zlib", "*.c test/minigzip.c", ("-DHAVE_UNISTD_H",)),
    "bzip2": Packaged("bzip2", "b*[!r].c *compress.c *table.c huffman.c"),
    "mujs": Packaged("mujs", "one.c main.c"),
    "zstd": Packaged("libzstd", "lib/common/*.c lib/*compress/*.c programs/zstdcli.c programs/fileio*.c "
                     "programs/util.c programs/timefn.c",
                     ("-DZSTD_DISABLE_ASM", "-DZSTD_NOBENCH", "-DZSTD_NODICT", "-DZSTD_NOTRACE")),
}
# Nobody looks at these while tuning, so they show how other programs will fare.
HELD_OUT = ["mujs"]


def modules_of(machine: Machine, program: str) -> list[Path]:
    flags = ["-O2"]
    if program == "tdc":
        sources, tdc_flags = tdc_sources()
        flags += tdc_flags
    elif program == "cg":
        folder = BUILD / "real_programs" / machine.name
        run(built("tdc"), machine.description, "-o", f"{folder}/")
        sources = sorted(folder.glob("*.c"))
    elif packaged := PACKAGED.get(program):
        folder = source_package(packaged.package, packaged.preparation)
        sources = [source for pattern in packaged.sources.split() for source in sorted(folder.glob(pattern))]
        flags += [f"-I{folder}", *packaged.flags]
    elif program == "duktape":
        sources = [installed(DUKTAPE), ROOT / "tests" / "real" / "run_scripts.c"]
    else:
        sources = [PROGRAMS / f"{program}.c"]
    return [machine.ir(source, *flags) for source in sources]


def object_by_llc(module: Path) -> Path:
    command = ["llc-22", "-O2", "-relocation-model=pic", "-filetype=obj", str(module)]
    return cached(f"{module.stem}.o", [version_of(command[0]), *command], lambda output: run(*command, "-o", output))
