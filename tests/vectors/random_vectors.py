"""Random functions over vectors of any shape give what llc's build of them gives on this computer."""

import argparse
import random
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import BUILD, Machine, described_machines, run

FUNCTIONS_PER_MODULE = 50
BUFFER_BYTES = 512
INTEGERS = ["i8", "i16", "i32", "i64"]
FLOATS = {"float": 32, "double": 64}
INTEGER_TESTS = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_TESTS = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno".split()

# The data has many extremes and repeats, so that comparisons go both ways. Each function's result is a line.
DRIVER = f"""
declare i32 @putchar(i32)
@data = global [{BUFFER_BYTES} x i8] [DATA], align 16
@out = global [{BUFFER_BYTES} x i8] zeroinitializer, align 16

define void @report() noinline {{
entry:
  br label %sum
sum:
  %i = phi i32 [0, %entry], [%next, %sum]
  %hash = phi i32 [0, %entry], [%mixed, %sum]
  %p = getelementptr i8, ptr @out, i32 %i
  %byte = load i8, ptr %p
  store i8 0, ptr %p
  %wide = zext i8 %byte to i32
  %scaled = mul i32 %hash, 33
  %mixed = xor i32 %scaled, %wide
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, {BUFFER_BYTES}
  br i1 %more, label %sum, label %print
print:
  %shift = phi i32 [0, %sum], [%further, %print]
  %moved = lshr i32 %mixed, %shift
  %digit = and i32 %moved, 15
  %letter = add i32 %digit, 97
  call i32 @putchar(i32 %letter)
  %further = add i32 %shift, 4
  %goes_on = icmp ult i32 %further, 32
  br i1 %goes_on, label %print, label %end
end:
  call i32 @putchar(i32 10)
  ret void
}}
"""


def bits_of(element: str) -> int:
    return FLOATS.get(element) or int(element[1:])


@dataclass(frozen=True)
class Vector:
    name: str
    lanes: int
    element: str

    @property
    def type(self) -> str:
        return f"<{self.lanes} x {self.element}>"

    @property
    def typed(self) -> str:
        return f"{self.type} {self.name}"

    @property
    def suffix(self) -> str:
        return f"v{self.lanes}" + (f"f{FLOATS[self.element]}" if self.element in FLOATS else self.element)


class Function:
    """No step has an undefined result. With `any_order`, none depends on the order of a lane's bytes."""

    def __init__(self, seed: int, any_order: bool) -> None:
        self.chance = random.Random(seed)
        self.any_order = any_order
        self.lines = [f"define void @random{seed}(ptr %data, ptr %out) noinline {{", "block0:"]
        self.block = "block0"
        self.declarations: set[str] = set()
        self.values: list[Vector] = []
        steps = [self.arithmetic, self.arithmetic, self.by_uniform, self.intrinsic, self.resize, self.resize,
                 self.shuffle, self.shuffle, self.choose, self.through_floats, self.replace_lane, self.reduce,
                 self.reinterpret, self.loop, self.widened_product, self.series, self.promoted, self.promoted,
                 self.promoted, self.walk]
        value = self.load(self.chance.choice([2, 2, 3, 4, 4, 4, 6, 8, 8, 16, 16, 32]), self.chance.choice(INTEGERS))
        for _ in range(self.chance.randint(1, 5)):
            self.values.append(value)
            value = self.chance.choice(steps)(value)
        self.store(value)
        self.lines += ["ret void", "}"]

    def emit(self, text: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"  {name} = {text}")
        return name

    def make(self, lanes: int, element: str, text: str) -> Vector:
        return Vector(self.emit(text), lanes, element)

    def cast(self, operation: str, value: Vector, element: str, lanes: int = 0) -> Vector:
        lanes = lanes or value.lanes
        return self.make(lanes, element, f"{operation} {value.typed} to <{lanes} x {element}>")

    def binary(self, operation: str, left: Vector, right: Vector) -> Vector:
        return self.make(left.lanes, left.element, f"{operation} {left.typed}, {right.name}")

    def call(self, name: str, like: Vector, result: str, *arguments: str) -> str:
        callee = f"{result} @llvm.{name}.{like.suffix}"
        self.declarations.add(f"declare {callee}({', '.join(each.rpartition(' ')[0] for each in arguments)})")
        return self.emit(f"call {callee}({', '.join(arguments)})")

    def address(self, base: str) -> str:
        return self.emit(f"getelementptr i8, ptr {base}, i32 {self.chance.randrange(64)}")

    def load(self, lanes: int, element: str) -> Vector:
        if self.any_order and element != "i8":
            high = self.resized(self.load(lanes, "i8"), element)
            high = self.binary("shl", high, self.constant(high, [bits_of(element) - 8] * lanes))
            return self.binary("xor", high, self.resized(self.load(lanes, "i8"), element))
        return self.make(lanes, element, f"load <{lanes} x {element}>, ptr {self.address('%data')}, align 1")

    def store(self, value: Vector) -> None:
        if not self.any_order or value.element == "i8":
            self.lines.append(f"  store {value.typed}, ptr {self.address('%out')}, align 1")
            return
        for shift in range(0, bits_of(value.element), 8):
            part = self.cast("trunc", self.binary("lshr", value, self.constant(value, [shift] * value.lanes)), "i8")
            place = self.emit(f"getelementptr i8, ptr %out, i32 {shift // 8 * 64}")
            self.lines.append(f"  store {part.typed}, ptr {place}, align 1")

    def constant(self, like: Vector, numbers: list[int]) -> Vector:
        items = ", ".join(f"{like.element} {number}" for number in numbers)
        return self.make(like.lanes, like.element, f"bitcast {like.type} <{items}> to {like.type}")

    def scalar(self, element: str) -> str:
        lane = self.load(2, element)
        return self.emit(f"extractelement {lane.typed}, i32 1")

    def splat(self, like: Vector, scalar: str) -> Vector:
        first = self.emit(f"insertelement {like.type} poison, {like.element} {scalar}, i32 0")
        return self.make(like.lanes, like.element,
                         f"shufflevector {like.type} {first}, {like.type} poison, <{like.lanes} x i32> zeroinitializer")

    def another(self, like: Vector) -> Vector:
        kind = self.chance.randrange(8)
        earlier = [value for value in self.values if value.type == like.type]
        numbers = [self.chance.choice([0, 0, -1, 1, 127, -128, self.chance.randrange(100)]) for _ in range(like.lanes)]
        if kind == 0 and earlier:
            return self.chance.choice(earlier)
        if kind <= 2:
            return self.constant(like, numbers if kind == 1 else numbers[:1] * like.lanes)
        if kind == 3:
            return self.splat(like, self.scalar(like.element))
        return self.resized(self.load(like.lanes, self.chance.choice([like.element, *INTEGERS])), like.element)

    def resized(self, value: Vector, element: str) -> Vector:
        if element == value.element:
            return value
        is_narrower = bits_of(element) < bits_of(value.element)
        return self.cast("trunc" if is_narrower else self.chance.choice(["zext", "sext"]), value, element)

    # Each step takes a vector of integers, and gives one.

    def resize(self, value: Vector) -> Vector:
        return self.resized(value, self.chance.choice(INTEGERS))

    def arithmetic(self, value: Vector) -> Vector:
        return self.binary(self.chance.choice(["add", "sub", "mul", "and", "or", "xor"]), value, self.another(value))

    def widened_product(self, value: Vector) -> Vector:
        element = INTEGERS[min(INTEGERS.index(value.element) + 1, 3)]
        left, right = self.resized(value, element), self.resized(self.another(value), element)
        return self.binary(self.chance.choice(["mul", "mul", "add", "sub"]), left, right)

    def uniform(self, like: Vector, number: int) -> Vector:
        return self.constant(like, [number] * like.lanes)

    def extreme(self, name: str, value: Vector, other: Vector) -> Vector:
        return Vector(self.call(name, value, value.type, value.typed, other.typed), value.lanes, value.element)

    def promoted(self, value: Vector) -> Vector:
        """Narrow values that are computed on in wide lanes, as C does, and perhaps clamped on their way back."""
        narrow, wide = self.chance.choice([("i8", "i16"), ("i8", "i32"), ("i8", "i32"), ("i16", "i32"), ("i32", "i64")])
        bits, usual = bits_of(narrow), self.chance.choice(["zext", "sext"])
        first = self.resized(value, narrow)

        def term() -> Vector:
            source = self.chance.choice([first, self.load(first.lanes, narrow), self.another(first)])
            extended = self.cast(self.chance.choice([usual] * 5 + ["zext", "sext"]), source, wide)
            kind = self.chance.randrange(8)
            if kind == 0:
                return self.binary("and", self.load(first.lanes, wide), self.uniform(extended, (1 << bits - 1) - 1))
            return self.uniform(extended, self.chance.choice([1, 1, 3, 77, 255, -9])) if kind == 1 else extended

        result = term()
        steps = "add add sub mul and or xor shl lshr ashr halve high choose abs smin smax umin umax".split()
        for step in self.chance.choices(steps, k=self.chance.randint(1, 3)):
            if step in ("shl", "lshr", "ashr"):
                result = self.binary(step, result, self.uniform(result, self.chance.randint(1, bits + 1)))
            elif step == "halve":
                total = self.binary("add", self.binary("add", result, self.uniform(result, 1)), term())
                total = self.chance.choice([total, self.binary("add", result, term())])
                result = self.binary(self.chance.choice(["lshr", "ashr"]), total, self.uniform(result, 1))
            elif step == "high":
                count = self.uniform(result, bits + self.chance.choice([0, 0, 1, 3, -1]))
                result = self.binary(self.chance.choice(["lshr", "ashr"]), self.binary("mul", result, term()), count)
            elif step == "choose":
                pair = [result, term()]
                test = self.emit(f"icmp {self.chance.choice(INTEGER_TESTS)} {pair[0].typed}, {pair[1].name}")
                arms = self.chance.sample([self.binary("sub", *pair), self.binary("sub", *reversed(pair))], 2)
                result = self.make(first.lanes, wide,
                                   f"select <{first.lanes} x i1> {test}, {arms[0].typed}, {arms[1].typed}")
            elif step == "abs":
                result = self.binary("sub", result, term())
                result = Vector(self.call(step, result, result.type, result.typed, "i1 0"), result.lanes, wide)
            else:
                result = (self.extreme if step[1:] in ("min", "max") else self.binary)(step, result, term())
        lowest = self.chance.choice([0, -1 << bits - 1])
        limits = [("smax", lowest), (self.chance.choice(["smin", "umin"]), lowest + (1 << bits) - 1)]
        for name, limit in self.chance.sample(limits, self.chance.choice([0, 1, 2, 2])):
            result = self.extreme(name, result, self.uniform(result, limit + self.chance.choice([0] * 7 + [-1, 1])))
        return self.resized(result, self.chance.choice([narrow, narrow, narrow, wide]))

    def walk(self, value: Vector) -> Vector:
        """A loop that reaches the data by its counter, and does a step with a value from outside."""
        name, before = f"walk{len(self.lines)}", self.block
        start, step = self.chance.choice([(0, 1), (2, 4), (9, -2)])
        outside = self.another(value)
        self.lines += [f"  br label %{name}", f"{name}:",
                       f"  %{name}.i = phi i64 [{start}, %{before}], [%{name}.n, %{name}]",
                       f"  %{name}.v = phi {value.type} [{value.name}, %{before}], [%{name}.w, %{name}]"]
        total = Vector(f"%{name}.v", value.lanes, value.element)
        for _ in range(self.chance.randint(1, 3)):
            index = self.emit(self.chance.choice([f"{operation} i64 %{name}.i, {number}" for operation, number in
                                                  [("add", 3), ("shl", 2), ("mul", 3), ("xor", -1), ("xor", 5)]]))
            place = self.emit(f"getelementptr i8, ptr {self.emit(f'getelementptr i8, ptr %data, i64 {index}')}, i64 32")
            loaded = self.make(value.lanes, "i8", f"load <{value.lanes} x i8>, ptr {place}, align 1")
            term = self.binary(self.chance.choice(["mul", "sub", "and"]), self.resized(loaded, value.element), outside)
            total = self.binary("add", total, term)
        self.lines += [f"  %{name}.w = bitcast {total.typed} to {total.type}",
                       f"  %{name}.n = add i64 %{name}.i, {step}"]
        ends = self.emit(f"icmp eq i64 %{name}.n, {start + 3 * step}")
        self.lines += [f"  br i1 {ends}, label %{name}.end, label %{name}", f"{name}.end:"]
        self.block = f"{name}.end"
        return total

    def by_uniform(self, value: Vector) -> Vector:
        bits = bits_of(value.element)
        operation = self.chance.choice(["shl", "lshr", "ashr"] * 2 + ["udiv", "sdiv", "urem", "srem", "and"])
        numbers = {"s": [2, 3, 7, 16, -5, 100], "u": [2, 3, 7, 14, 127, -1], "a": [(1 << bits // 2) - 1]}
        if operation not in ("shl", "lshr", "ashr"):
            return self.binary(operation, value,
                               self.constant(value, [self.chance.choice(numbers[operation[0]])] * value.lanes))
        count = self.chance.choice([bits - 1, bits // 2, self.chance.randrange(bits)])
        kind = self.chance.randrange(4)
        if kind < 2:
            return self.binary(operation, value, self.constant(value, [count] * value.lanes))
        counts = self.splat(value, self.scalar(value.element)) if kind == 2 else self.another(value)
        return self.binary(operation, value, self.binary("and", counts, self.constant(value, [bits - 1] * value.lanes)))

    def intrinsic(self, value: Vector) -> Vector:
        name = self.chance.choice("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat abs ctpop ctlz cttz fshl "
                                  "fshr bswap bitreverse".split())
        name = "ctpop" if name == "bswap" and value.element == "i8" else name
        more = ([] if name in ("ctpop", "bswap", "bitreverse") else ["i1 0"] if name in ("abs", "ctlz", "cttz")
                else [self.another(value).typed for _ in range(2 if name.startswith("fsh") else 1)])
        return Vector(self.call(name, value, value.type, value.typed, *more), value.lanes, value.element)

    def shuffled(self, value: Vector, other: Vector, lanes: int) -> Vector:
        count = value.lanes
        first, step = self.chance.randrange(count), self.chance.choice([0, 1, 1, 2, 3, 4, -1])
        order = self.chance.choice([[(first + step * i) % (2 * count) for i in range(lanes)],
                                    [(i // 2 + i % 2 * count) % (2 * count) for i in range(lanes)],
                                    [i % count + self.chance.choice([0, count]) for i in range(lanes)],
                                    [self.chance.randrange(count * self.chance.choice([1, 2])) for _ in range(lanes)]])
        mask = ", ".join(f"i32 {lane}" for lane in order)
        return self.make(lanes, value.element, f"shufflevector {value.typed}, {other.typed}, <{lanes} x i32> <{mask}>")

    def shuffle(self, value: Vector) -> Vector:
        lanes = self.chance.choice([value.lanes, value.lanes, 2, 4, 8, 12, 16])
        return self.shuffled(value, self.another(value), lanes)

    def condition(self, value: Vector) -> Vector:
        left = self.resize(value) if self.chance.randrange(3) == 0 else value
        test = self.make(left.lanes, "i1", f"icmp {self.chance.choice(INTEGER_TESTS)} {left.typed}, "
                                           f"{self.another(left).name}")
        kind = self.chance.randrange(8)
        if kind == 0:
            return self.shuffled(test, self.condition(value), test.lanes)
        if kind == 3:
            arms = self.chance.sample([self.condition(value), self.uniform(test, self.chance.randrange(2))], 2)
            return self.make(test.lanes, "i1", f"select {test.typed}, {arms[0].typed}, {arms[1].typed}")
        return self.binary(["and", "or", "xor"][kind - 1], test, self.condition(value)) if kind < 3 else test

    def choose(self, value: Vector) -> Vector:
        test = self.condition(value)
        kind = self.chance.randrange(6)
        if kind == 0 and not self.any_order:
            bits = self.emit(f"bitcast {test.typed} to i{test.lanes}")
            like = Vector("", 2, "i64")
            return self.splat(like, self.emit(f"zext i{test.lanes} {bits} to i64"))
        if kind == 1:
            any_true = self.call(f"vector.reduce.{self.chance.choice(['or', 'and', 'xor'])}", test, "i1", test.typed)
            return self.make(value.lanes, value.element,
                             f"select i1 {any_true}, {value.typed}, {self.another(value).typed}")
        if kind == 2:
            return self.resized(test, self.chance.choice(INTEGERS))
        arms = self.chance.sample([value, self.another(value)], 2)
        return self.make(value.lanes, value.element, f"select {test.typed}, {arms[0].typed}, {arms[1].typed}")

    def to_float(self, value: Vector, element: str) -> Vector:
        small = self.resized(self.resized(value, self.chance.choice(["i8", "i8", "i16"])), self.chance.choice(INTEGERS))
        small = self.binary("and", small, self.constant(small, [127] * small.lanes))
        return self.cast(self.chance.choice(["sitofp", "uitofp"]), small, element)

    def through_floats(self, value: Vector) -> Vector:
        element = self.chance.choice(list(FLOATS))
        left, right = self.to_float(value, element), self.to_float(self.another(value), element)
        kind = self.chance.randrange(6)
        if kind == 0:
            odd = self.binary("fdiv", right, self.binary("fsub", left, right))  # with infinities and NaNs
            test = self.make(left.lanes, "i1", f"fcmp {self.chance.choice(FLOAT_TESTS)} {left.typed}, {odd.name}")
            result = self.make(left.lanes, element, f"select {test.typed}, {left.typed}, {right.typed}")
        elif kind == 5:
            pair = self.chance.sample([left, self.binary("fdiv", self.binary("fmul", right, right), right)], 2)
            name = self.call(self.chance.choice(["minnum", "maxnum"]), left, left.type, pair[0].typed, pair[1].typed)
            result = Vector(name, left.lanes, element)
        elif kind == 1:
            test = self.make(left.lanes, "i1", f"fcmp {self.chance.choice(FLOAT_TESTS)} {left.typed}, {right.name}")
            result = self.make(left.lanes, element, f"select {test.typed}, {left.typed}, {right.typed}")
        elif kind == 2:
            result = self.make(left.lanes, element, f"fneg {self.shuffled(left, right, left.lanes).typed}")
        else:
            result = self.binary(self.chance.choice(["fadd", "fsub", "fmul"]), left, right)
        if self.chance.randrange(2):
            is_narrow = element == "float"
            result = self.cast("fpext" if is_narrow else "fptrunc", result, "double" if is_narrow else "float")
        if self.chance.randrange(2):
            return self.cast("fptosi", result, self.chance.choice(INTEGERS[1:]))
        size = Vector(self.call("fabs", result, result.type, result.typed), result.lanes, result.element)
        return self.cast("fptoui", size, self.chance.choice(INTEGERS[1:]))

    def replace_lane(self, value: Vector) -> Vector:
        for _ in range(self.chance.choice([1, 1, 2, value.lanes])):
            lane = self.emit(f"extractelement {value.typed}, i32 {self.chance.randrange(value.lanes)}")
            lane = self.emit(f"add {value.element} {lane}, {self.scalar(value.element)}")
            value = self.make(value.lanes, value.element, f"insertelement {value.typed}, {value.element} {lane}, "
                                                          f"i32 {self.chance.randrange(value.lanes)}")
        return value

    def reduce(self, value: Vector) -> Vector:
        name = self.chance.choice("add add mul and or xor smin smax umin umax".split())
        total = self.call(f"vector.reduce.{name}", value, value.element, value.typed)
        return self.binary("add", value, self.splat(value, total))

    def series(self, value: Vector) -> Vector:
        """The sum of products or of absolute differences."""
        narrow, wide = self.chance.choice([("i8", "i16"), ("i8", "i32"), ("i8", "i64"), ("i16", "i32")])
        extension = self.chance.choice(["zext", "sext"])
        left = self.resized(value, narrow)
        left, right = self.cast(extension, left, wide), self.cast(extension, self.another(left), wide)
        terms = self.binary(operation := self.chance.choice(["mul", "sub"]), left, right)
        if operation == "sub":
            terms = Vector(self.call("abs", terms, terms.type, terms.typed, "i1 0"), terms.lanes, wide)
        sums = self.binary("add", terms, self.another(terms))
        total = self.splat(sums, self.call("vector.reduce.add", sums, wide, sums.typed))
        return self.binary("xor", total, terms) if self.chance.randrange(4) == 0 else total

    def reinterpret(self, value: Vector) -> Vector:
        total = value.lanes * bits_of(value.element)
        elements = [each for each in INTEGERS if total % bits_of(each) == 0 and 2 <= total // bits_of(each) <= 32]
        if self.any_order or not elements:
            return self.resize(value)
        element = self.chance.choice(elements)
        source = value.typed
        if total <= 128 and self.chance.randrange(2):
            source = f"i{total} " + self.emit(f"add i{total} {self.emit(f'bitcast {source} to i{total}')}, 257")
        lanes = total // bits_of(element)
        return self.make(lanes, element, f"bitcast {source} to <{lanes} x {element}>")

    def loop(self, value: Vector) -> Vector:
        """The vector and a condition go round twice."""
        test, before, name = self.condition(value), self.block, f"block{len(self.lines)}"
        self.block = name
        self.lines += [f"  br label %{name}", f"{name}:"]
        again = self.emit(f"phi i1 [1, %{before}], [0, %{name}]")
        kept = self.make(value.lanes, value.element,
                         f"phi {value.type} [{value.name}, %{before}], [%{name}.v, %{name}]")
        flags = self.make(test.lanes, "i1", f"phi {test.type} [{test.name}, %{before}], [%{name}.t, %{name}]")
        changed = self.arithmetic(kept)
        self.lines += [f"  %{name}.t = xor {flags.typed}, {self.condition(changed).name}",
                       f"  %{name}.v = select {flags.typed}, {changed.typed}, {kept.typed}",
                       f"  br i1 {again}, label %{name}, label %{name}.end", f"{name}.end:"]
        self.block = f"{name}.end"
        return Vector(f"%{name}.v", value.lanes, value.element)


def module_text(seeds: range, any_order: bool) -> str:
    chance = random.Random(0)
    data = ", ".join(f"i8 {chance.choice([0, 0, -1, -1, 1, 127, -128, *chance.sample(range(-128, 128), 7)])}"
                     for _ in range(BUFFER_BYTES))
    functions = [Function(seed, any_order) for seed in seeds]
    calls = [f"  call void @random{seed}(ptr @data, ptr @out)\n  call void @report()" for seed in seeds]
    return "\n".join([DRIVER.replace("DATA", data), *sorted(set().union(*(each.declarations for each in functions))),
                      *(line for each in functions for line in each.lines),
                      "define i32 @main() {", *calls, "  ret i32 0", "}\n"])


def wrong_seeds(machine: Machine, seeds: range, folder: Path, is_simulated: bool, features: str = "") -> list[int]:
    folder.mkdir(parents=True, exist_ok=True)
    module = folder / "vectors.ll"
    text = module_text(seeds, any_order=machine.name == "spu")
    module.write_text(text, encoding="ascii")
    run("llc-22", "-O0", "-relocation-model=pic", "-filetype=obj", module, "-o", folder / "peer.o")
    run("gcc", folder / "peer.o", "-lm", "-o", folder / "peer")
    if features:
        module.write_text(text.replace(" noinline {", f' noinline "target-features"="{features}" {{'), encoding="ascii")
    outcome = machine.simulate(module) if is_simulated else machine.judge(module, folder=folder)
    if outcome.status:
        raise AssertionError(f"{outcome.command}\n{outcome.errors[-2000:]}")
    pairs = zip(seeds, outcome.output.splitlines(), run(folder / "peer").splitlines(), strict=True)
    return [seed for seed, ours, peers in pairs if ours != peers]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev vectors", description=__doc__)
    parser.add_argument("machine", choices=["x86_64", "aarch64", "spu", "riscv64"])
    parser.add_argument("count", type=int)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--features", default="", help="as the IR names them, such as +sse4.2")
    options = parser.parse_args()
    machine = next(each for each in described_machines() if each.name == options.machine)
    end = options.first_seed + options.count
    for first in range(options.first_seed, end, FUNCTIONS_PER_MODULE):
        seeds = range(first, min(first + FUNCTIONS_PER_MODULE, end))
        wrong = wrong_seeds(machine, seeds, BUILD / "vectors", machine.name == "spu", options.features)
        if wrong:
            print(f"Wrong: seeds {wrong}. The files are in {BUILD / 'vectors'}.")
            return 1
    print(f"{options.count} functions agree with llc-22.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
