"""Guessing sounds from spellings, and spellings from sounds, by a lexicon's own pairs."""

from functools import lru_cache
from typing import TYPE_CHECKING

from lexdb.lexicon import Lexicon
from lexdb.spelling.derived import spell

if TYPE_CHECKING:
    from lexdb.spelling.guesser import Guesser

__all__ = ["add_stress", "needs_guesses", "spell", "transcribe", "write"]


def transcribe(lexicon: Lexicon, spelling: str) -> str:
    """A packed, syllabified transcription with stress. Raises LexdbError."""
    return _guesser(lexicon).transcribe(spelling)


def add_stress(lexicon: Lexicon, word: str) -> str:
    """A packed, syllabified word with stress guessed, if it has none and the lexicon marks it."""
    marks = set(lexicon.inventory.codes("stress"))
    return _guesser(lexicon).add_stress(word) if marks and marks.isdisjoint(word) else word


def needs_guesses(lexicon: Lexicon) -> bool:
    """Whether a new word is in doubt. It is not if words are read as written, with fixed stress."""
    return _guesser(lexicon).needs_guesses


def write(lexicon: Lexicon, base: str) -> str | None:
    """A spelling for a packed base; None if the lexicon spells no word with one of its sounds."""
    return _guesser(lexicon).write(base)


@lru_cache(maxsize=4)
def _guesser(lexicon: Lexicon) -> "Guesser":
    from lexdb.spelling.guesser import Guesser  # loads NumPy, which known words do without

    return Guesser(lexicon)
