"""Statistics for many configs at once: each row of an array is one config.

scipy.stats takes seconds to import, so it is the oracle of the tests and not used here.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]

Z = NormalDist().inv_cdf(0.975)  # every interval is a 95% one
RESAMPLES = 2000
NOISE = 1e-12  # scores have single precision: a smaller relative variance is rounding


def ratio(above: ArrayLike, below: ArrayLike) -> Floats:
    """A quotient that is NaN, without a warning, where nothing was counted."""
    return np.divide(above, np.where(np.greater(below, 0), below, np.nan))


def wilson(right: ArrayLike, total: ArrayLike) -> tuple[Floats, Floats]:
    """The interval of a proportion."""
    share, shrink = ratio(right, total), ratio(Z**2, total)
    margin = np.sqrt(share * (1 - share) * shrink + shrink**2 / 4)
    low, high = ((share + shrink / 2 + side) / (1 + shrink) for side in (-margin, margin))
    return np.clip(low, 0, share), np.clip(high, share, 1)


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p of so uneven a split. On two models' errors, this is McNemar's test."""
    from scipy.special import bdtr

    return min(2 * float(bdtr(min(wins, losses), wins + losses, 0.5)), 1)


def holm(ps: Sequence[float]) -> Floats:
    """The p values of one family of tests, corrected for their number."""
    order = np.argsort(ps)
    corrected = np.empty(len(ps))
    corrected[order] = np.maximum.accumulate(np.take(ps, order) * np.arange(len(ps), 0, -1))
    return np.minimum(corrected, 1)


def resamples(items: int, seed: int, count: int = RESAMPLES) -> Floats:
    """How often each item is drawn in each bootstrap sample."""
    drawn = np.random.RandomState(seed).randint(items, size=(count, items))
    cells = drawn + items * np.arange(count)[:, None]
    return np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape) * 1.0


def jackknife(values: Floats) -> tuple[float, float, float, float]:
    """A figure with its interval and its p against 0, from it and its value without each item.

    With few items and scores that are mostly 0, a bootstrap's interval is too narrow.
    """
    from scipy.special import stdtr, stdtrit

    value, df = float(values[0]), len(values) - 2
    error = max(float(np.nanstd(values[1:]) * np.sqrt(df)), 1e-300)  # equal models have none
    margin = float(stdtrit(df, 0.975)) * error
    p = 2 * float(stdtr(df, -abs(value) / error)) if abs(value) > 1e-6 else 1
    return value, round(value - margin, 12) + 0, round(value + margin, 12), p


def ranks(values: Floats) -> Floats:
    """Ranks within each row, from 1. Ties share their mean rank, and NaN stays NaN."""
    order = np.argsort(np.where(np.isnan(values), np.inf, values), axis=1)
    ordered = np.take_along_axis(values, order, 1)
    new = np.ones(values.shape, bool)
    new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(new)
    lengths = np.diff(starts, append=new.size)
    means = (starts % values.shape[1] + (lengths + 1) / 2).astype(np.float32)
    ranked = np.empty(values.shape, np.float32)
    np.put_along_axis(ranked, order, means.repeat(lengths).reshape(values.shape), 1)
    return np.where(np.isnan(values), np.nan, ranked)


def _centred(values: Floats, present: NDArray[np.bool_]) -> tuple[Floats, Floats, Floats]:
    """Each row's deviations, mean and sum of squares, which is 0 for a constant row."""
    deviations, count = np.where(present, values, 0).astype(float), present.sum(axis=1)
    mean = ratio(deviations.sum(axis=1), count)
    deviations -= mean[:, None]
    deviations *= present
    squares = np.vecdot(deviations, deviations)
    return deviations, mean, squares * (squares > NOISE * count * mean**2)


def regression(x: Floats, y: Floats) -> dict[str, Floats]:
    """Pearson's r and the line of y on x, over the places where neither is NaN."""
    present = ~(np.isnan(x) | np.isnan(y))
    (dx, mean_x, xx), (dy, mean_y, yy) = _centred(x, present), _centred(y, present)
    n, xy = present.sum(axis=1), np.vecdot(dx, dy)
    # Two points always lie on a line.
    r = np.where(n > 2, ratio(xy, np.sqrt(xx * yy)).clip(-1, 1), np.nan)
    slope = np.where(np.isnan(r), np.nan, ratio(xy, xx))
    error = np.sqrt(ratio((1 - r**2) * yy, xx * (n - 2)))
    return {"n": n, "r": r, "slope": slope, "error": error, "intercept": mean_y - slope * mean_x}


def correlations(x: Floats, y: Floats) -> dict[str, Floats]:
    """How y goes with each row of x, with intervals. A place where x is NaN is left out."""
    from scipy.special import stdtr, stdtrit

    line = regression(x, y[None])
    n, r, slope = line["n"], line["r"], line["slope"]
    absent = np.isnan(x)
    rho = regression(ranks(x), ranks(np.where(absent, np.nan, y) if absent.any() else y[None]))["r"]
    rho[np.isnan(r)] = np.nan
    sizes, size = np.unique(n, return_inverse=True)
    margin = stdtrit(sizes - 2, 0.975)[size] * line["error"]
    with np.errstate(divide="ignore"):
        t = np.abs(slope) / line["error"]
    return {
        **_fisher("r", r, ratio(1, n - 3)),
        "p": 2 * stdtr(n - 2, -t),
        **_fisher("rho", rho, ratio(1 + rho**2 / 2, n - 3)),  # Bonett and Wright's variance
        "slope": slope,
        "slope_low": slope - margin,
        "slope_high": slope + margin,
        "intercept": line["intercept"],
        "r_squared": r**2,
    }


def _fisher(name: str, r: Floats, variance: Floats) -> dict[str, Floats]:
    with np.errstate(divide="ignore"):
        z, margin = np.arctanh(r), Z * np.sqrt(variance)
    return {name: r, f"{name}_low": np.tanh(z - margin), f"{name}_high": np.tanh(z + margin)}


def weighted_r(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Pearson's r of y with each row of x, under each row of weights. A constant has r = 0."""
    shares, x = ratio(weights, weights.sum(axis=1, keepdims=True)).T, x.astype(float)
    mean_x, mean_y = x @ shares, y @ shares
    xx, yy = x**2 @ shares - mean_x**2, y**2 @ shares - mean_y**2
    xy = x * y @ shares - mean_x * mean_y
    varies = (xx > NOISE * mean_x**2) & (yy > NOISE * mean_y**2)
    return np.where(varies, xy / np.sqrt(np.where(varies, xx * yy, 1)), 0).clip(-1, 1)
