"""Programs too large to write by hand: spill slots and branch targets beyond an offset's reach, and big switches."""

import random
from pathlib import Path

from harness import CORTEX_M0, ROOT, Outcome, TestCase, for_each, large_machines, run_native

MACHINES = large_machines()
REPORT = f'#include "{ROOT / "tests" / "programs" / "report.h"}"\n'

# What else the frame holds, beside the spill slots.
LOCALS = {
    "nothing": "uint8_t bytes[2];",
    "large_array": "uint8_t bytes[70000];",
    "variable_array": "uint8_t bytes[hidden(100)];",
    "aligned_array": "_Alignas(256) uint8_t bytes[300];",
}


def many_spills(declaration: str) -> str:
    """Takes and passes arguments on the stack, and keeps 5 KB of values across a call."""
    count = 640
    parameters = ", ".join(f"uint32_t p{i}" for i in range(12))
    arguments = ", ".join(f"p{i}" for i in reversed(range(12)))
    return f"""{REPORT}
        volatile uint64_t source[{count}];
        NOINLINE uint32_t callee(uint8_t *bytes, size_t size, {parameters}) {{
            for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(i + p11);
            return {" + ".join(f"p{i} * {2 * i + 1}" for i in range(12))};
        }}
        NOINLINE uint32_t spilling({parameters}) {{
            {declaration}
            {" ".join(f"uint64_t v{i} = source[{i}];" for i in range(count))}
            uint32_t sum = callee(bytes, sizeof bytes, {arguments});
            {" ".join(f"source[{count - 1 - i}] = v{i};" for i in range(count))}
            return sum + bytes[0] + bytes[sizeof bytes - 1] + p10;
        }}
        int main(void) {{
            for (int i = 0; i < {count}; i++) source[i] = random64();
            uint32_t sum = spilling(random32(), {", ".join(map(str, range(11)))});
            for (int i = 0; i < {count}; i++) sum = mix(sum, (uint32_t)(source[i] >> 32) ^ (uint32_t)source[i]);
            report(sum);
            return 0;
        }}"""


def far_branches() -> str:
    """Branches forward and back over runs of code whose lengths lie on both sides of the usual limits."""
    def filler(length: int) -> str:
        return " ".join(f"state = state + {i % 31 + 1};" for i in range(length))
    lengths = [7, 8, 40, 41, 42, 43, 80, 82, 84, 86, 338, 339, 340, 341, 342, 700]
    steps = "".join(f"if (bits >> {i} & 1) {{ {filler(length)} }}\n" for i, length in enumerate(lengths))
    return f"""{REPORT}
        NOINLINE uint32_t far(int rounds) {{
            volatile uint32_t state = 1;
            do {{
                uint32_t bits = random32();
                if (__builtin_expect(bits % 5 == 0, 0)) state = state * 3;
                {steps}
            }} while (--rounds);
            return state;
        }}
        int main(void) {{ report(far(hidden(40))); return 0; }}"""


def random_cases(generator: random.Random, bits: int) -> list[int]:
    """Dense runs, sparse values and the extremes, as unsigned numbers."""
    values: set[int] = set()
    for _ in range(generator.choice([1, 1, 2, 5])):
        start = generator.choice([0, 1, 2, -3, 60, 2 ** (bits - 1) - 4, generator.getrandbits(bits)])
        step = generator.choice([1, 1, 2, 5, 1000])
        values |= {(start + i * step) % 2 ** bits for i in range(generator.choice([1, 3, 8, 20, 70]))
                   if generator.random() < 0.85}
    return sorted(values or {0})


def random_switches(seed: int) -> tuple[str, str]:
    """IR, so that no optimiser turns a switch into something else, and what it prints: a letter for each probe."""
    generator = random.Random(seed)
    functions, probes, output = [], [], ""
    for number in range(70):
        bits = generator.choice([1, 3, 8, 8, 16, 24, 32, 32, 32, 64, 64, 128])
        targets = "abcdefghij"[:generator.choice([1, 2, 3, 10])]
        cases = {value: generator.choice(targets) for value in random_cases(generator, bits)}
        exhaustive = generator.random() < 0.2
        labels = " ".join(f"i{bits} {value}, label %{target}" for value, target in cases.items())
        used = sorted(set(cases.values()))
        incoming = [f"[{ord(name)}, %{name}]" for name in used + ["z"] * (not exhaustive)]
        functions.append(
            f"define i32 @switch{number}(i{bits} %x) {{\n  switch i{bits} %x, label %z [{labels}]\n"
            + "".join(f"{name}:\n  br label %end\n" for name in used)
            + f"z:\n  {'unreachable' if exhaustive else 'br label %end'}\n"
            + f"end:\n  %letter = phi i32 {', '.join(incoming)}\n  ret i32 %letter\n}}\n")
        near = {(value + step) % 2 ** bits for value in [0, 2 ** (bits - 1), *cases] for step in (-1, 0, 1, 2 ** 32)}
        for value in sorted(cases if exhaustive else near):
            probes.append(f"  %r{len(probes)} = call i32 @switch{number}(i{bits} {value})\n"
                          f"  call i32 @putchar(i32 %r{len(probes)})\n")
            output += cases.get(value, "z")
        probes.append("  call i32 @putchar(i32 10)\n")
        output += "\n"
    main = f"define i32 @main() {{\n{''.join(probes)}  ret i32 0\n}}\n"
    return "declare i32 @putchar(i32)\n" + "".join(functions) + main, output


class Frames(TestCase):
    def check(self, machine, module, expected):
        modules = [module, *machine.support_library()]
        with self.subTest("simulated"):
            self.assert_outcome(machine.simulate(*modules), expected)
        if machine.judged:
            with self.subTest("judged"):
                self.assert_outcome(machine.judge(*modules, folder=self.folder), expected)

    def check_c(self, machine, text):
        source = self.write("program.c", text)
        self.check(machine, machine.ir(source, "-O1"), run_native(source))

    @for_each(MACHINES, LOCALS)
    def test_many_spills(self, machine, kind):
        self.check_c(machine, many_spills(LOCALS[kind]))

    @for_each(MACHINES)
    def test_far_branches(self, machine):
        self.check_c(machine, far_branches())

    @for_each(MACHINES, range(2))
    def test_switches(self, machine, seed):
        text, output = random_switches(seed)
        self.check(machine, self.write("switches.ll", text), Outcome(0, output))

    @for_each(MACHINES, sorted(Path(__file__).parent.glob("*.ll")))
    def test_ir(self, machine, module):
        """Each of these exits with 0, or with the number of the check that failed."""
        if machine is CORTEX_M0 and "musttail" in module.read_text():  # it has no tail calls
            self.assertIn("this musttail call cannot be made a jump", machine.simulate(module).errors)
        else:
            self.check(machine, module, Outcome(0, ""))
