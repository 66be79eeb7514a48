"""A lexicon as the training text of three models: for reading, for stress and for writing."""

import re
import unicodedata
from functools import cached_property

import polars as pl

from lexdb.errors import LexdbError
from lexdb.lexicon import Lexicon
from lexdb.phonology.inventory import one_of
from lexdb.phonology.syllables import syllabifier
from lexdb.spelling.alignment import MAX_SOUNDS, align
from lexdb.spelling.ngrams import JointModel

MAX_WORDS = 40_000  # more add time to every guess, and little accuracy
MAX_LENGTH = 60
PASSED_OVER = ("Mn", "Pd", "Zs")  # accents, hyphens and spaces, if no known word has them


class Guesser:
    """Guesses for one lexicon. Each model is trained when it is first needed."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.name, self.inventory = lexicon.name, lexicon.inventory
        words = lexicon.lexemes.filter(~pl.col("guessed"))
        words = words.gather_every(len(words) // MAX_WORDS + 1)
        self.syllabify = syllabifier(self.inventory, words["base"])
        stresses, vowel = self.inventory.codes("stress"), one_of(self.inventory.vowels)

        # Lexicons differ in whether monosyllables have a mark, and in where a mark stands.
        stress, sounds = one_of(stresses), words["syllabified"]
        marked, long = sounds.str.contains(stress), sounds.str.contains(" ")
        self.mark = stresses[:1] if _mostly(marked.filter(long) if long.any() else marked) else ""
        self.marks_monosyllables = _mostly(marked.filter(~long))
        self.marks_vowels = bool(sounds.filter(marked).str.contains(stress + vowel).all())

        # The models have the mark on the vowel, whose quality depends on it.
        sounds = (
            sounds.str.replace_all(one_of(self.inventory.codes("secondary")), "")
            .str.replace(f"^[^ {re.escape(stresses)}]*$", self.mark + "${0}")
            .str.replace_all(f"{stress}(.*?)({vowel})", "${1}" + self.mark + "${2}")
        )
        self.words = words.select(
            spelling=_plain(pl.col("base_spelling")),
            bare=pl.col("base").str.replace_all(one_of(self.inventory.marks), ""),
            sounds=sounds,
        )

    def transcribe(self, spelling: str) -> str:
        if self._spelled_as_transcribed:
            cased = any(map(str.isupper, self.inventory.by_code))
            written = spelling if cased else spelling.lower()
            word = self.syllabify(self.inventory.parse(written))
            return word if self.mark in word else self.add_stress(word)
        known = self._reading.outputs
        letters = pl.select(_plain(pl.lit(spelling))).item()
        for letter in letters:
            if letter not in known and unicodedata.category(letter) not in PASSED_OVER:
                raise self._cannot_read(spelling, f"no spelling in {self.name} has '{letter}'")
        guess = self._reading.best("".join(filter(known.__contains__, letters)), self.mark)
        if not guess:
            raise self._cannot_read(spelling, "its letters are silent")
        return self._stressed_like(self.syllabify(guess.replace(self.mark, "")), guess)

    def add_stress(self, word: str) -> str:
        if self.mark and " " in word:
            return self._stressed_like(word, self._stress.best(self._bare(word), self.mark))
        return self._stressed_like(word, "")

    def write(self, base: str) -> str | None:
        bare = self._bare(base)
        if self._spelled_as_transcribed:
            return "".join(self.inventory.by_code[code].symbol for code in bare)
        if not self._writing.outputs.keys() >= set(bare):
            return None
        return unicodedata.normalize("NFC", self._writing.best(bare)) or None

    @cached_property
    def _spelled(self) -> pl.DataFrame:
        letters, sounds = pl.col("spelling").str.len_chars(), pl.col("bare").str.len_chars()
        usable = letters.is_between(1, MAX_LENGTH) & sounds.is_between(1, MAX_LENGTH)
        return self.words.filter(usable, (letters / sounds).is_between(1 / MAX_SOUNDS, MAX_SOUNDS))

    @cached_property
    def _spelled_as_transcribed(self) -> bool:
        written = _plain(self.inventory.unpacked(pl.col("bare")).str.replace_all(" ", ""))
        return bool(self._spelled.select((written == pl.col("spelling")).all()).item())

    @cached_property
    def _reading(self) -> JointModel:
        words = self._spelled
        return JointModel(*align(words["spelling"], words["sounds"], self.mark + " ", self._looks))

    @cached_property
    def _writing(self) -> JointModel:
        return JointModel(*align(self._spelled["bare"], self._spelled["spelling"], "", self._looks))

    @cached_property
    def _stress(self) -> JointModel:
        words = self.words.filter(pl.col("sounds").str.contains(self.mark, literal=True))
        sounds = words["sounds"].str.replace_all(" ", "")
        return JointModel(*align(words["bare"], sounds, self.mark, {}))

    @property
    def _looks(self) -> dict[str, str]:
        return {code: (s.ipa or s.symbol)[0] for code, s in self.inventory.by_code.items()}

    def _bare(self, word: str) -> str:
        return "".join(code for code in word if code not in self.inventory.marks + " ")

    def _stressed_like(self, word: str, guess: str) -> str:
        """`word` with the lexicon's kind of mark where `guess` has one, or else at the start."""
        syllables, vowels = word.split(" "), self.inventory.vowels
        if not self.mark or not (len(syllables) > 1 or self.marks_monosyllables):
            return word
        chosen = sum(code in vowels for code in guess[: max(guess.find(self.mark), 0)])
        syllable = self._bare(syllables[chosen])
        at = next((at for at, code in enumerate(syllable) if code in vowels), 0) * self.marks_vowels
        syllables[chosen] = syllable[:at] + self.mark + syllable[at:]
        return " ".join(syllables)

    def _cannot_read(self, spelling: str, why: str) -> LexdbError:
        return LexdbError(
            f"Cannot guess how '{spelling}' sounds: {why}. Give a transcription between slashes."
        )


def _plain(spelling: pl.Expr) -> pl.Expr:
    """Lower case, with accents as letters of their own so that new combinations can be read."""
    return spelling.str.to_lowercase().str.normalize("NFD").str.replace_all(r"\s", " ")


def _mostly(truths: pl.Series) -> bool:
    return truths.sum() > len(truths) / 2
