"""Turning words as a user types them into entries."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import polars as pl

from lexdb import spelling
from lexdb.errors import LexdbError
from lexdb.lexicon import Lexicon, complete

MAX_WORD_LENGTH = 200
TYPED_WORD = re.compile(r"(?:(?P<spelled>[^/]+)=)?/(?P<sounds>.*)/")


def resolve(lexicon: Lexicon, words: Sequence[str]) -> pl.DataFrame:
    """One entry per word, or per lexeme where it names several, with the `word` as typed.

    A word is a spelling, a `/transcription/`, or both as `spelling=/transcription/`.
    `lexeme` is null for a word that the lexicon lacks.
    """
    if not lexicon.transcribed:
        raise LexdbError(f"{lexicon.name} has no transcriptions. Test on it with run --test.")
    if not words:
        raise LexdbError("Give at least one word.")
    return pl.concat([_resolve(lexicon, word).with_columns(word=pl.lit(word)) for word in words])


@lru_cache(maxsize=64)  # one screen asks several learners about the same word
def _resolve(lexicon: Lexicon, word: str) -> pl.DataFrame:
    word = unicodedata.normalize("NFC", word.strip())
    if not word.strip("/ ") or len(word) > MAX_WORD_LENGTH:
        raise LexdbError(f"A word has 1 to {MAX_WORD_LENGTH} characters, such as hond or /hOnt/.")
    inventory, lexemes = lexicon.inventory, lexicon.lexemes
    typed = TYPED_WORD.fullmatch(word)
    spelled, sounds = (typed["spelled"], typed["sounds"]) if typed else (word, None)
    if sounds is None and lexemes["base_spelling"].null_count() == len(lexemes):
        spelled, sounds = None, word
    base = None if sounds is None else inventory.parse(sounds)
    if base is not None and not base.strip(inventory.marks + " "):
        raise LexdbError(f"{word} has no segments.")

    known = lexemes
    if spelled:
        known = lexemes.filter(base_spelling=spelled)
        if known.is_empty():
            known = lexemes.filter(pl.col("base_spelling").str.to_lowercase() == spelled.lower())
    if base:
        stored = pl.col("base")
        if not set(base) & set(inventory.marks):
            stored = inventory.bare(stored)
        known = known.filter(stored == base.replace(" ", ""))
    if not known.is_empty():
        return known

    def entry(packed: str) -> pl.DataFrame:
        row = pl.DataFrame({"base": [packed], "base_spelling": [spelled]})
        return complete(row, inventory, lexemes["base"])

    given = entry(base or spelling.transcribe(lexicon, word))["syllabified"][0]
    stressed = spelling.add_stress(lexicon, given)
    filled_in = base is None or (stressed != given and " " in given)
    guessed = filled_in and spelling.needs_guesses(lexicon)
    nonce = entry(stressed).with_columns(lexeme=None, item=None, guessed=guessed)
    return pl.concat([lexemes.clear(), nonce], how="diagonal_relaxed")
