"""Code generators for descriptions that a test writes."""

import json
from pathlib import Path

from harness.commands import BUILD, ROOT, Word, built, run


def build_with_tables(description: Path, folder: Path, *sources: Word) -> Path:
    """Generates into `folder` and links the tables with the build's runtime, which takes a second or so.

    The description may include a shipped one, as in `include "riscv64/riscv64.td"`. `sources` go to the C
    compiler, and may use the runtime's headers.
    """
    configuration = json.loads((BUILD / "configuration.json").read_text(encoding="utf-8"))
    sanitizers = ["-fsanitize=address,undefined"] if configuration["sanitize"] else []
    run(built("tdc"), description, "-I", ROOT / "descriptions", "-o", f"{folder}/")
    run(configuration["compiler"], *sanitizers, "-I", ROOT / "backends" / "runtime",
        "-I", BUILD / "operators",
        folder / "machine.c", *sources, configuration["runtime"], "-lm", "-o", folder / "cg")
    return folder / "cg"


def build_cg(description: Path, folder: Path, *additions: Word) -> Path:
    """The same, with the usual driver."""
    return build_with_tables(description, folder, folder / "main.c", *additions)


def files_in(folder: Path) -> dict[str, bytes]:
    """The contents of every file under a folder, by relative path."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}
