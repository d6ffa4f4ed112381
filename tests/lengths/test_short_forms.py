"""Short forms, as RISC-V's C extension has them. GNU's assembler judges whether any is missed."""

import re
from dataclasses import replace

from harness import RISCV32, RISCV64, ROOT, Outcome, TestCase, attempt, built, for_each, in_turn, run, run_native

PROGRAMS = [ROOT / "tests/programs" / name for name in ("small/sorting.c", "small/structs.c", "freestanding/floats.c",
                                                        "freestanding/frames.c", "freestanding/wide_arithmetic.c")]
RISCV64_C = replace(RISCV64, clang_flags=("--target=riscv64-linux-gnu", "-march=rv64imafdc"))
# The instructions whose length depends on a distance, or that the assembler writes as two.
PLACED = re.compile(r"\t(b\w+|j|call|tail|la|lla|la\.\S+) |%")

MISTAKES = {
    "other_effects": ('"c.nor $rd, $a", [(set $rd, (not (or $a, 1)))]>', ""),
    "more_clobbers": ('"c.move $rd, $a", [(set $rd, (i32 $a))]>', "let Defs = [X5];"),
}


class ShortForms(TestCase):
    @for_each([RISCV32, RISCV64_C], PROGRAMS, in_turn(["-O2", "-Os", "-O0"]))
    def test_none_is_missed(self, machine, source, level):
        assembly = run(machine.cg, machine.ir(source, level), "--check", "-o", "-")
        longer = [line for line in re.findall(r"^\t[a-z].*", assembly, re.M)
                  if not line.startswith("\tc.") and not PLACED.search(line)]
        self.assertIn("\tc.", assembly)
        run("riscv64-linux-gnu-as", machine.clang_flags[1], "-o", self.folder / "a.o", stdin="\n".join(longer) + "\n")
        listing = run("riscv64-linux-gnu-objdump", "-d", self.folder / "a.o")
        self.assertEqual(re.findall(r":\t\w{4} +\t(.*)", listing), [])

    @for_each(PROGRAMS, in_turn(["-O2", "-Os", "-O0"]))
    def test_rv64_runs(self, source, level):
        module, expected = RISCV64_C.ir(source, level), run_native(source, compiler="clang-22")
        self.assert_outcome(RISCV64_C.simulate(module, *RISCV64_C.support_library()), expected)
        self.assert_outcome(RISCV64_C.judge(module, folder=self.folder), expected)

    def test_rv64_has_none_by_default(self):
        self.assertNotIn("\tc.", run(RISCV64.cg, ROOT / "docs/demo.ll", "-o", "-"))

    @for_each([(20, "c.beqz|c.bnez"), (400, "beq|bne"), (1500, "c.beqz|c.bnez")])
    def test_a_branch_is_as_short_as_reaches(self, case):
        """The longest goes round a jump, so the branch itself is short again."""
        count, branch = case
        source = self.write("branch.c", "volatile int cell; __attribute__((noinline))"
                            "void f(int n, volatile int *p) { if (n) {" + "p[100] = n;" * count + "} *p += 1; }"
                            "int cells[101]; int main(void) { f(cell, cells); f(cell + 2, cells);"
                            "return *cells + cells[100]; }")
        module = RISCV32.ir(source, "-O1")
        self.assertRegex(run(RISCV32.cg, module, "-o", "-"), rf"\t({branch}) ")
        self.assert_outcome(RISCV32.judge(module, folder=self.folder), Outcome(4, ""))

    def test_a_result_takes_the_register_of_its_input(self):
        source = self.write("tie.c", "void f(int *p, int a, int b, int c, int d) { p[0] = d - c; p[1] = b >> 3; }")
        assembly = run(RISCV32.cg, RISCV32.ir(source, "-O2"), "-o", "-")
        self.assertEqual(re.findall(r"^\t(?!c\.)[a-z].*", assembly, re.M), [])

    @for_each(MISTAKES)
    def test_one_that_replaces_nothing_is_an_error(self, name):
        rest, field = MISTAKES[name]
        description = self.write("wrong.td", f"""include "{RISCV32.description}"
            def WRONG : Inst<(outs GPR:$rd), (ins GPR:$a), {rest} {{
              let isShortForm = true; let Size = 2; {field} }}""")
        outcome = attempt(built("tdc"), description, "--lint")
        self.assertEqual(outcome.status, 1)
        self.assertRegex(outcome.errors, r"wrong\.td:2:\d+: error: .*no longer instruction has the same effects")
