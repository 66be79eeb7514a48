"""Reading the stored rules of one config and fold."""

from dataclasses import dataclass
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexdb.errors import LexdbError, unknown
from lexdb.store.frames import literal, select
from lexdb.store.runs import Run

COLUMNS = """config, fold, rule, rank, pattern, change, context, kind, general, class, scope, hits,
    reliability, confidence, score, island, tolerance, productive,
    hit_items[:3] AS hit_items, exception_items[:3] AS exception_items"""


@dataclass(frozen=True)
class Grammar:
    """What one config learned in one fold."""

    run: Run
    fold: int
    settings: dict[str, Any]
    repairs: dict[tuple[str, str], int]

    def query(self, extra: str = "", condition: str = "true") -> str:
        chosen = f"run_id = {self.run.run_id} AND fold = {self.fold}"
        return f"""SELECT {literal(self.run.name)} AS run, {COLUMNS}{extra}
            FROM (FROM stored.measured_rules WHERE {chosen} AND {condition}) r
            JOIN (FROM stored.rule_scores WHERE {chosen} AND config = {self.settings["config"]})
                USING (fold, grammar, rule)
            ORDER BY rank"""


def default_run(connection: Connection, learner: str, lexicon: str) -> str | None:
    """The name of the run with a learner's default settings on a whole lexicon."""
    rows = connection.execute(
        f"""SELECT run FROM stored.runs JOIN stored.lexicons USING (lexicon_id)
            WHERE finished AND is_default AND learner = {literal(learner)}
                AND listed AND lexicon = {literal(lexicon)} ORDER BY run_id DESC"""
    ).fetchall()
    return rows[0][0] if rows else None


def grammar(connection: Connection, run: Run, config: int, fold: int | None) -> Grammar:
    """Without `fold`, the run's first."""
    chosen = f"run_id = {run.run_id} AND config = {config:d}"
    configs = select(connection, f"FROM stored.configs WHERE {chosen}")
    if configs.is_empty():
        raise LexdbError(f"The run {run.name} has no config {config}. See the view configs.")
    query = f"SELECT fold, grammar FROM stored.rule_scores WHERE {chosen} AND rule = 1 ORDER BY 1"
    folds = dict(connection.execute(query).fetchall())
    if not folds:
        raise LexdbError(f"The run {run.name} has no rules. Name one of mgl, c45 or rulelist.")
    fold = min(folds) if fold is None else fold
    if fold not in folds:
        raise unknown("fold", str(fold), map(str, folds))
    repairs = connection.execute(
        f"""SELECT packed_target, packed_replacement, support FROM stored.repairs
            WHERE run_id = {run.run_id} AND fold = {fold} AND grammar = {folds[fold]}"""
    ).fetchall()
    support = {(target, replacement): count for target, replacement, count in repairs}
    return Grammar(run, fold, configs.row(0, named=True), support)


def listed(connection: Connection, grammar: Grammar) -> pl.DataFrame:
    return select(connection, grammar.query())


def matching(connection: Connection, grammar: Grammar, base: str) -> pl.DataFrame:
    """The rules that match a packed word, with their cuts, and those that only c45 can test."""
    word = literal(base)
    query = grammar.query(
        f", inserted, conditions, stored.cuts(shape, {word}) AS cuts",
        f"coalesce(contains({word}, focus), true)",
    )
    rows = select(connection, query)
    return rows.filter(pl.col("cuts").is_not_null() | pl.col("conditions").is_not_null())


def entries(connection: Connection, grammar: Grammar, rule: int) -> pl.DataFrame:
    run, config = grammar.run.name, grammar.settings["config"]
    if select(connection, grammar.query(condition=f"rule = {rule:d}")).is_empty():
        raise LexdbError(f"The run {run} has no rule {rule}. See the view rules.")
    return select(
        connection,
        f"FROM rule_entries({literal(run)}, {rule}, config := {config}, fold := {grammar.fold})",
    )
