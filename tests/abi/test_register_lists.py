"""Operands that are lists of registers, on a small machine that is given such instructions."""

import re

from harness import ROOT, TestCase, attempt, built, for_each

SMALL = (ROOT / "tests" / "lint" / "small.td").read_text()

LISTS = """
def Saved : RegisterList<i16, (add %s)> { let Separator = "/"; }
defvar bytes = (mul (list_length), 2);
defvar rising = (mul (list_position), 2);
defvar falling = (sub (sub bytes, 2), rising);
def PUSH : Inst<(outs), (ins Saved:$r), "push $r", [(store $r, (add (sub SP, bytes), %s)), (set SP, (sub SP, bytes))]>;
def POP : Inst<(outs Saved:$r), (ins), "pop $r", [(set $r, (load (add SP, %s))), (set SP, (add SP, bytes))]>;
"""
# The members, where each goes, and the list that saves LR, R4 and R5.
SHAPES = {
    "rising": ("R0, R1, R2, R3, R5, R4, LR", "rising", "r5/r4/lr"),
    "falling": ("LR, R4, R5, R3, R2, R1, R0", "falling", "lr/r4/r5"),
}
PROGRAM = """
define i16 @twice(i16 %a) {
  %b = add i16 %a, %a
  ret i16 %b
}
define i16 @keeps(i16 %a, i16 %b) {
  %c = call i16 @twice(i16 %a)
  %d = add i16 %c, %a
  %e = xor i16 %d, %b
  ret i16 %e
}
define i16 @main() {
  %a = call i16 @twice(i16 3)
  %b = call i16 @twice(i16 8)
  %c = call i16 @keeps(i16 1, i16 64)
  %d = add i16 %a, %b
  %e = add i16 %d, %c
  ret i16 %e
}
"""

# As on the 68000, with the mask reversed; and as in RISC-V's cm.push, where a number stands for the first few.
ENCODED = """
def Any : RegisterList<i16, (sequence "R%u", 0, 5)> { let Separator = "/"; }
def MOVEM : AsmInst<(ins Any:$r), "movem $r"> {
  bits<6> r;
  bits<8> Inst = {0b10, r{0...5}};
}
def First : RegisterList<i16, (add LR, R4, R5), (seteq (and value, (add value, 1)), 0)> {
  let Fixup = Fixup<false, (ctpop value), (sub (shl 1, value), 1)>;
}
def ENTER : AsmInst<(ins First:$r), "enter {$r}"> {
  bits<2> r;
  bits<8> Inst = {0b010000, r};
}
"""

LIST = "def L : RegisterList<i16, (add R0, R1)>;"
MISTAKES = {
    "two_lists": ('def X : AsmInst<(ins L:$a, L:$b), "x $a $b">;', "an instruction has one at most"),
    "in_a_form": ('def F : Form<Address, (ins L:$a), "$a", (i16 $a)>;', "a form cannot have one"),
    "tied": ('let Constraints = "$d = $a" in def X : Inst<(outs GPR:$d), (ins L:$a), "x $d", [(set $d, $a)]>;',
             "which cannot be tied"),
    "sets_one_register_often": ('def X : Inst<(outs), (ins L:$a), "x $a", [(set R3, $a)]>;', "must be a store"),
    "length_of_nothing": ('def X : Inst<(outs GPR:$d), (ins), "x $d", [(set $d, (list_length))]>;',
                          "need an operand that is a RegisterList"),
    "in_a_rule": ('def X : Inst<(outs), (ins L:$a), "x $a", [(store $a, SP)]>; def : Pat<(store GPR:$a, 0), (X $a)>;',
                  "no rule can use it"),
    "too_long": ('foreach n = 0...32 in def Q#n : Register<"q"#n, i16>;'
                 'def X : AsmInst<(ins RegisterList<i16, (sequence "Q%u", 0, 32)>:$a), "x $a">;',
                 "more than 32 operands"),
}


class Lists(TestCase):
    def tdc(self, addition, *words):
        return attempt(built("tdc"), self.write("lists.td", SMALL + addition), "-Wno-missing-encoding", *words)

    @for_each(SHAPES)
    def test_frames_use_them(self, shape):
        members, offset, saved = SHAPES[shape]
        addition, module = LISTS % (members, offset, offset), self.write("main.ll", PROGRAM)
        self.assertEqual(self.tdc(addition, "--lint").errors, "")
        outcome = self.tdc(addition, "--cg", module, "--check", "--run")
        self.assertEqual((outcome.status, outcome.errors), (89, ""))
        code = self.tdc(addition, "--cg", module).output.split("keeps:")[1].split("main:")[0]
        self.assertEqual(re.findall(r"(?:push|pop) (.*)", code), [saved, saved])

    def assemble(self, text):
        source = self.write("lists.s", f"_start:\n{text}\n")
        return self.tdc(ENCODED, "--cg", source, "--image", "-o", self.folder / "lists.bin")

    def test_they_are_assembled_and_disassembled(self):
        self.assertEqual(self.assemble("movem r0\nmovem r5/r1-r3\nenter {lr}\nenter {lr, r4-r5}").errors, "")
        self.assertEqual((self.folder / "lists.bin").read_bytes().hex(), "a09d4143")
        listing = self.tdc(ENCODED, "--cg", self.folder / "lists.bin", "--disassemble").output
        self.assertEqual(re.findall(r"\t([me].*)", listing),
                         ["movem r0", "movem r1/r2/r3/r5", "enter {lr}", "enter {lr, r4, r5}"])

    @for_each(["movem", "movem r1/r1", "movem r3-r1", "movem r0/lr", "movem r0/", "enter {}", "enter {lr, r5}"])
    def test_a_wrong_list_is_refused(self, line):
        outcome = self.assemble(line)
        self.assertEqual(outcome.status, 1)
        self.assertIn("lists.s:2", outcome.errors)

    @for_each(MISTAKES)
    def test_a_wrong_description_is_refused(self, mistake):
        text, message = MISTAKES[mistake]
        outcome = self.tdc(LIST + text, "--lint")
        self.assertEqual(outcome.status, 1)
        self.assertRegex(outcome.errors, rf"lists.td:\d+:\d+: error: .*{message}")
