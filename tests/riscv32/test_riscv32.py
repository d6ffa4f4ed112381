"""RV32 among gcc's code, on processors with fewer extensions, with 16 registers, and under Duktape.

TDC_SIGNATURE_SEEDS asks for more random signatures.
"""

import os
import struct
from dataclasses import replace
from pathlib import Path

from abi.random_signatures import Variety, random_program
from harness import (RISCV32, ROOT, Outcome, TestCase, attempt, built, for_each, in_turn, installed, run,
                     run_native)
from harness.cache import compile_cached
from harness.styles import DUKTAPE

HERE = Path(__file__).parent
SHIPPED = RISCV32.description.parent
PROGRAMS = [ROOT / "tests/programs" / name
            for name in ("small/narrow_arithmetic.c", "small/function_pointers.c", "freestanding/varargs.c",
                         "freestanding/initialisers.c", "freestanding/frames.c", "freestanding/wide_arithmetic.c")]
LEVELS = ["-O2", "-O0", "-Os"]
SEEDS = range(int(os.environ.get("TDC_SIGNATURE_SEEDS", "1")))
MEMORY_ROUTINES = ROOT / "backends/builtins/memory.c"
PICOLIBC = Path("/usr/lib/picolibc/riscv64-unknown-elf")
SCRIPTS = sorted(ROOT.glob("tests/real/scripts/*.js"))

# clang's -march, and a processor that has no more than that.
PLAIN = "rv32,a=false,f=false,d=false,zba=false,zbb=false,zbc=false,zbs=false"
VARIANTS = {"rv32imc": PLAIN, "rv32i": f"{PLAIN},m=false,c=false", "rv32ic": f"{PLAIN},m=false",
            "rv32im": f"{PLAIN},c=false"}
EMBEDDED = f"{PLAIN},i=false,e=true,h=false"
EMBEDDED_GCC = ["riscv64-unknown-elf-gcc", "-march=rv32emc", "-mabi=ilp32e", "-O1", "-w", "-ffreestanding", "-nostdlib"]

# For RV32E, qemu takes the number of a system call in t0.
CONSOLE = """
    .globl exit, putchar
exit:
    li t0, 93
    ecall
putchar:
    addi sp, sp, -4
    sb a0, 0(sp)
    li a0, 1
    mv a1, sp
    li a2, 1
    li t0, 64
    ecall
    addi sp, sp, 4
    ret
"""


def with_architecture(architecture):
    return replace(RISCV32, clang_flags=(RISCV32.clang_flags[0], f"-march={architecture}"))


class Rv32(TestCase):
    def image(self, machine, *inputs):
        run(machine.cg, SHIPPED / "start.s", *inputs, "--check", "--image", "-o", self.folder / "program.elf")
        return self.folder / "program.elf"

    @for_each(PROGRAMS, in_turn(VARIANTS))
    def test_image(self, source, architecture):
        machine = with_architecture(architecture)
        image = self.image(machine, machine.ir(source, "-O2"), *machine.support_library())
        self.assert_outcome(attempt("qemu-riscv32", "-cpu", VARIANTS[architecture], image),
                            run_native(source, compiler="clang-22"))
        self.assertEqual(struct.unpack_from("<I", image.read_bytes(), 36), ("c" in architecture,))

    def test_a_call_in_an_image_is_as_short_as_reaches(self):
        source = self.write("calls.s", ".globl main\nmain: mv s0, ra\ncall close\ncall middle\ncall distant\n"
                            "mv ra, s0\nclose: addi a0, a0, 1\nret\n.zero 4096\nmiddle: addi a0, a0, 10\nret\n"
                            ".zero 2000000\ndistant: addi a0, a0, 100\nret\n")
        image = self.image(RISCV32, source)
        self.assertEqual(attempt("qemu-riscv32", image).status, 113)
        self.assertRegex(run("riscv64-linux-gnu-objdump", "-d", "--disassemble=main", image),
                         r"\t\w{4} +\tjal\t.*<close>\n.*\t\w{8} +\tjal\t.*<middle>\n.*\tauipc\t")

    def test_control_registers_need_zicsr(self):
        source = self.write("csr.s", ".globl main\nmain: csrrs a0, 0xc00, zero\nret\n")
        outcome = attempt(RISCV32.cg, source, "--features=-zicsr", "--image", "-o", self.folder / "a.elf")
        self.assertIn("needs --features=+zicsr", outcome.errors)

    @for_each(["callers", "callees"], SEEDS, in_turn(LEVELS[:2]))
    def test_signatures_with_gcc(self, ours, seed, level):
        program = random_program(seed, 40, Variety(alignments=[8, 16]))
        sources = {"callers": self.write("callers.c", program.callers),
                   "callees": self.write("callees.c", program.callees)}
        modules = [RISCV32.ir(sources.pop(ours), level), RISCV32.ir(MEMORY_ROUTINES, "-O2")]
        linked = RISCV32.link(RISCV32.compile(*modules, output=self.folder / "ours.s"), *sources.values(),
                              output=self.folder / "program")
        self.assert_outcome(RISCV32.execute(linked), Outcome(0, program.output))


class Rv32e(TestCase):
    machine = with_architecture("rv32emc")

    def setUp(self):
        super().setUp()
        self.cg = [built("tdc"), SHIPPED / "riscv32e.td", "--cg"]

    def test_lints(self):
        self.assertEqual(attempt(built("tdc"), SHIPPED / "riscv32e.td", "--lint", "-Werror").errors, "")

    @for_each(PROGRAMS[2:5], in_turn(LEVELS))
    def test_on_a_board(self, source, level):
        """The board is a process that has only the bytes of the ROM, and RAM that is full of ones."""
        rom, image = self.folder / "rom.bin", self.folder / "board"
        regions = "rom:0x10000:1M:code+constants+initial,ram:0x400000:1M:data+zeroed"
        run(*self.cg, SHIPPED / "board.s", self.write("console.s", CONSOLE), self.machine.ir(source, level),
            *self.machine.support_library(), f"--regions={regions}", "--check", "--image", "-o", rom)
        board = self.write("board.s", f'.globl _start\n_start: .incbin "{rom}"\n.data\n.fill 0x100000, 1, 255\n')
        run(*EMBEDDED_GCC, board, "-Wl,-Ttext=0x10000,-Tdata=0x400000", "-o", image)
        self.assert_outcome(attempt("qemu-riscv32", "-cpu", EMBEDDED, image), run_native(source, compiler="clang-22"))

    @for_each(["callers", "callees"], SEEDS)
    def test_signatures_with_gcc(self, ours, seed):
        program = random_program(seed, 40, Variety())
        sources = {"callers": self.write("callers.c", program.callers),
                   "callees": self.write("callees.c", program.callees)}
        run(*self.cg, self.machine.ir(sources.pop(ours), "-O2"), self.machine.ir(MEMORY_ROUTINES, "-O2"),
            "--check", "-o", self.folder / "ours.s")
        start = self.write("start.s", (SHIPPED / "start.s").read_text().replace("a7", "t0").replace("s2", "a5"))
        run(*EMBEDDED_GCC, start, self.folder / "ours.s", *sources.values(), "-lgcc", "-o", self.folder / "program")
        self.assert_outcome(attempt("qemu-riscv32", "-cpu", EMBEDDED, self.folder / "program"),
                            Outcome(0, program.output))


class Duktape(TestCase):
    def test(self):
        sources = [installed(DUKTAPE), ROOT / "tests/real/run_scripts.c"]
        expected = run_native(*sources, arguments=SCRIPTS)
        headers = ["-isystem", str(installed(PICOLIBC / "include")), "-I", str(DUKTAPE.parent)]
        clang = ["clang-22", *RISCV32.clang_flags, "-w", "-ffp-contract=off", "-nostdlibinc", *headers, "-Os"]
        assembly = [RISCV32.compile(compile_cached(f"{source.stem}.ll", clang, [source], ["-S", "-emit-llvm"]),
                                    output=self.folder / f"{source.stem}.s") for source in sources]
        run("riscv64-unknown-elf-gcc", "-march=rv32imac", "-mabi=ilp32", "-O1", "-nostdlib", *headers, *assembly,
            HERE / "hosted.c", f"-L{PICOLIBC}/lib/rv32imac/ilp32", "-lc", "-lm", "-lgcc", "-o", self.folder / "duktape")
        self.assert_outcome(RISCV32.execute(self.folder / "duktape", *SCRIPTS), expected)
