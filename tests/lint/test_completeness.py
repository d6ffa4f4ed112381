"""The completeness check, against the compilers that the same descriptions give."""

from harness import RISCV64, ROOT, X86_64, TestCase, attempt, built, described_machines, for_each
from lint.removals import describe_without, disagreement, lint, programs, removals

# A statement of riscv64.td, by its start, and words of the gap that it leaves. Where there are none, lowering gets by.
REMOVED = {
    "def JALR ": "'call'",
    "def SB ": "store on i8",
    "def MULHU ": "",
    "def BGE ": "",
}

# The least that compiles C: one class, and no multiplication, flags or comparisons other than branches.
SMALL = (ROOT / "tests/lint/small.td").read_text()


class Shipped(TestCase):
    @for_each(described_machines())
    def test_passes_with_warnings_as_errors(self, machine):
        outcome = attempt(built("tdc"), machine.description, "--lint", "-Werror")
        self.assertEqual((outcome.status, outcome.errors), (0, ""))

    @for_each(REMOVED)
    def test_verdict_is_that_of_cg_without(self, start):
        [removal] = [each for each in removals(RISCV64) if each.statement.lstrip().startswith(start)]
        description, gaps = describe_without(RISCV64, removal, self.folder / "riscv64")
        self.assertEqual(bool(gaps), bool(REMOVED[start]), gaps)
        self.assertIn(REMOVED[start], "".join(gap.text for gap in gaps))
        self.assertEqual(disagreement(description, gaps, programs(RISCV64)), "")

    def test_offset_is_added_to_an_address_that_takes_none(self):
        [removal] = [each for each in removals(X86_64) if each.statement.lstrip().startswith("def LEA64 ")]
        description, gaps = describe_without(X86_64, removal, self.folder / "x86_64")
        self.assertEqual(gaps, [])
        self.assertEqual(disagreement(description, gaps, programs(X86_64)), "")


class Large(TestCase):
    def test_more_registers_than_a_value_may_have_parts(self):
        description = self.write("crowd.td", f'defvar COUNT = 1100;\ninclude "{ROOT}/tests/benchmarks/registers.td"\n')
        self.assertEqual(lint(description), [])


class Small(TestCase):
    def changed(self, old="", new=""):
        self.assertIn(old, SMALL)
        return self.write("small.td", SMALL.replace(old, new) if old else SMALL + new)

    def gaps(self, old="", new=""):
        findings = lint(self.changed(old, new))
        self.assertTrue(all(finding.is_gap for finding in findings), findings)
        return [finding.text for finding in findings]

    def test_is_complete(self):
        self.assertEqual(self.gaps(), [])

    def test_constants_that_no_rule_makes_are_one_gap(self):
        [gap] = self.gaps("(ins i16imm:$value)", "(ins simm12:$value)")[:1]
        self.assertIn("no rule makes the i16 constant", gap)

    def test_type_that_cannot_be_passed(self):
        gaps = self.gaps("  CCIfWiderThan<16, CCSplitIntoType<i16>>,\n  CCAssignToReg<[R0, R1]>,\n"
                         "  CCAssignToStack<2, 2>,",
                         "  CCIfType<[i16], CCAssignToStack<2, 2>>,")
        self.assertIn("the calling convention of small has no place for an argument of type i32; "
                      "end the list with CCAssignToStack", gaps)

    def test_class_that_cannot_be_spilled(self):
        gaps = self.gaps(new="""
            foreach n = 0...1 in def S#n : Register<"s"#n, i16>;
            def Spare : RegisterClass<"Small", [i16], 16, (add S0, S1)>;
            def TAKE : Inst<(outs GPR:$d), (ins Spare:$a), "take $d, $a", [(set $d, $a)]>;""")
        self.assertEqual(len(gaps), 1)
        self.assertRegex(gaps[0], "no instructions reload the i16 in s., of Spare")

    def test_gap_that_only_a_feature_fills_names_the_features(self):
        gaps = self.gaps("[(brind $to)]>;", '[(brind $to)]>, Requires<[Feature<"jumps">]>;')
        self.assertEqual(len(gaps), 1)
        self.assertRegex(gaps[0], "^with --features=-jumps, .*brind")

    def test_what_is_declared_unsupported_is_no_gap(self):
        call = 'def CALLR : Inst<(outs), (ins GPR:$to), "call $to", [(call $to), (set LR, (next_address))]>;'
        self.assertEqual(len(self.gaps(call)), 1)
        self.assertEqual(self.gaps(call, 'def : Unsupported<"indirect jumps">;'), [])

    def test_generating_shows_gaps_and_still_writes(self):
        path = self.changed("[(brind $to)]>;", "[(trap)]>;")
        outcome = attempt(built("tdc"), path, "-Wno-unused-operand", "-o", self.folder / "gen")
        self.assertEqual(outcome.status, 0)
        self.assertRegex(outcome.errors, r"warning: .*brind.*\[completeness\](.|\n)*\ndefine .*@f\(")
        self.assertTrue((self.folder / "gen/machine.c").exists())

        outcome = attempt(built("tdc"), path, "-Wno-unused-operand", "-Werror", "-o", self.folder / "strict")
        self.assertEqual(outcome.status, 1)
        self.assertFalse((self.folder / "strict").exists())

    def test_mistakes_in_the_abi_are_found_by_lint(self):
        outcome = attempt(built("tdc"), self.changed("let StackPointer = SP;"), "--lint")
        self.assertEqual(outcome.status, 1)
        self.assertIn("StackPointer", outcome.errors)
