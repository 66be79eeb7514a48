"""The one reader of words: finding them in a lexicon, and making entries of those that it lacks."""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from lexdb import spelling
from lexdb.errors import LexdbError, Remedy, unknown
from lexdb.lexicon import Lexicon, complete
from lexdb.phonology.alphabets import is_alphabet, pack_letters, unseen
from lexdb.phonology.inventory import Inventory, one_of

log = logging.getLogger("lexdb")

MAX_WORD_LENGTH = 200
TYPED_WORD = re.compile(r"(?:(?P<spelled>[^/]+)=)?/(?P<sounds>.*)/")
ASSIGNMENTS = re.compile(r",(?=[^,=]+=)")  # gender=f,animacy=yes; a value may hold a comma
PLACE = "#place"

With = str | Sequence[str] | Mapping[str, object]
"""A word's columns: `gender=f`, several of those, or a mapping."""


class Word(NamedTuple):
    """What is known of a word: its spelling, its packed sounds, or both."""

    spelled: str | None
    sounds: str | None


class Reading(NamedTuple):
    """A list of words as entries, each with the `PLACE` of its word in the list."""

    entries: pl.DataFrame
    unreadable: dict[int, LexdbError]


def look_up(lexicon: Lexicon, words: Sequence[Word]) -> list[list[int]]:
    """For each word, the rows of `lexicon.lexemes` that agree with all that is known of it.

    Letter case counts only if some spelling has it exactly, and stress only if the word marks it.
    """
    inventory = lexicon.inventory
    spellings = [word.spelled.lower() for word in words if word.spelled]
    sounds = [inventory.bare_word(word.sounds) for word in words if word.sounds]
    keyed = lexicon.lexemes.with_row_index("#row").select(
        "#row",
        "base_spelling",
        "base",
        lower=pl.col("base_spelling").str.to_lowercase() if spellings else pl.lit(""),
        bare=inventory.bare(pl.col("base")) if sounds else pl.lit(""),
    )
    near = keyed.filter(pl.col("lower").is_in(spellings) | pl.col("bare").is_in(sounds))
    by_spelling, by_lower, by_bare = defaultdict(list), defaultdict(list), defaultdict(list)
    for row, spelled, _, lower, bare in near.iter_rows():
        by_spelling[spelled].append(row)
        by_lower[lower].append(row)
        by_bare[bare].append(row)
    bases = dict(near.select("#row", "base").iter_rows())

    def rows_of(word: Word) -> list[int]:
        spelled = word.spelled and (by_spelling[word.spelled] or by_lower[word.spelled.lower()])
        if not word.sounds:
            return spelled or []
        rows = by_bare[inventory.bare_word(word.sounds)]
        if inventory.has_marks(word.sounds):
            rows = [row for row in rows if bases[row] == word.sounds.replace(" ", "")]
        return [row for row in rows if row in (spelled or ())] if word.spelled else rows

    return [rows_of(word) for word in words]


def given_columns(with_: With) -> dict[str, str]:
    """The columns that a user gives a word, by name."""
    if isinstance(with_, Mapping):
        return {name: str(value) for name, value in with_.items()}
    given: dict[str, str] = {}
    for text in [with_] if isinstance(with_, str) else with_:
        for each in ASSIGNMENTS.split(unicodedata.normalize("NFC", text)):
            name, equals, value = map(str.strip, each.partition("="))
            if not (name and equals):
                raise LexdbError(f"A word's column is given as NAME=VALUE, unlike '{each}'.")
            if given.setdefault(name, value) != value:
                raise LexdbError(f"A word has one {name}, not {given[name]} and {value}.")
    return given


def resolve(lexicon: Lexicon, typed: Sequence[str], with_: With = ()) -> pl.DataFrame:
    """One entry per word, or per lexeme where it names several, with the `word` as typed.

    A word is a spelling, a `/transcription/`, or both as `spelling=/transcription/`.
    `lexeme` is null for a word that the lexicon lacks, and `item` also for one that it has only
    with other columns than those given.
    """
    entries, unreadable = read_words(lexicon, typed, with_)
    if unreadable:
        raise next(iter(unreadable.values()))
    return entries.drop(PLACE)


def read_words(lexicon: Lexicon, typed: Sequence[str], with_: With = ()) -> Reading:
    """`resolve`, for a list in which one bad word must not cost the others their answers."""
    if not lexicon.transcribed:
        testing = Remedy("To test it on other feature vectors", "run", test="NAME")
        raise LexdbError(f"{lexicon.name} has no transcriptions.", testing)
    if not typed:
        raise LexdbError("Give at least one word.")
    given = {name: _value(lexicon, name, text) for name, text in given_columns(with_).items()}
    words, unreadable = {}, {}
    for place, text in enumerate(typed):
        try:
            words[place] = _parsed(lexicon, text)
        except LexdbError as error:
            unreadable[place] = error
    rows = dict(zip(words, look_up(lexicon, list(words.values())), strict=True))
    new = {place: word for place, word in words.items() if not rows[place]}
    unsounded = {place: word.spelled or "" for place, word in new.items() if not word.sounds}
    guesses = spelling.transcribe_words(lexicon, list(unsounded.values()))
    sounds = {place: word.sounds for place, word in new.items() if word.sounds}
    for place, guess in zip(unsounded, guesses, strict=True):
        if isinstance(guess, LexdbError):
            unreadable[place] = guess
        else:
            sounds[place] = guess
    parts = [_known(lexicon, rows, given), *([_nonce(lexicon, new, sounds)] if sounds else [])]
    entries = pl.concat(parts, how="diagonal_relaxed").sort(PLACE, maintain_order=True)
    entries = entries.with_columns(
        *(pl.lit(value, pl.String).alias(name) for name, value in given.items()),
        word=pl.Series(typed).gather(entries[PLACE]),
    )
    return Reading(entries, dict(sorted(unreadable.items())))


def _value(lexicon: Lexicon, column: str, text: str) -> str | None:
    """A value that a model can use: one that some word has, or any number among numbers."""
    if column not in lexicon.extras:
        raise unknown("column", column, lexicon.extras)
    values = lexicon.entries[column].unique().sort()
    if (text or None) in values:
        return text or None
    if pl.Series([text, *values.drop_nulls()]).cast(pl.Float64, strict=False).has_nulls():
        raise unknown(column, text, values.drop_nulls())
    return text


def _known(
    lexicon: Lexicon, rows: dict[int, list[int]], given: dict[str, str | None]
) -> pl.DataFrame:
    """The lexemes that words name. Among homonyms, the given columns choose."""
    places = pl.Series(PLACE, [place for place, found in rows.items() for _ in found], pl.Int64)
    entries = lexicon.lexemes[[row for found in rows.values() for row in found]].with_columns(
        places
    )
    if not given:
        return entries
    fits = pl.all_horizontal(pl.col(name).eq_missing(value) for name, value in given.items())
    stands_in = ~fits.any().over(PLACE) & pl.struct(PLACE, "base").is_first_distinct()
    return entries.filter(fits | stands_in).with_columns(item=pl.when(fits).then("item"))


def _parsed(lexicon: Lexicon, text: str) -> Word:
    text = unicodedata.normalize("NFC", text.strip())
    if not text.strip("/ ") or len(text) > MAX_WORD_LENGTH:
        raise LexdbError(f"A word has 1 to {MAX_WORD_LENGTH} characters, such as hond or /hOnt/.")
    typed = TYPED_WORD.fullmatch(text)
    if not typed and lexicon.lexemes["base_spelling"].count():
        return Word(text, None)
    sounds = _packed(lexicon.inventory, typed["sounds"] if typed else text)
    if not lexicon.inventory.bare_word(sounds):
        raise LexdbError(f"{text} has no segments.")
    return Word(typed["spelled"] if typed else None, sounds)


def _packed(inventory: Inventory, transcription: str) -> str:
    if not is_alphabet(inventory):
        return inventory.parse(transcription)
    boundaries = one_of(sign for sign, code in inventory.aliases.items() if code == " ")
    syllables = re.split(boundaries, transcription)
    return " ".join(pack_letters(inventory, syllable) for syllable in syllables)


def _nonce(lexicon: Lexicon, words: dict[int, Word], sounds: dict[int, str]) -> pl.DataFrame:
    """The entries of words that the lexicon lacks, from their given or guessed sounds."""
    if letters := unseen(lexicon.inventory, "".join(sounds.values())):
        log.info(
            "No word of %s has %s: taken as an unseen value.", lexicon.name, " or ".join(letters)
        )
    plain = list(map(lexicon.syllabify, sounds.values()))
    stressed = spelling.stress_words(lexicon, plain)
    filled_in = [
        words[place].sounds is None or (after != before and " " in before)
        for place, before, after in zip(sounds, plain, stressed, strict=True)
    ]
    spellings = pl.Series([words[place].spelled for place in sounds], dtype=pl.String)
    rows = pl.DataFrame({"base": stressed, "base_spelling": spellings})
    in_doubt = any(filled_in) and spelling.needs_guesses(lexicon)
    return complete(rows, lexicon.inventory, lexicon.syllabify).with_columns(
        pl.Series(PLACE, list(sounds)),
        lexeme=None,
        item=None,
        guessed=pl.Series(filled_in) & in_doubt,
    )
