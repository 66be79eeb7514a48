from typing import Annotated, Any

import typer

import lexdb

from ..options import Db, Format, Hide, LexiconName, Word, with_settings
from ..output import show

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
    show(ask(lexicon, word, hide=hide, **settings), format_)
