"""Several runs on the same items, beside trivial baselines, with paired tests.

A run with many configs answers each tenth of the items with the config that does best on the
other nine tenths. So no figure here is that of a config picked on the items that it is scored on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.experiments.evaluation.outside import OUTSIDE
from lexdb.experiments.statistics import Floats, holm
from lexdb.learners.declaration import as_typed
from lexdb.store.runs import Run

FOLDS = 10


@dataclass(frozen=True)
class Model:
    """What a run, with its configs chosen, or a baseline makes of each item or form."""

    name: str
    kind: str
    values: Floats
    """Scores of forms, with NaN for one that is not offered; or 1 and 0 for right and wrong."""
    coverage: float
    chosen: NDArray[np.int32] | None = None
    """The config that answers each fold."""
    predictions: pl.Series | None = None


class Measure(Protocol):
    """A way to judge runs on one test."""

    @property
    def name(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def items(self) -> pl.Series: ...
    @property
    def ceiling(self) -> float: ...

    def model(self, run: Run, folds: NDArray[np.int64]) -> Model:
        """The run's answers, given the fold of each item."""

    def baselines(self) -> list[Model]: ...

    def estimate(self, model: Model) -> dict[str, float]:
        """Its value, low and high, and any other figures worth showing beside them."""

    def difference(self, a: Model, b: Model) -> dict[str, float]:
        """The paired difference, with low, high and p."""

    def by_class(self, model: Model) -> list[tuple[str, int, float]]:
        """Each class's size and value."""

    def disagreements(self, models: list[Model]) -> pl.DataFrame:
        """The items or forms, with the models' answers and how far apart these are as `#spread`."""


@dataclass(frozen=True)
class Comparison:
    """The tables of a comparison, and what its reader should know."""

    test: str
    measure: str
    description: str
    notes: list[str]
    models: pl.DataFrame
    classes: pl.DataFrame
    pairs: pl.DataFrame
    disagreements: pl.DataFrame


def compared(
    runs: Sequence[Run],
    configs: Sequence[pl.DataFrame],
    measure: Measure,
    test: str,
    notes: list[str],
    seed: int,
) -> Comparison:
    """Judge the runs, whose `configs` have a column for each setting."""
    folds = np.random.RandomState(seed).permutation(len(measure.items)) % FOLDS
    learned = [measure.model(run, folds) for run in runs]
    baselines = measure.baselines()
    models = [*learned, *baselines]
    rows: list[dict[str, Any]] = [
        {"model": model.name, "kind": model.kind, "measure": measure.name}
        | measure.estimate(model)
        | {"items": len(measure.items), "coverage": model.coverage}
        for model in models
    ]
    for row, run, model, settings in zip(rows, runs, learned, configs, strict=False):
        row |= {"configs": len(settings), "chosen": _chosen(run, model, settings)}
    if not np.isnan(measure.ceiling):
        ceiling = {"kind": "ceiling", "measure": measure.name, "value": measure.ceiling}
        rows.append({"model": "noise ceiling"} | ceiling)
    classes = [(model.name, *each) for model in models for each in measure.by_class(model)]
    differing = measure.disagreements(learned).filter(pl.col("#spread") > 0)
    return Comparison(
        test,
        measure.name,
        measure.description,
        notes,
        pl.DataFrame(rows, schema_overrides={"chosen": pl.String}).fill_nan(None),
        pl.DataFrame(classes, ["model", "class", "size", "value"], orient="row").fill_nan(None),
        _pairs(measure, learned, baselines),
        differing.sort("#spread", descending=True, maintain_order=True).drop("#spread"),
    )


def _chosen(run: Run, model: Model, configs: pl.DataFrame) -> str | None:
    """The settings of the config that most folds chose, as far as they vary."""
    if len(configs) == 1 or model.chosen is None:
        return None
    votes = np.bincount(model.chosen)
    config = configs.row(by_predicate=pl.col("config") == int(votes.argmax()), named=True)
    varying = [name for name, values in run.settings.items() if len(values) > 1]
    settings = ", ".join(f"{name} {as_typed(config[name])}" for name in varying)
    return f"config {config['config']} in {votes.max()} of {len(model.chosen)} folds: {settings}"


def _pairs(measure: Measure, learned: list[Model], baselines: list[Model]) -> pl.DataFrame:
    """Each two runs, and each run against the best baseline."""
    best = sorted(baselines, key=lambda model: -measure.estimate(model)["value"])[:1]
    pairs = list(combinations([*learned, *best], 2))
    rows = [{"model_a": a.name, "model_b": b.name} | measure.difference(a, b) for a, b in pairs]
    table = pl.DataFrame(rows)
    return table.with_columns(p=holm(table["p"].to_list())).fill_nan(None) if rows else table


def unequal_inputs(runs: Sequence[Run], lexicons: Sequence[str], seeds: Sequence[int]) -> list[str]:
    """A note for each kind of information that some of the runs had and others lacked."""

    def setting(run: Run, name: str, default: object) -> str:
        return " or ".join(sorted(map(as_typed, run.settings.get(name, [default]))))

    inputs: dict[str, dict[str, str]] = {}
    for run, lexicon, seed in zip(runs, lexicons, seeds, strict=True):
        if run.learner == OUTSIDE:
            continue
        where = f" where {run.task['where']}" if "where" in run.task else ""
        split = {
            name: run.task[name] for name in ("holdout", "folds", "group_by") if name in run.task
        }
        parts = ", ".join(f"{name} {value}" for name, value in split.items())
        for kind, value in {
            "words learned from": f"{lexicon}{where}",
            "held-out parts": f"{parts}, seed {seed}" if split else "none",
            "sample sizes (0 is all)": setting(run, "size", 0),
            "other columns, such as gender": setting(run, "columns", "none"),
            "use of the final letter": setting(run, "grapheme", False),
            "classes given beforehand": as_typed("categorical" in run.settings.get("labels", ())),
        }.items():
            inputs.setdefault(kind, {})[run.name] = value
    notes = [
        f"Unequal {kind}: {'; '.join(f'{run}: {value}' for run, value in values.items())}."
        for kind, values in inputs.items()
        if len({*values.values()}) > 1
    ]
    outside = (run.name for run in runs if run.learner == OUTSIDE)
    return notes + [f"{name} was imported: what it learned from is unknown." for name in outside]
