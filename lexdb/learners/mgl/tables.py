"""A grammar as rows for the store, with its rules in the pattern notation."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from lexdb.learners.mgl.grammar import EXAMPLES, Grammar
from lexdb.learners.mgl.ranking import Ranking
from lexdb.learners.mgl.sides import CLASS_CODE, EDGE
from lexdb.phonology.inventory import one_of
from lexdb.phonology.pattern_writing import tokens, write_change


def tables(grammar: Grammar, rankings: Mapping[int, Ranking]) -> dict[str, pl.DataFrame]:
    rules = _rules(grammar)
    widest = pl.col("hits").sort_by("scope", "hits").last() / pl.max("scope")
    usual = rules.select(widest.over("number")).to_series().to_numpy()
    general = rules["general"].to_numpy()
    scores = [
        rules.select("rule", config=config, **ranking._asdict()).with_columns(
            island=general & (ranking.confidence > usual)
        )
        for config, ranking in rankings.items()
    ]
    rows = {
        "rules": rules.drop("number"),
        "rule_scores": pl.concat(scores),
        "repairs": _repairs(grammar),
    }
    return {name: each.with_columns(grammar=min(rankings)) for name, each in rows.items()}


def _rules(grammar: Grammar) -> pl.DataFrame:
    sides, rules = grammar.sides, grammar.rules
    numbers = pl.Series(rules.changes, dtype=pl.Int32)
    frame = _changes(grammar)[numbers].with_columns(
        number=numbers,
        rule=pl.int_range(1, pl.len() + 1),
        left=pl.Series([left[::-1] for left in rules.lefts], dtype=pl.String),
        right=pl.Series(rules.rights, dtype=pl.String),
        scope=grammar.scopes,
        hits=grammar.hits,
    )
    members = {
        code: sides.natural.members(conditions) for code, conditions in sides.classes.items()
    }
    both = pl.col("left", "right")
    classes = both.str.extract(CLASS_CODE, 0).replace_strict(
        members, default=None, return_dtype=pl.String
    )
    return (
        frame.with_columns(
            *_examples(grammar),
            classes.name.suffix("_class"),
            both.str.contains(EDGE, literal=True).name.suffix("_closed"),
            both.str.replace_all(f"{CLASS_CODE}|{EDGE}", "").name.suffix("_literal"),
            general=pl.col("rule") <= grammar.general,
        )
        .with_columns(
            *_written(grammar),
            focus=pl.concat_str("left_literal", "removed", "right_literal"),
            slot=pl.col("left_literal").str.len_chars(),
        )
        .drop("left", "right", "left_literal", "right_literal")
    )


def _changes(grammar: Grammar) -> pl.DataFrame:
    """Each change, with the class that most of its entries have."""
    inventory = grammar.lexicon.inventory
    rows = [
        (kind, removed, inserted, write_change(removed, inserted, inventory))
        for (kind, removed), inserted in grammar.changes
    ]
    columns = dict.fromkeys(("kind", "removed", "inserted", "change"), pl.String)
    classes = (
        grammar.entries.select("class", number=pl.Series(grammar.entry_changes))
        .group_by("number")
        .agg(pl.col("class").drop_nulls().mode().min())
        .sort("number")
    )
    return pl.DataFrame(rows, columns, orient="row").with_columns(classes["class"])


def _written(grammar: Grammar) -> list[pl.Expr]:
    """The columns pattern and context."""
    sides, inventory = grammar.sides, grammar.lexicon.inventory
    described = {code: sides.natural.describe(each) for code, each in sides.classes.items()}
    spaced = {code: f"{text} " for code, text in (tokens(inventory) | described).items()}
    left, removed, right = (
        pl.col(name).str.replace_many(spaced | {EDGE: "# "})
        for name in ("left", "removed", "right")
    )
    left = pl.when("left_closed").then(left).otherwise("X " + left)
    right = pl.when("right_closed").then(right).otherwise(right + "Y")
    # Without X, Y or a stress mark, a pattern would skip the marks that the learner counts.
    if grammar.entries["base"].str.contains(marks := one_of(inventory.marks)).any():
        marked = pl.concat_str("left", "removed", "right").str.contains(marks)
        unclear = pl.col("left_closed") & pl.col("right_closed") & ~marked
        right = pl.when(unclear).then(right + "stress=literal").otherwise(right)
    right = right.str.strip_suffix(" ")
    return [
        pl.concat_str("change", pl.lit(" / "), left, pl.lit("_ "), right).alias("pattern"),
        pl.concat_str(left, removed, right).alias("context"),
    ]


def _examples(grammar: Grammar) -> list[pl.Series]:
    rows = np.array(grammar.rules.examples, np.int32).reshape(-1, 2, EXAMPLES)
    items = np.append(grammar.entries["item"].to_numpy(), np.int32(0))[rows]
    return [
        pl.Series(name, items[:, at]).arr.to_list().list.filter(pl.element() > 0)
        for at, name in enumerate(("hit_items", "exception_items"))
    ]


def _repairs(grammar: Grammar) -> pl.DataFrame:
    unpack = grammar.lexicon.inventory.unpack
    rows = [
        (*map(unpack, repair), *repair, support)
        for repair, support in grammar.phonology.support.items()
    ]
    columns = ["target", "replacement", "packed_target", "packed_replacement", "support"]
    return pl.DataFrame(rows, columns, orient="row")
