"""Each function's target-features choose its instructions, its registers and the alignment of its accesses."""

import re

from harness import AARCH64, RISCV64, ROOT, X86_64, attempt, for_each, run, run_native
from targets.options import OptionsTest

PROGRAMS = ROOT / "tests" / "programs"
MACHINES = {machine.name: machine for machine in (RISCV64, AARCH64, X86_64)}
FLOAT_REGISTER = r"xmm|\b[bhsdqv]\d+\b"

COUNT_AND_MULTIPLY = "long f(long a, long b) { return __builtin_popcountl(a) * b; }"
MIXED = """
__attribute__((noinline, target("arch=+zbb"))) int with(long a) { return __builtin_popcountl(a); }
__attribute__((noinline)) int without(long a) { return __builtin_popcountl(a); }
__attribute__((noinline, target("arch=+zbb"))) int again(long a) { return __builtin_popcountl(a); }
volatile long bits = 0x3fff;
int main(void) { return with(bits) + without(bits) + again(bits); }
"""


class Choosing(OptionsTest):
    def mnemonics(self, *flags, options=()):
        text = self.assembly(RISCV64, COUNT_AND_MULTIPLY, *flags, options=options)
        return set(re.findall(r"^\t(cpop|mul) ", text, re.M))

    def test_the_ir_chooses(self):
        self.assertEqual(self.mnemonics(), {"mul"})
        self.assertEqual(self.mnemonics("-march=rv64imafd_zbb"), {"mul", "cpop"})
        self.assertEqual(self.mnemonics("-march=rv64i"), set())

    def test_the_option_wins(self):
        self.assertEqual(self.mnemonics("-march=rv64imafd_zbb", options=["--features=-zbb"]), {"mul"})
        self.assertEqual(self.mnemonics("-march=rv64i_zbb", options=["--features=+m"]), {"mul", "cpop"})

    def test_ir_that_names_only_what_is_on(self):
        module = ('define i64 @f(i64 %a) "target-features"="+64bit,+a,,+wings,{}" {{\n'
                  "  %b = mul i64 %a, %a\n  ret i64 %b\n}}\n")
        self.assertNotIn("\tmul ", run(RISCV64.cg, "-", stdin=module.format("+")))
        self.assertIn("\tmul ", run(RISCV64.cg, "-", stdin=module.format("+m")))

    def test_each_function_has_its_own(self):
        functions = re.findall(r"^(with|without|again):(.*?)\.size", self.assembly(RISCV64, MIXED), re.M | re.S)
        self.assertEqual({name: "cpop" in text for name, text in functions},
                         {"with": True, "without": False, "again": True})

    def test_the_simulator_and_the_assembler_cope(self):
        module, image = self.ir(RISCV64, MIXED), self.folder / "a.elf"
        self.assertEqual(RISCV64.simulate(module).status, 42)
        run(RISCV64.cg, RISCV64.description.with_name("start.s"), module, "--image", "-o", image)
        image.chmod(0o755)
        self.assertEqual(RISCV64.execute(image).status, 42)

    def test_gnu_as_copes(self):
        self.assertEqual(RISCV64.judge(self.ir(RISCV64, MIXED), folder=self.folder).status, 42)

    def test_hardening_is_reported_once(self):
        module = self.ir(X86_64, "void f(void (*g)(void)) { g(); }  void h(void) {}", "-mretpoline")
        outcome = attempt(X86_64.cg, module)
        self.assertEqual((outcome.status, outcome.errors.count("warning: +retpoline")), (0, 1))


WIDE = "typedef int V __attribute__((vector_size(32)));\n"


class Passing(OptionsTest):
    def test_avx_is_refused_only_in_a_signature(self):
        self.assertIn("v8i32 cannot be passed or returned with +avx:",
                      self.refusal(X86_64, WIDE + "V g(void); void f(V *p) { *p = g(); }", "-mavx"))
        self.assertIn("add", self.assembly(X86_64, WIDE + "void f(V *p) { *p += p[1]; }", "-mavx2"))

    def test_avx_within_a_module(self):
        source = WIDE + """static __attribute__((noinline)) V twice(V v) { return v + v; }
                           V v = {1, 0, 0, 0, 0, 0, 0, 20};
                           int main(void) { V w = twice(v); return w[0] + w[7]; }"""
        self.assertEqual(X86_64.judge(self.ir(X86_64, source, "-mavx2"), folder=self.folder).status, 42)

    def test_floats_with_no_registers(self):
        source = "int g(int, ...); int f(double *p) { return g(1, *p); }"
        self.assertIn("need SSE2, which is off", self.refusal(X86_64, source, "-mno-sse"))
        self.assertIn("need SSE2, which is off",
                      self.refusal(X86_64, source, "-Xclang", "-target-feature", "-Xclang", "+soft-float"))
        self.assertIn("registers, which are off",
                      self.refusal(AARCH64, source, "-march=armv8-a+nofp", "-mabi=aapcs-soft"))

    def test_other_callee_saved_registers(self):
        self.assertIn("+call-saved-x9: ", self.refusal(AARCH64, "void f(void) {}", "-fcall-saved-x9"))


KERNEL = """
struct S { long a[8]; };
void g(struct S);
void copy(struct S *d, const struct S *s) { *d = *s; }
void clear(struct S *d) { *d = (struct S){0}; }
void pass(struct S *s) { g(*s); }
void move(char *p) { __builtin_memmove(p, p + 1, 32); }
long exchange(long a, long b, long n) {
    while (n--) { long t = a; a = b; b = t; asm("" : "+r"(a), "+r"(b)); }
    return a;
}
"""
KEEPING = "void h(void); __attribute__((preserve_all)) void keeps(void) { h(); }"

# Programs with no floats, which are run with each set of flags. The expression must not match their assembly.
INTEGER_PROGRAMS = ["small/structs.c", "small/stack_arguments.c", "small/sorting.c"]
RESTRICTIONS = {
    "x86_64_general": ("-mgeneral-regs-only", FLOAT_REGISTER),
    "x86_64_implicit": ("-mno-implicit-float", FLOAT_REGISTER),
    "aarch64_general": ("-mgeneral-regs-only", FLOAT_REGISTER),
    "aarch64_implicit": ("-mno-implicit-float", FLOAT_REGISTER),
    "aarch64_fixed": ("-ffixed-x9 -ffixed-x10 -ffixed-x18 -ffixed-x20", r"\b[xw](9|10|18|20)\b"),
    "riscv64_fixed": ("-ffixed-x5 -ffixed-x6 -ffixed-x9 -ffixed-x18", r"\b(t0|t1|s1|s2|tail)\b"),
    "riscv64_base": ("-march=rv64i", r"\t(mul|div|f[a-z]+)"),
}


class Registers(OptionsTest):
    @for_each(["x86_64", "aarch64"], ["-mgeneral-regs-only", "-mno-implicit-float"])
    def test_kernel_code(self, name, flag):
        self.assertRegex(self.assembly(MACHINES[name], KERNEL), FLOAT_REGISTER)
        self.assertNotRegex(self.assembly(MACHINES[name], KERNEL, flag), FLOAT_REGISTER)

    @for_each(["x86_64", "aarch64"])
    def test_absent_registers_are_not_saved(self, name):
        self.assertRegex(self.assembly(MACHINES[name], KEEPING), FLOAT_REGISTER)
        self.assertNotRegex(self.assembly(MACHINES[name], KEEPING, "-mgeneral-regs-only"), FLOAT_REGISTER)

    def test_a_handler_saves_what_there_is(self):
        source = "void g(void); __attribute__((interrupt)) void f(void) { g(); }"
        self.assertRegex(self.assembly(RISCV64, source), r"(?s)\bt0\b.*\bft0\b|\bft0\b.*\bt0\b")
        self.assertNotRegex(self.assembly(RISCV64, source, "-march=rv64im", "-ffixed-x5"), r"\bf?t0\b")

    @for_each(RESTRICTIONS)
    def test_programs(self, name):
        machine = MACHINES[name.rpartition("_")[0]]
        flags, absent = RESTRICTIONS[name]
        for source in (PROGRAMS / path for path in INTEGER_PROGRAMS):
            module = machine.ir(source, "-O2", "-ffreestanding", *flags.split())
            self.assertNotRegex(run(machine.cg, module), absent)
            self.assert_outcome(machine.simulate(module), run_native(source, compiler="clang-22"))

    @for_each(["x86_64", "aarch64"])
    def test_floats_that_were_asked_for(self, name):
        """Whether the function reads them itself or hands its list on."""
        source = """int vsnprintf(char *, unsigned long, const char *, __builtin_va_list), atoi(const char *);
                    __attribute__((noinline)) int printed(const char *format, ...) {
                        __builtin_va_list l; __builtin_va_start(l, format);
                        char text[9]; vsnprintf(text, 9, format, l); return atoi(text); }
                    __attribute__((noinline)) void copied(double *to, ...) {
                        __builtin_va_list l; __builtin_va_start(l, to); *to = __builtin_va_arg(l, double); }
                    int main(void) { double x; copied(&x, 2.0); return printed("%.0f", 21.0) * x; }"""
        module = self.ir(MACHINES[name], source, "-mno-implicit-float")
        self.assertEqual(MACHINES[name].judge(module, folder=self.folder).status, 42)

    @for_each(["x86_64", "aarch64"], ["-mgeneral-regs-only", "-mno-implicit-float"])
    def test_integers_through_dots(self, name, flag):
        source = """__attribute__((noinline)) int sum(int n, ...) {
                        __builtin_va_list l; __builtin_va_start(l, n);
                        int total = 0; while (n--) total += __builtin_va_arg(l, int); return total; }
                    int main(void) { return sum(10, 1, 2, 3, 4, 5, 6, 7, 8, 9, -3); }"""
        module = self.ir(MACHINES[name], source, flag)
        self.assertNotRegex(run(MACHINES[name].cg, module), FLOAT_REGISTER)
        self.assertEqual(MACHINES[name].judge(module, folder=self.folder).status, 42)

    @for_each(["floats", "vectors"])
    def test_floats_without_neon(self, name):
        source = PROGRAMS / "freestanding" / f"{name}.c"
        module = AARCH64.ir(source, "-O2", "-march=armv8-a+nosimd")
        self.assertNotRegex(run(AARCH64.cg, module), r"\bv\d+\.")
        self.assert_outcome(AARCH64.judge(module, folder=self.folder), run_native(source, compiler="clang-22"))

    def test_a_reserved_register_is_not_saved(self):
        """Though it is callee-saved, and the callee's convention would let that change it."""
        source = "__attribute__((preserve_none)) void g(void); void f(void) { g(); g(); }"
        self.assertRegex(self.assembly(AARCH64, source), r"\bx26\b")
        self.assertNotRegex(self.assembly(AARCH64, source, "-ffixed-x26"), r"\bx26\b")

    def test_every_register_that_clang_offers(self):
        source = """void f(volatile long *p) { long v[40];
                    _Pragma("unroll") for (int i = 0; i < 40; i++) v[i] = *p;
                    _Pragma("unroll") for (int i = 0; i < 40; i++) *p = v[i]; }"""
        module = self.ir(RISCV64, source, "-ffixed-x5").read_text()
        names = "t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6".split()
        for number, name in enumerate(names, 5):
            if name != "a0":
                text = run(RISCV64.cg, "-", "--check", stdin=module.replace("reserve-x5", f"reserve-x{number}"))
                self.assertNotRegex(text, rf"\b{name}\b")

    def test_android_keeps_x18(self):
        source = (ROOT / "tests" / "code" / "cases" / "reserved_register.c").read_text()
        self.assertIn("x18", self.assembly(AARCH64, source))
        self.assertNotIn("x18", run(AARCH64.cg, self.ir(AARCH64, source, "--target=aarch64-linux-android")))

    def test_those_that_the_convention_needs(self):
        source = "int g(int, int); int f(void) { return g(1, 2) + 1; }"
        for flags, words in [("-ffixed-x11", "a1 .* an argument"), ("-ffixed-x1", "ra .* a call"),
                             ("-ffixed-x8 -fno-omit-frame-pointer", "s0 .* the frame pointer")]:
            self.assertRegex(self.refusal(RISCV64, source, *flags.split()), f"the register {words} needs it")
        self.assertIn("call g", self.assembly(RISCV64, source, "-ffixed-x12", "-ffixed-x8", "-ffixed-x3"))


PACKED = "struct __attribute__((packed)) P { char c; long v; };\nlong get(struct P *p) { return p->v; }"


class Alignment(OptionsTest):
    def test_relaxed(self):
        self.assertNotIn("ld a0, 1(a0)", self.assembly(RISCV64, PACKED))
        self.assertIn("ld a0, 1(a0)", self.assembly(RISCV64, PACKED, "-mno-strict-align"))
        self.assertIn("ldr x0, [x0, #1]", self.assembly(AARCH64, PACKED))

    @for_each(["riscv64", "aarch64"], ["misaligned", "vectors", "vector_arrays", "calls", "varargs"])
    def test_strict(self, name, program):
        """The simulator faults on an access that the instruction's Alignment forbids."""
        source = PROGRAMS / "freestanding" / f"{program}.c"
        module = MACHINES[name].ir(source, "-O2", "-mstrict-align")
        self.assert_outcome(MACHINES[name].simulate(module), run_native(source, compiler="clang-22"))

    def test_the_simulator_is_a_judge(self):
        source = "long v[2]; char *volatile p = (char *)v + 1; int main(void) { return *(long *)p; }"
        self.assertEqual(AARCH64.simulate(self.ir(AARCH64, source)).status, 0)
        self.assertIn("is misaligned", AARCH64.simulate(self.ir(AARCH64, source, "-mstrict-align")).errors)

    def test_copies_and_pairs(self):
        source = "struct S { int a[8]; };  void copy(struct S *d, struct S *s) { *d = *s; }"
        self.assertRegex(self.assembly(AARCH64, source), r"\bq\d")
        self.assertNotRegex(self.assembly(AARCH64, source, "-mstrict-align"), r"\t(ld|st)\w* [qdx]\d")
