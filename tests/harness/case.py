"""The base class of tests that write files."""

import re
import shutil
import sys
import unittest
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path
from typing import Any

from harness.commands import BUILD, Outcome


class TestCase(unittest.TestCase):
    """Gives each test an empty folder. It stays afterwards, so that a failed command can be run again by hand."""

    folder: Path

    def setUp(self) -> None:
        area = Path(sys.modules[type(self).__module__].__file__ or "").parent.name
        self.folder = BUILD / "work" / area / self.id()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def assert_outcome(self, actual: Outcome, expected: Outcome) -> None:
        if actual == expected:
            return
        pairs = zip(actual.output.splitlines() + ["(the end)"], expected.output.splitlines() + ["(the end)"])
        differences = [f"line {number} is {line[:200]!r}, not {wanted[:200]!r}"
                       for number, (line, wanted) in enumerate(pairs, 1) if line != wanted]
        if actual.status != expected.status:
            differences.insert(0, f"exit status {actual.status}, not {expected.status}")
        self.fail("\n".join([actual.command, *differences[:5], actual.errors[-2000:]]))


class in_turn(list[Any]):
    """An argument of `for_each` whose values take turns in `./dev test`; `./dev test --all` runs every combination.

    Each combination of the other arguments gets one of the values, or more if there are too few combinations to meet
    them all. With machines, programs and `in_turn(levels)`, each machine runs each program, and each machine and
    each program meets every level.
    """


def has_its_turn(choices: list[list[Any]], indices: tuple[int, ...]) -> bool:
    turning = [position for position, choice in enumerate(choices) if isinstance(choice, in_turn)]
    if not turning:
        return True
    (position,) = turning
    others = sum(indices) - indices[position]
    different_sums = 1 + sum(len(choice) - 1 for choice in choices if choice is not choices[position])
    return (others - indices[position]) % min(len(choices[position]), different_sums) == 0


def is_left_to_all(case: unittest.TestCase) -> bool:
    return getattr(getattr(case, case.id().rpartition(".")[2], None), "left_to_all", False)


class for_each:
    """Makes a method into one test for each combination of arguments, so that `-k` can pick any of them.

        @for_each(described_machines(), ["-O0", "-O2"])
        def test(self, machine, level): ...     # gives test_riscv64_O0 and so on
    """

    def __init__(self, *choices: Iterable[Any]) -> None:
        self.choices = [choice if isinstance(choice, in_turn) else list(choice) for choice in choices]

    def __call__(self, method: Callable[..., None]) -> "for_each":
        self.method = method
        return self

    def __set_name__(self, owner: type, name: str) -> None:
        delattr(owner, name)
        for indices in product(*(range(len(choice)) for choice in self.choices)):
            arguments = [choice[index] for choice, index in zip(self.choices, indices)]
            words = [str(getattr(each, "stem", getattr(each, "name", each))) for each in arguments]
            test = self.bound_to(arguments)
            setattr(test, "left_to_all", not has_its_turn(self.choices, indices))
            setattr(owner, re.sub(r"[\W_]+", "_", "_".join([name, *words])), test)

    def bound_to(self, arguments: list[Any]) -> Callable[[TestCase], None]:
        return lambda case: self.method(case, *arguments)
