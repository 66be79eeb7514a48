"""What every part of the workbench stands on: the store, its lexicons and its runs."""

import logging
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import polars as pl

from lexdb.errors import LexdbError, unknown
from lexdb.formats import builtin
from lexdb.lexicon import Lexicon
from lexdb.store import lexicons, queries, runs, schema
from lexdb.store.file import Store
from lexdb.store.frames import select
from lexdb.store.runs import Run

MAX_RESULT_BYTES = 1 << 30
CACHED_LEXICONS = 8

log = logging.getLogger("lexdb")


def check_name(name: str) -> None:
    if not (0 < len(name) <= 80 and name.isprintable() and name == name.strip()):
        raise LexdbError("Give a --name of up to 80 printable characters.")


class Core:
    """Listings, SQL and deletion."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        chosen = Path(path or os.environ.get("LEXDB_DB") or "lexdb.duckdb")
        self.store = Store(chosen.expanduser().resolve())
        self._catalogue = lru_cache(1)(self._read_catalogue)
        self._load = lru_cache(CACHED_LEXICONS)(self._read_lexicon)

    def lexicons(self) -> pl.DataFrame:
        """The lexicons and wug sets in the store, and the built-in ones that are yet to load."""
        stored = self.select("SELECT * EXCLUDE (fingerprint) FROM lexicons ORDER BY lexicon")
        waiting = [name for name in builtin.BUILT_IN if name not in stored["lexicon"]]
        rest = pl.DataFrame({"lexicon": waiting}, {"lexicon": pl.String})
        rest = rest.with_columns(source=pl.lit("built-in, loads when first named"))
        return pl.concat([stored, rest], how="diagonal")

    def runs(self) -> pl.DataFrame:
        """Every run, oldest first, with its status and how it was made."""
        return self.select("SELECT * FROM runs ORDER BY created, run")

    def schema(self, view: str | None = None) -> pl.DataFrame:
        """The views, macros and users' tables, or one: a row per column, with comments."""
        views = self.select(
            """SELECT name, r.comment AS description, column_name AS "column", data_type AS type,
                      c.comment
               FROM (SELECT view_name AS name, view_oid AS table_oid, comment FROM duckdb_views()
                     UNION ALL SELECT table_name, table_oid, comment FROM duckdb_tables()) r
               JOIN duckdb_columns() c USING (table_oid)
               WHERE schema_name = 'main' AND NOT internal ORDER BY name, column_index"""
        )
        macros = pl.DataFrame(list(schema.macros().items()), ["name", "description"], orient="row")
        rows = pl.concat([views, macros], how="diagonal_relaxed")
        if view and view not in rows["name"]:
            raise unknown("view", view, rows["name"])
        return rows.filter(name=view) if view else rows

    def sql(self, query: str, write: bool = False) -> pl.DataFrame:
        """The rows of a query. Without `write`, it can change nothing and read no other file."""
        batches, size = [], 0
        for batch in self.stream(query, write):
            batches.append(batch)
            if (size := size + int(batch.estimated_size())) > MAX_RESULT_BYTES:
                raise LexdbError("The result is over 1 GB. Narrow it with WHERE, or stream it.")
        return pl.concat(batches)

    def stream(self, query: str, write: bool = False) -> Iterator[pl.DataFrame]:
        """`sql` in batches, for a result of any size. The store is held until the last one."""
        for name in builtin.BUILT_IN:
            if f"'{name}'" in query and self.store.writable:
                self.lexicon_id(name)
        store = self.store
        with store.writing(other_files=True) if write else store.reading() as connection:
            yield from queries.batches(connection, query, write)

    def delete(self, kind: str, *names: str, compact: bool = True) -> None:
        """Delete runs or lexicons by name. A run keeps the data that it was made from."""
        if kind not in ("run", "lexicon"):
            raise unknown("kind", kind, ("run", "lexicon"))
        with self.store.writing() as connection:
            for name in dict.fromkeys(names):
                if kind == "run":
                    runs.remove(connection, name)
                elif name in lexicons.listed(connection):
                    lexicons.unlist(connection, name)
                else:
                    raise unknown("lexicon", name, lexicons.listed(connection))
        if compact:
            self.store.compact()

    def select(self, query: str, **parameters: object) -> pl.DataFrame:
        """The rows of one of lexdb's own queries, whose parameters are written `$name`."""
        with self.store.reading() as connection:
            return select(connection, query, **parameters)

    def lexicon_id(self, name: str) -> int:
        """Find a lexicon or wug set in the store, loading it first if it is built in."""
        rows = self._catalogue(self.store.stamp).filter("listed")
        listed: dict[str, int] = dict(rows.select("lexicon", "lexicon_id").iter_rows())
        if name in listed:
            return listed[name]
        if name not in builtin.BUILT_IN:
            raise unknown("lexicon", name, [*listed, *builtin.BUILT_IN])
        lexicon, tables = builtin.read(name)
        with self.store.writing() as connection:
            if name not in lexicons.listed(connection):
                lexicons.save(connection, lexicon, "built-in", tables=tables)
            return lexicons.listed(connection)[name]

    def lexicon(self, name_or_id: str | int) -> Lexicon:
        """A lexicon or wug set, by its name or, as a run refers to it, by its id."""
        id_ = self.lexicon_id(name_or_id) if isinstance(name_or_id, str) else name_or_id
        row = self._catalogue(self.store.stamp).filter(lexicon_id=id_)
        return self._load(id_, row.select("lexicon", "fingerprint").row(0))

    def _read_catalogue(self, _stamp: object) -> pl.DataFrame:
        return self.select("SELECT lexicon_id, lexicon, fingerprint, listed FROM stored.lexicons")

    def _read_lexicon(self, lexicon_id: int, _version: object) -> Lexicon:
        with self.store.reading() as connection:
            return lexicons.load(connection, lexicon_id)

    def finished_run(self, name: str) -> Run:
        """A run's record. An unfinished run is refused."""
        with self.store.reading() as connection:
            run = runs.named(connection, name)
        if not run.finished:
            raise LexdbError(f"The run {name} is unfinished. Repeat its command to resume it.")
        return run
