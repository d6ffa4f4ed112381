"""A sample of `./dev mutants`."""

import shutil

from harness import AARCH64, RISCV64, TEST_ALL, TestCase, for_each
from harness.generators import build_cg
from mutants import random_mutants
from mutants.edits import Edit, text_of


class Sample(TestCase):
    @for_each(range(14 if TEST_ALL else 7))
    def test_seed(self, seed):
        fate = random_mutants.fate_of(seed)
        self.assertNotEqual(fate.kind, random_mutants.ESCAPED, f"{fate.edit}\n{fate.details}")

    def test_a_pair_that_stores_one_register_twice_is_no_pair(self):
        folder = shutil.copytree(AARCH64.description.parent, self.folder / "aarch64")
        edited = text_of(folder / "Memory.td").replace("(store (type $b), second)", "(store (type $a), second)")
        self.assertNotEqual(edited, text_of(folder / "Memory.td"))
        (folder / "Memory.td").write_text(edited)
        cg = build_cg(folder / AARCH64.description.name, self.folder / "gen")
        self.assertEqual(random_mutants.failure_of(cg, AARCH64), "")


class Judge(TestCase):
    def test_the_programs_notice_a_wrong_compiler(self):
        wrong = self.write("cg", f'#!/bin/sh\n"{RISCV64.cg}" "$@" | tr 7 8\n')
        wrong.chmod(0o755)
        self.assertIn("The result is wrong", random_mutants.failure_of(wrong, RISCV64))
        self.assertEqual(random_mutants.failure_of(RISCV64.cg, RISCV64), "")

    def test_an_edit_changes_one_place(self):
        path = RISCV64.description.with_name("Base.td")
        text = text_of(path)
        start = text.index("XORI")
        self.assertEqual(Edit(path, start, start + 4, "ADDI").apply(), text.replace("XORI", "ADDI", 1))
