"""Guessing sounds from spellings, and spellings from sounds, by a lexicon's own pairs."""

from lexdb.lexicon import Lexicon


def transcribe(lexicon: Lexicon, spelling: str) -> str:
    """A packed transcription with stress, and boundaries where known. Raises LexdbError."""
    return lexicon.inventory.parse(spelling)


def add_stress(lexicon: Lexicon, word: str) -> str:
    """A packed, syllabified word with stress guessed, if it has none and the lexicon marks it."""
    return word


def spell(lexicon: Lexicon, base_spelling: str, base: str, form: str) -> str | None:
    """The spelling of `form`, derived from `base` (both packed); None if it cannot be told."""
    return None
