"""Answering for many configs at once: one search serves every k and decay."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from lexdb.learners.declaration import Config
from lexdb.learners.encoder import encoding_of, features
from lexdb.learners.encoding_tables import describe
from lexdb.learners.job import Job, Result
from lexdb.learners.mbl import DECAYS
from lexdb.learners.mbl.lanes import LANES
from lexdb.learners.mbl.memory import Memory, Testing, training
from lexdb.learners.mbl.outputs import Ballot, result
from lexdb.learners.mbl.search import Exemplars, Queries, Votes, search
from lexdb.learners.mbl.tables import count_tables
from lexdb.learners.mbl.voting import Polls
from lexdb.learners.mbl.weights import Counts, Metric, metric_of

__all__ = ["describe", "learn"]

Configs = dict[int, Config]

BATCH = 4096  # queries that a thread takes at a time
OFFERS_PER_QUERY = 8  # a first guess

_decay_of = itemgetter("decay", "decay_rate", "decay_power")


def learn(job: Job) -> Result:
    train = training(job.train, next(iter(job.configs.values()))["labels"])
    test = Testing(train, job.test, job.leave_one_out)
    ballots, memories = [], []
    for encoded in _grouped(job.configs, encoding_of):
        memory = Memory(test, features(job.train, next(iter(encoded.values()))))
        for merged in _grouped(encoded, itemgetter("merging")):
            merging = next(iter(merged.values()))["merging"]
            counts = memory.counts(merging)
            memories.append((list(merged), memory.features, memory.positions, counts))
            space = _Space(memory.exemplars(merging, counts), counts, memory.queries(merging))
            for configs in _grouped(merged, itemgetter("metric", "threshold", "weighting")):
                ordered = sorted(configs, key=lambda n: (_decay_of(configs[n]), configs[n]["k"]))
                batches = space.search([configs[number] for number in ordered], job.threads)
                ballots += [Ballot(ordered, memory.row_query - at, votes) for at, votes in batches]
    return result(
        job, train, ballots, count_tables(train, job.configs, memories) if job.stored else {}
    )


def _grouped(configs: Configs, key: Callable[[Config], Hashable]) -> list[Configs]:
    groups: dict[Hashable, Configs] = defaultdict(dict)
    for number, config in configs.items():
        groups[key(config)][number] = config
    return list(groups.values())


def _polls(configs: list[Config]) -> Polls:
    k = np.array([config["k"] for config in configs])
    decays = list(map(_decay_of, configs))
    names, rates, powers = zip(*decays, strict=True)
    # Linear decay depends on k, and k = 1 may see an exact match alone.
    continues = [
        at > 0 and decays[at - 1] == decay and names[at] != "linear" and k[at - 1] > 1
        for at, decay in enumerate(decays)
    ]
    return Polls(k, *map(np.array, (list(map(DECAYS.index, names)), rates, powers, continues)))


class _Space(NamedTuple):
    exemplars: Exemplars
    counts: Counts
    queries: Queries

    def search(self, configs: list[Config], threads: int) -> list[tuple[int, Votes]]:
        """The votes for consecutive batches of queries, each with the number of its first."""
        metric, polls, size = metric_of(configs[0]), _polls(configs), len(self.queries.vectors)
        step = min(-(-size // (threads * LANES)) * LANES, BATCH) or 1

        def batch(start: int) -> list[tuple[int, Votes]]:
            return list(self._private()._batches(metric, polls, start, min(start + step, size)))

        if threads == 1 or step >= size:
            return [votes for start in range(0, size, step) for votes in batch(start)]
        with ThreadPoolExecutor(threads) as pool:
            return [votes for part in pool.map(batch, range(0, size, step)) for votes in part]

    def _private(self) -> "_Space":
        """A copy from which one thread can hide exemplars."""
        if not len(self.queries.hidden):
            return self
        exemplars = self.exemplars._replace(of_type=self.exemplars.of_type.copy())
        return _Space(exemplars, Counts(*map(np.copy, self.counts)), self.queries)

    def _batches(
        self, metric: Metric, polls: Polls, start: int, stop: int
    ) -> Iterator[tuple[int, Votes]]:
        width = OFFERS_PER_QUERY
        while start < stop:
            room = (stop - start) * width + LANES * len(self.counts.of_label)
            votes = Votes(
                np.zeros(stop - start + 1, np.int64),
                np.empty(room, np.int64),
                np.empty((room, len(polls.k)), np.float32),
                np.empty((stop - start, len(polls.k)), np.int32),
            )
            done = search(*self, metric, polls, start, votes)
            offers = votes.first_offer[done]
            yield (
                start,
                Votes(
                    votes.first_offer[: done + 1],
                    votes.labels[:offers],
                    votes.shares[:offers],
                    votes.choices[:done],
                ),
            )
            start, width = start + done, width * 4
