"""Numbering the values that features have in the training words."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

import numpy as np
import polars as pl

from lexdb.learners.lists import Lists
from lexdb.learners.maxent.features import Trait
from lexdb.learners.maxent.training import Floats


class Vocabulary:
    """Gives a number to each value of each feature. The first rows that it sees decide which."""

    def __init__(self, features: Iterable[Trait]) -> None:
        self._features = list(features)
        self._known: list[pl.Enum] = []

    def numbers(self, rows: pl.DataFrame) -> Lists:
        """For each row, the numbers of its known values."""
        named = (each.values.alias(str(at)) for at, each in enumerate(self._features))
        values = rows.lazy().select(named).collect()
        if not self._known:
            distinct = (each.unique(maintain_order=True).drop_nulls() for each in values)
            self._known = list(map(pl.Enum, distinct))
        numbers = values.select(self._numbering).to_numpy(order="c")
        is_known = numbers >= 0
        return Lists.of_lengths(is_known.sum(axis=1), numbers[is_known])

    @cached_property
    def _numbering(self) -> list[pl.Expr]:
        """For each feature, the number of its value, or -1."""
        firsts = accumulate((len(known.categories) for known in self._known), initial=0)
        places = (pl.nth(at).cast(known, strict=False) for at, known in enumerate(self._known))
        return [
            (place.to_physical().cast(pl.Int32) + first).fill_null(-1)
            for place, first in zip(places, firsts, strict=False)
        ]

    @property
    def variances(self) -> Floats:
        sizes = [len(known.categories) for known in self._known]
        return np.repeat([float(feature.variance) for feature in self._features], sizes)

    def listed(self) -> pl.DataFrame:
        """The `feature` and `value` of each number, and whether that value is `packed`."""
        return pl.concat(
            known.categories.to_frame("value").with_columns(
                feature=pl.lit(feature.name), packed=feature.packed
            )
            for feature, known in zip(self._features, self._known, strict=True)
        )
