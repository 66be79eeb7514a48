"""The words that an analogical model remembers, and the subcontexts that they fall into."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexdb.learners.am.lattice import Lattice, Subcontexts, Weights

IGNORED = -1  # a word's value that matches any other
NO_LEXEME = 0
CELLS = 1 << 18  # of the largest array for one block of words, which then stays in the cache


class Sorting(NamedTuple):
    """The exemplars, sorted into the subcontexts of some words."""

    cells: NDArray[np.intp]
    """Words by exemplars: the place of the exemplar's subcontext in a flattened lattice."""
    counts: NDArray[np.float64]
    """The entries that each exemplar stands for, less those that are hidden from the word."""
    lattice: Lattice
    examples: NDArray[np.signedinteger]
    """An exemplar in each subcontext."""


class ExemplarTable:
    """Numbered features and labels. Entries that are equal in all of them are one exemplar."""

    def __init__(
        self, values: NDArray[np.int32], labels: NDArray[np.int32], lexemes: NDArray[np.int32]
    ) -> None:
        order = np.lexsort((*values.T, labels))
        rows = np.column_stack([labels, values])[order]
        is_first = np.append(True, (rows[1:] != rows[:-1]).any(1))
        self.entries = order[is_first]
        """One entry of each exemplar, in the order of their labels."""
        self.of_entry = np.empty(len(order), np.intp)
        self.of_entry[order] = is_first.cumsum() - 1
        self.values = values[self.entries].T.astype(np.min_scalar_type(-values.max() - 2), "C")
        self.labels, self.lexemes = labels[self.entries], lexemes
        self.counts = np.bincount(self.of_entry).astype(np.float64)
        self._small = np.min_scalar_type(-len(labels) - 1)  # holds any count, and is quicker
        self.subcontexts = 1 << len(self.values)
        self.words_at_once = max(1, CELLS // max(self.subcontexts, len(self.entries)))

    def sort(self, contexts: NDArray[np.int32], hidden: NDArray[np.int32]) -> Sorting:
        """Sort the exemplars into subcontexts for each word, without its `hidden` lexeme."""
        words, size = len(contexts), self.subcontexts * len(contexts)
        cells = self.differences(contexts).astype(np.intp)
        cells *= words
        cells += np.arange(words)[:, None]
        counts = np.tile(self.counts, (words, 1))
        for word in np.flatnonzero(hidden != NO_LEXEME):
            own = self.of_entry[self.lexemes == hidden[word]]
            np.subtract.at(counts[word], own, 1)
            cells[word, own[counts[word, own] == 0]] = size  # a spare cell, outside the lattice

        # Exemplars are in the order of their labels, and the last to be written to a cell stays.
        first, last = np.full((2, size + 1), len(self.labels), self._small)
        numbers = np.tile(np.arange(len(self.labels), dtype=self._small), words)
        first[cells.ravel()[::-1]] = numbers[::-1]
        last[cells.ravel()] = numbers
        flat = (
            np.bincount(cells.ravel(), counts.ravel(), size + 1).astype(self._small),
            np.append(self.labels, self.labels[-1] + 1).astype(self._small).take(first),
            np.append(self.labels, -1).astype(self._small).take(last),
        )
        subcontexts = Subcontexts(*(each[:size].reshape(-1, words) for each in flat))
        return Sorting(cells, counts, Lattice(subcontexts), first[:size].reshape(-1, words))

    def differences(self, contexts: NDArray[np.int32]) -> NDArray[np.unsignedinteger]:
        """Words by exemplars: a bit for each feature that differs, the first feature's highest."""
        bits = np.zeros((len(contexts), len(self.labels)), np.min_scalar_type(self.subcontexts))
        for theirs, own in zip(self.values, contexts.T.astype(self.values.dtype), strict=True):
            differs = theirs != own[:, None]
            differs[own == IGNORED] = False
            bits += bits
            bits += differs
        return bits

    def by_label(self, sorting: Sorting, weights: Weights) -> Weights:
        """Words by labels: the sum of their exemplars' weights, given those of the subcontexts."""
        each = weights.take(sorting.cells, mode="clip")
        each *= sorting.counts
        starts = np.flatnonzero(np.diff(self.labels, prepend=-1))
        return np.add.reduceat(each, starts, axis=1)
