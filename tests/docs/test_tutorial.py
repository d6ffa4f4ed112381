"""Follows docs/tutorial.md as a reader does: each block of TableGen goes into wren.td, and each command is run.

What follows the prompt `(cg)` is typed in.
With TDC_REWRITE=1 it writes what the commands print into the page, and the description into docs/tutorial/.
"""

import os
import re
import shutil

from harness import ROOT, TestCase, attempt, build_cg, built, installed

PAGE = ROOT / "docs/tutorial.md"
FILES = ROOT / "docs/tutorial"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.M | re.S)
# The build's runtime stands in for compiling it again, which tests/output/ does.
BUILD_CG = "cc -O2 gen/*.c -lm -o cg"


class Tutorial(TestCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(FILES, self.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("wren.td"))
        (self.folder / "bin").mkdir()
        (self.folder / "bin/tdc").symlink_to(built("tdc"))
        (self.folder / "bin/clang").symlink_to(installed("clang-22"))
        self.shell = f'PATH="{self.folder}/bin:$PATH"; exec 2>&1\n'
        self.description = ""

    def describe(self, block):
        """A def that the file already has is replaced."""
        for name in re.findall(r"^def (\w+) :", block, re.M):
            self.description = re.sub(rf"^def {name} :.*\n(?: .*\n)*", "", self.description, flags=re.M)
        self.description = re.sub(r"\n{3,}", "\n\n", f"{self.description}\n{block}").lstrip()
        self.write("wren.td", self.description)

    def output_of(self, command, typed):
        if command == BUILD_CG:
            shutil.copy(build_cg(self.folder / "wren.td", self.folder / "gen"), self.folder)
        elif re.match(r"\w+\(\) ", command):
            self.shell += command + "\n"
        else:
            outcome = attempt("bash", "-c", self.shell + command, stdin=typed, cwd=self.folder)
            return re.sub(r" +$", "", outcome.output, flags=re.M)
        return ""

    def follow(self, block):
        language, text = block.groups()
        if language == "tablegen":
            self.describe(text)
        elif language == "console":
            typed = "".join(re.findall(r"^\(cg\) (.*\n)", text, re.M))
            text = "".join(f"$ {command}\n{self.output_of(command, typed)}"
                           for command in re.findall(r"^\$ (.*)", text, re.M))
        else:
            self.assertTrue(any(text in path.read_text() for path in FILES.iterdir()), f"no file holds:\n{text}")
        return f"```{language}\n{text}```"

    def test_page_is_what_a_reader_sees(self):
        seen = BLOCK.sub(self.follow, PAGE.read_text())
        if os.environ.get("TDC_REWRITE") == "1":
            PAGE.write_text(seen)
            (FILES / "wren.td").write_text(self.description)
        self.maxDiff = None
        self.assertEqual(seen, PAGE.read_text())
        self.assertEqual(self.description, (FILES / "wren.td").read_text())
        # The check value that catalogues of CRCs give for CRC-16/ARC: once from Verilog, else from the simulator.
        self.assertEqual(seen.count(f"\n{0xBB3D}\n"), 4)
        self.assertIn(f"sum = {(50000 + 25000) % 2 ** 16}, stored at average.c:6\n", seen)
        self.assertIn("mended.c --run; echo $?\n24\n", seen)
        self.assertRegex(seen, r"(?s) ok\npassed\n```.*\nSRA FAILED\n  sra ")
