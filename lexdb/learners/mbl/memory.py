"""A lexicon and a test under one encoding and one kind of labels, laid out for the search."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from lexdb.learners.encoder import Feature, encoder, labels
from lexdb.learners.mbl.search import Exemplars, Queries
from lexdb.learners.mbl.weights import GAIN_RATIO, Counts, Integers, weigh
from lexdb.lexicon import Lexicon

RUN_LENGTH = 12  # how many exemplar vectors a run should have on average


class Column(NamedTuple):
    """A feature's values, with the cells of its counts."""

    values: pl.Series
    """In order of first appearance. The next number stands for any other value."""
    entry_value: Integers
    entry_cell: Integers
    cell_value: Integers
    cell_label: Integers
    of_cell: Integers


def _numbered(texts: pl.Series, known: pl.Series) -> Integers:
    numbers = texts.cast(pl.Enum(known), strict=False).to_physical().cast(pl.Int64)
    return numbers.fill_null(len(known)).to_numpy()


def _starts(lengths: Iterable[int]) -> Integers:
    return np.cumsum([0, *lengths])


def _ranks(columns: Sequence[Integers], sizes: Sequence[int]) -> Integers:
    """A number for each row, in the rows' sorted order and equal for equal rows."""
    keys, bound = np.zeros(len(columns[0]), np.int64), 1
    for column, size in zip(columns, sizes, strict=True):
        if bound * size >= 2**63:
            keys, bound = np.unique(keys, return_inverse=True)[1], len(keys)
        keys *= size
        keys += column
        bound *= size
    return np.unique(keys, return_inverse=True)[1]


def _distinct(keys: Integers) -> tuple[Integers, Integers, Integers]:
    """For each distinct key in order, a row that has it and how many do; and each row's number."""
    _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    rows = np.empty(len(counts), np.int64)
    rows[numbers] = np.arange(len(keys))
    return rows, counts, numbers


class Training:
    """A lexicon's labels and columns as numbers, shared by all encodings."""

    def __init__(self, lexicon: Lexicon, kind: str) -> None:
        self.lexicon, self.kind = lexicon, kind
        texts = labels(lexicon, {"labels": kind})
        self.labels = texts.unique(maintain_order=True)
        self.entry_label = _numbered(texts, self.labels)
        self.column = cache(self._column)

    @cached_property
    def label_texts(self) -> pl.Series:
        """The labels as users see them."""
        if self.kind == "categorical":
            return self.labels
        return pl.select(self.lexicon.inventory.unpacked(pl.lit(self.labels))).to_series()

    def _column(self, feature: Feature) -> Column:
        texts = encoder(self.lexicon).values(feature)
        values = texts.unique(maintain_order=True)
        numbers = _numbered(texts, values)
        entries, counts, cells = _distinct(self.entry_label * len(values) + numbers)
        return Column(values, numbers, cells, numbers[entries], self.entry_label[entries], counts)


training = lru_cache(maxsize=4)(Training)


class Testing:
    """Test rows as numbers. With `hide`, each is asked about without its own lexeme."""

    def __init__(self, train: Training, rows: pl.DataFrame, hide: bool) -> None:
        self.train, self._encoder = train, encoder(train.lexicon, rows)
        self.lexemes = rows["lexeme"].fill_null(0).to_numpy().astype(np.int64) * hide
        self.column = cache(self._column)

    def _column(self, feature: Feature) -> Integers:
        """The values of the training entries, then those of the test rows."""
        known = self.train.column(feature)
        tested = _numbered(self._encoder.values(feature), known.values)
        return np.concatenate([known.entry_value, tested])


class Memory:
    """Features are held by falling gain ratio, so that sorted neighbours are near each other."""

    def __init__(self, test: Testing, features: list[Feature]) -> None:
        self.test, self.train, self.features = test, test.train, features
        ratios = weigh(self.counts(merging=False), GAIN_RATIO)
        self.positions = np.argsort(-ratios, kind="stable")
        self.features = [features[at] for at in self.positions]
        self._columns = [test.column(feature) for feature in self.features]
        self._sizes = [len(self.train.column(feature).values) + 1 for feature in self.features]
        entries = len(self.train.entry_label)
        ranks = _ranks(self._columns, self._sizes)
        self._entry_rank, self._row_rank = ranks[:entries], ranks[entries:]
        self._type_entry, self._of_type, self.entry_type = _distinct(
            self._entry_rank * len(self.train.labels) + self.train.entry_label
        )
        type_rank = self._entry_rank[self._type_entry]
        self._first_type = np.flatnonzero(np.diff(type_rank, prepend=-1, append=-1))
        self._vector_entry = self._type_entry[self._first_type[:-1]]
        self._query_row, _, self.row_query = _distinct(
            self._row_rank * (test.lexemes.max(initial=0) + 1) + test.lexemes
        )

    def counts(self, merging: bool) -> Counts:
        columns = list(map(self.train.column, self.features))
        first_value = _starts(len(column.values) + 1 for column in columns)
        cell_value = np.concatenate(
            [c.cell_value + first for c, first in zip(columns, first_value, strict=False)]
        )
        cell_label = np.concatenate([column.cell_label for column in columns])
        of_cell = np.concatenate(
            [np.bincount(c.entry_cell[self._type_entry]) if merging else c.of_cell for c in columns]
        )
        return Counts(
            first_value,
            _starts(len(column.of_cell) for column in columns),
            cell_value,
            cell_label,
            of_cell,
            np.bincount(cell_value, of_cell, first_value[-1]).astype(np.int64),
            np.bincount(cell_label, of_cell).astype(np.int64) // len(columns),
        )

    def _vectors(self, rows: Integers) -> np.ndarray:
        vectors = np.empty((len(self._columns), len(rows)), np.uint32)
        for at, first in enumerate(_starts(self._sizes[:-1])):
            np.add(self._columns[at][rows], first, vectors[at], casting="unsafe")
        return vectors.T

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, Integers, int]:
        """The exemplars' vectors and runs, and how many values those of a run share."""
        vectors = self._vectors(self._vector_entry)
        begins, shared = np.zeros(len(vectors) - 1, bool), 0
        for column in vectors.T:
            finer = begins | (column[1:] != column[:-1])
            if np.count_nonzero(finer) * RUN_LENGTH > len(vectors):
                break
            begins, shared = finer, shared + 1
        return np.ascontiguousarray(vectors), np.flatnonzero(np.r_[True, begins, True]), shared

    def exemplars(self, merging: bool, counts: Counts) -> Exemplars:
        # TiMBL adds features by falling gain ratio per value, whatever the weighting.
        keys = weigh(counts, GAIN_RATIO) / (np.array(self._sizes) - 1)
        return Exemplars(
            *self._sorted,
            self._first_type,
            self.train.entry_label[self._type_entry],
            np.ones_like(self._of_type) if merging else self._of_type,
            np.lexsort((self.positions, -keys)),
        )

    def queries(self, merging: bool) -> Queries:
        rank, ranks = self._row_rank[self._query_row], self._entry_rank[self._vector_entry]
        place = np.searchsorted(ranks[:-1], rank)
        return Queries(
            np.ascontiguousarray(self._vectors(self._query_row + len(self._entry_rank))),
            np.searchsorted(self._sorted[1], place, "right") - 1,
            np.where(ranks[place] == rank, place, -1),
            *self._hidden(merging),
        )

    def _hidden(self, merging: bool) -> tuple[Integers, Integers]:
        lexemes = self.test.lexemes[self._query_row]
        if not lexemes.any():
            return np.zeros(len(lexemes) + 1, np.int64), np.zeros((0, 0), np.int64)
        entries = self.train.lexicon.entries.select(
            pl.col("lexeme").cast(pl.Int64),
            type=self.entry_type,
            size=self._of_type[self.entry_type],
        )
        if merging:  # a merged exemplar stays for as long as another lexeme has it
            entries = entries.filter(pl.len().over("lexeme", "type") == pl.col("size")).unique()
        asked = pl.DataFrame({"lexeme": lexemes}).with_row_index("query")
        hidden = asked.join(entries, "lexeme", maintain_order="left")
        types, columns = hidden["type"].to_numpy(), list(map(self.train.column, self.features))
        first_cell = _starts(len(column.of_cell) for column in columns)
        cells = [column.entry_cell[self._type_entry[types]] for column in columns]
        rows = np.column_stack([types, *cells]) + np.r_[0, first_cell[:-1]]
        return np.searchsorted(hidden["query"].to_numpy(), np.arange(len(lexemes) + 1)), rows
