"""Runs one file of tests, or a part of it, for ctest: `python3 -m harness.runner FILE [PART PARTS]`."""

import sys
import unittest
from collections.abc import Iterator
from pathlib import Path

from harness.case import is_left_to_all
from harness.commands import TEST_ALL


def cases_in(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from cases_in(test) if isinstance(test, unittest.TestSuite) else [test]


def main(script: str, part: str = "1", parts: str = "1") -> int:
    path = Path(script)
    cases = list(cases_in(unittest.defaultTestLoader.discover(str(path.parent), path.name)))
    if not cases:
        print(f"{path} has no tests for these machines", file=sys.stderr)
        return 1
    chosen = [case for case in cases if TEST_ALL or not is_left_to_all(case)]
    if len(chosen) < len(cases):
        print(f"{len(cases) - len(chosen)} of the {len(cases)} tests in {path.name} are left to ./dev test --all")
    result = unittest.TextTestRunner().run(unittest.TestSuite(chosen[int(part) - 1::int(parts)]))
    return 0 if result.wasSuccessful() and not result.skipped else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
