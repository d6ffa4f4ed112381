"""Finding and running programs. One that is missing is an error, never a reason to skip a test."""

import os
import resource
import shlex
import shutil
import signal
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TDC_BUILD", ROOT / "build")).resolve()

# Set by `./dev test --all`: run every combination, and also use the judges that must first be built from source.
TEST_ALL = os.environ.get("TDC_TEST_ALL") == "1"

Word = str | Path

# A time limit counts processor time, so that a busy machine fails no test. A command may wait this much longer.
SECONDS_OF_WAITING = 600

# The sanitizers exit with 1 by default, which would pass for "the input is wrong". A small quarantine lets freed
# pages be used again, which saves a sixth of the time.
SANITIZER_OPTIONS = {"ASAN_OPTIONS": "exitcode=99:quarantine_size_mb=16",
                     "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1"}


@dataclass(frozen=True)
class Outcome:
    """What a program did. Two outcomes are equal if their status and standard output are."""

    status: int
    output: str
    errors: str = field(default="", compare=False)
    command: str = field(default="", compare=False)


class CommandFailed(AssertionError):
    pass


class OutOfTime(CommandFailed):
    pass


def built(name: str) -> Path:
    """A program of the build under test, such as "tdc" or "cg-riscv64"."""
    path = BUILD / "bin" / name
    if not path.exists():
        raise CommandFailed(f"{path} is not built: ./dev test builds it")
    return path


def installed(name: Word) -> Path:
    """A program on the PATH, or a file given by its absolute path."""
    path = Path(shutil.which(name) or name)
    if not (path.is_absolute() and path.exists()):
        raise CommandFailed(f"{name} is not installed: ./dev test installs what the tests need")
    return path


def attempt(*words: Word, stdin: str = "", cwd: Path | None = None, timeout: int = 300) -> Outcome:
    """Runs a command that may fail."""
    command = shlex.join(map(str, words))
    with subprocess.Popen([installed(words[0]), *words[1:]], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, cwd=cwd, env=SANITIZER_OPTIONS | dict(os.environ)) as process:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (timeout, resource.getrlimit(resource.RLIMIT_CPU)[1]))
        try:
            streams = process.communicate(stdin.encode(), timeout + SECONDS_OF_WAITING)
        except subprocess.TimeoutExpired:
            process.kill()
            raise CommandFailed(f"still waiting after {timeout + SECONDS_OF_WAITING} s: {command}") from None
    if process.returncode == -signal.SIGXCPU:
        raise OutOfTime(f"not finished after {timeout} s: {command}")
    output, errors = (stream.decode(errors="backslashreplace") for stream in streams)
    return Outcome(process.returncode, output, errors, command)


def successful(outcome: Outcome) -> Outcome:
    if outcome.status != 0:
        raise CommandFailed(f"exit status {outcome.status}: {outcome.command}\n"
                            f"{(outcome.errors or outcome.output)[-3000:]}")
    return outcome


def run(*words: Word, stdin: str = "", cwd: Path | None = None, timeout: int = 300) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    return successful(attempt(*words, stdin=stdin, cwd=cwd, timeout=timeout)).output
