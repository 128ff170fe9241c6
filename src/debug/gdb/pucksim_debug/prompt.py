"""The front end at gdb's own prompt."""
from __future__ import annotations

import fcntl
import os
import re
import shlex
import stat
from collections.abc import Callable
from typing import Any

import gdb

from pucksim_gdb import STACK, look_into, model_frames

from . import backward
from .lines import level_of
from .link import Halt, quietly
from .run import Stop, load
from .session import Session

# These commands of --debug clash with none of gdb's, so they need no `sim` before them.
PLAIN = ("pucks", "current", "future", "delays", "sets", "elements", "why", "stats", "back", "goto")
GDB_HAS_ITS_OWN = ("continue", "delete", "quit")


def count_in(words: str) -> int:
    count = int(gdb.parse_and_eval(words or "1"))
    if count < 1:
        raise gdb.GdbError("The count must be at least 1.")
    return count


class Command(gdb.Command):
    def __init__(self, name: str, usage: str, obey: Callable[[str], None],
                 names: Callable[[str], list[str]] | int = gdb.COMPLETE_NONE) -> None:
        self.__doc__ = usage
        self.obey, self.names = obey, names
        super().__init__(name, gdb.COMMAND_RUNNING)

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            self.obey(argument.strip())
        except gdb.error as problem:
            raise gdb.GdbError(str(problem)) from None

    def complete(self, text: str, word: str | None) -> Any:
        if isinstance(self.names, int):
            return self.names
        # gdb completes the last word, but a name may have several.
        typed = len(text) - len(word or "")
        return [name[typed:] for name in self.names(text) if name.startswith(text)]


class Prompt:
    """Defines the commands at gdb's prompt. `present` is called at each stop."""

    def __init__(self, session: Session, present: Callable[[Stop], None] | None = None) -> None:
        self.session, self.present = session, present or self.print_stop
        self.last_seen: tuple[object, ...] = ()
        self.next_move: Callable[[], Stop] | None = None
        # While this list is set, moves are added to it instead of being made.
        self.put_off: list[tuple[Callable[[], Stop], int]] | None = None
        self.add_moves()
        self.add_model_commands()
        gdb.events.stop.connect(self.after_gdb_has_moved)

    def add_moves(self) -> None:
        session = self.session

        def counted(name: str, usage: str, how: Callable[[], Stop]) -> None:
            Command(name, f"{usage}\nUsage: {name} [N]", lambda count: self.move(how, count_in(count)))
        counted("continue", "Run to a breakpoint, or to the end of the run.", session.resume)
        counted("next", "Run to the next line of this puck, over calls and waits.",
                lambda: session.step(lambda stepper: stepper.to_next_line()))
        counted("step", "Run to the next line of this puck, into the model's functions.",
                lambda: session.step(lambda stepper: stepper.to_next_line(True)))
        counted("finish", "Run until the selected frame of this puck returns.", session.finish)
        counted("reverse-continue", "Go back to the last stop at a breakpoint or a watchpoint.", session.reverse)
        counted("reverse-next", "Go back to the line before in this puck, over calls and waits.",
                lambda: backward.back_to_line(session.run))
        counted("reverse-step", "Go back to the line before in this puck, into the model's functions.",
                lambda: backward.back_to_line(session.run, enters_calls=True))
        counted("reverse-finish", "Go back to the line that called the selected frame.",
                lambda: backward.back_to_line(session.run, leaves_frame=True))
        Command("until", "Run until this frame reaches a place, or leaves its loop.\nUsage: until [LOCATION]",
                lambda place: self.move(lambda: session.finish(place) if place else self.leave_loop()),
                gdb.COMPLETE_LOCATION)
        Command("advance", "Run until this puck reaches a place, or this frame returns.\nUsage: advance LOCATION",
                lambda place: self.move(lambda: session.finish(place, any_frame=True)), gdb.COMPLETE_LOCATION)
        Command("run", "Start the program again.\nUsage: run [ARGUMENT...]", self.run_again, gdb.COMPLETE_FILENAME)
        Command("up", "Select the model's frame that called this one.\nUsage: up [N]",
                lambda count: self.climb(count_in(count)))
        Command("down", "Select the model's frame that this one called.\nUsage: down [N]",
                lambda count: self.climb(-count_in(count)))

    def add_model_commands(self) -> None:
        Command("sim", "Give one of the commands of --debug, such as `sim show berths`, `sim break 8:30` or "
                "`sim until 2h`.\nUsage: sim COMMAND. `sim help` lists them.", self.obey, self.completions)
        for name in (*PLAIN, "info pucks"):
            self.add_plain(name, name.split()[-1] + " ")
        Command("watch", "Stop when an element, a named Control or a variable changes.\n"
                "Usage: watch NAME|EXPRESSION [if CONDITION]",
                lambda words: gdb.write(self.session.watch(words)[1]), gdb.COMPLETE_EXPRESSION)
        Command("puck", "Show a puck's stack and follow it, or only look into it with a command.\n"
                "Usage: puck ID [[frame N] COMMAND]", self.choose_puck)

    def add_plain(self, name: str, start: str) -> None:
        Command(name, f"The same as `sim {start.strip()}`. See `sim help`.", lambda words: self.obey(start + words),
                lambda text: [line.removeprefix(start) for line in self.completions(start + text)])

    def completions(self, text: str) -> list[str]:
        command, space, _ = text.partition(" ")
        names = self.session.run.link.ask(f"!complete {command if space else ''}").splitlines()
        return [f"{command} {name}" if space else name for name in names]

    def obey(self, words: str) -> None:
        word, _, argument = (words or "help").partition(" ")
        session = self.session
        command = session.run.link.ask("help " + word).split()[0]
        if command in GDB_HAS_ITS_OWN:
            gdb.execute(f"{command} {argument}".removesuffix(" all"))
        elif command in ("break", "watch"):
            gdb.write(session.breakpoints.add(session.run.link, f"{command} {argument}")[1] if argument
                      else quietly("info breakpoints"))
        else:
            if command in ("why", "list", "next") and not argument and (session.run.actor or 0) > 0:
                argument = str(session.run.actor)
            kind, answer = session.run.link.request(f"{command} {argument}")
            self.move(session.ordered_move(kind)) if kind != " " else gdb.write(answer)

    def choose_puck(self, words: str) -> None:
        run = self.session.run
        name, _, command = words.partition(" ")
        actor, context, level = run.actor, run.context, gdb.selected_frame().level()
        title = run.show_puck(name)
        if not command:
            gdb.write(title + "\n")
            if model_frames():
                gdb.execute("backtrace")
            return
        try:
            look_into(f"puck #{run.actor}", command.strip())
        finally:
            run.show_stack(actor, context)
            gdb.execute(f"select-frame {level}")

    def climb(self, count: int) -> None:
        level = gdb.selected_frame().level()
        frames = [frame for frame in model_frames() if (frame.level() - level) * count > 0]
        if not frames:
            raise gdb.GdbError(f"The model has no frame further {'up' if count > 0 else 'down'}.")
        frames[min(count, len(frames)) - 1 if count > 0 else max(count, -len(frames))].select()
        gdb.execute("with print address off -- frame")

    def leave_loop(self) -> Stop:
        address = int(gdb.selected_frame().pc())
        return self.session.step(lambda stepper: stepper.to_next_line(lowest_address=address))

    def run_again(self, arguments: str) -> None:
        def start_and_resume() -> Stop:
            stop = self.session.start(arguments)
            return self.session.resume() if stop.reason == "entry" else stop
        self.move(start_and_resume)

    def after_gdb_has_moved(self, event: object) -> None:
        """Updates our state after gdb has moved the process by itself, as for `stepi`."""
        run = self.session.current
        if run is not None and not run.link.is_busy and not self.session.is_moving:
            STACK.choose(0)
            run.actor, run.context = run.link.state().actor, 0
            run.link.halt = Halt(signal=getattr(event, "stop_signal", ""))

    def move(self, how: Callable[[], Stop], count: int = 1) -> None:
        if self.put_off is not None:
            return self.put_off.append((how, count))
        # A move among the commands of a breakpoint has to wait until the move that hit the breakpoint is over.
        self.next_move = how
        if self.session.is_moving:
            return
        passes_breakpoints = how in (self.session.resume, self.session.reverse)
        while self.next_move is not None:
            how, self.next_move = self.next_move, None
            stop = self.session.move(how)
            count -= 1
            is_routine = stop.reason.endswith("breakpoint") if passes_breakpoints else stop == Stop("step")
            if self.next_move is None and count > 0 and is_routine:
                self.next_move = how
            elif self.next_move is None:
                self.present(stop)

    def print_stop(self, stop: Stop) -> None:
        for note in stop.notes:
            gdb.write(note + "\n")
        if stop.reason == "exit":
            return
        run = self.session.run
        where = run.whereabouts()
        run.show_stack(run.actor, run.context)
        frames = model_frames() if run.actor is not None else []
        seen = (re.sub(r" \([^()]*\)$", "", where), run.actor,
                frames and (level_of(frames[0]), frames[0].name()))
        if seen[0] not in self.last_seen or not frames:
            gdb.write(f"[{where}]\n")
        if frames and not (stop.is_shown and frames[0].level() == 0):
            is_same_frame = seen[1:] == self.last_seen[1:] and stop.reason == "step"
            detail = "source-line" if is_same_frame else "source-and-location"
            shown = gdb.execute(f"with print address off -- with print frame-info {detail} -- frame", False, True) or ""
            gdb.write(re.sub(r"^#\d+ +(\(anonymous namespace\)::)?", "", shown))
            gdb.execute("display")
        self.last_seen = seen


def main(program: str, *arguments: str) -> None:
    for stream in (1, 2):
        # gdb restores the file positions of a snapshot, and these two files are shared with gdb itself.
        if stat.S_ISREG(os.fstat(stream).st_mode):
            fcntl.fcntl(stream, fcntl.F_SETFL, fcntl.fcntl(stream, fcntl.F_GETFL) | os.O_APPEND)
    if not os.isatty(0):
        quietly("set prompt")
    try:
        load(program)
        session = Session(shlex.join(arguments))
        stop = session.move(session.start)
        Prompt(session).present(stop)
    except (gdb.error, gdb.GdbError) as problem:
        status = gdb.convenience_variable("_exitcode")
        if status is None:
            gdb.write(f"pucksim: {problem}\n", gdb.STDERR)
        gdb.execute(f"quit {2 if status is None else int(status)}")
