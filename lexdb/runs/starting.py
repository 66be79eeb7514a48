"""From a request to a stored run: planning it, reusing or resuming one, and saving its units."""

import logging
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import replace as changed

import polars as pl

from lexdb.errors import LexdbError, StoreError
from lexdb.learners import learner_named
from lexdb.lexicon import Lexicon
from lexdb.runs.plan import Plan
from lexdb.runs.runner import Work, computing
from lexdb.runs.stored import StoredRun
from lexdb.runs.tasks import Task
from lexdb.store import lexicons, runs
from lexdb.store.connecting import OTHER_STORE
from lexdb.store.file import Store
from lexdb.store.lexicons import LexiconRecord
from lexdb.workspace import Workspace, check_name

GRID_HOLDOUT = 0.05
LARGE_RUN = 1_000_000
QUICK = 0.3  # seconds

log = logging.getLogger("lexdb")


def start(
    workspace: Workspace,
    learner: str,
    lexicon: str,
    *,
    name: str | None = None,
    holdout: float | None = None,
    folds: int | None = None,
    leave_one_out: bool = False,
    test: str | Sequence[str] = (),
    where: str | None = None,
    group_by: str | None = None,
    sample: str = "random",
    grid: str | None = None,
    seed: int = 1,
    replace: bool = False,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    made_for: str | None = None,
    **settings: object,
) -> StoredRun:
    """Carry out `Workbench.run`, which explains the options.

    A command that starts a run for its own ends gives its name as `made_for`.
    """
    declared = learner_named(learner)
    tests = (test,) if isinstance(test, str) else tuple(dict.fromkeys(test))
    if grid and holdout is None and folds is None and not (leave_one_out or tests):
        holdout = GRID_HOLDOUT
    drawn = None if sample == "random" else sample
    task = Task(holdout, folds, leave_one_out, tests, where, group_by, drawn)
    if name is not None:
        check_name(name)
    if not 0 <= seed < 2**31:
        raise LexdbError(f"seed takes a whole number from 0 to {2**31 - 1}, not {seed}.")
    if task.split in tests:
        raise LexdbError(f"Two tests would be called {task.split}. Import it by another name.")

    workspace.load_built_in(lexicon, *tests)
    with workspace.store.reading():  # one opening for all that is read
        stored = [workspace.record(each) for each in (lexicon, *tests)]
        training = _training(workspace, stored[0], where)
        others = [workspace.lexicon(test).in_symbols_of(training.inventory) for test in tests]
        configs = declared.configs(settings, grid, training.transcribed)
        plan = Plan(declared, training, tuple(others), task, configs, seed)
        origin = changed(plan.origin(stored), made_for=made_for)
        saver = _Saver(workspace.store, plan, origin, name, replace, progress)
    return StoredRun(workspace, saver.carry_out(scheduler))


def _training(workspace: Workspace, record: LexiconRecord, where: str | None) -> Lexicon:
    lexicon = workspace.lexicon(record.lexicon_id)
    if lexicon.kind != "lexicon":
        raise LexdbError(f"{record.name} is a wug set. Learn from a lexicon, and test on this.")
    if not where:
        return lexicon
    items = workspace.rows_where("entries", record.lexicon_id, where)["item"]
    if items.is_empty():
        raise LexdbError(f"No entry of {record.name} meets the condition {where}")
    return lexicon.filter(pl.col("item").is_in(items.implode()))


class _Saver:
    """Has a plan's units computed, and stores each in a transaction of its own."""

    def __init__(
        self,
        store: Store,
        plan: Plan,
        origin: runs.Origin,
        name: str | None,
        replace: bool,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self.store, self.plan, self.origin, self.progress = store, plan, origin, progress
        self.name, self.replace = name, replace
        self._tables: runs.Tables = {}
        self._started = time.monotonic()
        with store.reading() as connection:
            self.run = runs.same(connection, origin, name, replace)
            self.done = runs.stored_units(connection, self.run) if self.run else set()

    def carry_out(self, scheduler: str | None) -> runs.RunRecord:
        if run := self.run:
            log.info("%s the run %s.", "Reusing" if run.finished else "Resuming", run.name)
            if run.finished:
                return run
        else:
            self._check_room()
        self._report()
        remaining = [unit for unit in self.plan.units if unit.number not in self.done]
        with computing(self.plan, remaining, scheduler, self._waiting) as results:
            if not self.run:
                self._tables = self.plan.tables()
            for ready in results:
                with self.store.held(waiting=self._report):
                    for work in ready:
                        self._save(self._begun(), work)
        return changed(self._begun(), finished=True)

    def _waiting(self) -> None:
        """A quick run is recorded with its results, and a slower one while it is computed."""
        if time.monotonic() - self._started > QUICK:
            self._begun()
        self._report()

    def _report(self) -> None:
        if self.progress:
            self.progress(len(self.done), len(self.plan.units))

    def _check_room(self) -> None:
        plan = self.plan
        size = f"{plan.predictions:,} predictions, about {plan.disk / 1e6:,.0f} MB"
        if plan.disk > (free := shutil.disk_usage(self.store.path.parent).free):
            shortage = f"This run makes {size}, but only {free / 1e6:,.0f} MB is free."
            raise StoreError(f"{shortage} Use fewer configs, or a larger disk.", OTHER_STORE)
        if plan.predictions >= LARGE_RUN:
            log.info("%s configs make %s.", f"{len(plan.configs):,}", size)

    def _begun(self) -> runs.RunRecord:
        if self.run:
            return self.run
        origin = self.origin
        with self.store.writing() as connection:
            if not {origin.lexicon_id, *origin.test_ids} <= {*lexicons.listed(connection).values()}:
                raise LexdbError("The data was replaced as the run began. Repeat the command.")
            self.run = runs.same(connection, origin, self.name, self.replace)  # begun meanwhile
            if not self.run:
                usual = f"{origin.learner}-{self.plan.lexicon.name}"
                name = self.name or runs.unused_name(connection, usual)
                self.run = runs.begin(connection, origin, name, self._tables)
        return self.run

    def _save(self, run: runs.RunRecord, work: Work) -> None:
        if isinstance(work.tables.exception(), LexdbError) and not self.done:
            with self.store.writing() as connection:  # the learner refuses it, so none of it stays
                if not runs.stored_units(connection, run):
                    runs.remove(connection, run)
        tables = work.tables.result()
        with self.store.writing() as connection:
            runs.save_unit(connection, run, work.unit.number, tables)
        self.done.add(work.unit.number)
        self._report()
