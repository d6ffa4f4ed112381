"""Seeded random C functions and their callers, in two files that different compilers can build.

Each callee checks every scalar that it was given, and each caller checks the result.
"""

import random
from collections.abc import Sequence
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
    has_several_parts: bool = False  # is a struct of more than one member


Type = Scalar | Aggregate

INTEGERS = [Scalar("_Bool", 1, "int"), Scalar("signed char", 8, "int"), Scalar("unsigned char", 8, "int"),
            Scalar("short", 16, "int"), Scalar("unsigned short", 16, "unsigned"), Scalar("__INT32_TYPE__", 32),
            Scalar("__UINT32_TYPE__", 32), Scalar("long long", 64), Scalar("unsigned long long", 64)]
FLOATS = [Scalar("float", 32, "double", True), Scalar("double", 64, "", True)]
INT128 = Scalar("__int128", 128)
QUAD = Scalar("Quad", 128, "", True)
HALF = Scalar("_Float16", 16, "", True)


@dataclass(frozen=True)
class Variety:
    """What a program may use besides C's usual scalars and the structs of those."""

    has_128_bits: bool = False
    unnamed_aggregates: bool = True
    named_structs_of_several_parts: bool = True
    halves: bool = False
    alignments: Sequence[int] = ()  # that a struct or a member may ask for
    vectors: Sequence[tuple[Scalar, int]] = ()  # the element and the number of lanes
    conventions: Sequence[str] = ()  # attributes


def vectors_of(elements: Sequence[Scalar], sizes: Sequence[int]) -> list[tuple[Scalar, int]]:
    return [(each, size * 8 // each.bits) for each in elements for size in sizes if size * 8 >= each.bits]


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


def comparison(place: str, scalar: Scalar, constant: str) -> str:
    # Not every library has routines for arithmetic on these.
    if scalar in (QUAD, HALF):
        return f"!__builtin_memcmp(&({scalar.name}){{{place}}}, &({scalar.name}){{{constant}}}, {scalar.bits // 8})"
    return f"{place} == {constant}"


class Generator:
    def __init__(self, seed: int, variety: Variety) -> None:
        self.variety = variety
        self.random = random.Random(seed)
        self.floats = FLOATS + [HALF] * variety.halves
        self.scalars = INTEGERS + self.floats * 2 + ([INT128, QUAD] if variety.has_128_bits else [])
        self.aggregates: list[Aggregate] = []
        self.declarations: list[str] = []
        self.check_count = 0
        self.vectors = [self.add_vector(*shape) for shape in variety.vectors]

    def add_vector(self, element: Scalar, lanes: int) -> Aggregate:
        name = f"{element.name.strip('_').replace(' ', '_')}_x{lanes}"
        size = lanes * element.bits // 8
        self.declarations.append(f"typedef {element.name} {name} __attribute__((vector_size({size})));")
        return Aggregate(name, tuple((f"[{lane}]", element) for lane in range(lanes)))

    def alignment(self, chance: float) -> str:
        if not self.variety.alignments or self.random.random() >= chance:
            return ""
        return f" __attribute__((aligned({self.random.choice(self.variety.alignments)})))"

    def add_aggregate(self) -> None:
        """Small ones, and those of floats alone, are where conventions have their special cases."""
        keyword = "union" if self.random.random() < 0.15 else "struct"
        small = [each for each in self.aggregates if len(each.leaves) < 3]
        # Clang and gcc disagree about where __float128 goes when it is in an aggregate.
        anything: list[Type] = [*(each for each in self.scalars if each != QUAD), *small[:3]]
        families: list[list[Type]] = [anything, anything, [*self.floats]]
        families += [[each] for each in self.floats]
        short = [each for each in self.vectors if len(each.leaves) <= 16]
        if short:
            families += [[self.random.choice(short)], [*anything, *self.random.choices(short, k=6)]]
        choices = self.random.choice(families)
        members: list[str] = []
        leaves: list[tuple[str, Scalar]] = []
        for index in range(self.random.choice([1, 1, 2, 2, 2, 3, 4, 7])):
            kind = self.random.choice(choices)
            length = self.random.choice([0, 0, 0, 0, 1, 2, 3])
            members.append(f"{kind.name} m{index}{f'[{length}]' if length else ''}{self.alignment(0.05)};")
            if keyword == "struct" or index == 0:
                for element in [f"[{i}]" for i in range(length)] or [""]:
                    leaves += [(f".m{index}{element}{path}", scalar) for path, scalar in leaves_of(kind)]
        name = f"{keyword} T{len(self.aggregates)}"
        self.declarations.append(f"{name} {{ {' '.join(members)} }}{self.alignment(0.25)};")
        self.aggregates.append(Aggregate(name, tuple(leaves), keyword == "struct" and len(members) > 1))

    def wrapped(self, kind: Type) -> Type:
        """For a struct of several members, one that has it as its only member."""
        if isinstance(kind, Scalar) or not kind.has_several_parts:
            return kind
        name = f"struct W{len(self.declarations)}"
        self.declarations.append(f"{name} {{ {kind.name} whole; }};")
        return Aggregate(name, tuple((f".whole{path}", scalar) for path, scalar in kind.leaves))

    def constant(self, scalar: Scalar) -> str:
        if scalar == HALF:
            return f"({scalar.name}){(self.random.randrange(-2**11, 2**11) / 64).hex()}"
        if scalar.is_float:
            return f"({scalar.name}){(self.random.randrange(-2**23, 2**23) / 64).hex()}"
        if scalar.bits == 128:
            return f"((__int128){self.random.getrandbits(62)}ULL << 64 | {self.random.getrandbits(64)}ULL)"
        return f"({scalar.name}){self.random.getrandbits(scalar.bits)}ULL"

    def value(self, kind: Type, variable: str, function: int, position: int) -> tuple[str, str]:
        """Statements that give a variable a new value, and a statement that checks it."""
        leaves = [(f"{variable}{path}", scalar, self.constant(scalar)) for path, scalar in leaves_of(kind)]
        self.check_count += 1
        return (f"{kind.name} {variable}; " + " ".join(f"{place} = {constant};" for place, _, constant in leaves),
                f"check({' && '.join(comparison(*leaf) for leaf in leaves)}, {function}, {position});")

    def function(self, number: int) -> tuple[str, str]:
        """Gives the callee and its caller."""
        vectors = self.random.choices(self.vectors, k=6) if self.vectors else []
        families: list[list[Type]] = [[*INTEGERS], [*self.floats], [*self.scalars], [*self.aggregates], [*vectors]]
        pool = self.random.choice([family for family in families if family])
        pool = [*pool * (40 // len(pool)), *self.scalars, *self.aggregates[:8], *vectors]
        convention = self.random.choice(self.variety.conventions or [""])
        kinds = self.random.choices(pool, k=self.random.choice([0, 2, 4, 7, 10, 14, 22]))
        named = self.random.randint(1, len(kinds)) if kinds and self.random.random() < 0.35 else None
        if convention == "preserve_none":  # clang has no variadic ones
            named = None
        if named:
            # Clang's va_arg never looks for __float128 in a register.
            kinds[named:] = [FLOATS[1] if kind == QUAD else kind for kind in kinds[named:]]
            if not self.variety.unnamed_aggregates:
                kinds[named:] = [kind for kind in kinds[named:] if isinstance(kind, Scalar)]
            kinds[named - 1] = self.random.choice([INTEGERS[5], INTEGERS[7], FLOATS[1]])
        if not self.variety.named_structs_of_several_parts:
            kinds[:named] = map(self.wrapped, kinds[:named])
        result = self.random.choice(pool)
        values = [self.value(kind, f"a{i}", number, i) for i, kind in enumerate(kinds)]
        make_result, check_result = self.value(result, "result", number, len(kinds))

        parameters = [f"{kind.name} a{i}" for i, kind in enumerate(kinds[:named])] + ["..."] * bool(named)
        attribute = f"__attribute__(({convention})) " if convention else ""
        prototype = f"{attribute}{result.name} f{number}({', '.join(parameters) or 'void'})"
        self.declarations.append(f"{prototype};")
        va = "__builtin_ms_va" if convention == "ms_abi" else "va"
        fetch = [f"{va}_list first, list; {va}_start(first, a{named - 1}); {va}_copy(list, first);"] if named else []
        for i, kind in list(enumerate(kinds))[named or len(kinds):]:
            fetch.append(f"{kind.name} a{i} = va_arg(list, {getattr(kind, 'promoted', '') or kind.name});")
        callee = [f"{prototype} {{", *fetch, *(check for _, check in values), make_result, "return result;"]
        call = f"f{number}({', '.join(f'a{i}' for i in range(len(kinds)))})"
        caller = [f"__attribute__((noinline)) static void call{number}(void) {{", *(make for make, _ in values),
                  f"{result.name} result = {call};", check_result]
        return "\n    ".join(callee) + "\n}\n", "\n    ".join(caller) + "\n}\n"


def random_program(seed: int, count: int, variety: Variety) -> Program:
    generator = Generator(seed, variety)
    for _ in range(24):
        generator.add_aggregate()
    callees, callers = zip(*(generator.function(number) for number in range(count)))
    header = HEADER + "\n".join(generator.declarations) + "\n"
    calls = "".join(f"    call{number}();\n" for number in range(count))
    main = f"int main(void) {{\n{calls}    print(checks), putchar('\\n');\n    return failures != 0;\n}}\n"
    return Program(header + REPORTING + "".join(callers) + main, header + "".join(callees),
                   f"{generator.check_count}\n")
