"""Finding each query's nearest shells, and reading every k and decay off them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexdb.learners.kernels import kernel
from lexdb.learners.mbl.lanes import LANES
from lexdb.learners.mbl.sieve import Lanes, Numbers, new_lanes, sift
from lexdb.learners.mbl.voting import Polls, vote
from lexdb.learners.mbl.weights import EPSILON, Counts, Floats, Integers, Metric, differences, weigh

REMEMBERED_DIFFERENCES = 1 << 21
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


class Exemplars(NamedTuple):
    """The distinct feature vectors in memory, sorted, and their types: one per label."""

    vectors: Numbers
    runs: Integers
    """Where each run of vectors with the same first `shared` values begins."""
    shared: int
    first_type: Integers
    type_label: Integers
    of_type: Integers
    sum_order: Integers
    """The order in which the features' distances are added."""


class Queries(NamedTuple):
    """Distinct test vectors, sorted, each with the types that leave-one-out hides from it."""

    vectors: Numbers
    run: Integers
    """The run of exemplars at its own place."""
    match: Integers
    """The exemplar vector that equals it, or -1."""
    first_hidden: Integers
    hidden: Integers
    """A row for each hidden exemplar: its type, then its cell for each feature."""


class Space(NamedTuple):
    """What is searched, and for what."""

    exemplars: Exemplars
    counts: Counts
    queries: Queries


class Votes(NamedTuple):
    """Each label that some poll offers for a query is an offer."""

    first_offer: Integers
    labels: Integers
    shares: NDArray[np.float32]
    """Offers by polls."""
    choices: NDArray[np.int32]
    """Queries by polls: which of the query's offers is the prediction, or -1."""


@kernel
def shift(exemplars: Exemplars, counts: Counts, hidden: Integers, step: int) -> None:
    """Take exemplars out of memory and its counts, or put them back."""
    for at in range(len(hidden)):
        exemplars.of_type[hidden[at, 0]] += step
        counts.of_label[exemplars.type_label[hidden[at, 0]]] += step
        for feature in range(1, hidden.shape[1]):
            counts.of_cell[hidden[at, feature]] += step
            counts.of_value[counts.cell_value[hidden[at, feature]]] += step


@kernel
def _measure(
    exemplars: Exemplars,
    counts: Counts,
    queries: Queries,
    block: range,
    metric: Metric,
    weights: Floats,
    pool: Floats,
    known: Integers,
    origins: Numbers,
    table: Lanes,
) -> None:
    """Find the weighted distances from each value of a block's queries to all other values.

    They are kept in `pool`: `known` says where for each value, and last how much is in use.
    For a lane and feature, the distance to a value is `pool[origin + value]`, and in `table`.
    """
    size, hides = len(counts.of_value), len(queries.hidden) > 0
    if hides or known[size] + LANES * size > len(pool):
        known.fill(0)
    used = max(known[size], size)
    for lane in range(LANES):
        query = min(block.start + lane, block.stop - 1)
        hidden = queries.hidden[queries.first_hidden[query] : queries.first_hidden[query + 1]]
        if hides and lane < len(block):
            shift(exemplars, counts, hidden, -1)
            weights = weigh(counts, metric.weighting)
            known.fill(0)
        for feature in range(len(weights)):
            value = np.int64(queries.vectors[query, feature])
            if not known[value]:
                known[value] = used
                for difference in differences(counts, feature, value, metric):
                    pool[used] = difference * weights[feature]
                    used += 1
            origins[lane, feature] = known[value] - counts.first_value[feature]
        if hides and lane < len(block):
            shift(exemplars, counts, hidden, 1)
    known[size] = used
    for feature in range(len(weights)):
        for value in range(counts.first_value[feature], counts.first_value[feature + 1]):
            for lane in range(LANES):
                table[np.uint64(value), lane] = pool[origins[lane, feature] + np.uint64(value)]


@kernel
def _shells(distances: Floats, nearest: Floats) -> tuple[Integers, int]:
    """Each distance's shell, and how many of the `nearest` shells there are, which it fills in."""
    bits = 2
    while 1 << bits < 2 * len(distances):
        bits += 1
    # Distinct distances are few. Hashing finds them, and counting ranks them without a branch.
    slots, members = np.zeros(1 << bits, np.int32), np.empty(len(distances), np.int64)
    distinct, size = np.full(len(distances) + LANES, np.inf), 0
    for at, pattern in enumerate(distances.view(np.uint64)):
        slot = np.int64(pattern * SCRAMBLE >> np.uint64(64 - bits))
        while slots[slot] and distinct[slots[slot] - 1] != distances[at]:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            distinct[size], slots[slot], size = distances[at], size + 1, size + 1
        members[at] = slots[slot] - 1
    by_rank, shell_of = np.empty(size, np.int64), np.empty(size, np.int64)
    for at in range(size):
        rank = 0
        for other in range(-(-size // LANES) * LANES):
            rank += distinct[other] < distinct[at]
        by_rank[rank] = at
    nearest.fill(np.inf)
    shells, begun = 0, -np.inf
    for at in by_rank:
        if distinct[at] - begun >= EPSILON:
            begun, shells = distinct[at], shells + 1
            if shells <= len(nearest):
                nearest[shells - 1] = begun
        shell_of[at] = shells - 1
    for at in range(len(members)):
        members[at] = shell_of[members[at]]
    return members, min(shells, len(nearest))


@kernel
def _present(exemplars: Exemplars, found: Numbers) -> Numbers:
    """The found vectors of which some exemplar is not hidden."""
    size = 0
    for vector in found:
        count = 0
        for type_ in range(exemplars.first_type[vector], exemplars.first_type[vector + 1]):
            count += exemplars.of_type[type_]
        found[size], size = vector, size + (count > 0)
    return found[:size]


@kernel
def _tally(
    exemplars: Exemplars,
    found: Numbers,
    match: int,
    pool: Floats,
    origins: Numbers,
    tally: Floats,
    nearest: Floats,
    labels: Integers,
) -> tuple[int, int]:
    """Count the exemplars of the nearest shells by label, from exact distances to `found`.

    Fills in the shells' distances and the labels met, and returns how many there are of each.
    """
    vectors, first_type, distances = exemplars.vectors, exemplars.first_type, np.empty(len(found))
    for at in range(len(found)):
        distance = 0.0
        for feature in exemplars.sum_order:
            distance += pool[origins[np.uint64(feature)] + vectors[found[at], np.uint64(feature)]]
        distances[at] = distance
    members, shells = _shells(distances, nearest)
    columns, met, alone, matched = np.zeros(len(labels), np.int64), 0, len(nearest), False
    for at in range(len(found)):
        if members[at] >= shells:
            continue
        for type_ in range(np.uint64(first_type[found[at]]), np.uint64(first_type[found[at] + 1])):
            label, count = exemplars.type_label[type_], exemplars.of_type[type_]
            if not count:
                continue
            if not columns[label]:
                for row in range(len(tally)):
                    tally[row, met] = 0
                labels[met], columns[label], met = label, met + 1, met + 1
            tally[members[at], columns[label] - 1] += count
            if found[at] == match:
                tally[alone, columns[label] - 1], matched = count, True
    for column in range(0 if matched else met):
        tally[alone, column] = tally[0, column]
    return shells, met


@kernel
def search(
    exemplars: Exemplars,
    counts: Counts,
    queries: Queries,
    metric: Metric,
    polls: Polls,
    start: int,
    votes: Votes,
) -> int:
    """Fill `votes` for the queries from `start` on while it has room, and say how many that was.

    The counts change meanwhile if queries hide exemplars.
    """
    size, features = exemplars.vectors.shape
    values, classes, wanted = len(counts.of_value), len(counts.of_label), 0
    for k in polls.k:
        wanted = max(wanted, k + 1)
    weights, known = weigh(counts, metric.weighting), np.zeros(values + 1, np.int64)
    pool = np.empty(min(values * values, REMEMBERED_DIFFERENCES) + (LANES + 1) * values)
    origins, found = (
        np.empty((LANES, features), np.uint32),
        np.empty((LANES + 1, size + 1), np.uint32),
    )
    table, distances = new_lanes(values), new_lanes(size + 1)
    tally, nearest = np.zeros((wanted + 1, classes)), np.zeros(wanted)
    first_hidden, stop = queries.first_hidden, start + len(votes.choices)
    for first in range(start, stop, LANES):
        block = range(first, min(first + LANES, stop))
        if votes.first_offer[first - start] + len(block) * classes > len(votes.labels):
            return first - start
        _measure(exemplars, counts, queries, block, metric, weights, pool, known, origins, table)
        spare = 0  # a hidden exemplar may have a shell to itself
        for query in block:
            spare = max(spare, first_hidden[query + 1] - first_hidden[query])
        lengths = sift(
            exemplars.vectors,
            exemplars.runs,
            exemplars.shared,
            queries.run[first + len(block) // 2],
            table,
            wanted + spare,
            distances,
            found,
        )
        for query in block:
            lane, offer = query - first, votes.first_offer[query - start]
            hidden = queries.hidden[first_hidden[query] : first_hidden[query + 1]]
            near, match = found[lane, : lengths[lane]], queries.match[query]
            if len(hidden):
                shift(exemplars, counts, hidden, -1)
                near = _present(exemplars, near)
            labels = votes.labels[offer : offer + classes]
            shells, met = _tally(
                exemplars, near, match, pool, origins[lane], tally, nearest, labels
            )
            shares, choices = votes.shares[offer:], votes.choices[query - start]
            vote(tally, nearest, shells, labels[:met], counts.of_label, polls, shares, choices)
            votes.first_offer[query - start + 1] = offer + met
            if len(hidden):
                shift(exemplars, counts, hidden, 1)
    return stop - start
