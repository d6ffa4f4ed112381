"""Compares csmith's random programs with gcc's builds of them, on our simulator and on the machine's judge."""

import argparse
import re
import shutil
import signal
import sys
from collections import Counter
from pathlib import Path

from harness import AVR, BUILD, CommandFailed, Machine, Outcome, attempt, cached, described_machines, run
from harness.cache import version_of
from harness.commands import OutOfTime
from harness.emulators import time_on_simavr
from harness.machines import OUT_OF_MEMORY

HERE = Path(__file__).parent
LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"]
# The number of shapes and the number of levels have no common factor, so consecutive seeds meet every pair.
SHAPES = [
    "--max-funcs 4 --max-block-depth 3",
    "--max-funcs 3 --max-block-depth 4 --no-pointers --max-expr-complexity 14",
    "--max-funcs 5 --max-block-depth 3 --max-pointer-depth 2 --max-array-dim 2 --no-unions",
]
AGREES, ENDLESS, DISPUTED, FAILS = "agree", "run too long", "have no agreed result", "fail"
TRIVIAL, MISALIGNED, TOO_LARGE = "are trivial", "misalign a pointer", "are too large"
LEAST_CHARACTERS = 2000
MOST_AVR_CYCLES = 10_000_000
INCLUDES = [f"-I{HERE}", "-idirafter", "/usr/include"]


def csmith_machines() -> list[Machine]:
    """With a 16-bit int the host's results are no guide, and only AVR has a gcc of its own."""
    return [machine for machine in described_machines() if not machine.small or machine == AVR]


def run_on_host(source: Path, program: Path, *compiler: str) -> Outcome:
    run(*compiler, "-w", "-DREFERENCE", f"-I{HERE}", source, "-o", program)
    outcome = attempt(program)
    program.unlink()
    return outcome


def expected_on_host(source: Path) -> Outcome | str:
    """What the program must do, or the verdict that says why that is not known."""
    outcome = run_on_host(source, source.with_suffix(""), "gcc")
    return outcome if outcome.status == 0 else ENDLESS if outcome.status == -signal.SIGVTALRM else DISPUTED


def expected_on_avr(source: Path) -> Outcome | str:
    code, program = source.with_suffix(".o"), source.with_suffix("")
    try:
        run(*AVR.gcc, "-O1", *INCLUDES, "-c", source, "-o", code)
        timed = time_on_simavr(AVR.link(code, output=program), timeout=1)
    except OutOfTime:
        return ENDLESS
    except CommandFailed as failure:
        return TOO_LARGE if OUT_OF_MEMORY.search(str(failure)) else DISPUTED
    return ENDLESS if timed.cycles > MOST_AVR_CYCLES else timed.outcome if timed.outcome.status == 0 else DISPUTED


def sample(seed: int, machine: Machine) -> Path:
    """A folder that holds program.c, and either the file `expected` or one named `verdict` that says why not."""
    options = ["--seed", str(seed), "--no-argc", "--concise", *SHAPES[seed % len(SHAPES)].split()]
    if machine.big_endian:
        options += ["--no-unions", "--no-packed-struct"]
    # The freestanding machines' `long` is not the host's, so their programs' constants are `long long`.
    without_long = not machine.hosted and machine != AVR

    def make(folder: Path) -> None:
        folder.mkdir()
        if machine == AVR:
            (folder / "platform.info").write_text("integer size = 2\npointer size = 2\n", encoding="ascii")
        text = run("csmith", *options, cwd=folder)
        if without_long:
            text = re.sub(r"\b((?:0x[0-9A-F]+|[0-9]+)U?)L\b", r"\1LL", text)
        (folder / "program.c").write_text(text, encoding="ascii")
        reference = expected_on_avr if machine == AVR else expected_on_host
        expected = TRIVIAL if len(text) < LEAST_CHARACTERS else reference(folder / "program.c")
        if isinstance(expected, Outcome):
            (folder / "expected").write_text(expected.output, encoding="ascii")
        else:
            (folder / "verdict").write_text(expected, encoding="ascii")

    headers = [path.read_text(encoding="utf-8") for path in (HERE / "csmith.h", HERE.parent / "programs" / "report.h")]
    peers = [version_of(AVR.gcc[0])] if machine == AVR else []
    return cached("csmith", [version_of("csmith"), *options, str(without_long), *headers, *peers], make)


def ir_of(machine: Machine, source: Path, level: str) -> Path:
    """Machines that share clang's options share the IR. The source's path already depends on all that it includes."""
    command = [*machine.clang(level, *INCLUDES), "-S", "-emit-llvm", str(source)]
    key = [version_of(command[0]), *(word for word in command if word != f"-I{HERE}")]
    return cached("program.ll", key, lambda output: run(*command, "-o", output))


def llc_agrees(module: Path, outcome: Outcome) -> bool:
    """llc's AVR code is often wrong, so it casts doubt on avr-gcc's result only by giving the very same as ours."""
    assembly = module.with_name("by-llc.s")
    try:
        run("llc-22", "-mcpu=atmega328p", module, "-o", assembly)
        return AVR.execute(AVR.link(assembly, output=assembly.with_suffix("")), timeout=5) == outcome
    except CommandFailed:
        return False


def check(machine: Machine, seed: int, folder: Path) -> tuple[str, str]:
    """The verdict on one program, and the reason for a failure. Its files are left in `folder`."""
    origin = sample(seed, machine)
    if not (origin / "expected").exists():
        return (origin / "verdict").read_text(encoding="ascii"), ""
    expected = Outcome(0, (origin / "expected").read_text(encoding="ascii"))
    level = LEVELS[seed % len(LEVELS)]
    folder.mkdir(parents=True, exist_ok=True)
    source = Path(shutil.copy(origin / "program.c", folder))
    module = Path(shutil.copy(ir_of(machine, origin / "program.c", level), folder))
    modules = [module, *([] if machine.hosted else machine.support_library())]
    try:
        outcomes = [machine.simulate(*modules), *([machine.judge(*modules, folder=folder)] if machine.judged else [])]
    except CommandFailed as failure:
        return TOO_LARGE if machine.small and OUT_OF_MEMORY.search(str(failure)) else FAILS, str(failure)
    # A small machine's judge has more memory than the chip, which is what our simulator has.
    wrong = [outcome for outcome in outcomes
             if outcome != expected and not (machine.small and OUT_OF_MEMORY.search(outcome.errors))]
    if not wrong:
        return AGREES, ""
    # csmith takes the addresses of packed members, and only some machines forgive that.
    if "is misaligned" in wrong[0].errors and "misaligned address" in run_on_host(
            source, folder / "sanitized", "gcc", "-fsanitize=alignment").errors:
        return MISALIGNED, ""
    if (llc_agrees(module, wrong[0]) if machine == AVR
            else run_on_host(source, folder / "by-clang", "clang-22", level) != expected):
        return DISPUTED, ""
    return FAILS, f"{level}: {wrong[0].command}\ngave {wrong[0].output!r}, not {expected.output!r}\n{wrong[0].errors}"


def compare(machine: Machine, count: int, first_seed: int, folder: Path) -> Counter[str]:
    """Goes through the seeds until `count` programs have agreed or failed. Only the failures' files are kept."""
    verdicts: Counter[str] = Counter()
    seed = first_seed
    while verdicts[AGREES] + verdicts[FAILS] < count:
        verdict, reason = check(machine, seed, folder / str(seed))
        verdicts[verdict] += 1
        if verdict == FAILS:
            print(f"{machine.name}, seed {seed}, in {folder / str(seed)}\n{reason[:1500]}", flush=True)
        else:
            shutil.rmtree(folder / str(seed), ignore_errors=True)
        seed += 1
    return verdicts


def main() -> int:
    machines = {machine.name: machine for machine in csmith_machines()}
    parser = argparse.ArgumentParser(prog="./dev csmith", description=__doc__)
    parser.add_argument("machine", choices=machines)
    parser.add_argument("count", type=int)
    parser.add_argument("--first-seed", type=int, default=1)
    options = parser.parse_args()
    machine = machines[options.machine]
    verdicts = compare(machine, options.count, options.first_seed, BUILD / "csmith" / machine.name)
    print(f"{machine.name}, seeds {options.first_seed} to {options.first_seed + verdicts.total() - 1}:",
          ", ".join(f"{verdicts[verdict]} {verdict}"
                    for verdict in (AGREES, FAILS, TRIVIAL, ENDLESS, DISPUTED, MISALIGNED, TOO_LARGE)))
    return 1 if verdicts[FAILS] else 0


if __name__ == "__main__":
    sys.exit(main())
