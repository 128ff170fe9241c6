"""The model's breakpoints, on a time, a puck or an element, which gdb numbers, lists and deletes among its own."""
from __future__ import annotations

import contextlib
import re
from typing import Any, NamedTuple

import gdb

from .link import Link, quietly


class ModelBreakpoint(NamedTuple):
    # A pending gdb breakpoint, which provides the number, the condition and the enabled state but never stops.
    stand_in: Any
    command: str
    description: str


def split_condition(words: str) -> tuple[str, str | None]:
    place, _, condition = words.partition(" if ")
    return place.strip(), condition.strip() or None


def without_reference(value: Any) -> Any:
    return value.referenced_value() if value.type.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF) else value


def variable_for(name: str, value: Any) -> str:
    """Returns an expression for the memory of a value, which means the same in every frame."""
    name = re.sub(r"^[\W\d]+|\W+", "_", name).strip("_") + f"_at_{int(value.address):x}"
    gdb.set_convenience_variable(name, value.address)
    return "*$" + name


def watch_memory(expression: str) -> Any:
    """Watches a value by its address, since gdb would drop a watch on a local as soon as another puck runs."""
    value = without_reference(gdb.parse_and_eval(expression))
    if (value.type.strip_typedefs().name or "").startswith("pucksim::Control<"):
        value = value["value_"]
    if value.address is not None:
        expression = variable_for(re.sub(r"_at_[0-9a-f]+$", "", expression), value)
    return gdb.Breakpoint(expression, gdb.BP_WATCHPOINT)


def element_name_of(expression: str) -> str | None:
    """Returns the name of the element or named Control that the expression stands for, or None."""
    with contextlib.suppress(gdb.error):
        value = without_reference(gdb.parse_and_eval(expression))
        name = re.fullmatch(r"[a-z ]+ '(.*?)'(: .*)?|(.+?) = .*", str(value), re.S)
        if name and re.match(r"(const )?pucksim::(?!Hold|Location|Vehicle)", str(value.type.strip_typedefs())):
            return name[1] or name[3]
    return None


class ModelBreakpoints:
    def __init__(self) -> None:
        # The keys are the numbers that the model's process has given the breakpoints.
        self.all: dict[int, ModelBreakpoint] = {}

    def add(self, link: Link, words: str, stand_in: Any = None) -> tuple[Any, str]:
        """Given a `break` or a `watch` as --debug has them, returns the breakpoint and what to tell the user."""
        command, condition = split_condition(words)
        number, description = re.findall(r"(?s)Breakpoint (\d+): (.*)", link.ask(command))[0]
        summary = re.split(r"\.(?:\s|$)", description)[0]
        if stand_in is None:
            label = re.sub(r"[^\w.#=! -]", "_", summary.replace("'", "").replace("<", "below").replace(">", "above"))
            quietly(f"with breakpoint pending on -- break -function '{label}'")
            stand_in = gdb.breakpoints()[-1]
            stand_in.condition = condition
        self.all[int(number)] = ModelBreakpoint(stand_in, command, summary)
        return stand_in, f"Breakpoint {stand_in.number}: {description}"

    def add_again(self, link: Link) -> None:
        """Adds all the breakpoints to a new process."""
        earlier, self.all = self.all, {}
        for point in earlier.values():
            try:
                if point.stand_in.is_valid():
                    self.add(link, point.command, point.stand_in)
            except gdb.GdbError as problem:
                gdb.write(f"Breakpoint {point.stand_in.number} is deleted. {problem}\n")
                point.stand_in.delete()

    def prepare(self, link: Link) -> bool:
        """Brings the model's process up to date before a move. Returns whether any of these breakpoints is enabled."""
        with contextlib.suppress(gdb.GdbError):  # The run is over.
            for number in [number for number, point in self.all.items() if not point.stand_in.is_valid()]:
                link.ask(f"delete {number}")
                del self.all[number]
            if self.all:
                link.ask("!prime")
        return any(point.stand_in.is_valid() and point.stand_in.enabled for point in self.all.values())

    def enabled(self, number: int) -> ModelBreakpoint | None:
        point = self.all.get(number)
        return point if point is not None and point.stand_in.is_valid() and point.stand_in.enabled else None
