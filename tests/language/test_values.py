"""The values that descriptions evaluate to: against llvm-tblgen-22 where it is right, and by hand where it is not."""

import json
import re
from pathlib import Path

from harness import TestCase, attempt, built, for_each, run
from language.oracle import compare, kept_verdict
from language.random_description import random_description

# Each file states its outcome on its first line.
CASES = sorted((Path(__file__).parent / "cases").glob("*.td"))

# Descriptions on which llvm-tblgen fails or is wrong, with the value of X.v that the language reference gives.
BY_THE_REFERENCE = [
    ("def X { int v = !if(1, 2, !div(1, 0)); }", 2),
    ("def X { int v = !cond(1 : 2, 1 : !head(!tail([1]))); }", 2),
    ("def X { int n = 0; int v = !if(n, !logtwo(0), !and(n, !shl(1, 64))); }", 0),
    ("class Half<int n> { assert !not(!and(n, 1)), \"odd\"; int r = !div(n, 2); }\n"
     "def X { int odd = 1; int v = !if(odd, 0, Half<3>.r); }", 0),
    ("class Fib<int n> { int r = !cond(!lt(n, 2) : n, true : !add(Fib<!sub(n, 1)>.r, Fib<!sub(n, 2)>.r)); }\n"
     "def X { int v = Fib<50>.r; }", 12586269025),
    ("class S<string a, string b, string c> { string v = !subst(a, b, c); } def X : S<\"a\", \"b\", \"aa\">;", "bb"),
    ("def X { string v = !subst(\"\", \"b\", \"aa\"); }", "aa"),
    ("def op; class D<string n> { string v = !getdagname(!setdagname((op 1), 0, n), 0); } def X : D<\"a\">;", "a"),
    ("class C<bit b> { int v = !cond(true : b, true : 2); } def X : C<1>;", 1),
    ("class Id<int n> { int r = n; }\n"
     "class C<bit b> { int late = 5; int v = Id<!cond(b : 1, true : late)>.r; } def X : C<1>;", 1),
    ("class Sum<int n> { int r = !if(n, !add(n, Sum<!sub(n, 1)>.r), 0); } def X { int v = Sum<10000>.r; }", 50005000),
    ("def X { int v = [4, 5][1]; }", 5),
    ("def X { string v = !add(1, 2) # \"x\"; }", "3x"),
    ("class C<int n> { defvar n = 7; list<int> v = !foreach(i, [1], !add(i, n)); } def X : C<1>;", [8]),
    ("def X { list<int> v = !range(0x7FFFFFFFFFFFFFFD, 0x7FFFFFFFFFFFFFFF, 5); }", [2**63 - 3]),
]

SAVED_BY_PEOPLE = 'class A { code C = [{a\nb}]; }\n#ifndef X\n// note\ndef a : A {\n\tstring S = "é";\n}\n#endif\n'


class Values(TestCase):
    @for_each(CASES)
    def test_case(self, case: Path) -> None:
        kind, _, claim = case.read_text().splitlines()[0].removeprefix("// EXPECT: ").partition(" ")
        outcome = attempt(built("tdc"), "--dump-json", case)
        self.assertEqual(outcome.status, int(kind == "error"), outcome.errors)
        if kind == "same":
            self.assertEqual(compare(case), "")
        elif kind == "value":
            record, field, wanted = re.split(r"\.| = ", claim, maxsplit=2)
            self.assertEqual(json.loads(outcome.output)[record][field], json.loads(wanted))
        else:
            _, line, _, names = claim.split(maxsplit=3)
            for name in names.split(", "):
                self.assertRegex(outcome.errors, rf"{case.name}:{line}:\d+: error: .*\b{name}\b")

    def test_the_reference_decides(self) -> None:
        for text, wanted in BY_THE_REFERENCE:
            with self.subTest(text):
                self.assertEqual(json.loads(run(built("tdc"), "--dump-json", stdin=text))["X"]["v"], wanted)

    def test_guarded_recursion_makes_no_needless_records(self) -> None:
        text = "class Up<int n> { bit end = !eq(n, 3); int r = !if(end, n, Up<!add(n, 1)>.r); } defvar v = Up<0>.r;"
        self.assertEqual(len(json.loads(run(built("tdc"), "--dump-json", stdin=text))["!instanceof"]["Up"]), 4)

    def test_random_descriptions(self) -> None:
        paths = [self.write(f"{seed}.td", random_description(seed)) for seed in range(200)]
        # On the others llvm-tblgen has one of the faults that docs/language.md lists.
        accepted = [path for path in paths
                    if kept_verdict("--null-backend", path, inputs=path.read_text()).status == "accepted"]
        self.assertGreater(len(accepted), 160)
        for path in accepted:
            with self.subTest(path.name):
                self.assertEqual(compare(path, inputs=path.read_text()), "")

    def test_files_as_people_save_them(self) -> None:
        def records(text: str) -> str:
            return run(built("tdc"), stdin=text)

        for variant in (SAVED_BY_PEOPLE.replace("\n", "\r\n"), "\ufeff" + SAVED_BY_PEOPLE, SAVED_BY_PEOPLE.rstrip(),
                        SAVED_BY_PEOPLE.replace("#", " \t#").replace("def a", "\fdef a")):
            with self.subTest(variant):
                self.assertEqual(records(variant), records(SAVED_BY_PEOPLE))
