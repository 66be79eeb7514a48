"""Finding the sites of one pair: the cheapest way to keep some segments and change the rest."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from lexdb.phonology.changes import Change, Place, Site
from lexdb.phonology.inventory import Inventory

# Costs are in nats, so that they can be set against how often a lexicon has a site.
SEGMENT = 2.0  # to insert or remove one, or to replace a vowel or a consonant by another
LOST_CONSONANT = 0.6  # on top of that: consonants are the steadier part of a stem
INNER_SITE, EDGE_SITE = 1.8, 1.0

MARGIN = 3  # how far a site may reach into what both words begin or end with
MOST_MATCHES = 400  # with more ways to pair equal segments, all that differs is one site


class _Match(NamedTuple):
    """A segment that is kept: the cheapest way to get there, and where both words go on."""

    cost: float
    sites: tuple[Site, ...]
    base_rest: int
    form_rest: int


class SiteFinder:
    """Aligns pairs. A site is cheaper the greater the share of a lexicon's entries that have it."""

    def __init__(
        self, inventory: Inventory, shares: Mapping[Site, float], opening: float = 1
    ) -> None:
        """The less of its `opening` cost a site has, the more and the smaller the sites are."""
        self._vowels, self._marks = frozenset(inventory.vowels), frozenset(inventory.marks)
        self._shares, self._opening = shares, opening
        self._costs: dict[tuple[Place, str, str], float] = {}

    def change(self, base: str, form: str) -> Change:
        """The cheapest change between two packed words."""
        if base == form:
            return Change(())
        if form.startswith(base):
            return Change((Site("end", "", form[len(base) :]),))
        if form.endswith(base):
            return Change((Site("start", "", form[: -len(base)]),))
        sites = self._cheapest(base, form)
        if self._keeps_no_stem(base, form, sites):
            return Change((Site("whole", base, form),))
        return Change(sites)

    def _cheapest(self, base: str, form: str) -> tuple[Site, ...]:
        """A shortest path through the pairs of equal segments. Each gap between two is a site."""
        before = _shared(base, form)
        after = _shared(base[before:][::-1], form[before:][::-1])
        head, tail = max(before - MARGIN, 0), max(after - MARGIN, 0)
        base_end, form_end = len(base) - tail, len(form) - tail
        equal = [
            (at, to)
            for at in range(head, base_end)
            for to in range(head, form_end)
            if base[at] == form[to]
        ]
        if len(equal) > MOST_MATCHES:
            equal, head, tail = [], before, after
            base_end, form_end = len(base) - tail, len(form) - tail
        matches = [_Match(0, (), head, head)]
        for at, to in equal:
            matches.append(self._reach(matches, base, form, at, to))
        return self._reach(matches, base, form, base_end, form_end).sites

    def _reach(self, matches: list[_Match], base: str, form: str, at: int, to: int) -> _Match:
        """The cheapest way to `base[at]` and `form[to]` from one of the earlier matches."""
        places: tuple[Place, Place]
        places = ("end", "whole") if at == len(base) else ("inside", "start")
        least, best, gap = math.inf, matches[0], None
        for match in reversed(matches):
            cost, _, base_rest, form_rest = match
            if cost >= least or base_rest > at or form_rest > to:
                continue
            site = None
            if base_rest < at or form_rest < to:
                site = places[base_rest == 0], base[base_rest:at], form[form_rest:to]
                cost += self._costs.get(site) or self._cost(Site(*site))
            if cost < least:
                least, best, gap = cost, match, site
        return _Match(least, (*best.sites, Site(*gap)) if gap else best.sites, at + 1, to + 1)

    def _cost(self, site: Site) -> float:
        """At an edge, a site may also replace a known affix, or change the stem next to one."""
        place, removed, inserted = site
        cost = self._cost_as_one(site)
        if removed and place in ("start", "end"):
            if (removal := Site(place, removed, "")) in self._shares:
                cost = min(cost, self._cost_as_one(removal) + SEGMENT * len(inserted))
            for cut in range(1, len(inserted)):
                first, second = inserted[:cut], inserted[cut:]
                affix, of_stem = (first, second) if place == "start" else (second, first)
                if (plain := Site(place, "", affix)) in self._shares:
                    alternation = Site("inside", removed, of_stem)
                    cost = min(cost, self._cost_as_one(plain) + self._cost_as_one(alternation))
        self._costs[site] = cost
        return cost

    def _cost_as_one(self, site: Site) -> float:
        place, removed, inserted = site
        vowels_out = sum(map(self._vowels.__contains__, removed))
        vowels_in = sum(map(self._vowels.__contains__, inserted))
        others_out, others_in = len(removed) - vowels_out, len(inserted) - vowels_in
        edits = max(vowels_out, vowels_in) + max(others_out, others_in)
        opening = self._opening * (INNER_SITE if place == "inside" else EDGE_SITE)
        cost = opening + SEGMENT * edits + LOST_CONSONANT * others_out
        share = self._shares.get(site)
        return (
            -math.log((share + math.exp(-cost)) / 2) if share and share > math.exp(-cost) else cost
        )

    def _keeps_no_stem(self, base: str, form: str, sites: tuple[Site, ...]) -> bool:
        """Whether all that stays is stress, or a vowel in a mostly new word, as in be to were."""
        kept = [segment for segment in base if segment not in self._marks]
        for segment in "".join(site.removed for site in sites):
            if segment not in self._marks:
                kept.remove(segment)
        stray_vowel = len(kept) == 1 and kept[0] in self._vowels and len(form) > 3
        return not kept or (stray_vowel and any(site.removed for site in sites))


def site_shares(changes: Iterable[tuple[Change, float]], total: int) -> dict[Site, float]:
    """The share of the pairs that have each site, less one, so that no pair vouches for itself.

    A pair that replaces something at an edge also counts for its mere removal.
    """
    counts: dict[Site, float] = defaultdict(float)
    for change, count in changes:
        removals = (edge._replace(inserted="") for edge in (change.start, change.end))
        for site in {*change.sites, *removals}:
            counts[site] += count
    return {site: (count - 1) / total for site, count in counts.items() if count > 1}


def _shared(first: str, second: str) -> int:
    """How many segments two words begin with alike."""
    differing = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
