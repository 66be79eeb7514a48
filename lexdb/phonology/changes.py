"""A change: the sites at which a base differs from its derived form.

It is written as its sites in order, with `…` for each stretch of the word that stays. A site is
what it inserts, or `removed→inserted`. So hand to hände is `…a→ä…e`, machen to gemacht is
`ge…en→t`, and go to went, which keeps nothing, is `go→went`. What a site removes or inserts may
begin with `≡`, the same segment as the one before the site: kat to katten is `…≡en`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

STRETCH, BECOMES, NOTHING, SAME = "…", "→", "∅", "≡"
LITERAL = "·"  # stands before a segment that is itself written as one of the last three
COPY = "×"  # what a `Site` holds for ≡, since no segment is packed as this

Place = Literal["start", "inside", "end", "whole"]
Pair = tuple[str, str]
"""A packed base and its derived form."""
Positions = tuple[int, ...]
"""For each site of a change, how many of the base's segments stand before it."""

_ESCAPES = str.maketrans({COPY: SAME} | {sign: LITERAL + sign for sign in (BECOMES, NOTHING, SAME)})
_ARROW, _SAME = (re.compile(f"(?<!{LITERAL}){sign}") for sign in (BECOMES, SAME))


class Site(NamedTuple):
    """One place where a change does something. The place `whole` is that of suppletion."""

    place: Place
    removed: str
    inserted: str

    @property
    def text(self) -> str:
        inserted = self.inserted.translate(_ESCAPES)
        if not self.removed:
            return inserted
        return self.removed.translate(_ESCAPES) + BECOMES + (inserted or NOTHING)

    @property
    def copies(self) -> bool:
        """Whether it doubles the segment before it, or removes the double."""
        return COPY in self.removed or COPY in self.inserted

    def made_literal(self, base: str, at: int) -> "Site":
        """The site at one position of a base, with the segment in place of any `COPY`."""
        if not self.copies:
            return self
        previous = base[at - 1 : at]
        return Site(self.place, *(side.replace(COPY, previous) for side in self[1:]))

    def positions(self, base: str, earliest: int = 0) -> Iterator[int]:
        """Each position from `earliest` on at which the base has what this site removes.

        An inner insertion needs a segment on either side. Any other inner site may reach the edge
        of the word, so that arm to ärme has the change of hand to hände.
        """
        place, removed, _ = self
        if removed.startswith(COPY):
            for at in range(max(earliest, 1), len(base)):
                here = base.startswith(base[at - 1] + removed[1:], at)
                if here and (place == "inside" or at + len(removed) == len(base)):
                    yield at
        elif place == "inside" and not removed:
            yield from range(max(earliest, 1), len(base))
        elif place == "inside":
            at = base.find(removed, earliest)
            while at >= 0:
                yield at
                at = base.find(removed, at + 1)
        elif place == "end":
            if base.endswith(removed, earliest):
                yield len(base) - len(removed)
        elif base == removed or (place == "start" and base.startswith(removed)):
            yield 0


@dataclass(frozen=True)
class Change:
    """What turns a packed base into its derived form. With no sites, it leaves the base alone."""

    sites: tuple[Site, ...]

    @staticmethod
    def of(*sites: Site) -> "Change":
        """The change with those of the sites that do something."""
        return Change(tuple(site for site in sites if site.removed or site.inserted))

    @staticmethod
    @lru_cache(maxsize=1 << 16)
    def parse(text: str) -> "Change":
        """The change that has this packed `text`."""
        pieces = text.split(STRETCH)
        places: list[Place] = ["inside"] * len(pieces)
        places[0], places[-1] = "start", "end" if len(pieces) > 1 else "whole"
        written = zip(places, pieces, strict=True)
        return Change(tuple(_parse_site(place, piece) for place, piece in written if piece))

    @cached_property
    def text(self) -> str:
        """The packed notation, as in a lexicon's entries. `Inventory.unpack` writes it out."""
        if self.suppletive:
            return self.sites[0].text
        return STRETCH.join(site.text for site in (self.start, *self.inner, self.end))

    @cached_property
    def start(self) -> Site:
        """The site at the start of the word, which is empty if the change does nothing there."""
        return next((site for site in self.sites if site.place == "start"), Site("start", "", ""))

    @cached_property
    def inner(self) -> tuple[Site, ...]:
        return tuple(site for site in self.sites if site.place == "inside")

    @cached_property
    def end(self) -> Site:
        """The site at the end of the word, which is empty if the change does nothing there."""
        return next((site for site in self.sites if site.place == "end"), Site("end", "", ""))

    @cached_property
    def suppletive(self) -> bool:
        """Whether it replaces a whole word, and so applies to no other."""
        return any(site.place == "whole" for site in self.sites)

    @cached_property
    def copies(self) -> bool:
        return any(site.copies for site in self.sites)

    def made_literal(self, base: str, form: str) -> "Change":
        """The change of one pair, with the segments in place of any `COPY`."""
        if not self.copies:
            return self
        placed = zip(self.sites, self.positions(base, form) or (), strict=True)
        return Change(tuple(site.made_literal(base, at) for site, at in placed))

    def apply(self, base: str, positions: Sequence[int]) -> str:
        """The form that results when the sites stand at these positions of the base."""
        form, done = "", 0
        for site, at in zip(self.sites, positions, strict=True):
            form += base[done:at] + site.inserted.replace(COPY, base[at - 1 : at])
            done = at + len(site.removed)
        return form + base[done:]

    def positions(self, base: str, form: str) -> Positions | None:
        """The leftmost positions at which it turns `base` into `form`; None if it cannot."""
        return _positions(self.sites, base, form, 0, 0)

    def fits(self, base: str, form: str) -> bool:
        return self.positions(base, form) is not None


class Application(NamedTuple):
    """A change made to a base in one way."""

    change: Change
    positions: Positions
    form: str


def first_fitting(changes: Iterable[Change], base: str, form: str) -> Change | None:
    for change in changes:
        if change.fits(base, form):
            return change
    return None


def suffixing(suffix: str) -> str:
    """The text of the change that only adds a packed suffix."""
    return STRETCH + suffix.translate(_ESCAPES)


def _parse_site(place: Place, text: str) -> Site:
    *removed, inserted = _ARROW.split(_SAME.sub(COPY, text))
    inserted = "" if inserted == NOTHING else inserted
    return Site(place, "".join(removed).replace(LITERAL, ""), inserted.replace(LITERAL, ""))


def _positions(
    sites: tuple[Site, ...], base: str, form: str, read: int, made: int
) -> Positions | None:
    """Place the remaining sites, when `read` segments of the base have `made` that many."""
    if not sites:
        return () if base[read:] == form[made:] else None
    site = sites[0]
    for at in site.positions(base, read):
        if not form.startswith(base[read:at], made):
            break
        inserted, inserted_at = site.inserted.replace(COPY, base[at - 1 : at]), made + at - read
        if form.startswith(inserted, inserted_at):
            after = at + len(site.removed), inserted_at + len(inserted)
            if (rest := _positions(sites[1:], base, form, *after)) is not None:
                return (at, *rest)
    return None
