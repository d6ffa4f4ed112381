"""Functions that are to be small give the right results, and are smaller in the ways that docs/size.md says."""

import re
from dataclasses import replace
from pathlib import Path

from harness import (CORTEX_M0, MIPS, MSP430, RISCV32, RISCV64, ROOT, X86_64, Outcome, TestCase, attempt, for_each,
                     in_turn, run, run_native)

SHAPES = Path(__file__).with_name("shapes.c")
COMPRESSED = replace(RISCV64, clang_flags=("--target=riscv64-linux-gnu", "-march=rv64imafdc"))
WITH_BASES = [RISCV32, COMPRESSED, CORTEX_M0]

# Each variable gets a value of its own, so that one at a wrong distance shows.
VARIABLES = """
    #include <stdint.h>
    uint8_t byte, other_byte = 3;
    uint16_t half, other_half = 4;
    uint32_t word, other_word = 5, *pointer = &word;
    static uint64_t wide;
    _Alignas(16) uint8_t aligned[3];
    _Alignas(64) uint8_t very_aligned;
    uint16_t row[700], empty[0];
    const uint8_t first_table[] = {1, 2, 3}, second_table[] = {4, 5, 6};
    uint32_t *const pointers[] = {&word, &other_word};
    __attribute__((weak)) uint32_t weak = 6;
    __attribute__((common)) uint32_t common;
    __attribute__((section(".data.own"))) uint32_t apart = 7;
    extern uint32_t alias __attribute__((alias("word")));
    __attribute__((noinline)) void change(int n) {
        byte += n + 10; other_byte += 20; half += 30; other_half += 40; word += 50; other_word += 60; wide += 70;
        aligned[n] += 80; very_aligned += 90; row[n] += 100; row[699] += 110; weak += 120; common += 130; apart += 140;
        *pointers[n] += first_table[n] * second_table[n];
    }
    int main(void) {
        volatile int one = 1;
        volatile uintptr_t address = (uintptr_t)aligned;
        change(one);
        return byte == 11 && other_byte == 23 && half == 30 && other_half == 44 && *pointer == 50 && alias == 50 &&
               other_word == 75 && wide == 70 && aligned[1] == 80 && very_aligned == 90 && row[1] == 100 &&
               row[699] == 110 && common == 130 && apart == 147 && address % 16 == 0 ? weak : 0;
    }
"""
COUNTERS = """
    int first, second, third, fourth;
    __attribute__((noinline)) void count(void) { first += 1; second += 2; third += 3; fourth += 4; }
"""


class SmallCase(TestCase):
    def ir(self, machine, text, *flags):
        return machine.ir(self.write("program.c", text), "-Os", *flags)

    def assembly(self, machine, text, *flags):
        return run(machine.cg, self.ir(machine, text, *flags), "--check")

    def instructions(self, machine, text, *flags):
        return re.findall(r"^\t([a-z].*)", self.assembly(machine, text, *flags), re.MULTILINE)


class Shapes(SmallCase):
    @for_each([*WITH_BASES, X86_64, MIPS, MSP430], in_turn(["-Os", "-Oz"]))
    def test(self, machine, level):
        modules = [machine.ir(SHAPES, level), *([] if machine.hosted else machine.support_library())]
        expected = run_native(SHAPES, compiler="clang-22")
        self.assert_outcome(machine.judge(*modules, folder=self.folder), expected)

    def test_a_table_with_few_targets_has_a_byte_for_each_value(self):
        cases = "".join("".join(f"case {8 * k + 2 * n}: " for k in range(10)) + f"return f{n}();" for n in range(4))
        text = f"int f0(), f1(), f2(), f3(); int f(int x) {{ switch (x) {{ {cases} }} return 0; }}"
        self.assertEqual(self.assembly(RISCV32, text).count(".4byte"), 5)

    def test_a_loop_whose_first_round_is_certain_has_no_jump(self):
        text = "void g(void); void f(void) { for (unsigned char i = 0; i < 8; i++) g(); }"
        names = [line.split()[0] for line in self.instructions(CORTEX_M0, text, "-Oz")]
        self.assertEqual(names, ["push", "movs", "bl", "subs", "bne", "pop"])

    def test_a_constant_is_made_once(self):
        text = "void g(int); void f(int x) { g(x ^ 0x12345678); if (x) g(x + 0x12345678); g(x | 0x12345678); }"
        self.assertEqual(sum("lui" in line for line in self.instructions(RISCV32, text)), 1)

    def test_stores_of_constants_are_joined(self):
        text = "struct S { char a, b; short c; int d; }; void f(struct S *s) { s->a = 1; s->b = 2; s->c = 3; }"
        self.assertEqual([line.split()[0] for line in self.instructions(CORTEX_M0, text) if "str" in line], ["str"])

    def test_arguments_on_the_stack_are_not_stored_again(self):
        names = [f"a{n}" for n in range(14)]
        text = f"void g(int); void f({', '.join(f'int {name}' for name in names)}) {{ g({'); g('.join(names)}); }}"
        self.assertEqual([line for line in self.instructions(CORTEX_M0, text) if line.startswith("str")], [])

    def test_blocks_are_put_where_their_branches_reach(self):
        text = f"""volatile int port; void g(int), h(void);
                   void f(int x) {{ switch (x) {{ case 1: g(1); break; case 20: {"port = port * 3;" * 50} h(); break;
                                                  case 40: port = 4; break; case 60: g(3); port = 5; }} }}"""
        self.assertNotRegex(" ".join(line.split()[0] for line in self.instructions(CORTEX_M0, text)), r"\bb(eq|ne) b ")


class Bases(SmallCase):
    @for_each(WITH_BASES)
    def test_variables_of_every_kind(self, machine):
        assembly = machine.compile(self.ir(machine, VARIABLES), output=self.folder / "program.s")
        program = machine.link(assembly, self.write("strong.c", "unsigned weak = 8; unsigned common = 0;"),
                               output=self.folder / "program")
        self.assert_outcome(machine.execute(program), Outcome(128, ""))

    @for_each(WITH_BASES)
    def test_in_an_image(self, machine):
        image = self.folder / "program.elf"
        run(machine.cg, machine.description.with_name("start.s"), self.ir(machine, VARIABLES), "--image", "-o", image)
        self.assertEqual(attempt(machine.cg, image, "--run").status, 126)

    @for_each(WITH_BASES)
    def test_one_address_serves_neighbours(self, machine):
        code = self.assembly(machine, COUNTERS).partition(".size count")[0]
        self.assertEqual(len(re.findall("first|second|third|fourth", code)), 1)

    @for_each(WITH_BASES)
    def test_one_address_serves_ports(self, machine):
        stores = "".join(f"*(volatile int *){0x40001200 + 4 * n} = x;" for n in range(6))
        self.assertLessEqual(len(self.instructions(machine, f"void f(int x) {{ {stores} }}")), 9)

    def test_a_single_access_adds_the_low_part_itself(self):
        self.assertEqual(self.instructions(COMPRESSED, "int x; short y[4000]; void f(void) { y[3000] = x; }")[:2],
                         ["lw a0, x", "sh a0, y+6000, t1"])

    def test_no_store_goes_through_a_register_that_the_program_keeps(self):
        self.assertNotIn("t1", self.assembly(COMPRESSED, "int x; void f(int a) { x = a; }", "-ffixed-x6"))

    def test_a_program_takes_over_a_library_s_variable(self):
        library = COMPRESSED.compile(self.ir(COMPRESSED, COUNTERS, "-fPIC"), output=self.folder / "library.s")
        run("riscv64-linux-gnu-gcc", "-shared", library, "-o", self.folder / "library.so")
        main = self.write("main.c", "int third = 30; void count(void); int main(void) { count(); return third; }")
        program = COMPRESSED.link(main, self.folder / "library.so", output=self.folder / "program")
        self.assertEqual(COMPRESSED.execute(program).status, 33)

    def test_what_is_not_reached_is_dropped(self):
        text = COUNTERS + "int spare, spare_too; int unused(void) { return spare++ + spare_too++ + first; }"
        assembly = run(CORTEX_M0.cg, self.ir(CORTEX_M0, text + "int main(void) { count(); }"), "--only-reached")
        self.assertIn("fourth:", assembly)
        self.assertNotIn("spare", assembly)

    def test_debug_information_changes_nothing(self):
        source = ROOT / "tests/benchmarks/flash/globals.c"
        plain, described = (re.findall(r"^\t[a-z][^@\n]*|^[a-z_]+:", run(CORTEX_M0.cg, module), re.MULTILINE)
                            for module in (CORTEX_M0.ir(source, "-Os"), CORTEX_M0.ir(source, "-Os", "-g")))
        self.assertEqual(plain, described)

    def test_the_simulator_sees_an_access_past_a_variable(self):
        text = COUNTERS + "int main(void) { int *volatile at = &second; count(); at[1] = first + third; }"
        outcome = RISCV32.simulate(self.ir(RISCV32, text))
        self.assertEqual(outcome.status, 1)
        self.assertIn("in no object", outcome.errors)
