"""The store as a file: making it, bringing it up to date, reading, writing and compacting.

DuckDB allows one writer or many readers, so a connection lasts one read or one transaction.
"""

import logging
import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexdb.errors import BusyError, StoreError
from lexdb.store import realigning, schema
from lexdb.store.connecting import (
    NO_OTHER_FILES,
    OTHER_STORE,
    FileState,
    beside,
    connect,
    gate,
    log_of,
    opened,
    reported,
    stamp_of,
)
from lexdb.store.frames import identifier, literal, select

QUERY_MEMORY = "1GB"

log = logging.getLogger("lexdb")

# A process's connections to one file share one database, so its threads must take turns too.
_writing = threading.RLock()


class Store:
    """One DuckDB file, made when first used."""

    def __init__(self, path: Path, additions: schema.Additions) -> None:
        self.path, self.additions = path, additions
        self._file = path  # or else an up-to-date copy of a read-only store
        self._prepared = False
        self._copied_at: tuple[FileState, ...] = ()
        self._readers: set[Connection] = set()
        self._keepers = 0
        self._kept: Connection | None = None

    @property
    def writable(self) -> bool:
        return all(os.access(p, os.W_OK) for p in (self.path, self.path.parent) if p.exists())

    @property
    def stamp(self) -> tuple[FileState, ...]:
        """Differs after any write, by any program."""
        return stamp_of(self.path)

    @property
    def busy(self) -> bool:
        """Whether any thread is reading."""
        return bool(self._readers)

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Let all reads and writes share one opening. Other processes wait meanwhile."""
        self._keepers += 1
        try:
            yield
        finally:
            self._keepers -= 1
            if not self._keepers:
                self._let_go()

    def _keep(self) -> bool:
        """Whether the file is kept open for writing, which it is from now on if that is wanted."""
        if self._keepers and not self._kept and not self._readers and self.writable:
            with _writing, reported(self.path):
                self._kept = self._kept or connect(self.path)
                self._kept.execute(NO_OTHER_FILES)
        return bool(self._kept)

    def _let_go(self) -> None:
        kept, self._kept = self._kept, None
        if kept:
            with reported(self.path):
                kept.close()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection for lexdb's own queries, which can reach no other file.

        Opening takes longer than most reads, and any others within this one need none.
        """
        if self._keepers:
            self._prepare().close()
        with self._prepare(), self._reader(None if self._keep() else QUERY_MEMORY) as connection:
            if self._kept:
                connection.execute("BEGIN TRANSACTION READ ONLY")
            yield connection

    @contextmanager
    def confined(self, memory: str = QUERY_MEMORY) -> Iterator[Connection]:
        """A connection for a user's queries, which can change nothing and reach no other file."""
        self._prepare().close()  # that opening has its own limit on memory
        self._let_go()
        with self._reader(memory) as connection:
            yield connection

    @contextmanager
    def _reader(self, memory: str | None) -> Iterator[Connection]:
        with reported(self.path), closing(connect(self._file, memory)) as connection:
            self._readers.add(connection)
            try:
                yield connection
            finally:
                self._readers.discard(connection)

    def select(self, query: str, **parameters: object) -> pl.DataFrame:
        """The rows of one of lexdb's own queries, whose parameters are written `$name`."""
        with self.reading() as connection:
            return select(connection, query, **parameters)

    @contextmanager
    def writing(
        self, waiting: Callable[[], None] | None = None, other_files: bool = False
    ) -> Iterator[Connection]:
        """One transaction. Given `waiting`, wait as long as it takes, calling it meanwhile."""
        with self.held(waiting, other_files) as connection:
            if not other_files:
                connection.execute(NO_OTHER_FILES)
            connection.begin()
            yield connection
            connection.commit()

    @contextmanager
    def held(
        self, waiting: Callable[[], None] | None = None, other_files: bool = False
    ) -> Iterator[Connection]:
        """Hold the file for writing, so that several transactions share one opening."""
        self._prepare().close()
        if not self.writable:
            raise StoreError(f"{self.path} is read-only. Work on a copy.", OTHER_STORE)
        if other_files:  # a database that was once barred from them stays so until it is closed
            self._let_go()
        else:
            self._keep()
        with (
            _writing,
            reported(self.path),
            closing(connect(self.path, None, waiting)) as connection,
        ):
            _remove(beside(self.path, "compacted"))  # left by a compaction that was killed
            yield connection

    def interrupt(self) -> None:
        """Stop the queries that other threads are running."""
        for connection in list(self._readers):
            with suppress(duckdb.ConnectionException):
                connection.interrupt()

    def compact(self) -> None:
        """Rewrite the file without its free blocks, which DuckDB reuses but never gives back."""
        copy = beside(self.path, "compacted")
        with self.held(other_files=True) as connection:
            try:
                _copy_database(connection, copy)
                shutil.copymode(self.path, copy)
            except BaseException as error:
                with suppress(duckdb.Error):
                    connection.execute("DETACH DATABASE IF EXISTS lexdb_compacted")
                _remove(copy)
                if not isinstance(error, duckdb.Error):
                    raise
                reason = str(error).splitlines()[0].rstrip(".")
                log.warning("The file keeps its size, since it cannot be copied: %s.", reason)
                return
            with gate(self.path):
                connection.close()  # Windows replaces no file that is open
                try:
                    copy.replace(self.path)
                except PermissionError:
                    _remove(copy)
                    raise BusyError(f"{self.path} keeps its size: a program has it open.") from None

    def _prepare(self) -> ExitStack:
        """Make the store if there is none, refuse what is not one, and bring it up to date.

        Gives any opening that this took and that a reader can share, for the caller to close.
        """
        current = self._file == self.path or self._copied_at == self.stamp
        if self._prepared and current and self.path.exists():
            return ExitStack()
        with reported(self.path), ExitStack() as opening:
            if not self.path.exists():
                self._create()
            self._file, found = self.path, self._marker(opening)
            if found.format > schema.FORMAT:
                raise StoreError(
                    f"{self.path} was written by lexdb {found.version}. Upgrade to open it."
                )
            if found.format < schema.FORMAT or found.definitions != self.additions.definitions:
                opening.close()
                self._catch_up(found)
            self._prepared = True
            return opening.pop_all()

    def _catch_up(self, found: schema.Marker) -> None:
        older = found.format < schema.FORMAT
        if self.writable:
            self._update(self.path)
            if older:
                message = "Upgraded %s, which lexdb %s can no longer open."
                log.info(message, self.path, found.version)
        elif older:
            self._read_from_copy(found.version)

    def _marker(self, opening: ExitStack) -> schema.Marker:
        try:
            return schema.marker(opening.enter_context(closing(connect(self.path, QUERY_MEMORY))))
        except (duckdb.IOException, duckdb.SerializationException):
            raise
        except (duckdb.Error, ValueError):
            raise StoreError(f"{self.path} is not a lexdb store.", OTHER_STORE) from None

    def _create(self) -> None:
        """Built aside and then moved into place, so that nobody ever sees half a store."""
        new = beside(self.path, "new")
        with gate(self.path):
            if self.path.exists():  # another process was first
                return
            _remove(new)
            new.parent.stat()  # says so if the folder is missing
            if not self.writable:
                raise StoreError(f"Cannot make {self.path}: its folder is read-only.", OTHER_STORE)
            with opened(new) as connection:
                connection.begin()
                schema.create(connection, self.additions)
                connection.commit()
                connection.execute("CHECKPOINT")
            new.replace(self.path)

    def _update(self, path: Path) -> None:
        """Migrate, and then define the views. A kill leaves each of the two undone or done."""
        with _writing, closing(connect(path)) as connection:
            connection.execute(NO_OTHER_FILES)
            try:
                connection.begin()
                has_transformations = schema.marker(connection).format == 1
                schema.migrate(connection)
                if has_transformations:
                    realigning.realign(connection)
                connection.commit()
                connection.begin()
                schema.update(connection, self.additions)
                connection.commit()
            except (duckdb.CatalogException, duckdb.BinderException) as error:
                raise duckdb.IOException(str(error)) from None

    def _read_from_copy(self, version: str) -> None:
        log.info(
            "%s is read-only and from lexdb %s, so each command reads an upgraded copy. "
            "To save that time, open it once where it can be written.",
            self.path,
            version,
        )
        folder = tempfile.mkdtemp(prefix="lexdb-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        copy, stamp = Path(folder, "lexdb.duckdb"), self.stamp
        shutil.copyfile(self.path, copy)
        with suppress(FileNotFoundError):
            shutil.copyfile(log_of(self.path), log_of(copy))
        if stamp != self.stamp:
            raise BusyError(f"Another program is writing to {self.path}. Try again.")
        self._update(copy)
        self._file, self._copied_at = copy, stamp


def _copy_database(connection: Connection, copy: Path) -> None:
    [(name,)] = connection.execute("SELECT current_database()").fetchall()
    allowed = ", ".join(literal(str(path)) for path in (copy, log_of(copy)))
    connection.execute(
        f"""SET allowed_paths = [{allowed}]; CHECKPOINT;
            ATTACH {literal(str(copy))} AS lexdb_compacted (STORAGE_VERSION 'v1.0.0');
            {NO_OTHER_FILES};
            COPY FROM DATABASE {identifier(name)} TO lexdb_compacted; DETACH lexdb_compacted"""
    )


def _remove(database: Path) -> None:
    for path in (database, log_of(database)):
        path.unlink(missing_ok=True)
