"""An inventory for words that are only spelled."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_lowercase

import polars as pl

from lexdb.phonology.inventory import Inventory, Segment

NAME = "letters"
VOWELS = "aeiouyæøœıəɛɔαεηιουωаеиоуыэюяієაეიოუաեէըիոօ"  # Latin, Greek, Cyrillic, Georgian, Armenian


def plain(words: pl.Expr) -> pl.Expr:
    """Spellings as strings of segments: in lower case, with `_` for a space."""
    return words.str.to_lowercase().str.normalize("NFC").str.replace_all(" ", "_")


def inventory(words: pl.Series, vowels: Sequence[str], digraphs: Sequence[str]) -> Inventory:
    """The letters and digraphs of plain words. Their one feature is `syllabic`."""
    vowels = [vowel.lower() for vowel in vowels]
    long = sorted({*map(str.lower, digraphs), *vowels}, key=lambda each: (-len(each), each))
    pattern = "|".join([*map(re.escape, long), r"\S\p{M}*"])
    found = words.str.extract_all(pattern).explode().drop_nulls().unique()
    # A nonce word may well have a letter that a small lexicon lacks.
    alphabet = ascii_lowercase if found.is_in(list(ascii_lowercase)).any() else ""

    def segment(symbol: str) -> Segment:
        bare = unicodedata.normalize("NFD", symbol)[0]
        usual = bare in VOWELS and symbol != "й"
        if symbol in vowels if vowels else usual:
            return Segment(symbol, "", "vowel", 5, (1,))
        return Segment(symbol, "", "consonant", 0, (0,))

    return Inventory(NAME, ("syllabic",), tuple(map(segment, sorted({*found, *long, *alphabet}))))


def spells(inventory: Inventory) -> bool:
    """Whether an inventory is one of letters, which have no IPA."""
    return not any(each.ipa for each in inventory.segments if each.role in ("vowel", "consonant"))
