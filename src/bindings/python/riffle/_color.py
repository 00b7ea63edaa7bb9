"""Graph coloring."""

from typing import Any, NamedTuple

from . import _core
from ._contexts import Backend, context_for
from ._matrix import wrapped
from ._types import code_of


class Coloring(NamedTuple):
    """A color for each vertex, counted from 0, and the number of colors."""

    colors: Any
    color_count: int


def color(
    a: Any,
    *,
    method: str = "fast",
    kind: str = "distance1",
    seed: int = 0,
    backend: Backend = None,
    threads: int | None = None,
) -> Coloring:
    """Colors the graph of a's pattern.

    `method` is "fast", "best", "greedy" or "random", and `kind` "distance1", "distance2", "columns" or "rows".
    """
    how = code_of("method", method, ("fast", "best", "greedy", "random"))
    what = code_of("kind", kind, ("distance1", "distance2", "columns", "rows"))
    matrix = wrapped(a, backend, threads)
    colors = matrix.kind.empty(matrix.shape[kind == "columns"], matrix.types.column)
    context = context_for(matrix.kind, backend, threads)
    return Coloring(colors, _core.color(context, matrix.handle, how, what, seed, colors))
