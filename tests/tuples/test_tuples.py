"""Stack arrays of vectors live in register tuples when they can, and --remarks says so, or why not."""

import re

from harness import AARCH64, RISCV64, ROOT, TestCase, attempt
from tuples.random_arrays import FATES, compare

FROM_C = ROOT / "tests" / "programs" / "freestanding" / "vector_arrays.c"
DECLARATIONS = """
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i32 @setjmp(ptr) returns_twice
"""


class Tuples(TestCase):
    def remarks(self, module, machine=AARCH64):
        """What is said of each function's array."""
        outcome = attempt(machine.cg, module, "--remarks", "--check", "-o", self.folder / "out.s")
        self.assertEqual(outcome.status, 0, outcome.errors)
        return dict(re.findall(rf"^{re.escape(str(module))}:\d+: remark: %\S+ in @(\w+) (.*)$", outcome.errors, re.M))

    def remark_on(self, array, *lines, machine=AARCH64):
        body = "\n".join([f"%array = alloca {array}", *lines, "ret void"])
        return self.remarks(self.write("f.ll", f"define void @f(ptr %p, i64 %i) {{\n{body}\n}}{DECLARATIONS}"),
                            machine)["f"]

    def test_random_functions(self):
        faults, counts = compare(range(100, 160), self.folder)
        self.assertEqual(faults, [])
        self.assertGreaterEqual(2 * counts["looked up"], sum(counts[fate] for fate in FATES))
        for kind in *FATES, "functions that wrap a tuple", "functions that spill a row":
            self.assertGreater(counts[kind], 0, kind)

    def test_arrays_that_clang_leaves(self):
        remarks = self.remarks(AARCH64.ir(FROM_C, "-O2"))
        for function, rows in ("choose", 4), ("stir", 3), ("chase", 2):
            self.assertRegex(remarks[function], f"is promoted to a tuple of {rows} registers: .* variable index")
        self.assertRegex(remarks["scatter"], "stays in memory: no rule writes a tuple at the variable index on line")
        self.assertRegex(remarks["main"], "stays in memory: its address escapes on line")

    def test_address_kept_in_a_local_variable(self):
        remark = self.remark_on("[2 x <4 x i32>]", "%local = alloca ptr", "store ptr %array, ptr %local",
                                "%base = load ptr, ptr %local", "%row = getelementptr <4 x i32>, ptr %base, i64 %i",
                                "%value = load <4 x i32>, ptr %row", "store <4 x i32> %value, ptr %p")
        self.assertRegex(remark, "is promoted to a tuple of 2 registers")

    def test_reasons_to_stay_in_memory(self):
        vectors = "[4 x <2 x double>]"
        for array, lines, reason in [
            ("[16 x i32]", ["store ptr %array, ptr %p"], "its elements are not vectors"),
            (vectors, ["store ptr %array, ptr %p"], "its address escapes on line 3"),
            (vectors, ["%q = select i1 true, ptr %array, ptr %p", "store i8 0, ptr %q"],
             "its address escapes on line 3"),
            (vectors, ["store atomic i32 0, ptr %array seq_cst, align 4"],
             "it has a volatile or atomic access on line 3"),
            (vectors, ["call i32 @setjmp(ptr %p)"], "the function calls one that returns twice"),
            (vectors, ["call void @llvm.memset.p0.i64(ptr %array, i8 0, i64 %i, i1 0)"],
             "a variable number of its bytes is copied or set on line 3"),
            (vectors, ["store i64 0, ptr %array", "store i24 0, ptr %array"],
             "an access is neither whole rows nor one lane on line 4"),
        ]:
            with self.subTest(reason):
                self.assertEqual(self.remark_on(array, *lines), f"stays in memory: {reason}")

    def test_without_tuples(self):
        self.assertEqual(self.remark_on("[2 x <4 x i32>]", "store <4 x i32> zeroinitializer, ptr %array",
                                        machine=RISCV64),
                         "is promoted to separate registers: it does not escape, and every index is constant")
        self.assertEqual(self.remarks(RISCV64.ir(FROM_C, "-O2"), RISCV64)["choose"],
                         "stays in memory: no register tuple is large enough")
