"""Judging a learner's answers, and laying them out as the store's rows."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.learners.job import Job, Result
from lexdb.lexicon import Lexicon

HALF = 0.5 - 1e-7  # an even split must reach one half in single precision too


def judge(
    job: Job, result: Result, tested: list[tuple[str, Lexicon, bool]], probabilities: bool
) -> dict[str, pl.DataFrame]:
    """Outcomes, predictions, candidates and tallies, with outcomes numbered from 0.

    `tested` is what `job.test` was made of: each test's name, its entries, and whether all its
    candidates are to be kept.
    """
    items = _items(tested)
    outcomes = _outcomes(job, result, items)
    configs = np.array(list(job.configs), np.int32)
    # One empty outcome per item follows the learner's outputs, for configs that have no answer.
    unanswered = len(result.outputs) + np.arange(len(items), dtype=np.int32)
    answered = result.choices >= 0
    chosen = np.where(answered, result.choices, unanswered)
    scores = np.zeros(chosen.shape, np.float32)
    if len(result.outputs):
        np.copyto(scores, np.take_along_axis(result.scores, result.choices, 1), where=answered)
    class_right, form_right = (
        outcomes[name].fill_null(False).to_numpy() for name in ("class_correct", "form_correct")
    )
    has_forms = result.yields_forms & items["attested_form"].is_not_null().to_numpy()
    rows = outcomes["row"].to_numpy()
    right = np.where(has_forms[rows], form_right, class_right)
    attested = _attested_scores(result, rows, right, probabilities)

    commonest = job.train.entries["class"].mode().min()
    judged = items["attested_class"].is_not_null().to_numpy()
    counted = {
        "items": np.ones((1, len(items)), bool),
        "answered": answered,
        "judged": judged[None],
        "class_right": class_right[chosen],
        "majority_right": items["classes"].list.contains(commonest).to_numpy()[None],
    }
    if has_forms.any():
        counted["form_right"] = form_right[chosen]
    if probabilities:
        counted["paper_right"] = attested >= HALF
    tallies, start = [], 0
    for name, lexicon, _ in tested:
        part = slice(start, start := start + len(lexicon.lexemes))
        sums = {
            column: np.resize(np.count_nonzero(values[:, part], axis=1), len(configs))
            for column, values in counted.items()
            if column != "form_right" or has_forms[part].any()
        }
        tallies.append(pl.DataFrame({"config": configs, "test": name, **sums}))

    kept = np.flatnonzero(outcomes["has_candidates"].to_numpy()[: len(result.outputs)])
    config_at, kept_at = np.nonzero(~np.isnan(result.scores[:, kept]))
    offered = kept[kept_at].astype(np.int32)
    used = np.zeros(len(outcomes), bool)
    used[chosen] = used[offered] = True
    text = job.train.inventory.unpacked(pl.col("base", "attested_form", "form"))
    return {
        "outcomes": outcomes.filter(used).with_columns(text).drop("row"),
        "predictions": pl.DataFrame(
            {
                "config": configs.repeat(len(items)),
                "outcome": chosen.ravel(),
                "score": scores.ravel(),
                "attested_score": pl.Series(attested.ravel()).set(
                    pl.Series(np.tile(~judged, len(configs))), None
                ),
            }
        ),
        "candidates": pl.DataFrame(
            {
                "config": configs[config_at],
                "outcome": offered,
                "score": result.scores[config_at, offered],
            }
        ),
        "tallies": pl.concat(tallies, how="diagonal"),
    }


def _items(tested: list[tuple[str, Lexicon, bool]]) -> pl.DataFrame:
    """One row per tested lexeme, with all the forms and classes that are right for it."""
    return pl.concat(
        lexicon.entries.group_by("lexeme", maintain_order=True)
        .agg(
            pl.first("item", "base", "base_spelling"),
            attested_class=pl.first("class"),
            attested_form=pl.first("derived"),
            classes=pl.col("class"),
            forms=pl.col("derived"),
        )
        .with_columns(test=pl.lit(name), has_candidates=complete)
        .drop("lexeme")
        for name, lexicon, complete in tested
    )


def _outcomes(job: Job, result: Result, items: pl.DataFrame) -> pl.DataFrame:
    empty = pl.select(row=pl.int_range(len(items), dtype=pl.Int32))
    outputs = pl.concat([result.classified(job), empty], how="diagonal_relaxed")
    form_right = pl.col("forms").list.contains(pl.col("form"), nulls_equal=False).fill_null(False)
    class_right = pl.col("classes").list.contains(pl.col("class"), nulls_equal=False)
    return (
        outputs.hstack(items[outputs["row"]])
        .with_columns(
            outcome=pl.int_range(pl.len(), dtype=pl.Int32),
            # A form that is attested has the right class, whichever class its change mostly has.
            class_correct=pl.when(pl.col("attested_class").is_not_null()).then(
                class_right.fill_null(False) | form_right
            ),
            form_correct=pl.when(pl.col("attested_form").is_not_null() & result.yields_forms).then(
                form_right
            ),
        )
        .drop("classes", "forms")
    )


def _attested_scores(
    result: Result, rows: NDArray[np.int32], right: NDArray[np.bool_], probabilities: bool
) -> NDArray[np.float32]:
    """For each config and item, the total probability or the best score of the right outputs."""
    attested = np.zeros(result.choices.shape, np.float32)
    outputs = np.flatnonzero(right)
    combine = np.add if probabilities else np.maximum
    # Nearly every item has one right output, so this takes a few rounds.
    while len(outputs):
        items, first = np.unique(rows[outputs], return_index=True)
        offered = np.fmax(result.scores[:, outputs[first]], 0)
        attested[:, items] = combine(attested[:, items], offered)
        outputs = np.delete(outputs, first)
    return attested
