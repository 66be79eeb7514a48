"""Words as feature vectors, and pairs as labels."""

from collections import Counter
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexdb.errors import LexdbError, unknown
from lexdb.learners.encoding import ALL_COLUMNS, ENCODING, NO_COLUMNS, SYLLABLE_PARTS
from lexdb.learners.settings import Config
from lexdb.lexicon import CATEGORIES, Lexicon
from lexdb.phonology.inventory import Inventory
from lexdb.phonology.syllables import constituents

POINTER = ">"  # delta padding writes one per syllable that a value is borrowed over
GRAPHEME_CONTEXT = 4  # a missing letter is guessed from at most this many segments
CHANGING = 0.05  # of the words: if so many change at the other edge, that is encoded too


class Feature(NamedTuple):
    """One column of an encoding. Encodings that have equal features share their values."""

    part: str
    """A part of a syllable, a segment, the grapheme, or one of the lexicon's other columns."""
    edge: str = ""
    syllable: int = 0
    """From 1, at the edge. A segment counts segments."""
    padding: str = ""
    """Every word has a first syllable, so that is the same feature under either padding."""
    second: bool = False
    """Whether its edge is the second of two, and so is named."""
    quantity: bool = False

    @property
    def name(self) -> str:
        name = f"{self.part}_{self.syllable}" if self.syllable else self.part
        return f"{self.edge}_{name}" if self.second else name


class Numbering:
    """A feature's values or the labels, numbered in order of first appearance, or of size."""

    def __init__(self, values: pl.Series, quantity: bool = False) -> None:
        self.texts = values.unique(maintain_order=True)
        if quantity:
            self.texts = self.texts.gather(as_numbers(self.texts).arg_sort(nulls_last=True))
        self._enum = pl.Enum(self.texts)
        self.numbers = self.number(values)

    @staticmethod
    def gathered(values: pl.Series, rows: pl.Series) -> "Numbering":
        """That of `values.gather(rows)`, but quicker if the rows are many."""
        numbering = Numbering(values.gather(rows.unique(maintain_order=True)))
        numbering.numbers = numbering.number(values).take(rows.to_numpy())
        return numbering

    def number(self, values: pl.Series) -> NDArray[np.int32]:
        """The number after the last stands for any value that is not among the texts."""
        numbers = values.cast(self._enum, strict=False).to_physical().to_numpy()
        if numbers.dtype.kind == "f":
            numbers = np.where(np.isnan(numbers), len(self.texts), numbers)
        return numbers.astype(np.int32)


encoding_of = itemgetter(*(setting.name for setting in ENCODING))
"""The values of the settings that decide a config's features."""


def features(lexicon: Lexicon, config: Config) -> list[Feature]:
    """A config's features, in the order of the word. Refuses what the lexicon cannot give."""
    chosen: list[Feature] = []
    if lexicon.transcribed:
        main, *others = _edges(lexicon, config["edge"])
        chosen = _at_edge(lexicon, config, main)
        for edge in others:
            chosen += [each._replace(second=True) for each in _at_edge(lexicon, config, edge)]
    for column in chosen_columns(lexicon, config["columns"]):
        if any(feature.name == column for feature in chosen):
            raise LexdbError(f"Two features would be called {column}. Rename that column.")
        quantity = config["quantities"] and is_quantity(lexicon.entries[column])
        chosen.append(Feature(column, quantity=quantity))
    if not chosen:
        raise LexdbError(f"That leaves {lexicon.name} no features. Give syllables or columns.")
    return chosen


def _edges(lexicon: Lexicon, setting: str) -> list[str]:
    """The edges that a value of the setting `edge` names, the main one first."""
    if setting not in ("changing", "auto"):
        return ["final", "initial"] if setting == "both" else [setting]
    start, end = lexicon.changes.edge_shares
    edges = ["initial", "final"] if start > end else ["final", "initial"]
    return edges if setting == "changing" and min(start, end) >= CHANGING else edges[:1]


def _at_edge(lexicon: Lexicon, config: Config, edge: str) -> list[Feature]:
    def places(count: int) -> list[int]:
        return sorted(range(1, count + 1), reverse=edge == "final")

    stress = ("stress",) if config["stress"] else ()
    chosen = [
        Feature(part, edge, at, config["padding"] if at > 1 else "empty")
        for parts in (SYLLABLE_PARTS[config["alignment"]], stress)
        for at in places(config["syllables"])
        for part in parts
    ]
    chosen += [Feature("segment", edge, at) for at in places(config["segments"])]
    if config["grapheme"] and lexicon.entries["base_spelling"].count():
        chosen.append(Feature("grapheme", edge))
    return chosen


def as_numbers(values: pl.Series) -> pl.Series:
    """Each text's number, or null if it is none."""
    numbers = values.cast(pl.Float64, strict=False)
    return numbers.set(~numbers.is_finite().fill_null(True), None)


def is_quantity(column: pl.Series) -> bool:
    """Whether all the cells that are filled have numbers, which differ and are no codes."""
    if column.name.lower() in CATEGORIES:
        return False
    numbers = as_numbers(column).drop_nulls()
    return len(numbers) == column.count() and numbers.n_unique() > 1


def chosen_columns(lexicon: Lexicon, setting: str) -> list[str]:
    """The lexicon's columns that a value of the setting `columns` names."""
    if setting in (NO_COLUMNS, ALL_COLUMNS):
        return lexicon.extras if setting == ALL_COLUMNS else []
    names = list(dict.fromkeys(name.strip() for name in setting.split("+")))
    for name in names:
        if name not in lexicon.extras:
            raise unknown("column", name, lexicon.extras)
    return names


class _Syllables(NamedTuple):
    """The syllables of some words, each distinct one numbered."""

    per_word: pl.Series
    numbers: pl.Series
    """Those of all the words, end to end."""
    parts: pl.DataFrame
    """Each number's onset, nucleus, coda and stress."""


class Encoder:
    """The feature values of some entries, as a learner of `lexicon` sees them."""

    def __init__(self, lexicon: Lexicon, entries: pl.DataFrame) -> None:
        self.lexicon, self.entries = lexicon, entries
        self.empty = "∅" if "=" in lexicon.inventory.aliases else "="
        self._places: dict[tuple[str, int], pl.Series] = {}
        self._parts: dict[str, pl.Series] = {}

    def values(self, feature: Feature) -> pl.Series:
        if feature.padding:
            values, rows = self._of_syllable(feature)
            return values.gather(rows).alias(feature.name)
        if feature.syllable:
            values = self._segments(feature.edge, feature.syllable)
        elif feature.edge:
            values = self._graphemes(feature.edge)
        elif feature.part in self.entries:
            values = self.entries[feature.part]
        else:
            values = pl.repeat(None, len(self.entries), dtype=pl.String, eager=True)
        filled = values.fill_null(self.empty) if values.has_nulls() else values
        return filled.alias(feature.name)

    @cached_property
    def _syllables(self) -> _Syllables:
        words = self.entries["syllabified"].str.split(" ")
        syllables = words.explode(empty_as_null=False)
        distinct = syllables.unique()
        numbers = syllables.cast(pl.Enum(distinct)).to_physical().cast(pl.Int64)
        divided = constituents(pl.col(distinct.name), self.lexicon.inventory)
        parts = distinct.to_frame().select(divided.struct.unnest())
        return _Syllables(words.list.len().cast(pl.Int64), numbers, parts)

    def _find_places(self, edge: str, syllable: int) -> pl.Series:
        """The number of each word's syllable, plus their count for each that the word is short."""
        lengths, numbers, parts = self._syllables
        last, ends = lengths.clip(upper_bound=syllable), lengths.cum_sum()
        found = numbers.gather(ends - last if edge == "final" else ends - lengths + last - 1)
        return found + (syllable - last) * len(parts)

    def _of_syllable(self, feature: Feature) -> tuple[pl.Series, pl.Series]:
        """Some values, and the place among them of each word's."""
        place = feature.edge, feature.syllable
        if place not in self._places:
            self._places[place] = self._find_places(*place)
        if feature.part not in self._parts:
            values = _part(self._syllables.parts, feature.part, self.lexicon.inventory)
            self._parts[feature.part] = values.fill_null(self.empty)
        rows, values = self._places[place], self._parts[feature.part]
        if feature.padding == "empty":
            return values.extend_constant(self.empty, 1), rows.clip(upper_bound=len(values))
        borrowed = [POINTER * steps + values for steps in range(1, feature.syllable)]
        return pl.concat([values, *borrowed], rechunk=True), rows

    def _segments(self, edge: str, place: int) -> pl.Series:
        inventory = self.lexicon.inventory
        outer = _sounds(inventory, edge, place).str
        segment = pl.when(outer.len_chars() == place).then(
            outer.head(1) if edge == "final" else outer.tail(1)
        )
        return self.entries.select(inventory.unpacked(segment)).to_series()

    def _graphemes(self, edge: str) -> pl.Series:
        """A word without a spelling takes the letter of the words that end most like it."""
        letters = self.entries.select(_letter(edge)).to_series()
        if not letters.has_nulls():
            return letters
        guesses = [
            _sounds(self.lexicon.inventory, edge, length).replace_strict(
                *usual.get_columns(), default=None
            )
            for length, usual in encoder_of(self.lexicon).usual_letters(edge).items()
        ]
        return self.entries.select(pl.coalesce(letters, *guesses)).to_series()


def _part(syllables: pl.DataFrame, name: str, inventory: Inventory) -> pl.Series:
    """A part of each syllable, from its constituents. An empty one is null."""
    if name == "stress":
        return pl.Series(["-", "+"]).gather(syllables["stress"].cast(pl.UInt32))
    whole, _, point = name.partition("_")
    constituent = {"start": "onset", "peak": "nucleus", "end": "coda"}.get(whole, whole)
    packed = pl.col(constituent).replace("", None)
    if name != constituent:  # the nucleus stands in for an empty onset or coda
        packed = packed.fill_null(pl.col("nucleus").replace("", None))
    if point == "valley":
        sonority = Counter({code: each.sonority for code, each in inventory.by_code.items()})
        clusters = syllables.select(packed.drop_nulls().unique()).to_series()
        packed = packed.replace({each: min(each, key=sonority.__getitem__) for each in clusters})
    elif point:
        packed = packed.str.slice(0 if point == "start" else -1, 1)
    return syllables.select(inventory.unpacked(packed)).to_series()


def _letter(edge: str) -> pl.Expr:
    spelling = pl.col("base_spelling").replace("", None).str
    return (spelling.tail(1) if edge == "final" else spelling.head(1)).str.to_lowercase()


def _sounds(inventory: Inventory, edge: str, length: int) -> pl.Expr:
    base = inventory.bare(pl.col("base")).str
    return base.tail(length) if edge == "final" else base.head(length)


class LexiconEncoder(Encoder):
    """The encoder of a lexicon's own entries, whose work all of its encodings share."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon, lexicon.entries)
        self._last = Encoder(lexicon, pl.DataFrame())
        self._numberings: dict[Feature, Numbering] = {}
        self._letters: dict[str, dict[int, pl.DataFrame]] = {}

    def of_items(self, items: pl.DataFrame) -> Encoder:
        """An encoder of some items. The last is kept, since the units of a sweep have the same."""
        encoder = self._last
        if not encoder.entries.equals(items):
            encoder = self._last = Encoder(self.lexicon, items)
        return encoder

    def numbering(self, feature: Feature) -> Numbering:
        if feature not in self._numberings:
            self._numberings[feature] = (
                Numbering.gathered(*self._of_syllable(feature))
                if feature.padding
                else Numbering(self.values(feature), feature.quantity)
            )
        return self._numberings[feature]

    def usual_letters(self, edge: str) -> dict[int, pl.DataFrame]:
        """The commonest letter for each run of segments at the edge, by length, longest first."""
        if edge not in self._letters:
            spelled = self.lexicon.lexemes.with_columns(letter=_letter(edge)).drop_nulls("letter")
            self._letters[edge] = {
                length: spelled.group_by(_sounds(self.lexicon.inventory, edge, length), "letter")
                .len()
                .sort("len", "letter", descending=[True, False])
                .unique("base", keep="first")
                .drop("len")
                for length in range(GRAPHEME_CONTEXT, 0, -1)
            }
        return self._letters[edge]


@lru_cache(maxsize=4)
def encoder_of(lexicon: Lexicon) -> LexiconEncoder:
    return LexiconEncoder(lexicon)


def encode(lexicon: Lexicon, config: Config, entries: pl.DataFrame | None = None) -> pl.DataFrame:
    """A column of text for each feature, and a row for each of `entries` or the lexicon's own."""
    encoder = encoder_of(lexicon) if entries is None else Encoder(lexicon, entries)
    return pl.DataFrame([encoder.values(feature) for feature in features(lexicon, config)])
