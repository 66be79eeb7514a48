"""Finding the changes that double a segment, or undo a doubling, whichever segment it is.

Kat to katten has `…ten` and kam to kammen `…men`. One change fits the pairs of both: `…≡en`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from lexdb.phonology.alignment import SiteFinder, site_shares
from lexdb.phonology.changes import COPY, Change, Pair, Site, first_fitting
from lexdb.phonology.inventory import Inventory

MOST_PROPOSED, MOST_REPLACED = 200, 200  # changes that copy, and others that each is tried on
EXAMPLES, MOSTLY = 12, 0.75  # pairs of a change, and the share that another must fit to replace it
JOINING = 3  # times a site's opening cost, for proposals with few and large sites
# As if every pair had these sites, for proposals in which the copy is a site by itself.
COPYING_ALONE = {Site("inside", "", COPY): 1.0, Site("inside", COPY, ""): 1.0}
DOUBLE = re.compile(r"(.)\1")


class _Merit(NamedTuple):
    """A change is the better the more pairs it has, and then the simpler it is."""

    pairs: int
    fewer_sites: int
    shorter_text: int


def with_copies(members: Mapping[str, Sequence[Pair]], inventory: Inventory) -> dict[Pair, str]:
    """Changes that copy, for the pairs that are better off with one than with their own.

    `members` has the pairs of each change. A lexicon must show doubling, or undoing it, with
    two changes or more, since one alone may be chance.
    """
    replaced = _replaced(members, inventory)
    attested = {_direction(change) for change, texts in replaced.items() if len(texts) > 1}
    merits = {
        change: _merit(change, sum(len(members[text]) for text in texts))
        for change, texts in replaced.items()
        if _direction(change) in attested
    }
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)
    copying = {}
    for text, pairs in members.items():
        own = _merit(Change.parse(text), len(pairs))
        better = [change for change in ranked if merits[change] >= own]
        for pair in pairs if better else ():
            if any(map(DOUBLE.search, pair)) and (change := first_fitting(better, *pair)):
                copying[pair] = change.text
    return copying


def _replaced(
    members: Mapping[str, Sequence[Pair]], inventory: Inventory
) -> dict[Change, list[str]]:
    """Changes that copy, each with the changes of whose pairs it fits most."""
    largest = sorted(members, key=lambda text: (-len(members[text]), text))
    examples = {text: nsmallest(EXAMPLES, members[text]) for text in largest}
    mostly_doubling = (
        (text, found)
        for text, own in examples.items()
        if len(found := list(filter(_alters_a_double, own))) >= MOSTLY * len(own)
    )
    doubling = dict(islice(mostly_doubling, MOST_REPLACED))
    counts = {Change.parse(text): len(own) for text, own in members.items()}
    shares = site_shares(counts.items(), sum(counts.values()))
    finders = [SiteFinder(inventory, {}, JOINING), SiteFinder(inventory, shares | COPYING_ALONE)]
    proposed = Counter(
        change
        for first, *_ in doubling.values()
        for finder in finders
        for change in _proposed(first, finder)
    )
    replaced = defaultdict(list)
    for change, _ in proposed.most_common(MOST_PROPOSED):
        for text, own in doubling.items():
            if sum(change.fits(*pair) for pair in own) >= MOSTLY * len(examples[text]):
                replaced[change].append(text)
    return replaced


def _merit(change: Change, pairs: int) -> _Merit:
    return _Merit(pairs, -len(change.sites), -len(change.text))


def _alters_a_double(pair: Pair) -> bool:
    base, form = pair
    return DOUBLE.findall(base) != DOUBLE.findall(form)


def _proposed(pair: Pair, finder: SiteFinder) -> Iterator[Change]:
    """The pair's changes if `COPY` stands for the second segment of one double in either word."""
    base, form = pair
    marked = [(each, form) for each in _marked(base)] + [(base, each) for each in _marked(form)]
    for words in marked:
        change = finder.change(*words)
        sides = (side for site in change.sites for side in (site.removed, site.inserted))
        if any(side.startswith(COPY) for side in sides) and change.fits(base, form):
            yield change


def _marked(word: str) -> Iterator[str]:
    return (word[: each.end(1)] + COPY + word[each.end() :] for each in DOUBLE.finditer(word))


def _direction(change: Change) -> str:
    return "undoubling" if any(COPY in site.removed for site in change.sites) else "doubling"
