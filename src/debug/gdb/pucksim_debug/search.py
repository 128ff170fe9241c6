"""Finds the last time before now that the run passed one of some places, by replaying ever earlier stretches of it."""
from __future__ import annotations

import collections
import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import gdb

from .lines import level_of
from .link import CRASHES, Controls, Probe, Trap
from .timeline import NOT_DETERMINISTIC, Timeline

FIRST_STRETCH = 64
# After this many hits a replay skips half of what is left, since only the last of them is wanted.
MOST_HITS = 100


class Hit(NamedTuple):
    """One hit of a place. If it has no probe, it is a hit of one of the model's own breakpoints."""
    tick: int
    clock: int
    subject: Any
    probe: Probe | None = None
    # The tick, the instruction, and the number of hits of this probe at that tick and instruction.
    mark: tuple[int, int, int] = (0, 0, 0)
    # A watchpoint compares with the value that it saw last, so its hits repeat only if a replay starts at this tick.
    since: int = 0
    level: int = 0
    is_pause: bool = False


class Search:
    """Make the search and add its places before the run is moved away from its current position."""

    def __init__(self, timeline: Timeline, model_hit: Callable[[], Any] | None = None, actor: int = 0) -> None:
        """`model_hit` returns the model's breakpoint that a trap is for, if that should stop the run."""
        self.timeline, self.link = timeline, timeline.link
        self.model_hit, self.actor = model_hit, actor
        self.now = self.link.state()
        self.has_crashed = self.link.halt.signal in CRASHES
        self.address = gdb.newest_frame().pc()
        self.probes: list[Probe] = []
        self.actors_probes: list[Probe] = []
        self.present: Probe | None = None
        self.hits: list[Hit] = []
        self.counts: collections.Counter[tuple[int, int, Probe]] = collections.Counter()
        self.wanted: Hit | None = None
        self.start = self.end = 0
        self.awaits_actor = False

    def add(self, place: str, subject: Any, is_actors: bool = False, describe: Callable[[], Any] | None = None,
            **options: Any) -> Probe:
        """Adds a place. Its hits carry `subject`, or what `describe` returns. `is_actors` ignores other actors."""
        def action() -> bool:
            state = self.link.state()
            if is_actors and state.actor != self.actor:
                self.awaits_actor = self.actor != 0
                return self.awaits_actor
            frame = gdb.newest_frame()
            key = state.tick, int(frame.pc()), probe
            self.counts[key] += 1
            mark = key[0], key[1], self.counts[key]
            if self.wanted is not None:
                return mark == self.wanted.mark
            self.hits.append(Hit(state.tick, state.clock, describe() if describe else subject, probe, mark,
                                 self.start if "type" in options else state.tick, level_of(frame) if is_actors else 0))
            return self.has_too_many_hits()

        probe = Probe(place, action, **options)
        probe.enable(False)
        self.probes.append(probe)
        if is_actors:
            self.actors_probes.append(probe)
        return probe

    def add_present(self) -> None:
        """Adds the current position. At this very instruction, only places that were added earlier count as past."""
        if self.now.trap == Trap.NONE and not self.has_crashed:
            self.present = self.add(f"*{self.address}", None)

    def close(self) -> None:
        for probe in self.probes:
            probe.delete()

    def has_too_many_hits(self) -> bool:
        return len(self.hits) >= MOST_HITS and self.hits[-1].tick + 2 <= self.end

    @contextlib.contextmanager
    def armed(self, probes: list[Probe]) -> Iterator[None]:
        self.hits, self.awaits_actor = [], False
        self.counts.clear()
        for probe in probes:
            probe.enable(True)
        try:
            yield
        finally:
            for probe in probes:
                probe.enable(False)

    def backwards(self, first_tick: int = 1) -> Iterator[Hit]:
        """Yields all the hits before the current position, the latest first."""
        first_tick = max(first_tick, self.timeline.snapshots[0].tick)
        end, length = self.now.tick + (self.now.trap in (Trap.NONE, Trap.PAUSE)), FIRST_STRETCH
        while end > first_tick:
            self.timeline.go_to_tick(start := max(first_tick, end - length))
            self.timeline.tidy()
            length *= 16
            while not self.scan(end):
                start = (self.hits[-1].tick + end) // 2
                length = start - self.hits[-1].tick + 1
                self.timeline.skip_to(start)
            if self.present and end > self.now.tick:
                self.hits = self.before_present(self.hits)
            yield from (hit for hit in reversed(self.hits) if self.is_past(hit, end))
            end = start

    def is_past(self, hit: Hit, end: int) -> bool:
        if self.now.trap == Trap.NONE:
            return hit.tick < end or (hit.probe is None and hit.tick <= self.now.tick)
        return (hit.tick, hit.clock) < (self.now.tick, self.now.clock) and (hit.tick < end or hit.probe is None)

    def scan(self, end: int) -> bool:
        """Notes the hits from here to the tick `end`. Returns False if it gave up because there were too many."""
        self.start, self.end = self.link.state().tick, end
        if self.model_hit:
            self.link.ask("!prime afresh")
        with self.armed([probe for probe in self.probes if probe is not self.present or end > self.now.tick]):
            while not self.has_too_many_hits():
                # The replay also stops at the tick where the search began, to compare the two fingerprints.
                until = min(end, self.now.tick) if self.link.state().tick < self.now.tick else end
                halt = self.timeline.replay(Controls(until, self.actor, self.awaits_actor, 0, 2 * bool(self.model_hit)))
                state = self.link.state()
                if state.tick == self.now.tick and state.fingerprint != self.now.fingerprint:
                    raise gdb.GdbError(NOT_DETERMINISTIC)
                if halt.signal or halt.is_exiting or (halt.trap == Trap.TICK and state.tick >= end):
                    return True
                if halt.trap in (Trap.BREAKPOINT, Trap.PAUSE) and self.model_hit and (point := self.model_hit()):
                    self.hits.append(Hit(state.tick, state.clock, point, is_pause=halt.trap == Trap.PAUSE))
                # The probes are off while other actors run, since any that run the same code would hit them.
                self.awaits_actor = self.awaits_actor and halt.trap != Trap.AWAKE
                for probe in self.actors_probes:
                    probe.enable(not self.awaits_actor)
        return False

    def before_present(self, hits: list[Hit]) -> list[Hit]:
        """Drops later hits. If the tick passes this instruction more than once, counts the passes still to come."""
        assert self.present is not None and self.timeline.home is not None
        passes = [i for i, hit in enumerate(hits) if hit.probe is self.present and hit.tick == self.now.tick]
        if len(passes) > 1:
            self.timeline.enter_copy_of(self.timeline.home)
            with self.armed([self.present]):
                self.timeline.replay(Controls(self.now.tick + 1))
            del passes[len(passes) - len(self.hits):]
        return [hit for hit in hits[:passes[-1] if passes else None] if hit.probe is not self.present]

    def land(self, hit: Hit) -> None:
        self.timeline.go_to_tick(hit.since or hit.tick)
        if hit.is_pause:
            self.link.ask(f"!pause {hit.clock}")
            self.timeline.replay_to(Controls(heeds_goal=1), Trap.PAUSE)
        elif hit.probe is not None:
            self.wanted = hit
            with self.armed([hit.probe]):
                halt = self.timeline.replay(Controls(hit.tick + 1))
            if halt.trap or halt.signal or halt.is_exiting:
                raise gdb.GdbError(NOT_DETERMINISTIC)
