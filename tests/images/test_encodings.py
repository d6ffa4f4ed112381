"""Every encoded instruction, with boundary and random operands, has the bytes that another assembler gives it, and
decodes to itself."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from harness import AVR, CORTEX_M0, MIPS, MOS6502, RISCV32, TestCase, described_machines, for_each, run
from harness.generators import build_with_tables

SAMPLES_OF_EACH = 24


@dataclass(frozen=True)
class Peer(ABC):
    origin: int
    region: str = "rom"
    features: str = ""
    lacks: str = "$^"  # the lines that it has no encoding for

    def text_of(self, lines):
        """Each line gets a label. A distance becomes a symbol, since llvm-mc calls nothing else."""
        text = "_start:\n"
        for number, line in enumerate(lines):
            if distance := re.search(r"(?<!\w)\.([-+]\d+)", line):
                text += self.definition.format(f"target{number}", f"line{number}{distance[1]}")
                line = line.replace(distance[0], f"target{number}")
            text += f"line{number}: {line}\n"
        return text

    def placed(self, lines):
        """The samples, made to suit the addresses that they will have."""
        return lines

    @abstractmethod
    def assemble(self, source):
        """The image, and the addresses of the lines."""


@dataclass(frozen=True)
class LlvmMc(Peer):
    options: tuple[str, ...] = ()
    definition = ".set {}, {}\n"

    def assemble(self, source):
        code, script, program, image = (source.with_suffix(ending) for ending in (".o", ".ld", ".out", ".bin"))
        # With RISC-V's C on, llvm-mc would compress the other lines too.
        text = re.sub(r"^(\w+): (c\..*)", r".option rvc\n\1: \2\n.option norvc", source.read_text(), flags=re.M)
        run("llvm-mc-22", *self.options, "-filetype=obj", "-o", code, stdin=text)
        script.write_text(f"SECTIONS {{ .text {self.origin} : {{ *(.text) }} }}")
        run("ld.lld-22", "--no-relax", "-T", script, code, "-o", program)
        run("llvm-objcopy-22", "-Obinary", "-j.text", program, image)
        return image.read_bytes(), re.findall(r"^(\w+) t line", run("llvm-nm-22", program), re.M)


@dataclass(frozen=True)
class Thumb(LlvmMc):
    def text_of(self, lines):
        return ".syntax unified\n" + super().text_of(lines)

    def placed(self, lines):
        """The distance to a literal counts from a multiple of 4."""
        address, moved = 0, []
        for line in lines:
            literal = re.fullmatch(r"((?:ldr|adr) \w+, \.)([-+]\d+)", line)
            moved.append(f"{literal[1]}{int(literal[2]) // 4 * 4 - address % 4:+}" if literal else line)
            address += 4 if re.match(r"(bl|mrs|msr|dmb|dsb|isb) ", line) else 2
        return moved


@dataclass(frozen=True)
class Mips(LlvmMc):
    def text_of(self, lines):
        return ".set noreorder\n.set noat\n" + super().text_of(lines)

    def placed(self, lines):
        """A jump stays within the page of 256 MiB, in whose middle the samples are."""
        return [re.sub(r"^((?:j|jal) \.)([-+]\d+)", lambda found: f"{found[1]}{int(found[2]) // 8 * 4:+}", line)
                for line in lines]


@dataclass(frozen=True)
class Ca65(Peer):
    definition = "{} = {}\n"

    def text_of(self, lines):
        """ca65 takes no negative number, and knows the cells only as numbers."""
        cells = "".join(f"__{letter}{number} = {number}\n" for letter in "rw" for number in range(32))
        return cells + super().text_of(
            re.sub(r"(?<![.\w])(#?)(-\d+)", lambda found: f"{found[1]}{int(found[2]) % (256 if found[1] else 65536)}",
                   line) for line in lines)

    def assemble(self, source):
        code, labels, image = (source.with_suffix(ending) for ending in (".o", ".labels", ".bin"))
        run("ca65", "--cpu", "6502", "-g", source, "-o", code)
        run("ld65", "-t", "none", "-S", str(self.origin), "-D", "__STACKSTART__=65536", "-Ln", labels, code,
            "-o", image)
        return image.read_bytes(), re.findall(r"^al (\w+) \.line", labels.read_text(), re.M)


PEERS = {
    # Only a linker turns auipc into lui for a low address, so test_start_and_end.py runs those forms instead.
    "riscv64": LlvmMc(0x80000000, features="+c,+zba,+zbb", lacks=r"(la \w+,|call|tail|fence) -?\d",
                      options=("-triple=riscv64", "-mattr=+m,+a,+f,+d,+zba,+zbb")),
    # Our assembler shortens calls, as a linker does. tests/riscv32 runs those.
    "riscv32": LlvmMc(0x40000000, features="+a", lacks=r"(call|tail) |fence \d",
                      options=("-triple=riscv32", "-mattr=+m,+a,+zicsr")),
    # llvm-mc lacks some of the addressing modes of br, push and mov. tests/running has mspdebug run them.
    "msp430": LlvmMc(0x2000, lacks=r"br @|push @|push .*[(&]|push\.b [^r]|mov(\.b)? @\w+\+, [^r]",
                     options=("-triple=msp430",)),
    "avr": LlvmMc(0x2000, region="rom@1", options=("-triple=avr", "-mcpu=atmega328p")),
    # Whether a base is written back goes by whether it is in the list, and llvm-mc insists that the text agrees.
    # GNU as has other encodings for nop and for a small sum in place, which tests/assembler compares.
    "cortex_m0": Thumb(0x2000000, options=("-triple=thumbv6m",),
                       lacks=r"(ldm|stm) (r\d)!, \{.*\2|ldm (r\d), (?!.*\3)|nop|(add|sub)s (r\d), \5, #"),
    # llvm-mc has no rfe, and makes a trap of a division by $zero.
    "mips": Mips(0x18000000, lacks=r"rfe|jalr (\S+), \1$|divu? .*\$zero$", options=("-triple=mipsel", "-mcpu=mips1")),
    "mos6502": Ca65(0x2000),
}


class Encodings(TestCase):
    def by_peer(self, peer, source, count):
        """The bytes of each line."""
        image, addresses = peer.assemble(source)
        starts = sorted(int(address, 16) - peer.origin for address in addresses)
        self.assertEqual(len(starts), count)
        return [image[start:end].hex() for start, end in zip(starts, [*starts[1:], len(image)])]

    def by_us(self, machine, peer, source):
        """The address, the bytes and the disassembly of each line, which must be one instruction."""
        options = [f"--features={peer.features}", f"--regions={peer.region}:{peer.origin}:48K:code"]
        run(machine.cg, source, *options, "--image", "-o", self.folder / "ours.elf")
        listing = run(machine.cg, self.folder / "ours.elf", *options, "--disassemble")
        return re.findall(r"^line\d+:\n(?:\w+:\n)*(\w+):\t(\w+) *\t([^\t\n]+).*\n(?!\w+:\t)", listing, re.M)

    def check(self, machine, peer, lines):
        lines = peer.placed(lines)
        source = self.write("samples.s", peer.text_of(lines))
        ours = self.by_us(machine, peer, source)
        self.assertEqual(len(ours), len(lines))
        theirs = self.by_peer(peer, source, len(lines))
        self.assertEqual([(line, mine[1], right) for line, mine, right in zip(lines, ours, theirs) if mine[1] != right],
                         [])

        # A line may come back as an alias, so the peer judges whether it is the same instruction.
        decoded = [self.as_written(line, int(address, 16), text, machine)
                   for line, (address, _, text) in zip(lines, ours)]
        decoded = [line if re.match(peer.lacks, text) else text for line, text in zip(lines, decoded)]
        again = self.by_peer(peer, self.write("decoded.s", peer.text_of(decoded)), len(lines))
        self.assertEqual([(line, text) for line, text, first, second in zip(lines, decoded, theirs, again)
                          if first != second], [])
        return sum(peer.text_of([line]) == peer.text_of([text]) for line, text in zip(lines, decoded))

    @staticmethod
    def as_written(line, address, text, machine):
        """The disassembly, with an address as the sample has it: a distance, or a number with a sign."""
        # AVR's code has wider addresses than its data.
        size = 1 << (16 if machine.small and machine is not AVR else 32 if machine in (RISCV32, CORTEX_M0, MIPS)
                     else 64)
        origin, mark = (address, ".{:+}") if re.search(r"(?<!\w)\.[-+]", line) else (0, "{}")
        return re.sub(r"0x(\w+)" if machine is MIPS else r"(?:0x|\$)(\w+)",
                      lambda found: mark.format((int(found[1], 16) - origin + size // 2) % size - size // 2), text)

    @for_each([machine for machine in described_machines() if machine.name in PEERS])
    def test(self, machine):
        sampler = build_with_tables(machine.description, self.folder / "gen",
                                    Path(__file__).with_name("sample_instructions.c"),
                                    f"-DCG_MACHINE={machine.name}_machine")
        lines = [line for line in run(sampler, str(SAMPLES_OF_EACH)).splitlines()
                 if not re.match(PEERS[machine.name].lacks, line)]
        batch = 6000  # which fit the smallest memory
        unchanged = sum(self.check(machine, PEERS[machine.name], lines[start:start + batch])
                        for start in range(0, len(lines), batch))
        self.assertGreater(unchanged, 0.85 * len(lines))

    @for_each([machine for machine in described_machines() if machine is MOS6502])
    def test_every_documented_opcode_is_there(self, machine):
        image = self.folder / "opcodes.bin"
        image.write_bytes(b"".join(bytes([opcode, 0xea, 0xea]) for opcode in range(256)))
        listing = run(machine.cg, image, "--regions=rom:0x2000:1K:code", "--disassemble")
        ours = {code for address, code in re.findall(r"^(\w+):\t(\w\w)\w* *\t[a-z]", listing, re.M)
                if (int(address, 16) - 0x2000) % 3 == 0}
        self.assertEqual(len(ours), 151)
