"""The store's format: making its tables, and defining its views and macros.

In the .sql files, a comment at the end of a CREATE line or a column's line becomes its comment
in the store. A column without one takes the first comment given for that name.
"""

import hashlib
import logging
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexdb import __version__
from lexdb.learners import LEARNERS
from lexdb.learners.declaration import Value
from lexdb.store.frames import add_columns, columns_of, free_name, identifier, literal, select

FORMAT = 1
OPEN_TABLES = ("entries", "responses")  # imports add their own columns to these

CREATE = re.compile(r"^CREATE (?:OR REPLACE )?(TABLE|VIEW|MACRO) ([\w.]+).*? -- (.+)$", re.M)
TABLE_COLUMN = re.compile(r"^ +(\w+) .* -- (.+)$", re.M)
VIEW_COLUMN = re.compile(r"^ +(?:.*[ .])?(\w+),? -- (.+)$", re.M)
ID_COMMENT = "Joins the tables of the schema stored"


@cache
def script(folder: str) -> str:
    paths = sorted((files("lexdb.sql") / folder).iterdir(), key=lambda path: path.name)
    return "\n".join(path.read_text("utf-8") for path in paths if path.name.endswith(".sql"))


def _settings() -> Iterator[tuple[str, Value, str]]:
    """The learners' columns of configs: each one's name, a value of its type, and its comment."""
    for setting in {s.name: s for learner in LEARNERS.values() for s in learner.settings}.values():
        yield setting.name, setting.default, setting.help.rstrip(".")
        if setting.read:
            yield f"{setting.name}_text", "", f"The text of the file that {setting.name} names"


def definitions() -> str:
    return hashlib.sha256(f"{script('views')}{[*_settings()]}".encode()).hexdigest()


def create(connection: Connection) -> None:
    connection.execute(script("tables"))
    connection.execute("INSERT INTO stored.lexdb (format) VALUES (?)", [FORMAT])
    _comment(connection, "tables")
    define_views(connection)


def define_views(connection: Connection) -> None:
    """Define lexdb's views and macros afresh. Nothing of the user's is touched."""
    _set_aside_clashes(connection)
    comments = {name: literal(comment) for name, _, comment in _settings()}
    examples = pl.DataFrame({name: [value] for name, value, _ in _settings()})
    for name in add_columns(connection, "configs", examples):
        comment = comments[name]
        connection.execute(f"COMMENT ON COLUMN stored.configs.{identifier(name)} IS {comment}")
    for table in OPEN_TABLES:
        connection.execute(
            f"CREATE OR REPLACE VIEW stored.typed_{table} AS {typed(connection, table)}"
        )
    connection.execute(script("views"))
    _comment(connection, "views")
    connection.execute(
        "UPDATE stored.lexdb SET version = ?, definitions = ?", [__version__, definitions()]
    )


def _set_aside_clashes(connection: Connection) -> None:
    """Rename a user's table or view whose name lexdb needs. lexdb's own views have comments."""
    needed = {name for _, name, *_ in _documented("views")}
    relations = connection.execute(
        """SELECT 'TABLE', table_name, true FROM duckdb_tables() WHERE schema_name = 'main'
           UNION ALL SELECT 'VIEW', view_name, comment IS NULL FROM duckdb_views()
           WHERE schema_name = 'main' AND NOT internal"""
    ).fetchall()
    for kind, name, users in relations:
        if users and name.lower() in needed:
            own = free_name(f"own_{name}", [taken for _, taken, _ in relations])
            connection.execute(f"ALTER {kind} {identifier(name)} RENAME TO {identifier(own)}")
            logging.getLogger("lexdb").warning(
                "lexdb needs the name %s. Yours is now %s.", name, own
            )


def typed(connection: Connection, table: str, lexicon_id: int | None = None) -> str:
    """A query for a table's rows, in which imported columns that hold only numbers are numeric.

    They are stored as text, so that nothing of the source is lost.
    """
    rows = f"stored.{table}" + (f" WHERE lexicon_id = {lexicon_id}" if lexicon_id else "")
    statement = script("tables").partition(f"TABLE stored.{table} ")[2].partition("\n);")[0]
    declared = set(re.findall(r"^ +(\w+) ", statement, re.M))
    columns = []
    for name in columns_of(connection, table):
        column = identifier(name)
        if name not in declared:
            [(whole, real)] = connection.execute(
                rf"""SELECT bool_and(regexp_full_match({column}, '-?(0|[1-9]\d{{0,17}})')),
                    bool_and(regexp_full_match({column}, '-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?'))
                    FROM {rows}"""
            ).fetchall()
            if real is None:  # only another lexicon, or one that is gone, had this column
                continue
            if real:
                column = f"TRY_CAST({column} AS {'BIGINT' if whole else 'DOUBLE'}) AS {column}"
        columns.append(column)
    return f"SELECT {', '.join(columns)} FROM {rows}"


@cache
def _documented(folder: str) -> list[tuple[str, str, str, dict[str, str]]]:
    """Each commented object's kind, name, comment and columns' comments."""
    column = TABLE_COLUMN if folder == "tables" else VIEW_COLUMN
    parts = iter(CREATE.split(script(folder))[1:])
    return [
        (kind, name, comment, dict(column.findall(body)))
        for kind, name, comment, body in zip(parts, parts, parts, parts, strict=True)
    ]


def _comment(connection: Connection, folder: str) -> None:
    shared = dict(
        select(
            connection,
            """SELECT column_name, comment FROM duckdb_columns()
               WHERE schema_name = 'stored' AND table_name = 'configs' AND comment IS NOT NULL""",
        ).iter_rows()
    )
    for *_, columns in reversed(_documented("tables") + _documented("views")):
        shared |= columns
    statements = []
    for kind, name, comment, own in _documented(folder):
        if kind == "MACRO":
            continue
        statements.append(f"COMMENT ON {kind} {name} IS {literal(comment)}")
        if folder == "views" and name.startswith("stored."):
            continue
        for column in connection.sql(f"FROM {name}").columns:
            text = ID_COMMENT if column.endswith("_id") else own.get(column, shared.get(column))
            if text:
                target = f"{name}.{identifier(column)}"
                statements.append(f"COMMENT ON COLUMN {target} IS {literal(text)}")
    connection.execute(";".join(statements))


def macros() -> dict[str, str]:
    """The public macros' names and comments."""
    documented = _documented("views")
    return {name: text for kind, name, text, _ in documented if kind == "MACRO" and "." not in name}
