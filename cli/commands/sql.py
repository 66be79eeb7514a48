from typing import Annotated

import typer

import lexdb

from ..options import Db, Format
from ..output import show

PANEL = "Data and the store"


def sql(
    query: Annotated[str, typer.Argument(help="DuckDB SQL. lexdb schema lists the views.")],
    write: Annotated[
        bool, typer.Option("--write", help="Let it change the store and reach other files.")
    ] = False,
    format_: Format = "table",
    db: Db = None,
) -> None:
    """Query the store. It is read-only unless you add --write."""
    bench = lexdb.open(db)
    # A write must commit even if its rows are not all read.
    show(bench.sql(query, write=True) if write else bench.stream(query), format_)
