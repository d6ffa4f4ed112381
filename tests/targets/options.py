"""What the tests of clang's options share."""

from collections.abc import Sequence
from pathlib import Path

from harness import Machine, TestCase, attempt, run


class OptionsTest(TestCase):
    def ir(self, machine: Machine, text: str, *flags: str, name: str = "a") -> Path:
        source = self.write(f"{name}.c", text)
        run("clang-22", *machine.clang_flags, "-w", "-O2", *flags, "-S", "-emit-llvm", source,
            "-o", source.with_suffix(".ll"))
        return source.with_suffix(".ll")

    def assembly(self, machine: Machine, text: str, *flags: str, options: Sequence[str] = ()) -> str:
        outcome = attempt(machine.cg, self.ir(machine, text, *flags), "--check", *options)
        self.assertEqual((outcome.status, outcome.errors), (0, ""))
        return outcome.output

    def refusal(self, machine: Machine, text: str, *flags: str) -> str:
        outcome = attempt(machine.cg, self.ir(machine, text, *flags))
        self.assertEqual(outcome.status, 1, outcome.errors)
        self.assertRegex(outcome.errors, r"a\.ll:\d+: error: ")
        return outcome.errors
