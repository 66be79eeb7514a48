"""The one validation that every reader ends in, and the report on it."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import polars as pl

from lexdb.errors import Remedy
from lexdb.formats.columns import distinct
from lexdb.formats.lexicons import classes, homographs, pronunciations, sounds
from lexdb.formats.options import Options
from lexdb.formats.problems import LINE, Problems, numbers, places
from lexdb.lexicon import COLUMNS, Lexicon, complete
from lexdb.phonology.changes import STRETCH
from lexdb.phonology.inventory import Inventory, one_of

GIVEN = ("base", "derived", "base_spelling", "derived_spelling", "class", "frequency", "lexeme")
NO_FORM = ("NA", "N/A", "n/a", "#N/A", "NULL", "NaN", "None")  # as programs write an empty cell
LISTED_CLASSES = 6
RESERVED = (
    *COLUMNS,
    *(f"packed_{name}" for name in ("base", "syllabified", "derived", "change")),
    *("lexicon", "lexicon_id", "rowid"),
)


@dataclass(frozen=True)
class Imported:
    """A lexicon, with how many rows it was made from."""

    lexicon: Lexicon
    rows: int

    def report(self) -> dict[str, object]:
        lexicon, entries = self.lexicon, self.lexicon.entries
        stress = one_of(lexicon.inventory.codes("stress"))
        two_sites = f"[^{STRETCH}]{STRETCH}[^{STRETCH}]"
        compared = ["lexeme", "derived"] if lexicon.transcribed else lexicon.extras
        duplicates = len(entries) - entries.n_unique([*compared, "class"])
        lexemes = entries["lexeme"].n_unique()
        return {
            "lexicon": lexicon.name,
            "kind": lexicon.kind,
            "rows": self.rows,
            "skipped": self.rows - len(entries),
            "entries": len(entries),
            "lexemes": lexemes,
            "classes": entries["class"].drop_nulls().n_unique(),
            "duplicates": duplicates,
            "variants": len(entries) - lexemes - duplicates if lexicon.transcribed else 0,
            "guessed": entries["guessed"].sum(),
            "segments": len(lexicon.inventory.segments),
            "without_stress": (~entries["base"].str.contains(stress)).sum(),
            "several_changes": entries["change"].str.contains(two_sites).mean(),
        }


def lexicon(
    name: str,
    rows: pl.DataFrame,
    options: Options,
    problems: Problems,
    tests: pl.DataFrame | None = None,
) -> list[Imported]:
    """Check and complete rows of text that have `LINE`, some of `GIVEN`, and extra columns.

    Any `tests` are bases from the same file, which become the wug set NAME-test.
    """
    unread = problems.lines.difference(rows[LINE]) if problems.found else ()
    count = len(rows) + len(unread)
    spelled = "base" not in rows
    problems.show_words(rows, *(f"{form}_spelling" if spelled else form for form in sounds.FORMS))
    rows = _with_own_columns(rows, problems)
    is_test = pl.lit(False) if tests is None else pl.col(LINE).is_in(tests[LINE].implode())
    if tests is not None:
        problems.show_words(tests, "base")
        rows = pl.concat([rows, tests], how="diagonal_relaxed")
    rows, inventory = _checked(rows, is_test, options, problems)
    rows, wugs = rows.filter(~is_test), rows.filter(is_test)
    if rows.is_empty():
        raise problems.error("there are no rows to import.")
    if not options.inventory and inventory.name in sounds.MADE:
        inventory = replace(inventory, name=f"{inventory.name}-of-{name}")
    entries = complete(homographs.told_apart(rows, problems).drop(LINE), inventory)
    if inventory.segments:
        _note_duplicates(entries, rows[LINE], problems)
        if not entries["class"].count():
            entries = entries.with_columns(classes.affixes(entries, inventory))
            _note_classes(entries, problems)
    made = [Imported(Lexicon(name, inventory, entries), count)]
    if tests is not None and len(wugs):
        words = wugs.select(pl.col("^base(_spelling)?$"))
        bases = complete(words, inventory, made[0].lexicon.syllabify)
        made.append(Imported(Lexicon(f"{name}-test", inventory, bases, "wug set"), len(tests)))
    return made


def set_apart(rows: pl.DataFrame, own: Collection[str], problems: Problems) -> pl.DataFrame:
    """Rename the extra columns whose names are lexdb's, or those of the reader's `own` columns."""
    extras = [column for column in rows.columns if column not in (LINE, *own)]
    names = distinct(extras, (*RESERVED, *own), problems)
    return rows.rename(dict(zip(extras, names, strict=True)))


def _with_own_columns(rows: pl.DataFrame, problems: Problems) -> pl.DataFrame:
    """`set_apart`, but a column `guessed` that holds only true and false is lexdb's own."""
    marks = rows["guessed"].str.to_lowercase() if "guessed" in rows else pl.Series(dtype=pl.String)
    if not (marks.count() and marks.is_in(["true", "false"]).all()):
        return set_apart(rows, GIVEN, problems)
    return set_apart(rows.with_columns(marks == "true"), (*GIVEN, "guessed"), problems)


def _check_codes(rows: pl.DataFrame, problems: Problems) -> None:
    """A code such as NA is a word only beside a form that begins like it."""
    forms = [form if form in rows else f"{form}_spelling" for form in sounds.FORMS]
    base, derived = (pl.col(form).str.head(1).str.to_lowercase() for form in forms)
    is_code = pl.any_horizontal(pl.col(forms).is_in(NO_FORM)) & (base != derived)
    problems.reject(rows, is_code, "has a code for a missing form.")


def _checked(
    rows: pl.DataFrame, is_test: pl.Expr, options: Options, problems: Problems
) -> tuple[pl.DataFrame, Inventory]:
    if "frequency" in rows:
        rows = rows.with_columns(numbers(rows, "frequency", problems))
        problems.reject(rows, pl.col("frequency") < 0, "the frequency is negative.")
    if "class" in rows and rows["class"].count():
        problems.reject(rows, pl.col("class").is_null() & ~is_test, "has no class.")
    if "base" not in rows and "base_spelling" not in rows:
        return problems.settle(rows), Inventory("none")
    _check_codes(rows, problems)
    if options.pronunciations:
        rows, inventory = pronunciations.pack(rows, options.pronunciations, options, problems)
    else:
        rows, inventory = sounds.pack(rows, options, problems)
    problems.reject(rows, pl.col("base").is_null(), "has no base.")
    problems.reject(rows, pl.col("derived").is_null() & ~is_test, "has no derived form.")
    return problems.settle(rows), inventory


def _note_classes(entries: pl.DataFrame, problems: Problems) -> None:
    counts = entries.group_by("class").len().sort("len", "class", descending=[True, False])
    listed = ", ".join(
        f"{class_} {count:,}" for class_, count in counts.head(LISTED_CLASSES).rows()
    )
    problems.note(
        f"the classes are the affixes: {listed}{', …' if len(counts) > LISTED_CLASSES else ''}.",
        Remedy("For your own", columns="class=HEADING"),
    )


def _note_duplicates(entries: pl.DataFrame, lines: pl.Series, problems: Problems) -> None:
    first = entries.select(pl.struct("lexeme", "derived", "class").is_first_distinct()).to_series()
    if repeats := lines.filter(~first).to_list():
        problems.note(f"kept the repeats of earlier entries on {places(repeats)}.")
