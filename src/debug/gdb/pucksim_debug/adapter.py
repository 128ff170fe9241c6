"""The front end for editors, which speaks the Debug Adapter Protocol. Its threads are pucks."""
from __future__ import annotations

import contextlib
import os
import shlex
import subprocess
from collections.abc import Callable
from typing import Any

import gdb

from pucksim_gdb import model_frames, short_name

from . import backward
from .link import quietly, set_condition, this_process
from .prompt import Prompt
from .protocol import Connection, Json
from .run import Stop, load
from .session import Session
from .variables import Variables, locals_of

# This thread stands for the caller of `run()` and for callbacks. Every other thread has the id of its puck.
MODEL_THREAD = 2**31 - 1
CAPABILITIES = ("supportsConfigurationDoneRequest", "supportsStepBack", "supportsConditionalBreakpoints",
                "supportsFunctionBreakpoints", "supportsDataBreakpoints", "supportsEvaluateForHovers")
# The model is paused for these requests, and then goes on. An editor needs "threads" before it can ask for a pause.
ANSWERED_WHILE_RUNNING = ("setBreakpoints", "setFunctionBreakpoints", "setDataBreakpoints", "threads")


class Adapter:
    """Carries out each request by the method that is named `on_` followed by the request's name."""

    def __init__(self, command: str) -> None:
        self.command = command
        self.launched: Session | None = None
        self.stops_on_entry = False
        self.first_stop = Stop("entry")
        # What to do once the answer to the current request has been sent.
        self.then: Callable[[], None] | None = None
        # The move that is under way, or is about to be.
        self.move_in_hand: Callable[[], Stop] | None = None
        self.resumes_after_pause = False
        self.breakpoints: dict[str, list[Any]] = {}
        self.thread = MODEL_THREAD
        self.frames: list[tuple[int, int]] = []
        self.stacks: dict[int, tuple[int | None, int]] = {}
        self.variables: Variables
        self.connection = Connection(self.look_ahead)

    @property
    def session(self) -> Session:
        if self.launched is None:
            raise gdb.GdbError("No model has been launched.")
        return self.launched

    def look_ahead(self, request: Json) -> None:
        """Pauses the model if the request needs that. It is called on another thread, perhaps while the model runs."""
        if self.move_in_hand is None or self.session.current is None:
            return
        interrupts = self.move_in_hand == self.session.resume and request["command"] in ANSWERED_WHILE_RUNNING
        # A second pause would stop the library half way through a change.
        if (interrupts and not self.resumes_after_pause) or request["command"] in ("pause", "disconnect"):
            self.resumes_after_pause = interrupts
            self.session.current.link.pause()

    def serve(self) -> None:
        while True:
            with self.connection.arrival:
                if self.resumes_after_pause and self.then is None and self.connection.requests.empty():
                    self.plan_move(self.session.resume)
                # These may have come before the move was planned.
                for request in self.connection.requests.queue:
                    self.look_ahead(request)
            then, self.then = self.then, None
            if then is not None:
                then()
                continue
            request = self.connection.requests.get()
            try:
                handler = getattr(self, f"on_{request['command']}", None)
                if handler is None:
                    raise gdb.GdbError(f"pucksim has no request '{request['command']}'.")
                self.connection.respond(request, handler(request["arguments"]))
            except Exception as problem:
                self.then = self.move_in_hand = None
                text = f"The request lacks {problem}." if isinstance(problem, KeyError) else str(problem)
                self.connection.respond(request, problem=text)

    def say(self, text: str) -> None:
        gdb.flush()
        self.connection.catch_up()
        if text:
            self.connection.event("output", category="console", output=text + "\n")

    def plan_move(self, how: Callable[[], Stop], count: int = 1) -> None:
        def move() -> None:
            try:
                self.prompt.move(how, count)
            except (gdb.error, gdb.GdbError) as problem:
                self.present(Stop("step" if this_process() else "exit", (str(problem),)))
        self.resumes_after_pause = False
        self.move_in_hand, self.then = how, move

    def present(self, stop: Stop) -> None:
        with self.connection.arrival:
            self.move_in_hand = None
        if self.session.current is not None:
            self.session.current.link.wants_pause = False
        self.resumes_after_pause = self.resumes_after_pause and stop.reason == "pause"
        if self.resumes_after_pause:
            return
        if stop.reason == "exit":
            self.say("\n".join(stop.notes))
            self.connection.event("exited", exitCode=int(gdb.convenience_variable("_exitcode") or 0))
            return self.connection.event("terminated")
        run = self.session.run
        where = run.whereabouts()
        notes = [*stop.notes] or ([where] if stop.reason in ("end", "exception") else [])
        if stop.reason == "exception" and run.link.halt.signal:
            notes.append(f"The model has received the signal {run.link.halt.signal}.")
        self.say("\n".join(notes))
        self.thread = run.actor if run.actor is not None and run.actor > 0 else MODEL_THREAD
        self.frames, self.stacks, self.variables = [], {self.thread: (run.actor, run.context)}, Variables(run.link)
        self.connection.event("stopped", reason=stop.reason, description=where.partition(": ")[0].rpartition(", ")[2],
                              text=" ".join(notes), threadId=self.thread, allThreadsStopped=True,
                              hitBreakpointIds=stop.breakpoints)

    def on_initialize(self, _: Json) -> Json:
        return dict.fromkeys(CAPABILITIES, True)

    def on_launch(self, arguments: Json) -> None:
        if self.launched is not None:
            raise gdb.GdbError("A model has been launched already.")
        file = os.path.abspath(os.path.join(arguments.get("cwd") or ".", arguments["program"]))
        quietly("cd " + (arguments.get("cwd") or os.path.dirname(file)))
        built = subprocess.run([self.command, "debug", "--build", file], stdout=subprocess.PIPE, check=False)
        if built.returncode != 0:
            self.say("")
            raise gdb.GdbError(f"{os.path.basename(file)} cannot be debugged. The debug console says why.")
        load(os.fsdecode(built.stdout[:-1]))
        gdb.execute("set suppress-cli-notifications on")
        self.launched = Session(shlex.join(map(str, arguments.get("args", []))))
        try:
            self.first_stop = self.session.move(self.session.start)
        finally:
            self.say("")
        self.prompt = Prompt(self.session, self.present)
        self.stops_on_entry = bool(arguments.get("stopOnEntry"))
        self.then = lambda: self.connection.event("initialized")

    def on_configurationDone(self, _: Json) -> None:
        self.plan_move(self.session.resume)
        if self.stops_on_entry or self.first_stop.reason != "entry":
            self.then = lambda: self.present(self.first_stop)

    def on_disconnect(self, _: Json) -> None:
        def leave() -> None:
            with contextlib.suppress(gdb.error):
                quietly("kill")
            os._exit(0)
        self.then = leave

    def on_pause(self, _: Json) -> None:
        """`look_ahead` has already stopped the model, unless the model was paused for another request."""
        if self.resumes_after_pause:
            self.resumes_after_pause = False
            self.then = lambda: self.present(Stop("pause"))

    def moving(self, arguments: Json, how: Callable[[], Stop]) -> Json:
        self.show_thread(arguments.get("threadId", self.thread))
        self.plan_move(how)
        return {"allThreadsContinued": True}

    def on_continue(self, _: Json) -> Json:
        return self.moving({}, self.session.resume)

    def on_reverseContinue(self, _: Json) -> Json:
        return self.moving({}, self.session.reverse)

    def on_next(self, arguments: Json) -> Json:
        return self.moving(arguments, lambda: self.session.step(lambda stepper: stepper.to_next_line()))

    def on_stepIn(self, arguments: Json) -> Json:
        return self.moving(arguments, lambda: self.session.step(lambda stepper: stepper.to_next_line(True)))

    def on_stepOut(self, arguments: Json) -> Json:
        return self.moving(arguments, self.session.finish)

    def on_stepBack(self, arguments: Json) -> Json:
        return self.moving(arguments, lambda: backward.back_to_line(self.session.run))

    def replace_breakpoints(self, group: str, wanted: list[Json], make: Callable[[Json], Any]) -> Json:
        for point in self.breakpoints.pop(group, []):
            if point.is_valid():
                point.delete()
        answers = []
        for one in wanted:
            try:
                point = make(one)
                set_condition(point, one.get("condition"))
                self.breakpoints.setdefault(group, []).append(point)
                lines = [place.source[1] for place in point.locations if place.source] if point.location else []
                answers.append({"id": point.number, "verified": True, **({"line": lines[0]} if lines else {})})
            except (gdb.error, gdb.GdbError) as problem:
                answers.append({"verified": False, "message": str(problem)})
        return {"breakpoints": answers}

    @staticmethod
    def gdb_breakpoint(place: str) -> Any:
        last = max((point.number for point in gdb.breakpoints()), default=0)
        answer = quietly("with breakpoint pending off -- break " + place)
        if not gdb.breakpoints() or gdb.breakpoints()[-1].number <= last:
            raise gdb.GdbError(answer.strip())
        return gdb.breakpoints()[-1]

    def on_setBreakpoints(self, arguments: Json) -> Json:
        path = arguments["source"]["path"]
        quote = '"' if "'" in path else "'"
        return self.replace_breakpoints(path, arguments.get("breakpoints", []), lambda one: self.gdb_breakpoint(
            f"-source {quote}{os.path.realpath(path)}{quote} -line {int(one['line'])}"))

    def on_setFunctionBreakpoints(self, arguments: Json) -> Json:
        """A name that is not a function is passed to the `break` command of --debug."""
        def make(one: Json) -> Any:
            name, link = one["name"], self.session.run.link
            with contextlib.suppress(gdb.error, gdb.GdbError):
                if name.replace(":", "").isidentifier() and not link.ask("!element " + name):
                    return self.gdb_breakpoint(name)
            return self.session.breakpoints.add(link, "break " + name)[0]
        return self.replace_breakpoints("functions", arguments["breakpoints"], make)

    def on_dataBreakpointInfo(self, arguments: Json) -> Json:
        name, reference = arguments["name"], arguments.get("variablesReference")
        watched = self.variables.watchable.get((reference, name)) if reference else name
        return {"dataId": watched or None, "description": name if watched else "This has no place in memory.",
                "accessTypes": ["write"]}

    def on_setDataBreakpoints(self, arguments: Json) -> Json:
        return self.replace_breakpoints("data", arguments["breakpoints"],
                                        lambda one: self.session.watch(one["dataId"])[0])

    def on_setExceptionBreakpoints(self, _: Json) -> None:
        """An exception that ends the run always stops it."""

    def on_threads(self, _: Json) -> Json:
        threads: dict[int, str] = {}
        name = "the model"
        with contextlib.suppress(gdb.error, gdb.GdbError):  # It has no pucks yet, or any more.
            count, *rows = self.session.run.link.ask(f"!threads {self.thread % MODEL_THREAD}").splitlines()
            threads = {int(number): title for number, title in (row.split(" ", 1) for row in rows)}
            if int(count) > len(threads):
                name += f", and {int(count) - len(threads):,} more pucks: type `puck ID` in the console"
        return {"threads": [{"id": number, "name": title} for number, title in {**threads, MODEL_THREAD: name}.items()]}

    def show_thread(self, thread: int) -> list[gdb.Frame]:
        run = self.session.run
        if thread not in self.stacks:
            run.show_puck(thread % MODEL_THREAD)
            self.stacks[thread] = run.actor, run.context
        run.show_stack(*self.stacks[thread])
        return model_frames()

    def show_frame(self, number: int | None) -> gdb.Frame | None:
        if number is not None and not 0 < number <= len(self.frames):
            raise gdb.GdbError("The model has moved since that frame was shown.")
        thread, depth = self.frames[number - 1] if number else (self.thread, 0)
        for frame in self.show_thread(thread)[depth:]:
            frame.select()
            return frame
        return None

    def on_stackTrace(self, arguments: Json) -> Json:
        frames = list(enumerate(self.show_thread(arguments["threadId"])))
        shown = []
        for depth, frame in frames[arguments.get("startFrame", 0):][:arguments.get("levels") or None]:
            self.frames.append((arguments["threadId"], depth))
            place = frame.find_sal()
            shown.append({"id": len(self.frames), "name": short_name(frame),
                          "line": place.line, "column": 1,
                          "source": {"name": place.symtab.filename, "path": place.symtab.fullname()}})
        return {"stackFrames": shown, "totalFrames": len(frames)}

    def on_scopes(self, arguments: Json) -> Json:
        self.show_frame(number := arguments["frameId"])
        variables, puck = self.variables, self.frames[number - 1][0] % MODEL_THREAD
        scopes = {"Locals": lambda: variables.values(locals_of(self.show_frame(number))),
                  "Simulation": lambda: variables.simulation(puck)}
        return {"scopes": [{"name": name, "variablesReference": variables.reference(children), "expensive": False}
                           for name, children in scopes.items()]}

    def on_variables(self, arguments: Json) -> Json:
        return {"variables": self.variables.children(arguments["variablesReference"])}

    def on_evaluate(self, arguments: Json) -> Json:
        """In the debug console, text that is not an expression is run as a command."""
        text, is_console = arguments["expression"].strip(), arguments.get("context") == "repl"
        self.show_frame(arguments.get("frameId"))
        try:
            with self.session.run.link.unobserved() if not is_console else contextlib.nullcontext():
                value = gdb.parse_and_eval(text)
            if is_console and value.type.code == gdb.TYPE_CODE_FUNC:
                raise gdb.error(text)  # Such as the C library's `step` and `advance`.
            shown = self.variables.value(text, value)
            return {"result": shown["value"], "variablesReference": shown["variablesReference"]}
        except gdb.error as problem:
            if not is_console:
                raise
            return {"result": self.console_command(text, str(problem)), "variablesReference": 0}

    def console_command(self, text: str, complaint: str) -> str:
        actor = self.session.run.actor
        moves: list[tuple[Callable[[], Stop], int]] = []
        self.prompt.put_off = moves
        try:
            answer = gdb.execute(text, to_string=True) or ""
        except gdb.error as problem:
            raise gdb.GdbError(complaint if str(problem).startswith("Undefined command") else str(problem)) from None
        finally:
            self.prompt.put_off = None
        if moves:
            self.connection.event("continued", threadId=self.thread, allThreadsContinued=True)
            self.plan_move(*moves[-1])
        elif self.session.run.actor != actor:
            self.then = lambda: self.present(Stop("pause"))
        return answer.rstrip()


def main(command: str) -> None:
    Adapter(command).serve()
