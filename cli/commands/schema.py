from typing import Annotated

import typer

import lexdb

from ..options import Db, Format
from ..output import show

PANEL = "Data and the store"


def schema(
    view: Annotated[str | None, typer.Argument(help="A view whose columns to list.")] = None,
    format_: Format = "table",
    db: Db = None,
) -> None:
    """List the views and macros that SQL can use, or one view's columns."""
    rows = lexdb.open(db).schema(view)
    if view:
        show(rows.select("column", "type", "comment"), format_)
    else:
        show(rows.select("name", "description").unique(maintain_order=True), format_)
