"""Changes one effect or encoding in a description, and checks that the mutant's hardware test names the instruction.

The processor is the simulator of the unchanged description, running the mutant's image. disagreements.c decides whether
an edit really alters behaviour, and of which instructions.
"""

import argparse
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from harness import BUILD, ROOT, Outcome, attempt, built, run
from harness.commands import OutOfTime
from harness.generators import build_with_runtime, configuration, sanitizer_flags
from mutants.edits import Edit, changed_names, changed_words, text_of, tokens_of

NAMED, MISSED, UNTESTED, UNSTARTABLE = (
    "named", "MISSED", "set aside: change only instructions that the test lists as not tested",
    "set aside: break even a program that only prints, with its start-up code")
HERE = Path(__file__).parent
BATCH = 400  # as in disagreements.c
TUTORIAL = ROOT / "docs/tutorial/wren.td"
DESCRIPTIONS = [TUTORIAL, *(ROOT / "descriptions" / name / f"{name}.td"
                            for name in ("riscv32", "mips", "cortex_m0", "msp430", "avr", "mos6502", "dcpu16"))]
# A statement that has effects or bits, and is no rule.
STATEMENT = re.compile(r"[^;{}]*(?:\{[^;{}]*\}[^;{}]*)*[;{]")
WANTED = re.compile(r"\(set |\(store |\(br|\$[a-z]|\b0[bx][0-9a-f]+\b")
UNWANTED = re.compile(r"Pat<|Expansion<|Pseudo|Device|Region|Constraint<|Modifier<|Processor|Immediate<|Transform<|Gdb")
GREETING = """declare i16 @putchar(i16)
              define i16 @main() { call i16 @putchar(i16 111)
                                   call i16 @putchar(i16 107)
                                   ret i16 0 }"""


def tdc(description: Path, *words: str | Path) -> Outcome:
    return attempt(built("tdc"), description, *words)


def folders_of(description: Path) -> list[Path]:
    others = set(re.findall(r'include "\.\./(\w+)/', text_of(description)))
    return [description.parent, *(description.parents[1] / name for name in sorted(others))]


# ---- Edits ----

def flipped_bits(file: Path) -> Iterator[tuple[re.Match[str], list[str]]]:
    starts = {token.start() for token in tokens_of(file)}
    for found in re.finditer(r"\b0b([01]+)\b|\b0x([0-9a-f]+)\b", text_of(file)):
        digits, base, width, letter = (found[1], 2, 1, "b") if found[1] else (found[2], 16, 4, "x")
        if found.start() in starts:
            yield found, [f"0{letter}{int(digits, base) ^ 1 << bit:0{len(digits)}{letter}}"
                          for bit in range(width * len(digits))]


def changed_constants(file: Path) -> Iterator[tuple[re.Match[str], list[str]]]:
    text = text_of(file)
    for token in tokens_of(file):
        if token[0].isdigit() and not text[token.end()].isalpha():
            yield token, [str(int(token[0]) + 1), str(max(int(token[0]) - 1, 0) or 2)]


def changed_operands(file: Path) -> Iterator[tuple[re.Match[str], list[str]]]:
    """An operand for another, or a flag for another."""
    for token, others in changed_names(file):
        if re.fullmatch(r"\$\w+|[CZNVSH]F?", token[0]) and text_of(file)[token.start() - 1] != ":":
            yield token, [other for other in others if other[0] == "$" or len(other) == len(token[0])]


KINDS = [changed_words, changed_words, changed_operands, changed_constants, flipped_bits, flipped_bits]


@cache
def choices_of(kind: int, description: Path) -> list[tuple[Path, re.Match[str], list[str]]]:
    choices = []
    for file in sorted(file for folder in folders_of(description) for file in folder.glob("*.td")):
        spans = [found.span() for found in STATEMENT.finditer(text_of(file))
                 if WANTED.search(found[0]) and not UNWANTED.search(found[0])]
        choices += [(file, found, others) for found, others in KINDS[kind](file)
                    if others and any(start <= found.start() < end for start, end in spans)]
    return choices


def edit_for(random: Random, description: Path) -> Edit:
    file, found, others = random.choice(choices_of(random.randrange(len(KINDS)), description))
    return Edit(file, found.start(), found.end(), random.choice(others))


# ---- Whether it alters behaviour ----

@dataclass(frozen=True)
class Original:
    objects: list[Path]  # of disagreements.c, with these tables
    tables: str
    samples: str
    untested: set[str]
    titles: dict[str, str]  # what the test calls each instruction


def compile_object(source: Path, output: Path, *flags: str) -> Path:
    includes = [f"-I{folder}" for folder in configuration()["includes"].split(";")]
    run(configuration()["compiler"], *sanitizer_flags(), *includes, *flags, "-c", source, "-o", output)
    return output


def tables_in(folder: Path) -> str:
    return re.sub(r"//.*", "", (folder / "gen/machine.c").read_text(encoding="utf-8"))


def with_near_label(line: str, number: int) -> str:
    """The sampler's distances go to the ends of their ranges, where there may be no memory."""
    found = re.search(r"\.([+-])(\d+)$", line)
    if not found:
        return line
    return f"{line[:found.start()]}sample{number}{found[1] if number > 7 else '+'}{4 + int(found[2]) % 27 * 4}\n"


@cache
def original_of(description: Path, work: Path) -> Original:
    folder = work / description.stem
    run(built("tdc"), description, "-o", f"{folder}/gen/")
    tables = compile_object(folder / "gen/machine.c", folder / "tables.o",
                            f"-D{description.stem}_machine=original_machine")
    sampler = build_with_runtime(HERE.parent / "images/sample_instructions.c", tables, "-DCG_MACHINE=original_machine",
                                 output=folder / "sampler")
    lines = run(sampler, "4", "named").splitlines(keepends=True)
    # With thousands of variants, each instruction has lines enough.
    lines = lines[::3] if len(lines) > 2000 else lines
    samples = "".join(with_near_label(line, number % BATCH) for number, line in enumerate(lines))
    notes = tdc(description, "--cg", "--write-hardware-test", "-o", folder / "test.s").errors
    untested = set(" ".join(re.findall(r"^not tested, as [^:]*:(.*(?:\n .*)*)", notes, re.M)).split())
    titles = {name: word if name.startswith("anonymous_") else name.split(".")[0]
              for name, word in re.findall(r"^(.*?)\t(\S+)", samples, re.M)}
    return Original([compile_object(HERE / "disagreements.c", folder / "main.o", "-O1"), tables], tables_in(folder),
                    samples, untested, titles)


def altered_by(mutant: Path, original: Original, folder: Path) -> set[str]:
    """The names of variants. There are none if tdc or the mutant's assembler refuses it, or it cannot be run."""
    if tdc(mutant, "-o", f"{folder}/gen/").status or tables_in(folder) == original.tables:
        return set()
    tables = compile_object(folder / "gen/machine.c", folder / "tables.o", f"-D{mutant.stem}_machine=mutant_machine")
    program = build_with_runtime(tables, *original.objects,
                                 output=folder / "disagreements")
    try:
        outcome = attempt(program, stdin=original.samples, timeout=15)
    except OutOfTime:  # as when a random count goes to the host's `write`
        return set()
    return set() if outcome.status else set(outcome.output.split())


# ---- Whether the test names it ----

def on_processor(description: Path, mutant: Path, *words: str | Path, steps: int = 20_000_000) -> Outcome | None:
    """None if the mutant makes no image."""
    image = mutant.with_name("image.elf")
    if tdc(mutant, "--cg", "-w", description.with_name("start.s"), *words, "--image", "-o", image).status:
        return None
    return tdc(description, "--cg", image, "--run", f"--step-limit={steps}")


def names_in(output: str) -> set[str]:
    """Those that fail, and the one that was being tested if the output breaks off."""
    last = output.split()[-1:] if output[-1:].strip() else []
    return {*re.findall(r"(?<!\S)(\S+) FAILED$", output, re.M), *last}


@dataclass(frozen=True)
class Fate:
    kind: str
    edit: Edit
    details: str


def judge(description: Path, edit: Edit, work: Path, folder: Path) -> Fate | None:
    """None if the edit alters nothing, or leaves no compiler that can write the test."""
    original = original_of(description, work)
    for source in folders_of(description):
        shutil.copytree(source, folder / source.name, dirs_exist_ok=True)
    (folder / edit.file.parent.name / edit.file.name).write_text(edit.apply(), encoding="utf-8")
    mutant = folder / description.parent.name / description.name
    altered = altered_by(mutant, original, folder)
    titles = {original.titles[name] for name in altered}
    if all({name, original.titles[name]} & original.untested for name in altered):
        return Fate(UNTESTED, edit, "") if altered else None
    (folder / "greeting.ll").write_text(GREETING, encoding="utf-8")
    greeting = on_processor(description, mutant, folder / "greeting.ll", steps=100_000)
    if greeting != Outcome(0, "ok"):
        return Fate(UNSTARTABLE, edit, "") if greeting else None
    outcome = on_processor(description, mutant, "--write-hardware-test")
    if not outcome:
        return None
    is_named = titles & names_in(outcome.output)
    details = f"It alters {' '.join(sorted(titles))}. The test ends with {outcome.output[-100:]!r}.\n{outcome.errors}"
    return Fate(NAMED if is_named else MISSED, edit, details)


def fates_of(seed: int, work: Path) -> list[Fate]:
    """Tries the edits of that seed until one alters what a test can show. The machines take turns."""
    description, random, folder = DESCRIPTIONS[seed % len(DESCRIPTIONS)], Random(seed), work / str(seed)
    fates: list[Fate] = []
    while not fates or fates[-1].kind not in (NAMED, MISSED):
        fates += filter(None, [judge(description, edit_for(random, description), work, folder)])
    if fates[-1].kind == NAMED:
        shutil.rmtree(folder)
    return fates


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev hardware-mutants", description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    seeds, work = range(options.first_seed, options.first_seed + options.count), BUILD / "hardware-mutants"
    for seed in seeds[:len(DESCRIPTIONS)]:
        original_of(DESCRIPTIONS[seed % len(DESCRIPTIONS)], work)
    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for seed, fates in zip(seeds, pool.map(lambda seed: fates_of(seed, work), seeds)):
            counts.update(fate.kind for fate in fates)
            if fates[-1].kind == MISSED:
                print(f"{MISSED} seed {seed}, {fates[-1].edit}\n{fates[-1].details.strip()}\n", flush=True)
    for kind in NAMED, MISSED, UNTESTED, UNSTARTABLE:
        print(f"{counts[kind]:6} {kind}")
    return int(counts[NAMED] < 0.95 * (counts[NAMED] + counts[MISSED]))


if __name__ == "__main__":
    sys.exit(main())
