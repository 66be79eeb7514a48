"""A lexicon or wug set in memory: what readers make, the store keeps and learners are given."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import polars as pl

from lexdb.errors import LexdbError
from lexdb.phonology.alphabets import repacked
from lexdb.phonology.inventory import Inventory
from lexdb.phonology.repertoire import Repertoire
from lexdb.phonology.sharing import shared_changes
from lexdb.phonology.syllables import syllabifier

Kind = Literal["lexicon", "wug set"]
OTHER = "other"  # the class of a form whose change the lexicon lacks

COLUMNS = pl.Schema(
    {
        "item": pl.Int32(),  # from 1, in the order of the source
        "lexeme": pl.Int32(),  # the first item of the same word
        "variant": pl.Int32(),  # 1 for a lexeme's first derived form
        "base": pl.String(),  # packed, like the next three
        "syllabified": pl.String(),
        "derived": pl.String(),
        "change": pl.String(),
        "class": pl.String(),
        "base_spelling": pl.String(),
        "derived_spelling": pl.String(),
        "frequency": pl.Float64(),
        "guessed": pl.Boolean(),  # the transcription is lexdb's guess from the spelling
    }
)
CATEGORIES = ("gender", "animacy", "aspect", "transitivity", "pos", "noun_class", "article")
"""Grammatical columns. A number in one is a code, and a wug has one only if shown with it."""


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`entries` has `COLUMNS`, then the source's other columns as text.

    Lexicons compare by identity, so learners can cache what they compute from one.
    A TiMBL file has no transcriptions: its inventory is empty and its features are the extras.
    """

    name: str
    inventory: Inventory
    entries: pl.DataFrame
    kind: Kind = "lexicon"
    illicit: tuple[str, ...] = ()  # packed sequences that the language forbids

    @property
    def transcribed(self) -> bool:
        return bool(self.inventory.segments)

    @property
    def extras(self) -> list[str]:
        return [column for column in self.entries.columns if column not in COLUMNS]

    @cached_property
    def lexemes(self) -> pl.DataFrame:
        """Each lexeme's first entry. These are the items of a test."""
        return self.entries.filter(pl.col("lexeme").is_first_distinct())

    @cached_property
    def syllabify(self) -> Callable[[str], str]:
        """Divides a packed word into syllables, with the onsets that these words begin with."""
        return syllabifier(self.inventory, self.lexemes["base"])

    @cached_property
    def fingerprint(self) -> str:
        content = (self.inventory.features, self.inventory.segments, self.illicit)
        return hashlib.sha256(f"{content}{self.entries.write_csv()}".encode()).hexdigest()

    @cached_property
    def change_classes(self) -> dict[str, str]:
        """The class of each change: the one that most of its entries have."""
        return usual_classes(self.entries["change"], self.entries["class"])

    @cached_property
    def changes(self) -> Repertoire:
        """Its changes, which find that of any pair, and apply to any base."""
        return Repertoire(self.entries.drop_nulls("change"), self.inventory)

    def classify(self, base: str, form: str) -> str:
        """The class of a packed form: that of its change, or `other` if no entry has that."""
        change = self.changes.known(base, form)
        return self.change_classes.get(change.text, OTHER) if change else OTHER

    def filter(self, keep: pl.Expr) -> Self:
        """Some of the entries, with changes that owe nothing to those that are left out."""
        kept = self.entries.filter(keep)
        if len(kept) < len(self.entries):
            kept = with_changes(kept, self.inventory)
        return replace(self, entries=kept)

    def subset(self, keep: pl.Expr) -> Self:
        """Some of the entries as they are, where no change is to be learned from them."""
        return replace(self, entries=self.entries.filter(keep))

    def in_symbols_of(self, inventory: Inventory) -> Self:
        """The same words, packed for another lexicon's inventory."""
        if self.transcribed != bool(inventory.segments):
            raise LexdbError(f"Only one of {self.name} and the lexicon has transcriptions.")
        if inventory.segments == self.inventory.segments:
            return self

        def repack(word: str | None) -> str | None:
            return word and repacked(word, self.inventory, inventory)

        rows = self.entries.with_columns(
            pl.Series("base", map(repack, self.entries["syllabified"]), pl.String),
            pl.Series("derived", map(repack, self.entries["derived"]), pl.String),
        )
        entries = complete(rows, inventory).with_columns(self.entries.select("item", "lexeme"))
        return replace(self, inventory=inventory, entries=entries)


def complete(
    rows: pl.DataFrame, inventory: Inventory, syllabify: Callable[[str], str] | None = None
) -> pl.DataFrame:
    """Make entries of rows whose `base`, and `derived` if any, have been parsed.

    Rows are one lexeme if they agree in base, spelling and, where given, `lexeme`.
    Without another lexicon's `syllabify`, legal onsets are taken from these bases.
    """
    absent = [pl.lit(None, kind).alias(name) for name, kind in COLUMNS.items() if name not in rows]
    rows = rows.with_columns(absent).with_columns(
        item=pl.int_range(1, pl.len() + 1), guessed=pl.col("guessed").fill_null(False)
    )
    if inventory.segments:
        syllabify = syllabify or syllabifier(inventory, rows["base"])
        rows = rows.with_columns(
            pl.col("base", "derived").str.replace_all(" ", "", literal=True),
            syllabified=pl.Series(map(syllabify, rows["base"]), dtype=pl.String),
        )
        rows = with_changes(rows, inventory)
    word = ("lexeme", "base", "base_spelling")
    rows = rows.with_columns(
        lexeme=pl.col("item").min().over(word), variant=pl.col("item").cum_count().over(word)
    )
    standard = [pl.col(name).cast(kind) for name, kind in COLUMNS.items()]
    return rows.select(
        *standard, *(rows[c].cast(pl.String) for c in rows.columns if c not in COLUMNS)
    )


def with_changes(rows: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """Rows with the `change` from each packed base to its derived form, if it has one."""
    paired = rows.drop_nulls("derived")
    pairs = list(zip(paired["base"].to_list(), paired["derived"].to_list(), strict=True))
    changes = pl.repeat(None, len(rows), dtype=pl.String, eager=True)
    texts = pl.Series(shared_changes(pairs, inventory), dtype=pl.String)
    return rows.with_columns(
        change=changes.scatter(rows["derived"].is_not_null().arg_true(), texts)
    )


def usual_classes(labels: pl.Series, classes: pl.Series) -> dict[str, str]:
    """The class that each label mostly goes with, the commonest label first."""
    counts = pl.DataFrame({"label": labels, "class": classes}).group_by("label", "class").len()
    ranked = counts.drop_nulls().sort("len", "class", "label", descending=[True, False, False])
    first = ranked.unique("label", keep="first", maintain_order=True)
    return dict(first.select("label", "class").iter_rows())
