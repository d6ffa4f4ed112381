"""The command line of a generated compiler, as docs/generated-compiler.md describes it."""

import os
import re

from harness import RISCV64, ROOT, Outcome, TestCase, attempt, described_machines, for_each, run

PASSES = ["read", "promote", "strides", "lower", "count", "objects", "select", "allocate", "landings", "repeats",
          "sink", "recolour",
          "slots", "prologue", "pairs", "dispatches", "tails", "arms", "leftovers", "halves", "layout", "schedule",
          "share", "finish", "delays", "loops"]
MANUAL = ROOT / "docs" / "generated-compiler.md"

KEEPS_A_VALUE = """declare i16 @g(i16)
define i16 @f(i16 %a, ptr %p) {
  %x = load i16, ptr %p
  %y = call i16 @g(i16 %x)
  %z = xor i16 %y, %a
  ret i16 %z
}
"""
ANSWER = "define i32 @main() {\n  %a = call i32 @answer()\n  ret i32 %a\n}\ndeclare i32 @answer()\n"


class Driver(TestCase):
    def cg(self, *words, stdin=KEEPS_A_VALUE):
        return attempt(RISCV64.cg, *words, stdin=stdin, cwd=self.folder)

    def test_wrong_command_lines(self):
        for words, phrase in [([], "no input file"), (["-", "--chekc"], "unknown option --chekc"),
                              (["-", "-o"], "a value must follow -o"), (["-", "--check=1"], "no value can follow"),
                              (["-", "--run", "-o", "a.s"], "cannot have -o"), (["-", "--step-limit=-1"], "count: -1"),
                              (["-", "--print-after=parse"], "no pass 'parse'"),
                              (["absent.ll", "--features=+wings"], "no feature 'wings'")]:
            with self.subTest(words):
                outcome = self.cg(*words)
                self.assert_outcome(outcome, Outcome(2, ""))
                self.assertIn(phrase, outcome.errors)

    def test_wrong_input_leaves_the_old_output(self):
        output = self.write("out.s", "old")
        self.write("bad.ll", KEEPS_A_VALUE.replace("%y, %a", "%y, %b"))
        for name, message in [("absent.ll", "absent.ll: error: cannot read"), (".", "Is a directory"),
                              ("bad.ll", "bad.ll:5: error: ")]:
            with self.subTest(name):
                outcome = self.cg(name, "-o", "out.s")
                self.assert_outcome(outcome, Outcome(1, ""))
                self.assertIn(message, outcome.errors)
        self.assertEqual(output.read_text(), "old")

    def test_no_room_for_the_output(self):
        output = self.write("out.s", "old")
        outcome = attempt("bash", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "limited", RISCV64.cg,
                          ROOT / "docs/demo.ll", "--explain", "-o", output)
        self.assertEqual((outcome.status, os.listdir(self.folder), output.read_text()), (1, ["out.s"], "old"))
        self.assertIn("File too large", outcome.errors)
        self.assertEqual(self.cg("-", "-o", "/dev/full").status, 1)
        self.assertEqual(attempt("bash", "-c", '"$0" - >/dev/full', RISCV64.cg, stdin=KEEPS_A_VALUE).status, 1)

    def test_killed_while_writing(self):
        output = self.write("out.s", "old")
        outcome = attempt("bash", "-c", 'ulimit -f 1 -c 0; exec "$@"', "killed", RISCV64.cg, ROOT / "docs/demo.ll",
                          "--explain", "-o", output)
        self.assertEqual((outcome.status < 0, output.read_text()), (True, "old"))
        self.assertEqual(self.cg("-", "-o", output).status, 0)
        self.assertEqual(os.listdir(self.folder), ["out.s"])

    def test_files_are_linked_and_a_run_gives_mains_result(self):
        self.write("answer.ll", "define i32 @answer() {\n  ret i32 298\n}\ndefine void @unused() {\n  ret void\n}\n")
        self.assert_outcome(self.cg("-", "answer.ll", "--run", stdin=ANSWER), Outcome(42, ""))
        self.assertRegex(self.cg("-", "--run", stdin=ANSWER).errors, "error: .*answer")
        self.assertIn("unused:", self.cg("-", "answer.ll", stdin=ANSWER).output)
        labels = re.findall(r"^(\w+):", self.cg("-", "answer.ll", "--only-reached", stdin=ANSWER).output, re.M)
        self.assertEqual(labels, ["main", "answer"])

    def test_print_after(self):
        assembly = self.cg("-")
        shown = [self.cg("-", f"--print-after={name}") for name in PASSES]
        for name, outcome in zip(PASSES, shown):
            self.assert_outcome(outcome, assembly)
            self.assertEqual(re.findall(r"^; after (\w+)", outcome.errors, re.M), [name])
        self.assertEqual(self.cg("-", "--print-after", "all").errors, "".join(outcome.errors for outcome in shown))
        read, lowered, selected, allocated, finished = (
            shown[PASSES.index(name)].errors for name in ("read", "lower", "select", "allocate", "finish"))
        self.assertIn("i16 xor", read)
        self.assertIn("i64 xor", lowered)
        self.assertRegex(selected, r"%\d+\S* = XOR %\d+, %\d+")
        self.assertNotIn("%", allocated)
        self.assertEqual(("$sp" in allocated, "$sp" in finished), (False, True))

    def test_time_passes(self):
        outcome = self.cg("-", "--time-passes")
        self.assert_outcome(outcome, self.cg("-"))
        times = {name: float(time) for name, time in re.findall(r"^(\w+) +([\d.]+) ms$", outcome.errors, re.M)}
        self.assertEqual(list(times), [*PASSES, "print", "total"])
        self.assertAlmostEqual(times.pop("total"), sum(times.values()), delta=0.05 * (len(PASSES) + 2))

    def test_explain_names_the_rule_and_the_ir_line(self):
        assembly = self.cg("-", "--explain").output
        ((name, line),) = re.findall(r"\txor .*# XOR by the rule at \S+:\d+ via (\S+):(\d+), for IR line 5$", assembly,
                                     re.M)
        self.assertRegex((RISCV64.description.parent / name).read_text().splitlines()[int(line) - 1], "defm XOR")
        self.assertRegex(assembly, r"\tmv .*# MV (for|to) \w")
        self.assertRegex(assembly, r"\tsd ra.*# .* for the frame")

    def test_explain_gives_the_reason_for_a_spill(self):
        loads = "".join(f"%v{i} = load volatile i64, ptr %p\n" for i in range(40))
        stores = "".join(f"store volatile i64 %v{i}, ptr %p\n" for i in range(40))
        assembly = self.cg("-", "--explain", stdin=f"define void @f(ptr %p) {{\n{loads}{stores}ret void\n}}").output
        self.assertRegex(assembly, r"\tsd .*\(sp\)\t# .*spill")
        self.assertRegex(assembly, r"\tld .*\(sp\)\t# .*reload")

    @for_each(described_machines())
    def test_explain_only_adds_comments(self, machine):
        plain, explained = (run(machine.cg, "-", *words, stdin=KEEPS_A_VALUE).splitlines()
                            for words in ([], ["--explain"]))
        for line, commented in zip(plain, explained, strict=True):
            self.assertRegex(commented, rf"^{re.escape(line)}(\t.* for IR line \d+)?$")
        self.assertNotEqual(plain, explained)

    def test_the_manual_is_complete(self):
        manual = MANUAL.read_text() + MANUAL.with_name("simulator-api.md").read_text()
        header = (ROOT / "backends/runtime/cg.h").read_text()
        for name in [*re.findall(r"^  (-[-\w]+)", self.cg("--help").output, re.M),
                     *re.findall(r"^\w.*\b(cg_\w+)\(", header, re.M),
                     *re.findall(r"(?m)^ +[\w *]*?(\w+);",
                                 header.partition("} CgSource;")[2].partition("} CgOptions;")[0]),
                     *re.findall(r"^  \w+ (\w+) =", (ROOT / "descriptions/include/tdc/Syntax.td").read_text(), re.M)]:
            self.assertTrue(re.search(rf"`{name}\b", manual), f"{MANUAL.name} lacks {name}")
