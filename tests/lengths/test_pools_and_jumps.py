"""Pools and far jumps, on a RISC-V whose pooled loads and jumps reach only a few instructions.

Our simulator runs the code with --check. Then our assembler, which refuses a distance that the description does not
accept, makes an image for qemu.
"""

import re
import shutil

from harness import MIPS, RISCV32, ROOT, Outcome, TestCase, attempt, built, for_each, in_turn, run, run_native
from harness.shapes import diamonds, live_values, shape_module, switch

DESCRIPTIONS = ROOT / "descriptions"
PROGRAMS = [ROOT / "tests/programs" / name for name in ("small/crc.c", "small/switches.c", "freestanding/constants.c",
                                                        "freestanding/control_flow.c", "freestanding/frames.c")]

# The assembler writes each of these as auipc and a load.
POOLS = """
class PoolLoad<string name, bits<3> funct3, Pooled entry, int cost>
    : Inst<(outs NonZero:$rd), (ins entry:$target), name # " $rd, $target", [(set $rd, $target)]>, PairType<LOAD> {
  let Inst{46...44} = funct3;
  let Cost = cost;
}
let Fixup = PairFixup in {
  def whole : Pooled<i32, (in_range 4, 120)>;
  let EntrySize = 2 in def signed_half : Pooled<i32, (in_range 4, 60), (fits_signed 16)>;
  let EntrySize = 1 in def unsigned_byte : Pooled<i32, (in_range 4, 200), (in_range 64, 255)>;
}
def LW_POOLED : PoolLoad<"lw", 0b010, whole, 6>;
def LH_POOLED : PoolLoad<"lh", 0b001, signed_half, 5>;
def LBU_POOLED : PoolLoad<"lbu", 0b100, unsigned_byte, 3>;
def : Pat<(absolute:$symbol), (LW_POOLED $symbol)>;
"""
BY_CALL = """
let rd = 1 in
def FAR : Inst<(outs), (ins Label<(fits_signed 21)>:$target), "jal ra, $target",
               [(br $target), (set X1, (next_address))]>, JType, Alias;
"""
NEARER = {"riscv64/Base.td": {"Label<(fits_signed 13)>": "Label<(fits_signed 7)>",
                              "Label<(fits_signed 21)>": "Label<(fits_signed 9)>"},
          "riscv64/Compressed.td": {"Label<(fits_signed 9)>": "Label<(fits_signed 6)>",
                                    "Label<(fits_signed 12)>": "Label<(fits_signed 7)>"}}
# What is added to the description, and what a far jump then looks like.
FAR_JUMPS = {"register": ("", r"\tlw (\w+), \.LB\w+\n\tc\.jr \1\n"), "call": (BY_CALL, r"\n\tjal ra, \.LB")}

MISTAKES = {
    "backward": ("Pooled<i32, (in_range -1024, -4)>;", "pools follow their users, but $value does not reach"),
    "short_entry": ("Pooled<i32, (in_range 4, 1024)> { let EntrySize = 2; }", "do not fit in 2 bytes"),
    "odd_entry": ("Pooled<i32, (in_range 4, 1024)> { let EntrySize = 3; }", "entries of 1, 2, 4 or 8 bytes"),
}


class ShortReach(TestCase):
    def describe(self, additions):
        for name in "riscv32", "riscv64":
            shutil.copytree(DESCRIPTIONS / name, self.folder / name)
        for name, edits in NEARER.items():
            text = (self.folder / name).read_text()
            for old, new in edits.items():
                self.assertIn(old, text)
                text = text.replace(old, new)
            self.write(name, text)
        return self.write("short.td", 'include "riscv32/riscv32.td"\n' + additions)

    def check(self, far_jump, inputs, expected):
        """Gives the assembly."""
        command = [built("tdc"), self.describe(POOLS + FAR_JUMPS[far_jump][0]), "--cg", *inputs, "--check"]
        self.assert_outcome(attempt(*command, "--run"), expected)
        run(*command, DESCRIPTIONS / "riscv32/start.s", "--image", "-o", self.folder / "program.elf")
        self.assert_outcome(attempt("qemu-riscv32", self.folder / "program.elf"), expected)
        return run(*command, "-o", "-")

    @for_each(PROGRAMS, in_turn(["register -O2", "call -Os", "register -O0"]))
    def test_program(self, source, style):
        far_jump, level = style.split()
        inputs = [RISCV32.ir(source, level), *RISCV32.support_library()]
        assembly = self.check(far_jump, inputs, run_native(source, compiler="clang-22"))
        self.assertRegex(assembly, r"\tlw \w+, \.LB")

    @for_each([diamonds.__name__, switch.__name__, live_values.__name__], in_turn(FAR_JUMPS))
    def test_long_function(self, name, far_jump):
        shape = {each.__name__: each for each in (diamonds, switch, live_values)}[name]
        module = self.write("shape.ll", shape_module(shape, 600))
        run("clang-22", "-w", module, "-o", self.folder / "reference")
        self.check(far_jump, [module], attempt(self.folder / "reference"))

    @for_each(FAR_JUMPS)
    def test_a_leaf_with_a_long_loop(self, far_jump):
        """It has no barrier for its pools, and no saved return address for its far jump."""
        numbers = [(step * 2654435761 >> step % 25) % 2**32 for step in range(1, 120)] + [-20000 % 2**32, 200]
        total = 0
        for _ in range(3):
            for number in numbers:
                total = (total * 3 ^ number) % 2**32
        source = self.write("loop.c", "volatile unsigned total;"
                            "int main(void) { for (volatile int i = 0; i < 3; i++) {" +
                            "".join(f"total = total * 3 ^ {number}u;" for number in numbers) +
                            f"}} return total == {total}u ? 7 : 1; }}")
        assembly = self.check(far_jump, [RISCV32.ir(source, "-O2")], Outcome(7, ""))
        self.assertRegex(assembly, FAR_JUMPS[far_jump][1])
        self.assertGreater(len(re.findall(r"\tj \.LB\w+\n\t\.(p2|b)align", assembly)), 5)

    def test_with_delay_slots(self):
        """Every jump that the loop inserts has a slot, and a pool comes after that."""
        description = MIPS.copy_description(self.folder / "mips")
        text = re.sub(r"(?<=: )Label\b(<\(.*?\)>)?", "Label<(fits_signed 9)>", description.read_text())
        description.write_text(text + """
            def POOLED : Inst<(outs GPR:$d), (ins Pooled<i32, (in_range 4, 100)>:$value), "lw $d, $value",
                              [(set $d, $value)]> { let Size = 8; let Cost = 5; }
            def : Pat<(Symbol<i32>:$symbol), (POOLED $symbol)>;
        """)
        module = self.write("shape.ll", shape_module(switch, 300))
        run("clang-22", "-w", module, "-o", self.folder / "reference")
        command = [built("tdc"), description, "--cg", module, "--check"]
        self.assert_outcome(attempt(*command, "--run"), attempt(self.folder / "reference"))
        self.assertRegex(run(*command, "-o", "-"), r"\tjr \S+\n\tnop\n\t\.balign 4\n(.*\n)*?\t\.4byte .*far")

    @for_each(MISTAKES)
    def test_mistake(self, name):
        operand, phrase = MISTAKES[name]
        description = self.describe(f"""def entry : {operand}
            def WRONG : Inst<(outs GPR:$rd), (ins entry:$value), "lw $rd, $value",
                             [(set $rd, $value)]> {{ let Size = 2; }}
        """)
        outcome = attempt(built("tdc"), description, "--lint")
        self.assertEqual(outcome.status, 1)
        self.assertRegex(outcome.errors, r"short\.td:3:\d+: error: .*" + re.escape(phrase))
