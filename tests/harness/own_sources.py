"""tdc's own C, as input for the compilers that it generates."""

import json
import shlex
from pathlib import Path

from harness.commands import BUILD


def commands_for(*targets: str) -> dict[Path, list[str]]:
    """How the build compiles each C file of these CMake targets."""
    entries = json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8"))
    return {Path(entry["file"]): shlex.split(entry["command"]) for entry in entries
            if any(f"CMakeFiles/{target}.dir/" in entry["command"] for target in targets)}


def runtime_sources() -> list[Path]:
    """Without the driver."""
    return sorted(commands_for("tdc_runtime"))


def tdc_sources() -> tuple[list[Path], list[str]]:
    """The C files of tdc, with the runtime and those that the build generates, and the flags that they need."""
    commands = commands_for("tdc", "tdc_core", "tdc_reader", "tdc_runtime")
    flags = {word for command in commands.values() for word in command if word.startswith(("-I", "-D"))}
    return sorted(commands), sorted(flags - {"-DNDEBUG"})
