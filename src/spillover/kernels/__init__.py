"""What rules are written with: compiled functions over fixed-size records."""

from spillover.kernels.compiler import inlined, kernel
from spillover.kernels.dice import draw
from spillover.kernels.events import EventLog, emit
from spillover.kernels.machine import (
    clear,
    copy_into,
    f32,
    f64,
    i32,
    i64,
    lowest_bit,
    on_stack,
    popcount,
    table,
    u32,
    u64,
)
from spillover.kernels.record import Ints, Reals, Record, integer, integers, nested, nested_array, real, reals

__all__ = [
    "EventLog",
    "Ints",
    "Reals",
    "Record",
    "clear",
    "copy_into",
    "draw",
    "emit",
    "f32",
    "f64",
    "i32",
    "i64",
    "inlined",
    "integer",
    "integers",
    "kernel",
    "lowest_bit",
    "nested",
    "nested_array",
    "on_stack",
    "popcount",
    "real",
    "reals",
    "table",
    "u32",
    "u64",
]
