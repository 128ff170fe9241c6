"""Where the lines of the model's functions begin."""
from __future__ import annotations

import contextlib
import itertools
import re
from typing import Any, NamedTuple

import gdb

from pucksim_gdb import is_library_file

from .link import quietly


class Line(NamedTuple):
    """`function` is the address at which its function begins. That address itself is the line 0."""
    address: int
    number: int
    function: int


class Call(NamedTuple):
    """A frame. Its `level` on the stack is the same in every replay, and higher than that of any frame that it calls."""
    level: int
    function: int
    line: int
    return_address: int


def function_at(address: int) -> int:
    """Code that was inlined counts as its caller's."""
    block: Any = gdb.block_for_pc(address)
    start = 0
    while block is not None:
        start = block.start if block.function is not None else start
        block = block.superblock
    return start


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
        self.functions: dict[int, list[Line]] = {}
        self.files_read: set[tuple[str, int]] = set()
        self.has_read_all = False

    def call_of(self, frame: gdb.Frame) -> Call:
        place, caller = frame.find_sal(), caller_of(frame)
        self.read(place.symtab)
        return Call(level_of(frame), function_at(frame.block().start), place.line, caller.pc() if caller else 0)

    def of(self, function: int) -> list[Line]:
        return self.functions.get(function, [])

    def all_functions(self) -> list[int]:
        if not self.has_read_all:
            program = quietly("info sources").split("\n\n/")
            for name in set(re.split(r", |\n", program[1] if len(program) > 1 else "")):
                self.read_file("/" + name.lstrip("/"))
            self.has_read_all = True
        return list(self.functions)

    def read_file(self, name: str) -> None:
        if is_library_file(name) or "/Unity/" in name:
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
                self.functions.setdefault(function, []).extend(starts_among(list(lines)))


def starts_among(entries: list[Line]) -> list[Line]:
    """One for each stretch of code from a line, but none before the function has stored its arguments."""
    starts = [next(stretch) for _, stretch in itertools.groupby(entries, lambda line: line.number)]
    if starts[0].address != starts[0].function:
        return starts
    return starts[1:] or entries[1:2]
