"""Compares small random functions over 8 to 64-bit integers and pointers with the host's results.

csmith's programs need more memory than a small machine has. These mean the same whatever the size of an int and the
byte order, and have no undefined behaviour, which the reference build checks.
"""

import argparse
import random
import sys
from collections.abc import Callable
from pathlib import Path

from harness import BUILD, CommandFailed, Machine, Outcome, described_machines, run_native

HERE = Path(__file__).parent
LEVELS = ["-O1", "-O2", "-Os", "-Oz"]
FUNCTIONS_IN_PROGRAM = 20
WIDTHS = [8, 8, 8, 16, 16, 16, 32, 32, 64]
REACH = 4  # elements that every pointer has before it


class Function:
    """Writes one function. Only statements have side effects, so the order of evaluation never matters."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.name = f"function{seed}"
        self.result = self.any_type()
        self.integers = {f"a{i}": self.any_type() for i in range(self.random.randint(1, 3))}
        self.pointers = {f"p{i}": self.random.choice(WIDTHS) for i in range(self.random.randint(0, 2))}
        self.recursive = self.random.random() < 0.15

    def any_type(self) -> str:
        return self.random.choice("su") + str(self.random.choice(WIDTHS))

    def variable(self) -> str:
        return self.random.choice(list(self.integers))

    def pointer(self) -> tuple[str, int]:
        return self.random.choice(list(self.pointers.items()))

    def constant(self, bits: int) -> str:
        bit = 1 << self.random.randrange(bits)
        value = self.random.choice([bit, bit - 1, -bit, self.random.randint(-3, 10), self.random.getrandbits(bits)])
        return f"(u{bits}){value % (1 << bits):#x}ULL"

    def place(self) -> str:
        index = self.random.choice([*map(str, range(REACH)), f"{self.variable()} & {REACH - 1}"])
        if self.pointers and self.random.random() < 0.8:
            return f"{self.pointer()[0]}[{index}]"
        return f"array{self.random.choice(WIDTHS)}[{index}]"

    def condition(self, depth: int) -> str:
        comparison = self.random.choice(["==", "!=", "<", "<=", ">", ">="])
        chance = self.random.random()
        if chance < 0.15 and depth > 0:
            return f"({self.condition(depth - 1)} {self.random.choice(['&&', '||'])} {self.condition(depth - 1)})"
        if chance < 0.25 and self.pointers:
            pointer, bits = self.pointer()
            return f"({pointer} {comparison} array{bits} + ({self.variable()} & 1))"
        kind = self.any_type()
        return f"({self.expression(kind, depth)} {comparison} {self.operand(kind, depth - 1)})"

    def operand(self, kind: str, depth: int) -> str:
        if self.random.random() < 0.35:
            return f"({kind}){self.constant(int(kind[1:]))}"
        return self.expression(kind, depth)

    def expression(self, kind: str, depth: int) -> str:
        if depth <= 0:
            return f"({kind}){self.place() if self.random.random() < 0.3 else self.variable()}"
        bits = int(kind[1:])
        unsigned = f"u{bits}"

        def left(of: str = unsigned) -> str:
            return self.expression(of, depth - self.random.randint(1, 2))

        def right(of: str = unsigned) -> str:
            return self.operand(of, depth - self.random.randint(1, 2))

        def count() -> str:
            return str(self.random.randrange(bits)) if self.random.random() < 0.7 else f"({left('u8')} & {bits - 1})"

        def divisor() -> str:
            # Neither 0 nor -1.
            return f"({kind})(({right()} | 2) & ~(u{bits})1)"

        # Multiplying by 1U keeps a narrow operand from becoming a signed int.
        shapes: list[tuple[int, Callable[[], str]]] = [
            (8, lambda: f"1U * {left()} {self.random.choice('++--&|^')} {right()}"),
            (2, lambda: f"1U * {left()} * {right()}"),
            (1, lambda: f"{left(kind)} {self.random.choice('/%')} {divisor()}"),
            (2, lambda: f"1U * {left()} << {count()}"),
            (3, lambda: f"{left(kind)} >> {count()}"),
            (1, lambda: f"__builtin_rotateleft{bits}({left()}, {count()})"),
            (1, lambda: f"{self.random.choice('-~')}(1U * {left()})"),
            (3, lambda: left(self.any_type())),
            (2, lambda: self.condition(depth - 1)),
            (2, lambda: f"{self.condition(depth - 1)} ? {left(kind)} : {right(kind)}"),
        ]
        return f"({kind})({self.choose(shapes)})"

    def choose(self, shapes: list[tuple[int, Callable[[], str]]]) -> str:
        return self.random.choices([make for _, make in shapes], [weight for weight, _ in shapes])[0]()

    def assignment(self) -> str:
        name = self.variable()
        return f"{name} ^= {self.expression(self.integers[name], 3)};"

    def walk(self) -> str:
        """A loop that advances a pointer, whose old value may still be wanted."""
        (pointer, bits), (other, _) = self.pointer(), self.pointer()
        name, value = self.variable(), self.expression(f"u{bits}", 1)
        body = self.random.choice([
            f"{name} ^= *at++;", f"*at++ = {value};", f"*at++ += {value};", f"*at++ = (u{bits})*from++;",
            f"u{bits} *old = at++; {name} ^= *old; *old = {value};", f"if (*at++ & 1) break; {self.assignment()}",
        ])
        return (f"{{ u{bits} *at = {pointer}; __auto_type from = {other}; "
                f"for (u8 left = (u8){self.variable()} % {REACH + 1}; left; left--) {{ {body} }} "
                f"{self.variable()} ^= (u8)(at - {pointer}); }}")

    def repointing(self) -> str:
        pointer, bits = self.pointer()
        return f"if {self.condition(1)} {pointer} = array{bits} + ({self.variable()} & 1);"

    def escape(self) -> str:
        """A variable on the stack, reached through a pointer that the optimiser cannot follow."""
        name = self.variable()
        kind = self.integers[name]
        return (f"{{ {kind} local = {name}, *volatile hidden = &local; *hidden ^= {self.expression(kind, 1)}; "
                f"{name} = local; }}")

    def statement(self, depth: int) -> str:
        def inner() -> str:
            return f"{{ {self.statement(depth - 1)} }}"

        nested, pointed = int(depth > 0), len(self.pointers)
        return self.choose([
            (5, self.assignment),
            (3, lambda: f"{self.place()} = {self.expression(self.any_type(), 2)};"),
            (1, self.escape),
            (1, lambda: f"absorb({self.variable()});"),
            (2 * pointed, self.walk),
            (pointed, self.repointing),
            (2 * nested, lambda: f"if {self.condition(2)} {inner()} else {inner()}"),
            (nested, lambda: f"for (u8 i{depth} = {self.variable()} & 3; i{depth}; i{depth}--) {inner()}"),
            (nested, lambda: f"switch ({self.variable()} & 3) {{ case 0: {inner()} case 2: {inner()} }}"),
        ])

    def text(self) -> str:
        """The function, and one that calls it a few times and prints a line."""
        parameters = [f"{kind} {name}" for name, kind in self.integers.items()]
        parameters += [f"u{bits} *{name}" for name, bits in self.pointers.items()]
        arguments = [f"({kind})next()" for kind in self.integers.values()]
        arguments += [f"array{bits} + (next_byte() & 1)" for bits in self.pointers.values()]
        names = ", ".join([*self.integers, *self.pointers])
        statements = [self.statement(2) for _ in range(self.random.randint(1, 2 if self.recursive else 4))]
        if self.recursive:
            statements.append(f"if (depth) {self.variable()} ^= {self.name}(depth - 1, {names});")
        everything = " ^ ".join(f"({self.result}){name}" for name in self.integers)
        statements.append(f"return {everything} ^ {self.expression(self.result, 2)};")
        locals_ = " ".join(f"{parameter} = {argument};" for parameter, argument in zip(parameters, arguments))
        return "\n".join([
            f"NOINLINE {self.result} {self.name}(u8 depth, {', '.join(parameters)}) {{",
            *(f"    {statement}" for statement in statements),
            "}",
            f"NOINLINE static void call_{self.name}(void) {{",
            f"    {locals_}",
            f"    absorb({self.name}(1, {names}));",
            "}", ""])


def program(seeds: range) -> str:
    calls = "".join(f"    fill_arrays(); for (u8 i = 0; i < 8; i++) call_function{seed}(); report_arrays();\n"
                    for seed in seeds)
    functions = "".join(Function(seed).text() for seed in seeds)
    return f'#include "{HERE / "functions.h"}"\n{functions}int main(void) {{\n{calls}    return 0;\n}}\n'


def find_fault(machine: Machine, seeds: range, folder: Path) -> str:
    """What goes wrong in a program of these functions, or nothing."""
    source = folder / f"functions{seeds.start}-{seeds[-1]}.c"
    source.write_text(program(seeds), encoding="utf-8")
    expected = run_native(source, compiler="clang-22", flags=["-w", "-fsanitize=undefined", "-fsanitize-trap=all"])
    if expected.status != 0:
        raise CommandFailed(f"{source} has undefined behaviour")
    for level in LEVELS:
        modules = [machine.ir(source, level), *([] if machine.hosted else machine.support_library())]
        outcomes: list[Outcome] = [machine.simulate(*modules)]
        if machine.judged and outcomes == [expected]:
            outcomes.append(machine.judge(*modules, folder=folder))
        for outcome in outcomes:
            if outcome != expected:
                return f"{source} at {level}: {outcome.errors[:500] or 'a wrong result'}\n{outcome.command}"
    return ""


def compare(machine: Machine, seeds: range, folder: Path) -> list[str]:
    """The faults, one for each function that has any. Those of a program that fails are tried one at a time."""
    folder.mkdir(parents=True, exist_ok=True)
    faults = []
    for start in range(0, len(seeds), FUNCTIONS_IN_PROGRAM):
        some = seeds[start:start + FUNCTIONS_IN_PROGRAM]
        if together := find_fault(machine, some, folder):
            alone = [find_fault(machine, range(seed, seed + 1), folder) for seed in some]
            faults += [fault for fault in alone if fault] or [together]
    return faults


def main() -> int:
    machines = {machine.name: machine for machine in described_machines()}
    parser = argparse.ArgumentParser(prog="./dev functions", description=__doc__)
    parser.add_argument("machine", choices=machines)
    parser.add_argument("count", type=int)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    if not machines[options.machine].judged:
        print(f"{options.machine} has no judge in this run, so only our simulator runs its code")
    faults = compare(machines[options.machine], seeds, BUILD / "functions" / options.machine)
    too_large = sum("the stack has overflowed" in fault for fault in faults)
    print(*faults, sep="\n")
    print(f"{options.machine}, seeds {seeds.start} to {seeds.stop - 1}: {len(seeds) - len(faults)} agree,",
          f"{too_large} overflow the stack, {len(faults) - too_large} fail")
    return 1 if len(faults) > too_large else 0


if __name__ == "__main__":
    sys.exit(main())
