"""Lets an expression such as `stock < 2` use a Control as its value, which gdb would not convert."""
from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import gdb
import gdb.xmethod

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">=": operator.ge, ">": operator.gt,
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Operator(gdb.xmethod.XMethodWorker):
    def __init__(self, apply: Callable[[Any, Any], Any], operand: str) -> None:
        self.apply, self.operand = apply, gdb.lookup_type(operand)

    def get_arg_types(self) -> Any:
        return self.operand

    def get_result_type(self, *operands: Any) -> Any:
        return gdb.Value(self(*operands)).type

    def __call__(self, *operands: Any) -> Any:
        return self.apply(operands[0]["value_"], operands[1])


class Operators:
    name = "pucksim"
    enabled = True
    methods = None

    def match(self, class_type: Any, method_name: str) -> Any:
        apply = OPERATORS.get(method_name.removeprefix("operator"))
        if apply is None or not (class_type.tag or "").startswith("pucksim::Control<"):
            return None
        return [Operator(apply, operand) for operand in ("long", "double")]


def register() -> None:
    matcher: Any = Operators()
    gdb.xmethod.register_xmethod_matcher(None, matcher, replace=True)
