"""Joining an inner site to the edge of the word, where only chance parts them.

Porter to portoient keeps an e, but the change is `…er→oient`, and not `…oi…r→nt`.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexdb.phonology.changes import Change, Pair, Site

EXAMPLES, MOSTLY = 25, 0.9  # pairs of a change, and the share of them that must keep the same
LONGEST_KEPT, ENOUGH = 2, 3  # segments between a site and the edge, and pairs that show a site


class _Kept(NamedTuple):
    """What a change's pairs keep before its first inner site, and after its last."""

    before: Counter[str]
    after: Counter[str]
    lengthens: bool
    """Whether the first inner site only doubles a segment, in some pair."""


def anchored(members: Mapping[str, Sequence[Pair]], vowels: str) -> dict[Pair, str]:
    """Changes with an inner site less, for the pairs that are better off with one.

    `members` has the pairs of each change.
    """
    changes = {Change.parse(text): pairs for text, pairs in members.items()}
    kept = {change: _kept(change, pairs) for change, pairs in changes.items() if change.inner}
    following: dict[Site, Counter[str]] = defaultdict(Counter)
    for change, own in kept.items():
        following[change.inner[-1]] += own.after
    joined: dict[Pair, str] = {}
    for change, own in kept.items():
        if other := _joined(change, own, following[change.inner[-1]], vowels):
            joined |= {pair: other.text for pair in changes[change] if other.fits(*pair)}
    return joined


def _kept(change: Change, pairs: Sequence[Pair]) -> _Kept:
    start, inner, end = change.start, change.inner, change.end
    first, last = bool(start.text), len(change.sites) - 1 - bool(end.text)
    before, after, lengthens = Counter[str](), Counter[str](), False
    for base, form in sorted(pairs)[:: len(pairs) // EXAMPLES + 1]:
        positions = change.positions(base, form)
        assert positions is not None
        lengthens |= not inner[0].removed and inner[0].inserted == base[positions[first] :][:1]
        before[base[len(start.removed) : positions[first]]] += 1
        after[base[positions[last] + len(inner[-1].removed) : len(base) - len(end.removed)]] += 1
    return _Kept(before, after, lengthens)


def _joined(change: Change, kept: _Kept, following: Counter[str], vowels: str) -> Change | None:
    """`following` has what is kept after the last inner site in every change that has it."""
    first, last = change.inner[0], change.inner[-1]
    if kept.lengthens:
        return None
    if not last.removed and (stretch := _usual(kept.after, 1)):
        return _joined_to_end(change, stretch)
    if not first.removed and (stretch := _usual(kept.before, 1)):
        return _joined_to_start(change, stretch)
    if _may_be_affix(last, following.total(), vowels) and (
        stretch := _usual(following, LONGEST_KEPT)
    ):
        return _joined_to_end(change, stretch)
    return None


def _usual(stretches: Counter[str], longest: int) -> str:
    """The stretch that nearly all have, if there is one and it is short."""
    [(stretch, count)] = stretches.most_common(1)
    return stretch if len(stretch) <= longest and count >= MOSTLY * stretches.total() else ""


def _may_be_affix(site: Site, count: int, vowels: str) -> bool:
    """One vowel for another is a change of the stem, however few words show it: man to men."""
    _, removed, inserted = site
    if len(inserted) > len(removed) + 1:
        return True
    changes_vowel = bool(removed) and {removed[0], inserted[:1]} <= set(vowels)
    return bool(inserted) and not changes_vowel and count >= ENOUGH


def _joined_to_end(change: Change, kept: str) -> Change:
    *inner, last = change.inner
    _, removed, inserted = change.end
    end = Site("end", last.removed + kept + removed, last.inserted + kept + inserted)
    return Change.of(change.start, *inner, end)


def _joined_to_start(change: Change, kept: str) -> Change:
    first, *inner = change.inner
    _, removed, inserted = change.start
    start = Site("start", removed + kept, inserted + kept + first.inserted)
    return Change.of(start, *inner, change.end)
