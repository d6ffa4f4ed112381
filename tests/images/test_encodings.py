"""Every encoded instruction, with boundary and random operands, has llvm-mc's bytes and decodes to itself."""

import re
from dataclasses import dataclass
from pathlib import Path

from harness import TestCase, described_machines, for_each, run
from harness.generators import build_with_tables

SAMPLES_OF_EACH = 24


@dataclass(frozen=True)
class Peer:
    origin: int
    options: tuple[str, ...]
    features: str = ""
    lacks: str = "$^"  # the lines that it has no encoding for


PEERS = {
    # Only a linker turns auipc into lui for a low address, so test_start_and_end.py runs those forms instead.
    "riscv64": Peer(0x80000000, ("-triple=riscv64", "-mattr=+m,+f,+d,+zba,+zbb"), "+zba,+zbb",
                    r"(la \w+,|call|tail) -?\d"),
    "msp430": Peer(0x2000, ("-triple=msp430",)),
}


def with_labels(lines):
    """Each line gets a label. A distance becomes a symbol, since llvm-mc calls nothing else."""
    text = ".text\n.globl _start\n_start:\n"
    for number, line in enumerate(lines):
        if distance := re.search(r"(?<!\w)\.([-+]\d+)", line):
            text += f".set target{number}, line{number}{distance[1]}\n"
            line = line.replace(distance[0], f"target{number}")
        text += f"line{number}: {line}\n"
    return text


class Encodings(TestCase):
    def by_peer(self, peer, source, count):
        """The bytes of each line."""
        run("llvm-mc-22", *peer.options, "-filetype=obj", source, "-o", self.folder / "peer.o")
        script = self.write("peer.ld", f"SECTIONS {{ .text {peer.origin} : {{ *(.text) }} }}")
        run("ld.lld-22", "--no-relax", "-T", script, self.folder / "peer.o", "-o", self.folder / "peer")
        run("llvm-objcopy-22", "-Obinary", "-j.text", self.folder / "peer", self.folder / "peer.bin")
        symbols = run("llvm-nm-22", self.folder / "peer")
        starts = sorted(int(address, 16) - peer.origin for address in re.findall(r"^(\w+) t line", symbols, re.M))
        self.assertEqual(len(starts), count)
        image = (self.folder / "peer.bin").read_bytes()
        return [image[start:end].hex() for start, end in zip(starts, [*starts[1:], len(image)])]

    def by_us(self, machine, peer, source):
        """The address, the bytes and the disassembly of each line, which must be one instruction."""
        options = [f"--features={peer.features}", f"--regions=rom:{peer.origin}:48K:code"]
        run(machine.cg, source, *options, "--image", "-o", self.folder / "ours.elf")
        listing = run(machine.cg, self.folder / "ours.elf", *options, "--disassemble")
        return re.findall(r"^line\d+:\n(?:\w+:\n)*(\w+):\t(\w+) *\t([^\t\n]+).*\n(?!\w+:\t)", listing, re.M)

    def check(self, machine, peer, lines):
        source = self.write("samples.s", with_labels(lines))
        ours = self.by_us(machine, peer, source)
        self.assertEqual(len(ours), len(lines))
        theirs = self.by_peer(peer, source, len(lines))
        self.assertEqual([(line, mine[1], right) for line, mine, right in zip(lines, ours, theirs) if mine[1] != right],
                         [])

        # A line may come back as an alias, so the peer judges whether it is the same instruction.
        decoded = [self.as_written(line, int(address, 16), text, machine)
                   for line, (address, _, text) in zip(lines, ours)]
        again = self.by_peer(peer, self.write("decoded.s", with_labels(decoded)), len(lines))
        self.assertEqual([(line, text) for line, text, first, second in zip(lines, decoded, theirs, again)
                          if first != second], [])
        return sum(line == text for line, text in zip(lines, decoded))

    @staticmethod
    def as_written(line, address, text, machine):
        """The disassembly, with an address as the sample has it: a distance, or a number with a sign."""
        size = 1 << (16 if machine.small else 64)
        origin, mark = (address, ".{:+}") if re.search(r"(?<!\w)\.[-+]", line) else (0, "{}")
        return re.sub(r"0x\w+", lambda found: mark.format((int(found[0], 16) - origin + size // 2) % size - size // 2),
                      text)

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
        self.assertGreater(unchanged, 0.9 * len(lines))
