"""Applying an ordered list of rules, and counting how each one does."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import polars as pl

from lexdb.errors import LexdbError
from lexdb.learners.declaration import Config
from lexdb.learners.job import Job, Result
from lexdb.learners.ordered import rule_tables
from lexdb.learners.rulelist import AUTO, SHIPPED, read_rules
from lexdb.lexicon import Lexicon
from lexdb.phonology.patterns import WrittenRule, compile_rule

MISTAKES_SHOWN = 10


def describe(
    lexicon: Lexicon, tests: Sequence[Lexicon], configs: Mapping[int, Config]
) -> dict[str, pl.DataFrame]:
    for config in configs.values():
        _compiled(lexicon, config["rules"], config["rules_text"])
    return {}


def learn(job: Job) -> Result:
    [(number, config)] = job.configs.items()
    rules, measured = _learned(job.train, config["rules"], config["rules_text"])
    tables = rule_tables(number, measured)
    tested = _divided(rules, job.test.select("base").with_row_index("row"))
    candidates = pl.concat(
        taken.with_columns(pl.lit(None).alias("class"), config=number, score=pl.lit(score))
        for taken, score in zip(tested, tables["rule_scores"]["score"], strict=True)
    )
    return Result.from_candidates(job, candidates, True, tables)


@lru_cache(maxsize=2)
def _learned(lexicon: Lexicon, name: str, text: str) -> tuple[list[WrittenRule], pl.DataFrame]:
    rules = _compiled(lexicon, name, text)
    entries = lexicon.entries.drop_nulls("derived").sort(-pl.col("frequency").fill_null(0), "item")
    divided = zip(rules, _divided(rules, entries), strict=True)
    return rules, pl.concat(_measured(rule, taken, lexicon) for rule, taken in divided)


def _compiled(lexicon: Lexicon, name: str, text: str) -> list[WrittenRule]:
    """A line is a rule, unless it is empty or begins with #."""
    if name == AUTO:
        if lexicon.name not in SHIPPED:
            raise LexdbError(f"No rules ship for {lexicon.name}. Give yours with --rules FILE.")
        name, text = lexicon.name, read_rules(lexicon.name)
    rules, mistakes = [], list[str]()
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line and not line.startswith("#") and len(mistakes) < MISTAKES_SHOWN:
            try:
                rules.append(compile_rule(line, lexicon.inventory))
            except LexdbError as error:
                mistakes.append(f"{name}, line {number}: {error}")
    if mistakes or not rules:
        raise LexdbError("\n".join(mistakes) or f"{name} has no rules, such as: ∅ -> s / _ #")
    return rules


def _divided(rules: list[WrittenRule], words: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """For each rule, the words that it is the first to match, with their forms."""
    for rule in rules:
        matches = words.select(rule.matches(pl.col("base"))).to_series()
        yield words.filter(matches).with_columns(form=rule.rewrite(pl.col("base")))
        words = words.filter(~matches)


def _measured(rule: WrittenRule, taken: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    hit = pl.col("form") == pl.col("derived")
    classes = Counter(lexicon.classify(*pair) for pair in taken.select("base", "form").iter_rows())
    texts = {
        "pattern": rule.text,
        "change": rule.change,
        "context": rule.context,
        "inserted": rule.inserted,
        "class": max(classes, key=classes.__getitem__, default=None),
    }
    return taken.select(
        **{name: pl.lit(text, pl.String) for name, text in texts.items()},
        regexes=pl.lit(list(rule.regexes)),
        hit_items=pl.col("item").filter(hit).implode(),
        exception_items=pl.col("item").filter(~hit).implode(),
    )
