"""The moves that go back."""
from __future__ import annotations

import contextlib
from typing import Any

import gdb

from pucksim_gdb import STACK

from .breakpoints import ModelBreakpoint
from .lines import Call, Line
from .link import users_breakpoints
from .run import Run, Stop
from .search import Hit, Search
from .stepper import other_lines, throw_place, thrown_type
from .timeline import this_process

WATCH_CLASSES = {gdb.BP_READ_WATCHPOINT: gdb.WP_READ, gdb.BP_ACCESS_WATCHPOINT: gdb.WP_ACCESS}


class Nowhere(Exception):
    """Ends an excursion that has found nothing."""


def search_with_breakpoints(run: Run, points: list[Any] | None, actor: int = 0) -> Search:
    """With those of the model too, unless `points` is None. A watchpoint stops after its instruction."""
    has_model_breakpoints = points is not None and run.breakpoints.prepare(run.link)
    search = Search(run.timeline, run.model_hit if has_model_breakpoints else None, actor)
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
    search.land(hit)
    point = hit.subject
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
    # The change is made, and the next line may have begun.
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
    """Goes to the last line that the actor began in one of these frames, or if it `enters_calls` in any."""
    functions = {call.function for call in calls}
    known = set(run.lines.all_functions()) if enters_calls else functions
    search = search_with_breakpoints(run, points, actor)
    try:
        for function in known:
            search.add(f"*{function}", Line(function, 0, function), True)
        for line in other_lines(run.lines, calls):
            search.add(f"*{line.address}", line, True)
        while True:
            hit, entered = last_line(search, calls, enters_calls, functions)
            if not entered:
                return arrive(run, search, hit)
            # Only now is it known which functions' lines matter.
            for line in (line for function in entered for line in run.lines.of(function)):
                search.add(f"*{line.address}", line, True)
            functions |= entered
    finally:
        search.close()


def last_line(search: Search, calls: list[Call], enters_calls: bool, functions: set[int]) -> tuple[Hit, set[int]]:
    """The hit, or else any hit and the functions that were called since, and that have no probes at their lines."""
    frames = {call.level: call for call in calls}
    for hit in search.backwards():
        line = hit.subject
        if not isinstance(line, Line):
            return hit, set()
        call = frames.get(hit.level)
        is_ours = call is not None and call.function == line.function
        if line.number != 0:
            if line.number != call.line if call is not None and is_ours else enters_calls:
                return hit, set()
        elif is_ours:
            del frames[hit.level]
            if not frames and not enters_calls:
                break
        elif enters_calls and line.function not in functions:
            return hit, {line.function}
    raise Nowhere


def back_to_line(run: Run, enters_calls: bool = False, leaves_frame: bool = False) -> Stop:
    calls = run.calls() if run.actor is not None else []
    if leaves_frame and len(calls) < 2:
        raise gdb.GdbError("This is the outermost frame of its puck.")
    # The start of a line that is under way is not the line before, but it is where a caller made its call.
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
    """The model's process has been given the goal."""
    event, earliest = int(run.link.ask("!goal")), run.timeline.snapshots[0].event
    if event < earliest:
        raise gdb.GdbError(f"You changed the model in event {earliest}, so there is no way further back.")
    STACK.choose(0)
    with run.timeline.excursion():
        run.timeline.go_to_goal(event)
    return Stop("step")


def back_to_throw(run: Run, not_before: int) -> bool:
    """From the failure of the run, unless the exception was never thrown, or was thrown before that tick."""
    failure = run.link.state()
    with contextlib.suppress(Nowhere), run.timeline.excursion(), contextlib.closing(Search(run.timeline)) as search:
        search.add(throw_place(), None, describe=thrown_type)
        for hit in search.backwards(max(failure.first_tick_of_event, not_before)):
            if failure.thrown in (0, hit.subject):
                search.land(hit)
                return True
        raise Nowhere
    return False
