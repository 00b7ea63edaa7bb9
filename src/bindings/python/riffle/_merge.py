"""Segmented merge."""

from typing import Any

import numpy as np

from . import _core
from ._contexts import Backend, context_for
from ._matrix import dense_operand
from ._types import integers


def segmented_merge(
    segment_offsets: Any,
    run_offsets: Any,
    keys: Any,
    values: Any = None,
    *,
    backend: Backend = None,
    threads: int | None = None,
) -> Any:
    """Merges each segment's sorted runs, stably. Gives the keys, or with `values` the pair (keys, values).

    `segment_offsets` counts runs, and `run_offsets` counts keys.
    """
    kind, keys = dense_operand(keys)
    context = context_for(kind, backend, threads)
    segments, runs = kind.asarray(segment_offsets), kind.asarray(run_offsets)
    offset = np.dtype("int32" if kind.dtype(runs) == np.int32 else "int64")
    inputs = (
        integers(kind, segments, offset),
        integers(kind, runs, offset),
        kind.readable(keys, kind.dtype(keys)),
    )
    merged = kind.empty(keys.shape, kind.dtype(keys))
    if values is None:
        _core.merge_keys(context, *inputs, merged)
        return merged
    value_kind, values = dense_operand(values)
    dtype = value_kind.dtype(values)
    moved = value_kind.empty(values.shape, dtype)
    _core.merge_pairs(context, *inputs, value_kind.readable(values, dtype), merged, moved)
    return merged, moved
