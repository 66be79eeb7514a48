"""Classes for a lexicon that has none: its endings."""

from collections import Counter

import polars as pl

from lexdb.phonology.changes import KEEP, STRETCH, ending
from lexdb.phonology.inventory import Inventory

NO_ENDING = "∅"


def endings(entries: pl.DataFrame, inventory: Inventory) -> pl.Series:
    """Each entry's ending, less what belongs to an alternation of the stem.

    In hOnt to hOnd@, and in kat to katten, the first segment of the ending replaces or doubles the
    stem's last. Such an ending gives way to its longest tail that is a commoner suffix by itself.
    A form without an ending is classed by its prefix, if it has one.
    """
    rows = entries.select("change", last=pl.col("base").str.tail(1))
    kinds = rows.drop_nulls().group_by("change", "last").len().rows()
    suffixes: Counter[str] = Counter()
    altering: Counter[str] = Counter()
    for change, last, count in kinds:
        (altering if _alters(change, last) else suffixes)[ending(change)] += count

    def class_(change: str, last: str) -> str:
        end = ending(change)
        if _alters(change, last):
            tails = (end[at:] for at in range(len(end)))
            end = next((tail for tail in tails if suffixes[tail] >= altering[end]), end)
        prefix = "" if end else ending(change[::-1])[::-1]
        text = inventory.unpack((end or prefix).strip(inventory.marks)).replace(" ", "")
        return text + "-" * bool(prefix) if text else NO_ENDING

    classes = [(change, last, class_(change, last)) for change, last, _ in kinds]
    table = pl.DataFrame(classes, dict.fromkeys((*rows.columns, "class"), pl.String), orient="row")
    return rows.join(table, on=rows.columns, how="left", maintain_order="left")["class"]


def _alters(change: str, last: str) -> bool:
    end = ending(change)
    return not change.removesuffix(end).endswith((STRETCH, KEEP)) or (
        end[1:] > "" and end[0] == last
    )
