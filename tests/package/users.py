"""What the tests of the build step share: a user's project, in a folder far from the checkout."""

import os
import re
import shutil
import tempfile
import time
from pathlib import Path

from harness import BUILD, ROOT, RISCV64, X86_64, TestCase, attempt, run
from harness.generators import configuration, sanitizer_flags

DEMO_OUTPUT = "Below 1000, 871 takes longest to reach 1: 178 steps.\n"
EXAMPLE = ROOT / "docs" / "embedding"
GENERATORS = ["Ninja", "Unix Makefiles"]

PROJECT = """cmake_minimum_required(VERSION 3.20)
project(user C)
{preamble}
tdc_add_backend(mine "my machine/mine.td" DRIVER mine-cg INCLUDE_DIRECTORIES "more parts" DEFINES EXTRA OPTIONS -Werror)
"""
DESCRIPTION = 'include "riscv64/riscv64.td"\n#ifdef EXTRA\ninclude "the syntax.td"\n#endif\n'


def example_in_manual(language: str, marker: str) -> str:
    """The one block of docs/building.md that holds `marker`."""
    manual = (ROOT / "docs" / "building.md").read_text(encoding="utf-8")
    blocks: list[str] = re.findall(rf"^```{language}\n(.*?)^```", manual, flags=re.MULTILINE | re.DOTALL)
    (block,) = (block for block in blocks if marker in block)
    return block


def borrowed_runtime() -> str:
    """CMake code that gives a user's project this build's runtime, which takes long to compile."""
    libraries = " ".join([f'"{configuration()["runtime"]}"', "m", *sanitizer_flags()])
    return f"add_library(tdc_runtime INTERFACE)\ntarget_link_libraries(tdc_runtime INTERFACE {libraries})\n"


class UserCase(TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tdc user "))
        self.addCleanup(shutil.rmtree, self.folder)
        self.build = self.folder / "the build"

    def install(self) -> Path:
        """The prefix is moved afterwards, so nothing in it can depend on its place."""
        run("cmake", "--install", BUILD, "--prefix", self.folder / "staged")
        return (self.folder / "staged").rename(self.folder / "the prefix")

    def edit(self, name: str, text: str) -> None:
        time.sleep(0.02)  # file times advance in ticks
        self.write(name, text)

    def configure(self, source: Path, generator: str, *options: str) -> None:
        run("cmake", "-S", source, "-B", self.build, "-G", generator, *options)

    def steps_of_build(self) -> list[str]:
        log = run("cmake", "--build", self.build, "--parallel", str(os.cpu_count()), timeout=1500)
        return re.findall(r"\] (Generating|Building|Linking) ", log)

    def check_project(self, preamble: str, generator: str, *options: str) -> None:
        """Builds a back end, and then follows a user who edits its description."""
        self.write("source/CMakeLists.txt", PROJECT.format(preamble=preamble))
        self.write("source/my machine/mine.td", DESCRIPTION)
        part = "source/more parts/the syntax.td"
        header = 'defvar first_line = "# {}";\n'.format
        self.write(part, "")
        self.configure(self.folder / "source", generator, *options)
        self.steps_of_build()
        cg, demo = self.build / "mine-cg", ROOT / "docs" / "demo.ll"
        self.assertEqual(run(cg, demo, "--run"), DEMO_OUTPUT)
        self.assertEqual(self.steps_of_build(), [])

        self.edit(part, header("changes no table"))
        self.assertEqual(self.steps_of_build(), ["Generating"])
        self.assertEqual(self.steps_of_build(), [])

        self.edit(part, "def : Absent;")
        self.assertNotEqual(attempt("cmake", "--build", self.build).status, 0)
        self.assertNotEqual(attempt("cmake", "--build", self.build).status, 0)

        self.edit(part, 'def HasExtra : Feature<"extra">;')
        self.assertEqual(self.steps_of_build().count("Building"), 1)
        self.assertEqual(run(cg, demo, "--features=+extra", "--run"), DEMO_OUTPUT)

        self.edit("source/my machine/mine.td", DESCRIPTION.splitlines()[0])
        (self.folder / part).unlink()
        self.steps_of_build()
        self.assertEqual(attempt(cg, demo, "--features=+extra").status, 2)

    def check_example(self, program: Path) -> None:
        outcome = attempt(program)
        self.assertEqual((outcome.status, outcome.errors), (0, ""))
        reports = re.split(r"^== thread \d\n", outcome.output, flags=re.MULTILINE)[1:]
        self.assertEqual(reports[:2], reports[2:])
        for report, machine, multiply in zip(reports[:2], [RISCV64, X86_64], ["mulw", "imul"], strict=True):
            error, *assembly, result = report.splitlines()
            self.assertRegex(error, r"^wrong\.ll:5: error: .*%b")
            self.assertIn(multiply, report)
            self.assertEqual(result, "main returned 42")
            run(*machine.clang(), "-c", self.write("out.s", "\n".join(assembly)), "-o", self.folder / "out.o")
