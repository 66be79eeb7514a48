import sys
from typing import Annotated

import typer

import lexdb

from ..options import Db, Format, LexiconName
from ..output import filled, say, show, table

PANEL = "Ask about words"


def find(
    lexicon: LexiconName,
    pattern: Annotated[str, typer.Argument(help="Such as `'[+syllabic -long] [+nasal] #'`.")],
    format_: Format = "table",
    db: Db = None,
) -> None:
    """List the entries whose base matches a pattern, and their classes.

    A pattern has segments, `[+feature -feature]`, `[m n l]`, `#` for the word's edge, `X` for
    anything, `syllables=2` and `stress=final`, with spaces between them.
    Any rule's context is a pattern. Formats other than `table` have all the entries' columns.
    """
    bench = lexdb.open(db)
    entries = bench.find(lexicon, pattern).drop("before", "matched", "after")
    if format_ != "table":
        show(entries, format_)
    elif len(entries):
        show(filled(entries["base_spelling", "base", "derived", "class"]), format_)
    if entries.is_empty():
        say(f"No entry of {lexicon} matches.")
        return
    file = sys.stdout if format_ == "table" else sys.stderr
    print(f"\nAll {len(entries):,} by class:", file=file)
    table(bench.class_distribution(entries), file)
