"""One seeded edit of a description, of the kinds that people make by mistake."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from harness import ROOT

TOKEN = re.compile(r'//.*|"(?:\\.|[^"\\])*"|\$?[A-Za-z_]\w*|0x[0-9a-fA-F]+|\d+|\S')
# Words of one group are easily taken for each other.
GROUPS = [group.split() for group in (
    "add sub mul and or xor", "shl srl sra rotl rotr", "sdiv udiv srem urem mulhs mulhu", "smin smax umin umax",
    "seteq setne setlt setle setgt setge setult setule setugt setuge", "zext sext anyext trunc",
    "setoeq setune setolt setole setogt setoge", "fadd fsub fmul fdiv", "uaddo saddo usubo ssubo carry borrow",
    "load zextloadi8 sextloadi8 zextloadi16 sextloadi16", "store truncstorei8 truncstorei16",
    "call tailcall ret brind", "i1 i8 i16 i32 i64", "f32 f64", "fits_signed fits_unsigned", "true false", "outs ins")]


@dataclass(frozen=True)
class Edit:
    file: Path
    start: int
    end: int
    replacement: str

    def apply(self) -> str:
        text = text_of(self.file)
        return text[:self.start] + self.replacement + text[self.end:]

    def __str__(self) -> str:
        text = text_of(self.file)
        line = text.count("\n", 0, self.start) + 1
        old = " ".join(text[self.start:self.end].split())
        return f"{self.file.relative_to(ROOT)}:{line}: '{old}' becomes '{self.replacement}'"


@cache
def text_of(file: Path) -> str:
    return file.read_text(encoding="utf-8")


@cache
def tokens_of(file: Path) -> list[re.Match[str]]:
    """Without comments and strings: the simulator never reads assembly text."""
    return [token for token in TOKEN.finditer(text_of(file)) if not token[0].startswith(("//", '"'))]


def nearby(file: Path, token: re.Match[str], pattern: str) -> list[str]:
    """The other words of that shape, within a few lines."""
    return sorted({other[0] for other in tokens_of(file)
                   if abs(other.start() - token.start()) < 400 and re.fullmatch(pattern, other[0])} - {token[0]})


def changed_words(file: Path) -> Iterator[tuple[re.Match[str], list[str]]]:
    for token in tokens_of(file):
        yield token, [word for group in GROUPS if token[0] in group for word in group if word != token[0]]


def changed_numbers(file: Path) -> Iterator[tuple[re.Match[str], list[str]]]:
    for token in tokens_of(file):
        if token[0][0].isdigit():
            number = int(token[0], 16 if token[0].startswith("0x") else 10)
            yield token, [str(other) for other in sorted({number + 1, number - 1, number * 2, number // 2} - {number})]


def changed_names(file: Path) -> Iterator[tuple[re.Match[str], list[str]]]:
    """A register or an instruction for another, a class for another, or an operand for another."""
    for token in tokens_of(file):
        for pattern in r"[A-Z][A-Z0-9_]*[a-z]{0,2}", r"[A-Z][a-z]\w\w+", r"\$\w+":
            if re.fullmatch(pattern, token[0]):
                yield token, nearby(file, token, pattern)


def removed(pattern: str) -> Callable[[Path], Iterator[tuple[re.Match[str], list[str]]]]:
    def edits(file: Path) -> Iterator[tuple[re.Match[str], list[str]]]:
        starts = {token.start() for token in tokens_of(file)}
        for found in re.finditer(pattern, text_of(file)):
            if found.start() in starts:
                yield found, [""]

    return edits


KINDS = [changed_words, changed_numbers, changed_names, changed_names,
         removed(r"\blet \w+ = [^;{}]*?(;| in\b)"),  # a field
         removed(r"\bdefm? [^;{}]*;"),  # an instruction, a rule or a register
         removed(r", (\w+|\w+<[^<>]*>|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))(?=[,\])])")]  # an item of a list


@cache
def choices_of(kind: Callable[[Path], Iterator[tuple[re.Match[str], list[str]]]],
               folder: Path) -> list[tuple[Path, re.Match[str], list[str]]]:
    return [(file, found, others) for file in sorted(folder.glob("*.td")) for found, others in kind(file) if others]


def edit_for(seed: int, folder: Path) -> Edit:
    random = Random(seed)
    file, found, others = random.choice(choices_of(random.choice(KINDS), folder))
    return Edit(file, found.start(), found.end(), random.choice(others))
