"""Running a user's SQL."""

import re
from collections.abc import Iterator
from contextlib import suppress

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection as Connection
from duckdb import StatementType

from lexdb.errors import LexdbError
from lexdb.store.file import QUERY_MEMORY
from lexdb.store.frames import identifier

BATCH_ROWS = 50_000
CHANGES = {
    StatementType.ALTER,
    StatementType.ATTACH,
    StatementType.COPY,
    StatementType.DELETE,
    StatementType.DETACH,
    StatementType.DROP,
    StatementType.EXPORT,
    StatementType.INSERT,
    StatementType.LOAD,
    StatementType.SET,
    StatementType.UPDATE,
}
# Types that Polars cannot hold or write, also inside a list or struct. They become text.
FOREIGN_TYPE = re.compile(r"\b(INTERVAL|UNION|BIT|UUID|TIME WITH|BIGNUM|BLOB|VARIANT|GEOMETRY)\b")
READ_ONLY = "Queries only read the store. To change it or to reach other files, add --write."


def batches(connection: Connection, query: str, write: bool) -> Iterator[pl.DataFrame]:
    """Run each statement, and stream the rows of the last. There is always at least one batch."""
    try:
        statements = connection.extract_statements(query)
        if not statements:
            raise LexdbError("The query is empty. Try: SELECT * FROM lexicons")
        if not write and any(statement.type in CHANGES for statement in statements):
            raise LexdbError(READ_ONLY)
        for statement in statements[:-1]:
            connection.execute(statement.query).fetchall()
        rows = connection.sql(statements[-1].query)
        if rows is None:
            yield pl.DataFrame()
            return
        rows = rows.project("*")  # which numbers repeated names, as Polars needs
        columns = zip(map(identifier, rows.columns), map(str, rows.types), strict=True)
        if casts := [f"{c}::VARCHAR AS {c}" for c, kind in columns if FOREIGN_TYPE.search(kind)]:
            rows = rows.project(f"* REPLACE ({', '.join(casts)})")
        yield from _stream(connection, pl.scan_arrow_c_stream(rows))
    except (duckdb.Error, pl.exceptions.PolarsError) as error:
        raise LexdbError(_explained(str(error), write)) from None


def _stream(connection: Connection, rows: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    remaining = rows.collect_batches(chunk_size=BATCH_ROWS)
    try:
        yield next(remaining, pl.DataFrame(schema=rows.collect_schema()))
        for batch in remaining:  # noqa: UP028 - "yield from" would close it before it is drained
            yield batch
    finally:
        # Polars reads ahead on its own thread, and the connection cannot close until that stops.
        connection.interrupt()
        with suppress(duckdb.Error, pl.exceptions.PolarsError):
            for _ in remaining:
                connection.interrupt()


def _explained(message: str, write: bool) -> str:
    if "Out of Memory" in message:
        return (
            f"The query needs more than {QUERY_MEMORY}. Narrow it with WHERE run = … AND config = …"
        )
    if not write and ("read-only" in message or "Permission Error" in message):
        return READ_ONLY
    return message
