"""The analysis of a sweep."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from lexdb.errors import LexdbError, unknown
from lexdb.store import queries
from lexdb.store.frames import identifier, literal
from lexdb.workbench.evaluating import Evaluating

if TYPE_CHECKING:
    from lexdb.experiments.grid_analysis import Grid

TABLES = ("effects", "distribution", "k", "transfer")
WRONG = {
    "form_accuracy": "attested_class IS NOT NULL AND form_correct IS NOT true",
    "class_accuracy": "NOT class_correct",
    "paper_accuracy": "attested_score < {half}::FLOAT",
}


class Analyzing(Evaluating):
    """The effect of each setting, the spread of accuracy, and transfer between tasks."""

    def analyze(
        self,
        run: str,
        table: str = "effects",
        *,
        measure: str | None = None,
        where: str | None = None,
        against: str | Sequence[str] = (),
        seed: int = 1,
    ) -> pl.DataFrame:
        """One table of a sweep's analysis: effects, distribution, k or transfer.

        `where` is an SQL condition on the settings. `against` names other runs to transfer to.
        """
        from lexdb.experiments import grid_analysis

        if table not in TABLES:
            raise unknown("table", table, TABLES)
        if table == "transfer":
            others = [against] if isinstance(against, str) else against
            return grid_analysis.transfer(self.grids([run, *others], measure, where))
        grids = self.grids([run], measure, where)
        if table == "effects":
            return pl.concat(self.tested_effects(grid, seed) for grid in grids)
        summarize = grid_analysis.by_k if table == "k" else grid_analysis.distribution
        return pl.concat(map(summarize, grids))

    def effects(
        self, run: str, measure: str | None = None, where: str | None = None
    ) -> pl.DataFrame:
        """The mean for each setting's values. Without intervals, it reads no predictions."""
        from lexdb.experiments.grid_analysis import effects

        return pl.concat(map(effects, self.grids([run], measure, where)))

    def grids(
        self, runs: Sequence[str], measure: str | None = None, where: str | None = None
    ) -> list["Grid"]:
        """Each run's configs on each of its tests, by a measure that all of them have."""
        from lexdb.experiments.grid_analysis import Grid

        if measure and measure not in WRONG:
            raise unknown("measure", measure, WRONG)
        records = [self.finished_run(run) for run in dict.fromkeys(runs)]
        scores = [self._judged(record.name, list(record.settings), where) for record in records]
        shared = [name for name in WRONG if not any(rows[name].has_nulls() for rows in scores)]
        if measure and measure not in shared:
            raise LexdbError(
                f"Not every config of {' and '.join(runs)} has {measure}. "
                f"Use {' or '.join(shared)}, or choose configs with --where."
            )
        measure = measure or shared[0]
        return [
            Grid(record.name, test, measure, record.settings, part.rename({measure: "accuracy"}))
            for record, rows in zip(records, scores, strict=True)
            for (test,), part in rows.group_by("test", maintain_order=True)
        ]

    def _judged(self, run: str, settings: list[str], where: str | None) -> pl.DataFrame:
        columns = ", ".join(
            map(identifier, ["test", "config", "items", "baseline", *settings, *WRONG])
        )
        rows = self.sql(
            f"""SELECT {columns} FROM scores WHERE run = {literal(run)}
                AND class_accuracy IS NOT NULL AND ({where or "true"}\n) ORDER BY test, config"""
        )
        if not rows.is_empty():
            return rows
        if where:
            raise LexdbError(f"No scored config of {run} meets the condition {where}")
        raise LexdbError(
            f"The run {run} has no accuracies. Run it with --holdout, --folds, "
            "--leave-one-out, or --test on words whose answers are known."
        )

    def tested_effects(self, grid: "Grid", seed: int = 1) -> pl.DataFrame:
        """One grid's effects with their intervals, for which its wrong predictions are read."""
        from lexdb.experiments.grid_analysis import tested_effects
        from lexdb.experiments.scoring import HALF

        rows = f"FROM predictions WHERE run = {literal(grid.run)} AND test = {literal(grid.test)}"
        config = grid.scores["config"][0]
        items = self.select(
            f"SELECT item {rows} AND config = {config} AND attested_class IS NOT NULL ORDER BY item"
        )
        wrong = f"SELECT config, item {rows} AND {WRONG[grid.measure].format(half=HALF)}"
        with self.store.reading() as connection:
            errors = queries.batches(connection, wrong, write=False)
            return tested_effects(grid, items["item"], errors, seed)
