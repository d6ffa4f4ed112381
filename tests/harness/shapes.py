"""IR that is large in one respect each. Every shape defines `i32 @f(i32 %x)`, and may use @cells and @step."""

from collections.abc import Callable, Iterator

Shape = Callable[[int], Iterator[str]]


def straight_line(size: int) -> Iterator[str]:
    yield "%v0 = add i32 %x, 0"
    for i in range(size):
        yield f"%p{i} = getelementptr i32, ptr @cells, i32 {i * 7 % 64}"
        yield f"%l{i} = load i32, ptr %p{i}"
        yield f"%m{i} = mul i32 %v{i}, {2 * i + 3}"
        yield f"%v{i + 1} = xor i32 %m{i}, %l{i}"
        yield f"store i32 %m{i}, ptr %p{i}"
    yield f"ret i32 %v{size}"


def diamonds(size: int) -> Iterator[str]:
    yield "%v0 = add i32 %x, 0"
    for i in range(size):
        yield f"%c{i} = icmp ult i32 %v{i}, {i * 40503 % 65536 << 15}"
        yield f"br i1 %c{i}, label %a{i}, label %b{i}"
        yield f"a{i}:\n%s{i} = call i32 @step(i32 %v{i})\nbr label %j{i}"
        yield f"b{i}:\n%t{i} = sub i32 %v{i}, %x\nbr label %j{i}"
        yield f"j{i}:\n%v{i + 1} = phi i32 [%s{i}, %a{i}], [%t{i}, %b{i}]"
    yield f"ret i32 %v{size}"


def switch(size: int) -> Iterator[str]:
    """Dense runs of cases with gaps between them, all meeting in one phi."""
    yield "switch i32 %x, label %end ["
    yield from (f"i32 {i + i // 50 * 1000}, label %c{i}" for i in range(size))
    yield "]"
    for i in range(size):
        yield f"c{i}:\n%s{i} = call i32 @step(i32 {i})\n%t{i} = xor i32 %s{i}, %x\nbr label %end"
    yield "end:\n%r = phi i32 [0, %entry]" + "".join(f", [%t{i}, %c{i}]" for i in range(size))
    yield "ret i32 %r"


def calls(size: int) -> Iterator[str]:
    """Twenty values live across all of them."""
    yield from (f"%k{i} = mul i32 %x, {2 * i + 3}" for i in range(20))
    yield "%v0 = add i32 %x, 0"
    for i in range(size):
        yield f"%s{i} = call i32 @step(i32 %v{i})\n%v{i + 1} = xor i32 %s{i}, %k{i % 20}"
    yield f"ret i32 %v{size}"


def live_values(size: int) -> Iterator[str]:
    yield "%v0 = add i32 %x, 0"
    yield from (f"%v{i + 1} = mul i32 %v{i}, {2 * i + 3}" for i in range(size))
    yield "%s0 = call i32 @step(i32 %x)"
    yield from (f"%t{i} = add i32 %s{i}, %v{i * 7919 % size}\n%s{i + 1} = xor i32 %t{i}, %x" for i in range(size))
    yield f"ret i32 %s{size}"


def loop_carried(size: int) -> Iterator[str]:
    """As many phis, each of which takes its neighbour's value."""
    yield "br label %loop\nloop:\n%n = phi i32 [0, %entry], [%next, %loop]"
    yield from (f"%p{i} = phi i32 [{i}, %entry], [%q{(i + 1) % size}, %loop]" for i in range(size))
    yield from (f"%q{i} = xor i32 %p{i}, %x" for i in range(size))
    yield "%next = add i32 %n, 1\n%more = icmp ult i32 %next, 3\nbr i1 %more, label %loop, label %end"
    yield "end:\nret i32 %q0"


def loop_nest(size: int) -> Iterator[str]:
    """Each loop has its own counter. Only the outermost two go round twice."""
    yield "%v0 = add i32 %x, 0\nbr label %h0"
    for i in range(size):
        before = f"h{i - 1}" if i else "entry"
        yield f"h{i}:\n%n{i} = phi i32 [0, %{before}], [%m{i}, %l{i}]"
        yield f"%p{i} = phi i32 [%v{i}, %{before}], [%w{i + 1}, %l{i}]"
        yield f"%v{i + 1} = add i32 %p{i}, %n{i}\nbr label %h{i + 1}"
    yield f"h{size}:\n%w{size} = mul i32 %v{size}, 33\nbr label %l{size - 1}"
    for i in reversed(range(size)):
        yield f"l{i}:\n%m{i} = add i32 %n{i}, 1\n%w{i} = xor i32 %w{i + 1}, %m{i}"
        yield f"%c{i} = icmp ult i32 %m{i}, {1 + (i < 2)}"
        yield f"br i1 %c{i}, label %h{i}, label %{f'l{i - 1}' if i else 'end'}"
    yield "end:\nret i32 %w0"


def stack_objects(size: int) -> Iterator[str]:
    """As clang writes at -O0: a variable in memory for each conditional statement."""
    yield from (f"%a{i} = alloca i32" for i in range(size + 1))
    yield "store i32 %x, ptr %a0"
    for i in range(size):
        yield f"%v{i} = load i32, ptr %a{i}\nstore i32 %v{i}, ptr %a{i + 1}\n%c{i} = icmp sgt i32 %v{i}, {i}"
        yield f"br i1 %c{i}, label %t{i}, label %j{i}"
        yield f"t{i}:\n%m{i} = mul i32 %v{i}, 5\nstore i32 %m{i}, ptr %a{i + 1}\nbr label %j{i}\nj{i}:"
    yield f"%r = load i32, ptr %a{size}\nret i32 %r"


def long_lived_objects(size: int) -> Iterator[str]:
    """As clang writes at -O0: variables that are all set first, and then each used in a conditional statement."""
    yield from (f"%a{i} = alloca i32" for i in range(size))
    yield from (f"%s{i} = call i32 @step(i32 {i})\nstore i32 %s{i}, ptr %a{i}" for i in range(size))
    yield "%v0 = add i32 %x, 0\nbr label %j0\nj0:"
    for i in range(size):
        yield f"%l{i} = load i32, ptr %a{i}\n%c{i} = icmp sgt i32 %l{i}, %v{i}"
        yield f"br i1 %c{i}, label %t{i}, label %j{i + 1}"
        yield f"t{i}:\n%m{i} = call i32 @step(i32 %l{i})\nbr label %j{i + 1}"
        yield f"j{i + 1}:\n%v{i + 1} = phi i32 [%v{i}, %j{i}], [%m{i}, %t{i}]"
    yield f"ret i32 %v{size}"


# Each with a size that is large for a real program.
SHAPES: dict[Shape, int] = {straight_line: 2000, diamonds: 1000, switch: 1000, calls: 1000, live_values: 500,
                            loop_carried: 500, loop_nest: 10, stack_objects: 1000, long_lived_objects: 125}


def shape_module(shape: Shape, size: int, copies: int = 1) -> str:
    """A program whose exit status depends on all of the function."""
    body = "\n".join(shape(size))
    return "\n".join([
        "@cells = internal global [64 x i32] zeroinitializer",
        "define internal i32 @step(i32 %x) noinline {\n%m = mul i32 %x, 69069\n%r = add i32 %m, 1\nret i32 %r\n}",
        *(f"define i32 @f{copy or ''}(i32 %x) noinline {{\nentry:\n{body}\n}}" for copy in range(copies)),
        "define i32 @main() {\n%v = call i32 @f(i32 23)\n%r = urem i32 %v, 251\nret i32 %r\n}\n"])
