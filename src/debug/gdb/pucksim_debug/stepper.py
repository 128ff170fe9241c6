"""Follows one puck or callback to its next line. It uses breakpoints, since others run on other stacks meanwhile."""
from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from typing import Any

import gdb

from .lines import Call, Line, Lines, instructions_of, level_of
from .link import Link, Probe, address_of, quietly, users_breakpoints

ENDINGS_OF_A_WAIT = {"N7pucksim9InterruptE": "is interrupted", "N7pucksim9CancelledE": "is cancelled"}


def thrown_type() -> int:
    """Returns the address of the exception's type_info. The process must be at the start of __cxa_throw."""
    frame = gdb.newest_frame()
    return int(frame.read_register("x1" if frame.architecture().name() == "aarch64" else "rsi"))


def throw_place() -> str:
    return f"*{address_of('__cxa_throw')}"


def other_lines(lines: Lines, calls: list[Call]) -> set[Line]:
    """Returns all the lines of these frames' functions, except the lines that the frames are at."""
    return {line for call in calls for line in lines.of(call.function) if line.number != call.line}


class Stepper:
    def __init__(self, link: Link, lines: Lines, actor: int, calls: list[Call]) -> None:
        self.link, self.lines, self.actor = link, lines, actor
        self.calls = {call.level: call for call in calls}
        self.innermost = calls[0] if calls else None
        self.probes: list[Probe] = []
        self.has_arrived = False
        self.awaits_actor = False
        # Says how a wait of the actor was cut short, if one was.
        self.disturbance = ""
        self.is_returning = False
        self.add(throw_place(), self.is_thrown_out_of_wait)
        # Meanwhile the user's breakpoints are for this puck only.
        self.conditions: dict[Any, str | None] = {}
        for point in users_breakpoints() if actor > 0 else ():
            with contextlib.suppress(gdb.error):  # The condition of a watchpoint may need another frame.
                condition = point.condition
                quietly(f"condition -force {point.number} $puck() == {actor} && ({condition or 1})")
                self.conditions[point] = condition
            for place in point.locations if point.type == gdb.BP_BREAKPOINT else ():
                self.add(f"*{place.address}", bool)

    def add(self, place: str, has_arrived: Callable[[], bool]) -> None:
        def action() -> bool:
            if self.link.state().actor != self.actor:
                self.awaits_actor = self.actor != 0
                return self.awaits_actor
            self.has_arrived = has_arrived() or self.has_arrived
            return self.has_arrived
        self.probes.append(Probe(place, action))

    def arm(self) -> None:
        """Enables the probes only while the actor runs. Other pucks in the same code would stop at every line."""
        for probe in self.probes:
            probe.enable(not self.awaits_actor)
        for point in self.conditions:
            if point.is_valid() and point.enabled == self.awaits_actor:
                point.enabled = not self.awaits_actor

    def close(self) -> None:
        while self.probes:
            self.probes.pop().delete()
        while self.conditions:
            point, condition = self.conditions.popitem()
            if point.is_valid():
                point.enabled = point.enabled or self.awaits_actor
                with contextlib.suppress(gdb.error):
                    quietly(f"condition -force {point.number} {condition or ''}")

    def to_next_line(self, enters_calls: bool = False, lowest_address: int = 0) -> None:
        if self.innermost is not None:
            self.add(f"*{self.innermost.return_address}", self.note_return)
        places = other_lines(self.lines, list(self.calls.values()))
        if enters_calls:
            places |= self.lines.first_lines()
        for line in places:
            if self.innermost is None or line.function != self.innermost.function or line.address > lowest_address:
                self.add(f"*{line.address}", functools.partial(self.is_new_line, line, enters_calls))

    def to_caller(self) -> None:
        """Runs to the caller or to an outer handler. It stops at the return instruction, so gdb can get the value."""
        assert self.innermost is not None
        level = self.innermost.level

        def is_returning() -> bool:
            self.is_returning = level_of(gdb.newest_frame()) == level
            return self.is_returning
        for code in instructions_of(self.innermost.function) if len(self.calls) > 1 else ():
            if code["asm"].startswith(("ret", "repz ret")):
                self.add(f"*{code['addr']}", is_returning)
        del self.calls[level]
        self.to_next_line()

    def to_address(self, address: int, least_level: int) -> None:
        self.add(f"*{address}", lambda: level_of(gdb.newest_frame()) >= least_level)

    def note_return(self) -> bool:
        if self.innermost is not None and int(gdb.newest_frame().read_register("sp")) == self.innermost.level:
            self.calls.pop(self.innermost.level, None)
        return False

    def is_new_line(self, line: Line, enters_calls: bool) -> bool:
        call = self.calls.get(level_of(gdb.newest_frame()))
        return line.number != call.line if call is not None and call.function == line.function else enters_calls

    def is_thrown_out_of_wait(self) -> bool:
        name = gdb.Value(thrown_type()).cast(gdb.lookup_type("char").pointer().pointer())[1].string()
        self.disturbance = self.disturbance or ENDINGS_OF_A_WAIT.get(name, "")
        return name in ENDINGS_OF_A_WAIT
