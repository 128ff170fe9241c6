"""The moves that go back."""
from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import gdb

from pucksim_gdb import STACK, model_frames

from .breakpoints import ModelBreakpoint
from .lines import Call, Line, function_at
from .link import this_process, users_breakpoints
from .run import Run, Stop
from .search import Hit, Search
from .stepper import other_lines, throw_place, thrown_type

WATCH_CLASSES = {gdb.BP_READ_WATCHPOINT: gdb.WP_READ, gdb.BP_ACCESS_WATCHPOINT: gdb.WP_ACCESS}


class Nowhere(Exception):
    """Ends a search backwards that has found nothing."""


def search_with_breakpoints(run: Run, points: list[Any] | None, actor: int = 0) -> Search:
    """Makes a search for these breakpoints, and for the model's too unless `points` is None."""
    has_model_breakpoints = points is not None and run.breakpoints.prepare(run.link)
    search = Search(run.timeline, run.model_hit if has_model_breakpoints else None, actor)
    # A watchpoint stops after its instruction, so it is added before the present position and a breakpoint after it.
    for point in points or ():
        if point.expression is not None:
            with contextlib.suppress(gdb.error, RuntimeError):  # Its frame is not this one.
                search.add(point.expression, point, actor > 0, condition=point.condition, type=gdb.BP_WATCHPOINT,
                           wp_class=WATCH_CLASSES.get(point.type, gdb.WP_WRITE))
    search.add_present()
    for point in points or ():
        for place in point.locations if point.expression is None else ():
            if place.enabled and place.address:
                search.add(f"*{place.address}", point, actor > 0, condition=point.condition)
    return search


def arrive(run: Run, search: Search, hit: Hit) -> Stop:
    point = hit.subject
    # A breakpoint at the start of the line is hit just before it.
    for before in search.hits[:search.hits.index(hit)][-1:]:
        if isinstance(point, Line) and isinstance(before.subject, gdb.Breakpoint) and before.mark[:2] == hit.mark[:2]:
            point = before.subject if before.subject.expression is None else point
    search.land(hit)
    if isinstance(point, ModelBreakpoint):
        return run.announce(point)
    if not isinstance(point, gdb.Breakpoint):
        return Stop("step")
    number = point.number
    if point.expression is None:
        if point.temporary:
            point.delete()
        return Stop("breakpoint", (f"Breakpoint {number}.",), (number,))
    changed = f"Watchpoint {number}: the statement here sets it to {gdb.parse_and_eval(point.expression)}."
    # The change has been made, and the next line may have begun, so go back to the start of the statement.
    run.show_stack(run.link.state().actor, 0)
    calls = run.calls()
    STACK.choose(0)
    run.timeline.home = landing = this_process()
    try:
        find_line(run, None, run.actor or 0, [call._replace(line=0) for call in calls], False)
    except Nowhere:
        run.timeline.switch(landing)
    return Stop("data breakpoint", (changed,), (number,))


def find_line(run: Run, points: list[Any] | None, actor: int, calls: list[Call], enters_calls: bool) -> Stop:
    """Goes to the last line that the actor began in one of these frames, or in any frame if `enters_calls`."""
    probed = {call.function for call in calls}
    entered: set[int] = set()

    def note_entry() -> Line:
        """Notes the function and its callers, whose lines may come later even if they began before the replay."""
        function = int(gdb.newest_frame().pc())
        entered.update(function_at(frame.block().start) for frame in (model_frames() if enters_calls else ()))
        return Line(function, 0, function)

    with contextlib.closing(search_with_breakpoints(run, points, actor)) as search:
        for function in run.lines.all_functions() if enters_calls else probed:
            search.add(f"*{function}", None, True, note_entry)
        lines = other_lines(run.lines, calls)
        while True:
            for line in lines:
                search.add(f"*{line.address}", line, True)
            hit = last_line(search, calls, enters_calls, lambda: entered <= probed)
            if hit is not None:
                return arrive(run, search, hit)
            lines = {line for function in entered - probed for line in run.lines.of(function)}
            probed |= entered


def last_line(search: Search, calls: list[Call], enters_calls: bool, has_all_lines: Callable[[], bool]) -> Hit | None:
    """Returns None if the search has entered functions that have no probes on their lines yet."""
    frames = {call.level: call for call in calls}
    for hit in search.backwards():
        line = hit.subject
        if not has_all_lines():
            return None
        if not isinstance(line, Line):
            return hit
        call = frames.get(hit.level)
        if call is None or call.function != line.function:
            if enters_calls and line.number != 0:
                return hit
        elif line.number == 0:
            del frames[hit.level]
            if not frames and not enters_calls:
                break
        elif line.number != call.line:
            return hit
    raise Nowhere


def back_to_line(run: Run, enters_calls: bool = False, leaves_frame: bool = False) -> Stop:
    calls = run.calls() if run.actor is not None else []
    if leaves_frame and len(calls) < 2:
        raise gdb.GdbError("This is the outermost frame of its puck.")
    # The start of the current line does not count as the previous line. In a caller it does, as the call is there.
    calls = calls[:1 - leaves_frame] + [call._replace(line=0) for call in calls[1:]]
    actor = run.link.state().last_actor if run.actor is None else run.actor
    points = users_breakpoints()
    STACK.choose(0)
    try:
        with run.timeline.excursion():
            return find_line(run, points, actor or 0, calls, enters_calls or not calls)
    except Nowhere:
        raise gdb.GdbError("There is no line before this one in this puck. `back` goes to the event before.") from None


def back_to_breakpoint(run: Run) -> Stop:
    points = users_breakpoints()
    STACK.choose(0)
    with run.timeline.excursion():
        with contextlib.closing(search_with_breakpoints(run, points)) as search:
            for hit in search.backwards() if points or search.model_hit else ():
                return arrive(run, search, hit)
        run.timeline.go_to_start()
    return Stop("entry", ("No breakpoint stops the run before that.",))


def back_to_event(run: Run) -> Stop:
    """Goes back to the event that the model's process has been given as its goal."""
    event, earliest = int(run.link.ask("!goal")), run.timeline.snapshots[0].event
    if event < earliest:
        raise gdb.GdbError(f"You changed the model in event {earliest}, so there is no way further back.")
    STACK.choose(0)
    with run.timeline.excursion():
        run.timeline.go_to_goal(event)
    return Stop("step")


def back_to_throw(run: Run, not_before: int) -> bool:
    """Goes back from a failure to its throw. Returns False if there was no throw since the tick `not_before`."""
    failure = run.link.state()
    with contextlib.suppress(Nowhere), run.timeline.excursion(), contextlib.closing(Search(run.timeline)) as search:
        search.add(throw_place(), None, describe=thrown_type)
        for hit in search.backwards(max(failure.first_tick_of_event, not_before)):
            if failure.thrown in (0, hit.subject):
                search.land(hit)
                return True
        raise Nowhere
    return False
