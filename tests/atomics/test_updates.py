"""Atomic updates are instructions or load-linked loops, and nothing else gets into such a loop."""

import re
from pathlib import Path

from harness import (AARCH64, MIPS, RISCV32, RISCV64, ROOT, SPU, X86_64, Outcome, TestCase, attempt, built,
                     described_machines, for_each, in_turn, run, run_native)

HERE = Path(__file__).parent
EACH_KIND = ROOT / "backends/survey/programs/atomics.c"
LEVELS = ["-O0", "-O2", "-Oz"]
PROCESSORS = {"x86_64": (X86_64, []), "cx16": (X86_64, ["-mcx16", "-DWIDEST"]), "aarch64": (AARCH64, ["-DWIDEST"]),
              "lse": (AARCH64, ["-march=armv8.1-a", "-DWIDEST"]), "riscv64": (RISCV64, [])}
LINKING = {"aarch64": (AARCH64, []), "riscv64": (RISCV64, ["-march=rv64gc_zbb"]),
           "riscv32": (RISCV32, ["-march=rv32imac"])}


def described(processors):
    return [name for name, (machine, _) in processors.items() if machine in described_machines()]


def crowded_function():
    """More values are live round each update than any machine has registers."""
    names = [f"v{i}" for i in range(40)]
    updates = ["__atomic_fetch_nand(word, {}, 5)", "__atomic_fetch_add(byte, {}, 5)", "__atomic_fetch_max(byte, {}, 5)",
               "__sync_val_compare_and_swap(byte + 1, {0}, {0} + 1)", "__sync_val_compare_and_swap(word, 0x1234, {})"]
    return ("unsigned crowded(volatile unsigned *all, unsigned *word, unsigned char *byte) {\n"
            + "".join(f"unsigned {name} = all[{i}];\n" for i, name in enumerate(names))
            + "for (int i = all[0]; i < 9; i++) {\n"
            + "".join(f"{name} += {updates[i % 5].format(names[i - 1])};\n" for i, name in enumerate(names))
            + f"}}\nreturn {' ^ '.join(names)};\n}}\n"
            + """int putchar(int);
                 int main(void) {
                     static unsigned all[40] = {3, 0x1234, 77}, word = 5;
                     static unsigned char bytes[4];
                     for (unsigned sum = crowded(all, &word, bytes + 1) + word + bytes[2]; sum; sum /= 10)
                         putchar('0' + sum % 10);
                     return 0;
                 }""")


def native(source, *flags):
    return run_native(source, compiler="clang-22", flags=["-w", *flags])


class Threads(TestCase):
    @for_each(described(PROCESSORS), in_turn(LEVELS))
    def test_contention(self, name, level):
        machine, flags = PROCESSORS[name]
        module = machine.ir(HERE / "contention.c", level, "-g", *flags)
        widths = [flag for flag in flags if flag == "-DWIDEST"]
        self.assert_outcome(machine.judge(module, folder=self.folder), native(HERE / "contention.c", *widths))


class LinkedLoops(TestCase):
    @for_each(described(LINKING), in_turn(LEVELS))
    def test_nothing_else_touches_memory(self, name, level):
        machine, flags = LINKING[name]
        source = self.write("crowded.c", crowded_function())
        module = machine.ir(source, level, "-fno-inline", *flags)
        loops = re.findall(r"^\t(?:lr\.|ld\w*xr).*\n((?:.*\n)*?)\t(?:sc\.|st\w*xr)", run(machine.cg, module), re.M)
        self.assertEqual(len(loops), 40)
        for loop in loops:
            self.assertLess(loop.count("\n"), 14)
            self.assertNotRegex(loop, r"[(\[]|call|jal|\bbl\b")
        self.assert_outcome(machine.simulate(module), native(source))
        self.assert_outcome(machine.judge(module, folder=self.folder), native(source))

    def test_an_image_runs_on_qemu_and_on_the_simulator(self):
        image = self.folder / "program.elf"
        source = self.write("crowded.c", crowded_function())
        run(RISCV32.cg, RISCV32.description.with_name("start.s"), RISCV32.ir(source, "-O2", "-march=rv32imac"),
            "--image", "-o", image)
        self.assert_outcome(attempt("qemu-riscv32", image), native(source))
        self.assert_outcome(attempt(RISCV32.cg, image, "--features=+a", "--run"), native(source))


LINKED = """
    def LINK : SimulatedRegister<"link", i1>;
    let isIndivisible = true, Alignment = 4, Size = 4 in {
      def LL : Inst<(outs GPR:$d), (ins GPR:$p), "ll $d, 0($p)", [(set $d, (load $p)), (set LINK, 1)]>;
      let Constraints = "$made = $v" in
      def SC : Inst<(outs GPR:$made), (ins GPR:$v, GPR:$p), "sc $v, 0($p)",
                    [(store (select LINK, $v, (i32 (load $p))), $p), (set $made, (zext LINK))]>;
    }"""
COMPARING = """
    let isIndivisible = true, Alignment = 4, Size = 4 in
    def CAS : Inst<(outs GPR:$d), (ins GPR:$e, GPR:$v, GPR:$p), "cas $d, $e, $v, ($p)",
                   [(set $d, (i32 (load $p))),
                    (store (select (seteq (i32 (load $p)), $e), (i32 $v), (load $p)), $p)]>;"""
SWAPPING = """
    let isIndivisible = true, Size = 4 in
    def SWAP : Inst<(outs GPR:$d), (ins GPR:$v, GPR:$p), "swap $d, $v, ($p)", [(set $d, (load $p)), (store $v, $p)]>;"""


class OtherMachines(TestCase):
    def cg(self, machine, instructions, *arguments):
        description = self.write("more.td", f'include "{machine.name}/{machine.name}.td"\n{instructions}')
        return attempt(built("tdc"), description, "-I", ROOT / "descriptions", "-w", "--cg", "--check", *arguments)

    @for_each(["linked", "comparing"])
    def test_one_or_two_instructions_give_every_update(self, kind):
        """MIPS has delay slots and hazards, and its store overwrites its operand. The other machine is big-endian."""
        machine, instructions = (MIPS, LINKED) if kind == "linked" else (SPU, COMPARING.replace("GPR", "R"))
        source = self.write("kinds.c", EACH_KIND.read_text().replace('#include "suite.h"', f"""
            #include "{EACH_KIND.with_name('suite.h')}"
            #undef EXPECT
            #define EXPECT(value, right) if ((value) != (right)) return __LINE__"""))
        self.assert_outcome(self.cg(machine, instructions, machine.ir(source, "-O2"), "--run"), Outcome(0, ""))

    def test_fences_give_the_ordering_that_instructions_lack(self):
        module = self.write("add.ll", "define void @f(ptr %p) {\natomicrmw add ptr %p, i32 1 acq_rel\nret void\n}\n")
        steps = re.findall(r"^\t(fence.*|ll|sc)", self.cg(RISCV32, LINKED, module).output, re.M)
        self.assertEqual(steps, ["fence rw, w", "ll", "sc", "fence r, rw"])

    def test_no_instruction_is_mixed_with_routines(self):
        module = self.write("swap.ll", "define void @f(ptr %p) {\natomicrmw xchg ptr %p, i32 1 seq_cst\nret void\n}\n")
        self.assertIn("__atomic_exchange_4", self.cg(RISCV32, SWAPPING, module).output)
