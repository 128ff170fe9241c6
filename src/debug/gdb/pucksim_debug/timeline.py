"""Takes the run to any tick that it has passed, by way of snapshots, which are copies of the process that stand still.

The real process waits at the furthest point that it has reached, while a copy that can change no file goes back.
"""
from __future__ import annotations

import bisect
import contextlib
import re
import time
from collections.abc import Iterator
from typing import NamedTuple

import gdb

from .link import NEVER, Controls, Halt, Link, Probe, Trap, quietly, this_process

TICKS_BETWEEN_MILESTONES = 4096
MOST_SNAPSHOTS = 12
LEAST_SECONDS_BETWEEN_SNAPSHOTS = 0.2
NOT_DETERMINISTIC = ("The model is not deterministic: its replay differs from the run. Look for a random number from "
                     "outside pucksim, a clock, or a file that the run has changed.")


class Snapshot(NamedTuple):
    tick: int
    event: int
    process: int


def milestone_before(tick: int) -> int:
    return (tick - 1) // TICKS_BETWEEN_MILESTONES * TICKS_BETWEEN_MILESTONES + 1


class Timeline:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.snapshots: list[Snapshot] = []
        # The processes that may be deleted. gdb 13 crashes if the first process is deleted.
        self.processes: set[int] = set()
        self.real: int | None = this_process()
        self.real_tick = 0
        # During an excursion, which is a move backwards, this is the process that the user was in before it.
        self.home: int | None = None
        self.excursions = 0
        # The user has changed a variable, which a replay would not repeat.
        self.is_altered = False
        self.stride = TICKS_BETWEEN_MILESTONES
        self.seconds_run = self.seconds_at_snapshot = 0.0
        self.take_snapshot()

    def fork(self) -> int:
        with self.link.undisturbed():
            process = int(re.findall(r"pid (\d+)", quietly("checkpoint", from_tty=True))[0])
            if this_process() in self.link.displaced:
                self.link.displaced[process] = self.link.displaced[this_process()]
        self.processes.add(process)
        return process

    def on_checkpoint(self, command: str, process: int) -> None:
        number = re.findall(rf"^[* ] *([\d.]+) .*\b(?:process|LWP) {process}\b", quietly("info checkpoints"), re.M)[0]
        with self.link.undisturbed():
            quietly(f"{command} {number}")

    def switch(self, process: int) -> None:
        if this_process() == self.real:
            self.real_tick = self.link.state().tick
        if process != this_process():
            self.on_checkpoint("restart", process)
        self.link.halt = Halt()

    def tidy(self) -> None:
        needed = {this_process(), self.real, self.home, *(snapshot.process for snapshot in self.snapshots)}
        for process in sorted(self.processes - needed):
            self.processes.remove(process)
            self.on_checkpoint("delete checkpoint", process)

    def take_snapshot(self) -> None:
        state = self.link.state()
        bisect.insort(self.snapshots, Snapshot(state.tick, state.event, self.fork()))
        self.seconds_at_snapshot = self.seconds_run
        ticks = [snapshot.tick for snapshot in self.snapshots]
        if len(ticks) > MOST_SNAPSHOTS:
            # Drop the snapshot that leaves the smallest gap for its distance from here.
            del self.snapshots[min(range(1, len(ticks) - 1),
                                   key=lambda i: (ticks[i + 1] - ticks[i - 1]) / (abs(ticks[i] - state.tick) + 1))]
            self.tidy()

    def next_stop(self) -> int:
        """Returns the tick at which a run that goes forwards has to call `manage_processes`."""
        tick = self.link.state().tick
        if self.is_altered:
            return tick + 1
        is_behind = self.real not in (None, this_process())
        return min(milestone_before(tick + self.stride), self.real_tick + 1 if is_behind else NEVER)

    def run_forwards(self, controls: Controls) -> Halt:
        start = time.monotonic()
        halt = self.link.run(controls._replace(stop_tick=min(controls.stop_tick, self.next_stop())), is_shown=True)
        self.seconds_run += (seconds := time.monotonic() - start)
        if halt.trap == Trap.TICK:
            self.stride = max(TICKS_BETWEEN_MILESTONES, self.stride * 2 if seconds < 0.03 else self.stride // 2)
            self.manage_processes()
        return halt

    def manage_processes(self) -> None:
        tick = self.link.state().tick
        if self.is_altered:
            self.is_altered = False
            self.warn_if_in_a_copy()
            self.snapshots = []
            self.real = self.real if self.real == this_process() else None
            self.take_snapshot()
            self.tidy()
        elif self.real not in (None, this_process()) and tick > self.real_tick:
            self.hand_back(tick)
        elif (tick == milestone_before(tick) and tick > self.snapshots[-1].tick and self.seconds_run
              - self.seconds_at_snapshot > max(LEAST_SECONDS_BETWEEN_SNAPSHOTS, self.seconds_run / MOST_SNAPSHOTS)):
            self.take_snapshot()

    def warn_if_in_a_copy(self) -> None:
        if self.real not in (None, this_process()):
            gdb.write("You have changed the past, so this is no longer the real run, and it writes no files. What the "
                      "real run had written stays as it is. `run` starts again.\n")

    def hand_back(self, tick: int) -> None:
        """Lets the real process catch up with the copy, up to this tick or its exit, so that it writes its files."""
        if self.real in (None, this_process()):
            return
        self.switch(self.real or 0)
        self.link.ask("!mute")
        wants_pause = False
        with self.link.unobserved(), Probe.unheeded():
            while (halt := self.link.run(Controls(tick))).trap != Trap.TICK and not halt.is_exiting:
                if halt.signal not in ("", "SIGINT"):
                    raise gdb.GdbError(NOT_DETERMINISTIC)
                wants_pause = wants_pause or halt.signal == "SIGINT"
        if wants_pause:
            self.link.pause()
        self.link.ask("!unmute")
        self.tidy()

    def let_exit(self) -> None:
        """Deletes the snapshots and lets the process exit. Otherwise gdb would go on in one of the snapshots."""
        self.warn_if_in_a_copy() if self.is_altered else self.hand_back(NEVER)
        self.snapshots, self.real = [], None
        self.tidy()
        gdb.execute("signal 0")
        if this_process() != 0:
            quietly("kill")

    @contextlib.contextmanager
    def excursion(self) -> Iterator[None]:
        """Wraps a move backwards. If the move fails or is interrupted, the run stays where it was."""
        if self.is_altered:
            raise gdb.GdbError("You have changed the model here, which a replay would not, so there is no way back.")
        self.excursions += 1
        self.home, halt = this_process(), self.link.halt
        try:
            with self.link.unobserved():
                yield
            self.link.ask("!unmute")
        except BaseException:
            self.switch(self.home)
            self.link.halt = halt
            self.link.ask("!unmute")
            raise
        finally:
            self.home = None
            self.tidy()

    def enter_copy_of(self, process: int) -> int:
        """Forks a process and enters one of the pair. Returns the other, which replaces `process` from now on."""
        self.switch(process)
        twin = self.fork()
        if process in (self.real, self.home):
            self.switch(twin)
            twin = process
        self.link.ask("!copy")
        self.link.ask("!mute")
        return twin

    def restore(self, index: int) -> None:
        snapshot = self.snapshots[index]
        self.snapshots[index] = snapshot._replace(process=self.enter_copy_of(snapshot.process))
        self.link.halt = Halt(Trap.TICK)

    def replay(self, controls: Controls) -> Halt:
        halt = self.link.run(controls)
        if halt.signal == "SIGINT":
            raise gdb.GdbError("Interrupted. The run is where it was.")
        return halt

    def replay_to(self, controls: Controls, *traps: Trap) -> None:
        while (halt := self.replay(controls)).trap not in traps:
            if halt.signal or halt.is_exiting:
                raise gdb.GdbError(NOT_DETERMINISTIC)

    def skip_to(self, tick: int) -> None:
        if self.link.state().tick < tick:
            self.replay_to(Controls(tick), Trap.TICK)

    def go_to_tick(self, tick: int) -> None:
        self.restore(bisect.bisect([snapshot.tick for snapshot in self.snapshots], tick) - 1)
        # A user who has gone back this far is likely to do so again, so take a snapshot nearby.
        near = milestone_before(tick - TICKS_BETWEEN_MILESTONES)
        if near - self.link.state().tick > 32 * TICKS_BETWEEN_MILESTONES:
            self.skip_to(near)
            self.take_snapshot()
        self.skip_to(tick)

    def go_to_start(self) -> None:
        self.restore(0)
        self.link.ask("!pause 0")
        self.go_on_to_goal()

    def go_to_goal(self, event: int) -> None:
        """Replays up to the goal that the model's process has been given, which is the end of this event."""
        self.restore(max(bisect.bisect_left([snapshot.event for snapshot in self.snapshots], event) - 1, 0))
        self.go_on_to_goal()

    def go_on_to_goal(self) -> None:
        self.replay_to(Controls(heeds_goal=1), Trap.PAUSE, Trap.END, Trap.FAILURE)
