"""Random functions whose variables have known values at every moment, to judge what a debugger shows of optimised code.

Each statement is followed by a tick, which counts in a volatile byte. A build for the host prints all the variables at
each tick. A debugger then steps through our build, one instruction at a time: at the instruction that stores the tick,
a variable must have just that value or be optimised out. Between ticks instructions have been moved, so a variable may
have the value of any tick nearby.
"""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from harness import Machine, cached, run, run_native
from harness.cache import version_of

NEARBY = 3
# LLVM's usual passes leave records that are wrong, as when instcombine changes an instruction whose high bits nothing
# needs. These do not. With none, it is our own `promote` that makes values of the variables.
PIPELINES = {
    "promote": "verify",
    "sroa": "function(sroa),cgscc(inline),function(early-cse,simplifycfg,adce)",
    "loops": "function(declare-to-assign,sroa),cgscc(inline),"
             "function(early-cse,simplifycfg,loop-mssa(loop-rotate,licm),instsimplify,dse,adce,simplifycfg)",
}
TYPES = ["uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "uint32_t", "int32_t", "uint64_t"]

START = """
#include <stdint.h>
#ifdef REFERENCE
#include <stdio.h>
#define TICK (printf("{formats}\\n", {values}), tick++)
#else
#define TICK tick++
#endif
volatile uint8_t tick;
volatile uint32_t seed = {seed}, sink;
__attribute__((noinline)) uint32_t other(uint32_t x, uint32_t y) {{ return (x ^ seed) + (y << 3); }}
__attribute__((noinline)) void touch(uint16_t *p) {{ p[1] += (uint16_t)seed; }}
static inline uint32_t mix(uint32_t x, uint32_t y) {{ uint32_t z = x + (y >> 3); return z ^ (x << 5); }}
"""

Shown = dict[str, int | None]  # None: optimised out


class Writer:
    def __init__(self, seed: int, count: int, has_structs: bool) -> None:
        self.random = random.Random(seed)
        self.scalars = {f"v{i}": self.random.choice(TYPES) for i in range(count)}
        self.parameters = list(self.scalars)[:self.random.randrange(2, count)]
        self.names = [*self.scalars, *(["pair.low", "pair.high", "row[0]", "row[1]"] if has_structs else [])]
        self.lines: list[str] = []

    def value(self) -> str:
        return f"(uint32_t){self.random.choice([*self.names, 'i', 'j'])}"

    def expression(self) -> str:
        first, second, number = self.value(), self.value(), self.random.randrange(1, 1 << 30)
        return self.random.choice([
            f"{first} + {second}", f"{first} - {number}u", f"{first} ^ ({second} >> 5)", f"{first} + seed", first,
            f"({first} << 3) + {second}", f"other({first}, {second})", f"mix({first}, {second})", f"{number}u",
            f"{first} & 4 ? {second} : {self.value()}", f"(uint64_t){first} << 24 | {second}", f"seed ^ {second}"])

    def statement(self, text: str) -> None:
        self.lines += [text, "TICK;"]

    def block(self, count: int, counters: str) -> None:
        for _ in range(count):
            kind = self.random.randrange(12)
            if kind == 0 and counters:
                counter, bound = counters[0], self.random.choice(["2", "3", "2 + (seed & 1)"])
                self.lines += ["#pragma nounroll", f"for ({counter} = 0; {counter} != {bound}; {counter}++) {{",
                               "TICK;"]
                self.block(self.random.randrange(2, 6), counters[1:])
                self.statement("}")
            elif kind == 1 and count > 2:
                self.lines.append(f"if ({self.value()} & 2) {{")
                self.block(2, "")
                self.lines.append("sink = 1; } else {")
                self.block(self.random.randrange(3), "")
                self.statement("}")
            elif kind == 2:
                self.statement(f"sink = {self.value()};")
            elif kind == 3 and "row[0]" in self.names:
                self.statement("touch(row);")
            else:
                self.statement(f"{self.random.choice(self.names)} = {self.expression()};")

    def program(self) -> str:
        self.statement("")
        self.block(6, "")
        self.lines += ["#pragma nounroll", "for (i = 0; i != 2; i++) {", "TICK;"]
        self.block(7, "j")
        self.statement("}")
        self.block(6, "ij")
        names = [*self.names, "i", "j"]
        own = [f"{kind} {name} = seed * {self.random.randrange(3, 9, 2)}u + {self.random.getrandbits(30)}u;"
               for name, kind in self.scalars.items() if name not in self.parameters]
        return "\n".join([
            START.format(formats="%lld " * len(names), values=", ".join(f"(long long){name}" for name in names),
                         seed=self.random.getrandbits(31)),
            "__attribute__((noinline))",
            f"uint32_t work({', '.join(f'{self.scalars[p]} {p}' for p in self.parameters)}) {{",
            *own, "uint8_t i = 9; uint16_t j = 9;",
            "struct { uint16_t low; uint32_t high; } pair = {(uint16_t)seed, seed}; uint16_t row[2] = {1, 2};",
            *self.lines, f"return {' + '.join(self.value() for _ in range(len(names) // 2))};", "}",
            f"int main(void) {{ sink = work({', '.join(f'seed + {7919 * i}u' for i in range(len(self.parameters)))});",
            "return 0; }", ""])


def agrees(name: str, value: int, allowed: list[int]) -> bool:
    """The array is in memory, where a machine of 8 bits stores one byte at a time."""
    masks = [0xff, 0xff00] if name.startswith("row") else [2**64 - 1]
    return all(any((value ^ right) & mask == 0 for right in allowed) for mask in masks)


@dataclass
class Verdict:
    shown: int  # of the variables at the ticks
    asked: int
    wrong: list[str]


class RandomProgram:
    def __init__(self, seed: int, folder: Path, count: int = 8) -> None:
        writer = Writer(seed, count, has_structs=seed % 2 == 0)
        self.source = folder / f"random{seed}.c"
        self.source.write_text(writer.program())
        self.names = [*writer.names, "i", "j"]
        reference = run_native(self.source, flags=["-w", "-DREFERENCE"]).output
        self.ticks = [dict(zip(self.names, map(int, line.split()))) for line in reference.splitlines()]

    def ir(self, machine: Machine, pipeline: str, level: str) -> Path:
        plain = machine.ir(self.source, level, "-g", "-Xclang", "-disable-llvm-passes")
        command = ["opt-22", f"-passes={PIPELINES[pipeline]}", "-S", str(plain)]
        return cached(plain.name, [version_of(command[0]), *command], lambda output: run(*command, "-o", output))

    def judge(self, steps: Iterable[tuple[int, int, Shown]]) -> Verdict:
        """Each step is its line, the tick's byte, and the variables; the last is after the last tick."""
        verdict, passed = Verdict(0, 0, []), 0
        listed = list(steps)
        first_of_line, last_line = 0, 0
        for (line, tick, shown), (_, following, _) in zip(listed, listed[1:]):
            stores = following != tick
            # A shared routine may make the ticks of later lines too, while its caller stays as at the first.
            first_of_line, last_line = first_of_line if line == last_line else passed, line
            allowed = (self.ticks[first_of_line:passed + 1] if stores
                       else self.ticks[max(0, passed - NEARBY):passed + NEARBY])
            for name, value in shown.items():
                verdict.asked += stores
                verdict.shown += stores and value is not None
                # Until the first tick, a variable in memory may not have its first value yet.
                if value is not None and (passed or stores) and not agrees(name, value, [at[name] for at in allowed]):
                    verdict.wrong.append(f"{name} is {value} on line {line}, {'at' if stores else 'before'} tick "
                                         f"{passed}, not {' or '.join(str(at[name]) for at in allowed)}")
            passed += stores
        if passed != len(self.ticks):
            verdict.wrong.append(f"{passed} ticks were seen, not {len(self.ticks)}")
        return verdict
