"""What `maxent` looks at in a base, around a site, and in a form.

The variances were chosen by the likelihood of held-out words in many languages.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from lexdb.phonology.alphabets import VOWELS
from lexdb.phonology.changes import Change
from lexdb.phonology.inventory import Inventory, one_of
from lexdb.phonology.natural_classes import natural_classes

ANY_CONSONANT, GAP = "·", "…"  # no segment is packed as either
SEAM = 2  # how many segments count on either side of a site's border
IN_TEMPLATES = 0.025  # a consonant with this share of all that sites remove and insert


class Trait(NamedTuple):
    """A feature to look at. Each of its values has weights of its own, and null has none."""

    name: str
    values: pl.Expr
    variance: float
    """Of the prior on those weights: the higher, the less evidence they need."""
    packed: bool = True
    """Whether the values are segments, which must be unpacked to be read."""


class Tiers:
    """Ways to see less of a word than all its segments."""

    def __init__(self, inventory: Inventory, changes: Sequence[Change]) -> None:
        self.inventory = inventory
        consonants = inventory.codes("consonant")
        self.dots = dict.fromkeys(consonants, ANY_CONSONANT)
        self.kinds = dict.fromkeys(consonants, "C") | dict.fromkeys(inventory.vowels, "V")
        sites = (site for change in changes for site in change.sites)
        uses = Counter("".join(site.removed + site.inserted for site in sites))
        self._radicals = one_of(c for c in consonants if uses[c] < IN_TEMPLATES * uses.total())

    def skeleton(self, words: pl.Expr) -> pl.Expr:
        """The vowels, with a dot for each consonant."""
        return words.str.replace_many(self.dots)

    def template(self, words: pl.Expr) -> pl.Expr:
        """The skeleton, with the consonants that changes often touch, such as Arabic's glides."""
        return words.str.replace_all(self._radicals, ANY_CONSONANT)

    def shape(self, words: pl.Expr) -> pl.Expr:
        return words.str.replace_many(self.kinds)

    def vowels(self, words: pl.Expr) -> pl.Expr:
        return words.str.replace_many(dict.fromkeys(self.dots, ""))

    def consonants(self, words: pl.Expr) -> pl.Expr:
        return words.str.replace_many(dict.fromkeys(self.inventory.vowels, ""))

    def syllables(self, words: pl.Expr) -> pl.Expr:
        """The number of runs of vowels, as text."""
        return words.str.count_matches(one_of(self.inventory.vowels) + "+").cast(pl.String)


class Edge(NamedTuple):
    """The start or the end of a word."""

    name: str

    @property
    def opposite(self) -> "Edge":
        return START if self == END else END

    def of(self, words: pl.Expr, length: int) -> pl.Expr:
        return words.str.tail(length) if self == END else words.str.head(length)

    def runs(
        self, name: str, words: pl.Expr, variances: dict[int, float], packed: bool = True
    ) -> Iterator[Trait]:
        """A feature for each length. In a word that is one short, the value is the whole word.

        With the name `{} vowel(s)`, they are called `last vowel`, `last 2 vowels` and so on.
        """
        for length, variance in variances.items():
            values = pl.when(words.str.len_chars() >= length - 1).then(self.of(words, length))
            run, plural = (f"{self.name} {length}", "s") if length > 1 else (self.name, "")
            yield Trait(name.format(run).replace("(s)", plural), values, variance, packed)


START, END = Edge("first"), Edge("last")


def of_base(tiers: Tiers, changing: Collection[Edge]) -> Iterator[Trait]:
    """Features of a `bare` base. Most are for the edges at which the lexicon's words change."""
    base = pl.col("bare")
    yield Trait("any base", base.str.head(0), 3)
    yield Trait("skeleton", tiers.skeleton(base), 0.2)
    yield Trait("syllables", tiers.syllables(base), 0.5, packed=False)
    yield Trait("first and last segment", _joined(START.of(base, 1), END.of(base, 1)), 0.15)
    for edge in (END, START):
        if edge in changing:
            yield from _at_changing_edge(tiers, edge)
        else:
            yield from edge.runs("{} segment(s)", base, {1: 0.25, 3: 0.15, 4: 0.15})


def _at_changing_edge(tiers: Tiers, edge: Edge) -> Iterator[Trait]:
    base = pl.col("bare")
    shape, skeleton, syllables = tiers.shape(base), tiers.skeleton(base), tiers.syllables(base)
    segment, vowel = edge.of(base, 1), edge.of(tiers.vowels(base), 1)
    yield from edge.runs("{} segment(s)", base, {1: 1.2, 2: 0.35, 3: 1, 4: 1.2, 5: 0.7, 6: 0.7})
    yield from edge.runs("shape of {} segment(s)", shape, {1: 4, 2: 0.6, 3: 0.4, 5: 0.5}, False)
    yield from edge.runs("skeleton of {} segment(s)", skeleton, {3: 0.45, 4: 0.4})
    yield from edge.runs("{} vowel(s)", tiers.vowels(base), {1: 0.3, 2: 0.15})
    yield from edge.runs("{} consonant(s)", tiers.consonants(base), {2: 0.35})
    yield Trait(f"syllables and {edge.name} segment", _joined(syllables, segment), 0.3)
    yield Trait(f"{edge.name} vowel and segment", _joined(vowel, segment), 0.45)
    yield Trait(f"2 segments next to the {edge.name}", edge.opposite.of(edge.of(base, 3), 2), 0.3)
    for length in (2, 3, 4):
        inner, outer = (edge.opposite.of(edge.of(base, each), 1) for each in (length, length - 1))
        doubled = pl.when(inner == outer).then(edge.of(shape, length))
        yield Trait(f"shape from a double, {edge.name} {length}", doubled, 3, packed=False)
    yield from _classes(tiers.inventory, f"class of {edge.name} segment", segment, 0.6)
    yield from _classes(tiers.inventory, f"class of {edge.name} vowel", vowel, 0.5)


def of_encoding(tiers: Tiers, edge: Edge, encoded: Mapping[str, pl.Expr]) -> Iterator[Trait]:
    """The parts of syllables, their stress and the letter at the edge, as `mbl` sees them."""
    stresses = []
    for name, values in encoded.items():
        if name.startswith("stress"):
            stresses.append(values)
        elif name == "grapheme":
            yield from _combined(tiers, edge, name, values, Combined(12, 12, 0.6, 4))
        else:
            yield Trait(name, values, 0.35, packed=False)
    if stresses:
        pattern = pl.concat_str(stresses)
        yield from _combined(tiers, edge, "stress", pattern, Combined(5, 2, 0.6, 4))


def of_spelling(edge: Edge, letters: int) -> Iterator[Trait]:
    """Runs of letters. The one at the edge is part of the encoding."""
    variances = dict.fromkeys(range(2, letters + 1), 1.2)
    return edge.runs("{} letter(s)", pl.col("spelling"), variances, packed=False)


def of_letters_and_sounds(tiers: Tiers, edge: Edge, letters: int) -> Iterator[Trait]:
    """How sounds are spelled, which tells a loanword."""
    base, spelling, unpacked = pl.col("bare"), pl.col("spelling"), tiers.inventory.unpacked
    for length, sounds in ((1, 1), (2, 2), (3, 2))[:letters]:
        said = edge.of(spelling, length) + " " + unpacked(edge.of(base, sounds))
        yield Trait(f"{edge.name} {length} of the letters, as said", said, 1, packed=False)
    vowel_letters = spelling.str.normalize("NFD").str.extract_all(rf"[{VOWELS}\p{{M}}]+").list
    for name, at in (("first", 0), ("last but one", -2)) if letters > 1 else ():
        sound = unpacked(tiers.vowels(base).str.slice(at, 1))
        said = vowel_letters.get(at, null_on_oob=True).str.normalize("NFC") + " " + sound
        yield Trait(f"{name} vowel, as spelled and said", said, 1, packed=False)


def of_columns(tiers: Tiers, edge: Edge, columns: Mapping[str, pl.Expr]) -> Iterator[Trait]:
    """Each column alone and with features of the base, and all the columns together."""
    base, unpacked = pl.col("bare"), tiers.inventory.unpacked
    shape, skeleton = tiers.shape(base), tiers.skeleton(base)
    others = {
        "skeleton": (unpacked(skeleton), 3),
        "template": (unpacked(tiers.template(base)), 1.2),
        "shape": (shape, 1),
        f"{edge.name} 3 segments": (unpacked(edge.of(base, 3)), 1),
        f"{edge.name} vowel": (unpacked(edge.of(tiers.vowels(base), 1)), 1),
        f"skeleton of {edge.name} 3 segments": (unpacked(edge.of(skeleton, 3)), 1),
        f"shape of {edge.name} 3 segments": (edge.of(shape, 3), 1),
    }
    for name, values in columns.items():
        yield from _combined(tiers, edge, name, values, Combined(10, 12, 1.5, 4))
        for other, (written, variance) in others.items():
            yield Trait(f"{name}, {other}", values + ", " + written, variance, packed=False)
    if len(columns) > 1:
        name, values = ", ".join(columns), pl.concat_str(columns.values(), separator=", ")
        yield from _combined(tiers, edge, name, values, Combined(5, 5, 0.6, 2))
        yield Trait(f"{name}, skeleton", values + ", " + unpacked(skeleton), 2.5, packed=False)


def around_site(tiers: Tiers) -> Iterator[Trait]:
    """Features of the segments `before` and `after` a site."""
    before, after = pl.col("before"), pl.col("after")
    yield Trait("anywhere", before.str.head(0), 10)
    for side, edge, words in (("before", END, before), ("after", START, after)):
        yield from edge.runs(f"{{}} segment(s) {side}", words, {1: 11, 2: 4, 3: 5})
        yield from edge.runs(f"{{}} vowel(s) {side}", tiers.vowels(words), {1: 3})
        yield Trait(f"all {side}", words, 12)
        yield Trait(f"shape {side}", tiers.shape(words), 5, packed=False)
        yield Trait(f"syllables {side}", tiers.syllables(words), 12, packed=False)
    yield Trait("segments around", _joined(END.of(before, 1), START.of(after, 1)), 3)
    around = tiers.shape(_joined(END.of(before, 2), START.of(after, 2)))
    yield Trait("shape around", around, 7, packed=False)


def at_seam(tiers: Tiers) -> Iterator[Trait]:
    """Features of the segments of a form that meet at a site's border, `before` and `after` it."""
    before, after = pl.col("before"), pl.col("after")
    last, first = END.of(before, 1), START.of(after, 1)
    shape = tiers.shape(_joined(before, after))
    yield Trait("pair at a seam", last + first, 20)
    yield Trait("2 before a seam, 1 after", before + first, 7)
    yield Trait("1 before a seam, 2 after", last + after, 6)
    yield Trait("shape at a seam", shape, 9, packed=False)
    yield Trait("shape of a doubling", pl.when(last == first).then(shape), 60, packed=False)


def of_form(tiers: Tiers, edge: Edge) -> Iterator[Trait]:
    """Features of a `form`, whatever change made it: product-oriented schemas."""
    form = pl.col("form")
    shape, skeleton = tiers.shape(edge.of(form, 3)), tiers.skeleton(edge.of(form, 4))
    yield from edge.runs("form's {} segment(s)", form, {2: 10, 3: 7, 6: 7})
    yield from edge.opposite.runs("form's {} segment(s)", form, {3: 20})
    yield from edge.runs("shape of form's {} segment(s)", shape, {3: 12}, packed=False)
    yield from edge.runs("skeleton of form's {} segment(s)", skeleton, {4: 4})
    yield from edge.runs("form's {} vowel(s)", tiers.vowels(form), {2: 15})


class Combined(NamedTuple):
    """The variances of something alone, and together with three features of the base."""

    alone: float
    segment: float
    two_segments: float
    syllables: float


def _combined(
    tiers: Tiers, edge: Edge, name: str, values: pl.Expr, variances: Combined
) -> Iterator[Trait]:
    base, unpacked = pl.col("bare"), tiers.inventory.unpacked
    yield Trait(name, values, variances.alone, packed=False)
    for other, written, variance in (
        (f"{edge.name} segment", unpacked(edge.of(base, 1)), variances.segment),
        (f"{edge.name} 2 segments", unpacked(edge.of(base, 2)), variances.two_segments),
        ("syllables", tiers.syllables(base), variances.syllables),
    ):
        yield Trait(f"{name}, {other}", values + ", " + written, variance, packed=False)


def _joined(first: pl.Expr, second: pl.Expr) -> pl.Expr:
    return first + GAP + second


def _classes(
    inventory: Inventory, name: str, segments: pl.Expr, variance: float
) -> Iterator[Trait]:
    """A feature for each phonological one. Its values are the natural classes on that scale."""
    classes = natural_classes(inventory)
    for bit, condition in enumerate(classes.conditions):
        if condition.startswith("+") or ">=" in condition:
            member = segments.is_in(list(classes.members(1 << bit)))
            yield Trait(name, pl.when(member).then(pl.lit(f"[{condition}]")), variance, False)
