"""What a user's build took from the release still works: the CMake package and the generated library's interface."""

import re

from harness import attempt, built, run
from harness.generators import configuration
from package.users import DEMO_OUTPUT, UserCase, borrowed_runtime
from promises.release import released, released_description

# Each argument, target and variable that the release's manual names.
PROJECT = """cmake_minimum_required(VERSION 3.20)
project(user C)
find_package(tdc 0.1 REQUIRED)
tdc_add_backend(mine mine.td DRIVER mine-cg INCLUDE_DIRECTORIES parts DEFINES EXTRA OPTIONS -Wno-unused-operand)
tdc_add_backend(later ${tdc_DESCRIPTIONS_DIR}/msp430/msp430.td DRIVER later-cg EXCLUDE_FROM_ALL)
add_custom_target(version ALL COMMAND tdc::tdc --version)
"""


class Embedding(UserCase):
    def build_project(self, source):
        self.configure(source, "Ninja", f"-DCMAKE_PREFIX_PATH={self.install()}",
                       f"-DCMAKE_C_COMPILER={configuration()['compiler']}",
                       f"-DCMAKE_PROJECT_INCLUDE={self.write('runtime.cmake', borrowed_runtime())}")
        self.steps_of_build()

    def test_the_example(self):
        self.build_project(released() / "docs" / "embedding")
        self.check_example(self.build / "two_machines")

    def test_the_cmake_function(self):
        self.write("source/mine.td", '#ifdef EXTRA\ninclude "part.td"\n#endif\n')
        self.write("source/parts/part.td", 'include "riscv64/riscv64.td"\n')
        self.build_project(self.write("source/CMakeLists.txt", PROJECT).parent)
        self.assertEqual(run(self.build / "mine-cg", released() / "docs" / "demo.ll", "--run"), DEMO_OUTPUT)
        self.assertFalse((self.build / "later-cg").exists())
        run("cmake", "--build", self.build, "--target", "later-cg")
        self.assertEqual(attempt(self.build / "later-cg", "--help").status, 0)

    def test_the_header_keeps_its_functions_and_fields(self):
        """C lets a function be declared again only with the same type. `CgSource` is initialised by position."""
        header = re.sub(r"//.*", "", (released() / "backends" / "runtime" / "cg.h").read_text())
        functions = re.findall(r"^\w[\w *]*\bcg_\w+\([^;]*;", header, re.M)
        self.assertEqual(len(functions), 8)
        lines = ['#include "machine.h"', *functions]
        structs = re.findall(r"typedef struct \{(.*?)\} (\w+);", header, re.S)
        self.assertEqual([name for _, name in structs], ["CgSource", "CgOptions", "CgImage"])
        for body, name in structs:
            lines.append(f"{name} a_{name}; typedef struct {{{body}}} Released{name};")
            for kind, field in re.findall(r"(\w[\w *]*?)(\w+);", body):
                lines.append(f"{kind} *{name}_{field} = &a_{name}.{field};")
                if name == "CgSource":
                    lines.append(f'_Static_assert(offsetof({name}, {field}) == offsetof(Released{name}, {field}), "");')
        run(built("tdc"), released_description("riscv64"), "-o", self.folder / "gen")
        user = self.write("gen/user.c", "\n".join(lines) + "\n")
        run("gcc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", user)
