"""What the editor's variables view shows: a frame's variables, and the model's lists."""
from __future__ import annotations

import contextlib
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import gdb

from .breakpoints import variable_for, without_reference
from .link import Link
from .protocol import Json

MOST_CHILDREN = 1000
Children = Callable[[], Iterable[Json]]


def locals_of(frame: Any) -> Iterator[tuple[str, Any]]:
    """Yields the variables from the innermost block outwards, and leaves out those that are shadowed."""
    block: Any = frame.block()
    seen = set()
    while block is not None:
        for symbol in block:
            if (symbol.is_variable or symbol.is_argument) and symbol.name not in seen and symbol.name[:2] != "__":
                seen.add(symbol.name)
                yield symbol.name, symbol.value(frame)
        block = block.superblock if block.function is None else None


def parts_of(value: Any) -> Iterator[tuple[str, Any]] | None:
    """Returns the members or items of a value, or None if it has none to show."""
    kind, printer = value.type.strip_typedefs(), gdb.default_visualizer(value)
    if printer is not None:
        children = printer.children() if hasattr(printer, "children") else None
        if children is not None and getattr(printer, "display_hint", str)() == "map":
            pairs = iter(children)
            return ((f"[{key}]", item) for (_, key), (_, item) in zip(pairs, pairs))
        return None if children is None else iter(children)
    if kind.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        return ((field.name or "", value[field]) for field in kind.fields()
                if hasattr(field, "bitpos") and not field.artificial)
    if kind.code == gdb.TYPE_CODE_ARRAY:
        return ((f"[{i}]", value[i]) for i in range(kind.range()[1] + 1))
    target = kind.target().strip_typedefs() if kind.code == gdb.TYPE_CODE_PTR else None
    if target is not None and int(value) != 0 and target.code not in (gdb.TYPE_CODE_VOID, gdb.TYPE_CODE_FUNC):
        return parts_of(value.dereference()) or iter([("*", value.dereference())])
    return None


class Variables:
    """The references that the editor has been given. They are valid until the model moves."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.lists: list[Children] = []
        # What `watch` takes for a variable, by its list and its name.
        self.watchable: dict[tuple[int, str], str] = {}

    def reference(self, children: Children) -> int:
        self.lists.append(children)
        return len(self.lists)

    def children(self, reference: int) -> list[Json]:
        if not 0 < reference <= len(self.lists):
            raise gdb.GdbError("The model has moved since that was shown.")
        children = list(itertools.islice(self.lists[reference - 1](), MOST_CHILDREN + 1))
        if len(children) > MOST_CHILDREN:
            children[-1] = self.text("...", f"only the first {MOST_CHILDREN} are shown")
        for child in children:
            self.watchable[reference, child["name"]] = child.pop("watch", "")
        return children

    def text(self, name: str, value: str, children: Children | None = None) -> Json:
        return {"name": name, "value": value, "variablesReference": self.reference(children) if children else 0}

    def value(self, name: str, value: Any) -> Json:
        try:
            value = without_reference(value if isinstance(value, gdb.Value) else gdb.Value(value))
            shown = self.text(name, value.format_string(max_elements=40, max_depth=1))
            if parts_of(value) is not None:
                shown["variablesReference"] = self.reference(lambda: self.values(parts_of(value) or ()))
        except gdb.error as problem:
            return self.text(name, f"<{problem}>")
        with contextlib.suppress(gdb.error):
            if value.address is not None:
                shown["watch"] = variable_for(name, value)
        return {**shown, "type": str(value.type)}

    def values(self, named: Iterable[tuple[str, Any]]) -> Iterator[Json]:
        with contextlib.suppress(gdb.error):  # A container that is not constructed yet may seem endless.
            yield from (self.value(name, value) for name, value in named)

    def simulation(self, puck: int) -> Iterator[Json]:
        event, time = re.findall(r"event (\d+), time (.+?): ", self.link.ask("!where"))[0]
        yield from (self.text("time", time), self.text("event", event))
        if puck != 0:
            why = self.link.ask(f"why {puck}").splitlines()
            yield self.text("why", why[0], lambda: (self.text(str(i), line) for i, line in enumerate(why[1:], 1)))
        for name, command in (("current events", "current"), ("future events", "future"), ("delay lists", "delays"),
                              ("elements", "elements")):
            yield self.text(name, "", functools.partial(self.table, command))

    def table(self, command: str) -> Iterator[Json]:
        """The rows of one of the model's lists, each under the name of what it is about."""
        header, *rows = self.link.ask(command + " all" if command == "elements" else command).splitlines()
        for row in rows or [header]:
            cells = re.split(r"  +", row)
            if command in ("current", "future") and len(cells) > 1:
                cells[:2] = cells[1], "at " + cells[0]
                cells[2] = "priority " + cells[2]
            if command != "elements" or not rows:
                yield self.text(cells[0], ", ".join(cells[1:]))
                continue
            yield {**self.text(cells[0], ": ".join(cells[1:]), functools.partial(self.element, cells[0])),
                   "watch": cells[0]}

    def element(self, name: str) -> Iterator[Json]:
        role, first_shown = "", 3
        for row in self.link.ask("show " + name).splitlines()[1:]:
            cells = re.split(r"  +", row)
            if cells[1:2] == ["state"]:
                role, first_shown = cells[0] + " ", 3 if cells[2] == "priority" else 1
            else:
                yield self.text(role + cells[0], ", ".join(cells[first_shown:]))
        for row in self.link.ask(f"stats {name}.").splitlines()[1:]:
            if row.startswith(name + "."):
                metric, _, figure = row[len(name) + 1:].rpartition(" ")
                yield self.text(metric.strip(), figure)
