"""Ruling out, for a block of queries at once, nearly all vectors that are not among the nearest.

This works in single precision, with one query in each lane. It errs only by keeping too much.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexdb.learners.kernels import kernel
from lexdb.learners.mbl.lanes import (
    LANES,
    first_lane,
    if_less,
    less,
    load,
    plus,
    spread,
    store,
    times,
)
from lexdb.learners.mbl.weights import Integers

Lanes = NDArray[np.float32]
Numbers = NDArray[np.uint32]

ROUNDING = 2.0**-22  # bounds the relative error that each feature adds to two distances
TINY = 1e-14


@kernel
def new_lanes(rows: int) -> Lanes:
    """A matrix whose rows start on cache lines, which doubles the speed of reading them."""
    flat = np.empty((rows + 1) * LANES, np.float32)
    skip = -np.int64(flat.ctypes.data // 4) % LANES
    return flat[skip : skip + rows * LANES].reshape(rows, LANES)


@kernel
def _beyond(distance: Any, features: int) -> Any:
    """A distance that is greater, whatever the rounding."""
    return plus(times(distance, spread(1 + features * ROUNDING)), spread(TINY))


@kernel
def _tighten(limit: Any, distances: Lanes, count: int, nearest: Lanes, features: int) -> Any:
    """Lower `limit` to just beyond the last of the `nearest` distinct ones of some distances."""
    infinity, shells = spread(np.inf), len(nearest)
    for shell in range(shells):
        store(nearest, shell, infinity)
    for at in range(count):
        moving = load(distances, at)
        if less(_beyond(_beyond(moving, features), features), limit):
            for shell in range(shells):
                held = load(nearest, shell)
                low, high = if_less(held, moving, held, moving), if_less(held, moving, moving, held)
                store(nearest, shell, low)
                moving = if_less(_beyond(low, features), high, high, infinity)
            last = _beyond(load(nearest, shells - 1), features)
            limit = if_less(last, limit, last, limit)
    return limit


@kernel
def sift(
    vectors: Numbers,
    runs: Integers,
    shared: int,
    start: int,
    table: Lanes,
    shells: int,
    distances: Lanes,
    found: Numbers,
) -> Integers:
    """List in each row of `found` the vectors that may be in that lane's nearest shells.

    `table` has each value's part of the distance. The vectors of a run share their first values,
    so one sum can rule them all out; the search begins at run `start`, which should be close.
    Returns how many each lane has.
    """
    features, groups = vectors.shape[1], 2 * shells + 24
    nearest, minima, kept = new_lanes(shells), new_lanes(groups), found[LANES]
    limit, count, group, review = spread(np.inf), 0, 0, 4 * groups
    for at in range(groups):
        store(minima, at, limit)
    for step in range(len(runs) - 1):
        run = start + step - (len(runs) - 1) * (start + step >= len(runs) - 1)
        head = spread(0)
        for feature in range(shared):
            head = plus(head, load(table, vectors[runs[run], feature]))
        if not less(head, limit):
            continue
        for vector in range(np.uint64(runs[run]), np.uint64(runs[run + 1])):
            distance = head
            for feature in range(np.uint64(shared), np.uint64(features)):
                distance = plus(distance, load(table, vectors[vector, feature]))
            store(distances, count, distance)
            kept[count] = vector
            count += less(distance, limit) != 0
            # The least distances of a few groups give nearly as good a limit as all of them.
            least = load(minima, group)
            store(minima, group, if_less(distance, least, distance, least))
            group = group + 1 if group + 1 < groups else 0
        if count >= review:
            limit, review = _tighten(limit, minima, groups, nearest, features), 4 * count
    limit = _tighten(limit, minima, groups, nearest, features)
    lengths = np.zeros(LANES, np.int64)
    if not _deal(distances, count, limit, 2 * groups, found, lengths):
        # So many distances are equal that the groups hid most of the shells.
        limit = _tighten(limit, distances, count, nearest, features)
        _deal(distances, count, limit, count + 1, found, lengths)
    return lengths


@kernel
def _deal(
    distances: Lanes, count: int, limit: Any, most: int, found: Numbers, lengths: Integers
) -> bool:
    """Give each lane the kept vectors within its limit, unless that is over `most` on average."""
    lengths.fill(0)
    room = most * LANES
    for at in range(count):
        lanes = less(load(distances, at), limit)
        while lanes:
            lane = first_lane(lanes)
            found[lane, lengths[lane]] = found[LANES, at]
            lengths[lane] += 1
            lanes &= lanes - 1
            room -= 1
        if room < 0:
            return False
    return True
