"""Each pass alone, on the machine in small.td or narrow.td. docs/machine-ir.md says how a case is written."""

import re
from functools import cache
from pathlib import Path

from harness import BUILD, TestCase, attempt, described_machines, for_each, run
from harness.generators import build_with_tables

HERE = Path(__file__).parent
PROGRAMS = HERE.parent / "programs"


@cache
def driver(description):
    folder = BUILD / "work" / "passes" / description.stem
    return build_with_tables(description, folder, "-include", folder / "machine.h", HERE / "run_passes.c")


def without_sources(text):
    """Lines of IR, numbers of rules and what --explain says would change with every edit."""
    return [re.sub(r" (line|rule)=\d+|\t# [A-Z].*", "", line).strip() for line in text.strip().splitlines()]


class Cases(TestCase):
    @for_each(sorted(HERE.glob("cases/*")))
    def test(self, file):
        cases = re.findall(r"^; passes (\w+)(?: to (\w+))?\n(.*?)^; (gives|fails)(.*?)(?=^;;|\Z)", file.read_text(),
                           re.M | re.S)
        self.assertEqual(len(cases), len(re.findall(r"^;; ", file.read_text(), re.M)))
        named = re.match(r"; machine (\w+)", file.read_text())
        description = HERE / f"{named[1] if named else 'small'}.td"
        for first, last, given, verb, expected in cases:
            with self.subTest(given):
                outcome = attempt(driver(description), first, last or first, stdin=given)
                if verb == "fails":
                    first_sentence = outcome.errors.strip().partition(". ")[0]
                    self.assertEqual((outcome.status, first_sentence), (1, expected.strip()))
                else:
                    self.assertEqual((outcome.status, outcome.errors), (0, ""))
                    self.assertEqual(without_sources(outcome.output), without_sources(expected), outcome.output)


class ReadingBack(TestCase):
    @for_each(described_machines())
    def test(self, machine):
        names = ["small/switches", "small/structs"]
        names += [] if machine.small else ["freestanding/control_flow", "freestanding/live_values"]
        for name in names:
            with self.subTest(name):
                module = machine.ir(PROGRAMS / f"{name}.c", "-O2")
                self.assertGreater(int(run(driver(machine.description), stdin=module.read_text())), 0)
