"""The installed package and the embedding example. They borrow this build's runtime, which takes long to compile;
whole_builds.py borrows nothing."""

import re

from harness import BUILD, ROOT, attempt, built, for_each, run
from harness.generators import configuration, sanitizer_flags
from package.users import EXAMPLE, GENERATORS, UserCase, borrowed_runtime, example_in_manual


class Installed(UserCase):
    @for_each(GENERATORS)
    def test_find_package(self, generator):
        preamble = f"find_package(tdc 0.1 REQUIRED)\n{borrowed_runtime()}"
        self.check_project(preamble, generator, f"-DCMAKE_PREFIX_PATH={self.install()}",
                           f"-DCMAKE_C_COMPILER={configuration()['compiler']}")

    def test_the_man_page_has_every_option(self):
        page = (self.install() / "share/man/man1/tdc.1").read_text().replace("\\-", "-")
        options = re.findall(r"^  (--?[\w-]+?)(?:NAME)?[ ,\[\n]", run(built("tdc"), "--help"), re.M)
        self.assertGreater(len(options), 14)
        for option in options:
            self.assertRegex(page, rf"(?m)^\.TP\n\.B.* {option}(?!\w)")

    def test_the_makefile_rule(self):
        self.write("Makefile", example_in_manual("make", "gen.d"))
        self.write("target.td", 'include "riscv64/riscv64.td"\ninclude "odd $1 #2/a part.td"\n')
        part = "odd $1 #2/a part.td"
        self.write(part, "")

        def commands():
            # Compiling the whole folder is left to whole_builds.py.
            log = run("make", f"TDC='{built('tdc')}' -I '{ROOT}/descriptions'", "gen/machine.o", "gen/main.o",
                      cwd=self.folder)
            return re.findall(r"-o (gen/\S*)", log)

        self.assertEqual(commands(), ["gen/", "gen/machine.o", "gen/main.o"])
        self.assertEqual(commands(), [])
        self.edit(part, "// Changes no table.")
        self.assertEqual(commands(), ["gen/"])
        self.assertEqual(commands(), [])
        self.edit(part, 'def HasExtra : Feature<"extra">;')
        self.assertEqual(commands(), ["gen/", "gen/machine.o"])
        (self.folder / part).unlink()
        self.assertIn("a part.td", attempt("make", f"TDC='{built('tdc')}' -I '{ROOT}/descriptions'",
                                           cwd=self.folder).errors)
        self.edit("target.td", 'include "riscv64/riscv64.td"\n')
        self.assertEqual(commands(), ["gen/", "gen/machine.o"])

    def test_embedding_leaks_nothing(self):
        run(configuration()["compiler"], "-std=c11", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-pthread",
            *(sanitizer_flags() or ["-fsanitize=leak"]), "-I", BUILD / "tdc-generated", EXAMPLE / "two_machines.c",
            BUILD / "libriscv64.a", BUILD / "libx86_64.a", configuration()["runtime"], "-lm", "-o",
            self.folder / "example")
        self.check_example(self.folder / "example")
