"""How one torture test ends, on one machine at one level."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import ROOT, X86_64, CommandFailed, Machine, attempt, cached, run
from harness.cache import contents_of, in_any_checkout, version_of
from harness.commands import OutOfTime
from torture.reference import DOES_NOT_LINK, PASSES, library_of, undefined_names, verdict_of_clang
from torture.suite import HERE, Test

PASSED, LEFT_ASIDE, REFUSED, WRONG = "passed", "left aside", "refused", "WRONG"

# Most tests take milliseconds. One that is still running gets more time only if it ends when clang builds it.
FIRST_SECONDS, MOST_SECONDS = 3, 300

# For each of the compiler's refusals, words that docs/input.md must have in its list of them.
REFUSALS = {
    r"x86_fp80": "x86_fp80",
    r"inline assembly is not supported": "Inline assembly with instructions",
    r"asm goto": "asm goto",
    r"assembly at file scope": "assembly at file scope",
    r"the intrinsic \S+ is not supported": "Intrinsics not listed above",
    r"is supported only for the current frame": "Intrinsics not listed above",
    r"va_arg of a struct": "`va_arg` of an aggregate",
    r"cannot make an indirect call or jump": "indirect call",
}
OUT_OF_MEMORY = re.compile(r"does not fit in (the machine's )?memory|stack has overflowed|will not fit in region")


@dataclass(frozen=True)
class Verdict:
    kind: str
    reason: str = ""
    details: str = ""


def ir_of(test: Test, machine: Machine, level: str) -> Path | None:
    """None if clang does not compile the test, which is remembered too."""
    command = [*machine.clang(level, *test.flags(machine)), "-S", "-emit-llvm", str(test.source)]

    def make(path: Path) -> None:
        attempt(*command, "-o", path)

    headers = [] if machine.hosted else sorted((HERE / "include").iterdir())
    key = [version_of(command[0]), *map(in_any_checkout, command), *contents_of([test.source, *headers])]
    module = cached("test.ll", key, make)
    return module if module.exists() else None


def failure_of(machine: Machine, module: Path, folder: Path, seconds: int) -> str:
    """What goes wrong with our build of the test, or nothing."""
    try:
        if machine.judged:
            library = [] if machine.hosted else library_of(machine)
            outcome = machine.judge(module, *library, folder=folder, timeout=seconds)
        else:
            outcome = machine.simulate(module, *machine.support_library(), timeout=seconds)
    except OutOfTime:
        raise
    except CommandFailed as failure:
        return str(failure)
    return f"exit status {outcome.status}: {outcome.command}\n{outcome.errors}" if outcome.status else ""


def listed_refusal(failure: str) -> str:
    manual = (ROOT / "docs" / "input.md").read_text(encoding="utf-8")
    listed = " ".join(manual.partition("## What is refused")[2].lower().split())
    return next((words for message, words in REFUSALS.items()
                 if re.search(rf"\.ll:\d+: error: .*{message}", failure) and words.lower() in listed), "")


def missing_names(machine: Machine, failure: str) -> list[str]:
    """The functions that the program needs and nothing defines, as C calls them."""
    linked = [name.removeprefix(machine.symbol_prefix) for name in undefined_names(failure)]
    return linked + re.findall(r"in @(\w+).*the program does not define this function", failure)


@cache
def c_library_names() -> set[str]:
    """What the host's C library defines. A compiler's own routines, such as `__muldc3`, are not among them."""
    libraries = [run("gcc", f"-print-file-name={name}").strip() for name in ("libc.so.6", "libm.so.6")]
    return set(run("nm", "--dynamic", "--defined-only", "--without-symbol-versions", "-j", *libraries).split())


def excuse_from_clang(test: Test, machine: Machine, module: Path, level: str) -> str:
    """Why the test is no fair one for this machine, if clang's own builds show that."""
    verdict = verdict_of_clang(machine, module, level)
    if verdict == PASSES:
        return ""
    on_host = None if machine.hosted else ir_of(test, X86_64, level)
    if on_host and verdict_of_clang(X86_64, on_host, level) == PASSES:
        if verdict == DOES_NOT_LINK:  # the simulator serves more of the C library than the reference has
            return ""
        if machine.small:
            return "it assumes a wider int or more memory: clang's build passes only on a larger machine"
    return "clang's own build of it fails too"


def explain(test: Test, machine: Machine, module: Path, level: str, failure: str) -> Verdict:
    if "internal error" in failure or "Sanitizer" in failure:
        return Verdict(WRONG, "an internal error", failure)
    if words := listed_refusal(failure):
        return Verdict(REFUSED, words, failure)
    if machine.small and OUT_OF_MEMORY.search(failure):
        return Verdict(LEFT_ASIDE, "it needs more memory than the machine has", failure)
    missing = [] if machine.hosted else missing_names(machine, failure)
    if any(name in c_library_names() for name in missing):
        return Verdict(LEFT_ASIDE, "it needs a function of the C library", failure)
    if excuse := excuse_from_clang(test, machine, module, level):
        return Verdict(LEFT_ASIDE, excuse, failure)
    return Verdict(WRONG, "the support library lacks a routine" if missing else "it fails", failure)


def verdict_on(test: Test, machine: Machine, level: str, folder: Path) -> Verdict:
    if machine.small and test.says_it_needs_32_bit_int:
        return Verdict(LEFT_ASIDE, "it says that it needs a wider int")
    module = ir_of(test, machine, level)
    if not module:
        return Verdict(LEFT_ASIDE, "clang does not compile it")
    try:
        failure = failure_of(machine, module, folder, FIRST_SECONDS)
    except OutOfTime as first_try:
        if excuse := excuse_from_clang(test, machine, module, level):
            return Verdict(LEFT_ASIDE, excuse, str(first_try))
        try:
            failure = failure_of(machine, module, folder, MOST_SECONDS)
        except OutOfTime as second_try:
            return Verdict(WRONG, "it does not end", str(second_try))
    return explain(test, machine, module, level, failure) if failure else Verdict(PASSED)
