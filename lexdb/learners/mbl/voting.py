"""From the exemplars in each shell to each config's probabilities and prediction."""

from itertools import pairwise
from math import exp
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexdb.learners.declaration import Config
from lexdb.learners.kernels import kernel
from lexdb.learners.mbl import DECAYS
from lexdb.learners.mbl.weights import EPSILON, Floats, Integers

ZERO, INVERSE, LINEAR, EXPONENTIAL = range(len(DECAYS))


class Polls(NamedTuple):
    """The configs that are read off one search, in order of decay and then of k."""

    k: Integers
    decay: Integers
    rate: Floats
    power: Floats
    continues: NDArray[np.bool_]
    """Whether its vote is that of the one before, with more shells."""


poll_order = itemgetter("decay", "decay_rate", "decay_power", "k")
_decay_of = itemgetter("decay", "decay_rate", "decay_power")


def polls_of(configs: list[Config]) -> Polls:
    """From configs that are sorted by `poll_order`."""
    decays, rates, powers, k = zip(*map(poll_order, configs), strict=True)
    # Linear decay depends on k, and k = 1 may see an exact match alone.
    continues = [
        _decay_of(last) == _decay_of(config) and last["decay"] != "linear" and last["k"] > 1
        for last, config in pairwise(configs)
    ]
    columns = k, list(map(DECAYS.index, decays)), rates, powers, [False, *continues]
    return Polls(*map(np.array, columns))


@kernel
def factor(
    distance: float, nearest: float, farthest: float, decay: int, rate: float, power: float
) -> float:
    """What an exemplar's vote counts for. `farthest` is infinite if memory has under k shells."""
    if decay == INVERSE:
        return 1 / (distance + EPSILON)
    if decay == LINEAR and nearest < farthest < np.inf:
        return (farthest - distance) / (farthest - nearest)
    if decay == EXPONENTIAL:
        # Relative to the nearest shell: the same probabilities, but they cannot all underflow.
        return exp(-rate * (distance**power - nearest**power))
    return 1.0


@kernel
def vote(
    tally: Floats,
    distances: Floats,
    shells: int,
    labels: Integers,
    frequencies: Integers,
    polls: Polls,
    shares: NDArray[np.float32],
    choices: NDArray[np.int32],
) -> None:
    """Fill in each label's share of each poll, and each poll's choice among `labels`.

    `tally` counts exemplars by shell and label; its last row is the nearest shell as k = 1 sees
    it. A tie brings in one more shell. If it stays, the more frequent and then the earlier wins.
    """
    votes = np.zeros((2, len(labels)))
    counted = 0
    for poll in range(len(polls.k)):
        k, decay = polls.k[poll], polls.decay[poll]
        rate, power = polls.rate[poll], polls.power[poll]
        counted *= polls.continues[poll]
        for wider in range(2):
            done = 0 if wider and decay == LINEAR else counted
            for at in range(len(labels)):
                votes[wider, at] = votes[0, at] if done else 0.0
            for shell in range(done, min(k + wider, shells)):
                farthest = distances[k + wider - 1]
                weight = factor(distances[shell], distances[0], farthest, decay, rate, power)
                row = len(tally) - 1 if k == 1 and shell == 0 else shell
                for at in range(len(labels)):
                    votes[wider, at] += tally[row, at] * weight
            counted = min(k, shells)
            top, total, tied, best = 0.0, 0.0, 0, 0
            for at in range(len(labels)):
                top, total = max(top, votes[wider, at]), total + votes[wider, at]
            for at in range(len(labels)):
                if top - votes[wider, at] < EPSILON:
                    lead = frequencies[labels[at]] - frequencies[labels[best]]
                    if not tied or lead > 0 or (lead == 0 and labels[at] < labels[best]):
                        best = at
                    tied += 1
            if tied == 1 or not wider:
                choices[poll], scale = best, 1 / total
                for at in range(len(labels)):
                    shares[at, poll] = votes[wider, at] * scale
            if tied == 1:
                break
