"""C through clang: `cg prog.c`, `tdc --cg` and `tdc --test`."""

import os
import re
from fnmatch import fnmatchcase

from harness import (MSP430, RISCV64, ROOT, X86_64, Outcome, TestCase, attempt, built, described_machines, for_each,
                     run)

os.environ["CG_CLANG"] = "clang-22"
WREN = ROOT / "docs/tutorial/wren.td"
PROGRAMS = sorted(ROOT.glob("backends/survey/programs/*.c"))

# The MSP430 has no division, and float addition needs 32-bit shifts from another file of the library.
DIVIDES = """
volatile unsigned long big = 1000000;
volatile float half = 0.5;
int main(void) { return (int)(big / 30011) + (int)(half + half); }
"""


class CFiles(TestCase):
    def cg(self, *words, machine=MSP430):
        return attempt(machine.cg, *words, cwd=self.folder)

    def test_options_reach_clang(self):
        self.write("some folder/answer.h", "#define HALF 21\n")
        self.write("a b;$c.c", '#include "answer.h"\nint main(void) { int unused; return HALF * TIMES; }\n')
        command = ["a b;$c.c", "-I", "some folder", "-DTIMES=2", "-O1", "-g", "-std=c99", "-fwrapv", "--run"]
        self.assertEqual((self.cg(*command).status, self.cg(*command).errors), (42, ""))
        self.assertIn("unused variable", self.cg(*command, "-Wall").errors)
        self.assertEqual(self.cg(*command, "-Wall", "-w").errors, "")
        self.assertRegex(self.cg(*command, "--show-commands").errors, r"^clang-22 --target=msp430 .* -O1 ")

    def test_a_name_that_clang_would_take_for_a_file_of_options(self):
        self.write("@main.c", "int main(void) { return 7; }")
        self.write("main.c", "--version")
        self.assertEqual(self.cg("@main.c", "--run").status, 7)

    def test_a_run_gets_only_the_routines_that_it_reaches(self):
        self.write("main.c", DIVIDES)
        outcome = self.cg("main.c", "-O2", "--check", "--summary", "--show-commands")
        self.assertEqual(outcome.status, 1000000 // 30011 + 1, outcome.errors)
        self.assertRegex(outcome.errors, r"\d +__udivsi3\n")
        self.assertRegex(outcome.errors, r"\d +__addsf3\n")
        self.assertLess(outcome.errors.count("clang-22"), 6)

    def test_an_image_gets_them_too(self):
        self.write("main.c", DIVIDES)
        run(MSP430.cg, MSP430.description.parent / "start.s", "main.c", "-Os", "--image", "-o", "main.elf", "--map=map",
            cwd=self.folder)
        self.assertEqual(MSP430.execute(self.folder / "main.elf").status, 1000000 // 30011 + 1)
        self.assertNotIn("__mulsf3", (self.folder / "map").read_text())

    def test_the_program_s_own_routines_come_first(self):
        source = "volatile unsigned long a = 17, b = 5;\nint main(void) { return a / b + a % b; }\n"
        own = "unsigned long __umodsi3(unsigned long a, unsigned long b) { return 40; }\n"
        self.write("main.c", source)
        self.write("own.c", own)
        self.assertEqual(self.cg("main.c", "own.c", "--run").status, 43)
        self.write("own.s", "\t.text\n\t.globl __umodsi3\n__umodsi3:\n\tmov #50, r12\n\tmov #0, r13\n\tret\n")
        run(MSP430.cg, MSP430.description.parent / "start.s", "own.s", "main.c", "--image", "-o", "main.elf",
            cwd=self.folder)
        self.assertEqual(MSP430.execute(self.folder / "main.elf").status, 53)

    def test_assembly_output_and_plain_ir_get_none(self):
        module = MSP430.ir(self.write("main.c", DIVIDES), "-O2")
        self.assertNotIn("__udivsi3:", self.cg("main.c").output)
        self.assertEqual(self.cg(module, "--run", "--clang=/nothing").status, 1000000 // 30011 + 1)

    def test_failures_leave_the_output(self):
        self.write("bad.c", "int main(void) { return missing; }")
        self.write("out.s", "old")
        for words, status, message in [(["bad.c"], 1, "bad.c:1:25: error: use of undeclared"),
                                       (["absent.c"], 1, "absent.c"),
                                       (["bad.c", "--clang=no-such-clang"], 1, "C needs clang, and 'no-such-clang'"),
                                       (["bad.c", "-I"], 2, "a value must follow -I"),
                                       (["bad.ll", "-O2"], 2, "with no C file there is no use for -O2")]:
            with self.subTest(words):
                outcome = self.cg("-o", "out.s", *words)
                self.assertEqual((outcome.status, (self.folder / "out.s").read_text()), (status, "old"))
                self.assertIn(message, outcome.errors)

    def test_a_header_is_an_input(self):
        header = self.write('odd "name\\/zero.h', "#define ZERO 0\n")
        self.write("main.c", '#include "zero.h"\nint main(void) { return ZERO; }')
        outcome = self.cg("main.c", "-I", header.parent, "-o", header)
        self.assertEqual((outcome.status, header.read_text()), (2, "#define ZERO 0\n"))
        self.assertIn("would write over", outcome.errors)

    def test_each_routine_s_file_says_that_it_defines_it(self):
        sources = sorted(ROOT.glob("backends/builtins/*.c"))
        patterns = {pattern: source for source in sources
                    for pattern in re.findall(r"^// Defines: (.*)", source.read_text(), re.M)[0].split()}
        for source in sources:
            text = X86_64.ir(source, "-O2", "-ffreestanding").read_text()
            names = re.findall(r"^define (?!internal)[^@]*@(\w+)", text, re.M)
            self.assertTrue(names)
            for name in names:
                closest = max((pattern for pattern in patterns if fnmatchcase(name, pattern)), key=len)
                self.assertEqual(patterns[closest], source, name)


class FromTheDescription(TestCase):
    def tdc(self, *words):
        return attempt(built("tdc"), *words, cwd=self.folder)

    def test_cg_is_the_generated_compiler(self):
        self.write("main.c", DIVIDES)
        for words in ["main.c", "-O2", "--explain"], ["main.c", "--run"], ["--help"], ["--nonsense"], ["absent.ll"]:
            with self.subTest(words):
                generated = attempt(RISCV64.cg, *words, cwd=self.folder)
                direct = self.tdc(RISCV64.description, "--cg", *words)
                self.assertEqual((direct, direct.errors), (generated, generated.errors))

    def test_cg_spares_the_description(self):
        self.write("main.c", DIVIDES)
        description = self.write("wren.td", WREN.read_text())
        self.assertEqual(self.tdc("wren.td", "--cg", "main.c", "-o", "./wren.td").status, 2)
        self.assertEqual(self.tdc("wren.td", "-o", "out.s", "--cg", "main.c").status, 2)
        self.assertEqual(description.read_text(), WREN.read_text())

    def test_a_description_must_give_clang_s_flags(self):
        self.write("wren.td", re.sub(r"def : FrontEndInfo.*", "", WREN.read_text()))
        outcome = self.tdc("wren.td", "--test")
        self.assertEqual(outcome, Outcome(1, ""))
        self.assertIn("does not say how clang is to compile C", outcome.errors)

    @for_each(described_machines())
    def test_suite(self, machine):
        outcome = self.tdc(machine.description, "--test")
        left_out = {"m8c": 4, "avr": 2, "riscv32": 2}.get(machine.name, 0)
        count = len(PROGRAMS) - (not machine.hosted and machine.name != "riscv32")  # one is for atomic instructions
        self.assertEqual((outcome.status, outcome.errors), (0, ""), outcome.output)
        summary = f"{2 * count - left_out} right, 0 wrong, {left_out} left out\n"
        self.assertTrue(outcome.output.endswith(summary))

    def test_suite_finds_a_struct_that_is_not_where_clang_reads_it(self):
        self.write("wren.td", WREN.read_text().replace("CCIfArgFixed<CCPassByVal<2, 2>>", "CCPassByVal<2, 2>"))
        outcome = self.tdc("wren.td", "--test")
        self.assertEqual(outcome.status, 1)
        self.assertEqual(set(re.findall(r"^FAILED +(\w+)", outcome.output, re.M)), {"variable_structs"})

    def test_suite_says_which_value_is_wrong(self):
        clang = self.write("clang", "#!/bin/sh\nsed 's/EXPECT(b - a,/EXPECT(b - a + 1,/' | clang-22 \"$@\"\n")
        clang.chmod(0o755)
        outcome = attempt("env", f"CG_CLANG={clang}", built("tdc"), WREN, "--test")
        right = (0x7fff8123 - 0xdeadbeef) % 2**32
        self.assertEqual((outcome.status, outcome.output.count("FAILED")), (1, 2))
        self.assertRegex(outcome.output,
                         rf"arithmetic.c -O2: line \d+: b - a is {right + 1:#x}, and should be {right:#x}")

    @for_each(PROGRAMS)
    def test_suite_expects_what_the_host_computes(self, source):
        program = self.folder / "program"
        run("clang-22", "-fsanitize=undefined", "-fsanitize-trap=all", "-ffp-contract=off", "-Dputchar=show", source,
            self.write("show.c", '#include <stdio.h>\nint show(int byte) { return printf("%02x", byte); }'),
            "-o", program)
        expected = [bytes([number]) + int(found[1], 0).to_bytes(4, "little")
                    for number, line in enumerate(source.read_text().splitlines(), 1)
                    if (found := re.fullmatch(r" *EXPECT\(.*, (\w+)\);", line))]
        self.assertCountEqual(re.findall(".{10}", run(program)), [record.hex() for record in expected])
