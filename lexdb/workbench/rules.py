"""Rules and patterns."""

import polars as pl

from lexdb.errors import LexdbError, unknown
from lexdb.learners import LEARNERS, learner_named
from lexdb.lexicon import Lexicon
from lexdb.phonology import changes
from lexdb.store import rules as stored_rules
from lexdb.words import resolve
from lexdb.workbench.core import log
from lexdb.workbench.running import Progress, Running

CUT = ("before", "matched", "after")


class Rules(Running):
    """Rules and patterns."""

    def rules(
        self,
        lexicon: str,
        word: str | None = None,
        *,
        run: str | None = None,
        learner: str = "mgl",
        config: int = 1,
        fold: int | None = None,
        progress: Progress = lambda done, total: None,
        **settings: object,
    ) -> pl.DataFrame:
        """The rules that cover a word, or else all of them, best first.

        Without `run`, they are learned from the whole lexicon when first needed.
        """
        name = self.rules_run(lexicon, run=run, learner=learner, progress=progress, **settings)
        record = self.finished_run(name)
        known = self.lexicon(record.lexicon_id)
        if known.name != lexicon:
            raise LexdbError(f"The run {name} learned from {known.name}, not from {lexicon}.")
        words = None if word is None else resolve(known, [word]).unique("base", maintain_order=True)
        with self.store.reading() as connection:
            grammar = stored_rules.grammar(connection, record, config, fold)
            if words is None:
                rows = stored_rules.listed(connection, grammar)
            else:
                rows = pl.concat(
                    _applied(
                        stored_rules.matching(connection, grammar, base), grammar, known, entry
                    )
                    for base, entry in zip(words["base"], words.iter_slices(1), strict=True)
                )
        return rows.with_columns(
            examples=_named(known, "hit_items"), exceptions=_named(known, "exception_items")
        ).drop("hit_items", "exception_items")

    def rules_run(
        self,
        lexicon: str,
        *,
        run: str | None = None,
        learner: str = "mgl",
        progress: Progress = lambda done, total: None,
        **settings: object,
    ) -> str:
        """The name of the run that `rules` reads, which is made if need be."""
        if run and settings:
            raise LexdbError("A run has its own settings. Choose among them with --config.")
        if run:
            return run
        if learner == "mgl" and "rules" in settings:
            learner = "rulelist"
        if not learner_named(learner).has_rules:
            raise unknown("rule learner", learner, (n for n, e in LEARNERS.items() if e.has_rules))
        lexicon_id = self.lexicon_id(lexicon)
        if not settings:
            with self.store.reading() as connection:
                if name := stored_rules.default_run(connection, learner, lexicon_id):
                    return name
            log.info("Learning the %s rules of %s. They are kept for next time.", learner, lexicon)
        return self.store_run(learner, lexicon, progress=progress, **settings)  # type: ignore[arg-type]

    def rule_entries(
        self, run: str, rule: int, config: int = 1, fold: int | None = None
    ) -> pl.DataFrame:
        """The entries in a rule's scope, with the form that it gives each. See the column hit."""
        record = self.finished_run(run)
        with self.store.reading() as connection:
            grammar = stored_rules.grammar(connection, record, config, fold)
            return stored_rules.entries(connection, grammar, rule)

    def find(self, lexicon: str, pattern: str) -> pl.DataFrame:
        """The entries whose base matches a pattern, with the base cut around the first match."""
        from lexdb.phonology.patterns import compile_pattern

        known = self.lexicon(lexicon)
        if not known.transcribed:
            raise LexdbError(f"{lexicon} has no transcriptions. Search its columns with sql.")
        compiled, base = compile_pattern(pattern, known.inventory), pl.col("base")
        shown = ("item", "base_spelling", "base", "derived_spelling", "derived", "class")
        extras = [name for name in known.extras if name not in CUT]
        return (
            known.entries.filter(compiled.matches(base))
            .select(*shown, "frequency", *extras, *compiled.cut(base))
            .with_columns(known.inventory.unpacked(pl.col("base", "derived", *CUT)))
        )

    @staticmethod
    def class_distribution(entries: pl.DataFrame) -> pl.DataFrame:
        """How many of some entries each class has, commonest first."""
        counts = entries.group_by("class").len("entries")
        shares = counts.with_columns(share=pl.col("entries") / pl.sum("entries"))
        return shares.sort("entries", "class", descending=[True, False])


def _applied(
    rules: pl.DataFrame, grammar: stored_rules.Grammar, lexicon: Lexicon, word: pl.DataFrame
) -> pl.DataFrame:
    """The rules that cover a word, with the form that each makes and where it matched."""
    from lexdb.learners.mgl.phonology import Phonology

    base, repair = word["base"][0], Phonology(grammar.repairs).repair
    if not rules["conditions"].has_nulls() and len(rules):
        covers = learner_named(grammar.run.learner).module.covers
        rules = rules.filter(covers(lexicon, grammar.settings, rules["conditions"].to_list(), word))

    def made(inserted: str | None, cuts: list[int] | None) -> tuple[str | None, ...]:
        if cuts is None or inserted is None:
            return (inserted and changes.apply(inserted, base), None, None, None)
        start, slot, rest, end = cuts
        form = repair(base[:slot] + inserted + base[rest:])
        return form, base[:start], base[start:end], base[end:]

    columns = dict.fromkeys(("form", *CUT), pl.String)
    rows = [made(*row) for row in rules.select("inserted", "cuts").iter_rows()]
    return (
        rules.drop("inserted", "cuts", "conditions")
        .hstack(pl.DataFrame(rows, columns, orient="row"))
        .with_columns(pl.lit(word[name][0]).alias(name) for name in ("word", "base", "guessed"))
        .with_columns(lexicon.inventory.unpacked(pl.col("base", *columns)))
    )


def _named(lexicon: Lexicon, items: str) -> pl.Expr:
    """A list of items, as their derived forms in spelling or else transcribed."""
    derived = lexicon.inventory.unpacked(pl.col("derived"))
    spelled = ("derived_spelling", "base_spelling", derived, pl.col("item").cast(pl.String))
    names = lexicon.entries.select(pl.coalesce(spelled)).to_series()
    named = pl.element().replace_strict(lexicon.entries["item"], names, return_dtype=pl.String)
    return pl.col(items).list.eval(named)
