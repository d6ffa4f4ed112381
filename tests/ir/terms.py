"""The reader's table of terms, and the part of docs/input.md that shows it, which `./dev format` has this rewrite."""

import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import ROOT, run

PAGE = ROOT / "docs" / "input.md"
MARK = "<!-- ./dev format writes the rest of this page from backends/runtime/read/terms.c. -->\n"
VERDICTS = ["honoured", "refused", "warning", "ignored"]
HEADINGS = {"function": "Attributes of functions and calls", "string": "Attributes in quotes",
            "parameter": "Attributes of parameters and results", "flag": "Flags of instructions",
            "symbol": "Linkage, and other words of a definition", "convention": "Calling conventions",
            "metadata": "Metadata", "bundle": "Operand bundles", "module flag": "Module flags"}


@dataclass(frozen=True)
class Row:
    kind: str
    verdict: str
    reach: str
    names: list[str]
    note: str


@cache
def rows() -> list[Row]:
    runtime = ROOT / "backends" / "runtime"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "print_terms")
        run("cc", "-I", runtime, Path(__file__).with_name("print_terms.c"), runtime / "read" / "terms.c", "-o", program)
        lines = [line.split("\t") for line in run(program).splitlines()]
    return [Row(kind, verdict, reach, names.split(", "), note) for kind, verdict, reach, names, note in lines]


def section(kind: str) -> str:
    """Rows that differ only in their names are shown as one."""
    merged: dict[tuple[str, str], list[str]] = {}
    for row in sorted(rows(), key=lambda each: VERDICTS.index(each.verdict)):
        if row.kind == kind:
            merged.setdefault((f"{row.verdict} {row.reach}".strip(), row.note), []).extend(row.names)
    lines = [f"| {' '.join(f'`{name}`' for name in names)} | {outcome} | {note[0].upper()}{note[1:]} |\n"
             for (outcome, note), names in merged.items()]
    return f"\n### {HEADINGS[kind]}\n\n| Words | Outcome | How or why |\n|---|---|---|\n{''.join(lines)}"


def current_page() -> str:
    written, _ = PAGE.read_text(encoding="utf-8").split(MARK)
    return written + MARK + "".join(map(section, HEADINGS))


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
