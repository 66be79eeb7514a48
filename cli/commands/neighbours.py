from typing import TYPE_CHECKING, Annotated, Any

import typer

import lexdb

from ..options import Db, Format, Hide, LexiconName, Word, with_settings
from ..output import filled, say, show

if TYPE_CHECKING:
    import polars as pl

PANEL = "Ask about words"


@with_settings("mbl")
def neighbours(
    lexicon: LexiconName,
    word: Word,
    hide: Hide = False,
    encoding: Annotated[
        bool, typer.Option("--encoding", help="Show the word's features and weights instead.")
    ] = False,
    format_: Format = "table",
    db: Db = None,
    **settings: Any,
) -> None:
    """Show the stored words that vote on a word, nearest first.

    A table names the feature in which each differs most. The other formats have every feature's
    part of the distance.
    """
    bench = lexdb.open(db)
    if encoding:
        show(bench.encoding(lexicon, word, hide=hide, **settings), format_)
        return
    rows = bench.neighbours(lexicon, word, hide=hide, **settings)
    show(_narrowed(rows) if format_ == "table" else rows, format_)
    if format_ == "table" and rows["label"].ne_missing(rows["class"]).any():
        say("In a label, … is the stem, · keeps a segment, × drops one, and the rest is added.")
    if not hide and rows["distance"].min() == 0:
        say("A known word is its own neighbour, at distance 0. To leave it out, add --hide.")


def _narrowed(rows: "pl.DataFrame") -> "pl.DataFrame":
    import polars as pl

    features = rows.columns[rows.columns.index("vote") + 1 :]
    largest = pl.max_horizontal(features)
    names = [pl.when(pl.col(name) == largest, largest > 0).then(pl.lit(name)) for name in features]
    word = "spelling" if rows["spelling"].count() else "base"
    shown = ("rank", "distance", "vote", word, "derived", "class", "label")
    return filled(rows.select(*shown, differs_most=pl.coalesce(names)))
