from typing import Annotated, Any

import typer

import lexdb

from ..options import Db, Format, Hide, LexiconName, Word, with_settings
from ..output import say, show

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
    """Show the stored words that vote on a word, with each feature's part of their distance."""
    bench = lexdb.open(db)
    ask = bench.encoding if encoding else bench.neighbours
    rows = ask(lexicon, word, hide=hide, **settings)
    show(rows, format_)
    if not (hide or encoding) and rows["distance"].min() == 0:
        say("A known word is its own nearest neighbour. To see what analogy would do, add --hide.")
