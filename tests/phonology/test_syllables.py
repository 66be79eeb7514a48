import polars as pl
import pytest

from lexdb.formats import builtin
from lexdb.phonology.syllables import constituents, syllabifier

NOUNS, _ = builtin.read("nl-diminutive")
syllabify = syllabifier(NOUNS.inventory, NOUNS.entries["base"])


@pytest.mark.parametrize(
    ("word", "divided"),
    [
        ("mAGa'zKn", "mA Ga 'zKn"),
        ("'vEnst@r", "'vEn st@r"),
        ("'zAnt stOrm", "'zAnt stOrm"),
        ("'axt Ap@l", "'axt A p@l"),
        ("te'at@r", "te 'a t@r"),
        ("kapit'Kn", "ka pi t'Kn"),
        ("s t'rAnt ", "st'rAnt"),
        ("pst", "pst"),
    ],
)
def test_given_boundaries_are_kept_and_the_rest_take_the_longest_onset(word, divided):
    assert syllabify(word) == divided


def test_most_boundaries_of_the_lexicon_are_found_again():
    pairs = NOUNS.entries.select("base", "syllabified").rows()
    assert sum(syllabify(base) == divided for base, divided in pairs) > 0.8 * len(pairs)


def test_constituents():
    parts = pl.select(constituents(pl.lit(pl.Series(["'strAnt", "a"])), NOUNS.inventory))
    assert [tuple(part.values()) for part in parts.to_series()] == [
        ("str", "A", "nt", True),
        ("", "a", "", False),
    ]
