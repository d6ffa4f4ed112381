"""What addresses of words cost: the programs in firmware/, on one machine with a Unit of 2 and with loads of bytes."""

import re
import tempfile
from pathlib import Path
from statistics import geometric_mean

from harness import DCPU16, ROOT, CommandFailed, attempt, built

HEAD = 'include "tdc/Target.td"\ndefvar WORD = i16;\ndefvar BIG_ENDIAN = false;\ndefvar GROWS_UP = false;\n'
BYTE_ACCESSES = """
def LB : Op<0x23, (outs GPR:$d), (ins GPR:$a, offset:$k), "lb $d, $k, $a", [(set $d, (zextloadi8 (add $a, $k)))]>;
def SB : Op<0x24, (outs), (ins GPR:$d, GPR:$a, offset:$k), "sb $d, $k, $a", [(truncstorei8 $d, (add $a, $k))]>;
"""


def instructions(description: Path, source: Path) -> int:
    outcome = attempt(built("tdc"), description, "--cg", DCPU16.ir(source, "-O2"), *DCPU16.support_library(), "--run",
                      "--summary")
    total = re.search(r"(\d+) +\d+ .*\(total\)", outcome.errors)
    if outcome.status or not total:
        raise CommandFailed(f"{outcome.command}\n{outcome.errors}")
    return int(total[1])


def main() -> None:
    text = HEAD + (ROOT / "tests" / "words" / "words.td").read_text(encoding="utf-8")
    ratios = []
    print(f"{'instructions run':20}{'bytes':>10}{'words':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        in_bytes, in_words = Path(folder, "bytes.td"), Path(folder, "words.td")
        in_bytes.write_text(text.replace("Unit = BYTES", "Unit = 1") + BYTE_ACCESSES, encoding="utf-8")
        in_words.write_text(text, encoding="utf-8")
        for source in sorted(Path(__file__).with_name("firmware").glob("*.c")):
            plain, ours = instructions(in_bytes, source), instructions(in_words, source)
            ratios.append(ours / plain)
            print(f"{source.stem:20}{plain:10}{ours:10}{ratios[-1]:8.2f}")
    print(f"{'geometric mean':40}{geometric_mean(ratios):8.2f}")


if __name__ == "__main__":
    main()
