"""Frames on the 8-bit machines: slots beyond an offset's reach, and frames at fixed addresses."""

import re

from harness import AVR, MOS6502, ROOT, Outcome, TestCase, described_machines, for_each, run, run_native

MACHINES = [machine for machine in described_machines() if machine in (AVR, MOS6502)]
WITH_FIXED_FRAMES = [machine for machine in MACHINES if machine is MOS6502]
REPORT = f'#include "{ROOT / "tests" / "programs" / "report.h"}"\n'

LOCALS = {"nothing": "uint8_t bytes[2];", "large_array": "uint8_t bytes[300];",
          "variable_array": "uint8_t bytes[hidden(70)];"}


def many_spills(declaration):
    """Keeps 320 bytes across a call to itself, and adds them with carries that reloads must not disturb."""
    count = 80
    sums = [f"source[{i % 8}] = sum = sum < v{i} ? sum + v{count - 1 - i} : sum - v{i};" for i in range(count)]
    return f"""{REPORT}
        volatile uint32_t source[8];
        NOINLINE void fill(uint8_t *bytes, size_t size) {{ for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)i; }}
        NOINLINE uint32_t spilling(uint8_t depth) {{
            {declaration}
            {" ".join(f"uint32_t v{i} = source[{i % 8}] + {i};" for i in range(count))}
            fill(bytes, sizeof bytes);
            uint32_t sum = depth ? spilling(depth - 1) : 0;
            {" ".join(sums)}
            return sum + bytes[1] + bytes[sizeof bytes - 1];
        }}
        int main(void) {{
            for (int i = 0; i < 8; i++) source[i] = random32();
            report(spilling(0));
            report(spilling((uint8_t)hidden(sizeof(int) > 1)));
            return 0;
        }}"""


def function(name, size, then=""):
    """Gives 0 if its array is intact after `then`."""
    return f"""NOINLINE int {name}(int n) {{
        volatile uint8_t mine[{size}];
        for (int i = 0; i < {size}; i++) mine[i] = (uint8_t)(n + i + {size});
        int wrong = {then or 0};
        for (int i = 0; i < {size}; i++) wrong |= mine[i] != (uint8_t)(n + i + {size});
        return wrong;
    }}\n"""


# For each program: its functions, what main returns, and how many bytes of arrays may be at fixed addresses.
CALL_GRAPHS = {
    "siblings_share": (function("a", 100) + function("b", 200), "a(1) | b(2)", 200),
    "callees_lie_beyond": (function("a", 100) + function("b", 200, "a(n + 1)"), "b(2) | a(1)", 300),
    "recursion": (function("a", 100) + function("b", 200, "n ? b(n - 1) : a(9)") + function("c", 400, "b(n)"),
                  "c(2)", 500),
    "mutual_recursion": ("int b(int);" + function("a", 100, "n ? b(n - 1) : 0") + function("b", 200, "a(n)"),
                         "a(2)", 0),
    "through_a_pointer": ("int b(int); int (*volatile next)(int) = b;" + function("a", 100, "n ? next(n - 1) : 0")
                          + function("b", 200, "a(n)") + function("c", 400), "a(2) | c(1)", 400),
    "from_a_handler": (function("a", 100) + function("b", 200)
                       + "__attribute__((interrupt(1))) void tick(void) { a(hidden(1)); }", "a(1) | b(1)", 200),
    "from_assembly": (function("a", 400) + "__attribute__((used))" + function("b", 100, "a(n)"), "b(1)", 0),
}


class Frames(TestCase):
    @for_each(MACHINES, LOCALS)
    def test_slots_out_of_reach(self, machine, name):
        source = self.write("spills.c", many_spills(LOCALS[name]))
        outcome = machine.judge(machine.ir(source, "-Os"), *machine.support_library(), folder=self.folder)
        self.assert_outcome(outcome, run_native(source))

    @for_each(MACHINES)
    def test_frames_of_about_a_page(self, machine):
        sizes = [1, 2, *range(248, 258), 512]
        text = "".join(function(f"f{size}", size) for size in sizes)
        main = f"int main(void) {{ return {' | '.join(f'f{size}(1)' for size in sizes)}; }}"
        module = machine.ir(self.write("pages.c", REPORT + text + main), "-Os")
        self.assert_outcome(machine.judge(module, folder=self.folder), Outcome(0, ""))

    @for_each(WITH_FIXED_FRAMES, CALL_GRAPHS)
    def test_fixed_frames(self, machine, name):
        functions, result, least = CALL_GRAPHS[name]
        module = machine.ir(self.write("calls.c", f"{REPORT}{functions}int main(void) {{ return {result}; }}"), "-O1")
        self.assert_outcome(machine.simulate(module, *machine.support_library()), Outcome(0, ""))
        assembly = run(machine.cg, module, "--only-reached")
        size = re.search(r"frames\w*:\s+\.res (\d+)", assembly)
        self.assertIn(int(size[1]) if size else 0, range(least, least + 50))
