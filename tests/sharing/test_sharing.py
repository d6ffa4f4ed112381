"""Functions that are marked minsize share instructions. tests/unwinding steps through the same program."""

import re
from pathlib import Path

from harness import (AARCH64, AVR, CORTEX_M0, MIPS, MSP430, RISCV32, X86_64, Outcome, TestCase, attempt,
                     described_machines, for_each, in_turn, run)

REPEATS = Path(__file__).with_name("repeats.c")
ROW = "number += state[0]; number ^= number << 3; number -= state[1]; number ^= number >> 2; number += state[2];"


def functions_of(assembly):
    """The lines of instructions under each name."""
    parts = re.split(r"^([a-zA-Z_][\w.]*):$", assembly, flags=re.MULTILINE)
    return {name: re.findall(r"^\t([^.\s].*)", text, re.MULTILINE) for name, text in zip(parts[1::2], parts[2::2])}


def instructions_of(assembly):
    return [re.sub(r"\d+_", "", line) for line in re.findall(r"^\t([^.\s].*)", assembly, re.MULTILINE)]


def leaves(count, head=lambda number: "unsigned"):
    return "unsigned state[3] = {1, 2, 3};\n" + "".join(
        f"__attribute__((noinline)) {head(n)} leaf{n}(unsigned number) {{ {ROW} return number - {n}; }}\n"
        for n in range(1, count + 1))


class Sharing(TestCase):
    def assembly(self, machine, text, *flags, name="a.c"):
        return run(machine.cg, machine.ir(self.write(name, text), "-Oz", *flags), "--check")

    @for_each(described_machines())
    def test_runs_and_is_shorter(self, machine):
        module = machine.ir(REPEATS, "-Oz")
        self.assert_outcome(machine.simulate(module, *machine.support_library()), Outcome(0, ""))
        if machine.judged:
            self.assert_outcome(machine.judge(module, *machine.support_library(), folder=self.folder), Outcome(0, ""))
        apart = run(machine.cg, self.write("apart.ll", module.read_text().replace("minsize", "")))
        self.assertNotIn("shared", apart)
        self.assertLess(len(instructions_of(run(machine.cg, module))), 0.8 * len(instructions_of(apart)))

    @for_each({"riscv32 keeps1": r"^jal t0, .*j \S*shared\S*$", "msp430 keeps1": r"^call #shared.*shared\S*$",
               "avr keeps1": r"^r?call shared.*jmp \S*shared\S*$", "aarch64 keeps1": r"^mov x\d+, x30;bl shared",
               "cortex_m0 leaf1": r"^mov r12, lr;bl \S*shared\S*;mov lr, r12"}.items())
    def test_passages(self, case):
        (name, function), shape = case[0].split(), case[1]
        machine = {each.name: each for each in (RISCV32, MSP430, AVR, AARCH64, CORTEX_M0)}[name]
        self.assertRegex(";".join(functions_of(run(machine.cg, machine.ir(REPEATS, "-Oz")))[function]), shape)

    @for_each(in_turn([RISCV32, MSP430, MIPS, CORTEX_M0]))
    def test_debug_information_and_threads_change_nothing(self, machine):
        plain = run(machine.cg, machine.ir(REPEATS, "-Oz"))
        self.assertEqual(run(machine.cg, machine.ir(REPEATS, "-Oz"), "--jobs=3"), plain)
        self.assertEqual(instructions_of(run(machine.cg, machine.ir(REPEATS, "-Oz", "-g"), "--check")),
                         instructions_of(plain))

    @for_each(in_turn([RISCV32, MSP430]))
    def test_a_routine_is_in_its_users_section(self, machine):
        text = leaves(6, lambda number: '__attribute__((section(".in_ram"))) unsigned' if number % 2 else "unsigned")
        section, homes, uses = None, {}, set()
        for line in self.assembly(machine, text).splitlines():
            section = line.split()[-1].split(",")[0] if re.match(r"\t\.(text|section)", line) else section
            if label := re.fullmatch(r"(\S*shared\S*):", line):
                homes[label[1]] = section
            elif use := re.fullmatch(r"\t\w.*[ #](\S*shared\S*)", line):
                uses.add((use[1], section))
        self.assertEqual(uses, set(homes.items()))
        self.assertEqual(len(set(homes.values())), 2)

    def test_a_group_that_is_dropped_takes_nothing_from_others(self):
        inline = "extern unsigned state[3]; __attribute__((noinline)) inline unsigned twice(unsigned number) {"
        inline += ROW * 4 + " return number; }\n"
        first = inline + "unsigned other(unsigned number) { return twice(number) + 1; }"
        second = leaves(4) + inline + "unsigned other(unsigned);\n"
        second += "int main() { return other(leaf1(leaf2(leaf3(leaf4(5))))) - twice(leaf1(leaf2(leaf3(leaf4(5))))); }"
        files = [self.write(f"{name}.s", self.assembly(X86_64, text, name=f"{name}.cpp"))
                 for name, text in (("first", first), ("second", second))]
        self.assertRegex(files[0].read_text(), r"comdat\n(\t.*\n)*shared")
        for order in files, files[::-1]:
            self.assert_outcome(X86_64.execute(X86_64.link(*order, output=self.folder / "program")), Outcome(1, ""))

    def test_only_minsize_functions_share(self):
        text = leaves(6, lambda number: "__attribute__((minsize)) unsigned" if number > 2 else "unsigned")
        functions = functions_of(self.assembly(RISCV32, text, "-O2"))
        self.assertEqual([n for n in range(1, 7) if "shared" in str(functions[f"leaf{n}"])], [3, 4, 5, 6])

    def test_nothing_comes_between_timed_stores(self):
        """A watchdog takes its new setting only within four cycles of being unlocked."""
        text = "extern volatile unsigned char watchdog, a, b, c;\n" + "".join(
            f"void set{n}(void) {{ (void)a; (void)b; (void)c; watchdog = 24; watchdog = {n}; }}\n" for n in range(1, 6))
        functions = functions_of(self.assembly(AVR, text))
        self.assertRegex(";".join(functions["set1"]), r"shared.*sts watchdog, r\d+;ldi r\d+, 1;sts watchdog")

    def test_a_large_program_takes_the_far_call(self):
        text = leaves(4) + 'void filler(void) { __asm__ volatile(".space 6000"); }\n'
        text += "int main(void) { return leaf1(7) - leaf4(7); }"
        assembly = self.write("a.s", self.assembly(AVR, text))
        self.assertRegex(assembly.read_text(), r"\tcall shared")
        self.assert_outcome(AVR.execute(AVR.link(assembly, output=self.folder / "program")), Outcome(3, ""))

    def test_a_fault_in_a_routine_names_the_function(self):
        text = leaves(4).replace("unsigned state[3] = {1, 2, 3}", "unsigned *state")
        source = self.write("a.c", text + "int main(void) { return leaf3(7) + leaf1(1) + leaf2(2) + leaf4(4); }")
        outcome = attempt(RISCV32.cg, RISCV32.ir(source, "-Oz", "-g"), "--run")
        self.assertRegex(outcome.errors, r"a\.c:4: error: in @shared.*\n  called from @leaf3")
