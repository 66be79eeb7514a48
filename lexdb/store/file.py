"""Connections to the store: short, patient, and confined to the file.

DuckDB allows one writer or many readers, so a connection lasts one read or one transaction.
"""

import logging
import os
import random
import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection as Connection

from lexdb.errors import BusyError, StoreError
from lexdb.store import schema
from lexdb.store.frames import identifier, literal

PATIENCE = 30.0  # seconds to wait for another program
QUIET_WAIT = 3.0
QUERY_MEMORY = "1GB"
CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "storage_compatibility_version": "v1.0.0",  # so that DuckDB 1.x clients can read the file
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_persistent_secrets": False,
}
NO_OTHER_FILES = "SET enable_external_access = false"
# A read-only connection alone could still copy to files, or attach the store again for writing.
SANDBOX = f"""SET temp_directory = ''; {NO_OTHER_FILES};
    SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true"""

log = logging.getLogger("lexdb")

# A process's connections to one file share one database, so its threads need these too.
_connecting = threading.Lock()
_writing = threading.RLock()


class Store:
    """One DuckDB file, made when first used."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.memory = QUERY_MEMORY  # what a reading connection may use
        self._checked = False
        self._readers: set[Connection] = set()

    @property
    def writable(self) -> bool:
        return all(os.access(p, os.W_OK) for p in (self.path, self.path.parent) if p.exists())

    @property
    def stamp(self) -> tuple[tuple[int, int, int], ...]:
        """Differs after any write, by any program."""
        stamps = []
        for path in (self.path, Path(f"{self.path}.wal")):
            with suppress(OSError):
                status = path.stat()
                stamps.append((status.st_ino, status.st_mtime_ns, status.st_size))
        return tuple(stamps)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that can change nothing and reach no other file."""
        self._check()
        with self._reported(), closing(self._connect(read_only=True)) as connection:
            self._readers.add(connection)
            try:
                yield connection
            finally:
                self._readers.discard(connection)

    @contextmanager
    def writing(
        self, waiting: Callable[[], None] | None = None, other_files: bool = False
    ) -> Iterator[Connection]:
        """One transaction. Given `waiting`, wait as long as it takes, calling it meanwhile."""
        self._check()
        if not self.writable:
            raise StoreError(f"{self.path} is read-only. Copy it, or name another with --db.")
        with _writing, self._reported(), closing(self._connect(False, waiting)) as connection:
            if not other_files:
                connection.execute(NO_OTHER_FILES)
            connection.begin()
            yield connection
            connection.commit()

    def interrupt(self) -> None:
        """Stop the queries that other threads are running."""
        for connection in list(self._readers):
            with suppress(duckdb.ConnectionException):
                connection.interrupt()

    def compact(self) -> None:
        """Rewrite the file without its free blocks, which DuckDB reuses but never gives back."""
        with self.writing(other_files=True) as connection, self._scratch() as copy:
            allowed = literal(str(copy.parent))
            connection.execute(f"SET allowed_directories = [{allowed}]; {NO_OTHER_FILES}")
            [(name,)] = connection.execute("SELECT current_database()").fetchall()
            connection.execute(
                f"""COMMIT; CHECKPOINT;
                    ATTACH {literal(str(copy))} AS compacted (STORAGE_VERSION 'v1.0.0');
                    COPY FROM DATABASE {identifier(name)} TO compacted; DETACH compacted; BEGIN"""
            )
            copy.chmod(self.path.stat().st_mode)
            copy.replace(self.path)

    def _connect(self, read_only: bool, waiting: Callable[[], None] | None = None) -> Connection:
        started, announced = time.monotonic(), False
        while True:
            try:
                return self._try_connecting(read_only)
            except (duckdb.IOException, duckdb.ConnectionException, BlockingIOError) as error:
                if isinstance(error, duckdb.IOException) and "lock on file" not in str(error):
                    raise
                holder = re.search(r"held in (.+?\(PID \d+\))", str(error))
                busy = f"{self.path} is in use by {holder[1] if holder else 'another connection'}"
            waited = time.monotonic() - started
            if waiting:
                waiting()
            elif waited > PATIENCE:
                raise BusyError(f"{busy}. Close its connection and try again.")
            if waited > QUIET_WAIT and not announced:
                log.warning("%s. Waiting for it; no finished work is lost meanwhile.", busy)
                announced = True
            time.sleep(random.uniform(0.002, 0.02 if waited < PATIENCE else 0.5))

    def _try_connecting(self, read_only: bool) -> Connection:
        with _connecting:
            inode = self.path.stat().st_ino
            connection = duckdb.connect(self.path, read_only, dict(CONFIG))
            if self.path.stat().st_ino != inode:  # compacted between our opening and our lock
                connection.close()
                raise BlockingIOError
            locked = "SELECT current_setting('lock_configuration')"
            if read_only and connection.execute(locked).fetchall() == [(False,)]:
                connection.execute(f"SET memory_limit = '{self.memory}'; {SANDBOX}")
            return connection

    def _check(self) -> None:
        """Make the store if there is none, refuse what is not one, and refresh its views."""
        if self._checked and self.path.exists():
            return
        if self.path.stem.lower() == "stored":
            raise StoreError(f"DuckDB would take {self.path} for the schema stored. Rename it.")
        with self._reported():
            if not self.path.exists():
                self._create()
            try:
                with closing(self._connect(read_only=True)) as connection:
                    query = "SELECT format, version, definitions FROM stored.lexdb"
                    [(format_, version, definitions)] = connection.execute(query).fetchall()
            except (duckdb.IOException, duckdb.SerializationException):
                raise
            except (duckdb.Error, ValueError):
                message = f"{self.path} is not a lexdb store. Name another file with --db."
                raise StoreError(message) from None
        if format_ > schema.FORMAT:
            raise StoreError(f"{self.path} was written by lexdb {version}. Upgrade to open it.")
        self._checked = True
        if definitions != schema.definitions() and self.writable:
            with self.writing() as connection:
                try:
                    schema.define_views(connection)
                except (duckdb.CatalogException, duckdb.BinderException) as error:
                    raise duckdb.IOException(str(error)) from None

    def _create(self) -> None:
        # Built aside and linked into place, so that nobody ever sees half a store.
        with self._scratch() as new:
            with duckdb.connect(new, config=dict(CONFIG)) as connection:
                connection.begin()
                schema.create(connection)
                connection.commit()
                connection.execute("CHECKPOINT")
            try:
                os.link(new, self.path)
            except OSError:  # another process was first, or this file system has no links
                if not self.path.exists():
                    new.rename(self.path)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix=".lexdb-", dir=self.path.parent) as folder:
            yield Path(folder, "new.duckdb")

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (
            OSError,
            duckdb.IOException,
            duckdb.FatalException,
            duckdb.TransactionException,
            duckdb.SerializationException,
        ) as error:
            reason = getattr(error, "strerror", None) or str(error).splitlines()[0]
            if re.search("No space|quota|too large", reason):
                remedy = "What was finished is kept. Free some disk and repeat the command"
            elif isinstance(error, OSError):
                remedy = "Name a file in a folder that you can write to with --db"
            else:
                remedy = "It is damaged, too new or no lexdb store, and was left as it is"
            raise StoreError(f"Cannot use {self.path}: {reason.rstrip('.!')}. {remedy}.") from None
