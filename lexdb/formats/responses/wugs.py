"""Wug sets: nonce words, with any ratings, productions, choices or orders that people gave."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from lexdb import spelling
from lexdb.errors import LexdbError, Remedy, unknown
from lexdb.formats import dictionaries
from lexdb.formats.columns import distinct
from lexdb.formats.options import Options
from lexdb.formats.problems import LINE, Problems
from lexdb.formats.responses import choices
from lexdb.formats.responses.answers import has_any
from lexdb.formats.responses.contents import quoted
from lexdb.formats.responses.headings import NUMBERS
from lexdb.formats.responses.roles import classes_of
from lexdb.formats.responses.sources import for_responses
from lexdb.formats.responses.trials import COLUMNS, Trials, read_trials
from lexdb.formats.responses.words import Sounds, sounds_and_spellings
from lexdb.formats.tables import Source
from lexdb.lexicon import COLUMNS as ENTRIES
from lexdb.lexicon import OTHER, Lexicon, complete
from lexdb.phonology.inventory import Inventory
from lexdb.responses import RESPONSES, UNREADABLE, averaged, favourite, kinds
from lexdb.words import Word, look_up

MATCHES = ("form", "change", "class")
# The views and evaluations put these beside the source's own columns.
RESERVED = (
    *RESPONSES,
    *("lexicon_id", "wug_set", "run", "config", "score", "score_share", "offered", "guessed"),
    *("comparable", "additive", "offers", "found"),
)


def read(
    source: Source,
    name: str,
    lexicon: Lexicon,
    options: Options,
    layout: str | None = None,
    response: str | None = None,
    match: str = "form",
) -> tuple[Lexicon, pl.DataFrame]:
    """A wug set in the sounds and classes of `lexicon`, and its rows for the table of responses."""
    if match not in MATCHES:
        raise unknown("way to match", match, MATCHES)
    if lexicon.kind != "lexicon" or not lexicon.transcribed:
        raise LexdbError(f"Wugs are read by a transcribed lexicon, which {lexicon.name} is not.")
    options = for_responses(options)
    trials = read_trials(source, name, lexicon, options, layout, response)
    if options.pronunciations:
        trials = replace(trials, rows=_pronounced(trials.rows, options.pronunciations))
    wug_set, responses = build(trials, name, lexicon, options, match)
    if response is None and choices.are_fixed_sets(responses):
        trials.problems.note(
            "every wug has as many forms and responses as any other, so these are forced choices.",
            Remedy("If people were free to say anything", response="production"),
        )
        responses = responses.with_columns(
            chosen="count", count=pl.lit(None, pl.Float64), choice_set="item"
        )
    return wug_set, responses


def _pronounced(rows: pl.DataFrame, dictionary: Path) -> pl.DataFrame:
    """Rows of spelled words, in which each wug has its first sounds in a dictionary, if any."""
    for word in ("base", "form"):
        is_spelled = pl.col(f"{word}_spelling").is_null() & ~pl.col(word).str.ends_with("/")
        rows = rows.with_columns(
            pl.when(is_spelled).then(word).otherwise(f"{word}_spelling").alias(f"{word}_spelling"),
            pl.when(~is_spelled).then(word),
        )
    entries = dictionaries.read(dictionary).select(pl.col("word").str.to_lowercase(), "sounds")
    sounds = dict(entries.reverse().iter_rows())
    listed = pl.col("base_spelling").str.to_lowercase()
    listed = listed.replace_strict(sounds, default=None, return_dtype=pl.String)
    return rows.with_columns(pl.col("base").fill_null(listed))


def build(
    trials: Trials, name: str, lexicon: Lexicon, options: Options, match: str
) -> tuple[Lexicon, pl.DataFrame]:
    """Transcribe and classify the words of some trials, and number their items."""
    problems, sounds = trials.problems, Sounds(lexicon)
    others = [column for column in trials.rows.columns if column not in COLUMNS]
    extras = dict(zip(others, distinct(others, RESERVED, problems), strict=True))
    conditions = [extras[column] for column in trials.item_columns]
    rows = sounds_and_spellings(trials.rows.rename(extras), lexicon, options, problems)
    rows = problems.settle(_items(rows, conditions, lexicon, problems))
    if rows.is_empty():
        raise problems.error("no wug is left.")
    responses = rows.filter(has_any(rows, *NUMBERS))
    _note_strange_classes(responses, lexicon, problems)
    responses = _matched(_forms(responses, sounds, problems), sounds, match, problems)
    entries = _entries(rows, responses, conditions, lexicon)
    items = dict(entries.select("#wug", "lexeme").rows())
    responses = responses.with_columns(
        pl.col("item").replace_strict(items, return_dtype=pl.Int32),
        pl.col("choice_set").rank("dense").cast(pl.Int32),
        pl.col("share") / pl.when(pl.max("share") > 1).then(100).otherwise(1),
    )
    wug_set = Lexicon(name, lexicon.inventory, entries.drop("#wug"), "wug set")
    return wug_set, _written(responses, sounds).select(*RESPONSES, *extras.values())


def _note_strange_classes(responses: pl.DataFrame, lexicon: Lexicon, problems: Problems) -> None:
    classes = classes_of(lexicon)
    if strange := sorted({*responses["class"].drop_nulls()} - {*classes, OTHER}):
        problems.note(
            f"{lexicon.name} has no class {', '.join(strange[:10])}, so no candidate matches it by "
            f"class. Its classes are: {', '.join(sorted(classes)[:30])}.",
            Remedy("To rename yours", recode="COLUMN:FROM=TO,..."),
        )


def _items(
    rows: pl.DataFrame, conditions: list[str], lexicon: Lexicon, problems: Problems
) -> pl.DataFrame:
    """Number each wug under each condition as an `item`, with a `base` that may be `guessed`."""
    base, word = pl.col("base"), pl.col("base_spelling").str.to_lowercase()
    # One row's transcription holds for all the rows of that spelling.
    given = pl.when(word.is_not_null()).then(base.drop_nulls().first().over(word))
    rows = rows.with_columns(
        base.fill_null(given), pl.col("base_spelling").first().over(word)
    ).with_row_index("item")
    syllabify = lexicon.syllabify
    wugs = rows.group_by("base", "base_spelling", maintain_order=True).agg(pl.col(LINE, "item"))
    sounds = _sounds_of(wugs.filter(base.is_null())["base_spelling"].to_list(), lexicon)
    bases, guessed = list[str | None](), list[bool]()
    for sounded, spelled, lines, _ in wugs.iter_rows():
        if isinstance(found := sounded or sounds[spelled], LexdbError):
            problems.found.setdefault(str(found), []).extend(lines)
            whole = stressed = ""
        else:
            whole = syllabify(found)
            stressed = spelling.add_stress(lexicon, whole)
        bases.append(stressed or None)
        filled_in = not sounded or (stressed != whole and " " in whole)
        guessed.append(filled_in and spelling.needs_guesses(lexicon))
    wugs = wugs.select("item", base=pl.Series(bases, dtype=pl.String), guessed=pl.Series(guessed))
    rows = rows.drop("base").join(wugs.explode("item"), on="item", maintain_order="left")
    unsyllabified = base.str.replace_all(" ", "")
    return rows.with_columns(pl.col("item").min().over(unsyllabified, "base_spelling", *conditions))


def _sounds_of(spellings: list[str], lexicon: Lexicon) -> dict[str, str | LexdbError]:
    """Each spelling's transcription: the lexicon's if it has the word, or else a guess."""
    found = look_up(lexicon, [Word(each, None) for each in spellings])
    known = {
        spelled: lexicon.lexemes["syllabified"][rows[0]]
        for spelled, rows in zip(spellings, found, strict=True)
        if rows
    }
    new = [each for each in spellings if each not in known]
    return known | dict(zip(new, spelling.transcribe_words(lexicon, new), strict=True))


def _forms(rows: pl.DataFrame, sounds: Sounds, problems: Problems) -> pl.DataFrame:
    """Give each response that has a form its transcription, with stress."""
    rows = rows.with_columns(pl.col("base", "form").str.replace_all(" ", ""))
    forms = transcribed(rows, sounds)
    guessed = rows["form"].is_null() & forms.is_not_null()
    if guessed.any():
        guessed &= spelling.needs_guesses(sounds.lexicon)
    rows = rows.with_columns(form=forms, form_guessed=guessed)
    unreadable = pl.col("form").is_null() & pl.col("class").is_null()
    if len(texts := rows.filter(unreadable)["form_spelling"]):
        problems.note(f"the responses {quoted(texts)} are no words: kept, but not counted.")
    return rows.with_columns(
        pl.when(unreadable).then(pl.lit(UNREADABLE)).otherwise("class").alias("class")
    )


def transcribed(rows: pl.DataFrame, sounds: Sounds) -> pl.Series:
    """Each row's packed `form` with stress, or else a guess from its spelling, if it has one."""
    columns = ["base", "base_spelling", "form", "form_spelling"]
    words = rows.select(columns).unique(maintain_order=True)
    spelled = words.filter(pl.col("form").is_null(), pl.col("form_spelling").is_not_null())
    asked = [spelling.SpelledForm(*each) for each in spelled.drop("form").rows()]
    guesses = dict(zip(asked, sounds.forms(asked), strict=True))
    forms = [
        sounds.with_stress_of(base, form)
        if form
        else guesses.get(spelling.SpelledForm(base, base_spelling, form_spelling))
        for base, base_spelling, form, form_spelling in words.rows()
    ]
    words = words.with_columns(pl.Series("#form", forms, pl.String))
    return rows.join(words, columns, "left", nulls_equal=True, maintain_order="left")["#form"]


def _matched(rows: pl.DataFrame, sounds: Sounds, match: str, problems: Problems) -> pl.DataFrame:
    """Give each response its change, its class and the form that it `matches`."""
    pairs = rows.select("base", "form").drop_nulls().unique(maintain_order=True).rows()
    rated = {*rows.filter(pl.col("count").is_null()).select("base", "form").rows()}
    found = []
    for base, form in pairs:
        meant = sounds.intended(base, form) if match == "change" else form
        if (base, meant) in rated:  # both were put to people, so the vowel is the point
            meant = form
        class_ = sounds.lexicon.classify(base, meant)
        found.append((base, form, meant, sounds.lexicon.changes.of(base, meant).text, class_))
    schema = dict.fromkeys(("base", "form", "matches", "change", "#class"), pl.String)
    rows = rows.join(
        pl.DataFrame(found, schema, orient="row"), ["base", "form"], "left", maintain_order="left"
    ).with_columns(pl.col("class").fill_null(pl.col("#class")))
    if match == "class":
        return rows.with_columns(matches=pl.lit(None, pl.String))
    if slips := len(rows.filter(pl.col("matches") != pl.col("form"))):
        problems.note(f"a vowel differs from the stem's in {slips} responses: matched by suffix.")
    return rows


def _entries(
    rows: pl.DataFrame, responses: pl.DataFrame, conditions: list[str], lexicon: Lexicon
) -> pl.DataFrame:
    """An entry for each item and each of its favourite forms, with the columns for learners."""
    extras = [column for column in conditions if column not in ENTRIES]
    wugs = rows.unique("item", keep="first", maintain_order=True)
    wugs = wugs.select("item", "base", "base_spelling", "guessed", *extras)
    for kind in kinds(responses)[:1]:
        favourites = averaged(responses, kind).filter(favourite(kind))
        favourites = favourites.select(
            "item", "class", derived="matches", derived_spelling="form_spelling"
        )
        wugs = wugs.join(favourites, on="item", how="left", maintain_order="left_right")
    entries = complete(wugs.rename({"item": "lexeme"}), lexicon.inventory, lexicon.syllabify)
    return entries.with_columns(wugs["item"].alias("#wug"))


def _written(responses: pl.DataFrame, sounds: Sounds) -> pl.DataFrame:
    inventory = sounds.lexicon.inventory
    written = responses.with_columns(
        inventory.unpacked(pl.col("base", "form", "change", "matches"))
    )
    return written.with_columns(as_matched("matches", inventory))


def as_matched(column: str, inventory: Inventory) -> pl.Expr:
    """Written forms without stress and spaces, as they are compared with candidates."""
    marks = [inventory.by_code[code].symbol for code in inventory.marks]
    return pl.col(column).str.replace_many([*marks, " "], [""])
