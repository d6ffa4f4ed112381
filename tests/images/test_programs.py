"""C programs, built into images by cg alone, run right on emulators that know nothing of the description."""
# ctest runs this file in 2 parts.

import re
from dataclasses import replace

from harness import MIPS, RISCV64, ROOT, TestCase, attempt, for_each, in_turn, run, run_native
from images.small_machines import SMALL_MACHINES, build_image

PROGRAMS = ROOT / "tests" / "programs"
SMALL, FREESTANDING = (sorted(PROGRAMS.glob(f"{kind}/*.c")) for kind in ("small", "freestanding"))

# cg's features, clang's options, and a processor that has no more than those.
PLAIN = "rv64,c=false,zbs=false,zbc=false"
BASIC = f"{PLAIN},zba=false,zbb=false"
RISCV_VARIANTS = {
    "default": ("", "-march=rv64imafd", BASIC),
    "without_m": ("-m", "-march=rv64iafd", f"{BASIC},m=false"),
    "without_d": ("-d", "-march=rv64imaf -mabi=lp64f", f"{BASIC},d=false"),
    "integers_only": ("-m,-f", "-march=rv64ia -mabi=lp64", f"{BASIC},m=false,f=false,d=false"),
    "bit_operations": ("+zba,+zbb", "-march=rv64imafd_zba_zbb", PLAIN),
}


class RiscV(TestCase):
    def build(self, source, variant):
        features, flags, _ = RISCV_VARIANTS[variant]
        machine = replace(RISCV64, clang_flags=("--target=riscv64-linux-gnu", *flags.split()))
        image = self.folder / "program.elf"
        run(machine.cg, machine.description.with_name("start.s"),
            machine.ir(source, "-O2", "-ffreestanding"), *machine.support_library(), f"--features={features}",
            "--check", "--image", "-o", image)
        return image

    @for_each(SMALL + FREESTANDING, in_turn(RISCV_VARIANTS))
    def test(self, source, variant):
        image = self.build(source, variant)
        self.assert_outcome(attempt("qemu-riscv64", "-cpu", RISCV_VARIANTS[variant][2], image),
                            run_native(source, compiler="clang-22"))

    def test_the_smaller_processors_refuse_the_default_code(self):
        image = self.build(PROGRAMS / "freestanding" / "floats.c", "default")
        for variant in "without_m", "without_d", "integers_only":
            self.assertLess(attempt("qemu-riscv64", "-cpu", RISCV_VARIANTS[variant][2], image).status, 0)

    def test_bit_operations_are_selected(self):
        source = self.write("bits.c", """
            long index(long *p, unsigned i) { return p[i]; }
            long scaled(long a, long b) { return a * 4 + b; }
            long masked(long a, long b) { return a & ~b; }
            long least(long a, long b) { return a < b ? a : b; }
            long ones(long a) { return __builtin_popcountl(a); }
            long zeros(long a) { return __builtin_clzl(a); }
            long swapped(long a) { return __builtin_bswap64(a); }
            long rotated(long a) { return __builtin_rotateleft64(a, 5); }
            long narrowed(long a) { return (short)a; }
        """)
        assembly = run(RISCV64.cg, RISCV64.ir(source, "-O2", "-ffreestanding"), "--features=+zba,+zbb")
        used = set(re.findall(r"^\t([a-z][\w.]*)", assembly, re.M)) - {"ret", "ld"}
        self.assertEqual(used, {"sh3add.uw", "sh2add", "andn", "min", "cpop", "clz", "rev8", "rori", "sext.h"})


class Mips(TestCase):
    @for_each([SMALL[0], SMALL[-1], FREESTANDING[0]], in_turn(["-O2", "-Oz"]))
    def test(self, source, level):
        image = build_image(MIPS, self.folder, MIPS.ir(source, level), *MIPS.support_library(), "--check")
        self.assert_outcome(MIPS.execute(image), run_native(source, compiler="clang-22"))

    def test_jumps_stay_within_their_page(self):
        module = MIPS.ir(SMALL[0], "-O2")
        regions = "--regions=rom:0x50000000:64K:code+constants,ram:0x50100000:64K:data+zeroed"
        image = build_image(MIPS, self.folder, module, *MIPS.support_library(), regions)
        self.assert_outcome(MIPS.execute(image), run_native(SMALL[0], compiler="clang-22"))
        beyond = self.write("beyond.s", ".globl _start\n_start: j 0x4ffffff0\n")
        self.assertIn("range", attempt(MIPS.cg, beyond, regions, "--image", "-o", image).errors)


class SmallMachines(TestCase):
    @for_each(SMALL_MACHINES, SMALL, in_turn(["-O2", "-Oz"]))
    def test(self, machine, source, level):
        image = build_image(machine, self.folder, machine.ir(source, level), *machine.support_library(), "--check")
        self.assert_outcome(machine.execute(image), run_native(source, compiler="clang-22"))
