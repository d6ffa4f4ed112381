"""Neither program writes over a file that it reads, or one output over another, by whatever path it is named."""

import fcntl
import os

from harness import MSP430, Outcome, TestCase, attempt, built, for_each, run
from harness.generators import files_in

PROGRAM = "define i16 @main() {\n  ret i16 0\n}\n"
DETOURS = ["same", "dots", "absolute", "link", "hard_link", "linked_folder"]


class Workplace(TestCase):
    def setUp(self):
        super().setUp()
        self.write("w.td", f'include "{MSP430.description}"\ninclude "part.inc"\n')
        self.write("part.inc", "def Part;\n")
        self.write("plain", "def Plain;\n")
        self.write("in.ll", PROGRAM)
        (self.folder / "x").mkdir()

    def path_to(self, name, detour):
        if detour == "link":
            (self.folder / f"link-{name}").symlink_to(name)
        elif detour == "hard_link":
            os.link(self.folder / name, self.folder / f"hard_link-{name}")
        elif detour == "linked_folder":
            (self.folder / f"here-{name}").symlink_to(".")
        return {"same": name, "dots": f"./x/../{name}", "absolute": self.folder / name,
                "linked_folder": f"here-{name}/{name}"}.get(detour, f"{detour}-{name}")

    def assert_refused(self, phrase, *command):
        before = files_in(self.folder), sorted(self.folder.iterdir())
        outcome = attempt(*command, cwd=self.folder)
        self.assert_outcome(outcome, Outcome(2, ""))
        self.assertRegex(outcome.errors, f"would write over '.*', which {phrase}")
        self.assertEqual((files_in(self.folder), sorted(self.folder.iterdir())), before)


class Tdc(Workplace):
    @for_each(DETOURS)
    def test_an_input(self, detour):
        for source, name, phrase in [("w.td", "w.td", "is a description|is the input"),
                                     ("plain", "plain", "is the input 'plain'"),
                                     ("w.td", "part.inc", "is the input 'part.inc'")]:
            path = self.path_to(name, detour)
            for words in [["--lint", "--sarif", "log", "-o"], ["--print-records", "-o"], ["--dump-json", "-o"], ["-o"],
                          ["--lint", "--sarif"], ["--report"], ["-o", "gen/", "-d"]]:
                with self.subTest(name=name, words=words):
                    self.assert_refused(phrase, built("tdc"), source, *words, path)

    def test_standard_input(self):
        self.assert_refused("is the input '<stdin>'", "sh", "-c", '"$0" - --lint -o plain < plain', built("tdc"))

    def test_a_description_taken_for_an_options_value(self):
        for words in [["--lint", "--sarif"], ["--report"], ["--lint", "-o"], ["--print-records", "-o"],
                      ["plain", "--lint", "--sarif"]]:
            with self.subTest(words):
                self.assert_refused("is a description", built("tdc"), *words, "w.td")
        self.assert_refused("is not a log", built("tdc"), "--lint", "--sarif", "plain")

    def test_a_generated_file_that_is_read(self):
        self.write("gen/machine.h", "// machine.h: written by tdc, which will replace or remove it. Do not edit.\n")
        self.write("part.inc", 'include "gen/machine.h"\n')
        self.assert_refused("is the input 'gen/machine.h'", built("tdc"), "w.td", "-o", "gen")

    def test_two_outputs(self):
        (self.folder / "dangling").symlink_to("gen/main.c")
        for words in [["--lint", "-o", "new", "--sarif", "x/../new"], ["--report", "new", "-d", "new"],
                      ["--lint", "-o", "stamp", "-d", "new", "--sarif", "new"], ["-o", "gen", "-d", "gen"],
                      ["-o", "gen/", "-d", "gen/machine.c"], ["-o", "gen", "--sarif", "dangling"],
                      ["-o", "a/gen", "--sarif", "a/gen/builtins/../builtins/memory.c"]]:
            with self.subTest(words):
                self.assert_refused("-. writes too|--report writes too", built("tdc"), "w.td", *words)

    def test_what_loses_nothing_is_allowed_again_and_again(self):
        for words in 2 * [["plain", "--print-records", "-o", "records.td"], ["--null-backend", "--sarif", "log"],
                          ["plain", "--dump-json", "-o", "/dev/null", "-d", "/dev/null", "--sarif", "/dev/null"],
                          ["w.td", "-o", ".", "-d", "gen.d"]]:
            run(built("tdc"), *words, cwd=self.folder)
        self.assertIn("def Plain", (self.folder / "records.td").read_text())

    def test_a_killed_runs_files_go(self):
        command = [built("tdc"), "w.td", "-o", "gen", "-d", "gen.d"]
        killed = attempt("bash", "-c", 'ulimit -c 0 -f 16; "$@"; kill -l $?', "limited", *command, cwd=self.folder)
        self.assertEqual(killed.output, "XFSZ\n")
        self.assertTrue(list(self.folder.glob("gen/*.tmp")))
        self.write("gen/builtins/memory.c.1.tmp", "")
        self.write("gen.d.77.tmp", "")
        self.write("part.inc", 'include "gen.d.5.tmp"\n')
        kept = {self.write(name, "")
                for name in ["gen/notes.1.tmp", "gen/main.c.old.tmp", "gen.d.5.tmp", "gen.d.6.tmp"]}
        with open(self.folder / "gen.d.6.tmp", encoding="utf-8") as of_a_living_run:
            fcntl.flock(of_a_living_run, fcntl.LOCK_EX)
            run(*command, cwd=self.folder)
        self.assertEqual(set(self.folder.rglob("*.tmp")), kept)


class Cg(Workplace):
    IMAGE = (MSP430.description.with_name("start.s"), "--image")

    @for_each(DETOURS)
    def test_an_input(self, detour):
        path = self.path_to("in.ll", detour)
        self.assert_refused("is the input 'in.ll'", MSP430.cg, "plain", "in.ll", "-o", path)
        self.assert_refused("is the input 'in.ll'", MSP430.cg, "in.ll", *self.IMAGE, "-o", "a.hex", "--map", path)
        run(MSP430.cg, "in.ll", *self.IMAGE, "-o", "a.hex", cwd=self.folder)
        self.assert_refused("is the input 'a.hex'", MSP430.cg, "--disassemble", "a.hex", "-o",
                            self.path_to("a.hex", detour))

    def test_standard_input(self):
        self.assert_refused("is the input", "sh", "-c", '"$0" - -o in.ll < in.ll', MSP430.cg)

    def test_an_input_where_the_output_is_first_written(self):
        self.write("out.s.partial", PROGRAM)
        self.assert_refused("is the input 'out.s.partial'", MSP430.cg, "out.s.partial", "-o", "out.s")

    def test_two_outputs(self):
        for name in "a.hex", "x/../a.hex", "a.hex.partial":
            with self.subTest(name):
                self.assert_refused("is the map", MSP430.cg, "in.ll", *self.IMAGE, "-o", "a.hex", "--map", name)

    def test_a_device_may_be_both(self):
        self.assert_outcome(attempt(MSP430.cg, "/dev/null", "-o", "/dev/null"), Outcome(0, ""))
