"""A stored run's answers to a wug set, as arrays with a row for each config."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.experiments.statistics import Floats, ratio
from lexdb.store.file import Store
from lexdb.store.frames import select
from lexdb.store.runs import Run

CHUNK_CELLS = 2_000_000  # configs times forms in memory at once


@dataclass(frozen=True)
class Answers:
    """The scores are those of the view `trials`, without a row for every participant."""

    store: Store
    run: Run
    wug_set: str
    configs: NDArray[np.int32]
    """The numbers of the configs to read, rising."""

    def _select(self, query: str, **parameters: object) -> pl.DataFrame:
        with self.store.reading() as connection:
            return select(connection, query, run=self.run.run_id, **parameters)

    @cached_property
    def outcomes(self) -> pl.DataFrame:
        return self._select(
            """SELECT outcome, item, base, class, form, matches FROM stored.wug_outcomes
               WHERE run_id = $run AND wug_set = $test ORDER BY outcome""",
            test=self.wug_set,
        )

    @cached_property
    def probabilities(self) -> bool:
        query = "SELECT count(paper_right) > 0 FROM stored.tallies WHERE run_id = $run"
        return bool(self._select(query).item())

    def _read(self, table: str, configs: NDArray[np.int32]) -> list[np.ndarray]:
        """Each stored row's place among `configs`, its place among the outcomes, and its score."""
        rows = self._select(
            f"""SELECT config, outcome, score FROM stored.{table}
                WHERE run_id = $run AND config BETWEEN $low AND $high
                    AND config IN (SELECT unnest($configs))
                    AND outcome IN (SELECT outcome FROM stored.outcomes
                                    WHERE run_id = $run AND test = $test)""",
            low=int(configs[0]),
            high=int(configs[-1]),
            configs=configs.tolist(),
            test=self.wug_set,
        )
        return [
            _places(configs, rows["config"].to_numpy()),
            _places(self.outcomes["outcome"].to_numpy(), rows["outcome"].to_numpy()),
            rows["score"].to_numpy(),
        ]

    @cached_property
    def _wugs(self) -> NDArray[np.int32]:
        return self.outcomes["item"].unique().sort().to_numpy()

    @cached_property
    def _wug_of_outcome(self) -> NDArray[np.int32]:
        return _places(self._wugs, self.outcomes["item"].to_numpy())

    @cached_property
    def _predicted(self) -> NDArray[np.int32]:
        config, outcome, _ = self._read("predictions", self.configs)
        predicted = np.zeros((len(self.configs), len(self._wugs)), np.int32)
        predicted[config, self._wug_of_outcome[outcome]] = outcome
        return predicted

    def predicted(self, items: pl.Series) -> NDArray[np.int32]:
        """Configs by items: the prediction's place among the outcomes."""
        return self._predicted[:, _places(self._wugs, items.to_numpy())]

    def predicts(self, marked: pl.Series, items: pl.Series) -> NDArray[np.bool_]:
        """Configs by items: whether the prediction is one of the outcomes that are marked."""
        return marked.to_numpy()[self.predicted(items)]

    def _matched(self, forms: pl.DataFrame) -> pl.DataFrame:
        """Pairs of an outcome's and a form's places: by form where both have one, else by class."""
        outcomes = self.outcomes.with_row_index("at").select("at", "item", "class", "matches")
        forms = forms.select("item", "class", "matches").with_row_index("place")
        either = pl.col("matches").is_null() | pl.col("matches_right").is_null()
        pairs = [
            outcomes.join(forms, on=["item", "matches"]),
            outcomes.join(forms, on=["item", "class"]).filter(either),
        ]
        return pl.concat(each.select("at", "place") for each in pairs).sort("at")

    def among(self, forms: pl.DataFrame) -> pl.Series:
        """For each outcome, whether it matches any of these forms."""
        return pl.zeros(len(self.outcomes), pl.Boolean, eager=True).scatter(
            self._matched(forms)["at"], True
        )

    def scores(self, forms: pl.DataFrame) -> Iterator[tuple[NDArray[np.int32], Floats]]:
        """Some configs at a time, with their score for each form, or NaN if they do not offer it.

        A form whose `response` is a production gets its share of all the scores for its wug.
        """
        matched = self._matched(forms)
        fan = np.bincount(matched["at"].to_numpy(), minlength=len(self.outcomes))
        starts, places = fan.cumsum() - fan, matched["place"].to_numpy()
        shared = (forms["response"] == "production").to_numpy()
        wugs = _places(self._wugs, forms["item"].to_numpy()[shared])
        step = max(CHUNK_CELLS // max(len(forms), 5 * len(self._wugs)), 1)
        for configs in np.split(self.configs, range(step, len(self.configs), step)):
            config, outcome, score = self._read("candidates", configs)
            # An outcome that matches several forms is repeated for each.
            times = fan[outcome]
            rows = np.repeat(np.arange(len(times)), times)
            pairs = (starts[outcome] - times.cumsum() + times)[rows] + np.arange(len(rows))
            cells = config[rows] * len(forms) + places[pairs]
            table = np.full((len(configs), len(forms)), np.nan, np.float32)
            table.ravel()[cells] = 0
            sums = table.copy()
            np.add.at(sums.ravel(), cells, score[rows])
            if self.probabilities:
                table = sums
            else:
                np.maximum.at(table.ravel(), cells, score[rows])
            if shared.any():
                wug = config * len(self._wugs) + self._wug_of_outcome[outcome]
                totals = np.bincount(wug, score, len(configs) * len(self._wugs))
                totals = totals.reshape(len(configs), -1)[:, wugs]
                table[:, shared] = ratio(sums[:, shared], np.where(totals > 0, totals, 1))
            yield configs, table


def _places(rising: NDArray[np.int32], values: NDArray[np.int32]) -> NDArray[np.int32]:
    """Where each value stands in a rising array that has it. A table beats a search here."""
    table = np.zeros(rising[-1] - rising[0] + 1, np.int32)
    table[rising - rising[0]] = np.arange(len(rising))
    return table.take(values - rising[0])  # type: ignore[no-any-return]
