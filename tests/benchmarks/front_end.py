"""Evaluates descriptions with tdc and with llvm-tblgen-22 (--null-backend), in turns, and compares the medians.

It always measures LLVM's installed Target.td and a generated description at two sizes. With an LLVM source tree, given
by --llvm-tree or LLVM_TREE, it also measures X86, AArch64, RISCV and AMDGPU, and --lint on them beside -gen-dag-isel.
"""

import argparse
import os
import tempfile
from pathlib import Path

from harness import built, installed
from harness.commands import Word
from harness.timing import measure, median_usage
from language.oracle import INSTALLED, PEER, target_arguments

GENERATED = """
def set; def load; def add;
class Class<int size> { int Size = size; }
class Suffix<Class c> { string Text = !cond(!eq(c.Size, 8) : "b", !eq(c.Size, 16) : "h", true : "w" # c.Size); }
class Instruction<int opcode, string text, dag pattern> {
  string Text = text; list<dag> Pattern = [pattern]; bit MayLoad = 0; bits<5> rd; bits<32> Bits = 0;
  let Bits{31...12} = opcode; let Bits{4...0} = rd;
}
multiclass Forms<int opcode, string name, Class c> {
  def rr : Instruction<opcode, name # Suffix<c>.Text, (set c:$rd, (add c:$a, c:$b))>;
  let MayLoad = 1 in def rm : Instruction<opcode, name # Suffix<c>.Text, (set c:$rd, (add c:$a, (load c:$b)))>;
}
multiclass Sizes<int opcode> { foreach size = [8, 16, 32, 64, 128] in defm _#size : Forms<opcode, NAME, Class<size>>; }
foreach opcode = 1...COUNT in defm I#opcode : Sizes<opcode>;
"""


def own_workloads(folder: Path) -> dict[str, list[Word]]:
    found: dict[str, list[Word]] = {"Target.td": ["-I", INSTALLED, installed(INSTALLED / "llvm/Target/Target.td")]}
    for records in (100_000, 1_000_000):
        path = folder / f"{records}.td"
        path.write_text(GENERATED.replace("COUNT", str(records // 10)), encoding="ascii")
        found[f"{records:,} defs"] = [path]
    return found


def llvm_targets(tree: Path | None) -> dict[str, list[Word]]:
    return {target: target_arguments(tree, target) for target in ("X86", "AArch64", "RISCV", "AMDGPU")} if tree else {}


def compare(title: str, own_action: list[str], peer_action: list[str], inputs: dict[str, list[Word]],
            count: int) -> None:
    print(f"\n{title}, median of {count}; processor time and peak memory")
    print(f"{'':16}{'tdc s':>8}{'peer s':>8}{'ratio':>7}{'tdc MiB':>10}{'peer MiB':>10}{'ratio':>7}")
    for name, words in inputs.items():
        rounds = [(measure(built("tdc"), *own_action, *words), measure(PEER, *peer_action, *words))
                  for _ in range(count)]
        own, peer = map(median_usage, zip(*rounds))
        print(f"{name:16}{own.seconds:8.2f}{peer.seconds:8.2f}{peer.seconds / own.seconds:7.1f}"
              f"{own.megabytes:10.0f}{peer.megabytes:10.0f}{peer.megabytes / own.megabytes:7.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--llvm-tree", type=Path, default=os.environ.get("LLVM_TREE"))
    options = parser.parse_args()
    targets = llvm_targets(options.llvm_tree)
    with tempfile.TemporaryDirectory() as folder:
        compare("Records", ["--null-backend"], ["--null-backend"], own_workloads(Path(folder)) | targets,
                options.rounds)
    if targets:
        compare("--lint beside -gen-dag-isel", ["--lint"], ["-gen-dag-isel", "-o", os.devnull], targets, options.rounds)
    if not options.llvm_tree:
        print("LLVM's own targets were not measured: give --llvm-tree or set LLVM_TREE.")


if __name__ == "__main__":
    main()
