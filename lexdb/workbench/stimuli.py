"""Nonce words for experiments."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from lexdb.errors import LexdbError, unknown
from lexdb.formats import builtin
from lexdb.learners import LEARNERS, learner_named
from lexdb.learners.declaration import Config, Learner
from lexdb.lexicon import Lexicon, complete
from lexdb.store import lexicons
from lexdb.workbench.core import check_name
from lexdb.workbench.exporting import Exporting
from lexdb.workbench.importing import File
from lexdb.workbench.predicting import generalize, one_config

CHOICES = ("balance", "disagree", "random")
MAX_STIMULI = 2000
POOL = 2000  # the learners choose among this many words, or among five for each one asked for

Range = int | str | None


class Stimuli(Exporting):
    """Nonce words for experiments."""

    def stimuli(
        self,
        lexicon: str,
        *,
        name: str,
        count: int = 40,
        syllables: Range = "1-2",
        segments: Range = None,
        letters: Range = None,
        pattern: str | None = None,
        neighbours: Range = None,
        bigram_frequency: Range = None,
        exclude: str | Sequence[str] = (),
        choose: str = "balance",
        learners: str | Sequence[str] = (),
        out: File | None = None,
        seed: int = 1,
        replace: bool = False,
    ) -> pl.DataFrame:
        """Store nonce words as a wug set, and return a questionnaire with their candidate forms.

        A range is `2`, `"2-4"`, `"2-"` or `"-4"`. `learners` are learners or runs of one config,
        and `exclude` names lexicons, or files of spellings, with more real words to avoid.
        """
        from lexdb.experiments.stimuli import choice, pool

        known = self.lexicon(lexicon)
        judges = self._judges(known, choose, _listed(learners))
        self._check_name(name, replace)
        if out and Path(out).suffix.lower() not in (".xlsx", ".csv", ".tsv"):
            raise LexdbError(f"--out takes an .xlsx, .csv or .tsv file, not {out}.")
        if not 1 <= count <= MAX_STIMULI:
            raise LexdbError(f"--count takes a number from 1 to {MAX_STIMULI:,}, not {count}.")
        constraints = pool.constraints(
            known,
            pattern,
            syllables="1-" if syllables is None else syllables,
            segments=segments,
            letters=letters,
            neighbours=neighbours,
            bigram_frequency=bigram_frequency,
        )
        wanted = 3 * count if choose == "random" else max(POOL, 5 * count)
        real, listed = self._real_words(known, _listed(exclude))
        words = pool.pool(known, constraints, real, listed, count, wanted, seed)
        words = words.with_row_index("row")
        asked = _entries(known, words).with_columns(words["row"], word=None, lexeme=None)
        answers = {judge: generalize(*how, known, asked, False) for judge, how in judges.items()}
        words = choice.chosen(known, words, answers, choose, count)
        questionnaire = choice.questionnaire(known, words, list(answers.values()))
        wugs = Lexicon(name, known.inventory, _entries(known, words), "wug set")
        if out:
            self.export(questionnaire, out, replace=replace)
        with self.store.writing() as connection:
            lexicons.save(connection, wugs, f"stimuli from {lexicon}, seed {seed}", replace)
        return questionnaire

    def _judges(
        self, lexicon: Lexicon, choose: str, names: list[str]
    ) -> dict[str, tuple[Learner, Config]]:
        """The learners whose predictions choose the words and supply the forms."""
        if choose not in CHOICES:
            raise unknown("way to choose", choose, CHOICES)
        if not lexicon.transcribed:
            raise LexdbError(f"{lexicon.name} has no transcriptions to imitate.")
        names = names or (["mbl", "mgl"] if choose == "disagree" else ["mbl"])
        if choose == "disagree" and len(names) != 2:
            raise LexdbError("--choose disagree takes two different learners: repeat --learner.")
        judges = {}
        for name in names:
            learner, settings = name, {}
            if name not in LEARNERS:
                if name not in (runs := self.runs()["run"]):
                    raise unknown("learner or run", name, [*LEARNERS, *runs])
                run = self.finished_run(name)
                learner, settings = run.learner, run.settings
            declared = learner_named(learner)
            judges[name] = declared, one_config(declared, lexicon, settings)
        return judges

    def _check_name(self, name: str, replace: bool) -> None:
        """A wug set may be replaced, but never a lexicon or people's responses."""
        check_name(name)
        taken = self.select(
            """SELECT kind = 'lexicon' OR lexicon_id IN (SELECT lexicon_id FROM stored.responses)
               FROM stored.lexicons WHERE listed AND lexicon = $name""",
            name=name,
        ).to_series()
        if name in builtin.BUILT_IN or taken.any():
            raise LexdbError(f"{name} holds a lexicon or responses. Choose another name.")
        if len(taken) and not replace:
            raise LexdbError(f"{name} exists. Choose another name, or add --replace.")

    def _real_words(self, lexicon: Lexicon, exclude: list[str]) -> tuple[list[Lexicon], list[str]]:
        """The lexicons and spellings to avoid, with the built-in ones of the same language."""
        from lexdb.formats.files import read_text

        real, listed = [lexicon], []
        for name, language in builtin.BUILT_IN.items():
            if (
                name != lexicon.name
                and builtin.inventory(language).segments == lexicon.inventory.segments
            ):
                real.append(builtin.read(name)[0])
        for name in exclude:
            if Path(name).is_file():
                listed += read_text(self._outside(name)).split()
            elif name in (names := self.lexicons()["lexicon"]):
                real.append(self.lexicon(name).in_symbols_of(lexicon.inventory))
            else:
                raise unknown("file or lexicon", name, names)
        return real, listed


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def _entries(lexicon: Lexicon, words: pl.DataFrame) -> pl.DataFrame:
    rows = words.drop("row", "base", "bare", "syllables", "segments", "letters")
    return complete(
        rows.rename({"syllabified": "base"}), lexicon.inventory, lexicon.lexemes["base"]
    )
