"""Chooses among the compiled types, and converts arguments to them."""

import functools
from collections.abc import Collection
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._kinds import Kind

_CODES = {1: "int32", 2: "int64", 3: "float32", 4: "float64", 5: "complex64", 6: "complex128"}
_LARGEST_INT32 = 2**31 - 1


class Types(NamedTuple):
    value: Any
    offset: Any
    column: Any


COMPILED = [Types(*(np.dtype(_CODES[code]) for code in codes)) for codes in _core.types]


def compiled_types() -> list[tuple[str, ...]]:
    """The (value, offset, index) types that cross with no copy."""
    return [tuple(dtype.name for dtype in types) for types in COMPILED]


def codes(types: Types) -> list[int]:
    """How the compiled module names these types, which must be compiled."""
    if types not in COMPILED:
        raise TypeError(f"riffle: this build lacks {tuple(t.name for t in types)}; it has {compiled_types()}")
    return _core.types[COMPILED.index(types)]


def choose(given: Types, nnz: int, extent: int) -> Types:
    """The compiled types nearest to the given ones that lose nothing."""
    return _choose(given, nnz > _LARGEST_INT32, extent > _LARGEST_INT32)


@functools.cache
def _choose(given: Types, many_entries: bool, many_lines: bool) -> Types:
    value = np.dtype("float64") if given.value.kind in "biu" else given.value
    able = [
        types
        for types in COMPILED
        if np.can_cast(value, types.value)
        and (value.kind == "c") == (types.value.kind == "c")
        and (types.offset.itemsize == 8 or not many_entries)
        and (types.column.itemsize == 8 or not many_lines)
    ]
    if not able:
        size = " in a matrix this large" if many_entries or many_lines else ""
        raise TypeError(f"riffle: this build cannot hold values of {value}{size}; it has {compiled_types()}")
    return min(able, key=lambda t: (t.value.itemsize, t.column != given.column, t.offset != given.offset))


def integers(kind: Kind, x: Any, dtype: Any) -> Any:
    """The array `x` as integers of this type. None of them may wrap around."""
    given = kind.dtype(x)
    if given != dtype and 0 not in x.shape:
        if given.kind not in "iu":
            raise TypeError(f"riffle: indices must be integers but are of {given}")
        limits = np.iinfo(dtype)
        if not np.can_cast(given, dtype) and not limits.min <= int(x.min()) <= int(x.max()) <= limits.max:
            raise OverflowError(f"riffle: an index does not fit {dtype}")
    return kind.readable(x, dtype)


def check_name(argument: str, name: str, names: Collection[str]) -> str:
    if name not in names:
        raise ValueError(f"riffle: {argument} is {name!r} but must be one of {', '.join(names)}")
    return name


def code_of(argument: str, name: str, names: tuple[str, ...]) -> int:
    return names.index(check_name(argument, name, names))


@functools.cache
def member(argument: str, name: str, names: type[Enum]) -> Enum:
    """The enumerator of this name."""
    return names[check_name(argument, name, names.__members__)]


def op_code(op: str) -> int:
    """Bit 0 transposes and bit 1 conjugates."""
    return code_of("op", op, ("none", "transpose", "conjugate", "conjugate_transpose"))
