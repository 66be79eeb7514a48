"""A lexicon and a test under one encoding and one kind of labels, laid out for the search."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from lexdb.learners.encoder import Feature
from lexdb.learners.mbl.columns import Training, distinct
from lexdb.learners.mbl.sieve import Numbers
from lexdb.learners.mbl.space import Exemplars, Queries, Space
from lexdb.learners.mbl.weights import GAIN_RATIO, Counts, Integers, weigh

RUN_LENGTH = 12  # how many exemplar vectors a run should have on average


def _starts(lengths: Iterable[int]) -> Integers:
    return np.cumsum([0, *lengths])


def _keys(columns: Sequence[Integers], sizes: Sequence[int]) -> Integers:
    """A number for each row that sorts as the row does, given a bound on each column."""
    keys, bound = np.zeros(len(columns[0]), np.int64), 1
    for column, size in zip(columns, sizes, strict=True):
        if bound * size >= 2**63:
            keys, bound = np.unique(keys, return_inverse=True)[1], len(keys)
        keys *= size
        keys += column
        bound *= size
    return keys


class Memory:
    """With `hide`, each test row is asked about without its own lexeme."""

    def __init__(
        self, train: Training, features: list[Feature], test: pl.DataFrame, hide: bool
    ) -> None:
        self.train, self.features = train, features
        # The weightiest features come first, so that vectors that sort together are near.
        self.positions = np.argsort(-weigh(self._counts(False), GAIN_RATIO), kind="stable")
        self.features = [features[at] for at in self.positions]
        self._columns = train.values.with_test(test, self.features)
        self._lexemes = test["lexeme"].fill_null(0).to_numpy().astype(np.int64) * hide
        entries, classes = len(train.entry_label), len(train.labels)
        labels = np.concatenate([train.entry_label, np.zeros(len(test), np.int32)])
        keys = _keys([*self._columns, labels], [*self._sizes, classes])
        self._type_entry, self._of_type, self.entry_type = distinct(keys[:entries])
        self._keys = keys // classes
        self._first_type = np.flatnonzero(
            np.diff(self._keys[self._type_entry], prepend=-1, append=-1)
        )
        asked = [distinct(self._keys[entries:])[2], self._lexemes]
        self._query_row, _, self.row_query = distinct(_keys(asked, [len(test), 2**31]))

    @property
    def _sizes(self) -> list[int]:
        return [len(self.train.values.column(feature).texts) + 1 for feature in self.features]

    def space(self, merging: bool) -> Space:
        """All that a search needs. Under `merging`, each type is one exemplar."""
        counts = self._counts(merging)
        vectors, runs, shared, asked, asked_runs, matches = self._layout
        # TiMBL adds features by falling gain ratio per value, whatever the weighting.
        ratios = weigh(counts, GAIN_RATIO) / (np.array(self._sizes) - 1)
        exemplars = Exemplars(
            vectors,
            runs,
            shared,
            self._first_type,
            self.train.entry_label[self._type_entry].astype(np.int64),
            np.ones_like(self._of_type) if merging else self._of_type.copy(),
            np.lexsort((self.positions, -ratios)),
        )
        return Space(exemplars, counts, Queries(asked, asked_runs, matches, *self._hidden(merging)))

    def _counts(self, merging: bool) -> Counts:
        cells, first_value = list(map(self.train.cells, self.features)), _starts(self._sizes)
        lengths = [len(each.size) for each in cells]
        value = np.concatenate([each.value for each in cells]) + first_value[:-1].repeat(lengths)
        label = np.concatenate([each.label for each in cells])
        of_cell = np.concatenate(
            [np.bincount(c.of_entry.take(self._type_entry)) if merging else c.size for c in cells]
        )
        of_value = np.bincount(value, of_cell, first_value[-1]).astype(np.int64)
        of_label = np.bincount(label, of_cell).astype(np.int64) // len(cells)
        return Counts(first_value, _starts(lengths), value, label, of_cell, of_value, of_label)

    @cached_property
    def _layout(self) -> tuple[Numbers, Integers, int, Numbers, Integers, Integers]:
        """The first three fields of `Exemplars` and of `Queries`, which merging leaves alone."""
        entries = self._type_entry[self._first_type[:-1]]
        rows = self._query_row + len(self.entry_type)
        both = np.concatenate([entries, rows])
        columns = np.array([column.take(both) for column in self._columns])
        columns += _starts(self._sizes[:-1]).astype(np.int32)[:, None]
        begins, shared = np.zeros(len(entries) - 1, bool), 0
        for column in columns[:, : len(entries)]:
            finer = begins | (column[1:] != column[:-1])
            if np.count_nonzero(finer) * RUN_LENGTH > len(entries):
                break
            begins, shared = finer, shared + 1
        runs = np.flatnonzero(np.r_[True, begins, True])
        vectors, asked = np.split(np.ascontiguousarray(columns.T, np.uint32), [len(entries)])
        place = np.searchsorted(self._keys[entries[:-1]], self._keys[rows])
        match = np.where(self._keys[entries[place]] == self._keys[rows], place, -1)
        return vectors, runs, shared, asked, np.searchsorted(runs, place, "right") - 1, match

    def _hidden(self, merging: bool) -> tuple[Integers, Integers]:
        lexemes = self._lexemes[self._query_row]
        if not lexemes.any():
            return np.zeros(len(lexemes) + 1, np.int64), np.zeros((0, 0), np.int64)
        entries = self.train.lexicon.entries.select(
            pl.col("lexeme").cast(pl.Int64),
            type=self.entry_type,
            size=self._of_type[self.entry_type],
        )
        if merging:  # a merged exemplar stays for as long as another lexeme has it
            alone = pl.len().over("lexeme", "type") == pl.col("size")
            entries = entries.filter(alone).unique(maintain_order=True)
        asked = pl.DataFrame({"lexeme": lexemes}).with_row_index("query")
        hidden = asked.join(entries, "lexeme", maintain_order="left")
        types, cells = hidden["type"].to_numpy(), list(map(self.train.cells, self.features))
        rows = np.column_stack([types, *(each.of_entry[self._type_entry[types]] for each in cells)])
        rows[:, 1:] += _starts(len(each.size) for each in cells[:-1])
        return np.searchsorted(hidden["query"].to_numpy(), np.arange(len(lexemes) + 1)), rows
