"""The forms to ask people about, as a table with room for their responses."""

from collections import Counter
from functools import cache
from operator import itemgetter

import polars as pl

from lexdb import spelling
from lexdb.lexicon import OTHER, Lexicon
from lexdb.phonology.changes import Change
from lexdb.spelling import SoundedForm

SERIOUS = 0.1  # a candidate with this share of the best score is asked about, whatever its class
ATTESTED = 3  # fewer words may be exceptions
COMMON = 0.01  # a class with a smaller share is offered only where like words have it
TELLS_GAPS = 1000  # entries; in a smaller lexicon, a sequence may be missing by chance
EDGE = "\n"
EDGE_SIZES = (2, 1, 0)  # segments

WORD = ("row", "base", "syllabified", "base_spelling", "bare", "syllables", "segments", "letters")
"""The columns of a drawn word that are no columns of its entry."""


def questionnaire(
    lexicon: Lexicon, items: pl.DataFrame, answers: list[pl.DataFrame]
) -> pl.DataFrame:
    """A row for each item and form. A word has the same forms under every condition."""
    forms = _forms(lexicon, items.unique("row", keep="first", maintain_order=True), answers)
    question = pl.struct("row", pl.coalesce("form_spelling", "form"))
    forms = forms.filter(question.is_first_distinct()).sort("class", "form")
    rows = items.join(forms, "row", "left", maintain_order="left_right")
    # Between slashes, a spreadsheet takes no ' for a quote and no @ for a formula.
    base, form = (
        "/" + lexicon.inventory.unpacked(pl.col(c)) + "/" for c in ("syllabified", "form")
    )
    return rows.select(
        "base_spelling",
        base.alias("base"),
        "form_spelling",
        form.alias("form"),
        "class",
        pl.lit(None, pl.String).alias("participant"),
        pl.lit(None, pl.Float64).alias("rating"),
        *items.drop(WORD).columns,
    )


def _forms(lexicon: Lexicon, words: pl.DataFrame, answers: list[pl.DataFrame]) -> pl.DataFrame:
    """The learners' serious forms, best first, and then a form of each other class that applies."""
    relative = pl.col("score") / pl.max("score").over("row")
    serious = (
        pl.concat(each.select("row", "form", "class", relative) for each in answers)
        .filter(pl.col("score") >= SERIOUS, pl.col("form").is_not_null())
        .sort("score", descending=True, maintain_order=True)
        .select("row", "form", "class", serious=True)
    )
    allomorphs = Allomorphs(lexicon)
    possible = [
        (row, form, class_, False)
        for row, base in words.select("row", "base").iter_rows()
        for form, class_ in allomorphs.forms(base)
    ]
    forms = pl.concat([serious, pl.DataFrame(possible, serious.schema, orient="row")])
    forms = forms.unique(["row", "form"], keep="first", maintain_order=True).join(
        words.select("row", "base", "base_spelling"), "row", maintain_order="left"
    )
    sounded = [SoundedForm(*each) for each in forms["base", "base_spelling", "form"].iter_rows()]
    spellings = pl.Series("form_spelling", spelling.spell_forms(lexicon, sounded), pl.String)
    # Readers cannot be asked about a form that has no spelling of its own.
    readable = pl.col("base_spelling").is_null() | pl.col("form_spelling").is_not_null()
    return (
        forms.with_columns(spellings)
        .filter(readable)
        .filter(pl.struct("row", "class").is_first_distinct() | pl.col("serious"))
        .select("row", "form", "form_spelling", "class")
    )


class Allomorphs:
    """The changes that suit a word, by how many words with the same edge have them."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        pairs = lexicon.entries.select("base", "change").drop_nulls()
        self._counts = Counter(
            (change, edge)
            for base, change in pairs.iter_rows()
            for edge in self._edges(base, Change.parse(change))
        )
        shares = lexicon.entries["class"].value_counts(normalize=True, name="share")
        self._common = set(shares.filter(pl.col("share") >= COMMON)["class"])
        words = pl.concat([lexicon.entries["base"], lexicon.entries["derived"]]).drop_nulls()
        known = "".join(f"{EDGE}{lexicon.inventory.bare_word(word)}{EDGE}" for word in set(words))
        is_large = len(lexicon.entries) >= TELLS_GAPS
        self._is_possible = cache(lambda seam: not is_large or known.count(seam) >= ATTESTED)

    def forms(self, base: str) -> list[tuple[str, str]]:
        """Forms with their classes, the best supported first."""
        found = []
        for change, _, form in self._lexicon.changes.applications(base):
            class_ = self._lexicon.change_classes.get(change.text, OTHER)
            support = [self._counts[change.text, edge] for edge in self._edges(base, change)]
            support = [count if count >= ATTESTED else 0 for count in support]
            is_free = class_ in self._common and self._can_be_added(change, base)
            if class_ != OTHER and (any(support[:-1]) or is_free):
                found.append((support, form, class_))
        found.sort(key=itemgetter(0), reverse=True)
        return [(form, class_) for _, form, class_ in found]

    def _can_be_added(self, change: Change, base: str) -> bool:
        """Whether it only adds, and words have the segments that meet where it does."""
        if change.copies or any(site.removed for site in change.sites):
            return False
        bare, vowels = self._lexicon.inventory.bare_word, set(self._lexicon.inventory.vowels)
        stem, prefix, suffix = bare(base), bare(change.start.inserted), bare(change.end.inserted)
        # Consonants alone must fit the edge of a word. Between syllables, only doubles are barred.
        seams = [
            EDGE + prefix + stem[0] if prefix and vowels.isdisjoint(prefix) else "",
            stem[-1] + suffix + EDGE if suffix and vowels.isdisjoint(suffix) else "",
            2 * stem[0] if prefix.endswith(stem[0]) else "",
            2 * stem[-1] if suffix.startswith(stem[-1]) else "",
        ]
        return all(map(self._is_possible, filter(None, seams)))

    def _edges(self, base: str, change: Change) -> list[str]:
        """Ever less of the end of a word, or for a prefix of its start."""
        bare = self._lexicon.inventory.bare_word(base)
        inward = (bare if change.start.inserted else bare[::-1]).ljust(max(EDGE_SIZES))
        return [inward[:size] for size in EDGE_SIZES]
