"""Impugnment: a rule is worth no more than what it achieves outside any narrower rule."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from lexdb.learners.confidence import MOST_FREEDOM, student
from lexdb.learners.mgl.cells import ByLiterals, cells
from lexdb.learners.mgl.grammar import Grammar, Placed, Rule


def upper_limits(grammar: Grammar, level: float) -> NDArray[np.float64]:
    """Each rule's lowest upper limit outside a rule that it covers, or else its smoothed rate."""
    limits = ((grammar.hits + 0.5) / (grammar.scopes + 1)).tolist()
    for wanted, rules in _by_change(grammar):
        rules.sort(key=lambda rule: (-rule.hits, rule.scope))
        lefts, rights = [rule.left for rule in rules], [rule.right for rule in rules]
        for _, _, placed, cell in cells(grammar.sides, wanted, lefts, rights):
            if len(cell.rows) == 1:
                continue
            narrower = _Narrower([rules[row] for row in cell.rows], student(level))
            for number, (left, right) in enumerate(placed.tails, placed.first):
                covered = cell.left[left] & cell.right[right]
                limits[number] = narrower.lowest(grammar.rules[number], covered, limits[number])
    return np.array(limits)


def _by_change(grammar: Grammar) -> list[tuple[ByLiterals[Placed], list[Rule]]]:
    changes: dict[int, tuple[ByLiterals[Placed], list[Rule]]]
    changes = defaultdict(lambda: (defaultdict(dict), []))
    for by_left in grammar.placed.values():
        for left, by_right in by_left.items():
            for right, siblings in by_right.items():
                for placed in siblings:
                    wanted, rules = changes[placed.change]
                    wanted[left][right] = placed
                    rules += grammar.rules[placed.first : placed.first + len(placed.tails)]
    return list(changes.values())


class _Narrower(dict[int, int]):
    """A cell's rules, most hits first. For any number, it holds those with fewer exceptions."""

    def __init__(self, rules: Sequence[Rule], t: list[float]) -> None:
        self._rules, self._t = rules, t
        self._exceptions: NDArray[np.int32] | None = None
        self[0] = 0

    def __missing__(self, count: int) -> int:
        if self._exceptions is None:
            self._exceptions = np.array([r.scope - r.hits for r in reversed(self._rules)], np.int32)
        fewer = np.packbits(self._exceptions < count, bitorder="little")
        self[count] = subset = int.from_bytes(fewer.tobytes(), "little")
        return subset

    def lowest(self, rule: Rule, covered: int, limit: float) -> float:
        """Lower `limit` by the covered rules, trying only those that no other one outdoes.

        With t at its least, a limit below 1 rises with the hits left over and falls with the
        exceptions left over. That bounds what the untried rules can do.
        """
        rules, t, least = self._rules, self._t, self._t[-1]
        exceptions = rule.scope - rule.hits
        while covered:
            top = covered.bit_length()
            covered ^= 1 << top - 1
            narrow = rules[-top]
            hits, scope = rule.hits - narrow.hits, rule.scope - narrow.scope
            # An internal rule can apply further left than a narrower one, and so lose its hits.
            if not scope or not 0 <= hits <= scope:
                continue
            if _upper(hits, hits + exceptions, least) >= limit:
                break
            if scope > 1:
                limit = min(limit, _upper(hits, scope, t[min(scope - 1, MOST_FREEDOM)]))
            if _upper(hits, scope, least) >= limit:
                covered &= self[narrow.scope - narrow.hits]
        return limit


def _upper(hits: int, scope: int, t: float) -> float:
    rate = (hits + 0.5) / (scope + 1)
    return rate + t * sqrt(rate * (1 - rate) / scope)
