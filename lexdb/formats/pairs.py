"""Lexicons as tables, with a row for each pair of base and derived form."""

from collections.abc import Mapping

import polars as pl

from lexdb.formats import entries
from lexdb.formats.columns import named
from lexdb.formats.entries import Imported
from lexdb.formats.options import Options
from lexdb.formats.problems import LINE, Problems
from lexdb.formats.tables import Source, read_cells

BASES = ("base", "stem", "input", "singular", "sg", "lemma", "present", "infinitive", "word")
BASES += ("wordform1", "form1", "noun")
DERIVEDS = ("derived", "output", "plural", "pl", "diminutive", "dim", "past", "past_tense")
DERIVEDS += ("inflected", "inflected_form", "wordform2", "form2", "form")
SOUNDED = ("ipa", "disc", "phon", "transcription", "pronunciation")
SPELLED = ("spelling", "orth", "ortho", "orthography")


def _qualified(names: tuple[str, ...], qualifiers: tuple[str, ...]) -> list[str]:
    return [each for n in names for q in qualifiers for each in (f"{n}_{q}", f"{q}_{n}")]


# Beside `singular_ipa`, a bare `singular` is the spelling.
NAMES = {
    "base": [*_qualified(BASES, SOUNDED), *BASES],
    "derived": [*_qualified(DERIVEDS, SOUNDED), *DERIVEDS],
    "base_spelling": [*_qualified(BASES, SPELLED), "spelling", *BASES[2:-3]],
    "derived_spelling": [*_qualified(DERIVEDS, SPELLED), *DERIVEDS[2:-3]],
    "class": ["inflection_class", "label", "suffix", "ending", "allomorph"],
    "frequency": ["freq", "token_frequency", "count", "tokens"],
    "lexeme": ["lexeme_id", "lemma_id"],
}
PAPER_COLUMNS = ("base", "derived", "frequency", "base_spelling", "derived_spelling")


def read(source: Source, name: str, options: Options, problems: Problems) -> list[Imported]:
    cells = read_cells(source, options.sheet, spaces=True)
    chosen = options.columns
    if forms := {k: v for k, v in (("base", options.base), ("derived", options.derived)) if v}:
        if chosen and not isinstance(chosen, Mapping):
            raise problems.error("give --base and --derived, or a list of --columns, but not both.")
        chosen = {**dict(chosen), **forms}  # type: ignore[arg-type]
    rows, has_header = named(cells, NAMES, problems, chosen, options.header)
    if not chosen and not {*NAMES} & {*rows.columns} - {"frequency", "class"}:
        rows = _by_position(rows, has_header, problems)
    sounded, spelled = (
        {f"base{end}", f"derived{end}"} <= {*rows.columns} for end in ("", "_spelling")
    )
    if not sounded and (not spelled or "base" in rows or "derived" in rows):
        raise problems.error(
            f"which of {', '.join(rows.columns[1:])} are the two forms? Name them with --base and "
            "--derived. If the first row is a word and no header, add --no-header."
        )
    return entries.lexicon(name, rows, options, problems)


def _by_position(rows: pl.DataFrame, has_header: bool, problems: Problems) -> pl.DataFrame:
    """Base and derived come first. Without a header, a frequency or a class may follow."""
    columns = [column for column in rows.columns if column not in (LINE, *NAMES)]
    numeric = [(rows[each].str.contains(r"^[\d.,]+$").mean() or 0) > 0.5 for each in columns]  # type: ignore[operator]
    if len(columns) < 2 or any(numeric[:2]) or (has_header and len(columns) > 2):
        return rows
    names = ["base", "derived"]
    if numeric[2:] == [True, False, False]:
        names = list(PAPER_COLUMNS)
    elif numeric[2:3] == [True]:
        names.append("frequency")
    elif len(columns) > 2 and 2 * rows[columns[2]].n_unique() <= len(rows):
        names.append("class")
    first = "" if has_header else f" Line {rows[LINE][0]} is a word, unless you add --header."
    problems.note(f"read the columns as {', '.join(names)}.{first}")
    return rows.rename(dict(zip(columns, names, strict=False)))
