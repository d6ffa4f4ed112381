"""The reader takes what both clangs write, for each kind of target and at each level, and keeps its invariants."""
# ctest runs this file in 2 parts.

import re
import shutil
import tempfile
import unittest
from functools import cache
from itertools import cycle
from pathlib import Path

from csmith.random_programs import sample
from harness import BUILD, ROOT, SPU, X86_64, TestCase, attempt, described_machines, for_each, in_turn, run
from harness.cache import compile_cached
from harness.generators import build_with_runtime
from harness.machines import FREESTANDING_FLAGS
from harness.styles import DUKTAPE, REAL_PROGRAM_STYLES, ir_in_style

HERE = Path(__file__).parent
TESTS = ROOT / "tests"
REAL = TESTS / "real"
TARGETS = {"x86_64": (64, "little"), "aarch64": (64, "little"), "riscv64": (64, "little"), "riscv32": (32, "little"),
           "mips": (32, "big"), "msp430": (16, "little")}
LEVELS = ["-O0", "-O1", "-O2", "-O3 -g", "-Os", "-O0 -g", "-O3"]


@cache
def read_ir():
    """Each process has its own, as the parts of this file run side by side."""
    folder = BUILD / "work" / "ir"
    folder.mkdir(parents=True, exist_ok=True)
    program = Path(tempfile.mkdtemp(dir=folder), "read_ir")
    unittest.addModuleCleanup(shutil.rmtree, program.parent)
    return build_with_runtime("-O1", HERE / "read_ir.c", output=program)


class RealIr(TestCase):
    def check(self, module, target):
        text = module.read_text(encoding="utf-8")
        defined = len(re.findall(r"^define (?!available_externally)", text, flags=re.MULTILINE))
        outcome = attempt(read_ir(), *map(str, TARGETS[target]), stdin=text)
        self.assertEqual((outcome.errors, outcome.output), ("", f"{defined}\n"), module)

    @for_each(TARGETS, in_turn([14, 22]))
    def test_programs(self, target, version):
        sources = sorted(TESTS.glob("programs/small/*.c"))
        if target != "msp430":  # the others need an int of 32 bits
            sources += [sample(seed, SPU) / "program.c" for seed in range(1, 8)]
            sources += [source for source in sorted(TESTS.glob("programs/freestanding/*.c"))
                        if version == 22 or source.stem != "intrinsics"]
        for source, level in zip(sources, cycle(LEVELS)):
            with self.subTest(source=source, level=level):
                clang = [f"clang-{version}", f"--target={target}", "-w", *FREESTANDING_FLAGS, f"-I{TESTS / 'csmith'}",
                         "-idirafter", "/usr/include", *level.split()]
                self.check(compile_cached(f"{source.stem}.ll", clang, [source], ["-S", "-emit-llvm"]), target)

    @for_each([REAL / "images.c", REAL / "formatting.c", DUKTAPE, REAL / "hashing.c"], in_turn(REAL_PROGRAM_STYLES))
    def test_library(self, source, style):
        self.check(ir_in_style(X86_64, source, style), "x86_64")


class RareOperations(TestCase):
    @for_each([machine for machine in described_machines() if machine.hosted])
    def test(self, machine):
        module = HERE / "rare_operations.ll"
        run("clang-22", "-w", module, "-lm", "-o", self.folder / "reference")
        expected = attempt(self.folder / "reference")
        self.assertEqual(expected.output.count("\n"), 10)
        self.assert_outcome(machine.judge(module, folder=self.folder), expected)
