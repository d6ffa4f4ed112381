"""A description binds functions to rules, and C reaches its instructions by calling them."""

from functools import cache
from pathlib import Path

from harness import BUILD, RISCV64, ROOT, Outcome, TestCase, attempt, build_cg, built, for_each, run

DESCRIPTION = Path(__file__).parent / "custom.td"
CHECKSUM = """
unsigned crc32_step(unsigned crc, unsigned data);
int main(void) {
    unsigned crc = ~0U;
    for (const char *next = "123456789"; *next; next++)
        for (int bit = 0; bit < 8; bit++)
            crc = crc32_step(crc, bit ? 0 : *next);
    return ~crc == 0xCBF43926 ? 42 : 1;
}"""
IN_SOFTWARE = """unsigned crc32_step(unsigned crc, unsigned data) {
    crc ^= data;
    return crc >> 1 ^ -(crc & 1) & 0xEDB88320;
}"""


@cache
def cg():
    return build_cg(DESCRIPTION, BUILD / "work" / "extensions" / "custom")


class Calls(TestCase):
    def module(self, text, level="-O2", name="program.c"):
        return RISCV64.ir(self.write(name, text), level)

    @for_each(["-O0", "-O2"])
    def test_call_becomes_the_instruction(self, level):
        module = self.module(CHECKSUM, level)
        assembly = run(cg(), module, "--check")
        self.assertRegex(assembly, r"\tcrc \w+, \w+, \w+")
        self.assertNotIn("crc32_step", assembly)
        self.assert_outcome(RISCV64.simulate(module, cg=cg()), Outcome(42, ""))

    def test_call_stays_without_the_feature(self):
        modules = [self.module(CHECKSUM), self.module(IN_SOFTWARE, name="software.c")]
        self.assertNotIn("\tcrc ", run(cg(), *modules, "--features=-crc"))
        self.assert_outcome(attempt(cg(), *modules, "--features=-crc", "--run"), Outcome(42, ""))

    def test_static_function_is_not_bound(self):
        module = self.module("static int crc32_step(int a, int b) { return a * b; }\n"
                             "int main(void) { return crc32_step(6, 7); }", "-O0")
        self.assert_outcome(RISCV64.simulate(module, cg=cg()), Outcome(42, ""))

    def test_narrow_arguments_are_extended(self):
        module = self.module("long shift_right(signed char value, int count);\n"
                             "int main(void) { return shift_right(-8, 60) == -1 ? 42 : 1; }")
        self.assert_outcome(RISCV64.simulate(module, cg=cg()), Outcome(42, ""))

    def test_order_among_accesses(self):
        module = self.module("""
            void count_up(char *);
            char count = 4;
            int main(void) { int before = count; count_up(&count); count_up(&count); return before * 10 + count; }""")
        self.assert_outcome(RISCV64.simulate(module, cg=cg()), Outcome(46, ""))

    def test_name_of_an_llvm_intrinsic(self):
        module = self.write("answer.ll", "declare i32 @llvm.custom.answer()\ndefine i32 @main() {\n"
                                         "%answer = tail call i32 @llvm.custom.answer()\nret i32 %answer\n}")
        self.assert_outcome(RISCV64.simulate(module, cg=cg()), Outcome(42, ""))

    def test_wrong_calls(self):
        for call, message in [
            ("i64 @shift_right(i64 %a, i64 %a)", "no rule for @shift_right accepts these arguments"),
            ("i64 @shift_right(i64 %a, i64 64)", "no rule for @shift_right accepts these arguments"),
            ("i64 @shift_right(i64 %a)", "takes 2 and gives 1 values, but this call passes 1 and wants 1"),
            ("i64 @shift_right(i128 1, i64 1)", "has i128 where the description has i64"),
            ("double @shift_right(i64 %a, i64 1)", "has f64 where the description has i64"),
        ]:
            with self.subTest(call):
                outcome = attempt(cg(), "-", stdin="declare void @shift_right()\ndefine void @f(i64 %a) {\n"
                                                   f"%b = call {call}\nret void\n}}")
                self.assertEqual((outcome.status, outcome.output), (1, ""))
                self.assertRegex(outcome.errors, f":3: error: .*{message}")


class Descriptions(TestCase):
    def lint(self, addition):
        description = self.write("wrong.td", f'include "{DESCRIPTION}"\n{addition}\n')
        return attempt(built("tdc"), description, "-I", ROOT / "descriptions", "--lint", "-Werror", "-Wno-completeness",
                       "-Wno-missing-encoding")

    def test_clean(self):
        self.assert_outcome(self.lint(""), Outcome(0, ""))

    def test_mistakes(self):
        for addition, message in [
            ("def : Pat<(add (answer), GPR:$a), (ADDI $a, 42)>;", "an Intrinsic can only be the root of a pattern"),
            ('def A : Inst<(outs GPR:$d), (ins), "a $d", [(set $d, (answer))]>;', "answer is an Intrinsic"),
            ('def again : Intrinsic<"count_up", [], []>;', "the function 'count_up' already has an Intrinsic"),
            ("def : Pat<(count_up FPR:$p), (COUNT_UP $p)>;", "i64"),
        ]:
            with self.subTest(addition):
                outcome = self.lint(addition)
                self.assertEqual(outcome.status, 1)
                self.assertRegex(outcome.errors, f"wrong.td:2:\\d+: error: .*{message}")
