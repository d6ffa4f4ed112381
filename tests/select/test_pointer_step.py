"""Whether accesses advance their pointers follows from the costs of the rules that are on."""

from harness import Outcome, TestCase, attempt, build_cg, run

WITH_PLAIN_ACCESSES = """
include "m8c/m8c.td"

def HasPlain : Feature<"plain", false>;
def HasOffsetLoad : Feature<"offset-load", false>;
def HasOffsetStore : Feature<"offset-store", false>;

let Predicates = [{plain}]<Predicate> in
def PLAIN_LOAD : Op<2, 10, (outs Accumulator:$a), (ins Cell:$pointer), "ldp $a, $pointer",
                    [(set $a, (load $pointer))]>;
let Predicates = [HasOffsetLoad] in
def OFFSET_LOAD : Op<2, 10, (outs Accumulator:$a), (ins Cell:$pointer, byte:$offset), "ldo $a, $pointer, $offset",
                     [(set $a, (load (add $pointer, $offset)))]>;
let Predicates = [HasOffsetStore] in
def OFFSET_STORE : Op<2, 10, (outs), (ins Accumulator:$a, Cell:$pointer, byte:$offset), "sto $a, $pointer, $offset",
                      [(store $a, (add $pointer, $offset))]>;
"""

PROGRAM = """
target datalayout = "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"
@from = global i32 67305985
@to = global i32 0

define void @copy(ptr %to, ptr %from) {
  %value = load i32, ptr %from, align 1
  store i32 %value, ptr %to, align 1
  ret void
}
define i16 @main() {
  call void @copy(ptr @to, ptr @from)
  %copied = load i32, ptr @to
  %is_right = icmp eq i32 %copied, 67305985
  %status = select i1 %is_right, i16 42, i16 1
  ret i16 %status
}
"""


class PointerStep(TestCase):
    def build(self, name, description):
        return build_cg(self.write(f"{name}.td", description), self.folder / name)

    def compile(self, cg, *options):
        module = self.write("program.ll", PROGRAM)
        self.assert_outcome(attempt(cg, module, *options, "--check", "--run"), Outcome(42, ""))
        return run(cg, module, *options, "-o", "-").partition("_copy:")[2].partition("\tret")[0]

    def test_only_the_accesses_that_are_on_count(self):
        without = self.compile(self.build("without", 'include "m8c/m8c.td"\n'))
        always = self.compile(self.build("always", WITH_PLAIN_ACCESSES.format(plain="")))
        optional = self.build("optional", WITH_PLAIN_ACCESSES.format(plain="HasPlain"))

        self.assertEqual(without.count("\tmvi "), 8, without)
        self.assertEqual(self.compile(optional), without)
        self.assertEqual(self.compile(optional, "--features=+plain"), always)
        # The plain load would need an addition for each byte, so advancing still pays.
        self.assertLessEqual(always.count("\n"), without.count("\n"), always)
        # So it does while the stores can only advance.
        offset_loads = self.compile(optional, "--features=+offset-load")
        self.assertEqual(offset_loads.count("\tmvi [__r0], A"), 4, offset_loads)
        self.assertNotRegex(offset_loads, r"\t(inc|add) ")

        # With offsets on both sides, the bytes after the first are reached from the base.
        offsets = self.compile(optional, "--features=+offset-load,+offset-store")
        self.assertEqual((offsets.count("\tldo "), offsets.count("\tsto ")), (3, 3), offsets)
