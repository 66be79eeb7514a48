"""Compiling the learners' inner loops with Numba, once per installation."""

import inspect
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., object])

BLAS = "scipy.linalg.cython_blas"


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code on disk.

    Numba keeps it beside the source or, where that is read-only, in the user's cache folder.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        compiled: Any = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither can be written to, so each process compiles for itself
        return cast(Function, numba.njit(**options)(function))
    if folder := compiled.stats.cache_path:
        _clear_stale(Path(folder), Path(inspect.getfile(function)).parent)
    return cast(Function, compiled)


def subkernel(function: Function) -> Function:
    """Compile only within the kernels that call it, which is quicker. Python runs it as it is."""
    return register_jitable(error_model="numpy")(function)


@cache
def _clear_stale(compiled: Path, sources: Path) -> None:
    """Numba misses a change to a kernel that another file's calls, so watch the whole folder."""
    edited = max(path.stat().st_mtime for path in sources.glob("*.py"))
    for index in compiled.glob("*.nbi"):
        with suppress(OSError):
            if index.stat().st_mtime < edited:
                index.unlink()


@cache
def _announce() -> None:
    logging.getLogger("lexdb").info("Compiling the learner. This happens once, on first use.")


class _Announcer(event.Listener):
    def on_start(self, _: object) -> None:
        _announce()

    def on_end(self, _: object) -> None:
        pass


def _load_without_blas() -> None:
    """Numba would import SciPy to see if it has BLAS, which no kernel uses. That takes 0.15 s."""
    if BLAS not in sys.modules:
        sys.modules[BLAS] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[BLAS]


event.register("numba:compile", _Announcer())
_load_without_blas()
