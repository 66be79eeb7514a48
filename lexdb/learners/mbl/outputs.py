"""From votes for labels to scores for outputs."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.learners.job import OUTPUTS, Job, Result
from lexdb.learners.kernels import kernel
from lexdb.learners.mbl.columns import Training, distinct
from lexdb.learners.mbl.search import Votes
from lexdb.learners.mbl.weights import Integers
from lexdb.phonology.changes import apply

_apply = lru_cache(maxsize=1 << 16)(apply)  # the units of a sweep ask for the same forms


class Ballot(NamedTuple):
    """The votes of one search, for the queries from `start` on."""

    configs: list[int]
    row_query: Integers
    start: int
    votes: Votes


def result(
    job: Job, train: Training, ballots: list[Ballot], tables: dict[str, pl.DataFrame]
) -> Result:
    listed = [_list_offers(*ballot[1:]) for ballot in ballots]
    rows, labels, _, chosen = np.concatenate([np.zeros((0, 4), np.int64), *listed]).T
    firsts, _, pairs = distinct(rows * len(train.labels) + labels)
    offers = _described(job, train, rows[firsts], labels[firsts])
    outputs, numbers = _outputs(job, train, offers, np.bincount(pairs, chosen) > 0)
    places = {number: at for at, number in enumerate(job.configs)}
    scores = np.full((len(places), len(outputs)), np.nan, np.float32)
    choices = np.full((len(places), len(job.test)), -1, np.int32)
    by_ballot = np.split(numbers[pairs], np.cumsum(list(map(len, listed)), dtype=np.int64))
    for ballot, own, targets in zip(ballots, listed, by_ballot, strict=False):
        configs = np.array([places[number] for number in ballot.configs])
        _spread(*ballot[1:], own, targets, configs, scores, choices)
    return Result(outputs, scores, choices, train.yields_forms, tables)


def _described(job: Job, train: Training, rows: Integers, labels: Integers) -> pl.DataFrame:
    """The class, and the form if any, that each label gives each test row."""
    texts = train.labels.gather(labels)
    if not train.yields_forms:
        return pl.DataFrame({"row": rows, "class": texts, "form": None}, OUTPUTS)
    classes = pl.Series(map(job.train.change_classes.get, train.labels), dtype=pl.String)
    forms = list(map(_apply, texts.to_list(), job.test["base"].gather(rows).to_list()))
    return pl.DataFrame({"row": rows, "class": classes.gather(labels), "form": forms}, OUTPUTS)


def _outputs(
    job: Job, train: Training, offers: pl.DataFrame, chosen: NDArray[np.bool_]
) -> tuple[pl.DataFrame, Integers]:
    """The outputs to score, and each offer's number among them or -1.

    Two changes may make the same form of a word, which then has the votes of both.
    """
    key = ["row", "form" if train.yields_forms else "class"]
    outputs = offers.unique(key, keep="first", maintain_order=True)
    if job.attested is not None:
        wanted = pl.concat([offers.filter(chosen).select(key), job.attested.select(key)])
        outputs = outputs.join(wanted, key, "semi", maintain_order="left")
    numbered = offers.join(outputs.select(key).with_row_index(), key, "left", maintain_order="left")
    return outputs, numbered["index"].cast(pl.Int64).fill_null(-1).to_numpy()


@kernel
def _list_offers(row_query: Integers, start: int, votes: Votes) -> Integers:
    """The test row, label, offer and whether it is ever chosen, of each offer that has a vote."""
    first_offer, labels, shares, choices = votes
    size = 0
    for query in row_query:
        if 0 <= query - start < len(choices):
            size += first_offer[query - start + 1] - first_offer[query - start]
    listed, size = np.empty((size, 4), np.int64), 0
    for row in range(len(row_query)):
        query = row_query[row] - start
        if not 0 <= query < len(choices):
            continue
        for offer in range(first_offer[query], first_offer[query + 1]):
            voted, chosen = False, False
            for poll in range(shares.shape[1]):
                voted |= shares[offer, poll] > 0
                chosen |= choices[query, poll] == offer - first_offer[query]
            listed[size, 0], listed[size, 1] = row, labels[offer]
            listed[size, 2], listed[size, 3] = offer, chosen
            size += voted
    return listed[:size]


@kernel
def _spread(
    row_query: Integers,
    start: int,
    votes: Votes,
    listed: Integers,
    outputs: Integers,
    configs: Integers,
    scores: NDArray[np.float32],
    chosen: NDArray[np.int32],
) -> None:
    """Add the listed offers' shares to the scores of their outputs, and note the predictions."""
    first_offer, _, shares, choices = votes
    for at, output in enumerate(outputs):
        row, offer = listed[at, 0], listed[at, 2]
        query = row_query[row] - start
        for poll in range(len(configs) if output >= 0 else 0):
            share, held = shares[offer, poll], scores[configs[poll], output]
            if share:
                scores[configs[poll], output] = share + held if held > 0 else share
            if choices[query, poll] == offer - first_offer[query]:
                chosen[configs[poll], row] = output
