"""The small machines for which cg makes images, in a format that each one's emulator loads."""

from pathlib import Path

from harness import AVR, MOS6502, MSP430, Machine, described_machines, run
from harness.commands import Word

ENDINGS: dict[Machine, str] = {MSP430: ".hex", AVR: ".elf", MOS6502: ".bin"}
SMALL_MACHINES = [machine for machine in described_machines() if machine in ENDINGS]


def build_image(machine: Machine, folder: Path, *arguments: Word) -> Path:
    """With the machine's own start-up code."""
    image = folder / f"program{ENDINGS.get(machine, '.elf')}"
    run(machine.cg, machine.description.with_name("start.s"), *arguments, "--image", "-o", image)
    return image
