"""From votes for labels to scores for outputs."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.learners.job import OUTPUTS, Job, Result
from lexdb.learners.kernels import kernel
from lexdb.learners.mbl.columns import Training
from lexdb.learners.mbl.search import Votes
from lexdb.learners.mbl.weights import Integers
from lexdb.phonology.changes import apply

_apply = lru_cache(maxsize=1 << 17)(apply)  # the units of a sweep ask for the same forms


class Ballot(NamedTuple):
    """The votes of one search, for some of the test rows."""

    configs: list[int]
    row_query: Integers
    """Each test row's query, which is out of range if it is not among these."""
    votes: Votes


def result(
    job: Job, train: Training, ballots: list[Ballot], tables: dict[str, pl.DataFrame]
) -> Result:
    # Both are by test row and label; `outputs` first marks what is offered and what is chosen.
    marks = np.zeros((len(job.test), len(train.labels)), np.int32)
    for _, row_query, votes in ballots:
        _mark(row_query, votes, marks)
    rows, labels = np.nonzero(marks)
    offers = _offers(job, train, rows, labels).with_columns(chosen=marks[rows, labels] == CHOSEN)
    key = ["row", "form" if train.yields_forms else "class"]
    if job.attested is not None:
        wanted = pl.concat([offers.filter("chosen").select(key), job.attested.select(key)])
        offers = offers.join(wanted, key, "semi", maintain_order="left")
    # Two changes may make the same form of a word, which then has the votes of both.
    outputs = offers.unique(key, keep="first", maintain_order=True).select(OUTPUTS.names())
    offers = offers.join(outputs.select(key).with_row_index("output"), key)
    marks.fill(-1)
    marks[offers["row"].to_numpy(), offers["label"].to_numpy()] = offers["output"].to_numpy()
    places = {number: at for at, number in enumerate(job.configs)}
    scores = np.full((len(places), len(outputs)), np.nan, np.float32)
    choices = np.full((len(places), len(job.test)), -1, np.int32)
    for numbers, row_query, votes in ballots:
        configs = np.array([places[number] for number in numbers])
        _spread(row_query, votes, configs, marks, scores, choices)
    return Result(outputs, scores, choices, train.yields_forms, tables)


def _offers(job: Job, train: Training, rows: Integers, labels: Integers) -> pl.DataFrame:
    texts = train.labels.gather(labels)
    offers = pl.DataFrame({"row": rows, "label": labels, "class": texts}).with_columns(form=None)
    if train.yields_forms:
        made = map(_apply, texts.to_list(), job.test["base"].gather(rows).to_list())
        offers = offers.with_columns(
            pl.col("class").replace_strict(job.train.change_classes, default=None),
            form=pl.Series(list(made), dtype=pl.String),
        )
    return offers.cast(OUTPUTS)


OFFERED, CHOSEN = 1, 2


@kernel
def _mark(row_query: Integers, votes: Votes, marks: NDArray[np.int32]) -> None:
    first_offer, labels, shares, choices = votes
    for row, query in enumerate(row_query):
        if 0 <= query < len(choices) and first_offer[query] < first_offer[query + 1]:
            for offer in range(first_offer[query], first_offer[query + 1]):
                if not marks[row, labels[offer]]:
                    for poll in range(shares.shape[1]):
                        if shares[offer, poll]:
                            marks[row, labels[offer]] = OFFERED
            for poll in range(shares.shape[1]):
                marks[row, labels[first_offer[query] + choices[query, poll]]] = CHOSEN


@kernel
def _spread(
    row_query: Integers,
    votes: Votes,
    configs: Integers,
    outputs: NDArray[np.int32],
    scores: NDArray[np.float32],
    chosen: NDArray[np.int32],
) -> None:
    first_offer, labels, shares, choices = votes
    for row, query in enumerate(row_query):
        if 0 <= query < len(choices) and first_offer[query] < first_offer[query + 1]:
            for offer in range(first_offer[query], first_offer[query + 1]):
                output = outputs[row, labels[offer]]
                if output >= 0:
                    for poll, config in enumerate(configs):
                        share, held = shares[offer, poll], scores[config, output]
                        if share:
                            scores[config, output] = share + held if held > 0 else share
            for poll, config in enumerate(configs):
                chosen[config, row] = outputs[
                    row, labels[first_offer[query] + choices[query, poll]]
                ]
