"""Reads the sections and symbols of a little-endian ELF file. Starting a tool for that costs more than assembling."""

import struct
from dataclasses import dataclass, field
from pathlib import Path

SYMBOL_TABLE, EXECUTABLE, FUNCTION = 2, 4, 2


@dataclass(frozen=True)
class Symbol:
    name: str
    address: int
    size: int
    is_function: bool


@dataclass(frozen=True)
class Section:
    """The first of a file has the symbols that are undefined."""

    address: int
    size: int
    is_code: bool
    symbols: list[Symbol] = field(default_factory=list)


def sections_of(file: Path) -> list[Section]:
    data = file.read_bytes()
    is_wide = data[4] == 2
    start, entry_size, count = struct.unpack_from("<40xQ10xHH" if is_wide else "<32xI10xHH", data)
    headers = [struct.unpack_from("<4xIQQQQI" if is_wide else "<4xIIIIII", data, start + index * entry_size)
               for index in range(count)]
    sections = [Section(address, size, bool(flags & EXECUTABLE)) for _, flags, address, _, size, _ in headers]
    (offset, size, names), = [(header[3], header[4], headers[header[5]][3])
                              for header in headers if header[0] == SYMBOL_TABLE]
    for entry in struct.iter_unpack("<IBxHQQ" if is_wide else "<IIIBxH", data[offset:offset + size]):
        name, kind, section, address, length = entry if is_wide else (entry[0], *entry[3:], *entry[1:3])
        text = data[names + name:data.index(0, names + name)].decode()
        if text and section < count:
            sections[section].symbols.append(Symbol(text, address, length, kind & 15 == FUNCTION))
    return sections
