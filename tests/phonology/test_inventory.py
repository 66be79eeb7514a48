import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexdb import LexdbError
from lexdb.formats.builtin import inventory
from lexdb.phonology.inventory import Inventory, Segment

DUTCH = inventory("nl")
SYMBOLS = ["t", "s", "ts", "t͡ʃʼ", "a", "aː", "é", "·", "\\", "]", "-"]
SPACED = Inventory("spaced", (), tuple(Segment(s, s, "consonant", 0, ()) for s in SYMBOLS), " ")


@pytest.mark.parametrize(
    ("typed", "packed"),
    [("'hOnt", "'hOnt"), ("ˈhɔnt", "'hOnt"), ("h œy s", "hLs"), ("ˈtaː.fəl", "'ta f@l")],
)
def test_disc_and_ipa_pack_alike(typed, packed):
    assert DUTCH.parse(typed) == packed


def test_an_unknown_segment_is_named_with_its_word():
    with pytest.raises(LexdbError, match=r"/hQnt/.*segment 'Q'"):
        DUTCH.parse("hQnt")


@given(st.lists(st.sampled_from(SYMBOLS), min_size=1))
def test_packing_gives_one_character_per_segment_and_loses_nothing(segments):
    text = " ".join(segments)
    packed = SPACED.parse(unicodedata.normalize("NFD", text))
    assert len(packed) == len(segments)
    assert SPACED.unpack(packed) == text
    assert pl.select(SPACED.unpacked(pl.lit(packed))).item() == text
