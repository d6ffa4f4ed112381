"""Rules that are wrong only at the edge of a comparison or a constant. -o must find each, and so must --lint."""

import re
import shutil
from pathlib import Path

from harness import ROOT, TestCase, attempt, built, for_each

HERE = Path(__file__).parent
ACTIONS = ["-o", "--lint"]

# Each is for RISC-V, with {} for the part that differs: then the right part, the wrong one, and what the message says.
RULES = {
    "sum_for_difference": ("Pat<(i64 (zext (seteq GPR:$a, simm12:$k))), (SLTUI ({} $a, $k), 1)>", "XORI", "ADDI",
                           r"\$k = "),
    "greater_as_not_less": ("Pat<(i64 (zext ({} GPR:$a, simm12:$k))), (XORI (SLTI $a, $k), 1)>", "setge", "setgt",
                            r"\$a = (-?\d+), \$k = \1, the pattern gives 0 but the output gives 1"),
    "digits_exchanged": ("Pat<(i64 (zext (seteq GPR:$a, 1234))), (SLTUI (XORI $a, {}), 1)>", "1234", "1243",
                         r"\$a = 12(34|43),"),
    "bound_off_by_one": ("Pat<(i64 (zext (setule GPR:$a, 1234))), (SLTUI $a, {})>", "1235", "1234", r"\$a = 1234,"),
    "behind_a_sum": ("Pat<(i64 (zext (setult (add GPR:$a, 777), 100))), (SLTUI (ADDI $a, 777), {})>", "100", "101",
                     r"\$a = -677,"),
    "behind_a_product": ("Pat<(i64 (zext (seteq (mul GPR:$a, 1001), 1234))), (SLTUI (XORI (MUL $a, 1001), {}), 1)>",
                         "1234", "1243", r"\$a = 0x"),
    "behind_a_shift": ("Pat<(i64 (zext (seteq (srl GPR:$a, 9), 1234))), (SLTUI (XORI (SRLI $a, 9), {}), 1)>",
                       "1234", "1243", r"\$a = 0x9[ab]"),
    "in_memory": ("Pat<(i64 (zext (seteq (i64 (load GPR:$p)), 1234))),"
                  " (SLTUI (XORI (LD (offset_from $p, 0)), {}), 1)>", "1234", "1243", r"\$p = "),
    "two_at_once": ("Pat<(i64 (zext (and (seteq GPR:$a, 1234), (seteq GPR:$b, 567)))),"
                    " (SLTUI (OR (XORI $a, 1234), (XORI $b, {})), 1)>", "567", "576", r"\$a = 1234, \$b = 5(67|76),"),
    "in_a_branch": ("Pat<(brcond (seteq GPR:$a, simm12:$k), bb:$to), (BEQ ({} $a, $k), X0, $to)>", "XORI", "ADDI",
                    "jumps"),
    "at_one_immediate": ("Pat<(xor GPR:$a, simm12:$k),"
                         " (XORI $a, (Transform<(select (seteq value, 1234), {}, value)> $k))>",
                         "1234", "1243", r"\$k = 1234,"),
    "at_the_edge_of_a_guard": ("Pat<(i64 (zext (setle GPR:$a, imm:$k))), (SLTI $a, (incremented $k))>"
                               " {{ let Guard = (all (setge $k, 0), ({} $k, 2047)); }}", "setlt", "setle",
                               "SLTI is given 2048"),
    "expansion": ("Expansion<(seteq i32:$a, $b), (seteq (umin (xor $a, $b), {}), 0)>", "1234", "0",
                  "as i32"),
}


class AimedInputs(TestCase):
    def check(self, action, description):
        words = ["-o", self.folder / "gen"] if action == "-o" else ["--lint", "-Wno-completeness"]
        return attempt(built("tdc"), "-I", ROOT / "descriptions", description, *words)

    def with_rules(self, column):
        lines = [f"def {name} : {rule[0].format(rule[column])}" for name, rule in RULES.items()]
        return self.write("rules.td", 'include "riscv64/riscv64.td"\n' +
                          "".join(line + ("\n" if line.endswith("}") else ";\n") for line in lines))

    @for_each(ACTIONS)
    def test_right_rules_pass(self, action):
        outcome = self.check(action, self.with_rules(1))
        self.assertEqual(outcome.status, 0, outcome.errors)
        self.assertNotIn("untested-rule", outcome.errors)

    @for_each(ACTIONS)
    def test_wrong_rules_are_found(self, action):
        outcome = self.check(action, self.with_rules(2))
        self.assertEqual(outcome.status, 1)
        found = dict(re.findall(r"error: (\w+): (.*) \[wrong-rule\]", outcome.errors))
        self.assertEqual(list(found), list(RULES), outcome.errors)
        for name, message in found.items():
            self.assertRegex(message, RULES[name][3])
        self.assertFalse((self.folder / "gen").exists())

    def test_a_changed_rule_of_a_shipped_machine(self):
        shutil.copytree(ROOT / "descriptions/riscv64", self.folder / "changed")
        path = self.folder / "changed/Base.td"
        path.write_text(path.read_text().replace("(SLTUI (XORI $a, $b), 1)", "(SLTUI (ADDI $a, $b), 1)"))
        self.assertRegex(self.check("-o", path.with_name("riscv64.td")).errors, r"error: with \$a = .*\[wrong-rule\]")

    def test_a_false_alternative_in_an_effect(self):
        path = self.write("t.td", f'''include "{HERE / "toy.td"}"
def or_like : PatFrags<(ops node:$a, node:$b), [(or node:$a, node:$b), (xor node:$a, node:$b)]>;
def OR : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "or $d, $a, $b", [(set $d, (or_like $a, $b))]>;
''')
        self.assertRegex(self.check("--lint", path).errors, r"t.td:3:.* warning: OR: with .*\[wrong-rule\]")

    def test_types_that_are_too_wide_are_left_alone(self):
        path = self.write("t.td", f'''include "{HERE / "small.td"}"
def v128i32 : VectorType<128, i32>;
def V : Register<"v", v128i32>;
def Vectors : RegisterClass<"Small", [v128i32], 16, (add V)>;
def LV : Inst<(outs Vectors:$d), (ins GPR:$p), "lv $d, $p", [(set $d, (load $p))]>;
def : Pat<(v128i32 (load (xor GPR:$p, 1))), (LV $p)>;
''')
        self.assertRegex(self.check("--lint", path).errors, r"t.td:6:.* too wide \[untested-rule\]")

    def test_an_allowed_rule_does_not_stop_the_build(self):
        path = self.write("t.td", f'include "{HERE / "small.td"}"\n'
                          "def : Pat<(or GPR:$a, GPR:$b), (OP_xor $a, $b)>; // tdc: allow(wrong-rule)\n")
        outcome = self.check("-o", path)
        self.assertEqual((outcome.status, outcome.errors), (0, ""))
