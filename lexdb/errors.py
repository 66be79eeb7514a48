"""Expected failures. Each carries text fit for a person, and the command line's exit code."""

from collections.abc import Iterable
from difflib import get_close_matches


class LexdbError(Exception):
    """The input or the request is wrong; the message says where, and what to do."""

    exit_code = 1


class BusyError(LexdbError):
    """Another program keeps the store."""

    exit_code = 3


class StoreError(LexdbError):
    """The file is no usable store, or cannot be written."""

    exit_code = 4


def unknown(kind: str, name: str, choices: Iterable[str]) -> LexdbError:
    """The error for a mistyped name, with the nearest valid ones."""
    choices = list(dict.fromkeys(choices))
    folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(name.casefold(), folded, n=3):
        remedy = f"Did you mean {' or '.join(folded[near] for near in nearest)}?"
    else:
        remedy = f"Choose from: {', '.join(choices[:60])}." if choices else "There are none yet."
    return LexdbError(f"Unknown {kind} '{name}'. {remedy}")
