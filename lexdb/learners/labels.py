"""What a learner predicts of a pair, and the form that a predicted label makes of a word."""

from functools import cached_property, lru_cache
from itertools import starmap

import polars as pl

from lexdb.errors import LexdbError
from lexdb.lexicon import Lexicon, usual_classes
from lexdb.phonology import transformations
from lexdb.phonology.placement import Weight

# The folds and units of a run ask about the same words again and again.
_transformation = lru_cache(maxsize=1 << 16)(transformations.transformation)
_transformed = lru_cache(maxsize=1 << 16)(transformations.apply)


class Labels:
    """A lexicon's labels of one kind: `categorical`, `change` or `transformation`."""

    def __init__(self, lexicon: Lexicon, kind: str) -> None:
        self.lexicon, self.kind = lexicon, kind
        self.yields_forms = kind != "categorical"
        if lexicon.entries["derived" if self.yields_forms else "class"].has_nulls():
            lacking = "transcribed derived forms" if self.yields_forms else "classes"
            raise LexdbError(
                f"{kind.capitalize()} labels need {lacking}, which {lexicon.name} lacks. "
                "Choose other labels."
            )

    @cached_property
    def values(self) -> pl.Series:
        """Each entry's label, packed."""
        return label_column(self.lexicon.entries, self.kind)

    @cached_property
    def classes(self) -> dict[str, str]:
        """The class of each label: the one that most of its entries have."""
        return usual_classes(self.values, self.lexicon.entries["class"])

    def form(self, label: str, base: str) -> str | None:
        """What a label makes of a packed base; None if it is a class, or does not apply."""
        if self.kind == "transformation":
            return _transformed(label, base)
        return self.lexicon.changes.form(label, base) if self.kind == "change" else None

    def offers(self, items: pl.DataFrame) -> pl.DataFrame:
        """Each form that a change can make of each item, the commonest change first.

        The columns are `row`, `label`, `form`, the fields of its `Weight`, and the change's
        `prior` among those that apply. An item's own `lexeme` is treated as unknown.
        """
        changes = self.lexicon.changes
        counts = pl.col("label").replace_strict(changes.counts, return_dtype=pl.Int64)
        offers = changes.weighed(items["base"]).select(
            "row", "form", *Weight._fields, label="change"
        )
        offers = offers.with_columns(count=counts)
        if items["lexeme"].count():
            offers = self._without_own(offers, items)
        prior = pl.col("count").sqrt()
        total = (prior * pl.col("share")).sum().over("row")
        return offers.select("row", "label", "form", *Weight._fields, prior=prior / total)

    def _without_own(self, offers: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
        """The offers as they would be had the lexicon not had each item's lexeme."""
        changes = self.lexicon.changes
        own = (
            items.select("lexeme", row=pl.int_range(pl.len(), dtype=pl.Int32))
            .join(
                self.lexicon.entries.select("lexeme", "base", "derived", label="change"), "lexeme"
            )
            .group_by("row", "label")
            .agg(pl.first("base"), "derived")
        )
        remade = []
        for row, label, base, forms in own.iter_rows():
            if count := changes.counts[label] - len(forms):
                placer = changes.placer(label).without((base, form) for form in forms)
                weights = placer.weights(base).items()
                remade += [(row, form, *weight, label, count) for form, weight in weights]
        others = offers.join(own, ["row", "label"], "anti", maintain_order="left")
        every = pl.concat([others, pl.DataFrame(remade, offers.schema, orient="row")])
        order = ["row", -pl.col("count"), pl.col("label").str.len_chars(), "label"]
        return every.sort(order, maintain_order=True)

    def written(self, labels: pl.Series) -> pl.Series:
        """Labels as users see them."""
        if not self.yields_forms:
            return labels
        return pl.select(self.lexicon.inventory.unpacked(pl.lit(labels))).to_series()


def label_column(entries: pl.DataFrame, kind: str) -> pl.Series:
    """The packed label of each entry, or null where it has none."""
    if kind != "transformation":
        return entries["class" if kind == "categorical" else "change"].alias("label")
    base, form = pl.col("base"), pl.col("derived")
    suffix = transformations.STRETCH + form.str.strip_prefix(base)
    labels = entries.select(label=pl.when(form.str.starts_with(base)).then(suffix)).to_series()
    others = (labels.is_null() & entries["derived"].is_not_null()).arg_true()
    aligned = starmap(_transformation, entries.select(base, form)[others].iter_rows())
    return labels.scatter(others, pl.Series(aligned, dtype=pl.String))


labels_of = lru_cache(maxsize=4)(Labels)
