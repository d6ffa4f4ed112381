"""The reference has an entry for each class of the standard library, and names each field in its class's entry.

An entry is a `###` section headed by the class, or a table row that starts with it.
"""

import re

from harness import ROOT, TestCase, built, run

REFERENCE = (ROOT / "docs/reference.md").read_text()
LIBRARY = "".join(path.read_text() for path in sorted(ROOT.glob("descriptions/include/tdc/*.td")))


def entries():
    found = dict(re.findall(r"^### `(.*?)`\n(.*?)(?=^#|\Z)", REFERENCE, re.M | re.S))
    for table in re.findall(r"^\| Class \|.*\n((?:\|.*\n)+)", REFERENCE, re.M):
        for first, rest in re.findall(r"^\| (.*?) \|(.*)", table, re.M):
            found |= {signature: rest for signature in re.findall(r"`(.*?)`", first)}
    return found


def library_records():
    return run(built("tdc"), "-", "--print-records", stdin='include "tdc/Target.td"')


def classes():
    """The fields that each class adds to those of its bases, by its name and parameters."""
    fields, own = {}, {}
    printed = re.findall(r"^class (\w+)(.*) \{(?:\t// (.*))?\n((?:  .*\n)*)", library_records(), re.M)
    for name, _, _, body in printed:
        fields[name] = set(re.findall(r"^  \S+ (\w+) = ", body, re.M))
    for name, parameters, bases, _ in printed:
        names = re.findall(rf" {name}:(\w+) = ", parameters)
        signature = f"{name}<{', '.join(names)}>" if names else name
        own[signature] = fields[name].difference(*(fields[base] for base in bases.split()))
    return own


class Reference(TestCase):
    def test_has_each_class_and_no_other(self):
        multiclasses = {f"{name}<{', '.join(each.split('=')[0].split()[-1] for each in parameters.split(','))}>"
                        for name, parameters in re.findall(r"^multiclass (\w+)<(.*)>", LIBRARY, re.M)}
        self.assertEqual(set(entries()), set(classes()) | multiclasses)

    def test_names_each_field(self):
        written, wanted = entries(), classes()
        self.assertIn("StackPointer", wanted["ABI"])
        self.assertEqual([f"{signature}: {field}" for signature, fields in wanted.items() for field in sorted(fields)
                          if f"`{field}`" not in written.get(signature, "")], [])

    def test_names_no_field_that_is_gone(self):
        wanted = classes()
        self.assertEqual([f"{signature}: {field}" for signature, text in entries().items()
                          for first in re.findall(r"^\| (`.*?) \|", text, re.M)
                          for field in re.findall(r"`(\w+)`", first)
                          if field not in wanted[signature]], [])

    def test_each_operator_and_formula_is_in_the_manual(self):
        quoted = " ".join(re.findall(r"`([^`\n]+)`", "".join(path.read_text() for path in ROOT.glob("docs/*.md"))))
        names = re.findall(r"^def (\w+) \{\t// .*\b(?:SDNode|Formula|FormulaPrimitive|Transform)\b", library_records(),
                           re.M)
        names = [name for name in names if not name.startswith("anonymous_")]
        names += re.findall(r'Opcode = "(\w+)";\n(?:  .*\n)*?  list<string> Traits = \[', library_records())
        self.assertIn("add", names)
        self.assertEqual(sorted(set(names) - set(re.findall(r"\w+", quoted))), [])
