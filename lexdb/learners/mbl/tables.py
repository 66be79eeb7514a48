"""The counts of values by labels, as rows for the store."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexdb.learners.declaration import Config
from lexdb.learners.encoder import Feature
from lexdb.learners.mbl.columns import Training
from lexdb.learners.mbl.weights import Counts, Integers


class Counted(NamedTuple):
    """A memory's counts, with the configs that use them and what their features are."""

    configs: dict[int, Config]
    features: list[Feature]
    positions: Integers
    counts: Counts


def count_tables(train: Training, memories: list[Counted]) -> dict[str, pl.DataFrame]:
    """A memory takes the number of its first config."""
    numbers = [next(iter(memory.configs)) for memory in memories]
    users = [
        (number, config, settings["metric"], settings["threshold"])
        for number, memory in zip(numbers, memories, strict=True)
        for config, settings in memory.configs.items()
    ]
    totals = pl.DataFrame(
        {"memory": numbers, "totals": [memory.counts.of_label.tolist() for memory in memories]}
    )
    return {
        "config_memories": pl.DataFrame(
            users, ["memory", "config", "metric", "threshold"], orient="row"
        ),
        "memories": totals.with_columns(labels=pl.lit(train.label_texts).implode()),
        "value_counts": _values(train, numbers, memories).hstack(_cells(memories)),
    }


def _values(train: Training, numbers: list[int], memories: list[Counted]) -> pl.DataFrame:
    owners = [
        (number, position + 1, feature.name)
        for number, memory in zip(numbers, memories, strict=True)
        for position, feature in zip(memory.positions.tolist(), memory.features, strict=True)
    ]
    texts = [train.values.column(each).texts for memory in memories for each in memory.features]
    rows = pl.DataFrame(owners, ["memory", "position", "feature"], orient="row")
    return rows[np.arange(len(texts)).repeat(list(map(len, texts)))].with_columns(
        value=pl.concat(texts, rechunk=True)
    )


def _cells(memories: list[Counted]) -> pl.DataFrame:
    """Each value's total, labels and counts."""
    counts = [memory.counts for memory in memories]
    values = np.concatenate([c.cell_value + (at << 32) for at, c in enumerate(counts)])
    order = np.argsort(values, kind="stable")
    cells = {
        "value": values[order],
        "labels": np.concatenate([c.cell_label for c in counts]).astype(np.int32)[order] + 1,
        "counts": np.concatenate([c.of_cell for c in counts]).astype(np.int32)[order],
    }
    by_value = pl.DataFrame(cells).set_sorted("value").group_by("value", maintain_order=True)
    return by_value.agg("labels", "counts", total=pl.sum("counts")).drop("value")
