"""Chooses the backend, threads and stream of a call."""

import operator
import os
from typing import Any, Literal, TypeAlias

from . import _core
from ._kinds import Kind

Backend: TypeAlias = Literal["openmp", "tbb", "cuda"] | None

_NAMES = ("openmp", "tbb", "cuda")
_MOST_THREADS = 512  # Kokkos's limit for OpenMP
_contexts: dict[tuple[Backend, int | None, int | None], tuple[_core.Context, Any]] = {}
_lost_threads = False


def backends() -> list[str]:
    """The backends that this build has."""
    return [_NAMES[code] for code in _core.backends]


def release_memory() -> None:
    """Frees the idle memory that Riffle keeps for reuse."""
    for context, _ in list(_contexts.values()):
        _core.release_memory(context)


def context_for(kind: Kind, backend: Backend = None, threads: int | None = None) -> _core.Context:
    stream, owner = kind.stream() if kind.on_gpu else (None, None)
    key = (backend, threads, stream)
    return (_contexts.get(key) or _contexts.setdefault(key, (_create(backend, threads, stream), owner)))[0]


def _create(backend: Backend, threads: int | None, stream: int | None) -> _core.Context:
    on_gpu = stream is not None
    name = backend or ("cuda" if on_gpu else "openmp")
    if name not in backends():
        raise ValueError(f"riffle: the backend is {name!r} but this build has {backends()}")
    if (name == "cuda") != on_gpu:
        raise ValueError(f"riffle: the {name} backend cannot reach data on the {'GPU' if on_gpu else 'CPU'}")
    if threads is not None and on_gpu:
        raise ValueError("riffle: the cuda backend takes no thread count")
    if threads is not None and not 1 <= operator.index(threads) <= _MOST_THREADS:
        raise ValueError(f"riffle: threads is {threads} but must be from 1 to {_MOST_THREADS}")
    if _lost_threads and not on_gpu:
        name, threads = "openmp", 1
    return _core.Context(_NAMES.index(name), threads or 0, stream or 0)


_before_fork: list[Any] = []


def _after_fork() -> None:
    """OpenMP would wait forever for the parent's threads, which any library may have started."""
    global _lost_threads
    _lost_threads = True
    _before_fork.extend(_contexts.values())  # Destroying them could wait too.
    _contexts.clear()


os.register_at_fork(after_in_child=_after_fork)
