"""tdc --suggest, on machines that have no rules at all and on shipped ones that have lost theirs."""

import os
import pty
import re
import subprocess

from harness import (AVR, MSP430, RISCV32, ROOT, TEST_ALL, TestCase, attempt, build_cg, built, for_each, installed,
                     run)
from suggest.rebuild_rules import MOST_GROWTH, expected, growth, rebuild

MACHINES = ROOT / "tests/suggest/machines"
PROGRAMS = [ROOT / "tests/programs/small" / f"{name}.c" for name in ("comparisons", "narrow_arithmetic", "crc")]
SMALL = (ROOT / "tests/lint/small.td").read_text()
# Its shifts mask their counts, so no program's shift matches them.
MASKED = SMALL.replace("xor, shl, srl]", "xor]") + """
def SHL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "shl $d, $a, $b", [(set $d, (shl $a, (and $b, 15)))]>;
def SRL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "srl $d, $a, $b", [(set $d, (srl $a, (and $b, 15)))]>;
"""
SHIFT_RULE = "def : Pat<(shl GPR:$a, GPR:$b), (SHL $a, $b)>;"
QUICK = ["--search-limit", "1000"]


def suggest(description, *options):
    return attempt(built("tdc"), description, "-I", MACHINES, "--suggest", *options)


def comment_on(rule, text):
    """The comment above the rule, as one line."""
    (paragraph,) = (paragraph for paragraph in text.split("\n\n") if rule in paragraph)
    return " ".join(re.findall(r"^// (.*)", paragraph, re.M))


class NewMachines(TestCase):
    RULES = {"accumulator": ["(steps (CLC), (set A, $a), (ADC $b))", "(steps (CLC), (set A, $a), (RAR))"],
             "flags": ["(LDH (LDL (low8 $k)), (bits8_to15 $k))", "(steps (CMP $a, $b), (BLT $to))",
                       "(CMPI $a, $k)", "(umin GPR:$a, GPR:$b)"],
             "flagless": ["(ORI (LUI (bits16_to31 $k)), (low16 $k))", "(NAND (NAND $a, $a), (NAND $b, $b))"]}

    @for_each(RULES)
    def test_is_made_complete_and_right(self, name):
        original = MACHINES / f"{name}.td"
        self.assertIn("tdc --suggest may find the rule", attempt(built("tdc"), original, "--lint").errors)
        outcome = suggest(original, "--search-limit", "10000")
        self.assertEqual((outcome.status, outcome.errors), (0, ""))
        for rule in self.RULES[name]:
            self.assertIn(rule, outcome.output)
        self.assertLessEqual(max(map(len, outcome.output.splitlines())), 120)
        description = self.write("whole.td", original.read_text() + outcome.output)
        linted = attempt(built("tdc"), description, "-I", MACHINES, "--lint")
        self.assertEqual((linted.status, linted.errors), (0, ""))
        run("llvm-tblgen-22", "--null-backend", "-I", MACHINES, "-I", ROOT / "descriptions/include", description)
        stand_in = RISCV32 if name == "flagless" else MSP430
        for source in PROGRAMS:
            self.assert_outcome(attempt(built("tdc"), description, "-I", MACHINES, "--cg", stand_in.ir(source, "-O2"),
                                        *stand_in.support_library(), "--check", "--run"), expected(source))


class ShippedMachines(TestCase):
    """A sample of ./dev rebuild-rules."""

    @for_each([RISCV32, MSP430, AVR] if TEST_ALL else [RISCV32])
    def test_rules_are_written_again(self, machine):
        rebuilt = rebuild(machine, self.folder, "--search-limit", "3000")
        self.assertGreater(rebuilt.removed, 15)
        self.assertEqual(rebuilt.findings, "")
        cg = build_cg(rebuilt.description, self.folder / "gen")
        for source in PROGRAMS:
            modules = [machine.ir(source, "-O2"), *machine.support_library()]
            self.assert_outcome(machine.simulate(*modules, cg=cg), expected(source))
        self.assertLessEqual(growth(machine, cg, machine.cg, PROGRAMS, "-O2", self.folder), MOST_GROWTH)


class Output(TestCase):
    def setUp(self):
        super().setUp()
        self.description = self.write("masked.td", MASKED)

    def test_rules_say_their_saving_come_the_same_each_time_and_leave_nothing_to_find(self):
        outcome = suggest(self.description, *QUICK)
        comment = comment_on(SHIFT_RULE, outcome.output)
        saved, new, old = map(int, re.findall(r"Saves (\d+): .* costs (\d+) instead of (\d+), as a loop", comment)[0])
        self.assertEqual((new, saved), (4, old - new))
        self.assertTrue(comment.endswith("Proved."))
        self.assertIn("up to 1000 sequences", outcome.output)
        # The file ends in a comment with no line break, and is saved as on Windows.
        saved_text = "\ufeff" + MASKED.replace("\n", "\r\n") + "// the end"
        self.assertEqual(attempt(built("tdc"), "-", "--suggest", *QUICK, stdin=saved_text).output, outcome.output)
        again = suggest(self.write("whole.td", saved_text + outcome.output), *QUICK)
        self.assertNotIn(SHIFT_RULE, again.output)
        self.assertEqual(again.errors, "")

    def test_without_a_solver_rules_are_only_tested(self):
        outcome = attempt("env", f"PATH={self.folder}", built("tdc"), self.description, "--suggest", *QUICK)
        self.assertTrue(comment_on(SHIFT_RULE, outcome.output).endswith("Only tested, with no solver."))
        self.assertNotIn("Proved", outcome.output)

    def test_rule_that_is_wrong_for_one_input_is_refuted(self):
        self.write("masked.td", MASKED + """
            def NEAR : Inst<(outs GPR:$d), (ins GPR:$a), "near $d, $a",
                            [(set $d, (select (seteq (mul $a, 40503), 12345), 1, (abs $a)))]>;
            def JUST : Inst<(outs GPR:$d), (ins GPR:$a), "just $d, $a",
                            [(set $d, (select (seteq $a, 0), 0, (bswap $a)))]>;""")
        output = suggest(self.description, *QUICK).output
        self.assertIn("(JUST $a)>;", output)
        self.assertNotIn("(NEAR", output)

    def test_new_names_keep_clear_of_the_descriptions(self):
        text = (MACHINES / "flags.td").read_text() + "defvar low8 = 1;\ndef bits8_to15;\n"
        output = suggest(self.write("named.td", text), *QUICK).output
        self.assertIn("(LDH (LDL (low8_2 $k)), (bits8_to15_2 $k))", output)

    def test_rules_name_the_features_that_they_need(self):
        self.write("masked.td", MASKED + """
            def HasBits : Feature<"bits", false>;
            def ROR : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "ror $d, $a, $b",
                           [(set $d, (rotr $a, (and $b, 15)))]>, Requires<[HasBits]>;""")
        rule = "def : Pat<(rotr GPR:$a, GPR:$b), (ROR $a, $b)>, Requires<[HasBits]>;"
        self.assertIn("with --features=+bits, ", comment_on(rule, suggest(self.description, *QUICK).output))

    def test_progress_shows_only_on_a_terminal(self):
        main, other = pty.openpty()
        with subprocess.Popen([installed(built("tdc")), self.description, "--suggest", "--search-limit", "1"],
                              stdout=subprocess.DEVNULL, stderr=other), open(main, "rb", buffering=0) as terminal:
            os.close(other)
            shown = b""
            try:
                while piece := terminal.read(4096):
                    shown += piece
            except OSError:  # which is how a terminal ends
                pass
        self.assertRegex(shown, rb"searching for idioms: \d+ of \d+")
        self.assertTrue(shown.endswith(b"\r\033[K"))


class Programs(TestCase):
    IR = """
        define i16 @twice(i16 %a, i16 %b, i16 %c) {
          %x = xor i16 %a, %b
          %y = and i16 %x, %c
          %z = xor i16 %y, %b
          %r = lshr i16 %z, %a
          ret i16 %r
        }"""
    MIX = """def MIX : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b, GPR:$c), "mix $d, $a, $b, $c",
                            [(set $d, (or (and $a, $c), (and $b, (not $c))))]>;\n"""

    def test_their_shapes_are_sought_and_their_rules_come_first(self):
        output = suggest(self.write("mix.td", MASKED + self.MIX), self.write("a.ll", self.IR), *QUICK).output
        used, unused = output.split("// The IR gains nothing by the rest.")
        self.assertIn("In the IR it saves 8.", comment_on("(xor (and (xor GPR:$a, GPR:$b), GPR:$c), $b), (MIX", used))
        self.assertIn("(SRL $a, $b)", used)
        self.assertIn(SHIFT_RULE, unused)


class Mistakes(TestCase):
    def assert_refused(self, status, words, *options, text=MASKED):
        kept = self.write("kept.txt", "old")
        outcome = suggest(self.write("masked.td", text), "-o", kept, *options)
        self.assertEqual((outcome.status, outcome.output, kept.read_text()), (status, "", "old"))
        self.assertIn(words, outcome.errors)

    def test_files_that_are_not_ir(self):
        self.assert_refused(1, "cannot read 'absent.ll'", "absent.ll")
        self.assert_refused(1, "bad.ll:2: ", self.write("bad.ll", "define void @f() {\n  jump\n}\n"))
        self.assert_refused(2, "clang -S -emit-llvm", "main.c")
        self.assert_refused(2, "only one description", "other.td")
        program = self.write("a.ll", Programs.IR)
        self.assertEqual(suggest(self.folder / "masked.td", program, "-o", program).status, 2)

    def test_options(self):
        for limit in "0", "-1", "many", "1e3":
            self.assert_refused(2, "--search-limit needs a whole number", "--search-limit", limit)
        self.assert_refused(1, "absent-solver", "--solver", "absent-solver")
        self.assertEqual(attempt(built("tdc"), self.folder / "masked.td", "--lint", *QUICK).status, 2)

    def test_descriptions_that_are_not_ready(self):
        self.assert_refused(1, "ABI", text=MASKED.partition("def : ABI")[0])
        self.assert_refused(1, "no rule selects 'ret'", text=re.sub("def RET .*", "", MASKED))
        self.assert_refused(1, "[wrong-rule]", text=MASKED + "def : Pat<(shl GPR:$a, 1), (OP_and $a, $a)>;")
