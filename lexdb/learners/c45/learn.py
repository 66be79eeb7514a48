"""Answering with a tree or its rules."""

import json
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import polars as pl

from lexdb.learners.c45 import tables
from lexdb.learners.c45.model import Model, Named, model
from lexdb.learners.c45.splits import Codes
from lexdb.learners.declaration import Config
from lexdb.learners.encoder import encode
from lexdb.learners.encoding_tables import describe
from lexdb.learners.job import OUTPUTS, Job, Result
from lexdb.lexicon import Lexicon
from lexdb.phonology.changes import apply

__all__ = ["covers", "describe", "learn"]

CANDIDATES = pl.Schema({**OUTPUTS, "score": pl.Float64(), "config": pl.Int32()})


def learn(job: Job) -> Result:
    """The configs share one tree, and differ only in whether it or its rules decide."""
    learned = model(job.train, next(iter(job.configs.values())))
    columns = learned.encode(job.test)
    rows = [
        (*candidate, number)
        for number, config in job.configs.items()
        for candidate in _candidates(learned, job.test, columns, config["classifier"])
    ]
    candidates = pl.DataFrame(rows, CANDIDATES, orient="row")
    stored = tables.of(learned, job.configs) if job.stored else {}
    return Result.from_candidates(job, candidates, learned.forms, stored)


def covers(
    lexicon: Lexicon, config: Config, conditions: list[str], word: pl.DataFrame
) -> list[bool]:
    """Whether a word, which may be new, meets each stored rule's conditions."""
    encoded = encode(lexicon, config, word).row(0, named=True)
    return [all(Named(*each).holds(encoded) for each in json.loads(rule)) for rule in conditions]


def _candidates(
    learned: Model, test: pl.DataFrame, columns: Codes, classifier: str
) -> Iterator[tuple[int, str | None, str | None, float]]:
    """Each row's classes or forms, best first, scored by their shares of the deciding cases."""
    names, bases = learned.label_names, test["base"].to_list()
    for rows, cases, decided in learned.decide(columns, classifier):
        counts = np.bincount(learned.labels[cases], minlength=len(names))
        ranked = (-counts).argsort(kind="stable")[: np.count_nonzero(counts)].tolist()
        ranked = list(dict.fromkeys(ranked if decided is None else [decided, *ranked]))
        shares = [(names[label], counts[label].item() / len(cases)) for label in ranked]
        for row in rows.tolist():
            if not learned.forms:
                yield from ((row, class_, None, share) for class_, share in shares)
                continue
            forms: dict[str, float] = defaultdict(float)
            for change, share in shares:
                forms[apply(change, bases[row])] += share
            best = sorted(forms, key=forms.__getitem__, reverse=True) if decided is None else forms
            yield from ((row, None, form, forms[form]) for form in best)
