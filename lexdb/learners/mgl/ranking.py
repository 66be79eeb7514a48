"""Scoring a grammar's rules under a config, and finding the best ones for new words."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexdb.learners.confidence import lower_limits
from lexdb.learners.declaration import Config
from lexdb.learners.mgl.cells import cells
from lexdb.learners.mgl.grammar import Grammar
from lexdb.learners.mgl.impugnment import upper_limits
from lexdb.learners.mgl.sites import Sites, leftmost, sites_of

Offers = dict[tuple[int, int], tuple[int, int, int]]
"""By word and change: the rank and number of a rule, and the site where it applies."""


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
        mildest = min(config["lower_confidence"] for config in configs)
        return [self._ranking(config, mildest) for config in configs]

    def _impugn(self, lower: float, upper: float) -> NDArray[np.float64]:
        grammar = self.grammar
        return upper_limits(grammar, upper, lower_limits(grammar.hits, grammar.scopes, lower))

    def _ranking(self, config: Config, mildest: float) -> Ranking:
        hits, scopes = self.grammar.hits, self.grammar.scopes
        confidence = lower_limits(hits, scopes, config["lower_confidence"])
        if config["impugnment"]:
            confidence = np.minimum(confidence, self._impugned(mildest, config["upper_confidence"]))
        added = config["smoothing"] if config["ranking"] == "smoothed" else 0
        score = confidence if config["ranking"] == "confidence" else hits / (scopes + added)
        rank = np.empty(len(hits), np.int32)
        rank[np.lexsort((-scopes, -confidence, -score))] = np.arange(1, len(hits) + 1)
        return Ranking(confidence, score, rank)


def best_rules(
    grammar: Grammar, rankings: Sequence[Ranking], bases: Sequence[str]
) -> Iterator[tuple[int, int, int, str]]:
    """For each ranking, word and change: the ranking, the word, its best rule and the form."""
    ranks = [ranking.rank.data for ranking in rankings]
    for sites in sites_of(grammar.placed, bases):
        rewrite = cache(sites.rewrite)
        for at, offers in enumerate(_best_offers(grammar, sites, ranks)):
            for (word, change), (_, rule, site) in offers.items():
                _, inserted = grammar.changes[change]
                yield at, word, rule, grammar.phonology.repair(rewrite(site, inserted))
    for word, base in enumerate(bases):
        for rule, form in grammar.word_rules.get(base, ()):
            for at in range(len(ranks)):
                yield at, word, rule, form


def _best_offers(grammar: Grammar, sites: Sites, ranks: list[memoryview]) -> list[Offers]:
    """Under each ranking, the best general rules for the sites of one target."""
    best: list[Offers] = [{} for _ in ranks]
    wanted, words = grammar.placed[sites.target], sites.words
    for _, _, siblings, cell in cells(grammar.sides, wanted, sites.lefts, sites.rights):
        firsts = sites.first_of_each_word(cell)
        for change, first, tails in siblings:
            matches = {
                rule: leftmost(subset, firsts) if firsts else subset
                for rule, (left, right) in enumerate(tails, first)
                if (subset := cell.left[left] & cell.right[right])
            }
            for rank, offers in zip(ranks, best, strict=True):
                taken = 0
                for rule in sorted(matches, key=rank.__getitem__):
                    if new := matches[rule] & ~taken:
                        taken |= new
                        for site in cell.listed(new):
                            key, offer = (words[site], change), (rank[rule], rule, site)
                            if key not in offers or offer < offers[key]:
                                offers[key] = offer
    return best
