"""Running a learner and storing what it predicts."""

import shutil
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import polars as pl

from lexdb.errors import LexdbError, StoreError
from lexdb.learners import learner_named
from lexdb.store import lexicons, runs
from lexdb.store.frames import identifier
from lexdb.workbench.core import Core, check_name, log

if TYPE_CHECKING:
    from lexdb.experiments.plan import Plan

Progress = Callable[[int, int], None]
"""Told, often, how many units are done of how many. It cancels the work by raising."""

GRID_HOLDOUT = 0.05
LARGE_RUN = 1_000_000


class Running(Core):
    """Runs and their scores."""

    def run(self, learner: str, lexicon: str, **options: object) -> pl.DataFrame:
        """Run a learner as `store_run` does, and return its scores, best first."""
        return self.scores(self.store_run(learner, lexicon, **options))  # type: ignore[arg-type]

    def store_run(
        self,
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
        grid: str | None = None,
        seed: int = 1,
        replace: bool = False,
        scheduler: str | None = None,
        progress: Progress = lambda done, total: None,
        **settings: object,
    ) -> str:
        """Run a learner over the product of its settings' values, and return the run's name.

        A call that was made before reuses its run, or resumes it if it was interrupted.
        """
        from lexdb.experiments.plan import Plan
        from lexdb.experiments.tasks import Task

        declared = learner_named(learner)
        tests = (test,) if isinstance(test, str) else tuple(dict.fromkeys(test))
        if grid and holdout is None and folds is None and not (leave_one_out or tests):
            holdout = GRID_HOLDOUT
        task = Task(holdout, folds, leave_one_out, tests, where, group_by)
        if name is not None:
            check_name(name)
        if not 0 <= seed < 2**31:
            raise LexdbError(f"--seed takes a whole number from 0 to {2**31 - 1}, not {seed}.")
        if task.split in tests:
            raise LexdbError(f"Two tests would be called {task.split}. Import it by another name.")
        ids = [self.lexicon_id(each) for each in (lexicon, *tests)]
        train, *others = map(self.lexicon, ids)
        if train.kind != "lexicon":
            raise LexdbError(f"{lexicon} is a wug set. Learn from a lexicon, and --test on this.")
        configs = declared.configs(settings, grid, train.transcribed)
        if where:
            with self.store.reading() as connection:
                items = lexicons.rows_where(connection, "entries", ids[0], where)["item"]
            if items.is_empty():
                raise LexdbError(f"No entry of {lexicon} meets the condition {where}")
            train = train.filter(pl.col("item").is_in(items.implode()))
        others = [other.in_symbols_of(train.inventory) for other in others]
        plan = Plan(learner, train, tuple(others), task, configs, seed)
        return self._carry_out(plan, ids, name, replace, scheduler, progress)

    def _carry_out(
        self,
        plan: "Plan",
        ids: list[int],
        name: str | None,
        replace: bool,
        scheduler: str | None,
        progress: Progress,
    ) -> str:
        from lexdb.experiments.runner import computing

        catalogue = self._catalogue(self.store.stamp).select("lexicon_id", "fingerprint")
        record = plan.record(list(map(dict(catalogue.rows()).__getitem__, ids)))
        record |= {"lexicon_id": ids[0], "test_ids": ids[1:]}
        with self.store.reading() as connection:
            run = runs.same(connection, record, name, replace)
            done = runs.stored_units(connection, run) if run else set()
        if run:
            log.info("%s the run %s.", "Reusing" if run.finished else "Resuming", run.name)
            if run.finished:
                return run.name
        else:
            self._check_room(plan)

        def report() -> None:
            progress(len(done), len(plan.units))

        report()
        remaining = [unit for unit in plan.units if unit.number not in done]
        with computing(plan, remaining, scheduler, report) as results:
            run = run or self._begin(plan, record, name, replace)
            for ready in results:
                with self.store.writing(waiting=report):  # one opening; a transaction for each
                    for unit, tables in ready:
                        with self.store.writing() as connection:
                            runs.save_unit(connection, run, unit.number, tables)
                        done.add(unit.number)
                        report()
        return run.name

    def _check_room(self, plan: "Plan") -> None:
        size = f"{plan.predictions:,} predictions, about {plan.disk / 1e6:,.0f} MB"
        if plan.disk > (free := shutil.disk_usage(self.store.path.parent).free):
            raise StoreError(
                f"This run makes {size}, but only {free / 1e6:,.0f} MB is free. "
                "Use fewer configs, or put the store on a larger disk with --db."
            )
        if plan.predictions >= LARGE_RUN:
            log.info("%s configs make %s.", f"{len(plan.configs):,}", size)

    def _begin(
        self, plan: "Plan", record: dict[str, Any], name: str | None, replace: bool
    ) -> runs.Run:
        tables, ids = plan.tables(), [record["lexicon_id"], *record["test_ids"]]
        default_name = f"{plan.learner_name}-{plan.lexicon.name}"
        with self.store.writing() as connection:
            listed = lexicons.listed(connection)
            if [listed.get(each.name) for each in (plan.lexicon, *plan.others)] != ids:
                raise LexdbError("The data was replaced as the run began. Repeat the command.")
            return runs.same(connection, record, name, replace) or runs.begin(
                connection, record, name, default_name, tables
            )

    def scores(self, run: str) -> pl.DataFrame:
        """A run's configs on each of its tests, ranked by the share of right predictions."""
        settings = ", ".join(map(identifier, self.finished_run(run).settings))
        scores = self.select(
            f"""SELECT run, config, test, {settings}, items, coverage, class_accuracy,
                       form_accuracy, paper_accuracy, baseline
                FROM scores WHERE run = $run""",
            run=run,
        )
        # Forms rank only where every config yields them: a class is easier than a form.
        forms = pl.when(~pl.col("form_accuracy").has_nulls().over("test")).then("form_accuracy")
        return scores.sort(
            "test", forms, "class_accuracy", "config", descending=[False, True, True, False]
        )

    def class_scores(self, run: str, config: int) -> pl.DataFrame:
        """One config's accuracy within each class."""
        return self.select(
            """SELECT * EXCLUDE (run, config) FROM class_scores
               WHERE run = $run AND config = $config ORDER BY test, items DESC, class""",
            run=run,
            config=config,
        )
