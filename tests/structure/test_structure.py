"""The rules by which the source is laid out, as docs/architecture.md states them."""

import json
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from harness import BUILD, ROOT, TestCase, run

RUNTIME = ROOT / "backends" / "runtime"
CONFIGURATION = json.loads((BUILD / "configuration.json").read_text())

# A folder may use those before it. A file counts with the deepest of these that holds it.
COMPILER_LAYERS = ["tdc/support", "grammar", "tdc/records", "tdc/operators", "tdc/target", "tdc/infer", "tdc/rules",
                   "tdc/lint", "tdc/prove", "tdc/search", "tdc/project"]
RUNTIME_LAYERS = [f"backends/runtime/{name}".rstrip("/") for name in (
    "support", "machine", "ir", "read", "promote", "loops", "lower/builder", "lower/legalise", "lower/abi", "lower",
    "mir", "select", "regalloc", "frame", "frame/check", "late", "share", "debug", "emit",
    "assemble", "link", "inspect", "simulate", "hardware", "", "debugger", "driver")]
LAYERS = [*COMPILER_LAYERS, *RUNTIME_LAYERS, "backends/tables", "backends/survey", "backends/survey/suggest",
          "tdc", "tdc/lsp"]

SOURCES = sorted(path for folder in ("tdc", "grammar", "backends") for path in (ROOT / folder).rglob("*.[chly]")
                 if not {"builtins", "programs"} & set(path.relative_to(ROOT).parts))


@cache
def layer_of(path):
    folders = [str(parent) for parent in path.relative_to(ROOT).parents]
    return next(folder for folder in folders if folder in LAYERS)


def may_use(user, used):
    return LAYERS.index(used) <= LAYERS.index(user) and (user not in RUNTIME_LAYERS or used in RUNTIME_LAYERS)


def external_names(*files):
    """Each is given as its file, its name and its kind, which is U if it is only used."""
    return re.findall(r"^(.*): (\S+) (\w)", run("nm", "--extern-only", "--portability", "-A", *files), re.M)


class Layers(TestCase):
    def test_every_folder_is_listed(self):
        folders = {str(path.parent.relative_to(ROOT)).removesuffix("/llvm") for path in SOURCES}
        self.assertEqual(folders, set(LAYERS))

    def test_includes_go_one_way(self):
        wrong = []
        for path in SOURCES:
            for name in re.findall(r'^#include "(.*)"', path.read_text(), re.M):
                # What is found in neither place is made by the build.
                for header in filter(Path.exists, (ROOT / name, RUNTIME / name)):
                    if not may_use(layer_of(path), layer_of(header)):
                        wrong.append(f"{path.relative_to(ROOT)} includes {name}")
        self.assertEqual(wrong, [])

    def test_calls_go_one_way(self):
        """A header in one folder could declare what a later folder defines."""
        sources = {str(compiled): path for folder in BUILD.glob("CMakeFiles/tdc*.dir") for path in SOURCES
                   if (compiled := folder / f"{path.relative_to(ROOT)}.o").exists()}
        names = external_names(*sources)
        definers = {name: layer_of(sources[file]) for file, name, kind in names if kind != "U"}
        uses = [(sources[file], name) for file, name, kind in names if kind == "U"]
        self.assertIn("cg_compile", definers)
        self.assertEqual([f"{path.relative_to(ROOT)} uses {name}" for path, name in uses
                          if name in definers and not may_use(layer_of(path), definers[name])], [])


class Names(TestCase):
    def test_the_runtime_exports_only_its_prefix(self):
        names = [name for _, name, kind in external_names(CONFIGURATION["runtime"]) if kind not in "Uw"]
        self.assertIn("cg_compile", names)
        # AddressSanitizer marks each global with a name of its own.
        self.assertEqual([name for name in names if not re.match(r"(__odr_asan(\.|_gen_))?cg_", name)], [])

    def test_a_type_name_is_defined_once(self):
        places = defaultdict(list)
        for path in SOURCES:
            pattern = r"^\} (\w+);|^typedef (?!struct \w+ \w+;)[^;\n]*?\b([A-Z]\w*)(?:\)?\([^;]*\))?;"
            for names in re.findall(pattern, path.read_text(), re.M):
                places["".join(names)].append(str(path.relative_to(ROOT)))
        self.assertIn("Code", places)
        self.assertEqual({name: paths for name, paths in places.items() if len(paths) > 1}, {})

    def test_all_the_runtime_s_headers_go_together(self):
        headers = set(RUNTIME.rglob("*.h")) - set(RUNTIME.glob("machine/tables_*.h"))  # the parts of tables.h
        includes = "".join(f'#include "{path.relative_to(RUNTIME)}"\n' for path in sorted(headers))
        run(CONFIGURATION["compiler"], "-std=c11", "-Werror", "-fsyntax-only", "-I", RUNTIME, "-I", BUILD / "operators",
            self.write("all.c", includes))
