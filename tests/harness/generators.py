"""Code generators for descriptions that a test writes."""

import json
from pathlib import Path
from typing import Any

from harness.commands import BUILD, ROOT, Word, built, run


def configuration() -> Any:
    """How the build under test was made: tests/CMakeLists.txt writes this."""
    return json.loads((BUILD / "configuration.json").read_text(encoding="utf-8"))


def sanitizer_flags() -> list[str]:
    return ["-fsanitize=address,undefined"] if configuration()["sanitize"] else []


def build_with_runtime(*sources: Word, output: Path) -> Path:
    """A program that may use the runtime's own headers."""
    includes = [f"-I{folder}" for folder in configuration()["includes"].split(";")]
    run(configuration()["compiler"], *sanitizer_flags(), *includes, *sources, configuration()["runtime"], "-lm",
        "-no-pie", "-o", output)
    return output


def generate(description: Path, folder: Path) -> Path:
    """Gives the file of the tables."""
    run(built("tdc"), description, "-I", ROOT / "descriptions", "-o", f"{folder}/")
    return folder / "machine.c"


def build_with_tables(description: Path, folder: Path, *sources: Word) -> Path:
    """Generates into `folder` and links the tables with the build's runtime, which takes a second or so.

    The description may include a shipped one, as in `include "riscv64/riscv64.td"`. `sources` go to the C
    compiler, and may use the runtime's headers.
    """
    return build_with_runtime(generate(description, folder), *sources, output=folder / "cg")


def build_cg(description: Path, folder: Path, *additions: Word) -> Path:
    """The same, with the usual driver. The sanitizers double the time to compile that, and see it in every cg-NAME."""
    tables = generate(description, folder)
    run(configuration()["compiler"], "-c", folder / "main.c", "-o", folder / "main.o")
    return build_with_runtime(tables, folder / "main.o", *additions, output=folder / "cg")


def files_in(folder: Path) -> dict[str, bytes]:
    """The contents of every file under a folder, by relative path."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}
