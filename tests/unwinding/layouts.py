"""The registers of the machines that are stepped through, as their ABIs number them and as gdb orders them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from harness import Machine, run
from unwinding.frame_tables import read_functions
from unwinding.stepping import Layout, Remote


def in_order(numbers: Iterable[int], size: int) -> dict[int, tuple[int, int]]:
    return {number: (index * size, size) for index, number in enumerate(numbers)}


RISCV_KEPT = [8, 9, *range(18, 28)]

OUTSIDE = {
    "x86_64": Layout(in_order([0, 3, 2, 1, 4, 5, 6, 7, *range(8, 16)], 8), (128, 8), 7, [3, 6, 12, 13, 14, 15], 8),
    "aarch64": Layout(in_order(range(32), 8), (256, 8), 31, [*range(19, 30), 72], 8, apart={72: 42}),
    "riscv64": Layout(in_order(range(32), 8), (256, 8), 2, [*RISCV_KEPT, 40], 8, apart={40: 41}),
    "riscv32": Layout(in_order(range(32), 4), (128, 4), 2, RISCV_KEPT, 4),
    "mips": Layout(in_order(range(32), 4), (148, 4), 29, [*range(16, 24), 30], 4),
    "cortex_m0": Layout(in_order(range(15), 4), (60, 4), 13, range(4, 12), 4, code_address=lambda saved: saved & ~1),
}


@dataclass(frozen=True)
class Board:
    """A machine on our simulator, whose registers go by name."""

    stack_pointer: str
    kept: Sequence[str]
    changed: Sequence[str]  # by a call, but not by a handler
    address_bytes: int
    handler: str  # its attribute
    interrupt: str  # assembly that enters the handler as the processor would, and then returns
    code_address: Callable[[int], int] = lambda saved: saved
    pairs: Sequence[str] = ()
    data_offset: int = 0
    unit: int = 1
    returns_past: int = 0


def named(stem: str, numbers: Iterable[int]) -> list[str]:
    return [f"{stem}{number}" for number in numbers]


BOARDS = {
    "riscv32": Board("sp", named("s", range(12)), ["ra", *named("a", range(8)), *named("t", range(7))], 4, "interrupt",
                     "la t0, 1f; csrw mepc, t0; j handler; 1: ret"),
    "msp430": Board("r1", named("r", range(4, 11)), named("r", range(11, 16)), 2, "interrupt(5)",
                    "push #1f; push r2; br #handler; 1: ret"),
    "avr": Board("SP", named("r", [*range(2, 18), 28, 29]), named("r", [0, 1, *range(18, 28), 30, 31]), 2, "signal",
                 "call handler; ret", lambda saved: 2 * (saved >> 8 | saved % 256 << 8), ["r28"], 0x800000),
    "mos6502": Board("__r0", named("__r", range(22, 32)), ["a", "x", "y", *named("__r", range(2, 22))], 2,
                     "interrupt(5)", "lda #>back; pha; lda #<back; pha; php; jmp _handler; back: rts",
                     pairs=["__r30"], returns_past=1),
    "dcpu16": Board("sp", ["y", "z", "i", "j"], ["a", "b", "c", "x"], 2, "interrupt(5)",
                    "set push, back; set push, a; set pc, _handler; back: set pc, pop", lambda saved: 2 * saved,
                    unit=2),
}


def dwarf_numbers(machine: Machine, names: list[str], folder: Path) -> dict[str, int]:
    """As our assembler has them, since a machine that is made up has no others."""
    source, image = folder / "numbers.s", folder / "numbers.elf"
    entry = f"{machine.symbol_prefix}_start"
    source.write_text(f".globl {entry}\n{entry}:\n" + "".join(
        f".cfi_startproc\n.cfi_return_column {name}\n.2byte 0\n.cfi_endproc\n" for name in names))
    run(machine.cg, source, "--image", "-o", image)
    return dict(zip(names, (function.return_column for function in read_functions(image))))


def layout_on_simulator(machine: Machine, remote: Remote, folder: Path) -> Layout:
    board, description = BOARDS[machine.name], ""
    while not description.endswith("</target>\n"):
        description += remote.ask(f"qXfer:features:read:target.xml:{len(description):x},400")[1:]
    listed = re.findall(r'<reg name="(.*?)" bitsize="(\d+)" type="(\w+)"', description)
    sizes = [int(bits) // 8 for _, bits, _ in listed]
    places = dict(zip((name for name, _, _ in listed), zip(accumulate([0, *sizes]), sizes)))
    places[board.stack_pointer] = places[board.stack_pointer][0], board.address_bytes  # it may be two registers
    (pc,) = (name for name, _, kind in listed if kind == "code_ptr")
    others = [name for name in ["mepc", "s", "ex"] if name in places]
    number = dwarf_numbers(machine, [board.stack_pointer, *board.kept, *board.changed, *others], folder)
    return Layout({number[name]: places[name] for name in number}, places[pc], number[board.stack_pointer],
                  [number[name] for name in board.kept], board.address_bytes,
                  [number[name] for name in [*board.kept, *board.changed]],
                  pairs=[number[name] for name in board.pairs], data_offset=board.data_offset, unit=board.unit,
                  code_address=board.code_address, returns_past=board.returns_past)
