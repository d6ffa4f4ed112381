"""An interpreter's loop keeps its own few values in registers, however many cases want those registers."""

import re

from harness import AARCH64, RISCV64, X86_64, TestCase, attempt, described_machines, for_each

CASES = 120


def case(n):
    """Each has a loop that holds more values across a call than any machine saves. It may give up."""
    count = 14
    return [f"case{n}:", *(f"%v{n}.{i} = load volatile i32, ptr @cell" for i in range(count)), f"br label %loop{n}",
            f"loop{n}:", f"%s{n}.0 = call i32 @helper(i32 {n})",
            *(f"%s{n}.{i + 1} = add i32 %s{n}.{i}, %v{n}.{i}" for i in range(count)),
            f"%again{n} = icmp slt i32 %s{n}.{count}, 0", f"br i1 %again{n}, label %loop{n}, label %end{n}",
            f"end{n}:", f"%bad{n} = icmp eq i32 %s{n}.{count}, 0", f"br i1 %bad{n}, label %clean_up, label %next"]


def interpreter(rounds):
    """Operation 0 does nothing, and the last ends the program. The status is the number that ran."""
    program = [0] * rounds + [5, CASES]
    return "\n".join([
        f"@program = constant [{len(program)} x i8] [{', '.join(f'i8 {code}' for code in program)}]",
        "@cell = global i32 1",
        "define i32 @helper(i32 %n) {", "ret i32 %n", "}",
        "define i32 @main() {", "entry:", "br label %dispatch", "dispatch:",
        "%pc = phi ptr [@program, %entry], [%after, %next]", "%steps = phi i32 [0, %entry], [%more, %next]",
        "%code = load i8, ptr %pc", "switch i8 %code, label %clean_up [i8 0, label %next",
        *(f"i8 {number}, label %case{number}" for number in range(1, CASES)), "]",
        *(line for number in range(1, CASES) for line in case(number)),
        "next:", "%after = getelementptr i8, ptr %pc, i64 1", "%more = add i32 %steps, 1", "br label %dispatch",
        "clean_up:", "ret i32 %steps", "}", ""])


class Interpreter(TestCase):
    def executed(self, machine, rounds):
        outcome = attempt(machine.cg, self.write("interpreter.ll", interpreter(rounds)), "--check", "--summary")
        self.assertEqual(outcome.status, rounds + 1, outcome.errors)
        return int(re.findall(r"(\d+) +\d+ +\(total\)", outcome.errors)[0])

    @for_each([machine for machine in described_machines() if machine in (AARCH64, RISCV64, X86_64)])
    def test_an_empty_operation_moves_nothing_to_the_stack(self, machine):
        """It loads the code, checks its range, jumps through the table, and takes two steps. A spill would add two."""
        self.assertLessEqual(self.executed(machine, 110) - self.executed(machine, 10), 9 * 100)
