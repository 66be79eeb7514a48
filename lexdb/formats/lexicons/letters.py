"""An inventory for words that are only spelled."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_lowercase

import polars as pl

from lexdb.phonology.alphabets import VOWELS
from lexdb.phonology.inventory import Inventory, Segment, one_of
from lexdb.spelling.case import is_dotless, lowered

NAME = "letters"
# As Unicode calls the vowels of other scripts, among them the points of Arabic and Hebrew.
VOWEL_NAME = re.compile(
    r"VOWEL|LETTER [AEIOU]+$|FATHA|DAMMA|KASRA|SHEVA|HIRIQ|TSERE|SEGOL|PATAH|QAMATS|HOLAM|QUBUTS"
)
# With its accents. An Indic vowel sign or an Arabic point is a letter of its own.
LETTER = r"[^\sˈˌ][\p{Inherited}--\p{Script_Extensions=Arabic}]*"
MAX_BASES = 5000  # are enough to show how letters pattern
NAMING = 3  # letters in the name of a class
GLIDING = 0.8  # y is a consonant if this share of them stand beside a vowel


def plain(words: pl.DataFrame) -> pl.DataFrame:
    """Spellings as strings of segments: in lower case, with `_` for a space."""
    lower = lowered(pl.all(), is_dotless(words))
    return words.select(lower.str.normalize("NFC").str.replace_all(" ", "_"))


def inventory(
    bases: pl.Series, forms: pl.Series, vowels: Sequence[str], digraphs: Sequence[str]
) -> Inventory:
    """The letters and digraphs of plain words, with `syllabic` and the classes that bases show.

    The classes owe nothing to the derived forms, which a test asks for.
    """
    vowels, words = [vowel.lower() for vowel in vowels], pl.concat([bases, forms]).drop_nulls()
    long = sorted({*map(str.lower, digraphs), *vowels}, key=lambda each: (-len(each), each))
    pattern = "|".join([*map(re.escape, long), LETTER])
    found = words.str.extract_all(pattern).explode().drop_nulls().unique()
    # A nonce word may well have a letter that a small lexicon lacks.
    alphabet = ascii_lowercase if found.is_in(list(ascii_lowercase)).any() else ""

    symbols = sorted({*found, *long, *alphabet})
    vowels = vowels or _usual_vowels(symbols, words)
    distinct = bases.drop_nulls().unique().sort()
    sample = distinct.gather_every(len(distinct) // MAX_BASES + 1).str.extract_all(pattern)
    classes = _classes(sample.to_list(), vowels)

    def segment(symbol: str) -> Segment:
        values = [members.get(symbol) for members in classes.values()]
        if symbol in vowels:
            return Segment(symbol, "", "vowel", 5, (1, *values))
        return Segment(symbol, "", "consonant", 0, (0, *values))

    return Inventory(NAME, ("syllabic", *classes), tuple(map(segment, symbols)))


def _classes(words: list[list[str]], vowels: Sequence[str]) -> dict[str, dict[str, int]]:
    """Features such as `like_rnl`, named by their commonest letters, with each letter's value."""
    from lexdb.formats.lexicons.patterning import divisions  # loads NumPy

    classes: dict[str, dict[str, int]] = {}
    for smaller, larger in divisions(words, set(vowels)):
        shown = [letter for letter in smaller if letter[0].isalpha()]
        names = (f"like_{''.join(shown[:length])}" for length in range(NAMING, len(shown) + NAMING))
        if name := next((each for each in names if each not in classes), None):
            classes[name] = dict.fromkeys(smaller, 1) | dict.fromkeys(larger, 0)
    return classes


def _usual_vowels(symbols: list[str], words: pl.Series) -> list[str]:
    bare = {symbol: unicodedata.normalize("NFD", symbol)[0] for symbol in symbols if symbol != "й"}
    vowels = [
        s for s, b in bare.items() if b in VOWELS or VOWEL_NAME.search(unicodedata.name(b, ""))
    ]
    other = one_of(vowel[0] for vowel in vowels if vowel != "y")
    gliding, total = (int(words.str.count_matches(y).sum()) for y in (f"y{other}|{other}y", "y"))
    return [vowel for vowel in vowels if vowel != "y" or gliding <= GLIDING * total]
