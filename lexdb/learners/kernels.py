"""Compiling the learners' inner loops with Numba, once per installation."""

import logging
from collections.abc import Callable
from functools import cache
from typing import TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code on disk.

    Numba keeps it beside the source or, where that is read-only, in the user's cache folder.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@cache
def _announce() -> None:
    logging.getLogger("lexdb").info("Compiling the learner. This happens once, on first use.")


class _Announcer(event.Listener):
    def on_start(self, _: object) -> None:
        _announce()

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _Announcer())  # type: ignore[no-untyped-call]
