"""What `tdc target.td -o gen/` does to the folder, and that the folder is a whole compiler."""
# ctest runs this file in 2 parts.

import os
import shutil

from harness import RISCV64, ROOT, TestCase, attempt, built, described_machines, for_each, in_turn, run
from harness.generators import files_in

STRICT = ["-std=c11", "-Wall", "-Wextra", "-Werror"]


def times_in(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


class Folder(TestCase):
    def setUp(self):
        super().setUp()
        self.gen = self.folder / "gen"
        shutil.copytree(RISCV64.description.parent, self.folder / "source")
        self.description = self.folder / "source" / RISCV64.description.name
        self.generate()
        for path in self.gen.rglob("*"):
            os.utime(path, ns=(0, 0))
        self.before = files_in(self.gen)

    def generate(self, *options):
        run(built("tdc"), self.description, "-o", f"{self.gen}/", *options)

    def add_to_description(self, text):
        self.description.write_text(self.description.read_text() + text)

    def assert_refused_and_untouched(self, *command):
        before = files_in(self.gen), times_in(self.gen)
        outcome = attempt(*command, built("tdc"), self.description, "-o", f"{self.gen}/")
        self.assertEqual(outcome.status, 1, outcome.errors)
        self.assertTrue((files_in(self.gen), times_in(self.gen)) == before, "the folder changed")
        return outcome.errors

    def test_same_bytes_from_any_folder(self):
        elsewhere = self.folder / "another place"
        shutil.copytree(self.description.parent, elsewhere)
        tdc = shutil.copy(built("tdc"), elsewhere)
        run(tdc, self.description.name, "-o", "not/yet/there/", cwd=elsewhere)
        self.assertTrue(files_in(elsewhere / "not/yet/there") == self.before)

    def test_only_changed_files_get_a_new_time(self):
        self.generate()
        self.assertEqual(set(times_in(self.gen).values()), {0})
        self.description.write_text("// Every rule moves down a line.\n" + self.description.read_text())
        self.generate()
        self.assertEqual([name for name, time in times_in(self.gen).items() if time], ["machine.c"])

    def test_stale_files_go_and_the_users_stay(self):
        driver = (self.gen / "main.c").read_text()
        self.write("gen/old_pass.c", driver.replace("main.c", "old_pass.c", 1))
        self.write("gen/builtins/old.c", driver.replace("main.c", "old.c", 1))
        own = {"my_driver.c": driver, "notes.txt": "", "builtins/start.c": "void start(void) {}\n",
               "sub/main.c": driver}
        for name, text in own.items():
            self.write(f"gen/{name}", text)
        self.generate()
        self.assertEqual(set(files_in(self.gen)), set(self.before) | set(own))

    def test_a_users_file_is_not_replaced(self):
        self.write("gen/main.c", "int main(void) { return 0; }\n")
        (self.gen / "machine_context.h").unlink()
        self.assertIn("main.c': it exists and was not written by tdc", self.assert_refused_and_untouched())

    def test_a_wrong_description_gets_all_its_errors(self):
        lines = self.description.read_text().count("\n")
        self.add_to_description("def : Pat<(i64 (fadd i64:$a, i64:$b)), (ADD $a, $b)>;\n"
                                "def : Pat<(i64 (add i64:$a, f64:$b)), (ADD $a, $b)>;\n")
        errors = self.assert_refused_and_untouched()
        for line in lines + 1, lines + 2:
            self.assertRegex(errors, rf"riscv64\.td:{line}:\d+: error: .*\n.*\n.*\^")

    def test_no_room_for_a_file(self):
        self.description.write_text("\n" + self.description.read_text())
        (self.gen / "machine_context.h").unlink()
        errors = self.assert_refused_and_untouched("bash", "-c", 'trap "" XFSZ; ulimit -f 16; exec "$@"', "limited")
        self.assertIn("machine.c': File too large", errors)

    def test_make_regenerates_when_an_included_file_changes(self):
        included = self.write("source/more rules.td", "")
        self.add_to_description('include "more rules.td"\n')
        self.write("Makefile",
                   f"gen/machine.c:\n\t'{built('tdc')}' source/riscv64.td -o gen/ -d gen.d\n-include gen.d\n")
        shutil.rmtree(self.gen)
        run("make", cwd=self.folder)
        self.assertEqual(attempt("make", "--question", cwd=self.folder).status, 0)
        os.utime(included, ((self.gen / "machine.c").stat().st_mtime + 5,) * 2)
        self.assertEqual(attempt("make", "--question", cwd=self.folder).status, 1)


class BuildsAlone(TestCase):
    """They do not optimise, which takes five times as long: the build has already optimised the same sources."""

    def test_without_threads(self):
        self.check_whole_folder("gcc", "-DCG_NO_THREADS")
        self.assertNotIn("pthread", run("nm", self.folder / "cg"))

    def test_under_thread_sanitizer(self):
        self.check_whole_folder("clang-22", "-fsanitize=thread")
        modules = [RISCV64.ir(ROOT / "tests/programs/small/structs.c", "-O2", "-g"),
                   RISCV64.ir(ROOT / "tests/programs/small/switches.c", "-Oz", "-Dmain=other"),
                   *RISCV64.support_library()[:6]]
        self.assertTrue(run(self.folder / "cg", *modules, "--jobs=4", "--check") == run(RISCV64.cg, *modules))

    def check_whole_folder(self, compiler, option):
        run(built("tdc"), RISCV64.description, "-o", f"{self.folder}/")
        run(compiler, *STRICT, option, *self.folder.glob("*.c"), "-lm", "-o", self.folder / "cg", timeout=900)
        run(compiler, *STRICT, "-ffreestanding", "-fsyntax-only", *self.folder.glob("builtins/*.c"))
        program = ROOT / "docs" / "demo.ll"
        self.assertEqual(run(self.folder / "cg", program, "-o", "-"), run(RISCV64.cg, program, "-o", "-"))
        self.assertEqual(run(self.folder / "cg", program, "--run", "--jobs=2"),
                         "Below 1000, 871 takes longest to reach 1: 178 steps.\n")

    @for_each(described_machines(), in_turn(["gcc", "clang-14", "clang-22"]))
    def test_tables(self, machine, compiler):
        run(built("tdc"), machine.description, "-o", f"{self.folder}/")
        run(compiler, *STRICT, "-c", "machine.c", "main.c", cwd=self.folder)
