"""A model as rows for the store."""

import numpy as np
import polars as pl

from lexdb.learners.c45.model import Model
from lexdb.learners.c45.rules import bits
from lexdb.learners.c45.tree import Node

TREE = pl.Schema(
    {
        "parent": pl.Int32(),
        "depth": pl.Int32(),
        "condition": pl.String(),
        "split_on": pl.String(),
        "label": pl.String(),
        "cases": pl.Int32(),
        "errors": pl.Int32(),
        "nodes": pl.Int32(),
    }
)


def of(model: Model) -> dict[str, pl.DataFrame]:
    return {"trees": tree(model)}


def _label_texts(model: Model) -> list[str]:
    names = model.label_names.to_list()
    return list(map(model.train.inventory.unpack, names)) if model.forms else names


def tree(model: Model) -> pl.DataFrame:
    """A row per node, each before its children. One row stands for a node's empty branches."""
    texts, rows = _label_texts(model), list[tuple[object, ...]]()
    stack: list[tuple[Node, int | None, int, str | None, int]] = [(model.root, None, 0, None, 0)]
    while stack:
        node, parent, depth, condition, empty = stack.pop()
        counts = np.bincount(model.labels[node.cases])
        label = texts[counts.argmax()]
        if empty:
            rows.append((parent, depth, condition, None, label, 0, 0, empty))
            continue
        feature = model.features[node.feature] if node.children else None
        errors = len(node.cases) - int(counts.max())
        rows.append((parent, depth, condition, feature, label, len(node.cases), errors, 1))
        if node.children and (empty := _empty_branches(model, node)):
            stack.append((node, len(rows), depth + 1, f"{feature} is anything else", empty))
        for branch, child in sorted(node.children.items(), reverse=True):
            written = str(model.named((node.feature, bits(node.branches == branch))))
            stack.append((child, len(rows), depth + 1, written, 0))
    return pl.DataFrame(rows, TREE, orient="row").with_row_index("node", 1)


def _empty_branches(model: Model, node: Node) -> int:
    """C4.5 gives each training value a branch in a multiway test, and else pools the absent."""
    absent = sum(branch not in node.children for branch in node.branches[:-1].tolist())
    return absent if model.config["splits"] == "multiway" else min(absent, 1)
