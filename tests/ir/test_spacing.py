"""The reader has short cuts for text as clang writes it. The same tokens with other gaps must mean the same."""

import re

from harness import RISCV64, ROOT, TestCase, attempt, run

# Its labels begin as keywords do, and its comments and strings hold braces.
AWKWARD = """define { i32, i32 } @f(i32 %0, { i32, i32 } %pair) { ; }
add:
  br label %ptr.next ; " {
ptr.next:
  br label %getelementptrs
getelementptrs:
  %"}" = add i32 %0, 1234567
  %1 = insertvalue { i32, i32 } %pair, i32 %"}", 0
  br label %2
2:
  ret { i32, i32 } %1
}
"""


def with_gaps(text: str, gap: str) -> str:
    return re.sub(r'"[^"\n]*"| ', lambda match: gap if match[0] == " " else match[0], text)


class Spacing(TestCase):
    def test_other_gaps_give_the_same_code(self):
        for text in (AWKWARD, RISCV64.ir(ROOT / "tests/programs/freestanding/calls.c", "-O2").read_text()):
            expected = run(RISCV64.cg, "-", stdin=text)
            for gap in ("\t", "  "):
                with self.subTest(gap=gap):
                    self.assertEqual(run(RISCV64.cg, "-", stdin=with_gaps(text, gap)), expected)

    def test_lines_are_counted_through_a_body_that_is_passed_over(self):
        long_body = AWKWARD.replace("add:\n", "add:\n" + "\n" * 300)
        outcome = attempt(RISCV64.cg, "-", stdin=long_body + "stray\n")
        self.assertIn(f"<stdin>:{long_body.count(chr(10)) + 1}:", outcome.errors)

    def test_a_body_with_no_end(self):
        outcome = attempt(RISCV64.cg, "-", stdin=AWKWARD.removesuffix("}\n"))
        self.assertRegex(outcome.errors, "<stdin>:1: .*the file ends inside what begins here")
