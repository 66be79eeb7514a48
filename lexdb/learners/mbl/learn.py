"""Answering for many configs at once: one search serves every k and decay."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from operator import itemgetter

import numpy as np

from lexdb.learners.declaration import Config
from lexdb.learners.encoder import encoding_of, features
from lexdb.learners.encoding_tables import describe
from lexdb.learners.job import Job, Result
from lexdb.learners.mbl.columns import training
from lexdb.learners.mbl.lanes import LANES
from lexdb.learners.mbl.memory import Memory
from lexdb.learners.mbl.outputs import Ballot, result
from lexdb.learners.mbl.search import Votes, search
from lexdb.learners.mbl.space import Space
from lexdb.learners.mbl.tables import Counted, count_tables
from lexdb.learners.mbl.voting import Polls, poll_order, polls_of
from lexdb.learners.mbl.weights import Metric, metric_of

__all__ = ["describe", "learn"]

Configs = dict[int, Config]
Batches = list[tuple[int, Votes]]
"""The votes for runs of queries, each with the number of its first."""

BATCH = 2048  # the most queries that a thread takes at a time
OFFERS_PER_QUERY = 6  # a first guess at the room that votes need


def learn(job: Job) -> Result:
    train = training(job.train, _first(job.configs)["labels"])
    ballots, counted = [], []
    for encoded in _grouped(job.configs, encoding_of):
        memory = Memory(train, features(job.train, _first(encoded)), job.test, job.leave_one_out)
        for merged in _grouped(encoded, itemgetter("merging")):
            space = memory.space(_first(merged)["merging"])
            counted.append(Counted(merged, memory.features, memory.positions, space.counts))
            for configs in _grouped(merged, itemgetter("metric", "threshold", "weighting")):
                numbers = sorted(configs, key=lambda number: poll_order(job.configs[number]))
                polls = polls_of([configs[number] for number in numbers])
                for start, votes in _search(space, metric_of(_first(configs)), polls, job.threads):
                    ballots.append(Ballot(numbers, memory.row_query, start, votes))
    return result(job, train, ballots, count_tables(train, counted) if job.stored else {})


def _first(configs: Configs) -> Config:
    return next(iter(configs.values()))


def _grouped(configs: Configs, key: Callable[[Config], Hashable]) -> list[Configs]:
    groups: dict[Hashable, Configs] = defaultdict(dict)
    for number, config in configs.items():
        groups[key(config)][number] = config
    return list(groups.values())


def _search(space: Space, metric: Metric, polls: Polls, threads: int) -> Batches:
    size = len(space.queries.vectors)
    step = min(max(-(-size // (threads * LANES)), 1) * LANES, BATCH)

    def batches(start: int) -> Batches:
        return _search_part(space, metric, polls, start, min(start + step, size))

    if threads == 1 or step >= size:
        return [batch for start in range(0, size, step) for batch in batches(start)]
    with ThreadPoolExecutor(threads) as pool:
        return [batch for part in pool.map(batches, range(0, size, step)) for batch in part]


def _search_part(space: Space, metric: Metric, polls: Polls, start: int, stop: int) -> Batches:
    exemplars, counts, queries = space
    if len(queries.hidden):  # hiding changes the counts, which other threads are reading
        exemplars, counts = exemplars._replace(of_type=exemplars.of_type.copy()), deepcopy(counts)
    batches, width = [], OFFERS_PER_QUERY
    while start < stop:
        room = (stop - start) * width + LANES * len(counts.of_label)
        first_offer, labels, shares, choices = votes = Votes(
            np.zeros(stop - start + 1, np.int64),
            np.empty(room, np.int64),
            np.empty((room, len(polls.k)), np.float32),
            np.empty((stop - start, len(polls.k)), np.int32),
        )
        done = search(exemplars, counts, queries, metric, polls, start, votes)
        batches.append((start, Votes(first_offer, labels, shares, choices[:done])))
        start, width = start + done, min(width * 4, len(counts.of_label))
    return batches
