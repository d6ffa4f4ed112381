"""Seeded random C functions and their callers, in two files that different compilers can build.

Each callee checks every scalar that it was given, and each caller checks the result.
"""

import random
from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int
    promoted: str = ""  # what it becomes as an unnamed argument
    is_float: bool = False


@dataclass(frozen=True)
class Aggregate:
    name: str
    leaves: tuple[tuple[str, Scalar], ...]  # the path to each scalar that has a value


Type = Scalar | Aggregate

INTEGERS = [Scalar("_Bool", 1, "int"), Scalar("signed char", 8, "int"), Scalar("unsigned char", 8, "int"),
            Scalar("short", 16, "int"), Scalar("unsigned short", 16, "unsigned"), Scalar("__INT32_TYPE__", 32),
            Scalar("__UINT32_TYPE__", 32), Scalar("long long", 64), Scalar("unsigned long long", 64)]
FLOATS = [Scalar("float", 32, "double", True), Scalar("double", 64, "", True)]
INT128 = Scalar("__int128", 128)
QUAD = Scalar("Quad", 128, "", True)

HEADER = """#include <stdarg.h>
#if __LDBL_MANT_DIG__ == 113
typedef long double Quad;
#elif defined __SIZEOF_FLOAT128__
typedef __float128 Quad;
#endif
void check(int holds, int function, int value);
"""

REPORTING = """int putchar(int);
static int checks, failures;
static void print(int number) {
    if (number > 9) print(number / 10);
    putchar('0' + number % 10);
}
void check(int holds, int function, int value) {
    checks++;
    if (holds) return;
    failures++;
    putchar('f'), print(function), putchar(' '), putchar('a'), print(value), putchar('\\n');
}
"""


@dataclass(frozen=True)
class Program:
    callers: str
    callees: str
    output: str  # when all is well


def leaves_of(kind: Type) -> tuple[tuple[str, Scalar], ...]:
    return (("", kind),) if isinstance(kind, Scalar) else kind.leaves


class Generator:
    def __init__(self, seed: int, has_128_bits: bool, unnamed_aggregates: bool) -> None:
        self.unnamed_aggregates = unnamed_aggregates
        self.random = random.Random(seed)
        self.scalars = INTEGERS + FLOATS * 2 + ([INT128, QUAD] if has_128_bits else [])
        self.aggregates: list[Aggregate] = []
        self.declarations: list[str] = []
        self.check_count = 0

    def add_aggregate(self) -> None:
        """Small ones, and those of floats alone, are where conventions have their special cases."""
        keyword = "union" if self.random.random() < 0.15 else "struct"
        small = [each for each in self.aggregates if len(each.leaves) < 3]
        # Clang and gcc disagree about where __float128 goes when it is in an aggregate.
        anything: list[Type] = [*(each for each in self.scalars if each != QUAD), *small[:3]]
        choices: list[Type] = self.random.choice([anything, anything, [*FLOATS], [*FLOATS[:1]], [*FLOATS[1:]]])
        members: list[str] = []
        leaves: list[tuple[str, Scalar]] = []
        for index in range(self.random.choice([1, 1, 2, 2, 2, 3, 4, 7])):
            kind = self.random.choice(choices)
            length = self.random.choice([0, 0, 0, 0, 1, 2, 3])
            members.append(f"{kind.name} m{index}{f'[{length}]' if length else ''};")
            if keyword == "struct" or index == 0:
                for element in [f"[{i}]" for i in range(length)] or [""]:
                    leaves += [(f".m{index}{element}{path}", scalar) for path, scalar in leaves_of(kind)]
        name = f"{keyword} T{len(self.aggregates)}"
        self.declarations.append(f"{name} {{ {' '.join(members)} }};")
        self.aggregates.append(Aggregate(name, tuple(leaves)))

    def constant(self, scalar: Scalar) -> str:
        if scalar.is_float:
            return f"({scalar.name}){(self.random.randrange(-2**23, 2**23) / 64).hex()}"
        if scalar.bits == 128:
            return f"((__int128){self.random.getrandbits(62)}ULL << 64 | {self.random.getrandbits(64)}ULL)"
        return f"({scalar.name}){self.random.getrandbits(scalar.bits)}ULL"

    def value(self, kind: Type, variable: str, function: int, position: int) -> tuple[str, str]:
        """Statements that give a variable a new value, and a statement that checks it."""
        pairs = [(f"{variable}{path}", self.constant(scalar)) for path, scalar in leaves_of(kind)]
        # The simulator has no routines for arithmetic on 128-bit floats.
        test = "!__builtin_memcmp(&{0}, &(Quad){{{1}}}, 16)" if kind == QUAD else "{0} == {1}"
        self.check_count += 1
        return (f"{kind.name} {variable}; " + " ".join(f"{place} = {constant};" for place, constant in pairs),
                f"check({' && '.join(test.format(*pair) for pair in pairs)}, {function}, {position});")

    def function(self, number: int) -> tuple[str, str]:
        """Gives the callee and its caller."""
        pool: list[Type] = self.random.choice([[*INTEGERS], [*FLOATS], [*self.scalars], [*self.aggregates]])
        pool = [*pool * (40 // len(pool)), *self.scalars, *self.aggregates[:8]]
        kinds = self.random.choices(pool, k=self.random.choice([0, 2, 4, 7, 10, 14, 22]))
        named = self.random.randint(1, len(kinds)) if kinds and self.random.random() < 0.35 else None
        if named:
            # Clang's va_arg never looks for __float128 in a register.
            kinds[named:] = [FLOATS[1] if kind == QUAD else kind for kind in kinds[named:]]
            if not self.unnamed_aggregates:
                kinds[named:] = [kind for kind in kinds[named:] if isinstance(kind, Scalar)]
            kinds[named - 1] = self.random.choice([INTEGERS[5], INTEGERS[7], FLOATS[1]])
        result = self.random.choice(pool)
        values = [self.value(kind, f"a{i}", number, i) for i, kind in enumerate(kinds)]
        make_result, check_result = self.value(result, "result", number, len(kinds))

        parameters = [f"{kind.name} a{i}" for i, kind in enumerate(kinds[:named])] + ["..."] * bool(named)
        prototype = f"{result.name} f{number}({', '.join(parameters) or 'void'})"
        self.declarations.append(f"{prototype};")
        fetch = [f"va_list first, list; va_start(first, a{named - 1}); va_copy(list, first);"] if named else []
        for i, kind in list(enumerate(kinds))[named or len(kinds):]:
            fetch.append(f"{kind.name} a{i} = va_arg(list, {getattr(kind, 'promoted', '') or kind.name});")
        callee = [f"{prototype} {{", *fetch, *(check for _, check in values), make_result, "return result;"]
        call = f"f{number}({', '.join(f'a{i}' for i in range(len(kinds)))})"
        caller = [f"__attribute__((noinline)) static void call{number}(void) {{", *(make for make, _ in values),
                  f"{result.name} result = {call};", check_result]
        return "\n    ".join(callee) + "\n}\n", "\n    ".join(caller) + "\n}\n"


def random_program(seed: int, count: int, has_128_bits: bool, unnamed_aggregates: bool = True) -> Program:
    generator = Generator(seed, has_128_bits, unnamed_aggregates)
    for _ in range(24):
        generator.add_aggregate()
    callees, callers = zip(*(generator.function(number) for number in range(count)))
    header = HEADER + "\n".join(generator.declarations) + "\n"
    calls = "".join(f"    call{number}();\n" for number in range(count))
    main = f"int main(void) {{\n{calls}    print(checks), putchar('\\n');\n    return failures != 0;\n}}\n"
    return Program(header + REPORTING + "".join(callers) + main, header + "".join(callees),
                   f"{generator.check_count}\n")
