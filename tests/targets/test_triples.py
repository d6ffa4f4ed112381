"""A description takes the IR of the triples and ABIs that it names, and refuses the rest."""

import re

from harness import BLACKFIN, RISCV64, ROOT, attempt, build_cg, built, described_machines, for_each, run
from promises.release import released_description
from targets.options import OptionsTest

ANSWER = "int main(void) { return 42; }"
MODULE = 'target triple = "{}"\ndefine i8 @main() {{\n  ret i8 42\n}}\n'

TAKEN = {
    "x86_64": "x86_64 amd64-unknown-freebsd x86_64-pc-linux-musl x86_64-unknown-none-elf x86_64-linux-android",
    "aarch64": "aarch64-none-elf arm64-linux-gnu aarch64-alpine-linux-musl aarch64-unknown-freebsd",
    "riscv64": "riscv64 riscv64-unknown-elf riscv64-unknown-linux-musl",
    "mips": "mipsel-unknown-elf",
    "riscv32": "riscv32 riscv32-unknown-elf",
    "blackfin": "riscv32 riscv32-unknown-elf",
    "spu": "mips mips-unknown-linux-gnu",
    "msp430": "msp430 msp430-none-elf",
    "dcpu16": "msp430",
    "m8c": "msp430",
    "avr": "avr avr-unknown-unknown",
    "cortex_m0": "thumbv6m-none-eabi thumbv6m-unknown-none-eabi",
    "mos6502": "msp430",
}
REFUSED = {
    "x86_64": "aarch64-linux-gnu x86_64-apple-macosx14.0 x86_64-apple-darwin x86_64-pc-windows-msvc19.3 "
              "x86_64-w64-mingw32 x86_64-pc-cygwin x86_64-unknown-uefi i686-linux-gnu",
    "aarch64": "x86_64-linux-gnu aarch64_be-linux-gnu arm64-apple-ios17 arm64e-apple-macosx aarch64-pc-windows-msvc "
               "arm64ec-pc-windows-msvc",
    "riscv64": "x86_64-linux-gnu riscv32",
    "mips": "riscv32 i686-linux-gnu",
    "riscv32": "x86_64-linux-gnu riscv64",
    "blackfin": "i686-linux-gnu armv7-none-eabi x86_64-linux-gnu",
    "spu": "mipsel powerpc-linux-gnu",
    "msp430": "avr x86_64-linux-gnu",
    "dcpu16": "avr",
    "m8c": "avr",
    "avr": "msp430 x86_64-linux-gnu",
    "cortex_m0": "armv7-none-eabi thumbebv6m-none-eabi aarch64-none-elf",
    "mos6502": "avr",
}


class Triples(OptionsTest):
    @for_each(described_machines())
    def test_taken(self, machine):
        for triple in ["", *TAKEN[machine.name].split()]:
            self.assertEqual(attempt(machine.cg, "-", "--run", stdin=MODULE.format(triple)).status, 42, triple)

    @for_each(described_machines())
    def test_refused(self, machine):
        for triple in REFUSED[machine.name].split():
            outcome = attempt(machine.cg, "-", stdin=MODULE.format(triple))
            self.assertEqual(outcome.status, 1, triple)
            self.assertIn(f":1: error: this IR is for {triple}, ", outcome.errors)

    @for_each(described_machines())
    def test_the_advice_works(self, machine):
        """The triple is blamed even where the layout, which comes first, is wrong too."""
        source = self.write("a.c", ANSWER)
        foreign = run("clang-22", "--target=powerpc64-linux-gnu", "-S", "-emit-llvm", source, "-o", "-")
        errors = attempt(machine.cg, "-", stdin=foreign).errors
        [flags] = re.findall(r"is for powerpc64.*; make it with clang (.*)", errors)
        own = run("clang-22", *flags.split(), "-O2", "-S", "-emit-llvm", source, "-o", "-")
        self.assertEqual(attempt(machine.cg, "-", "--run", stdin=own).status, 42)

    def test_a_description_that_says_nothing(self):
        """It takes any triple, and the IR does not choose its features."""
        cg = build_cg(released_description("riscv64"), self.folder / "gen")
        self.assertEqual(attempt(cg, "-", "--run", stdin=MODULE.format("x86_64-apple-darwin")).status, 42)
        product = "long f(long a, long b) { return a * b; }"
        self.assertIn("\tmul ", run(cg, self.ir(RISCV64, product, "-march=rv64i")))
        self.assertIn("warning: +reserve-x5: ", attempt(cg, self.ir(RISCV64, product, "-ffixed-x5")).errors)


class Abis(OptionsTest):
    def test_unknown(self):
        self.assertIn("the ABI lp64e, but riscv64 takes only lp64, lp64f, lp64d; make it with clang --target=",
                      self.refusal(RISCV64, ANSWER, "-march=rv64e"))
        self.assertIn("the ABI ilp32e", self.refusal(BLACKFIN, ANSWER, "-march=rv32e"))

    def test_files_must_agree(self):
        files = [self.ir(RISCV64, "double half(double); int main(void) { return half(84); }"),
                 self.ir(RISCV64, "double half(double x) { return x / 2; }", "-march=rv64im", name="b")]
        self.assertRegex(attempt(RISCV64.cg, *files).errors,
                         r"b\.ll:\d+: error: .* ABI lp64, but \S*a\.ll is for lp64d")
        self.assertEqual(attempt(RISCV64.cg, *files, "--features=-f", "--run").status, 42)

    def test_narrower_than_the_extensions(self):
        passing, inside = "double f(double x) { return x + x; }", "int f(int x) { return x * 0.3; }"
        for abi in "lp64", "lp64f":
            self.assertIn(f"f64 cannot be passed or returned with abi={abi}:",
                          self.refusal(RISCV64, passing, f"-mabi={abi}"))
            self.assertIn("fmul.d", self.assembly(RISCV64, inside, f"-mabi={abi}"))

    def test_wider_than_a_function_has(self):
        base = '__attribute__((target("arch=rv64i"))) '
        self.assertNotIn("\tmul ", self.assembly(RISCV64, base + "long f(long x) { return x * x; }"))
        self.assertIn("that ABI needs the extension D", self.refusal(RISCV64, base + "double f(void) { return 1; }"))

    def test_no_float_register_survives_a_call_in_lp64(self):
        source = "void g(void); void f(double *p) { double x = *p * *p; g(); *p += x; }"
        self.assertRegex(self.assembly(RISCV64, source), r"\bfs\d")
        self.assertNotRegex(self.assembly(RISCV64, source, "-mabi=lp64"), r"\bfs\d")


# What is added to a description, and the error.
MISTAKES = {
    "no_front_end": ('def : IrWarned<["+x"], "no">;', "a request needs a FrontEndInfo"),
    "two_front_ends": ('def : FrontEndInfo<[], []>;\ndef : FrontEndInfo<[], []>;', "one FrontEndInfo at most"),
    "empty_word": ('def : FrontEndInfo<[""], []>;', "ClangFlags has an empty word"),
    "no_reason": ('def : FrontEndInfo<[], []>;\ndef : IrRequest<[]> { let PassedTypes = [f32]; }', "needs a Refusal"),
    "relaxed_is_stricter": ('def X : AsmInst<(ins), "x"> { let RelaxedAlignment = 2; }', "no more than Alignment"),
}


class Mistakes(OptionsTest):
    @for_each(MISTAKES)
    def test(self, name):
        addition, error = MISTAKES[name]
        wren = re.sub(r"def : FrontEndInfo.*", "", (ROOT / "docs" / "tutorial" / "wren.td").read_text())
        outcome = attempt(built("tdc"), self.write("wren.td", f"{wren}{addition}\n"), "-o", f"{self.folder}/gen/")
        self.assertEqual(outcome.status, 1)
        self.assertRegex(outcome.errors, rf"wren\.td:\d+:\d+: error: .*{error}")
