"""Slots, hazards, cycles and counted loops, on MIPS, on Blackfin and on processors that are nearly MIPS."""

import re
import shutil
from pathlib import Path

from harness import BLACKFIN, MIPS, ROOT, TestCase, attempt, built, for_each, in_turn, run, run_native

COUNTED = Path(__file__).with_name("counted.c")
PROGRAMS = [COUNTED, *(ROOT / "tests" / "programs" / f"{name}.c"
                       for name in ("small/switches", "small/recursion", "freestanding/wide_arithmetic"))]

COUNTER = """
def COUNT : Register<"count", i32> { let isReserved = true; }
let Size = 4 in def START : Inst<(outs), (ins GPR:$count%s), "start $count%s", [(set COUNT, $count)]>;
let DelaySlots = %d, Size = %d in
def END : Inst<(outs), (ins near:$top), "%s", [(set COUNT, (sub COUNT, 1)), (brcond (setne COUNT, 1), $top)]>;
def : CountedLoop<START, END>;
include "Rules.td"
"""
POOL = """
def pooled : Pooled<i32, (in_range 4, 256)>;
let Size = 4, Cost = 5, ResultHazard = LoadDelay in
def FROM_POOL : Inst<(outs GPR:$d), (ins pooled:$value), "pooled $d, $value", [(set $d, $value)]>;
def : Pat<(symbol:$address), (FROM_POOL $address)>;
include "Rules.td"
"""
# What each changes in mips.td.
PIPELINES = {
    "three_slots": {"DelaySlots = 1": "DelaySlots = 3"},
    "no_slots": {"DelaySlots = 1": "DelaySlots = 0"},
    "slow_loads": {"Hazard<1>": "Hazard<3>"},
    "every_result_late": {"[(set $d, result)]>;": "[(set $d, result)]> { let ResultHazard = Hazard<2>; }"},
    "pools": {'include "Rules.td"': POOL},
    "counting_branch": {'include "Rules.td"': COUNTER % ("", "", 1, 4, "end $top")},
    "loop_with_one_label": {'include "Rules.td"': COUNTER % (", near:$bottom", ", $bottom", 0, 0, "")},
}

LOAD_AND_ADD = """
@word = global i32 43
define i32 @next() noinline %s {
  %%a = load volatile i32, ptr @word
  %%b = xor i32 %%a, 3
  %%c = add i32 %%b, 2
  ret i32 %%c
}
define i32 @main() {
  %%a = call i32 @next()
  ret i32 %%a
}
"""
PRODUCT = """
define i32 @square(i32 %a) noinline {
  %b = mul i32 %a, %a
  ret i32 %b
}
define i32 @main() {
  %a = tail call i32 @square(i32 5)
  ret i32 %a
}
"""


class TimingTest(TestCase):
    def edited_mips(self, edits):
        description = shutil.copytree(MIPS.description.parent, self.folder / "mips") / "mips.td"
        text = description.read_text()
        for old, new in edits.items():
            self.assertEqual(text.count(old), 1, old)
            text = text.replace(old, new)
        description.write_text(text)
        return description


class Pipelines(TimingTest):
    @for_each(PIPELINES, in_turn(PROGRAMS))
    def test_other_pipelines(self, pipeline, source):
        outcome = attempt(built("tdc"), self.edited_mips(PIPELINES[pipeline]), "--cg", MIPS.ir(source, "-O2"),
                          *MIPS.support_library(), "--check", "--run")
        self.assert_outcome(outcome, run_native(source))

    @for_each(in_turn(PROGRAMS), [60, 128])
    def test_branches_still_reach(self, source, reach):
        """The assembler judges each distance, once slots are filled."""
        description = self.edited_mips({"(in_range -131068, 131072)": f"(in_range -{reach}, {reach})"})
        start = self.write("start.s", ".globl _start, putchar\n_start: jal main\nputchar: nop\n")
        run(built("tdc"), description, "--cg", start, MIPS.ir(source, "-O2"), *MIPS.support_library(), "--check",
            "--image", "-o", self.folder / "program.elf")

    @for_each(["+in-order", "-load-delay"], in_turn(PROGRAMS))
    def test_features(self, features, source):
        outcome = attempt(MIPS.cg, MIPS.ir(source, "-O2"), *MIPS.support_library(), f"--features={features}", "--check",
                          "--run")
        self.assert_outcome(outcome, run_native(source))

    def test_the_simulator_stops_at_a_broken_hazard(self):
        """One function is compiled for a processor that waits, and runs on one that does not."""
        description = self.edited_mips({'let NameInIr = "" in': 'let NameInIr = "load-delay" in',
                                        "let KeepsOrder = true;": 'let KeepsOrder = true; let NameInIr = "";'})
        right, wrong = (attempt(built("tdc"), description, "--cg", "-", "--run", stdin=LOAD_AND_ADD % attribute)
                        for attribute in ("", '"target-features"="-load-delay"'))
        self.assertEqual((right.status, wrong.status), (42, 1), wrong.errors)
        self.assertRegex(wrong.errors, r"a hazard is broken: \$v0 is read too soon after LW\S* wrote it")

    def test_cycles_include_waiting(self):
        """mflo starts 12 cycles after multu, and is followed by the return and its slot."""
        outcome = attempt(MIPS.cg, "-", "--summary", stdin=PRODUCT)
        self.assertEqual(outcome.status, 25)
        self.assertRegex(outcome.errors, r"\n +4 +\d+ +15  square\n")


class CountedLoops(TimingTest):
    def test_each_shape_runs_rightly(self):
        module = BLACKFIN.ir(COUNTED, "-O2")
        self.assert_outcome(BLACKFIN.simulate(module), run_native(COUNTED))
        if BLACKFIN.judged:
            self.assert_outcome(BLACKFIN.judge(module, folder=self.folder), run_native(COUNTED))

    def test_which_are_counted(self):
        assembly = run(BLACKFIN.cg, BLACKFIN.ir(COUNTED, "-O2"))
        bodies = re.findall(r"^_(\w+):\n(.*?)\.size", assembly, re.M | re.S)
        found = {name: body.count("LSETUP") for name, body in bodies}
        names = re.findall(r"^NOINLINE void (\w+)", COUNTED.read_text(), re.M)
        self.assertEqual({name: found[name] for name in names},
                         {name: int(name.startswith("counted")) for name in names} | {"counted_one_after_another": 2})

    @for_each(["counting_branch", "loop_with_one_label"])
    def test_other_kinds_are_used(self, pipeline):
        command = [built("tdc"), self.edited_mips(PIPELINES[pipeline]), "--cg", MIPS.ir(COUNTED, "-O2"), "--check"]
        self.assertIn("\tstart ", run(*command))
        self.assert_outcome(attempt(*command, "--run"), run_native(COUNTED))
