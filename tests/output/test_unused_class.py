"""A register class that nothing refers to changes no inferred type and no generated instruction."""

from harness import ROOT, TestCase, build_cg, built, described_machines, for_each, run

# Each joins registers that no instruction treats alike, with the types of both.
UNUSED = {
    "riscv64": 'def Wide : RegisterClass<"RV", [i64, f64], 64, (add GPR, FPR)>;',
    "riscv32": 'def Wide : RegisterClass<"RV", [i32, v2i16], 32, (add X5, X10)>;',
    "x86_64": 'def Wide : RegisterClass<"X86", [i32, f32], 32, (add GR32, XMM)>;',
    "aarch64": 'def Wide : RegisterClass<"A64", [i64, f64], 64, (add GPR64, FPR64)>;',
    "blackfin": 'def Wide : RegisterClass<"Bfin", [i32, v2i16], 32, (add R0, R7, P1, I2)>;',
    "spu": 'def Wide : RegisterClass<"SPU", [f32, v4f32, i16], 128, (add R)>;',
    "msp430": 'def Wide : RegisterClass<"MSP430", [i16, v2i8], 16, (add R4, R12)>;',
    "m8c": 'def Wide : RegisterClass<"M8C", [i8], 8, (add A, Cell)>;',
    "mips": 'def Wide : RegisterClass<"Mips", [i32], 32, (add R2, R16, HI)>;',
    "avr": 'def Wide : RegisterClass<"AVR", [i8], 8, (add R2, R30, SPL)>;',
    "cortex_m0": 'def Wide : RegisterClass<"CortexM0", [i32, f32], 32, (add R0, R9, SP)>;',
    "dcpu16": 'def Wide : RegisterClass<"DCPU16", [i16, v2i8], 16, (add A, EX)>;',
    "mos6502": 'def Wide : RegisterClass<"MOS6502", [i8], 8, (add A, X, Cell)>;',
}
PROGRAMS = ROOT / "tests" / "programs"


class UnusedClass(TestCase):
    @for_each(described_machines())
    def test(self, machine):
        include = f'include "{machine.name}/{machine.name}.td"\n'
        plain = self.write("plain.td", include)
        wide = self.write("wide.td", include + UNUSED[machine.name] + "\n")
        patterns = [run(built("tdc"), description, "-I", ROOT / "descriptions", "--print-patterns").splitlines()
                    for description in (plain, wide)]
        self.assertGreater(len(patterns[0]), 100)
        self.assertEqual(*patterns)

        cg = build_cg(wide, self.folder / "gen")
        for source in sorted(PROGRAMS.glob("small/s*.c" if machine.small else "freestanding/*.c")):
            with self.subTest(source.name):
                module = machine.ir(source, "-O2")
                before = machine.compile(module, output=self.folder / f"{source.stem}-plain.s")
                after = machine.compile(module, output=self.folder / f"{source.stem}-wide.s", cg=cg)
                self.assertTrue(before.read_text() == after.read_text(), f"{after} differs from {before}")
