"""In a function that is to be small, an instruction's cost is its bytes."""

from harness import ROOT, TestCase, attempt, built, for_each, run

# One instruction is quick and long, and the other slow and short.
MACHINE = """
include "riscv64/riscv64.td"
let Size = 8, Cost = 1 in def QUICK : Inst<(outs GPR:$d), (ins GPR:$a), "quick $d, $a", [(set $d, (i64 (ctpop $a)))]>;
let Size = 4, Cost = 2 in def SHORT : Inst<(outs GPR:$d), (ins GPR:$a), "short $d, $a", [(set $d, (i64 (ctpop $a)))]>;
"""
PROGRAM = """
declare i64 @llvm.ctpop.i64(i64)
define i64 @marked(i64 %a) ATTRIBUTE {
  %n = call i64 @llvm.ctpop.i64(i64 %a)
  ret i64 %n
}
define i64 @plain(i64 %a) {
  %n = call i64 @llvm.ctpop.i64(i64 %a)
  ret i64 %n
}
define i32 @main() {
  %a = call i64 @marked(i64 255)
  %b = call i64 @plain(i64 7)
  %sum = add i64 %a, %b
  %status = trunc i64 %sum to i32
  ret i32 %status
}
attributes #0 = { nounwind optsize }
"""


class Size(TestCase):
    @for_each(["optsize", "minsize", "#0"])
    def test_each_function_has_its_own_costs(self, attribute):
        cg = [built("tdc"), self.write("machine.td", MACHINE), "-I", ROOT / "descriptions", "--cg",
              self.write("count.ll", PROGRAM.replace("ATTRIBUTE", attribute)), "--check"]
        chosen = [word for word in run(*cg).split() if word in ("quick", "short")]
        self.assertEqual(chosen, ["short", "quick"])
        self.assertEqual(attempt(*cg, "--run").status, 11)
