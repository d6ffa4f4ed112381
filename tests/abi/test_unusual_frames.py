"""Frames on machines whose stacks are not the usual kind. strangers/ holds descriptions as newcomers wrote them."""

import re
import shutil
from pathlib import Path

from harness import RISCV64, ROOT, TestCase, attempt, built, for_each

STRANGERS = Path(__file__).parent / "strangers"
SMALL = ROOT / "tests" / "lint" / "small.td"

LINK = "(set LR, (next_address))"
# What a call and a return of small.td do instead.
STACKS = {
    "return_addresses_apart": ("(store (next_address), (sub LR, 2)), (set LR, (sub LR, 2))",
                               "(ret (load LR)), (set LR, (add LR, 2))"),
    "first_free_byte": ("(store (next_address), (sub SP, 1)), (set SP, (sub SP, 2))",
                        "(ret (load (add SP, 1))), (set SP, (add SP, 2))"),
}


def compiler(description, *words):
    return attempt(built("tdc"), description, "-Wno-completeness", "--cg", "--check", *words)


class Strangers(TestCase):
    def test_a_stack_argument_where_calls_push_on_another_stack(self):
        outcome = compiler(STRANGERS / "two_stacks.td", STRANGERS / "stack_argument.ll", "--run")
        self.assertEqual((outcome.status, outcome.errors), (7, ""))

    def test_the_frame_pointer_is_pushed_before_it_is_set(self):
        outcome = compiler(STRANGERS / "avr_true_push" / "avr.td", STRANGERS / "one_local.ll")
        self.assertEqual(outcome.errors, "")
        self.assertRegex(outcome.output, r"main:\s+push r29\s+push r28")

    def test_a_spill_takes_the_cheapest_store_that_reaches(self):
        outcome = compiler(STRANGERS / "avr_workarounds" / "avr.td", STRANGERS / "values_across_a_call.ll")
        self.assertEqual((outcome.status, outcome.errors), (0, ""))
        self.assertNotIn("st Y,", outcome.output)

    def test_slots_that_nothing_reaches_are_a_gap(self):
        folder = shutil.copytree(STRANGERS / "avr_workarounds", self.folder / "avr")
        text, count = re.subn(r"^def FAR_.*\n", "", (folder / "avr.td").read_text(), flags=re.MULTILINE)
        self.assertEqual(count, 4)
        (folder / "avr.td").write_text(text)
        self.assertRegex(attempt(built("tdc"), folder / "avr.td", "--lint").errors,
                         r"the stack frame needs r28 = r28 .*\[completeness\]")

    @for_each(["thumb_save_lr.td", "two_stacks.td", "avr_true_push/avr.td", "avr_workarounds/avr.td"])
    def test_lint_is_silent(self, name):
        self.assertEqual(attempt(built("tdc"), STRANGERS / name, "--lint").errors, "")

    def test_an_address_is_not_made_by_moving_the_stack_pointer(self):
        text = (STRANGERS / "thumb_save_lr.td").read_text().replace("def ADRSP", "let Cost = 40 in def ADRSP")
        self.assertEqual(attempt(built("tdc"), self.write("dear.td", text), "--lint").errors, "")

    def test_registers_are_saved_through_the_accumulator(self):
        outcome = attempt(built("tdc"), STRANGERS / "save_through_accumulator.td", "--lint")
        self.assertEqual(outcome.status, 0, outcome.errors)
        self.assertNotRegex(outcome.errors, "must be (saved on|restored from) the stack")


class Stacks(TestCase):
    @for_each(STACKS)
    def test_the_probes_run_rightly(self, name):
        call, return_ = STACKS[name]
        text = SMALL.read_text().replace("let ReturnAddress = LR;", "").replace(LINK, call).replace("(ret LR)", return_)
        text = text.replace("let StackAlignment = 2;", "")
        text = text.replace('def LR : Register<"lr", i16>;', 'def LR : Register<"lr", i16> { let isReserved = true; }')
        outcome = attempt(built("tdc"), self.write("machine.td", text), "--lint", "-Werror")
        self.assertEqual((outcome.status, outcome.errors), (0, ""))

    def test_an_advancing_access_can_push(self):
        text = SMALL.read_text() + """
            let Constraints = "$next = $p" in {
              def SW_DOWN : Inst<(outs GPR:$next), (ins GPR:$a, GPR:$p), "sw $a, -($p)",
                                 [(store $a, (sub $p, 2)), (set $next, (sub $p, 2))]>;
              def LW_UP : Inst<(outs GPR:$d, GPR:$next), (ins GPR:$p), "lw $d, (${p})+",
                               [(set $d, (load $p)), (set $next, (add $p, 2))]>;
            }"""
        module = self.write("a.ll", "declare void @g()\ndefine void @f() {\n  call void @g()\n  ret void\n}\n")
        outcome = compiler(self.write("machine.td", text), module)
        self.assertEqual(outcome.errors, "")
        self.assertRegex(outcome.output, r"sw lr, -\(sp\)\s+call g\s+lw lr, \(sp\)\+")

    def test_the_checker_passes_over_a_dead_jump_table(self):
        cases = "".join(f"case {i}: seen = {7 * i % 5}; g(); break;" for i in range(6))
        source = self.write("dead.c", "volatile int seen; void g(void);"
                            f"void f(unsigned a) {{ if (a < a) switch (a) {{ {cases} }} switch (a) {{ {cases} }} }}")
        RISCV64.compile(RISCV64.ir(source, "-O0", "-w"), output=self.folder / "dead.s")
        self.assertIn("jr", (self.folder / "dead.s").read_text())
