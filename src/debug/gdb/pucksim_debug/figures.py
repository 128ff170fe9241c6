"""Makes `print` show the present figures of elements, vehicles and locations, and lets `level.value()` be used in an
expression although the compiler has inlined it. Everything is read from memory, so the run is not disturbed."""
from __future__ import annotations

from collections.abc import Callable
from typing import Any

import gdb
import gdb.printing
import gdb.xmethod

from pucksim_gdb import TICKS_PER_UNIT, element_text, enum_name, printer_of, puck_text, text_of

# A RateLevel counts in fixed point. This is the slope that stands for a rate of 1, as in flow/amounts.hpp.
UNIT_SLOPE = TICKS_PER_UNIT * 2**20


def wide(value: Any) -> int:
    """Reads an integer of 128 bits, which gdb 13 cannot convert."""
    memory: Any = gdb.selected_inferior().read_memory(value.address, 16)
    return int.from_bytes(memory, "little", signed=True)


def target_of(unique_pointer: Any) -> Any:
    plain = unique_pointer.type.strip_typedefs().template_argument(0).pointer()
    return unique_pointer.address.cast(plain.pointer()).dereference().dereference()


def level_in(accumulator: Any) -> float:
    history = accumulator["history_"]
    return float(int(history["count_"]) if int(history["counts_seen_"]) else history["other_value_"])


def waiting_in(line: Any) -> int:
    return int(line["length_"])


def tank_value(tank: Any) -> float:
    elapsed = int(tank["simulation_"]["scheduler_"]["now"]) - int(tank["since_"]["ticks_"])
    amount = wide(tank["start_"]["value"]) + wide(tank["start_"]["slope"]) * elapsed
    return min(max(amount, wide(tank["low_"])), wide(tank["high_"])) / (UNIT_SLOPE * TICKS_PER_UNIT)


def tank_text(tank: Any) -> str:
    slope, value = wide(tank["start_"]["slope"]), tank_value(tank)
    bound = wide(tank["high_" if slope > 0 else "low_"]) / (UNIT_SLOPE * TICKS_PER_UNIT)
    if slope == 0 or value == bound:
        return f"{value:.12g}, steady"
    return f"{value:.12g}, {'rising' if slope > 0 else 'falling'} at a rate of {abs(slope) / UNIT_SLOPE:.12g}"


def count_and_mean(tally: Any) -> tuple[int, float]:
    samples = target_of(tally["samples_"]["samples_"])
    sums = samples["statistics"]
    count = int(float(sums["weight_"] + sums["zero_weight_"])) if int(samples.address) else 0
    return count, float(sums["origin_"] * sums["weight_"] + sums["offsets_"]) / count if count else float("nan")


def tally_text(tally: Any) -> str:
    count, mean = count_and_mean(tally)
    return f"count {count}, mean {mean:.6g}" if count else "count 0"


def amount_text(amount: float, capacity: float) -> str:
    return f"{amount:.12g}" + (f" of {capacity:.12g}" if capacity < 1e18 else "")


def storage_text(storage: Any) -> str:
    return (f"contents {amount_text(level_in(storage['levels_']), float(storage['capacity_']))}, "
            f"{waiting_in(storage['entering_'])} waiting to enter, {waiting_in(storage['drawing_'])} waiting to draw")


def buffer_text(buffer: Any) -> str:
    return (f"size {amount_text(level_in(buffer['sizes_']), int(buffer['capacity_']))}, "
            f"{waiting_in(buffer['getting_'])} waiting to get, {waiting_in(buffer['putting_'])} waiting to put")


def loads_text(element: Any, inside: str, line: str) -> str:
    state = target_of(element["state_"])
    return f"{int(state['contents']['count_'])} {inside}, {waiting_in(state[line])} waiting"


# The keys are patterns for the names of classes.
FIGURES: dict[str, Callable[[Any], str]] = {
    "Level": lambda level: f"{level_in(level['history_']):.12g}",
    "RateLevel": tank_text,
    "RateFlow": lambda flow: "rate " + amount_text(wide(flow["slope_"]) / UNIT_SLOPE,
                                                   wide(flow["max_slope_"]) / UNIT_SLOPE),
    "Counter": lambda counter: str(int(counter["count_"]["count_"])),
    "Tally": tally_text,
    "Storage": storage_text,
    "Buffer|KeyedBuffer": buffer_text,
    "Queue": lambda queue: f"length {level_in(queue['levels_']):.12g}",
    "PuckSet": lambda pucks: f"size {level_in(pucks['sizes_']):.12g}",
    "Source": lambda source: f"{int(source['count_'])} spawned",
    "Signal|Latch|Gate|OrderList|Rendezvous|Combiner": lambda room: f"{waiting_in(room['line_'])} waiting",
    "Station": lambda station: (f"{int(station['in_use_'])} of {int(station['capacity_'])} in use, "
                                + loads_text(station, "inside", "entrance")),
    "Conveyor": lambda conveyor: loads_text(conveyor, "on the belt", "entrance"),
    "Fleet": lambda fleet: (f"size {int(target_of(fleet['state_'])['options']['vehicles'])}, "
                            + loads_text(fleet, "on board", "pickups")),
}
METHODS: dict[tuple[str, str], Callable[[Any], float]] = {
    ("pucksim::Level", "value"): lambda level: level_in(level["history_"]),
    ("pucksim::RateLevel", "value"): tank_value,
    ("pucksim::Counter", "count"): lambda counter: int(counter["count_"]["count_"]),
    ("pucksim::Tally", "count"): lambda tally: count_and_mean(tally)[0],
    ("pucksim::Tally", "mean"): lambda tally: count_and_mean(tally)[1],
}


def place_name(road_map: Any, index: Any) -> str:
    return text_of(road_map["plan_"]["places"]["_M_impl"]["_M_start"][int(index)]["name"])


def location_text(location: Any) -> str:
    return f"location '{place_name(location['map_'], location['index_'])}'" if int(location["map_"]) else "no location"


def vehicle_text(view: Any) -> str:
    vehicle = view["impl_"]
    if int(vehicle) == 0:
        return "no vehicle"
    fleet, kind = vehicle["state"].referenced_value(), vehicle["type"].referenced_value()
    start, end = (place_name(fleet["map"]["_M_ptr"], vehicle[name]) for name in ("left_from", "at"))
    place = (f"on the way from '{start}' to '{end}'" if int(vehicle["leg"])
             else f"at '{start if int(vehicle['next_leg']) else end}'")
    type_name, driver = text_of(kind["name"]), puck_text(vehicle["driver"]).rsplit(", ", 2)[0]
    return (f"vehicle {int(vehicle['number'])}{type_name and f' ({type_name})'} of "
            f"{element_text(fleet['fleet'].referenced_value())}: {enum_name(vehicle['shown']).replace('_', ' ')}, "
            f"{place}, cargo {amount_text(float(vehicle['cargo']), float(kind['capacity']))}, driven by {driver}")


class Reader(gdb.xmethod.XMethodWorker):
    def __init__(self, read: Callable[[Any], float]) -> None:
        self.read = read

    def get_arg_types(self) -> None:
        return None

    def get_result_type(self, *operands: Any) -> Any:
        return gdb.Value(self(*operands)).type

    def __call__(self, *operands: Any) -> Any:
        return self.read(operands[0])


class Readers:
    name, enabled, methods = "pucksim figures", True, None

    def match(self, class_type: Any, method_name: str) -> Any:
        read = METHODS.get((class_type.tag, method_name))
        return read and Reader(read)


def after_label(figures: Callable[[Any], str]) -> Callable[[Any], str]:
    return lambda element: f"{element_text(element)}: {figures(element)}"


def register() -> None:
    printers = gdb.printing.RegexpCollectionPrettyPrinter("pucksim figures")
    for classes, figures in FIGURES.items():
        printers.add_printer(classes, f"^pucksim::({classes})(<.*>)?$", printer_of(after_label(figures)))
    printers.add_printer("Location", "^pucksim::Location$", printer_of(location_text))
    printers.add_printer("Vehicle", "^pucksim::Vehicle(Hold)?$", printer_of(vehicle_text))
    gdb.printing.register_pretty_printer(None, printers, replace=True)
    matcher: Any = Readers()
    gdb.xmethod.register_xmethod_matcher(None, matcher, replace=True)
