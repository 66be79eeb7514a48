"""What a learner is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.learners.declaration import Config
from lexdb.lexicon import Lexicon

OUTPUTS = pl.Schema({"row": pl.Int32(), "class": pl.String(), "form": pl.String()})


@dataclass(frozen=True)
class Job:
    """Learn from `train` and answer for each row of `test`, under each config."""

    train: Lexicon
    test: pl.DataFrame
    """Entries, possibly none. Their derived forms and classes are not the learner's to see."""
    configs: dict[int, Config]
    """By their numbers in the run. They agree on the learner's unit settings."""
    leave_one_out: bool = False
    """Answer for each test row as if its `lexeme` were not in `train`."""
    threads: int = 1
    stored: bool = True
    """Whether the result's tables are wanted."""
    attested: pl.DataFrame | None = None
    """`OUTPUTS`. If given, the result needs only these outputs and the predictions."""


@dataclass(frozen=True)
class Result:
    """Each config's candidates, as a score for every output that any of the configs offers."""

    outputs: pl.DataFrame
    """`OUTPUTS`: the test row, and a class or a packed form or both. No form twice for a row."""
    scores: NDArray[np.float32]
    """Configs by outputs; NaN where a config does not offer that output."""
    choices: NDArray[np.int32]
    """Configs by test rows: the output that is the prediction, or -1 if there is none."""
    yields_forms: bool
    tables: dict[str, pl.DataFrame] = field(default_factory=dict)
    """Rows for the store's tables of these names. The run and the fold are filled in."""

    @classmethod
    def from_candidates(
        cls,
        job: Job,
        candidates: pl.DataFrame,
        yields_forms: bool,
        tables: dict[str, pl.DataFrame] | None = None,
    ) -> Self:
        """From rows of config, `OUTPUTS` and score. An item's first row is its prediction."""
        keys = OUTPUTS.names()
        rows = candidates.cast(OUTPUTS).unique(["config", *keys], keep="first", maintain_order=True)
        outputs = rows.select(keys).unique(maintain_order=True)
        rows = rows.join(
            outputs.with_row_index("output"), on=keys, nulls_equal=True, maintain_order="left"
        ).with_columns(
            pl.col("config").replace_strict(
                list(job.configs), range(len(job.configs)), return_dtype=pl.Int32
            )
        )
        scores = np.full((len(job.configs), len(outputs)), np.nan, np.float32)
        scores[rows["config"].to_numpy(), rows["output"].to_numpy()] = rows["score"].to_numpy()
        best = rows.unique(["config", "row"], keep="first")
        choices = np.full((len(job.configs), len(job.test)), -1, np.int32)
        choices[best["config"].to_numpy(), best["row"].to_numpy()] = best["output"].to_numpy()
        return cls(outputs, scores, choices, yields_forms, tables or {})

    def classified(self, job: Job) -> pl.DataFrame:
        """The outputs, with a class for each one that has only a form."""
        if not self.outputs["class"].has_nulls():
            return self.outputs
        bases = job.test["base"].to_list()
        classes = [
            job.train.classify(bases[row], form) if class_ is None else class_
            for row, class_, form in self.outputs.select(OUTPUTS.names()).iter_rows()
        ]
        return self.outputs.with_columns(pl.Series("class", classes, pl.String))
