#!/usr/bin/env python3
"""Removes one instruction or rule at a time from a shipped description, and compares the linter's verdict with cg's.

    PYTHONPATH=tests python3 tests/lint/removals.py MACHINE [COUNT]

If the linter finds no gap, the compiler must compile every test program. If it finds one, the compiler must fail on the
linter's example, for the linter's reason.
"""

import argparse
import json
import random
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import BUILD, ROOT, Machine, attempt, build_cg, built, described_machines

STATEMENT = re.compile(r'^ *defm? (?:"(?:[^"\\]|\\.)*"|[^;{}"])*;', re.MULTILINE)
IS_RULE = re.compile(r'^(?!.*: (Register|Target|Feature)).*(Pat<|")', re.DOTALL)
MOST_ROUNDS = 6


@dataclass(frozen=True)
class Finding:
    is_gap: bool
    file: str
    line: int
    text: str
    example: str


@dataclass(frozen=True)
class Removal:
    file: str
    statement: str


def text_of(holder: Any) -> str:
    """SARIF doubles the braces in a message."""
    return str(holder["message"]["text"]).replace("{{", "{").replace("}}", "}")


def lint(description: Path) -> list[Finding]:
    outcome = attempt(built("tdc"), description, "--lint", "-Wno-wrong-rule", "--sarif", "-")
    assert outcome.status in (0, 1), f"{outcome.command}\n{outcome.errors[-2000:]}"
    findings = []
    for result in json.loads(outcome.output)["runs"][0]["results"]:
        is_gap = result.get("ruleId") == "completeness"
        if is_gap or result["level"] == "error":
            place = result["locations"][0]["physicalLocation"]
            notes = [text_of(note) for note in result["relatedLocations"]]
            findings.append(Finding(is_gap, Path(place["artifactLocation"]["uri"]).name, place["region"]["startLine"],
                                    text_of(result), notes[0].partition("\n")[2] if notes else ""))
    return findings


def removals(machine: Machine) -> list[Removal]:
    return [Removal(path.name, statement) for path in sorted(machine.description.parent.glob("*.td"))
            for statement in STATEMENT.findall(path.read_text(encoding="utf-8")) if IS_RULE.search(statement)]


def remove_at(path: Path, line: int) -> None:
    """Keeps the numbers of the other lines."""
    text = path.read_text(encoding="utf-8")
    for match in STATEMENT.finditer(text):
        if text.count("\n", 0, match.start()) < line <= text.count("\n", 0, match.end()) + 1:
            blank = "defvar removed%d = 0;" % line + "\n" * match[0].count("\n")
            path.write_text(text[:match.start()] + blank + text[match.end():], encoding="utf-8")


def remove_from_list(path: Path, error: Finding) -> bool:
    """If the error is of a name in the list of a foreach, takes out the item that has it."""
    lines = path.read_text(encoding="utf-8").split("\n")
    unknown = re.match(r"unknown value '(\w+)'", error.text)
    items = re.search(r"foreach \w+ = \[(.*)\] in", lines[error.line - 1])
    if not unknown or not items:
        return False
    kept = [item for item in re.findall(r"\([^)]*\)|\w+", items[1]) if unknown[1] not in re.findall(r"\w+", item)]
    lines[error.line - 1] = lines[error.line - 1].replace(items[1], ", ".join(kept))
    path.write_text("\n".join(lines), encoding="utf-8")
    return True


def describe_without(machine: Machine, removal: Removal, folder: Path) -> tuple[Path, list[Finding]] | None:
    """Also removes what refers to it. Gives the description and its gaps, or None if errors remain."""
    machine.copy_description(folder)
    text = (folder / removal.file).read_text(encoding="utf-8")
    remove_at(folder / removal.file, text.count("\n", 0, text.index(removal.statement)) + 1)
    description = folder / machine.description.name
    for _ in range(MOST_ROUNDS):
        findings = lint(description)
        errors = [finding for finding in findings if not finding.is_gap]
        if not errors:
            return description, findings
        for error in errors:
            if (folder / error.file).exists() and not remove_from_list(folder / error.file, error):
                remove_at(folder / error.file, error.line)
    return None


def programs(machine: Machine) -> list[Path]:
    """Those that the whole description compiles."""
    kinds = ["small"] if machine.small else ["small", "freestanding"]
    sources = [source for kind in kinds for source in sorted((ROOT / "tests/programs" / kind).glob("*.c"))]
    modules = [machine.ir(source, "-O2") for source in sources] + machine.support_library()
    return [module for module in modules if attempt(machine.cg, module).status == 0]


def disagreement(description: Path, gaps: list[Finding], modules: list[Path]) -> str:
    """What is wrong with the linter's verdict, if anything."""
    cg = build_cg(description, description.parent / "gen")
    for gap in gaps:
        features, reason = re.findall(r"^(?:with (--features=\S+), )?(.*)", gap.text)[0]
        reason = reason.removeprefix("a stack frame cannot be made: ").partition("; ")[0]  # the rest is advice
        outcome = attempt(cg, "-", *([features] if features else []), stdin=gap.example)
        if gap.example and re.sub(r"'f\d+", "'f", reason) not in outcome.errors:
            return f"the linter says: {gap.text}\nbut cg says: {outcome.errors or 'nothing'}"
    for module in [] if gaps else modules:
        # The linter cannot know how large a function will be.
        if (outcome := attempt(cg, module)).status != 0 and "is too large: no jump" not in outcome.errors:
            return f"the linter finds no gap, but cg says: {outcome.errors}"
    return ""


def main() -> int:
    machines = {machine.name: machine for machine in described_machines()}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("machine", choices=machines)
    parser.add_argument("count", type=int, nargs="?", help="try only so many, chosen at random with a fixed seed")
    options = parser.parse_args()
    machine = machines[options.machine]
    chosen, modules = removals(machine), programs(machine)
    random.Random(0).shuffle(chosen)
    root = BUILD / "work/lint/removals" / machine.name
    with_gaps = complete = wrong = 0
    for removal in chosen[:options.count]:
        shutil.rmtree(root, ignore_errors=True)
        if not (described := describe_without(machine, removal, root)):
            continue
        with_gaps += bool(described[1])
        complete += not described[1]
        if fault := disagreement(*described, modules):
            wrong += 1
            print(f"without {removal.statement.strip()}\n{fault}", flush=True)
    print(f"{machine.name}: {with_gaps} removals leave a gap and {complete} do not; {wrong} verdicts are wrong")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
