"""Impugnment: a rule is worth no more than what it achieves outside any narrower rule."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from lexdb.learners.confidence import MOST_FREEDOM, student
from lexdb.learners.mgl.cells import ByLiterals, cells
from lexdb.learners.mgl.grammar import Grammar, Placed


def upper_limits(
    grammar: Grammar, level: float, ceilings: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Each rule's lowest upper limit outside a rule that it covers, or its ceiling if lower."""
    t, limits = student(level), ceilings.tolist()
    # Few rules without exceptions come so close to 1 that any remainder could lower them.
    safe = min(_upper(scope, scope, t[scope - 1]) for scope in range(2, MOST_FREEDOM + 2))
    exposed = (ceilings > np.where(grammar.hits < grammar.scopes, 0, safe)).tolist()
    rules, counts = grammar.rules, list(zip(grammar.rules.hits, grammar.rules.scopes, strict=True))
    for wanted, numbers in _by_change(grammar, exposed):
        numbers.sort(key=counts.__getitem__, reverse=True)
        lefts, rights = ([side[n] for n in numbers] for side in (rules.lefts, rules.rights))
        for _, _, placed, (rows, left, right) in cells(grammar.sides, wanted, lefts, rights):
            narrower = _Narrower([counts[numbers[row]] for row in reversed(rows)], t)
            for number, (before, after) in enumerate(placed.tails, placed.first):
                if exposed[number] and len(rows) > 1:
                    covered = left[before] & right[after]
                    limits[number] = narrower.lowest(*counts[number], covered, limits[number])
    return np.array(limits)


def _by_change(grammar: Grammar, exposed: list[bool]) -> list[tuple[ByLiterals[Placed], list[int]]]:
    """For each change, where its exposed rules are, and the numbers of all its general rules."""
    changes: dict[int, tuple[ByLiterals[Placed], list[int]]]
    changes = defaultdict(lambda: (defaultdict(dict), []))
    for by_left in grammar.placed.values():
        for left, by_right in by_left.items():
            for right, siblings in by_right.items():
                for placed in siblings:
                    wanted, numbers = changes[placed.change]
                    end = placed.first + len(placed.tails)
                    numbers += range(placed.first, end)
                    if any(exposed[placed.first : end]):
                        wanted[left][right] = placed
    return list(changes.values())


class _Narrower(dict[int, int]):
    """The hits and scope of a cell's rules, by bit, and so in rising order.

    For any number, it holds the subset with fewer exceptions.
    """

    def __init__(self, counts: Sequence[tuple[int, int]], t: list[float]) -> None:
        self._counts, self._t = counts, t
        self._exceptions: NDArray[np.int32] | None = None
        self[0] = 0

    def __missing__(self, count: int) -> int:
        if self._exceptions is None:
            self._exceptions = np.array([scope - hits for hits, scope in self._counts], np.int32)
        fewer = np.packbits(self._exceptions < count, bitorder="little")
        self[count] = subset = int.from_bytes(fewer.tobytes(), "little")
        return subset

    def lowest(self, whole_hits: int, whole_scope: int, covered: int, limit: float) -> float:
        """Lower `limit` by the covered rules, trying only those that could."""
        counts, t, least = self._counts, self._t, self._t[-1]
        exceptions = whole_scope - whole_hits
        while covered:
            narrow_hits, narrow_scope = narrow = counts[covered.bit_length() - 1]
            hits, scope = whole_hits - narrow_hits, whole_scope - narrow_scope
            if hits < 0:  # an internal rule can apply further left than a narrower one, and miss
                covered &= (1 << bisect_left(counts, (whole_hits + 1, 0))) - 1
                continue
            if scope > 1 and scope >= hits:
                limit = min(limit, _upper(hits, scope, t[min(scope - 1, MOST_FREEDOM)]))
            # The untried rules leave at least these hits, so they must leave this many exceptions.
            rise = least * sqrt((1 - limit) * (hits + 0.5))
            needed = int((hits + 0.5 + rise) / limit - hits)
            if needed > exceptions:
                break
            covered &= self[exceptions - needed + 1]
            if scope - hits >= needed:
                covered &= (1 << bisect_left(counts, narrow)) - 1
        return limit


def _upper(hits: int, scope: int, t: float) -> float:
    rate = (hits + 0.5) / (scope + 1)
    return rate + t * sqrt(rate * (1 - rate) / scope)
