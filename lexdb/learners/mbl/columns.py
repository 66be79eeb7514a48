"""Values and labels as numbers, one column at a time, so that all encodings share the work."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from lexdb.learners.encoder import Column, Feature, encoder, labels
from lexdb.learners.mbl.weights import Integers
from lexdb.lexicon import Lexicon


class Cells(NamedTuple):
    """The pairs of a feature's value and a label that occur, by label and then value."""

    of_entry: Integers
    value: Integers
    label: Integers
    size: Integers


def distinct(keys: Integers) -> tuple[Integers, Integers, Integers]:
    """For each distinct key in order, a row that has it and how many do; and each row's number."""
    if keys.max(initial=0) < 4 * len(keys):  # counting is quicker than sorting
        counts = np.bincount(keys)
        numbers, counts = (np.cumsum(counts > 0) - 1).take(keys), counts[counts > 0]
    else:
        _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    rows = np.empty(len(counts), np.int64)
    rows[numbers] = np.arange(len(keys))
    return rows, counts, numbers


class Values:
    """A lexicon's features, and those of the rows that it was last tested on."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._columns: dict[Feature, Column] = {}
        self._test = encoder(lexicon, pl.DataFrame()), dict[Feature, Integers]()

    def column(self, feature: Feature) -> Column:
        if feature not in self._columns:
            self._columns[feature] = Column(encoder(self.lexicon).values(feature))
        return self._columns[feature]

    def with_test(self, rows: pl.DataFrame, features: list[Feature]) -> list[Integers]:
        """For each feature, the values of the lexicon's entries and then those of `rows`."""
        words, known = self._test
        if words.entries is not rows and not words.entries.equals(rows):
            words, known = self._test = encoder(self.lexicon, rows), {}
        for feature in set(features) - known.keys():
            column = self.column(feature)
            known[feature] = np.concatenate([column.numbers, column.number(words.values(feature))])
        return [known[feature] for feature in features]


class Training:
    """A lexicon under one kind of labels."""

    def __init__(self, lexicon: Lexicon, kind: str) -> None:
        self.lexicon, self.values = lexicon, _values(lexicon)
        self.yields_forms = kind == "transformation"
        column = Column(labels(lexicon, {"labels": kind}))
        self.labels, self.entry_label = column.texts, column.numbers
        self._cells: dict[Feature, Cells] = {}

    @cached_property
    def label_texts(self) -> pl.Series:
        """The labels as users see them."""
        if not self.yields_forms:
            return self.labels
        return pl.select(self.lexicon.inventory.unpacked(pl.lit(self.labels))).to_series()

    def cells(self, feature: Feature) -> Cells:
        if feature not in self._cells:
            column, label = self.values.column(feature), self.entry_label.astype(np.int64)
            entries, counts, cells = distinct(label * len(column.texts) + column.numbers)
            found = Cells(cells.astype(np.int32), column.numbers[entries], label[entries], counts)
            self._cells[feature] = found
        return self._cells[feature]


_values = lru_cache(maxsize=2)(Values)
training = lru_cache(maxsize=4)(Training)
