"""Matching many rules against many contexts at once.

A cell holds the contexts that begin with the same two literals. Any set of them is an integer with
one bit each, the first context highest, so a rule's matches are a few ANDs away.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from lexdb.learners.mgl.sides import EDGE, LAST_CODE, Sides

Content = TypeVar("Content")
ByLiterals = dict[str, dict[str, Content]]
"""By the left literal, then by the right one."""


class Column(dict[str, int]):
    """One side of a cell's contexts: for each tail, those that fit it."""

    __slots__ = ("_depth", "_digits", "_meeting", "_rows", "_sides", "_texts")

    def __init__(self, sides: Sides, texts: Sequence[str], rows: list[int], depth: int) -> None:
        self._sides, self._texts, self._rows, self._depth = sides, texts, rows, depth
        self._digits = ""
        self._meeting: dict[int, int] = {}
        self[""] = (1 << len(rows)) - 1

    def __missing__(self, tail: str) -> int:
        sides, meeting = self._sides, self._meeting
        if not self._digits:
            digits, texts, at = sides.digits, self._texts, self._depth
            self._digits = "".join([digits[texts[row][at : at + 2]] for row in self._rows])
        fitting = -1
        for test in sides.tests[tail]:
            if test not in meeting:
                meeting[test] = int(self._digits[test :: sides.width], 2)
            fitting &= meeting[test]
        self[tail] = fitting
        return fitting


class Cell(NamedTuple):
    """The `rows` of some contexts, in their order, and what `left` and `right` hold next."""

    rows: list[int]
    left: Column
    right: Column

    def subset(self, places: Iterable[int]) -> int:
        digits = bytearray(b"0") * len(self.rows)
        for place in places:
            digits[place] = 49  # the digit 1
        return int(digits, 2)

    def listed(self, subset: int) -> Iterator[int]:
        """The rows in a subset."""
        digits, rows, at = bin(subset), self.rows, 1
        offset = len(rows) - len(digits)
        while (at := digits.find("1", at + 1)) > 0:
            yield rows[at + offset]


def cells(
    sides: Sides,
    wanted: Mapping[str, Mapping[str, Content]],
    lefts: Sequence[str],
    rights: Sequence[str],
) -> Iterator[tuple[str, str, Content, Cell]]:
    """For each two literals that are wanted and met with, what they hold and their cell."""
    by_left = sorted(range(len(lefts)), key=lefts.__getitem__)
    keys, right_of = [lefts[row] for row in by_left], rights.__getitem__
    all_suffixes = rights.count(EDGE) == len(rights)
    for left, by_right in wanted.items():
        sharing = by_left[bisect_left(keys, left) : bisect_left(keys, left + LAST_CODE)]
        if not sharing:
            continue
        if not all_suffixes:
            sharing.sort(key=right_of)
        for right, content in by_right.items():
            if all_suffixes and right == EDGE:
                rows = sharing
            else:
                start = bisect_left(sharing, right, key=right_of)
                rows = sharing[start : bisect_left(sharing, right + LAST_CODE, key=right_of)]
            if rows:
                rows.sort()
                before = Column(sides, lefts, rows, len(left))
                after = Column(sides, rights, rows, len(right))
                yield left, right, content, Cell(rows, before, after)
