"""Takes from a description every Pat that only combines integer instructions."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import Machine, built, run

STAND_IN = """include "tdc/Target.td"
class Removed<dag pattern, dag output> {
  dag Guard = !con((all pattern), (all output));
  int AddedCost = 0;
  list<Predicate> Predicates = [];
}
"""
# Comparisons with memory, and addresses, are still made of integer instructions.
OTHER_WORK = re.compile(r"store|^\((\w+ \()?\w*load|\b(f16|f32|f64|f128|v\d+[if]\d+)\b|undef")


def is_on_integers(pattern: Any, records: Any) -> bool:
    text = pattern["PatternToMatch"]["printable"]
    for word in re.findall(r"\w+", text):
        record = records.get(word, {})
        types = [each["def"] for each in record.get("RegTypes", [])]
        if "Intrinsic" in record.get("!superclasses", []) or any(name[0] in "fv" for name in types):
            return False
    return not OTHER_WORK.search(text)


def strip(machine: Machine, folder: Path) -> tuple[Path, int]:
    """Copies the description into `folder`. Gives its top file, and the number of rules that it has lost."""
    description = machine.copy_description(folder)
    records = json.loads(run(built("tdc"), description, "--dump-json"))
    verdicts = defaultdict(list)
    for name in records["!instanceof"]["Pat"]:
        verdicts[records[name]["!locs"][0]].append(is_on_integers(records[name], records))
    places = [place.split(":") for place, each in verdicts.items() if all(each)]
    for path in {path for name, _ in places for path in folder.parent.glob(f"*/{name}")}:
        lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
        for number in (int(line) - 1 for name, line in places if name == path.name and int(line) <= len(lines)):
            lines[number] = lines[number].replace(": Pat<", ": Removed<")
        path.write_text("".join(lines), encoding="utf-8")
    text = description.read_text(encoding="utf-8")
    description.write_text(text.replace(STAND_IN.splitlines(keepends=True)[0], STAND_IN), encoding="utf-8")
    return description, sum(len(each) for each in verdicts.values() if all(each))
