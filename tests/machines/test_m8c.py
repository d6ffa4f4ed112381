"""The M8C's limits, and that its code is made of the machine's own instructions."""

import re
import shutil

from harness import M8C, ROOT, Outcome, TestCase, attempt, build_cg, described_machines, for_each, run_native

PROGRAMS = ROOT / "tests" / "programs"
IN_FLASH = ROOT / "tests" / "spaces" / "m8c_flash.c"
MACHINES = [machine for machine in described_machines() if machine is M8C]

# From the instruction set summary in Cypress's assembly language guide, without those on I/O registers. The assembler
# has no negative numbers, and no dots in names.
NUMBER = r"[<>]?(\d+|(?!(A|X|SP)\b)\w+([+-]\d+)?)"
DIRECT = rf"\[{NUMBER}\]"
MEMORY = rf"({DIRECT}|\[X\+\d+\])"
FORMS = [
    rf"(add|adc|sub|sbb|and|or|xor|mov) (A, ({NUMBER}|{MEMORY})|{MEMORY}, (A|{NUMBER}))",
    rf"mov (X, ({NUMBER}|{MEMORY}|A|SP)|{DIRECT}, (X|{DIRECT})|A, X)",
    rf"cmp A, ({NUMBER}|{MEMORY})",
    rf"(cmp|tst) {MEMORY}, {NUMBER}",
    rf"(asl|asr|rlc|rrc|inc|dec) (A|{MEMORY})",
    rf"mvi (A, {DIRECT}|{DIRECT}, A)",
    rf"swap (A, (X|SP|{DIRECT})|X, {DIRECT})",
    rf"(jmp|jz|jnz|jc|jnc|ljmp|lcall|add SP,) {NUMBER}",
    r"(push|pop) [AX]|(inc|dec) X|cpl A|reti?|halt|romx",
]
DIRECTIVES = [rf"\w+:( equ {NUMBER})?", r"area \w+ \(r[ao]m, rel, con\)", r"export \w+", r"blk \d+", r"db [\d,]+",
              rf"dwl {NUMBER}", ""]


class Code(TestCase):
    @for_each(MACHINES)
    def test_real_instructions(self, machine):
        sources = [path for path in sorted(PROGRAMS.glob("small/*.c")) if path.stem != "function_pointers"]
        sources.append(IN_FLASH)
        assemblies = [machine.compile(module, output=self.folder / "program.s").read_text()
                      for module in [*machine.support_library(), *(machine.ir(source, "-Os") for source in sources)]]
        lines = {line.strip() for text in assemblies for line in text.splitlines()}
        self.assertGreater(len(lines), 1000)
        self.assertEqual([line for line in lines if not re.fullmatch("|".join(FORMS + DIRECTIVES), line)], [])

    @for_each(MACHINES, ["-O0", "-Os", "-O2"])
    def test_constants_in_flash(self, machine, level):
        self.assert_outcome(machine.simulate(machine.ir(IN_FLASH, level), *machine.support_library()), Outcome(0, ""))

    @for_each(MACHINES, ["floats", "hints"])
    def test_larger_programs_that_fit(self, machine, name):
        source = PROGRAMS / "freestanding" / f"{name}.c"
        self.assert_outcome(machine.simulate(machine.ir(source, "-Os"), *machine.support_library()),
                            run_native(source, compiler="clang-22"))

    @for_each(MACHINES)
    def test_constant_that_is_two_moves_from_the_stack(self, machine):
        """Without this rule, division has a phi on the stack whose constant is made in a cell and passes through A."""
        folder = shutil.copytree(machine.description.parent, self.folder / "machine")
        text, rule = machine.description.read_text(), "def : Pat<(shl Accumulator:$a, n), Repeated<ASL_A, n>.Output>;"
        self.assertIn(rule, text)
        (folder / "m8c.td").write_text(text.replace(rule, ""))
        source = self.write("divide.c", "volatile unsigned long long a = 0x123456789abcdef, b = 1000003;\n"
                                        "int main(void) { return a / b & 127; }")
        outcome = machine.simulate(machine.ir(source, "-Os"), *machine.support_library(),
                                   cg=build_cg(folder / "m8c.td", self.folder / "gen"))
        self.assert_outcome(outcome, Outcome(0x123456789abcdef // 1000003 & 127, ""))

    @for_each(MACHINES)
    def test_initial_values_lie_apart(self, machine):
        module = machine.ir(self.write("data.c", "int word = 0x1234; int *pointer = &word;"), "-O1")
        lines = machine.compile(module, output=self.folder / "data.s").read_text().split()
        self.assertIn("_word: blk 2 area idata (rom, rel, con) db 52,18 area data (ram, rel, con) "
                      "export _pointer _pointer: blk 2 area idata (rom, rel, con) dwl _word", " ".join(lines))

    @for_each(MACHINES)
    def test_address_of_a_function(self, machine):
        source = self.write("address.c", """
            int main(void);
            int (*volatile first)(void) = main, (*volatile second)(void);
            int main(void) { second = main; return first == second ? 42 : 1; }""")
        self.assert_outcome(machine.simulate(machine.ir(source, "-O1")), Outcome(42, ""))


class Limits(TestCase):
    def refusal(self, machine, text, *options):
        outcome = attempt(machine.cg, machine.ir(self.write("program.c", text), "-O1"), *options)
        self.assertEqual((outcome.status, outcome.output), (1, ""))
        return outcome.errors

    @for_each(MACHINES)
    def test_data(self, machine):
        machine.compile(machine.ir(self.write("full.c", "char a[200], b[40];"), "-O1"), output=self.folder / "full.s")
        self.assertRegex(self.refusal(machine, "char a[200], b[41];"),
                         r"\.ll:\d+: error: @b does not fit in memory: "
                         r"with it the data takes 241 bytes, and m8c has 240")

    @for_each(MACHINES)
    def test_frame(self, machine):
        self.assertIn("the stack frame of 'f' on m8c: it is larger than the memory",
                      self.refusal(machine, "void g(char *); void f(void) { char a[256]; g(a); }"))

    @for_each(MACHINES)
    def test_frame_that_wraps_round_to_the_data(self, machine):
        self.assertIn("the stack has overflowed", self.refusal(machine, """
            char data[150], *volatile escaped;
            int main(void) { // which may call itself, so its frame is on the stack
                char local[200];
                if (escaped) main();
                escaped = local;
                escaped[150] = 1;
                return data[60];
            }""", "--run"))

    @for_each(MACHINES)
    def test_alignment(self, machine):
        self.assertIn("AsmSyntax has no Align", self.refusal(machine, "_Alignas(4) char a;"))

    @for_each(MACHINES)
    def test_indirect_call(self, machine):
        self.assertRegex(self.refusal(machine, "int f(int (*g)(void)) { return g() + 1; }"),
                         r"\.ll:\d+: error: m8c cannot make an indirect call")
