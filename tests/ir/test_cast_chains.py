"""Random chains of casts, which clang would fold away, give the results of clang's code. TDC_CHAINS says how many."""

import os
import random

from harness import TestCase, attempt, for_each, large_machines, run

INTEGERS = ["i1", "i8", "i16", "i24", "i32", "i48", "i64", "i128"]
FLOATS = {16: "half", 32: "float", 64: "double", 128: "fp128"}
COUNT = int(os.environ.get("TDC_CHAINS", "150"))


def other_view(choose, bits, with_vectors):
    """A type of the same size, and an operation on it that keeps every bit defined."""
    views = [(FLOATS[bits], f"fneg {FLOATS[bits]} %v"), (FLOATS[bits], f"freeze {FLOATS[bits]} %v"),
             (FLOATS[bits], f"call {FLOATS[bits]} @llvm.fabs.f{bits}({FLOATS[bits]} %v)")] if bits in FLOATS else []
    for lane in (1, 8, 16, 32, 64) if with_vectors else ():
        if bits % lane == 0 and 2 <= (count := bits // lane) <= 16:
            kind = f"<{count} x i{lane}>"
            mask = ", ".join(f"i32 {choose.randrange(count)}" for _ in range(count))
            views += [(kind, f"freeze {kind} %v"), (kind, f"mul {kind} %v, %v"),
                      (kind, f"shufflevector {kind} %v, {kind} poison, <{count} x i32> <{mask}>")]
    return choose.choice(views) if views else None


def chain(number, with_vectors):
    choose = random.Random(number)
    lines, kind = ["%t0 = load volatile i128, ptr @seed"], "i128"
    for step in range(1, 7):
        before, after, bits = f"%t{step - 1}", f"%t{step}", int(kind[1:])
        view, wanted, roll = other_view(choose, bits, with_vectors), choose.choice(INTEGERS), choose.random()
        if view and roll < 0.4 and step > 1:
            lines += [f"%v{step} = bitcast {kind} {before} to {view[0]}",
                      f"%w{step} = {view[1].replace('%v', f'%v{step}')}",
                      f"{after} = bitcast {view[0]} %w{step} to {kind}"]
        elif wanted == kind or (roll < 0.6 and step > 1):
            lines += [f"{after} = {choose.choice(['shl', 'lshr', 'ashr'])} {kind} {before}, {choose.randrange(bits)}"]
        else:
            cast = "trunc" if int(wanted[1:]) < bits else choose.choice(["zext", "sext"])
            lines, kind = [*lines, f"{after} = {cast} {kind} {before} to {wanted}"], wanted
    lines += [f"%wide = zext {kind} %t6 to i256", "%low = trunc i256 %wide to i128", "call void @show(i128 %low)",
              "ret void"]
    return f"define internal void @chain{number}() noinline {{\n" + "\n".join(lines) + "\n}\n"


def module(with_vectors):
    return """
        @seed = global i128 -81985529216486895123456789012345678901
        @format = constant [9 x i8] c"%x%x%x%x\\00"
        declare i32 @printf(ptr, ...)
        declare i32 @putchar(i32)
        define internal void @show(i128 %value) noinline {
    """ + "".join(f"%s{n} = lshr i128 %value, {32 * n}\n%w{n} = trunc i128 %s{n} to i32\n" for n in range(4)) + """
          call i32 (ptr, ...) @printf(ptr @format, i32 %w3, i32 %w2, i32 %w1, i32 %w0)
          call i32 @putchar(i32 10)
          ret void
        }
    """ + "".join(f"declare {name} @llvm.fabs.f{bits}({name})\n" for bits, name in FLOATS.items()) + "".join(
        chain(number, with_vectors) for number in range(COUNT)) + "define i32 @main() {\n" + "".join(
        f"call void @chain{number}()\n" for number in range(COUNT)) + "ret i32 0\n}\n"


class CastChains(TestCase):
    @for_each(large_machines())
    def test(self, machine):
        # The lanes of an integer depend on the byte order.
        source = self.write("chains.ll", module(with_vectors=not machine.big_endian))
        # Not -O2, at which LLVM 22 gets some shuffles of three lanes wrong.
        run("clang-22", "-w", source, "-o", self.folder / "reference")
        expected = attempt(self.folder / "reference")
        self.assertEqual(expected.output.count("\n"), COUNT)
        self.assert_outcome(machine.simulate(source), expected)
