"""Rules and patterns."""

from collections.abc import Callable, Collection

import polars as pl
from duckdb import DuckDBPyConnection as Connection

from lexdb.errors import LexdbError
from lexdb.learners import LEARNERS, learner_named
from lexdb.lexicon import Lexicon
from lexdb.phonology import changes
from lexdb.store import rules as stored_rules
from lexdb.words import resolve
from lexdb.workbench.predicting import one_config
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
        learner: str | None = None,
        config: int = 1,
        fold: int | None = None,
        progress: Progress = lambda done, total: None,
        **settings: object,
    ) -> pl.DataFrame:
        """The rules that cover a word, or else all of them, best first.

        Without `run`, they are learned from the whole lexicon when first needed, by `learner`,
        or else by the one that has the settings given, or else by mgl.
        """
        if run and settings:
            raise LexdbError("A run has its own settings. Choose among them with --config.")
        learner = _rule_learner(learner, settings)
        # Opening the store takes longer than reading rules, so all the reads share one opening.
        with self.store.reading() as connection:
            if not run and not settings:
                run = stored_rules.default_run(connection, learner, lexicon)
            if run:
                grammar = stored_rules.grammar(connection, self.finished_run(run), config, fold)
                known = self.lexicon(grammar.run.lexicon_id)
                if known.name != lexicon:
                    raise LexdbError(f"The run {run} learned from {known.name}, not {lexicon}.")
                return _listed(connection, grammar, known, word)
        if word is not None:  # so that a mistyped word is refused before the wait
            resolve(self.lexicon(lexicon), [word])
        one_config(learner_named(learner), self.lexicon(lexicon), settings)
        run = self.store_run(learner, lexicon, progress=progress, **settings)  # type: ignore[arg-type]
        return self.rules(lexicon, word, run=run, config=config, fold=fold)

    def rule_entries(
        self, run: str, rule: int, config: int = 1, fold: int | None = None
    ) -> pl.DataFrame:
        """The entries in a rule's scope, with the form that it gives each. See the column hit."""
        with self.store.reading() as connection:
            grammar = stored_rules.grammar(connection, self.finished_run(run), config, fold)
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


def _rule_learner(name: str | None, settings: Collection[str]) -> str:
    able = [learner for learner in LEARNERS.values() if learner.has_rules]
    if name is None:
        fitting = (each for each in able if {s.name for s in each.settings} >= set(settings))
        return next(fitting, able[0]).name
    if not learner_named(name).has_rules:
        raise LexdbError(f"{name} has no rules. Choose from: {', '.join(e.name for e in able)}.")
    return name


def _listed(
    connection: Connection, grammar: stored_rules.Grammar, lexicon: Lexicon, word: str | None
) -> pl.DataFrame:
    if word is None:
        rules = stored_rules.listed(connection, grammar)
    else:
        words = resolve(lexicon, [word]).unique("base", maintain_order=True)
        rules = pl.concat(
            _applied(stored_rules.matching(connection, grammar, base), grammar, lexicon, entry)
            for base, entry in zip(words["base"], words.iter_slices(1), strict=True)
        )
    return rules.with_columns(
        examples=_named(lexicon, "hit_items"), exceptions=_named(lexicon, "exception_items")
    ).drop("hit_items", "exception_items")


def _applied(
    rules: pl.DataFrame, grammar: stored_rules.Grammar, lexicon: Lexicon, word: pl.DataFrame
) -> pl.DataFrame:
    """The rules that cover a word, with the form that each makes and where it matched."""
    from lexdb.learners.mgl.phonology import Phonology

    base, repair = word["base"][0], Phonology(grammar.repairs).repair
    if rules["conditions"].count():
        covers = learner_named(grammar.run.learner).module.covers
        rules = rules.filter(covers(lexicon, grammar.settings, rules["conditions"].to_list(), word))

    columns = dict.fromkeys(("form", *CUT), pl.String)
    rows = [_made(base, repair, *row) for row in rules.select("inserted", "cuts").iter_rows()]
    return (
        rules.drop("inserted", "cuts", "conditions")
        .hstack(pl.DataFrame(rows, columns, orient="row"))
        .with_columns(pl.lit(word[name][0]).alias(name) for name in ("word", "base", "guessed"))
        .with_columns(lexicon.inventory.unpacked(pl.col("base", *columns)))
    )


def _made(
    base: str, repair: Callable[[str], str], inserted: str | None, cuts: list[int] | None
) -> tuple[str | None, ...]:
    """A rule's form of a word, and the word cut around the match."""
    if cuts is None or inserted is None:  # a c45 rule has no place, and perhaps only a class
        return inserted and changes.apply(inserted, base), None, None, None
    start, slot, rest, end = cuts
    return repair(base[:slot] + inserted + base[rest:]), base[:start], base[start:end], base[end:]


def _named(lexicon: Lexicon, items: str) -> pl.Expr:
    """A list of items, as their derived forms in spelling or else transcribed."""
    derived = lexicon.inventory.unpacked(pl.col("derived"))
    both = pl.format("{} /{}/", "base_spelling", derived)
    choices = ("derived_spelling", both, derived, "base_spelling", pl.col("item").cast(pl.String))
    names = lexicon.entries.select(pl.coalesce(choices)).to_series()
    named = pl.element().replace_strict(lexicon.entries["item"], names, return_dtype=pl.String)
    return pl.col(items).list.eval(named)
