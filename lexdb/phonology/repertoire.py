"""A lexicon's changes: finding that of any pair, and applying them all to new words."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import polars as pl

from lexdb.phonology.alignment import SiteFinder, site_shares
from lexdb.phonology.changes import COPY, Application, Change, Pair, first_fitting
from lexdb.phonology.inventory import Inventory
from lexdb.phonology.placement import Placer, Weight, surroundings
from lexdb.phonology.sharing import balance, ranked

EXAMPLES = 20  # pairs that show at which edge a change's inner sites are
FEW_WORDS = 10


class EdgeShares(NamedTuple):
    """The shares of the pairs that change at or near either edge."""

    start: float
    end: float


class _Weighed(NamedTuple):
    bases: pl.Series
    rows: pl.DataFrame


class Repertoire:
    """The changes of some rows, which have a packed `base`, `derived` and `change`."""

    def __init__(self, rows: pl.DataFrame, inventory: Inventory) -> None:
        self._rows, self._inventory = rows.select("base", "derived", "change"), inventory
        self.counts = ranked(dict(rows["change"].value_counts().iter_rows()))
        """How many pairs have each change, by its text, the commonest first."""
        self._placers: dict[str, Placer] = {}
        self._last: _Weighed | None = None

    @cached_property
    def _pairs(self) -> dict[str, list[Pair]]:
        return _by_change(self._rows)

    @cached_property
    def _examples(self) -> dict[str, list[Pair]]:
        """Some pairs of each change, evenly spread."""
        chosen = pl.int_range(pl.len()) % (pl.len() // EXAMPLES + 1) == 0
        return _by_change(self._rows.filter(chosen.over("change")))

    def of(self, base: str, form: str) -> Change:
        """The change of any pair: the commonest known one that fits, or else the cheapest."""
        return self.known(base, form) or self._finder.change(base, form)

    def known(self, base: str, form: str) -> Change | None:
        """The commonest of these changes that turns the base into the form."""
        rivals = (self._by_balance.get(key, ()) for key in (balance(base, form), None))
        fitting = filter(None, (first_fitting(changes, base, form) for changes in rivals))
        return max(fitting, key=lambda change: self.counts[change.text], default=None)

    def applications(self, base: str) -> list[Application]:
        """Every way in which a known change applies to a base, the commonest change first."""
        return [each for change in self.counts for each in self.placements(change, base)]

    def applied_to(self, bases: pl.Series) -> pl.DataFrame:
        """`applications` for many bases at once: the `row`, `change`, `positions` and `form`."""
        return self.weighed(bases).drop(Weight._fields)

    def weighed(self, bases: pl.Series) -> pl.DataFrame:
        """`applied_to`, with the fields of each form's `Weight`."""
        from lexdb.phonology.bulk_placement import placements  # quick commands need no NumPy

        last = self._last  # a screen asks each learner in turn about the same word
        if last and last.bases.equals(bases):
            return last.rows
        rows = placements(list(map(self.placer, self.counts)), bases, self._inventory.vowels)
        if len(bases) <= FEW_WORDS:
            self._last = _Weighed(bases, rows)
        return rows

    def placements(self, change: str, base: str) -> list[Application]:
        """The ways in which a change applies to a base, the most usual first."""
        placer = self.placer(change)
        may_apply = all(site.removed.lstrip(COPY) in base for site in placer.change.sites)
        return placer.applications(base) if may_apply else []

    def form(self, change: str, base: str) -> str | None:
        """What a change makes of a base in its most usual place, if it applies."""
        placements = self.placements(change, base)
        return placements[0].form if placements else None

    def placer(self, text: str) -> Placer:
        """A change that is not one of these, as a fold may have, goes by the pairs that it fits."""
        if text not in self._placers:
            change = Change.parse(text)
            every = (pair for own in self._pairs.values() for pair in own)
            pairs = self._pairs.get(text) or (pair for pair in every if change.positions(*pair))
            self._placers[text] = Placer(change, pairs, self._inventory.vowels)
        return self._placers[text]

    @cached_property
    def edge_shares(self) -> EdgeShares:
        start = end = 0.0
        total = sum(self.counts.values())
        for text, examples in self._examples.items():
            edges = [self._edges(Change.parse(text), pair) for pair in examples]
            weight = self.counts[text] / len(examples) / total
            start += weight * sum("start" in each for each in edges)
            end += weight * sum("end" in each for each in edges)
        return EdgeShares(round(start, 9), round(end, 9))

    def _edges(self, change: Change, pair: Pair) -> set[str]:
        """An inner site belongs to the start if it has fewer syllables before it than after it."""
        edges: set[str] = {site.place for site in change.sites}
        for site, at in zip(change.sites, change.positions(*pair) or (), strict=True):
            if site.place == "inside":
                around = surroundings(pair[0], site, at, self._inventory.vowels)
                edges.add("start" if around.syllables_before < around.syllables_after else "end")
        return edges

    @cached_property
    def _by_balance(self) -> dict[int | None, list[Change]]:
        """A change that copies has no one balance."""
        changes = defaultdict(list)
        for text in self.counts:
            change = Change.parse(text)
            changes[None if change.copies else balance(*self._examples[text][0])].append(change)
        return changes

    @cached_property
    def _finder(self) -> SiteFinder:
        weighted = ((Change.parse(text), count) for text, count in self.counts.items())
        return SiteFinder(self._inventory, site_shares(weighted, sum(self.counts.values())))


def _by_change(rows: pl.DataFrame) -> dict[str, list[Pair]]:
    groups = rows.group_by("change", maintain_order=True).all().iter_rows()
    return {text: list(zip(bases, forms, strict=True)) for text, bases, forms in groups}
