"""A workbench for modelling how people inflect words. Start with `lexdb.open()`."""

from os import PathLike
from typing import TYPE_CHECKING

from lexdb.errors import LexdbError

if TYPE_CHECKING:
    from lexdb.workbench import Workbench

__all__ = ["LexdbError", "__version__", "open"]
__version__ = "0.1.0"


def open(path: str | PathLike[str] | None = None) -> "Workbench":
    """Open the store at `path`, else at `LEXDB_DB`, else `lexdb.duckdb`. It is made on first use.

    No connection is held between calls, so there is nothing to close.
    """
    from lexdb.workbench import Workbench

    return Workbench(path)
