"""Moving rows between DuckDB and Polars, without pyarrow."""

import polars as pl
from duckdb import DuckDBPyConnection as Connection

SQL_TYPES = {pl.Boolean: "BOOLEAN", pl.Int64: "BIGINT", pl.Float64: "DOUBLE"}


class _ArrowStream:
    """Hides that a frame is Polars', for which DuckDB would import pyarrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self.__arrow_c_stream__ = frame.__arrow_c_stream__


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def select(connection: Connection, query: str, **parameters: object) -> pl.DataFrame:
    """The result of a query whose parameters are written `$name`."""
    return pl.DataFrame(connection.sql(query, params=parameters or None))


def insert(connection: Connection, table: str, rows: pl.DataFrame, **constants: object) -> None:
    """Add rows to one of lexdb's tables, matching columns by name."""
    if rows.is_empty():
        return
    connection.register("new_rows", _ArrowStream(rows))
    columns = ", ".join(["*", *(f"${name} AS {name}" for name in constants)])
    query = f"INSERT INTO stored.{table} BY NAME SELECT {columns} FROM new_rows"
    connection.execute(query, constants)
    connection.unregister("new_rows")


def columns_of(connection: Connection, table: str) -> list[str]:
    return list(connection.sql(f"FROM stored.{table}").columns)


def add_columns(connection: Connection, table: str, rows: pl.DataFrame) -> list[str]:
    """Give a table the columns of `rows` that it lacks, and name them."""
    present = {name.lower() for name in columns_of(connection, table)}
    added = [name for name in rows.columns if name.lower() not in present]
    for name in added:
        kind = SQL_TYPES.get(type(rows.schema[name]), "VARCHAR")
        connection.execute(f"ALTER TABLE stored.{table} ADD COLUMN {identifier(name)} {kind}")
    return added


def next_id(connection: Connection, table: str, column: str) -> int:
    query = f"SELECT coalesce(max({column}), 0) + 1 FROM stored.{table}"
    return int(connection.execute(query).fetchall()[0][0])


def delete(connection: Connection, column: str, value: int) -> None:
    """Delete the rows with this id from every one of lexdb's tables that has the column."""
    tables = connection.execute(
        """SELECT t.table_name FROM duckdb_columns() JOIN duckdb_tables() t USING (table_oid)
           WHERE t.schema_name = 'stored' AND column_name = ?""",
        [column],
    ).fetchall()
    for (table,) in tables:
        connection.execute(f"DELETE FROM stored.{identifier(table)} WHERE {column} = ?", [value])


def free_name(name: str, taken: list[str]) -> str:
    """`name`, or else the first of `name-2`, `name-3` and so on that is not taken."""
    names = [name, *(f"{name}-{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in names if name not in taken)
