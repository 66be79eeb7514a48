"""The change that a pair shows, and the context that it has in that word."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from os.path import commonprefix
from typing import Literal, NamedTuple

from lexdb.learners.mgl.sides import EDGE, UNSEEN_EDGE
from lexdb.phonology.changes import Change, Site

NO_START, NO_END = Site("start", "", ""), Site("end", "", "")
BOTH_EDGES = 0.05  # with this share of the entries changing at each edge, rules may look at both
TELLING = 0.1  # the share of the errors that the lesser edge must then spare
LONGEST_TELLING = 3  # segments at that edge
HARMONY = 0.1  # with this share in the lesser forms of a suffix, rules look at its stem's vowels
LONGEST_JOINED = 5  # segments of the base that a stem change and its suffix replace as one

Layout = Literal["suffix", "prefix", "internal", "inward", "edges", "vowels"]
"""Where the main site stands, and what the two sides read. Arrows run from site to side.

    suffix      <left _ #
    prefix      # _ right>
    internal    <left _ right>                  from the first inner site, and from the last
    inward      <left _ <right _ #              the right side reads back from the site at the end
    edges       # _ right> <left _ #            both read the one stem
    vowels      <right <left _ #                the vowels alone, and the consonants after them
"""
INNER: tuple[Layout, ...] = ("internal", "inward")
COUNTING: tuple[Layout, ...] = (*INNER, "edges")


class Step(NamedTuple):
    """An inner site, and how many segments stand between it and the next one."""

    removed: str
    inserted: str
    gap: int


class Target(NamedTuple):
    """All of a change but what its main site inserts. Changes with one target are siblings.

    The main site is the last inner one, or else the last one. What lies between the `start` and
    the `end`, where those are other sites, is the *stem*. The two sides reach no further.
    """

    layout: Layout
    removed: str
    start: Site = NO_START
    steps: tuple[Step, ...] = ()
    end: Site = NO_END

    @property
    def is_single(self) -> bool:
        """Whether the main site is the only one."""
        return self == Target(self.layout, self.removed)

    def sites(self, inserted: str) -> list[Site]:
        """All the sites of the change that inserts this at the main one."""
        if self.layout == "prefix":
            return [Site("start", self.removed, inserted)]
        main = Site("inside" if self.layout in INNER else "end", self.removed, inserted)
        steps = [Site("inside", step.removed, step.inserted) for step in self.steps]
        sites = (self.start, *steps, main, self.end)
        return [site for site in sites if site.removed or site.inserted] or [main]


class Analysis(NamedTuple):
    """A pair's change, and the two sides of its context."""

    target: Target
    inserted: str
    left: str
    right: str


WORD_END = Target("suffix", "")


def shared(one: str, other: str) -> int:
    """The length of the common beginning."""
    return len(one) if other.startswith(one) else len(commonprefix([one, other]))  # noqa: RUF071


def sides_of(layout: Layout, before: str, after: str, vowels: str = "") -> tuple[str, str]:
    """The two sides, given the stem before the first inner site or the main one, and after it.

    >>> sides_of("inward", "auf", "mach")
    ('fua ', 'hcam ')
    """
    backward = before[::-1]
    if layout == "edges":
        return backward + EDGE, before + UNSEEN_EDGE
    if layout == "vowels":
        tier = "".join(filter(vowels.__contains__, backward))
        consonants = backward.partition(tier[0])[0] if tier else backward
        return consonants + UNSEEN_EDGE, tier + EDGE
    return backward + EDGE, (after[::-1] if layout == "inward" else after) + EDGE


def single_site(base: str, derived: str) -> Analysis:
    """One contiguous change, as far right as it can be, unless it can be a prefix."""
    if derived.startswith(base):
        return Analysis(WORD_END, derived[len(base) :], base[::-1] + EDGE, EDGE)
    start = shared(base, derived)
    end = shared(base[start:][::-1], derived[start:][::-1])
    shorter = min(len(base), len(derived))
    if start and end and shared(base[::-1], derived[::-1]) == shorter:
        start, end = 0, shorter
    layout: Layout = "suffix" if not end else "internal" if start else "prefix"
    return Analysis(
        Target(layout, base[start : len(base) - end]),
        derived[start : len(derived) - end],
        *sides_of(layout, base[:start], base[len(base) - end :]),
    )


class SeveralSites:
    """Analyses pairs by the changes of their lexicon, in the layouts that suit it."""

    def __init__(self, bases: Sequence[str], changes: Sequence[Change], vowels: str) -> None:
        self._both_edges = _needs_both_edges(bases, changes)
        self._vowels = vowels
        self._harmonic = _harmonic(Counter(changes), vowels)

    def analysis(self, base: str, derived: str, change: Change) -> Analysis:
        if change.suppletive:
            return Analysis(Target("suffix", base), derived, EDGE, EDGE)
        if change.inner:
            return self._inside(base, derived, change)
        start, end = change.start, change.end
        stem = base[len(start.removed) : len(base) - len(end.removed)]
        if self._both_edges or (start != NO_START and end != NO_END):
            target = Target("edges", end.removed, start)
        elif start != NO_START:
            return Analysis(Target("prefix", start.removed), start.inserted, EDGE, stem + EDGE)
        else:
            target = Target("suffix", end.removed)
        return Analysis(target, end.inserted, *sides_of(target.layout, stem, ""))

    def alternative(self, base: str, derived: str, change: Change) -> Analysis | None:
        """A second analysis: a late stem change joined to its suffix, or a suffix by vowels."""
        if change.inner and change.start == NO_START:
            joined = single_site(base, derived)
            layout, removed, *_ = joined.target
            is_short = len(removed) <= LONGEST_JOINED and removed != base
            return joined if layout == "suffix" and is_short else None
        if change.text not in self._harmonic:
            return None
        _, removed, inserted = change.end
        sides = sides_of("vowels", base[: len(base) - len(removed)], "", self._vowels)
        return Analysis(Target("vowels", removed), inserted, *sides)

    def _inside(self, base: str, derived: str, change: Change) -> Analysis:
        start, inner, end = change.start, change.inner, change.end
        positions = change.positions(base, derived)
        assert positions is not None
        places = [at for at, site in zip(positions, change.sites, strict=True) if site in inner]
        steps = tuple(
            Step(site.removed, site.inserted, following - at - len(site.removed))
            for site, at, following in zip(inner, places, places[1:], strict=False)
        )
        _, removed, inserted = inner[-1]
        before = base[len(start.removed) : places[0]]
        after = base[places[-1] + len(removed) : len(base) - len(end.removed)]
        layout: Layout = "inward" if self._both_edges and end != NO_END else "internal"
        target = Target(layout, removed, start, steps, end)
        return Analysis(target, inserted, *sides_of(layout, before, after))


def _needs_both_edges(bases: Sequence[str], changes: Sequence[Change]) -> bool:
    """Whether words change at both edges, and the one that changes less tells when it does."""
    starts = [change.start != NO_START for change in changes]
    ends = [change.end != NO_END for change in changes]
    if min(sum(starts), sum(ends)) < BOTH_EDGES * len(changes):
        return False
    if sum(starts) <= sum(ends):
        return _tells(bases, starts)
    return _tells([base[::-1] for base in bases], ends)


def _tells(words: Sequence[str], flags: Sequence[bool]) -> bool:
    """Whether a word's flag is guessed better from the others that begin like it than from all."""
    usual = 2 * sum(flags) > len(flags)

    def errors(length: int) -> int:
        counts = Counter((word[:length], flag) for word, flag in zip(words, flags, strict=True))
        wrong = 0
        for (start, flag), count in counts.items():
            agreeing, differing = count - 1, counts[start, not flag]  # a word has no vote on itself
            if agreeing < differing or (agreeing == differing and flag != usual):
                wrong += count
        return wrong

    return min(map(errors, range(1, LONGEST_TELLING + 1))) <= (1 - TELLING) * errors(0)


def _harmonic(counts: dict[Change, int], vowels: str) -> set[str]:
    """The suffixes that differ only in their vowels from others, where that is common."""
    alike: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    blanked = dict.fromkeys(map(ord, vowels), " ")
    for change, count in counts.items():
        if change.sites == (change.end,):
            _, removed, inserted = change.end
            alike[removed, inserted.translate(blanked)][change.text] = count
    enough = HARMONY * sum(counts.values())
    common = (each for each in alike.values() if sum(each.values()) - max(each.values()) >= enough)
    return {text for suffixes in common for text in suffixes}
