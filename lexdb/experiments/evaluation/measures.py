"""The measures by which runs are compared: accuracy, and fit to people."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.errors import LexdbError
from lexdb.experiments.evaluation.answers import Answers
from lexdb.experiments.evaluation.comparison import Model
from lexdb.experiments.evaluation.judgments import FORM, Judgments
from lexdb.experiments.statistics import Floats, Z, jackknife, ratio, sign_test, weighted_r, wilson
from lexdb.lexicon import Lexicon
from lexdb.responses import WUG
from lexdb.store.file import Store
from lexdb.store.frames import select
from lexdb.store.runs import Run

DESCRIPTIONS = {
    "form_accuracy": "the share of items whose predicted form is right",
    "class_accuracy": "the share of items whose predicted class is right",
    "within_r": "Pearson's r of scores with people's {}s within each class, averaged by class size",
    "pooled_r": "Pearson's r of scores with people's {}s over all classes together",
    "pair_agreement": "the share of people's preferences between two forms that the scores repeat",
}
SMALLEST_CLASS = 5  # fewer forms give no correlation worth averaging
JACKKNIFE_BLOCKS = 200


@dataclass(frozen=True)
class Accuracy:
    """Right and wrong predictions for a lexicon's words."""

    name: str
    store: Store
    tests: dict[str, str]
    """What each run calls the test."""
    attested: pl.DataFrame
    """The right answers, by item: `WUG`, class, form, change and group, as text."""
    lexicon: Lexicon | None

    @property
    def description(self) -> str:
        return DESCRIPTIONS[self.name]

    @property
    def ceiling(self) -> float:
        return np.nan

    @cached_property
    def _firsts(self) -> pl.DataFrame:
        return self.attested.unique("item", keep="first").sort("item")

    @property
    def items(self) -> pl.Series:
        return self._firsts["item"]

    @property
    def _answer(self) -> str:
        return self.name.removesuffix("_accuracy")

    def model(self, run: Run, folds: NDArray[np.int64]) -> Model:
        # A sweep's predictions are counted where they are: only the chosen ones are read.
        judged = f"""
            FROM (SELECT outcome, item, part, {self._answer} AS answer,
                         coalesce({self._answer}_correct, false) AS correct
                  FROM stored.outcomes
                  JOIN (SELECT unnest($items) AS item, unnest($parts) AS part) USING (item)
                  WHERE run_id = $run AND test = $test)
            JOIN (FROM stored.predictions WHERE run_id = $run) USING (outcome)"""
        given = {"run": run.run_id, "test": self.tests[run.name]}
        given |= {"items": self.items.to_list(), "parts": folds.tolist()}
        with self.store.reading() as connection:
            query = f"SELECT config, count_if(correct)::INT {judged} GROUP BY config, part"
            counts = select(connection, f"{query} ORDER BY config, part", **given).to_numpy()
            configs, hits = counts.T.reshape(2, -1, folds.max() + 1)
            chosen = configs[_best_elsewhere(hits), 0]
            query = f"""SELECT answer, correct {judged}
                        WHERE config IN ({", ".join(map(str, chosen))})
                            AND config = $chosen[part + 1] ORDER BY item"""
            rows = select(connection, query, **given, chosen=chosen.tolist())
        right, answers = rows["correct"].to_numpy() * 1.0, rows["answer"]
        return Model(run.name, "run", right, answers.count() / len(rows), chosen, answers)

    def baselines(self) -> list[Model]:
        column = "class" if self._answer == "class" else "change"
        shares = _shares(self.lexicon, column)
        if not shares:
            return []
        commonest = pl.col(column) == max(sorted(shares), key=shares.__getitem__)
        right = self.attested.group_by("item").agg(commonest.any()).sort("item")[column]
        return [Model(f"commonest {column}", "baseline", right.to_numpy() * 1.0, 1)]

    def estimate(self, model: Model) -> dict[str, float]:
        low, high = wilson(model.values.sum(), len(model.values))
        return {"value": float(model.values.mean()), "low": float(low), "high": float(high)}

    def difference(self, a: Model, b: Model) -> dict[str, float]:
        wins, losses = int((a.values > b.values).sum()), int((a.values < b.values).sum())
        # Agresti and Min's interval: half an item is added to each cell of the paired table.
        count = len(a.values) + 2
        centre = (wins - losses) / count
        margin = Z * np.sqrt(wins + losses + 1 - count * centre**2) / count
        return {
            "difference": (wins - losses) / len(a.values),
            "low": max(centre - margin, -1),
            "high": min(centre + margin, 1),
            "p": sign_test(wins, losses),
        }

    def by_class(self, model: Model) -> list[tuple[str, int, float]]:
        rows = self._firsts.select("group", right=model.values)
        counted = rows.group_by("group").agg(pl.len(), pl.mean("right"))
        return counted.sort("len", "group", descending=[True, False]).rows()

    def disagreements(self, models: list[Model]) -> pl.DataFrame:
        """The spread is how many pairs of runs predict differently."""
        answers = [pl.Series(model.predictions) for model in models]
        spread = np.sum([a.ne_missing(b).to_numpy() for a in answers for b in answers], axis=0)
        rows = _beside(self._firsts.select(*WUG, attested=self._answer), models, answers)
        return rows.with_columns(pl.Series("#spread", spread))


@dataclass(frozen=True)
class Agreement(Accuracy):
    """Right and wrong predictions for wugs, where people's favourite is the right one."""

    answers: dict[str, Answers]
    people: Judgments

    @property
    def description(self) -> str:
        return f"the share of wugs whose predicted {self._answer} is people's favourite"

    @property
    def ceiling(self) -> float:
        return self.people.agreement_ceiling(self._answer)

    def model(self, run: Run, folds: NDArray[np.int64]) -> Model:
        answers = self.answers[run.name]
        predicted = answers.predicted(self.items)
        right = answers.among(self.attested).to_numpy()[predicted]
        best = _best_elsewhere(right @ np.eye(folds.max() + 1)[folds])
        cells = (best[folds], np.arange(len(folds)))
        given = answers.outcomes[self._answer].gather(predicted[cells])
        coverage = given.count() / len(given)
        return Model(run.name, "run", right[cells] * 1.0, coverage, answers.configs[best], given)


def _best_elsewhere(hits: np.ndarray) -> NDArray[np.intp]:
    """From configs by folds: for each fold, the first config with most hits in the others."""
    return (hits.sum(axis=1, keepdims=True) - hits).argmax(axis=0)  # type: ignore[no-any-return]


def _shares(lexicon: Lexicon | None, column: str) -> dict[str, float]:
    """The share of a lexicon's entries that have each class or change."""
    if lexicon is None:
        return {}
    entries = lexicon.entries.select("class", lexicon.inventory.unpacked(pl.col("change")))
    return dict(entries[column].drop_nulls().value_counts(normalize=True).rows())


@dataclass(frozen=True)
class Fit:
    """Scores against people's ratings, production shares or orders. A wug's forms stay together."""

    name: str
    answers: dict[str, Answers]
    people: Judgments
    lexicon: Lexicon | None
    seed: int

    def __post_init__(self) -> None:
        ranked = self.name == "pair_agreement"
        if (
            not (len(self.people.ordered_pairs[0]) if ranked else self._parts)
            or len(self.items) < 3
        ):
            raise LexdbError(
                f"There are too few wugs or differing responses for {self.name}, which needs 3 "
                f"wugs and {SMALLEST_CLASS} forms. Try --measure class_accuracy."
            )

    @property
    def description(self) -> str:
        return DESCRIPTIONS[self.name].format(self.people.kind)

    @property
    def items(self) -> pl.Series:
        return self.people.items

    @cached_property
    def _every(self) -> NDArray[np.bool_]:
        return np.ones(len(self.people.forms), bool)

    @cached_property
    def _parts(self) -> list[NDArray[np.bool_]]:
        parts = self.people.classes.values() if self.name == "within_r" else [self._every]
        human = self.people.human
        return [part for part in parts if part.sum() >= SMALLEST_CLASS and np.ptp(human[part])]

    @cached_property
    def _wug_of_form(self) -> NDArray[np.intp]:
        return self.items.to_numpy().searchsorted(self.people.forms["item"].to_numpy())

    @cached_property
    def _left_out(self) -> Floats:
        """Weights for all the wugs, and then for all but each one, or but each block of many."""
        blocks = np.random.RandomState(self.seed).permutation(len(self.items)) % JACKKNIFE_BLOCKS
        return (blocks != np.arange(-1, blocks.max() + 1)[:, None]) * 1.0  # type: ignore[no-any-return]

    @property
    def ceiling(self) -> float:
        if self.name == "pair_agreement":
            return np.nan
        ceilings = [self.people.ceiling(part) for part in self._parts]
        return float(np.average(ceilings, weights=[part.sum() for part in self._parts]))

    def _values(self, scores: Floats, weights: Floats) -> Floats:
        """The measure for each row of scores, under each row of weights for the wugs."""
        weights = weights[:, self._wug_of_form]
        if self.name == "pair_agreement":
            weights = weights[:, self.people.ordered_pairs[0]]
            return ratio(self.people.concordance(scores) @ weights.T, weights.sum(axis=1))
        rs = [self._r(scores, weights, part) for part in self._parts]
        return np.average(rs, axis=0, weights=[part.sum() for part in self._parts])

    def _r(self, scores: Floats, weights: Floats, part: NDArray[np.bool_]) -> Floats:
        return weighted_r(np.nan_to_num(scores[:, part]), self.people.human[part], weights[:, part])

    def model(self, run: Run, folds: NDArray[np.int64]) -> Model:
        count = folds.max() + 1
        others = (folds != np.arange(count)[:, None]) * 1.0
        best, chosen = np.full(count, -np.inf), np.zeros(count, np.int32)
        winners = np.empty((count, len(self.people.forms)))
        for configs, scores in self.answers[run.name].scores(self.people.forms):
            # Rounded, so that the first of equal configs wins on every machine.
            fits = np.nan_to_num(self._values(scores, others)).round(9)
            better, rows = fits.max(axis=0) > best, fits.argmax(axis=0)
            best = np.maximum(best, fits.max(axis=0))
            chosen[better], winners[better] = configs[rows[better]], scores[rows[better]]
        held_out = (folds[self._wug_of_form], np.arange(len(self.people.forms)))
        usual = winners[np.argmax(chosen == np.bincount(chosen).argmax())]
        values = self._on_scale_of(np.nan_to_num(usual), np.nan_to_num(winners))[held_out]
        return Model(run.name, "run", values, self._coverage(winners[held_out]), chosen)

    def _on_scale_of(self, usual: Floats, scores: Floats) -> Floats:
        """Give each config's scores the same mean and spread, for which no response is needed.

        Their scales differ, which would spoil a correlation over folds that chose differently.
        """
        other = (scores != usual).any(axis=1)
        for part in self._parts if self.name != "pair_agreement" else ():
            cells = np.ix_(other, part)
            block = scores[cells]
            deviations = block - block.mean(axis=1, keepdims=True)
            stretch = ratio(usual[part].std(), block.std(axis=1, keepdims=True))
            scores[cells] = usual[part].mean() + deviations * np.nan_to_num(stretch)
        return scores

    def _coverage(self, values: Floats) -> float:
        return float(np.mean(~np.isnan(values)))

    def baselines(self) -> list[Model]:
        """Each form scores the share of the lexicon that has its class, or its change."""
        models = []
        for column in ("class", "change"):
            shares = _shares(self.lexicon, column)
            values = np.array([shares.get(each, np.nan) for each in self.people.forms[column]])
            if not np.isnan(values).all():
                models.append(
                    Model(f"{column} frequency", "baseline", values, self._coverage(values))
                )
        return models

    def _replicates(self, model: Model) -> Floats:
        return self._values(model.values[None], self._left_out)[0]  # type: ignore[no-any-return]

    def estimate(self, model: Model) -> dict[str, float]:
        value, low, high, _ = jackknife(self._replicates(model))
        lowest = 0 if self.name == "pair_agreement" else -1
        estimate = {"value": value, "low": max(low, lowest), "high": min(high, 1)}
        if self.name == "within_r":
            estimate["pooled_r"] = self._whole_r(model, self._every)
        return estimate

    def _whole_r(self, model: Model, part: NDArray[np.bool_]) -> float:
        return float(self._r(model.values[None], self._every[None] * 1.0, part).item())

    def difference(self, a: Model, b: Model) -> dict[str, float]:
        figures = jackknife(self._replicates(a) - self._replicates(b))
        return dict(zip(("difference", "low", "high", "p"), figures, strict=True))

    def by_class(self, model: Model) -> list[tuple[str, int, float]]:
        if self.name == "pair_agreement":
            return []
        sizes = {name: int(part.sum()) for name, part in self.people.classes.items()}
        return [
            (
                name,
                size,
                self._whole_r(model, self.people.classes[name])
                if size >= SMALLEST_CLASS
                else np.nan,
            )
            for name, size in sizes.items()
        ]

    def disagreements(self, models: list[Model]) -> pl.DataFrame:
        """Forms whose scores differ most, in each run's own standard deviations."""
        scores = np.nan_to_num([model.values for model in models])
        deviations = scores - scores.mean(axis=1, keepdims=True)
        spread = np.ptp(np.nan_to_num(ratio(deviations, scores.std(axis=1, keepdims=True))), axis=0)
        rows = _beside(
            self.people.forms.select(*FORM, "human"), models, list(map(pl.Series, scores))
        )
        return rows.with_columns(pl.Series("#spread", spread.round(6)))


def _beside(rows: pl.DataFrame, models: list[Model], answers: list[pl.Series]) -> pl.DataFrame:
    """`rows` with each model's answers in a column of its name."""
    names = [f"run {m.name}" if m.name in (*rows.columns, "#spread") else m.name for m in models]
    return rows.hstack([each.alias(name) for each, name in zip(answers, names, strict=True)])
