"""A run before it is run: its data and configs, divided into units of work."""

import hashlib
import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from typing import Any

import polars as pl

from lexdb import __version__
from lexdb.errors import LexdbError
from lexdb.experiments.tasks import MAX_FOLDS, Task, assign_folds, sample
from lexdb.learners import LEARNERS
from lexdb.learners.declaration import Config, Learner
from lexdb.lexicon import Lexicon

UNIT_PREDICTIONS = 1_000_000  # bounds memory, whatever the grid
COMPLETE_CANDIDATES = 2_000_000  # a run with more predictions keeps all candidates only for wugs
PREDICTION_BYTES, CANDIDATES_BYTES, OUTCOME_BYTES = 12, 40, 100


@dataclass(frozen=True)
class Unit:
    """Some configs on one training set: computed in one piece, and stored in one transaction."""

    number: int
    fold: int
    configs: dict[int, Config]


@dataclass(frozen=True)
class Test:
    """The entries to answer for, with every form attested for them."""

    name: str
    lexicon: Lexicon
    leave_one_out: bool = False


@dataclass(frozen=True, eq=False)
class Plan:
    """All that decides a run's results."""

    learner_name: str
    lexicon: Lexicon
    others: tuple[Lexicon, ...]
    task: Task
    configs: list[Config]
    seed: int

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.learner_name]

    @cached_property
    def _held_out(self) -> pl.Series:
        """Each entry's fold. A learner that can hide a word needs no folds to leave one out."""
        lexicon, task = self.lexicon, self.task
        if task.leave_one_out and len(lexicon.lexemes) < 2:
            raise LexdbError(f"{lexicon.name} has one word, so none can be left out.")
        if not task.split or (task.leave_one_out and self.learner.remembers):
            return pl.zeros(len(lexicon.entries), pl.Int32, eager=True)
        if task.leave_one_out and len(lexicon.lexemes) > MAX_FOLDS:
            raise LexdbError(
                f"{self.learner_name} must learn afresh for each word left out, which is limited "
                f"to {MAX_FOLDS:,} lexemes. Use --folds 10."
            )
        return assign_folds(lexicon, task, self.seed)

    @cached_property
    def folds(self) -> list[int]:
        held_out = self._held_out.filter(self._held_out > 0).unique().sort().to_list()
        return [0, *held_out] if self.others or not held_out else held_out

    @lru_cache(maxsize=16)  # noqa: B019 - a plan is asked for the same few, many times
    def tests(self, fold: int) -> list[Test]:
        if fold:
            return [Test(str(self.task.split), self.lexicon.filter(pl.lit(self._held_out == fold)))]
        tests = [Test(other.name, other) for other in self.others]
        if self.task.leave_one_out and self.learner.remembers:
            tests.append(Test("leave-one-out", self.lexicon, leave_one_out=True))
        return tests

    @lru_cache(maxsize=4)  # noqa: B019 - units that share a training set share its caches
    def training(self, fold: int, size: int) -> Lexicon:
        kept = self.lexicon.filter(pl.lit(self._held_out != fold)) if fold else self.lexicon
        return sample(kept, size, self.seed)

    @cached_property
    def _items(self) -> dict[int, int]:
        return {fold: sum(len(t.lexicon.lexemes) for t in self.tests(fold)) for fold in self.folds}

    @property
    def predictions(self) -> int:
        return len(self.configs) * sum(self._items.values())

    @cached_property
    def units(self) -> list[Unit]:
        shared = ("size", *self.learner.unit_settings)
        groups = defaultdict(list)
        for number, config in enumerate(self.configs, 1):
            groups[tuple(config[name] for name in shared)].append((number, config))
        units: list[Unit] = []
        for fold, items in self._items.items():
            step = max(UNIT_PREDICTIONS // max(items, 1000), 1)
            for group in groups.values():
                pieces = -(-len(group) // step)
                for piece in range(pieces):
                    part = group[piece * len(group) // pieces : (piece + 1) * len(group) // pieces]
                    units.append(Unit(len(units), fold, dict(part)))
        return units

    def keeps_candidates(self, test: Test) -> bool:
        return test.lexicon.kind == "wug set" or self.predictions <= COMPLETE_CANDIDATES

    @cached_property
    def disk(self) -> int:
        """A generous estimate of the bytes that the run adds to the store."""
        total = self.learner.model_bytes * len(self.lexicon.entries) * len(self.folds)
        for fold in self.folds:
            for test in self.tests(fold):
                per_item = PREDICTION_BYTES + CANDIDATES_BYTES * self.keeps_candidates(test)
                total += per_item * len(test.lexicon.lexemes)
        outcomes = sum(self._items[unit.fold] for unit in self.units)
        return total * len(self.configs) + outcomes * OUTCOME_BYTES

    @cached_property
    def _config_rows(self) -> pl.DataFrame:
        return pl.DataFrame({name: [c[name] for c in self.configs] for name in self.configs[0]})

    def record(self, fingerprints: list[str]) -> dict[str, Any]:
        """How the run was made from stored lexicons with these fingerprints, as a row of runs."""
        rows, data = self._config_rows, _digest(*fingerprints)
        names = [setting.name for setting in self.learner.settings]
        settings = {name: rows[name].unique(maintain_order=True).to_list() for name in names}
        task = {name: value for name, value in asdict(self.task).items() if value}
        defaults = self.learner.configs({}, transcribed=self.lexicon.transcribed)
        made_by = (__version__, self.learner_name, task, self.seed, rows.write_csv())
        return {
            "learner": self.learner_name,
            "task": json.dumps(task, ensure_ascii=False),
            "settings": json.dumps(settings, ensure_ascii=False),
            "seed": self.seed,
            "data_fingerprint": data,
            "fingerprint": _digest(data, *made_by),
            "is_default": not task and self.configs == defaults,
            "units": len(self.units),
        }

    def tables(self) -> dict[str, pl.DataFrame]:
        """The rows that hold for the whole run."""
        sizes = dict.fromkeys(config["size"] for config in self.configs)
        training = [
            pl.select(
                fold=fold, size=size, items=self.training(fold, size).entries["item"].implode()
            )
            for fold in self.folds
            for size in sizes
        ]
        tables = {
            "configs": self._config_rows.with_row_index("config", 1),
            "training": pl.concat(training),
        }
        if describe := getattr(self.learner.module, "describe", None):
            tables |= describe(self.lexicon, self.others, dict(enumerate(self.configs, 1)))
        return tables


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
