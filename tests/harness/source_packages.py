"""Debian's source packages, which some benchmarks compile. No test needs them.

apt fetches each once into the cache. It works with lists of its own there, so the machine's settings stay as they are.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness.cache import cached
from harness.commands import Word, run

# A fixed release, so that figures from different machines are about the same programs.
ARCHIVE = ("deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] "
           "http://deb.debian.org/debian bookworm main\n")


def apt_get(state: Path) -> list[Word]:
    settings = {"Dir::Etc::SourceList": state / "sources.list", "Dir::Etc::SourceParts": "-",
                "Dir::State::Lists": state / "lists", "Dir::Cache": state}
    return ["apt-get", *(f"-o{name}={value}" for name, value in settings.items())]


def fetch_lists(state: Path) -> None:
    (state / "lists" / "partial").mkdir(parents=True)
    (state / "sources.list").write_text(ARCHIVE, encoding="ascii")
    run(*apt_get(state), "update", "--error-on=any")


def source_package(name: str, preparation: Sequence[Sequence[str]] = ()) -> Path:
    """The folder of a package's upstream sources, after the commands of `preparation` have run in it."""
    def unpack(folder: Path) -> None:
        folder.mkdir()
        with tempfile.TemporaryDirectory() as downloads:
            run(*apt_get(cached("apt", [ARCHIVE], fetch_lists)), "source", "--download-only", name, cwd=Path(downloads))
            run("tar", "-xf", min(Path(downloads).glob("*.orig.tar.*")), "--strip-components=1", cwd=folder)
        for command in preparation:
            run(*command, cwd=folder)

    return cached(name, [ARCHIVE, repr(preparation)], unpack)
