"""Computing a plan's units of work, on this machine's cores or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

import polars as pl

from lexdb import __version__
from lexdb.errors import LexdbError
from lexdb.experiments.plan import Plan, Unit
from lexdb.experiments.scoring import judge
from lexdb.learners.job import Job

Tables = dict[str, pl.DataFrame]
Submit = Callable[[Unit], Future[Tables]]

AHEAD = 4  # finished units that may wait for the writer, which bounds memory
MAX_THREADS = 16  # each holds a unit in memory, and one writer cannot keep up with more


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_THREADS)


def compute(plan: Plan, unit: Unit, threads: int = 1) -> Tables:
    """One unit's rows for the store's tables."""
    train = plan.training(unit.fold, next(iter(unit.configs.values()))["size"])
    tests = plan.tests(unit.fold)
    # Only the lexicon's own words have a lexeme to hide, and no item shows its answer.
    items = [
        test.lexicon.lexemes.with_columns(
            pl.lit(None, pl.String).alias(name)
            for name in ("derived", "derived_spelling", "change", "class")
        ).with_columns(lexeme=pl.when(test.leave_one_out).then("lexeme"))
        for test in tests
    ]
    test = pl.concat([train.entries.clear(), *items], how="diagonal").rechunk()
    attested = None
    if len(tests) == 1 and not plan.keeps_candidates(tests[0]):
        row = pl.col("lexeme").rank("dense").cast(pl.Int32) - 1
        attested = tests[0].lexicon.entries.select(row.alias("row"), "class", form="derived")
    leave_one_out = any(test.leave_one_out for test in tests)
    job = Job(train, test, unit.configs, leave_one_out, threads, attested=attested)
    result = plan.learner.module.learn(job)
    tables: Tables = dict(result.tables)
    if tests:
        tested = [(test.name, test.lexicon, plan.keeps_candidates(test)) for test in tests]
        tables |= judge(job, result, tested, plan.learner.probabilities)
    for name in tables.keys() - {"predictions", "candidates", "tallies"}:
        tables[name] = tables[name].with_columns(fold=unit.fold)
    return tables


@contextmanager
def computing(
    plan: Plan, units: list[Unit], scheduler: str | None, waiting: Callable[[], None]
) -> Iterator[Iterator[list[tuple[Unit, Tables]]]]:
    """Start at once, and give the units with their rows in order, in lists of those ready."""
    pool = _cluster(plan, scheduler) if scheduler else _threads(plan, len(units))
    with pool as (submit, ahead):
        queue, pending = deque(units), deque[tuple[Unit, Future[Tables]]]()

        def keep_busy() -> None:
            while queue and len(pending) < ahead():
                pending.append((queue[0], submit(queue.popleft())))

        def results() -> Iterator[list[tuple[Unit, Tables]]]:
            while pending:
                while not wait([pending[0][1]], timeout=0.1).done:
                    waiting()
                ready = list(takewhile(lambda each: each[1].done(), pending))
                for _ in ready:
                    pending.popleft()
                keep_busy()
                yield [(unit, future.result()) for unit, future in ready]

        keep_busy()
        yield results()


@contextmanager
def _threads(plan: Plan, units: int) -> Iterator[tuple[Submit, Callable[[], int]]]:
    plan.learner.module  # noqa: B018 - threads that import at once can meet half a module
    workers = max(min(cores(), units), 1)
    pool = ThreadPoolExecutor(workers)
    try:
        yield (
            lambda unit: pool.submit(compute, plan, unit, cores() // workers),
            lambda: workers + AHEAD,
        )
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _keep(plan: Plan, version: str) -> Plan:
    if version != __version__:
        raise LexdbError(f"A worker has lexdb {__version__}. Install {version} on the cluster.")
    return plan


@contextmanager
def _cluster(plan: Plan, scheduler: str) -> Iterator[tuple[Submit, Callable[[], int]]]:
    try:
        from distributed import Client
    except ImportError:
        raise LexdbError(
            "--scheduler needs Dask. Install lexdb with the extra [cluster]."
        ) from None
    try:
        client: Any = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexdbError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        # As a task rather than scattered data, the plan survives the loss of its worker.
        shared = client.submit(_keep, plan, __version__, pure=False)
        executor = client.get_executor(pure=False)
        yield (
            lambda unit: executor.submit(compute, shared, unit),
            lambda: min(sum(client.nthreads().values()), 64) + AHEAD,
        )
