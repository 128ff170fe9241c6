"""One run under gdb: starting it, and choosing whose stack is shown."""
from __future__ import annotations

import contextlib
import os
from typing import NamedTuple

import gdb

from pucksim_gdb import STACK, model_frames

from .breakpoints import ModelBreakpoint, ModelBreakpoints
from .lines import Call, Lines
from .link import Link, Trap, address_of, hidden_breakpoint, quietly, this_process, users_breakpoints
from .timeline import Timeline

SETTINGS = (
    "environment PUCKSIM_UNDER_GDB 1", "confirm off", "debuginfod enabled off", "print inferior-events off",
    "filename-display basename", "follow-fork-mode parent", "detach-on-fork on", "unwindonsignal on",
    "print frame-arguments scalars",
    "libthread-db-search-path /nonexistent")  # With that library, gdb crashes in a checkpoint.


class Stop(NamedTuple):
    """Where a move has ended. `reason` is one of the Debug Adapter Protocol's reasons, or "exit"."""
    reason: str
    notes: tuple[str, ...] = ()
    breakpoints: tuple[int, ...] = ()
    # gdb has printed the innermost frame.
    is_shown: bool = False


def load(program: str) -> None:
    for setting in SETTINGS:
        with contextlib.suppress(gdb.error):  # This gdb was built without it.
            quietly("set " + setting)
    quietly("handle SIGSYS nostop noprint pass")  # The sandbox of a copy uses it.
    quietly("add-auto-load-safe-path " + os.path.realpath(program))
    quietly('file "' + program.replace("\\", "\\\\").replace('"', '\\"') + '"')
    if not has_symbol("pucksim_serve"):
        raise gdb.GdbError(f"{program} has no debugger in it. Give its source file, or have its main call run_program "
                           "or debug, and do not strip it.")


def has_symbol(name: str) -> bool:
    with contextlib.suppress(gdb.error):
        return address_of(name) != 0
    return False


class Run:
    """One process of the model. It starts stopped, just after its Simulation has been constructed."""

    def __init__(self, arguments: str, breakpoints: ModelBreakpoints, is_first: bool) -> None:
        """gdb's own `run` is available only for the first run, since our command replaces it afterwards."""
        self.reported_problems: set[tuple[int, str]] = set()
        points = users_breakpoints()
        for point in points:
            point.enabled = False
        trap = hidden_breakpoint("*pucksim_trap")
        quietly(f"{'run' if is_first else 'start'} {'' if os.isatty(0) else '</dev/null'} {arguments} ")
        if this_process() != 0 and trap.hit_count == 0:
            quietly("signal 0")
        for point in points:
            point.enabled = True
        if this_process() == 0 or trap.hit_count == 0:
            trap.delete()
            raise gdb.GdbError("The program has ended before it made a simulation.")
        self.link = Link(trap)
        with contextlib.suppress(gdb.error):  # So that an interrupt is thrown where a debugger can stop.
            self.link.write(address_of("'pucksim::detail::can_throw_in_one_phase'"), b"\0")
        try:
            self.timeline = Timeline(self.link)
        except gdb.error as problem:
            advice = ("On a processor with AMX that takes gdb 14 or later, which GDB can name."
                      if "extended state" in str(problem) else "The model's own --debug needs no gdb.")
            raise gdb.GdbError(f"gdb cannot copy the model's process: {problem} {advice}") from None
        self.lines = Lines()
        self.breakpoints = breakpoints
        # Whose stack is shown: a puck, a callback, 0 for other code of the model's, or None between events.
        self.actor: int | None = None
        self.context = 0

    def close(self) -> None:
        STACK.choose(0)
        self.link.trap.delete()
        self.link.exit.delete()
        if this_process() != 0:
            quietly("kill")

    def show_stack(self, actor: int | None, context: int) -> None:
        self.actor, self.context = actor, context
        STACK.choose(context)
        for frame in model_frames()[:1]:
            frame.select()

    def show_puck(self, name: object) -> str:
        """Shows a puck's stack and returns its title. 0 means the caller of `run()`, and "-" the last puck to wait."""
        number, context, title = self.link.ask(f"!stack {name}").split(" ", 2)
        actor = self.link.state().actor
        self.show_stack(int(number) or (actor if actor < 0 else None), int(context, 16))
        return title

    def show_actor(self) -> None:
        """Shows the stack of the puck or callback that is running or has just run, if there is one."""
        state = self.link.state()
        if state.trap == Trap.NONE or (state.event == 0 and state.trap in (Trap.TICK, Trap.BREAKPOINT)):
            return self.show_stack(state.actor, 0)
        self.show_puck("-" if state.trap == Trap.PAUSE else 0 if state.trap == Trap.FINISHED else max(state.actor, 0))

    def calls(self) -> list[Call]:
        """Returns the model's frames, from the selected frame outwards."""
        level = gdb.selected_frame().level()
        calls = [self.lines.call_of(frame) for frame in model_frames() if frame.level() >= level]
        return [call for i, call in enumerate(calls) if i == 0 or call.level != calls[i - 1].level]

    def model_hit(self) -> ModelBreakpoint | None:
        """Returns the breakpoint that this trap is for. Its condition is tested in the frame that caused the trap."""
        point = self.breakpoints.enabled(self.link.state().breakpoint)
        if point is None or not point.stand_in.condition:
            return point
        self.show_actor()
        try:
            return point if gdb.parse_and_eval(point.stand_in.condition) else None
        except gdb.error as problem:
            # Another frame may have such variables.
            if (report := (point.stand_in.number, str(problem))) not in self.reported_problems:
                self.reported_problems.add(report)
                gdb.write(f"Breakpoint {report[0]} is skipped wherever its condition cannot be tested: {problem}\n")
            return None
        finally:
            STACK.choose(0)

    def announce(self, point: ModelBreakpoint) -> Stop:
        change, number = self.link.ask("!change"), point.stand_in.number
        return Stop("data breakpoint" if change else "breakpoint",
                    (f"Breakpoint {number}: {change or point.description}.",), (number,))

    def whereabouts(self) -> str:
        try:
            return self.link.ask("!where")
        except (gdb.error, gdb.GdbError) as problem:
            return str(problem)
