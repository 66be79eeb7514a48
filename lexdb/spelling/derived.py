"""Spelling a derived form the way that similar words with the same change are spelled."""

from bisect import bisect
from collections import Counter
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import polars as pl

from lexdb.lexicon import Lexicon
from lexdb.phonology.changes import STRETCH, apply, transformation

WINDOW = 12  # analogues on either side of the word, in the order of a rhyming dictionary
DOUBLE = "\0"  # in a change of spelling: the base's last letter once more


class Analogue(NamedTuple):
    key: str
    spelling: str
    derived_spelling: str
    base: str
    derived: str
    change: str


def spell(lexicon: Lexicon, base_spelling: str, base: str, form: str) -> str | None:
    """The spelling of `form`, derived from `base` (both packed); None if it cannot be told."""
    change = transformation(base, form)
    # Words are compared from the edge at which they change.
    step = 1 if change.endswith(STRETCH) and change != STRETCH else -1
    key = base_spelling.lower()[::step]
    shapes = str.maketrans({code: s.role[0] for code, s in lexicon.inventory.by_code.items()})
    votes: Counter[str] = Counter()
    supported = set()
    for other in _nearest(_analogues(lexicon, change, step), key):
        guess = _respell(other, base_spelling)
        if guess and _lost(other.base, other.derived) == _lost(base, form):
            ours, theirs = base[::step], other.base[::step]
            shape = _shared(ours.translate(shapes), theirs.translate(shapes))
            votes[guess] += 4 ** (_shared(key, other.key) + _shared(ours, theirs)) * 2**shape
            if _shared(key, other.key):
                supported.add(guess)
    best = max(votes, key=votes.__getitem__, default=None)
    if best is None or best in supported:
        return best
    # No word with this change has the same letter at that edge. Refuse what such words use for
    # another change: fond, fonden cannot spell /fOnt@/.
    rivals = [o for o in _nearest(_analogues(lexicon, None, step), key) if _shared(key, o.key)]
    taken = any(o.change != change and _respell(o, base_spelling) == best for o in rivals)
    return None if taken else best


@lru_cache(maxsize=64)
def _analogues(lexicon: Lexicon, change: str | None, step: int) -> pl.DataFrame:
    """The spelled entries with a change, or with any, sorted from one edge."""
    entries = lexicon.entries if change is None else lexicon.entries.filter(change=change)
    spelling = pl.col("base_spelling").str.to_lowercase()
    columns = spelling, pl.col("derived_spelling").str.to_lowercase(), "base", "derived", "change"
    key = spelling if step == 1 else spelling.str.reverse()
    return entries.select(key.alias("key"), *columns).drop_nulls().sort("key", maintain_order=True)


def _nearest(analogues: pl.DataFrame, key: str) -> list[Analogue]:
    at = bisect(analogues["key"], key)
    return [Analogue(*row) for row in analogues[max(at - WINDOW, 0) : at + WINDOW].iter_rows()]


def _respell(analogue: Analogue, spelling: str) -> str | None:
    """The analogue's change of spelling made to another word, if it has the letters to lose."""
    last = analogue.spelling[-1:]
    change = transformation(analogue.spelling, analogue.derived_spelling)
    # The t of kat, katten is silent and so a copy; that of patat, patattje would be heard.
    if not analogue.change.startswith(STRETCH + analogue.base[-1]):
        change = change.replace(STRETCH + last, STRETCH + DOUBLE)
    guess = apply(change, spelling).replace(DOUBLE, spelling[-1:])
    fits = _lost(spelling, guess) == _lost(analogue.spelling, analogue.derived_spelling)
    return guess if fits and STRETCH in change else None


def _lost(base: str, derived: str) -> Counter[str]:
    return Counter(base) - Counter(derived)


def _shared(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
