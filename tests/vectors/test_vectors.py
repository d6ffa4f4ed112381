"""Vectors of any shape are right, and common loops stay in vector registers."""

import re

from harness import AARCH64, ROOT, SPU, TEST_ALL, X86_64, TestCase, for_each, in_turn, run, run_native
from vectors.random_vectors import wrong_seeds

LOOPS = ROOT / "tests/benchmarks/programs/loops.c"
EXTENSIONS = ROOT / "tests/vectors/extensions.c"
WANTED = {"x86_64": {"differences": "psadbw", "dot_product": "pmaddwd", "blend": "packuswb",
                     "mix_channels": "psrad %xmm", "to_bytes": "cvttps2dq", "brighten": "paddusb",
                     "average": "pavgb", "amplify": "packssdw", "to_grey": "pmullw"},
          "aarch64": {"dot_product": "smlal2", "differences": "uabd", "mix_channels": "uzp", "maximum": "smaxv",
                      "amplify": "sqshrn2", "average": "urhadd", "swap_bytes": "rev32", "blend": "umlal"}}


class Vectors(TestCase):
    @for_each([X86_64, AARCH64])
    def test_random_functions(self, machine):
        self.assertEqual(wrong_seeds(machine, range(1, 100 if TEST_ALL else 50), self.folder, is_simulated=False), [])

    @for_each([X86_64, AARCH64, SPU])
    def test_random_functions_by_the_effects(self, machine):
        self.assertEqual(wrong_seeds(machine, range(100, 125), self.folder, is_simulated=True), [])

    @for_each([False, True])
    def test_random_functions_with_later_extensions(self, is_simulated):
        seeds = range(200, 225) if is_simulated else range(250, 300)
        self.assertEqual(wrong_seeds(X86_64, seeds, self.folder, is_simulated, "+sse4.2,+popcnt,+bmi,+bmi2,+lzcnt"), [])

    @for_each(["x86_64", "x86-64-v2", "x86-64-v3", "aarch64"])
    def test_loops_are_right(self, name):
        machine = AARCH64 if name == "aarch64" else X86_64
        module = machine.ir(LOOPS, "-O2", *([f"-march={name}"] if "-" in name else []))
        self.assert_outcome(machine.judge(module, folder=self.folder, arguments=["all", "200"]),
                            run_native(LOOPS, arguments=["all", "200"]))

    @for_each(["x86-64", "x86-64-v2", "x86-64-v3"], in_turn(["-O0", "-O2"]))
    def test_intrinsics_and_extensions(self, processor, level):
        module = X86_64.ir(EXTENSIONS, level, f"-march={processor}")
        self.assert_outcome(X86_64.judge(module, folder=self.folder),
                            run_native(EXTENSIONS, compiler="clang-22", flags=[f"-march={processor}"]))

    def test_only_the_extensions_that_are_on_are_used(self):
        later = {"x86-64-v2": {"popcntl", "roundss", "pshufb"},
                 "x86-64-v3": {"lzcntq", "tzcntl", "andnq", "shlxl", "bzhiq"}}
        everything, expected = set().union(*later.values()), set()
        for processor in "x86-64", *later:
            expected |= later.get(processor, set())
            words = set(run(X86_64.cg, X86_64.ir(EXTENSIONS, "-O2", f"-march={processor}")).split())
            self.assertEqual(words & everything, expected)

    @for_each([X86_64, AARCH64])
    def test_loops_use_what_the_effects_offer(self, machine):
        text = run(machine.cg, machine.ir(LOOPS, "-O2"), "--check", "-o", "-")
        for function, instruction in WANTED[machine.name].items():
            code = re.search(rf"^{function}:.*?\.size", text, re.M | re.S)[0]
            self.assertRegex(code, instruction)
            self.assertNotRegex(code, r"pinsr|%rsp|ins v\d+\.\w\[[1-9]|\[sp")

    def test_a_float_is_copied_with_its_whole_register(self):
        """movq would do too, but the processor has to execute it."""
        module = self.folder / "copy.ll"
        module.write_text("define double @f(double %a, double %b) {\n  ret double %b\n}\n", encoding="ascii")
        self.assertIn("movaps", run(X86_64.cg, module, "-o", "-"))
