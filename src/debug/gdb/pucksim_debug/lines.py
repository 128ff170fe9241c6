"""Where the lines of the model's functions begin."""
from __future__ import annotations

import bisect
import contextlib
import itertools
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import gdb

from pucksim_gdb import is_library_file

from .link import quietly

JUMP = re.compile(r"(?:j\w+|b|b\.\w+|[ct]bn?z)\s.*?(0x[0-9a-f]+) <")


class Line(NamedTuple):
    """A source line. `function` is the address at which its function begins, which itself has the line number 0."""
    address: int
    number: int
    function: int


class Call(NamedTuple):
    """A frame. Its `level` on the stack is the same in every replay, and is higher than the levels of its callees."""
    level: int
    function: int
    line: int
    return_address: int


def block_of_function(address: int) -> Any:
    """Inlined code counts as its caller's. gdb may also nest a lambda's block in a function, but its code is apart."""
    block: Any = gdb.block_for_pc(address)
    found = None
    while block is not None and block.start <= address < block.end:
        found = block if block.function is not None else found
        block = block.superblock
    return found


def function_at(address: int) -> int:
    block = block_of_function(address)
    return int(block.start) if block is not None else 0


def caller_of(frame: Any) -> Any:
    while frame.type() == gdb.INLINE_FRAME:
        frame = frame.older()
    return frame.older()


def level_of(frame: gdb.Frame) -> int:
    caller = caller_of(frame)
    return int(caller.read_register("sp")) if caller is not None else 2**63


class Lines:
    """Reads each source file's table when it is first needed."""

    def __init__(self) -> None:
        # The compiler's entries for each function, and those of them at which a line begins.
        self.entries: dict[int, list[Line]] = {}
        self.starts: dict[int, list[Line]] = {}
        self.files_read: set[tuple[str, int]] = set()
        self.has_read_all = False

    def call_of(self, frame: gdb.Frame) -> Call:
        place, caller = frame.find_sal(), caller_of(frame)
        self.read(place.symtab)
        return Call(level_of(frame), function_at(frame.block().start), place.line, caller.pc() if caller else 0)

    def of(self, function: int) -> list[Line]:
        if function in self.entries and function not in self.starts:
            entries = self.entries[function]
            self.starts[function] = sorted({*starts_among(entries), *jumps_among(entries)})
        return self.starts.get(function, [])

    def first_lines(self) -> set[Line]:
        return {line for function in self.all_functions() for line in starts_among(self.entries[function])[:1]}

    def all_functions(self) -> list[int]:
        if not self.has_read_all:
            for name in set(re.split(r", |\n", quietly("info sources"))):
                self.read_file(name)
            self.has_read_all = True
        return list(self.entries)

    def read_file(self, name: str) -> None:
        if is_library_file(name) or "/Unity/unity_" in name or not (os.path.isabs(name) and os.path.isfile(name)):
            return
        with contextlib.suppress(gdb.error):  # It has no code.
            for place in gdb.decode_line(f"'{name}':1")[1] or ():
                self.read(place.symtab)

    def read(self, symtab: Any) -> None:
        key = (symtab.fullname(), symtab.static_block().start)
        if key in self.files_read:
            return
        self.files_read.add(key)
        entries = sorted({entry.pc: entry.line for entry in symtab.linetable()}.items())
        for function, lines in itertools.groupby((Line(*entry, function_at(entry[0])) for entry in entries),
                                                 lambda line: line.function):
            if function != 0:
                self.entries[function] = sorted({*self.entries.get(function, ()), *lines})


def starts_among(entries: list[Line]) -> list[Line]:
    """Returns one entry for each stretch of code from one line, except for the function's prologue."""
    starts = [next(stretch) for _, stretch in itertools.groupby(entries, lambda line: line.number)]
    if starts[0].address != starts[0].function:
        return starts
    return starts[1:] or entries[1:2]


def instructions_of(function: int) -> list[Any]:
    block = block_of_function(function)
    return list(gdb.newest_frame().architecture().disassemble(block.start, block.end - 1)) if block else []


def jumps_among(entries: list[Line]) -> Iterator[Line]:
    """Yields the entries that another line jumps to, as a `return` jumps to its own part of the closing brace."""
    lines = {line.address: line for line in entries}
    addresses = list(lines)
    for instruction in instructions_of(entries[0].function):
        jump = JUMP.match(instruction["asm"])
        target = lines.get(int(jump[1], 16)) if jump else None
        if target is not None and entries[bisect.bisect(addresses, instruction["addr"]) - 1].number != target.number:
            yield target
