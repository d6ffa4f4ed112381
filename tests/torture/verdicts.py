"""How one torture test ends, on one machine at one level."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import AVR, ROOT, X86_64, CommandFailed, Machine, attempt, cached, run
from harness.cache import contents_of, in_any_checkout, version_of
from harness.commands import OutOfTime
from harness.machines import OUT_OF_MEMORY
from torture.reference import (CLANG_SECONDS, DOES_NOT_LINK, FAILS, PASSES, SECONDS, TOO_SLOW, library_of,
                               sanitizer_objects, undefined_names, verdict_of_avr_gcc, verdict_of_clang)
from torture.suite import HERE, UNDEFINED, UNDEFINED_ON, Test

PASSED, LEFT_ASIDE, REFUSED, WRONG = "passed", "left aside", "refused", "WRONG"

# Most tests take milliseconds. One that is still running gets more time only if it ends when clang builds it.
FIRST_SECONDS, MOST_SECONDS = 3, 300

NO_MEMORY = 77  # the exit status from checked_heap.c
# Our simulator stops at undefined behaviour that a processor forgives. Each such fault has a sanitizer that finds it.
SANITIZERS = {"poison|unreachable|sim: unknown": "memory", "is misaligned": "alignment",
              "in no object|wild address": "address"}


@dataclass(frozen=True)
class Verdict:
    kind: str
    reason: str = ""
    details: str = ""


def ir_of(test: Test, machine: Machine, level: str) -> Path | None:
    """None if clang does not compile the test, which is remembered too."""
    command = [*machine.clang(level, *test.flags(machine)), "-S", "-emit-llvm", str(test.source)]

    def make(path: Path) -> None:
        with suppress(OutOfTime):  # clang takes minutes over a few tests
            attempt(*command, "-o", path, timeout=CLANG_SECONDS)

    headers = [] if machine.hosted else sorted((HERE / "include").iterdir())
    key = [version_of(command[0]), *map(in_any_checkout, command), *contents_of([test.source, *headers])]
    module = cached("test.ll", key, make)
    return module if module.exists() else None


def failure_of(machine: Machine, modules: list[Path], folder: Path, seconds: int) -> str:
    """What goes wrong with our build of the test, or nothing."""
    try:
        if machine.judged:
            library = [] if machine.hosted else library_of(machine)
            outcome = machine.judge(*modules, *library, folder=folder, timeout=seconds)
        else:
            outcome = machine.simulate(*modules, *machine.support_library(), timeout=seconds)
    except OutOfTime:
        raise
    except CommandFailed as failure:
        return str(failure)
    return f"exit status {outcome.status}: {outcome.command}\n{outcome.errors}" if outcome.status else ""


def exhausts_the_heap(machine: Machine, module: Path, folder: Path) -> bool:
    """Few tests look at what malloc returns, so this runs the test again with a malloc that does."""
    text, calls = re.subn(r"@([mc]alloc)\(", r"@checked_\1(", module.read_text(encoding="utf-8"))
    if not calls:
        return False
    folder.mkdir(parents=True, exist_ok=True)
    checked = folder / "checked.ll"
    checked.write_text(text, encoding="utf-8")
    modules = [checked, machine.ir(HERE / "checked_heap.c", "-O2")]
    return failure_of(machine, modules, folder / "checked", MOST_SECONDS).startswith(f"exit status {NO_MEMORY}:")


@cache
def listed_refusals() -> dict[str, str]:
    """The messages and limits that docs/input.md lists, each with an expression that finds it."""
    manual = (ROOT / "docs" / "input.md").read_text(encoding="utf-8")

    def rows(heading: str) -> list[tuple[str, str]]:
        section = manual.partition(f"## {heading}\n")[2].partition("\n## ")[0]
        return re.findall(r"^\| (.*) \| (.*) \|$", section, re.MULTILINE)[1:]

    refusals = {what: rf"the limit is {re.escape(most.replace(',', ''))}\b" for what, most in rows("Limits")}
    for what, quoted in rows("What is refused"):
        names = "|".join(map(re.escape, re.findall(r"`(.*?)`", what)))
        message = quoted.strip("`")
        refusals[message] = re.sub(r"NAME|REASON", ".+", re.escape(message)).replace("TYPE", f"({names}).*")
    return refusals


def listed_refusal(failure: str) -> str:
    return next((name for name, pattern in listed_refusals().items()
                 if re.search(rf"\.ll:\d+: error: .*{pattern}", failure)), "")


def missing_names(machine: Machine, failure: str) -> list[str]:
    """The functions that the program needs and nothing defines, as C calls them."""
    linked = [name.removeprefix(machine.symbol_prefix) for name in undefined_names(failure)]
    return linked + re.findall(r"in @(\w+).*the program does not define this function", failure)


@cache
def c_library_names() -> set[str]:
    """What the host's C library defines. A compiler's own routines, such as `__muldc3`, are not among them."""
    libraries = [run("gcc", f"-print-file-name={name}").strip() for name in ("libc.so.6", "libm.so.6")]
    return set(run("nm", "--dynamic", "--defined-only", "--without-symbol-versions", "-j", *libraries).split())


def excuse_from_avr_gcc(test: Test, level: str) -> str:
    """The host stands in for clang's AVR back end, to show what the front end makes of the test."""
    verdict = verdict_of_avr_gcc(test, level)
    if verdict == TOO_SLOW:
        return f"avr-gcc's build of it does not end in {SECONDS} s"
    if verdict == FAILS:
        return "avr-gcc's build of it fails too"
    on_host = ir_of(test, X86_64, level)
    fails_on_host = on_host and verdict_of_clang(X86_64, on_host, level) != PASSES
    return "clang's own build of it for the host fails too" if fails_on_host else ""


def excuse_from_peer(test: Test, machine: Machine, module: Path, level: str) -> str:
    """Why the test is no fair one for this machine, if another compiler's builds show that."""
    if machine == AVR:
        return excuse_from_avr_gcc(test, level)
    verdict = verdict_of_clang(machine, module, level)
    if verdict == PASSES:
        return ""
    if verdict == TOO_SLOW:
        return f"clang's own build of it does not end in {SECONDS} s"
    on_host = None if machine.hosted else ir_of(test, X86_64, level)
    if on_host and verdict_of_clang(X86_64, on_host, level) == PASSES:
        if verdict == DOES_NOT_LINK:  # the simulator serves more of the C library than the reference has
            return ""
        if machine.small:
            return "clang's own build of it fails too, but passes with a wider int and more memory"
    return "clang's own build of it fails too"


def shifts_too_far(test: Test, machine: Machine) -> bool:
    """As in `1 << 24` with an int of 16 bits, of which clang makes poison."""
    command = [word for word in machine.clang(*test.flags(machine), "-Wshift-count-overflow") if word != "-w"]
    return "[-Wshift-count-overflow]" in attempt(*command, "-fsyntax-only", test.source).errors


def fetches_a_struct(test: Test, machine: Machine) -> bool:
    tree = attempt(*machine.clang(*test.flags(machine)), "-fsyntax-only", "-Xclang", "-ast-dump", test.source).output
    return bool(re.search(r"VAArgExpr.*'(struct|union) [^*']*'", tree))


def explain(test: Test, machine: Machine, module: Path, level: str, failure: str, folder: Path) -> Verdict:
    if re.search(r"internal error|Sanitizer|^exit status -\d+: .*/bin/cg-", failure):
        return Verdict(WRONG, "an internal error", failure)
    if machine.small and (OUT_OF_MEMORY.search(failure) or exhausts_the_heap(machine, module, folder)):
        return Verdict(LEFT_ASIDE, "it needs more memory than the machine has", failure)
    if words := listed_refusal(failure):
        return Verdict(REFUSED, words, failure)
    missing = [] if machine.hosted else missing_names(machine, failure)
    if any(name in c_library_names() for name in missing):
        return Verdict(LEFT_ASIDE, "it needs a function of the C library", failure)
    if machine.small and shifts_too_far(test, machine):
        return Verdict(LEFT_ASIDE, "it needs a wider int", failure)
    if machine == AVR and fetches_a_struct(test, machine):
        return Verdict(LEFT_ASIDE, "clang's va_arg of a struct disagrees with its callers", failure)
    if excuse := excuse_from_peer(test, machine, module, level):
        return Verdict(LEFT_ASIDE, excuse, failure)
    if any(re.search(fault, failure) and sanitizer_objects(test, name) for fault, name in SANITIZERS.items()):
        return Verdict(LEFT_ASIDE, "it has undefined behaviour, which a sanitizer reports too", failure)
    return Verdict(WRONG, "the support library lacks a routine" if missing else "it fails", failure)


def verdict_on(test: Test, machine: Machine, level: str, folder: Path) -> Verdict:
    if machine.small and test.needs_32_bit_int:
        return Verdict(LEFT_ASIDE, "it needs a wider int")
    if test.name in UNDEFINED or (machine.name, test.name) in UNDEFINED_ON:
        return Verdict(LEFT_ASIDE, "it has undefined behaviour, which matters on this machine")
    module = ir_of(test, machine, level)
    if not module:
        return Verdict(LEFT_ASIDE, "clang does not compile it")
    try:
        failure = failure_of(machine, [module], folder, FIRST_SECONDS)
    except OutOfTime as first_try:
        if excuse := excuse_from_peer(test, machine, module, level):
            return Verdict(LEFT_ASIDE, excuse, str(first_try))
        try:
            failure = failure_of(machine, [module], folder, MOST_SECONDS)
        except OutOfTime as second_try:
            return Verdict(WRONG, "it does not end", str(second_try))
    return explain(test, machine, module, level, failure, folder) if failure else Verdict(PASSED)
