"""qemu's micro:bit, whose Cortex-M0 faults on a misaligned access and on a jump that leaves Thumb."""

from pathlib import Path

from harness import Outcome, attempt
from harness.commands import Word

MORE_MEMORY = ["-global", "nrf51-soc.sram-size=0x4000000", "-global", "nrf51-soc.flash-size=0x400000"]


def run_on_microbit(image: Path, *arguments: Word, enlarged: bool = False, cwd: Path | None = None) -> Outcome:
    """The program prints, reads files and ends by semihosting. A timer counts instructions, so runs are alike."""
    words = "".join(f",arg={word}" for word in ["program", *arguments])
    return attempt("qemu-system-arm", "-M", "microbit", *(MORE_MEMORY if enlarged else ["-icount", "shift=6"]),
                   "-display", "none", "-monitor", "none", "-serial", "none", "-chardev", "stdio,id=console",
                   "-semihosting-config", f"enable=on,target=native,chardev=console{words}", "-kernel", image,
                   cwd=cwd, timeout=120)
