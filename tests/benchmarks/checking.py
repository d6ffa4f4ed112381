"""What --check costs, beside a plain compile, on the larger size of each shape of the scaling benchmark."""

import tempfile
from pathlib import Path

from harness import described_machines
from harness.shapes import SHAPES, shape_module
from harness.timing import measure, median_usage

ROUNDS = 3


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "shape.ll")
        for machine in (machine for machine in described_machines() if machine.hosted):
            print(f"\n{machine.name:20}{'size':>8}{'s':>8}{'checked':>8}{'ratio':>8}"
                  f"{'MiB':>8}{'checked':>8}{'ratio':>8}")
            for shape, size in SHAPES.items():
                module.write_text(shape_module(shape, size * 10), encoding="ascii")
                command = (machine.cg, module, "-o", Path(folder, "shape.s"))
                rounds = [(measure(*command), measure(*command, "--check")) for _ in range(ROUNDS)]
                plain, checked = map(median_usage, zip(*rounds))
                print(f"{shape.__name__:20}{size * 10:8}{plain.seconds:8.3f}{checked.seconds:8.3f}"
                      f"{checked.seconds / max(plain.seconds, 0.001):8.1f}{plain.megabytes:8.0f}"
                      f"{checked.megabytes:8.0f}{checked.megabytes / plain.megabytes:8.1f}", flush=True)


if __name__ == "__main__":
    main()
