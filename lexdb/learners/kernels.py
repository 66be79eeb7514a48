"""Compiling the learners' inner loops with Numba, once per installation."""

import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
from numba.core import caching, event
from numba.core.runtime.nrt import rtsys

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code on disk.

    Numba keeps it beside the source or, where that is read-only, in the user's cache folder.
    """
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


class _Cache(caching.FunctionCache):
    """Numba's cache, but quicker to load, and stale when a kernel that this one calls changes."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first set up its whole compiler, which is a quarter of a short command.
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        folder = Path(self._py_func.__code__.co_filename).parent
        return super()._index_key(signature, codegen), _sources(folder)  # type: ignore[no-untyped-call]


@cache
def _sources(folder: Path) -> int:
    return crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))))


@cache
def _announce() -> None:
    logging.getLogger("lexdb").info("Compiling the learner. This happens once, on first use.")


class _Announcer(event.Listener):
    def on_start(self, _: object) -> None:
        _announce()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _Announcer())
