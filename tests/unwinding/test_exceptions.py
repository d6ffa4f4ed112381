"""C++ and C programs that unwind through our frames, and what becomes of them where there is no unwinder."""

import re
from pathlib import Path

from harness import (AARCH64, CORTEX_M0, MSP430, RISCV64, X86_64, Outcome, TestCase, attempt, described_machines,
                     for_each, in_turn, run)
from harness.cache import compile_cached
from unwinding.random_handlers import program as random_program

HERE = Path(__file__).parent
LINUX = [machine for machine in described_machines() if machine in (X86_64, AARCH64, RISCV64)]
FIRST, SECOND = ["-DSIDE=first", "-DOTHER=second", "-DHAS_MAIN"], ["-DSIDE=second", "-DOTHER=first"]


def by_gcc(machine, side):
    return compile_cached("side.o", [f"{machine.triple}-g++", "-O1", "-fPIC", *side], [HERE / "both_sides.cpp"], ["-c"])


class WithUnwinder(TestCase):
    def ours(self, machine, source, *flags):
        assembly = self.folder / "ours.s"
        self.assertEqual(attempt(machine.cg, machine.ir(HERE / source, *flags), "--check", "-o", assembly).errors, "")
        return assembly

    def link(self, machine, *inputs, name="program"):
        run(f"{machine.triple}-g++", "-Wa,--fatal-warnings", "-Wl,--fatal-warnings,-z,text", *inputs, "-o",
            self.folder / name)
        return self.folder / name

    @for_each(LINUX, in_turn(["O2 first", "O0 second", "Oz library"]))
    def test_both_sides(self, machine, case):
        """A linker keeps the first copy of each group, so ours are kept in one case and dropped in another."""
        level, place = case.split()
        expected = X86_64.execute(self.link(X86_64, by_gcc(X86_64, FIRST), by_gcc(X86_64, SECOND), name="reference"))
        self.assertEqual((expected.status, expected.output.count("started once")), (3, 1))
        if place == "first":
            inputs = [self.ours(machine, "both_sides.cpp", f"-{level}", "-std=c++17", *FIRST), by_gcc(machine, SECOND)]
        else:
            flag = "-fPIC" if place == "library" else "-g"
            ours = self.ours(machine, "both_sides.cpp", f"-{level}", "-std=c++17", flag, *SECOND)
            ours = self.link(machine, "-shared", ours, name="second.so") if place == "library" else ours
            inputs = [by_gcc(machine, FIRST), ours]
        self.assert_outcome(machine.execute(self.link(machine, *inputs)), expected)

    @for_each(LINUX, in_turn(["-O2", "-Oz"]))
    def test_random_handlers(self, machine, level):
        source = self.write("random.cpp", random_program(0, 12))
        expected = attempt(compile_cached("random", ["g++"], [source], []))
        self.assertEqual((expected.status, len(expected.output.split())), (0, 12))
        self.assert_outcome(machine.execute(self.link(machine, self.ours(machine, source, level))), expected)

    @for_each(in_turn(LINUX))
    def test_filters(self, machine):
        assembly = self.ours(machine, "specification.cpp", "-O2", "-std=c++14", "-fno-pic")
        self.assert_outcome(machine.execute(self.link(machine, "-no-pie", assembly)), Outcome(0, ""))

    @for_each(LINUX, in_turn(["-fexceptions", "-fno-exceptions"]))
    def test_backtrace_and_cancellation(self, machine, flag):
        cleanups = "leaves 0\nleaves 1\nleaves 2\n" if flag == "-fexceptions" else ""
        program = self.link(machine, self.ours(machine, "walks.c", "-O2", flag))
        self.assert_outcome(machine.execute(program), Outcome(0, f"5 more\n{cleanups}cancelled\n"))

    def test_a_group_has_all_that_belongs_to_its_function(self):
        assembly = self.ours(X86_64, "both_sides.cpp", "-O2", "-std=c++17", *FIRST)
        run("x86_64-linux-gnu-as", assembly, "-o", self.folder / "a.o")
        groups = dict(re.findall(r"\[(\w+)\] contains.*?\n(.*?)(?:\n\n|\Z)",
                                 run("x86_64-linux-gnu-readelf", "-gW", self.folder / "a.o"), re.DOTALL))
        self.assertRegex(groups["_Z11count_callsi"], r"(?s)\.text\..*\.rodata\.")
        self.assertRegex(groups["starts"], r"\.init_array")

    def test_the_hint_that_rust_gives_in_a_spin_on_risc_v(self):
        module = self.write("a.ll", "declare void @llvm.riscv.pause()\n"
                            "define i32 @main() {\ncall void @llvm.riscv.pause()\nret i32 3\n}\n")
        self.assert_outcome(RISCV64.simulate(module), Outcome(3, ""))


CLEANS_UP = """
    int putchar(int);
    void (*volatile callee)(void);
    static void nothing(void) {}
    static void report(const char *letter) { putchar(*letter); }
    int main(void) {
        __attribute__((cleanup(report))) char letter = 'a';
        callee = nothing;
        callee();
        letter++;
        return 0;
    }
"""
PROMISES = """
    extern "C" int putchar(int);
    struct Guard { ~Guard() { putchar('b'); } };
    extern "C" int main() { Guard guard; putchar('a'); return 0; }
"""
CATCHES = 'void work(); extern "C" int main() { try { work(); } catch (...) { return 1; } }'


class WithoutUnwinder(TestCase):
    @for_each([CORTEX_M0, MSP430, X86_64], in_turn(["-O0", "-O2"]))
    def test_cleanups_are_dropped(self, machine, level):
        module = machine.ir(self.write("a.c", CLEANS_UP), level, "-fexceptions")
        self.assertIn("landingpad", module.read_text())
        self.assert_outcome(machine.simulate(module), Outcome(0, "b"))

    @for_each(["-O0", "-O2"])
    def test_what_only_terminates_is_no_catch(self, level):
        module = CORTEX_M0.ir(self.write("a.cpp", PROMISES), level)
        self.assertIn("catch ptr null", module.read_text())
        self.assert_outcome(CORTEX_M0.simulate(module), Outcome(0, "ab"))

    @for_each([CORTEX_M0, X86_64])
    def test_a_catch_is_refused(self, machine):
        outcome = machine.simulate(machine.ir(self.write("a.cpp", CATCHES), "-O2"))
        self.assertEqual(outcome.status, 1)
        self.assertRegex(outcome.errors, r"a\.ll:\d+: error: the catch in @main needs an unwinder")


PAD = "pad:\n  %caught = landingpad { ptr, i32 } cleanup\n  resume { ptr, i32 } %caught"
INVOKE = "%x = invoke i32 @g() to label %next unwind label %pad\nnext:\n  ret i32 %x\n"
MALFORMED = {
    "no pad": (INVOKE + "pad:\n  ret i32 0", "an invoke must unwind to a block that starts with a landingpad"),
    "branch": ("br label %pad\n" + PAD, "only the unwinding of an invoke can lead to a landingpad"),
    "result": (INVOKE + "pad:\n  landingpad { ptr, i32 } cleanup\n  ret i32 %x", "%x is used here, but its definition"),
    "result in phi": (INVOKE + PAD.replace(":", ":\n  %y = phi i32 [%x, %0]"), "%x is used here, but its definition"),
    "late": (INVOKE + PAD.replace(":", ":\n  call i32 @g()"), "only phis can come before a landingpad"),
    "no clause": (INVOKE + PAD.replace(" cleanup", ""), "'cleanup', 'catch' or 'filter'"),
    "type": (INVOKE + "pad:\n  landingpad i32 cleanup\n  unreachable", "an exception must be { ptr, i32 }, not i32"),
    "clause": (INVOKE + PAD.replace("cleanup", "catch ptr inttoptr (i64 8 to ptr)"), "must be a symbol or null"),
}


class Malformed(TestCase):
    @for_each(MALFORMED)
    def test(self, name):
        body, message = MALFORMED[name]
        source = self.write("a.ll", f"declare i32 @g()\ndefine i32 @f() personality ptr @g {{\n{body}\n}}\n")
        outcome = attempt(X86_64.cg, source, "--check", "-o", self.folder / "a.s")
        self.assertEqual(outcome.status, 1)
        self.assertIn(message, outcome.errors)

    def test_a_comdat_with_no_name(self):
        outcome = attempt(X86_64.cg, self.write("a.ll", "@x = global i8 0, comdat(@x)\n"))
        self.assertEqual(outcome.status, 1)
        self.assertIn("a.ll:1: error: expected a name with $", outcome.errors)
