"""The counts of values by labels, as rows for the store."""

import numpy as np
import polars as pl

from lexdb.learners.declaration import Config
from lexdb.learners.encoder import Feature
from lexdb.learners.mbl.memory import Training
from lexdb.learners.mbl.weights import Counts, Integers

Counted = tuple[list[int], list[Feature], Integers, Counts]
"""A memory's configs, its features with their positions in the encoding, and its counts."""


def count_tables(
    train: Training, settings: dict[int, Config], memories: list[Counted]
) -> dict[str, pl.DataFrame]:
    """A memory takes the number of its first config."""
    summaries = pl.DataFrame(
        {
            "memory": [configs[0] for configs, *_ in memories],
            "config": [configs for configs, *_ in memories],
            "totals": [counts.of_label.tolist() for *_, counts in memories],
        }
    )
    users = summaries.select("memory", "config").explode("config")
    metrics = {
        name: pl.Series([settings[number][name] for number in users["config"]])
        for name in ("metric", "threshold")
    }
    return {
        "config_memories": users.with_columns(**metrics),
        "memories": summaries.select(
            "memory", "totals", labels=pl.lit(train.label_texts).implode()
        ),
        "value_counts": pl.concat([_values(train, *memory) for memory in memories]),
    }


def _values(
    train: Training,
    configs: list[int],
    features: list[Feature],
    positions: Integers,
    counts: Counts,
) -> pl.DataFrame:
    order = np.argsort(counts.cell_value, kind="stable")
    cells = {"number": counts.cell_value, "labels": counts.cell_label + 1, "counts": counts.of_cell}
    rows = pl.DataFrame({name: column[order] for name, column in cells.items()})
    rows = rows.set_sorted("number").group_by("number", maintain_order=True).agg("labels", "counts")
    values = [train.column(feature).values for feature in features]
    owners = np.repeat(np.arange(len(features)), list(map(len, values)))
    return pl.DataFrame(
        {
            "memory": configs[0],
            "position": positions[owners] + 1,
            "feature": pl.Series([feature.name for feature in features]).gather(owners),
            "value": pl.concat(values),
            "total": counts.of_value[counts.of_value > 0],
            "labels": rows["labels"],
            "counts": rows["counts"],
        }
    )
