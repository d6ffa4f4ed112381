"""For each machine: how C becomes IR, and how our assembly is run by tools that know nothing of its description."""

import os
import re
import shutil
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.cache import cached, compile_cached, version_of
from harness.commands import ROOT, TEST_ALL, CommandFailed, Outcome, Word, attempt, built, run, successful
from harness.emulators import run_on_sim65, time_on_simavr
from harness.gnu_tools import gnu_tool
from harness.spu_assembler import check_spu_assembly

FREESTANDING = Path(__file__).parent / "freestanding"
FREESTANDING_FLAGS = ["-ffreestanding", "-nostdlibinc", "-isystem", str(FREESTANDING / "include")]
TRIPLE = re.compile(r"^target triple = .*", re.MULTILINE)
# How cg, the linkers and the simulators say that a program is too large for its machine.
OUT_OF_MEMORY = re.compile(r"does not fit in (the machine's )?memory|is larger than the memory|stack has overflowed"
                           r"|will not fit in region|is not within region|overflows memory area|region '\w+' is full")


def run_native(*sources: Path, compiler: str = "gcc", flags: Sequence[str] = (),
               arguments: Sequence[Word] = ()) -> Outcome:
    """The reference result: the program built for the host."""
    command = [compiler, "-O1", "-ffp-contract=off", *flags]
    return attempt(compile_cached(sources[0].stem, command, sources, ["-lm", "-latomic"]), *arguments)


def ir_with_narrow_int(source: Path) -> str:
    """IR in which `int` has 16 bits and undefined arithmetic traps, for clang to compile for the host.

    Pointers become the host's, so the C must not depend on their size.
    """
    text = run("clang-22", "--target=msp430", *FREESTANDING_FLAGS, "-fsanitize=shift,signed-integer-overflow",
               "-fsanitize-trap=all", "-S", "-emit-llvm", source, "-o", "-")
    # Any variable that is a pointer may be a va_list, which is larger on the host.
    return re.sub(r"^target .*", "", text, flags=re.MULTILINE).replace("alloca ptr,", "alloca [4 x ptr],")


@dataclass(frozen=True)
class Machine(ABC):
    name: str
    clang_flags: tuple[str, ...]

    hosted = False  # has a C library
    small = False  # has a 16-bit int and too little memory for most programs
    big_endian = False
    symbol_prefix = ""  # which the linker sees before each name of C
    judged = True  # `link` and `execute` are to be used in this run

    @property
    def description(self) -> Path:
        return ROOT / "descriptions" / self.name / f"{self.name}.td"

    @property
    def cg(self) -> Path:
        return built(f"cg-{self.name}")

    def copy_description(self, folder: Path) -> Path:
        """Copies its folder to `folder`, and any folder that it includes beside that. Gives the top file."""
        shutil.copytree(self.description.parent, folder)
        for name in set(re.findall(r'include "\.\./(\w+)/', self.description.read_text(encoding="utf-8"))):
            shutil.copytree(self.description.parents[1] / name, folder.parent / name, dirs_exist_ok=True)
        return folder / self.description.name

    def clang(self, *flags: str, version: int = 22) -> list[str]:
        # clang 14 may take a gcc for bare boards to be the one for Linux, and then misses the C library's headers.
        headers = ["-isystem", "/usr/riscv64-linux-gnu/include"] if version == 14 and self is RISCV64 else []
        # Fused multiply-add would round differently from the reference.
        return [f"clang-{version}", *self.clang_flags, *(headers if self.hosted else FREESTANDING_FLAGS), "-w",
                "-ffp-contract=off", *flags]

    def ir(self, source: Path, *flags: str, version: int = 22) -> Path:
        """clang's IR for a C file. It lies in the cache, so write nothing beside it."""
        return compile_cached(f"{source.stem}.ll", self.clang(*flags, version=version), [source], ["-S", "-emit-llvm"])

    def vectorised_ir(self, source: Path, *flags: str) -> Path:
        """IR with this machine's ABI, optimised as for a processor with 128-bit vectors, whether or not it has them."""
        if self.name == "x86_64":
            return self.ir(source, "-O2", *flags)
        plain = self.ir(source, "-O2", "-Xclang", "-disable-llvm-passes", *flags).read_text(encoding="utf-8")
        text = re.sub(r'"(target-cpu|target-features|tune-cpu|use-soft-float)"="[^"]*"', "", plain)
        command = ["opt-22", "-O2", "-mtriple=x86_64-linux-gnu", "-S"]
        triple = re.findall(TRIPLE, plain)[0]  # opt puts its own in the place of this, though the ABI stays ours
        return cached(f"{source.stem}.ll", [version_of(command[0]), *command, text, triple],
                      lambda output: output.write_text(re.sub(TRIPLE, triple, run(*command, stdin=text)), "utf-8"))

    def support_library(self) -> list[Path]:
        """The IR of backends/builtins/."""
        if self not in SUPPORT_LIBRARIES:
            sources = sorted((ROOT / "backends" / "builtins").glob("*.c"))
            SUPPORT_LIBRARIES[self] = [self.ir(source, "-O2", "-ffreestanding") for source in sources]
        return SUPPORT_LIBRARIES[self]

    def compile(self, *modules: Path, output: Path, cg: Path | None = None, options: Sequence[str] = ()) -> Path:
        """Writes the assembly for IR files, and checks the allocation."""
        run(cg or self.cg, *modules, *options, "--check", "-o", output)
        return output

    def simulate(self, *modules: Path, cg: Path | None = None, timeout: int = 120) -> Outcome:
        """Runs IR files on our own simulator."""
        return attempt(cg or self.cg, *modules, "--check", "--run", timeout=timeout)

    def judge(self, *modules: Path, folder: Path, cg: Path | None = None, arguments: Sequence[Word] = (),
              timeout: int = 120) -> Outcome:
        """Compiles IR files, links them in `folder` and runs them on the processor or its usual emulator."""
        folder.mkdir(parents=True, exist_ok=True)
        options = ["--only-reached"] if len(modules) > 1 else []
        assembly = self.compile(*modules, output=folder / "program.s", cg=cg, options=options)
        return self.execute(self.link(assembly, output=folder / "program"), *arguments, timeout=timeout)

    @abstractmethod
    def link(self, *inputs: Path, output: Path) -> Path:
        """Assembles and links with GNU's tools. On a hosted machine an input may also be C, which gcc compiles."""

    @abstractmethod
    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        """Runs what `link` made."""


@dataclass(frozen=True)
class LinuxMachine(Machine):
    hosted = True

    @property
    def triple(self) -> str:
        return f"{self.name}-linux-gnu"

    def link(self, *inputs: Path, output: Path) -> Path:
        run(f"{self.triple}-gcc", "-O1", "-w", "-pie", "-Wa,--fatal-warnings", "-Wl,--fatal-warnings,-z,text", *inputs,
            "-pthread", "-lm", "-o", output)
        return output

    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        emulator = [] if os.uname().machine == self.name else [f"qemu-{self.name}", "-L", f"/usr/{self.triple}"]
        return attempt(*emulator, program, *arguments, timeout=timeout)


@dataclass(frozen=True)
class Riscv32(Machine):
    def link(self, *inputs: Path, output: Path) -> Path:
        """An input may also be C, which gcc compiles."""
        run("riscv64-unknown-elf-gcc", "-march=rv32imc", "-mabi=ilp32", "-O1", "-w", "-ffreestanding", "-nostdlib",
            "-isystem", FREESTANDING / "include", "-Wa,--fatal-warnings", "-Wl,--fatal-warnings,--no-warn-rwx-segments",
            self.description.with_name("start.s"), *inputs,
            *(["-lgcc"] if any(path.suffix == ".c" for path in inputs) else []), "-o", output)
        return output

    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        return attempt("qemu-riscv32", program, *arguments, timeout=timeout)


@dataclass(frozen=True)
class Blackfin(Machine):
    judged = TEST_ALL
    symbol_prefix = "_"

    def link(self, *inputs: Path, output: Path) -> Path:
        sources = [FREESTANDING / "blackfin_start.s", *inputs]
        objects = [output.with_name(f"{output.name}-{source.stem}.o") for source in sources]
        for source, target in zip(sources, objects):
            run(gnu_tool("bfin", "as"), "--fatal-warnings", source, "-o", target)
        run(gnu_tool("bfin", "ld"), *objects, "-o", output)
        return output

    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        return attempt(gnu_tool("bfin", "run"), program, *arguments, timeout=timeout)


@dataclass(frozen=True)
class Msp430(Machine):
    small = True

    def link(self, *inputs: Path, output: Path) -> Path:
        shipped = self.description.parent
        sources = [shipped / "start.s", *inputs]
        objects = [output.with_name(f"{output.name}-{source.stem}.o") for source in sources]
        for source, target in zip(sources, objects):
            run("clang-22", "--target=msp430", "-Wa,--fatal-warnings", "-c", source, "-o", target)
        run("ld.lld-22", "-T", shipped / "msp430.ld", *objects, "-o", output)
        return output

    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        """The start-up code stops at a fixed address, with the exit status in R12."""
        session = attempt("mspdebug", "-n", "sim", "simio add console console", "simio add timer timer",
                          f"prog {program.name}", "setbreak 0xffde", "run", cwd=program.parent, timeout=timeout)
        found = re.search(r"Press Ctrl\+C to interrupt\.\.\.\n(.*)    \( PC: 0ffde\).*\(R12: (\w+)\)",
                          session.output, re.DOTALL)
        if not found:
            raise CommandFailed(f"{session.command}\n{session.output[-2000:]}{session.errors}")
        return Outcome(int(found[2], 16) % 256, found[1], session.errors, session.command)


@dataclass(frozen=True)
class Avr(Machine):
    small = True
    gcc = ("avr-gcc", "-mmcu=atmega328p", "-w", "-Wa,--fatal-warnings", "-Wl,--fatal-warnings")

    def link(self, *inputs: Path, output: Path) -> Path:
        """For a core with all the memory that it can address. An input may also be C, which avr-gcc compiles."""
        limits = {"__TEXT_REGION_LENGTH__": 0x20000, "__DATA_REGION_LENGTH__": 0xfe00, "__stack": 0xfeff}
        return self.link_for_chip(FREESTANDING / "avr_large_flash.s", *inputs, output=output,
                                  flags=[f"-Wl,--defsym={name}={value}" for name, value in limits.items()])

    def link_for_chip(self, *inputs: Path, output: Path, flags: Sequence[str] = ()) -> Path:
        """For the ATmega328P itself, with avr-libc's start-up code."""
        run(*self.gcc, "-Os", *flags, *inputs, FREESTANDING / "avr_console.s", "-o", output)
        return output

    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        return time_on_simavr(program, timeout=timeout).outcome


@dataclass(frozen=True)
class Mos6502(Machine):
    small = True
    symbol_prefix = "_"

    def link(self, *inputs: Path, output: Path) -> Path:
        """Also writes the linker's map and labels beside the program."""
        shipped = self.description.parent
        sources = [shipped / "start.s", *inputs]
        objects = [output.with_name(f"{output.name}-{source.stem}.o") for source in sources]
        for source, target in zip(sources, objects):
            run("ca65", "--cpu", "6502", "-g", source, "-o", target)
        linked = attempt("ld65", "-C", shipped / "mos6502.cfg", "-m", f"{output}.map", "-Ln", f"{output}.labels",
                         "-o", output, *objects)
        # It lists each use of a missing name, which would crowd the name out of the message.
        successful(replace(linked, errors=re.sub(r"^  .*\n", "", linked.errors, flags=re.MULTILINE)))
        return output

    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        return run_on_sim65(program, timeout=timeout)


@dataclass(frozen=True)
class Mips(Machine):
    gcc = ("mipsel-linux-gnu-gcc", "-march=mips1", "-mfp32", "-msoft-float", "-mno-abicalls", "-fno-pic", "-G0", "-O1",
           "-w", "-ffreestanding", "-Wa,--fatal-warnings")

    def link(self, *inputs: Path, output: Path) -> Path:
        """An input may also be C, which gcc compiles, or an object. Debian's libgcc is for another ABI."""
        run(*self.gcc, "-nostdlib", "-static", "-Wl,--fatal-warnings,-e,_start,-z,noexecstack",
            self.description.with_name("start.s"), *inputs, "-o", output)
        return output

    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        return attempt("qemu-mipsel", program, *arguments, timeout=timeout)


@dataclass(frozen=True)
class CortexM0(Machine):
    gcc = ("arm-none-eabi-gcc", "-mcpu=cortex-m0", "-O1", "-w", "-Wa,--fatal-warnings")

    def link(self, *inputs: Path, output: Path) -> Path:
        """An input may also be C, which gcc compiles."""
        run(*self.gcc, "-ffreestanding", "-nostdlib", FREESTANDING / "cortex_m0_start.s", *inputs, "-lgcc",
            "-o", output)
        return output

    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        """qemu-arm 7.2 cannot start with an M-profile core. The assembler has refused what Armv6-M lacks."""
        return attempt("qemu-arm", "-cpu", "cortex-a7", program, *arguments, timeout=timeout)


@dataclass(frozen=True)
class Dcpu16(Machine):
    """Debian has no emulator for it. docs/testing.md says what one that the environment names must do."""

    small = True
    symbol_prefix = "_"
    emulator = os.environ.get("TDC_DCPU16_EMULATOR", "")
    judged = bool(emulator)

    def link(self, *inputs: Path, output: Path) -> Path:
        """The code lies in the upper half of memory, which leaves the data all that pointers reach."""
        image = output.with_suffix(".bin")
        run(self.cg, self.description.with_name("start.s"), *inputs, "--image", "-o", image,
            "--regions=ram:0:64K:.start+constants+data+zeroed,high:64K:64K:code")
        return image

    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        return attempt(self.emulator, program, timeout=timeout)


@dataclass(frozen=True)
class SimulatedMachine(Machine):
    """Has no emulator that we can get, so only our own simulator runs its code."""

    judged = False

    def link(self, *inputs: Path, output: Path) -> Path:
        raise CommandFailed(f"nothing but our simulator runs code for {self.name}")

    def execute(self, program: Path, *arguments: Word, timeout: int = 120) -> Outcome:
        raise CommandFailed(f"nothing but our simulator runs code for {self.name}")


@dataclass(frozen=True)
class Spu(SimulatedMachine):
    big_endian = True

    def simulate(self, *modules: Path, cg: Path | None = None, timeout: int = 120) -> Outcome:
        """With all judges, whatever is simulated also goes through GNU's assembler."""
        if TEST_ALL:
            with tempfile.TemporaryDirectory() as folder:
                options = ["--only-reached"] if len(modules) > 1 else []
                check_spu_assembly(self.compile(*modules, output=Path(folder, "program.s"), cg=cg, options=options))
        return super().simulate(*modules, cg=cg, timeout=timeout)


@dataclass(frozen=True)
class M8c(SimulatedMachine):
    small = True


RISCV64 = LinuxMachine("riscv64", ("--target=riscv64-linux-gnu", "-march=rv64imafd"))
RISCV32 = Riscv32("riscv32", ("--target=riscv32-unknown-elf", "-march=rv32imc"))
X86_64 = LinuxMachine("x86_64", ("--target=x86_64-linux-gnu",))
AARCH64 = LinuxMachine("aarch64", ("--target=aarch64-linux-gnu",))
# clang has no Blackfin target. This one has the same byte order, and the same sizes for C's types up to double.
BLACKFIN = Blackfin("blackfin", ("--target=riscv32",))
# Nor has it an SPU target. This one is big-endian with 32-bit pointers.
SPU = Spu("spu", ("--target=mips", "-fno-pic", "-fomit-frame-pointer"))
M8C = M8c("m8c", ("--target=msp430",))
MSP430 = Msp430("msp430", ("--target=msp430",))
AVR = Avr("avr", ("--target=avr", "-mmcu=atmega328p"))
MOS6502 = Mos6502("mos6502", ("--target=msp430",))
DCPU16 = Dcpu16("dcpu16", ("--target=msp430",))
MIPS = Mips("mips", ("--target=mipsel-unknown-elf", "-march=mips2", "-msoft-float", "-fno-pic", "-mno-abicalls",
                     "-fomit-frame-pointer"))
CORTEX_M0 = CortexM0("cortex_m0", ("--target=thumbv6m-none-eabi", "-fomit-frame-pointer"))

SUPPORT_LIBRARIES: dict[Machine, list[Path]] = {}


def described_machines() -> list[Machine]:
    """Every machine in descriptions/, or those that the environment variable TDC_MACHINES names."""
    known = {machine.name: machine for machine in globals().values() if isinstance(machine, Machine)}
    shipped = sorted(path.stem for path in ROOT.glob("descriptions/*/*.td") if path.stem == path.parent.name)
    names = os.environ.get("TDC_MACHINES", "").split() or shipped
    if unknown := set(names) - set(known):
        raise CommandFailed(f"{__file__} does not say how to run code for {', '.join(sorted(unknown))}")
    return [known[name] for name in names]


def large_machines() -> list[Machine]:
    """Those of them that have a 32-bit int and room for any program."""
    return [machine for machine in described_machines() if not machine.small]
