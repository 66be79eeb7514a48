"""Scoring each label by its share of the analogical set."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.errors import LexdbError, Remedy, note
from lexdb.learners.am import GANGS
from lexdb.learners.am.exemplars import IGNORED, NO_LEXEME, ExemplarTable, Sorting
from lexdb.learners.am.lattice import Weights
from lexdb.learners.encoder import Encoder, Numbering, encode, encoder_of, features
from lexdb.learners.encoding import NO_COLUMNS, QUANTITIES
from lexdb.learners.encoding_tables import encoding_tables
from lexdb.learners.labels import labels_of
from lexdb.learners.model import Explanation, SweepingModel, of_config
from lexdb.learners.offering import candidates, offered
from lexdb.learners.settings import Config, Configs
from lexdb.learners.sweep import Job, Result, Tables
from lexdb.lexicon import Lexicon

MAX_FEATURES = 20
GANGS_STORED = 5
WORDS_EXPLAINED, WORDS_PER_GANG = 40, 5


class AnalogicalModel(SweepingModel):
    def __init__(self, training: Lexicon, config: Config) -> None:
        config = _symbolic(config)
        super().__init__(training, config)
        _check_size(training, config)
        self.labels = labels_of(training, config["labels"])
        self.yields_forms = self.labels.yields_forms
        self.numbered_labels = Numbering(self.labels.values)
        self.numberings = list(map(encoder_of(training).numbering, features(training, config)))
        self.exemplars = ExemplarTable(
            np.column_stack([each.numbers for each in self.numberings]),
            self.numbered_labels.numbers,
            training.entries["lexeme"].to_numpy(),
        )

    @classmethod
    def prepare(cls, lexicon: Lexicon, tests: Sequence[Lexicon], configs: Configs) -> Tables:
        configs = {number: _symbolic(config) for number, config in configs.items()}
        for config in configs.values():
            _check_size(lexicon, config)
        return encoding_tables(lexicon, tests, configs)

    def sweep(self, job: Job) -> Result:
        [number] = job.configs
        values = encode(self.training, self.config, job.items)
        contexts, hidden = self._numbered(values), _hidden(job.items)
        offers = offered(self.labels, job.items)
        offer_rows = offers["row"].to_numpy()
        labels = self.numbered_labels.number(offers["label"])
        scores, gangs = np.zeros(len(offers)), []
        for start in range(0, len(values), self.exemplars.words_at_once):
            block = slice(start, start + self.exemplars.words_at_once)
            sorting = self.exemplars.sort(contexts[block], hidden[block])
            weights = sorting.lattice.pointers(self.config["pointers"] == "quadratic")
            gangs.append(self._strongest_gangs(sorting, weights, start))
            if backoff := self.config["backoff"]:
                weights = (1 - backoff) * weights + backoff * sorting.lattice.backoff()
            own = slice(*offer_rows.searchsorted([block.start, block.stop]))
            by_label = self.exemplars.by_label(sorting, weights)
            scores[own] = by_label[offer_rows[own] - start, labels[own]]
        tables = {}
        if gangs and job.with_tables:
            written = self._written_gangs(pl.concat(gangs), job.items, values)
            tables[GANGS.name] = of_config(GANGS.name, written, number)
        rows = candidates(offers, pl.Series(scores)).with_columns(config=number)
        return Result.from_rows(job, rows, tables)

    def explain(self, item: pl.DataFrame) -> Explanation:
        """The analogical set, gang by gang."""
        values = encode(self.training, self.config, item)
        sorting = self.exemplars.sort(self._numbered(values), _hidden(item))
        pointers = sorting.lattice.pointers(self.config["pointers"] == "quadratic")[:, 0]
        entries = self.training.entries.with_columns(
            subcontext=sorting.cells[0, self.exemplars.of_entry],
            label=self.labels.written(self.labels.values),
        ).filter(pl.col("lexeme").ne_missing(item["lexeme"].item()))
        members = (
            entries.with_columns(share=pointers[entries["subcontext"]])
            .filter(pl.col("share") > 0)
            .with_columns(
                gang=_pattern(list(map(pl.lit, values.row(0)))),
                exemplars=pl.len().over("subcontext"),
                gang_share=pl.sum("share").over("subcontext"),
            )
            .sort(-pl.col("gang_share"), "subcontext", -pl.col("frequency").fill_null(0), "item")
        )
        shown = members.filter(pl.int_range(pl.len()).over("subcontext") < WORDS_PER_GANG)
        rows = shown.head(WORDS_EXPLAINED).select(
            *("gang", "gang_share", "class"),
            pl.col("base_spelling").alias("spelling"),
            self.training.inventory.unpacked(pl.col("base", "derived")),
            *("share", "exemplars", "label", "item"),
        )
        sizes = f"{len(members):,} exemplars in {members['subcontext'].n_unique():,} gangs"
        notes = [
            f"The analogical set has {sizes}. At most {WORDS_PER_GANG} of a gang are listed.",
            f"A gang shares the features that are not *, of: {', '.join(values.columns)}.",
        ]
        brief = rows.drop("base", "label", "item") if self.training.transcribed else None
        return Explanation(rows, brief, tuple(map(note, notes)))

    def encoding(self, item: pl.DataFrame) -> pl.DataFrame:
        values = encode(self.training, self.config, item)
        return values.unpivot(variable_name="feature").with_columns(weight=1.0)

    def _numbered(self, values: pl.DataFrame) -> NDArray[np.int32]:
        columns = zip(self.numberings, values, strict=True)
        contexts = np.column_stack([numbering.number(column) for numbering, column in columns])
        if self.config["nulls"] == "ignored":
            contexts[(values == Encoder(self.training, values).empty).to_numpy()] = IGNORED
        return contexts

    def _strongest_gangs(self, sorting: Sorting, pointers: Weights, first_row: int) -> pl.DataFrame:
        sizes, lowest, highest = sorting.lattice.subcontexts
        filled = np.flatnonzero((pointers > 0) & (sizes > 0))
        subcontexts, words = cells = np.unravel_index(filled, sizes.shape)
        return pl.DataFrame(
            {
                "row": words + first_row,
                "subcontext": subcontexts,
                "exemplars": sizes[cells].astype(np.int32),
                "share": pointers[cells] * sizes[cells],
                "agrees": lowest[cells] == highest[cells],
                "entry": self.exemplars.entries[sorting.examples[cells]],
            }
        )

    def _written_gangs(
        self, gangs: pl.DataFrame, items: pl.DataFrame, values: pl.DataFrame
    ) -> pl.DataFrame:
        gangs = gangs.sort("row", -pl.col("share"), "subcontext")
        gangs = gangs.filter(pl.int_range(pl.len()).over("row") < GANGS_STORED)
        rows, entries = gangs["row"], gangs["entry"]
        context = [pl.lit(column.gather(rows)) for column in values]
        return gangs.with_columns(items.select("base", "base_spelling")[rows]).select(
            self.training.inventory.unpacked(pl.col("base")),
            *("base_spelling", "exemplars", "share"),
            context=pl.concat_str(context, separator=" "),
            gang=_pattern(context),
            label=pl.when("agrees").then(self.labels.written(self.labels.values.gather(entries))),
            example=self.training.entries["item"].gather(entries),
        )


def _pattern(context: list[pl.Expr]) -> pl.Expr:
    """A word's features, with * for those in which a `subcontext` differs from it."""
    differs = [pl.col("subcontext") & (1 << bit) > 0 for bit in reversed(range(len(context)))]
    parts = (
        pl.when(d).then(pl.lit("*")).otherwise(v) for d, v in zip(differs, context, strict=True)
    )
    return pl.concat_str(parts, separator=" ")


def _symbolic(config: Config) -> Config:
    """A feature is shared or it is not, so a number is a symbol like any other."""
    return {**config, QUANTITIES.name: False}


def _hidden(items: pl.DataFrame) -> NDArray[np.int32]:
    return items["lexeme"].fill_null(NO_LEXEME).to_numpy()


def _check_size(lexicon: Lexicon, config: Config) -> None:
    if (count := len(features(lexicon, config))) <= MAX_FEATURES:
        return
    remedies = []
    if lexicon.transcribed:
        remedies.append(Remedy("To encode less of a word", syllables=1, segments=3, edge="auto"))
    if config["columns"] != NO_COLUMNS:
        remedies.append(Remedy("To use fewer columns", columns="NAME+NAME"))
    raise LexdbError(
        f"am takes at most {MAX_FEATURES} features, since its work doubles with each. "
        f"This encoding has {count}.",
        *remedies,
    )
