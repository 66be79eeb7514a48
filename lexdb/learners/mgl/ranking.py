"""Scoring a grammar's rules under a config, and finding the best ones for new words."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.learners.confidence import lower_limits
from lexdb.learners.mgl import MAX_CANDIDATES
from lexdb.learners.mgl.grammar import Grammar
from lexdb.learners.mgl.impugnment import upper_limits
from lexdb.learners.mgl.sites import Sites, sites_of
from lexdb.learners.settings import Config
from lexdb.phonology.bitsets import lowest_of_each_field, positions


class Ranking(NamedTuple):
    """By rule. Ranks count from 1, and no two are equal."""

    confidence: NDArray[np.float64]
    score: NDArray[np.float64]
    rank: NDArray[np.int32]


class Ranker:
    """Ranks one grammar under any config, impugning once for each level."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._impugned = cache(self._impugn)

    def rankings(self, configs: Collection[Config]) -> list[Ranking]:
        # The lowest level gives the highest ceilings, so impugning at it serves every config.
        mildest = min(config["lower_confidence"] for config in configs)
        return [self._ranking(config, mildest) for config in configs]

    def _impugn(self, lower: float, upper: float) -> NDArray[np.float64]:
        return upper_limits(self.grammar, upper, self._lower_limits(lower))

    def _lower_limits(self, level: float) -> NDArray[np.float64]:
        """With several sites, a change that fits just one word is trusted where it fits again."""
        grammar = self.grammar
        is_general = np.arange(len(grammar.hits)) < grammar.general
        return lower_limits(grammar.hits, grammar.scopes, level, is_general & grammar.several)

    def _ranking(self, config: Config, mildest: float) -> Ranking:
        hits, scopes = self.grammar.hits, self.grammar.scopes
        confidence = self._lower_limits(config["lower_confidence"])
        if config["impugnment"]:
            confidence = np.minimum(confidence, self._impugned(mildest, config["upper_confidence"]))
        added = config["smoothing"] if config["ranking"] == "smoothed" else 0
        rates = np.divide(hits, scopes + added, out=np.zeros(len(hits)), where=hits > 0)
        score = confidence if config["ranking"] == "confidence" else rates
        rank = np.empty(len(hits), np.int32)
        rank[np.lexsort((-scopes, -confidence, -score))] = np.arange(1, len(hits) + 1)
        return Ranking(confidence, score, rank)


class Offer(NamedTuple):
    """A rule, and the form that it makes of the word in some row."""

    row: int
    rule: int
    form: str


@dataclass
class _GroupSites:
    """The sites of one group, by bit, and the subset whose words take no more candidates."""

    sites: Sites
    site_of_bit: list[int]
    full: int = 0


class _Winner(NamedTuple):
    """The sites of one group at which a rule is the best of its change."""

    rank: int
    rule: int
    change: int
    words: _GroupSites
    subset: int


def best_rules(
    grammar: Grammar, rankings: Sequence[Ranking], items: pl.DataFrame
) -> Iterator[list[Offer]]:
    """Under each ranking in turn, the best rule of each change that applies to each word."""
    spelled_out = [
        Offer(row, rule, form)
        for row, base in enumerate(items["base"])
        for rule, form in grammar.word_rules.get(base, ())
    ]
    for matches in _matches(grammar, rankings, items):
        yield [*_offers(grammar, matches, len(items)), *spelled_out]


def _matches(
    grammar: Grammar, rankings: Sequence[Ranking], items: pl.DataFrame
) -> list[list[_Winner]]:
    """For each ranking, where each general rule is the best of its change within its group."""
    ranks = [ranking.rank.data for ranking in rankings]
    found: list[list[_Winner]] = [[] for _ in ranks]
    met = grammar.columns.met(items)
    bases, vowels = items["base"].to_list(), grammar.lexicon.inventory.vowels
    for sites in sites_of(grammar.placed, bases, vowels):
        wanted = grammar.placed[sites.target]
        for _, siblings, group in grammar.groups(sites, wanted, met):
            firsts, site_of_bit = sites.first_of_each_word(group), group.rows[::-1]
            words = [_GroupSites(sites, site_of_bit) for _ in ranks]
            for change, first, tails in siblings:
                subsets = {
                    rule: lowest_of_each_field(subset, firsts) if firsts else subset
                    for rule, tail in enumerate(tails, first)
                    if (subset := group.fitting(tail))
                }
                for rank, own, matches in zip(ranks, words, found, strict=True):
                    taken = 0
                    for rule in sorted(subsets, key=rank.__getitem__):
                        if new := subsets[rule] & ~taken:
                            taken |= new
                            matches.append(_Winner(rank[rule], rule, change, own, new))
    return found


def _offers(grammar: Grammar, matches: list[_Winner], rows: int) -> Iterator[Offer]:
    """Go through the matches from the best down, until a word has `MAX_CANDIDATES`.

    A single change gives one. With several sites, it gives one in each place where a rule puts it.
    """
    tried: set[tuple[int, int]] = set()
    forms_of: list[set[str]] = [set() for _ in range(rows)]
    for _, rule, change, words, subset in sorted(matches, key=attrgetter("rank")):
        _, inserted = grammar.changes[change]
        for bit in positions(subset & ~words.full):
            site = words.site_of_bit[bit]
            forms = forms_of[row := words.sites.words[site]]
            if len(forms) == MAX_CANDIDATES:
                words.full |= 1 << bit
            elif (attempt := (change, site if grammar.several else row)) not in tried:
                tried.add(attempt)
                form = grammar.phonology.repair(words.sites.rewrite(site, inserted))
                if form and form not in forms:
                    forms.add(form)
                    yield Offer(row, rule, form)
