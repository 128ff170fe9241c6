"""Pucks in gdb: `info pucks`, `puck ID [COMMAND]`, `$now()`, `$puck()`, `$puck_name()` and printers.

It only reads memory, so it works on a core file too. `pucksim debug` builds on it.
"""
from __future__ import annotations

import functools
import os
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import gdb
import gdb.printing
import gdb.unwinder
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]

TICKS_PER_UNIT = 3_780_000_000
NEVER = 2**63 - 1
MOST_LISTED = 100
# The registers that Boost.Context saves, in order, and the stack pointer, which is just above them on resuming.
SAVED_REGISTERS = {"i386:x86-64": (["r12", "r13", "r14", "r15", "rbx", "rbp", "rip"], "rsp"),
                   "aarch64": ([*(f"x{number}" for number in range(19, 31)), "pc", ""], "sp")}
# A suspended puck's registers are only simulated, so these commands would fail or damage the running puck.
MOVING = re.compile(r"(n|ni|next|nexti|s|si|step|stepi|c|cont|continue|fin\w*|u|until|adv\w*|ret\w*|j|jump)(\s|$)")
# These print as their names, where gdb would show screens of internals. `print/r` still does.
OTHER_ELEMENTS = ("Buffer", "Combiner", "Conveyor", "Counter", "Fleet", "Gate", "KeyedBuffer", "Latch", "Level",
                  "Network", "OrderList", "PuckSet", "Queue", "RateFlow", "RateLevel", "Rendezvous", "Signal", "Source",
                  "Station", "Storage", "Tally")
LIBRARY = r"^([^(]* )?(pucksim|boost::context)::"
LIBRARY_HEADERS = re.compile(r"^/usr/(include|lib)/|/include/(pucksim|c\+\+|boost|fmt|spdlog)/")


def scheduler() -> Any:
    if gdb.selected_thread() is None:
        raise gdb.GdbError("The model is not running.")
    if (chosen := gdb.convenience_variable("simulation")) is not None:
        return chosen["scheduler_"]
    try:
        running = gdb.parse_and_eval("'pucksim::detail::running'")
    except gdb.error as problem:
        raise gdb.GdbError(f"{problem}\nThe model and pucksim must be built with -g. If they are, name the "
                           "simulation, as in: set $simulation = &sim") from problem
    if int(running) == 0:
        raise gdb.GdbError("This thread has no Simulation. Choose one that has with `thread`.")
    return running.dereference()


def items_of(vector: Any) -> Iterator[Any]:
    first, end = vector["_M_impl"]["_M_start"], vector["_M_impl"]["_M_finish"]
    return ((first + i).dereference() for i in range(int(end - first)))


def text_of(string: Any) -> str:
    return str(string["_M_dataplus"]["_M_p"].string(errors="replace", length=int(string["_M_string_length"])))


def live_records() -> list[Any]:
    records = []
    for pool in [scheduler()["records"], *items_of(scheduler()["other_pools"])]:
        for block in items_of(pool["blocks_"]):
            first = block["_M_ptr"]
            block_records = ((first + i).dereference() for i in range(int(block["_M_extent"]["_M_extent_value"])))
            records += [record for record in block_records if int(record["id"]) != 0]
    return sorted(records, key=lambda record: int(record["id"]))


def time_text(ticks: int) -> str:
    return "never" if ticks == NEVER else f"{ticks / TICKS_PER_UNIT:.12g}"


def enum_name(value: Any) -> str:
    return str(value).rsplit("::", 1)[-1]


def label_of(record: Any) -> str:
    return f"{record['name'].string(errors='replace')}#{int(record['id'])}"


def line_of(record: Any) -> str:
    site = record["site"]
    return f"{os.path.basename(site['file'].string())}:{int(site['line'])}" if int(site["file"]) else "?"


def is_on_its_stack(record: Any) -> bool:
    """Differs from being active, since a puck that has begun to wait still runs the scheduler on its own stack."""
    stack = record["context"]["stack_"]
    return 0 <= int(gdb.newest_frame().read_register("sp")) - int(stack["bottom"]) <= int(stack["size"])


def state_of(record: Any) -> str:
    place, wait = enum_name(record["place"]), record["wait"]
    if place == "chain":
        return "ready"
    if int(wait) and enum_name(wait["outcome_"]) == "pending":
        return "dormant" if "Suspension" in str(wait.dynamic_type) else "condition-delayed"
    if place == "future":
        return f"time-delayed until {time_text(int(record['rank']))}"
    return "active" if record["scheduler"]["active"] == record.address else "time-delayed (preempted)"


def row_of(record: Any) -> str:
    state = state_of(record)
    return f"{'*' if state == 'active' else ' '} {label_of(record):<20} {state:<32} {line_of(record)}"


@functools.cache
def library_sources() -> str:
    """The folder from which the library was compiled."""
    return str(gdb.parse_and_eval("(const char*) &pucksim_source_file").string()).removesuffix("platform/debugging.cpp")


def is_library_file(path: str) -> bool:
    return bool(LIBRARY_HEADERS.search(path)) or path.startswith(library_sources())


def is_library_frame(frame: gdb.Frame) -> bool:
    symtab = frame.find_sal().symtab
    return (symtab is None or is_library_file(symtab.fullname())
            or (symtab.objfile.filename or "").startswith(("/lib", "/usr/lib")))


class FrameId:
    def __init__(self, sp: gdb.Value, pc: gdb.Value) -> None:
        self.sp, self.pc = sp, pc


class SuspendedStack(gdb.unwinder.Unwinder):  # type: ignore[name-defined, misc]  # The stubs lack this class.
    """While a puck is chosen, makes its saved context the caller of the innermost frame."""

    def __init__(self) -> None:
        super().__init__("pucksim")
        self.enabled = False
        self.registers: dict[str, gdb.Value] = {}
        self.innermost = (0, 0)
        self.bottom = gdb.Value(0)

    def choose(self, context: int) -> None:
        """Shows the stack whose registers are saved at the address `context`, or the running stack for 0."""
        if self.enabled:
            self.enabled = False
            gdb.invalidate_cached_frames()
        if context == 0:
            return
        frame = gdb.newest_frame()
        names, stack_pointer = SAVED_REGISTERS[frame.architecture().name()]
        word = gdb.lookup_type("unsigned long")
        # On x86-64 the offset differs between releases of Boost. On aarch64 eight vector registers come first.
        offset = 64 if stack_pointer == "sp" else int(gdb.parse_and_eval("*(int*) &pucksim_saved_registers_offset"))
        saved = gdb.Value(context + offset).cast(word.pointer())
        self.innermost = (int(frame.read_register("sp")), int(frame.read_register("pc")))
        self.registers = {name: gdb.Value(int(saved[i])).cast(word) for i, name in enumerate(names) if name}
        self.bottom = self.registers[stack_pointer] = (saved + len(names)).cast(word)
        self.enabled = True
        gdb.invalidate_cached_frames()

    def __call__(self, pending: Any) -> Any:
        if (int(pending.read_register("sp")), int(pending.read_register("pc"))) != self.innermost:
            return None
        # gdb stops at a caller whose stack lies below its callee's, so this frame is given the lowest address.
        info = pending.create_unwind_info(FrameId(self.bottom - 8, pending.read_register("pc")))
        for name, value in self.registers.items():
            info.add_saved_register(name, value)
        return info


STACK = SuspendedStack()


def is_beyond_model(frame: gdb.Frame) -> bool:
    """Whether the frame starts a puck or calls a Model. Further out, gdb would spend seconds loading symbols."""
    symtab, name = frame.find_sal().symtab, frame.name() or ""
    return "run_pucks" in name or "make_fcontext" in name or (
        symtab is not None and symtab.fullname().endswith("/pucksim/experiment/model.hpp"))


def model_frames() -> list[gdb.Frame]:
    """Returns the model's frames on the chosen stack, innermost first, without the library's frames."""
    frame: gdb.Frame | None = gdb.newest_frame()
    is_pretended = STACK.enabled
    while is_pretended and frame is not None:
        is_pretended = frame.type() == gdb.INLINE_FRAME
        frame = frame.older()
    frames = []
    while frame is not None and not is_beyond_model(frame):
        if not is_library_frame(frame):
            frames.append(frame)
        frame = frame.older()
    return frames


def short_name(frame: gdb.Frame) -> str:
    return (frame.name() or "??").replace("(anonymous namespace)::", "")


class PlainFrame(FrameDecorator):  # type: ignore[misc]  # The stubs lack it.
    def function(self) -> str:
        return short_name(self.inferior_frame())

    def address(self) -> None:
        return None


class WithoutLibrary:
    """The filter of backtraces. `backtrace -no-filters` shows all."""
    name, priority, enabled = "pucksim", 100, True

    def filter(self, frames: Iterator[Any]) -> Iterator[Any]:
        levels = {frame.level() for frame in model_frames()}
        return (PlainFrame(frame) for frame in frames if not levels or frame.inferior_frame().level() in levels)


def look_into(label: str, command: str) -> None:
    """Runs a command in a frame of the chosen stack. `label` names its puck in messages."""
    frames = model_frames()
    if not frames:
        raise gdb.GdbError(f"{label} has not started, or the model was built without -g.")
    if command in ("", "bt", "backtrace", "where"):
        for number, frame in enumerate(frames):
            frame.select()
            description = (gdb.execute("frame", to_string=True) or "").splitlines()[0]
            gdb.write(f"#{number:<2} {description.split(None, 1)[1]}\n")
        return
    words, number = command.split(None, 2), 0
    if words[0] == "frame":
        if len(words) < 2 or not words[1].isdigit() or int(words[1]) >= len(frames):
            raise gdb.GdbError(f"{label} has frames 0 to {len(frames) - 1}.")
        number, command = int(words[1]), words[2] if len(words) > 2 else "frame"
    if MOVING.match(command):
        raise gdb.GdbError(f"`puck` only looks. To stop there, write: break LINE if $puck() == {label.split('#')[-1]}")
    frames[number].select()
    gdb.execute(command)


class InfoPucks(gdb.Command):
    """List the pucks, with the state and the source line of each.
Usage: info pucks [FILTER | all]"""

    def __init__(self) -> None:
        super().__init__("info pucks", gdb.COMMAND_STATUS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        chosen = live_records()
        if argument not in ("", "all"):
            chosen = [record for record in chosen if argument in row_of(record)]
        shown = chosen if argument == "all" else chosen[:MOST_LISTED]
        gdb.write("\n".join([f"time {time_text(int(scheduler()['now']))}", *map(row_of, shown)]) + "\n")
        if len(shown) < len(chosen):
            gdb.write(f"... and {len(chosen) - len(shown)} more. Add a word to filter by, or 'all'.\n")


class PuckCommand(gdb.Command):
    """Look into any puck, running or suspended.
Usage: puck ID                    its backtrace, without the library's frames
       puck ID COMMAND            run a command, such as `info locals`, in its innermost frame
       puck ID frame N COMMAND    the same, in frame N of that backtrace"""

    def __init__(self) -> None:
        super().__init__("puck", gdb.COMMAND_STACK)

    def invoke(self, argument: str, from_tty: bool) -> None:
        name, _, command = argument.partition(" ")
        records = [record for record in live_records() if str(int(record["id"])) == name.rsplit("#", 1)[-1]]
        if not records:
            raise gdb.GdbError(f"No puck '{name}' is alive. Give an id from `info pucks`.")
        selected = gdb.selected_frame().level()
        try:
            STACK.choose(0 if is_on_its_stack(records[0]) else int(records[0]["context"]["frame_"]))
            look_into(label_of(records[0]), command.strip())
        finally:
            STACK.choose(0)
            gdb.execute(f"select-frame {selected}")


class Now(gdb.Function):
    """$now(): the simulated time."""

    def invoke(self, *_: gdb.Value) -> float:
        return int(scheduler()["now"]) / TICKS_PER_UNIT


class ActiveId(gdb.Function):
    """$puck(): the id of the active puck, or 0."""

    def invoke(self, *_: gdb.Value) -> int:
        return int(scheduler()["active"]["id"])


class ActiveName(gdb.Function):
    """$puck_name(): the name of the active puck, for $_streq."""

    def invoke(self, *_: gdb.Value) -> str:
        return str(scheduler()["active"]["name"].string(errors="replace"))


def puck_text(puck: Any) -> str:
    number, record = int(puck["id_"]), puck["record_"]
    if number == 0:
        return "no puck"
    if int(record["id"]) != number:
        return f"puck#{number}, finished"
    return f"{label_of(record)}, {state_of(record.dereference())}, at {line_of(record)}"


def control_text(control: Any) -> str:
    owner = control["owner_"]
    return f"{text_of(owner['name_'])} = {control['value_']}" if int(owner) else str(control["value_"])


def resource_text(resource: Any) -> str:
    holders: list[str] = []
    head = resource["holders_"]["head_"]
    link = head["next"]
    while int(link) != int(head.address) and len(holders) < 8:
        holders.append(puck_text(link.cast(gdb.lookup_type("pucksim::Hold").pointer())["puck_"]).rsplit(", ", 2)[0])
        link = link["next"]
    return (f"{element_text(resource)}: {int(resource['in_use_'])} of "
            f"{int(resource['capacity_'])} in use, {int(resource['line_']['length_'])} waiting"
            + (f", held by {' '.join(holders)}" if holders else ""))


def element_text(element: Any) -> str:
    base = element.cast(gdb.lookup_type("pucksim::Element"))
    return f"{base['kind_'].string()} '{text_of(base['name_'])}'"


def hold_text(hold: Any) -> str:
    state = enum_name(hold["state_"])
    if state == "empty":
        return "nothing held"
    return f"{int(hold['wanted_'])} of {element_text(hold['resource_'].dereference())}, {state}"


def simulation_text(simulation: Any) -> str:
    state = simulation["scheduler_"]
    return f"a simulation at time {time_text(int(state['now']))}, with {int(state['live_count'])} pucks"


class Printer:
    def __init__(self, text: str) -> None:
        self.text = text

    def to_string(self) -> str:
        return self.text


def printer_of(describe: Callable[[Any], str]) -> Any:
    def make(value: gdb.Value) -> Printer | None:
        try:
            return Printer(describe(value))
        except gdb.error:
            return None  # It is optimised out or not constructed yet, so gdb shows what it can.
    return make


def register() -> None:
    printers = gdb.printing.RegexpCollectionPrettyPrinter("pucksim")
    printers.add_printer("Time", "^pucksim::Time$", printer_of(lambda value: time_text(int(value["ticks_"]))))
    printers.add_printer("Puck", "^pucksim::Puck$", printer_of(puck_text))
    printers.add_printer("Control", "^pucksim::Control<.*>$", printer_of(control_text))
    printers.add_printer("Resource", "^pucksim::(Resource|Facility)$", printer_of(resource_text))
    printers.add_printer("Hold", "^pucksim::Hold$", printer_of(hold_text))
    printers.add_printer("Simulation", "^pucksim::Simulation$", printer_of(simulation_text))
    printers.add_printer("Element", f"^pucksim::({'|'.join(OTHER_ELEMENTS)})(<.*>)?$", printer_of(element_text))
    gdb.printing.register_pretty_printer(None, printers, replace=True)

    gdb.unwinder.register_unwinder(None, STACK, replace=True)
    gdb.frame_filters["pucksim"] = WithoutLibrary()  # type: ignore[attr-defined]
    InfoPucks()
    PuckCommand()
    Now("now")
    ActiveId("puck")
    ActiveName("puck_name")
    if "/include/pucksim/" not in (gdb.execute("info skip", to_string=True) or ""):
        gdb.execute(f"skip -rfunction '{LIBRARY}'", to_string=True)
        gdb.execute("skip -gfile */include/pucksim/*/*.hpp", to_string=True)


# Under `pucksim debug` this file has been imported already, so the copy inside the program does not register.
if __name__ == "pucksim_gdb" or "pucksim_gdb" not in sys.modules:
    register()
