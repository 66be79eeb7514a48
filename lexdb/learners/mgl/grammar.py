"""Learning the rules of a lexicon, each with its scope and hits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.errors import Remedy
from lexdb.learners.counting import entry_counts
from lexdb.learners.encoder import chosen_columns
from lexdb.learners.masks import mask_of
from lexdb.learners.mgl.analysis import COUNTING, INNER, Analysis, SeveralSites, Target, single_site
from lexdb.learners.mgl.columns import Columns
from lexdb.learners.mgl.generalization import MAX_RULES, Generalizer, Literals, Occurrence, Tails
from lexdb.learners.mgl.groups import ByLiterals, Content, ContextGroup, groups
from lexdb.learners.mgl.phonology import Phonology, discover
from lexdb.learners.mgl.sides import Classes, Sides, too_many
from lexdb.learners.mgl.sites import ANYWHERE, Sites, sites_of
from lexdb.learners.settings import Config
from lexdb.lexicon import Lexicon
from lexdb.phonology.bitsets import lowest_of_each_field, without_highest
from lexdb.phonology.changes import Change
from lexdb.phonology.pattern_writing import MAX_SLOTS

EXAMPLES = 3
NO_EXAMPLES = [-1] * EXAMPLES
FINEST_COUNT = 2**-20  # multiples of this add up without rounding errors

Siblings = dict[str, list[Occurrence]]
"""For one target, the distinct words that show each insertion."""
Shown = dict[Target, Siblings]
Wanted = ByLiterals[dict[str, list[Tails]]]
"""For one target, the tails that each insertion generalizes to."""
Rewrite = tuple[Target, str]
"""A change as the learner has it: a target, and the string that is inserted there."""


@dataclass
class RuleColumns:
    """A column for each property, by rule. That is far quicker to fill than a list of rows."""

    changes: list[int] = field(default_factory=list)
    lefts: list[str] = field(default_factory=list)
    rights: list[str] = field(default_factory=list)
    conditions: list[int] = field(default_factory=list)
    scopes: list[int] = field(default_factory=list)
    hits: list[int] = field(default_factory=list)
    counted: list[tuple[float, float]] = field(default_factory=list)
    """What its scope and its hits count for. Empty if each entry counts once."""
    examples: list[int] = field(default_factory=list)
    """For each rule, `EXAMPLES` hits and as many exceptions: rows of the entries, or -1."""

    def __len__(self) -> int:
        return len(self.changes)

    def add(self, change: int, left: str, right: str, on: int, scope: int, hits: int) -> None:
        self.changes.append(change)
        self.lefts.append(left)
        self.rights.append(right)
        self.conditions.append(on)
        self.scopes.append(scope)
        self.hits.append(hits)


class Placed(NamedTuple):
    """The rules of one change that share their literals, and so are numbered in a row."""

    change: int
    first: int
    tails: list[Tails]


class Grammar:
    """The general rules, then one word rule for each distinct pair.

    It meets the entries from the most frequent down, so nothing depends on their order.
    """

    def __init__(self, lexicon: Lexicon, config: Config) -> None:
        self.lexicon, self.several = lexicon, config["changes"] == "several"
        self._doppelgangers: bool = config["doppelgangers"]
        by_frequency = (-pl.col("frequency").fill_null(0), "base", "derived", "base_spelling")
        self.entries = lexicon.entries.drop_nulls("derived").sort(*by_frequency, "item")
        self._counts: NDArray[np.float64] | None = None
        if config["counts"] != "type":
            counts = entry_counts(replace(lexicon, entries=self.entries), config).to_numpy()
            self._counts = (counts / FINEST_COUNT).round() * FINEST_COUNT
        self.classes = Classes(lexicon.inventory, config["features"])
        self._sides = {counting: Sides(self.classes, counting) for counting in (False, True)}
        names = chosen_columns(lexicon, config["columns"])
        self.columns = Columns(self.entries, names, config["quantities"])
        self._met = self.columns.met(self.entries)
        self.rules = RuleColumns()
        self.placed: dict[Target, ByLiterals[list[Placed]]] = {}
        self.word_rules: dict[str, list[tuple[int, str]]] = defaultdict(list)
        """By base, with the derived form."""

        bases, derived = self.entries["base"].to_list(), self.entries["derived"].to_list()
        vowels = lexicon.inventory.vowels
        analyses, shown = self._analysed(bases, derived)
        own = [(analysis.target, analysis.inserted) for analysis in analyses]
        general = [(target, inserted) for target in shown for inserted in shown[target]]
        self.changes: list[Rewrite] = sorted({*own, *general})
        self._numbers = {change: number for number, change in enumerate(self.changes)}
        self.entry_changes = [self._numbers[change] for change in own]
        self.phonology = Phonology({})
        if config["phonology"] and lexicon.illicit:
            everywhere = sites_of(dict.fromkeys(shown, ANYWHERE), bases, vowels)
            self.phonology = discover(everywhere, shown, derived, lexicon.illicit)
        wanted = self._generalized(shown)
        for sites in sites_of(wanted, bases, vowels):
            insertions = self.phonology.insertions(sites, derived, shown[sites.target])
            self._add_general_rules(sites, wanted[sites.target], insertions, shown[sites.target])
        self.general = len(self.rules)
        """How many of the rules are general."""
        self._add_word_rules(bases, derived, analyses)
        rules = self.rules
        both = np.transpose(rules.counted) if rules.counted else [rules.scopes, rules.hits]
        self.scopes, self.hits = np.ascontiguousarray(both)
        """What each rule's entries count for."""

    def sides(self, target: Target) -> Sides:
        """With several sites, syllables are counted between those sites and to the edges."""
        return self._sides[self.several and target.layout in COUNTING]

    def groups(
        self, sites: Sites, wanted: Mapping[str, Mapping[str, Content]], met: Sequence[int]
    ) -> Iterator[tuple[Literals, Content, ContextGroup]]:
        """The groups of some words' sites, where `met` has each word's conditions on columns."""
        sides, columns = self.sides(sites.target), [met[word] for word in sites.words]
        one_stem = sites.target.layout == "edges"
        return groups(sides, wanted, sites.lefts, sites.rights, columns, one_stem)

    def _analysed(self, bases: list[str], derived: list[str]) -> tuple[list[Analysis], Shown]:
        """Each entry's analysis, and the changes that can be generalized."""
        if not self.several:
            analyses = list(map(single_site, bases, derived))
            return analyses, self._recurring(zip(analyses, self._met, strict=True))
        shared = map(Change.parse, self.entries["change"])
        changes = list(map(Change.made_literal, shared, bases, derived))
        analyser = SeveralSites(bases, changes, self.lexicon.inventory.vowels)
        analyses, general = [], []
        for base, form, change, met in zip(bases, derived, changes, self._met, strict=True):
            analyses.append(analyser.analysis(base, form, change))
            if not change.suppletive and len(change.sites) <= MAX_SLOTS:
                general.append((analyses[-1], met))
            if alternative := analyser.alternative(base, form, change):
                general.append((alternative, met))
        return analyses, self._recurring(general)

    def _recurring(self, analyses: Iterable[tuple[Analysis, int]]) -> Shown:
        """The changes that two words show, and their doppelgangers.

        With `several`, one word will do, but for an inner insertion, which could stand anywhere.
        """
        every: Shown = defaultdict(lambda: defaultdict(list))
        for turn, ((target, inserted, left, right), met) in enumerate(dict.fromkeys(analyses)):
            every[target][inserted].append(Occurrence(left, right, met, inserted, turn))
        shown: Shown = {}
        for target, siblings in sorted(every.items()):
            recurring = {inserted: words for inserted, words in siblings.items() if len(words) > 1}
            if (self.several and (target.removed or target.layout not in INNER)) or (
                self._doppelgangers and recurring
            ):
                recurring = siblings
            if recurring:
                shown[target] = dict(sorted(recurring.items()))
        return shown

    def _generalized(self, shown: Shown) -> dict[Target, Wanted]:
        """Every context, found before any is scored so that too many are refused early."""
        generalizers = {
            sides: Generalizer(sides, self.several, self._doppelgangers)
            for sides in self._sides.values()
        }
        wanted: dict[Target, Wanted] = {t: defaultdict(lambda: defaultdict(dict)) for t in shown}
        count = 0
        for target, siblings in shown.items():
            if self._doppelgangers:
                siblings = {"": [word for words in siblings.values() for word in words]}
            generalizer, by_left = generalizers[self.sides(target)], wanted[target]
            for inserted, words in siblings.items():
                for (left, right), tails in generalizer.contexts(words, target.layout).items():
                    by_left[left][right][inserted] = tails
                    if (count := count + len(tails)) > MAX_RULES:
                        single = Remedy("For one site in each rule", changes="single")
                        raise too_many("rules", MAX_RULES, *[single] * self.several)
        return wanted

    def _add_general_rules(
        self, sites: Sites, wanted: Wanted, insertions: Sequence[Sequence[str]], siblings: Siblings
    ) -> None:
        placed = self.placed[sites.target] = defaultdict(dict)
        for (left, right), own, group in self.groups(sites, wanted, self._met):
            right_for = defaultdict(list)
            for place, site in enumerate(group.rows):
                for inserted in insertions[site]:
                    right_for[inserted].append(place)
            if self._doppelgangers:
                own = dict.fromkeys(sorted(right_for.keys() & siblings.keys()), own[""])
            placed[left][right] = list(self._score(sites, group, (left, right), own, right_for))

    def _score(
        self,
        sites: Sites,
        group: ContextGroup,
        literals: Literals,
        contexts: Mapping[str, Iterable[Tails]],
        right_for: Mapping[str, list[int]],
    ) -> Iterator[Placed]:
        """Add the rules of one group that have a hit."""
        rules, examples, (left, right) = self.rules, self.rules.examples, literals
        firsts, words = sites.first_of_each_word(group), sites.words
        by_bit = [-1, *[words[site] for site in reversed(group.rows)]]
        counts = None if self._counts is None else self._counts[by_bit[1:]]
        for inserted, tails in contexts.items():
            change, first = self._numbers[sites.target, inserted], len(rules)
            correct, kept = group.subset(right_for[inserted]), []
            for tail in tails:
                matches = group.fitting(tail)
                if firsts:
                    matches = lowest_of_each_field(matches, firsts)
                if hits := matches & correct:
                    kept.append(tail)
                    before, after, on = tail
                    scope = matches.bit_count()
                    rules.add(change, left + before, right + after, on, scope, hits.bit_count())
                    examples += _examples(hits, by_bit)
                    examples += (
                        NO_EXAMPLES if hits == matches else _examples(matches ^ hits, by_bit)
                    )
                    if counts is not None:
                        rules.counted.append((_total(matches, counts), _total(hits, counts)))
            if first + len(kept) > MAX_RULES:
                raise too_many("rules", MAX_RULES)
            yield Placed(change, first, kept)

    def _add_word_rules(
        self, bases: list[str], derived: list[str], analyses: list[Analysis]
    ) -> None:
        rules, counts, by_base = self.rules, self._counts, defaultdict(list)
        for word, base in enumerate(bases):
            by_base[base].append(word)
        for base, words in by_base.items():
            for form, word in {derived[word]: word for word in words}.items():
                form = self.phonology.repair(form)
                if hits := [each for each in words if derived[each] == form]:
                    misses = [each for each in words if derived[each] != form]
                    self.word_rules[base].append((len(rules), form))
                    left, right = analyses[word].left, analyses[word].right
                    rules.add(self.entry_changes[word], left, right, 0, len(words), len(hits))
                    rules.examples += (hits + NO_EXAMPLES)[:EXAMPLES]
                    rules.examples += (misses + NO_EXAMPLES)[:EXAMPLES]
                    if counts is not None:
                        rules.counted.append((counts[words].sum(), counts[hits].sum()))


def _total(subset: int, by_bit: NDArray[np.float64]) -> float:
    return float(by_bit.dot(mask_of(subset, len(by_bit))))


def _examples(subset: int, by_bit: list[int]) -> list[int]:
    """The first `EXAMPLES` words of a subset, which are its most frequent, and then -1s.

    >>> _examples(0b101, by_bit=[-1, 30, 20, 10])
    [10, 30, -1]
    """
    rest = without_highest(subset)
    last = without_highest(rest)
    return [by_bit[subset.bit_length()], by_bit[rest.bit_length()], by_bit[last.bit_length()]]
