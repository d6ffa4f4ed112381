"""A sample of `./dev mutants`."""

from harness import RISCV64, TEST_ALL, TestCase, for_each
from mutants import random_mutants
from mutants.edits import Edit, text_of


class Sample(TestCase):
    @for_each(range(21 if TEST_ALL else 7))
    def test_seed(self, seed):
        fate = random_mutants.fate_of(seed)
        self.assertNotEqual(fate.kind, random_mutants.ESCAPED, f"{fate.edit}\n{fate.details}")


class Judge(TestCase):
    def test_the_programs_notice_a_wrong_compiler(self):
        wrong = self.write("cg", f'#!/bin/sh\n"{RISCV64.cg}" "$@" | tr 7 8\n')
        wrong.chmod(0o755)
        self.assertIn("The result is wrong", random_mutants.failure_of(wrong, RISCV64))
        self.assertEqual(random_mutants.failure_of(RISCV64.cg, RISCV64), "")

    def test_an_edit_changes_one_place(self):
        text = text_of(RISCV64.description)
        start = text.index("XORI")
        self.assertEqual(Edit(RISCV64.description, start, start + 4, "ADDI").apply(), text.replace("XORI", "ADDI", 1))
