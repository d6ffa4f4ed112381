"""Keeps what is slow to make and does not depend on tdc, such as clang's IR, in the user's cache folder."""

import fcntl
import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from harness.commands import ROOT, Word, attempt, installed, successful

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tdc"


def version_of(name: Word) -> str:
    """Changes when an installed file is upgraded."""
    status = installed(name).stat()
    return f"{name} {status.st_size} {status.st_mtime_ns}"


def contents_of(files: Iterable[Path]) -> list[str]:
    """For a key: a digest of each file."""
    return [hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else "absent" for path in files]


def entry_for(name: str, key: Iterable[str]) -> Path:
    return CACHE / f"{name}-{hashlib.sha256(chr(0).join(key).encode()).hexdigest()[:20]}"


@contextmanager
def locked(path: Path) -> Iterator[IO[str]]:
    """The file, which is made if need be, for this process alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        yield file


def cached(name: str, key: Iterable[str], make: Callable[[Path], object]) -> Path:
    """The file or folder that `make` writes at the path it is given. `key` holds all that the result depends on."""
    entry = entry_for(name, key)
    result, finished = entry / "contents" / name, entry / "finished"
    with locked(entry / "lock"):
        if not finished.exists():
            shutil.rmtree(result.parent, ignore_errors=True)
            result.parent.mkdir()
            make(result)
            finished.touch()
    return result


def in_any_checkout(word: Word) -> str:
    return str(word).replace(f"{ROOT}/", "")


def compile_cached(name: str, compiler: Sequence[str], sources: Sequence[Path], flags: Sequence[str]) -> Path:
    """What a C compiler makes of `sources`, keyed by the command and by the contents of every file that it read.

    The files that the command read last time are on record, so finding a result starts no process. If a source now
    includes others, then its own contents have changed too: nothing is found, and the record is made anew.
    """
    command: list[Word] = [*compiler, *sources, *flags]
    command_key = [version_of(compiler[0]), *map(in_any_checkout, command)]

    def key(files: Iterable[str]) -> list[str]:
        return [*command_key, *contents_of(ROOT / file for file in files)]

    with locked(entry_for(f"{name}-read", command_key)) as record:
        known = key(record.read().splitlines())
        if (entry_for(name, known) / "finished").exists():
            return entry_for(name, known) / "contents" / name
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            output = Path(folder, name)
            listing = successful(attempt(*command, "-H", "-o", output, timeout=900)).errors
            read = [*sources, *re.findall(r"^\.+ (.*)", listing, re.MULTILINE)]
            files = sorted({in_any_checkout(Path(file).resolve()) for file in read})
            record.truncate(0)
            record.write("\n".join(files))
            return cached(name, key(files), output.rename)
