"""Minimal generalization, from a job to its result."""

import logging
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from lexdb.errors import LexdbError
from lexdb.learners.declaration import Config
from lexdb.learners.job import Job, Result
from lexdb.learners.mgl import LEARNING
from lexdb.learners.mgl.grammar import Grammar
from lexdb.learners.mgl.ranking import Ranker, best_rules
from lexdb.learners.mgl.tables import tables
from lexdb.lexicon import Lexicon

OFFERS = pl.Schema({"at": pl.Int32(), "row": pl.Int32(), "rule": pl.Int32(), "form": pl.String()})

# Learning holds the GIL, so a second thread would add its memory and no speed.
_one_at_a_time = threading.Lock()


def describe(
    lexicon: Lexicon, tests: Sequence[Lexicon], configs: Mapping[int, Config]
) -> dict[str, pl.DataFrame]:
    if not lexicon.illicit and any(config["phonology"] for config in configs.values()):
        message = "%s has no illicit sequences, so phonology has nothing to repair."
        logging.getLogger("lexdb").warning(message, lexicon.name)
    return {}


def learn(job: Job) -> Result:
    settings = next(iter(job.configs.values()))
    learning = [settings[setting.name] for setting in LEARNING]
    # Questions about single words come again and again; a run's training set comes once.
    if not job.stored:
        return _answer(job, _remembered_ranker(job.train, *learning))
    with _one_at_a_time:
        return _answer(job, _ranker(job.train, *learning))


def _answer(job: Job, ranker: Ranker) -> Result:
    rankings = ranker.rankings(job.configs.values())
    offers = best_rules(ranker.grammar, rankings, job.test["base"].to_list())
    rows = pl.DataFrame(list(offers), OFFERS, orient="row")
    chosen = rows["at"].to_numpy(), rows["rule"].to_numpy()
    candidates = rows.with_columns(
        pl.lit(None).alias("class"),
        config=np.array(list(job.configs))[chosen[0]],
        rank=np.stack([ranking.rank for ranking in rankings])[chosen],
        score=np.stack([ranking.score for ranking in rankings])[chosen],
    ).sort("config", "row", "rank")
    numbered = dict(zip(job.configs, rankings, strict=True))
    stored = tables(ranker.grammar, numbered) if job.stored else None
    return Result.from_candidates(job, candidates, True, stored)


def _ranker(lexicon: Lexicon, *learning: bool) -> Ranker:
    if lexicon.entries["derived"].is_null().all():
        raise LexdbError(f"mgl learns from derived forms, and {lexicon.name} has none to give it.")
    return Ranker(Grammar(lexicon, *learning))


_remembered_ranker = lru_cache(maxsize=2)(_ranker)
