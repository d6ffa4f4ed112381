"""Our Thumb code among gcc's, libgcc's and newlib's, and in images on a Cortex-M0.

TDC_SIGNATURE_SEEDS asks for more random signatures.
"""

import os
import re
from pathlib import Path

from abi.random_signatures import Variety, random_program
from cortex_m0.microbit import run_on_microbit
from harness import CORTEX_M0, ROOT, TEST_ALL, Outcome, TestCase, for_each, in_turn, installed, run, run_native
from harness.machines import FREESTANDING
from harness.newlib import ir_with_newlib
from harness.styles import DUKTAPE
from images.small_machines import build_image
from images.test_start_and_end import ABSENT, ENDINGS, STRUCTORS

HERE = Path(__file__).parent
PROGRAMS, REAL = ROOT / "tests" / "programs", ROOT / "tests" / "real"
MEMORY = ROOT / "backends" / "builtins" / "memory.c"
LEVELS = ["-O0", "-O2", "-Os"]
SEEDS = range(int(os.environ.get("TDC_SIGNATURE_SEEDS", "1")))

# Structs of over 64 bytes are the ones that the IR passes byval.
LARGE_STRUCTS = """
    struct Words { int a[20]; }; struct Doubles { double a[10]; }; struct Bytes { char a[67]; };
    #define PASS(name, Struct, ...) int name(__VA_ARGS__ __VA_OPT__(,) struct Struct s, int last)
    PASS(first, Words) BODY; PASS(fourth, Words, int a, int b, int c) BODY; PASS(fifth, Words, double a, double b) BODY;
    PASS(even, Doubles, int a) BODY; PASS(late, Doubles, int a, int b, int c) BODY; PASS(odd, Bytes, char a) BODY;
"""
FOLDS = """{ unsigned total = last;
    for (unsigned i = 0; i < sizeof s.a / sizeof *s.a; i++) total = total * 31 + (int)s.a[i];
    return total; }"""
CALLS_WITH_LARGE_STRUCTS = """
    #define EXPECT(Struct, call) { struct Struct s; unsigned total = 9; \\
        for (unsigned i = 0; i < sizeof s.a / sizeof *s.a; i++) total = total * 31 + (int)(s.a[i] = i + 1); \\
        wrong = 2 * wrong + ((unsigned)call != total); }
    int main(void) {
        int wrong = 0;
        EXPECT(Words, first(s, 9)) EXPECT(Words, fourth(1, 2, 3, s, 9)) EXPECT(Words, fifth(1, 2, s, 9))
        EXPECT(Doubles, even(1, s, 9)) EXPECT(Doubles, late(1, 2, 3, s, 9)) EXPECT(Bytes, odd(1, s, 9))
        return wrong;
    }
"""


class WithGcc(TestCase):
    def mixed(self, callers, callees, ours, level):
        sources = {"callers": self.write("callers.c", callers), "callees": self.write("callees.c", callees)}
        assembly = CORTEX_M0.compile(CORTEX_M0.ir(sources.pop(ours), level), output=self.folder / "ours.s")
        return CORTEX_M0.execute(CORTEX_M0.link(assembly, *sources.values(), MEMORY, output=self.folder / "program"))

    @for_each(["callers", "callees"], SEEDS, in_turn(LEVELS))
    def test_signatures(self, ours, seed, level):
        program = random_program(seed, 30, Variety(alignments=[8, 16]))
        self.assert_outcome(self.mixed(program.callers, program.callees, ours, level), Outcome(0, program.output))

    @for_each(["callers", "callees"], in_turn(LEVELS))
    def test_a_struct_starts_in_registers(self, ours, level):
        callers = LARGE_STRUCTS.replace("BODY", "") + CALLS_WITH_LARGE_STRUCTS
        self.assert_outcome(self.mixed(callers, LARGE_STRUCTS.replace("BODY", FOLDS), ours, level), Outcome(0, ""))

    @for_each(["small/narrow_arithmetic.c", "freestanding/floats.c", "freestanding/wide_arithmetic.c"])
    def test_libgcc_has_the_routines(self, name):
        outcome = CORTEX_M0.judge(CORTEX_M0.ir(PROGRAMS / name, "-O2"), CORTEX_M0.ir(MEMORY, "-O2"), folder=self.folder)
        self.assert_outcome(outcome, run_native(PROGRAMS / name, compiler="clang-22"))

    @for_each(["-O2"] if TEST_ALL else [])
    def test_duktape(self, level):
        sources, scripts = [installed(DUKTAPE), REAL / "run_scripts.c"], sorted(REAL.glob("scripts/*.js"))
        assembly = [CORTEX_M0.compile(ir_with_newlib(source, level), output=self.folder / f"{source.stem}.s")
                    for source in sources]
        run(*CORTEX_M0.gcc, "--specs=rdimon.specs", "-Wl,--section-start=.vectors=0,-Tdata=0x20001000",
            FREESTANDING / "cortex_m0_vectors.s", *assembly, "-lm", "-o", self.folder / "duktape")
        outcome = run_on_microbit(self.folder / "duktape", *(script.name for script in scripts), enlarged=True,
                                  cwd=REAL / "scripts")
        self.assert_outcome(outcome, run_native(*sources, arguments=scripts))


class Images(TestCase):
    def run_image(self, source, *flags):
        modules = [CORTEX_M0.ir(source, *flags), *CORTEX_M0.support_library()]
        return run_on_microbit(build_image(CORTEX_M0, self.folder, *modules, "--check"))

    @for_each([*sorted(PROGRAMS.glob("small/*.c")), PROGRAMS / "freestanding" / "floats.c"], in_turn(LEVELS))
    def test_programs(self, source, level):
        self.assert_outcome(self.run_image(source, level), run_native(source, compiler="clang-22"))

    @for_each(ENDINGS)
    def test_constructors_and_destructors(self, ending):
        in_main, in_destructor, status, output = ENDINGS[ending]
        flags = ["-O1", f"-DIN_MAIN={in_main}", f"-DIN_DESTRUCTOR={in_destructor}"]
        self.assert_outcome(self.run_image(self.write("main.c", STRUCTORS), *flags), Outcome(status, output))

    def test_an_absent_symbol_is_null(self):
        self.assertEqual(self.run_image(self.write("main.c", ABSENT), "-O2").status, 7)

    def test_a_pointer_to_a_function_is_odd(self):
        source = self.write("main.c", """
            __attribute__((aligned(8))) int seven(void) { return 7; }
            int other(void) __attribute__((alias("seven")));
            int (*volatile pointer)(void) = other;
            int main(void) { return pointer() + 8 * ((unsigned)pointer & 1) + 16 * ((unsigned)main & 1); }
        """)
        module = CORTEX_M0.ir(source, "-O1")
        for outcome in (self.run_image(source, "-O1"), CORTEX_M0.simulate(module),
                        CORTEX_M0.judge(module, folder=self.folder)):
            self.assertEqual(outcome.status, 31)

    def test_a_misaligned_load_reaches_the_fault_handler(self):
        source = self.write("main.c", "int a[2]; char *volatile p = (char *)a + 1;"
                                      "int main(void) { return *(int *)p; }")
        self.assertEqual(self.run_image(source, "-O1").status, 139)

    def test_a_program_may_define_a_routine(self):
        source = self.write("main.c", """
            int __aeabi_idiv(int a, int b) { return 42; }
            volatile int n = 9;
            int main(void) { return n / n; }
        """)
        for outcome in self.run_image(source, "-O1"), CORTEX_M0.simulate(CORTEX_M0.ir(source, "-O1")):
            self.assertEqual(outcome.status, 42)

    @for_each(["plain", "interrupt"], ["leaf", "calling"], in_turn(LEVELS))
    def test_timer(self, kind, body, level):
        attribute = "__attribute__((interrupt))" if kind == "interrupt" else ""
        flags = [level, f"-DATTRIBUTE={attribute}", f"-DCALLS={int(body == 'calling')}"]
        self.assert_outcome(self.run_image(HERE / "timer.c", *flags), Outcome(0, ""))


class Frames(TestCase):
    def instructions(self, body):
        source = self.write("f.c", f"int g(int); int f(int a, int b) {{ {body} }}")
        return re.findall(r"^\t([a-z].*)", run(CORTEX_M0.cg, CORTEX_M0.ir(source, "-O2"), "--check"), re.M)

    def test_one_instruction_saves_and_one_returns(self):
        code = self.instructions("return g(a) + g(b) + a;")
        self.assertEqual((code[0], code[-1]), ("push {r4, r5, r6, lr}", "pop {r4, r5, r6, pc}"))

    def test_a_spare_member_keeps_the_stack_aligned(self):
        self.assertEqual([line.split()[0] for line in self.instructions("return g(a) + 1;")],
                         ["push", "bl", "adds", "pop"])

    def check_run(self, text, level):
        source = self.write("program.c", text)
        module = CORTEX_M0.ir(source, level)
        for outcome in CORTEX_M0.simulate(module), CORTEX_M0.judge(module, folder=self.folder):
            self.assert_outcome(outcome, run_native(source))

    def test_a_large_frame_borrows_an_argument(self):
        self.check_run("""
            __attribute__((noinline)) int large(int a, int b, int c, int d) {
                volatile int words[1500];
                words[0] = a, words[1] = b, words[2] = c, words[3] = d;
                return words[0] + 2 * words[1] + 3 * words[2] + 4 * words[3];
            }
            volatile int one = 1;
            int main(void) { return large(one, one + 1, one + 2, one + 3); }
        """, "-O1")

    def test_a_loop_uses_the_stack_pointer_and_a_copy_of_it(self):
        self.check_run("""
            volatile int count = 5;
            int main(void) {
                volatile int words[8];
                int total = 0;
                for (int i = 0; i < count; i++) words[0] = i, words[i + 1] = 2 * i, total += words[0] + words[i];
                return total;
            }
        """, "-O1")

    @for_each(in_turn(["-O1", "-Os"]))
    def test_far_slots_are_reached_between_the_links_of_a_sum(self, level):
        count = 200
        self.check_run(f"""
            volatile unsigned long long source[{count}];
            int main(void) {{
                for (unsigned i = 0; i < {count}; i++) source[i] = (i + 1ull << 32) - i - 1;
                {" ".join(f"unsigned long long v{i} = source[{i}];" for i in range(count))}
                {" ".join(f"source[{i}] = v{i} + v{count - 1 - i};" for i in range(count))}
                unsigned total = 0;
                for (unsigned i = 0; i < {count}; i++) total = 3 * total + (source[i] >> 32);
                return total & 127;
            }}
        """, level)
