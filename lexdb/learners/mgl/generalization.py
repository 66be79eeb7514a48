"""Minimal generalization: the contexts that any two or more words of a change have in common."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter
from os.path import commonprefix
from typing import NamedTuple

from lexdb.errors import Remedy
from lexdb.learners.mgl.analysis import INNER, Layout
from lexdb.learners.mgl.sides import EDGE, SYLLABLES, UNSEEN_EDGE, Sides, too_many
from lexdb.phonology.bitsets import below

MAX_RULES = 2_500_000  # about 4 GB
MAX_INTERNAL = 500_000  # of one change: with a class on each side, time outgrows the rules
MOST_WITH_TWO_CLASSES = 100  # words of one inner change, if changes have several sites
LEFT, RIGHT = 0, 1

Literals = tuple[str, str]
"""The exact segments that each side of a context begins with."""
Tails = tuple[str, str, int]
"""What follows those on each side, and the conditions on columns. A plain tuple is quickest."""
Contexts = dict[Literals, list[Tails]]
NO_LITERALS: dict[Layout, Literals] = {"suffix": ("", EDGE), "prefix": (EDGE, "")}


class Occurrence(NamedTuple):
    """The context of a change in one word. The sides come first, as `LEFT` and `RIGHT`."""

    left: str
    right: str
    columns: int
    """The conditions on columns that it meets."""
    inserted: str
    turn: int
    """Its place in the order in which words are met."""


Groups = list[tuple[Literals, list[Occurrence]]]


class Generalizer:
    """Finds the contexts of the words of one change, or with `pooling` of siblings together."""

    def __init__(self, sides: Sides, several: bool, pooling: bool) -> None:
        self._sides, self._several, self._pooling = sides, several, pooling
        own_bits = below(sides.bits) ^ below(sides.width)
        self._segments = own_bits << sides.bits | own_bits
        """The bits of a state that say which segment comes next on either side."""
        self._closed = cache(lambda states: self._tails(_closure(states, self._segments)))

    def contexts(self, words: Sequence[Occurrence], layout: Layout) -> Contexts:
        groups = list(_sharing_literals(words))
        if layout in INNER:
            contexts = self._around_inner_sites(groups, len(words))
        else:
            special = {"vowels": self._on_vowels, "edges": self._on_one_stem}
            tails = special.get(layout, self._with_any_classes)
            contexts = {literals: tails(literals, group) for literals, group in groups}
        if self._several and (widest := self._widest(words, layout)):
            literals = NO_LITERALS.get(layout, ("", ""))
            contexts[literals] = list(dict.fromkeys([*contexts.get(literals, ()), *widest]))
        return contexts

    def _widest(self, words: Sequence[Occurrence], layout: Layout) -> list[Tails]:
        """An affix fits any word, and an inner site as far from the end as it was seen."""
        if layout not in INNER:
            return [] if layout == "vowels" else [("", "", 0)]
        counts = {self._sides.syllables(word.right) for word in words}
        return [("", ending, 0) for count, ending in enumerate(SYLLABLES) if count in counts]

    def _around_inner_sites(self, groups: Groups, words: int) -> Contexts:
        many = self._several and words > MOST_WITH_TWO_CLASSES
        tails = self._with_one_class if many else self._with_any_classes
        contexts, total = {}, 0
        # The small groups give their rules at least cost, and so the quickest refusal.
        for literals, group in sorted(groups, key=lambda each: len(each[1])):
            contexts[literals] = tails(literals, group)
            if (total := total + len(contexts[literals])) > MAX_INTERNAL and not self._several:
                several = Remedy("For rules with one class", changes="several")
                raise too_many("rules for one infix or stem change", MAX_INTERNAL, several)
        if ("", "") in contexts:  # something must say where the site is
            contexts["", ""] = [each for each in contexts["", ""] if each[LEFT] or each[RIGHT]]
        return contexts

    def _on_vowels(self, literals: Literals, group: list[Occurrence]) -> list[Tails]:
        """Contexts that say something of the vowels, with classes that suit their sides."""
        vowels = self._sides.classes.vowels
        return [
            (consonant, vowel, columns)
            for consonant, vowel, columns in self._with_one_class(literals, group)
            if (not consonant or vowels[consonant] == 0)
            and (vowels[vowel[0]] == 1 if vowel else literals[RIGHT])
        ]

    def _on_one_stem(self, literals: Literals, group: list[Occurrence]) -> list[Tails]:
        """The left side's syllables include the right side, whose own must then be clear."""
        vowels = self._sides.classes.vowels
        return [
            (counted, first, columns)
            for counted, first, columns in self._with_one_class(literals, group)
            if not (counted and first and vowels[first] is None)
        ]

    def _with_any_classes(self, literals: Literals, group: list[Occurrence]) -> list[Tails]:
        return self._generalized(self._states(literals, group), group)

    def _with_one_class(self, literals: Literals, group: list[Occurrence]) -> list[Tails]:
        """A class on each side would multiply the rules, so each side goes without in turn."""
        states, sides = self._states(literals, group), self._sides
        tails: list[Tails] = []
        for kept in (~sides.of_class, ~(sides.of_class << sides.bits)):
            tails += self._generalized([state & kept for state in states], group)
        return list(dict.fromkeys(tails))

    def _generalized(self, states: list[int], group: list[Occurrence]) -> list[Tails]:
        if self._pooling:
            return self._tails(_pooled(states, group))
        return self._closed(frozenset(states))

    def _states(self, literals: Literals, words: list[Occurrence]) -> list[int]:
        """Each word's columns and two sides as one number, so that one AND generalizes them all."""
        sides = self._sides
        states, shift = sides.states, sides.bits
        before, after = sides.ahead(len(literals[LEFT])), sides.ahead(len(literals[RIGHT]))
        return [
            (columns << shift | states[left[before]]) << shift | states[right[after]]
            for left, right, columns, _, _ in words
        ]

    def _tails(self, states: Iterable[int]) -> list[Tails]:
        tails, shift, side = self._sides.tails, self._sides.bits, below(self._sides.bits)
        # Words that still agree on a segment belong to a longer literal.
        general = sorted([state for state in states if not state & self._segments])
        parts = [(tails[s >> shift & side], tails[s & side], s >> 2 * shift) for s in general]
        return list(dict.fromkeys(parts))


def _closure(states: Collection[int], minor: int) -> list[int]:
    """The AND of each set of some states; of those that differ only in `minor` bits, the least.

    >>> sorted(_closure({0b0111, 0b1101, 0b1100}, minor=0b0001))
    [4, 7, 12]
    """
    major = ~minor
    found: dict[int, int] = {}
    for state in _least(states, major, {}).values():
        _least([state, *[state & other for other in found.values()]], major, found)
        if len(found) > MAX_RULES:
            raise too_many("rules", MAX_RULES)
    return list(found.values())


def _least(states: Iterable[int], major: int, found: dict[int, int]) -> dict[int, int]:
    """Add states to those `found`, by their major bits. Those that share them become their AND."""
    for state in states:
        key = state & major
        found[key] = state & found.get(key, state)
    return found


def _pooled(states: list[int], words: list[Occurrence]) -> set[int]:
    """Two words of one change begin a context, and a later word of any sibling widens it."""
    found: set[int] = set()
    earlier: dict[str, set[int]] = defaultdict(set)
    for state, word in sorted(zip(states, words, strict=True), key=lambda each: each[1].turn):
        own = earlier[word.inserted]
        found |= {state & other for other in found | own}
        own.add(state)
        if len(found) > MAX_RULES:
            raise too_many("rules", MAX_RULES)
    return found


def _sharing_literals(words: Sequence[Occurrence]) -> Iterator[tuple[Literals, list[Occurrence]]]:
    for left, sharing in _forks(words, LEFT):
        for right, group in _forks(sharing, RIGHT):
            if (left, right) != (group[0].left, group[0].right):  # homophones have a word rule
                yield (left, right), group


def _forks(words: Sequence[Occurrence], side: int) -> Iterator[tuple[str, list[Occurrence]]]:
    """Each longest literal that some words begin one side with, and all the words that do."""
    text: Callable[[Occurrence], str] = itemgetter(side)
    pending = [sorted(words, key=text)] if len(words) > 1 else []
    while pending:
        group = pending.pop()
        literal, last = text(group[0]), text(group[-1])
        if literal == last:
            literal = literal.removesuffix(UNSEEN_EDGE)
        else:
            literal = commonprefix([literal, last])  # noqa: RUF071 - these are no paths
            depth = len(literal)
            branches = groupby(group, lambda word: text(word)[depth])  # noqa: B023
            pending += [
                branch
                for following, each in branches
                if following != UNSEEN_EDGE and len(branch := list(each)) > 1
            ]
        yield literal, group
