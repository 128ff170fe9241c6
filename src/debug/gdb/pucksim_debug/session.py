"""What both front ends do: the moves that go forwards, and the bookkeeping around any move."""
from __future__ import annotations

import contextlib
import signal
from collections.abc import Callable
from typing import Any

import gdb

from pucksim_gdb import STACK, TICKS_PER_UNIT, is_library_frame

from . import backward, controls, figures
from .breakpoints import ModelBreakpoints, element_name_of, split_condition, watch_memory
from .link import CRASHES, NEVER, Controls, Halt, Trap, ctrl_c, set_condition, take_ctrl_c, this_process
from .run import Run, Stop
from .stepper import Stepper


class Session:
    def __init__(self, arguments: str) -> None:
        self.arguments = arguments
        self.breakpoints = ModelBreakpoints()
        self.current: Run | None = None
        self.starts = 0
        self.is_moving = False
        # The number of the excursion that went back to the fatal throw. Going on from there must not go back again.
        self.shown_throw = -1
        gdb.events.memory_changed.connect(self.note_change)
        gdb.events.register_changed.connect(self.note_change)
        Reading("now", lambda: self.run.link.state().clock / TICKS_PER_UNIT)
        Reading("puck", lambda: max(self.run.link.state().actor, 0))
        Reading("puck_name", self.puck_name)
        controls.register()
        figures.register()

    @property
    def run(self) -> Run:
        if self.current is None or this_process() == 0:
            raise gdb.GdbError("The model is not running. `run` starts it again.")
        return self.current

    def puck_name(self) -> str:
        state = self.run.link.state()
        name = gdb.Value(state.puck_name).cast(gdb.lookup_type("char").pointer())
        return name.string(errors="replace") if state.actor > 0 else ""

    def note_change(self, _: object) -> None:
        if self.current is not None and not self.current.link.is_busy:
            self.current.timeline.is_altered = True

    def move(self, how: Callable[[], Stop]) -> Stop:
        """Makes a move and selects the frame to show. If the move is refused, the earlier frame is selected again."""
        before = self.current and this_process() and (self.run.actor, self.run.context, self.position())
        self.is_moving = True
        try:
            with ctrl_c(signal.SIG_BLOCK):
                stop = how()
                take_ctrl_c()
        except BaseException:
            if this_process() != 0 and self.current is not None:
                self.run.show_stack(*before[:2]) if before and before[2] == self.position() else self.run.show_actor()
            raise
        finally:
            self.is_moving = False
        if stop.reason == "exit":
            return stop
        # Clear the controls, so that they do not stop gdb's own moves, such as `stepi`.
        self.run.link.control(Controls())
        if not STACK.enabled:
            self.run.show_actor()
        if not is_library_frame(gdb.selected_frame()):
            gdb.execute("frame", to_string=True)  # Makes its file the one of `break 12` and `list`.
        return stop

    def position(self) -> tuple[object, ...]:
        return this_process(), self.run.link.state(), gdb.newest_frame().pc()

    def start(self, arguments: str = "") -> Stop:
        """Stops before the first event."""
        if self.current is not None:
            self.current.close()
        self.arguments, self.current, self.shown_throw = arguments or self.arguments, None, -1
        self.starts += 1
        self.current = run = Run(self.arguments, self.breakpoints, self.starts == 1)
        stop = self.forwards()
        if stop.reason != "exit":
            self.breakpoints.add_again(run.link)
        return stop._replace(reason="entry") if stop.reason == "step" else stop

    def ordered_move(self, kind: str) -> Callable[[], Stop]:
        """The move that one of the commands of --debug has ordered."""
        moves: dict[str, Callable[[], Stop]] = {">": self.forwards, "^": self.reverse, "<": self.go_back}
        return moves[kind]

    def watch(self, words: str) -> tuple[Any, str]:
        """Adds a watchpoint. Returns it, with any message that gdb has not printed itself."""
        link = self.run.link
        place, condition = split_condition(words)
        option, _, expression = place.partition(" ")
        if option not in ("-l", "-location"):
            expression = place
            name = place if link.ask("!element " + place) else element_name_of(place)
            if name is not None:
                return self.breakpoints.add(link, f"watch {name} if {condition or ''}")
        try:
            point = watch_memory(expression)
        except gdb.error as problem:
            if "No symbol" not in str(problem) or expression != place:
                raise
            return self.breakpoints.add(link, "watch " + words)
        set_condition(point, condition)
        return point, ""

    def resume(self) -> Stop:
        self.run.link.ask("!clear-goal")
        return self.forwards()

    def reverse(self) -> Stop:
        return backward.back_to_breakpoint(self.run)

    def go_back(self) -> Stop:
        return backward.back_to_event(self.run)

    def step(self, plan: Callable[[Stepper], None]) -> Stop:
        """Steps the puck whose stack is shown. Between events, it steps whichever puck runs next."""
        run = self.run
        if run.link.state().trap in (Trap.END, Trap.FAILURE):
            raise gdb.GdbError("The run is over. You can look, go back, or `continue` to its report.")
        run.link.ask("!clear-goal")
        if run.actor is None:
            if (stop := self.to_next_actor()) is not None:
                return stop
            run.show_actor()
            plan = lambda stepper: stepper.to_next_line(True)  # noqa: E731
        label = run.link.ask(f"!label {run.actor}") if (run.actor or 0) > 0 else "The callback"
        with contextlib.closing(Stepper(run.link, run.lines, run.actor or 0, run.calls())) as stepper:
            if stepper.calls:
                plan(stepper)
            else:
                stepper.to_next_line(True)
            stop = self.forwards(stepper)
        notes = [f"{label} {stepper.disturbance}."] if stepper.disturbance else []
        if stop.reason == "step" and stepper.is_returning:
            notes += self.leave_function()
        if run.link.halt.trap == Trap.END and stepper.actor > 0:
            run.show_puck(stepper.actor)
            notes.append(f"The wait of {label} never ends.")
        return stop._replace(notes=(*notes, *stop.notes))

    def to_next_actor(self) -> Stop | None:
        while (stop := self.forwards(until=self.run.link.state().tick + 1)).reason == "step":
            if self.run.link.state().actor != 0:
                return None
        return stop

    def leave_function(self) -> list[str]:
        point: Any = gdb.FinishBreakpoint(gdb.newest_frame(), internal=True)
        point.silent = True
        self.run.link.run(Controls())
        if point.return_value is None:
            return []
        return [f"Value returned is ${gdb.add_history(point.return_value)} = {point.return_value}"]

    def forwards(self, stepper: Stepper | None = None, until: int = NEVER) -> Stop:
        run = self.run
        if run.link.halt.signal in CRASHES:
            raise gdb.GdbError("The model has crashed. You can look, go back, or `run` it again.")
        has_breakpoints, start = run.breakpoints.prepare(run.link), run.link.state().tick
        STACK.choose(0)
        is_pausing = False
        while True:
            actor, awaits_actor = (stepper.actor, stepper.awaits_actor) if stepper else (0, False)
            halt = run.timeline.run_forwards(Controls(until, actor, awaits_actor, 1, has_breakpoints))
            if stepper is not None and halt.trap == Trap.FAILURE:
                stepper.close()
            if halt.signal == "SIGINT" and not is_pausing and is_library_frame(gdb.newest_frame()):
                # The library may be half way through a change.
                is_pausing, until = True, run.link.state().tick + 1
            elif halt.trap == Trap.TICK and run.link.state().tick >= until:
                return Stop("pause", ("Paused.",)) if is_pausing else Stop("step")
            elif (stop := self.stop_for(halt, start)) is not None:
                return stop
            elif stepper is not None:
                if stepper.has_arrived or halt.trap == Trap.FINISHED:
                    return Stop("step")
                if halt.trap == Trap.DISTURBED:
                    stepper.disturbance = run.link.ask("!happening")
                stepper.awaits_actor = stepper.awaits_actor and halt.trap != Trap.AWAKE
                stepper.arm()
            elif halt == Halt():
                return Stop("breakpoint", is_shown=True)  # Such as a condition that gdb could not test.

    def stop_for(self, halt: Halt, start: int) -> Stop | None:
        run = self.run
        if halt.breakpoints:
            return Stop("breakpoint", (), halt.breakpoints, is_shown=True)
        if halt.signal:
            return Stop("pause" if halt.signal == "SIGINT" else "exception", (), (), is_shown=True)
        if halt.is_exiting:
            run.timeline.let_exit()
            return Stop("exit")
        if halt.trap in (Trap.BREAKPOINT, Trap.PAUSE) and run.link.state().breakpoint != 0:
            if (point := run.model_hit()) is None:
                return None
            if point.stand_in.ignore_count == 0:
                return run.announce(point)
            point.stand_in.ignore_count -= 1
        elif halt.trap == Trap.PAUSE:
            return Stop("step")
        elif halt.trap == Trap.END:
            return Stop("end")
        elif halt.trap == Trap.FAILURE:
            failure = run.whereabouts()
            if run.timeline.excursions == self.shown_throw or not backward.back_to_throw(run, start):
                return Stop("exception")
            self.shown_throw = run.timeline.excursions
            return Stop("exception", (failure, "This is where it was thrown."))
        return None

    def finish(self, place: str = "", any_frame: bool = False) -> Stop:
        """Runs until the selected frame returns, or this puck comes to the place, in that frame or in any."""
        addresses = self.addresses_of(place) if place else []

        def plan(stepper: Stepper) -> None:
            for address in addresses:
                stepper.to_address(address, 0 if any_frame else min(stepper.calls))
            stepper.to_caller()
        return self.step(plan)

    @staticmethod
    def addresses_of(place: str) -> list[int]:
        point: Any = gdb.Breakpoint(place, internal=True)
        addresses = [location.address for location in point.locations]
        point.delete()
        if not addresses:
            raise gdb.GdbError(f"There is no code at {place}.")
        return addresses


class Reading(gdb.Function):
    """$now() is the simulated time. $puck() and $puck_name() are the id and the name of the puck that is running."""

    def __init__(self, name: str, read: Callable[[], Any]) -> None:
        super().__init__(name)
        self.read = read

    def invoke(self, *_: gdb.Value) -> Any:
        return self.read()
