"""Each fault stops a run with exit status 1, and names the line, the function, the instruction and the cause."""

import re

from harness import BLACKFIN, RISCV64, X86_64, Outcome, TestCase, attempt

DECLARATIONS = """
@word = global i32 7
@fixed = constant i32 7
@line = constant [3 x i8] c"hi\\00"
declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @putchar(i32)
declare i32 @puts(ptr)
declare void @abort()
declare void @fork()
declare void @llvm.trap()
"""
# Memory that nothing has written is poison, and a volatile load hides that from the compiler.
POISON = """
  %slot = alloca i64
  %poison = load volatile i64, ptr %slot
"""


class Stops(TestCase):
    def simulate(self, body, *options, others="", machine=RISCV64):
        self.text = f"{DECLARATIONS}{others}\ndefine i32 @main() {{{body}\n}}\n"
        self.module = self.write("program.ll", self.text)
        return attempt(machine.cg, self.module, "--check", "--run", *options)

    def assert_stops(self, outcome, place, cause):
        """The IR line that is blamed ends with `; here`. `place` and `cause` are regular expressions."""
        line = next(number for number, text in enumerate(self.text.splitlines(), 1) if text.endswith("; here"))
        self.assertRegex(outcome.errors, rf"\A{re.escape(str(self.module))}:{line}: error: in {place}: {cause}\n")
        self.assertEqual(outcome.status, 1)

    def test_null_pointer(self):
        outcome = self.simulate("""
  call i32 @puts(ptr @line)
  %value = load volatile i32, ptr null ; here
  ret i32 %value""")
        self.assert_stops(outcome, "@main, at `lw .*`", "a load from the wild address 0x0")
        self.assertEqual(outcome.output, "hi\n")

    def test_wild_store_names_the_callers(self):
        outcome = self.simulate("""
  call void @poke(ptr inttoptr (i64 81985529216486895 to ptr))
  ret i32 0""", others="""
define void @poke(ptr %p) {
  store i8 1, ptr %p ; here
  ret void
}""")
        self.assert_stops(outcome, "@poke, at `sb .*`", "a store to the wild address 0x123456789abcdef")
        self.assertRegex(outcome.errors, r"\n  called from @main, at `call poke.*`\n\Z")

    def test_wild_jump(self):
        outcome = self.simulate("""
  call void @word() ; here
  ret i32 0""")
        self.assert_stops(outcome, "@main, at `.*`", "a jump to the wild address 0x[0-9a-f]+")

    def test_store_to_a_constant(self):
        outcome = self.simulate("""
  store volatile i32 8, ptr @fixed ; here
  ret i32 0""")
        self.assert_stops(outcome, "@main, at `sw .*`",
                          "a store to 0x[0-9a-f]+, which is in a constant, or in no object")

    def test_store_past_a_heap_block(self):
        outcome = self.simulate("""
  %block = call ptr @malloc(i64 5)
  %end = getelementptr i8, ptr %block, i64 5
  store i8 0, ptr %end ; here
  ret i32 0""")
        self.assert_stops(outcome, "@main, at `sb .*`", "a store to .* in no object")

    def test_second_free(self):
        outcome = self.simulate("""
  %block = call ptr @malloc(i64 5)
  call void @free(ptr %block)
  call void @free(ptr %block) ; here
  ret i32 0""")
        self.assert_stops(outcome, "@free", "0x[0-9a-f]+ is not from malloc, or was freed before")

    MISALIGNED = """
  %value = load volatile i16, ptr getelementptr (i8, ptr @word, i32 1), align {} ; here
  %wide = zext i16 %value to i32
  ret i32 %wide"""

    def test_misaligned_access(self):
        outcome = self.simulate(self.MISALIGNED.format(2), machine=BLACKFIN)
        self.assert_stops(outcome, r"@main, at `R0 = W\[P.*`", "the address 0x[0-9a-f]+ is misaligned: .* of 2")

    def test_misaligned_access_that_is_declared_or_allowed(self):
        self.assert_outcome(self.simulate(self.MISALIGNED.format(1), machine=BLACKFIN), Outcome(0, ""))
        self.assert_outcome(self.simulate(self.MISALIGNED.format(2), machine=X86_64), Outcome(0, ""))

    def test_poison_decides_a_branch(self):
        outcome = self.simulate(POISON + """
  %zero = icmp eq i64 %poison, 0
  br i1 %zero, label %yes, label %no ; here
yes:
  call i32 @putchar(i32 65)
  br label %no
no:
  ret i32 0""")
        self.assert_stops(outcome, "@main, at `b.*`", "poison decides a branch")

    def test_poison_address(self):
        outcome = self.simulate(POISON + """
  %p = getelementptr i8, ptr @word, i64 %poison
  %value = load i32, ptr %p ; here
  ret i32 %value""")
        self.assert_stops(outcome, "@main, at `lw .*`", "an address is poison")

    def test_poison_argument(self):
        outcome = self.simulate(POISON + """
  %character = trunc i64 %poison to i32
  call i32 @putchar(i32 %character) ; here
  ret i32 0""")
        self.assert_stops(outcome, "@putchar", "argument 1 is poison")

    def test_poison_exit_status(self):
        outcome = self.simulate(POISON + """
  %status = trunc i64 %poison to i32
  ret i32 %status ; here""")
        self.assert_stops(outcome, "@main, at `ret`", "the exit status is poison")

    def test_poison_that_decides_nothing(self):
        outcome = self.simulate(POISON + """
  %high = shl i64 %poison, 8
  %both = or i64 %high, 42
  store volatile i64 %both, ptr %slot
  %back = load volatile i64, ptr %slot
  %low = and i64 %back, 255
  %status = trunc i64 %low to i32
  ret i32 %status""")
        self.assert_outcome(outcome, Outcome(42, ""))

    # The frame holds the return address, one saved register and then the array.
    OVERRUN = """
  %kept = call i32 @overrun(i32 3)
  ret i32 %kept"""
    OVERRUNNER = """
define i32 @overrun(i32 %kept) {{
  %array = alloca [2 x i64]
  call i32 @putchar(i32 65)
  %beyond = getelementptr i64, ptr %array, i64 {}
  store volatile i64 64, ptr %beyond
  ret i32 %kept ; here
}}"""

    def test_saved_register_not_restored(self):
        outcome = self.simulate(self.OVERRUN, others=self.OVERRUNNER.format(2))
        self.assert_stops(outcome, "@overrun, at `ret`", r"the callee-saved register s\d is not restored")

    def test_wrong_return_address(self):
        outcome = self.simulate(self.OVERRUN, others=self.OVERRUNNER.format(3))
        self.assert_stops(outcome, "@overrun, at `ret`", "a return to 0x40, when the caller is at 0x[0-9a-f]+")

    def test_step_limit(self):
        outcome = self.simulate("""
  br label %loop
loop:
  br label %loop ; here""", "--step-limit=1000")
        self.assert_stops(outcome, "@main, at `j .*`", "the step limit of 1000 instructions is reached")

    def test_step_limit_is_exact(self):
        self.assert_outcome(self.simulate("\n  ret i32 5 ; here", "--step-limit=2"), Outcome(5, ""))
        self.assert_stops(self.simulate("\n  ret i32 5 ; here", "--step-limit=1"), "@main, at `ret`", "the step .*")

    def test_endless_recursion(self):
        outcome = self.simulate("""
  %deeper = call i32 @main()
  %more = add i32 %deeper, 1
  ret i32 %more""")
        self.assertRegex(outcome.errors, r"in @main, at `.*`: .*the stack has overflowed")
        self.assertLess(len(outcome.errors.splitlines()), 12)
        self.assertEqual(outcome.status, 1)

    def test_trap(self):
        outcome = self.simulate("\n  call void @llvm.trap() ; here\n  unreachable")
        self.assert_stops(outcome, "@main, at `.*`", "the program traps")

    def test_abort(self):
        outcome = self.simulate("\n  call void @abort() ; here\n  unreachable")
        self.assert_stops(outcome, "@abort", "the program aborts")

    def test_function_that_is_not_served(self):
        outcome = self.simulate("\n  call void @fork() ; here\n  ret i32 0")
        self.assert_stops(outcome, "@fork", "the program does not define this function, .*")

    def test_undefined_variable(self):
        outcome = self.simulate("\n  %value = load i32, ptr @absent\n  ret i32 %value",
                                others="@absent = external global i32")
        self.assertRegex(outcome.errors, r"program.ll:\d+: error: @absent is used but not defined\n\Z")
        self.assertEqual(outcome.status, 1)

    def test_no_main(self):
        outcome = attempt(RISCV64.cg, self.write("empty.ll", DECLARATIONS), "--run")
        self.assertIn("error: there is no function @main to run", outcome.errors)
        self.assertEqual(outcome.status, 1)
