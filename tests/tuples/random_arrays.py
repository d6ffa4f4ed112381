"""Random functions over stack arrays of vectors give what llc's builds of them give, on AArch64 under qemu."""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import AARCH64, BUILD, CommandFailed, attempt, run

ROW = "<4 x i32>"
FUNCTIONS_PER_MODULE = 100
# What each array is made to do, and what --remarks must then say of it.
FATES = {
    "looked up": "is promoted to a tuple .* variable index",
    "constant": "is promoted to a tuple .* every index is constant",
    "escapes": "stays in memory: its address escapes",
    "volatile": "stays in memory: it has a volatile",
    "scattered": "stays in memory: no rule writes a tuple",
    "large": "stays in memory: no register tuple is large enough",
}
FATE_WEIGHTS = [14, 4, 1, 1, 1, 1]
PRELUDE = f"""target triple = "aarch64-unknown-linux-gnu"
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @disturb(ptr)
declare {ROW} @scramble({ROW}, {ROW}, {ROW})
"""


@dataclass(frozen=True)
class Array:
    name: str
    rows: int
    fate: str


class Function:
    """`void NAME(Row data[8], uint32_t key)`. Every value that it reads is mixed into `data[0]` in the end."""

    def __init__(self, name: str, seed: int) -> None:
        self.random = random.Random(seed)
        self.name = name
        self.count = 0
        self.objects = ["%key = alloca i32"]
        self.lines = ["store i32 %first_key, ptr %key"]
        fates = self.random.choices(list(FATES), FATE_WEIGHTS, k=self.random.randint(1, 6))
        self.arrays = [Array(f"%array{index}", 6 if fate == "large" else self.random.choice([2, 3, 4, 4]), fate)
                       for index, fate in enumerate(fates)]
        self.objects += [f"{array.name} = alloca [{array.rows} x {ROW}], align 16" for array in self.arrays]
        # With many of these, there are more rows than registers.
        self.vectors = [f"%vector{index}" for index in range(self.random.choice([1, 2, 4, 14, 24]))]
        for index, vector in enumerate(self.vectors):
            self.objects.append(f"{vector} = alloca {ROW}")
            self.store(self.mix(self.load(self.at("%data", index % 8 * 16)), self.spread(self.key())), vector)
        for array in self.arrays:
            self.begin(array)
        self.block(depth=0)
        self.finish()

    def text(self) -> str:
        body = "\n".join(line if line.endswith(":") else f"  {line}" for line in self.objects + self.lines)
        return f"define void @{self.name}(ptr %data, i32 %first_key) {{\n{body}\n}}\n"

    # Values

    def value(self, instruction: str) -> str:
        self.count += 1
        self.lines.append(f"%v{self.count} = {instruction}")
        return f"%v{self.count}"

    def at(self, base: str, offset: int | str) -> str:
        return self.value(f"getelementptr i8, ptr {base}, i32 {offset}")

    def load(self, address: str) -> str:
        return self.value(f"load {ROW}, ptr {address}")

    def store(self, row: str, address: str) -> None:
        self.lines.append(f"store {ROW} {row}, ptr {address}")

    def key(self) -> str:
        product = self.value(f"mul i32 {self.value('load i32, ptr %key')}, 1664525")
        key = self.value(f"add i32 {product}, 1013904223")
        self.lines.append(f"store i32 {key}, ptr %key")
        return self.value(f"lshr i32 {key}, 16")

    def below(self, limit: int, step: int) -> str:
        return self.value(f"mul i32 {self.value(f'urem i32 {self.key()}, {limit}')}, {step}")

    def spread(self, word: str) -> str:
        first = self.value(f"insertelement {ROW} poison, i32 {word}, i32 0")
        return self.value(f"shufflevector {ROW} {first}, {ROW} poison, {ROW} zeroinitializer")

    def mix(self, left: str, right: str) -> str:
        tripled = self.value(f"mul {ROW} {left}, splat (i32 3)") if self.random.random() < 0.5 else left
        return self.value(f"{self.random.choice(['add', 'sub', 'xor'])} {ROW} {tripled}, {right}")

    def absorb(self, row: str) -> None:
        vector = self.random.choice(self.vectors)
        self.store(self.mix(self.load(vector), row), vector)

    def some_row(self, array: Array) -> str:
        return self.at(array.name, self.random.randrange(array.rows) * 16)

    def some_value(self) -> str:
        return self.load(self.random.choice([*self.vectors[:3], self.some_row(self.random.choice(self.arrays))]))

    def copy(self, intrinsic: str, to: str, source: str, size: int) -> None:
        self.lines.append(f"call void @llvm.{intrinsic}.p0.p0.i64(ptr {to}, ptr {source}, i64 {size}, i1 false)")

    # Statements about one array

    def begin(self, array: Array) -> None:
        self.lines.append(f"call void @llvm.lifetime.start.p0(ptr {array.name})")
        if self.random.random() < 0.5:
            self.copy("memcpy", array.name, self.at("%data", self.random.randrange(3) * 16), array.rows * 16)
            return
        for row in range(array.rows):
            self.store(self.mix(self.load(self.random.choice(self.vectors)), self.spread(self.key())),
                       self.at(array.name, row * 16))

    def begin_again(self, array: Array) -> None:
        self.lines.append(f"call void @llvm.lifetime.end.p0(ptr {array.name})")
        self.begin(array)

    def write_row(self, array: Array) -> None:
        self.store(self.mix(self.some_value(), self.some_value()), self.some_row(array))

    def write_lane(self, array: Array) -> None:
        key, offset = self.key(), self.random.randrange(array.rows * 4) * 4
        self.lines.append(f"store i32 {key}, ptr {self.at(array.name, offset)}")

    def swap_rows(self, array: Array) -> None:
        places = self.some_row(array), self.some_row(self.random.choice(self.arrays))
        for row, place in zip([self.load(place) for place in places], reversed(places)):
            self.store(row, place)

    def move_bytes(self, array: Array) -> None:
        """Within one array, this shifts rows up or down over each other."""
        source = self.random.choice([array, self.random.choice(self.arrays)])
        unit = self.random.choice([16, 16, 16, 4, 1])
        size = self.random.randint(1, min(array.rows, source.rows) * 16 // unit) * unit
        to, start = (self.at(end.name, self.random.randrange(0, end.rows * 16 - size + 1, unit))
                     for end in (array, source))
        self.copy("memmove", to, start, size)

    def set_bytes(self, array: Array) -> None:
        byte = self.value(f"trunc i32 {self.key()} to i8")
        start = self.random.randrange(array.rows * 16)
        size = self.random.randint(0, array.rows * 16 - start)
        address = self.at(array.name, start)
        self.lines.append(f"call void @llvm.memset.p0.i64(ptr {address}, i8 {byte}, i64 {size}, i1 0)")

    def copy_out(self, array: Array) -> None:
        self.copy("memcpy", self.at("%data", 32), array.name, array.rows * 16)

    def call(self, array: Array) -> None:
        arguments = ", ".join(f"{ROW} {self.load(self.some_row(array))}" for _ in range(3))
        self.store(self.value(f"call {ROW} @scramble({arguments})"), self.some_row(array))

    def look_up(self, array: Array) -> None:
        kind = self.random.random()
        if kind < 0.6:
            self.absorb(self.load(self.at(array.name, self.below(array.rows, 16))))
        elif kind < 0.8:
            self.absorb(self.spread(self.value(f"load i32, ptr {self.at(array.name, self.below(array.rows * 4, 4))}")))
        else:
            choices = f"ptr {self.some_row(array)}, ptr {self.some_row(array)}"
            self.absorb(self.load(self.value(f"select i1 {self.condition()}, {choices}")))

    def meet_fate(self, array: Array) -> None:
        if array.fate == "constant":
            self.absorb(self.load(self.some_row(array)))
        elif array.fate == "escapes":
            self.lines.append(f"call void @disturb(ptr {self.some_row(array)})")
        elif array.fate == "volatile":
            self.absorb(self.value(f"load volatile {ROW}, ptr {self.some_row(array)}"))
        elif array.fate == "scattered":
            self.store(self.some_value(), self.at(array.name, self.below(array.rows, 16)))
        else:
            self.look_up(array)

    # Control flow

    def condition(self) -> str:
        return self.value(f"trunc i32 {self.key()} to i1")

    def labels(self, *names: str) -> list[str]:
        self.count += 1
        return [f"{name}{self.count}" for name in names]

    def branch(self, depth: int) -> None:
        *arms, join = self.labels("then", "else", "join")
        self.lines.append(f"br i1 {self.condition()}, label %{arms[0]}, label %{arms[1]}")
        for arm in arms:
            self.lines.append(f"{arm}:")
            if self.random.random() < 0.8:
                self.block(depth + 1)
            self.lines.append(f"br label %{join}")
        self.lines.append(f"{join}:")

    def loop(self, depth: int) -> None:
        counter, start, end = self.labels("%left", "loop", "exit")
        self.objects.append(f"{counter} = alloca i32")
        self.lines += [f"store i32 {self.below(4, 1)}, ptr {counter}", f"br label %{start}", f"{start}:"]
        self.block(depth + 1)
        left = self.value(f"sub i32 {self.value(f'load i32, ptr {counter}')}, 1")
        self.lines += [f"store i32 {left}, ptr {counter}",
                       f"br i1 {self.value(f'icmp sge i32 {left}, 0')}, label %{start}, label %{end}", f"{end}:"]

    def block(self, depth: int) -> None:
        statements: list[Callable[[Array], None]] = [
            *[self.meet_fate] * 6, *[self.write_row] * 4, *[self.move_bytes, self.swap_rows] * 2, self.write_lane,
            self.set_bytes, self.copy_out, self.call, self.begin_again]
        for _ in range(self.random.randint(1, 5) + (3 if depth == 0 else 0)):
            if depth < 3 and self.random.random() < 0.25:
                self.random.choice([self.branch, self.loop])(depth)
            else:
                self.random.choice(statements)(self.random.choice(self.arrays))

    def finish(self) -> None:
        for array in self.arrays:
            self.meet_fate(array)
            for row in range(array.rows):
                if self.random.random() < 0.7:
                    self.absorb(self.load(self.at(array.name, row * 16)))
        self.lines += [f"call void @llvm.lifetime.end.p0(ptr {array.name})" for array in self.arrays]
        total = self.load("%data")
        for vector in self.vectors:
            total = self.mix(total, self.load(vector))
        self.store(total, "%data")
        self.lines.append("ret void")


def wrong_remarks(functions: list[Function], remarks: str) -> list[str]:
    said = dict(re.findall(r"remark: (%\w+ in @\w+) (.*)", remarks))
    return [f"{subject} {said.get(subject)}, though it is {array.fate}" for function in functions
            for array in function.arrays
            if not re.match(FATES[array.fate], said.get(subject := f"{array.name} in @{function.name}", ""))]


def compare(seeds: range, folder: Path) -> tuple[list[str], Counter[str]]:
    """The faults in one module of functions, and a count of what they hold."""
    functions = [Function(f"random{seed}", seed) for seed in seeds]
    table = ", ".join(f"ptr @{function.name}" for function in functions)
    folder.mkdir(parents=True, exist_ok=True)
    module = folder / "arrays.ll"
    module.write_text("\n".join([PRELUDE, f"@first_seed = constant i32 {seeds.start}",
                                 f"@functions = constant [{len(functions) + 1} x ptr] [{table}, ptr null]",
                                 *(function.text() for function in functions)]), encoding="ascii")
    compiled = attempt(AARCH64.cg, module, "--check", "--remarks", "-o", folder / "ours.s")
    if compiled.status:
        raise CommandFailed(f"{compiled.command}\n{compiled.errors[-500:]}")
    run("llc-22", "-O1", "-relocation-model=pic", "-filetype=obj", module, "-o", folder / "peer.o")
    driver = Path(__file__).with_name("driver.c")
    ours, peer = (AARCH64.execute(AARCH64.link(driver, folder / code, output=folder / Path(code).stem))
                  for code in ("ours.s", "peer.o"))
    results = ours.output.splitlines()
    faults = wrong_remarks(functions, compiled.errors)
    faults += [f"{line} is not among our results" for line in peer.output.splitlines() if line not in results]
    if ours.status or peer.status or len(results) != len(functions):
        faults.append(f"the programs in {folder} did not finish")

    counts = Counter(array.fate for function in functions for array in function.arrays)
    for code in (folder / "ours.s").read_text(encoding="ascii").split("%function")[1:]:
        counts["functions that wrap a tuple"] += "v31.16b, v0.16b" in code
        counts["functions that spill a row"] += bool(re.search(r"\b(str|stp) q\d+,.*\[sp", code))
    return faults, counts


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev tuples", description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first-seed", type=int, default=1)
    options = parser.parse_args()
    end = options.first_seed + options.count
    totals: Counter[str] = Counter()
    for first in range(options.first_seed, end, FUNCTIONS_PER_MODULE):
        faults, counts = compare(range(first, min(first + FUNCTIONS_PER_MODULE, end)), BUILD / "tuples")
        totals += counts
        if faults:
            print("\n".join([*faults[:20], f"The files are in {BUILD / 'tuples'}."]))
            return 1
    print(f"{options.count} functions agree with llc-22:", ", ".join(f"{totals[kind]} {kind}" for kind in totals))
    return 0


if __name__ == "__main__":
    sys.exit(main())
