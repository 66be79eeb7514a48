"""What changes have in common, so that what is learned of one carries over to others."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexdb.learners.lists import Lists
from lexdb.learners.maxent.features import GAP, Tiers
from lexdb.phonology.changes import COPY, Change, Site

INNER_SITE = "any inner site"


class ChangePart(NamedTuple):
    """A change, or something that several share. Features of the base have a weight for each."""

    kind: str
    text: str | None
    variance: float


def shared_parts(changes: list[Change], tiers: Tiers) -> tuple[list[ChangePart], Lists]:
    """The parts of some changes, and the numbers of each change's own.

    Parts that the same changes have would learn the same, so the first stands for them all.
    """
    owners: dict[ChangePart, list[int]] = defaultdict(list)
    for number, change in enumerate(changes):
        for part in dict.fromkeys(_parts(change, tiers)):
            owners[part].append(number)
    alike: dict[tuple[int, ...], list[ChangePart]] = defaultdict(list)
    for part, numbers in owners.items():
        alike[tuple(numbers)].append(part)
    parts = [
        same[0]._replace(variance=sum(each.variance for each in same)) for same in alike.values()
    ]
    places = np.arange(len(parts)).repeat(list(map(len, alike)))
    return parts, Lists.grouped(np.concatenate(list(alike)), places, len(changes))


def _parts(change: Change, tiers: Tiers) -> Iterator[ChangePart]:
    yield ChangePart("change", change.text, 1.1)
    for site in change.sites:
        yield ChangePart("site", site_text(site), 1.8)
    if change.inner:
        yield ChangePart(INNER_SITE, None, 4.5)
    if change.start.removed:
        yield ChangePart("removal", change.start.removed + GAP, 6)
    if change.end.removed:
        yield ChangePart("removal", GAP + change.end.removed, 6)
    for site in change.sites:
        if site.copies:
            yield ChangePart("doubling" if COPY in site.inserted else "undoubling", None, 6)
    yield ChangePart("end of suffix", GAP + change.end.inserted[-2:], 1.2)
    yield ChangePart("skeleton of change", change.text.translate(str.maketrans(tiers.dots)), 1)
    yield ChangePart("shape of change", change.text.translate(str.maketrans(tiers.kinds)), 2)


def site_text(site: Site) -> str:
    return Change((site,)).text
