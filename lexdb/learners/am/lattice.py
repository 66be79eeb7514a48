"""The lattice of supracontexts, for several words at once.

A subcontext is a number with a bit for each feature in which its exemplars differ from the word. A
supracontext has a bit for each feature that it disregards, so it holds the subcontexts whose bits
are among its own. Each array here has a row for each such number, and a column for each word.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.signedinteger]
Weights = NDArray[np.float64]


class Subcontexts(NamedTuple):
    """How many exemplars each has, and the lowest and the highest number among their labels."""

    sizes: Integers
    lowest: Integers
    highest: Integers


class Lattice:
    def __init__(self, subcontexts: Subcontexts) -> None:
        self.subcontexts = subcontexts
        self.sizes = _over_subcontexts(np.add, subcontexts.sizes)

    def pointers(self, quadratic: bool) -> Weights:
        """The share of all pointers that goes to one exemplar of each subcontext."""
        sizes, lowest, highest = self.subcontexts
        one_label = _over_subcontexts(np.minimum, lowest) == _over_subcontexts(np.maximum, highest)
        one_subcontext = _over_subcontexts(np.maximum, sizes) == self.sizes
        homogeneous = one_label | one_subcontext
        return self._shares(homogeneous * self.sizes if quadratic else homogeneous)

    def backoff(self) -> Weights:
        """The same, if every supracontext divided one pointer among its exemplars."""
        return self._shares(1 / self.sizes.clip(1))

    def _shares(self, given: NDArray[Any]) -> Weights:
        """Add up what each exemplar is `given` by the supracontexts that hold it."""
        received = given.astype(np.float64)
        for narrower, wider in _neighbours(received):
            narrower += wider
        total = np.einsum("ij,ij->j", received, self.subcontexts.sizes)
        received /= total.clip(1)
        return received


def _over_subcontexts(combine: np.ufunc, values: Integers) -> Integers:
    """For each supracontext, the sum, minimum or maximum of its subcontexts' values."""
    combined = values.copy()
    for narrower, wider in _neighbours(combined):
        combine(wider, narrower, out=wider)
    return combined


def _neighbours(rows: NDArray[Any]) -> list[tuple[NDArray[Any], NDArray[Any]]]:
    """For each feature, views of the rows that lack its bit and of the same rows with that bit."""
    features = len(rows).bit_length() - 1
    halves = [rows.reshape(1 << feature, 2, -1) for feature in range(features)]
    return [(each[:, 0], each[:, 1]) for each in halves]
