"""What looking around needs beyond the commands: searches, pages and matrices."""

from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import polars as pl

from lexdb.errors import LexdbError
from lexdb.formats import builtin
from lexdb.lexicon import Lexicon
from lexdb.store import lexicons
from lexdb.store.frames import literal
from lexdb.words import resolve
from lexdb.workbench.predicting import Predicting
from lexdb.workbench.rules import Rules

NEIGHBOURS_LEARNER = "mbl"  # whose settings `encoding` and `neighbours` take
PAGE_ROWS = 10_000
PAGE_MEMORY = "48MB"  # tried first, since DuckDB keeps all that it reads up to its limit
PATTERN_SIGNS = "[#_ ="


@dataclass(frozen=True)
class ResultPage:
    """Some rows of a query. `following` describes the next row, if there is one."""

    query: str
    number: int
    rows: pl.DataFrame
    following: str | None


class Browsing(Rules, Predicting):
    """What the terminal UI asks for. No method keeps the store once it has returned."""

    def shelf(self) -> pl.DataFrame:
        """Each lexicon and wug set with its kind and inventory, the user's own first."""
        places = {name: place for place, name in enumerate(builtin.BUILT_IN, 1)}
        name = pl.col("lexicon")
        return (
            self.lexicons()
            .with_columns(
                pl.col("kind").fill_null(
                    pl.when(name.str.ends_with("-wugs"))
                    .then(pl.lit("wug set"))
                    .otherwise(pl.lit("lexicon"))
                ),
                pl.col("inventory").fill_null(name.replace(builtin.BUILT_IN)),
            )
            .sort(name.replace_strict(places, default=0), name)
            .select("lexicon", "kind", "inventory", "entries", "source")
        )

    def search(self, lexicon: str, text: str = "", where: str = "") -> pl.DataFrame:
        """The entries that match a spelling, a `/transcription/` or a pattern, and `where`.

        `-heid` is an ending and `ge-` a beginning. Equal spellings come first, then those that
        begin alike. `before`, `matched` and `after` are the base, cut where it matched.
        """
        known, text = self.lexicon(lexicon), text.strip()
        rows = _readable(known)
        if text.startswith("/"):
            rows = _sounding(known, text.strip("/"))
        elif text:
            rows = _spelled(known, text.lower())
            if rows.is_empty() and known.transcribed and set(text) & set(PATTERN_SIGNS):
                rows = self.find(lexicon, text)
        if where.strip():
            lexicon_id = self.lexicon_id(lexicon)
            with self.store.reading() as connection:
                kept = lexicons.rows_where(connection, "entries", lexicon_id, where)
            rows = rows.filter(pl.col("item").is_in(kept["item"].implode()))
        return rows

    def feature_table(self, lexicon: str) -> pl.DataFrame:
        """The lexicon's inventory: a row per segment and a column per feature."""
        inventory = self.lexicon(lexicon).inventory
        columns: dict[str, list[Any]] = {
            "segment": [segment.symbol for segment in inventory.segments],
            "ipa": [segment.ipa for segment in inventory.segments],
            "sonority": [segment.sonority for segment in inventory.segments],
        }
        for at, feature in enumerate(inventory.features):
            values = [segment.values[at] for segment in inventory.segments]
            signs = {0: "-", 1: "+", None: None}
            binary = set(values) <= signs.keys()
            columns[feature] = [signs[value] for value in values] if binary else values
        return pl.DataFrame(columns)

    def word(self, lexicon: str, word: str) -> pl.DataFrame:
        """The entries that a word names, with their bases in syllables; for a nonce word, one."""
        known = self.lexicon(lexicon)
        rows = resolve(known, [word])
        if rows["lexeme"][0] is not None:
            rows = known.entries.filter(pl.col("lexeme").is_in(rows["lexeme"].implode()))
        return rows.with_columns(known.inventory.unpacked(pl.col("base", "syllabified", "derived")))

    def warm(self, lexicon: str, learner: str) -> None:
        """Ask a learner about an invented word, so that its next answer is quick."""
        first = _readable(self.lexicon(lexicon)).row(0, named=True)
        self.predict(lexicon, 2 * (first["base_spelling"] or first["base"]), learner=learner)

    def word_responses(self, lexicon: str, word: str) -> pl.DataFrame:
        """What people made of a word, in wug sets with the lexicon's inventory and classes."""
        if f"{lexicon}-wugs" in builtin.BUILT_IN and self.store.writable:
            self.lexicon_id(f"{lexicon}-wugs")
        entry = self.word(lexicon, word).row(0, named=True)
        spelled = (
            pl.col("base_spelling").str.to_lowercase() == (entry["base_spelling"] or "").lower()
        )
        inventory = self.lexicon(lexicon).inventory.name
        own = self.lexicon(lexicon).entries["class"].unique().implode()
        alike = (pl.col("class").is_in(own) & (pl.col("class") != "other")).any().over("wug_set")
        return (
            _responses(self, self.store.stamp)
            .filter(alike, (pl.col("base") == entry["base"]) | spelled, inventory=inventory)
            .drop("inventory", "base", "base_spelling")
        )

    def rule_runs(self, lexicon: str) -> list[str]:
        """The lexicon's runs that hold rules, newest first, but for the learners' default ones."""
        return self.select(
            """SELECT run FROM stored.finished_runs
               WHERE lexicon_id = $id AND NOT is_default
                   AND run_id IN (SELECT run_id FROM stored.rules)
               ORDER BY run_id DESC""",
            id=self.lexicon_id(lexicon),
        )["run"].to_list()

    @staticmethod
    def filter_rules(
        rules: pl.DataFrame, change: str = "", scope: float = 0, confidence: float = 0
    ) -> pl.DataFrame:
        """The rules of this class or with this in their change, and at least these figures."""

        def tight(text: pl.Expr) -> pl.Expr:
            return text.str.replace_all(" ", "").str.replace_all("->", "→")

        changed = tight(pl.col("change")).str.contains(tight(pl.lit(change)), literal=True)
        return rules.filter(
            changed | (pl.col("class") == change) | (not change),
            pl.col("scope") >= scope,
            pl.col("confidence").fill_null(0) >= confidence,
        )

    def ranking(self, run: str) -> pl.DataFrame:
        """`scores` with accuracies first and what is fixed last; without any, the configs."""
        scores, first = self.scores(run), ("config", "form_accuracy", "class_accuracy")
        if scores.is_empty():
            configs = self.select("SELECT * FROM configs WHERE run = $run ORDER BY config", run=run)
            scores = pl.concat([scores, configs], how="diagonal_relaxed").select(scores.columns)
        fixed = [
            name for name, values in self.finished_run(run).settings.items() if len(values) < 2
        ]
        fixed += ["test"] * (scores["test"].n_unique() == 1)
        return scores.select(*first, pl.exclude("run", *first, *fixed), *fixed)

    def errors(self, run: str, config: int, test: str) -> pl.DataFrame:
        """The items whose class or form a config gets wrong, the most confident first."""
        return self.select(
            """SELECT base_spelling, base, attested_class, predicted_class, attested_form,
                      predicted_form, score, item, fold
               FROM predictions
               WHERE run = $run AND config = $config AND test = $test AND attested_class IS NOT NULL
                   AND (class_correct IS NOT true OR NOT form_correct)
               ORDER BY score DESC NULLS LAST, item""",
            run=run,
            config=config,
            test=test,
        )

    def confusion_matrix(self, run: str, config: int, test: str) -> pl.DataFrame:
        """A row per attested class, the commonest first, and a column per predicted class."""
        cells = self.select(
            """SELECT attested_class, coalesce(predicted_class, '(none)'), items FROM confusions
               WHERE run = $run AND config = $config AND test = $test
               ORDER BY sum(items) OVER (PARTITION BY attested_class) DESC, attested_class""",
            run=run,
            config=config,
            test=test,
        )
        return _matrix(cells, "attested ╲ predicted", 0)

    def gain_ratios(self, run: str, config: int) -> pl.DataFrame:
        """Each feature's gain ratio, as the mean over the folds."""
        return self.select(
            """SELECT feature, avg(gain_ratio) AS gain_ratio FROM gain_ratios
               WHERE run = $run AND config = $config
               GROUP BY feature, position ORDER BY position""",
            run=run,
            config=config,
        )

    def value_difference_matrix(self, run: str, config: int, feature: str) -> pl.DataFrame:
        """The distances between a feature's values, in the run's first fold."""
        cells = self.select(
            """SELECT value_a, value_b, distance FROM value_differences
               WHERE run = $run AND config = $config AND feature = $feature AND fold = $fold
               ORDER BY value_a, value_b""",
            run=run,
            config=config,
            feature=feature,
            fold=self.select(
                "SELECT min(fold) FROM stored.training WHERE run_id = $id",
                id=self.finished_run(run).run_id,
            ).item(),
        )
        return _matrix(cells, "╲", 0.0)

    def page(self, query: str, number: int = 0, expected: str | None = None) -> ResultPage:
        """One page of a result, for which the query is run afresh.

        `expected` is the last page's `following`, by which a result in no fixed order is noticed.
        """
        allowed, self.store.memory = self.store.memory, PAGE_MEMORY
        try:
            rows = self._window(query, number * PAGE_ROWS)
        except LexdbError as error:
            if not str(error).startswith("The query needs more"):
                raise
            self.store.memory = allowed
            rows = self._window(query, number * PAGE_ROWS)
        finally:
            self.store.memory = allowed
        try:
            pl.DataFrame(column for column in rows if "Date" in str(column.dtype)).rows()
        except (ValueError, pl.exceptions.PanicException):
            raise LexdbError("A date is too far off to show. Cast it to VARCHAR.") from None
        if expected and repr(rows.head(1).rows()) != expected:
            raise LexdbError("The rows came in another order this time. To page, add ORDER BY.")
        following = repr(rows.slice(PAGE_ROWS, 1).rows()) if len(rows) > PAGE_ROWS else None
        return ResultPage(query, number, rows.head(PAGE_ROWS), following)

    def _window(self, query: str, skip: int) -> pl.DataFrame:
        """A page's rows, and at least one more if there is one."""
        try:
            # A positional join is done by one thread, so that the rows always come in one order.
            return self.sql(
                f"""SELECT q.* FROM query({literal(query)}) q POSITIONAL JOIN range(0)
                    LIMIT {PAGE_ROWS + 1} OFFSET {skip}"""
            )
        except LexdbError as error:
            if not str(error).startswith(("Parser", "Binder", "Catalog", "Invalid Input")):
                raise LexdbError(str(error).partition("\n\nLINE 1:")[0]) from None
        # It is no single SELECT, or it is wrong and the error should quote it as it was typed.
        parts: list[pl.DataFrame] = []
        with closing(self.stream(query)) as batches:  # type: ignore[type-var]
            for batch in batches:
                parts = [*filter(len, parts), batch.slice(skip)]
                skip = max(skip - len(batch), 0)
                if sum(map(len, parts)) > PAGE_ROWS:
                    break
        return pl.concat(parts)


@lru_cache(maxsize=1)
def _responses(bench: Browsing, _stamp: object) -> pl.DataFrame:
    return bench.select(
        """SELECT inventory, base, base_spelling, any_value(form_spelling) AS spelling, class,
                  avg(rating) AS rating, avg(share) AS share, avg(rank) AS rank,
                  sum(count) AS count, form, nullif(count(participant), 0) AS participants,
                  wug_set
           FROM responses JOIN (SELECT lexicon AS wug_set, inventory FROM lexicons) USING (wug_set)
           GROUP BY ALL
           ORDER BY wug_set, rank, rating DESC, share DESC, count DESC, form"""
    )


@lru_cache(maxsize=4)
def _readable(lexicon: Lexicon) -> pl.DataFrame:
    columns = ("item", "base_spelling", "base", "derived_spelling", "derived", "class", "frequency")
    rows = lexicon.entries.with_columns(lexicon.inventory.unpacked(pl.col("base", "derived")))
    return rows.select(*columns, *(rows.get_column(extra) for extra in lexicon.extras))


def _spelled(lexicon: Lexicon, text: str) -> pl.DataFrame:
    base = pl.coalesce("base_spelling", "base").str.to_lowercase()
    derived = pl.coalesce("derived_spelling", "derived").str.to_lowercase()
    rows = _readable(lexicon)
    if text.startswith("-"):
        return rows.filter(base.str.ends_with(text[1:]))
    if text.endswith("-"):
        return rows.filter(base.str.starts_with(text[:-1]))
    found = rows.filter(
        base.str.contains(text, literal=True) | derived.str.contains(text, literal=True)
    )
    order = [base != text, derived != text, ~base.str.starts_with(text)]
    return found.sort(order, nulls_last=True, maintain_order=True)


def _sounding(lexicon: Lexicon, transcription: str) -> pl.DataFrame:
    inventory = lexicon.inventory
    sounds, bases = inventory.parse(transcription).replace(" ", ""), pl.col("base")
    if not set(sounds) & set(inventory.marks):
        bases = inventory.bare(bases)
    found, inexact = lexicon.entries.select(
        found=bases.str.contains(sounds, literal=True), inexact=bases != sounds
    )
    return _readable(lexicon).filter(found).sort(inexact.filter(found), maintain_order=True)


def _matrix(cells: pl.DataFrame, corner: str, absent: float) -> pl.DataFrame:
    """Rows of (row, column, value) as a matrix whose diagonal pairs equal names."""
    values = {(row, column): value for row, column, value in cells.iter_rows()}
    rows = list(dict.fromkeys(row for row, _ in values))
    columns = dict.fromkeys([*rows, *(column for _, column in values)])
    filled = {column: [values.get((row, column), absent) for row in rows] for column in columns}
    return pl.DataFrame({corner: rows} | filled)
