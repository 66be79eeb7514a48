"""What `Placer` does for one word, done for many at once in arrays. A test holds the two equal."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.phonology.changes import COPY, Site
from lexdb.phonology.placement import MOST_PLACEMENTS, Habits, Placer, evidence, novelty

Integers = NDArray[np.int64]

PLACEMENTS = pl.Schema(
    {
        "row": pl.Int32(),  # of the base, from 0
        "change": pl.String(),
        "positions": pl.List(pl.Int32),
        "form": pl.String(),
        "share": pl.Float64(),  # this and the next are those of `Weight`
        "familiarity": pl.Float64(),
    }
)
AT_ONCE = 8192  # words; more would take memory and be no quicker
KINDS = [before + after for before in "#CV" for after in "#CV"]


class _Placed(NamedTuple):
    """The ways to place the first few sites of a change, in order of word."""

    rows: Integers
    misfits: NDArray[np.float64]
    positions: Integers
    """A column for each of those sites."""
    rests: Integers
    """The slot at which the word goes on."""

    def taken(self, which: NDArray[Any]) -> "_Placed":
        return _Placed(*(column[which] for column in self))


class _Words:
    """Words end to end. Each has a *slot* for each of its segments, and one for its end."""

    def __init__(self, bases: pl.Series, vowels: str) -> None:
        self.bases = bases
        lengths = bases.str.len_chars().to_numpy().astype(np.int64)
        self.last = np.cumsum(lengths + 1) - 1
        self.first = self.last - lengths
        self.row = np.arange(len(bases)).repeat(lengths + 1)
        text = "\0".join(bases.to_list()) + "\0"
        self._codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        vowel = np.isin(self._codes, list(map(ord, vowels)))
        self._kind = np.where(self._codes > 0, 1 + vowel, 0)
        present = np.bincount(self._codes) > 0
        self._segments = [chr(code).strip("\0") for code in np.flatnonzero(present)]
        self._segment = (present.cumsum() - 1)[self._codes]
        self._begun = np.r_[0, np.cumsum(vowel & ~np.roll(vowel, 1))]
        self._ended = np.r_[0, np.cumsum(vowel & ~np.roll(vowel, -1))]
        self._distances = range(lengths.max() + 1)
        self._slots: dict[Site, Integers] = {}

    def slots(self, site: Site) -> Integers:
        """`Site.positions` in all the words."""
        site = site._replace(inserted="")
        if site not in self._slots:
            self._slots[site] = self._find(site)
        return self._slots[site]

    def _find(self, site: Site) -> Integers:
        place, removed, _ = site
        slots: Integers
        if place == "inside" and not removed:
            slots = np.flatnonzero((self._codes > 0) & (np.roll(self._codes, 1) > 0))
        elif place == "inside" and len(removed) == 1:
            slots = np.flatnonzero(
                self._codes > 0 if removed == COPY else self._codes == ord(removed)
            )
        elif place == "inside":
            slots = self.slots(site._replace(removed=removed[0]))
        elif place == "end":
            slots = (self.last - len(removed))[self.last - self.first >= len(removed)]
        elif place == "start":
            slots = self.first
        else:
            slots = self.first[self.last - self.first == len(removed)]
        for step, segment in enumerate(removed):
            wanted = self._codes[slots - 1] if segment == COPY else ord(segment)
            slots = slots[self._codes[slots + step] == wanted]
        return slots

    def fits(self, habits: Habits, site: Site, slots: Integers) -> NDArray[np.float64]:
        """`Habits.fit` at each slot, with NaN for None."""
        rows, ends = self.row[slots], slots + len(site.removed)
        first, last = self.first[rows], self.last[rows]
        around: list[tuple[Sequence[object], Integers]] = [
            (self._distances, self._ended[slots] - self._ended[first]),
            (self._distances, self._begun[last] - self._begun[ends]),
            (KINDS, 3 * self._kind[slots - 1] + self._kind[ends]),
            (self._distances, slots - first),
            (self._distances, last - ends),
            (self._segments, self._segment[slots - 1]),
            (self._segments, self._segment[ends]),
        ]
        parts = [
            _evidence(seen, values)[numbers]
            for seen, (values, numbers) in zip(habits.counts, around, strict=True)
        ]
        before, after, kinds, *_ = parts
        allowed = (before + after > 0) & ((kinds > 0) | (not habits.inserts_only))
        return np.where(allowed, sum(parts), np.nan)

    def familiarities(self, placer: Placer, placed: _Placed) -> NDArray[np.float64]:
        familiarities = np.ones(len(placed.rows))
        for (site, step), seen in placer.neighbours.items():
            factors = np.where([each in seen for each in self._segments], 1, novelty(seen))
            slots = self.first[placed.rows] + placed.positions[:, site] + step
            familiarities *= factors[self._segment[slots]]
        return familiarities


def _evidence(seen: Counter[Any], values: Sequence[object]) -> NDArray[np.float64]:
    return np.array([evidence(seen[value]) if value in seen else 0.0 for value in values])


def placements(placers: Sequence[Placer], bases: pl.Series, vowels: str) -> pl.DataFrame:
    """Rows of `PLACEMENTS`: by base, then in the order of the placers, the most usual first."""
    parts = [
        _placements(placers, bases.slice(start, AT_ONCE), vowels).with_columns(
            pl.col("row") + start
        )
        for start in range(0, len(bases) if placers else 0, AT_ONCE)
    ]
    return pl.concat([PLACEMENTS.to_frame(), *parts])


def _placements(placers: Sequence[Placer], bases: pl.Series, vowels: str) -> pl.DataFrame:
    words = _Words(bases, vowels)
    by_sites: dict[int, dict[int, _Placed]] = defaultdict(dict)
    for number, placer in enumerate(placers):
        by_sites[len(placer.change.sites)][number] = _placed(placer, words)
    made = pl.concat(_made(placers, placed, words) for placed in by_sites.values())
    texts = pl.Series([placer.change.text for placer in placers])
    return (
        made.sort(
            pl.col("row").cast(pl.Int64) * len(placers) + pl.col("placer"), maintain_order=True
        )
        .with_columns(change=pl.lit(texts).gather(pl.col("placer")))
        .select(*PLACEMENTS)
    )


def _placed(placer: Placer, words: _Words) -> _Placed:
    sites = placer.change.sites
    rarest = words.row[min(map(words.slots, sites), key=len, default=words.first)]
    rows = rarest[np.diff(rarest, prepend=-1) > 0]
    placed = _Placed(
        rows, np.zeros(len(rows)), np.empty((len(rows), 0), np.int64), words.first[rows]
    )
    for number, site in enumerate(sites):
        placed = _extended(placed, site, placer.habits.get(number), words)
    return placed


def _extended(placed: _Placed, site: Site, habits: Habits | None, words: _Words) -> _Placed:
    """Each placement with each later slot of its word at which the next site can stand."""
    slots = words.slots(site)
    earliest = slots.searchsorted(placed.rests)
    choices = slots.searchsorted(words.last[placed.rows], "right") - earliest
    parents = np.arange(len(choices)).repeat(choices)
    slots = slots[np.arange(len(parents)) + (earliest - choices.cumsum() + choices)[parents]]
    rows, misfits, positions, _ = placed.taken(parents)
    positions = np.column_stack([positions, slots - words.first[rows]])
    placed = _Placed(rows, misfits, positions, slots + len(site.removed))
    if not habits or not len(rows):
        return placed
    placed = placed._replace(misfits=misfits - words.fits(habits, site, slots))
    placed = placed.taken(~np.isnan(placed.misfits))
    placed = placed.taken(np.lexsort((*placed.positions.T[::-1], placed.misfits, placed.rows)))
    ranks = np.arange(len(placed.rows)) - placed.rows.searchsorted(placed.rows)
    return placed.taken(ranks < MOST_PLACEMENTS)


def _made(placers: Sequence[Placer], placed: dict[int, _Placed], words: _Words) -> pl.DataFrame:
    """The forms of some changes with equally many sites, each form of a word and change once."""
    rows, misfits, positions, _ = map(np.concatenate, zip(*placed.values(), strict=True))
    places = np.arange(len(placed)).repeat([len(each.rows) for each in placed.values()])
    base, pieces, done = words.bases.gather(rows).str, [], np.zeros(len(rows), np.int64)
    changes = [placers[number].change for number in placed]
    for at, sites in zip(
        positions.T, zip(*(each.sites for each in changes), strict=True), strict=True
    ):
        pieces.append(base.slice(pl.Series(done), pl.Series(at - done)))
        if (copying := np.array([COPY in site.inserted for site in sites])).any():
            pieces.append(base.slice(pl.Series(at - 1), pl.Series(copying[places] * at.clip(0, 1))))
        pieces.append(pl.Series([site.inserted.lstrip(COPY) for site in sites]).gather(places))
        done = at + np.array([len(site.removed) for site in sites])[places]
    pieces.append(base.slice(pl.Series(done)))
    familiarities = [words.familiarities(placers[at], own) for at, own in placed.items()]
    width = positions.shape[1]
    listed = pl.Series(positions).arr.to_list() if width else pl.lit([])
    made = pl.select(
        row=pl.Series(rows, dtype=pl.Int32),
        placer=pl.Series(np.array(list(placed))[places]),
        positions=listed.cast(PLACEMENTS["positions"]),
        form=pl.concat_str(map(pl.lit, pieces)),
        misfit=pl.Series(misfits),
        familiarity=pl.Series(np.concatenate(familiarities)),
    ).filter(pl.col("form") != "")
    return _shared_out(made)


def _shared_out(made: pl.DataFrame) -> pl.DataFrame:
    """Where a change has several places in a word, equal forms are one and the rest compete."""
    begins = (pl.col("row").diff() != 0) | (pl.col("placer").diff() != 0)
    run = begins.fill_null(True).cum_sum()
    made = made.with_columns(run=run, share=1.0)
    alone = (pl.col("run").diff() != 0).fill_null(True) & (pl.col("run").diff(-1) != 0).fill_null(
        True
    )
    odds = (pl.min("misfit").over("run") - pl.col("misfit")).exp()
    several = (
        made.filter(~alone)
        .group_by("run", "form", maintain_order=True)
        .agg(
            pl.first("row", "placer", "misfit"),
            pl.col("positions", "familiarity").sort_by("positions").first(),
        )
        .with_columns(share=odds)
        .with_columns(pl.col("share") / pl.sum("share").over("run"))
    )
    return pl.concat([made.filter(alone), several], how="diagonal").drop("run", "misfit")
