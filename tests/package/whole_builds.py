"""Users' builds from nothing, which take minutes: `./dev packages` runs them. FetchContent gets the last commit."""

import os
import re

from harness import BUILD, ROOT, built, run
from harness.generators import files_in
from package.users import DEMO_OUTPUT, EXAMPLE, UserCase, example_in_manual

# A user's build must not even look for what only our tests need.
WITHOUT_TEST_TOOLS = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("PkgConfig", "Python3", "LLVM")]


class WholeBuilds(UserCase):
    def unpack(self, kind: str) -> str:
        """Makes a package, and gives the option that finds it."""
        packages, prefix = self.folder / "packages", self.folder / "unpacked"
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", kind, "-B", packages, cwd=self.folder)
        (package,) = packages.glob("tdc*")
        if kind == "DEB":
            self.assertIn("libc6", run("dpkg-deb", "--field", package, "Depends"))
            run("dpkg-deb", "--extract", package, prefix)
        else:
            prefix.mkdir()
            run("tar", "-xf", package, "-C", prefix)
        (prefix,) = prefix.iterdir()
        self.assertEqual(files_in(prefix / "share/tdc/descriptions"), files_in(ROOT / "descriptions"))
        self.assertEqual(run("sh", "-c", 'groff -man -ww -z "$0" 2>&1', prefix / "share/man/man1/tdc.1"), "")
        return f"-DCMAKE_PREFIX_PATH={prefix}"

    def check_fetched(self, generator: str) -> None:
        commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
        preamble = re.sub(r"GIT_REPOSITORY \S+ GIT_TAG \w+", f'GIT_REPOSITORY "{ROOT.as_uri()}" GIT_TAG {commit}',
                          example_in_manual("cmake", "FetchContent_Declare"))
        self.check_project(preamble, generator, *WITHOUT_TEST_TOOLS)
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.build / "CMakeCache.txt").read_text(encoding="utf-8"))

    def test_deb_with_make(self) -> None:
        self.check_project("find_package(tdc REQUIRED)", "Unix Makefiles", self.unpack("DEB"), *WITHOUT_TEST_TOOLS)

    def test_tgz_with_ninja_and_the_example_under_thread_sanitizer(self) -> None:
        self.configure(EXAMPLE, "Ninja", self.unpack("TGZ"), "-DCMAKE_C_FLAGS=-fsanitize=thread", *WITHOUT_TEST_TOOLS)
        self.steps_of_build()
        self.check_example(self.build / "two_machines")

    def test_git_with_ninja(self) -> None:
        self.check_fetched("Ninja")

    def test_git_with_make(self) -> None:
        self.check_fetched("Unix Makefiles")

    def test_plain_makefile(self) -> None:
        self.write("Makefile", example_in_manual("make", "gen.d"))
        self.write("target.td", 'include "riscv64/riscv64.td"\n')
        run("make", f"-j{os.cpu_count()}", f"TDC='{built('tdc')}' -I '{ROOT}/descriptions'", cwd=self.folder,
            timeout=1500)
        self.assertEqual(run(self.folder / "cg", ROOT / "docs" / "demo.ll", "--run"), DEMO_OUTPUT)

        for name in run("nm", "--extern-only", "--defined-only", "-j", *self.folder.glob("gen/*.o")).split():
            self.assertRegex(name, r"^cg_|^riscv64_machine$|^main$")
