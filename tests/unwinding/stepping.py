"""Steps through a program by gdb's remote protocol, and unwinds it at every instruction.

The tables must give what the registers really held when each open function was entered, and each function must then
really return to the address and the stack pointer that they named.
"""

import bisect
import re
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import add, and_, lshift, or_
from pathlib import Path

from unwinding.frame_tables import Function, read_functions, read_symbols

Registers = dict[int, int | None]  # by DWARF number; None if the value is not defined
PAGE = 128


@dataclass(frozen=True)
class Layout:
    """What the test knows of a machine, from its ABI and from gdb's order of its registers."""

    places: dict[int, tuple[int, int]]  # by DWARF number: the offset and the size in the answer to `g`
    pc: tuple[int, int]
    stack_pointer: int
    kept: Sequence[int]
    address_bytes: int
    kept_by_handlers: Sequence[int] = ()
    apart: dict[int, int] = field(default_factory=dict)  # by DWARF number: gdb's, for eight bytes that `g` lacks
    pairs: Sequence[int] = ()  # as the base of an address, these are joined by the next register
    data_offset: int = 0  # of address 0 of the data, for gdb
    unit: int = 1  # the bytes that one address names
    code_address: Callable[[int], int] = lambda saved: saved  # where a return address leads
    returns_past: int = 0  # that place by so many bytes, unless it is from a handler


class Remote:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection

    def ask(self, request: str) -> str:
        self.connection.sendall(f"${request}#{sum(request.encode()) % 256:02x}".encode())
        answer = b""
        while answer[-3:-2] != b"#":
            more = self.connection.recv(1 << 16)
            if not more:
                raise ConnectionError(f"there is no answer to {request}")
            answer += more
        text = answer[answer.index(b"$") + 1:-3].decode()
        if text[0:1] != "W":
            self.connection.sendall(b"+")
        return re.sub(r"(.)((?:\*.)+)", lambda run: run[1] * (1 + sum(ord(count) - 29 for count in run[2][1::2])), text)


def number_in(digits: str) -> int | None:
    return None if "x" in digits else int.from_bytes(bytes.fromhex(digits), "little")


@dataclass(frozen=True)
class Caller:
    pc: int
    registers: Registers

    def __repr__(self) -> str:
        return " ".join([hex(self.pc), *(f"{key}={value and hex(value)}" for key, value in self.registers.items())])


class Stepper:
    def __init__(self, remote: Remote, layout: Layout, program: Path, prefix: str = "") -> None:
        self.remote, self.layout = remote, layout
        self.pages: dict[int, bytes] = {}
        symbols, self.functions = read_symbols(program), read_functions(program)
        self.main = symbols[f"{prefix}main"]
        self.handlers = [address for name, address in symbols.items() if name == f"{prefix}handler"]
        # Some assemblers keep no name for a shared routine.
        named = {address for name, address in symbols.items() if "shared" not in name}
        self.shared = {function.start for function in self.functions} - named

    def function_at(self, pc: int) -> Function | None:
        function = self.functions[bisect.bisect(self.functions, pc, key=lambda each: each.start) - 1]
        return function if function.start <= pc < function.end else None

    def read_registers(self) -> Caller:
        self.pages.clear()
        digits = self.remote.ask("g")
        registers = {number: number_in(digits[2 * start:2 * (start + size)])
                     for number, (start, size) in self.layout.places.items()}
        registers |= {number: number_in(self.remote.ask(f"p{index:x}")[:16])
                      for number, index in self.layout.apart.items()}
        start, size = self.layout.pc
        return Caller(number_in(digits[2 * start:2 * (start + size)]) or 0, registers)

    def load(self, address: int, size: int) -> int:
        address += self.layout.data_offset
        for page in {address // PAGE, (address + size - 1) // PAGE} - self.pages.keys():
            self.pages[page] = bytes.fromhex(self.remote.ask(f"m{page * PAGE:x},{PAGE:x}").replace("x", "0"))
        return sum(self.pages[(address + i) // PAGE][(address + i) % PAGE] << 8 * i for i in range(size))

    def base(self, registers: Registers, number: int) -> int:
        value = registers[number]
        assert value is not None, f"a rule counts on register {number}, which has no value"
        return (value + ((registers[number + 1] or 0) << 8 if number in self.layout.pairs else 0)) * self.layout.unit

    def evaluate(self, rule: str, registers: Registers, frame: int) -> int:
        if sum_ := re.fullmatch(r"(?:CFA|reg(\d+))([-+]\d+)?", rule):
            return (self.base(registers, int(sum_[1])) if sum_[1] else frame) + int(sum_[2] or 0)
        stack = [frame]
        for name, *words in (step.removeprefix("DW_OP_").split() for step in rule.split(", ")):
            operands = [int(word, 0) for word in words]
            if name == "bregx":
                stack.append(self.base(registers, operands[0]) + operands[1])
            elif name.startswith("const"):
                stack.append(operands[0])
            elif name == "deref_size":
                stack.append(self.load(stack.pop(), operands[0]))
            else:
                right, left = stack.pop(), stack.pop()
                stack.append({"plus": add, "and": and_, "or": or_, "shl": lshift}[name](left, right))
        return stack[-1]

    def follow(self, number: int, rule: str, registers: Registers, frame: int) -> int | None:
        if rule.startswith("["):
            size = self.layout.places[number][1] if number in self.layout.places else self.layout.address_bytes
            return self.load(self.evaluate(rule[1:-1], registers, frame), size)
        if rule.startswith("DW_OP"):
            return self.evaluate(rule, registers, frame) // self.layout.unit
        if rule == "same":
            return registers.get(number)
        return None if rule == "undefined" else registers[int(rule.removeprefix("reg"))]

    def unwind(self, function: Function, pc: int, registers: Registers) -> Caller:
        row = function.row_at(pc)
        frame = self.evaluate(row["CFA"], registers, 0)
        caller = registers | {self.layout.stack_pointer: frame // self.layout.unit}
        caller |= {number: self.follow(number, rule, registers, frame) for number, rule in row.items()
                   if isinstance(number, int)}
        return_address = caller[function.return_column]
        assert return_address is not None, f"there is no return address at {pc:#x}"
        past = 0 if function.start in self.handlers else self.layout.returns_past
        return Caller(self.layout.code_address(return_address) + past, caller)

    def check(self, now: Caller, callers: list[Caller]) -> None:
        pc, registers = now.pc, now.registers
        for depth, truth in enumerate(reversed(callers)):
            function = self.function_at(pc)
            if not function:  # a routine in assembly
                return
            found = self.unwind(function, pc, registers)
            pointer = self.layout.stack_pointer
            # A shared routine that was called leads to the function that it is a part of.
            if function.start in self.shared and (found.pc, found.registers[pointer]) != (truth.pc,
                                                                                          truth.registers[pointer]):
                function = self.function_at(found.pc - 1)
                assert function, f"the shared routine at {pc:#x} leads nowhere"
                found = self.unwind(function, found.pc - 1, found.registers)
            assert found.pc == truth.pc and all(value is None or found.registers[number] == value
                                                for number, value in truth.registers.items()), \
                f"at {now.pc:#x}, caller {depth} is\n{truth}, and not\n{found}"
            pc, registers = found.pc - (function.start not in self.handlers), found.registers

    def run(self, limit: int = 100000) -> set[int]:
        """Goes from the start of `main` to its return, or to the limit. Gives the addresses at which it has unwound."""
        ask, pointer, main = self.remote.ask, self.layout.stack_pointer, self.main
        assert [ask(f"Z0,{main:x},2"), ask("c")[0] in "ST", ask(f"z0,{main:x},2")] == ["OK", True, "OK"]
        callers: list[Caller] = []
        checked: set[int] = set()
        for _ in range(limit):
            now = self.read_registers()
            if callers and (now.pc, now.registers[pointer]) == (callers[-1].pc, callers[-1].registers[pointer]):
                callers.pop()
                if not callers:
                    break
            function = self.function_at(now.pc)
            if function and now.pc == function.start and now.pc not in self.shared:
                found = self.unwind(function, now.pc, now.registers)
                kept = self.layout.kept_by_handlers if now.pc in self.handlers else self.layout.kept
                truth = Caller(found.pc, {number: now.registers[number] for number in kept}
                               | {pointer: found.registers[pointer]})
                is_tail_call = callers and (truth.pc, truth.registers[pointer]) == (callers[-1].pc,
                                                                                    callers[-1].registers[pointer])
                if not is_tail_call:
                    callers.append(truth)
            if function:
                self.check(now, callers)
                checked.add(now.pc)
            assert ask("s")[0] in "ST", f"the program ends at {now.pc:#x}"
        return checked
