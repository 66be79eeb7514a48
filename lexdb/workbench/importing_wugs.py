"""Bringing in wug sets, and an outside model's scores."""

from typing import TYPE_CHECKING

import polars as pl

from lexdb.errors import LexdbError
from lexdb.formats import builtin
from lexdb.lexicon import Lexicon
from lexdb.store import lexicons, runs
from lexdb.workbench.core import log
from lexdb.workbench.running import Running

if TYPE_CHECKING:
    from lexdb.formats.options import Options
    from lexdb.formats.tables import Source


class ImportingWugs(Running):
    """The parts of `import_` for --from wugs and --from scores."""

    def _import_wugs(
        self,
        source: "Source",
        name: str,
        options: "Options",
        replace: bool,
        lexicon: str | None = None,
        layout: str | None = None,
        response: str | None = None,
        match: str = "change",
        **stray: object,
    ) -> pl.DataFrame:
        from lexdb.formats import readers, wugs

        _refuse(stray, "wugs")
        known = self.lexicon(lexicon or self._only_lexicon())
        if options.inventory and options.inventory.segments != known.inventory.segments:
            raise LexdbError(f"Wugs have the inventory of {known.name}. Rewrite theirs with --map.")
        if name == known.name or (name in builtin.BUILT_IN and not replace):
            raise LexdbError(f"The name {name} is taken. Choose another with --name.")
        wug_set, tables = wugs.read(source, name, known, options, layout, response, match)
        with self.store.writing() as connection:
            lexicons.save(connection, wug_set, readers.described(source), replace, tables)
        if wug_set.entries["guessed"].any():
            log.info("To override a guess, write the wug as SPELLING=/TRANSCRIPTION/ in the file.")
        return wugs.summary(wug_set, tables["responses"])

    def _only_lexicon(self) -> str:
        stored = self.select("SELECT lexicon FROM lexicons WHERE kind = 'lexicon'")["lexicon"]
        if len(stored) != 1:
            example = stored[0] if len(stored) else "nl-plural"
            raise LexdbError(f"Name the lexicon that the wugs are for, as in --lexicon {example}.")
        log.info("Reading the wugs by %s, the only lexicon in the store.", stored[0])
        return str(stored[0])

    def _import_scores(
        self,
        source: "Source",
        name: str,
        options: "Options",
        replace: bool,
        test: str | None = None,
        lexicon: str | None = None,
        **stray: object,
    ) -> pl.DataFrame:
        from lexdb.experiments.evaluation.outside import outside_run
        from lexdb.formats import scores

        _refuse(stray, "scores")
        if not test:
            raise LexdbError("Name the wug set or lexicon that was scored, with --test.")
        test_id, lexicon_id = self.lexicon_id(test), self.lexicon_id(lexicon or test)
        tested = self.lexicon(test_id)
        known = self.lexicon(lexicon_id).in_symbols_of(tested.inventory)
        if not tested.transcribed:
            raise LexdbError(f"{test} has no words, so scores cannot be matched to it.")
        rows = scores.read(source, tested, self._recorded(tested), known, options)
        record, configs, tables = outside_run(rows, tested, known)
        record |= {"lexicon_id": lexicon_id, "test_ids": [test_id]}
        with self.store.writing() as connection:
            if lexicons.listed(connection).get(test) != test_id:
                raise LexdbError(f"{test} was replaced meanwhile. Repeat the command.")
            if not runs.same(connection, record, name, replace):
                run = runs.begin(connection, record, name, name, {"configs": configs})
                runs.save_unit(connection, run, 0, tables)
        return self.scores(name)

    def _recorded(self, test: Lexicon) -> pl.DataFrame:
        """The forms that a lexicon attests, or that people responded to."""
        if test.kind == "lexicon":
            return test.entries.select("lexeme", "derived", "derived_spelling", "class", same=None)
        rows = self.select(
            """SELECT DISTINCT item, form, form_spelling, class, matches FROM responses
               WHERE wug_set = $name ORDER BY ALL""",
            name=test.name,
        )
        return rows.with_columns(
            pl.Series(name, [each and test.inventory.parse(each) for each in rows[name]], pl.String)
            for name in ("form", "matches")
        )


def _refuse(stray: dict[str, object], format_: str) -> None:
    for option in stray:
        raise LexdbError(f"--{option} is not an option of --from {format_}.")
