"""--trace and --summary."""

import re

from harness import BLACKFIN, Outcome, TestCase, attempt

PROGRAM = """
@total = global i32 0
declare i32 @putchar(i32)

define void @add_square(i32 %n) {
  %old = load i32, ptr @total
  %square = mul i32 %n, %n
  %sum = add i32 %old, %square
  store i32 %sum, ptr @total
  ret void
}

define i32 @main() {
  call void @add_square(i32 4)
  call void @add_square(i32 7)
  %total = load i32, ptr @total
  call i32 @putchar(i32 %total)
  ret i32 3
}
"""


class Reports(TestCase):
    def report(self, option):
        """The lines on standard error. The program's own output and status are as ever."""
        outcome = attempt(BLACKFIN.cg, self.write("program.ll", PROGRAM), option)
        self.assert_outcome(outcome, Outcome(3, "A"))
        return outcome.errors.splitlines()

    def test_trace_follows_the_assembly(self):
        assembly = BLACKFIN.compile(self.write("program.ll", PROGRAM), output=self.folder / "program.s").read_text()
        body = assembly.partition("_add_square:\n")[2].partition(".size")[0]
        traced = [re.split(r"  +", line.removeprefix("add_square: "))[0]
                  for line in self.report("--trace") if line.startswith("add_square: ")]
        self.assertEqual(" ".join(traced).split(), 2 * body.split())

    def test_trace_shows_what_changed(self):
        trace = "\n".join(self.report("--trace"))
        self.assertEqual(re.findall(r"\*= R\d; +R\d=(\w+)$", trace, re.M), ["00000010", "00000031"])
        address = int(re.search(r"_total; +P\d=(\w+)$", trace, re.M)[1], 16)
        self.assertEqual(re.findall(rf"\[{address:x}\]=(\w+)$", trace, re.M), ["00000010", "00000041"])
        self.assertRegex(trace, r"main: CALL _putchar; +RETS=\w+\nputchar: \(on the host\)\n")

    def test_trace_shows_poison(self):
        module = self.write("poison.ll", """
define i32 @main() {
  %slot = alloca i32
  store volatile i8 18, ptr %slot
  %word = load volatile i32, ptr %slot
  ret i32 0
}""")
        self.assertRegex(attempt(BLACKFIN.cg, module, "--trace").errors, r"=\?{6}12\n")

    def test_summary_adds_up_the_trace(self):
        # What the description says, where that is not the 4 of a plain instruction.
        def cost(line):
            return 12 if "*=" in line else 8 if ".H =" in line else 4

        def cycles(line):
            return 5 if "CALL" in line or "RTS" in line else 1

        trace = [line for line in self.report("--trace") if "(on the host)" not in line]
        parts = {name: [line for line in trace if line.startswith(f"{name}:")] for name in ("add_square", "main")}
        rows = [[str(len(lines)), str(sum(map(cost, lines))), str(sum(map(cycles, lines))), name]
                for name, lines in (parts | {"(total)": trace}).items()]
        self.assertEqual([line.split() for line in self.report("--summary")],
                         [["instructions", "cost", "cycles", "function"], *rows])
