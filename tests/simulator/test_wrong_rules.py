"""A wrong rule is found by the linter, and shows in the simulator's result. The same rule put right does neither."""

from dataclasses import dataclass

from harness import BLACKFIN, ROOT, Outcome, TestCase, attempt, build_cg, built, for_each


@dataclass(frozen=True)
class Mistake:
    name: str
    rule: str  # with {} for the part that differs
    right: str
    wrong: str
    body: str  # computes %result from %a = -5 and %b = 100
    result: int
    symptom: Outcome
    message: str = ""


MISTAKES = [
    Mistake("wrong_instruction", "Pat<(i32 (smin (not D:$a), D:$b)), ({} (NOT $a), $b)>", "MIN", "MAX",
            "%not = xor i32 %a, -1\n%result = call i32 @llvm.smin.i32(i32 %not, i32 %b)", 4, Outcome(100, "")),
    Mistake("swapped_operands", "Pat<(i32 (add (not D:$a), D:$b)), (ADD_SMALL (SUB_D {}), -1)>", "$b, $a", "$a, $b",
            "%not = xor i32 %a, -1\n%result = add i32 %not, %b", 104, Outcome(-106 % 256, "")),
    Mistake("too_wide_an_immediate", "Pat<(i32 (add (not D:$a), {}:$b)), (ADD_SMALL (NOT $a), $b)>", "simm7", "simm16",
            "%not = xor i32 %a, -1\n%result = add i32 %not, 200", 204, Outcome(1, ""),
            "the immediate 200 does not fit the instruction"),
]


class WrongRules(TestCase):
    def try_rule(self, mistake, part, name):
        """What the linter says, and what the program does."""
        text = f"""include "blackfin/blackfin.td"
let AddedCost = -2 in
def : {mistake.rule.format(part)};"""
        description = self.write(f"{name}.td", text)
        allowed = self.write(f"allowed_{name}.td", text + " // tdc: allow(wrong-rule)")
        module = self.write("program.ll", f"""
declare i32 @llvm.smin.i32(i32, i32)
define i32 @compute(i32 %a, i32 %b) {{
{mistake.body}
ret i32 %result
}}
define i32 @main() {{
%result = call i32 @compute(i32 -5, i32 100)
ret i32 %result
}}""")
        return (attempt(built("tdc"), description, "-I", ROOT / "descriptions", "--lint"),
                BLACKFIN.simulate(module, cg=build_cg(allowed, self.folder / name)))

    @for_each(MISTAKES)
    def test(self, mistake):
        findings, outcome = self.try_rule(mistake, mistake.right, "right")
        self.assertEqual(findings.status, 0, findings.errors)
        self.assert_outcome(outcome, Outcome(mistake.result, ""))

        findings, outcome = self.try_rule(mistake, mistake.wrong, "wrong")
        self.assertEqual(findings.status, 1)
        self.assertRegex(findings.errors, r"wrong\.td:3:\d+: error: ")
        self.assert_outcome(outcome, mistake.symptom)
        self.assertIn(mistake.message, outcome.errors)
