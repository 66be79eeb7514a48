"""The lexicons and wug sets that ship with lexdb."""

from importlib.resources import files

import polars as pl

from lexdb.lexicon import Lexicon, complete
from lexdb.phonology.inventory import Inventory, Role, Segment

BUILT_IN = {"nl-plural": "nl", "nl-diminutive": "nl", "en-past": "en"}


def _table(path: str) -> pl.DataFrame:
    content = files("lexdb.data").joinpath(path).read_bytes()
    return pl.read_csv(content, separator="\t", quote_char=None, infer_schema=False)


def inventory(name: str) -> Inventory:
    table = _table(f"inventories/{name}.tsv")
    features = table.columns[3:]
    segments = []
    for row in table.iter_rows(named=True):
        values = tuple({"+": 1, "-": 0}.get(row[feature]) for feature in features)
        role: Role = (
            "stress" if row["stress"] == "+" else "vowel" if row["syllabic"] == "+" else "consonant"
        )
        segments.append(
            Segment(row["segment"], row["ipa"], role, int(row["sonority"] or 0), values)
        )
    return Inventory(name, tuple(features), tuple(segments))


def read(name: str) -> tuple[Lexicon, dict[str, pl.DataFrame]]:
    """A built-in lexicon, with any rows that it has for other tables."""
    rows = _table(f"{name}.tsv").with_columns(pl.col("base", "derived").str.replace_all("-", " "))
    segments = inventory(BUILT_IN[name])
    return Lexicon(name, segments, complete(rows, segments)), {}
