"""Classes for a lexicon that has none. A class follows from a change, less its alternations."""

from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse
from typing import NamedTuple

import polars as pl

from lexdb.lexicon import OTHER
from lexdb.phonology.changes import COPY, Change, Site
from lexdb.phonology.inventory import Inventory

NO_ENDING, VOWEL_CHANGE, CONSONANT_CHANGE = "∅", "V→V", "C→C"
SHARED_BY, LONGEST_SHARED = 0.8, 3  # the share of bases, and the segments, of a base's own ending
EXAMPLES = 25  # pairs that show whether a change doubles a segment


class _Kind(NamedTuple):
    """The entries that have one change."""

    change: Change
    entries: int
    doubling: set[Site]
    """The sites that mostly begin with a copy of the stem's segment beside them."""


def affixes(entries: pl.DataFrame, inventory: Inventory) -> pl.Series:
    """Each entry's class: its prefix, infixes, vowel change and ending, as in `ge- V→V en`."""
    examples = entries.group_by("change").agg(pl.len(), pl.col("base", "derived").head(EXAMPLES))
    kinds = {
        text: _kind(Change.parse(text), count, bases, forms)
        for text, count, bases, forms in examples.iter_rows()
    }
    namer = _Namer(list(kinds.values()), entries["base"], inventory)
    names = {text: namer.name(kind) for text, kind in kinds.items()}
    return entries["change"].replace_strict(names, return_dtype=pl.String).alias("class")


def _kind(change: Change, entries: int, bases: list[str], forms: list[str]) -> _Kind:
    if change.copies:
        literal = change.made_literal(bases[0], forms[0])
        return _Kind(Change.of(*map(_without_copy, change.sites, literal.sites)), entries, set())
    return _Kind(change, entries, _doubling(change, bases, forms))


def _without_copy(site: Site, literal: Site) -> Site:
    """Copying is an alternation. But a replacement in the stem stays one, as in nt to nn."""
    if site.place == "inside" and site.removed and site.inserted:
        return literal
    return Site(site.place, site.removed.lstrip(COPY), site.inserted.lstrip(COPY))


def _doubling(change: Change, bases: list[str], forms: list[str]) -> set[Site]:
    copies: Counter[Site] = Counter()
    for base, form in zip(bases, forms, strict=True):
        for site, at in zip(change.sites, change.positions(base, form) or (), strict=True):
            beside = base[max(at - 1, 0) : at + 1]
            if site.place == "inside":
                copies[site] += len(site.inserted) == 1 and site.inserted in beside
            elif not site.removed:
                copies[site] += len(site.inserted) > 1 and _outward(site).inserted[0] == beside
    return {site for site, count in copies.items() if 2 * count > len(bases)}


def _outward(site: Site) -> Site:
    """A site at an edge, read from the stem outward, so that a prefix is treated as a suffix."""
    if site.place == "start":
        return Site("start", site.removed[::-1], site.inserted[::-1])
    return site


class _Edge:
    """The affixes at one edge of a lexicon's words. All strings read from the stem outward."""

    def __init__(self, place: str, kinds: list[_Kind], bases: pl.Series) -> None:
        self._own = _own_ending(bases.str.reverse() if place == "start" else bases)
        self._plain: Counter[str] = Counter()
        self._altering: Counter[str] = Counter()
        for kind in kinds:
            for site in kind.change.sites:
                if site.place == place:
                    counts = self._altering if self._alters(kind, site) else self._plain
                    counts[_outward(site).inserted] += kind.entries

    def _alters(self, kind: _Kind, site: Site) -> bool:
        return site in kind.doubling or not self._own.endswith(_outward(site).removed)

    def divided(self, kind: _Kind, site: Site) -> tuple[Site, str]:
        """What a site does to the stem, and its affix.

        In hOnt to hOnd@, and in kat to katten, what is inserted begins by replacing or doubling a
        segment of the stem. The affix is its longest tail that is commoner by itself.
        """
        _, removed, inserted = _outward(site)
        affix = "" if removed == inserted else inserted
        if affix and self._alters(kind, site):
            tails = (inserted[at:] for at in range(len(inserted)))
            affix = next((t for t in tails if self._plain[t] >= self._altering[inserted]), affix)
        return Site(
            site.place, removed.removesuffix(self._own), inserted.removesuffix(affix)
        ), affix


def _own_ending(bases: pl.Series) -> str:
    """What nearly all bases end in, as infinitives do."""
    shared = ""
    for length in range(1, LONGEST_SHARED + 1):
        tail, count = bases.str.tail(length).value_counts(sort=True).row(0)
        if count > 1 and count >= SHARED_BY * len(bases):
            shared = tail
    return shared


class _Namer:
    def __init__(self, kinds: list[_Kind], bases: pl.Series, inventory: Inventory) -> None:
        self._inventory = inventory
        self._start, self._end = (_Edge(place, kinds, bases) for place in ("start", "end"))

    def name(self, kind: _Kind) -> str:
        if kind.change.suppletive:
            return OTHER
        name = " ".join(filter(None, [*dict.fromkeys(self._parts(kind)), self._subtracted(kind)]))
        mutates = any(self._text(s.removed) and self._text(s.inserted) for s in kind.change.inner)
        return name or (CONSONANT_CHANGE if mutates else NO_ENDING)

    def _parts(self, kind: _Kind) -> Iterator[str]:
        change = kind.change
        at_start, prefix = self._start.divided(kind, change.start)
        at_end, suffix = self._end.divided(kind, change.end)
        if prefix := self._text(prefix[::-1]):
            yield f"{prefix}-"
        for site in change.inner:
            if self._is_infix(site) and site not in kind.doubling:
                yield f"-{self._text(site.inserted)}-"
        # A vowel that meets the affix is altered by it, as the a of zolka in zolkának.
        vowels = tuple(self._inventory.vowels)
        shielded = [site for site in (at_start, at_end) if not site.removed.endswith(vowels)]
        if any(map(self._changes_vowel, [*filterfalse(self._is_infix, change.inner), *shielded])):
            yield VOWEL_CHANGE
        if suffix := self._text(suffix):
            yield suffix

    def _is_infix(self, site: Site) -> bool:
        """Whether it only inserts, or puts a vowel, a consonant and more in a vowel's place."""
        removed, inserted = map(self._inventory.bare_word, (site.removed, site.inserted))
        vowels = set(self._inventory.vowels)
        grows = vowels >= set(removed) and not vowels >= set(inserted) and len(inserted) > 2
        return bool(inserted) and (grows or not removed)

    def _subtracted(self, kind: _Kind) -> str:
        """What a change takes from the edges of the stem, as Welsh does in coeden to coed."""
        lost = []
        for edge, site in ((self._start, kind.change.start), (self._end, kind.change.end)):
            of_stem = _outward(edge.divided(kind, site)[0])  # which turns it the right way again
            lost.append("" if site.inserted else self._text(of_stem.removed))
        return " ".join(f"{part}→{NO_ENDING}" for part in lost if part)

    def _changes_vowel(self, site: Site) -> bool:
        """Whether one vowel becomes another. Between aa, aː and a there is only length."""
        vowels = self._inventory.vowels
        before, after = (
            {*self._text("".join(filter(vowels.__contains__, side)))} - {"ː"}
            for side in (site.removed, site.inserted)
        )
        return bool(before and after) and before != after

    def _text(self, packed: str) -> str:
        return self._inventory.unpack(self._inventory.bare_word(packed)).replace(" ", "")
