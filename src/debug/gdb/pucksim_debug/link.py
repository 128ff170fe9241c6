"""Talks to gdb_link.cpp in the model's process, and lets that process run. That file defines ticks and actors."""
from __future__ import annotations

import contextlib
import enum
import os
import signal
import struct
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import gdb

NEVER = 2**63 - 1
ROOM_FOR_CALLS = 16384
CRASHES = ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGFPE", "SIGILL")


class Trap(enum.IntEnum):
    NONE, TICK, BREAKPOINT, AWAKE, DISTURBED, FINISHED, PAUSE, END, FAILURE = range(9)


class Controls(NamedTuple):
    """The first part of gdb_link.cpp's LinkState, which gdb writes."""
    stop_tick: int = NEVER
    followed_actor: int = 0
    stops_when_awake: int = 0
    heeds_goal: int = 0
    heeds_breakpoints: int = 0


class State(NamedTuple):
    """The rest of LinkState, which gdb reads."""
    trap: int
    tick: int
    event: int
    clock: int
    fingerprint: int
    actor: int
    last_actor: int
    first_tick_of_event: int
    breakpoint: int
    puck_name: int
    thrown: int
    text: int


class Halt(NamedTuple):
    """Says why the process has stopped. If every field has its default, a Probe stopped it."""
    trap: int = Trap.NONE
    signal: str = ""
    is_exiting: bool = False
    breakpoints: tuple[int, ...] = ()


def quietly(command: str, from_tty: bool = False) -> str:
    if "\n" in command:  # gdb would take the rest for another command.
        raise gdb.GdbError(f"gdb cannot take a line break in an argument or a name: {command.strip()!r}")
    return gdb.execute("with suppress-cli-notifications on -- " + command, from_tty, to_string=True) or ""


def this_process() -> int:
    return gdb.selected_inferior().pid


@contextlib.contextmanager
def ctrl_c(how: int) -> Iterator[None]:
    """Blocks or unblocks Ctrl-C. During a move it is blocked except while the model runs, to protect our own work."""
    earlier = signal.pthread_sigmask(how, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def take_ctrl_c() -> bool:
    return signal.sigtimedwait({signal.SIGINT}, 0) is not None


def address_of(symbol: str) -> int:
    return int(gdb.parse_and_eval(f"(unsigned long) &{symbol}"))


def users_breakpoints() -> list[Any]:
    return [point for point in gdb.breakpoints() if point.visible and point.enabled and not point.pending]


def hidden_breakpoint(place: str, **options: Any) -> Any:
    point = gdb.Breakpoint(place, internal=True, **options)
    point.silent = True
    return point


def set_condition(point: Any, condition: str | None) -> None:
    """Sets the condition of a new breakpoint, and deletes the breakpoint if gdb refuses the condition."""
    try:
        point.condition = condition or None
    except gdb.error:
        point.delete()
        raise


class Probe:
    """A hidden breakpoint of our own. Its action is called where its condition holds, and returns whether to stop."""
    actions: dict[int, Callable[[], bool]] = {}
    are_heeded = True

    def __init__(self, place: str, action: Callable[[], bool], condition: str | None = None, **options: Any) -> None:
        self.point = hidden_breakpoint(place, **options)
        self.number = -self.point.number
        set_condition(self.point, f"({condition or 1}) && $_pucksim_probe({self.number})")
        Probe.actions[self.number] = action

    @staticmethod
    @contextlib.contextmanager
    def unheeded() -> Iterator[None]:
        Probe.are_heeded = False
        try:
            yield
        finally:
            Probe.are_heeded = True

    def enable(self, enabled: bool) -> None:
        if self.point.is_valid() and self.point.enabled != enabled:
            self.point.enabled = enabled

    def delete(self) -> None:
        del Probe.actions[self.number]
        if self.point.is_valid():
            self.point.delete()


class ProbeAction(gdb.Function):
    """For pucksim's own breakpoints."""

    def invoke(self, *arguments: gdb.Value) -> bool:
        return Probe.are_heeded and Probe.actions[int(arguments[0])]()


ProbeAction("_pucksim_probe")


class Link:
    """The connection to the model's process. Make it when the process has stopped at its first trap."""

    def __init__(self, trap: Any) -> None:
        self.trap = trap
        self.exit = hidden_breakpoint(f"*{address_of('_exit')}")
        self.address = address_of("pucksim_link")
        self.serve: Any = gdb.parse_and_eval("*(void (*)()) &pucksim_serve")
        self.spare_stack = int(gdb.newest_frame().read_register("sp")) - 2**20
        # The true stack pointers of the processes that have been given the spare stack.
        self.displaced: dict[int, int] = {}
        self.is_busy = False
        self.running_process = 0
        self.wants_pause = False
        self.halt = Halt(Trap.TICK)

    def state(self) -> State:
        size = 8 * len(State._fields)
        memory = gdb.selected_inferior().read_memory(self.address + 8 * len(Controls._fields), size)
        return State(*struct.unpack(f"{len(State._fields)}q", memory))

    def control(self, controls: Controls) -> None:
        self.write(self.address, struct.pack(f"{len(controls)}q", *controls))

    def write(self, address: int, data: bytes) -> None:
        was_busy, self.is_busy = self.is_busy, True
        gdb.selected_inferior().write_memory(address, data)
        self.is_busy = was_busy

    @contextlib.contextmanager
    def unobserved(self) -> Iterator[None]:
        """Disables the user's breakpoints for a while."""
        points = users_breakpoints()
        was_busy, self.is_busy = self.is_busy, True
        for point in points:
            point.enabled = False
        try:
            yield
        finally:
            self.is_busy = was_busy
            for point in points:
                if point.is_valid():
                    point.enabled = True

    @contextlib.contextmanager
    def undisturbed(self) -> Iterator[None]:
        """Prepares for calls into a process. It discards Ctrl-C, which every stopped copy receives for itself."""
        quietly("handle SIGINT nostop noprint nopass")
        try:
            with self.unobserved(), self.room_for_calls():
                yield
        finally:
            quietly("handle SIGINT stop print nopass")

    @contextlib.contextmanager
    def room_for_calls(self) -> Iterator[None]:
        """Moves to a spare stack if this one is full or nearly so. A process left meanwhile is restored later."""
        top = int(gdb.newest_frame().read_register("sp"))
        try:
            gdb.selected_inferior().read_memory(top - ROOM_FOR_CALLS, 1)
        except gdb.error:
            self.displaced[this_process()] = top
            quietly(f"frame apply level 0 -q set var $sp = {self.spare_stack}")
        try:
            yield
        finally:
            if this_process() in self.displaced:
                quietly(f"frame apply level 0 -q set var $sp = {self.displaced.pop(this_process())}")

    def request(self, words: str) -> tuple[str, str]:
        """Sends a request. Returns the first character of the answer, which gives its kind, and the rest."""
        text = self.state().text
        self.write(text, b"?" + os.fsencode(words) + b"\0")
        with self.undisturbed():
            self.serve()
        answer = gdb.Value(text).cast(gdb.lookup_type("char").pointer()).string("utf-8", "replace")
        if answer.startswith("!"):
            raise gdb.GdbError(answer[1:])
        return answer[0], answer[1:]

    def ask(self, words: str) -> str:
        return self.request(words)[1]

    def pause(self) -> None:
        """Stops the running process. Another thread may call this."""
        self.wants_pause = True
        if self.running_process:
            os.kill(self.running_process, signal.SIGINT)

    def run(self, controls: Controls, is_shown: bool = False) -> Halt:
        """Runs the process until anything stops it."""
        if take_ctrl_c() or self.wants_pause:
            self.wants_pause = False
            return Halt(signal="SIGINT")
        self.control(controls)
        allowed = {point: (point.number, point.hit_count + point.ignore_count) for point in users_breakpoints()}
        events: list[Any] = []
        note = events.append
        gdb.events.stop.connect(note)
        passed_on = self.halt.signal if self.halt.signal not in ("", "SIGINT", "SIGTRAP", *CRASHES) else 0
        self.running_process = this_process()
        try:
            command = f"signal {passed_on}"  # gdb's `continue` has been replaced by ours.
            with ctrl_c(signal.SIG_UNBLOCK):
                gdb.execute(command) if is_shown else quietly(command)
        except KeyboardInterrupt:
            self.wants_pause = bool(events)
            if not events:
                return Halt(signal="SIGINT")
        finally:
            self.running_process = 0
            gdb.events.stop.disconnect(note)
        if not events:
            raise gdb.GdbError("The model's process has gone. Start it again with `run`.")
        points = getattr(events[0], "breakpoints", ())
        hit = [number for point, (number, count) in allowed.items() if not point.is_valid() or point.hit_count > count]
        self.halt = Halt(self.state().trap if self.trap in points else Trap.NONE, getattr(events[0], "stop_signal", ""),
                         self.exit in points, tuple(hit))
        self.wants_pause = self.wants_pause and self.halt.signal != "SIGINT"
        return self.halt
