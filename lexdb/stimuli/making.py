"""Nonce words for experiments."""

from collections.abc import Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path

import polars as pl

from lexdb.errors import LexdbError, Remedy, taken, unknown
from lexdb.exporting import export
from lexdb.formats import builtin
from lexdb.formats.files import read_text
from lexdb.learners import LEARNERS, chosen_learner, learner_named
from lexdb.learners.declaration import Learner
from lexdb.learners.fitting import fitted, one_config
from lexdb.learners.given_columns import used_columns
from lexdb.learners.settings import Config
from lexdb.lexicon import Lexicon, complete
from lexdb.questions.predicting import candidates
from lexdb.runs.stored import StoredRun
from lexdb.stimuli import choice, pool
from lexdb.stimuli.design import LIST, Design
from lexdb.stimuli.questionnaire import questionnaire
from lexdb.stimuli.real_words import RealWords
from lexdb.store.lexicons import NewLexicon
from lexdb.workspace import Workspace, check_name

CHOICES = ("balance", "disagree", "random")
MAX_STIMULI = 2000
POOL = 3000  # words for the learners to choose among, unless many are asked for
RANDOM_POOL = 500  # with no rare class to find, fewer will do


def stimuli(
    workspace: Workspace,
    lexicon: str,
    name: str,
    *,
    count: int,
    ranges: Mapping[str, object],
    pattern: str | None,
    exclude: Sequence[str],
    choose: str,
    learners: Sequence[str],
    out: str | PathLike[str] | None,
    seed: int,
    replace: bool,
    cross: Sequence[str] = (),
    lists: int | None = None,
) -> pl.DataFrame:
    """Draw a pool of words within the `ranges`, let the learners choose, and store the wug set."""
    known = workspace.lexicon(lexicon)
    judges = _judges(workspace, known, choose, learners)
    _check_name(workspace, name, replace)
    if out and Path(out).suffix.lower() not in (".xlsx", ".csv", ".tsv"):
        raise LexdbError(f"The questionnaire is an .xlsx, .csv or .tsv file, unlike {out}.")
    if not 1 <= count <= MAX_STIMULI:
        raise LexdbError(f"count takes a number from 1 to {MAX_STIMULI:,}, not {count}.")
    constraints = pool.constraints(known, pattern, **ranges)
    design = Design.of(known, cross, lists, count)
    real = _real_words(workspace, known, exclude)
    wanted = max(pool.SPARE * count, RANDOM_POOL if choose == "random" else POOL)
    words = pool.pool(known, constraints, real, count, wanted, seed)
    answers = {
        judge: _answers(known, learner, config, design, words)
        for judge, (learner, config) in judges.items()
    }
    words = choice.chosen(known, real, words, answers, choose, count)
    items = design.items(words, [*map(choice.class_column, judges), "syllables"])
    questions = questionnaire(known, items, list(answers.values()))
    if lists:
        questions = questions.sort(LIST, maintain_order=True)
    wugs = Lexicon(name, known.inventory, _entries(known, items), "wug set")
    if out:
        export(workspace, questions, out, replace=replace)
    workspace.save(NewLexicon(wugs, f"stimuli from {lexicon}, seed {seed}"), replace=replace)
    return questions


def _answers(
    lexicon: Lexicon, learner: Learner, config: Config, design: Design, words: pl.DataFrame
) -> pl.DataFrame:
    """A learner's candidates for each word. If it uses columns, their mean over the conditions."""
    used = used_columns(lexicon, [config])
    for column in used:
        if column not in design.levels:
            crossing = Remedy("To give it to the words", cross=column)
            raise LexdbError(f"The model uses {column}, which nonce words lack.", crossing)
    items = design.crossed(words) if used else words
    asked = _entries(lexicon, items).with_columns(items["row"])
    found = candidates(fitted(learner, lexicon, config), asked)
    if not used:
        return found
    means = found.group_by("row", "class", "form", maintain_order=True).agg(
        pl.sum("score") / design.size
    )
    return means.sort("score", descending=True, maintain_order=True)


def _judges(
    workspace: Workspace, lexicon: Lexicon, choose: str, names: Sequence[str]
) -> dict[str, tuple[Learner, Config]]:
    """The learners whose predictions choose the words and supply the forms."""
    if choose not in CHOICES:
        raise unknown("way to choose", choose, CHOICES)
    if not lexicon.transcribed:
        raise LexdbError(f"{lexicon.name} has no transcriptions to imitate.")
    usual = [chosen_learner(None, ()).name]
    if choose == "disagree":
        usual.append(chosen_learner(None, (), lambda learner: learner.has_rules).name)
    names = names or usual
    if choose == "disagree" and len(names) != 2:
        raise LexdbError("To disagree takes two different learners.")
    judges = {}
    for name in names:
        learner, settings = name, {}
        if name not in LEARNERS:
            if name not in (runs := workspace.store.select("SELECT run FROM runs")["run"]):
                raise unknown("learner or run", name, [*LEARNERS, *runs])
            run = StoredRun.named(workspace, name)
            learner, settings = run.origin.learner, run.settings
        declared = learner_named(learner)
        judges[name] = declared, one_config(declared, lexicon, settings)
    return judges


def _check_name(workspace: Workspace, name: str, replace: bool) -> None:
    """A wug set may be replaced, but never a lexicon or people's responses."""
    check_name(name)
    record = workspace.listed().get(name)
    if name in builtin.BUILT_IN or (record and (record.kind == "lexicon" or record.has_responses)):
        raise LexdbError(f"{name} holds a lexicon or responses. Choose another name.")
    if record and not replace:
        raise taken(name)


def _real_words(workspace: Workspace, lexicon: Lexicon, exclude: Sequence[str]) -> RealWords:
    """What is to be excluded, and all that lexdb has of a language with a built-in inventory."""
    real, listed = [lexicon], list[str]()
    alike = (
        each
        for each in builtin.INVENTORIES
        if builtin.inventory(each).segments == lexicon.inventory.segments
    )
    language = next(alike, None)
    for name, each in builtin.BUILT_IN.items():
        if each == language and name != lexicon.name:
            real.append(_built_in(name))
    for name in exclude:
        if Path(name).is_file():
            listed += read_text(workspace.outside(name)).split()
        elif name in (names := workspace.listing()["lexicon"]):
            real.append(workspace.lexicon(name).in_symbols_of(lexicon.inventory))
        else:
            raise unknown("file or lexicon", name, names)
    return RealWords(real, listed, language)


@cache
def _built_in(name: str) -> Lexicon:
    """Not through the workspace, which would store it."""
    return builtin.read(name)[0]


def _entries(lexicon: Lexicon, words: pl.DataFrame) -> pl.DataFrame:
    rows = words.drop("row", "base", "bare", "syllables", "segments", "letters")
    rows = rows.rename({"syllabified": "base"}).with_row_index("lexeme")  # each is its own item
    return complete(rows, lexicon.inventory, lexicon.syllabify)
