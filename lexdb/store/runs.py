"""Keeping runs, one unit of work at a time."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexdb import __version__
from lexdb.errors import LexdbError, unknown
from lexdb.store import lexicons
from lexdb.store.frames import (
    delete,
    free_name,
    insert,
    next_id,
    select,
)

Tables = Mapping[str, pl.DataFrame]


@dataclass(frozen=True)
class Run:
    """A stored run's record."""

    run_id: int
    name: str
    learner: str
    lexicon_id: int
    test_ids: list[int]
    task: dict[str, Any]
    settings: dict[str, list[Any]]
    fingerprint: str
    finished: bool


def listed(connection: Connection) -> dict[str, Run]:
    rows = connection.execute(
        """SELECT run_id, run, learner, lexicon_id, test_ids, task, settings, fingerprint, finished
           FROM stored.runs ORDER BY run_id"""
    ).fetchall()
    return {
        name: Run(id_, name, learner, lexicon, tests, json.loads(task), json.loads(settings), *rest)
        for id_, name, learner, lexicon, tests, task, settings, *rest in rows
    }


def named(connection: Connection, name: str) -> Run:
    runs = listed(connection)
    if name not in runs:
        raise unknown("run", name, runs)
    return runs[name]


def same(
    connection: Connection, record: Mapping[str, Any], name: str | None, replace: bool
) -> Run | None:
    """The stored run that this command made or began, if any."""
    runs = listed(connection)
    keys = ("fingerprint", "lexicon_id", "test_ids")
    for run in runs.values():
        if name in (None, run.name) and all(getattr(run, key) == record[key] for key in keys):
            return run
    if name in runs and not replace:
        raise LexdbError(
            f"The run {name} exists, with other settings or data. "
            "Choose another name, or add --replace."
        )
    return None


def begin(
    connection: Connection,
    record: Mapping[str, Any],
    name: str | None,
    default_name: str,
    tables: Tables,
) -> Run:
    """Record a new, unfinished run in place of any with that name."""
    runs, run_id = listed(connection), next_id(connection, "runs", "run_id")
    if name in runs:
        delete(connection, "run_id", runs[name].run_id)
    name = name or free_name(default_name, list(runs))
    stamps = {"version": __version__, "finished": False, "created": lexicons.now()}
    insert(connection, "runs", pl.DataFrame({"run": name}), run_id=run_id, **record, **stamps)
    for table, rows in tables.items():
        insert(connection, table, rows, run_id=run_id)
    lexicons.purge(connection)
    return named(connection, name)


def stored_units(connection: Connection, run: Run) -> set[int]:
    query = "SELECT unit FROM stored.units WHERE run_id = $id"
    return set(select(connection, query, id=run.run_id)["unit"])


def save_unit(connection: Connection, run: Run, unit: int, tables: Tables) -> None:
    """Store a unit of work, unless another process running the same command already has."""
    present = "SELECT 1 FROM stored.runs WHERE run_id = ? AND run = ? AND fingerprint = ?"
    if not connection.execute(present, [run.run_id, run.name, run.fingerprint]).fetchall():
        raise LexdbError(f"The run {run.name} was deleted or replaced while it was running.")
    done = stored_units(connection, run)
    if unit in done:
        return
    first_outcome = next_id(connection, "outcomes", "outcome")
    for table, rows in {**tables, "units": pl.DataFrame({"unit": unit})}.items():
        if "outcome" in rows:
            rows = rows.with_columns(pl.col("outcome") + first_outcome)
        insert(connection, table, rows, run_id=run.run_id)
    connection.execute(
        "UPDATE stored.runs SET finished = true WHERE run_id = ? AND units = ?",
        [run.run_id, len(done) + 1],
    )


def remove(connection: Connection, name: str) -> None:
    delete(connection, "run_id", named(connection, name).run_id)
    lexicons.purge(connection)
