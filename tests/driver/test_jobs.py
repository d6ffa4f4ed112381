"""--jobs changes nothing but the time: not the output, the warnings or the first error."""

from harness import AVR, MOS6502, RISCV32, RISCV64, ROOT, TestCase, attempt, described_machines, for_each, in_turn

PROGRAMS = ROOT / "tests" / "programs" / "small"
BROKEN = "%b = add i32 %a, %absent"


def many_functions(count, attributes=lambda n: "", last_step=lambda n: "%b = add i32 %a, 1"):
    """They share constants and a routine, and there are more than can wait at once."""
    return "".join(f"""define i32 @f{n}(double %x) {attributes(n)} {{
  %y = frem double %x, {n % 7}.1
  %a = fptosi double %y to i32
  {last_step(n)}
  ret i32 %b
}}
""" for n in range(count))


class Jobs(TestCase):
    def same_outcome(self, machine, *words, stdin=""):
        outcomes = [attempt(machine.cg, *words, f"--jobs={jobs}", stdin=stdin, cwd=self.folder) for jobs in (1, 2, 9)]
        for other in outcomes[1:]:
            self.assertEqual((other.status, other.errors), (outcomes[0].status, outcomes[0].errors))
            self.assertTrue(other.output == outcomes[0].output, "the output differs")
        return outcomes[0]

    @for_each(described_machines())
    def test_assembly(self, machine):
        modules = [machine.ir(PROGRAMS / "switches.c", "-Oz", "-g"),
                   machine.ir(PROGRAMS / "structs.c", "-O2", "-Dmain=other")]
        outcome = self.same_outcome(machine, *modules, "--explain")
        self.assertEqual(outcome.status, 0, outcome.errors)

    @for_each(in_turn([RISCV32, AVR, MOS6502]), [["--run"], ["--image", "-o", "a.hex", "--map=-"]])
    def test_with_a_library(self, machine, words):
        source = self.write("a.c", "volatile float x = 7;\nint main(void) { return x / 2 * x + (long)x % 4; }\n"
                                   "void _start(void) { x = main(); }\n")
        outcome = self.same_outcome(machine, source, "-Os", "--clang=clang-22", *words)
        self.assertEqual(outcome.status, 27 if "--run" in words else 0, outcome.errors)

    def test_warnings_come_once_and_in_order(self):
        def step(n):
            return f"%b = add i32 %a, 1, !odd{n % 400 // 90} !{{}}" if n % 30 == 5 else "%b = add i32 %a, 1"
        outcome = self.same_outcome(RISCV64, "-", stdin=many_functions(600, last_step=step))
        self.assertEqual((outcome.status, outcome.errors.count("warning")), (0, 5), outcome.errors)

    @for_each([0, 1, 299, 599])
    def test_first_error(self, first):
        text = many_functions(600, last_step=lambda n: BROKEN if n >= first else "%b = add i32 %a, 1")
        outcome = self.same_outcome(RISCV64, "-", stdin=text)
        self.assertEqual((outcome.status, outcome.output), (1, ""))
        self.assertIn(f":{first * 6 + 4}: error", outcome.errors)

    def test_each_function_keeps_its_features(self):
        def features(n):
            return f'"target-features"="{["+m,+f,+d", "+m,+f,+d,+zba", "+f,+d,+c"][n % 3]}"' + " optsize" * (n % 2)
        text = many_functions(300, features, lambda n: "%b = mul i32 %a, 9")
        self.assertEqual(self.same_outcome(RISCV64, "-", stdin=text).status, 0)

    def test_reports_on_passes(self):
        outcome = self.same_outcome(RISCV64, "-", "--print-after=select", stdin=many_functions(20))
        self.assertEqual(outcome.errors.count("; after select"), 20)

    def test_counts(self):
        for count, status in ("0", 2), ("-1", 2), ("two", 2), ("99999999999999999999", 0):
            self.assertEqual(attempt(RISCV64.cg, "-", "--jobs", count, stdin=many_functions(3)).status, status)
