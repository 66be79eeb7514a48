"""Writing any rows as text."""

from collections.abc import Iterable
from typing import TextIO

import polars as pl


def write_rows(batches: Iterable[pl.DataFrame], format_: str, file: TextIO) -> None:
    """Stream batches as tsv, csv or json (one array of objects)."""
    if format_ == "json":
        file.write(pl.concat(batches).write_json() + "\n")
        return
    for number, batch in enumerate(batches):
        separator = "\t" if format_ == "tsv" else ","
        file.write(batch.write_csv(separator=separator, include_header=number == 0))
