"""Proves the rules of the shipped machines, and prints the table of docs/proofs.md.

It fails if a rule is wrong, or if less than 97% of a machine's rules on integers, memory and branches are proved.
"""

import argparse
import re
import subprocess
import sys

from harness import BUILD, ROOT, built

LEAST_SHARE = 0.97
COUNTS = re.compile(r"^  on .*: (\d+) proved, (\d+) unproved", re.M)


def prove(name: str, options: list[str]) -> list[int]:
    """The proved and the unproved rules on integers, and then those on floats. Progress goes to the terminal."""
    done = subprocess.run([built("tdc"), f"descriptions/{name}/{name}.td", "--prove", "--proof-cache",
                           BUILD / "proofs", *options], stdout=subprocess.PIPE, text=True, cwd=ROOT, check=False)
    print(f"{name}\n{done.stdout}", flush=True)
    if done.returncode:
        sys.exit(1)
    return [int(count) for line in COUNTS.findall(done.stdout) for count in line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("machines", nargs="*")
    parser.add_argument("--solver", default="z3")
    parser.add_argument("--timeout", default="10")
    options = parser.parse_args()
    names = options.machines or sorted(path.stem for path in ROOT.glob("descriptions/*/*.td")
                                       if path.stem == path.parent.name)
    rows = {name: prove(name, ["--solver", options.solver, "--timeout", options.timeout]) for name in names}
    shares = {name: row[0] / (row[0] + row[1]) for name, row in rows.items()}
    print("| Machine | Proved | Unproved | Share | On floats: proved | Unproved |\n|---|---|---|---|---|---|")
    for name, row in rows.items():
        print(f"| {name} | {row[0]} | {row[1]} | {shares[name]:.1%} | {row[2]} | {row[3]} |")
    if min(shares.values()) < LEAST_SHARE:
        sys.exit(f"less than {LEAST_SHARE:.0%} of the rules of a machine are proved")


if __name__ == "__main__":
    main()
