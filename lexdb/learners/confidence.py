"""Confidence limits of a rule's reliability."""

from bisect import bisect_left
from functools import cache

import numpy as np
from numpy.typing import NDArray

MOST_FREEDOM = 1001  # Student's t hardly moves beyond this many degrees of freedom

# Rounded tables like Albright and Hayes's, as "up to this many degrees of freedom: t".
# fmt: off
TABLES = {
    0.55: {1: 0.158, 2: 0.142, 3: 0.137, 4: 0.134, 5: 0.132, 6: 0.131, 8: 0.13, 11: 0.129,
           17: 0.128, 38: 0.127, MOST_FREEDOM: 0.126},
    0.75: {1: 1.0, 2: 0.82, 3: 0.76, 4: 0.74, 5: 0.73, 6: 0.72, 8: 0.71, 12: 0.7, 21: 0.69,
           100: 0.68, MOST_FREEDOM: 0.67},
    0.9: {1: 3.08, 2: 1.89, 3: 1.64, 4: 1.53, 5: 1.48, 6: 1.44, 7: 1.41, 8: 1.4, 9: 1.38, 10: 1.37,
          12: 1.36, 14: 1.35, 18: 1.34, 21: 1.33, 24: 1.32, 30: 1.31, 75: 1.3, 100: 1.29,
          MOST_FREEDOM: 1.28},
    0.95: {1: 6.314, 2: 2.92, 3: 2.353, 4: 2.132, 5: 2.015, 6: 1.94, 7: 1.89, 8: 1.86, 9: 1.83,
           10: 1.81, 11: 1.79, 12: 1.78, 13: 1.77, 14: 1.76, 15: 1.75, 18: 1.74, 21: 1.73, 24: 1.72,
           27: 1.71, 30: 1.7, 40: 1.69, 50: 1.68, 75: 1.67, 100: 1.66, 1000: 1.65,
           MOST_FREEDOM: 1.64},
}
# fmt: on


@cache
def student(level: float) -> list[float]:
    """One-sided t by degrees of freedom, up to `MOST_FREEDOM`. None is taken as one."""
    freedoms = [1, *range(1, MOST_FREEDOM + 1)]
    if table := TABLES.get(level):
        bounds = list(table)
        return [table[bounds[bisect_left(bounds, freedom)]] for freedom in freedoms]
    from scipy.special import stdtrit

    return list(stdtrit(freedoms, level).tolist())


def lower_limits(
    hits: NDArray[np.number],
    scopes: NDArray[np.number],
    level: float = 0.75,
    trusted_alone: NDArray[np.bool_] | bool = False,
) -> NDArray[np.float64]:
    """Never below 0, which is also the limit of a rule that has met fewer than two words.

    For the rules that are `trusted_alone`, one word is enough.
    """
    rates = (hits + 0.5) / (scopes + 1)
    spreads = np.sqrt(rates * (1 - rates) / np.maximum(scopes, 1))
    t = np.take(student(level), scopes.astype(np.int64) - 1, mode="clip")
    enough = np.where(trusted_alone, scopes >= 1, scopes > 1)
    return np.where(enough, np.maximum(rates - t * spreads, 0), 0)
