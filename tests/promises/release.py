"""The files of the release, commit 8ab6e3c, that users build on. docs/testing.md says how the archive was made."""

import tarfile
from functools import cache
from pathlib import Path

from harness import CommandFailed, cached, run
from harness.cache import contents_of

ARCHIVE = Path(__file__).with_name("release.tar.xz")
COMMIT = "8ab6e3c"


@cache
def released() -> Path:
    """A folder laid out as the repository was. It lies in the cache, so write nothing in it."""
    with tarfile.open(ARCHIVE) as archive:
        if not (archive.pax_headers or {}).get("comment", "").startswith(COMMIT):
            raise CommandFailed(f"{ARCHIVE} is not what git archive made of {COMMIT}")

    def unpack(folder: Path) -> None:
        folder.mkdir()
        run("tar", "-xf", ARCHIVE, cwd=folder)

    return cached("release", contents_of([ARCHIVE]), unpack)


def released_description(machine: str) -> Path:
    return released() / "descriptions" / machine / f"{machine}.td"
