"""Impugnment: a rule is worth no more than what it achieves outside any narrower rule."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from lexdb.learners.confidence import MOST_FREEDOM, student
from lexdb.learners.mgl.cells import ByLiterals, cells
from lexdb.learners.mgl.grammar import Grammar, Placed, Rule


def upper_limits(grammar: Grammar, level: float) -> NDArray[np.float64]:
    """Each rule's lowest upper limit outside a rule that it covers, or else its smoothed rate."""
    t = student(level)
    limits = ((grammar.hits + 0.5) / (grammar.scopes + 1)).tolist()
    # Few rules without exceptions come so close to 1 that any remainder could lower them.
    safe = min(_upper(scope, scope, t[scope - 1]) for scope in range(2, MOST_FREEDOM + 2))
    exposed = ((grammar.hits < grammar.scopes) | (np.array(limits) > safe)).tolist()
    for wanted, rules in _by_change(grammar, exposed):
        rules.sort(key=itemgetter(4), reverse=True)
        lefts, rights = [rule[1] for rule in rules], [rule[2] for rule in rules]
        counts = [rule[3:] for rule in rules]
        for _, _, placed, (rows, left, right) in cells(grammar.sides, wanted, lefts, rights):
            narrower = _Narrower([counts[row] for row in rows], t)
            for number, (before, after) in enumerate(placed.tails, placed.first):
                if exposed[number] and len(rows) > 1:
                    covered, (scope, hits) = left[before] & right[after], grammar.rules[number][3:]
                    limits[number] = narrower.lowest(scope, hits, covered, limits[number])
    return np.array(limits)


def _by_change(
    grammar: Grammar, exposed: list[bool]
) -> list[tuple[ByLiterals[Placed], list[Rule]]]:
    """For each change, where its exposed rules are, and all its general rules."""
    changes: dict[int, tuple[ByLiterals[Placed], list[Rule]]]
    changes = defaultdict(lambda: (defaultdict(dict), []))
    for by_left in grammar.placed.values():
        for left, by_right in by_left.items():
            for right, siblings in by_right.items():
                for placed in siblings:
                    wanted, rules = changes[placed.change]
                    numbers = slice(placed.first, placed.first + len(placed.tails))
                    rules += grammar.rules[numbers]
                    if any(exposed[numbers]):
                        wanted[left][right] = placed
    return list(changes.values())


class _Narrower(dict[int, int]):
    """The scope and hits of a cell's rules, most hits first.

    For any number, it holds the subset with fewer exceptions.
    """

    def __init__(self, counts: Sequence[tuple[int, int]], t: list[float]) -> None:
        self._counts, self._t = counts, t
        self._exceptions: NDArray[np.int32] | None = None
        self[0] = 0

    def __missing__(self, count: int) -> int:
        if self._exceptions is None:
            self._exceptions = np.array([n - hits for n, hits in reversed(self._counts)], np.int32)
        fewer = np.packbits(self._exceptions < count, bitorder="little")
        self[count] = subset = int.from_bytes(fewer.tobytes(), "little")
        return subset

    def lowest(self, whole_scope: int, whole_hits: int, covered: int, limit: float) -> float:
        """Lower `limit` by the covered rules, trying only those that no other one outdoes.

        With t at its least, a limit below 1 rises with the hits left over and falls with the
        exceptions left over. That bounds what the untried rules can do.
        """
        counts, t, least = self._counts, self._t, self._t[-1]
        exceptions = whole_scope - whole_hits
        while covered:
            top = covered.bit_length()
            covered ^= 1 << top - 1
            narrow_scope, narrow_hits = counts[-top]
            hits, scope = whole_hits - narrow_hits, whole_scope - narrow_scope
            # An internal rule can apply further left than a narrower one, and so lose its hits.
            if not scope or not 0 <= hits <= scope:
                continue
            if _upper(hits, hits + exceptions, least) >= limit:
                break
            if scope > 1:
                limit = min(limit, _upper(hits, scope, t[min(scope - 1, MOST_FREEDOM)]))
            if _upper(hits, scope, least) >= limit:
                covered &= self[narrow_scope - narrow_hits]
        return limit


def _upper(hits: int, scope: int, t: float) -> float:
    rate = (hits + 0.5) / (scope + 1)
    return rate + t * sqrt(rate * (1 - rate) / scope)
