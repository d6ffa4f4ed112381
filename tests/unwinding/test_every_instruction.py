"""Frame information must lead to the callers from every instruction of a running program."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from harness import TestCase, described_machines, for_each, in_turn, run

from unwinding.layouts import BOARDS, OUTSIDE, layout_on_simulator
from unwinding.stepping import Remote, Stepper

FRAMES = Path(__file__).with_name("frames.c")
EMULATORS = {"aarch64": ["qemu-aarch64", "-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu"],
             "riscv64": ["qemu-riscv64", "-L", "/usr/riscv64-linux-gnu"], "riscv32": ["qemu-riscv32"],
             "mips": ["qemu-mipsel"], "cortex_m0": ["qemu-arm", "-cpu", "cortex-a7"]}
LEVELS = ["-O2", "-Os -fno-omit-frame-pointer", "-O0", "-Oz"]


def source_for(level):
    return FRAMES.parents[1] / "sharing" / "repeats.c" if level == "-Oz" else FRAMES


@contextmanager
def served_on_pipes(*command):
    ours, theirs = socket.socketpair()
    with ours, theirs, subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=subprocess.DEVNULL) as server:
        theirs.close()
        try:
            yield Remote(ours)
        finally:
            server.kill()


@contextmanager
def served_by_qemu(emulator, program):
    """The socket's name is relative, since one may have only about a hundred characters."""
    with subprocess.Popen([*emulator, "-g", "gdb.socket", program], cwd=program.parent,
                          stdout=subprocess.DEVNULL) as server, socket.socket(socket.AF_UNIX) as ours:
        folder = os.open(program.parent, os.O_PATH)
        try:
            while ours.connect_ex(f"/proc/self/fd/{folder}/gdb.socket") and server.poll() is None:
                time.sleep(0.01)
            remote = Remote(ours)
            remote.ask("qXfer:features:read:target.xml:0,10")  # or it will not read single registers
            yield remote
        finally:
            os.close(folder)
            server.kill()


class Outside(TestCase):
    """GNU's assembler makes the tables, and the processor or qemu runs the program."""

    @for_each([machine for machine in described_machines() if machine.name in OUTSIDE], in_turn(LEVELS))
    def test(self, machine, level):
        modules = [machine.ir(source_for(level), *level.split(), *([] if machine.hosted else ["-g"]))]
        modules += [] if machine.hosted else machine.support_library()
        assembly = machine.compile(*modules, output=self.folder / "frames.s", options=["--only-reached"])
        program = self.folder / "frames"
        if machine.hosted:
            run(f"{machine.triple}-gcc", "-no-pie", "-Wa,--fatal-warnings", assembly, "-o", program)
        else:
            machine.link(assembly, output=program)
        with (served_by_qemu(EMULATORS[machine.name], program) if machine.name in EMULATORS
              else served_on_pipes("gdbserver", "--no-startup-with-shell", "-", program)) as remote:
            remote.ask("qSupported:swbreak+")  # so that the program counter is at a breakpoint, and not after it
            remote.ask("?")
            checked = Stepper(remote, OUTSIDE[machine.name], program).run()
            self.assertGreater(len(checked), 250)
            self.assertEqual(remote.ask("c")[:3], "W00")


class Simulated(TestCase):
    """Our assembler makes the tables, and our simulator runs the image."""

    @for_each([machine for machine in described_machines() if machine.name in BOARDS], in_turn(LEVELS))
    def test(self, machine, level):
        board, prefix, image = BOARDS[machine.name], machine.symbol_prefix, self.folder / "frames.elf"
        lines = [f".globl {prefix}interrupt", f"{prefix}interrupt:", *board.interrupt.split(";")]
        module = machine.ir(source_for(level), *level.split(), "-g", f"-DHANDLER={board.handler}",
                            f"-DSECOND_HANDLER={board.handler.replace('5', '6')}")
        run(machine.cg, machine.description.with_name("start.s"), self.write("interrupt.s", "\n".join(lines)), module,
            *machine.support_library(), "--check", "--image", "-o", image)
        with served_on_pipes(machine.cg, image, "--run", "--gdb", "-") as remote:
            layout = layout_on_simulator(machine, remote, self.folder)
            self.assertGreater(len(Stepper(remote, layout, image, prefix).run()), 250)
            self.assertEqual(remote.ask("c")[:3], "W00")
