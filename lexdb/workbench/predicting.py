"""Asking a learner about single words."""

from collections.abc import Mapping

import polars as pl

from lexdb import spelling
from lexdb.errors import LexdbError
from lexdb.learners import learner_named
from lexdb.learners.declaration import Config, Learner
from lexdb.lexicon import Lexicon
from lexdb.words import resolve
from lexdb.workbench.core import Core


def one_config(learner: Learner, lexicon: Lexicon, settings: Mapping[str, object]) -> Config:
    """The config for a question about single words, which is put to the whole lexicon."""
    if lexicon.kind != "lexicon":
        raise LexdbError(f"{lexicon.name} is a wug set. Name a lexicon to learn from.")
    config, *others = learner.configs(settings)
    if others or config["size"]:
        raise LexdbError("Give each setting one value, and no size. To sweep, use run --test.")
    return config


class Predicting(Core):
    """Candidates for words."""

    def predict(
        self,
        lexicon: str,
        *words: str,
        learner: str = "mbl",
        hide: bool = False,
        **settings: object,
    ) -> pl.DataFrame:
        """Each word's candidates, best first.

        A learner that remembers words retrieves a known one. With `hide`, any learner answers as
        if it had never met the word.
        """
        declared, known = learner_named(learner), self.lexicon(lexicon)
        asked = resolve(known, words).with_row_index("row")
        config = one_config(declared, known, settings)
        retrieved = pl.col("lexeme").is_not_null() & (declared.remembers and not hide)
        answers = [_retrieve(known, asked.filter(retrieved))]
        rest = asked.filter(~retrieved)
        if hide and not declared.remembers:
            for (lexeme,), rows in rest.group_by("lexeme"):
                train = known.filter(pl.col("lexeme").ne_missing(lexeme))
                answers.append(generalize(declared, config, train, rows, False))
        elif len(rest):
            answers.append(generalize(declared, config, known, rest, hide))
        rows = asked.select("row", "word", "base", "base_spelling", "guessed").join(
            pl.concat(answers, how="diagonal_relaxed"),
            on="row",
            how="left",
            maintain_order="left_right",
        )
        spellings = [
            attested or (form and written and spelling.spell(known, written, base, form))
            for attested, written, base, form in rows.select(
                "attested_spelling", "base_spelling", "base", "form"
            ).iter_rows()
        ]
        return rows.select(
            "word",
            known.inventory.unpacked(pl.col("base")),
            pl.when("guessed")
            .then(pl.lit("guessed"))
            .otherwise(pl.lit("given"))
            .alias("transcription"),
            known.inventory.unpacked(pl.col("form")),
            pl.Series("spelling", spellings, pl.String),
            "class",
            pl.col("score").cast(pl.Float64).round(6),
            pl.col("source").fill_null("no candidate"),
        )


def _retrieve(lexicon: Lexicon, words: pl.DataFrame) -> pl.DataFrame:
    found = words.select("row", "lexeme").join(
        lexicon.entries, on="lexeme", maintain_order="left_right"
    )
    return found.select(
        "row",
        "class",
        form="derived",
        score=1 / pl.len().over("row"),
        source=pl.lit("retrieved"),
        attested_spelling="derived_spelling",
    )


def generalize(
    learner: Learner, config: Config, train: Lexicon, words: pl.DataFrame, hide: bool
) -> pl.DataFrame:
    """The candidates for entries that have a `row` and a `word`, best first."""
    from lexdb.experiments.runner import cores
    from lexdb.learners.job import Job, Result

    job = Job(train, words.drop("row", "word"), {1: config}, hide, cores(), stored=False)
    result: Result = learner.module.learn(job)
    return (
        result.classified(job)
        .with_columns(
            score=result.scores[0],
            chosen=pl.int_range(pl.len()).is_in(result.choices[0].tolist()),
            source=pl.lit("analogy" if learner.remembers else "rule"),
        )
        .filter(pl.col("score").is_not_nan())
        .sort("row", "chosen", "score", descending=[False, True, True], maintain_order=True)
        .with_columns(row=pl.lit(words["row"]).gather(pl.col("row")))
        .drop("chosen")
    )
