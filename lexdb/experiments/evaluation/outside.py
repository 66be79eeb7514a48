"""Making a run of an outside model's scores, judged as any learner's would be."""

import hashlib
import json
from typing import Any

import polars as pl

from lexdb.experiments.scoring import judge
from lexdb.learners.job import Job, Result
from lexdb.lexicon import Lexicon

OUTSIDE = "outside"


def outside_run(
    scores: pl.DataFrame, test: Lexicon, lexicon: Lexicon
) -> tuple[dict[str, Any], pl.DataFrame, dict[str, pl.DataFrame]]:
    """The run's record, its configs and its one unit, from rows as `formats.scores` reads them.

    It is tested on all of a wug set, and on those words of a lexicon that it has scores for.
    """
    if test.kind == "lexicon":
        test = test.filter(pl.col("lexeme").is_in(scores["lexeme"].unique().implode()))
    names = scores["config"].unique(maintain_order=True).to_list()
    numbers = range(1, len(names) + 1)
    rows = scores.join(test.lexemes.select("lexeme").with_row_index("row"), on="lexeme")
    rows = rows.with_columns(pl.col("config").replace_strict(names, numbers))
    rows = rows.sort("score", "form", "class", descending=[True, False, False])
    rows = rows.unique(["config", "row", "class", "form"], keep="first", maintain_order=True)
    totals = rows.group_by("config", "row").agg(pl.sum("score"))
    # Probabilities are pooled within a class; of other scores, the best counts.
    probabilities = totals.select(((pl.col("score") - 1).abs() < 0.02).all()).item()
    job = Job(lexicon, test.lexemes, {number: {} for number in numbers})
    result = Result.from_candidates(job, rows, rows["form"].is_not_null().any())
    tables = judge(job, result, [(test.name, test, True)], probabilities)
    tables["outcomes"] = tables["outcomes"].with_columns(fold=0)
    configs = pl.DataFrame({"config": numbers, "size": 0, "variant": names})
    record = {
        "learner": OUTSIDE,
        "task": json.dumps({"test": [test.name]}, ensure_ascii=False),
        "settings": json.dumps({"variant": names}, ensure_ascii=False),
        "data_fingerprint": test.fingerprint,
        "fingerprint": hashlib.sha256(scores.write_csv().encode()).hexdigest(),
        "is_default": False,
        "units": 1,
    }
    return record, configs, tables
